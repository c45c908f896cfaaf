"""Draws the comb and the branch, whose sizes depend on the ruleset."""

import math
from collections.abc import Sequence

from bzzz.art.numerals import numeral, points
from bzzz.art.palette import AMBER, CREAM, FOREST, GOLD, INK, POPPY, STRAW, WAX, WOOD
from bzzz.art.scenery import blade
from bzzz.art.svg import Drawing, Point, centred, circle, outlined, path, polygon, rect, ring, transformed, use
from bzzz.game.ruleset.layout import comb_stages
from bzzz.game.ruleset.model import Ruleset

_CELL = 34
_CELL_HEIGHT = _CELL * math.sqrt(3)
_PRIZE_WIDTH, _PRIZE_HEIGHT = 100, 50
_SPACE, _BOUGH = 60, 106
_SERIES_WIDTH, _SERIES_MARK = 300, 54


def even_rows(count: int, most: int) -> tuple[int, int]:
    """Returns the rows and columns that hold `count` things most evenly, with at most `most` in a row."""
    rows = max(1, math.ceil(count / most))
    return rows, max(1, math.ceil(count / rows))


def comb(cells: int, prizes: Sequence[int]) -> Drawing:
    _, columns = even_rows(cells, 5 if cells <= 10 else 7)
    span = _CELL * (1.5 * columns + 0.5)
    podium = _prizes(prizes)
    width = round(max(span + 20, podium.width))
    left = (width - span) / 2 + _CELL
    centres = [
        (left + 1.5 * _CELL * (cell % columns), 9 + _CELL_HEIGHT * (0.5 + cell // columns + cell % columns % 2 / 2))
        for cell in range(cells)
    ]
    rims = [polygon(ring(x, y, _CELL, 6, 30), STRAW) for x, y in centres]
    body = outlined(15, *rims) + outlined(9, *rims, colour=STRAW)
    for order, (x, y) in enumerate(centres, 1):
        body += centred("cell", x, y, _CELL * 2) + numeral(order, x, y + 1, 13, colour=AMBER)
    foot = max(y for _, y in centres) + _CELL_HEIGHT / 2 + 11
    body += podium.at((width - podium.width) / 2, foot) if prizes else ""
    return Drawing(width, round(foot + podium.height), body, tuple(centres), 52)


def combs(ruleset: Ruleset) -> list[Drawing]:
    """Draws each of the ruleset's `comb_stages`. If there are several, a row of marks says which one it is."""
    stages = comb_stages(ruleset)
    drawings = [comb(stage.cells, stage.prizes) if stage else _closed_comb() for stage in stages]
    if len(stages) == 1:
        return drawings
    return [_stacked(_series(ruleset, stage), drawing) for stage, drawing in enumerate(drawings)]


def _closed_comb() -> Drawing:
    centres = [(44 + 1.5 * _CELL * cell, 9 + _CELL_HEIGHT * (0.5 + cell % 2 / 2)) for cell in range(3)]
    cells = [polygon(ring(x, y, _CELL, 6, 30), AMBER) for x, y in centres]
    capped = outlined(15, *cells) + outlined(9, *cells, colour=STRAW)
    return Drawing(190, 112, capped + centred("comb-closes", 95, 58, 76))


def _series(ruleset: Ruleset, stage: int) -> Drawing:
    """Draws the marks: a tick for a finished comb, the number of any other, and a sign for what follows them."""
    built = ruleset.comb.series
    side = min(_SERIES_MARK, _SERIES_WIDTH / (len(built) + 1))
    body = centred(f"comb-{ruleset.comb.last}", side * (len(built) + 0.5), side / 2, side * 0.9)
    for index in range(len(built)):
        fill = AMBER if index < stage else INK if index == stage else CREAM
        tick = outlined(9, path("M30 51 45 66 71 36"), colour=CREAM)
        number = numeral(index + 1, 50, 50, 44, colour=GOLD if index == stage else INK, room=56)
        mark = outlined(5, polygon(ring(50, 50, 48, 6), fill)) + (tick if index < stage else number)
        body += transformed(side * index, 0, mark, scale=side / 100)
    return Drawing(round(side * (len(built) + 1)), round(side + 4), body)


def _stacked(upper: Drawing, lower: Drawing) -> Drawing:
    """Centres one drawing above another, and keeps the anchors of both."""
    width, body, anchors = max(upper.width, lower.width), "", list[Point]()
    for drawing, top in ((upper, 0), (lower, upper.height)):
        left = (width - drawing.width) / 2
        body += drawing.at(left, top)
        anchors += [(left + x, top + y) for x, y in drawing.anchors]
    return Drawing(width, upper.height + lower.height, body, tuple(anchors), max(upper.bee, lower.bee))


def _prizes(prizes: Sequence[int]) -> Drawing:
    rows, columns = even_rows(len(prizes), 3)
    width, body = columns * _PRIZE_WIDTH, ""
    for rank, prize in enumerate(prizes):
        row, column = divmod(rank, columns)
        x = width / 2 + (column - min(columns, len(prizes) - row * columns) / 2) * _PRIZE_WIDTH
        body += transformed(x, row * _PRIZE_HEIGHT, _prize(rank + 1, prize))
    return Drawing(width, rows * _PRIZE_HEIGHT if prizes else 0, body)


def _prize(rank: int, prize: int) -> str:
    return outlined(2, rect(3, 2, 94, 46, CREAM, rx=14)) + use(f"cup-{rank}", 7, 2, 46) + points(prize, 73, 25, 38)


def _cup(rank: int) -> Drawing:
    metal = {1: GOLD, 2: "#dcdfe3", 3: "#e0a070"}.get(rank, CREAM)
    handles = path("M18 13H11Q10 25 20 26M42 13H49Q50 25 40 26")
    cup = path("M17 8H43V20Q43 32 33 34V38H39V42H21V38H27V34Q17 32 17 20Z", metal)
    return Drawing(
        100, 100, transformed(-15, -4, outlined(2, handles, cup), numeral(rank, 29.5, 20, 13), scale=100 / 46)
    )


def branch_of(ruleset: Ruleset, most_in_a_row: int = 7) -> Drawing:
    """Draws the branch. Where only the majority pays, the leaves bear no points."""
    spaces, prizes = ruleset.branch.spaces, ruleset.branch.prizes
    rows, columns = even_rows(len(spaces), most_in_a_row)
    width, height = columns * _SPACE + 34, rows * _BOUGH + 4
    wood = [path(f"M11 {height - 10}Q7 {height / 2} 12 40", stroke_width=18)] if rows > 1 else []
    leaves, values = [], []
    anchors: list[Point] = []
    for row in range(rows):
        top = row * _BOUGH
        on_bough = spaces[row * columns : (row + 1) * columns]
        tip = max(1, len(on_bough)) * _SPACE + 14
        wood.append(path(f"M10 {top + 93}Q{tip * 0.3:.0f} {top + 80} {tip * 0.55:.0f} {top + 86}T{tip} {top + 82}"))
        leaves.append(blade(tip + 2, top + 80, -42, 0.6))
        for column, value in enumerate(on_bough):
            x = 46 + column * _SPACE
            leaves.append(transformed(x, top + 74, centred("leaf", 0, -34, 78), turn=(7, -4, 3, -6)[column % 4]))
            if any(spaces) or not prizes:
                values.append(points(value, x, top + 86, 38))
            anchors.append((x, top + 36))
    tree = outlined(15, *wood) + outlined(10, *(limb.replace('width="18"', 'width="13"') for limb in wood), colour=WOOD)
    drawing = Drawing(width, height, "".join(leaves) + tree + "".join(values), tuple(anchors), 52)
    return _stacked(drawing, _prizes(prizes)) if spaces and prizes else drawing


def pieces() -> dict[str, Drawing]:
    cell = polygon(ring(50, 50, 43, 6, 30), WAX, stroke=AMBER, stroke_width=3.5, stroke_linejoin="round")
    depth = outlined(4, path("M19 48 34 22H62"), colour=CREAM)
    leaf = outlined(3.2, path("M50 92C8 80 6 30 50 3 94 30 92 80 50 92Z", "#7dbb5c"))
    veins = outlined(2.2, path("M50 98V22M50 72 31 56M50 72 69 56M50 52 36 39M50 52 64 39"), colour=FOREST)
    no_entry = outlined(5, circle(50, 50, 46, POPPY)) + rect(20, 40, 60, 20, CREAM, rx=4)
    again = outlined(5, circle(50, 50, 46, CREAM)) + outlined(9, path("M73 58A24 24 0 1 1 70 36M74 22V40H56"))
    return {
        "comb-closes": Drawing(100, 100, no_entry),
        "comb-repeats": Drawing(100, 100, again),
        "cell": Drawing(100, 100, cell + depth),
        "leaf": Drawing(100, 100, leaf + veins),
        **{f"cup-{rank}": _cup(rank) for rank in range(1, 6)},
    }
