"""Converts between a game's moves and views and an environment's actions and observations."""

import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz import rules
from bzzz.bots.registry import check_turn
from bzzz.envs.v0.actions import actions_for, apply_action, mark_legal, number_actions
from bzzz.envs.v0.observations import field_limits, field_slices, write_observation
from bzzz.game.base import state_of
from bzzz.game.convert import from_core, to_core
from bzzz.game.errors import IllegalMove
from bzzz.game.game import Game, View
from bzzz.game.moves import Move, parse_move
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase

RulesetSource: TypeAlias = Ruleset | str | os.PathLike[str] | None
Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]

DEFAULT_RULESET = "classic"


class Encoding:
    """An encoding is for one ruleset, `classic` by default, and one number of players, which is 4 if it can be.

    `actions` names each action, and `fields` gives each field's slice of an observation.
    """

    def __init__(self, players: int | None = None, ruleset: RulesetSource = None) -> None:
        self.ruleset = Ruleset.load(DEFAULT_RULESET if ruleset is None else ruleset)
        if players is None:
            players = min(self.ruleset.bees, key=lambda count: (abs(count - 4), count))
        self.players = len(Game.new(players, self.ruleset).players)
        self._action_offsets, self.actions = number_actions(self.ruleset)
        self._limits = field_limits(self.ruleset, self.players)
        self._field_offsets, self.fields = field_slices(self._limits)
        self.high: Observation = np.concatenate([limit.ravel() for limit in self._limits.values()])
        self.high.flags.writeable = False

    def split(self, observation: Observation) -> dict[str, Observation]:
        """Returns each field in its own shape, sharing the observation's memory. Leading dimensions are kept."""
        leading = observation.shape[:-1]
        return {
            name: observation[..., part].reshape(leading + self._limits[name].shape)
            for name, part in self.fields.items()
        }

    def observe(self, view: View, actions: Iterable[int] = ()) -> tuple[Observation, Mask]:
        """Returns the observation and the mask of a seat that may move, after these first actions of its group."""
        state, draft = self._state_to_move(view), 0
        for action in actions:
            action = self._checked(action, self._mask(state, view.seat, draft))
            draft, _ = apply_action(self.ruleset.numbers, self._action_offsets, state, view.seat, draft, action)
            if not draft:
                raise ValueError("these actions make a whole move, so play it and observe the next view")
        return self._observation(state, view.seat, draft), self._mask(state, view.seat, draft)

    def choose(self, view: View, policy: Callable[[Observation, Mask], Any]) -> Move:
        """Returns the move that a policy makes from this view. The policy is called once for each action."""
        state, seat, draft = self._state_to_move(view), view.seat, 0
        while True:
            mask = self._mask(state, seat, draft)
            action = self._checked(policy(self._observation(state, seat, draft), mask.copy()), mask)
            draft, move = apply_action(self.ruleset.numbers, self._action_offsets, state, seat, draft, action)
            if not draft:
                return from_core(self.ruleset, move)

    def actions_for(self, view: View, move: Move | Mapping[str, Any]) -> list[int]:
        """Returns the one sequence of actions that makes a move of this view's seat."""
        state, move = self._state_of(view), parse_move(move)
        if refusal := view.refusal(move):
            raise refusal
        core = to_core(self.ruleset, move)
        if core.seat != view.seat:
            raise IllegalMove("out_of_turn", Phrase("env.not_own_move", seat=view.seat))
        return actions_for(self.ruleset.numbers, self._action_offsets, state, core)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoding, (self.players, self.ruleset)

    def _state_of(self, view: View) -> rules.State:
        if len(view.players) != self.players or view.ruleset.numbers != self.ruleset.numbers:
            raise ValueError("this encoding is for another ruleset or number of players than the view's")
        return state_of(view)

    def _state_to_move(self, view: View) -> rules.State:
        state = self._state_of(view)
        check_turn(view)
        return state

    def _observation(self, state: rules.State, seat: int, own: int) -> Observation:
        observation = np.zeros_like(self.high)
        write_observation(self.ruleset.numbers, self._field_offsets, state, seat, own, observation)
        return observation

    def _mask(self, state: rules.State, seat: int, draft: int) -> Mask:
        mask = np.zeros(len(self.actions), np.int8)
        mark_legal(self.ruleset.numbers, self._action_offsets, state, seat, draft, mask)
        return mask

    def _checked(self, action: Any, mask: Mask) -> int:
        number = action_number(action)
        if not (0 <= number < len(mask) and mask[number]):
            raise IllegalMove("illegal_action", self._refusal(number, mask))
        return number

    def _refusal(self, action: int, mask: Mask) -> Phrase:
        if not 0 <= action < len(self.actions):
            return Phrase("env.no_such_action", action=action, last=len(self.actions) - 1)
        legal = [f"{each} ({self.actions[each]})" for each in np.flatnonzero(mask)]
        return Phrase("env.illegal_action", action=action, name=self.actions[action], legal=legal)


def action_number(action: Any) -> int:
    """Takes any whole number, NumPy's and a tensor's too, but never rounds."""
    if type(action) is not bool:
        try:
            return operator.index(action)
        except TypeError:
            pass
    raise TypeError(f"an action is a whole number, not {action!r}")
