"""The kinds of value in a ruleset or a record, for pydantic. Each says what it expected in any language."""

import numbers
import re
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from bzzz.game.formats.spelling import canonical, composed, quoted, shows_nothing, suggesting
from bzzz.locales import Phrase

_NUMERAL = re.compile(r"\s*([+-]?[0-9]{1,18})(?:\.0{1,2})?\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


class FieldError(ValueError):
    def __init__(self, phrase: Phrase) -> None:
        self.phrase = phrase


class StrictModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def is_whole(value: object) -> bool:
    return type(value) is int or (isinstance(value, numbers.Integral) and not isinstance(value, bool))


def as_whole(value: Any) -> int | None:
    """3, 3.0 or "3", as they may stand in a ruleset."""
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
    """Stricter than a file's names, since release 1 stored some that show nothing."""
    name = read_text(value, longest)
    if shows_nothing(name):
        raise FieldError(Phrase("fault.blank_name"))
    return name


def text(longest: int) -> BeforeValidator:
    return BeforeValidator(lambda value: read_text(value, longest))


def read_word(value: object, words: Sequence[str], synonyms: Iterable[str] = ()) -> str:
    """`synonyms` are other spellings that are worth suggesting."""
    if isinstance(value, str) and canonical(value) in words:
        return canonical(value)
    unknown = Phrase("fault.one_of", words=", ".join(words), found=quoted(value))
    raise FieldError(suggesting(unknown, value, [*words, *synonyms]))


def one_of(words: Sequence[str]) -> BeforeValidator:
    return BeforeValidator(lambda value: read_word(value, words))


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
