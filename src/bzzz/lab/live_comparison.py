"""The workshop's comparison of two rulesets, as a stream of updates. `workers.jobs.compare` runs it."""

import secrets
import time
from collections.abc import Iterator
from typing import Any

from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.extras import need
from bzzz.game.ruleset.diff import renamed
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.report.presenters import ComparisonPresenter
from bzzz.lab.report.text_summary import introduction
from bzzz.lab.run.executors import workers_for
from bzzz.lab.run.plan import Plan, Side, lineup_for
from bzzz.lab.run.runner import Progress, run, skill_plan

_SECONDS_BETWEEN_UPDATES = 2.0


def updates(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`request` has `a`, `b`, `players` and `language`, and may have `games`, `bots` and `seed`."""
    need("lab", "jinja2")
    language, seed = request["language"], request.get("seed", secrets.randbelow(10**6))
    a, b = (renamed(Ruleset.from_json(request[side])) for side in "ab")
    rulesets = [a, renamed(b, a)]
    lineup = lineup_for(rulesets, request.get("bots", FOR_STUDIES), request.get("players"))
    plan = Plan(tuple(Side(ruleset, seed) for ruleset in rulesets), lineup, request.get("games", 1000))
    due, reported = 0.0, -1
    with workers_for(plan.has_python_bots) as workers:
        for progress in run(plan, workers, skill_plan(plan)):
            first_answer = reported < MIN_DEALS <= progress.games
            if first_answer or (progress.games > reported and time.monotonic() > due):
                yield _update(progress, "running" if progress.games else "compiling", language)
                due, reported = time.monotonic() + _SECONDS_BETWEEN_UPDATES, progress.games
    yield _update(progress, "done", language)


def _update(progress: Progress, status: str, language: str) -> dict[str, Any]:
    presenter, study = ComparisonPresenter(), progress.study
    ready = status == "done" or study.games >= MIN_DEALS
    return {
        "status": status,
        "games": progress.games,
        "total": progress.total,
        "compared": study.games,
        "about": [phrase.say(language) for phrase in introduction(study)],
        "html": presenter.page(study, language) if ready else None,
        "answer": presenter.answer(study).to_json(language, pictures=True) if ready else None,
        "findings": [finding.say(language) for finding in presenter.findings(study)],
    }
