"""Turns samples into arrays of the network's inputs and targets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.inputs import BOARD_INPUTS, FLOWER_INPUTS, SEAT_INPUTS, write_position
from bzzz.bots.hard.network import COLOUR_INPUTS, OTHER_INPUTS, Network
from bzzz.bots.hard.scales import set_scales
from bzzz.bots.hard.shares import write_tokens
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.layers import Floats
from bzzz.bots.training.self_play import PROBES, TARGETS, Structs
from bzzz.rules import token_group
from bzzz.rules.constants import COLOURS, COMB, CUT, PROPOSE, TOKENS
from bzzz.rules.jit.compile import blank

SIZE = 512
_FEW_PLACES = 12


class Batch(NamedTuple):
    """Holds positions with one number of players.

    Those of the share-out come first, and those with a bee to move last.
    """

    board: Floats
    seats: Floats
    flowers: Floats
    banked: Floats
    colours: Floats  # by position of the share-out, probe and colour
    others: Floats
    takers: Floats  # one-hot, by position, probe and row
    group_gain: Floats
    target_gain: Floats  # by position with a bee to move, and by flower and then other place; -inf if it was not tried
    lead: Floats
    chance: Floats
    rounds: Floats


def batches(rulesets: Structs, samples: Structs, generator: np.random.Generator) -> Iterator[Batch]:
    """Yields batches that hold every sample once. Large boards go together, so that little is padding."""
    places, net = (rulesets["fixed"] + rulesets["face_up"])[samples["ruleset"]], blank(Network)
    shapes = 2 * samples["state"]["players"] + (places > _FEW_PLACES)
    groups = [generator.permutation(np.flatnonzero(shapes == shape)) for shape in np.unique(shapes)]
    parts = [part for group in groups for part in np.array_split(group, 1 + len(group) // SIZE)]
    for index in generator.permutation(len(parts)):
        yield _batch(rulesets, samples.take(parts[index]), int(places[parts[index]].max()), net)


def _batch(rulesets: Structs, samples: Structs, places: int, net: Structs) -> Batch:
    sharing, bees = np.isin(samples["state"]["step"], (PROPOSE, CUT)), samples["tried"] != 0
    samples = samples.take(np.argsort(1 * bees - sharing, kind="stable"))
    size, players, shares = len(samples), int(samples["state"]["players"][0]), int(sharing.sum())
    shapes = (
        (size, BOARD_INPUTS),
        (size, players, SEAT_INPUTS),
        (size, players, places, FLOWER_INPUTS),
        (size, players),
        (shares, PROBES, COLOURS, COLOUR_INPUTS),
        (shares, PROBES, TOKENS - COLOURS, OTHER_INPUTS),
    )
    board, seats, flowers, banked, colours, others = (np.zeros(shape, np.float32) for shape in shapes)
    _write_inputs(rulesets, samples, net, board, seats, flowers, banked, colours, others)
    seat_by_row = (samples["first_seat"][:, None] + np.arange(players)) % players
    lead, chance = (np.take_along_axis(samples["value"][name], seat_by_row, 1) for name in ("lead", "chance"))
    chance = chance.clip(0)  # a target is a sum of differences, and can stray a little
    moving, targets = samples[size - bees.sum() :], np.r_[:places, COMB:TARGETS]
    found: tuple[NDArray[np.generic], ...] = (
        samples["taker"][:shares, :, None] == seat_by_row[:shares, None],
        samples["group_gain"][:shares],
        np.where(moving["tried"][:, None] >> targets & 1, moving["target_gain"][:, targets], -np.inf),
        lead - lead.mean(1, keepdims=True),
        chance / chance.sum(1, keepdims=True),
        samples["rounds"],
    )
    return Batch(board, seats, flowers, banked, colours, others, *(each.astype(np.float32) for each in found))


@compiled
def _write_inputs(
    rulesets: Structs,
    samples: Structs,
    nets: Structs,
    board: Floats,
    seats: Floats,
    flowers: Floats,
    banked: Floats,
    colours: Floats,
    others: Floats,
) -> None:
    net = nets[0]
    for index in range(len(samples)):
        sample, inputs = samples[index], net.inputs
        config, state = rulesets[sample.ruleset], sample.state
        set_scales(config, state, net.scales, sample.searcher)
        write_position(config, state, net.scales, net.forecast, inputs)
        for column in range(BOARD_INPUTS):
            board[index, column] = inputs.board[0, column]
        for row in range(state.players):
            banked[index, row] = inputs.banked[row]
            for column in range(SEAT_INPUTS):
                seats[index, row, column] = inputs.seats[row, column]
            for place in range(config.fixed + config.face_up):
                for column in range(FLOWER_INPUTS):
                    flowers[index, row, place, column] = inputs.flowers[row, place, column]
        for probe in range(PROBES if index < len(colours) else 0):
            for token in range(TOKENS):
                count = token_group.count(sample.group[probe], token)
                row_inputs = colours[index, probe, token] if token < COLOURS else others[index, probe, token - COLOURS]
                write_tokens(config, state, net.scales, sample.taker[probe], token, count, row_inputs)
