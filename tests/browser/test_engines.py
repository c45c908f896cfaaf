"""These tests run WebKit, Firefox and Chromium, each at the size of a phone."""

import pytest

from tests.browser import engines
from tests.browser.layout import LayoutCheck
from tests.browser.pages import BLANK, store, stored
from tests.browser.player import Player
from tests.browser.tables import BOT, OPEN, Table, rules, short
from tests.data import SPRAWL
from tests.servers import eventually

pytestmark = pytest.mark.slow

EVERY_STEP = {"assign", "propose", "respond", "cut", "choose", "work", "curtain", "fist", "leave", "over"}
UPRIGHT, SIDEWAYS = {"width": 360, "height": 740}, {"width": 740, "height": 360}
STYLE = "([selector, name]) => getComputedStyle(document.querySelector(selector)).getPropertyValue(name)"


@pytest.fixture(scope="module")
def webkit():
    with engines.webkit() as page:
        yield page


@pytest.fixture(scope="module")
def firefox():
    with engines.firefox() as page:
        yield page


@pytest.fixture
def chromium(site, visit):
    return visit(site.url + BLANK, "phone")


@pytest.fixture(params=["webkit", "firefox", "chromium"])
def page(request):
    page = request.getfixturevalue(request.param)
    page.set_viewport_size(UPRIGHT)
    return page


def go(page, url, selector):
    page.goto(url)
    eventually(lambda: Player(page).sees(selector))


def sit(page, table, language="en"):
    page.goto(table.site.url + BLANK)
    store(page, f"game:{table.id}", {"id": table.id, "key": table.key, "touched": 1})
    store(page, "table", {"speed": "instant"})
    store(page, "language", language)
    go(page, f"{table.site.url}/t/{table.id}", ".game, .waiting-room")


@pytest.mark.parametrize("page", ["webkit", "firefox"], indirect=True)
def test_a_whole_game_is_played_with_a_hint_and_no_label_covers_a_piece_and_nothing_is_cut_off(site, page):
    check = LayoutCheck(page)
    engines.play_game(page, site.url, hint=True, look=check)
    check.assert_clean()
    assert check.seen >= {"home", "hint", "work", "fist", "over"}


def test_every_step_fits_a_phone_upright_and_on_its_side_in_spanish(site, page):
    check = LayoutCheck(page)

    def look(moment):
        if moment not in check.seen:
            page.set_viewport_size(SIDEWAYS)
            check(f"{moment}, sideways")
            page.set_viewport_size(UPRIGHT)
            check(moment)

    # The deck is shuffled, so one short game may lack a step.
    for seed in range(20):
        sit(page, Table.open(site, ["Ana", "Luis", "Marta"], short(1)), "es")
        Player(page, look=look, seed=seed).play_to_the_end()
        if check.seen >= EVERY_STEP:
            break
    assert check.seen >= EVERY_STEP
    check.assert_clean()


def test_the_other_pages_and_the_largest_table_fit_a_phone(site, page):
    check, player = LayoutCheck(page), Player(page)
    sit(page, Table.open(site, ["Ana", OPEN, OPEN]))
    check("waiting room")
    table = Table.open(site, ["Ana", BOT, BOT, BOT, BOT], rules(SPRAWL))
    table.play_until("work")
    sit(page, table)
    player.wait()
    check("sprawl")
    player.tap("[data-tool=menu]")
    check("menu")
    for path, selector in {
        "?setup=friends": "dialog",
        "rules": ".rulebook svg",
        "workshop": ".editor-board svg",
    }.items():
        go(page, f"{site.url}/{path}", selector)
        check(path)
    check.assert_clean()


@pytest.mark.parametrize(
    ("size", "insets"), [((390, 844), (47, 0, 34, 0)), ((844, 390), (0, 47, 21, 47))], ids=["upright", "sideways"]
)
def test_nothing_lies_under_a_notch_or_a_home_bar(site, chromium, size, insets):
    page = chromium
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    edges = dict(zip(("top", "right", "bottom", "left"), insets, strict=True))
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", {"insets": edges})
    check, player = LayoutCheck(page, insets), Player(page, "touch")
    table = Table.open(site, ["Ana", BOT, BOT])
    table.play_until("work")
    sit(page, table)
    player.wait()
    check("table")
    for selector in (".mats li:last-child .mat", "[data-tool=menu]", "[data-action=rules]"):
        player.tap(selector)
        check(selector)
    page.wait_for_selector(".rulebook svg")
    check("rules")
    for path, selector in {"": ".home", "workshop": ".editor-board svg"}.items():
        go(page, f"{site.url}/{path}", selector)
        check(selector)
    check.assert_clean()


def test_webkit_lets_a_dialogs_text_be_selected_and_underlines_the_house_rules(site, webkit):
    player = Player(webkit)
    sit(webkit, Table.open(site, ["Ana", BOT, BOT]))
    player.tap("[data-tool=menu]")
    player.tap("[data-action=rules]")
    eventually(lambda: player.sees(".rulebook mark"))
    asked = [[".rulebook p", "-webkit-user-select"], [".rulebook mark", "text-decoration-line"]]
    assert [webkit.evaluate(STYLE, each) for each in asked] == ["text", "underline"]


@pytest.mark.parametrize("page", ["webkit", "firefox"], indirect=True)
def test_a_seat_comes_back_after_the_browser_has_cleared_what_scripts_stored(site, page):
    table = Table.open(site, ["Ana", BOT, BOT])
    sit(page, table)
    eventually(lambda: stored(page, f"recovery:{table.id}"))
    page.goto(site.url + BLANK)
    page.evaluate("localStorage.clear()")
    go(page, f"{site.url}/t/{table.id}", ".mat-tag.you")
