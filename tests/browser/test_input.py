"""Input meant for one thing never does another. The devices here have a person's reaction time."""

import random
import time
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.pages import BLANK, REFUSED
from tests.browser.player import ASKED, MIDDLE, SKIP, Player, answer
from tests.browser.tables import BOT, OPEN, Table, short

pytestmark = pytest.mark.slow

PEOPLE = ["Ana", "Luis", "Marta", "Pablo"]
HINT, UNDO = "[data-action=hint]", "[data-action=undo]"
QUICKEST_REACTION_MS = 300

# It knows nothing of the client's guard. It notes when each button and each question appeared, and for each move, undo
# or hint that a click sends, how long after that the gesture began.
WITNESS = """{
  const appeared = new WeakMap(), send = fetch;
  let [question, askedAt, began, click] = ["", 0, null, null];
  Object.assign(window, {sent: [], early: 0, newGesture: () => void (began = null)});
  new MutationObserver((changes) => {
    const now = performance.now();
    for (const {type, target, addedNodes} of changes) {
      if (type === "attributes" && target.matches("button")) appeared.set(target, now);
      for (const node of addedNodes)
        for (const each of [node, ...(node.querySelectorAll?.("button") ?? [])]) appeared.set(each, now);
    }
    const turn = document.querySelector(".game")?.dataset.turn;
    const asked = turn && turn + Boolean(document.querySelector(".hinted"));
    if (asked && asked !== question && !(question === `${turn}true`)) askedAt = now;
    question = asked ?? question;
  }).observe(document, {subtree: true, childList: true, attributeFilter: ["data-turn", "data-answer"]});
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, (event) => (began ??= event.timeStamp), true);
  for (const type of ["pointerup", "keyup"])
    addEventListener(type, () => (early += Boolean(document.querySelector("[data-turn]")) && began < askedAt), true);
  document.addEventListener("click", ({target}) => {
    const button = target.closest("button");
    click = button && {after: began - Math.max(askedAt, appeared.get(button)), button: button.outerHTML.slice(0, 120)};
    setTimeout(() => (click = null));
  }, true);
  window.fetch = (url, ...more) => {
    if (click && /(moves|undo|request|hint)$/.test(url)) sent.push({url: String(url), ...click});
    return send(url, ...more);
  };
}"""
SPOTS = """() => [...document.querySelectorAll(".target, .hinted, .prompt-bar button, .prompt-buttons")].map((each) => {
  const {x, y, width, height} = each.getBoundingClientRect();
  return each.matches("button") ? [[x + width / 2, y + height / 2]] : [[x + 20, y + 20], [x + width - 30, y + 20]];
}).flat()"""


class Hands:
    """Stamps each event with the time at which it was meant, so that a slow machine cannot part a gesture."""

    def __init__(self, page, touch=False):
        self.page, self.touch, self.session = page, touch, page.context.new_cdp_session(page)
        self.begin()

    def begin(self):
        self.page.evaluate("window.newGesture?.()")
        self.time = time.time()

    def rest(self, seconds):
        self.time += seconds
        time.sleep(max(0, self.time - time.time()))

    def finger(self, down, x, y):
        if self.touch:
            event = {"type": "touchStart" if down else "touchEnd", "touchPoints": [{"x": x, "y": y}] * down}
            self.session.send("Input.dispatchTouchEvent", {**event, "timestamp": self.time})
        else:
            event = {"type": "mousePressed" if down else "mouseReleased", "button": "left", "clickCount": 1}
            self.session.send("Input.dispatchMouseEvent", {**event, "x": x, "y": y, "timestamp": self.time})

    def key(self, down, key, repeat=False):
        text = "\r" if key == "Enter" else key
        event = {"type": "keyDown", "text": text, "autoRepeat": repeat} if down else {"type": "keyUp"}
        code = {"windowsVirtualKeyCode": ord(text.upper()), "key": key}
        self.session.send("Input.dispatchKeyEvent", {**event, **code, "timestamp": self.time})

    def taps(self, spot, count=1, held=0.04, meanwhile=lambda: None):
        for _ in range(count):
            self.finger(True, *spot)
            meanwhile()
            self.rest(held)
            self.finger(False, *spot)
            self.rest(0.15)

    def hold(self, key, repeats, meanwhile):
        for number in range(repeats):
            self.key(True, key, repeat=number > 0)
            meanwhile()
            self.rest(0.1)
        self.key(False, key)

    def type(self, text, meanwhile=lambda: None):
        for key in text:
            self.hold(key, 1, meanwhile)


def elsewhere(table, key):
    """Plays for a friend on another device, who refuses whatever they are asked to agree to."""
    with suppress(httpx.HTTPStatusError):
        if vote := table.view(key)["vote"]:
            table.ask("POST", "/vote", {"id": vote["id"], "agree": False}, key)
        table.play(key)


@pytest.mark.parametrize(("device", "rival", "speed"), [("phone", BOT, "fast"), ("desktop", OPEN, "instant")])
def test_no_move_undo_or_hint_comes_of_input_that_began_before_its_control_appeared(site, visit, device, rival, speed):
    Table.open(site, ["Ana", BOT, BOT]).hint()
    table, rng = Table.open(site, ["Ana", rival, BOT], short(100), hints=True), random.Random(27)
    page = visit(site.url + BLANK, device, allow=[REFUSED], hasty=False)
    page.add_init_script(WITNESS)
    hands, luis = Hands(table.show(page, speed=speed), touch=device == "phone"), []

    def meanwhile():
        if rival is OPEN and rng.random() < 0.5:
            elsewhere(table, luis[0]) if luis else luis.append(table.join("Luis"))

    def spot():
        return rng.choice(page.evaluate(SPOTS) or [[5, 5]])

    gestures = [
        lambda: hands.taps(spot(), meanwhile=meanwhile),
        lambda: hands.taps(spot(), rng.randint(2, 6), meanwhile=meanwhile),
        lambda: hands.taps(spot(), held=rng.uniform(0.2, 0.7), meanwhile=meanwhile),
        lambda: hands.hold(rng.choice(["Enter", " "]), rng.randint(1, 9), meanwhile),
        lambda: [hands.hold("Enter", 1, meanwhile) for _ in range(rng.randint(2, 8))],
        lambda: (hands.type("ok, a ver ", meanwhile), page.keyboard.press("ArrowRight")),
    ]
    for _ in range(400):
        hands.begin()
        rng.choice(gestures)()
        time.sleep(rng.choice([0, 0.1, 0.45]))
        sent, early = page.evaluate("[sent, early]")
        assert [each for each in sent if each["after"] < QUICKEST_REACTION_MS] == []
        if len(sent) >= 15 and early >= 30:
            return
        if page.locator(".ended").count():
            break
    pytest.fail(f"too little was tried: {len(sent)} requests, and {early} presses from before a question")


def test_a_double_tap_makes_one_move_and_takes_one_back(site, visit):
    table = Table.open(site, PEOPLE)
    before = table.play_until("respond")["position"]
    page, asked = table.show(visit(site.url + BLANK, hasty=False)), []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.url.split("/")[-1]))
    hands = Hands(page)
    for button in (answer("accept"), UNDO):
        spot = page.wait_for_function(MIDDLE, arg=[button, 0]).json_value()
        turn = page.locator(ASKED).get_attribute("data-turn")
        hands.begin()
        hands.taps(spot, 2)
        expect(page.locator(ASKED)).not_to_have_attribute("data-turn", turn)
    assert ([route for route in asked if route in ("moves", "undo")], table.position()) == (["moves", "undo"], before)


@pytest.mark.parametrize("device", ["phone", "desktop"])
def test_no_button_ever_stands_where_skip_did(site, visit, device):
    table = Table.open(site, ["Ana", BOT, BOT], short(2))
    page = table.show(visit(site.url + BLANK, device, "es"), speed="slow")
    boxes = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
    skips, others, player = [], [], Player(page)
    while not player.sees(".ended"):
        skips += page.eval_on_selector_all(SKIP, boxes)
        if player.wait():
            others += page.eval_on_selector_all(".prompt-buttons button", boxes)
            player.move()
    assert skips and others
    for skip in skips:
        x, y = skip["x"] + skip["width"] / 2, skip["y"] + skip["height"] / 2
        assert not any(box["left"] < x < box["right"] and box["top"] < y < box["bottom"] for box in others)


@pytest.mark.parametrize("hand", ["mouse", "keyboard"])
def test_enter_follows_a_hint(site, visit, hand):
    table = Table.open(site, PEOPLE[:3], hints=True)
    table.play_until("work")
    page, move = table.show(visit(site.url + BLANK, hasty=False)), table.hint()
    Player(page, hand).tap(HINT)
    expect(page.locator(".hinted:not([data-fresh])")).to_be_focused()
    with page.expect_request("**/moves") as request:
        page.keyboard.press("Enter")
    assert request.value.post_data_json["move"] == move


def test_a_key_does_not_press_what_cannot_be_seen_to_have_the_focus(site, visit):
    table = Table.open(site, PEOPLE)
    page = table.show(visit(site.url + BLANK))
    Player(page).move()
    prompt = table.view()["prompt"]
    stack = page.locator(".heap.target:focus")
    expect(stack).to_have_css("outline-style", "none")
    page.keyboard.press("Space")
    expect(stack).to_have_css("outline-style", "solid")
    expect(page.locator(answer("propose_nothing"))).to_be_visible()
    assert table.view()["prompt"] == prompt
