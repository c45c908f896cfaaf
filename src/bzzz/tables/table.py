"""A table at one version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bzzz import Game, Ruleset
from bzzz.game.errors import Refused


class Seat(NamedTuple):
    """Every key, link and request here is a digest."""

    name: str | None = None
    bot: str | None = None
    key: str | None = None
    # The request that took the seat, and the latest that moved it.
    requests: Sequence[str] = ()
    # Its holder's link, which would move it to another device.
    link: str | None = None
    # The links that other players have made for it while a bot stands in, each after the seat that made it.
    return_links: Sequence[tuple[int, str]] = ()
    # The keys that lost it to such links, the oldest first. Each may take it back from those after it.
    former_keys: Sequence[str] = ()
    stand_in: bool = False
    # At a rematch: it is kept for its person, who has not joined yet.
    invited: bool = False
    # The bot that made this bot's latest move, because its own worker failed.
    substitute: str | None = None
    # How often in a row the clock has run out on it.
    timeouts: int = 0
    seated_at: float = 0
    # The version at which it got its name. Of two alike, the earlier keeps it as it was typed.
    named_in: int = 0

    @property
    def open(self) -> bool:
        return self.name is None

    def stored(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value}


class Undoable(NamedTuple):
    """How things stood before a person's move that can be taken back."""

    game: Game
    index_before: int
    prompt: int
    seat: int
    earlier: "Undoable | None"


class UndoRequest(NamedTuple):
    """`moves` counts people's moves, back to the asker's own. `version` names the request."""

    version: int
    seat: int
    moves: int
    agreed: frozenset[int] = frozenset()


class Origin(NamedTuple):
    """The public part of a record, from which a table plays on."""

    start: int
    round: int
    cards: Sequence[str]  # those turned up so far, in order
    moves: Sequence[dict[str, Any]]
    # The host's own next move. It is made after the deal, since it may draw a card.
    first_move: dict[str, Any] | None = None


@dataclass(slots=True)
class Table:
    """Never changed once `changes.apply` has given it out, and neither are its mappings."""

    id: str
    ruleset: Ruleset
    seats: tuple[Seat, ...]
    host: str
    clock: int | None
    hints: bool
    days: bool = False
    # The table of which this is the rematch, and its own rematch.
    previous: str | None = None
    rematch: str | None = None
    origin: Origin | None = None  # until the game begins
    version: int = 1
    game: Game | None = None
    index: int = -1
    prompt: int = 0
    asked_at: float = 0
    # By seat, when its turn began, where that was after `asked_at`; and the seats that have had theirs put off.
    turn_starts: Mapping[int, float] = field(default_factory=dict)
    delayed: frozenset[int] = frozenset()
    # Seats that were overdue at this prompt. A bot answers it even if they return, or they could stall for ever.
    forfeited: frozenset[int] = frozenset()
    undoable: Undoable | None = None
    undo_request: UndoRequest | None = None
    # By seat, the prompt of the latest move that it asked to take back; and the prompt that the latest undo began.
    undo_asked: Mapping[int, int] = field(default_factory=dict)
    undone_prompt: int = 0
    # One person has made all their own moves against the ladder, from the start; and whether they were given a hint.
    rated: bool = False
    hinted: bool = False
    # Keys that a device link gives, and the key that each stands for.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # Changes other than moves that stand, by the seat that made them. None is for those made without a seat.
    side_changes: Mapping[int | None, int] = field(default_factory=dict)

    def resolve(self, key: str | None) -> str | None:
        """The key under which the table knows the holder of this one."""
        return key and self.aliases.get(key, key)

    def held_by(self, key: str | None) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.key == key] if key else []

    def require_seats(self, key: str | None) -> list[int]:
        """As `held_by`, for what only the seated may do."""
        if seats := self.held_by(key):
            return seats
        raise Refused("not_at_table")

    def lost_by(self, key: str | None) -> list[int]:
        """The seats that another player's link has taken from this key."""
        return [number for number, seat in enumerate(self.seats) if key in seat.former_keys]

    def actor(self, key: str | None) -> int | None:
        """The seat to whose account this key's changes go."""
        return next(iter(self.held_by(key)), None)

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
