"""Draws the rulebook's small pictures."""

from collections.abc import Sequence

from bzzz import Group
from bzzz.art.numerals import numeral
from bzzz.art.palette import PAPER
from bzzz.art.svg import Drawing, centred, outlined, path, rect, use


def row(*pieces: str) -> Drawing:
    return Drawing(100 * len(pieces), 100, "".join(use(name, 100 * at + 4, 4, 92) for at, name in enumerate(pieces)))


def _tokens(group: Group) -> list[str]:
    return [f"token-{token}" for token, count in group._asdict().items() for _ in range(count)]


def held(seat: int, group: Group) -> Drawing:
    """Draws a player's bee beside a tray of tokens."""
    tray = _tray(_tokens(group))
    return Drawing(tray.width + 70, tray.height, centred(f"bee-{seat}", 32, tray.height / 2, 62) + tray.at(70, 0))


def piles(first: Group, second: Group) -> Drawing:
    one, other = _tray(_tokens(first)), _tray(_tokens(second))
    return Drawing(one.width + 20 + other.width, one.height, one.body + other.at(one.width + 20, 0))


def _tray(tokens: Sequence[str]) -> Drawing:
    rows = [tokens[:3], tokens[3:]]
    body = outlined(3, rect(2, 2, 166, 120, PAPER, rx=24))
    for line, in_row in enumerate(rows):
        for at, token in enumerate(in_row):
            body += centred(token, 85 + 50 * (at - (len(in_row) - 1) / 2), 37 + 50 * line, 46)
    return Drawing(170, 124, body)


def flight(origin: Drawing, target: Drawing, cost: str | None = None) -> Drawing:
    """Draws a bee on its way from one place to another."""
    first, second = (110 / max(place.width, place.height) for place in (origin, target))
    arrow = outlined(4, path("M122 96H206M194 85 206 96 194 107")) + centred("bee-0", 148 if cost else 164, 54, 56)
    ends = origin.at(0, 62 - origin.height * first / 2, first) + target.at(220, 62 - target.height * second / 2, second)
    return Drawing(330, 124, ends + arrow + (centred(cost, 196, 54, 38) if cost else ""))


def production(honey: int, workers: int) -> Drawing:
    body = ""
    for left, face, token in ((0, honey, "honey"), (190, workers, "workers")):
        body += (
            use(f"die-{face}", left, 8, 76)
            + numeral("=", left + 94, 46, 20)
            + use(f"token-{token}", left + 110, 20, 52)
        )
    return Drawing(352, 92, body)
