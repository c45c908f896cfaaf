"""Runs the workshop's two jobs: a comparison or sweep that is shown as it goes, and a study of a few saved games."""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import repeat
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
from bzzz.lab.run.plan import Plan, Side, lineup_for
from bzzz.lab.run.runner import BatchSource, Progress, run
from bzzz.lab.sweep import SweepPresenter, sweep_of
from bzzz.locales import Phrase

_SECONDS_BETWEEN_UPDATES = 2.0
MAX_GAMES = 50


def updates(request: dict[str, Any], workers: BatchSource | None = None) -> Iterator[dict[str, Any]]:
    """Plays a comparison or a sweep, and yields its state every few seconds.

    `request` has `b`, `players` and `language`, and either `a` to compare it with or a `vary` as `bzzz sweep` takes it.
    It may have `games`, `bots` and `seed`. Without `workers`, the games are played on every core.
    """
    need("lab", "jinja2")
    language, seed = request["language"], request.get("seed", secrets.randbelow(10**6))
    b, base = renamed(Ruleset.from_json(request["b"])), 0
    if vary := request.get("vary"):
        sweep = sweep_of(b, [vary])
        presenter: Presenter = SweepPresenter(name=b.name, key=sweep.parameter.key)
        sides, base = tuple(map(Side, sweep.rulesets, repeat(seed), sweep.labels)), sweep.base
    else:
        a = renamed(Ruleset.from_json(request["a"]))
        presenter, sides = ComparisonPresenter(), (Side(a, seed), Side(renamed(b, a), seed))
    lineup = lineup_for([side.ruleset for side in sides], request.get("bots", FOR_STUDIES), request.get("players"))
    plan = Plan(sides, lineup, request.get("games", 1000), keep_sample=True, base=base)
    due, reported = 0.0, -1
    with ExitStack() as stack:
        if workers is None:
            from bzzz.lab.run.executors import workers_for

            workers = stack.enter_context(workers_for(plan.has_python_bots))
        for progress in run(plan, workers, recheck=True):
            first_answer = reported < MIN_DEALS <= progress.games
            if progress.study.running and (first_answer or (progress.games > reported and time.monotonic() > due)):
                yield _update(presenter, progress, "running" if progress.games else "compiling", language)
                due, reported = time.monotonic() + _SECONDS_BETWEEN_UPDATES, progress.games
    yield _update(presenter, progress, "done", language)


def _update(presenter: Presenter, progress: Progress, status: str, language: str) -> dict[str, Any]:
    study = progress.study
    ready = status == "done" or study.games >= MIN_DEALS
    return {
        "status": status,
        "games": progress.games,
        "total": progress.total,
        "compared": study.games,
        "about": [phrase.say(language) for phrase in presenter.introduction(study)],
        "html": presenter.page(study, language) if ready else None,
        "answer": presenter.answer(study).to_json(language, illustrated=True) if ready else None,
    }


class _File(BaseModel):
    name: str
    content: Base64Bytes


class _Upload(BaseModel):
    games: list[_File]
    rules: dict[str, Any] | None = None  # what the games of any score sheets were played with


def study_upload(body: bytes, language: str, report: int | None) -> dict[str, Any]:
    """Returns an answer for each study of these games.

    A report takes long to draw, so only that of the study numbered `report` is included.
    """
    try:
        upload = _Upload.model_validate_json(body)
    except ValidationError:
        raise BzzzError("malformed", Phrase("error.malformed", fault=Phrase("error.malformed.body"))) from None
    if len(upload.games) > MAX_GAMES:
        raise BzzzError("too_many_games", Phrase("error.too_many_games", most=MAX_GAMES))
    rules = renamed(Ruleset.from_json(upload.rules)) if upload.rules else None
    survey = survey_of(((shortened(file.name), file.content) for file in upload.games), rules)
    presenter, studies, page = Presenter(), survey.studies, None
    if report is not None:
        if report >= len(studies):
            raise BzzzError("not_found", Phrase("error.not_found"))
        need("lab", "jinja2")
        page = presenter.page(studies[report], language)
    answers = [
        {
            "about": [phrase.say(language) for phrase in introduction(study)],
            "answer": presenter.answer(study).to_json(language, illustrated=True),
        }
        for study in studies
    ]
    return {"studies": answers, "unused": [each.say(language) for each in survey.unused], "report": page}
