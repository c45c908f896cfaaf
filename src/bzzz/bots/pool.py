"""A pool, which is the bots that one file names, and the reading of that file. docs/own-bots.md describes it."""

import os
import re
import shlex
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo, model_validator

from bzzz.bots.entrants import SECONDS, START_SECONDS, Command, Entrant, PythonClass, files_of_entrant
from bzzz.bots.levels import ALIASES, BUDGETS, HARD, MAX_BUDGET, NAMES, Level, names_a_class
from bzzz.bots.names import in_english, level_named
from bzzz.game.errors import BadFile, BzzzError, Fault
from bzzz.game.formats.decoding import decode, read_bytes
from bzzz.game.formats.parsing import parse_toml
from bzzz.game.formats.spelling import canonical, canonical_keys, composed, likely, quoted, unaccented
from bzzz.game.formats.validation import (
    FieldError,
    StrictModel,
    fault_at,
    faults_of,
    read_format,
    read_list,
    read_text,
    whole,
)
from bzzz.locales import Phrase, system_error

FORMAT = 1
MAX_ENTRANTS = 200
LONGEST_NAME = 30
_LONGEST_TEXT = 4096
_MOST_SECONDS = 86_400
_NAME = re.compile(r"\w[\w .+-]*")

M = TypeVar("M", bound=StrictModel)


@dataclass(frozen=True, repr=False)
class Pool:
    """An immutable set of named bots. `Pool.load` reads one, and `Pool()` is empty."""

    _file: Path | None = None
    _entrants: Mapping[str, Entrant] = field(default_factory=dict, hash=False)

    @classmethod
    def load(cls, source: "Pool | str | os.PathLike[str]") -> "Pool":
        """Reads a pool's file, or raises `BadFile` with every fault. It runs no bot's code, and also takes a pool."""
        return source if isinstance(source, Pool) else cls(Path(source).absolute(), _read(source))

    @property
    def names(self) -> tuple[str, ...]:
        """Returns the names of its bots, in the file's order."""
        return tuple(self._entrants)

    def __repr__(self) -> str:
        return f"<Pool {', '.join(self.names)}>"


def entrants_of(pool: Pool) -> Mapping[str, Entrant]:
    """Returns what each of the pool's names stands for."""
    return pool._entrants


def name_in(pool: Pool, typed: str) -> str | None:
    """Returns the pool's own spelling of a name, if it has that bot."""
    if typed in pool._entrants:
        return typed
    wanted = name_key(typed)
    return next((name for name in pool._entrants if name_key(name) == wanted), None)


def files_of(pool: Pool) -> list[Path]:
    """Returns the pool's file, and those that its bots are made of."""
    named = [file for entrant in pool._entrants.values() for file in files_of_entrant(entrant)]
    return [pool._file, *named] if pool._file else named


def name_key(name: str) -> str:
    """Returns a text that is the same for every spelling of one name."""
    return canonical(unaccented(unicodedata.normalize("NFKC", name[:_LONGEST_TEXT])), {})


def _word(value: object) -> str:
    if "\0" in (word := read_text(value, _LONGEST_TEXT)):
        raise FieldError(Phrase("fault.not_text"))
    # It stays as it was typed, since a file's name need not be in composed form.
    return value if isinstance(value, str) else word


def _argument(value: object) -> str:
    return str(value) if value == "" or type(value) in (int, float) else _word(value)


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        lexer = shlex.shlex(value, posix=True)
        lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""  # A backslash is part of a path.
        lexer.whitespace = "".join(filter(str.isspace, set(value)))  # Non-breaking spaces count too.
        try:
            value = list(lexer)
        except ValueError:
            raise FieldError(Phrase("pool.open_quote")) from None
        if shell := {"|", "||", "&&", "<", ">", ">>", "2>", "2>&1"}.intersection(value):
            raise FieldError(Phrase("pool.no_shell", found=quoted(min(shell))))
    program, *arguments = read_list(value, 1, 100)
    return (_word(program).strip(), *map(_argument, arguments))


def _seconds(value: Any) -> float:
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}(\.[0-9]+)?\s*", value):
        value = float(value)
    if type(value) not in (int, float) or not 0 < value <= _MOST_SECONDS:
        raise FieldError(Phrase("pool.seconds", most=_MOST_SECONDS, found=quoted(value)))
    return float(value)


def _path(value: object, info: ValidationInfo) -> Path:
    path = Path(str(info.context), os.path.expanduser(_word(value).strip()))  # noqa: PTH111 - never raises
    try:
        path.stat()
    except OSError as error:
        raise FieldError(Phrase("fault.at", key=str(path), fault=system_error(error))) from None
    return path


def _level(value: object) -> Level:
    try:
        return level_named(_word(value))
    except BzzzError as error:
        raise FieldError(error.phrase) from None


def _target(value: object) -> str:
    module, _, name = (part.strip() for part in _word(value).rpartition(":"))
    if not names_a_class(f"{'file' if module.endswith('.py') else module}:{name}"):
        raise FieldError(Phrase("pool.class", found=quoted(value)))
    return f"{module}:{name}"


def _variable(value: str) -> str:
    if "=" in _word(value):
        raise FieldError(Phrase("pool.variable", found=quoted(value)))
    return value


_Path = Annotated[Path, BeforeValidator(_path)]
_Seconds = Annotated[float, BeforeValidator(_seconds)]


class _File(StrictModel):
    format: Annotated[int, BeforeValidator(lambda value: read_format(value, FORMAT))]
    bots: dict[str, Any]


class _BuiltIn(StrictModel):
    bot: Annotated[Level, BeforeValidator(_level)]
    budget: Annotated[int | None, whole(1, MAX_BUDGET)] = None
    weights: _Path | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_an_aliases_budget(cls, table: dict[str, Any]) -> dict[str, Any]:
        """Keeps stored pools readable: `medium` once had a budget, and is now a level that has its own."""
        word = str(table.get("bot")).partition(":")[0].strip()
        aliased = word.isalpha() and in_english(word) in ALIASES.values()
        return {key: value for key, value in table.items() if not (aliased and key == "budget")}

    def entrant(self, folder: Path) -> Entrant:
        if self.budget and self.bot.name not in BUDGETS:
            raise FieldError(Phrase("bot.no_budget", name=self.bot.name))
        if self.budget and self.bot.budget not in (self.budget, BUDGETS[self.bot.name]):
            raise FieldError(Phrase("pool.two_budgets"))
        if self.weights and self.bot.name != HARD:
            raise FieldError(Phrase("pool.no_weights", name=self.bot.name, trained=HARD))
        return self.bot._replace(budget=self.budget or self.bot.budget, weights=self.weights)


class _Class(StrictModel):
    target: Annotated[str, BeforeValidator(_target), Field(alias="class")]
    arguments: dict[str, Any] = Field(default_factory=dict)
    paths: dict[str, _Path] = Field(default_factory=dict)
    seconds: _Seconds = SECONDS
    start_seconds: _Seconds = START_SECONDS

    def entrant(self, folder: Path) -> Entrant:
        if twice := self.arguments.keys() & self.paths.keys():
            raise FieldError(Phrase("fault.at", key=quoted(min(twice)), fault=Phrase("fault.repeated_key")))
        paths = tuple(self.paths.items())
        return PythonClass(self.target, folder, self.arguments, paths, self.seconds, self.start_seconds)


class _Command(StrictModel):
    command: Annotated[tuple[str, ...], BeforeValidator(_words)]
    environment: dict[Annotated[str, BeforeValidator(_variable)], Annotated[str, BeforeValidator(_argument)]] = Field(
        default_factory=dict
    )
    seconds: _Seconds = SECONDS
    start_seconds: _Seconds = START_SECONDS

    def entrant(self, folder: Path) -> Entrant:
        return Command(self.command, folder, tuple(self.environment.items()), self.seconds, self.start_seconds)


_KINDS: dict[str, type[_BuiltIn | _Class | _Command]] = {"bot": _BuiltIn, "class": _Class, "command": _Command}


def _read(source: str | os.PathLike[str]) -> dict[str, Entrant]:
    content = read_bytes(source)
    try:
        return _entrants(canonical_keys(parse_toml(decode(content))), Path(os.path.realpath(source)).parent)
    except BadFile as error:
        raise BadFile(error.faults, os.fspath(source)) from None


def _entrants(data: dict[str, Any], folder: Path) -> dict[str, Entrant]:
    if "cards" in data and "bots" not in data:
        raise BadFile([Fault(Phrase("pool.ruleset_for_pool"))])
    faults: list[Fault] = []
    _validated(_File, data, folder, faults)
    # A newer format may well have keys that this one lacks.
    if newer := [fault for fault in faults if fault.phrase.key == "fault.newer_format"]:
        raise BadFile(newer)
    tables, entrants, taken = data.get("bots"), {}, set[str]()
    if not isinstance(tables, Mapping):
        raise BadFile(faults)
    if not 1 <= len(tables) <= MAX_ENTRANTS:
        raise BadFile([*faults, fault_at(data, ["bots"], Phrase("pool.count", most=MAX_ENTRANTS, count=len(tables)))])
    for typed, table in tables.items():
        own: list[Fault] = []
        try:
            name = _name(typed, taken)
            if entrant := _entrant(table, folder, own):
                entrants[name] = entrant
        except FieldError as error:
            own.append(Fault(error.phrase))
        faults += [fault_at(data, ("bots", typed, *fault.path), fault.phrase) for fault in own]
    if faults:
        raise BadFile(faults)
    return entrants


def _name(typed: str, taken: set[str]) -> str:
    name = " ".join(composed(typed).split())
    key = name_key(name)
    if re.sub("[^a-z0-9]", "", key) in NAMES and not any(each.isalpha() and not each.isascii() for each in key):
        raise FieldError(Phrase("pool.built_in_name", found=quoted(typed)))
    if len(name) > LONGEST_NAME or not _NAME.fullmatch(name) or not _NAME.fullmatch(key):
        raise FieldError(Phrase("pool.name", longest=LONGEST_NAME))
    if key in taken:
        raise FieldError(Phrase("pool.repeated_name"))
    taken.add(key)
    return name


def _entrant(table: object, folder: Path, faults: list[Fault]) -> Entrant | None:
    if not isinstance(table, Mapping):
        raise FieldError(Phrase("fault.table", found=quoted(table)))
    given = canonical_keys(table)
    kinds = [kind for kind in _KINDS if kind in given] or [kind for key in given if (kind := likely(key, _KINDS))][:1]
    if len(kinds) != 1:
        dotted = given and all(isinstance(value, Mapping) for value in given.values())
        raise FieldError(Phrase("pool.dotted_name" if dotted else "pool.kind"))
    model = _validated(_KINDS[kinds[0]], given, folder, faults)
    return model.entrant(folder) if model else None


def _validated(model: type[M], data: dict[str, Any], folder: Path, faults: list[Fault]) -> M | None:
    try:
        return model.model_validate(data, context=folder)
    except ValidationError as error:
        faults += faults_of(error, data, lambda _: [each.alias or key for key, each in model.model_fields.items()])
        return None
