"""What is at stake in the fists, for every sum of tokens that can be played."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.equilibrium import Contest, solve
from bzzz.bots.hard.plans import kept_worth
from bzzz.bots.hard.playout import UNFORCED, Playout, play_out
from bzzz.bots.hard.survey import OUTCOMES, outcome_of, pollen_at
from bzzz.bots.memory import overwrite, part
from bzzz.rules import Move, RuleConfig, State, apply, bitset, determinize, jitable, token_group
from bzzz.rules.constants import FIST, OVER
from bzzz.rules.rng import derive
from bzzz.rules.state import zeros

_REMEMBERED: Final = 1 << 10
_WIN: Final = 4.0  # in trips, beside the lead itself
_EFFORT: Final = 2_000  # for each simulation of the budget
_LEAST_EFFORT: Final = 400_000


@dataclass(slots=True)
class Stakes:
    contest: Contest = part(Contest)
    # Many outcomes pay the same, and are played out once.
    harvest: list[int] = zeros(_REMEMBERED)
    example: list[int] = zeros(_REMEMBERED)


@jitable
def mix_fists(config: RuleConfig, state: State, playout: Playout, stakes: Stakes, budget: int) -> None:
    """Leaves every seat's mixed strategy in `stakes.contest`."""
    contest, survey = stakes.contest, playout.survey
    contest.players = state.players
    for seat in range(state.players):
        hand, first = state.hand[seat], contest.first[seat]
        contest.first[seat + 1] = first + token_group.count_parts(hand)
        for index in range(token_group.count_parts(hand)):
            fist = token_group.nth_part(hand, index)
            contest.outcome[first + index] = outcome_of(survey, fist)
            contest.own[first + index] = kept_worth(survey, hand - fist)
    _find_payoffs(config, state, playout, stakes)
    solve(contest, max(_LEAST_EFFORT, _EFFORT * budget))


@jitable
def _find_payoffs(config: RuleConfig, state: State, playout: Playout, stakes: Stakes) -> None:
    payoff, standing, occupied = stakes.contest.payoff, playout.standing, 0
    for seat in range(state.players):
        occupied |= state.flowers[seat]
    for slot in range(_REMEMBERED):
        stakes.harvest[slot] = -1
    for outcome in range(playout.survey.outcomes):
        harvest, places = 0, occupied
        while places:
            points = pollen_at(playout.survey, bitset.nth(places, 0), outcome) / playout.survey.point
            harvest = derive(harvest, int(points + 0.5))
            places &= places - 1
        slot = harvest % _REMEMBERED
        if stakes.harvest[slot] != harvest:
            stakes.harvest[slot], stakes.example[slot] = harvest, outcome
            _play_evening(config, state, playout, token_group.nth_part(config.tokens, outcome))
            win = _WIN if playout.state.step == OVER else _WIN / 2
            for seat in range(state.players):
                payoff[seat * OUTCOMES + outcome] = standing.lead[seat] + win * standing.chance[seat]
        for seat in range(state.players):
            payoff[seat * OUTCOMES + outcome] = payoff[seat * OUTCOMES + stakes.example[slot]]


@jitable
def _play_evening(config: RuleConfig, state: State, playout: Playout, played: int) -> None:
    """As if these tokens had been played, but at no cost to anyone: `kept_worth` counts that."""
    trial = playout.state
    overwrite(trial, state)
    playout.luck.seed = 0
    trial.done = 0
    determinize(config, trial, playout.secrets, playout.luck)
    trial.done = bitset.first(state.players) - 1
    trial.hand[0] += played
    apply(config, trial, playout.secrets, Move(FIST, 0, played, 0), None)
    trial.sky = 0
    play_out(config, playout, Move(UNFORCED, 0, 0, 0), 0)
