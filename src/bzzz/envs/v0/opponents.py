"""The opponents that play from Python: bots that are not built in, and policies."""

import os
import pickle
import random
from collections.abc import Callable
from typing import Any, TypeAlias

from bzzz.bots import Bot, Pool
from bzzz.bots.command.bot import CommandBot
from bzzz.bots.entrants import Command, PythonClass
from bzzz.bots.importing import class_of, instance_of
from bzzz.envs.v0.encoding import Mask, Observation

Policy: TypeAlias = Callable[[Observation, Mask], Any]
PoolSource: TypeAlias = Pool | str | os.PathLike[str] | None


class Opponent:
    """One that was given as an object. `player` is a bot if it has `choose`, and else a policy."""

    def __init__(self, player: Any) -> None:
        if isinstance(player, type):
            raise ValueError(f"an opponent is an object, not a class: give {player.__name__}()")
        if not (is_bot(player) or callable(player)):
            raise ValueError(f"an opponent is a name, a bot with choose(view, rng) or a policy, not {player!r}")
        self.player, self.rng = player, random.Random(0)

    @property
    def label(self) -> str:
        return type(self.player).__name__ if is_bot(self.player) else "policy"

    def begin(self, seed: int) -> None:
        self.rng.seed(seed)

    def close(self) -> None:
        if isinstance(self.player, CommandBot):
            self.player.stop()


class NamedOpponent(Opponent):
    """As in the arena, each game has a new one. It is a copy of the first, so the files that made it may go."""

    def __init__(self, name: str, entrant: PythonClass | Command) -> None:
        self._name, self._entrant = name, entrant
        super().__init__(self._made(None))
        self._first = _pickled(self.player)

    @property
    def label(self) -> str:
        return self._name

    def begin(self, seed: int) -> None:
        super().begin(seed)
        self.player = self._made(self._first)

    def _made(self, pickled: bytes | None) -> Any:
        if isinstance(self._entrant, Command):
            return CommandBot(self._entrant, self._name)
        if pickled is None:
            return instance_of(self._entrant, self._name)
        class_of(self._entrant)  # its module may lie in a folder that this process does not search yet
        return pickle.loads(pickled)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"player": _pickled(self.player)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.player = self._made(state["player"] or self._first)


def _pickled(bot: Bot) -> bytes | None:
    """None for one that holds a lock or a connection, say. Its class can still make another."""
    try:
        return pickle.dumps(bot)
    except Exception:  # each library has its own way to refuse
        return None


def is_bot(player: Bot | Policy) -> bool:
    return callable(getattr(player, "choose", None))
