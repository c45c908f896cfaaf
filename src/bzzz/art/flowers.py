"""Draws fixed flowers and cards, as a head that bears the points over a sign that shows the condition."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from bzzz.art.numerals import numeral, points
from bzzz.art.palette import CREAM, FOREST, GOLD, HAZE, HILL, INK, LEAF, PAPER, POPPY, STRAW, TOKENS, WAX, WILTED
from bzzz.art.scenery import blade
from bzzz.art.svg import Drawing, centred, circle, group, outlined, path, polygon, rect, ring, transformed, use
from bzzz.art.tokens import petals
from bzzz.game.ruleset.flowers import Comparison, Direct, Equal, Flower, Least, Most, Range, Variable

FlowerState: TypeAlias = Literal["waiting", "bloom", "droop"]

_PETAL = "M0 0C-24-16-21-47 0-47S24-16 0 0Z"
_MIXTURES = (("white", "yellow"), ("white", "lilac"), ("yellow", "lilac"), ("white", "yellow", "lilac"))


def fixed_flower(flower: Flower, state: FlowerState = "waiting") -> Drawing:
    return Drawing(100, 124, _plant(flower, state) + sign(flower).at(0, 72), ((84, 24),), 56)


def twins(flower: Flower, state: FlowerState = "waiting") -> Drawing:
    """Draws a fixed flower with room for two bees, with a ring for each."""
    perches = ((84, 16), (84, 53))
    rings = outlined(2, *(circle(x, y, 14.5, CREAM, stroke_dasharray="4 4.3") for x, y in perches), colour=FOREST)
    return Drawing(100, 124, transformed(-5, 0, _plant(flower, state)) + sign(flower).at(0, 72) + rings, perches, 48)


def bed(flowers: Sequence[Flower], state: FlowerState = "waiting") -> Drawing:
    """Draws the flowers of one of the ruleset's `beds`."""
    return (twins if len(flowers) > 1 else fixed_flower)(flowers[0], state)


def card(flower: Flower, state: FlowerState = "waiting") -> Drawing:
    picture = transformed(4, 8, _plant(flower, state), scale=0.96) + sign(flower).at(4, 86, 0.92)
    return Drawing(100, 140, use("card-front", 0, 0, 100, 140) + picture, ((84, 24),), 56)


def plant(flower: Flower) -> Drawing:
    return Drawing(100, 90, _plant(flower, "waiting"))


def _plant(flower: Flower, state: FlowerState) -> str:
    value = flower.face_value or "?"
    if state == "droop":
        return use("wilted", 0, 0, 100, 90) + numeral(value, 36, 36, 13, colour=CREAM, room=17)
    head = centred(f"head-{_head_name(flower)}", 42, 37, 74) + points(value, 42, 37, 35)
    return (centred("glory", 42, 37, 84) if state == "bloom" else "") + use("stem", 0, 0, 100, 90) + head


def _head_name(flower: Flower) -> str:
    return "-".join(colour for colour in TOKENS if colour in flower.counted) or "poppy"


def _round_head(fills: list[str]) -> str:
    turns = (transformed(50, 50, path(_PETAL, fill), turn=360 * index / len(fills)) for index, fill in enumerate(fills))
    return outlined(3, *turns)


def _single_head(colour: str) -> str:
    """Draws the token's own petals, over a second row that makes the flower fuller."""
    turn, shade = {"white": (0, ""), "yellow": (36, "#f0a91c"), "lilac": (45, "#c5a8ea")}[colour]
    behind = transformed(
        50, 50, transformed(-50, -50, petals(colour, 3).replace(TOKENS[colour], shade)), turn=turn, scale=0.86
    )
    return (behind if shade else "") + petals(colour, 3)


def _stem() -> str:
    stalk = path("M42 50Q44 74 50 88")
    leaves = blade(52, 78, -22, 1.15) + blade(44, 80, -128, 0.95)
    return leaves + outlined(7, stalk) + outlined(3.5, stalk, colour=LEAF)


def _wilted() -> str:
    stalk = path("M60 88C72 50 70 14 50 14Q38 14 36 30")
    hanging = (transformed(36, 34, path(_PETAL, WILTED), turn=turn, scale=0.72) for turn in (125, 235, 152, 208, 180))
    stem = outlined(6.5, stalk) + outlined(3, stalk, colour="#8f9560")
    return (
        blade(66, 52, 62, 0.8, "#8f9560") + stem + outlined(3, *hanging) + outlined(2, circle(36, 36, 13.5, "#6f5c45"))
    )


def _halo() -> str:
    corners = zip(ring(50, 50, 50, 14), ring(50, 50, 39, 14, 360 / 28), strict=True)
    rays = polygon((corner for pair in corners for corner in pair), "#fff3b0", stroke=GOLD, stroke_width=2)
    pollen = (circle(x, y, 2.6, TOKENS["honey"]) for x, y in ring(50, 50, 47, 14, 360 / 28))
    return rays + "".join(pollen)


def _frame() -> str:
    return rect(1.25, 1.25, 97.5, 137.5, "none", rx=8, stroke=INK, stroke_width=2.5)


def _front() -> str:
    ground = path("M2 76Q30 62 58 72T98 68V130Q98 138 90 138H10Q2 138 2 130Z", HILL)
    return rect(1, 1, 98, 138, HAZE, rx=8) + ground + _frame()


def _back() -> str:
    centres = [
        (14 + 18 * column + 9 * (row % 2), 15.4 + 15.6 * row) for row in range(8) for column in range(5 - row % 2)
    ]
    cells = group(*(polygon(ring(x, y, 9, 6), WAX) for x, y in centres), opacity=0.55)
    medal = outlined(2.5, polygon(ring(50, 62, 31, 6), CREAM)) + centred("bee-wild", 50, 61, 42)
    return rect(1, 1, 98, 138, STRAW, rx=8) + cells + medal + _frame()


def _deck() -> str:
    under = (rect(x, y, 91, 128, PAPER, rx=8, stroke=INK, stroke_width=2) for x, y in ((8, 11), (4.5, 6)))
    return "".join(under) + use("card-back", 0, 0, 93, 130) + outlined(2.5, circle(50, 108, 17, CREAM))


def _place() -> str:
    outline = rect(2, 2, 96, 136, CREAM, rx=8, fill_opacity=0.35, stroke_dasharray="6 7")
    return outlined(2, outline, colour=FOREST)


def sign(flower: Flower) -> Drawing:
    """Draws a flower's condition: the tokens that are counted, and what their count must be."""
    board = rect(1.25, 1.25, 97.5, 49.5, PAPER, rx=9, stroke=INK, stroke_width=2.5)
    return Drawing(100, 52, board + _condition(flower))


def _condition(flower: Flower) -> str:
    match flower:
        case Comparison():
            return _comparison(flower)
        case Equal():
            if len(flower.colours) == 2:
                return _between(flower.colours[0], "=", flower.colours[1])
            return _row(flower.colours, "=", 26)
        case Range():
            span = f"={flower.min}" if flower.min == flower.max else f"{flower.min}–{flower.max}"
            if len(flower.colours) == 1:
                return _token(flower.colours[0], 22, 26, 36) + numeral(span, 68, 26, 22, room=48)
            return _row(flower.colours) + numeral(span, 50, 38.5, 15.5)
        case Variable():
            if len(flower.colours) == 1:
                times = numeral("×", 51, 26, 18) + points(flower.each, 78, 26, 31)
                return _token(flower.colours[0], 22, 26, 36) + times
            return _row(flower.colours) + numeral("×", 38, 38.5, 16) + points(flower.each, 58, 38.5, 21)
        case Direct():
            return outlined(7, path("M34 27 45 38 67 14"), colour=FOREST)
        case Most():
            return _against_the_others(flower, "≥" if flower.ties else ">")
        case Least():
            return _against_the_others(flower, "≤" if flower.ties else "<")
    raise NotImplementedError(f"the kind {flower.kind!r} has no sign")


def _token(colour: str, x: float, y: float, side: float) -> str:
    return centred(f"token-{colour}", x, y, side)


def _between(first: str, relation: str, second: str) -> str:
    return _token(first, 22, 26, 36) + numeral(relation, 50.5, 26, 20) + _token(second, 79, 26, 33)


def _comparison(flower: Comparison) -> str:
    """Draws a comparison. A side of two colours takes a line to itself, as a range's total does."""
    more, than, relation = flower.counted, flower.against, "≥" if flower.ties else ">"
    if len(more) > 1:
        return _row(more, y=14.5) + numeral(relation, 36, 38, 16) + _token(than[0], 60, 38, 23)
    if len(than) > 1:
        return _token(more[0], 40, 14.5, 23) + numeral(relation, 64, 14.5, 16) + _row(than, y=37.5)
    return _between(more[0], relation, than[0])


def _row(colours: Sequence[str], between: str = "+", y: float = 15.5) -> str:
    step = 34 if len(colours) == 3 else 38
    places = [50 + step * (index - (len(colours) - 1) / 2) for index in range(len(colours))]
    tokens = (_token(colour, x, y, 25) for colour, x in zip(colours, places, strict=True))
    return "".join(tokens) + "".join(numeral(between, x + step / 2, y, 11) for x in places[:-1])


def _against_the_others(flower: Most | Least, relation: str) -> str:
    others = zip(flower.against, (15, 37.5), strict=True)
    rows = (numeral(relation, 55, y, 13 if flower.ties else 15) + _token(other, 79, y, 23) for other, y in others)
    return _token(flower.colour, 24, 26, 38) + "".join(rows)


def pieces() -> dict[str, Drawing]:
    heads = {colour: _single_head(colour) for colour in _MIXTURES[-1]}
    heads |= {"-".join(mix): _round_head([TOKENS[colour] for colour in mix] * (6 // len(mix))) for mix in _MIXTURES}
    heads["poppy"] = _round_head([POPPY] * 7)
    cards = {"card-front": _front(), "card-back": _back(), "deck": _deck(), "card-place": _place()}
    return {
        **{f"head-{name}": Drawing(100, 100, body) for name, body in heads.items()},
        **{name: Drawing(100, 140, body) for name, body in cards.items()},
        "stem": Drawing(100, 90, _stem()),
        "wilted": Drawing(100, 90, _wilted()),
        "glory": Drawing(100, 100, _halo()),
    }
