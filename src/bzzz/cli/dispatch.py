"""Each subcommand is the `command` of the module of its name, imported only when it is used."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

import bzzz
from bzzz.cli.help import Command, Group, UsageError, explanation
from bzzz.cli.options import Language
from bzzz.cli.output import explain, print_error
from bzzz.game.formats.spelling import quoted
from bzzz.locales import LANGUAGES, Phrase, language_named, text, user_language

COMMANDS = (
    "serve",
    "play",
    "replay",
    "hint",
    "review",
    "rules",
    "simulate",
    "compare",
    "sweep",
    "tune",
    "study",
    "print",
    "arena",
    "tournament",
    "fit",
    "backup",
    "prune",
)


def _version(asked: bool) -> None:
    if asked:
        print(f"bzzz {bzzz.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
    language: Language = "",
) -> None:
    """BZZZ, the board game. With no command, it opens the table in your browser."""


def application_of(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_root,
    )
    for name in names:
        command = import_module(f"bzzz.cli.{name}").command
        if isinstance(command, typer.Typer):
            for each in command.registered_commands:
                each.cls = Command
            app.add_typer(command, name=name, cls=Group)
        else:
            app.command(name, cls=Command)(command)
    return app


def _without_language(arguments: Sequence[str]) -> list[str]:
    """Obeys `--lang` wherever it stands, even before the command."""
    kept, rest = [], iter(arguments)
    for argument in rest:
        flag, equals, asked = argument.partition("=")
        if flag != "--lang":
            kept += [argument, *rest] if argument == "--" else [argument]
        elif not equals and (asked := next(rest, None)) is None:  # type: ignore[assignment]
            raise UsageError(Phrase("cli.error.needs_value", name=flag))
        elif asked:
            if not (language := language_named(asked)):
                unknown = Phrase("fault.one_of", words=", ".join(LANGUAGES), found=quoted(asked))
                raise UsageError(Phrase("fault.at", key=flag, fault=unknown))
            os.environ["BZZZ_LANG"] = language  # so that any process that we start speaks it too
    return kept


def _dispatch(arguments: Sequence[str]) -> int:
    """Runs the command, and gives its exit status."""
    meant = None
    try:
        given = _without_language(arguments)
        if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help", "--version")):
            meant = next((each for each in given if each in COMMANDS), None)
            given.insert(0, "serve")
        names = given[:1] if given[0] in COMMANDS else () if given[0] == "--version" else COMMANDS
        return application_of(names)(given, prog_name="bzzz", standalone_mode=False) or 0
    except typer.TyperException as error:
        language = user_language()
        print_error(text(language, "cli.error.command_first", command=meant) if meant else explanation(error, language))
        return error.exit_code
    except typer.Abort:  # the input has ended
        return 1


def run(arguments: Sequence[str]) -> None:
    # Windows would write files and pipes in a code page that lacks most alphabets.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        try:
            sys.exit(_dispatch(arguments))
        finally:
            sys.stdout.flush()
    except bzzz.BzzzError as error:
        print_error(error.say(user_language()))
        sys.exit(1)
    except OSError as error:
        # On Windows a broken pipe is EINVAL.
        broken = error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename)
        if not broken:
            cause = explain(error).say(user_language())
            print_error(f"{error.filename}: {cause}" if error.filename else cause)
        sys.stdout = io.StringIO()  # or Python would try, and fail, to flush it again on the way out
        sys.exit(1)
