"""Defines the errors. Each has a stable `code`, and a `phrase` that can be said in any language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bzzz.locales import Param, Phrase


class BzzzError(Exception):
    def __init__(self, code: str, phrase: Phrase) -> None:
        super().__init__(code, phrase)
        self.code, self.phrase = code, phrase

    def say(self, language: str = "en") -> str:
        return self.phrase.say(language)

    def __str__(self) -> str:
        return self.say()

    def __reduce__(self) -> tuple[Any, ...]:
        # Exception's own would call the class with `args`, which are not what a subclass's `__init__` takes.
        return _uninitialised, (type(self), self.args), vars(self)


def _uninitialised(kind: type[BzzzError], args: tuple[Any, ...]) -> BzzzError:
    return kind.__new__(kind, *args)


class Refused(BzzzError):
    """A table or the server cannot do what was asked. The text is `error.CODE` in the catalogue."""

    def __init__(self, code: str, **params: Param) -> None:
        super().__init__(code, Phrase(f"error.{code}", **params))


class IllegalMove(BzzzError, ValueError):
    """The rules refuse a well-formed move."""


class MalformedMove(BzzzError, ValueError):
    """What was given is not a move in any position."""


@dataclass(frozen=True, slots=True)
class Fault:
    """A fault is one thing wrong in a file. `path` leads to it by keys and indexes, and `where` says so in words."""

    phrase: Phrase
    path: tuple[str | int, ...] = ()
    where: str = ""
    line: int | None = None

    def say(self, language: str = "en") -> str:
        place = self.where if self.line is None else Phrase("fault.line", line=self.line).say(language)
        return f"{place}: {self.phrase.say(language)}" if place else self.phrase.say(language)

    def to_json(self) -> dict[str, Any]:
        return {"where": self.where, "path": list(self.path), "line": self.line, "phrase": self.phrase.to_json()}


class BadFile(BzzzError):
    """A ruleset or a record has faults. `move` is the index of the first bad move, if that is the fault."""

    def __init__(self, faults: Sequence[Fault], name: str = "", move: int | None = None) -> None:
        super().__init__("bad_file", faults[0].phrase)
        self.faults, self.name, self.move = tuple(faults), name, move
        self.args = (self.faults, name, move)

    def say(self, language: str = "en") -> str:
        prefix = f"{self.name}: " if self.name else ""
        # A player's or a file's name may hold a line break, which must not pass for the start of another fault.
        return "\n".join((prefix + fault.say(language)).replace("\n", "\\n") for fault in self.faults)
