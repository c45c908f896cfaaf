"""Holds the built-in bots' names in every language. Results and records hold the English ones."""

import re
from functools import cache

from bzzz.bots.levels import BUDGETS, NAMES, NUMBERED, Level, read_level, without_alias
from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import normalized, quoted, suggesting
from bzzz.locales import LANGUAGES, Phrase, text

_LEVEL = "level"
_LEVEL_WITHOUT_COLON = re.compile(r"(\D+) (\d+)")


@cache
def _spellings() -> dict[str, str]:
    return {
        spelling: name
        for language in LANGUAGES
        for name in (*NAMES, _LEVEL)
        for spelling in text(language, f"bot.words.{name}").split(", ")
    }


def _meaning(word: str) -> str | None:
    return next((name for spelling, name in _spellings().items() if normalized(spelling) == normalized(word)), None)


def in_english(spec: str) -> str:
    """Turns `Difícil:50` into `hard:50`, and `nivel 4` or `medio` into `level:4`. Other names stay as they are."""
    spec = spec.strip()
    word, colon, number = spec.partition(":")
    if name := _meaning(word):
        return spec if number.strip().isidentifier() else without_alias(f"{name}{colon}{number.strip()}")
    found = _LEVEL_WITHOUT_COLON.fullmatch(spec[:30])
    return f"{_LEVEL}:{found[2]}" if found and _meaning(found[1]) == _LEVEL else spec


def level_named(spec: str, others: tuple[str, ...] = ()) -> Level:
    """Reads a built-in bot's name in any language."""
    word, colon, _ = in_english(spec).partition(":")
    if word in NAMES and word not in BUDGETS and colon:
        raise BzzzError("no_bot", Phrase("bot.no_budget", name=Phrase(f"bot.name.{word}")))
    if word in NAMES or (word == _LEVEL and colon):
        return read_level(in_english(spec))
    names: list[Phrase | str] = [*(Phrase(f"bot.name.{name}") for name in NAMES), *others]
    unknown = Phrase("bot.unknown", name=quoted(spec), names=names, top=len(NUMBERED))
    numbers = [each.removeprefix(_LEVEL) for each in NUMBERED]
    words = [each + end for each, name in _spellings().items() for end in (numbers if name == _LEVEL else [""])]
    raise BzzzError("no_bot", suggesting(unknown, spec, [*words, *others]))


def bot_title(spec: str, language: str) -> str:
    """Returns the name under which players see a bot."""
    name, colon, number = without_alias(spec).partition(":")
    if name == _LEVEL and colon:
        return text(language, "bot.name.level", number=number)
    return text(language, f"bot.name.{name}") + colon + number if name in NAMES and not number.isidentifier() else spec
