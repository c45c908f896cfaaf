"""The workshop's study of a handful of saved games. `workers.jobs.study` runs it."""

from typing import Any

from pydantic import Base64Bytes, BaseModel, ValidationError

from bzzz import BzzzError
from bzzz.extras import need
from bzzz.game.formats.spelling import shortened
from bzzz.lab.recorded.survey import survey_of
from bzzz.lab.report.presenters import Presenter
from bzzz.lab.report.text_summary import introduction
from bzzz.locales import Phrase

MAX_GAMES = 50


class _File(BaseModel):
    name: str
    content: Base64Bytes


class _Upload(BaseModel):
    games: list[_File]


def study_upload(body: bytes, language: str, report: int | None) -> dict[str, Any]:
    """An answer for each study. A report takes long to draw, so only that of the study numbered `report` is given."""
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
    told = [
        {
            "about": [phrase.say(language) for phrase in introduction(study)],
            "answer": presenter.answer(study).to_json(language, pictures=True),
        }
        for study in studies
    ]
    return {"studies": told, "unused": [each.say(language) for each in survey.unused], "report": page}
