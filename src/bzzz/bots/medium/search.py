"""Flat Monte Carlo: the candidates share their random numbers, and the worse half is dropped until one is left."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy import policy as easy
from bzzz.bots.easy.bees import good_fist
from bzzz.bots.easy.prices import Prices, bee_price, comb_stake, set_prices
from bzzz.bots.easy.shares import even_share, gather, group_value
from bzzz.bots.heuristics import approx_exp, bees_of, branch_stake
from bzzz.bots.move_list import ScoredMoves, add_new, halvings, keep_best, move_at
from bzzz.bots.runtime.records import copy_into, floats, nested
from bzzz.rules import Move, Rng, RuleConfig, Secrets, State, apply, bitset, determinize, jitable, nth_move, token_group
from bzzz.rules.constants import (
    ALL_COLOURS,
    CUT,
    FIST,
    LEAVE,
    MAX_PLAYERS,
    OVER,
    PROPOSE,
    RESPOND,
    ROLL,
    TOKENS,
    WORK,
    WORKERS,
)
from bzzz.rules.legal import count_moves, group_move
from bzzz.rules.rng import below, bits, derive, random_part, uniform
from bzzz.rules.turn_order import not_done
from bzzz.rules.what_if import reopen_fists
from bzzz.rules.yields import total_of

_GROUPS: Final = 12
_PLACES: Final = 6


@dataclass(slots=True)
class Workspace:
    heuristic: easy.Workspace = nested(easy.Workspace)
    moves: ScoredMoves = nested(ScoredMoves)
    trial: State = nested(State)
    secrets: Secrets = nested(Secrets)
    rng: Rng = nested(Rng)
    value: list[float] = floats(MAX_PLAYERS)


def choose_move(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int) -> Move:
    moves = workspace.moves
    set_prices(config, state, workspace.heuristic.prices)
    _list_candidates(config, state, seat, rng, workspace)
    stages = halvings(moves.size)
    # Two moves are told apart sooner than twelve.
    budget = min(budget, budget * moves.size // 6)
    for _ in range(stages):
        for _ in range(max(1, budget // (stages * moves.size))):
            determinize(config, state, workspace.secrets, rng)
            seed = bits(rng)
            for index in range(moves.size):
                _play_out(config, state, move_at(moves, index, seat), seed, workspace)
                moves.value[index] += _evaluate(config, workspace.trial, seat, workspace)
        keep_best(moves, (moves.size + 1) // 2)
    return move_at(moves, 0, seat)


@jitable
def _list_candidates(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace) -> None:
    moves, prices, step = workspace.moves, workspace.heuristic.prices, state.step
    moves.size = 0
    add_new(moves, easy.heuristic_move(config, state, seat, rng, workspace.heuristic), 0.0)
    if step == WORK or step == LEAVE:
        keep_best(workspace.heuristic.moves, _PLACES)
        for index in range(workspace.heuristic.moves.size):
            add_new(moves, move_at(workspace.heuristic.moves, index, seat), 0.0)
    elif step == PROPOSE or step == CUT:
        share = even_share(state, prices, seat)
        workers = token_group.count(state.sky, WORKERS) // bitset.size(not_done(state))
        for _ in range(_GROUPS - 1):
            target = share * (0.9 + 0.3 * uniform(rng))
            group = gather(state, prices, seat, target, max(0, workers - 1 + below(rng, 4)), rng)
            add_new(moves, group_move(state, seat, group), 0.0)
    elif step == RESPOND:
        add_new(moves, group_move(state, seat, state.offer), 0.0)
        least = 0.6 * even_share(state, prices, seat)
        for token in range(TOKENS):
            for count in range(1, min(2, token_group.count(state.offer, token)) + 1):
                remains = state.offer - token_group.of(token, count)
                if group_value(state, prices, seat, remains) > least * (0.4 + 0.6 * count):
                    add_new(moves, group_move(state, seat, remains), 0.0)
    elif step == FIST:
        for fist in (0, state.hand[seat], random_part(rng, state.hand[seat])):
            add_new(moves, group_move(state, seat, fist), 0.0)
            add_new(moves, group_move(state, seat, good_fist(config, state, prices, seat, rng)), 0.0)
    else:
        for index in range(count_moves(config, state, seat)):
            add_new(moves, nth_move(config, state, seat, index), 0.0)


@jitable
def _play_out(config: RuleConfig, state: State, move: Move, seed: int, workspace: Workspace) -> None:
    trial = workspace.trial
    copy_into(trial, state)
    if trial.step == FIST:
        reopen_fists(trial)  # the fists already closed are unknown, so they are imagined like the rest
    while True:
        apply(config, trial, workspace.secrets, move, None)
        if trial.step == ROLL or trial.step == OVER:
            return
        workspace.rng.seed = derive(seed, trial.step * MAX_PLAYERS + trial.turn)
        move = easy.heuristic_move(config, trial, trial.turn, workspace.rng, workspace.heuristic)


@jitable
def _assets(config: RuleConfig, state: State, prices: Prices, seat: int) -> float:
    """All that the seat has besides its score."""
    bees = bees_of(state, seat)
    value = branch_stake(config, state, prices.rounds, seat) + 0.6 * comb_stake(config, state, prices, seat, 0)
    value += 2.4 * prices.kept_worker * (min(state.workers[seat], state.hive[seat]) + state.puddle[seat])
    value += 0.75 * prices.kept_token * total_of(state.hand[seat], ALL_COLOURS)
    for cell in range(state.in_comb):
        bees += state.comb[cell] == seat
    for count in range(bees):
        value += 0.5 * bee_price(prices, count + 1)
    return value


@jitable
def _evaluate(config: RuleConfig, state: State, seat: int, workspace: Workspace) -> float:
    """The chance of winning, roughly, and a little for points so that a game won or lost is still played well."""
    prices, over = workspace.heuristic.prices, state.step == OVER
    highest, total = 0.0, 0.0
    for other in range(state.players):
        workspace.value[other] = state.score[other] + (0.0 if over else _assets(config, state, prices, other))
        highest, total = max(highest, workspace.value[other]), total + workspace.value[other]
    spread, odds = prices.trip * (0.3 if over else 0.7 + 0.2 * prices.rounds), 0.0
    for other in range(state.players):
        odds += approx_exp((workspace.value[other] - highest) / spread)
    lead = (workspace.value[seat] - total / state.players) / prices.trip
    return approx_exp((workspace.value[seat] - highest) / spread) / odds + 0.1 * lead
