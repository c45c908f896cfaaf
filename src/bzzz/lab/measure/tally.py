"""Counts one game in Python, as the compiled loop counts its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bzzz.lab.measure.counters import Counters, GameNotes, Seating, count_after_move, count_before_move, count_outcome
from bzzz.rules import Log, Move, RuleConfig, Secrets, State, apply, set_up


@dataclass
class Tally:
    """A tally counts one game. The caller sets `state` and `secrets` up, and gives it only legal moves."""

    config: RuleConfig
    state: State = field(default_factory=State)
    secrets: Secrets = field(default_factory=Secrets)
    counters: Counters = field(default_factory=Counters)
    _log: Log = field(default_factory=Log)
    _notes: GameNotes = field(default_factory=GameNotes)

    @classmethod
    def begun(cls, config: RuleConfig, players: int, start: int, deck: Sequence[int]) -> Self:
        """Returns the tally of a game that is set up as a record says."""
        tally = cls(config)
        tally.secrets.deck[: len(deck)] = deck
        set_up(config, tally.state, tally.secrets, players, start)
        return tally

    def counter(self, name: str, index: int) -> int:
        value: int | list[int] = getattr(self.counters, name)
        return value[index] if isinstance(value, list) else value

    def play(self, move: Move) -> None:
        count_before_move(self.state, move, self.counters, self._notes)
        apply(self.config, self.state, self.secrets, move, self._log)
        count_after_move(self.config, self.state, move, self._log, self.counters, self._notes)

    def row(self, seating: Seating) -> NDArray[np.int64]:
        """Counts the outcome and returns all the counters. Call it once, when the game is over."""
        count_outcome(self.config, self.state, seating, self.counters, self._notes)
        return np.hstack([getattr(self.counters, name) for name in Counters.__slots__], dtype=np.int64)
