"""Enters bots in a tournament, and makes sure that a name never stands for two different bots."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import bzzz
from bzzz import BzzzError
from bzzz.bots import Pool
from bzzz.bots.entrants import Command, Entrant, PythonClass, data_paths, files_of_entrant
from bzzz.bots.pool import name_in, name_key
from bzzz.bots.registry import entrant_of, is_known, spelling_of
from bzzz.game.formats.spelling import quoted
from bzzz.lab.tournament.results import Results
from bzzz.locales import Phrase


class Entry(NamedTuple):
    """A bot that is to play. Its definition names this release, and has a digest of all that decides its moves."""

    entrant: Entrant
    definition: str


def enter(results: Results, typed: Sequence[str], pool: Pool | None) -> dict[str, Entry]:
    """Adds the new bots to the results, and returns all that will play. It runs no bot's code.

    A bot that has changed since it played is refused if it is named now. If it is not, it keeps its games and plays no
    more, and so does one that is neither built in nor in the pool, because a tournament's file may not name code.
    """
    named = [_spelling(spec, results, pool) for spec in typed]
    played = results.played
    entries = {}
    for name in dict.fromkeys([*results.entrants, *named]):
        if name not in named and not is_known(name, pool):
            continue
        entry = _entry(entrant_of(name, pool))
        if name not in played:
            results.entrants[name] = entry.definition
        if _matches(entry, results.entrants[name]):
            entries[name] = entry
        elif name in named:
            raise BzzzError("bad_bots", Phrase("tournament.entrant_changed", name=quoted(name)))
    if results.terms.sequential and (len(results.entrants) != 2 or (named and len(entries) != 2)):
        raise BzzzError("bad_bots", Phrase("tournament.two_versions"))
    if len(results.entrants) < 2:
        raise BzzzError("bad_bots", Phrase("tournament.too_few"))
    return entries


def _spelling(spec: str, results: Results, pool: Pool | None) -> str:
    """Returns the name under which a bot is entered, so that `Easy` and `easy` are one entrant."""
    name = spelling_of(spec, pool)
    if not is_known(name, pool):
        return name
    name = name if pool and name_in(pool, name) else name_key(name)
    return next((earlier for earlier in results.entrants if name_key(earlier) == name_key(name)), name)


def _entry(entrant: Entrant) -> Entry:
    if isinstance(entrant, PythonClass):
        settings = _class_settings(entrant)
    elif isinstance(entrant, Command):
        settings = entrant.words, entrant.environment, entrant.seconds  # A command is told its time limit.
    else:
        settings = entrant.name, entrant.budget, entrant.temperature
    return Entry(entrant, f"{bzzz.__version__} {_digest(settings, files_of_entrant(entrant))}")


def _matches(entry: Entry, stored: str) -> bool:
    """Tells whether a stored definition, of any release, has this bot's digest."""
    release, _, digest = stored.rpartition(" ")
    if release:
        return entry.definition.endswith(f" {digest}")
    # Release 2 left out a level's temperature, the bundled weights and all code.
    if isinstance(entrant := entry.entrant, PythonClass):
        settings = _class_settings(entrant)
    else:
        settings = (entrant.words, entrant.environment) if isinstance(entrant, Command) else entrant[:2]
    return digest == _digest(settings, data_paths(entrant))


def _class_settings(entrant: PythonClass) -> tuple[object, ...]:
    return entrant.target, entrant.arguments, [key for key, _ in entrant.paths]


def _digest(settings: object, paths: Iterable[Path]) -> str:
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    for path in paths:
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(path.name.encode(errors="replace"))
    return digest.hexdigest()[:16]
