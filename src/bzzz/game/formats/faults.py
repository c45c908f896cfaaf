"""From pydantic's errors to faults that name a key as its author would."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from bzzz.game.errors import Fault
from bzzz.game.formats.fields import FieldError
from bzzz.game.formats.spelling import REPEATED, likely, quoted, shortened, suggesting
from bzzz.locales import Phrase

Path = tuple[str | int, ...]
MAX_FAULTS = 200
_TAG = re.compile(r"\[(key|_?[A-Z]\w+)\]")


def fault_at(data: Any, path: Sequence[str | int], phrase: Phrase) -> Fault:
    """A flower is named by its id, since nobody counts lines from 0."""
    where = ""
    for step in path:
        if isinstance(step, int) and isinstance(data, list | tuple):
            data = data[step]
            label = data.get("id") if isinstance(data, Mapping) else None
            where += f"[{shortened(label) if isinstance(label, str) and label.strip() else step}]"
        else:
            data = data.get(step) if isinstance(data, Mapping) else None
            where += f".{shortened(str(step).rstrip(REPEATED))}"
    steps = tuple(step if isinstance(step, int) else shortened(step.rstrip(REPEATED)) for step in path)
    return Fault(phrase, steps, where.removeprefix("."))


def unknown_key(key: str, known: Sequence[str]) -> Phrase:
    if key.endswith(REPEATED):
        return Phrase("fault.repeated_key")
    return suggesting(Phrase("fault.unknown_key", keys=", ".join(known)), key, known)


def faults_of(error: ValidationError, data: Any, keys_at: Callable[[Path], Sequence[str]]) -> list[Fault]:
    """`keys_at` gives the keys of the table at a path."""
    found: list[tuple[Path, Phrase]] = []
    misspelt: set[Path] = set()
    for each in error.errors(include_url=False)[:MAX_FAULTS]:
        path = _without_tags(each["loc"])
        cause = each.get("ctx", {}).get("error")
        if isinstance(cause, FieldError):
            phrase = cause.phrase
        elif each["type"] == "extra_forbidden":
            known = keys_at(path[:-1])
            phrase = unknown_key(str(path[-1]), known)
            misspelt.add((*path[:-1], likely(str(path[-1]), known) or ""))
        elif each["type"] == "missing":
            phrase = Phrase("fault.missing_key")
        elif each["type"] == "string_unicode":
            phrase = Phrase("fault.broken_character", found=quoted(each["input"]))
        else:
            phrase = Phrase("fault.table", found=quoted(each["input"]))
        found.append((path, phrase))
    return [
        fault_at(data, path, phrase)
        for path, phrase in found
        if not (phrase.key == "fault.missing_key" and path in misspelt)
    ]


def _without_tags(location: Path) -> Path:
    """Pydantic adds steps of its own, in brackets: the branch of a union, or that the fault is in a key."""
    return tuple(step for step in location if not (isinstance(step, str) and _TAG.fullmatch(step)))
