"""Defines what the search can be asked, and its answers. Importing this module loads neither NumPy nor Numba."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.runtime.structs import floats
from bzzz.rules import Move, jitable
from bzzz.rules.constants import FROM_BRANCH, MAX_PLAYERS
from bzzz.rules.state import zeros

# The tasks.
CHOOSE_MOVE: Final = 0
EVALUATE: Final = 1  # the position after each of the moves or, with none, the position itself
SHORTFALL: Final = 2  # how much the one move gives up at first sight
PLAY_OUT: Final = 3  # the rest of the round, from the one move on
ANALYSE: Final = 4  # the moves among which CHOOSE_MOVE would choose

MOST_MOVES: Final = 2  # in a question
MOST_OPTIONS: Final = 48  # in the answer to ANALYSE
MOST_SEARCHES: Final = 5
SOURCES: Final = FROM_BRANCH + 1


@dataclass(slots=True)
class Query:
    """Holds a question and its answer, in numbers and lists of fixed length that any host can write into memory."""

    task: int = CHOOSE_MOVE
    searches: int = 0
    moves: int = 0
    kind: list[int] = zeros(MOST_OPTIONS)
    first: list[int] = zeros(MOST_OPTIONS)
    second: list[int] = zeros(MOST_OPTIONS)
    # The answer to EVALUATE, as in `value.Value`, from `row_of` on by seat. The sharpness is that before the moves.
    chance: list[float] = floats(MOST_SEARCHES * MOST_MOVES * MAX_PLAYERS)
    lead: list[float] = floats(MOST_SEARCHES * MOST_MOVES * MAX_PLAYERS)
    sharpness: float = 0.0
    shortfall: float = 0.0  # in trips, or -1 where the move is no choice in the share-out or at work
    # The answer to PLAY_OUT, by seat and source. What only the end of the game pays is counted apart.
    points: list[int] = zeros(MAX_PLAYERS * SOURCES)
    final_points: list[int] = zeros(MAX_PLAYERS * SOURCES)
    # ANALYSE leaves out so many moves, and lists the next in place of the question's. It also sets `chance` by seat.
    skipped: int = 0
    weight: list[float] = floats(MOST_OPTIONS)  # in proportion to the move's probability
    value: list[float] = floats(MOST_OPTIONS)  # the mover's chance of winning after it


def query_about(task: int, *moves: Move, searches: int = 1) -> Query:
    if len(moves) > MOST_MOVES or searches > MOST_SEARCHES:  # compiled code checks no index
        raise ValueError("a query has no room for so many answers")
    query = Query(task, searches, len(moves))
    for index, move in enumerate(moves):
        query.kind[index], _, query.first[index], query.second[index] = move
    return query


@jitable
def move_of(query: Query, index: int, seat: int) -> Move:
    return Move(query.kind[index], seat, query.first[index], query.second[index])


@jitable
def row_of(search: int, move: int) -> int:
    """Returns where the seats' chances and leads begin, for that search and that move."""
    return (search * MOST_MOVES + move) * MAX_PLAYERS
