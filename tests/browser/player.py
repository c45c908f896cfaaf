"""A player plays by what the screen shows, with a mouse, a finger or a keyboard. They know no rules."""

import random
import time

from tests.servers import PATIENCE, eventually

ASKED = ".game[data-turn]"
LESSON = ".lesson .primary"
SKIP = "[data-action=skip]"
EVEN = "[data-answer=even], [data-answer=halves]"
RESULTS = ".results"
SKY = "[data-tray=sky] .target"
GROUP = "[data-tray=group] .target"
KEPT = "[data-tray=kept] .target"
BEE = ".ready-bee.target"
DESTINATION = ".place.destination"

# Asking the page itself costs a fraction of what a locator does, and a game is hundreds of taps.
COUNT = "(selector) => document.querySelectorAll(selector).length"
# Where a finger would touch it, or null while it is not there or something else is in the way.
MIDDLE = """([selector, index]) => {
  const target = document.querySelectorAll(selector)[index];
  if (!target) return null;
  target.scrollIntoView({block: "nearest"});
  const {x, y, width, height} = target.getBoundingClientRect();
  const middle = [x + width / 2, y + height / 2];
  return target.contains(document.elementFromPoint(...middle)) ? middle : null;
}"""
# The key to press next: the arrows reach every move, and Tab the rest.
WAY_TO = """([selector, index]) => {
  const target = document.querySelectorAll(selector)[index];
  if (!target || target.matches("[data-fresh]")) return null;
  if (target === document.activeElement) return "Enter";
  if (!target.matches(".target, .answer")) return "Tab";
  const behind = document.activeElement.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
  return behind ? "ArrowLeft" : "ArrowRight";
}"""
# Skipping is pressed from here, since its button goes by itself when the animation ends.
AWAITED = """(skip) => {
  const game = document.querySelector(".game");
  if (game?.dataset.lesson) return `lesson-${game.dataset.lesson}`;
  if (skip) document.querySelector(skip)?.click();
  return game?.dataset.turn ? "asked" : game?.matches(".ended") && "over";
}"""


def answer(name):
    return f"[data-answer={name}]"


class Whole(str):
    """This selector's stack is moved all at once."""


def taps_for(move, options):
    kind, bounds = move["move"], options["bounds"]
    if kind == "assign":
        return [f".die.target:has([href='#art-die-{move['honey']}'])"]
    if kind == "choose":
        return [f".pile:nth-child({move['pile'] + 1})"]
    if kind == "pass":
        return [answer("accept")] if bounds else [answer("pass"), answer("pass_anyway")]
    if kind in ("place", "leave"):
        places = [] if options["bee"] == move["from"] else [move["from"]]
        return [f"[data-place='{place}']" for place in [*places, move["to"]] if (kind, place) != ("leave", "hive")]

    def steps(start):
        trays = ("kept", "fist") if kind == "fist" else ("sky", "group")
        for token, most in bounds.items():
            take, give = (f"[data-tray={tray}] [data-token={token}]" for tray in trays)
            wanted, held = move["group"].get(token, 0), start.get(token, 0)
            one_by_one = [take] * (wanted - held) + [give] * (held - wanted)
            ways = one_by_one, [Whole(take), *[give] * (most - wanted)], [Whole(give), *[take] * wanted]
            yield from min(ways, key=len)

    ways = [[*steps(bounds if kind == "trim" else {})]]
    if options["even"]:
        ways.append([EVEN, *steps(options["even"])])
    return [*min(ways, key=len), ".answer:last-child"]


class Player:
    """`look(moment)` is called at each stage of a gesture, to check or to photograph the screen."""

    def __init__(self, page, hand="mouse", look=lambda moment: None, seed=0):
        self.page = page
        self.hand = hand
        self.look = look
        self.random = random.Random(seed)
        self.taps = 0
        self.pause = 0
        self.patience = PATIENCE

    def sees(self, selector):
        return self.page.evaluate(COUNT, selector)

    def _until(self, script, argument):
        return eventually(lambda: self.page.evaluate(script, argument), self.patience, every=0.03)

    def tap(self, selector, index=0):
        self.taps += 1
        time.sleep(self.pause)
        if self.hand == "keyboard":
            self._reach(selector, index)
            self.page.keyboard.press("Shift+Enter" if isinstance(selector, Whole) else "Enter")
            return
        middle = self._until(MIDDLE, [selector, index])
        if isinstance(selector, Whole):
            self._hold(selector, middle)
        else:
            (self.page.touchscreen.tap if self.hand == "touch" else self.page.mouse.click)(*middle)

    def _hold(self, selector, middle):
        self.page.mouse.move(*middle)
        self.page.mouse.down()
        self._until(COUNT, f"{selector}:not(.target)")
        self.page.mouse.up()

    def tap_any(self, selector):
        self.tap(selector, self.random.randrange(self._until(COUNT, selector)))

    def _reach(self, selector, index):
        for _ in range(80):
            if (key := self._until(WAY_TO, [selector, index])) == "Enter":
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"the keyboard cannot reach {selector}")

    def wait(self, skip=True):
        """Waits to be asked something, reading any lessons. Returns False if the game ended instead."""
        while (awaited := self._until(AWAITED, skip and SKIP)).startswith("lesson-"):
            self.look(awaited)
            self.tap(LESSON)
        return awaited == "asked"

    def play_until(self, step):
        """Plays on until asked at this step. Returns False if the game ended first."""
        while self.wait():
            if self.step() == step:
                return True
            self.move()
        return False

    def play_to_the_end(self):
        self.play_until("over")
        self.look("over")

    def step(self):
        return self.page.evaluate("document.querySelector('.game').dataset.step")

    def move(self):
        """Answers the question on the screen at random."""
        self._answer(lambda step: getattr(self, f"_{step}")())

    def make(self, move, options):
        """Makes this move in the fewest taps. `options` are the view's for its seat."""
        self._answer(lambda step: [self.tap(selector) for selector in taps_for(move, options)])

    def follow_hint(self):
        """Taps what wears the hint's star."""
        self._answer(lambda step: self.tap(".hinted"))

    def _answer(self, gesture):
        turn, step = self.page.evaluate("document.querySelector('.game').dataset.turn"), self.step()
        if step == "fist" and self.sees(".curtain"):
            self.look("curtain")
            self.tap(".curtain button")
        self.look(step)
        gesture(step)
        self._until(COUNT, f'.game:not(.sending, [data-turn="{turn}"])')

    def move_if_asked(self):
        if self.sees(ASKED):
            self.move()

    def _assign(self):
        self.tap_any(".die.target")

    def _propose(self, name="propose"):
        self.tap(EVEN)
        if self.sees(SKY):
            self.tap_any(SKY)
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

    def _work(self):
        if self.random.random() < 0.1:
            self.tap(answer("pass"))
            self.look("passing")
            return self.tap(answer("pass_anyway"))
        if not self.sees(DESTINATION):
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
