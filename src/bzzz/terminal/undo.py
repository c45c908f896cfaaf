"""The decisions that can be taken back: those since anything that was hidden came to light."""

import random
from typing import Any

from bzzz import Fist, Game, Move, Roll
from bzzz.events import CardDrawn, FistsOpened
from bzzz.locales import Phrase


class UndoStack:
    """It puts back the bots' chance too, so that the same move gets the same answers, and a seed still repeats."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._earlier: list[tuple[Game, Any]] = []
        self._obstacle = Phrase("play.undo.nothing")

    def decided(self, before: Game, move: Move) -> None:
        """A person has answered a question."""
        if isinstance(move, Fist):
            self._forget("fist")
        else:
            self._earlier.append((before, self._rng.getstate()))

    def moved(self, after: Game) -> None:
        """Anybody has moved."""
        if isinstance(after.last_move, Roll):
            self._forget("dice")
        for event in after.events:
            if isinstance(event, FistsOpened | CardDrawn):
                self._forget("fists" if isinstance(event, FistsOpened) else "card")

    @property
    def obstacle(self) -> Phrase | None:
        """Why nothing can be taken back, if so."""
        return None if self._earlier else self._obstacle

    def undo(self) -> Game:
        """The game as it stood at the latest question."""
        game, state = self._earlier.pop()
        self._rng.setstate(state)
        return game

    def _forget(self, why: str) -> None:
        self._earlier.clear()
        self._obstacle = Phrase(f"play.undo.{why}")
