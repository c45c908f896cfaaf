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
from bzzz.cli.output import complain
from bzzz.locales import system_error, user_language

COMMANDS = (
    "serve",
    "play",
    "replay",
    "hint",
    "review",
    "rules",
    "simulate",
    "compare",
    "tune",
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
) -> None:
    """BZZZ, the board game. With no command, it opens the table in your browser."""


def application_of(names: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_root,
    )
    for name in names:
        command = import_module(f"bzzz.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run(arguments: Sequence[str]) -> None:
    given = list(arguments)
    if not given or (given[0].startswith("-") and given[0] not in ("-h", "--help", "--version")):
        given.insert(0, "serve")
    # Windows would write files and pipes in a code page that lacks most alphabets.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    names = given[:1] if given[0] in COMMANDS else () if given[0] == "--version" else COMMANDS
    try:
        try:
            application_of(names)(given, prog_name="bzzz")
        finally:
            sys.stdout.flush()
    except bzzz.BzzzError as error:
        complain(error.say(user_language()))
        sys.exit(1)
    except OSError as error:
        # On Windows a broken pipe is EINVAL.
        broken = error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename)
        if not broken:
            cause = system_error(error).say(user_language())
            complain(f"{error.filename}: {cause}" if error.filename else cause)
        sys.stdout = io.StringIO()  # or Python would try, and fail, to flush it again on the way out
        sys.exit(1)
