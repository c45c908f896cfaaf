"""Measures how long a game took at a table, without the time for which people were away."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

BREAK_SECONDS = 300
"""A longer wait for a move is a break, and not thought."""
_MOST_BREAKS = 0.1  # as a share of people's moves


class Wait(NamedTuple):
    """A wait is the time from one move to the next."""

    seconds: float
    for_person: bool


class PlayingTime(NamedTuple):
    seconds: float
    people_seconds: float
    breaks: int


def playing_time(waits: Sequence[Wait]) -> PlayingTime | None:
    """Adds up the waits, counting a break as an average one. Returns None for a game with many breaks."""
    # A clock can be set back.
    short = [Wait(max(seconds, 0), for_person) for seconds, for_person in waits if seconds <= BREAK_SECONDS]
    thought, breaks = [wait.seconds for wait in short if wait.for_person], len(waits) - len(short)
    if not thought or breaks > _MOST_BREAKS * sum(wait.for_person for wait in waits):
        return None
    filled = breaks * fmean(thought)
    return PlayingTime(sum(wait.seconds for wait in short) + filled, sum(thought) + filled, breaks)
