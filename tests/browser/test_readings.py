"""These tests cover the other readings of the rules, from the workshop's questions to the end of a game."""

import pytest
from playwright.sync_api import expect

from bzzz import Ruleset
from bzzz.game.ruleset.diff import renamed
from tests.browser.layout import LayoutCheck
from tests.browser.pages import BLANK, assert_accessible, store
from tests.browser.player import BEE, DESTINATION, Player
from tests.browser.tables import Table, expect_scores, set_speed, short
from tests.browser.test_workshop import button, downloaded
from tests.readings import other_readings
from tests.rules.scenes import ruleset

pytestmark = pytest.mark.slow

COMB = "[data-place=comb]"


def answer(page, question, words):
    page.get_by_role("group", name=question).get_by_role("radio", name=words).check()


def upload(page, chosen, folder):
    (file := folder / "mine.toml").write_text(chosen.to_toml(), encoding="utf-8")
    expect(page.get_by_text("Ready to play.")).to_be_visible()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_label("Name of the ruleset")).to_have_value(chosen.name)


def test_the_questions_are_answered_the_other_way_and_that_game_is_read_and_played_to_its_end(site, visit, tmp_path):
    page = visit(f"{site.url}/workshop", "phone")
    set_speed(page, "instant")
    upload(page, Ruleset.from_json(short(1, name="my box")), tmp_path)
    answer(page, "do the earlier players answer again", "Yes")
    answer(page, "who proposes or cuts next", "The next after")
    page.get_by_label("Cells").fill("2")
    button(page, "Add a comb").click()
    second = page.get_by_role("group", name="Comb 2", exact=True)
    second.get_by_label("Cells").fill("0")
    expect(second.get_by_label("Cells")).to_have_attribute("aria-invalid", "true")
    second.get_by_label("Cells").fill("3")
    second.get_by_label("Points for first").fill("7 2")
    answer(page, "does another begin", "No")
    answer(page, "a tie in the comb", "They share")
    answer(page, "unfinished at the end", "Yes")
    page.get_by_label("Prizes for the majority").fill("15, 8")
    answer(page, "a tie on the branch", "They share")
    page.locator(".flower-row > button").first.click()
    page.get_by_label("Room for a second bee").check()
    page.get_by_label("Kind").select_option("comparison")
    page.get_by_role("group", name="More of these").get_by_label("lilac").check()
    page.get_by_label("A tie pays too").check()
    expect(page.locator(".flower-row > button").first).to_contain_text("Room for two bees. 3 points if")
    expect(page.locator(".flower-row > button").first).to_contain_text("at least as many white and lilac")
    assert_accessible(page)

    button(page, "Its rulebook").click()
    for rule in ("everyone else answers again", "3 cells, paying 7 and 2", "no more comb", "score 15 and 8"):
        expect(page.locator("dialog")).to_contain_text(rule)
    expect(page.locator("dialog mark", has_text="everyone else answers again")).to_have_count(0)
    expect(page.locator("dialog")).not_to_contain_text("one turn only")
    button(page, "Close").click()

    button(page, "Play").click()
    page.locator("dialog button.primary").click()
    table = Table.on(page, site)
    played = table.ask("GET", "/ruleset")
    assert played["share_out"] == {"answers": "until-all-pass", "next": "after-taker"}
    assert played["comb"] == {
        "cells": 2,
        "prizes": short(1)["comb"]["prizes"],
        "later": [{"cells": 3, "prizes": [7, 2]}],
        "last": "closes",
        "ties": "shared",
        "unfinished": "pays",
    }
    assert (played["branch"]["prizes"], played["branch"]["ties"]) == ([15, 8], "shared")
    terms = {"kind": "comparison", "more": ["white", "lilac"], "than": "yellow", "points": 3, "ties": True}
    assert played["flowers"][:2] == [{"id": "white-few", **terms}, {"id": "white-few-2", **terms}]
    expect(page.locator(".flower.fixed")).to_have_count(len(played["flowers"]) - 1)
    layout = LayoutCheck(page)
    Player(page, "touch", layout).play_to_the_end()
    layout.assert_clean()
    expect_scores(page, table.position())


def test_the_table_follows_the_combs_until_they_close_and_a_bed_takes_two_bees(site, visit):
    chosen = other_readings(2, dice=[[12], [20]], bees={"3": 5})
    table = Table.open(site, ["Ana", "Luis", "Marta"], chosen.to_json())
    table.play_until("work")
    page = table.show(visit(site.url + BLANK, "phone", "es"))
    player = Player(page, "touch")

    def send(selector):
        assert player.wait()
        turn = page.locator(".game").get_attribute("data-turn")
        player.tap(BEE)
        player.tap(DESTINATION + selector)
        expect(page.locator(".game")).not_to_have_attribute("data-turn", turn)

    page.tap("[data-tool=explain]")
    page.tap(COMB)
    expect(page.locator(".tooltip")).to_contain_text("Panal 2: 1 celda; da 20 y 4.")
    for name in ("Panal 1 de 2", "Panal 1 de 2", "Panal 2 de 2"):
        expect(page.locator(COMB)).to_contain_text(name)
        send(COMB)
    expect(page.locator(COMB)).to_contain_text("Panal cerrado")
    bed = ":has([href^='#art-twins-0'])"
    send(bed)
    send(bed)
    assert set(table.position()["flowers"]) == {"fixed-0", "fixed-8"}
    expect(page.locator(f".flower{bed} [href^='#art-bee']")).to_have_count(2)
    player.tap(BEE)
    expect(page.locator(f"{DESTINATION}:is({COMB}, {bed})")).to_have_count(0)
    page.tap(COMB)
    expect(page.locator(".tooltip-why")).to_contain_text("El último panal está terminado")


def test_a_ruleset_comes_out_of_the_workshop_as_it_went_in(site, visit, tmp_path):
    page = visit(f"{site.url}/workshop")
    for chosen in (ruleset(name="plain"), other_readings(10, name="other")):
        upload(page, chosen, tmp_path)
        # An answer that is changed and changed back leaves no trace.
        given = page.locator("[name='share_out.answers']:checked").element_handle()
        page.locator("[name='share_out.answers']:not(:checked)").click()
        given.click()
        assert downloaded(page, "Download", tmp_path).read_text(encoding="utf-8") == chosen.to_toml()
        button(page, "Standard").click()


def test_a_draft_kept_before_there_were_readings_opens_with_its_copied_flower_as_a_twin(site, visit, tmp_path):
    plain = ruleset().to_json()
    plain["flowers"].append(plain["flowers"][0] | {"id": "copy"})
    draft = plain | {key: [each | {"row": row} for row, each in enumerate(plain[key])] for key in ("flowers", "cards")}
    draft |= {"dice": ["1, 2", "3"], "comb": {"cells": "5", "prizes": "7 2"}, "branch": {"spaces": "4, 3"}}
    page = visit(site.url)
    store(page, "workshop", {"original": plain, "draft": draft, "edited": True})
    page.goto(f"{site.url}/workshop")
    expect(page.locator(".flower-row > button").first).to_contain_text("Room for two bees")
    typed = {"dice": [[1, 2], [3]], "comb": {"cells": 5, "prizes": [7, 2]}, "branch": {"spaces": [4, 3]}}
    kept = Ruleset.load(downloaded(page, "Download", tmp_path))
    assert kept == renamed(Ruleset.from_json(plain | typed))
    assert kept.name != plain["name"]
