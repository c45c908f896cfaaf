"""Someone who plays by what the screen shows, with a mouse, a finger or a keyboard. They know no rules."""

import random

from playwright.sync_api import expect

ASKED = ".game[data-turn]"
LESSON = ".lesson .primary"
SKIP = "[data-aid=skip]"
RESULTS = ".results"
SKY = "[data-tray=sky] .target"
GROUP = "[data-tray=group] .target"
KEPT = "[data-tray=kept] .target"
BEE = ".ready-bee.target"
DESTINATION = ".place.destination"


def answer(name):
    return f"[data-answer={name}]"


def sit_down(page, site, seats, ruleset=None, speed="instant", query="", **options):
    """Opens a table through the API and takes this page, which is on the site, to it. Returns its id and key."""
    body = {"seats": [{"bot": "easy"} if seat is None else {"name": seat} for seat in seats], **options}
    opened = site.http.post("/api/tables", json=body | ({"ruleset": ruleset} if ruleset else {}))
    table = opened.raise_for_status().json()
    page.evaluate(
        """async ([{id, key}, speed]) => {
          (await import("./static/lobby/games.js")).keepKey(id, key);
          (await import("./static/lib/storage.js")).save("table", {speed, sound: true});
        }""",
        [table, speed],
    )
    page.goto(f"{site.url}/t/{table['id']}{query}")
    expect(page.locator(".game")).to_be_visible()
    return table


class Player:
    """`look(moment)` is called at each stage of a gesture, to check or to photograph the screen."""

    def __init__(self, page, hand="mouse", look=lambda moment: None, seed=0):
        self.page = page
        self.hand = hand
        self.look = look
        self.random = random.Random(seed)
        self.taps = 0

    def sees(self, selector):
        return self.page.locator(selector).count()

    def tap(self, selector, index=0):
        self.taps += 1
        target = self.page.locator(selector).nth(index)
        if self.hand == "keyboard":
            self._reach(target)
            self.page.keyboard.press("Enter")
        elif self.hand == "touch":
            target.tap()
        else:
            target.click()

    def tap_any(self, selector):
        self.page.locator(selector).first.wait_for()
        self.tap(selector, self.random.randrange(self.sees(selector)))

    def _reach(self, target):
        """The arrow keys reach every move; Tab reaches the rest."""
        is_move = target.evaluate("(target) => target.matches('.target, .answer')")
        for _ in range(80):
            if target.evaluate("(target) => target === document.activeElement"):
                return
            self.page.keyboard.press("ArrowRight" if is_move else "Tab")
        raise AssertionError(f"the keyboard cannot reach {target}")

    def wait(self, skip=True):
        """Waits to be asked something, reading any lessons. False if the game ended instead."""
        while True:
            self.page.locator(f"{ASKED}, {LESSON}, {RESULTS}" + f", {SKIP}:visible" * skip).first.wait_for()
            lesson, asked, over = self.page.evaluate(
                """() => ((game) => [game.dataset.lesson, game.dataset.turn, game.matches(".ended")])(
                  document.querySelector(".game"))"""
            )
            if lesson:
                self.look(f"lesson-{lesson}")
                self.tap(LESSON)
            elif asked or over:
                return not over
            elif skip:
                # The button goes by itself when the telling ends, so a click that waits for it could wait for ever.
                self.page.evaluate("(skip) => document.querySelector(skip)?.click()", SKIP)

    def play_until(self, step):
        """Plays on until asked at this step. False if the game ended first."""
        while self.wait():
            if self.step() == step:
                return True
            self.move()
        return False

    def play_to_the_end(self):
        self.play_until("over")
        self.look("over")

    def step(self):
        return self.page.locator(".game").get_attribute("data-step")

    def move(self):
        """Answers the question on the screen, and waits for the server to take the answer."""
        turn, step = self.page.locator(".game").evaluate("({dataset}) => [dataset.turn, dataset.step]")
        if step == "fist" and self.sees(".curtain"):
            self.look("curtain")
            self.tap(".curtain button")
        self.look(step)
        getattr(self, f"_{step}")()
        self.page.locator(f'.game:not(.sending, [data-turn="{turn}"])').wait_for()

    def _assign(self):
        self.tap_any(".die.target")

    def _propose(self, name="propose"):
        self.tap(answer("even"))
        self.tap_any(SKY if self.sees(SKY) else GROUP)
        self.look(f"{name}-made")
        self.tap(f"{answer(name)}, {answer(name + '_nothing')}")

    def _cut(self):
        self._propose("cut")

    def _respond(self):
        if self.random.random() < 0.6:
            return self.tap(answer("accept"))
        self.tap_any(GROUP)
        self.look("trim")
        return self.tap(answer("trim"))

    def _choose(self):
        self.tap_any(".pile")
        self.look("pile-chosen")
        self.tap(answer("choose"))

    def _work(self):
        if self.random.random() < 0.1:
            self.tap(answer("pass"))
            self.look("passing")
            return self.tap(answer("pass_anyway"))
        self.tap_any(BEE)
        self.look("bee-chosen")
        # Seasonal flowers first, since harvesting them is what ends a game.
        wishes = [".seasonal", ".flower" if self.random.random() < 0.6 else ".landmark", ""]
        return self.tap_any(next(DESTINATION + wish for wish in wishes if self.sees(DESTINATION + wish)))

    def _fist(self):
        for _ in range(self.random.randint(1, 3)):
            if self.sees(KEPT):
                self.tap_any(KEPT)
        self.look("fist-filled")
        self.tap(answer("fist"))

    def _leave(self):
        if not self.sees(DESTINATION):
            if self.sees(".flower.target.bloom"):
                return self.tap(".flower.target.bloom")
            self.tap_any(".flower.target")
        self.look("leave-to")
        return self.tap_any(DESTINATION)


def take_turn(page):
    """Makes one move by clicks if this page is asked for one, without waiting to be asked."""
    page.evaluate("(skip) => document.querySelector(skip)?.click()", SKIP)
    player = Player(page, seed=page.evaluate("document.querySelector('.game')?.dataset.turn"))
    if not player.sees(ASKED):
        return False
    player.move()
    return True
