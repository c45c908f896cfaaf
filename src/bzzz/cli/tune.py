"""`bzzz tune` searches for values that meet a designer's aims."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bzzz import Ruleset
from bzzz.bots import Pool
from bzzz.bots.levels import FOR_STUDIES
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, PoolFile, Rules
from bzzz.cli.output import print_error, print_line, running_bots
from bzzz.cli.output_files import OutputFiles, inputs_of
from bzzz.cli.ruleset_warnings import warn_of
from bzzz.extras import require_extra
from bzzz.interrupts import exit_now
from bzzz.locales import text

if TYPE_CHECKING:
    from bzzz.lab.tune.search import Tuning

_VARY = 'A value that may change, as in comb.cells=3..6 or "comb.prizes=[8,4]|[10,4]". It can be repeated.'
_AIM = "A metric and its bounds, as in rounds=8..10, or an aim's name, such as fair-seats. It can be repeated."


def command(
    vary: Annotated[list[str], typer.Option(metavar="KEY=LOW..HIGH", help=_VARY)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the best ruleset.")],
    ruleset: Annotated[str | None, typer.Argument(metavar="[RULESET]", help="The same as --rules.")] = None,
    aim: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC=LOW..HIGH", help=_AIM, show_default="all the aims of the lab"),
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="N,M,...", help="The player counts to tune for.", show_default="all")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, max=10**5, metavar="N", help="How many rulesets to try.")] = 30,
    games: Annotated[
        int, typer.Option(min=2, max=10**9, metavar="N", help="Games in a trial, for each number of players.")
    ] = 200,
    bots: lab_common.Bots = FOR_STUDIES,
    seed: lab_common.Seed = None,
    rules: Rules = "standard",
    settings: lab_common.Settings = None,
    jobs: lab_common.Jobs = None,
    scheduler: lab_common.Scheduler = None,
    as_json: Json = False,
    overwrite: Overwrite = False,
    pool_file: PoolFile = None,
    language: Language = "",
) -> None:
    """Search for numbers that meet your aims, confirm the best on fresh deals, and write it as a ruleset."""
    require_extra("lab", "optuna")
    from bzzz.game.ruleset.patch import with_settings
    from bzzz.lab.aims import AIMS, parse_aim
    from bzzz.lab.run.plan import Plan, Side, lineups_for
    from bzzz.lab.tune import results
    from bzzz.lab.tune.search import Tuning
    from bzzz.lab.tune.search_space import parse_search_space

    original = with_settings(Ruleset.load(rules if ruleset is None else ruleset), settings or ())
    sides = (Side(original, lab_common.seed_or_random(seed)),)
    with running_bots():
        pool = Pool.load(pool_file) if pool_file else None
        counts = lab_common.player_counts(players) or ([] if "," in bots else sorted(original.bees))
        lineups = lineups_for([original], bots, counts, pool)
        plans = [Plan(sides, lineup, games, pool=pool) for lineup in lineups]
        outputs = OutputFiles({"--out": out}, inputs_of([ruleset, rules], plans[0].bots, pool), overwrite)
        tuning = Tuning(
            plans,
            [[parse_aim(each, plan.metrics(0)) for each in aim] if aim else AIMS for plan in plans],
            parse_search_space(original, vary),
            trials,
        )
        interrupted = _search(tuning, jobs, scheduler, language)
    if best := tuning.best:
        warn_of([best.ruleset], language)
        written = outputs.write(out, best.ruleset.to_toml())
        for problem in outputs.problems:
            print_error(problem.say(language))
        if as_json:
            print(json.dumps(results.to_json(tuning, best) | {"file": written and str(written)}))
        else:
            for line in results.text_lines(tuning, best, language):
                print_line(line)
        if written:
            print_error(text(language, "lab.tuned.written", file=str(written)))
    else:
        print_error(text(language, "lab.tuned.nothing", file=str(out)))
    if interrupted:
        exit_now()
    raise typer.Exit(int(bool(outputs.problems)))


def _search(tuning: "Tuning", jobs: int | None, scheduler: str | None, language: str) -> bool:
    """Runs the search with a progress bar, and returns whether Ctrl-C stopped it."""
    from bzzz.cli.progress import deferred_ctrl_c, progress_bar
    from bzzz.lab.run.executors import workers_for
    from bzzz.lab.run.game_results import BotFailed

    with (
        workers_for(tuning.plans[0].has_python_bots, jobs, scheduler) as workers,
        deferred_ctrl_c() as interrupted,
        progress_bar(language, bool(scheduler)) as show,
    ):
        try:
            for _ in tuning.steps(workers):
                if interrupted.is_set():
                    break
                show(tuning.games, tuning.total, ())
        except BotFailed as error:
            print_error(lab_common.save_failure(error.failure, None, language)["message"])
            raise typer.Exit(1) from None
    return interrupted.is_set()
