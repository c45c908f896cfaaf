"""Draws digits and signs as pen strokes, so that they look the same on every screen and printer, with no font."""

from bzzz.art.palette import CREAM, GOLD, INK
from bzzz.art.svg import Drawing, centred, circle, outlined, tag, transformed

_HEIGHT = 20
_GAP = 5.6

# For each character: the name of its piece, its width, and its strokes in a box 20 high.
_GLYPHS = {
    "0": ("0", 12, "M6 0C1.5 0 0 4.5 0 10S1.5 20 6 20 12 15.5 12 10 10.5 0 6 0Z"),
    "1": ("1", 7, "M0 4 6 0V20"),
    "2": ("2", 12, "M.5 4.5C1-1.5 11.5-1.5 11.5 5 11.5 10 4 14 .5 20H12"),
    "3": ("3", 12, "M1 2.5C4-1.5 11-.5 11 4.7 11 8 8 9.4 5 9.4 9 9.4 12 11 12 14.5 12 21 3 21.5.3 17"),
    "4": ("4", 13, "M5 0 0 14.5H13M9.5 7.5V20"),
    "5": ("5", 12, "M11 0H2L1 9C6 6 12 8 12 13.5 12 21 3 21.5.5 17.5"),
    "6": ("6", 12, "M9.5 0C3 1 0 7 0 13.5 0 22 12 22 12 13.8 12 6.5 2 6.5 0 13"),
    "7": ("7", 12, "M0 0H12L4 20"),
    "8": ("8", 12, "M6 9.3C-1 9-1 0 6 0S13 9 6 9.3C-2 9.6-2 20 6 20S14 9.6 6 9.3Z"),
    "9": ("9", 12, "M2.5 20C9 19 12 13 12 6.5 12-2 0-2 0 6.2 0 13.5 10 13.5 12 7"),
    "–": ("dash", 7, "M0 11H7"),
    "+": ("plus", 12, "M0 10H12M6 4V16"),
    "×": ("times", 11, "M0 4.5 11 15.5M11 4.5 0 15.5"),
    "=": ("equals", 11, "M0 6.5H11M0 13.5H11"),
    ">": ("more", 14, "M0 2 14 10 0 18"),
    "<": ("fewer", 14, "M14 2 0 10 14 18"),
    "≥": ("at-least", 14, "M0 0 14 6 0 12M0 19H14"),
    "≤": ("at-most", 14, "M14 0 0 6 14 12M0 19H14"),
    "?": ("unknown", 12, "M.5 4C1.5-1.5 11.5-1.5 11.5 4.5 11.5 9 6 9 6 13.5M6 20V19.9"),
}


def glyphs() -> dict[str, str]:
    """Returns every character's strokes, by id. They take their colour and weight from where they are used."""
    return {f"n-{name}": tag("path", id=f"art-n-{name}", d=strokes) for name, _, strokes in _GLYPHS.values()}


def numeral(text: str | int, x: float, y: float, height: float, *, colour: str = INK, room: float = 1000) -> str:
    """Draws a number or a sign centred on a point, and shrinks it if it would be wider than `room`."""
    strokes, advance = [], 0.0
    for character in str(text):
        name, glyph_width, _ = _GLYPHS[character]
        strokes.append(tag("use", href=f"#art-n-{name}", x=advance))
        advance += glyph_width + _GAP
    width = advance - _GAP
    scale = min(height / _HEIGHT, room / width)
    written = outlined(3.8, *strokes, colour=colour, fill="none")
    return transformed(x - width * scale / 2, y - _HEIGHT * scale / 2, written, scale=scale)


def points(value: str | int, x: float, y: float, side: float) -> str:
    """Draws a number on the dark disc that always means points."""
    return centred("points", x, y, side) + numeral(value, x, y, side * 0.5, colour=CREAM, room=side * 0.62)


def pieces() -> dict[str, Drawing]:
    return {
        "points": Drawing(100, 100, circle(50, 50, 50, INK) + circle(50, 50, 45.5, INK, stroke=GOLD, stroke_width=3))
    }
