"""Defines the flags of the lab's commands, and the run which `simulate`, `compare`, `sweep` and `arena` share."""

import json
import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from inspect import Parameter, Signature, signature
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bzzz import BzzzError, Ruleset
from bzzz.bots import Pool
from bzzz.bots.levels import FOR_STUDIES
from bzzz.cli.help import UsageError
from bzzz.cli.options import BOT_NAMES, Json, Language, Overwrite, PoolFile, Rules
from bzzz.cli.output import print_error, print_line, running_bots
from bzzz.cli.output_files import AddRows, OutputFiles, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.extras import require_extra
from bzzz.game.formats.spelling import quoted
from bzzz.game.record import record_text
from bzzz.game.ruleset.patch import with_settings
from bzzz.interrupts import exit_now
from bzzz.locales import Phrase, text

if TYPE_CHECKING:
    from bzzz.lab.report.presenters import Presenter
    from bzzz.lab.run.batch import Batch
    from bzzz.lab.run.executors import Workers
    from bzzz.lab.run.game_results import Failure
    from bzzz.lab.run.plan import Plan
    from bzzz.lab.run.study import Study
    from bzzz.lab.sweep import Sweep

PLAYERS_HELP = "The number of players, or several, as in 3,4,5."
Players = Annotated[
    str | None, typer.Option(metavar="N,M,...", help=PLAYERS_HELP, show_default="as many as --bots, or 4")
]
Games = Annotated[int, typer.Option(min=1, max=10**12, metavar="N", help="How many games to play of each ruleset.")]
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
    ),
]

_FIRST_INTERIM_SECONDS = 5.0


@dataclass(frozen=True)
class Flags:
    """These flags are common to `simulate`, `compare`, `sweep` and `arena`."""

    players: Players = None
    games: Games = 1000
    bots: Bots = FOR_STUDIES
    seed: Seed = None
    rules: Rules = "standard"
    settings: Settings = None
    jobs: Jobs = None
    scheduler: Scheduler = None
    as_json: Json = False
    records: Records = None
    csv: Csv = None
    report: Report = None
    overwrite: Overwrite = False
    pool: PoolFile = None
    language: Language = ""

    def changed(self, ruleset: Ruleset) -> Ruleset:
        """Returns the ruleset as `--set` changes it."""
        return with_settings(ruleset, self.settings or ())


def with_flags(**defaults: object) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command an option for each field of `Flags`, which it receives as its first parameter."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        _, *own = signature(command).parameters.values()
        shared = signature(Flags).parameters.values()

        def run(**values: Any) -> None:
            flags = Flags(**{each.name: values.pop(each.name) for each in shared})
            command(flags, **values)

        # Typer reads a command's options from its signature.
        parameters = [
            each.replace(kind=Parameter.KEYWORD_ONLY, default=defaults.get(each.name, each.default))
            for each in (*own, *shared)
        ]
        run.__doc__, run.__signature__ = command.__doc__, Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def seed_or_random(seed: int | None) -> int:
    return secrets.randbelow(10**6) if seed is None else seed


def player_counts(players: str | None) -> list[int]:
    """Returns each number in `--players` once, or an empty list if the flag was not given."""
    try:
        return [] if players is None else [*dict.fromkeys(map(int, re.split(r"\s*[,\s]\s*", players.strip(", "))))]
    except ValueError:
        fault = Phrase("lab.error.players", found=quoted(players))
        raise UsageError(Phrase("fault.at", key="--players", fault=fault)) from None


def tell_by_players(results: Iterable[tuple[int, Iterable[str]]], several: bool, language: str) -> None:
    """Prints the lines for each number of players, under a heading if several numbers were asked for."""
    for place, (players, lines) in enumerate(results):
        heading = [*[""] * bool(place), f"== {text(language, 'study.players', count=players)} =="]
        for line in chain(heading if several else (), lines):
            print_line(line)


def page_by_players(pages: Sequence[tuple[int, str]], several: bool, language: str) -> str:
    from bzzz.lab.report.html_page import by_players

    return by_players(pages, language) if several else pages[0][1]


def run_study(
    presenter: "Presenter",
    rulesets: Sequence[Ruleset],
    flags: Flags,
    stronger: str | None = None,
    sources: Sequence[str | None] = (),
    seed_b: int | None = None,
    sweep: "Sweep | None" = None,
) -> None:
    """Plays, writes the files and prints the result, even if stopped. `sources` name rulesets besides `--rules`."""
    run = _Run(presenter, flags)
    try:
        with running_bots():
            seed = seed_or_random(flags.seed)
            seeds = chain([seed], repeat(seed if seed_b is None else seed_b))
            run.prepare(rulesets, seeds, stronger, [flags.rules, *sources], sweep)
            run.play()
        run.report()
    finally:
        for problem in run.outputs.problems:
            print_error(problem.say(flags.language))
    if run.stop:
        exit_now()
    raise typer.Exit(int(bool(run.failure or run.outputs.problems)))


@dataclass
class _Run:
    """A run plays a study for each number of players, one after another."""

    presenter: "Presenter"
    flags: Flags
    outputs: OutputFiles = field(default_factory=lambda: OutputFiles({}))
    write_record: Callable[[str, str], None] = lambda _name, _record: None
    plans: "list[tuple[Plan, Plan | None]]" = field(default_factory=list)  # each with its games for skill
    studies: "dict[int, Study]" = field(default_factory=dict)  # those that have begun, by number of players
    failure: "Failure | None" = None
    stop: BzzzError | bool = False  # the error that stopped it, or else whether Ctrl-C did

    @property
    def _several(self) -> bool:
        return len(self.plans) > 1

    def prepare(
        self,
        rulesets: Sequence[Ruleset],
        seeds: Iterable[int],
        stronger: str | None,
        sources: Sequence[str | None],
        sweep: "Sweep | None",
    ) -> None:
        """Makes the plans and checks the outputs, so that a mistake is reported before any game is played."""
        from bzzz.lab.run.plan import Plan, Side, lineups_for
        from bzzz.lab.run.runner import skill_plan

        flags, counts = self.flags, player_counts(self.flags.players)
        warn_of(rulesets, flags.language)
        if flags.report:
            require_extra("lab", "jinja2")
        sides = tuple(map(Side, rulesets, seeds, sweep.labels if sweep else repeat("")))
        pool, arena = Pool.load(flags.pool) if flags.pool else None, self.presenter.is_arena
        for lineup in lineups_for(rulesets, flags.bots, counts, pool):
            plan = Plan(sides, lineup, flags.games, arena, arena, bool(flags.csv), bool(flags.records), pool)
            plan = replace(plan, base=sweep.base if sweep else 0, csv_seats=max(counts) if counts[1:] else 0)
            plan = replace(plan, keep_sample=bool(flags.report) and not arena)
            self.presenter.check(plan)
            self.plans.append((plan, skill_plan(plan, stronger) if stronger else None))
        inputs = inputs_of(sources, (*plan.bots, stronger), pool)
        self.outputs = OutputFiles({"--csv": flags.csv, "--report": flags.report}, inputs, flags.overwrite)
        if flags.records:
            self.write_record = self.outputs.record_writer(flags.records, inputs)

    def play(self) -> None:
        from bzzz.cli.progress import deferred_ctrl_c, progress_bar
        from bzzz.lab.run.csv_rows import csv_header
        from bzzz.lab.run.executors import workers_for

        flags, stages = self.flags, list(filter(None, chain(*self.plans)))
        began, due, interim_findings = time.monotonic(), _FIRST_INTERIM_SECONDS, list[str]()
        with (
            self.outputs.csv_writer(csv_header(stages[0]), flags.csv) as add_rows,
            workers_for(any(stage.has_python_bots for stage in stages), flags.jobs, flags.scheduler) as workers,
            deferred_ctrl_c() as interrupted,
            progress_bar(flags.language, bool(flags.scheduler)) as show,
        ):
            try:
                for games, total, study in self._progress(workers, add_rows):
                    if interrupted.is_set():
                        break
                    if (spent := time.monotonic() - began) > due and study.games:
                        due, interim_findings = spent * 1.5, self.presenter.interim_findings(study, flags.language)
                        if flags.report:
                            self.outputs.preview(flags.report, self._page())
                    show(games, total, interim_findings)
            except BzzzError as error:
                self.stop = error
        self.stop = self.stop or interrupted.is_set()

    def _progress(self, workers: "Workers", add_rows: AddRows) -> "Iterator[tuple[int, int, Study]]":
        """Plays the studies, and keeps yielding the games so far, their total, and the study that is being played."""
        from bzzz.lab.aims import may_be_the_bots_doing
        from bzzz.lab.run.runner import run

        earlier = 0
        for number, (plan, skill) in enumerate(self.plans, 1):
            later = sum(each.deals * each.games_per_deal for each in chain(*self.plans[number:]) if each)

            def keep(batch: "Batch", players: int = plan.players) -> None:
                add_rows(batch.rows)
                for name, record in batch.records.items():
                    self.write_record(f"{players}-players/{name}" if self._several else name, record)

            for progress in run(plan, workers, skill, keep, None if self.presenter.is_arena else may_be_the_bots_doing):
                self.studies[plan.players], self.failure = progress.study, progress.failure
                yield earlier + progress.games, earlier + progress.total + later, progress.study
            if self.failure:
                return
            earlier += progress.total

    def _played(self) -> "list[tuple[int, Study]]":
        return [(players, study) for players, study in self.studies.items() if study.games]

    def _page(self) -> str:
        language = self.flags.language
        pages = [(players, self.presenter.page(study, language)) for players, study in self._played()]
        return page_by_players(pages, self._several, language)

    def report(self) -> None:
        flags, language, presenter = self.flags, self.flags.language, self.presenter
        failure = save_failure(self.failure, flags.records, language) if self.failure else None
        # Before printing, which fails if the reader of a pipe has gone.
        if flags.report and self._played():
            self.outputs.write(flags.report, self._page())
        if flags.as_json:
            results = [presenter.to_json(study, language) for study in self.studies.values()]
            result = ({"studies": results} if self._several else results[0]) | {"finished": not (self.stop or failure)}
            print(json.dumps(result | ({"failure": failure} if failure else {})))
        else:
            lines = [(players, presenter.text_lines(study, language)) for players, study in self._played()]
            tell_by_players(lines, self._several, language)
        if failure:
            print_error(failure["message"])
        if self.stop:
            games = sum(study.games for study in self.studies.values())
            total = sum(plan.deals * plan.games_per_deal for plan, _ in self.plans)
            print_error(text(language, "lab.stopped", count=games, total=total))
        if isinstance(self.stop, BzzzError):
            raise self.stop


def save_failure(failure: "Failure", folder: Path | None, language: str) -> dict[str, Any]:
    """Saves a failed game's record with the other records, or else in the current folder, and describes it."""
    file = OutputFiles({}).write(
        (folder or Path()) / f"failure-{secrets.token_hex(3)}.json", record_text(failure.record)
    )
    if file:
        where = Phrase("lab.failure.saved", file=str(file))
    else:
        where = Phrase("lab.failure.unsaved", record=json.dumps(failure.record))
    about = {"bot": failure.bot, "game": failure.game + 1, "seat": failure.seat}
    message = Phrase("lab.failure", cause=failure.cause, where=where, **about).say(language)  # type: ignore[arg-type]
    return about | {"message": message, "file": file and str(file), "record": failure.record}
