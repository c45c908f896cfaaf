"""Runs the workshop's two jobs: a comparison that is shown as it goes, and a study of a few saved games."""

import secrets
import time
from collections.abc import Iterator
from typing import Any

from pydantic import Base64Bytes, BaseModel, ValidationError

from bzzz import BzzzError, Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.extras import need
from bzzz.game.formats.spelling import shortened
from bzzz.game.ruleset.diff import renamed
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.recorded.survey import survey_of
from bzzz.lab.report.presenters import ComparisonPresenter, Presenter
from bzzz.lab.report.text_summary import introduction
from bzzz.lab.run.executors import workers_for
from bzzz.lab.run.plan import Plan, Side, lineup_for
from bzzz.lab.run.runner import Progress, run, skill_plan
from bzzz.locales import Phrase

_SECONDS_BETWEEN_UPDATES = 2.0
MAX_GAMES = 50


def updates(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Plays a comparison, and yields its state every few seconds.

    `request` has `a`, `b`, `players` and `language`, and may have `games`, `bots` and `seed`.
    """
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


class _File(BaseModel):
    name: str
    content: Base64Bytes


class _Upload(BaseModel):
    games: list[_File]


def study_upload(body: bytes, language: str, report: int | None) -> dict[str, Any]:
    """Returns an answer for each study of these games.

    A report takes long to draw, so only that of the study numbered `report` is included.
    """
    try:
        files = _Upload.model_validate_json(body).games
    except ValidationError:
        raise BzzzError("malformed", Phrase("error.malformed", fault=Phrase("error.malformed.body"))) from None
    if len(files) > MAX_GAMES:
        raise BzzzError("too_many_games", Phrase("error.too_many_games", most=MAX_GAMES))
    survey = survey_of((shortened(file.name), file.content) for file in files)
    presenter, studies, page = Presenter(), survey.studies, None
    if report is not None:
        if report >= len(studies):
            raise BzzzError("not_found", Phrase("error.not_found"))
        need("lab", "jinja2")
        page = presenter.page(studies[report], language)
    answers = [
        {
            "about": [phrase.say(language) for phrase in introduction(study)],
            "answer": presenter.answer(study).to_json(language, pictures=True),
        }
        for study in studies
    ]
    return {"studies": answers, "unused": [each.say(language) for each in survey.unused], "report": page}
