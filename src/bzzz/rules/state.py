"""Holds what the rules work on. From Python these are dataclasses; compiled, NumPy structs with the same fields.

Every number is an int64, so that nothing wraps and each function is compiled for one set of types.
"""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from bzzz.rules.constants import (
    MAX_CARDS,
    MAX_CELLS,
    MAX_COMBS,
    MAX_FACE_UP,
    MAX_FACES,
    MAX_FIXED,
    MAX_PLAYERS,
    MAX_PRIZES,
    MAX_SPACES,
)

_FLOWERS = MAX_FIXED + MAX_CARDS
# The game's last move can pay a comb, finished or not, then every space of the branch, and then its prizes.
_ROWS = MAX_PRIZES + MAX_SPACES + MAX_PRIZES + 4


def zeros(length: int) -> list[int]:
    """Returns a field that is a list of fixed length."""
    return field(default_factory=lambda: [0] * length)


@dataclass(slots=True)
class RuleConfig:
    """Holds a ruleset as numbers. Its flowers are the fixed ones and then the cards."""

    bees: list[int] = zeros(MAX_PLAYERS + 1)  # by number of players
    tokens: int = 0  # a group
    sides: list[int] = zeros(2)
    faces: list[int] = zeros(2 * MAX_FACES)  # the second die's start at MAX_FACES
    different_faces: list[int] = zeros(2)  # sets
    until_all_pass: int = 0  # like the other readings, 0 or 1
    after_taker: int = 0
    combs: int = 0
    closes: int = 0
    cells: list[int] = zeros(MAX_COMBS + 1)  # by comb; after the last comes one with no cells, for when it closes
    comb_prizes: list[int] = zeros(MAX_COMBS + 1)  # by comb, each with a byte for each rank
    comb_shares_ties: int = 0
    unfinished_pays: int = 0
    spaces: int = 0
    space: list[int] = zeros(MAX_SPACES)
    branch_prizes: int = 0  # a byte for each rank
    branch_shares_ties: int = 0
    in_play: int = 0
    face_up: int = 0
    max_rounds: int = 0
    fixed: int = 0
    cards: int = 0
    kind: list[int] = zeros(_FLOWERS)
    points: list[int] = zeros(_FLOWERS)  # for a variable flower, `each`
    colours: list[int] = zeros(_FLOWERS)  # a set: `colours`, `colour` or `more`
    against: list[int] = zeros(_FLOWERS)  # a set: `than`, or the other two colours for `most` and `least`
    low: list[int] = zeros(_FLOWERS)
    high: list[int] = zeros(_FLOWERS)
    ties: list[int] = zeros(_FLOWERS)


@dataclass(slots=True)
class State:
    """Holds all that is public, and nothing else. This is what a bot is given."""

    players: int = 0
    round: int = 0
    step: int = 0
    turn: int = 0  # at FIST, the lowest seat whose fist is not closed; at ROLL and OVER it means nothing
    starter: int = 0
    queen: int = 0
    dice: list[int] = zeros(2)
    sky: int = 0  # a group
    offer: int = 0  # a group: the proposal, or pile 0
    owner: int = 0  # of the proposal, or the cutter
    proposer: int = 0  # who makes, or made, the present proposal or cut
    done: int = 0  # the set of seats that have taken a group, passed or closed their fist
    played: int = 0  # a group; like `opened` and `paying`, it is that of the latest fists to open
    opened: list[int] = zeros(MAX_PLAYERS)
    paying: int = 0  # the set of places that had a bee and gave points
    score: list[int] = zeros(MAX_PLAYERS)
    hive: list[int] = zeros(MAX_PLAYERS)
    puddle: list[int] = zeros(MAX_PLAYERS)
    hand: list[int] = zeros(MAX_PLAYERS)  # groups of flower tokens and honey
    workers: list[int] = zeros(MAX_PLAYERS)
    flowers: list[int] = zeros(MAX_PLAYERS)  # the sets of places where each seat has a bee
    free: int = 0  # the set of places with a flower and no bee
    combs_finished: int = 0
    in_comb: int = 0
    comb: list[int] = zeros(MAX_CELLS)
    on_branch: int = 0
    branch: list[int] = zeros(MAX_SPACES)
    season: list[int] = zeros(MAX_FACE_UP)  # cards, numbered from 0
    shown: list[int] = zeros(2)  # two sets, since an int cannot hold 100 cards: see `season.was_shown`
    deck: int = 0  # how many cards are face down
    ran_out: int = 0


@dataclass(slots=True)
class Secrets:
    deck: list[int] = zeros(MAX_CARDS)  # the cards in play come first, in the order of a record's `deck`
    fists: list[int] = zeros(MAX_PLAYERS)


@dataclass(slots=True)
class Log:
    """Holds the events of one move, a row each. `constants` says what the columns hold."""

    rows: int = 0
    event: list[int] = zeros(_ROWS)
    seat: list[int] = zeros(_ROWS)
    first: list[int] = zeros(_ROWS)
    second: list[int] = zeros(_ROWS)


class Move(NamedTuple):
    """A move has two operands, whose meaning depends on its kind. Code that knows the kind reads them by name."""

    kind: int
    seat: int
    first: int  # at ROLL, the first die
    second: int

    @property
    def honey(self) -> int:
        """Returns the die that an ASSIGN gives to honey."""
        return self.first

    @property
    def workers(self) -> int:
        """Returns the die that an ASSIGN gives to workers."""
        return self.second

    @property
    def group(self) -> int:
        """Returns what a PROPOSE, CUT or FIST holds, or what a TRIM leaves."""
        return self.first

    @property
    def pile(self) -> int:
        """Returns the pile that a CHOOSE takes."""
        return self.first

    @property
    def origin(self) -> int:
        """Returns where the bee of a PLACE or LEAVE comes from."""
        return self.first

    @property
    def target(self) -> int:
        """Returns where the bee of a PLACE or LEAVE goes."""
        return self.second


T = TypeVar("T", State, Secrets)


def copied(original: T) -> T:
    """Returns a copy, for plain Python. Compiled code copies by assigning one element of an array to another."""
    values = [getattr(original, name) for name in original.__slots__]
    return type(original)(*[value.copy() if type(value) is list else value for value in values])  # type: ignore[arg-type]
