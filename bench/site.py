"""This section measures the static site in Chromium: what it downloads, how soon it plays, and how fast it thinks."""

import base64
import gzip
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from bench.report import figure
from bzzz import Game
from bzzz.api import jobs
from bzzz.bots.levels import LADDER, read_level
from bzzz.browser import build, search
from tests.browser.pages import MODULE, Device, launch
from tests.browser.player import ASKED, Player, answer
from tests.browser.site import positions
from tests.browser.site.serving import FileServer
from tests.browser.site.visits import REQUEST, ask, sit, wait_until_kept

RUNS = 5
POSITIONS = 1000
BATCH = 50
BARE = {
    "bare/index.html": b"<!doctype html>",
    "bare/worker.js": b'import("./pyodide.mjs").then(({loadPyodide}) => loadPyodide()).then(() => postMessage(0));',
}
START_BARE = """() => new Promise((resolve) => {
  new Worker("worker.js", {type: "module"}).onmessage = () => resolve(performance.now());
})"""
# From the start of the navigation, it notes when the board first asks something, and when it next changes its turn.
NOTE_TURNS = f"""window.turns = new Map();
new MutationObserver(() => {{
  const turn = document.querySelector("{ASKED}")?.dataset.turn;
  if (turn && !turns.has(turn)) turns.set(turn, performance.now());
}}).observe(document, {{subtree: true, childList: true, attributes: true}});"""
SEARCH = f"""async (questions) => {{
  window.search ??= await (await {MODULE}("engine/download.js")).download("search")
    .then((await {MODULE}("engine/search.js")).loadSearch);
  const [asked, start] = [questions.map((each) => Uint8Array.fromBase64(each)), performance.now()];
  const answers = asked.map(search);
  return [(performance.now() - start) / 1000, answers.map((each) => each.toBase64())];
}}"""


def phone(browser: Browser, site: Any) -> Page:
    page: Page = Device(browser, site.url, "phone", "en", ()).context.new_page()
    page.goto(site.url)
    return page


def first_visit(browser: Browser, site: Any) -> None:
    def sent(engine: bool) -> tuple[float, float]:
        files = [(path, content) for path, content in dict(site.sent).items() if engine or not path.endswith(".bin")]
        packed = sum(len(content if path.endswith(".bin") else gzip.compress(content)) for path, content in files)
        return packed / 1e3, sum(len(content) for _, content in files) / 1e3

    page = phone(browser, site)
    page.wait_for_selector(".home-play")
    packed, plain = sent(engine=False)
    figure("to a usable home page: compressed, and not", f"{packed:.0f} and {plain:.0f} KB", "300 KB", packed <= 300)
    (player := Player(page)).tap(".home-play > .primary")
    player.wait()
    player.move()
    packed, plain = (size / 1e3 for size in sent(engine=True))
    figure("to a first move: compressed, and not", f"{packed:.1f} and {plain:.1f} MB", "11 MB", packed <= 11)
    page.context.close()


def reopening(browser: Browser, site: Any) -> None:
    """Reopens a game and moves at once. That takes turns with starting Pyodide as its makers ship it."""
    player = sit(page := phone(browser, site), ["Ana", "Luis", "Marta"])
    wait_until_kept(page)
    page.add_init_script(NOTE_TURNS)
    address, times = page.url, []
    for _ in range(RUNS + 1):
        page.goto(site.url + "bare/")
        bare = page.evaluate(START_BARE)
        page.goto(address)
        player.wait()
        player.move()
        player.wait()
        times.append([bare, *page.evaluate("[...turns.values()]")[:2]])
    bare, board, move = (statistics.median(column) / 1000 for column in zip(*times[1:], strict=True))
    figure("a reopened game shows its board", f"{board:.2f} s", "1 s", board <= 1)
    figure(
        "it has taken a move, against bare Pyodide's start", f"{move:.2f} and {bare:.2f} s", "no later", move <= bare
    )
    page.context.close()


def top_level(browser: Browser, site: Any) -> None:
    page, level, views = phone(browser, site), read_level(LADDER[-1]), positions.positions(POSITIONS)
    wait_until_kept(page)
    positions.native_moves(level, views[:1])
    same, native, here = 0, 0.0, 0.0
    for first in range(0, POSITIONS, BATCH):
        batch, start = views[first : first + BATCH], time.perf_counter()
        moves = positions.native_moves(level, batch)
        native += time.perf_counter() - start
        seconds, answers = page.evaluate(
            SEARCH, [base64.b64encode(q).decode() for q in positions.questions(level, batch)]
        )
        here += seconds
        same += sum(search.read_answer(base64.b64decode(a)) == move for a, move in zip(answers, moves, strict=True))
    figure("level 8's moves that equal native code's", f"{same} of {POSITIONS}", "all", same == POSITIONS)
    figure("level 8's time against native code's", f"{here / native:.2f} times", "2.5", here <= 2.5 * native)
    page.context.close()


def whole_game(browser: Browser, site: Any) -> None:
    player = sit(page := phone(browser, site), ["Ana", *[{"bot": LADDER[-1]}] * 3], "standard")
    ask(page, "/hint", "POST", {"seat": 0})
    player.play_to_the_end()
    record = ask(page, "/record")
    jobs.chart(json.dumps(Game.new(3, seed=1).record()).encode())
    start = time.perf_counter()
    jobs.review(json.dumps(record).encode())
    native, start = time.perf_counter() - start, time.perf_counter()
    page.evaluate(REQUEST, ["POST", "api/review", record, None])
    here = time.perf_counter() - start
    ratio = f"{here:.1f} s, {here / native:.2f} times"
    figure(f"a review of {len(record['moves'])} moves, against native code's", ratio, "3", here <= 3 * native)
    player.tap(answer("review"))
    page.wait_for_selector(".worst-moves")
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = (psutil.Process(each["id"]).memory_info() for each in processes if each["type"] == "renderer")
    tab = max(memory.rss - memory.shared for memory in renderers) / 1e6  # as Chromium's task manager counts it
    figure("the tab's memory after a game, a hint and the review", f"{tab:.0f} MB", "400 MB", tab < 400)
    page.context.close()


def main() -> None:
    bare = BARE | {f"bare/{file.name}": file.read_bytes() for file in build.PYODIDE.iterdir() if file.is_file()}
    files = build.site_files(build.engine()) | bare
    with tempfile.TemporaryDirectory() as folder, FileServer(Path(folder), files) as site, sync_playwright() as started:
        browser = launch(started)
        for measure in (first_visit, reopening, whole_game, top_level):
            measure(browser, site)


if __name__ == "__main__":
    main()
