"""The branch, whose bees score when the game ends."""

from bzzz.rules.constants import FROM_BRANCH
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.scoring import score
from bzzz.rules.state import Log, RuleConfig, State


@jitable
def pay_branch(config: RuleConfig, state: State, log: Log | None) -> None:
    for space in range(state.on_branch):
        score(state, state.branch[space], config.space[space], FROM_BRANCH, log)


@jitable
def branch_points(config: RuleConfig, state: State, seat: int) -> int:
    """What `pay_branch` would give the seat now."""
    points = 0
    for space in range(state.on_branch):
        if state.branch[space] == seat:
            points += config.space[space]
    return points
