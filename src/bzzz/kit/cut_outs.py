"""Draws the bees, tokens, dice, combs and cards to cut out."""

from collections.abc import Iterator, Sequence

from bzzz import Ruleset
from bzzz.art import flowers
from bzzz.art.flowers import sign
from bzzz.art.numerals import numeral
from bzzz.art.palette import CREAM, INK, PAPER, WHITE
from bzzz.art.svg import Drawing, centred, group, polygon, rect, transformed, use
from bzzz.game.ruleset.flowers import Flower
from bzzz.kit.board import comb_tiles
from bzzz.locales import Phrase

_SIDE = 16
_IN_A_ROW = 11
_CUBE = 20
_TAB = 6
# A cross of six squares, as (column, row), and the edges that get a tab, as (square, quarter turns from its top).
_NET = ((0, 1), (1, 1), (2, 1), (3, 1), (1, 0), (1, 2))
_TABS = ((0, 0), (0, 2), (0, 3), (2, 0), (2, 2), (3, 0), (3, 2))


def cut_outs(ruleset: Ruleset) -> Iterator[tuple[Drawing, Phrase]]:
    """Yields each sheet of pieces, drawn in millimetres, with its title."""
    seats = range(max(ruleset.bees))
    bees = []
    for seat in seats:
        most = max(count for players, count in ruleset.bees.items() if players > seat)
        hundreds = _counter(f"marker-{seat}") + rect(2.5, 6.5, 11, 5, CREAM, rx=2) + numeral(100, 8, 9, 3.2)
        bees += [_counter(f"bee-{seat}")] * most + [_counter(f"marker-{seat}"), hundreds]
    yield _sheet(bees), Phrase("kit.tokens.bees")
    # Honey goes back every round, but workers can be saved up.
    highest = max(max(die) for die in ruleset.dice)
    supply = dict(ruleset.tokens) | {"honey": highest, "workers": 2 * highest + len(seats), "queen": 1}
    tokens = [_counter(f"token-{token}") for token, count in supply.items() for _ in range(count)]
    yield _sheet([*tokens, _counter("sun")]), Phrase("kit.tokens.tokens")
    for number, die in enumerate(ruleset.dice, 1):
        if len(_NET) % len(die) == 0:
            yield _net(die * (len(_NET) // len(die))), Phrase("kit.tokens.net", number=number)
        else:
            yield _sheet([_counter(f"die-{face}") for face in die]), Phrase("kit.tokens.faces", number=number)
    count = len(ruleset.comb.series)
    for number, tile in enumerate(comb_tiles(ruleset), 1):
        yield tile, Phrase("kit.tokens.comb" if number <= count else "kit.tokens.closed", number=number, count=count)


def card_front(card: Flower) -> Drawing:
    """Draws the table's card a little smaller, to leave a strip for its terms in words."""
    strip = rect(5, 113, 90, 22, CREAM, rx=5)
    face = flowers.plant(card).at(11, 4, 0.78) + sign(card).at(9, 67, 0.82) + strip
    return Drawing(100, 140, use("card-front", 0, 0, 100, 140) + face)


def _square(side: float, fill: str) -> str:
    return rect(0, 0, side, side, fill, stroke=INK, stroke_width=0.15)


def _counter(piece: str) -> str:
    return _square(_SIDE, CREAM) + centred(piece, _SIDE / 2, _SIDE / 2, _SIDE - 3)


def _sheet(squares: Sequence[str]) -> Drawing:
    placed = (
        transformed(1 + _SIDE * (at % _IN_A_ROW), 1 + _SIDE * (at // _IN_A_ROW), each)
        for at, each in enumerate(squares)
    )
    rows = -(-len(squares) // _IN_A_ROW)
    return Drawing(_SIDE * _IN_A_ROW + 2, _SIDE * rows + 2, group(*placed))


def _net(faces: Sequence[int]) -> Drawing:
    half = _CUBE / 2
    tab = polygon(
        [(-half, -half), (_TAB - half, -half - _TAB), (half - _TAB, -half - _TAB), (half, -half)],
        PAPER,
        stroke=INK,
        stroke_width=0.15,
    )
    corners = [(1 + _TAB + _CUBE * column, 1 + _CUBE * row) for column, row in _NET]
    tabs = (
        transformed(corners[square][0] + half, corners[square][1] + half, tab, turn=90 * turns)
        for square, turns in _TABS
    )
    sides = (
        transformed(x, y, _square(_CUBE, WHITE), centred(f"die-{face}", half, half, _CUBE - 2))
        for (x, y), face in zip(corners, faces, strict=True)
    )
    return Drawing(4 * _CUBE + _TAB + 2, 3 * _CUBE + 2, group(*tabs, *sides))
