"""Draws a position as one picture: the meadow with every piece where it stands, and the players' hands below it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bzzz.art import flowers, places
from bzzz.art.numerals import numeral, points
from bzzz.art.palette import CREAM, GOLD, PAPER, TOKENS, WOOD
from bzzz.art.sprites import pieces
from bzzz.art.svg import Drawing, centred, circle, outlined, rect, use
from bzzz.game.ruleset.flowers import Flower
from bzzz.game.ruleset.layout import beds, stage_after
from bzzz.game.ruleset.model import Ruleset

_WIDTH, _HEIGHT = 1200, 900
_HAND = ("white", "yellow", "lilac", "honey", "workers")


def position_drawing(ruleset: Ruleset, position: Mapping[str, Any]) -> Drawing:
    """Draws a position, given as its JSON. `bzzz.art.picture` makes a file of the result."""
    ground = use("meadow", 0, 238, _WIDTH, 540) + use("sky", 0, 0, _WIDTH, 240)
    parts = (_sky(position), _places(ruleset, position), _flowers(ruleset, position), _players(position))
    return Drawing(_WIDTH, _HEIGHT, ground + "".join(parts))


def _sky(position: Mapping[str, Any]) -> str:
    body = circle(1136, 72, 30, GOLD) + numeral(position["round"], 1136, 72, 28, room=44)
    for index, face in enumerate(position["dice"] or ()):
        body += centred(f"die-{face}", 60 + 74 * index, 56, 66)
    body += use("cloud", 290, 4, 620, 110) + _group(position["sky"], 600, 62, 88)
    if proposal := position["proposal"]:
        body += _tray(proposal["group"], 600, f"bee-{proposal['seat']}")
    for x, pile in zip((315, 885), position["piles"] or (), strict=False):
        body += _tray(pile, x)
    if position["played"]:
        body += _tray(position["played"], 600, "fist-open")
    return body


def _tray(group: Mapping[str, int], x: float, badge: str | None = None) -> str:
    """Draws tokens that are set apart: a proposal, a pile, or those played."""
    body = outlined(3, rect(x - 270, 134, 540, 68, PAPER, rx=34)) + _group(group, x, 168, 80)
    return body + (centred(badge, x - 274, 162, 72) if badge else "")


def _group(group: Mapping[str, int], x: float, y: float, pitch: float) -> str:
    kinds = [kind for kind in TOKENS if group.get(kind)]
    left = x - pitch * (len(kinds) - 1) / 2
    return "".join(_count(f"token-{kind}", group[kind], left + pitch * at, y, pitch) for at, kind in enumerate(kinds))


def _count(piece: str, count: int, x: float, y: float, width: float) -> str:
    number = numeral(count, x + width * 0.25, y, width * 0.26, room=width * 0.34)
    return centred(piece, x - width * 0.2, y, width * 0.5) + number


def _places(ruleset: Ruleset, position: Mapping[str, Any]) -> str:
    comb = places.combs(ruleset)[stage_after(ruleset, position["combs_finished"])]
    return (
        _with_counts("hive", position).fitted(20, 226, 220, 220)
        + _with_bees(comb, position["comb"]).fitted(260, 246, 240, 200)
        + _with_counts("puddle", position).fitted(520, 246, 240, 200)
        + _with_bees(places.branch_of(ruleset), position["branch"]).fitted(780, 246, 400, 200)
    )


def _with_counts(place: str, position: Mapping[str, Any]) -> Drawing:
    """Draws the hive or the puddle, where one bee and a number stand for all of a player's bees."""
    drawing = pieces()[place]
    body = drawing.body
    for seat, (player, (x, y)) in enumerate(zip(position["players"], drawing.anchors, strict=False)):
        if player[place]:
            body += centred(f"bee-{seat}", x, y, drawing.bee)
            body += outlined(2, rect(x + 6, y + 6, 24, 22, CREAM, rx=11)) + numeral(player[place], x + 18, y + 17, 12)
    return replace(drawing, body=body)


def _with_bees(drawing: Drawing, seats: Sequence[int]) -> Drawing:
    bees = (centred(f"bee-{seat}", x, y, drawing.bee) for seat, (x, y) in zip(seats, drawing.anchors, strict=False))
    return replace(drawing, body=drawing.body + "".join(bees))


def _flowers(ruleset: Ruleset, position: Mapping[str, Any]) -> str:
    def state(flower: Flower) -> flowers.FlowerState:
        if position["step"] != "leave":
            return "waiting"
        return "bloom" if flower.yield_for(**position["played"]) else "droop"

    def owners(*names: str) -> list[int]:
        return [position["flowers"][name] for name in names if name in position["flowers"]]

    def with_card(card: Flower, place: str) -> Drawing:
        return _with_bees(flowers.card(card, state(card)), owners(place))

    def with_bed(bed: Sequence[Flower]) -> Drawing:
        return _with_bees(flowers.bed(bed, state(bed[0])), owners(*(flower.id for flower in bed)))

    deck = pieces()["deck"]
    season = [
        with_card(ruleset.flower(card), f"season-{number}") if card else pieces()["card-place"]
        for number, card in enumerate(position["season"], 1)
    ]
    season.append(replace(deck, body=deck.body + numeral(position["deck"], 50, 108, 17, room=24)))
    fixed = [with_bed(bed) for bed in beds(ruleset)]
    return _grid(fixed, 20, 456, 740, 308) + _grid(season, 790, 456, 390, 308)


def _grid(drawings: Sequence[Drawing], x: float, y: float, width: float, height: float) -> str:
    """Lays out drawings of one size, in the number of rows that lets them be largest."""
    if not drawings:
        return ""
    count, first = len(drawings), drawings[0]
    columns = max(
        range(1, count + 1),
        key=lambda across: min(width / across / first.width, height / math.ceil(count / across) / first.height),
    )
    rows, columns = places.even_rows(count, columns)
    across, down = width / columns, height / rows
    # Last first, since a bee hangs over the edge of its flower's box and must not go under the next.
    return "".join(
        drawing.fitted(x + across * (index % columns) + 3, y + down * (index // columns) + 3, across - 6, down - 6)
        for index, drawing in reversed(list(enumerate(drawings)))
    )


def _players(position: Mapping[str, Any]) -> str:
    body = rect(0, 772, _WIDTH, _HEIGHT - 772, WOOD)
    pitch = _WIDTH / len(position["players"])
    for seat, player in enumerate(position["players"]):
        x = pitch * (seat + 0.5)
        lit = seat in position["to_move"] or seat in position["winners"]
        body += outlined(3, rect(x - pitch / 2 + 6, 780, pitch - 12, 112, GOLD if lit else CREAM, rx=14))
        body += centred(f"bee-{seat}", x - 82, 814, 52) + points(player["score"], x - 26, 814, 50)
        if seat == position["queen"]:
            body += centred("token-queen", x + 30, 814, 42)
        if seat in position["winners"]:
            body += centred("cup-1", x + 82, 814, 50)
        if position["step"] == "fist" and seat in position["done"]:
            body += centred("fist-closed", x + 82, 814, 50)
        step = min((pitch - 22) / len(_HAND), 60)
        for index, kind in enumerate(_HAND):
            body += _count(f"token-{kind}", player[kind], x + step * (index - 2), 866, step)
    return body
