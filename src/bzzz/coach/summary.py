"""A few sentences on one player's game: how it ended, where it turned and why, and the one habit to change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from bzzz.coach.chart import Chart
from bzzz.coach.positions import Positions
from bzzz.game.events import Scored
from bzzz.game.game import Game
from bzzz.game.moves import Fist, Leave, Roll
from bzzz.locales import Phrase

Points = tuple[dict[str, int], ...]  # by seat and source
Losses = Mapping[int, float]  # of one seat's chance of winning, by the index of the move

_TURN = 10  # percentage points in one round


class Mistake(NamedTuple):
    """One of the costliest decisions, whose loss stands out from the noise."""

    number: int  # among those, from 1
    habit: str
    round: int
    loss: float


def source_of(source: str) -> str:
    """Fixed and seasonal flowers count as one."""
    return "flowers" if source in ("fixed", "seasonal") else source


def points_of(positions: Positions) -> Points:
    points = tuple(dict.fromkeys(("honey", "flowers", "comb", "branch"), 0) for _ in positions.game.players)
    for event in (event for moment in positions.moments for event in moment.events if isinstance(event, Scored)):
        points[event.seat][source_of(event.source)] += event.points
    return points


def summary_of(
    positions: Positions, chart: Chart, seat: int, mistakes: Sequence[Mistake], losses: Losses
) -> tuple[Phrase, ...]:
    game = positions.game
    rival = max((other for other in range(len(game.players)) if other != seat), key=lambda other: game.scores[other])
    if game.over:
        ahead, standing = seat in game.winners, [_result(game, seat, rival), *_gaps(positions, seat, rival)]
    else:
        ahead = chart[-1][seat] >= chart[0][seat]
        standing = [Phrase("summary.unfinished", round=game.round, chance=round(100 * chart[-1][seat]))]
    return (*standing, *_turning_point(positions, chart, seat, ahead, mistakes, losses), *_habit(mistakes))


def _result(game: Game, seat: int, rival: int) -> Phrase:
    gap = game.scores[seat] - game.scores[rival]
    key = "summary.won" if gap > 0 else "summary.lost" if gap < 0 else "summary.shared"
    return Phrase(key, name=game.players[rival], count=abs(gap))


def _gaps(positions: Positions, seat: int, rival: int) -> list[Phrase]:
    """Every source in which the two differ, so that the figures add up to the result."""
    points = points_of(positions)
    gaps = {source: own - points[rival][source] for source, own in points[seat].items()}
    sides: dict[str, list[Phrase]] = {"more": [], "less": []}
    for source, gap in sorted(gaps.items(), key=lambda each: -abs(each[1])):
        if gap:
            part = Phrase("summary.gap", count=abs(gap), source=Phrase(f"reason.source.{source}"))
            sides["more" if gap > 0 else "less"].append(part)
    sides = {side: parts for side, parts in sides.items() if parts}
    return [Phrase(f"summary.gaps.{'.'.join(sides)}", name=positions.game.players[rival], **sides)] if sides else []


def _turning_point(
    positions: Positions, chart: Chart, seat: int, ahead: bool, mistakes: Sequence[Mistake], losses: Losses
) -> list[Phrase]:
    """The round in which the chance moved furthest towards how things stand, and the kind of move that did most."""
    starts = [*(at for at, moment in enumerate(positions.moments) if moment.step == "roll"), len(chart) - 1]
    percents, sign = [round(100 * chart[at][seat]) for at in starts], 1 if ahead else -1
    swings = [(after - before) * sign for before, after in pairwise(percents)]
    if max(swings) < _TURN:
        return []
    index = swings.index(max(swings))
    key, moves = "summary.rose" if ahead else "summary.fell", range(starts[index], starts[index + 1])
    turn = Phrase(key, round=index + 1, before=percents[index], after=percents[index + 1])
    causes: defaultdict[str, float] = defaultdict(float)
    for at in moves:
        causes[_cause(positions, at, seat)] += sign * (chart[at + 1][seat] - chart[at][seat])
    cause = max(causes, key=lambda each: causes[each])
    if ahead or cause in ("luck", "rivals"):
        return [turn, Phrase(f"summary.cause.{cause}")]
    if cause == "fists":
        erred = 2 * sum(losses.get(at, 0) for at in moves if isinstance(positions.moves[at], Fist)) >= causes[cause]
        return [turn, Phrase("summary.cause.fists.erred" if erred else "summary.cause.fists.guess")]
    numbers = [each.number for each in mistakes if each.round == index + 1]
    if not numbers:
        return [turn, Phrase("summary.cause.own.small")]
    return [turn, Phrase("summary.cause.own.shown", count=len(numbers), numbers=numbers)]


def _cause(positions: Positions, at: int, seat: int) -> str:
    move, before, after = positions.moves[at], positions.moments[at], positions.moments[at + 1]
    if isinstance(move, Roll) or (isinstance(move, Leave) and after.position.deck < before.position.deck):
        return "luck"
    return "fists" if isinstance(move, Fist) else "own" if move.seat == seat else "rivals"


def _habit(mistakes: Sequence[Mistake]) -> list[Phrase]:
    if not mistakes:
        return [Phrase("summary.no_habit")]
    kinds = [[each for each in mistakes if each.habit == mistake.habit] for mistake in mistakes]
    kind = max(kinds, key=lambda kind: sum(each.loss for each in kind))
    return [
        Phrase("summary.habit", advice=Phrase(f"habit.{kind[0].habit}")),
        Phrase("summary.examples", count=len(kind), numbers=[each.number for each in kind]),
    ]
