"""The command `bzzz tournament`."""

import json
import secrets
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bzzz import BzzzError, Ruleset
from bzzz.bots import Pool
from bzzz.bots.entrants import files_of_entrant
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, PoolFile
from bzzz.cli.output import print_error, running_bots
from bzzz.cli.output_files import OutputFiles, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.extras import require_extra
from bzzz.game.formats.spelling import quoted
from bzzz.interrupts import exit_now
from bzzz.locales import Phrase, system_error, text

if TYPE_CHECKING:
    from bzzz.lab.tournament.journal import Journal
    from bzzz.lab.tournament.playing import Tournament, Withdrawal
    from bzzz.lab.tournament.results import Terms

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
    overwrite: Overwrite = False,
    language: Language = "",
) -> None:
    """Rate any number of bots, or test whether one is stronger than another. Each deal is played from every seat."""
    require_extra("lab", "choix", "scipy", *(["jinja2"] if report else []))
    from bzzz.lab.tournament.entry import enter
    from bzzz.lab.tournament.journal import Journal
    from bzzz.lab.tournament.playing import Tournament
    from bzzz.lab.tournament.results import Results

    counts: list[int | None] = [*lab_common.player_counts(players)] or [None]
    runs, several = list[_Run](), len(counts) > 1
    with running_bots():
        pool, named = Pool.load(pool_file) if pool_file else None, [bot for bot in bots.split(",") if bot.strip()]
        for count in counts:
            # Ratings at tables of different sizes are not on one scale, so each size has a tournament of its own.
            file = out.parent / f"{out.stem}-{count}-players{out.suffix}" if out and several else out
            journal = Journal(file) if file else None
            stored = journal.read() if journal else None
            terms = _terms(
                stored.terms if stored else None, rules, settings or (), count, seed, sequential, margin, error
            )
            results = stored or Results(terms)
            everyone = pool.names if pool and not (stored and terms.sequential) else ()
            entries = enter(results, named or everyone, pool)
            inputs = [path for entry in entries.values() for path in files_of_entrant(entry.entrant)]
            inputs += inputs_of([rules], (), pool)
            outputs = OutputFiles({"--out": file, "--report": report}, inputs, overwrite, resumed=file)
            if absent := [quoted(name) for name in results.played if name not in entries]:
                print_error(text(language, "tournament.absent", names=absent))
            runs.append(_Run(Tournament(results, entries), file, journal))
        warn_of([run.tournament.results.terms.ruleset for run in runs], language)
        for run in runs:
            run.play(games or (_MOST_GAMES if run.tournament.test else _GAMES), jobs, scheduler, language)
            if run.problem or run.interrupted:
                break
    _report(runs, outputs, report, as_json, language)
    if run.problem:
        print_error(run.problem.say(language))
    if run.interrupted:
        print_error(
            text(language, "tournament.stopped" if run.file else "tournament.stopped.unsaved", file=str(run.file))
        )
        exit_now()
    raise typer.Exit(int(bool(outputs.problems or run.problem or any(run.failures for run in runs))))


def _report(runs: "Sequence[_Run]", outputs: OutputFiles, report: Path | None, as_json: bool, language: str) -> None:
    """Prints the results, and writes their page."""
    from bzzz.lab.tournament.report import Report

    reports, several = [Report(run.tournament.results, run.tournament.test) for run in runs], len(runs) > 1
    rated = [(each.results.terms.players, each) for each in reports if each.ratings]
    if report and rated:
        pages = [(players, each.page(language)) for players, each in rated]
        outputs.write(report, lab_common.page_by_players(pages, several, language))
    if as_json:
        result = {"studies": [each.to_json() for each in reports]} if several else reports[0].to_json()
        failures = [failure for run in runs for failure in run.failures]
        failed = {"failure": failures[0], "failures": failures} if failures else {}
        print(json.dumps({**result, "finished": all(run.finished for run in runs), **failed}))
    else:
        lab_common.tell_by_players([(players, each.text_lines(language)) for players, each in rated], several, language)
    for problem in outputs.problems:
        print_error(problem.say(language))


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
    """Returns the terms. A flag that is left out takes the stored value, and one that is given must agree with it."""
    from bzzz.game.ruleset.diff import changes
    from bzzz.game.ruleset.patch import with_settings
    from bzzz.lab.run.plan import lineup_for
    from bzzz.lab.tournament.results import SequentialTerms, Terms

    ruleset = with_settings(stored.ruleset if stored and rules is None else Ruleset.load(rules or "standard"), settings)
    if stored and not changes(stored.ruleset, ruleset):
        ruleset = stored.ruleset  # Its name may list the same changes in another way, or not at all.
    test = (stored and stored.sequential) or (SequentialTerms(_MARGIN / 100, _ERROR / 100) if sequential else None)
    if test:
        test = SequentialTerms(margin / 100 if margin else test.margin, error / 100 if error else test.error)
    elif margin or error:
        raise BzzzError("bad_flags", Phrase("tournament.only_sequential"))
    if test and not all(0 < share < 1 for share in test):  # NaN is within any range.
        raise typer.BadParameter("expected a number", param_hint="--margin, --error")
    players = len(lineup_for([ruleset], "random", stored.players if stored and players is None else players))
    # There are too many seeds for a bot to find this one by trying each against the dice.
    terms = Terms(ruleset, players, (stored.seed if stored else secrets.randbits(48)) if seed is None else seed, test)
    for term in fields(terms) if stored else ():
        if getattr(terms, term.name) != getattr(stored, term.name):
            raise BzzzError("bad_flags", Phrase("tournament.other_terms", flags=_FLAGS[term.name]))
    return terms


@dataclass
class _Run:
    """Plays one tournament on, and notes the entrants that failed and what stopped it early."""

    tournament: "Tournament"
    file: Path | None
    journal: "Journal | None"
    failures: list[dict[str, Any]] = field(default_factory=list)
    problem: Phrase | None = None
    interrupted: bool = False

    @property
    def finished(self) -> bool:
        return not (self.problem or self.interrupted or (self.failures and not self.tournament.can_go_on))

    def play(self, games: int, jobs: int | None, scheduler: str | None, language: str) -> None:
        from bzzz.cli.progress import deferred_ctrl_c, progress_bar

        self._save()
        with (
            deferred_ctrl_c() as interrupted,
            progress_bar(language, bool(scheduler)) as show,
            closing(self.tournament.play(games, jobs, scheduler)) as progress,
        ):
            try:
                for total in progress:
                    self._save()
                    for withdrawal in self.tournament.withdrawals[len(self.failures) :]:
                        self.failures.append(_reported(withdrawal, language))
                    if interrupted.is_set():
                        self.interrupted = True
                        break
                    show(self.tournament.results.games, total, ())
            except BzzzError as error:
                self.problem = error.phrase
            except OSError as error:
                self.problem = Phrase("tournament.unwritten", cause=system_error(error))

    def _save(self) -> None:
        if self.journal:
            self.journal.write(self.tournament.results)


def _reported(withdrawal: "Withdrawal", language: str) -> dict[str, Any]:
    """Says that an entrant has failed, saves its game if there is one, and returns the failure as JSON."""
    if withdrawal.failure:
        failure = lab_common.save_failure(withdrawal.failure, None, language)
    else:
        message = text(language, "tournament.failed", name=withdrawal.bot, cause=withdrawal.cause)
        failure = {"bot": withdrawal.bot, "message": message} | dict.fromkeys(("game", "seat", "file", "record"))
    print_error(f"{failure['message']}\n{text(language, 'tournament.withdrawn', name=withdrawal.bot)}")
    return failure
