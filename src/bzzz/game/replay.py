"""A game as the entries that a client shows one by one."""

from collections.abc import Iterator
from typing import Any

from bzzz.game.game import Game
from bzzz.locales import Phrase


def entries_of(game: Game) -> Iterator[dict[str, Any]]:
    """A record's game as a table would have told it, with every position."""
    for index, step in enumerate(game.history(), -1):
        events = [event.to_json() for event in step.events] or [game_began(step)]
        yield {"version": index + 2, "index": index, "events": events, "position": step.position.to_json()}


def game_began(game: Game) -> dict[str, Any]:
    says = Phrase("told.table.game_began", name=game.players[game.position.starter])
    return {"event": "game_began", "says": says.to_json()}
