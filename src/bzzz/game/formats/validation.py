"""Validates a file's values with pydantic, and turns its errors into faults that can be said in any language."""

import numbers
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from bzzz.game.errors import Fault
from bzzz.game.formats.spelling import (
    REPEATED,
    canonical,
    composed,
    likely,
    meanings,
    normalized,
    quoted,
    shortened,
    shows_nothing,
    suggesting,
)
from bzzz.locales import Phrase

Path = tuple[str | int, ...]
MAX_FAULTS = 200
_TAG = re.compile(r"\[(key|_?[A-Z]\w+)\]")
_NUMERAL = re.compile(r"\s*([+-]?[0-9]{1,18})(?:\.0{1,2})?\s*")
_FLAGS = meanings({"true": "true yes sí verdadero cierto", "false": "false no falso"})
_SURROGATE = re.compile("[\ud800-\udfff]")


class FieldError(ValueError):
    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase


class StrictModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def is_whole(value: object) -> bool:
    return type(value) is int or (isinstance(value, numbers.Integral) and not isinstance(value, bool))


def as_whole(value: Any) -> int | None:
    """Reads 3, 3.0 or "3" as a whole number, and returns None for anything else."""
    if isinstance(value, str):
        numeral = _NUMERAL.fullmatch(value)
        return int(numeral[1]) if numeral else None
    return int(value) if is_whole(value) or (isinstance(value, float) and value.is_integer()) else None


def whole(low: int, high: int) -> BeforeValidator:
    def read(value: object) -> int:
        number = as_whole(value)
        if number is None or not low <= number <= high:
            raise FieldError(Phrase("fault.whole", low=low, high=high, found=quoted(value)))
        return number

    return BeforeValidator(read)


def read_text(value: object, longest: int) -> str:
    if not isinstance(value, str):
        raise FieldError(Phrase("fault.text", found=quoted(value)))
    if _SURROGATE.search(value):
        raise FieldError(Phrase("fault.broken_character", found=quoted(value)))
    # Composing lengthens a few rare letters; such a text is kept as it was typed.
    text = value if len(value) <= longest < len(composed(value)) else composed(value)
    if not 1 <= len(text) <= longest:
        raise FieldError(Phrase("fault.text_length", longest=longest, count=len(text)))
    return text


def read_new_name(value: object, longest: int) -> str:
    """Reads a name, and refuses one that shows nothing. Stored files may hold such names, so they use `read_text`."""
    name = read_text(value, longest)
    if shows_nothing(name):
        raise FieldError(Phrase("fault.blank_name"))
    return name


def text(longest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: read_text(value, longest))


def read_word(value: object, words: Sequence[str], synonyms: Iterable[str] = ()) -> str:
    """Reads one of `words`. An error may also suggest one of `synonyms`."""
    if isinstance(value, str) and canonical(value) in words:
        return canonical(value)
    unknown = Phrase("fault.one_of", words=", ".join(words), found=quoted(value))
    raise FieldError(suggesting(unknown, value, [*words, *synonyms]))


def one_of(words: Sequence[str]) -> BeforeValidator:
    return BeforeValidator(lambda value: read_word(value, words))


def choice(synonyms: Mapping[str, str]) -> BeforeValidator:
    """Makes a validator for one of some words, each of which is given with its other spellings."""
    known = meanings({word: f"{word} {others}" for word, others in synonyms.items()})

    def read(value: object) -> str:
        word = known.get(normalized(value)) if isinstance(value, str) else None
        return word or read_word(value, list(synonyms), " ".join(synonyms.values()).split())

    return BeforeValidator(read)


def read_flag(value: object) -> bool:
    word = _FLAGS.get(normalized(value)) if isinstance(value, str) else None
    if word is None and not isinstance(value, bool):
        raise FieldError(Phrase("fault.flag", found=quoted(value)))
    return value is True or word == "true"


def read_list(value: object, fewest: int, most: int) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise FieldError(Phrase("fault.list", found=quoted(value)))
    if not fewest <= len(value) <= most:
        key = "fault.list_exactly" if fewest == most else "fault.list_length"
        raise FieldError(Phrase(key, fewest=fewest, most=most, count=len(value)))
    return value


def items(fewest: int, most: int) -> BeforeValidator:
    return BeforeValidator(lambda value: read_list(value, fewest, most))


def read_format(value: object, newest: int) -> int:
    version = as_whole(value)
    if version is None or not 1 <= version <= newest:
        newer = version is not None and version > newest
        raise FieldError(Phrase("fault.newer_format" if newer else "fault.format", newest=newest, found=quoted(value)))
    return version


def fault_at(data: Any, path: Sequence[str | int], phrase: Phrase) -> Fault:
    """Makes the fault at a path. It names a flower by its id, since nobody counts lines from 0."""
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


def unknown_key(key: str, known: Sequence[str], others: Iterable[str] = ()) -> Phrase:
    if key.endswith(REPEATED):
        return Phrase("fault.repeated_key")
    return suggesting(Phrase("fault.unknown_key", keys=", ".join(known)), key, [*known, *others])


def faults_of(
    error: ValidationError,
    data: Any,
    keys_at: Callable[[Path], Sequence[str]],
    spellings: Mapping[str, str] | None = None,
) -> list[Fault]:
    """Turns pydantic's errors into faults.

    `keys_at` gives the keys of the table at a path, and `spellings` maps their other names to them.
    """
    found: list[tuple[Path, Phrase]] = []
    misspelt: set[Path] = set()
    for each in error.errors(include_url=False)[:MAX_FAULTS]:
        path = _without_tags(each["loc"])
        cause = each.get("ctx", {}).get("error")
        if isinstance(cause, FieldError):
            phrase = cause.phrase
        elif each["type"] == "extra_forbidden":
            known = keys_at(path[:-1])
            others = {other: key for other, key in (spellings or {}).items() if key in known}
            phrase = unknown_key(str(path[-1]), known, others)
            meant = likely(str(path[-1]), [*known, *others]) or ""
            misspelt.add((*path[:-1], others.get(meant) or canonical(meant)))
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
    """Removes the steps in brackets that pydantic adds for the branch of a union, or for a fault in a key."""
    return tuple(step for step in location if not (isinstance(step, str) and _TAG.fullmatch(step)))
