"""The flags of the lab's commands, and the running of a study, which `simulate`, `compare` and `arena` share."""

import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bzzz import BzzzError, Ruleset
from bzzz.bots import Pool
from bzzz.cli.options import BOT_NAMES
from bzzz.cli.output import complain, running_bots, tell
from bzzz.cli.overwrite_checks import check_outputs, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.extras import need
from bzzz.files import is_stream, write_file
from bzzz.game.record import record_text
from bzzz.interrupts import exit_now
from bzzz.locales import Phrase, text

if TYPE_CHECKING:
    from bzzz.lab.report.presenters import Presenter
    from bzzz.lab.run.game_results import Failure
    from bzzz.lab.run.output_files import OutputFiles
    from bzzz.lab.run.plan import Plan
    from bzzz.lab.run.runner import Progress

Players = Annotated[int | None, typer.Option(help="The number of players.", show_default="as many as --bots, or 4")]
Games = Annotated[int, typer.Option(min=1, max=10**12, metavar="N", help="How many games to play.")]
Bots = Annotated[str, typer.Option(metavar="A,B,...", help=f"One bot for all seats, or one per seat: {BOT_NAMES}.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same games.", show_default="a new one")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, metavar="N", help="How many cores to use.", show_default="all")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster at this address.")]
Records = Annotated[Path | None, typer.Option(metavar="DIR", help="Write each game's record into this folder.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each game.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page with every figure, and charts.")]
Details = Annotated[bool, typer.Option("--details", help="After the answer, list every finding and the main figures.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a value, as in comb.cells=5. It can be repeated."),
]
Stronger = Annotated[
    str | None,
    typer.Option(
        metavar="BOT",
        help="Measure how much skill matters, in extra games with this bot in one seat.",
        show_default="the bot of --bots, against the level below it",
    ),
]

_FIRST_INTERIM_SECONDS = 5.0


@dataclass(frozen=True)
class Flags:
    players: int | None
    games: int
    bots: str
    seed: int | None
    jobs: int | None
    scheduler: str | None
    as_json: bool
    records: Path | None
    csv: Path | None
    report: Path | None
    language: str
    stronger: str | None = None
    seed_b: int | None = None
    pool: Path | None = None


def seed_or_random(seed: int | None) -> int:
    return secrets.randbelow(10**6) if seed is None else seed


def run_study(presenter: "Presenter", rulesets: Sequence[Ruleset], flags: Flags, sources: Sequence[str | None]) -> None:
    """Plays, writes the files and prints the result, even if stopped early. `sources` are the rulesets' names."""
    from bzzz.lab.run.output_files import OutputFiles

    outputs = OutputFiles()
    try:
        failed, interrupted = _run_and_report(presenter, rulesets, flags, sources, outputs)
    finally:
        for problem in outputs.problems:
            complain(problem.say(flags.language))
    if interrupted:
        exit_now()
    raise typer.Exit(int(failed or bool(outputs.problems)))


def _run_and_report(
    presenter: "Presenter",
    rulesets: Sequence[Ruleset],
    flags: Flags,
    sources: Sequence[str | None],
    outputs: "OutputFiles",
) -> tuple[bool, bool]:
    """Whether a bot failed, and whether it was interrupted."""
    with running_bots():
        warn_of(rulesets, flags.language)
        plan, skill = _plans(presenter, rulesets, flags)
        _check_files(plan, flags, inputs_of(sources, (*plan.bots, flags.stronger), plan.pool))
        progress, stop = _play(presenter, plan, skill, flags, outputs)
    study, language = progress.study, flags.language
    failure = save_failure(progress.failure, flags.records, language) if progress.failure else None
    # Before printing, which fails if the reader of a pipe has gone.
    if flags.report and study.games:
        outputs.write(flags.report, presenter.page(study, language))
    if flags.as_json:
        result = presenter.to_json(study, language) | {"finished": not (stop or failure)}
        print(json.dumps(result | ({"failure": failure} if failure else {})))
    elif study.games:
        for line in presenter.text_lines(study, language):
            tell(line)
    if failure:
        complain(failure["message"])
    if stop:
        complain(text(language, "lab.stopped", count=study.games, total=plan.deals * plan.games_per_deal))
    if isinstance(stop, BzzzError):
        raise stop
    return bool(failure), stop


def _check_files(plan: "Plan", flags: Flags, inputs: Sequence[Path]) -> None:
    from bzzz.lab.run.output_files import check_writable, records_at_risk

    files = {"--csv": flags.csv, "--report": flags.report}
    check_outputs(files | {"--records": flags.records}, inputs)
    if flags.records:
        for record in records_at_risk(plan, flags.records, [*inputs, *filter(None, files.values())]):
            check_outputs(files | {"--records": record}, inputs)
    if flags.report:
        check_writable(flags.report)


def _plans(presenter: "Presenter", rulesets: Sequence[Ruleset], flags: Flags) -> "tuple[Plan, Plan | None]":
    from bzzz.lab.run.plan import Plan, Side, lineup_for
    from bzzz.lab.run.runner import skill_plan

    if flags.report:
        need("lab", "jinja2")
    seed = seed_or_random(flags.seed)
    sides = tuple(map(Side, rulesets, (seed, seed if flags.seed_b is None else flags.seed_b)))
    pool = Pool.load(flags.pool) if flags.pool else None
    lineup, arena = lineup_for(rulesets, flags.bots, flags.players, pool), presenter.is_arena
    plan = Plan(sides, lineup, flags.games, arena, arena, bool(flags.csv), bool(flags.records), pool)
    # No level lies below `random`, and only a report is worth compiling the one above.
    above = "easy" if flags.report and plan.bots == ("random",) else None
    return plan, None if arena else skill_plan(plan, flags.stronger or above)


def _play(
    presenter: "Presenter", plan: "Plan", skill: "Plan | None", flags: Flags, outputs: "OutputFiles"
) -> "tuple[Progress, BzzzError | bool]":
    """Returns the last progress, and the error that stopped it or else whether Ctrl-C did."""
    from bzzz.cli.progress import deferred_ctrl_c, progress_bar
    from bzzz.lab.run.executors import workers_for
    from bzzz.lab.run.runner import run

    # A pipe can take only one page.
    redrawn = None if flags.report and is_stream(flags.report) else flags.report
    began, due, interim_findings = time.monotonic(), _FIRST_INTERIM_SECONDS, list[str]()
    with (
        outputs.writing_games(plan, flags.csv, flags.records) as keep,
        workers_for(
            any(each.has_python_bots for each in (plan, skill) if each), flags.jobs, flags.scheduler
        ) as workers,
        deferred_ctrl_c() as interrupted,
        progress_bar(flags.language, bool(flags.scheduler)) as show,
    ):
        try:
            for progress in run(plan, workers, skill, keep):
                if interrupted.is_set():
                    break
                if (spent := time.monotonic() - began) > due and progress.study.games:
                    due, interim_findings = spent * 1.5, presenter.interim_findings(progress.study, flags.language)
                    if redrawn:
                        with suppress(OSError):  # it is tried again at the end
                            write_file(redrawn, presenter.page(progress.study, flags.language))
                show(progress.games, progress.total, interim_findings)
        except BzzzError as error:
            return progress, error
    return progress, interrupted.is_set()


def save_failure(failure: "Failure", folder: Path | None, language: str) -> dict[str, Any]:
    """Saves the record where the others go, or else in the current folder."""
    file = (folder or Path()) / f"failure-{secrets.token_hex(3)}.json"
    try:
        write_file(file, record_text(failure.record))
        where = Phrase("lab.failure.saved", file=str(file))
    except OSError:
        where = Phrase("lab.failure.unsaved", record=json.dumps(failure.record))
    about = {"bot": failure.bot, "game": failure.game + 1, "seat": failure.seat}
    message = Phrase("lab.failure", cause=failure.cause, where=where, **about).say(language)  # type: ignore[arg-type]
    return about | {"message": message, "file": str(file) if file.exists() else None, "record": failure.record}
