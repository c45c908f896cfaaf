"""The commands that this process has running. Starting one is slow, so it serves one bot after another."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bzzz.bots.command.process import Process
from bzzz.bots.entrants import Command
from bzzz.game.game import View

MAX_RUNNING = 16


@dataclass(eq=False)
class Slot:
    command: Command
    owner: Callable[[], object]  # a weak reference to the bot that used it last
    busy: bool = False
    process: Process | None = None
    told: View | None = None  # what the command was last asked about

    def end(self) -> None:
        if self.process:
            self.process.end()


class _Running:
    def __init__(self) -> None:
        self._slots: list[Slot] = []  # the least recently used first
        self._changed = threading.Condition()

    @contextmanager
    def slot_for(self, command: Command, owner: object) -> Iterator[Slot]:
        with self._changed:
            while not (slot := self._free_slot(command, owner)):
                self._changed.wait()
            if slot.owner() is not owner:
                slot.owner, slot.told = weakref.ref(owner), None
            slot.busy = True
            self._slots = [*(other for other in self._slots if other is not slot), slot]
        try:
            yield slot
        finally:
            with self._changed:
                slot.busy = False
                self._changed.notify()

    def _free_slot(self, command: Command, owner: object) -> Slot | None:
        """The owner's own; else one whose bot has gone; else a new one; else, at the limit, another bot's."""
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
        return Slot(command, lambda: None)

    def end_if_unused(self, slot: Slot) -> None:
        with self._changed:
            if slot in self._slots and not slot.busy and slot.owner() is None:
                self._remove(slot)

    def end_for(self, command: Command, owner: object) -> None:
        """Ends the owner's process, and any of that command whose bot has gone."""
        with self._changed:
            for slot in list(self._slots):
                if slot.command == command and not slot.busy and slot.owner() in (owner, None):
                    self._remove(slot)

    def _remove(self, slot: Slot) -> None:
        self._slots.remove(slot)
        slot.end()

    def end_all(self) -> None:
        for slot in self._slots:
            slot.end()

    def after_fork(self) -> None:
        """The child starts commands of its own, and must not keep its parent's alive."""
        for slot in self._slots:
            if slot.process:
                slot.process.let_go()
        self._slots, self._changed = [], threading.Condition()


running = _Running()
atexit.register(running.end_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=running.after_fork)
