"""Defines `bzzz print`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bzzz import Ruleset
from bzzz.cli.lab_common import Settings
from bzzz.cli.options import Language, Overwrite, RulesetArgument
from bzzz.cli.output import print_error, print_line
from bzzz.cli.output_files import OutputFiles, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.game.ruleset.patch import with_settings
from bzzz.interrupts import interruptible
from bzzz.locales import text


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


def command(
    ruleset: RulesetArgument = "standard",
    out: Annotated[Path, typer.Option(metavar="FILE.pdf", help="Where to write the kit.")] = Path("bzzz.pdf"),
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of the sheets.")] = Paper.A4,
    settings: Settings = None,
    overwrite: Overwrite = False,
    language: Language = "",
) -> None:
    """Make a print-and-play kit: the board, cards, tokens, bees, dice and rulebook."""
    from bzzz.kit.pdf import kit_pdf

    outputs = OutputFiles({"--out": out}, inputs_of([ruleset]), overwrite)
    chosen = with_settings(Ruleset.load(ruleset), settings or ())
    warn_of([chosen], language)
    with interruptible():
        pdf = kit_pdf(chosen, language, paper.value)
    if written := outputs.write(out, pdf):
        print_line(text(language, "kit.written", path=str(written)))
    for problem in outputs.problems:
        print_error(problem.say(language))
    raise typer.Exit(int(bool(outputs.problems)))
