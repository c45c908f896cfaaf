"""Defines `bzzz fit`."""

from pathlib import Path
from typing import Annotated

import typer

from bzzz.cli.options import Language, Overwrite
from bzzz.cli.output import explain, print_error, print_line
from bzzz.cli.output_files import OutputFiles
from bzzz.files import check_output, is_stream
from bzzz.interrupts import interruptible
from bzzz.locales import Phrase, text


def command(
    out: Annotated[
        Path, typer.Option(help="The file to write, with a checkpoint beside it. A pool can give it to `hard`.")
    ] = Path("weights.json"),
    generations: Annotated[int, typer.Option(min=1, help="How many cycles of self-play and training, in all.")] = 150,
    games: Annotated[int, typer.Option(min=1, max=20_000, help="Self-play games in each generation.")] = 320,
    seed: Annotated[int, typer.Option(help="Decides the rulesets, the games and the first weights.")] = 0,
    overwrite: Overwrite = False,
    language: Language = "",
) -> None:
    """Train the hard bot's network by self-play over many rulesets. Run it again to go on from where it stopped."""
    check_output(out, overwrite=True)  # only the checkpoint can say whether the file is this run's own
    path = out.with_name(f"{out.name}.checkpoint")
    with interruptible():
        from bzzz.bots.training.checkpoint import resume

        run = resume(path, seed).owning(out)
        outputs = OutputFiles({"--out": out}, overwrite=overwrite, resumed=out if run.written else None)
        print_error(text(language, "cli.fit.resuming" if run.generation else "cli.fit.starting", number=run.generation))
        for number in range(run.generation + 1, generations + 1):
            run, found = run.advance(games)
            losses = [f"{name} {loss:.3f}" for name, loss in found.items()]
            try:
                if not is_stream(out):
                    run.save(path)
            except OSError as error:  # the run itself is not lost, so it goes on
                print_error(Phrase("cli.output_lost", file=str(path), cause=explain(error)).say(language))
            print_error(text(language, "cli.fit.progress", number=number, total=generations, losses=losses))
    outputs.write(out, run.weights_file())
    if outputs.problems:
        print_error(outputs.problems[0].say(language))
        raise typer.Exit(1)
    print_line(text(language, "cli.fit.written", file=str(out)))
