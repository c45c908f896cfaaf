"""The value function: who is ahead between two rounds, and how likely each seat is to win."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.hard.network import Net, forward, set_context, soft_clip
from bzzz.bots.hard.yield_table import COUNTS, YieldTable
from bzzz.bots.heuristics import (
    approx_exp,
    bees_of,
    branch_gain,
    branch_stake,
    comb_room,
    comb_size,
    paid_unfinished,
    rounds_after,
)
from bzzz.bots.runtime.records import copy_into, floats, nested
from bzzz.rules import RuleConfig, State, jitable, token_group
from bzzz.rules.comb import bees_in_comb, comb_prize, present_comb
from bzzz.rules.constants import COLOURS, MAX_PLAYERS, OVER, PUDDLE
from bzzz.rules.places import arrive
from bzzz.rules.what_if import suppose_all_home, suppose_kept
from bzzz.rules.yields import yield_at

# A game that ends in a playout is not quite decided, since the playout may have misjudged a point or two.
_FINAL_INVERSE_TEMPERATURE: Final = 5.0
# So that a game that is won or lost is still played well.
LEAD_WEIGHT: Final = 0.03


@dataclass(slots=True)
class Evaluation:
    value_net: Net = nested(Net)  # what a seat will still gain
    temperature_net: Net = nested(Net)  # how much a lead counts: the softmax's inverse temperature
    lead: list[float] = floats(MAX_PLAYERS)  # over the mean of the other seats
    chance: list[float] = floats(MAX_PLAYERS)
    inverse_temperature: float = 0.0
    rounds: float = 0.0
    scratch: State = nested(State)


@jitable
def banked(config: RuleConfig, state: State, table: YieldTable, seat: int) -> float:
    """The seat's score, and what the end of the game will add to it for the bees as they stand."""
    points = float(state.score[seat])
    if state.step != OVER:
        points += branch_stake(config, state, table.rounds, seat)
        if config.unfinished_pays:
            points += paid_unfinished(config, table.rounds) * comb_prize(config, state, seat, 0)
    return points * table.point


@jitable
def set_value_context(config: RuleConfig, state: State, table: YieldTable, evaluation: Evaluation) -> None:
    """Comes before `future_value`."""
    rounds = evaluation.rounds = rounds_after(config, state) + 1
    room = config.spaces - state.on_branch
    context = (
        2 / state.players,
        1 / rounds,
        soft_clip(rounds / 4),
        1 / (1 + config.max_rounds - state.round),
        soft_clip(state.deck / config.face_up / 2),
        1.0 * (state.deck < config.face_up),
        soft_clip(table.workers / 2),
        soft_clip(table.workers * state.players / (config.fixed + config.face_up)),
        soft_clip(config.bees[state.players] / 4),
        soft_clip(table.comb_rate[present_comb(config, state)]),
        state.in_comb / comb_size(config, state),
        1 / comb_room(config, state),
        soft_clip(branch_gain(config, state, table.rounds, state.queen) * table.point),
        soft_clip(room / state.players),
        min(table.point * 4, 2.0),
        soft_clip(table.tokens / 20),
    )
    set_context(evaluation.value_net, context)
    set_context(evaluation.temperature_net, context)


@jitable
def future_value(config: RuleConfig, state: State, table: YieldTable, evaluation: Evaluation, seat: int) -> float:
    hand = state.hand[seat]
    held = control = largest = waiting = reach = best = within = cards = 0.0
    for colour in range(COLOURS):
        count, total = token_group.count(hand, colour), max(1, token_group.count(config.tokens, colour))
        sky, row = token_group.count(state.sky, colour), colour * COUNTS
        held += count
        control += count * count / (total * total)
        largest = max(largest, count / total)
        waiting += count * sky / (total * total)
        reach += table.fixed[row + count] - table.fixed[row]
        best = max(best, table.fixed[row + count])
        within += (table.fixed[row + count + sky] - table.fixed[row + count]) * count / total
    for place in range(config.fixed, config.fixed + config.face_up):
        cards += (yield_at(config, state, place, hand) - yield_at(config, state, place, 0)) * table.point
    bees, in_comb, workers = bees_of(state, seat), bees_in_comb(state, seat), state.workers[seat]
    order = (seat - state.queen + state.players) % state.players
    option = (
        3 * held / table.tokens,
        control,
        largest,
        2 * waiting,
        soft_clip(reach),
        soft_clip(best),
        soft_clip(within),
        soft_clip(cards),
        soft_clip((bees + in_comb) / 3),
        soft_clip(bees / (table.workers + 1)),
        2 / (1 + bees),
        soft_clip(evaluation.rounds / 2) / (1 + bees + in_comb),
        soft_clip(evaluation.rounds / 4) * min(bees + in_comb / 2, 2 * table.workers + 1) / 2,
        soft_clip(min(workers, state.hive[seat]) / 2),
        soft_clip(workers / 4),
        soft_clip(state.puddle[seat] / 2),
        2 * in_comb / comb_size(config, state),
        soft_clip(comb_prize(config, state, seat, 0) * table.point),
        soft_clip(comb_prize(config, state, seat, 1) * table.point),
        1.0 * (order == 0),
        1.0 * (order == state.players - 1),
        order / state.players,
    )
    return forward(evaluation.value_net, 0, option)


@jitable
def find_leads(config: RuleConfig, state: State, table: YieldTable, evaluation: Evaluation) -> None:
    if state.step != OVER:
        set_value_context(config, state, table, evaluation)
    total = 0.0
    for seat in range(state.players):
        future = 0.0 if state.step == OVER else future_value(config, state, table, evaluation, seat)
        evaluation.lead[seat] = banked(config, state, table, seat) + future
        total += evaluation.lead[seat]
    for seat in range(state.players):
        evaluation.lead[seat] -= (total - evaluation.lead[seat]) / (state.players - 1)


@jitable
def evaluate(config: RuleConfig, state: State, table: YieldTable, evaluation: Evaluation) -> None:
    """Sets every seat's lead and chance."""
    find_leads(config, state, table, evaluation)
    highest = total = 0.0
    for seat in range(state.players):
        highest = max(highest, evaluation.lead[seat])
    evaluation.inverse_temperature = _FINAL_INVERSE_TEMPERATURE
    if state.step != OVER:
        spread = sqrt(evaluation.rounds)
        evaluation.inverse_temperature = max(
            0.03, forward(evaluation.temperature_net, 0, (1 / spread, soft_clip(highest / spread)))
        )
    for seat in range(state.players):
        evaluation.chance[seat] = approx_exp((evaluation.lead[seat] - highest) * evaluation.inverse_temperature)
        total += evaluation.chance[seat]
    for seat in range(state.players):
        evaluation.chance[seat] /= total


@jitable
def utility(evaluation: Evaluation, seat: int) -> float:
    return evaluation.chance[seat] + LEAD_WEIGHT * evaluation.lead[seat]


@jitable
def value_kept_tokens(config: RuleConfig, state: State, table: YieldTable, evaluation: Evaluation) -> None:
    """Asks the evaluation what kept tokens and a bee in the puddle are worth, for the playouts' quick sums."""
    scratch, matters = evaluation.scratch, min(1.0, 1.5 * table.rounds)
    copy_into(scratch, state)
    suppose_all_home(scratch, 1)
    for seat in range(state.players):
        scratch.hive[seat] = max(1, scratch.hive[seat])
    none = 0.0
    for colour in range(COLOURS):
        for count in range(token_group.count(config.tokens, colour) + 1):
            suppose_kept(config, scratch, 0, token_group.of(colour, count))
            find_leads(config, scratch, table, evaluation)
            if count == 0:
                none = evaluation.lead[0]
            table.kept[colour * COUNTS + count] = (evaluation.lead[0] - none) * matters
    suppose_kept(config, scratch, 0, 0)
    scratch.hive[0] -= 1
    arrive(config, scratch, 0, PUDDLE, None)
    find_leads(config, scratch, table, evaluation)
    table.consolation = (evaluation.lead[0] - none) * matters
