"""The moves worth searching, each with what the policy thinks of it."""

from typing import Final

from bzzz.bots.hard.bargaining import TRIES, ask_for, passing_worth, promise, rivals_of, whim
from bzzz.bots.hard.plans import start_plans
from bzzz.bots.hard.playout import Playout, list_targets
from bzzz.bots.hard.shares import find_rows, group_worth
from bzzz.bots.memory import overwrite
from bzzz.bots.shortlist import Shortlist, add_new, keep_best
from bzzz.rules import Move, Rng, RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import ASSIGN, CHOOSE, HIVE, LEAVE, RESPOND, TOKENS, WORK
from bzzz.rules.legal import group_move

_HOPELESS: Final = 0.8  # trips behind the best


@jitable
def list_candidates(config: RuleConfig, state: State, playout: Playout, moves: Shortlist, most: int, rng: Rng) -> None:
    seat, step, shares = state.turn, state.step, playout.shares
    moves.size = 0
    if step == WORK or step == LEAVE:
        overwrite(playout.state, state)
        start_plans(state, playout.survey, playout.plans)
        list_targets(config, playout, seat, True)
        overwrite(moves, playout.options)
        keep_best(moves, max(4, most // 3))
        if step == LEAVE and state.flowers[seat] & state.paying:
            # Going home first lets the others show their hand at the comb.
            add_new(moves, Move(LEAVE, seat, bitset.nth(state.flowers[seat] & state.paying, 0), HIVE), moves.worth[0])
    elif step == ASSIGN:
        for die in range(2):
            add_new(moves, Move(ASSIGN, seat, state.dice[die], state.dice[1 - die]), 0.0)
    else:
        find_rows(config, state, playout.survey, shares)
        if step == CHOOSE:
            for pile in range(2):
                worth = group_worth(shares, seat, state.sky - state.offer if pile else state.offer)
                add_new(moves, Move(CHOOSE, seat, pile, 0), worth)
        else:
            _list_groups(state, playout, moves, most, rng)
    keep_best(moves, most)
    while moves.worth[moves.size - 1] < moves.worth[0] - _HOPELESS - most / 40:
        moves.size -= 1


@jitable
def _list_groups(state: State, playout: Playout, moves: Shortlist, most: int, rng: Rng) -> None:
    seat, shares, rivals = state.turn, playout.shares, rivals_of(state)
    if state.step == RESPOND:
        add_new(moves, group_move(state, seat, state.offer), passing_worth(state, shares))
        for token in range(TOKENS):
            if token_group.count(state.offer, token):
                group = state.offer - token_group.of(token, 1)
                add_new(moves, group_move(state, seat, group), promise(state, shares, rivals, group, 0.2))
    for _ in range(most // 4 if state.step == RESPOND else 2 * most):
        group = ask_for(state, shares, 0.1 + 0.5 * whim(rng), 2 * TRIES, rng)
        add_new(moves, group_move(state, seat, group), promise(state, shares, rivals, group, 0.2))
