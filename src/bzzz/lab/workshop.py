"""Runs the workshop's jobs: bots' games that are shown as they go, and a study of saved games and score sheets."""

import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from typing import Any

from pydantic import Base64Bytes, BaseModel, ValidationError

from bzzz import BzzzError, Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.extras import require_extra
from bzzz.game.formats.spelling import shortened
from bzzz.game.ruleset.diff import renamed
from bzzz.game.ruleset.patch import split_setting, value_at
from bzzz.lab.aims import may_be_the_bots_doing
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.recorded.baseline import BotBaseline, baseline_plans
from bzzz.lab.recorded.survey import Survey, survey_of
from bzzz.lab.report.presenters import ComparisonPresenter, Presenter
from bzzz.lab.report.text_summary import introduction
from bzzz.lab.run.batch import InThisThread
from bzzz.lab.run.plan import Plan, Side, lineup_for
from bzzz.lab.run.runner import BatchSource, Progress, run
from bzzz.lab.sweep import Sweep, SweepPresenter, swept
from bzzz.lab.tune.search_space import Parameter
from bzzz.locales import Phrase

_SECONDS_BETWEEN_UPDATES = 2.0
_PLAYING_TO_DRAWING = 5  # a slow device spends at least so many times as long on the games as on the updates
_BASELINE_GAMES = 200
MAX_GAMES = 50


def updates(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Plays what `bzzz.api.workshop.NewComparison` asks for, and yields its state every few seconds."""
    require_extra("lab", "jinja2")
    request = {"seed": secrets.randbelow(10**6), "bots": FOR_STUDIES} | request
    with _workers() as workers:
        yield from (_baselines if "saved" in request else _comparison)(request, workers)


@contextmanager
def _workers() -> Iterator[BatchSource]:
    if sys.platform == "emscripten":
        yield InThisThread()
    else:
        from bzzz.lab.run.executors import workers_for

        with workers_for(python_bots=False) as workers:
            yield workers


def _comparison(request: dict[str, Any], workers: BatchSource) -> Iterator[dict[str, Any]]:
    language, seed, b, base = request["language"], request["seed"], renamed(Ruleset.from_json(request["b"])), 0
    if "sweep" in request:
        sweep = _sweep(b, **request["sweep"])
        presenter: Presenter = SweepPresenter(name=b.name, key=sweep.parameter.key)
        sides, base = tuple(map(Side, sweep.rulesets, repeat(seed), sweep.labels)), sweep.base
    else:
        a = renamed(Ruleset.from_json(request["a"]))
        presenter, sides = ComparisonPresenter(), (Side(a, seed), Side(renamed(b, a), seed))
    lineup = lineup_for([side.ruleset for side in sides], request["bots"], request.get("players"))
    plan = Plan(sides, lineup, request.get("games", 1000), keep_sample=True, base=base)
    due, reported = 0.0, -1
    for progress in run(plan, workers, recheck=may_be_the_bots_doing):
        first_answer, began = reported < MIN_DEALS <= progress.games, time.monotonic()
        if progress.study.running and (first_answer or (progress.games > reported and began > due)):
            yield _update(presenter, progress, "running" if progress.games else "compiling", language)
            pause = max(_SECONDS_BETWEEN_UPDATES, _PLAYING_TO_DRAWING * (time.monotonic() - began))
            due, reported = time.monotonic() + pause, progress.games
    yield _update(presenter, progress, "done", language)


def _sweep(ruleset: Ruleset, label: str, keys: list[str], values: list[int]) -> Sweep:
    """Gives all the keys each value in turn. The ruleset's own value is added, to compare the others with."""
    paths = [path for key in keys for path in split_setting(ruleset, f"{key}=")[1]]
    own = value_at(ruleset, paths[0])
    if type(own) is not int or len(values := sorted({own, *values})) < 2:
        raise BzzzError("bad_range", Phrase("workshop.sweep.no_values"))
    return swept(ruleset, Parameter(label, paths, values, values.index(own)))


def _baselines(request: dict[str, Any], workers: BatchSource) -> Iterator[dict[str, Any]]:
    """Sets bots' games beside each study of people's."""
    language, studies = request["language"], _survey(request["saved"]).studies
    games, beside = request.get("games", _BASELINE_GAMES), dict[int, Any]()
    plans = baseline_plans(studies, request["bots"], games, request["seed"])
    state = {"total": len(plans) * games, "html": None, "beside": beside}
    due = 0.0
    for done, (plan, places) in enumerate(plans.items()):
        for progress in run(plan, workers):
            if time.monotonic() > due:
                played, due = done * games + progress.games, time.monotonic() + _SECONDS_BETWEEN_UPDATES
                yield state | {"status": "running" if played else "compiling", "games": played}
        for place in places:
            baseline = BotBaseline(studies[place], progress.study)
            rows = [[cell if isinstance(cell, str) else cell.say(language) for cell in row] for row in baseline.rows()]
            beside[place] = {
                "sentences": baseline.sentences(language),
                "rows": rows,
                "note": baseline.note.say(language),
            }
    yield state | {"status": "done", "games": state["total"]}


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


def _survey(upload: bytes | dict[str, Any]) -> Survey:
    try:
        read = _Upload.model_validate_json(upload) if isinstance(upload, bytes) else _Upload.model_validate(upload)
    except ValidationError:
        raise BzzzError("malformed", Phrase("error.malformed", fault=Phrase("error.malformed.body"))) from None
    if len(read.games) > MAX_GAMES:
        raise BzzzError("too_many_games", Phrase("error.too_many_games", most=MAX_GAMES))
    rules = renamed(Ruleset.from_json(read.rules)) if read.rules else None
    return survey_of(((shortened(file.name), file.content) for file in read.games), rules)


def study_upload(body: bytes, language: str, report: int | None) -> dict[str, Any]:
    """Returns an answer for each study of these games.

    A report takes long to draw, so only that of the study numbered `report` is included.
    """
    survey = _survey(body)
    presenter, studies, page = Presenter(), survey.studies, None
    if report is not None:
        if report >= len(studies):
            raise BzzzError("not_found", Phrase("error.not_found"))
        require_extra("lab", "jinja2")
        page = presenter.page(studies[report], language)
    answers = [
        {
            "about": [phrase.say(language) for phrase in introduction(study)],
            "people": study.origin is not None and study.origin.played_by != "bots",
            "answer": presenter.answer(study).to_json(language, illustrated=True),
        }
        for study in studies
    ]
    return {"studies": answers, "unused": [each.say(language) for each in survey.unused], "report": page}
