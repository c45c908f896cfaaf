"""The tests of a device away from the table share these helpers."""

from playwright.sync_api import expect

from tests.browser.layout import layout_faults
from tests.browser.pages import MODULE, assert_accessible
from tests.browser.tables import BOT, OPEN, Table, short
from tests.servers import eventually

# A browser without a window never hides a page by itself.
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
}"""
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""
FILL_STORAGE = """() => {
  for (let size = 2 ** 22; size >= 1; size /= 2)
    try { localStorage.setItem(size, "x".repeat(size)); } catch {}
}"""
GAMES = f"(await {MODULE}('lobby/savedGames.js'))"


def keep(page, table, key=None):
    """Gives a key to a page on which the client is running."""
    page.wait_for_selector(".not-started", state="detached")
    page.evaluate(f"async ([id, key]) => {GAMES}.keepKey(id, key)", [table.id, key or table.key])


def key_on(page, table):
    return page.evaluate(f"async (id) => {GAMES}.keyFor(id)", table.id)


def row(page, table):
    return page.locator(".home-games li", has=page.locator(f"a[href='t/{table.id}']"))


def until(page, look):
    """Waits as `eventually` does, while Playwright goes on answering the page's routes."""
    return eventually(lambda: look() or page.wait_for_timeout(50), every=0)


def duo(site, rounds=3, **options):
    """Returns a table whose own key is Ana's, at which Luis is to move, and his key."""
    table = Table.open(site, ["Ana", OPEN, BOT], short(rounds), **options)
    luis = table.join("Luis")
    pass_turn(table, table.key, luis)
    return table, luis


def pass_turn(table, giver, taker):
    """Plays on until the table waits for `taker` alone. Reading it does not make the taker present."""
    while True:
        asked = [key for key in (giver, taker) if table.ask("GET", "?present=false", key=key)["guide"]]
        if asked == [taker]:
            return
        table.play(asked[0])


def assert_fits(page):
    assert_accessible(page)
    assert layout_faults(page) == []


def own_link(page):
    page.get_by_role("button", name="Show my private link").click()
    expect(page.get_by_role("button", name="Copy the link").last).to_be_visible()
    return page.get_by_role("dialog").get_by_label("Link", exact=True).input_value()
