"""`bzzz fit`."""

from pathlib import Path
from typing import Annotated

import typer

from bzzz.cli.options import Language
from bzzz.cli.output import complain, tell
from bzzz.interrupts import interruptible
from bzzz.locales import text


def command(
    out: Annotated[Path, typer.Option(help="The file to write. A pool can give it to `hard` as its weights.")] = Path(
        "weights.json"
    ),
    generations: Annotated[int, typer.Option(min=1, help="How many cycles of self-play and training.")] = 30,
    games: Annotated[int, typer.Option(min=1, max=20_000, help="Self-play games in each generation.")] = 2400,
    seed: Annotated[int, typer.Option(help="Decides the rulesets, the games and the first weights.")] = 0,
    language: Language = "",
) -> None:
    """Train the hard bot's networks from scratch, by self-play over many rulesets."""
    from bzzz.lab.run.output_files import OutputFiles, check_writable

    check_writable(out)
    with interruptible():
        complain(text(language, "cli.fit.starting"))
        from bzzz.bots.hard.weights import as_text
        from bzzz.bots.training import loop

        for number, generation in enumerate(loop.generations(generations, games, seed), 1):
            losses = [f"{name} {loss:.3f}" for name, loss in generation.losses.items()]
            complain(text(language, "cli.fit.progress", number=number, total=generations, losses=losses))
    outputs = OutputFiles()
    outputs.write(out, as_text(generation.weights))
    if outputs.problems:
        complain(outputs.problems[0].say(language))
        raise typer.Exit(1)
    tell(text(language, "cli.fit.written", file=str(out)))
