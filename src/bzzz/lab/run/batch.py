"""A batch is a worker's unit of work: a range of deals, which it plays and sums."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from bzzz.game.convert import from_core
from bzzz.game.record import record_text
from bzzz.lab.run.csv_rows import CsvRow, csv_row
from bzzz.lab.run.game_results import BotFailed, Failure, GameResults, SampleGame, record_of
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.study import Totals

# Few enough that their counters stay in the processor's cache.
_GAMES_AT_ONCE = 256

GameRunner: TypeAlias = Callable[[Plan, Side, range], GameResults]


@dataclass
class Batch:
    counts: Totals
    rows: list[CsvRow] = field(default_factory=list)
    records: dict[str, str] = field(default_factory=dict)  # by the name of the file
    failure: Failure | None = None
    seconds: float = 0


def play_batch(plan: Plan, deals: range, play: GameRunner | None = None) -> Batch:
    """Plays these deals. It stops at the first in which a bot fails, and keeps those before it."""
    play = play or game_runner(plan)
    batch, began = Batch(Totals.none(plan)), time.perf_counter()
    at_once = 1 if plan.has_python_bots or plan.keep_records else _GAMES_AT_ONCE // plan.games_per_deal
    for first in deals[::at_once]:
        some = range(first, min(first + at_once, deals.stop))
        try:
            played = [play(plan, side, some) for side in plan.sides]
        except BotFailed as error:
            batch.failure = error.failure
            break
        batch.counts += Totals.of(
            plan, played, [_sample(plan, side, first, each) for side, each in zip(plan.sides, played, strict=True)]
        )
        if plan.keep_csv_rows or plan.keep_records:
            _keep_games(plan, first * plan.games_per_deal, played, batch)
    batch.seconds = time.perf_counter() - began
    return batch


def game_runner(plan: Plan) -> GameRunner:
    # Imported late, so that a line-up that needs no compiler does not load it.
    if plan.has_python_bots:
        from bzzz.lab.run import python_games

        return python_games.play
    from bzzz.lab.run import compiled_games

    return compiled_games.play


class InThisThread:
    """Plays a plan one deal at a time, with no compiled loop, thread or process, as a browser must."""

    def batches(self, plan: Plan) -> Iterator[Batch]:
        from bzzz.lab.run import python_games

        return (play_batch(plan, range(deal, deal + 1), python_games.play) for deal in range(plan.deals))


def _sample(plan: Plan, side: Side, first: int, played: GameResults) -> list[SampleGame]:
    return [
        SampleGame(str(game + 1), counters.copy(), record_of(plan, side, game, ()) | {"ruleset": None}, moves)
        for game, counters, moves in zip(
            range(first, plan.sample_size), played.counters_by_game, played.moves, strict=False
        )
    ]


def _keep_games(plan: Plan, first: int, played: list[GameResults], batch: Batch) -> None:
    for offset in range(len(played[0].counters_by_game)):
        game = first + offset
        for name, side, (counters_by_game, _, moves) in zip(plan.side_names, plan.sides, played, strict=True):
            if plan.keep_csv_rows:
                batch.rows.append(csv_row(plan, name, side, game, counters_by_game[offset]))
            if plan.keep_records:
                record = record_of(plan, side, game, [from_core(side.ruleset, move) for move in moves[offset].tolist()])
                batch.records[f"{name or 'game'}-{game + 1:07}.json"] = record_text(record)
