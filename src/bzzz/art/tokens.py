"""Draws what players hold: the six tokens, each with an outline of its own, the dice and the fists."""

from bzzz.art.numerals import numeral
from bzzz.art.palette import AMBER, CREAM, GOLD, INK, LEAF, PAPER, SKIN, TOKENS, WHITE
from bzzz.art.svg import Drawing, circle, ellipse, outlined, pairs, path, polygon, rect, ring, use

_HIGHEST_FACE = 20


def petals(colour: str, outline: float = 5) -> str:
    """Draws a flower token without its heart. Flowers on the board wear the petals of the tokens that they count."""
    count, inner, start, bulge = {"white": (8, 34, 22.5, 13.1), "yellow": (5, 26, 36, 0), "lilac": (4, 19, 45, 0)}[
        colour
    ]
    corners = ring(50, 50, inner, count, start)
    if colour == "white":
        edge = "".join(f"A{bulge} {bulge} 0 0 1 {pairs([corner])}" for corner in [*corners[1:], corners[0]])
        veins = ring(50, 50, 25, count, start)
    else:
        edge = _pointed_petals(count, inner, start, *((43, 22) if colour == "yellow" else (46, 41)))
        veins = ring(50, 50, inner - 6, count, start)
    creases = "".join(f"M{pairs([corner])}L{pairs([vein])}" for corner, vein in zip(corners, veins, strict=True))
    return outlined(
        outline, path(f"M{pairs(corners[:1])}{edge}Z", TOKENS[colour]), path(creases, stroke_width=outline / 2)
    )


def _pointed_petals(count: int, inner: float, start: float, reach: float, spread: float) -> str:
    step = 360 / count
    tip_angle = start + step / 2
    rises, tips = ring(50, 50, reach, count, tip_angle - spread), ring(50, 50, 47, count, tip_angle)
    falls, ends = ring(50, 50, reach, count, tip_angle + spread), ring(50, 50, inner, count, start + step)
    quarters = zip(rises, tips, falls, ends, strict=True)
    return "".join(f"Q{pairs([rise, tip])}Q{pairs([fall, end])}" for rise, tip, fall, end in quarters)


def _flower_token(colour: str, heart: str) -> str:
    return petals(colour) + circle(50, 50, 8, heart)


def _honey() -> str:
    drop = path("M50 5C60 25 83 42 83 63A33 32 0 0 1 17 63C17 42 40 25 50 5Z", TOKENS["honey"])
    return outlined(5, drop) + outlined(6, path("M31 60Q30 75 43 81"), colour="#ffd9a0")


def _worker() -> str:
    wings = (ellipse(x, 42, 13, 8, CREAM, transform=f"rotate({turn} {x} 42)") for x, turn in ((33, 25), (67, -25)))
    body = ellipse(50, 56, 13, 20, GOLD, stroke=TOKENS["workers"], stroke_width=3) + circle(50, 30, 7, GOLD)
    stripes = path("M36 52H64M36 63H64", stroke=TOKENS["workers"], stroke_width=5)
    return outlined(7, polygon(ring(50, 50, 45, 6), TOKENS["workers"])) + "".join(wings) + body + stripes


def _queen() -> str:
    crown = path("M18 78 9 28 32 48 50 16 68 48 91 28 82 78Z", TOKENS["queen"])
    pearls = (circle(x, y, 6.5, GOLD, stroke_width=4) for x, y in ((10, 26), (50, 14), (90, 26)))
    return outlined(5, crown, *pearls, rect(15, 74, 70, 15, GOLD, rx=6)) + polygon(ring(50, 57, 9, 6), CREAM)


def _die(face: int) -> str:
    # A line under 6 and 9 says which way up they are on a real die.
    line = outlined(4, path("M38 77H62")) if face in (6, 9) else ""
    return use("die-blank", 0, 0, 100) + numeral(face, 50, 46, 42, room=58) + line


def _blank_die() -> str:
    top = rect(6, 6, 88, 79, WHITE, rx=18)
    return rect(6, 6, 88, 88, PAPER, rx=18) + top + outlined(5, rect(6, 6, 88, 88, "none", rx=18))


def _closed_fist() -> str:
    hand = path("M19 44H85V58Q85 76 68 84V90H34V84Q16 74 15 56Z", SKIN)
    tops = (20, 15, 17, 24)
    fingers = (rect(19 + 16.5 * finger, top, 16.5, 57 - top, SKIN, rx=8.2) for finger, top in enumerate(tops))
    thumb = path("M27 71Q9 60 14 47 17 41 26 42L50 45Q58 47 57 54 56 61 48 61H37Q46 65 47 72", SKIN)
    return outlined(3.5, hand, *fingers, thumb, _cuff())


def _open_fist() -> str:
    fingers = "M34 54 26 17M46 50 44 9M58 50 62 12M69 56 79 26M32 72 11 50"
    palm = "M27 48H75V66Q75 80 66 86V90H36V86Q25 78 25 66Z"
    # Drawn thick in ink and then thinner in skin, so that the fingers and the palm share one outline.
    outline = outlined(17.5, path(fingers)) + outlined(7, path(palm, INK))
    skin = outlined(10.5, path(fingers), colour=SKIN) + path(palm, SKIN)
    return (
        outline
        + skin
        + outlined(2, path("M38 58Q52 52 66 58M38 66Q45 70 46 78"), colour=AMBER)
        + outlined(3.5, _cuff())
    )


def _cuff() -> str:
    return rect(30, 87, 42, 10, LEAF, rx=4)


def pieces() -> dict[str, Drawing]:
    bodies = {
        "token-white": _flower_token("white", AMBER),
        "token-yellow": _flower_token("yellow", AMBER),
        "token-lilac": _flower_token("lilac", CREAM),
        "token-honey": _honey(),
        "token-workers": _worker(),
        "token-queen": _queen(),
        "die-blank": _blank_die(),
        **{f"die-{face}": _die(face) for face in range(_HIGHEST_FACE + 1)},
        "fist-closed": _closed_fist(),
        "fist-open": _open_fist(),
    }
    return {name: Drawing(100, 100, body) for name, body in bodies.items()}
