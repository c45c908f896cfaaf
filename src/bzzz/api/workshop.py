"""The designer's workshop."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from bzzz.api import jobs
from bzzz.api.routing import Call, Reply, Router
from bzzz.game.errors import Refused
from bzzz.game.ruleset.flowers import KINDS, Range
from bzzz.kit import for_browser
from bzzz.kit.pdf import Paper
from bzzz.locales import LANGUAGES

route = Router()

Language = Annotated[str, Field(pattern=f"^({'|'.join(LANGUAGES)})$")]
# The report has its styles within it, and no script.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox allow-downloads"
)


class Swept(BaseModel):
    """One number of a ruleset, which may stand under several keys, and the values to try."""

    label: Annotated[str, Field(max_length=300)]
    keys: Annotated[list[str], Field(min_length=1, max_length=20)]
    values: Annotated[list[int], Field(max_length=12)]


class NewComparison(BaseModel):
    """Bots play `b` against `a`, or `b` at each value of a `sweep`, or the rulesets of some `saved` games."""

    a: dict[str, Any] | None = None
    b: dict[str, Any] | None = None
    sweep: Swept | None = None
    saved: dict[str, Any] | None = None
    players: int | None = None
    language: Language
    games: Annotated[int, Field(ge=1, le=10**9)] | None = None
    bots: Annotated[str, Field(pattern=r"^hard:\d{1,3}$")] | None = None

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not (self.saved or (self.b and (self.a or self.sweep))):
            raise ValueError("there is nothing to compare")
        return self


@route("GET /api/workshop/kinds")
async def flower_kinds(call: Call) -> dict[str, list[dict[str, Any]]]:
    """Lists the kinds of flower, each with its keys for a form. A new flower is of the first kind."""
    return {
        kind: [
            {"key": key, "type": each.type, "initial": model.example[key]} for key, each in model.key_types().items()
        ]
        for kind, model in ({"range": Range} | KINDS).items()
    }


@route("POST /api/workshop/preview")
async def preview(call: Call, file: bytes) -> bytes:
    """Gives a draft's faults, or else its warnings and pictures."""
    return await call.jobs.read_file(for_browser.preview_json, file)


@route("POST /api/workshop/changes")
async def changes(call: Call, file: bytes, language: Language) -> bytes:
    """Takes a list of pairs of rulesets, and says how the second of each differs from the first."""
    return await call.jobs.read_file(partial(for_browser.changes_json, language=language), file)


@route("POST /api/workshop/kit", media_type="application/pdf")
async def kit(call: Call, file: bytes, paper: Paper, language: Language) -> bytes:
    """Gives a ruleset's print-and-play kit."""
    return await call.jobs.read_file(partial(for_browser.kit, language=language, paper=paper), file)


@route("POST /api/workshop/studies")
async def study(
    call: Call, file: bytes, language: Language, report: Annotated[int | None, Field(ge=0)] = None
) -> bytes:
    """Says what saved games and score sheets show.

    The body is JSON. Its `games` each have a `name` and their `content` in Base64, and `rules` are those of the sheets.
    """
    return await call.jobs.read_file(partial(jobs.study, language=language, report=report), file)


@route("POST /api/workshop/comparisons", owner_only=True)
async def compare(call: Call, body: NewComparison) -> dict[str, str]:
    """Starts bots' games, for the server's owner only, since they take every core."""
    return {"id": call.jobs.comparisons.start(body.model_dump(exclude_none=True)).id}


@route("GET /api/workshop/comparisons/{comparison_id}", owner_only=True)
async def comparison_news(call: Call, comparison_id: str) -> dict[str, Any]:
    return call.jobs.comparisons.find(comparison_id).progress()


@route("GET /api/workshop/comparisons/{comparison_id}/report", media_type="text/html", owner_only=True)
async def comparison_report(call: Call, comparison_id: str) -> Reply:
    report = call.jobs.comparisons.find(comparison_id).report
    if report is None:
        raise Refused("not_found")
    return Reply(report.encode(), media_type="text/html", headers={"Content-Security-Policy": _REPORT_POLICY})


@route("DELETE /api/workshop/comparisons/{comparison_id}", owner_only=True)
async def stop_comparison(call: Call, comparison_id: str) -> None:
    with suppress(Refused):
        call.jobs.comparisons.find(comparison_id).stop()
