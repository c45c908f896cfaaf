"""The bot that asks a command for its moves."""

import random
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from bzzz.bots.command import protocol
from bzzz.bots.command.process import Process, program_of, shown
from bzzz.bots.command.running import Slot, running
from bzzz.bots.entrants import Command
from bzzz.bots.failures import NoMove, legal_move, no_move
from bzzz.game.errors import BadFile, BzzzError
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.spelling import quoted
from bzzz.game.game import View
from bzzz.game.moves import Move, parse_move
from bzzz.locales import Phrase, system_error


class CommandBot:
    """It holds no process itself, so it can be copied and pickled, and needs no closing."""

    def __init__(self, command: Command, name: str) -> None:
        if program_of(command) is None:
            missing = Phrase("bot.no_program", program=quoted(command.words[0]), folder=str(command.folder))
            raise BzzzError("no_bot", Phrase("bot.not_made", name=quoted(name), cause=missing))
        self._command = command

    def start(self) -> None:
        with running.slot_for(self._command, self) as slot:
            _process_of(slot)

    def stop(self) -> None:
        """Ends its command now, rather than some seconds after the bot has gone. Another move starts it again."""
        running.end_for(self._command, self)

    def choose(self, view: View, rng: random.Random) -> Move:
        """Raises `NoMove`, and then the next call starts the command again."""
        if view.seat not in view.to_move:
            raise BzzzError("no_legal_move", Phrase("error.no_legal_move"))
        seconds = self._command.seconds
        with running.slot_for(self._command, self) as slot:
            process = _process_of(slot)
            lines, slot.told = protocol.request(view, slot.told, rng.getrandbits(32), seconds), view
            line = process.ask(lines, seconds)
            with suppress(BzzzError, UnicodeDecodeError):
                return legal_move(_move_in(line), view)
            answer = _parsed(process, line)  # a fault quotes it as it was written
            try:
                return legal_move(answer, view)
            except NoMove as error:
                raise process.failure(error.phrase) from None


def _process_of(slot: Slot) -> Process:
    if slot.process is None or slot.process.ended:
        try:
            process = Process(slot.command, partial(running.end_if_unused, slot))
        except OSError as error:
            raise no_move(system_error(error)) from None
        slot.process, slot.told = process, None
        line = process.ask(protocol.HELLO, slot.command.start_seconds)
        answer = _parsed(process, line)
        if not isinstance(answer, dict) or answer.get("protocol") != protocol.VERSION:
            raise process.failure(Phrase("bot.bad_hello", version=protocol.VERSION, line=shown(line)))
    return slot.process


@lru_cache(maxsize=512)
def _move_in(line: bytes) -> Move:
    """Most answers have been given before, and reading one costs more than checking it."""
    return parse_move(_json_in(line))


def _json_in(line: bytes) -> Any:
    return parse_json(line.decode("utf-8-sig"))


def _parsed(process: Process, line: bytes) -> Any:
    try:
        return _json_in(line)
    except (BadFile, UnicodeDecodeError):
        raise process.failure(Phrase("bot.not_json", line=shown(line))) from None
