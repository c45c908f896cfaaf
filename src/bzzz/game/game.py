"""Defines a game, and what one seat sees of it."""

import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from secrets import randbits
from typing import Any

from bzzz import rules
from bzzz.files import write_file
from bzzz.game.base import GameBase, MoveList, moves_in
from bzzz.game.convert import from_core, members, pack, to_core, unpack
from bzzz.game.errors import BadFile, BzzzError, Fault, IllegalMove, MalformedMove
from bzzz.game.events import Event, MoveResult, events_of
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES, decode, read_bytes
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.validation import FieldError, read_new_name
from bzzz.game.moves import Fist, Leave, Move, Place, parse_move
from bzzz.game.record import FORMAT, LONGEST_NAME, RecordHeader, check_players, read_record, record_text
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase
from bzzz.rules import constants
from bzzz.rules.rng import SEED_MASK, bits


class Game(GameBase):
    """A game is immutable: `play` and `roll` return a new one. Start one with `new`, `load` or `from_record`."""

    # Closed fists stay out of the move list until they open, so that a view can share it.
    __slots__ = ("_closed", "_result", "_secrets", "_seed")

    def __init__(
        self,
        header: RecordHeader,
        state: rules.State,
        secrets: rules.Secrets,
        seed: int,
        move_list: MoveList = None,
        closed: tuple[Fist, ...] = (),
        result: MoveResult | None = None,
    ) -> None:
        super().__init__(header, state, move_list)
        self._secrets, self._seed, self._closed, self._result = secrets, seed, closed, result

    @classmethod
    def new(
        cls,
        players: int | Sequence[str] = 4,
        ruleset: Ruleset | str | os.PathLike[str] = "standard",
        seed: int | None = None,
    ) -> "Game":
        """Deals a game for a number of players or a list of names. The seed decides the deck, starter and rolls."""
        ruleset, seed = Ruleset.load(ruleset), _seed(seed)
        if isinstance(players, str):
            raise TypeError("players is a number or a list of names, not one text")
        try:
            count = len(players) if isinstance(players, Sequence) else operator.index(players)
            check_players(ruleset, count)
            given = players if isinstance(players, Sequence) else [f"Player {seat + 1}" for seat in range(count)]
            names = tuple(read_new_name(name, LONGEST_NAME) for name in given)
        except FieldError as error:
            raise BzzzError("bad_players", Phrase("fault.at", key="players", fault=error.phrase)) from None
        state, secrets = rules.State(), rules.Secrets()
        rules.deal(ruleset.numbers, state, secrets, count, seed)
        return cls(RecordHeader(ruleset, names, state.starter), state, secrets, seed)

    @classmethod
    def from_record(cls, record: object, seed: int | None = None) -> "Game":
        """Returns the game after a record's last move. The seed decides the rolls still to come."""
        header, deck, moves = read_record(record)
        game = _initial(header, deck, _seed(seed))
        for index, move in enumerate(moves):
            try:
                game = game.play(parse_move(move))
            except (IllegalMove, MalformedMove) as error:
                raise BadFile([Fault(error.phrase, ("moves", index), f"moves[{index}]")], move=index) from None
        return game

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "", seed: int | None = None) -> "Game":
        """Reads the content of a record's file, which is called `name` in any error."""
        try:
            content = decode(data, MAX_RECORD_MEGABYTES)
            if not content.lstrip().startswith(("{", "[", "//", "/*")):
                raise BadFile([Fault(Phrase("fault.not_a_record"))])
            return cls.from_record(parse_json(content), seed)
        except BadFile as error:
            raise BadFile(error.faults, name, error.move) from None

    @classmethod
    def load(cls, path: str | os.PathLike[str], seed: int | None = None) -> "Game":
        return cls.from_bytes(read_bytes(path), os.fspath(path), seed)

    def play(self, move: Move | Mapping[str, Any]) -> "Game":
        """Returns the game after this move, or raises `IllegalMove` or `MalformedMove`."""
        ruleset, move = self.ruleset, parse_move(move)
        core = to_core(ruleset, move)
        if refusal := self._refusal(move, core):
            raise refusal
        if isinstance(move, Place | Leave):
            move = from_core(ruleset, core)  # in the ruleset's own spelling
        state, log = rules.copied(self._state), rules.Log()
        secrets = rules.copied(self._secrets) if isinstance(move, Fist) else self._secrets
        rules.apply(ruleset.numbers, state, secrets, core, log)
        move_list, closed = self._move_list, self._closed
        if isinstance(move, Fist) and state.step == constants.FIST:
            closed = (*closed, move)
        else:
            move_list, closed = _extended((*closed, move), move_list), ()
        return Game(self._header, state, secrets, self._seed, move_list, closed, MoveResult(self._state, move, log))

    def roll(self) -> "Game":
        """Returns the game after this round's roll, which depends on the seed and the round alone."""
        return self.play(from_core(self.ruleset, rules.roll(self.ruleset.numbers, self._state, self._seed)))

    @property
    def events(self) -> tuple[Event, ...]:
        """Returns the latest move and all that it caused, in order."""
        if self._result is None:
            return ()
        return tuple(events_of(self.ruleset, self.players, self._result, self._state))

    @property
    def moves(self) -> tuple[Move, ...]:
        return (*moves_in(self._move_list), *self._closed)

    @property
    def last_move(self) -> Move | None:
        return self._closed[-1] if self._closed else self._move_list[0] if self._move_list else None

    def history(self) -> Iterator["Game"]:
        """Yields the game as it began, and then after each move."""
        game = _initial(self._header, self._secrets.deck, self._seed)
        yield game
        for move in self.moves:
            game = game.play(move)
            yield game

    def view(self, seat: int) -> "View":
        """Returns what this seat may see, which holds no secret but the seat's own fist."""
        if not 0 <= seat < len(self.players):
            raise BzzzError("no_such_seat", Phrase("refusal.no_such_seat", last=len(self.players) - 1))
        drawn = tuple(self._secrets.deck[: self.ruleset.season.in_play - self._state.deck])
        own = tuple(fist for fist in self._closed if fist.seat == seat)
        return View(self._header, self._state, self._move_list, int(seat), drawn, own)

    def record(self) -> dict[str, Any]:
        """Returns the record. It holds the deck and closed fists, so players must not see it before the end."""
        ruleset = self.ruleset
        return {
            "format": FORMAT,
            "ruleset": ruleset.to_json(),
            "players": list(self.players),
            "start": self._header.start,
            "deck": [ruleset.cards[card].id for card in self._secrets.deck[: ruleset.season.in_play]],
            "moves": [move.to_json() for move in self.moves],
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, record_text(self.record()))

    def __eq__(self, other: object) -> bool:
        """Games are equal when their records are."""
        return isinstance(other, Game) and self.record() == other.record()

    def __hash__(self) -> int:
        return hash((self.players, self.moves))

    def __reduce__(self) -> tuple[Any, ...]:
        return Game.from_record, (self.record(), self._seed)

    def __repr__(self) -> str:
        return f"<Game round {self.round}, {self.step}, scores {self.scores}>"


class View(GameBase):
    """A view is what one seat sees of a game. Where a method takes a seat, the default is this one."""

    __slots__ = ("_drawn", "_own", "_seat")

    def __init__(
        self,
        header: RecordHeader,
        state: rules.State,
        move_list: MoveList,
        seat: int,
        drawn: tuple[int, ...],
        own: tuple[Fist, ...],
    ) -> None:
        super().__init__(header, state, move_list)
        self._seat, self._drawn, self._own = seat, drawn, own

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def moves(self) -> tuple[Move, ...]:
        """Returns the moves so far, without the others' fists that have not yet opened."""
        return (*moves_in(self._move_list), *self._own)

    def imagine(self, seed: int | None = None) -> Game:
        """Returns a whole game to search in, which fits this view but has a made-up deck, closed fists and rolls."""
        secrets, rng = rules.Secrets(), rules.Rng(_seed(seed))
        rules.determinize(self.ruleset.numbers, self._state, secrets, rng)
        secrets.deck[: len(self._drawn)] = self._drawn
        for fist in self._own:
            secrets.fists[fist.seat] = pack(fist.group)
        seats = members(self._state.done) if self._state.step == constants.FIST else ()
        closed = tuple(Fist(seat, unpack(secrets.fists[seat])) for seat in seats)
        return Game(self._header, self._state, secrets, bits(rng), self._move_list, closed)

    def _movers(self, seat: int | None) -> tuple[int, ...]:
        return super()._movers(self._seat if seat is None else seat)

    def __reduce__(self) -> tuple[Any, ...]:
        # A long move list is nested too deeply to pickle as it is.
        return view_with_moves, (
            self._header,
            self._state,
            moves_in(self._move_list),
            self._seat,
            self._drawn,
            self._own,
        )

    def __repr__(self) -> str:
        return f"<View of seat {self._seat}, round {self.round}, {self.step}>"


def secrets_of(game: Game) -> rules.Secrets:
    """Returns the game's own secrets, which must be copied before they are changed."""
    return game._secrets


def beginning_of(view: View) -> tuple[RecordHeader, tuple[int, ...]]:
    """Returns how the view's game began, and the cards that have been turned up so far, in order."""
    return view._header, view._drawn


def result_of(game: Game) -> MoveResult | None:
    """Returns the latest move, with the state before it and the rules' log of it."""
    return game._result


def view_with_moves(header: RecordHeader, state: rules.State, moves: Iterable[Move], *own: Any) -> View:
    return View(header, state, _extended(moves, None), *own)


def _extended(moves: Iterable[Move], move_list: MoveList) -> MoveList:
    for move in moves:
        move_list = (move, move_list)
    return move_list


def _seed(seed: int | None) -> int:
    return (randbits(64) if seed is None else operator.index(seed)) & SEED_MASK


def _initial(header: RecordHeader, deck: Sequence[int], seed: int) -> Game:
    state, secrets = rules.State(), rules.Secrets()
    secrets.deck[: len(deck)] = deck
    rules.set_up(header.ruleset.numbers, state, secrets, len(header.players), header.start)
    return Game(header, state, secrets, seed)
