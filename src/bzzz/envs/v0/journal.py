"""Keeps the moves of the games in play, and of the latest to end.

Compiled code writes a game's moves on a page of fixed size, unchecked. A share-out that goes round again can make a
game hundreds of times longer than usual, so Python empties any page that could not take another step's moves.
"""

from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.rules import Move, RuleConfig, jitable
from bzzz.rules.bounds import most_moves

# For each slot, a page for the game in play and perhaps one for the latest to end.
Pages: TypeAlias = NDArray[np.int64]
CURRENT: Final = 0
FINISHED: Final = 1
# A page holds a game's seed, how many moves it has on the page, and those moves.
_SEED: Final = 0
_LENGTH: Final = 1
_MOVES: Final = 2
_USUAL: Final = 512  # a page that has more moves than this is emptied


class Journal:
    def __init__(self, config: RuleConfig, players: int, slots: int, pages: int) -> None:
        # Every seat closes a fist in every round, so a step's moves lie within two rounds.
        a_step = 2 * most_moves(config, players) // config.max_rounds
        self.pages: Pages = np.zeros((slots, pages, _MOVES + _USUAL + a_step), np.int64)
        self._earlier: dict[int, dict[int, Pages]] = {}  # by slot and seed, the moves taken off the pages

    def __setstate__(self, state: dict[str, Pages]) -> None:
        # An array from a pickle may be read-only, or lie in memory that another process shares.
        vars(self).update(state, pages=state["pages"].copy())

    def clear(self) -> None:
        self.pages[:, :, :_MOVES] = 0
        self._earlier = {}

    def make_room(self) -> None:
        for slot in np.flatnonzero(self.pages[:, CURRENT, _LENGTH] > _USUAL).tolist():
            live = self.pages[slot, :, _SEED].tolist()
            kept = {seed: moves for seed, moves in self._earlier.get(slot, {}).items() if seed in live}
            self._earlier[slot] = kept | {self.seed(slot, CURRENT): self._packed(slot, CURRENT)}
            self.pages[slot, CURRENT, _LENGTH] = 0

    def seed(self, slot: int, page: int) -> int:
        return int(self.pages[slot, page, _SEED])

    def moves(self, slot: int, page: int, start: int = 0) -> list[Move]:
        """Returns a game's moves from the one at `start`. Rolls are left out, since the seed gives them."""
        packed = self._packed(slot, page)[start:].tolist()
        return [Move(move & 15, move >> 4 & 15, move >> 16, move >> 8 & 255) for move in packed]

    def _packed(self, slot: int, page: int) -> Pages:
        written = self.pages[slot, page, _MOVES:][: self.pages[slot, page, _LENGTH]]
        earlier = self._earlier.get(slot % len(self.pages), {}).get(self.seed(slot, page), written[:0])
        return np.concatenate([earlier, written])


@jitable
def begin_page(pages: Pages, slot: int, seed: int) -> None:
    pages[slot, CURRENT, _SEED], pages[slot, CURRENT, _LENGTH] = seed, 0


@jitable
def write_move(pages: Pages, slot: int, move: Move) -> None:
    packed = move.kind | move.seat << 4 | move.second << 8 | move.first << 16
    pages[slot, CURRENT, _MOVES + pages[slot, CURRENT, _LENGTH]] = packed
    pages[slot, CURRENT, _LENGTH] += 1


@jitable
def needs_room(pages: Pages, slot: int) -> bool:
    return bool(pages[slot, CURRENT, _LENGTH] > _USUAL)


@jitable
def finish_page(pages: Pages, slot: int) -> None:
    for line in range(_MOVES + pages[slot, CURRENT, _LENGTH]):
        pages[slot, FINISHED, line] = pages[slot, CURRENT, line]
