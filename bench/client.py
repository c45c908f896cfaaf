"""This section measures what a first visit loads, how soon a tap shows, and what a round asks of a player."""

import statistics
import tempfile
import time
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from bench.report import figure
from bzzz import Game
from bzzz.bots import make_bot
from bzzz.coach.hints import hint
from bzzz.game.moves import parse_move
from bzzz.game.options import options_for
from tests.browser.pages import BLANK, Device, launch
from tests.browser.player import ASKED, RESULTS, Player, taps_for
from tests.browser.tables import BOT, Table, rules
from tests.servers import Server

GAMES, SEEDED_GAMES = 3, 20
MOST_WAITING, MOST_TAPS = 14.7, 10.4
SLOWDOWN = 4
TAP_RUNS = 5
ONE_BUTTON = '<meta name="viewport" content="width=device-width"><button onclick="this.textContent++">0</button>'

# The browser's own measure, from the finger to the next frame on the screen. It reports none under 16 ms.
TIME_TAPS = """() => {
  window.taps = {};
  new PerformanceObserver((events) => {
    for (const {interactionId: id, duration} of events.getEntries()) {
      if (id) taps[id] = Math.max(taps[id] ?? 0, duration);
    }
  }).observe({type: "event", durationThreshold: 16});
}"""

# All the time in which the screen asks nothing: the server's, the bots' and the animation's.
TIME_WAITING = """(asked) => {
  let [since, idle] = [performance.now(), !document.querySelector(asked)];
  (window.waited ??= {})[asked] = 0;
  new MutationObserver(() => {
    if (idle) waited[asked] += performance.now() - since;
    [since, idle] = [performance.now(), !document.querySelector(asked)];
  }).observe(document.querySelector(".game"), {attributeFilter: ["data-turn", "data-fresh"], subtree: true});
}"""
WAITS = {
    "waiting a round at the default speed, mean of {} rounds": f"{ASKED}, {RESULTS}",
    "the same, with the time for which new controls ignore input": f"{ASKED} .target:not([data-fresh]), {RESULTS}",
}


def phone(browser: Browser, site: Any) -> Page:
    device = Device(browser, site.url, "phone", "es", (), hasty=False, reduced_motion="no-preference")
    page: Page = device.context.new_page()
    return page


def first_visit(browser: Browser, site: Any) -> None:
    page, sizes = phone(browser, site), []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda answer: sizes.append(answer["encodedDataLength"]))
    page.goto(site.url, wait_until="networkidle")
    home = sum(sizes) / 1000
    page.tap(".home-play > .primary")
    Player(page).wait()
    whole = sum(sizes) / 1000
    figure("first visit: the home page, with headers", f"{home:.0f} KB")
    figure("first visit: on to the first move of a game", f"{whole:.0f} KB", "under 300 KB", whole < 300)
    page.context.close()


def seated(browser: Browser, site: Any, speed: str, **changes: Any) -> tuple[Table, Player]:
    page = phone(browser, site)
    page.goto(site.url + BLANK)
    table = Table.open(site, ["Ana", BOT, BOT, BOT], rules(**changes))
    return table, Player(table.show(page, speed=speed), "touch")


def slow_down(player: Player) -> None:
    # A person looks before they tap, so the screen is at rest.
    player.pause = 0.25
    player.page.context.new_cdp_session(player.page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    player.page.evaluate(TIME_TAPS)


def tap_times(player: Player) -> list[float]:
    slow: list[float] = player.page.evaluate("Object.values(taps)")
    player.page.context.close()
    return sorted([16] * (player.taps - len(slow)) + slow)


def table_taps(browser: Browser, site: Any) -> list[float]:
    _, player = seated(browser, site, "fast", game={"max_rounds": 2})
    slow_down(player)
    while player.wait(skip=False):
        player.move()
    return tap_times(player)


def button_taps(browser: Browser, site: Any, count: int) -> list[float]:
    player = Player(phone(browser, site), "touch")
    player.page.set_content(ONE_BUTTON)
    slow_down(player)
    for _ in range(count):
        player.tap("button")
    return tap_times(player)


def taps(browser: Browser, site: Any) -> None:
    """A game and the page of one button take turns, so that whatever else loads the machine slows both."""
    table: list[float] = []
    button: list[float] = []
    for _ in range(TAP_RUNS):
        table += table_taps(browser, site)
        button += button_taps(browser, site, len(table) - len(button))
    median, floor = statistics.median(table), statistics.median(button)
    name = f"tap to screen, CPU slowed {SLOWDOWN} times"
    figure(f"{name}: median of {len(table)} in {TAP_RUNS} runs", f"{median:.0f} ms")
    figure(f"{name}: slowest", f"{max(table):.0f} ms", "within 100 ms", max(table) <= 100)
    figure("the same on a page of one button: median, slowest", f"{floor:.0f} and {max(button):.0f} ms")
    figure("the table's median over the button's", f"{median / floor:.1f} times", "at most 3", median <= 3 * floor)


def rounds(browser: Browser, site: Any) -> None:
    """Plays whole games side by side at the default speed, never skipping. The player makes the coach's moves."""
    Table.open(site, ["Ana", BOT, BOT, BOT]).hint()
    games = [seated(browser, site, "normal") for _ in range(GAMES)]
    for (_, player), until in product(games, WAITS.values()):
        player.page.evaluate(TIME_WAITING, until)
    while not all(player.sees(RESULTS) for _, player in games):
        for table, player in games:
            if player.sees(ASKED):
                player.make(table.hint(), table.view()["guide"][0])
        time.sleep(0.05)
    count = sum(table.position()["round"] for table, _ in games)
    for name, until in WAITS.items():
        waited = sum(player.page.evaluate("waited")[until] for _, player in games) / count / 1000
        figure(name.format(count), f"{waited:.1f} s", f"at most {MOST_WAITING} s", waited <= MOST_WAITING)


def taps_a_round() -> None:
    """Counts the gestures with which `rounds` makes the coach's moves. The games are seeded, since they vary widely."""
    tapped = count = 0
    for seed in range(SEEDED_GAMES):
        game, rival = Game.new(4, seed=seed), make_bot(BOT["bot"])
        while not game.over:
            game = game.roll() if game.step == "roll" else game
            seat, chance = game.to_move[0], seed * 10_000 + len(game.moves)
            (options,) = options_for(game, [seat])
            if seat:
                move = rival.choose(game.view(seat), Random(chance))
            elif options["unasked"]:
                move = parse_move(options["unasked"])
            else:
                move = hint(game.view(seat), chance)[0]
                tapped += len(taps_for(move.to_json(), options)) if game.count_moves(seat) > 1 else 0
            game = game.play(move)
        count += game.round
    name = f"taps a round against three bots, mean of {count} rounds"
    figure(name, f"{tapped / count:.1f}", f"at most {MOST_TAPS}", tapped / count <= MOST_TAPS)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as site, sync_playwright() as playwright:
        browser = launch(playwright)
        for measure in (first_visit, taps, rounds):
            measure(browser, site)
    taps_a_round()


if __name__ == "__main__":
    main()
