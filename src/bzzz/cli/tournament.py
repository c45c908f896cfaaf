"""`bzzz tournament`."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bzzz import BzzzError, Ruleset
from bzzz.bots import Pool
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, PoolFile
from bzzz.cli.output import complain, running_bots
from bzzz.cli.overwrite_checks import check_outputs, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.extras import need
from bzzz.game.formats.spelling import quoted
from bzzz.interrupts import exit_now
from bzzz.locales import Phrase, system_error, text

if TYPE_CHECKING:
    from bzzz.lab.run.game_results import Failure
    from bzzz.lab.tournament.journal import Journal
    from bzzz.lab.tournament.results import Results, Terms
    from bzzz.lab.tournament.sequential import SequentialTest

_GAMES, _MOST_GAMES = 400, 10**9
_MARGIN = _ERROR = 5.0
_FLAGS = {"ruleset": "--rules, --set", "players": "--players", "seed": "--seed"}
_FLAGS |= {"sequential": "--sequential, --margin, --error"}


def command(
    bots: Annotated[
        str, typer.Option(metavar="A,B,...", show_default="all of --pool", help="The entrants. The first is rated 0.")
    ] = "",
    pool_file: PoolFile = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=_MOST_GAMES,
            metavar="N",
            show_default=f"{_GAMES}; with --sequential, as many as it needs",
            help="The games that each entrant is to have played.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the results here as it goes, and go on from those there.")
    ] = None,
    sequential: Annotated[
        bool, typer.Option("--sequential", help="With --bots NEW,OLD: play until it can say whether NEW is stronger.")
    ] = False,
    margin: Annotated[
        float | None,
        typer.Option(min=0.1, max=45, show_default="5", help="The gain that --sequential must find, in points of %."),
    ] = None,
    error: Annotated[
        float | None,
        typer.Option(min=0.001, max=45, show_default="5", help="How often each of its verdicts may be wrong, in %."),
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="N,M,...", help=lab_common.PLAYERS_HELP, show_default="4")
    ] = None,
    seed: lab_common.Seed = None,
    rules: Annotated[
        str | None, typer.Option("--rules", help="A bundled ruleset's name, or a file.", show_default="standard")
    ] = None,
    settings: lab_common.Settings = None,
    jobs: lab_common.Jobs = None,
    scheduler: lab_common.Scheduler = None,
    as_json: Json = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page with the results.")] = None,
    language: Language = "",
) -> None:
    """Rate any number of bots, or test whether one is stronger than another. Each deal is played from every seat."""
    need("lab", "choix", "scipy", *(["jinja2"] if report else []))
    from bzzz.lab.run.output_files import check_writable
    from bzzz.lab.tournament.entry import enter
    from bzzz.lab.tournament.journal import Journal
    from bzzz.lab.tournament.results import Results

    counts: list[int | None] = [*lab_common.player_counts(players)] or [None]
    runs, several = list[_Run](), len(counts) > 1
    with running_bots():
        pool, named = Pool.load(pool_file) if pool_file else None, [bot for bot in bots.split(",") if bot.strip()]
        for count in counts:
            # Ratings at tables of different sizes are not on one scale, so each size has a tournament of its own.
            file = out.parent / f"{out.stem}-{count}-players{out.suffix}" if out and several else out
            check_outputs({"--out": file, "--report": report}, inputs_of([rules], (), pool))
            journal = Journal(file) if file else None
            stored = journal.read() if journal else None
            terms = _terms(
                stored.terms if stored else None, rules, settings or (), count, seed, sequential, margin, error
            )
            results = stored or Results(terms)
            everyone = pool.names if pool and not (stored and terms.sequential) else ()
            playing = enter(results, named or everyone, pool)
            check_outputs({"--out": file, "--report": report}, inputs_of([], playing))
            if absent := [quoted(name) for name in results.entrants if name not in playing]:
                complain(text(language, "tournament.absent", names=absent))
            runs.append(_Run(results, playing, file, journal, _test_of(results)))
        warn_of([run.results.terms.ruleset for run in runs], language)
        if report:
            check_writable(report)
        for run in runs:
            run.play(games or (_MOST_GAMES if run.test else _GAMES), pool, jobs, scheduler, language)
            if run.stopped:
                break
    _report(runs, run, report, as_json, language)


def _report(runs: "Sequence[_Run]", last: "_Run", report: Path | None, as_json: bool, language: str) -> None:
    """`last` is the last that was played."""
    from bzzz.lab.run.output_files import OutputFiles
    from bzzz.lab.tournament.report import Report

    failure = lab_common.save_failure(last.failure, None, language) if last.failure else None
    reports, outputs, several = [Report(run.results, run.test) for run in runs], OutputFiles(), len(runs) > 1
    rated = [(each.results.terms.players, each) for each in reports if each.ratings]
    if report and rated:
        pages = [(players, each.page(language)) for players, each in rated]
        outputs.write(report, lab_common.page_by_players(pages, several, language))
    if as_json:
        result = {"studies": [each.to_json() for each in reports]} if several else reports[0].to_json()
        print(json.dumps(result | {"finished": not last.stopped} | ({"failure": failure} if failure else {})))
    else:
        lab_common.tell_by_players([(players, each.text_lines(language)) for players, each in rated], several, language)
    problems = [problem.say(language) for problem in (*outputs.problems, last.problem) if problem]
    for message in (*problems, *([failure["message"]] if failure else [])):
        complain(message)
    if last.interrupted:
        key = "tournament.stopped" if last.file else "tournament.stopped.unsaved"
        complain(text(language, key, file=str(last.file)))
        exit_now()
    raise typer.Exit(int(bool(problems or failure)))


def _terms(
    stored: "Terms | None",
    rules: str | None,
    settings: Sequence[str],
    players: int | None,
    seed: int | None,
    sequential: bool,
    margin: float | None,
    error: float | None,
) -> "Terms":
    """A flag that is left out takes the stored value, and one that is given must agree with it."""
    from bzzz.game.ruleset.patch import changes, with_settings
    from bzzz.lab.run.plan import lineup_for
    from bzzz.lab.tournament.results import SequentialTerms, Terms

    ruleset = with_settings(stored.ruleset if stored and rules is None else Ruleset.load(rules or "standard"), settings)
    if stored and not changes(stored.ruleset, ruleset):
        ruleset = stored.ruleset  # its name may list the same changes in another way, or not at all
    test = (stored and stored.sequential) or (SequentialTerms(_MARGIN / 100, _ERROR / 100) if sequential else None)
    if test:
        test = SequentialTerms(margin / 100 if margin else test.margin, error / 100 if error else test.error)
    elif margin or error:
        raise BzzzError("bad_flags", Phrase("tournament.only_sequential"))
    if test and not all(0 < share < 1 for share in test):  # NaN is within any range
        raise typer.BadParameter("expected a number", param_hint="--margin, --error")
    players = len(lineup_for([ruleset], "random", stored.players if stored and players is None else players))
    # Too many seeds for a bot to find this one by trying each against the dice.
    terms = Terms(ruleset, players, (stored.seed if stored else secrets.randbits(48)) if seed is None else seed, test)
    for field in fields(terms) if stored else ():
        if getattr(terms, field.name) != getattr(stored, field.name):
            raise BzzzError("bad_flags", Phrase("tournament.other_terms", flags=_FLAGS[field.name]))
    return terms


def _test_of(results: "Results") -> "SequentialTest | None":
    from bzzz.lab.tournament.sequential import SequentialTest

    if not results.terms.sequential:
        return None
    test = SequentialTest(results.terms.sequential, results.terms.players)
    for deal in results.deals:
        test.add(deal)
    return test


@dataclass
class _Run:
    """Plays on, and notes what stopped it early."""

    results: "Results"
    playing: list[str]
    file: Path | None
    journal: "Journal | None"
    test: "SequentialTest | None"
    failure: "Failure | None" = None
    problem: Phrase | None = None
    interrupted: bool = False

    @property
    def stopped(self) -> bool:
        return bool(self.failure or self.problem or self.interrupted)

    def play(self, games: int, pool: Pool | None, jobs: int | None, scheduler: str | None, language: str) -> None:
        from bzzz.bots.registry import level_of
        from bzzz.cli.progress import deferred_ctrl_c, progress_bar
        from bzzz.lab.run.executors import workers_for
        from bzzz.lab.tournament.playing import play

        results, playing, test = self.results, self.playing, self.test
        if self.journal:
            self.journal.write(results)
        if len(playing) < 2 or (test and test.verdict):
            return
        with (
            workers_for(not all(level_of(bot, pool) for bot in playing), jobs, scheduler) as workers,
            deferred_ctrl_c() as interrupted,
            progress_bar(language, bool(scheduler)) as show,
        ):
            try:
                for played, total in play(results, playing, games, pool, workers):
                    for deal in played.deals if played else ():
                        if not (test and test.verdict):
                            results.deals.append(deal)
                        if test:
                            test.add(deal)
                    if self.journal:
                        self.journal.write(results)
                    if test and test.verdict:
                        break
                    self.failure, self.interrupted = played.failure if played else None, interrupted.is_set()
                    if self.failure or self.interrupted:
                        break
                    likely = round(max(1, results.games) / max(test.progress, 0.05)) if test else total
                    show(results.games, min(total, likely), ())
            except BzzzError as error:
                self.problem = error.phrase
            except OSError as error:
                self.problem = Phrase("tournament.unwritten", cause=system_error(error))
