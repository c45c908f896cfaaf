"""Photographs real games: `python -m tests.browser.pictures` makes the README's picture again.

With `--steps FOLDER` it saves instead every step of a game, at phone, tablet and desktop size.
"""

import argparse
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from bzzz import Ruleset
from tests.browser.pages import DEVICES, Device, launch
from tests.browser.player import Player, answer, sit_down
from tests.servers import Server

README_PICTURE = Path(__file__).parents[2] / "docs" / "img" / "table.png"
PEOPLE = ["Ana", "Luis", "Marta", "Pablo", "Inés"]


def open_page(browser, site, language):
    device = Device(browser, site.url, "desktop", language, ())
    page = device.context.new_page()
    page.goto(site.url)
    return page, device


def readme_picture(page, site):
    """A share-out in a game that is well under way."""
    while True:
        sit_down(page, site, ["Ana", None, None, None])
        player = Player(page)
        while player.play_until("propose"):
            if page.locator(".comb use.lands").count() and page.locator(".branch use.lands").count():
                player.tap(answer("even"))
                page.mouse.move(0, 0)
                README_PICTURE.parent.mkdir(exist_ok=True)
                picture = Image.open(io.BytesIO(page.screenshot()))
                return picture.quantize(method=Image.Quantize.FASTOCTREE).save(README_PICTURE, optimize=True)
            player.move()


def every_step(page, site, options):
    taken = set()

    def look(moment):
        if moment in taken:
            return
        taken.add(moment)
        page.mouse.move(0, 0)
        for size in options.sizes:
            page.set_viewport_size(DEVICES[size]["viewport"])
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
            page.screenshot(path=options.steps / f"{size}-{moment}.png")

    seats = PEOPLE[: options.people] + [None] * options.bots
    sit_down(page, site, seats, Ruleset.load(options.rules).to_json(), query="?learn" * options.learn)
    Player(page, look=look).play_to_the_end()
    print(f"{len(taken)} steps are in {options.steps}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=Path, metavar="FOLDER")
    parser.add_argument("--sizes", nargs="+", choices=DEVICES, default=list(DEVICES))
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--language", default="en")
    parser.add_argument("--people", type=int, default=2)
    parser.add_argument("--bots", type=int, default=2)
    parser.add_argument("--learn", action="store_true", help="with the guided first round")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Server(folder) as site, sync_playwright() as playwright:
        page, device = open_page(launch(playwright), site, options.language)
        try:
            if options.steps:
                every_step(page, site, options)
            else:
                readme_picture(page, site)
        finally:
            print(*device.problems, sep="\n", end="")


if __name__ == "__main__":
    main()
