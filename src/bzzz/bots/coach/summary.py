"""A few sentences on one player's game: how it ended, where it turned, and the one habit to change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bzzz.bots.coach.chart import Chart
from bzzz.bots.coach.contrast import source_words
from bzzz.bots.coach.positions import Positions
from bzzz.game.convert import SOURCES
from bzzz.game.events import Scored
from bzzz.game.game import Game
from bzzz.locales import Phrase

_TURN = 10  # percentage points in one round
_MISTAKE = 0.05  # trips
_HABIT = 0.3  # trips in all
_EXAMPLES = 3


class Mistake(NamedTuple):
    habit: str
    round: int
    trips: float


def summary_of(positions: Positions, chart: Chart, seat: int, mistakes: Sequence[Mistake]) -> tuple[Phrase, ...]:
    game = positions.game
    rival = max((other for other in range(len(game.players)) if other != seat), key=lambda other: game.scores[other])
    if game.over:
        ahead, standing = seat in game.winners, _result(game, seat, rival)
    else:
        ahead = chart[-1][seat] >= chart[0][seat]
        standing = Phrase("summary.unfinished", round=game.round, chance=round(100 * chart[-1][seat]))
    sentences = (
        standing,
        _turning_point(positions, chart, seat, ahead),
        _widest_gap(positions, seat, rival) if game.over else None,
        *_habit(mistakes, positions.trip),
    )
    return tuple(filter(None, sentences))


def _result(game: Game, seat: int, rival: int) -> Phrase:
    gap = game.scores[seat] - game.scores[rival]
    key = "summary.won" if gap > 0 else "summary.lost" if gap < 0 else "summary.shared"
    return Phrase(key, name=game.players[rival], count=abs(gap))


def _turning_point(positions: Positions, chart: Chart, seat: int, ahead: bool) -> Phrase | None:
    """The round in which the chance moved furthest towards how things stand."""
    starts = [at for at, moment in enumerate(positions.moments) if moment.step == "roll"]
    percents = [round(100 * chart[at][seat]) for at in (*starts, -1)]
    swings = [(after - before) * (1 if ahead else -1) for before, after in pairwise(percents)]
    if max(swings) < _TURN:
        return None
    index = swings.index(max(swings))
    key = "summary.rose" if ahead else "summary.fell"
    return Phrase(key, round=index + 1, before=percents[index], after=percents[index + 1])


def _widest_gap(positions: Positions, seat: int, rival: int) -> Phrase | None:
    """The source of points that did most for whichever of the two finished ahead."""
    points: defaultdict[str, Counter[int]] = defaultdict(Counter)
    words = {}
    for event in (event for moment in positions.moments for event in moment.events if isinstance(event, Scored)):
        source = source_words(SOURCES.index(event.source))
        words[source.key] = source
        points[source.key][event.seat] += event.points
    game = positions.game
    if game.scores[seat] == game.scores[rival]:
        return None
    sign = 1 if game.scores[seat] > game.scores[rival] else -1
    key = max(points, key=lambda each: sign * (points[each][seat] - points[each][rival]))
    own, theirs = points[key][seat], points[key][rival]
    return Phrase("summary.gap", source=words[key], count=own, name=game.players[rival], theirs=theirs)


def _habit(mistakes: Sequence[Mistake], trip: float) -> list[Phrase]:
    kinds: defaultdict[str, list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        kinds[mistake.habit].append(mistake)
    # Where a second look favoured the move played, that counts too, so that the coach's own errors cancel out.
    kind = max(kinds.values(), key=lambda kind: sum(each.trips for each in kind), default=[])
    trips = sum(each.trips for each in kind)
    costliest = sorted((each for each in kind if each.trips >= _MISTAKE), key=lambda each: -each.trips)
    if trips < _HABIT or not costliest:
        return [Phrase("summary.no_habit")]
    rounds = sorted(list(dict.fromkeys(each.round for each in costliest))[:_EXAMPLES])
    where, points = Phrase("summary.rounds", count=len(rounds), rounds=rounds), max(1, round(trips * trip))
    return [
        Phrase("summary.habit", advice=Phrase(f"habit.{kind[0].habit}")),
        Phrase("summary.cost", count=len(costliest), where=where, points=Phrase("points", count=points)),
    ]
