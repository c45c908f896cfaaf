"""These tests cover each phase's gesture, and what the table offers around them."""

import re

import pytest
from playwright.sync_api import expect

from bzzz import Ruleset
from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import BLANK, MODULE, assert_accessible
from tests.browser.player import ASKED, DESTINATION, MIDDLE, SKIP, Player, answer
from tests.browser.tables import BOT, OPEN, Table, expect_scores, set_speed, short
from tests.strategies import largest_ruleset

PEOPLE = ["Ana", "Luis", "Marta"]
UNDO = "[data-action=undo]"


def stack(page, tray, token):
    return page.locator(f"[data-tray={tray}] [data-token={token}]")


def test_a_group_is_made_by_taps_and_drags_and_nothing_is_sent_until_it_is_confirmed(site, visit):
    table = Table.open(site, PEOPLE)
    before = table.play_until("propose")
    page, sky = table.show(visit(site.url + BLANK)), before["position"]["sky"]
    stack(page, "sky", "honey").dblclick()
    stack(page, "sky", "queen").drag_to(page.locator("[data-tray=group]"))
    stack(page, "sky", "white").drag_to(page.locator(".hive"))
    expect(stack(page, "group", "honey")).to_have_accessible_name("You would get: 2 honey")
    expect(stack(page, "sky", "honey")).to_have_accessible_name(f"Left for 2 others: {sky['honey'] - 2} honey")
    expect(stack(page, "sky", "queen")).to_have_accessible_name("Left for 2 others: no queen")
    assert table.view()["prompt"] == before["prompt"]

    page.click(answer("propose"))
    stack(page, "group", "queen").filter(has=page.locator("[aria-label*=' would get']:not([aria-label^=You])")).click()
    assert {token: n for token, n in table.position()["proposal"]["group"].items() if n} == {"honey": 2, "queen": 1}
    page.click(answer("trim"))
    expect(page.get_by_role("img", name="removed the queen")).to_be_visible()


def test_a_drag_a_long_press_or_shift_moves_a_whole_stack(site, visit):
    table = Table.open(site, PEOPLE)
    sky = table.play_until("propose")["position"]["sky"]
    page = table.show(visit(site.url + BLANK, "phone"))
    stack(page, "sky", "honey").drag_to(page.locator("[data-tray=group]"))
    stack(page, "sky", "white").press("Shift+Enter")
    finger = page.context.new_cdp_session(page)
    x, y = page.evaluate(MIDDLE, ["[data-tray=sky] [data-token=workers]", 0])
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    expect(stack(page, "group", "workers")).to_have_text(re.compile(str(sky["workers"])))
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.tap(answer("propose"))
    expect(page.locator(".tooltip")).to_have_count(0)
    expect(page.locator(".game")).to_have_attribute("data-step", "respond")
    group = table.position()["proposal"]["group"]
    assert {token: n for token, n in group.items() if n} == {each: sky[each] for each in ("white", "honey", "workers")}


def test_one_tap_sends_a_bee_to_the_branch_and_its_points_are_on_the_mat_until_they_are_paid(site, visit):
    table = Table.open(site, PEOPLE, short(1, branch={"spaces": [15, 4]}))
    (seat,) = table.play_until("work")["position"]["to_move"]
    page = table.show(visit(site.url + BLANK, "phone"))
    page.tap("[data-place=branch]")
    expect(page.locator(f".seat-{seat} .mat-branch")).to_have_text("+15")
    expect(page.locator(f".mat.seat-{seat}")).to_have_accessible_name(re.compile("will add 15 points"))
    expect(page.locator(".order li", has_text=PEOPLE[seat])).to_contain_text("to branch")
    assert_well_laid_out(page)
    expect_scores(page, table.play_until("over")["position"])
    expect(page.locator(".mat-branch")).to_have_count(0)


def test_passing_with_a_bee_that_could_be_placed_asks_once(site, visit):
    table = Table.open(site, PEOPLE)
    before = table.play_until("work")
    page = table.show(visit(site.url + BLANK, "phone"))
    page.tap(answer("pass"))
    expect(page.locator(".prompt")).to_contain_text("You could still place a bee")
    assert table.view()["prompt"] == before["prompt"]
    page.tap(answer("pass_anyway"))
    expect(page.locator(".order .done")).to_have_count(1)


def test_a_bee_in_the_puddle_is_plainly_free_and_a_taken_flower_says_why_not(site, visit):
    table = Table.open(site, PEOPLE)
    (seat,) = table.play_until("work")["position"]["to_move"]
    table.play(move={"move": "place", "seat": seat, "from": "hive", "to": "puddle"})
    table.play()
    table.play()
    page, before = table.show(visit(site.url + BLANK, "phone")), table.position()
    expect(page.locator(".ready-bee.puddle")).to_contain_text("Free")
    page.tap(".ready-bee.puddle")
    page.locator(".flower.taken").first.tap()
    expect(page.locator(".tooltip")).to_contain_text("There is no room for a bee on")
    assert_accessible(page)
    page.tap(".comb")
    expect(page.locator(".comb")).to_have_accessible_name(re.compile(f"in order: {PEOPLE[seat]}"))
    assert table.position()["players"][seat]["workers"] == before["players"][seat]["workers"]


def test_anything_is_explained_at_a_tap_and_the_question_mark_keeps_that_tap_from_being_a_move(site, visit):
    table = Table.open(site, PEOPLE)
    page, prompt = table.show(visit(site.url + BLANK, "phone")), table.view()["prompt"]
    page.tap("[data-place=white-some]")
    expect(page.locator(".tooltip")).to_contain_text("Pays 5 points if all the fists together hold 2 to 3 white.")
    page.tap("[data-tool=explain]")
    page.locator(".die").first.tap()
    expect(page.locator(".tooltip")).to_contain_text("picks which gives honey")
    assert table.view()["prompt"] == prompt


def test_a_fist_shows_which_flowers_could_still_pay(site, visit):
    table = Table.open(site, PEOPLE)
    table.play_until("fist")
    page = table.show(visit(site.url + BLANK))
    page.click(".curtain button")
    few = page.locator("[data-place=white-few]")
    expect(few).to_have_accessible_name(re.compile("could still pay"))
    stack(page, "kept", "white").dblclick()
    expect(few).to_have_accessible_name(re.compile("cannot pay"))


@pytest.mark.slow
def test_a_move_is_taken_back_with_the_replies_to_it_but_never_a_roll_or_a_fist(site, visit):
    table = Table.open(site, ["Ana", "Luis", BOT])
    before = table.play_until("work")["position"]
    page = table.show(visit(site.url + BLANK))
    log = page.get_by_role("log").inner_text()
    page.locator(DESTINATION + ".flower").first.click()
    expect(page.get_by_role("log")).not_to_have_text(log, use_inner_text=True)
    page.click(UNDO)
    expect(page.locator(".flower.taken")).to_have_count(len(before["flowers"]))
    assert table.position() == before

    table = Table.open(site, PEOPLE)
    table.play_until("fist")
    expect(table.show(page).locator(UNDO)).to_be_visible()
    page.click(".curtain button")
    page.click(answer("fist_nothing"))
    expect(page.locator(".curtain button")).to_have_text("I am Luis")
    expect(page.locator(UNDO)).to_have_count(0)

    while table.position()["round"] == 1:
        table.play()
    expect(page.locator(ASKED + " .round-sign")).to_contain_text("Round 2")
    expect(page.locator(UNDO)).to_have_count(0)


@pytest.mark.slow
def test_the_log_says_who_played_what_and_the_last_round_is_told_as_soon_as_it_is_certain(site, visit):
    cards = [{"id": "sure", "kind": "direct", "points": 3}]
    table = Table.open(site, PEOPLE, short(9, cards=cards, season={"in_play": 1, "face_up": 1}))
    (seat,) = table.play_until("work")["position"]["to_move"]
    page = table.show(visit(site.url + BLANK), speed="fast")
    expect(page.locator(".round-sign")).to_contain_text("Ends after 1 more card harvest")
    table.play(move={"move": "place", "seat": seat, "from": "hive", "to": "season-1"})
    expect(page.locator(".round-sign")).to_contain_text("Last round!")

    hands = table.play_until("fist")["position"]["players"]
    for seat, group in enumerate([{"white": 1}, {}, {"lilac": hands[2]["lilac"]}]):
        table.play(move={"move": "fist", "seat": seat, "group": group})
    expect(page.get_by_role("log")).to_contain_text(
        f"Ana played 1 white.Luis played nothing.Marta played {hands[2]['lilac']} lilac."
    )


def test_a_game_that_is_started_by_keyboard_shows_where_the_focus_is(site, visit):
    page = visit(site.url)
    set_speed(page, "instant")
    page.locator(".home-play > .primary").press("Enter")
    expect(page.locator(ASKED + " :focus")).to_have_css("outline-style", "solid")


@pytest.mark.slow
def test_a_small_phone_keeps_each_colour_in_one_row_with_the_captions_and_legible_results(site, visit):
    page = visit(site.url + BLANK, "phone", "es")
    page.set_viewport_size({"width": 360, "height": 640})
    for name, seats in (("duel", 2), ("majorities", 5), ("standard", 4)):
        ruleset = Ruleset.load(name).to_json() | {"game": {"max_rounds": 1}}
        table = Table.open(site, ["Visitante", *PEOPLE, "Pau"][:seats], ruleset)
        table.show(page)
        expect(page.locator(".caption").first).to_be_visible()
        assert_well_laid_out(page)
        tops = page.eval_on_selector_all(".fixed", "(all) => all.map((one) => [one.dataset.place, one.offsetTop])")
        colours = {flower["id"]: str(flower.get("colours") or flower["colour"]) for flower in ruleset["flowers"]}
        assert len({(colours[place], top) for place, top in tops}) == len(set(colours.values()))
    table.play_until("over")
    expect(page.locator(".sources th").nth(1)).to_have_css("font-size", "12px")
    assert_well_laid_out(page)
    name = page.locator(".sources bdi", has_text="Visitante")
    assert name.evaluate("(name) => name.scrollWidth <= name.clientWidth && name.offsetHeight < 20")


@pytest.mark.slow
def test_bots_moves_are_animated_one_by_one_unless_skipped(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT, BOT], short(9))
    table.play_until("fist")
    page = table.show(visit(site.url + BLANK, reduced_motion="no-preference"), speed="slow")
    expect(page).to_have_title(re.compile("Your turn"))
    page.evaluate("""() => new MutationObserver(() => {
      (window.stages ??= new Set()).add(document.querySelector(".game").dataset.animating);
      window.bloomed ||= Boolean(document.querySelector("[data-animating=blooming] .flower.bloom"));
      window.flew ||= Boolean(document.querySelector(".floating-piece"));
    }).observe(document.body, {subtree: true, childList: true, attributes: true})""")
    page.locator("[data-tray=kept] .target").first.click()
    page.click(answer("fist"))
    page.wait_for_function("() => window.stages.has('blooming')")
    assert page.evaluate("[...stages].filter((stage) => stage && stage != 'move')") == [
        "shaking",
        "open",
        "counted",
        "blooming",
    ]
    assert page.evaluate("flew && bloomed")
    Player(page).wait(skip=True)
    expect(page.locator(SKIP)).to_have_count(0)
    expect_scores(page, table.position())


@pytest.mark.slow
def test_nothing_moves_where_reduced_motion_is_asked_for(site, visit):
    table = Table.open(site, PEOPLE)
    table.play_until("propose")
    page = table.show(visit(site.url + BLANK, reduced_motion="reduce"), speed="normal")
    page.evaluate("() => { Element.prototype.animate = () => console.error('something was animated'); }")
    stack(page, "sky", "honey").click()
    table.play_until("work")
    expect(page.locator(".ready-bee.target")).to_be_visible()
    assert page.evaluate("document.getAnimations().filter((one) => one.playState == 'running').length") == 0


@pytest.mark.slow
def test_the_language_changes_in_mid_game_with_the_log_and_is_remembered(site, visit):
    table = Table.open(site, PEOPLE)
    table.play_until("work")
    page = table.show(visit(site.url + BLANK, "phone"))
    page.tap("[data-tool=menu]")
    assert_accessible(page)
    page.get_by_role("button", name="Español").tap()
    page.get_by_role("button", name="Cerrar").tap()
    expect(page.locator(".prompt")).to_contain_text("te toca")
    page.tap("[data-tool=log]")
    expect(page.get_by_role("dialog")).to_contain_text("miel")
    expect(page.get_by_role("dialog")).not_to_contain_text("honey")
    page.reload()
    expect(page.locator(".round-sign")).to_contain_text("Ronda 1")
    expect(page.locator("html")).to_have_attribute("lang", "es")


@pytest.mark.slow
def test_a_screen_reader_is_told_of_another_players_move_and_can_read_the_position(site, visit):
    table = Table.open(site, ["Ana", OPEN, "Marta"])
    luis = table.join("Luis")
    while not (table.position()["step"] == "work" and table.view(luis)["guide"]):
        table.play(luis if table.view(luis)["guide"] else None)
    page = table.show(visit(site.url + BLANK, "phone"))
    expect(page.get_by_role("status").filter(has_text=re.compile("Waiting for Luis|Luis is"))).to_be_attached()
    table.play(luis, {"move": "place", "seat": 1, "from": "hive", "to": "branch"})
    expect(page.get_by_role("log")).to_contain_text("Luis pays a worker and puts a bee on the branch.")

    luis_now, heard = table.position()["players"][1], page.get_by_role("main").aria_snapshot()
    assert re.search(r'button "[^"]*Branch\..*Bees here, in order: .*Luis', heard)
    assert re.search(rf'button "Luis\..* {luis_now["score"]} points?\. Bees: {luis_now["hive"]} in the hive', heard)
    assert len(re.findall(r'button "[^"]*Fixed flower. Pays', heard)) == len(short(1)["flowers"])


@pytest.mark.slow
@pytest.mark.parametrize("device", ["phone", "desktop"])
def test_odd_names_and_the_largest_ruleset_break_neither_the_page_nor_the_log(site, visit, device):
    names = ["<img src=x onerror=alert(1)>", "مريم العربية", "👩‍👩‍👧 {count}", "W" * 40, "Zoë"]
    table = Table.open(site, names, largest_ruleset().to_json() | {"game": {"max_rounds": 1}})
    page = table.show(visit(site.url + BLANK, device))
    for step in ("respond", "work", "fist", "over"):
        table.play_until(step)
        expect(page.locator(".game")).to_have_attribute("data-step", step)
        assert_accessible(page)
        expect(page.locator(".prompt-buttons")).to_be_in_viewport(ratio=1)
    expect(page.locator(".mat-name")).to_have_text(names)
    page.click("[data-tool=log]")
    for name in names:
        expect(page.get_by_role("dialog")).to_contain_text(name)
    expect(page.locator(".game img")).to_have_count(0)
    assert table.ask("GET", "/record")["players"] == names


def test_a_name_of_500_letters_is_refused_in_words(site, visit):
    page = visit(site.url, "phone", allow=["status of 422"])
    page.get_by_label("Your name").fill("x" * 500)
    page.get_by_role("button", name="Play against bots").tap()
    expect(page.get_by_role("alert")).to_contain_text("40")
    assert_accessible(page)


def test_a_plural_takes_the_form_that_its_language_gives_it_or_else_other(site, visit):
    page = visit(site.url)
    expect(page.locator(".home")).to_be_visible()
    polish = site.http.get("/locales/en.json").json() | {
        "bees": {"one": "pszczoła", "few": "pszczoły", "other": "pszczół"}
    }
    page.route("**/locales/pl.json", lambda route: route.fulfill(json=polish))
    script = """async ({loadLanguage, t}) => {
      await loadLanguage("pl");
      return [1, 2, 5, 22].map((count) => t("bees", {count}));
    }"""
    assert page.evaluate(script, page.evaluate_handle(f"{MODULE}('lib/i18n.js')")) == [
        "pszczoła",
        "pszczoły",
        "pszczół",
        "pszczoły",
    ]


def test_an_event_or_a_move_that_the_client_does_not_know_is_an_error(site, visit):
    page, position = visit(site.url), Table.open(site, PEOPLE).position()
    animation = page.evaluate_handle(f"{MODULE}('table/animation.js')")
    script = """([{framesOf}, event, position]) => {
      try { return framesOf({events: [event], position}, position, []) } catch (error) { return error.message }
    }"""
    assert page.evaluate(script, [animation, {"event": "rematch"}, position]) == []
    assert page.evaluate(script, [animation, {"event": "swarmed"}, position]).startswith("unknown event")
    assert page.evaluate(script, [animation, {"event": "moved", "move": {"move": "sting"}}, position]).startswith(
        "unknown move"
    )
