"""A table at one version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bzzz import Game, Ruleset
from bzzz.game.errors import Refused


class FormerHolder(NamedTuple):
    """A holder that lost a seat in a way that can be reversed.

    After a return link, `through` names its maker, or is empty if they had no seat. After the holder's own link,
    `alias` is the device link's key that made it.
    """

    holder: str
    through: str | None = ""
    alias: str | None = None


class ReturnLink(NamedTuple):
    """A link that another player has made to a seat. `actor` is the maker's seat, or None for a host without one."""

    actor: int | None
    maker: str
    link: str
    agreed: bool = False


class Seat(NamedTuple):
    """A place at the table. Its holders, links and request ids are all digests."""

    name: str | None = None
    bot: str | None = None
    holder: str | None = None
    # These are the request that took the seat and the latest that moved it.
    requests: Sequence[str] = ()
    # The holder's own link would move the seat to another device. An alias may have made it.
    link: str | None = None
    link_alias: str | None = None
    return_links: Sequence[ReturnLink] = ()
    # The oldest comes first, and each may get the seat back from those after it.
    former: Sequence[FormerHolder] = ()
    stand_in: bool = False
    # At a rematch, the seat is kept for its person, who has not joined yet.
    invited: bool = False
    # This bot made the seat's latest move, because the seat's own bot failed.
    substitute: str | None = None
    # The clock has run out on it so many times in a row.
    timeouts: int = 0
    seated_at: float = 0
    # It got its name at this version. Of two names alike, the earlier stays as it was typed.
    named_in: int = 0
    # Its person asked for the stand-in, by leaving the game or declining the rematch.
    left: bool = False
    # Through a series, `member` names whoever sits here. They came at the game numbered `since`.
    member: str = ""
    since: int = 1
    # This is their seat at the table before, and what they have won in the games before this one.
    was: int | None = None
    wins: int = 0
    points: int = 0

    @property
    def open(self) -> bool:
        return self.name is None

    @property
    def through(self) -> str | None:
        """Names whoever made the return link that the seat came through, until the holder before takes it back."""
        return next((each.through for each in reversed(self.former) if each.through is not None), None)

    def was_taken_from(self, holder: str | None) -> bool:
        return any(each.holder == holder and each.through is not None for each in self.former)

    def stored(self) -> dict[str, object]:
        kept = {name: value for name, value in self._asdict().items() if value != self._field_defaults[name]}
        return {"key" if name == "holder" else name: value for name, value in kept.items()}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], **more: Any) -> "Seat":
        same = {name: value for name, value in stored.items() if name not in ("key", "former", "former_keys")}
        return cls(holder=stored.get("key"), former=tuple(former_holders(stored)), **(more | same))


def former_holders(stored: Mapping[str, Any]) -> list[FormerHolder]:
    """Reads them from a stored seat or change. Schema 0002 listed them as `former_keys`, without the links' makers."""
    return [
        *(FormerHolder(*each) for each in stored.get("former", ())),
        *map(FormerHolder, stored.get("former_keys", ())),
    ]


class Alias(NamedTuple):
    """What a device link's key stands for. `parent` is the alias that made it, if one did."""

    holder: str
    parent: str | None


class Undoable(NamedTuple):
    """How things stood before a person's move that can be taken back."""

    game: Game
    index_before: int
    prompt: int
    seat: int
    earlier: "Undoable | None"


class Vote(NamedTuple):
    """A request of the `kind` "undo", "pause" or "end". `version` names it.

    An undo would take back `moves` of people's moves, as far as the asker's own.
    """

    version: int
    kind: str
    seat: int
    moves: int = 0
    agreed: frozenset[int] = frozenset()


class Series(NamedTuple):
    """A table and its rematches. `id` is the first table's, and `counted` of the earlier games were played out."""

    id: str
    number: int = 1
    counted: int = 0


class Origin(NamedTuple):
    """The part of a record from which a table plays on. The cards that it does not list are dealt afresh."""

    start: int
    round: int
    cards: Sequence[str]
    moves: Sequence[dict[str, Any]]
    # The host's own next move is made after the deal, since it may draw a card.
    first_move: dict[str, Any] | None = None
    # Without these names, the players take those of the seats.
    players: Sequence[str] | None = None
    ended: bool = False


class Terms(NamedTuple):
    """How a table is played: the seconds of a turn, hints among several people, and whether it goes on for days."""

    clock: int | None = None
    hints: bool = False
    days: bool = False


@dataclass(slots=True)
class Table:
    """A table at one version. It is never changed once `changes.apply` has returned it, nor are its mappings."""

    id: str
    ruleset: Ruleset
    seats: tuple[Seat, ...]
    host: str
    terms: Terms
    series: Series
    # These are the table of which this is the rematch, and its own rematch.
    previous: str | None = None
    rematch: str | None = None
    origin: Origin | None = None  # until the game begins
    # The host has changed the table so many times, and has freed the seats of these holders.
    setups: int = 0
    freed: frozenset[str] = frozenset()
    version: int = 1
    game: Game | None = None
    index: int = -1
    prompt: int = 0
    asked_at: float = 0
    # From this version on, the table has waited for the same answers.
    asked_in: int = 1
    # By seat, its turn began then, where that was after `asked_at`. A seat's turn can be delayed only once.
    turn_starts: Mapping[int, float] = field(default_factory=dict)
    delayed: frozenset[int] = frozenset()
    # These seats were overdue at this prompt. A bot answers it even if they return, or they could stall for ever.
    forfeited: frozenset[int] = frozenset()
    undoable: Undoable | None = None
    vote: Vote | None = None
    # By seat, this counts the requests to pause or to end that it has made at this prompt.
    votes_asked: Mapping[int, int] = field(default_factory=dict)
    paused: bool = False
    ended: bool = False
    # A vote or a pause halts the game. These are when the earlier halts of this turn began and ended.
    halted_at: float | None = None
    halts: tuple[tuple[float, float], ...] = ()
    # By seat, this is the prompt of the latest move that it asked to take back.
    undo_asked: Mapping[int, int] = field(default_factory=dict)
    undone_prompt: int = 0
    # A game is rated while one person has made all their own moves against the ladder, from the start.
    rated: bool = False
    hinted: bool = False
    # These count the moves by who chose them: the seat's own person or bot, a stand-in, or the record played on from.
    own_moves: Mapping[int, int] = field(default_factory=dict)
    stand_in_moves: Mapping[int, int] = field(default_factory=dict)
    inherited: int = 0
    aliases: Mapping[str, Alias] = field(default_factory=dict)
    # This counts the changes other than moves that stand, by the seat that made them, or None if no seat did.
    side_changes: Mapping[int | None, int] = field(default_factory=dict)

    def holder_of(self, digest: str | None) -> str | None:
        return self.aliases[digest].holder if digest and digest in self.aliases else digest

    def held_by(self, holder: str | None) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.holder == holder] if holder else []

    def require_seats(self, holder: str | None) -> list[int]:
        """Returns the holder's seats, and refuses one who has none."""
        if seats := self.held_by(holder):
            return seats
        raise Refused("not_at_table")

    def lost_by(self, holder: str | None) -> list[int]:
        """Returns the seats that another player's link has taken from this holder."""
        return [number for number, seat in enumerate(self.seats) if seat.former and seat.was_taken_from(holder)]

    def knows(self, holder: str | None) -> bool:
        return holder == self.host or bool(self.held_by(holder))

    @property
    def holders(self) -> set[str]:
        return {seat.holder for seat in self.seats if seat.holder}

    @property
    def over(self) -> bool:
        return self.game is not None and (self.ended or self.game.over)

    @property
    def halted(self) -> bool:
        return self.halted_at is not None

    @property
    def to_move(self) -> tuple[int, ...]:
        """Returns the seats that the game is waiting for, which are none while it is halted."""
        return self.game.to_move if self.game and self.halted_at is None and not self.ended else ()

    def played_by_stand_in(self, number: int) -> bool:
        """Says whether a stand-in has chosen most of a seat's moves."""
        return self.stand_in_moves.get(number, 0) > self.own_moves.get(number, 0)

    @property
    def unattended(self) -> bool:
        """Says whether a bot stands in for every person. The game then waits for one of them."""
        people = [seat for seat in self.seats if seat.holder]
        return bool(people) and all(seat.stand_in for seat in people) and bool(self.to_move)

    def seat(self, number: int) -> Seat:
        if not 0 <= number < len(self.seats):
            raise Refused("no_seat")
        return self.seats[number]

    def started(self) -> Game:
        if self.game is None:
            raise Refused("not_started")
        return self.game

    def going_on(self) -> Game:
        """Returns the game, unless the people have paused or ended it."""
        if self.paused or self.ended:
            raise Refused("paused" if self.paused else "ended")
        return self.started()

    def finished(self) -> Game:
        if self.game is None or not self.over:
            raise Refused("not_over")
        return self.game
