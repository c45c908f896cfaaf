"""`bzzz play`, as a front on the table service: it shows a table, and turns what people type into commands."""

import asyncio
import random
import time
from collections.abc import Callable, Iterable
from contextlib import closing

from bzzz import BzzzError, Game, Group, View
from bzzz.bots.levels import WITHOUT_SEARCH
from bzzz.game.base import state_of
from bzzz.game.group import describe_group
from bzzz.game.moves import parse_move
from bzzz.game.ruleset.flowers import PLACES
from bzzz.game.text.describe import describe_move
from bzzz.game.text.explanations import share_out_notes
from bzzz.locales import Phrase
from bzzz.rules import bitset
from bzzz.rules.places import open_places
from bzzz.tables import views
from bzzz.tables.moment import Moment
from bzzz.tables.service import Tables
from bzzz.tables.store import MemoryStore
from bzzz.tables.table import Origin, Seat
from bzzz.terminal.bots import DirectBots
from bzzz.terminal.input_parser import parse_input
from bzzz.terminal.screen import Message, Screen


class Session:
    """One game at a terminal. `game` is always the game so far, whatever interrupts it."""

    def __init__(
        self, game: Game, bots: DirectBots, screen: Screen, seed: int | None, autosave: Callable[[Game], list[Phrase]]
    ) -> None:
        self.game, self._bots, self._screen, self._autosave = game, bots, screen, autosave
        chance = random.Random(None if seed is None else f"{seed} {len(game.moves)}")
        names = [name for name in bots.seats if name]
        self._tables = Tables(MemoryStore(), bots, lambda: Moment(time.time()), chance, names)
        # Notices wait for the next question, so that the moves do not push them off the screen.
        self._unread: list[Phrase] = []
        bots.on_thinking = self._before_bot

    def play(self, notices: Iterable[Phrase] = ()) -> None:
        """Plays until the game ends or somebody quits. It saves before every wait, as a window can close any time."""
        self._unread += notices
        self._screen.say(Phrase("play.welcome", players=self.game.players))
        # `asyncio.run` would cancel the game at a Ctrl-C, which no blocking `input` would notice. Windows' own
        # kind of loop takes over signals, and may never close after one.
        with closing(asyncio.SelectorEventLoop()) as loop:
            loop.set_exception_handler(lambda *_: None)  # the tasks that a Ctrl-C leaves behind are no fault
            loop.run_until_complete(self._play())

    async def _play(self) -> None:
        record = self.game.record()
        seats = [Seat(bot=bot) if bot else Seat(str(number)) for number, bot in enumerate(self._bots.seats)]
        origin = Origin(record["start"], self.game.round, record["deck"], record["moves"], None, record["players"])
        self._id, self._key = await self._tables.create(seats, self.game.ruleset, origin=origin)
        while (table := await self._catch_up())["guide"]:
            if unasked := table["guide"][0]["unasked"]:
                await self._tables.move(self._id, self._key, table["prompt"], parse_move(unasked))
                continue
            self._screen.log([*self._unread, *self._autosave(self.game)], "bold")
            self._unread.clear()
            if not await self._take_turn(table):
                return
        self._screen.log(self._unread, "bold")
        self._screen.ending(self.game)

    async def _catch_up(self) -> views.View:
        """Lets the bots move, shows what has happened, and returns the table's view."""
        await self._tables.wait_for_bots(self._id)
        self._show(await self._tables.game(self._id))
        if self._bots.failure:
            raise self._bots.failure
        return await self._tables.view(self._id, self._key)

    def _show(self, game: Game) -> None:
        for move in game.moves[len(self.game.moves) :]:
            self.game = self.game.play(move)
            self._screen.log_events(self.game)

    def _before_bot(self, game: Game, bot: str) -> None:
        self._show(game)
        if bot not in WITHOUT_SEARCH:
            self._unread += self._autosave(game)

    async def _take_turn(self, table: views.View) -> bool:
        """Asks a person until they move or undo, and returns False if they quit."""
        screen, view = self._screen, self.game.view(table["guide"][0]["seat"])
        hidden = view.step == "fist" and len(table["yours"]) > 1
        first, second = view.position.dice or (0, 0)
        about = {"name": view.players[view.seat], "first": first, "second": second, "places": _open_places(view)}
        question = [Message(Phrase(f"play.ask.{view.step}", **about), "bold")]  # type: ignore[arg-type]
        question += [Message(Phrase("play.unseen"))] if hidden else []
        reply: list[Message] = []
        while True:
            try:
                parsed = parse_input(screen.ask(self.game, [*reply, *question], hidden), view, screen.language)
            except BzzzError as error:
                # The usual explanation would show the others what was typed.
                without_echo = Phrase("play.wrong.fist", group=describe_group(view.group_bounds() or Group()))
                reply = [Message(without_echo if hidden else error.phrase, "red")]
                continue
            if not isinstance(parsed, str):
                await self._tables.move(self._id, self._key, table["prompt"], parsed)
                return True
            if parsed == "quit":
                return False
            if parsed == "undo" and table["can_undo"]:
                await self._undo(table)
                return True
            reply = await self._run_command(parsed, view, table)

    async def _undo(self, table: views.View) -> None:
        """Goes back to the latest question, past any moves that were made for people without asking."""
        table = await self._tables.undo(self._id, self._key, table["prompt"])
        while table["guide"][0]["unasked"] and table["can_undo"]:
            table = await self._tables.undo(self._id, self._key, table["prompt"])
        self.game, back = await self._tables.game(self._id), table["guide"][0]
        said = (
            Phrase("play.cannot_undo")
            if back["unasked"]
            else Phrase("play.undone", name=self.game.players[back["seat"]])
        )
        self._screen.log([said], "bold")

    async def _run_command(self, command: str, view: View, table: views.View) -> list[Message]:
        """Returns what is to be said above the question."""
        screen = self._screen
        if show := {"board": screen.board, "flowers": screen.flowers, "rules": screen.rules}.get(command):
            show(self.game)
            return []
        if command == "undo":
            return [Message(Phrase("play.cannot_undo"), "red")]
        if command == "help":
            notes = share_out_notes(view.ruleset) if view.step in ("propose", "respond") else []
            first = Phrase(f"play.help.{view.step}", places=_open_places(view))
            return [Message(phrase) for phrase in (first, *notes, Phrase("play.help.always"))]
        if not table["can_hint"]:
            return [Message(Phrase("play.no_hints"))]
        hint = await self._tables.hint(self._id, self._key, view.seat)
        assert isinstance(hint, dict)  # the terminal's bots never answer that they are unfinished
        move = describe_move(view.ruleset, view.players, state_of(view), hint["move"])
        return [Message(move, bullet="? "), Message(hint["says"], bullet="  ")]


def _open_places(view: View) -> Phrase:
    """Returns the words for the places that have room for a bee, as in: comb, branch or puddle."""
    room = open_places(view.ruleset.numbers, state_of(view))
    *others, last = [Phrase(f"play.place.{name}") for name, place in PLACES.items() if bitset.has(room, place)]
    for joint in ("or", "comma")[: len(others)]:
        last = Phrase(f"rulebook.{joint}", first=others.pop(), last=last)
    return last
