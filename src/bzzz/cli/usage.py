"""Typer's commands, with their help and their usage errors in the user's language."""

from typing import Any

import typer
from pydantic import ValidationError
from typer.core import TyperCommand, TyperGroup, TyperOption

from bzzz.cli.help import Parameter, choices_of, help_page, name_of, parameters_of, translated, usage_line
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.locales import Phrase, text, user_language


class UsageError(typer.TyperException):
    exit_code = 2

    def __init__(self, phrase: Phrase, ctx: Any = None) -> None:
        super().__init__(phrase.say())
        self.phrase, self.ctx = phrase, ctx


class Command(TyperCommand):
    allow_extra_args = True  # so that they are refused here

    def get_help(self, ctx: Any) -> str:
        return help_page(self, ctx.command_path, user_language())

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
        return help_page(self, ctx.command_path, user_language())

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
    """The fault, then how the command is written and where its help is."""
    ctx = getattr(error, "ctx", None)
    lines = [_fault(error, ctx, language).say(language)]
    if ctx:
        lines += [usage_line(ctx.command, ctx.command_path, language)]
        lines += [text(language, "cli.error.see_help", command=ctx.command_path)]
    return "\n".join(lines)


def _fault(error: typer.TyperException, ctx: Any, language: str) -> Phrase:
    """Typer makes few of its errors' classes public, so they are told apart by what they hold."""
    if isinstance(error, UsageError):
        return error.phrase
    if isinstance(error, typer.BadParameter):
        parameter: Parameter | None = error.param  # type: ignore[assignment]
        name = name_of(parameter, language) if parameter else str(error.param_hint or ctx.command_path)
        if hasattr(error, "param_type"):
            return Phrase("cli.error.missing", name=name)
        if parameter and isinstance(error.__cause__, ValidationError):
            return Phrase("fault.at", key=name, fault=_expected(parameter, error.__cause__.errors()[0]["input"]))
        if error.message.endswith("is not readable."):
            return Phrase("fault.at", key=name, fault=Phrase("system.EACCES"))
        return Phrase("fault.at", key=name, fault=translated(error.message, language))
    if flag := getattr(error, "option_name", None):
        options = [each for each in parameters_of(ctx.command) if isinstance(each, TyperOption)] if ctx else []
        takes_value = {"--help": False} | {name: not each.is_flag for each in options for name in each.opts}
        if flag in takes_value or not ctx:
            return Phrase("cli.error.needs_value" if takes_value.get(flag) else "cli.error.no_value", name=flag)
        unknown = Phrase("cli.error.option", found=quoted(flag))
        return suggesting(unknown, flag, takes_value, cutoff=0.7)
    return Phrase("system.other", cause=error.format_message().rstrip("."))


def _expected(parameter: Parameter, found: object) -> Phrase:
    if choices := choices_of(parameter):
        return Phrase("fault.one_of", words=", ".join(choices), found=quoted(found))
    kind = Phrase("cli.error.number" if parameter.type_descriptor.annotation is float else "cli.error.whole")
    limits = {key: limit for key, limit in (("low", parameter.min), ("high", parameter.max)) if limit is not None}
    key = ".".join(["cli.error.expected", *limits])
    return Phrase(key, kind=kind, found=quoted(found), **limits)
