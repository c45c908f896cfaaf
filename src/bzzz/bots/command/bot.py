"""The bot that asks a command for its moves, and the running commands that such bots share."""

import atexit
import os
import random
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from bzzz.bots.command import protocol
from bzzz.bots.command.process import Process, program_of, shown
from bzzz.bots.entrants import Command
from bzzz.bots.failures import NoMove, legal_move, no_move
from bzzz.game.errors import BadFile, BzzzError
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.spelling import quoted
from bzzz.game.game import View
from bzzz.game.moves import Move, parse_move
from bzzz.locales import Phrase, system_error

MAX_RUNNING = 16


class CommandBot:
    """A bot that is another program. It holds no process itself, so it can be pickled, and needs no closing."""

    def __init__(self, command: Command, name: str) -> None:
        if program_of(command) is None:
            missing = Phrase("bot.no_program", program=quoted(command.words[0]), folder=str(command.folder))
            raise BzzzError("no_bot", Phrase("bot.not_made", name=quoted(name), cause=missing))
        self._command = command

    def start(self) -> None:
        """Starts its command, so that its first move is as quick as any other."""
        with running.slot_for(self._command, self) as slot:
            _process_of(slot)

    def stop(self) -> None:
        """Ends its command now, rather than some seconds after the bot has gone. Another move starts it again."""
        running.end_for(self._command, self)

    def choose(self, view: View, rng: random.Random) -> Move:
        """Returns the command's move. If it raises `NoMove`, the next call starts the command again."""
        if view.seat not in view.to_move:
            raise BzzzError("no_legal_move", Phrase("error.no_legal_move"))
        seconds = self._command.seconds
        with running.slot_for(self._command, self) as slot:
            process = _process_of(slot)
            lines, slot.last_view = protocol.request(view, slot.last_view, rng.getrandbits(32), seconds), view
            line = process.ask(lines, seconds)
            with suppress(BzzzError, UnicodeDecodeError):
                return legal_move(_move_in(line), view)
            answer = _parsed(process, line)  # A fault quotes it as it was written.
            try:
                return legal_move(answer, view)
            except NoMove as error:
                raise process.failure(error.phrase) from None


@dataclass(eq=False)
class _Slot:
    """A place for one running command."""

    command: Command
    owner: Callable[[], object]  # This is a weak reference to the bot that used it last.
    busy: bool = False
    process: Process | None = None
    last_view: View | None = None  # The command was last asked about this.

    def end(self) -> None:
        if self.process:
            self.process.end()


class _Running:
    """The commands that this process has running. Starting one is slow, so it serves one bot after another."""

    def __init__(self) -> None:
        self._slots: list[_Slot] = []  # The least recently used comes first.
        self._changed = threading.Condition()

    @contextmanager
    def slot_for(self, command: Command, owner: object) -> Iterator[_Slot]:
        with self._changed:
            while not (slot := self._free_slot(command, owner)):
                self._changed.wait()
            if slot.owner() is not owner:
                slot.owner, slot.last_view = weakref.ref(owner), None
            slot.busy = True
            self._slots = [*(other for other in self._slots if other is not slot), slot]
        try:
            yield slot
        finally:
            with self._changed:
                slot.busy = False
                self._changed.notify()

    def _free_slot(self, command: Command, owner: object) -> _Slot | None:
        """Returns the owner's slot, else one whose bot has gone, else a new one, else at the limit another bot's."""
        idle = [slot for slot in self._slots if not slot.busy]
        alike = [slot for slot in idle if slot.command == command]
        for wanted in (owner, None):
            for slot in alike:
                if slot.owner() is wanted:
                    return slot
        if len(self._slots) >= MAX_RUNNING:
            unowned = [slot for slot in idle if slot.owner() is None]
            if not unowned and (alike or not idle):
                return alike[0] if alike else None
            self._remove((unowned or idle)[0])
        return _Slot(command, lambda: None)

    def end_if_unused(self, slot: _Slot) -> None:
        with self._changed:
            if slot in self._slots and not slot.busy and slot.owner() is None:
                self._remove(slot)

    def end_for(self, command: Command, owner: object) -> None:
        """Ends the owner's process, and any of that command whose bot has gone."""
        with self._changed:
            for slot in list(self._slots):
                if slot.command == command and not slot.busy and slot.owner() in (owner, None):
                    self._remove(slot)

    def _remove(self, slot: _Slot) -> None:
        self._slots.remove(slot)
        slot.end()

    def end_all(self) -> None:
        for slot in self._slots:
            slot.end()

    def after_fork(self) -> None:
        """Forgets the parent's commands, so that a forked child starts its own."""
        self._slots, self._changed = [], threading.Condition()


running = _Running()
atexit.register(running.end_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=running.after_fork)


def _process_of(slot: _Slot) -> Process:
    """Returns the slot's command, which it first starts and greets if need be."""
    if slot.process is None or slot.process.ended:
        try:
            process = Process(slot.command, partial(running.end_if_unused, slot))
        except OSError as error:
            raise no_move(system_error(error)) from None
        slot.process, slot.last_view = process, None
        line = process.ask(protocol.HELLO, slot.command.start_seconds)
        answer = _parsed(process, line)
        if not isinstance(answer, dict) or answer.get("protocol") != protocol.VERSION:
            raise process.failure(Phrase("bot.bad_hello", version=protocol.VERSION, line=shown(line)))
    return slot.process


@lru_cache(maxsize=512)
def _move_in(line: bytes) -> Move:
    """Reads a move. Most answers have been given before, and reading one costs more than checking it."""
    return parse_move(_json_in(line))


def _json_in(line: bytes) -> Any:
    return parse_json(line.decode("utf-8-sig"))


def _parsed(process: Process, line: bytes) -> Any:
    try:
        return _json_in(line)
    except (BadFile, UnicodeDecodeError):
        raise process.failure(Phrase("bot.not_json", line=shown(line))) from None
