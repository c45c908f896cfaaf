"""Defines the score track, and the log of what a move caused."""

from bzzz.rules.constants import SCORED
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.state import Log, State


@jitable
def log_event(log: Log | None, event: int, seat: int, first: int, second: int) -> None:
    if log is not None:
        row = log.rows
        log.event[row] = event
        log.seat[row] = seat
        log.first[row] = first
        log.second[row] = second
        log.rows = row + 1


@jitable
def score(state: State, seat: int, points: int, source: int, log: Log | None) -> None:
    if points > 0:
        state.score[seat] += points
        log_event(log, SCORED, seat, points, source)
