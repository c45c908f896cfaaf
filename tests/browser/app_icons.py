"""Draws the installed app's icons again from the art."""

from pathlib import Path

import resvg_py

import bzzz
from bzzz import art
from bzzz.art import palette
from bzzz.art.svg import Drawing, centred, rect

FOLDER = Path(bzzz.__file__).parent / "client" / "icons"


def square(bee):
    """Draws an icon for systems that cut its corners. Android may keep only a circle of four fifths of the width."""
    return Drawing(100, 100, rect(0, 0, 100, 100, palette.SKY) + centred("bee-wild", 50, 49, bee))


if __name__ == "__main__":
    rounded = art.pieces()["icon"]
    for name, drawing in {"192": rounded, "512": rounded, "180-apple": square(84), "512-maskable": square(66)}.items():
        side = int(name.partition("-")[0])
        drawn = resvg_py.svg_to_bytes(svg_string=art.picture(drawing), width=side, height=side)
        (FOLDER / f"{name}.png").write_bytes(bytes(drawn))
