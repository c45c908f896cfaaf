"""A screen never misleads."""

import pytest
from playwright.sync_api import expect

from tests.browser.devices import until
from tests.browser.pages import BLANK, NETWORK_DOWN
from tests.browser.player import ASKED, KEPT, answer
from tests.browser.tables import OPEN, Table, press

pytestmark = pytest.mark.slow

# As Chrome's does: every text, now and later, gives way to two <font> elements. This one translates into capitals.
TRANSLATOR = """(keepsTheNode) => {
  const translate = () => {
    const walker = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((text) => text.data.trim() && !text.parentElement.closest("font, svg"))) {
      const outer = document.createElement("font"), inner = outer.appendChild(document.createElement("font"));
      inner.style.textTransform = "uppercase";
      text.replaceWith(outer);
      inner.append(keepsTheNode ? text : text.data);
    }
  };
  translate();
  new MutationObserver(() => setTimeout(translate))
    .observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


def test_on_a_shared_screen_a_fist_is_hidden_while_it_is_sent_and_when_that_fails(site, visit):
    table = Table.open(site, ["Ana", "Luis", "Marta"])
    table.play_until("fist")
    page, held = table.show(visit(site.url + BLANK, "phone", allow=[NETWORK_DOWN])), []
    page.tap(".curtain button")
    page.locator(KEPT).first.tap()
    telling = page.locator("[data-tray=fist], [data-tray=kept], .flower .outlook")
    expect(page.locator(".flower .outlook")).not_to_have_count(0)
    page.locator(".flower").first.tap()
    expect(page.locator("[aria-live]", has_text="With this fist")).to_be_attached()
    page.route("**/moves", lambda route: route.abort() if held else held.append(route))
    with page.expect_request("**/moves"):
        page.tap(answer("fist"))
    expect(page.locator(".prompt")).to_contain_text("Sending")
    expect(telling).to_have_count(0)
    assert "With this fist" not in page.locator("body").aria_snapshot()

    held[0].abort()
    expect(page.locator(".toasts")).to_contain_text("has not confirmed your move")
    expect(telling).to_have_count(0)
    page.tap(".curtain button")
    expect(page.locator(answer("fist_nothing"))).to_be_visible()


def test_a_move_that_the_table_shows_is_not_called_unconfirmed(site, visit):
    table = Table.open(site, ["Ana", "Luis", "Marta"])
    page, lost = table.show(visit(site.url + BLANK, allow=[NETWORK_DOWN])), []
    page.route("**/moves", lambda route: (route.fetch(), route.abort(), lost.append(route)))
    page.locator(".die.target").first.click()
    expect(page.locator(ASKED)).to_have_attribute("data-step", "propose")
    until(page, lambda: len(lost) == 3)
    page.wait_for_timeout(300)
    assert page.locator(".toasts").inner_text() == ""


@pytest.mark.parametrize("keeps_the_node", [False, True])
def test_a_translated_page_says_what_an_untranslated_one_does(site, visit, keeps_the_node):
    table = Table.open(site, ["Ana", "Luis", "Marta"])
    page = visit(site.url)
    heading = page.get_by_role("button", name="Play with friends")
    expect(heading).to_be_visible()
    page.evaluate(TRANSLATOR, keeps_the_node)
    press(page, "Español")
    expect(page.get_by_role("button", name="Jugar con amigos", exact=True)).to_be_visible()
    assert "Play" not in page.locator("main").text_content()

    plain = page.context.new_page()
    plain.goto(site.url)
    for each in (page, plain):
        table.show(each)
    page.evaluate(TRANSLATOR, keeps_the_node)
    for step in ("respond", "work", "fist", "assign"):
        asked = f'{ASKED}[data-turn*=":{table.play_until(step)["prompt"]}:"]'
        expect(page.locator(asked)).to_have_text(plain.locator(asked).text_content())
    expect(page.locator(".round-sign font font").first).to_have_text("Ronda 2")


def test_someone_typing_their_name_as_the_last_seat_goes_is_told_that_they_are_watching(site, visit):
    table = Table.open(site, ["Ana", "Luis", OPEN])
    page = visit(f"{site.url}/t/{table.id}", "phone")
    page.get_by_label("Your name").fill("Pab")
    table.join("Marta")
    expect(page.locator(".toasts")).to_contain_text("The last seat has just been taken")
    expect(page.locator(".prompt-bar")).to_contain_text("The last seat was taken. You are watching.")
