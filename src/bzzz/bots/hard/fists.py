"""What is at stake in the fists, for every sum of tokens that can be played."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.equilibrium import Contest, exploitability, solve
from bzzz.bots.hard.plans import kept_worth
from bzzz.bots.hard.playout import UNFORCED, Playout, play_out
from bzzz.bots.hard.survey import OUTCOMES, outcome_of, pollen_at
from bzzz.bots.memory import overwrite, part, reals
from bzzz.rules import Move, Numbers, State, apply, groups, jitable, sets
from bzzz.rules.chance import imagine
from bzzz.rules.state import zeros
from bzzz.rules.streams import derive
from bzzz.rules.words import FIST, MAX_PLAYERS, OVER

_REMEMBERED: Final = 1 << 10
_WIN: Final = 4.0  # trips
_EFFORT: Final = 2_000  # for each simulation of the budget
_LEAST_EFFORT: Final = 400_000
# In points of this round's margin: the most that a seat may leave on the table, in the mean, for what comes later.
_PATIENCE: Final = 0.4
_RETREATS: Final = 5


@dataclass(slots=True)
class Stakes:
    contest: Contest = part(Contest)
    margin: list[float] = reals(MAX_PLAYERS * OUTCOMES)  # in pollen, over the mean of the others
    later: list[float] = reals(MAX_PLAYERS * OUTCOMES)  # all else that follows from it
    # Many outcomes pay the same, and are played out once.
    harvest: list[int] = zeros(_REMEMBERED)
    example: list[int] = zeros(_REMEMBERED)
    k: list[float] = reals(4)


@jitable
def mix_fists(numbers: Numbers, state: State, playout: Playout, stakes: Stakes, budget: int) -> None:
    """Leaves every seat's mixed strategy in `stakes.contest`."""
    contest, survey = stakes.contest, playout.survey
    contest.players = state.players
    for seat in range(state.players):
        contest.first[seat + 1] = contest.first[seat] + groups.count_parts(state.hand[seat])
        for index in range(groups.count_parts(state.hand[seat])):
            contest.outcome[contest.first[seat] + index] = outcome_of(survey, groups.nth_part(state.hand[seat], index))
    _find_stakes(numbers, state, playout, stakes)
    for seat in range(state.players):
        for index in range(seat * OUTCOMES, seat * OUTCOMES + survey.outcomes):
            contest.payoff[index] = (
                stakes.margin[index] + (stakes.k[0] if survey.rounds else stakes.k[2]) * stakes.later[index]
            )
        hand = state.hand[seat]
        for index in range(groups.count_parts(hand)):
            kept = kept_worth(survey, hand - groups.nth_part(hand, index))
            contest.own[contest.first[seat] + index] = stakes.k[1] * kept
    solve(contest, max(_LEAST_EFFORT, _EFFORT * budget))


@jitable
def _find_stakes(numbers: Numbers, state: State, playout: Playout, stakes: Stakes) -> None:
    for slot in range(_REMEMBERED):
        stakes.harvest[slot] = -1
    for outcome in range(playout.survey.outcomes):
        harvest, total = 0, 0.0
        for seat in range(state.players):
            pollen, places = 0.0, state.flowers[seat]
            while places:
                paid = pollen_at(playout.survey, sets.nth(places, 0), outcome)
                pollen, harvest = pollen + paid, derive(harvest, int(paid / playout.survey.point + 0.5))
                places &= places - 1
            stakes.margin[seat * OUTCOMES + outcome] = pollen
            total += pollen
        slot = harvest % _REMEMBERED
        known = stakes.harvest[slot] == harvest
        if not known:
            stakes.harvest[slot], stakes.example[slot] = harvest, outcome
            _play_evening(numbers, state, playout, groups.nth_part(numbers.tokens, outcome))
        for seat in range(state.players):
            index = seat * OUTCOMES + outcome
            stakes.margin[index] -= (total - stakes.margin[index]) / (state.players - 1)
            if known:
                stakes.later[index] = stakes.later[seat * OUTCOMES + stakes.example[slot]]
            else:
                won = playout.standing.chance[seat] * (_WIN if playout.state.step == OVER else _WIN / 2)
                stakes.later[index] = playout.standing.lead[seat] + won - stakes.margin[index]


@jitable
def _play_evening(numbers: Numbers, state: State, playout: Playout, played: int) -> None:
    """As if these tokens had been played, but at no cost to anyone: `kept_worth` counts that."""
    trial = playout.state
    overwrite(trial, state)
    playout.luck.seed = 0
    trial.step = OVER  # so that no fist is imagined
    imagine(numbers, trial, playout.secrets, playout.luck)
    trial.step, trial.done = FIST, sets.first(state.players) - 1
    trial.hand[0] += played
    apply(numbers, trial, playout.secrets, Move(FIST, 0, played, 0), None)
    trial.sky = 0
    play_out(numbers, playout, Move(UNFORCED, 0, 0, 0), 0)
