"""`bzzz study` studies games that were already played."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bzzz import Ruleset
from bzzz.bots import Pool
from bzzz.bots.levels import FOR_STUDIES
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, Paths, PoolFile
from bzzz.cli.output import print_error, print_line, running_bots
from bzzz.cli.output_files import OutputFiles, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.extras import require_extra
from bzzz.game.errors import BzzzError, Fault
from bzzz.interrupts import exit_now
from bzzz.locales import text

if TYPE_CHECKING:
    from bzzz.lab.recorded.baseline import BotBaseline
    from bzzz.lab.recorded.survey import Counted, Survey
    from bzzz.lab.run.study import Study
    from bzzz.server.storage.finished import FinishedTables

_DATABASE = "A server's database, which is only read: a file's path, or postgresql://USER:PASSWORD@HOST/NAME."


def command(
    paths: Paths = None,
    database: Annotated[
        str, typer.Option(metavar="URL", help=_DATABASE, show_default="without PATH, that of bzzz serve")
    ] = "",
    players: Annotated[
        str | None, typer.Option(metavar="N,M,...", help="Only games with so many players.", show_default="all")
    ] = None,
    games: Annotated[
        int, typer.Option(min=0, max=10**9, metavar="N", help="How many games of bots to set beside people's.")
    ] = 200,
    bots: lab_common.Bots = FOR_STUDIES,
    seed: lab_common.Seed = None,
    jobs: lab_common.Jobs = None,
    details: lab_common.Details = False,
    as_json: Json = False,
    csv: lab_common.Csv = None,
    report: lab_common.Report = None,
    overwrite: Overwrite = False,
    rules: Annotated[
        str,
        typer.Option("--rules", metavar="RULESET", help="The ruleset that the score sheets' games were played with."),
    ] = "standard",
    pool_file: PoolFile = None,
    language: Language = "",
) -> None:
    """Study games that were played: records, score sheets, folders of them, or a server's finished games."""
    from bzzz.bots import make_bot
    from bzzz.bots.registry import spelling_of
    from bzzz.cli.progress import deferred_ctrl_c, progress_bar
    from bzzz.lab.recorded.report import CSV_HEADER, SurveyReport, csv_row
    from bzzz.lab.recorded.survey import Survey, files_in
    from bzzz.lab.report.presenters import Presenter

    paths, survey = paths or [], Survey(lab_common.player_counts(players), Ruleset.load(rules))
    for path in paths:
        Path(path).stat()  # a mistyped name is an error, and not one more line among the unused
    with running_bots(), ExitStack() as stack:
        pool = Pool.load(pool_file) if pool_file else None
        named = [spelling_of(bot, pool) for bot in bots.split(",")]
        for bot in named if games else ():
            make_bot(bot, pool)
        tables, database_files = _open(database, stack) if database or not paths else (None, [])
        # A folder may hold an earlier run's CSV, and its score sheets are protected anyway.
        found = (file for file in files_in(paths) if isinstance(file, str))
        records = (Path(file) for file in found if file in paths or not file.lower().endswith(".csv"))
        inputs = chain(records, database_files, inputs_of([rules], named, pool)) if csv or report else ()
        outputs = OutputFiles({"--csv": csv, "--report": report}, inputs, overwrite)
        if report:
            require_extra("lab", "jinja2")
        total = sum(1 for _ in files_in(paths)) + len(tables.ids if tables else ())
        add_rows = stack.enter_context(outputs.csv_writer(CSV_HEADER, csv))
        with deferred_ctrl_c() as interrupted, progress_bar(language, on_cluster=False) as show:
            for done, counted in enumerate(_read(survey, paths, tables), 1):
                add_rows(map(csv_row, counted))
                show(done, total, ())
                if interrupted.is_set():
                    print_error(text(language, "study.stopped", count=done, total=total))
                    break
        stack.close()
        studies, baselines = survey.studies, dict[int, "BotBaseline"]()
        warn_of((study.plan.sides[0].ruleset for study in studies), language)
        stop: str | bool = interrupted.is_set()
        if games and not stop:
            stop = _play_baselines(studies, baselines, ",".join(named), games, seed, jobs, pool, language)
    results = SurveyReport(survey, studies, baselines, Presenter(details), tables.unfinished if tables else 0)
    if report and studies:
        outputs.write(report, results.page(language))
    if as_json:
        print(json.dumps(results.to_json(language) | {"finished": not stop}))
    elif studies:
        for line in results.text_lines(language):
            print_line(line)
    problems = [problem.say(language) for problem in outputs.problems] + ([stop] if isinstance(stop, str) else [])
    if not studies:
        problems += [text(language, "study.nothing"), *results.unused_lines(language)]
    for problem in problems:
        print_error(problem)
    if stop is True:
        exit_now()
    raise typer.Exit(int(bool(problems)))


def _open(database: str, stack: ExitStack) -> "tuple[FinishedTables, list[Path]]":
    """Returns a database's finished tables, and the files that it is kept in."""
    from bzzz.server.storage.finished import finished_tables
    from bzzz.server.storage.location import file_of, locate

    url = locate(database or os.environ.get("BZZZ_DATABASE", ""))
    file = file_of(url)
    files = [Path(f"{file.resolve()}{journal}") for journal in ("", "-wal", "-shm")] if file else []
    return stack.enter_context(finished_tables(url)), files


def _read(survey: "Survey", paths: Sequence[str], tables: "FinishedTables | None") -> "Iterator[list[Counted]]":
    """Adds each table and file to the survey, and yields the games that were counted.

    Tables come first, so that a game which was also saved as a file keeps its times.
    """
    from bzzz.lab.recorded.survey import Unused, add_path, files_in

    if tables:
        from bzzz.lab.recorded.playing_time import Wait
        from bzzz.tables.played import played_at

        for number, table_id in enumerate(tables.ids, 1):
            source, counted = f"table-{number}", None  # its id would let anybody who reads the study watch the table
            try:
                if changes := tables.changes(table_id):
                    played = played_at(table_id, changes)
                    counted = survey.add(source, played.record, [Wait(*wait) for wait in played.waits])
            except BzzzError as error:
                survey.unused.append(Unused(source, Fault(error.phrase)))
            yield [counted] if counted else []
    for file in files_in(paths):
        if isinstance(file, Unused):
            survey.unused.append(file)
            yield []
        else:
            yield add_path(survey, file)


def _play_baselines(
    studies: "Sequence[Study]",
    baselines: "dict[int, BotBaseline]",
    bots: str,
    games: int,
    seed: int | None,
    jobs: int | None,
    pool: Pool | None,
    language: str,
) -> str | bool:
    """Fills `baselines`, and returns the message of a failure that stopped it, or else whether Ctrl-C did."""
    from bzzz.cli.progress import deferred_ctrl_c, progress_bar
    from bzzz.lab.recorded.baseline import BotBaseline, baseline_plans
    from bzzz.lab.run.executors import workers_for
    from bzzz.lab.run.runner import run

    places = baseline_plans(studies, bots, games, lab_common.seed_or_random(seed), pool)
    if not places:
        return False
    with (
        workers_for(any(plan.has_python_bots for plan in places), jobs) as workers,
        deferred_ctrl_c() as interrupted,
        progress_bar(language, on_cluster=False) as show,
    ):
        for done, (plan, own) in enumerate(places.items()):
            for progress in run(plan, workers):
                if progress.failure:
                    return str(lab_common.save_failure(progress.failure, None, language)["message"])
                if interrupted.is_set():
                    return True
                show(done * games + progress.games, len(places) * games, ())
            baselines |= {place: BotBaseline(studies[place], progress.study) for place in own}
    return False
