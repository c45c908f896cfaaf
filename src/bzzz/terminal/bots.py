"""The terminal's way to run bots, which is to call them and wait."""

import random
import secrets
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

from bzzz import BzzzError, Game, Move
from bzzz.bots import Bot, Pool, make_bot
from bzzz.bots.failures import NoMove, checked_move
from bzzz.bots.levels import HARD
from bzzz.bots.names import bot_title
from bzzz.bots.registry import level_of, uncompiled
from bzzz.game.errors import Refused
from bzzz.locales import Phrase


class DirectBots:
    """A `bzzz.tables.bots.Bots`. `warm_up` compiles or loads a built-in bot, and `on_thinking` is told of each wait."""

    def __init__(
        self, seats: Sequence[str | None], pool: Pool, seed: int | None, warm_up: Callable[[str], None], language: str
    ) -> None:
        self._language = language
        self.seats, self._pool, self._warm_up = seats, pool, cache(warm_up)
        self._seed = secrets.randbits(64) if seed is None else seed
        self._bots = {seat: make_bot(name, pool) for seat, name in enumerate(seats) if name}
        self.on_thinking: Callable[[Game, str], None] = lambda game, bot: None
        # A bot that fails stops the game, so that whoever wrote it sees why.
        self.failure: Exception | None = None

    async def move(
        self, table: str, game: Game, seat: int, bot: str, rank: Callable[[], int], on_compiling: Callable[[], None]
    ) -> tuple[Move, None]:
        # The same position gets the same answer, so taking a move back wins no second chance.
        rng = random.Random(f"{self._seed} {len(game.moves)}")
        try:
            self.on_thinking(game, bot)
            return checked_move(self._ready(seat, bot), game.view(seat), rng), None
        except NoMove as error:
            name = bot_title(bot, self._language)
            self.failure = BzzzError("bot_failed", Phrase("bot.failed", name=name, cause=error.phrase))
        except Exception as error:
            self.failure = error
        raise Refused("worker_failed")

    async def hint(self, name: Hashable, game: Game, seat: int) -> dict[str, Any]:
        from bzzz.coach.hints import hint

        self._warm_up(HARD)
        move, says = hint(game.view(seat), len(game.moves))
        return {"move": move, "says": says}

    def _ready(self, seat: int, name: str) -> Bot:
        level = level_of(name, self._pool)
        if level and not level.needs_compiler:
            return uncompiled(level)
        self._warm_up(name)
        return self._bots[seat]
