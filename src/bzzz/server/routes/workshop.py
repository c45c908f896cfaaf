"""The rulebook and the designer's workshop."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from bzzz.extras import need
from bzzz.game.errors import Refused
from bzzz.game.ruleset.flowers import KINDS, Range
from bzzz.kit import for_browser
from bzzz.kit.pdf import Paper
from bzzz.locales import LANGUAGES
from bzzz.server.dependencies import local_only, services_of
from bzzz.server.responses import raw_json
from bzzz.server.routes.files import FILE_BODY
from bzzz.server.workers import jobs

router = APIRouter(prefix="/api")

Language = Annotated[str, Field(pattern=f"^({'|'.join(LANGUAGES)})$")]
# The report has its styles within it, and no script.
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox"
_LOCAL = [Depends(local_only)]


class Pdf(Response):
    media_type = "application/pdf"


class NewComparison(BaseModel):
    a: dict[str, Any]
    b: dict[str, Any]
    players: int
    language: Language
    games: Annotated[int, Field(ge=1, le=10**9)] | None = None


@router.post("/rulebook", response_model=list[dict[str, Any]], openapi_extra=FILE_BODY)
async def rulebook(request: Request) -> Response:
    """A ruleset's rulebook, block by block."""
    return raw_json(await services_of(request).workers.read_file(for_browser.rulebook_json, await request.body()))


@router.get("/workshop/kinds")
async def flower_kinds() -> dict[str, list[dict[str, Any]]]:
    """The kinds of flower, each with its keys for a form. A new flower is of the first kind."""
    return {
        kind: [
            {"key": key, "type": each.type, "initial": model.example[key]} for key, each in model.key_types().items()
        ]
        for kind, model in ({"range": Range} | KINDS).items()
    }


@router.post("/workshop/preview", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def preview(request: Request) -> Response:
    """A draft's faults, or else its warnings and pictures."""
    return raw_json(await services_of(request).workers.read_file(for_browser.preview_json, await request.body()))


@router.post("/workshop/kit", response_class=Pdf, openapi_extra=FILE_BODY)
async def kit(paper: Paper, language: Language, request: Request) -> Pdf:
    """A ruleset's print-and-play kit."""
    job = partial(for_browser.kit, language=language, paper=paper)
    return Pdf(await services_of(request).workers.read_file(job, await request.body()))


@router.post("/workshop/studies", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def study(request: Request, language: Language, report: Annotated[int | None, Query(ge=0)] = None) -> Response:
    """What some saved games show. The body is JSON, whose `games` each have a `name` and their `content` in Base64."""
    job = partial(jobs.study, language=language, report=report)
    return raw_json(await services_of(request).workers.read_file(job, await request.body()))


@router.post("/workshop/comparisons", dependencies=_LOCAL)
async def compare(wanted: NewComparison, request: Request) -> dict[str, str]:
    """Starts comparing two rulesets. It takes every core, so it takes the place of the one before."""
    need("lab", "jinja2")
    return {"id": services_of(request).workers.compare(wanted.model_dump(exclude_none=True)).id}


@router.get("/workshop/comparisons/{comparison_id}", dependencies=_LOCAL)
async def comparison_news(comparison_id: str, request: Request) -> dict[str, Any]:
    return services_of(request).workers.comparison(comparison_id).progress()


@router.get("/workshop/comparisons/{comparison_id}/report", dependencies=_LOCAL, response_class=HTMLResponse)
async def comparison_report(comparison_id: str, request: Request) -> HTMLResponse:
    report = services_of(request).workers.comparison(comparison_id).report
    if report is None:
        raise Refused("not_found")
    return HTMLResponse(report, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.delete("/workshop/comparisons/{comparison_id}", dependencies=_LOCAL, status_code=204)
async def stop_comparison(comparison_id: str, request: Request) -> None:
    with suppress(Refused):  # a newer one has stopped it already
        services_of(request).workers.comparison(comparison_id).stop()
