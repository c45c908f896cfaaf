"""Gives a command's help and its usage errors in the user's language.

Typer's own hook, gettext, reaches only a few headings and none of its errors, so both are written here. A command has
its help in English, where Typer expects it. The JSON files in `locales/LANGUAGE/help/` translate those texts, and
`tests/cli/test_help.py` lists the ones that are missing.
"""

import inspect
import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import Any

import typer
from pydantic import ValidationError
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.locales import Phrase, help_translations, text, user_language

AnyCommand = TyperCommand | TyperGroup
Parameter = TyperOption | TyperArgument
Row = tuple[str, str]

_WIDEST, _WIDEST_LABEL = 100, 24
_PLACEHOLDER = re.compile(r"[A-Z]{2,}")
_WORD = re.compile(r"(?<![-\w])[A-Za-z]{2}")
_METAVARS = {"int": "N", "float": "N", "Path": "FILE"}


def _translated(english: str, language: str) -> str:
    return help_translations(language).get(_one_line(english), english)


def texts_of(command: AnyCommand) -> Iterator[str]:
    """Yields every English text in the help of a command and its subcommands that needs a translation."""
    found = _paragraphs(command)
    for parameter in _parameters_of(command):
        found += _PLACEHOLDER.findall(_metavar(parameter))
        # Numbers and flags are the same in every language.
        written = (parameter.help, parameter.show_default, parameter.rich_help_panel)
        found += [each for each in written if isinstance(each, str) and _WORD.search(each)]
    yield from map(_one_line, found)
    for subcommand in _subcommands(command).values():
        yield from texts_of(subcommand)


def _parameters_of(command: AnyCommand) -> list[Parameter]:
    return [each for each in command.params if isinstance(each, Parameter) and not each.hidden]


def _name_of(parameter: Parameter, language: str) -> str:
    return parameter.opts[0] if isinstance(parameter, TyperOption) else _placeholder(parameter, language)


def _choices_of(parameter: Parameter) -> list[str]:
    return [str(each.value if isinstance(each, Enum) else each) for each in parameter.type_descriptor.choices or ()]


def _usage_line(command: AnyCommand, path: str, language: str) -> str:
    arguments = [_placeholder(each, language) for each in _parameters_of(command) if isinstance(each, TyperArgument)]
    if isinstance(command, TyperGroup):
        return text(language, "cli.usage.group", command=path)
    return " ".join([text(language, "cli.usage", command=path), *arguments])


def _help_page(command: AnyCommand, path: str, language: str) -> str:
    width = max(40, min(_WIDEST, shutil.get_terminal_size().columns) - 1)
    sections: dict[str, list[Row]] = {
        text(language, "cli.help.commands"): [
            (name, _translated(_paragraphs(each)[0], language)) for name, each in _subcommands(command).items()
        ],
        text(language, "cli.help.arguments"): [],
        text(language, "cli.help.options"): [],
    }
    for each in _parameters_of(command):
        if isinstance(each, TyperOption):
            title = _translated(each.rich_help_panel or "", language) or text(language, "cli.help.options")
            label = " ".join(
                filter(None, [", ".join((*each.opts, *each.secondary_opts)), _placeholder(each, language)])
            )
            sections.setdefault(title, []).append((label, _description(each, language)))
        elif each.help:
            row = (_placeholder(each, language), _description(each, language))
            sections[text(language, "cli.help.arguments")].append(row)
    sections[text(language, "cli.help.options")].append(("-h, --help", text(language, "cli.help.help")))
    blocks = [_usage_line(command, path, language)]
    blocks += ["\n".join(_wrapped(_translated(each, language), width)) for each in _paragraphs(command)]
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
    return "|".join(_choices_of(parameter)) or _METAVARS.get(kind, "TEXT")


def _placeholder(parameter: Parameter, language: str) -> str:
    return _PLACEHOLDER.sub(lambda word: _translated(word[0], language), _metavar(parameter))


def _description(parameter: Parameter, language: str) -> str:
    default = parameter.default.value if isinstance(parameter.default, Enum) else parameter.default
    notes = []
    if parameter.required:
        notes.append(Phrase("cli.help.required"))
    elif isinstance(parameter.show_default, str):
        notes.append(Phrase("cli.help.default", value=_translated(parameter.show_default, language)))
    elif parameter.show_default and default not in (None, "") and not isinstance(default, bool):
        notes.append(Phrase("cli.help.default", value=str(default)))
    if isinstance(parameter.envvar, str):
        notes.append(Phrase("cli.help.variable", name=parameter.envvar))
    return " ".join([_translated(parameter.help or "", language), *(note.say(language) for note in notes)])


def _table(rows: Sequence[Row], width: int) -> Iterator[str]:
    """Lays out labels and descriptions. A label that is too long for its column has a line to itself."""
    column = max((len(label) for label, _ in rows if len(label) <= _WIDEST_LABEL), default=_WIDEST_LABEL) + 4
    for label, description in rows:
        lines = _wrapped(description, width - column)
        yield f"  {label}".ljust(column) + lines.pop(0) if lines and len(label) <= _WIDEST_LABEL else f"  {label}"
        yield from (" " * column + line for line in lines)


def _wrapped(words: str, width: int) -> list[str]:
    """Wraps a text without breaking a flag or an address, so that those can be copied."""
    return textwrap.wrap(words, width, break_long_words=False, break_on_hyphens=False)


class UsageError(typer.TyperException):
    exit_code = 2

    def __init__(self, phrase: Phrase, ctx: Any = None) -> None:
        super().__init__(phrase.say())
        self.phrase, self.ctx = phrase, ctx


class Command(TyperCommand):
    allow_extra_args = True  # so that they are refused here

    def get_help(self, ctx: Any) -> str:
        return _help_page(self, ctx.command_path, user_language())

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except typer.TyperException as error:
            vars(error)["ctx"] = ctx  # the parser leaves it out of some
            raise
        if extra:
            raise UsageError(Phrase("cli.error.extra", count=len(extra), found=[quoted(each) for each in extra]), ctx)
        return extra


class Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return _help_page(self, ctx.command_path, user_language())

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args in ([], ["--"]):
            raise UsageError(Phrase("cli.error.no_command", commands=", ".join(self.commands)), ctx)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands:
            unknown = Phrase("cli.error.command", found=quoted(args[0]), commands=", ".join(self.commands))
            raise UsageError(suggesting(unknown, args[0], self.commands), ctx)
        return super().resolve_command(ctx, args)


def explanation(error: typer.TyperException, language: str) -> str:
    """Returns the fault, followed by how the command is written and where its help is."""
    ctx = getattr(error, "ctx", None)
    lines = [_fault(error, ctx, language).say(language)]
    if ctx:
        lines += [_usage_line(ctx.command, ctx.command_path, language)]
        lines += [text(language, "cli.error.see_help", command=ctx.command_path)]
    return "\n".join(lines)


def _fault(error: typer.TyperException, ctx: Any, language: str) -> Phrase:
    """Names the cause of a usage error.

    Typer keeps most of its errors' classes private, so they are told apart by their attributes.
    """
    if isinstance(error, UsageError):
        return error.phrase
    if isinstance(error, typer.BadParameter):
        parameter: Parameter | None = error.param  # type: ignore[assignment]
        name = _name_of(parameter, language) if parameter else str(error.param_hint or ctx.command_path)
        if hasattr(error, "param_type"):
            return Phrase("cli.error.missing", name=name)
        if parameter and isinstance(error.__cause__, ValidationError):
            return Phrase("fault.at", key=name, fault=_expected(parameter, error.__cause__.errors()[0]["input"]))
        if parameter and parameter.type_descriptor.annotation is Path and not parameter.callback:  # Typer's one check
            return Phrase("fault.at", key=name, fault=Phrase("system.EACCES"))
        return Phrase("fault.at", key=name, fault=_translated(error.message, language))
    if flag := getattr(error, "option_name", None):
        options = [each for each in _parameters_of(ctx.command) if isinstance(each, TyperOption)] if ctx else []
        takes_value = {"--help": False} | {name: not each.is_flag for each in options for name in each.opts}
        if flag in takes_value or not ctx:
            return Phrase("cli.error.needs_value" if takes_value.get(flag) else "cli.error.no_value", name=flag)
        unknown = Phrase("cli.error.option", found=quoted(flag))
        return suggesting(unknown, flag, takes_value, cutoff=0.7)
    return Phrase("system.other", cause=error.format_message().rstrip("."))


def _expected(parameter: Parameter, found: object) -> Phrase:
    if choices := _choices_of(parameter):
        return Phrase("fault.one_of", words=", ".join(choices), found=quoted(found))
    kind = Phrase("cli.error.number" if parameter.type_descriptor.annotation is float else "cli.error.whole")
    limits = {key: limit for key, limit in (("low", parameter.min), ("high", parameter.max)) if limit is not None}
    key = ".".join(["cli.error.expected", *limits])
    return Phrase(key, kind=kind, found=quoted(found), **limits)
