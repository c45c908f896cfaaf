"""What the table service needs from whatever runs its bots: processes at a server, or plain calls in a terminal."""

from collections.abc import Callable, Hashable
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

from bzzz import Game, Move

# This bot plays for whoever is away or out of time, and for a bot that fails. It never waits for the compiler.
STAND_IN = "easy"


class Priority(IntEnum):
    """Says who is waiting for a bot's move. The lowest goes first."""

    PLAYER = 0
    SPECTATOR = 1
    NOBODY = 2


class Unfinished(NamedTuple):
    """Says that an answer is not ready yet, because of `compiling` or `working`. Asking again finds the same job."""

    status: str


class Bots(Protocol):
    async def move(
        self, table: str, game: Game, seat: int, bot: str, rank: Callable[[], int], on_compiling: Callable[[], None]
    ) -> tuple[Move, str | None]:
        """Returns the move, and the name of the bot that chose it if that is not the one that was asked."""

    async def hint(self, name: Hashable, game: Game, seat: int) -> dict[str, Any] | Unfinished:
        """Returns a good `move`, and what the coach `says` of it. The same `name` always means the same position."""
