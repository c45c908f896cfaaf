"""Plays a tournament's deals in order, and withdraws each entrant that fails."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from bzzz import BzzzError
from bzzz.bots import Pool, make_bot
from bzzz.bots.command.process import as_typed
from bzzz.bots.entrants import Entrant, PythonClass, data_paths
from bzzz.bots.levels import Level
from bzzz.game.formats.spelling import quoted
from bzzz.lab.measure.metrics import column
from bzzz.lab.run.batch import game_runner
from bzzz.lab.run.executors import Workers, workers_for
from bzzz.lab.run.game_results import BotFailed, Failure
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.tournament.entry import Entry
from bzzz.lab.tournament.results import Deal, Results, Terms
from bzzz.lab.tournament.schedule import Schedule
from bzzz.lab.tournament.sequential import SequentialTest
from bzzz.lab.tournament.time_limits import limited
from bzzz.locales import Phrase
from bzzz.processes.worker import WorkerLost

_MOST_AT_ONCE = 500


class Withdrawal(NamedTuple):
    """An entrant that plays no more in this run. `failure` holds the game, unless that was lost with its process."""

    bot: str
    cause: Phrase
    failure: Failure | None = None


@dataclass
class Played:
    """The deals of one batch, up to the first in which a bot failed."""

    deals: list[Deal] = field(default_factory=list)
    failure: Failure | None = None
    seconds: float = 0


class _Withdrawn(Exception):
    """Ends the batches that are under way. Its argument is the `Withdrawal`."""


class Tournament:
    """Adds deals to some results. `test` is its sequential test, if it has one."""

    def __init__(self, results: Results, entries: Mapping[str, Entry]) -> None:
        self.results, self._entries = results, dict(entries)
        self.withdrawals: list[Withdrawal] = []
        terms = results.terms
        self.test = SequentialTest(terms.sequential, terms.players) if terms.sequential else None
        if self.test:
            for deal in results.deals:
                self.test.add(deal)
        self._stamps = {name: _stamp(entry.entrant) for name, entry in entries.items()}

    @property
    def can_go_on(self) -> bool:
        """Tells whether it still has two entrants."""
        return len(self._entries) > 1

    def play(self, games: int, jobs: int | None, scheduler: str | None) -> Generator[int, None, None]:
        """Plays until each entrant has had so many games. It often yields the likely total, so the caller can stop."""
        while self.can_go_on and not self._decided and Schedule(self.results, self._entries).deals_needed(games):
            entrants = {name: entry.entrant for name, entry in self._entries.items()}
            pool = Pool(None, {name: limited(each, name, n) for n, (name, each) in enumerate(entrants.items(), 1)})
            python_bots = not all(isinstance(entrant, Level) for entrant in entrants.values())
            try:
                _check_files(pool)
                with workers_for(python_bots, jobs, scheduler, isolate=True) as workers:
                    yield from self._check_earlier_releases(pool, workers)
                    yield from self._play_deals(games, pool, workers)
            except _Withdrawn as withdrawn:
                self._withdraw(*withdrawn.args)
            except BzzzError as error:
                if not (isinstance(lost := error.__cause__, WorkerLost) and lost.label):
                    raise
                self._withdraw(_blame(lost, entrants))
            yield self.results.games

    @property
    def _decided(self) -> bool:
        return bool(self.test and self.test.verdict)

    def _withdraw(self, withdrawal: Withdrawal) -> None:
        del self._entries[withdrawal.bot]
        self.withdrawals.append(withdrawal)

    def _play_deals(self, games: int, pool: Pool, workers: Workers) -> Iterator[int]:
        results, test = self.results, self.test
        schedule, dealt = Schedule(results, pool.names), len(results.deals)

        def job(deals: range) -> Callable[[], Played]:
            return partial(play_tables, results.terms, pool, deals.start, [schedule.next_table() for _ in deals])

        while needed := schedule.deals_needed(games):
            deals, dealt = range(dealt, dealt + needed), dealt + needed
            for played in workers.in_order(deals, job, _MOST_AT_ONCE):
                if played:
                    self._add(played)
                if self._decided:
                    return
                total = dealt * results.terms.players
                yield min(total, round(max(1, results.games) / max(test.progress, 0.05))) if test else total

    def _add(self, played: Played) -> None:
        for name, entry in self._entries.items():
            if _stamp(entry.entrant) != self._stamps[name]:
                raise _Withdrawn(Withdrawal(name, Phrase("tournament.data_changed")))
        for deal in played.deals:
            self.results.deals.append(deal)
            if self.test:
                self.test.add(deal)
            if self._decided:
                return
        _check_failure(played)

    def _check_earlier_releases(self, pool: Pool, workers: Workers) -> Iterator[int]:
        """Replays the last deal of each bot that another release entered, since no digest covers BZZZ's own code."""
        results = self.results
        earlier = [name for name, entry in self._entries.items() if results.entrants[name] != entry.definition]
        playable = [(n, deal) for n, deal in enumerate(results.deals) if set(deal.table) <= self._entries.keys()]
        latest = {name: number for number, deal in playable for name in deal.table if name in earlier}
        for number in sorted(set(latest.values())):
            deal, replays = results.deals[number], list[Deal]()
            job = partial(play_tables, results.terms, pool, number, [deal.table])
            while len(replays) < 2 and deal not in replays:
                for played in workers.in_order(range(1), lambda _: job, 1):  # noqa: B023 - It is called at once.
                    if played:
                        _check_failure(played)
                        replays += played.deals
                    yield results.games
            # Two replays that differ show only that a bot has chance of its own.
            if deal != replays[0] == replays[-1]:
                names = [quoted(name) for name in dict.fromkeys(deal.table)]
                raise BzzzError("bad_bots", Phrase("tournament.plays_differently", names=names))
        results.entrants |= {name: self._entries[name].definition for name in earlier}


def play_tables(terms: Terms, pool: Pool, first: int, tables: Sequence[tuple[str, ...]]) -> Played:
    """Plays a deal at each table, from the deal numbered `first`, until a bot fails."""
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


def _check_files(pool: Pool) -> None:
    """Withdraws the first entrant whose program is missing or whose weights are faulty. No class is imported yet."""
    for name in pool.names:
        try:
            make_bot(name, pool)
        except BzzzError as error:
            raise _Withdrawn(Withdrawal(name, error.phrase)) from None


def _check_failure(played: Played) -> None:
    if failure := played.failure:
        raise _Withdrawn(Withdrawal(failure.bot, failure.cause, failure))


def _blame(lost: WorkerLost, entrants: Mapping[str, Entrant]) -> Withdrawal:
    """Returns the withdrawal of the class that a worker was running when it was lost."""
    name, entrant = list(entrants.items())[abs(lost.label) - 1]
    assert isinstance(entrant, PythonClass)
    if not lost.late:
        return Withdrawal(name, Phrase("bot.exited", status=str(lost.status)))
    if lost.label < 0:
        return Withdrawal(name, Phrase("bot.slow_start", seconds=as_typed(entrant.start_seconds)))
    return Withdrawal(name, Phrase("bot.slow_move", seconds=as_typed(entrant.seconds)))


def _stamp(entrant: Entrant) -> list[int]:
    """Returns when its weights or checkpoints were written. It may read them again for any game."""
    with suppress(OSError):
        return [path.stat().st_mtime_ns for path in data_paths(entrant) if path.is_file()]
    return []
