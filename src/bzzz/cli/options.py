"""Defines the flags that several commands share."""

import glob
import sys
from pathlib import Path
from typing import Annotated

import typer

from bzzz.locales import LANGUAGES, user_language

BOT_NAMES = "level:NUMBER (1 is gentlest), random, easy, hard, NAME:BUDGET, module:Class or a name in --pool"


def _language(_: str) -> str:
    """Returns the user's language. `dispatch` has read the flag already, since help and usage errors need it sooner."""
    return user_language()


def _expanded(names: list[str] | None) -> list[str] | None:
    """Expands wildcards such as `*.json`, which the shells of Windows leave to the program."""
    if sys.platform != "win32" or not names:
        return names
    patterns = ((name, name.replace("[", "[[]")) for name in names)  # only * and ? are wildcards there
    return [found for name, pattern in patterns for found in sorted(glob.glob(pattern)) or [name]]  # noqa: PTH207


Files = Annotated[list[str], typer.Argument(metavar="FILE...", callback=_expanded)]
Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", callback=_expanded, help="Records, score sheets, or folders of them."),
]
# Give it the default "": the command then gets the user's own language.
Language = Annotated[
    str,
    typer.Option(
        "--lang",
        callback=_language,
        metavar="|".join(LANGUAGES),
        show_default="the system's",
        help="The language.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Allow an output to replace a ruleset, a record or another file of yours.")
]
Rules = Annotated[str, typer.Option("--rules", metavar="RULESET", help="A bundled ruleset's name, or a file.")]
PoolFile = Annotated[
    Path | None, typer.Option("--pool", metavar="FILE", help="A file that names bots of your own. It runs their code.")
]
RulesetArgument = Annotated[str, typer.Argument(metavar="[RULESET]", help="A bundled ruleset's name, or a file.")]
