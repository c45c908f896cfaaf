"""How long a game took at a table, without the time for which people were away."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

BREAK_SECONDS = 300
"""A longer wait for a move is a break, and not thought."""
_MOST_BREAKS = 0.1  # as a share of people's moves


class Wait(NamedTuple):
    """From one move to the next."""

    seconds: float
    for_person: bool


class PlayingTime(NamedTuple):
    seconds: float
    people_seconds: float
    breaks: int


def playing_time(waits: Sequence[Wait]) -> PlayingTime | None:
    """A break counts as an average one of people's other waits. None for a game by post, which has many."""
    # A clock can be set back.
    short = [Wait(max(seconds, 0), for_person) for seconds, for_person in waits if seconds <= BREAK_SECONDS]
    thought, breaks = [wait.seconds for wait in short if wait.for_person], len(waits) - len(short)
    if not thought or breaks > _MOST_BREAKS * sum(wait.for_person for wait in waits):
        return None
    filled = breaks * fmean(thought)
    return PlayingTime(sum(wait.seconds for wait in short) + filled, sum(thought) + filled, breaks)
