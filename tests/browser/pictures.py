"""Photographs real games: `--readme` makes the README's picture, and `--steps FOLDER` saves every step of a game."""

import argparse
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from bzzz import Ruleset
from tests.browser.pages import DEVICES, Device, launch
from tests.browser.player import Player, taps_for
from tests.browser.tables import BOT, Table
from tests.servers import Server

README_PICTURE = Path(__file__).parents[2] / "docs" / "table.png"
PEOPLE = ["Ana", "Luis", "Marta", "Pablo", "Inés"]


def well_under_way(site):
    """Returns a table at which Ana has come to her fist with bees all over the meadow."""
    while True:
        table = Table.open(site, ["Ana", BOT, BOT, BOT], "standard")
        while (position := table.position())["step"] != "over":
            busy = len(position["flowers"]) >= 5 and position["comb"] and position["branch"]
            if busy and position["step"] == "fist" and 0 in position["flowers"].values():
                return table
            table.play(move=table.hint())


def readme_picture(page, site):
    table = well_under_way(site)
    player = Player(table.show(page))
    for selector in taps_for(table.hint(), table.view()["guide"][0])[:-1]:
        player.tap(selector)
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    page.locator(".flower .outlook").first.wait_for()
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.MEDIANCUT, kmeans=2, dither=Image.Dither.NONE).save(
        README_PICTURE, optimize=True
    )
    print(f"{README_PICTURE}: {README_PICTURE.stat().st_size // 1000} KB")


def every_step(page, site, options):
    taken = set()

    def look(moment):
        if moment in taken:
            return
        taken.add(moment)
        page.mouse.move(0, 0)
        for size, device in DEVICES.items():
            page.set_viewport_size(device["viewport"])
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
            page.screenshot(path=options.steps / f"{size}-{moment}.png")

    seats = PEOPLE[: options.people] + [BOT] * options.bots
    Table.open(site, seats, Ruleset.load(options.rules).to_json()).show(page, query="?learn" * options.learn)
    Player(page, look=look).play_to_the_end()
    print(f"{len(taken)} steps are in {options.steps}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--readme", action="store_true")
    what.add_argument("--steps", type=Path, metavar="FOLDER")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--language", default="en")
    parser.add_argument("--people", type=int, default=2)
    parser.add_argument("--bots", type=int, default=2)
    parser.add_argument("--learn", action="store_true", help="with the guided first round")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as site, sync_playwright() as playwright:
        device = Device(launch(playwright), site.url, "desktop", options.language, ())
        page = device.context.new_page()
        page.goto(site.url)
        if options.readme:
            readme_picture(page, site)
        else:
            every_step(page, site, options)
        assert not device.problems, "\n".join(device.problems)


if __name__ == "__main__":
    main()
