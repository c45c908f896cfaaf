"""Enters bots in a tournament, new or resumed."""

import hashlib
import json
from collections.abc import Sequence

from bzzz import BzzzError
from bzzz.bots import Pool, make_bot
from bzzz.bots.entrants import Command, PythonClass, data_files
from bzzz.bots.pool import name_in
from bzzz.bots.pool_file import name_key
from bzzz.bots.registry import entrant_of, is_known, spelling_of
from bzzz.game.formats.spelling import quoted
from bzzz.lab.tournament.results import Results
from bzzz.locales import Phrase


def enter(results: Results, typed: Sequence[str], pool: Pool | None) -> list[str]:
    """Adds the new ones, and returns all that will play.

    A tournament's file cannot name code to run, so an earlier entrant that is neither built in, in the pool nor typed
    again keeps its games and plays no more.
    """
    named = [_spelling(spec, results, pool) for spec in typed]
    playing = [name for name in dict.fromkeys([*results.entrants, *named]) if name in named or is_known(name, pool)]
    for name in playing:
        make_bot(name, pool)
        definition = _definition(name, pool)
        if results.entrants.setdefault(name, definition) != definition:
            raise BzzzError("bad_bots", Phrase("tournament.entrant_changed", name=quoted(name)))
    if results.terms.sequential and not len(playing) == len(results.entrants) == 2:
        raise BzzzError("bad_bots", Phrase("tournament.two_versions"))
    if len(results.entrants) < 2:
        raise BzzzError("bad_bots", Phrase("tournament.too_few"))
    return playing


def _spelling(spec: str, results: Results, pool: Pool | None) -> str:
    """So that `Easy` and `easy` are one entrant."""
    name = spelling_of(spec, pool)
    if not is_known(name, pool):
        return name
    name = name if pool and name_in(pool, name) else name_key(name)
    return next((earlier for earlier in results.entrants if name_key(earlier) == name_key(name)), name)


def _definition(name: str, pool: Pool | None) -> str:
    """A digest of its settings and data. Its code is left out, so that a bot can be mended and go on."""
    entrant = entrant_of(name, pool)
    if isinstance(entrant, PythonClass):
        settings: object = entrant.target, entrant.arguments, [key for key, _ in entrant.paths]
    else:
        settings = (entrant.words, entrant.environment) if isinstance(entrant, Command) else entrant[:2]
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    for path in data_files(entrant):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        else:
            digest.update(path.name.encode(errors="replace"))
    return digest.hexdigest()[:16]
