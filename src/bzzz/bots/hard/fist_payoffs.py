"""Each seat's payoff from the fists, for every sum of tokens that can be played."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.fist_forecast import kept_value
from bzzz.bots.hard.playout import UNFORCED, Playout, play_out
from bzzz.bots.hard.regret_matching import FistGame, solve
from bzzz.bots.hard.yield_table import OUTCOMES, outcome_of, pollen_at
from bzzz.bots.runtime.records import copy_into, nested
from bzzz.rules import Move, RuleConfig, State, bitset, determinize, jitable, token_group
from bzzz.rules.constants import OVER
from bzzz.rules.fists import resolve_flowers
from bzzz.rules.rng import derive
from bzzz.rules.state import zeros
from bzzz.rules.what_if import reopen_fists

_CACHE_SLOTS: Final = 1 << 10
_WIN: Final = 4.0  # in trips, beside the lead itself
_EFFORT: Final = 2_000  # for each simulation of the budget
_LEAST_EFFORT: Final = 400_000


@dataclass(slots=True)
class FistPayoffs:
    game: FistGame = nested(FistGame)
    # Many outcomes pay the same, and are played out once.
    key: list[int] = zeros(_CACHE_SLOTS)
    example: list[int] = zeros(_CACHE_SLOTS)


@jitable
def solve_fists(config: RuleConfig, state: State, playout: Playout, payoffs: FistPayoffs, budget: int) -> None:
    """Leaves every seat's mixed strategy in `payoffs.game`."""
    game, table = payoffs.game, playout.table
    game.players = state.players
    for seat in range(state.players):
        hand, first = state.hand[seat], game.first[seat]
        game.first[seat + 1] = first + token_group.count_parts(hand)
        for index in range(token_group.count_parts(hand)):
            fist = token_group.nth_part(hand, index)
            game.outcome[first + index] = outcome_of(table, fist)
            game.own[first + index] = kept_value(table, hand - fist)
    _find_payoffs(config, state, playout, payoffs)
    solve(game, max(_LEAST_EFFORT, _EFFORT * budget))


@jitable
def _find_payoffs(config: RuleConfig, state: State, playout: Playout, payoffs: FistPayoffs) -> None:
    payoff, evaluation, occupied = payoffs.game.payoff, playout.evaluation, 0
    for seat in range(state.players):
        occupied |= state.flowers[seat]
    for slot in range(_CACHE_SLOTS):
        payoffs.key[slot] = -1
    for outcome in range(playout.table.outcomes):
        key, places = 0, occupied
        while places:
            points = pollen_at(playout.table, bitset.nth(places, 0), outcome) / playout.table.point
            key = derive(key, int(points + 0.5))
            places &= places - 1
        slot = key % _CACHE_SLOTS
        if payoffs.key[slot] != key:
            payoffs.key[slot], payoffs.example[slot] = key, outcome
            _play_end_of_day(config, state, playout, token_group.nth_part(config.tokens, outcome))
            win = _WIN if playout.state.step == OVER else _WIN / 2
            for seat in range(state.players):
                payoff[seat * OUTCOMES + outcome] = evaluation.lead[seat] + win * evaluation.chance[seat]
        for seat in range(state.players):
            payoff[seat * OUTCOMES + outcome] = payoff[seat * OUTCOMES + payoffs.example[slot]]


@jitable
def _play_end_of_day(config: RuleConfig, state: State, playout: Playout, played: int) -> None:
    """As if these tokens had been played, but at no cost to anyone: `kept_value` counts that."""
    trial = playout.state
    copy_into(trial, state)
    playout.rng.seed = 0
    reopen_fists(trial)
    determinize(config, trial, playout.secrets, playout.rng)
    resolve_flowers(config, trial, played, None)
    play_out(config, playout, Move(UNFORCED, 0, 0, 0), 0)
