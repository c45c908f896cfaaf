"""`--help` in the user's language.

A command writes its help in English, where Typer expects it. Any JSON file in `locales/LANGUAGE/help/` maps those texts
to their translations, and `tests/cli/test_help.py` lists the ones that are missing.
"""

import inspect
import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from bzzz.locales import Phrase, help_translations, text

AnyCommand = TyperCommand | TyperGroup
Parameter = TyperOption | TyperArgument
Row = tuple[str, str]

_WIDEST, _WIDEST_LABEL = 100, 24
_PLACEHOLDER = re.compile(r"[A-Z]{2,}")
_WORD = re.compile(r"(?<![-\w])[A-Za-z]{2}")
_METAVARS = {"int": "N", "float": "N", "Path": "FILE"}


def translated(english: str, language: str) -> str:
    return help_translations(language).get(_one_line(english), english)


def texts_of(command: AnyCommand) -> Iterator[str]:
    """Every English text that the help of a command and of its subcommands needs translated."""
    found = _paragraphs(command)
    for parameter in parameters_of(command):
        found += _PLACEHOLDER.findall(_metavar(parameter))
        # Numbers and flags are the same in every language.
        written = (parameter.help, parameter.show_default, parameter.rich_help_panel)
        found += [each for each in written if isinstance(each, str) and _WORD.search(each)]
    yield from map(_one_line, found)
    for subcommand in _subcommands(command).values():
        yield from texts_of(subcommand)


def parameters_of(command: AnyCommand) -> list[Parameter]:
    return [each for each in command.params if isinstance(each, Parameter) and not each.hidden]


def name_of(parameter: Parameter, language: str) -> str:
    return parameter.opts[0] if isinstance(parameter, TyperOption) else _placeholder(parameter, language)


def choices_of(parameter: Parameter) -> list[str]:
    return [str(each.value if isinstance(each, Enum) else each) for each in parameter.type_descriptor.choices or ()]


def usage_line(command: AnyCommand, path: str, language: str) -> str:
    arguments = [_placeholder(each, language) for each in parameters_of(command) if isinstance(each, TyperArgument)]
    if isinstance(command, TyperGroup):
        return text(language, "cli.usage.group", command=path)
    return " ".join([text(language, "cli.usage", command=path), *arguments])


def help_page(command: AnyCommand, path: str, language: str) -> str:
    width = max(40, min(_WIDEST, shutil.get_terminal_size().columns) - 1)
    sections: dict[str, list[Row]] = {
        text(language, "cli.help.commands"): [
            (name, translated(_paragraphs(each)[0], language)) for name, each in _subcommands(command).items()
        ],
        text(language, "cli.help.arguments"): [],
        text(language, "cli.help.options"): [],
    }
    for each in parameters_of(command):
        if isinstance(each, TyperOption):
            title = translated(each.rich_help_panel or "", language) or text(language, "cli.help.options")
            label = " ".join(
                filter(None, [", ".join((*each.opts, *each.secondary_opts)), _placeholder(each, language)])
            )
            sections.setdefault(title, []).append((label, _description(each, language)))
        elif each.help:
            row = (_placeholder(each, language), _description(each, language))
            sections[text(language, "cli.help.arguments")].append(row)
    sections[text(language, "cli.help.options")].append(("-h, --help", text(language, "cli.help.help")))
    blocks = [usage_line(command, path, language)]
    blocks += ["\n".join(_wrapped(translated(each, language), width)) for each in _paragraphs(command)]
    blocks += ["\n".join([f"{title}:", *_table(rows, width)]) for title, rows in sections.items() if rows]
    return "\n\n".join(blocks)


def _subcommands(command: AnyCommand) -> dict[str, Any]:
    return dict(command.commands) if isinstance(command, TyperGroup) else {}


def _paragraphs(command: AnyCommand) -> list[str]:
    return [_one_line(each) for each in inspect.cleandoc(command.help or "").split("\n\n")]


def _one_line(words: str) -> str:
    return " ".join(words.split())


def _metavar(parameter: Parameter) -> str:
    if parameter.metavar or getattr(parameter, "is_flag", False):
        return parameter.metavar or ""
    if isinstance(parameter, TyperArgument):
        return parameter.name.upper()
    kind = getattr(parameter.type_descriptor.annotation, "__name__", "")
    return "|".join(choices_of(parameter)) or _METAVARS.get(kind, "TEXT")


def _placeholder(parameter: Parameter, language: str) -> str:
    return _PLACEHOLDER.sub(lambda word: translated(word[0], language), _metavar(parameter))


def _description(parameter: Parameter, language: str) -> str:
    default = parameter.default.value if isinstance(parameter.default, Enum) else parameter.default
    notes = []
    if parameter.required:
        notes.append(Phrase("cli.help.required"))
    elif isinstance(parameter.show_default, str):
        notes.append(Phrase("cli.help.default", value=translated(parameter.show_default, language)))
    elif parameter.show_default and default not in (None, "") and not isinstance(default, bool):
        notes.append(Phrase("cli.help.default", value=str(default)))
    if isinstance(parameter.envvar, str):
        notes.append(Phrase("cli.help.variable", name=parameter.envvar))
    return " ".join([translated(parameter.help or "", language), *(note.say(language) for note in notes)])


def _table(rows: Sequence[Row], width: int) -> Iterator[str]:
    """A label that is too long for its column has a line to itself."""
    column = max((len(label) for label, _ in rows if len(label) <= _WIDEST_LABEL), default=_WIDEST_LABEL) + 4
    for label, description in rows:
        lines = _wrapped(description, width - column)
        yield f"  {label}".ljust(column) + lines.pop(0) if lines and len(label) <= _WIDEST_LABEL else f"  {label}"
        yield from (" " * column + line for line in lines)


def _wrapped(words: str, width: int) -> list[str]:
    """A flag or an address stays whole, so that it can be copied."""
    return textwrap.wrap(words, width, break_long_words=False, break_on_hyphens=False)
