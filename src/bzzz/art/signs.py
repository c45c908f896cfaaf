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
            return _side(flower.counted, 22, 36) + numeral(">", 50.5, 26, 20) + _side(flower.against, 79, 33)
        case Equal():
            return _total(flower.colours, "=", 26)
        case Range():
            span = f"={flower.min}" if flower.min == flower.max else f"{flower.min}–{flower.max}"
            if len(flower.colours) == 1:
                return _token(flower.colours[0], 22, 26, 36) + numeral(span, 68, 26, 22, room=48)
            return _total(flower.colours) + numeral(span, 50, 38.5, 15.5)
        case Variable():
            if len(flower.colours) == 1:
                return (
                    _token(flower.colours[0], 22, 26, 36) + numeral("×", 51, 26, 18) + points(flower.each, 78, 26, 31)
                )
            return _total(flower.colours) + numeral("×", 38, 38.5, 16) + points(flower.each, 58, 38.5, 21)
        case Direct():
            return outlined(7, path("M34 27 45 38 67 14"), colour=FOREST)
        case Most():
            return _against_the_others(flower, ">")
        case Least():
            return _against_the_others(flower, "<")
    raise NotImplementedError(f"the kind {flower.kind!r} has no sign")


def _token(colour: str, x: float, y: float, side: float) -> str:
    return centred(f"token-{colour}", x, y, side)


def _side(colours: Sequence[str], x: float, side: float) -> str:
    if len(colours) == 1:
        return _token(colours[0], x, 26, side)
    return _token(colours[0], x, 15, 23) + _token(colours[1], x, 37.5, 23)


def _total(colours: Sequence[str], between: str = "+", y: float = 15.5) -> str:
    step = 34 if len(colours) == 3 else 38
    places = [50 + step * (index - (len(colours) - 1) / 2) for index in range(len(colours))]
    tokens = (_token(colour, x, y, 25) for colour, x in zip(colours, places, strict=True))
    return "".join(tokens) + "".join(numeral(between, x + step / 2, y, 11) for x in places[:-1])


def _against_the_others(flower: Most | Least, relation: str) -> str:
    others = zip(flower.against, (15, 37.5), strict=True)
    rows = (numeral(relation, 55, y, 15) + _token(other, 79, y, 23) for other, y in others)
    return _token(flower.colour, 24, 26, 38) + "".join(rows)
