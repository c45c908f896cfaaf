"""The rulebook and the designer's workshop."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from bzzz.extras import need
from bzzz.kit import for_browser
from bzzz.kit.pdf import Paper
from bzzz.locales import LANGUAGES
from bzzz.tables.errors import Refused
from bzzz.web.access import house_of, local_only
from bzzz.web.comparisons import Comparison
from bzzz.web.responses import raw_json
from bzzz.web.routes.files import FILE_BODY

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


@router.post("/rulebook", response_model=list[dict[str, Any]], openapi_extra=FILE_BODY)
async def rulebook(request: Request) -> Response:
    """A ruleset's rulebook, block by block."""
    return raw_json(await house_of(request).thinkers.read_file(for_browser.rulebook_json, await request.body()))


@router.post("/workshop/preview", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def preview(request: Request) -> Response:
    """A draft's faults, or else its warnings and pictures."""
    return raw_json(await house_of(request).thinkers.read_file(for_browser.preview_json, await request.body()))


@router.post("/workshop/kit", response_class=Pdf, openapi_extra=FILE_BODY)
async def kit(paper: Paper, language: Language, request: Request) -> Pdf:
    """A ruleset's print-and-play kit."""
    job = partial(for_browser.kit, language=language, paper=paper)
    return Pdf(await house_of(request).thinkers.read_file(job, await request.body()))


@router.post("/workshop/comparisons", dependencies=_LOCAL)
async def compare(wanted: NewComparison, request: Request) -> dict[str, str]:
    """Starts comparing two rulesets. It takes every core, so it takes the place of the one before."""
    need("lab", "jinja2")
    state = request.app.state
    if hasattr(state, "comparison"):
        state.comparison.stop()
    state.comparison = Comparison(wanted.model_dump())
    return {"id": state.comparison.id}


@router.get("/workshop/comparisons/{comparison_id}", dependencies=_LOCAL)
async def comparison_news(comparison_id: str, request: Request) -> dict[str, Any]:
    return _comparison(comparison_id, request).news()


@router.get("/workshop/comparisons/{comparison_id}/report", dependencies=_LOCAL, response_class=HTMLResponse)
async def comparison_report(comparison_id: str, request: Request) -> HTMLResponse:
    report = _comparison(comparison_id, request).report
    if report is None:
        raise Refused("not_found")
    return HTMLResponse(report, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.delete("/workshop/comparisons/{comparison_id}", dependencies=_LOCAL, status_code=204)
async def stop_comparison(comparison_id: str, request: Request) -> None:
    with suppress(Refused):  # a newer one has stopped it already
        _comparison(comparison_id, request).stop()


def _comparison(comparison_id: str, request: Request) -> Comparison:
    latest: Comparison | None = getattr(request.app.state, "comparison", None)
    if latest is None or latest.id != comparison_id:
        raise Refused("not_found")
    return latest
