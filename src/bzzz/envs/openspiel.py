"""Importing this module registers `python_bzzz` with OpenSpiel. It has the actions and observations of `bzzz_v0`."""

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from bzzz.envs.v0.encoding import Encoding, RulesetSource
from bzzz.envs.v0.information import InformationState
from bzzz.envs.v0.rewards import final_reward, is_margin
from bzzz.envs.v0.tree import Chance, Node
from bzzz.extras import require_extra
from bzzz.game.ruleset.model import NAMED, Ruleset
from bzzz.rules import constants
from bzzz.rules.bounds import most_moves, most_points

require_extra("research", "pyspiel")

import pyspiel  # noqa: E402

__all__ = ["load_game"]

# A parameter cannot be None, so 0 players and the ruleset "v0" stand for the defaults of `bzzz_v0`.
_DEFAULTS: dict[str, Any] = {"players": 0, "ruleset": "v0", "reward": "win"}
_PACKED = "packed:"
_TYPE = pyspiel.GameType(
    short_name="python_bzzz",
    long_name="Python BZZZ",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=constants.MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


def load_game(players: int | None = None, ruleset: RulesetSource = None, *, reward: str = "win") -> "BzzzGame":
    """Does what `pyspiel.load_game("python_bzzz")` does, and also takes a `Ruleset` or a `Path`."""
    return BzzzGame({"players": players or 0, "ruleset": "v0" if ruleset is None else ruleset, "reward": reward})


class BzzzGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        encoding = Encoding(params["players"] or None, _unpacked(params["ruleset"]))
        ruleset, players, margin = encoding.ruleset, encoding.players, is_margin(params["reward"])
        chance, best = Chance(encoding), float(most_points(ruleset.numbers)) if margin else 1.0
        info = pyspiel.GameInfo(
            num_distinct_actions=len(encoding.actions),
            max_chance_outcomes=len(chance.names),
            num_players=players,
            min_utility=-best if margin else -1 / (players - 1),
            max_utility=best,
            utility_sum=0.0,
            max_game_length=constants.TOKENS * most_moves(ruleset.numbers, players),
        )
        named = isinstance(params["ruleset"], str) and params["ruleset"] in ("v0", *NAMED)
        source = params["ruleset"] if named else _packed(ruleset)
        super().__init__(_TYPE, info, params | {"players": players, "ruleset": source})
        self.encoding, self._root, self._margin = encoding, Node(encoding, chance), margin

    def new_initial_state(self) -> "BzzzState":
        return BzzzState(self)

    def max_chance_nodes_in_history(self) -> int:
        return 1 + self.encoding.ruleset.season.in_play + self.encoding.ruleset.game.max_rounds

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        if isinstance(iig_obs_type, dict):  # OpenSpiel leaves the type out when it asks for the default
            iig_obs_type, params = None, iig_obs_type
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params or not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            raise ValueError("python_bzzz observes all that one player knows, and takes no observation parameters")
        return _Observer(self.encoding, kind.perfect_recall)

    def __reduce__(self) -> tuple[Any, ...]:
        return BzzzGame, (self.get_parameters(),)


def _packed(ruleset: Ruleset) -> str:
    """Packs a whole ruleset into a parameter.

    OpenSpiel serialises a game as its parameters, unquoted. A path might hold a comma, or its file might go.
    """
    data = zlib.compress(json.dumps(ruleset.to_json()).encode())
    return _PACKED + base64.urlsafe_b64encode(data).decode().rstrip("=")


def _unpacked(source: RulesetSource) -> RulesetSource:
    if not (isinstance(source, str) and source.startswith(_PACKED)):
        return None if source == "v0" else source
    try:
        return Ruleset.from_bytes(zlib.decompress(base64.urlsafe_b64decode(source.removeprefix(_PACKED) + "==")))
    except (ValueError, zlib.error):
        raise ValueError("the packed ruleset is damaged: it may have been cut short") from None


class BzzzState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: BzzzGame) -> None:
        super().__init__(game)
        self._node, self._margin = game._root, game._margin

    def current_player(self) -> int:
        if self._node.seat != constants.NOBODY:
            return self._node.seat
        return int(pyspiel.PlayerId.TERMINAL if self._node.over else pyspiel.PlayerId.CHANCE)

    def is_terminal(self) -> bool:
        return self._node.over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self._node.odds().items())

    def returns(self) -> list[float]:
        node = self._node
        seats = range(node.encoding.players)
        return [final_reward(node.state, seat, self._margin) if node.over else 0.0 for seat in seats]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "BzzzState":
        """Returns a state that this player cannot tell from this one. Others' closed fists are drawn uniformly."""
        hidden = self._node.hidden
        if all(seat == player for seat, _ in hidden):
            return cast(BzzzState, self.clone())
        # OpenSpiel keeps the history itself, and only actions can write it.
        state = BzzzState(self.get_game())
        for action in self.history()[: -len(hidden)]:
            state.apply_action(action)
        for seat, action in hidden:
            legal = state.legal_actions()
            state.apply_action(action if seat == player else legal[min(int(sampler() * len(legal)), len(legal) - 1)])
        return state

    def record(self) -> dict[str, Any]:
        """Returns the record of the game so far."""
        return self._node.record()

    def _legal_actions(self, player: int) -> list[int]:
        actions: list[int] = self._node.mask.nonzero()[0].tolist()
        return actions

    def _apply_action(self, action: int) -> None:
        self._node = self._node.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return (self._node.chance.names if player == pyspiel.PlayerId.CHANCE else self._node.encoding.actions)[action]

    def __str__(self) -> str:
        return self._node.known_to(None)


class _Observer:
    def __init__(self, encoding: Encoding, perfect_recall: bool) -> None:
        self._encoding, self._information = encoding, InformationState(encoding) if perfect_recall else None
        self.tensor = self._information.tensor if self._information else np.zeros_like(encoding.high)
        self.dict = self._information.dict if self._information else encoding.split(self.tensor)

    def set_from(self, state: BzzzState, player: int) -> None:
        if self._information:
            self._information.set_from(state._node, player)
        else:
            self.tensor[:] = state._node.observation(player)

    def string_from(self, state: BzzzState, player: int) -> str:
        if self._information:
            return f"seat {player}\n{state._node.known_to(player)}"
        observation = state._node.observation(player)
        fields = (f"{name} {observation[part].tolist()}\n" for name, part in self._encoding.fields.items())
        return f"seat {player}\n{''.join(fields)}"


pyspiel.register_game(_TYPE, BzzzGame)
