"""Holds some moves, each with what it seems to be worth."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.runtime.structs import floats
from bzzz.rules import Move, jitable
from bzzz.rules.state import zeros

CAPACITY: Final = 96  # more than there can ever be ways to place a bee or to leave a flower


@dataclass(slots=True)
class ScoredMoves:
    size: int = 0
    kind: list[int] = zeros(CAPACITY)
    first: list[int] = zeros(CAPACITY)
    second: list[int] = zeros(CAPACITY)
    value: list[float] = floats(CAPACITY)


@jitable
def add(moves: ScoredMoves, kind: int, first: int, second: int, value: float) -> None:
    index = moves.size
    moves.kind[index], moves.first[index], moves.second[index], moves.value[index] = kind, first, second, value
    moves.size = index + 1


@jitable
def add_new(moves: ScoredMoves, move: Move, value: float) -> None:
    """Adds a move, unless it is there already or there is no room."""
    for index in range(moves.size):
        if moves.kind[index] == move.kind and moves.first[index] == move.first and moves.second[index] == move.second:
            return
    if moves.size < CAPACITY:
        add(moves, move.kind, move.first, move.second, value)


@jitable
def move_at(moves: ScoredMoves, index: int, seat: int) -> Move:
    return Move(moves.kind[index], seat, moves.first[index], moves.second[index])


@jitable
def best_from(moves: ScoredMoves, start: int) -> int:
    best = start
    for index in range(start + 1, moves.size):
        if moves.value[index] > moves.value[best]:
            best = index
    return best


@jitable
def keep_best(moves: ScoredMoves, count: int) -> None:
    """Keeps at most so many moves, with the best first."""
    count = min(count, moves.size)
    for index in range(count):
        best = best_from(moves, index)
        moves.kind[index], moves.kind[best] = moves.kind[best], moves.kind[index]
        moves.first[index], moves.first[best] = moves.first[best], moves.first[index]
        moves.second[index], moves.second[best] = moves.second[best], moves.second[index]
        moves.value[index], moves.value[best] = moves.value[best], moves.value[index]
    moves.size = count


@jitable
def halvings(count: int) -> int:
    """Returns how many times a list of so many must lose its worse half before one is left."""
    times = 0
    while count > 1:
        count = (count + 1) // 2
        times += 1
    return times
