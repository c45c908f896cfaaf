"""Holds what a game and a seat's view of it have in common, which is all that needs no secret."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from bzzz import rules
from bzzz.game.convert import STEPS, from_core, members, to_core, unpack
from bzzz.game.errors import BzzzError, IllegalMove
from bzzz.game.group import Group
from bzzz.game.moves import Move, parse_move
from bzzz.game.position import Position, movers, position_of
from bzzz.game.record import RecordHeader
from bzzz.game.ruleset.model import Ruleset
from bzzz.game.text.refusals import refuse
from bzzz.locales import Phrase
from bzzz.rules import constants, legal
from bzzz.rules.rng import SEED_MASK

# The latest move and those before it. Games share their common past, so a move costs the same however late it comes.
MoveList: TypeAlias = "tuple[Move, MoveList] | None"


def moves_in(move_list: MoveList) -> tuple[Move, ...]:
    moves = []
    while move_list:
        move, move_list = move_list
        moves.append(move)
    return tuple(reversed(moves))


class GameBase:
    __slots__ = ("_header", "_move_list", "_position", "_state")

    def __init__(self, header: RecordHeader, state: rules.State, move_list: MoveList) -> None:
        self._header, self._state, self._move_list = header, state, move_list
        self._position: Position | None = None

    @property
    def ruleset(self) -> Ruleset:
        return self._header.ruleset

    @property
    def players(self) -> tuple[str, ...]:
        """Returns the players' names, by seat."""
        return self._header.players

    @property
    def position(self) -> Position:
        if self._position is None:
            self._position = position_of(self.ruleset, self._state)
        # With dictionaries of its own, so that a caller who changes them changes nothing here.
        kept = self._position
        return replace(kept, flowers=dict(kept.flowers), yields=None if kept.yields is None else dict(kept.yields))

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def step(self) -> str:
        """Returns the name of what is awaited, which is one of `STEPS`."""
        return STEPS[self._state.step]

    @property
    def to_move(self) -> tuple[int, ...]:
        """Returns the seats that may move: several at `fist`, none at `roll` and `over`, and otherwise one."""
        return members(rules.to_move(self._state))

    @property
    def over(self) -> bool:
        return self._state.step == constants.OVER

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(self._state.score[: self._state.players])

    @property
    def winners(self) -> tuple[int, ...]:
        """Returns the seats that won, or none until the game is over."""
        return members(rules.leaders(self._state)) if self.over else ()

    def legal_moves(self, seat: int | None = None) -> Iterator[Move]:
        """Yields each different legal move once. A sky can be split in millions of ways, so they are not listed."""
        config = self.ruleset.numbers
        for mover in self._movers(seat):
            for index in range(rules.count_moves(config, self._state, mover)):
                yield from_core(self.ruleset, rules.nth_move(config, self._state, mover, index))

    def count_moves(self, seat: int | None = None) -> int:
        return sum(rules.count_moves(self.ruleset.numbers, self._state, mover) for mover in self._movers(seat))

    def sample_move(self, rng: random.Random | None = None, seat: int | None = None) -> Move:
        """Returns a legal move at random. A roll has the odds of the dice, and other moves are equally likely."""
        count = self.count_moves(seat)
        if count == 0:
            raise BzzzError("no_legal_move", Phrase("error.no_legal_move"))
        if self._state.step == constants.ROLL:
            seed = (rng or random).randint(0, SEED_MASK)
            return from_core(self.ruleset, rules.roll(self.ruleset.numbers, self._state, seed))
        index = (rng or random).randrange(count)
        for mover in self._movers(seat):
            moves = rules.count_moves(self.ruleset.numbers, self._state, mover)
            if index < moves:
                break
            index -= moves
        return from_core(self.ruleset, rules.nth_move(self.ruleset.numbers, self._state, mover, index))

    def group_bounds(self, seat: int | None = None) -> Group | None:
        """Returns the largest group that the move may use, or None if this step takes no group."""
        seats = self._movers(seat)
        if not seats or not legal.asks_for_group(self._state.step):
            return None
        return unpack(legal.group_bounds(self._state, seats[0]))

    def refusal(self, move: Move | Mapping[str, Any]) -> IllegalMove | None:
        """Returns the reason why a move cannot be made now, or None if it can."""
        parsed = parse_move(move)
        return self._refusal(parsed, to_core(self.ruleset, parsed))

    def _refusal(self, move: Move, core: rules.Move) -> IllegalMove | None:
        reason = rules.check(self.ruleset.numbers, self._state, core)
        return refuse(self.ruleset, self.players, self._state, move, reason) if reason else None

    def _movers(self, seat: int | None) -> tuple[int, ...]:
        if seat is not None:
            return (int(seat),) if seat in self.to_move else ()
        return movers(self._state)


def moves_since(earlier: GameBase, later: GameBase) -> tuple[Move, ...] | None:
    """Returns the public moves that lead from one game to the other, or None if none do."""
    moves, move_list = [], later._move_list
    while move_list and move_list is not earlier._move_list:
        move, move_list = move_list
        moves.append(move)
    moves.reverse()
    past = () if move_list else moves_in(earlier._move_list)
    return tuple(moves[len(past) :]) if tuple(moves[: len(past)]) == past else None


def state_of(game: GameBase) -> rules.State:
    """Returns the game's own state, which must be copied before it is changed."""
    return game._state
