"""These tests cover the review's pages: reading them, trying a decision again, and playing on."""

import json
import math
import random
import re
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from bzzz import Game, Ruleset
from bzzz.bots import warm_up
from bzzz.bots.levels import LADDER
from bzzz.game.options import options_for
from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import Inspector, assert_accessible
from tests.browser.player import ASKED, Player, answer
from tests.browser.tables import Table, expect_scores, join, set_speed, short
from tests.browser.test_guide import EXPLANATIONS, expect_lesson
from tests.servers import eventually

pytestmark = pytest.mark.slow

SMALL_PHONE = {"width": 360, "height": 640}


@pytest.fixture(scope="module", autouse=True)
def compiled():
    warm_up("hard")  # here, since a worker of low priority would get little of a busy machine


@pytest.fixture(scope="module")
def unfinished():
    """Played at random, up to the second round's fists, of which one is closed."""
    game, rng = Game.new(["Ana", "Luis", "Marta"], Ruleset.from_json(short(3)), seed=3), random.Random(3)
    while not (game.round == 2 and game.step == "fist" and game.position.done):
        game = game.roll() if game.step == "roll" else game.play(game.sample_move(rng))
    return game


def choose_file(page, game, **more):
    content = json.dumps(game.record() | more).encode("utf-16")
    page.locator("[type=file]").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": content})


def review_of(site, game):
    def ask():
        return (found := site.http.post("/api/review", json=game.record())).status_code == 200 and found.json()

    return eventually(ask)


def test_a_newcomer_takes_the_guide_with_a_break_finishes_retries_a_mistake_and_plays_on(site, visit):
    page, lessons = visit(site.url, "phone"), []
    page.set_viewport_size(SMALL_PHONE)
    set_speed(page, "instant")
    page.get_by_role("button", name="Learn to play").tap()
    table, inspect = Table.on(page, site), Inspector(page)
    expect_lesson(page, "goal")

    def look(moment):
        if moment.startswith("lesson-"):
            lessons.append(moment.removeprefix("lesson-"))
            inspect(moment)

    def reopen():
        page.goto(site.url)
        page.get_by_role("button", name="Go on learning").tap()
        assert Table.on(page, site).id == table.id

    player = Player(page, "touch", look)
    reopen()
    assert player.play_until("fist")
    reopen()
    while player.wait() and "round" not in lessons:
        player.move()
    assert [name for name in lessons if name in EXPLANATIONS] == EXPLANATIONS
    assert len(lessons) == len(set(lessons))

    table.skip_to_last_harvest(page)
    player.play_to_the_end()
    game = Game.from_record(table.ask("GET", "/record"))
    expect(page.locator(".trophy")).to_have_count(len(game.winners) * (0 in game.winners))

    page.tap(answer("review"))
    page.get_by_role("link", name="Try again").first.tap()
    expect(page.locator(".prompt")).to_contain_text("Find a better move.")
    at = int(parse_qs(urlsplit(page.url).query)["decision"][0])
    decision, before = table.ask("GET", "/review")["decisions"][0][0], list(game.history())[at]
    assert decision["move"] == at
    expect_scores(page, before.position.to_json())
    player.make(decision["better_move"], options_for(before, [0])[0])
    expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", re.compile("best|good"))
    assert_accessible(page)

    player.tap(".comparison-ways .primary")
    expect(page.get_by_role("dialog", name="Play from here")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Start the game").tap()
    again = Table.on(page, site)
    assert again.id != table.id
    assert [seat["bot"] for seat in again.view()["seats"]] == [seat["bot"] for seat in table.view()["seats"]]
    moves = [entry for entry in again.ask("GET", "/events")["events"] if "by" in entry]
    inherited = [entry for entry in moves if entry["by"] == "record"]
    assert len(inherited) == at - (len(before.position.done) if before.step == "fist" else 0)
    assert moves[len(inherited)]["by"] == "person"
    if player.wait():
        player.move()
    page.goto(site.url)
    expect(page.locator(".home-games a")).to_have_count(2)
    expect(page.locator(".climb .outcome")).to_have_count(1)


def test_an_unfinished_file_is_reviewed_by_keyboard_and_every_way_back_keeps_the_place(site, visit, unfinished):
    page = visit(f"{site.url}/replay", language="es")
    player, found = Player(page, "keyboard"), review_of(site, unfinished)
    assert len(found["chances"]) == len(unfinished.moves) + 1
    assert all(decision["move"] < len(unfinished.moves) - 1 for own in found["decisions"] for decision in own)
    seat = max((1, 2), key=lambda seat: len(found["decisions"][seat]))
    decision = found["decisions"][seat][-1]
    choose_file(page, unfinished)
    page.get_by_role("slider").fill("20")
    page.get_by_role("slider").press("ArrowRight")
    page.reload()
    expect(page.get_by_text("Jugada 21 de")).to_be_visible()

    player.tap(".exit")
    expect(page.locator("#chances")).to_be_focused()
    expect(page.get_by_text("Jugada 21 de")).to_be_visible()
    expect(page.get_by_text("Esta partida no ha terminado.")).to_be_visible()
    page.get_by_role("radio", name=unfinished.players[seat]).press("Space")
    card = page.locator(f"#decision-{decision['move']}")
    expect(card).to_be_visible()
    assert_well_laid_out(page)
    played, better, _ = card.locator("dd").all_inner_texts()
    *fault, reason = card.locator("dd p").all_inner_texts()

    player.tap(f"#decision-{decision['move']} a")
    page.reload()
    shown, board = page.locator(".comparison-texts p:visible"), page.locator(".sky, .meadow")
    expect(shown).to_contain_text(" ".join([played, *fault]))
    before = [part.inner_html() for part in board.all()]
    player.tap("[data-tab=better]")
    expect(shown).to_have_text(f"{better} {reason}")
    assert [part.inner_html() for part in board.all()] != before
    assert_accessible(page)

    player.tap(".comparison-ways button")
    expect(page.locator(ASKED)).to_be_visible()
    player.make(decision["played_move"], decision["guide"][0])
    expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", re.compile("same|good"))
    for go_back in (page.go_back, lambda: (player.tap(f"#decision-{decision['move']} a"), player.tap(".exit"))):
        go_back()
        expect(card).to_be_focused()
        expect(card).to_be_in_viewport()


def test_the_habit_leads_to_its_example_and_nothing_on_the_chart_is_hidden(site, visit, unfinished):
    page, found = visit(f"{site.url}/replay", "phone"), review_of(site, unfinished)
    page.set_viewport_size(SMALL_PHONE)
    seat = next(seat for seat, summary in enumerate(found["summary"]) if summary[-1]["key"] == "summary.examples")
    number = found["summary"][seat][-1]["params"]["numbers"][0]
    choose_file(page, unfinished)
    page.locator(".exit").tap()  # at the first move, where the chances are level
    expect(page.get_by_role("heading", name="Choose a player")).to_be_visible()
    page.get_by_role("radio", name=unfinished.players[seat]).press("Space")
    page.get_by_role("button", name=f"Go to decision {number}").tap()
    card = page.locator(".decision").nth(number - 1)
    expect(card).to_be_focused()
    assert card.locator("dd p").last.bounding_box()["y"] > card.locator("dd").first.bounding_box()["y"]
    expect(card.locator(".verdict")).to_have_text(re.compile(r"from [\d.]+% to about [\d.]+%"))
    expect(page.locator(".points-table td:last-child")).to_have_text([str(score) for score in unfinished.scores])
    marks = page.locator(".chance-chart :is(use, .pin circle:not(.dot))").evaluate_all(
        "all => all.map((mark) => mark.getBBox()).map((box) => [box.x + box.width / 2, box.y + box.height / 2])"
    )
    assert len(marks) == len(unfinished.players) + len(found["decisions"][seat])
    assert min(math.dist(*pair) for pair in combinations(marks, 2)) > 16
    assert_well_laid_out(page)


def test_a_saved_game_opens_on_its_persons_seat_and_plays_on_against_the_same_levels(site, visit, unfinished):
    page, bots = visit(f"{site.url}/replay", "phone"), [LADDER[3], LADDER[1], None]
    choose_file(page, unfinished, bots=bots)
    page.get_by_role("button", name="Next round").tap()
    expect(page.locator(".round-sign")).to_contain_text("Round 2 · Production")
    page.get_by_role("button", name="Previous round").tap()
    expect(page.get_by_text("Move 0 of")).to_be_visible()
    page.locator(".exit").tap()
    expect(page.get_by_role("heading", name=f"How your game went, {unfinished.players[2]}")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Play from here").tap()
    page.get_by_role("button", name="Start the game").tap()
    assert [seat["bot"] for seat in Table.on(page, site).view()["seats"]] == bots


def test_another_tab_asks_for_the_file_again_and_friends_play_on_from_it(site, visit, unfinished):
    first = visit(f"{site.url}/replay", "phone")
    choose_file(first, unfinished)
    first.get_by_role("slider").fill(str(len(unfinished.moves)))
    first.wait_for_url(f"**move={len(unfinished.moves)}")
    page = first.context.new_page()
    page.set_viewport_size(SMALL_PHONE)
    page.goto(first.url)
    expect(page.get_by_text("Choose it again")).to_be_visible()
    choose_file(page, unfinished)
    expect(page.get_by_text(f"Move {len(unfinished.moves)} of")).to_be_visible()
    assert_well_laid_out(page)

    page.get_by_role("button", name="Play from here").tap()
    expect(page.get_by_role("dialog")).to_contain_text("fill it anew")
    for seat, who in enumerate(("Plays here", "Joins by link", "Plays here"), 1):
        page.get_by_label(f"Seat {seat}", exact=True).select_option(label=who)
    page.get_by_role("button", name="Create and invite").tap()
    table = Table.on(page, site)
    friend = visit(page.url, "phone")
    expect(friend.get_by_text("goes on from round 2")).to_be_visible()
    join(friend, "Sol")
    expect_scores(friend, unfinished.position.to_json())
    assert [seat["name"] for seat in table.view()["seats"]] == ["Ana", "Sol", "Marta"]
