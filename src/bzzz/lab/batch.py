"""One worker's share of a study: a run of deals, played and boiled down."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from bzzz.game.record import record_text
from bzzz.lab.counts import Counts
from bzzz.lab.lines import Line, line_of
from bzzz.lab.plan import Plan, Side
from bzzz.lab.played import BotFailed, Failure, Played, record_of

# Few enough that their tallies stay in the processor's cache.
_GAMES_AT_ONCE = 256


@dataclass
class Batch:
    counts: Counts
    lines: list[Line] = field(default_factory=list)
    records: dict[str, str] = field(default_factory=dict)  # by the name of the file
    failure: Failure | None = None
    seconds: float = 0


def play_batch(plan: Plan, deals: range) -> Batch:
    """It stops at the first deal in which a bot fails, and keeps those before it."""
    play = _player(plan)
    batch, began = Batch(Counts.none(plan)), time.perf_counter()
    at_once = 1 if plan.has_guests or plan.keep_records else _GAMES_AT_ONCE // plan.turns
    for first in deals[::at_once]:
        some = range(first, min(first + at_once, deals.stop))
        try:
            played = [play(plan, side, some) for side in plan.sides]
        except BotFailed as error:
            batch.failure = error.failure
            break
        batch.counts += Counts.of(plan, played)
        if plan.keep_lines or plan.keep_records:
            _keep_games(plan, first * plan.turns, played, batch)
    batch.seconds = time.perf_counter() - began
    return batch


def _player(plan: Plan) -> Callable[[Plan, Side, range], Played]:
    # Imported late, so that a line-up that needs no compiler does not load it.
    if plan.has_guests:
        from bzzz.lab import guests

        return guests.play
    from bzzz.lab import built_in

    return built_in.play


def _keep_games(plan: Plan, first: int, played: list[Played], batch: Batch) -> None:
    for offset in range(len(played[0].tallies)):
        game = first + offset
        for name, side, (tallies, _, moves) in zip(plan.side_names, plan.sides, played, strict=True):
            if plan.keep_lines:
                batch.lines.append(line_of(plan, name, side, game, tallies[offset]))
            if plan.keep_records:
                record = record_of(plan, side, game, moves[offset])
                batch.records[f"{name or 'game'}-{game + 1:07}.json"] = record_text(record)
