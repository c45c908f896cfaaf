"""Defines one network over the whole public position. All seats share its weights, and so do all flowers.

`training/model.py` has the same layers for whole batches, with gradients.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np

from bzzz.bots.hard.forecast import Forecast
from bzzz.bots.hard.inputs import (
    BOARD_INPUTS,
    FLOWER_INPUTS,
    OPEN,
    OWN,
    PRESENT,
    ROWS,
    SEAT_INPUTS,
    Inputs,
    seat_of,
    write_position,
)
from bzzz.bots.hard.scales import COUNTS, Scales
from bzzz.bots.hard.value import Value, set_chances
from bzzz.bots.runtime.layers import LINEAR, RELU, Floats, dense, tensor
from bzzz.bots.runtime.structs import nested
from bzzz.rules import RuleConfig, State, jitable
from bzzz.rules.constants import ALL_COLOURS, COMB, FLOWER_PLACES, MAX_PLAYERS, OVER
from bzzz.rules.yields import total_of

COLOUR_INPUTS: Final = 18
OTHER_INPUTS: Final = 12
SMALL: Final = 32
MIDDLE: Final = 64
WIDE: Final = 128
SUMMARIES: Final = 3  # of the flowers: the sum of a seat's own, the best of those open to it, and a sum of all
ALL_FLOWERS_SCALE: Final = 0.125
# A seat's outputs. The last four are for the comb, the branch, the puddle, and passing or going home.
GAIN: Final = 0
BIAS: Final = 1
SHARPNESS: Final = 2
ROUNDS: Final = 3
PLACES: Final = 4
OUTPUTS: Final = 8
LEAST_SHARPNESS: Final = 0.2
_OPTIONS: Final = max(FLOWER_PLACES, COUNTS + 1)
_FINAL_SHARPNESS: Final = 8.0  # for each point
# Counts of pieces: flower tokens, bees, and flowers on show.
_USUAL_GAME: Final = 70
_LARGE_GAME: Final = 85


@dataclass(slots=True)
class Weights:
    """Holds the layers' weights. An input that is always 1 stands in for biases."""

    flower: Floats = tensor(FLOWER_INPUTS, SMALL)
    board: Floats = tensor(BOARD_INPUTS, WIDE)
    seat: Floats = tensor(SEAT_INPUTS, WIDE)
    summaries: Floats = tensor(SUMMARIES * SMALL, WIDE)
    # Each seat meets the mean of all seats, and the one to move.
    table: Floats = tensor(WIDE, MIDDLE)
    mover: Floats = tensor(WIDE, MIDDLE)
    own: Floats = tensor(WIDE, MIDDLE)
    deep: Floats = tensor(MIDDLE, MIDDLE)
    outputs: Floats = tensor(MIDDLE, OUTPUTS)
    # The head for sending a bee to a flower.
    bee_seat: Floats = tensor(MIDDLE, SMALL)
    bee_flower: Floats = tensor(SMALL, SMALL)
    bee_output: Floats = tensor(SMALL, 1)
    # The head for taking so many tokens of one kind.
    share_seat: Floats = tensor(MIDDLE, SMALL)
    share_colour: Floats = tensor(COLOUR_INPUTS, SMALL)
    share_other: Floats = tensor(OTHER_INPUTS, SMALL)
    share_output: Floats = tensor(SMALL, 1)


@dataclass(slots=True)
class Network:
    weights: Weights = nested(Weights)
    zero: Floats = tensor(WIDE)
    flowers: Floats = tensor(MAX_PLAYERS, FLOWER_PLACES, SMALL)
    summaries: Floats = tensor(ROWS, SUMMARIES * SMALL)
    wide: Floats = tensor(ROWS, WIDE)
    table: Floats = tensor(2, WIDE)
    shared: Floats = tensor(2, WIDE)
    middle: Floats = tensor(ROWS, MIDDLE)
    seats: Floats = tensor(ROWS, MIDDLE)
    outputs: Floats = tensor(ROWS, OUTPUTS)
    # For the heads, which weigh several options at once.
    context: Floats = tensor(ROWS, SMALL)
    tokens: Floats = tensor(_OPTIONS, COLOUR_INPUTS)
    hidden: Floats = tensor(_OPTIONS, SMALL)
    gains: Floats = tensor(_OPTIONS, 1)
    inputs: Inputs = nested(Inputs)
    forecast: Forecast = nested(Forecast)
    scales: Scales = nested(Scales)
    value: Value = nested(Value)
    # What `weights` is a blend of, and the second one's part in it.
    usual: Weights = nested(Weights)
    large: Weights = nested(Weights)
    largeness: float = 0.0


@jitable
def evaluate(config: RuleConfig, state: State, net: Network) -> None:
    """Sets `net.value`. The heads can then be asked about this position."""
    value, players = net.value, state.players
    mean = sharpness = 0.0
    if state.step == OVER:
        for seat in range(players):
            value.lead[seat], value.bias[seat] = state.score[seat] * net.scales.point, 0.0
        value.sharpness = _FINAL_SHARPNESS / net.scales.point
    else:
        write_position(config, state, net.scales, net.forecast, net.inputs)
        _forward(net, players, config.fixed + config.face_up)
        for row in range(players):
            seat = seat_of(state, row)
            value.lead[seat] = net.inputs.banked[row] + np.float64(net.outputs[row, GAIN])
            value.bias[seat] = np.float64(net.outputs[row, BIAS])
            sharpness += np.float64(net.outputs[row, SHARPNESS]) / players
        value.sharpness = LEAST_SHARPNESS + (1 + sharpness) * (1 + sharpness)
    for seat in range(players):
        mean += value.lead[seat] / players
    for seat in range(players):
        value.lead[seat] -= mean
    set_chances(value, players)


@jitable
def _forward(net: Network, players: int, places: int) -> None:
    weights, inputs, zero, summaries = net.weights, net.inputs, net.zero, net.summaries
    for row in range(players):
        dense(net.flowers[row], zero, inputs.flowers[row], weights.flower, RELU, places)
        for unit in range(SUMMARIES * SMALL):
            summaries[row, unit] = 0.0
        for place in range(places):
            own, is_open = inputs.flowers[row, place, OWN], inputs.flowers[row, place, OPEN]
            present = inputs.flowers[row, place, PRESENT] * np.float32(ALL_FLOWERS_SCALE)
            for unit in range(SMALL):
                flower = net.flowers[row, place, unit]
                excess = is_open * flower - summaries[row, SMALL + unit]
                summaries[row, unit] += own * flower
                # `max` compiles to slow stores.
                summaries[row, SMALL + unit] += (excess + abs(excess)) * np.float32(0.5)
                summaries[row, 2 * SMALL + unit] += present * flower
    dense(net.shared, zero, inputs.board, weights.board, LINEAR, 1)
    dense(net.wide, net.shared[0], inputs.seats, weights.seat, LINEAR, players)
    dense(net.wide, net.wide, summaries, weights.summaries, RELU, players)
    for unit in range(WIDE):
        net.table[0, unit] = 0.0
    for row in range(players):
        for unit in range(WIDE):
            net.table[0, unit] += net.wide[row, unit] * np.float32(1 / players)
    dense(net.shared, zero, net.table, weights.table, LINEAR, 1)
    dense(net.shared, net.shared, net.wide, weights.mover, LINEAR, 1)
    dense(net.middle, net.shared[0], net.wide, weights.own, RELU, players)
    dense(net.seats, net.middle, net.middle, weights.deep, RELU, players)
    dense(net.outputs, zero, net.seats, weights.outputs, LINEAR, players)


@jitable
def weigh_flowers(net: Network, places: int) -> None:
    """Scores each flower as a bee's target, for `target_gain` to read."""
    dense(net.context, net.zero, net.seats, net.weights.bee_seat, LINEAR, 1)
    dense(net.hidden, net.context[0], net.flowers[0], net.weights.bee_flower, RELU, places)
    dense(net.gains, net.zero, net.hidden, net.weights.bee_output, LINEAR, places)


@jitable
def target_gain(net: Network, target: int) -> float:
    """Returns what a target gains the seat to move, where HIVE is a pass or going home.

    Only the differences between targets mean anything.
    """
    return np.float64(net.gains[target, 0] if target < FLOWER_PLACES else net.outputs[0, PLACES + target - COMB])


@jitable
def largeness(config: RuleConfig, players: int) -> float:
    """Returns the part, from 0 to 1, that the weights for large games have in the blend.

    One small network cannot play both sizes well. The blend is gradual, so that one more piece makes no other bot.
    """
    pieces = total_of(config.tokens, ALL_COLOURS) + players * config.bees[players] + config.fixed + config.face_up
    return min(1.0, max(0.0, (pieces - _USUAL_GAME) / (_LARGE_GAME - _USUAL_GAME)))


@jitable
def blend_weights(net: Network, part: float) -> None:
    if part == net.largeness:
        return
    net.largeness, blend, usual, large = part, net.weights, net.usual, net.large
    _blend(blend.flower, usual.flower, large.flower, part)
    _blend(blend.board, usual.board, large.board, part)
    _blend(blend.seat, usual.seat, large.seat, part)
    _blend(blend.summaries, usual.summaries, large.summaries, part)
    _blend(blend.table, usual.table, large.table, part)
    _blend(blend.mover, usual.mover, large.mover, part)
    _blend(blend.own, usual.own, large.own, part)
    _blend(blend.deep, usual.deep, large.deep, part)
    _blend(blend.outputs, usual.outputs, large.outputs, part)
    _blend(blend.bee_seat, usual.bee_seat, large.bee_seat, part)
    _blend(blend.bee_flower, usual.bee_flower, large.bee_flower, part)
    _blend(blend.bee_output, usual.bee_output, large.bee_output, part)
    _blend(blend.share_seat, usual.share_seat, large.share_seat, part)
    _blend(blend.share_colour, usual.share_colour, large.share_colour, part)
    _blend(blend.share_other, usual.share_other, large.share_other, part)
    _blend(blend.share_output, usual.share_output, large.share_output, part)


@jitable
def _blend(blend: Floats, usual: Floats, large: Floats, part: float) -> None:
    for row in range(blend.shape[0]):
        for unit in range(blend.shape[1]):
            blend[row, unit] = usual[row, unit] + np.float32(part) * (large[row, unit] - usual[row, unit])
