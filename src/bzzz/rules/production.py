"""In phase 1, the dice give honey and workers."""

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import ASSIGN, HONEY, NOBODY, QUEEN, WORKERS
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.share_out import next_share
from bzzz.rules.state import RuleConfig, State


@jitable
def _has_face(config: RuleConfig, die: int, face: int) -> bool:
    return 0 <= face < 63 and bitset.has(config.different_faces[die], face)


@jitable
def check_roll(config: RuleConfig, first: int, second: int) -> Reason:
    return Reason.OK if _has_face(config, 0, first) and _has_face(config, 1, second) else Reason.NO_SUCH_FACE


@jitable
def roll_dice(state: State, first: int, second: int) -> None:
    state.dice[0], state.dice[1] = first, second
    state.step = ASSIGN


@jitable
def check_assign(state: State, honey: int, workers: int) -> Reason:
    first, second = state.dice[0], state.dice[1]
    if (honey == first and workers == second) or (honey == second and workers == first):
        return Reason.OK
    return Reason.NOT_ROLLED


@jitable
def assign(state: State, honey: int, workers: int) -> None:
    state.sky += token_group.of(HONEY, honey) + token_group.of(WORKERS, workers) + token_group.of(QUEEN, 1)
    state.queen = NOBODY
    next_share(state, state.starter)
