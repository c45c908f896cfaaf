"""Judges the lab's verdicts: `python -m bench.verdicts [GAMES]`. With 1,000 games it takes over an hour of one core."""

import sys
from collections import deque
from collections.abc import Sequence

from bench.report import figure
from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.game.ruleset.patch import with_settings
from bzzz.lab.aims import may_be_the_bots_doing
from bzzz.lab.report.answer import Answer
from bzzz.lab.report.presenters import ComparisonPresenter, Presenter
from bzzz.lab.run.batch import play_batch
from bzzz.lab.run.executors import workers_for
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.runner import run
from bzzz.lab.run.study import Study, Totals
from tests.lab.planted import BASE, FLAWS, HARMLESS

ALARMS = ("problems", "worse", "trade_off")
_QUIET = ("too_few", "same")


def answers(settings: str, bot: str, games: int) -> tuple[Answer, Answer]:
    """Returns what `simulate` and `compare` say of an edit."""
    base = Ruleset.load(BASE)
    plan = Plan((Side(base, 1), Side(with_settings(base, settings.split()), 1)), (bot,) * 4, games)
    with workers_for(python_bots=False) as workers:
        (last,) = deque(run(plan, workers, recheck=may_be_the_bots_doing), 1)
    return Presenter(original=base).answer(last.study.sides[1]), ComparisonPresenter().answer(last.study)


def names_cause(answer: Answer, causes: str) -> bool:
    problems = (each for each in answer.sentences if each.tone == "bad")
    return any(name.startswith(tuple(causes.split())) for each in problems for name in each.metrics)


def planted(games: int) -> None:
    edits = {name: settings for name, (settings, _) in FLAWS.items()} | HARMLESS
    default, stronger = ({name: answers(edits[name], bot, games) for name in edits} for bot in (FOR_STUDIES, "hard:30"))
    for place, command in enumerate(("simulate", "compare")):
        verdicts = {name: each[place].verdict for name, each in default.items()}
        named = sum(names_cause(default[name][place], causes) for name, (_, causes) in FLAWS.items())
        passed = sum(verdicts[name] in ("sound", "better") for name in FLAWS)
        alarms = sum(verdicts[name] in ALARMS for name in HARMLESS)
        agreed = sum((verdicts[name] in ALARMS) == (stronger[name][place].verdict in ALARMS) for name in edits)
        figure(f"{command}: flaws named by their cause", f"{named} of {len(FLAWS)}", "at least 19", named >= 19)
        figure(f"{command}: flaws called sound or better", str(passed), "none", not passed)
        figure(f"{command}: alarms for harmless edits", f"{alarms} of {len(HARMLESS)}", "at most 1", alarms <= 1)
        figure(f"{command}: agreement with hard:30", f"{agreed} of {len(edits)}", "at least 28", agreed >= 28)


def is_misled(ruleset: Ruleset, bot: str, seeds: Sequence[int], games: int, step: int) -> bool:
    """Watches a ruleset against itself on other deals, and returns whether any look shows that they differ."""
    plan = Plan(tuple(Side(ruleset, seed) for seed in seeds), (bot,) * 4, games)
    totals = Totals.none(plan)
    for first in range(0, games, step):
        totals += play_batch(plan, range(first, first + step)).counts
        if ComparisonPresenter().answer(Study(plan, totals, running=first + step < games)).verdict not in _QUIET:
            return True
    return False


def watched(games: int, runs: int = 100) -> None:
    misled = sum(is_misled(Ruleset.load(), "easy", (2 * each, 2 * each + 1), games, 25) for each in range(runs))
    figure("watched against itself: runs with a verdict", f"{misled} of {runs}", "at most 5%", misled <= 0.05 * runs)


if __name__ == "__main__":
    asked = int(sys.argv[1]) if sys.argv[1:] else 1000
    watched(asked)
    planted(asked)
