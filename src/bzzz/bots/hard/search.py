"""Sequential halving over the policy's candidates, with common random numbers."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.hard.fist_forecast import start_forecast
from bzzz.bots.hard.fist_payoffs import FistPayoffs, solve_fists
from bzzz.bots.hard.playout import UNFORCED, Playout, list_targets, play_out, prepare
from bzzz.bots.hard.regret_matching import draw
from bzzz.bots.hard.share_policy import TRIES, ask_for, noise, passing_value, proposal_score
from bzzz.bots.hard.share_values import find_rows, group_value
from bzzz.bots.hard.value import LEAD_WEIGHT, utility
from bzzz.bots.hard.weights import bundled, install
from bzzz.bots.hard.yield_table import YieldTable
from bzzz.bots.move_list import ScoredMoves, add_new, halvings, keep_best, move_at
from bzzz.bots.runtime.records import copy_into, nested
from bzzz.rules import Move, Rng, RuleConfig, State, apply, bitset, determinize, jitable, token_group
from bzzz.rules.constants import ASSIGN, CHOOSE, FIST, HIVE, LEAVE, RESPOND, TOKENS, WORK
from bzzz.rules.legal import group_move
from bzzz.rules.rng import bits
from bzzz.rules.share_out import challengers
from bzzz.rules.what_if import reopen_fists

_PRIOR_PLAYOUTS: Final = 8  # the policy's opinion of a move counts as so many playouts
_USUAL_WORK: Final = 160
# In one playout of so many the others follow rules of thumb: of two sound moves, one often punishes such play more.
_EASY_EVERY: Final = 3


@dataclass(slots=True)
class Workspace:
    moves: ScoredMoves = nested(ScoredMoves)
    playout: Playout = nested(Playout)
    payoffs: FistPayoffs = nested(FistPayoffs)


def initialise(workspace: Workspace) -> None:
    install(bundled(), workspace.playout)


def choose_move(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int) -> Move:
    moves, playout = workspace.moves, workspace.playout
    prepare_search(config, state, workspace, budget)
    if state.step == FIST:
        return Move(FIST, seat, token_group.nth_part(state.hand[seat], draw(workspace.payoffs.game, seat, rng)), 0)
    budget = _scaled_budget(config, state, playout.table, budget)
    _list_candidates(config, state, playout, moves, min(48, 4 + int(sqrt(budget) / 2)), rng)
    _search(config, state, seat, rng, workspace, budget)
    return move_at(moves, 0, seat)


@jitable
def prepare_search(config: RuleConfig, state: State, workspace: Workspace, budget: int) -> None:
    """Comes before any `try_move` from this position."""
    prepare(config, state, workspace.playout)
    if state.step == FIST:
        solve_fists(config, state, workspace.playout, workspace.payoffs, budget)


@jitable
def _scaled_budget(config: RuleConfig, state: State, table: YieldTable, budget: int) -> int:
    """A playout with many bees and many flowers counts as several simulations."""
    trips = state.players * (1 + min(table.workers, config.bees[state.players]))
    return int(budget * min(1.0, _USUAL_WORK / (trips * (config.fixed + config.face_up + config.bees[state.players]))))


@jitable
def _search(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int) -> None:
    moves, playout = workspace.moves, workspace.playout
    stages, evaluation = halvings(moves.size), playout.evaluation
    # Two moves are told apart sooner than twelve.
    budget = min(budget, budget * moves.size // 6)
    # What a trip does for the utility here, so that the policy's opinions and the playouts can be added.
    slope = LEAD_WEIGHT + 0.2 / sqrt(1 + playout.table.rounds)
    for _ in range(stages):
        repeats = budget // (stages * moves.size)
        for repeat in range(repeats):
            playout.easy_seats = ~bitset.only(seat) if repeat % _EASY_EVERY == 1 else 0
            determinize(config, state, playout.secrets, rng)
            seed = bits(rng)
            for index in range(moves.size):
                try_move(config, state, move_at(moves, index, seat), seed, workspace)
                moves.value[index] += utility(evaluation, seat) / (slope * _PRIOR_PLAYOUTS)
        keep_best(moves, (moves.size + 1) // 2)
    playout.easy_seats = 0


@jitable
def try_move(config: RuleConfig, state: State, move: Move, seed: int, workspace: Workspace) -> None:
    """One playout that begins with this move. It leaves its result in `workspace.playout.evaluation`."""
    playout = workspace.playout
    copy_into(playout.state, state)
    if state.step == FIST:
        reopen_fists(playout.state)
        playout.rng.seed = seed
        for seat in range(state.players):
            fist = token_group.nth_part(state.hand[seat], draw(workspace.payoffs.game, seat, playout.rng))
            if move.kind == FIST and move.seat == seat:
                fist = move.first
            apply(config, playout.state, playout.secrets, Move(FIST, seat, fist, 0), None)
        move = Move(UNFORCED, move.seat, 0, 0)
    play_out(config, playout, move, seed)


_PRUNE_MARGIN: Final = 0.8  # trips behind the best


@jitable
def _list_candidates(
    config: RuleConfig, state: State, playout: Playout, moves: ScoredMoves, most: int, rng: Rng
) -> None:
    seat, step, shares = state.turn, state.step, playout.shares
    moves.size = 0
    if step == WORK or step == LEAVE:
        copy_into(playout.state, state)
        start_forecast(state, playout.table, playout.forecast)
        list_targets(config, playout, seat, True)
        copy_into(moves, playout.options)
        keep_best(moves, max(4, most // 3))
        if step == LEAVE and state.flowers[seat] & state.paying:
            # Going home first lets the others show their hand at the comb.
            add_new(moves, Move(LEAVE, seat, bitset.nth(state.flowers[seat] & state.paying, 0), HIVE), moves.value[0])
    elif step == ASSIGN:
        for die in range(2):
            add_new(moves, Move(ASSIGN, seat, state.dice[die], state.dice[1 - die]), 0.0)
    else:
        find_rows(config, state, playout.table, shares)
        if step == CHOOSE:
            for pile in range(2):
                value = group_value(shares, seat, state.sky - state.offer if pile else state.offer)
                add_new(moves, Move(CHOOSE, seat, pile, 0), value)
        else:
            _list_groups(config, state, playout, moves, most, rng)
    keep_best(moves, most)
    while moves.value[moves.size - 1] < moves.value[0] - _PRUNE_MARGIN - most / 40:
        moves.size -= 1


@jitable
def _list_groups(config: RuleConfig, state: State, playout: Playout, moves: ScoredMoves, most: int, rng: Rng) -> None:
    seat, shares, rivals = state.turn, playout.shares, challengers(config, state)
    if state.step == RESPOND:
        add_new(moves, group_move(state, seat, state.offer), passing_value(config, state, shares))
        for token in range(TOKENS):
            if token_group.count(state.offer, token):
                group = state.offer - token_group.of(token, 1)
                add_new(moves, group_move(state, seat, group), proposal_score(state, shares, rivals, group, 0.2))
    for _ in range(most // 4 if state.step == RESPOND else 2 * most):
        group = ask_for(config, state, shares, 0.1 + 0.5 * noise(rng), 2 * TRIES, rng)
        add_new(moves, group_move(state, seat, group), proposal_score(state, shares, rivals, group, 0.2))
