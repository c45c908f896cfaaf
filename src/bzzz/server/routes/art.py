"""The art, for the browser."""

from functools import cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request, Response

from bzzz import art
from bzzz.server.dependencies import services_of
from bzzz.server.workers import jobs

router = APIRouter(prefix="/api/art", tags=["art"])

RulesetJson = Annotated[dict[str, Any], Body()]


class Svg(Response):
    media_type = "image/svg+xml"


@router.get("/{name}.svg", response_class=Svg)
def fixed_art(name: Literal["pieces", "favicon"]) -> Svg:
    """The sprite of the pieces that are the same in every ruleset, or the tab's icon."""
    return Svg(_fixed_art(name), headers={"Cache-Control": "max-age=3600"})


@router.post("/sprite", response_class=Svg)
async def sprite(ruleset: RulesetJson, request: Request) -> Svg:
    """The sprite of a ruleset's flowers, cards, comb and branch."""
    return Svg(await services_of(request).workers.of_ruleset(jobs.sprite, ruleset))


@cache
def _fixed_art(name: str) -> str:
    return art.pieces_sprite() if name == "pieces" else art.picture(art.pieces()["icon"])
