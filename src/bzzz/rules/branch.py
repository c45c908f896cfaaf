"""Defines the branch, whose bees score when the game ends."""

from bzzz.rules.constants import FROM_BRANCH
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.majority import pay_prizes, prize_of
from bzzz.rules.scoring import score
from bzzz.rules.state import Log, RuleConfig, State


@jitable
def pay_branch(config: RuleConfig, state: State, log: Log | None) -> None:
    for space in range(state.on_branch):
        score(state, state.branch[space], config.space[space], FROM_BRANCH, log)
    if config.branch_prizes:
        pay_prizes(
            state, state.branch, state.on_branch, config.branch_prizes, config.branch_shares_ties, FROM_BRANCH, log
        )


@jitable
def branch_prize(config: RuleConfig, state: State, seat: int, more: int) -> int:
    """Returns what the seat would win by the branch's majority if it had `more` bees there, and the game then ended."""
    return prize_of(state.branch, state.on_branch, config.branch_prizes, config.branch_shares_ties, seat, more)


@jitable
def space_points(config: RuleConfig, state: State, seat: int) -> int:
    """Returns what the seat's spaces on the branch are worth."""
    points = 0
    for space in range(state.on_branch):
        if state.branch[space] == seat:
            points += config.space[space]
    return points
