"""A flower's condition in pictures: the tokens that are counted, and what their count must be."""

from collections.abc import Sequence

from bzzz.art.numerals import numeral, points
from bzzz.art.palette import FOREST, INK, PAPER
from bzzz.art.svg import Drawing, centred, outlined, path, rect
from bzzz.game.ruleset.flowers import Comparison, Direct, Equal, Flower, Least, Most, Range, Variable


def sign(flower: Flower) -> Drawing:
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
    """A side of two colours takes a line to itself, as a range's total does."""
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
