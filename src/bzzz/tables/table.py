"""A table at one version."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from bzzz import Game, Ruleset
from bzzz.game.errors import Refused


class Seat(NamedTuple):
    """`key`, `link` (which would move the seat) and `requests` (which took it, and last moved it) are digests."""

    name: str | None = None
    bot: str | None = None
    key: str | None = None
    requests: Sequence[str] = ()
    link: str | None = None
    stand_in: bool = False
    # The bot that made this bot's latest move, because its own worker failed.
    substitute: str | None = None

    @property
    def open(self) -> bool:
        return self.name is None


# The game and its index before the latest move that can be taken back, and the same for the moves before that.
Undoable: TypeAlias = "tuple[Game, int, Undoable] | None"


@dataclass(slots=True)
class Table:
    """Never changed once `changes.apply` has given it out."""

    id: str
    ruleset: Ruleset
    seats: tuple[Seat, ...]
    host: str
    clock: int | None
    hints: bool
    version: int = 1
    prompt: int = 0
    asked_at: float = 0
    game: Game | None = None
    index: int = -1
    undoable: Undoable = None
    rematch: str | None = None

    def held_by(self, key: str | None) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.key == key] if key else []

    def knows(self, key: str | None) -> bool:
        return key == self.host or bool(self.held_by(key))

    @property
    def devices(self) -> set[str]:
        return {seat.key for seat in self.seats if seat.key}

    @property
    def over(self) -> bool:
        return self.game is not None and self.game.over

    @property
    def to_move(self) -> tuple[int, ...]:
        return self.game.to_move if self.game else ()

    @property
    def deadline(self) -> float | None:
        timed = self.clock and any(self.seats[seat].key and not self.seats[seat].stand_in for seat in self.to_move)
        return self.asked_at + self.clock if timed and self.clock else None

    def seat(self, number: int) -> Seat:
        if not 0 <= number < len(self.seats):
            raise Refused("no_seat")
        return self.seats[number]

    def started(self) -> Game:
        if self.game is None:
            raise Refused("not_started")
        return self.game

    def finished(self) -> Game:
        if self.game is None or not self.game.over:
            raise Refused("not_over")
        return self.game
