"""Steps thousands of games in one compiled call."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bzzz.bots.levels import NAMES, NUMBERED, Level
from bzzz.bots.registry import level_of
from bzzz.envs.v0.encoding import Encoding, RulesetSource
from bzzz.envs.v0.game_arrays import DeepCopied, GameArrays, PoolSource, Step
from bzzz.envs.v0.kernel import ALL_LEGAL
from bzzz.game.errors import IllegalMove
from bzzz.locales import Phrase
from bzzz.rules.rng import derive


class BatchEnv(DeepCopied):
    """Plays many games at once, and restarts each as it ends. The caller acts for the seats that `bots` leaves free."""

    def __init__(
        self,
        games: int,
        players: int | None = None,
        ruleset: RulesetSource = None,
        *,
        bots: Mapping[int, str] | None = None,
        reward: str = "win",
        records: bool = False,
        pool: PoolSource = None,
    ) -> None:
        self.games, self.encoding, self._records = operator.index(games), Encoding(players, ruleset), records
        if self.games < 1:
            raise ValueError(f"games must be 1 or more, not {games}")
        bots, seats = {} if bots is None else bots, range(self.encoding.players)
        if not isinstance(bots, Mapping) or any(seat not in seats for seat in bots):
            raise ValueError(f"bots maps seats from 0 to {seats[-1]} to names, such as {{1: 'easy'}}, not {bots!r}")
        if len(bots) == len(seats):
            raise ValueError("bots must leave a seat free; `bzzz simulate` plays games among bots alone")
        levels = {seat: _built_in(name, pool) for seat, name in bots.items()}
        self._arrays = GameArrays(self.encoding, self.games, levels, bots, reward, restarts=True, records=records)

    def reset(self, seed: int | Sequence[int] | None = None, options: Mapping[str, Any] | None = None) -> Step:
        """Deals every game. `seed` is one number, or one for each game."""
        if options and options.get("record") is not None:
            raise ValueError("a batch cannot start from a record; env and gym_env can")
        seeds: Any = seed
        if seed is not None and np.ndim(seeds) == 0:
            seeds = [derive(operator.index(seeds), index) for index in range(self.games)]
        elif seed is not None and len(seeds) != self.games:
            raise ValueError(f"there are {self.games} games and {len(seeds)} seeds")
        out = self._arrays.blank()
        self._arrays.deal(seeds, out)
        return out._replace(action_mask=out.action_mask.copy())

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action in each game. If any is illegal, it raises `IllegalMove` and no game changes."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions are whole numbers, not {given.dtype}")
        if given.shape != (self.games,):
            raise ValueError(f"actions must have the shape ({self.games},), not {given.shape}")
        out = self._arrays.blank()
        refused = self._arrays.step(given.astype(np.int64), out)
        if refused != ALL_LEGAL:
            fault = self.encoding._refusal(int(given[refused]), out.action_mask[refused])
            raise IllegalMove("illegal_action", Phrase("env.in_game", game=refused, fault=fault))
        return out._replace(action_mask=out.action_mask.copy())

    @property
    def moves(self) -> int:
        """Returns how many whole moves the caller's actions have made since `reset`."""
        return self._arrays.moves

    def record(self, index: int) -> dict[str, Any]:
        """Returns the record of the latest game to end in this row."""
        if not self._records:
            raise RuntimeError("only an environment made with records=True keeps records")
        game = self._arrays.finished_game(index)
        if game is None:
            raise RuntimeError(f"no game has ended in row {index} since reset()")
        return game.record()


def _built_in(name: str, pool: PoolSource) -> Level:
    level = level_of(name, pool) if isinstance(name, str) else None
    if level is None:
        names = f"{', '.join(NAMES)}, {NUMBERED[0]} to {NUMBERED[-1]}"
        raise ValueError(f"only built-in bots ({names}) can sit in a batch, not {name!r}; gym_env takes any")
    return level
