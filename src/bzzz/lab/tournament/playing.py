"""Plays a tournament's deals, in order."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from bzzz.bots import Pool
from bzzz.lab.measure.metrics import column
from bzzz.lab.run.batch import game_runner
from bzzz.lab.run.executors import Workers
from bzzz.lab.run.game_results import BotFailed, Failure
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.tournament.results import Deal, Results, Terms
from bzzz.lab.tournament.schedule import Schedule

_MOST_AT_ONCE = 500


@dataclass
class Played:
    deals: list[Deal] = field(default_factory=list)
    failure: Failure | None = None
    seconds: float = 0


def play_tables(terms: Terms, pool: Pool | None, first: int, tables: Sequence[tuple[str, ...]]) -> Played:
    """It stops at the first deal in which a bot fails, and keeps those before it."""
    played, began = Played(), time.perf_counter()
    side, players = Side(terms.ruleset, terms.seed), terms.players
    for number, table in enumerate(tables, first):
        plan = Plan((side,), table, players, rotate=True, pool=pool)
        try:
            games = game_runner(plan)(plan, side, range(number, number + 1)).counters_by_game
        except BotFailed as error:
            played.failure = error.failure
            break
        seats = [seating.place[:players] for seating in plan.seatings]
        scores = tuple(
            tuple(counters.item(column("score", places.index(place))) for place in range(players))
            for counters, places in zip(games, seats, strict=True)
        )
        played.deals.append(Deal(table, scores))
    played.seconds = time.perf_counter() - began
    return played


def play(
    results: Results, entrants: Sequence[str], games: int, pool: Pool | None, workers: Workers
) -> Iterator[tuple[Played | None, int]]:
    """Until each entrant has played `games`. It yields what is new, if anything, and the likely total of games."""
    schedule, dealt = Schedule(results, entrants), len(results.deals)

    def job(deals: range) -> Callable[[], Played]:
        return partial(play_tables, results.terms, pool, deals.start, [schedule.next_table() for _ in deals])

    while needed := schedule.deals_needed(games):
        deals, dealt = range(dealt, dealt + needed), dealt + needed
        for played in workers.in_order(deals, job, _MOST_AT_ONCE):
            yield played, dealt * results.terms.players
