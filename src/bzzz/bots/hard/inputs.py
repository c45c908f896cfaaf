"""What the network is told of a position. Seats are rows, from the one to move, and colours are never named."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.runtime.layers import Floats, tensor
from bzzz.bots.runtime.records import floats
from bzzz.rules import State, bitset, jitable
from bzzz.rules.constants import CHOOSE, FIST, FLOWER_PLACES, LEAVE, MAX_PLAYERS, PROPOSE, WORK

ROWS: Final = MAX_PLAYERS + MAX_PLAYERS % 2  # see `dense`
BOARD_INPUTS: Final = 46
SEAT_INPUTS: Final = 38
FLOWER_INPUTS: Final = 28
# The first of a flower's inputs also say which summaries it joins.
PRESENT: Final = 0
OWN: Final = 1
OPEN: Final = 2


@dataclass(slots=True)
class Inputs:
    board: Floats = tensor(2, BOARD_INPUTS)
    seats: Floats = tensor(ROWS, SEAT_INPUTS)
    flowers: Floats = tensor(MAX_PLAYERS, FLOWER_PLACES, FLOWER_INPUTS)  # each as each seat sees it
    banked: list[float] = floats(MAX_PLAYERS)  # what a seat can count on, in trips, less the seats' mean


@jitable
def first_seat(state: State) -> int:
    """The seat of the first row. An offer on the table is not told, so its answers share the proposer's inputs."""
    if PROPOSE <= state.step <= CHOOSE:
        return state.proposer
    return state.queen if state.step == FIST else state.turn


@jitable
def seat_of(state: State, row: int) -> int:
    seat = first_seat(state) + row
    return seat - state.players if seat >= state.players else seat


@jitable
def trips_left(state: State, seat: int) -> int:
    """How many bees the seat could still send somewhere in this phase or, before work, with the workers that it has."""
    if state.step == LEAVE:
        return bitset.size(state.flowers[seat] & ~state.paying)
    if state.step == FIST or (state.step == WORK and bitset.has(state.done, seat)):
        return 0
    return min(state.hive[seat], state.workers[seat]) + state.puddle[seat]
