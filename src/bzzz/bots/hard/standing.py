"""Who is ahead between two rounds, and how likely each seat is to win."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.gauges import bees_of, branch_points, comb_prize, growth, rounds_after
from bzzz.bots.hard.net import Net, judge, prime, squashed
from bzzz.bots.hard.survey import COUNTS, Survey
from bzzz.bots.memory import overwrite, part, reals
from bzzz.rules import RuleConfig, State, jitable, token_group
from bzzz.rules.comb import bees_in_comb
from bzzz.rules.constants import COLOURS, MAX_PLAYERS, OVER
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
def banked(config: RuleConfig, state: State, survey: Survey, seat: int) -> float:
    return (state.score[seat] + (0 if state.step == OVER else branch_points(config, state, seat))) * survey.point


@jitable
def look_ahead(config: RuleConfig, state: State, survey: Survey, standing: Standing) -> None:
    """Comes before `future_of`."""
    rounds = standing.rounds = rounds_after(config, state) + 1
    room = config.spaces - state.on_branch
    situation = (
        2 / state.players,
        1 / rounds,
        squashed(rounds / 4),
        1 / (1 + config.max_rounds - state.round),
        squashed(state.deck / config.face_up / 2),
        1.0 * (state.deck < config.face_up),
        squashed(survey.workers / 2),
        squashed(survey.workers * state.players / (config.fixed + config.face_up)),
        squashed(config.bees[state.players] / 4),
        squashed(survey.comb_rate),
        state.in_comb / config.cells,
        1 / (config.cells - state.in_comb),
        squashed(config.space[state.on_branch] * survey.point) if room else 0.0,
        squashed(room / state.players),
        min(survey.point * 4, 2.0),
        squashed(survey.tokens / 20),
    )
    prime(standing.future, situation)
    prime(standing.certainty, situation)


@jitable
def future_of(config: RuleConfig, state: State, survey: Survey, standing: Standing, seat: int) -> float:
    hand = state.hand[seat]
    held = control = largest = waiting = reach = best = within = cards = 0.0
    for colour in range(COLOURS):
        count, total = token_group.count(hand, colour), max(1, token_group.count(config.tokens, colour))
        sky, row = token_group.count(state.sky, colour), colour * COUNTS
        held += count
        control += count * count / (total * total)
        largest = max(largest, count / total)
        waiting += count * sky / (total * total)
        reach += survey.fixed[row + count] - survey.fixed[row]
        best = max(best, survey.fixed[row + count])
        within += (survey.fixed[row + count + sky] - survey.fixed[row + count]) * count / total
    for place in range(config.fixed, config.fixed + config.face_up):
        cards += (yield_at(config, state, place, hand) - yield_at(config, state, place, 0)) * survey.point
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
        2 * in_comb / config.cells,
        squashed(comb_prize(config, state, seat, 0) * survey.point),
        squashed(comb_prize(config, state, seat, 1) * survey.point),
        1.0 * (order == 0),
        1.0 * (order == state.players - 1),
        order / state.players,
    )
    return judge(standing.future, 0, option)


@jitable
def find_leads(config: RuleConfig, state: State, survey: Survey, standing: Standing) -> None:
    if state.step != OVER:
        look_ahead(config, state, survey, standing)
    total = 0.0
    for seat in range(state.players):
        future = 0.0 if state.step == OVER else future_of(config, state, survey, standing, seat)
        standing.lead[seat] = banked(config, state, survey, seat) + future
        total += standing.lead[seat]
    for seat in range(state.players):
        standing.lead[seat] -= (total - standing.lead[seat]) / (state.players - 1)


@jitable
def weigh(config: RuleConfig, state: State, survey: Survey, standing: Standing) -> None:
    """Sets every seat's lead and chance."""
    find_leads(config, state, survey, standing)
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
def price_keeping(config: RuleConfig, state: State, survey: Survey, standing: Standing) -> None:
    """Asks the evaluation what kept tokens and a bee in the puddle are worth, for the playouts' quick sums."""
    supposed, matters = standing.supposed, min(1.0, 1.5 * survey.rounds)
    overwrite(supposed, state)
    supposed.queen = 1
    for seat in range(state.players):
        supposed.hive[seat] = max(1, bees_of(state, seat))
        supposed.hand[seat] = supposed.flowers[seat] = supposed.puddle[seat] = supposed.workers[seat] = 0
    none = 0.0
    for colour in range(COLOURS):
        for count in range(token_group.count(config.tokens, colour) + 1):
            supposed.hand[0] = token_group.of(colour, count)
            supposed.sky = config.tokens - supposed.hand[0]
            find_leads(config, supposed, survey, standing)
            if count == 0:
                none = standing.lead[0]
            survey.kept[colour * COUNTS + count] = (standing.lead[0] - none) * matters
    supposed.hand[0], supposed.sky, supposed.puddle[0] = 0, config.tokens, 1
    supposed.hive[0] -= 1
    find_leads(config, supposed, survey, standing)
    survey.consolation = (standing.lead[0] - none) * matters
