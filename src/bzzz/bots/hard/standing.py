"""Who is ahead between two rounds, and how likely each seat is to win."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.gauges import bees_of, branch_points, comb_prize, growth, rounds_after
from bzzz.bots.hard.net import Net, judge, prime, squashed
from bzzz.bots.hard.survey import COUNTS, Survey
from bzzz.bots.memory import overwrite, part, reals
from bzzz.rules import Numbers, State, groups, jitable
from bzzz.rules.comb import bees_in_comb
from bzzz.rules.words import COLOURS, MAX_PLAYERS, OVER
from bzzz.rules.yields import yield_at

# A game that ends in a playout is not quite decided, since the playout may have misjudged a point or two.
_SHARPNESS_AT_THE_END: Final = 5.0
# So that a game that is won or lost is still played well.
FOR_POINTS: Final = 0.03


@dataclass(slots=True)
class Standing:
    future: Net = part(Net)  # what a seat will still gain
    certainty: Net = part(Net)  # how much a lead counts
    lead: list[float] = reals(MAX_PLAYERS)  # over the mean of the other seats
    chance: list[float] = reals(MAX_PLAYERS)
    sharpness: float = 0.0
    rounds: float = 0.0
    supposed: State = part(State)


@jitable
def banked(numbers: Numbers, state: State, survey: Survey, seat: int) -> float:
    return (state.score[seat] + (0 if state.step == OVER else branch_points(numbers, state, seat))) * survey.point


@jitable
def look_ahead(numbers: Numbers, state: State, survey: Survey, standing: Standing) -> None:
    """Comes before `future_of`."""
    rounds = standing.rounds = rounds_after(numbers, state) + 1
    room = numbers.spaces - state.on_branch
    situation = (
        2 / state.players,
        1 / rounds,
        squashed(rounds / 4),
        1 / (1 + numbers.max_rounds - state.round),
        squashed(state.deck / numbers.face_up / 2),
        1.0 * (state.deck < numbers.face_up),
        squashed(survey.workers / 2),
        squashed(survey.workers * state.players / (numbers.fixed + numbers.face_up)),
        squashed(numbers.bees[state.players] / 4),
        squashed(survey.comb_rate),
        state.in_comb / numbers.cells,
        1 / (numbers.cells - state.in_comb),
        squashed(numbers.space[state.on_branch] * survey.point) if room else 0.0,
        squashed(room / state.players),
        min(survey.point * 4, 2.0),
        squashed(survey.tokens / 20),
    )
    prime(standing.future, situation)
    prime(standing.certainty, situation)


@jitable
def future_of(numbers: Numbers, state: State, survey: Survey, standing: Standing, seat: int) -> float:
    hand = state.hand[seat]
    held = control = largest = waiting = reach = best = within = cards = 0.0
    for colour in range(COLOURS):
        count, total = groups.count(hand, colour), max(1, groups.count(numbers.tokens, colour))
        sky, row = groups.count(state.sky, colour), colour * COUNTS
        held += count
        control += count * count / (total * total)
        largest = max(largest, count / total)
        waiting += count * sky / (total * total)
        reach += survey.fixed[row + count] - survey.fixed[row]
        best = max(best, survey.fixed[row + count])
        within += (survey.fixed[row + count + sky] - survey.fixed[row + count]) * count / total
    for place in range(numbers.fixed, numbers.fixed + numbers.face_up):
        cards += (yield_at(numbers, state, place, hand) - yield_at(numbers, state, place, 0)) * survey.point
    bees, in_comb, workers = bees_of(state, seat), bees_in_comb(state, seat), state.workers[seat]
    order = (seat - state.queen + state.players) % state.players
    option = (
        3 * held / survey.tokens,
        control,
        largest,
        2 * waiting,
        squashed(reach),
        squashed(best),
        squashed(within),
        squashed(cards),
        squashed((bees + in_comb) / 3),
        squashed(bees / (survey.workers + 1)),
        2 / (1 + bees),
        squashed(standing.rounds / 2) / (1 + bees + in_comb),
        squashed(standing.rounds / 4) * min(bees + in_comb / 2, 2 * survey.workers + 1) / 2,
        squashed(min(workers, state.hive[seat]) / 2),
        squashed(workers / 4),
        squashed(state.puddle[seat] / 2),
        2 * in_comb / numbers.cells,
        squashed(comb_prize(numbers, state, seat, 0) * survey.point),
        squashed(comb_prize(numbers, state, seat, 1) * survey.point),
        1.0 * (order == 0),
        1.0 * (order == state.players - 1),
        order / state.players,
    )
    return judge(standing.future, 0, option)


@jitable
def find_leads(numbers: Numbers, state: State, survey: Survey, standing: Standing) -> None:
    if state.step != OVER:
        look_ahead(numbers, state, survey, standing)
    total = 0.0
    for seat in range(state.players):
        future = 0.0 if state.step == OVER else future_of(numbers, state, survey, standing, seat)
        standing.lead[seat] = banked(numbers, state, survey, seat) + future
        total += standing.lead[seat]
    for seat in range(state.players):
        standing.lead[seat] -= (total - standing.lead[seat]) / (state.players - 1)


@jitable
def weigh(numbers: Numbers, state: State, survey: Survey, standing: Standing) -> None:
    """Sets every seat's lead and chance."""
    find_leads(numbers, state, survey, standing)
    highest = total = 0.0
    for seat in range(state.players):
        highest = max(highest, standing.lead[seat])
    standing.sharpness = _SHARPNESS_AT_THE_END
    if state.step != OVER:
        doubt = sqrt(standing.rounds)
        standing.sharpness = max(0.03, judge(standing.certainty, 0, (1 / doubt, squashed(highest / doubt))))
    for seat in range(state.players):
        standing.chance[seat] = growth((standing.lead[seat] - highest) * standing.sharpness)
        total += standing.chance[seat]
    for seat in range(state.players):
        standing.chance[seat] /= total


@jitable
def utility(standing: Standing, seat: int) -> float:
    return standing.chance[seat] + FOR_POINTS * standing.lead[seat]


@jitable
def price_keeping(numbers: Numbers, state: State, survey: Survey, standing: Standing) -> None:
    """Asks the evaluation what kept tokens and a bee in the puddle are worth, for the playouts' quick sums."""
    supposed, matters = standing.supposed, min(1.0, 1.5 * survey.rounds)
    overwrite(supposed, state)
    supposed.queen = 1
    for seat in range(state.players):
        supposed.hive[seat] = max(1, bees_of(state, seat))
        supposed.hand[seat] = supposed.flowers[seat] = supposed.puddle[seat] = supposed.workers[seat] = 0
    none = 0.0
    for colour in range(COLOURS):
        for count in range(groups.count(numbers.tokens, colour) + 1):
            supposed.hand[0] = groups.of(colour, count)
            supposed.sky = numbers.tokens - supposed.hand[0]
            find_leads(numbers, supposed, survey, standing)
            if count == 0:
                none = standing.lead[0]
            survey.kept[colour * COUNTS + count] = (standing.lead[0] - none) * matters
    supposed.hand[0], supposed.sky, supposed.puddle[0] = 0, numbers.tokens, 1
    supposed.hive[0] -= 1
    find_leads(numbers, supposed, survey, standing)
    survey.consolation = (standing.lead[0] - none) * matters
