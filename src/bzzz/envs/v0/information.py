"""Builds OpenSpiel's information state tensor from an observation, the observer's seat and the latest moves."""

from typing import Final

import numpy as np

from bzzz.envs.v0.encoding import Encoding, Observation
from bzzz.envs.v0.observations import UNIT
from bzzz.envs.v0.tree import Node
from bzzz.game.convert import unpack
from bzzz.rules import Move, bitset
from bzzz.rules.bounds import most_moves
from bzzz.rules.constants import (
    ASSIGN,
    CHOOSE,
    COMB,
    CUT,
    FIST,
    HIVE,
    HONEY,
    LEAVE,
    PASS,
    PLACE,
    PROPOSE,
    ROLL,
    TOKENS,
    TRIM,
    WORKERS,
)

_REMEMBERED: Final = 48  # about two rounds of four players
_KINDS: Final = (ROLL, ASSIGN, PROPOSE, TRIM, PASS, CUT, CHOOSE, PLACE, FIST, LEAVE)


class InformationState:
    """Holds the flat `tensor`, and in `dict` its parts, which share its memory."""

    def __init__(self, encoding: Encoding) -> None:
        config, players = encoding.ruleset.numbers, encoding.players
        self._flowers = config.fixed + config.face_up
        rows = min(_REMEMBERED, most_moves(config, players) + config.max_rounds)
        shapes = {
            "observation": (len(encoding.high),),
            "seat": (players,),
            "move_kinds": (rows, len(_KINDS)),
            "move_seats": (rows, players),
            "move_counts": (rows, TOKENS),
            "move_places": (rows, self._flowers + HIVE - COMB + 1),
        }
        ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
        self.tensor: Observation = np.zeros(ends[-1], np.float32)
        parts = zip(shapes.items(), np.split(self.tensor, ends[:-1]), strict=True)
        self.dict = {name: part.reshape(shape) for (name, shape), part in parts}

    def set_from(self, node: Node, seat: int) -> None:
        self.tensor.fill(0)
        self.dict["observation"][:] = node.observation(seat)
        self.dict["seat"][seat] = 1
        closed = bitset.size(node.state.done) if node.state.step == FIST else 0
        for row, move in enumerate(node.moves[::-1][: len(self.dict["move_kinds"])]):
            self._write(row, move._replace(first=0) if row < closed and move.seat != seat else move, seat)

    def _write(self, row: int, move: Move, observer: int) -> None:
        seats, counts = self.dict["move_seats"][row], self.dict["move_counts"][row]
        self.dict["move_kinds"][row, _KINDS.index(move.kind)] = 1
        if move.kind != ROLL:
            seats[(move.seat - observer) % len(seats)] = 1
        if move.kind in (PLACE, LEAVE):
            for place in (move.origin, move.target):
                self.dict["move_places"][row, place if place < COMB else place - COMB + self._flowers] = 1
        elif move.kind in (ROLL, ASSIGN):
            counts[HONEY], counts[WORKERS] = move.first * UNIT, move.second * UNIT
        elif move.kind == CHOOSE:
            counts[move.pile] = 1
        else:
            counts[:] = [count * UNIT for count in unpack(move.group)]
