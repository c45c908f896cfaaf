"""Draws the board, in millimetres. It has one size, with room for every piece of the largest ruleset."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bzzz import Ruleset
from bzzz.art import flowers, pieces, places
from bzzz.art.numerals import numeral
from bzzz.art.palette import CREAM, GRASS, INK, STRAW
from bzzz.art.svg import Drawing, centred, circle, outlined, rect, use
from bzzz.game.ruleset.layout import beds

WIDTH, HEIGHT = 510, 380
CARD = (63, 88)

_ACROSS, _DOWN = 28, 24  # round such a grid there are a hundred spaces
_SPACE = (WIDTH / _ACROSS, HEIGHT / _DOWN)
_LEFT, _INNER = _SPACE[0] + 4, WIDTH - 2 * _SPACE[0] - 8
_CARDS_TOP = HEIGHT - _SPACE[1] - CARD[1] - 5
_PLACES_HEIGHT = 94
_FLOWERS_IN_A_ROW = 12
# Two tiles fit across a sheet, unless their cells would then be too small for a bee.
_TILE_WIDTH, _LEAST_SCALE, _MOST_SCALE = 86, 0.28, 0.45


class Label(NamedTuple):
    """A label is a name that the printer centres on a point, since the art holds no text."""

    key: str
    x: float
    y: float


def board(ruleset: Ruleset) -> tuple[Drawing, list[Label]]:
    bed = _fixed_flowers(ruleset)
    # Clear of the join between the upper and the lower sheets.
    places_top = HEIGHT / 2 - _PLACES_HEIGHT - 10
    horizon = places_top + 30
    ground = use("meadow", 0, horizon - 1, WIDTH, HEIGHT - horizon + 1) + use("sky", 0, 0, WIDTH, horizon)
    row, place_labels = _places(ruleset, places_top)
    cards, card_labels = _card_places(ruleset)
    logo = pieces()["logo"].fitted(_LEFT + 4, _SPACE[1] + 4, 80, 34, standing=True)
    labels = [Label("kit.board.sky", WIDTH * 0.4, _SPACE[1] + 9), *place_labels, *card_labels]
    return Drawing(WIDTH, HEIGHT, ground + logo + row + bed + cards + _track(ruleset.game.max_rounds)), labels


def _halves(widths: Sequence[float]) -> tuple[Sequence[float], Sequence[float]]:
    """Splits a row of things between the left sheet and the right, as evenly as it can."""
    cut = min(range(1, len(widths)), key=lambda count: max(sum(widths[:count]), sum(widths[count:])))
    return widths[:cut], widths[cut:]


def _spread(widths: Sequence[float]) -> Iterator[float]:
    """Yields the left edges of things in a row, so that none lies across the join of the sheets."""
    for x, half in zip((_LEFT, WIDTH / 2), _halves(widths), strict=True):
        gap = (_INNER / 2 - sum(half)) / len(half)
        for width in half:
            yield x + gap / 2
            x += width + gap


def comb_tiles(ruleset: Ruleset) -> list[Drawing]:
    """Draws a tile to lay over the board's comb for each of `comb_stages`. A comb that never changes needs none."""
    tiles = _tiles(ruleset)
    if len(tiles) == 1:
        return []
    scale = _place_sizes(ruleset)["comb"][1] / tiles[0].width
    return [Drawing(tile.width * scale, tile.height * scale, tile.at(0, 0, scale)) for tile in tiles]


def _tiles(ruleset: Ruleset) -> list[Drawing]:
    """Draws the combs on tiles of one size, so that each hides the one before."""
    combs = places.combs(ruleset)
    if len(combs) == 1:
        return combs
    width, height = max(comb.width for comb in combs) + 12, max(comb.height for comb in combs) + 12
    ground = rect(0.5, 0.5, width - 1, height - 1, GRASS, stroke=INK, stroke_width=1)
    placed = (comb.at((width - comb.width) / 2, (height - comb.height) / 2) for comb in combs)
    return [Drawing(width, height, ground + comb) for comb in placed]


def _place_sizes(ruleset: Ruleset) -> dict[str, tuple[Drawing, float]]:
    """Returns each place's drawing, and its width on the board."""
    first, *later = _tiles(ruleset)
    drawings = {"hive": pieces()["hive"], "comb": first, "puddle": pieces()["puddle"]}
    if ruleset.branch.spaces:
        drawings["branch"] = places.branch_of(ruleset)
    widths = {name: each.width * min(_MOST_SCALE, _PLACES_HEIGHT / each.height) for name, each in drawings.items()}
    if later:
        widths["comb"] = min(widths["comb"], max(_TILE_WIDTH, first.width * _LEAST_SCALE))
    squeeze = min(1, (_INNER - 20) / 2 / max(map(sum, _halves([*widths.values()]))))
    return {name: (drawings[name], width * squeeze) for name, width in widths.items()}


def _places(ruleset: Ruleset, top: float) -> tuple[str, list[Label]]:
    sizes = _place_sizes(ruleset)
    body, labels = "", []
    for (name, (drawing, width)), x in zip(sizes.items(), _spread([width for _, width in sizes.values()]), strict=True):
        body += drawing.fitted(x, top, width, _PLACES_HEIGHT, standing=True)
        labels.append(Label(f"kit.board.{name}", x + width / 2, top + _PLACES_HEIGHT + 4.5))
    return body, labels


def _fixed_flowers(ruleset: Ruleset) -> str:
    """Draws the flowers on the lower sheets, in an even number of columns, so that the join falls between two."""
    drawings = [flowers.bed(bed) for bed in beds(ruleset)]
    if not drawings:
        return ""
    rows, most = places.even_rows(len(drawings), _FLOWERS_IN_A_ROW)
    columns, top = most + most % 2, HEIGHT / 2 + 1
    across, down = _INNER / columns, (_CARDS_TOP - 1 - top) / rows
    scale = min(across / 108, (down - 2) / drawings[0].height, 0.5)
    width, height = drawings[0].width * scale, drawings[0].height * scale
    body = ""
    for row in range(rows):
        in_row = drawings[row * most : (row + 1) * most]
        for column, drawing in enumerate(in_row, (columns - len(in_row)) // 2):
            x, y = _LEFT + (column + 0.5) * across, top + (row + 0.5) * down
            body += drawing.at(x - width / 2, y - height / 2, scale)
    return body


def _card_places(ruleset: Ruleset) -> tuple[str, list[Label]]:
    names = ["deck", *["season"] * ruleset.season.face_up, "discards"]
    width, height = CARD
    body, labels = "", []
    for name, x in zip(names, _spread([width] * len(names)), strict=True):
        body += use("card-place", x, _CARDS_TOP, width, height)
        if name != "discards":
            body += centred("deck" if name == "deck" else "head-poppy", x + width / 2, _CARDS_TOP + 36, 30)
        labels.append(Label(f"kit.board.{name}", x + width / 2, _CARDS_TOP + height - 20))
    return body, labels


def _track(last_round: int) -> str:
    right, bottom = _ACROSS - 1, _DOWN - 1
    spaces = [
        *((column, 0) for column in range(right)),
        *((right, row) for row in range(bottom)),
        *((column, bottom) for column in range(right, 0, -1)),
        *((0, row) for row in range(bottom, 0, -1)),
    ]
    width, height = _SPACE
    body = ""
    for points, (column, row) in enumerate(spaces):
        x, y = column * width, row * height
        body += outlined(0.4, rect(x, y, width, height, CREAM if points % 5 else STRAW))
        body += numeral(points, x + width / 2, y + height / 2, 5.5, colour=INK)
        if points == last_round % len(spaces):
            body += circle(x + width - 3, y + 3, 2.8, INK) + centred("sun", x + width - 3, y + 3, 5)
    return body
