"""Writes a ruleset's file for a person to edit, with a comment on each key."""

import textwrap
from collections.abc import Iterator
from typing import Any

from bzzz.game.formats.toml_writer import to_toml
from bzzz.game.ruleset.diff import all_keys
from bzzz.game.ruleset.flowers import KINDS
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase, text

_WIDTH = 100
_ON_ONE_LINE = ("bees", "tokens")


def commented_toml(ruleset: Ruleset, language: str) -> str:
    """Returns TOML that reads back as the same ruleset. A key at its default is written as a comment."""
    written, lines = ruleset.to_json(), _comment(text(language, "ruleset.intro"))
    for key, value in all_keys(ruleset).items():
        lines.append("")
        if key == "flowers":
            lines += [*_flower_keys(language), ""]
        if isinstance(value, dict) and key not in _ON_ONE_LINE:
            for inner, default in value.items():
                lines += _comment(text(language, f"ruleset.{key}.{inner}"))
                lines.append(f"{'' if inner in written.get(key, ()) else '# '}{key}.{_line(inner, default)}")
        else:
            lines += [*_comment(text(language, f"ruleset.{key}")), _line(key, written[key])]
    return "\n".join(lines) + "\n"


def _line(key: str, value: Any) -> str:
    return to_toml({key: value}).strip("\n")


def _comment(words: str, indent: str = "") -> list[str]:
    first, later = f"# {indent}", f"# {indent * 2}"
    return textwrap.wrap(words, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)


def _flower_keys(language: str) -> Iterator[str]:
    """Explains the flowers' keys and kinds. A comment on each flower would be untrue after the first edit."""
    yield from _comment(text(language, "ruleset.flower"))
    for key in dict.fromkeys(key for model in KINDS.values() for key in model.model_fields):
        yield from _comment(f"{key}: {text(language, f'ruleset.flower.{key}')}", "  ")
    yield from _comment(text(language, "ruleset.kinds"))
    for kind, model in KINDS.items():
        flower = model.model_validate({"id": kind, "kind": kind, **model.example})
        keys = flower.model_dump(mode="json", exclude={"id"}, exclude_defaults=True)
        yield "#   " + ", ".join(_line(key, value) for key, value in keys.items())
        pays = "ruleset.kind.conditional" if flower.payout == "conditional" else "ruleset.kind"
        yield "#     " + Phrase(pays, condition=flower.condition).say(language)
