"""Works out how a position stands for every seat, and what a seat makes of that."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy.heuristics import approx_exp
from bzzz.bots.runtime.structs import floats
from bzzz.rules import jitable
from bzzz.rules.constants import MAX_PLAYERS

# So that a game that is won or lost is still played well.
_LEAD_WEIGHT: Final = 0.05
_SHARPEST: Final = 3.0


@dataclass(slots=True)
class Value:
    """The chances are the softmax of `sharpness * lead + bias`."""

    chance: list[float] = floats(MAX_PLAYERS)  # of winning
    lead: list[float] = floats(MAX_PLAYERS)  # the final score to expect over the seats' mean, in trips
    bias: list[float] = floats(MAX_PLAYERS)
    sharpness: float = 0.0


@jitable
def set_chances(value: Value, players: int) -> None:
    highest, total = -1e30, 0.0
    for seat in range(players):
        highest = max(highest, value.sharpness * value.lead[seat] + value.bias[seat])
    for seat in range(players):
        value.chance[seat] = approx_exp(value.sharpness * value.lead[seat] + value.bias[seat] - highest)
        total += value.chance[seat]
    for seat in range(players):
        value.chance[seat] /= total


@jitable
def utility(value: Value, seat: int) -> float:
    return value.chance[seat] + _LEAD_WEIGHT * value.lead[seat]


@jitable
def local_sharpness(value: Value) -> float:
    """Returns the sharpness for changes of about a trip, over which a nearly decided game's softmax curves sharply."""
    return min(value.sharpness, _SHARPEST)


@jitable
def slope(value: Value, seat: int, players: int) -> float:
    """Returns what a trip more of lead adds to the seat's utility. Dividing by it puts all decisions on one scale."""
    chance = value.chance[seat]
    return _LEAD_WEIGHT + local_sharpness(value) * chance * (1 - chance) * players / (players - 1)


@jitable
def add_gain(value: Value, seat: int, gain: float, steepness: float) -> None:
    """Raises the seat's utility by `gain` trips at that slope."""
    value.lead[seat] += gain
    value.chance[seat] += gain * (steepness - _LEAD_WEIGHT)
