"""Holds every text that a player reads. A language's catalogue is the JSON files in its folder, one for each area."""

import errno
import json
import locale
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in _FOLDER.glob("*/language.json")))

Entry: TypeAlias = str | dict[str, str]
Param: TypeAlias = "str | int | float | Phrase | Sequence[Param]"


@dataclass(frozen=True, slots=True, init=False)
class Phrase:
    """A phrase is a text not yet put into a language. `count` picks its plural form, and "and" joins a list."""

    key: str
    params: Mapping[str, Param]

    def __init__(self, key: str, /, **params: Param) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "params", params)

    def say(self, language: str = "en") -> str:
        entry = catalogue(language)[self.key]
        if isinstance(entry, dict):
            entry = entry.get(_plural_category(self.params["count"], language), entry["other"])
        return entry.format_map({name: _say(param, language) for name, param in self.params.items()})

    def to_json(self) -> dict[str, Any]:
        """Returns the form that the browser gets, and says in the reader's language."""
        return {"key": self.key, "params": {name: _to_json(param) for name, param in self.params.items()}}

    def __str__(self) -> str:
        return self.say()


def text(language: str, key: str, /, **params: Param) -> str:
    return Phrase(key, **params).say(language)


def has_text(key: str) -> bool:
    return key in catalogue("en")


def system_error(error: OSError) -> Phrase:
    """Returns our own words for a common error, since the system's are in English."""
    key = f"system.{errno.errorcode.get(error.errno or 0, '')}"
    return Phrase(key) if has_text(key) else Phrase("system.other", cause=error.strerror or str(error))


@cache
def area(language: str, name: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = json.loads((_FOLDER / language / f"{name}.json").read_text(encoding="utf-8"))
    return entries


@cache
def catalogue(language: str) -> dict[str, Entry]:
    if language not in LANGUAGES:
        raise ValueError(f"there is no language {language!r}; there are: {', '.join(LANGUAGES)}")
    files = sorted((_FOLDER / language).glob("*.json"))
    return {key: entry for file in files for key, entry in area(language, file.stem).items()}


@cache
def help_translations(language: str) -> dict[str, str]:
    """Maps the English of the commands' help, which stands in their source, to this language."""
    files = sorted((_FOLDER / language / "help").glob("*.json"))
    return {key: entry for file in files for key, entry in json.loads(file.read_text(encoding="utf-8")).items()}


def language_named(name: str) -> str | None:
    """Returns the code of the language that a code, a locale or a language's name stands for, if we have it."""
    # Windows gives names such as "Spanish_Spain", or tags such as "es-419", on which `getlocale` raises.
    code = locale.normalize(name.replace("-", "_").split("_")[0]).split("_")[0].lower()
    own_names = {str(area(each, "language")["language.name"]).casefold(): each for each in LANGUAGES}
    return code if code in LANGUAGES else own_names.get(name.casefold())


def user_language() -> str:
    """Returns the language that the environment or the system asks for, or else English."""
    asked = [os.environ.get(name) for name in ("BZZZ_LANG", "LC_ALL", "LC_MESSAGES", "LANG")]
    return language_named(next(filter(None, asked), None) or locale.setlocale(locale.LC_CTYPE)) or "en"


def _plural_category(count: Param, language: str) -> str:
    return _plural_rule(language)(count) if isinstance(count, int | float) else "other"


@cache
def _plural_rule(language: str) -> Callable[[float], str]:
    """Returns the language's CLDR rule, which the browser's `Intl.PluralRules` follows too."""
    from babel import Locale  # slow to load, and many commands say no plural

    return Locale(language).plural_form


def _say(param: Param, language: str) -> str:
    if isinstance(param, Phrase):
        return param.say(language)
    if isinstance(param, float):
        return str(param).replace(".", text(language, "language.decimal"))
    if isinstance(param, str | int):
        return str(param)
    items = [_say(item, language) for item in param]
    if len(items) < 2:
        return "".join(items)
    return text(language, "language.and", first=", ".join(items[:-1]), last=items[-1])


def _to_json(param: Param) -> Any:
    if isinstance(param, Phrase):
        return param.to_json()
    return param if isinstance(param, str | int | float) else [_to_json(item) for item in param]
