"""Defines `bzzz rules show` and `bzzz rules check`."""

import sys

import typer

from bzzz import BadFile, Ruleset
from bzzz.cli.options import Files, Language, RulesetArgument
from bzzz.cli.output import print_error, print_line
from bzzz.game.formats.spelling import quoted
from bzzz.game.ruleset.commented import commented_toml
from bzzz.game.ruleset.lint import warnings_for
from bzzz.locales import text

command = typer.Typer(help="Show or check a ruleset.")


@command.command()
def show(ruleset: RulesetArgument = "standard", language: Language = "") -> None:
    """Print a ruleset as TOML with a comment on each key, to start editing from."""
    # TOML is UTF-8, whatever the console uses.
    sys.stdout.buffer.write(commented_toml(Ruleset.load(ruleset), language).encode())


@command.command()
def check(files: Files, language: Language = "") -> None:
    """Report a ruleset's errors, and warn of values that are valid but probably mistakes."""
    failed = False
    for file in files:
        try:
            ruleset = Ruleset.load(file)
        except BadFile as error:
            print_error(error.say(language))
            failed = True
            continue
        for warning in warnings_for(ruleset):
            print_line(text(language, "cli.rules.warning", file=file, doubt=warning.say(language)))
        print_line(text(language, "cli.rules.valid", file=file, name=quoted(ruleset.name)))
    raise typer.Exit(int(failed))
