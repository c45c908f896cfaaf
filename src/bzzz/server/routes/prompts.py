"""What the screen asks while a player is making up their mind. Nothing here changes a table or reads a secret."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request

from bzzz import Game
from bzzz.game import prompts
from bzzz.game.moves import parse_move
from bzzz.server.dependencies import services_of
from bzzz.server.workers import jobs

router = APIRouter(tags=["guide"])

MoveJson = Annotated[dict[str, Any], Body(embed=True)]


@router.post("/api/guide/conditions")
async def conditions(ruleset: Annotated[dict[str, Any], Body()], request: Request) -> dict[str, Any]:
    """By the id of each of a ruleset's flowers and cards, what it pays and when, as a phrase."""
    return await services_of(request).workers.of_ruleset(jobs.conditions, ruleset)


@router.post("/api/guide/board")
async def board(ruleset: Annotated[dict[str, Any], Body()], request: Request) -> dict[str, Any]:
    """A ruleset's beds of flowers, and its combs, its branch and its share-out in phrases."""
    return await services_of(request).workers.of_ruleset(jobs.guide, ruleset)


@router.post("/api/tables/{table_id}/why-not")
async def why_not(table_id: str, move: MoveJson, request: Request) -> dict[str, Any]:
    """`says` is why this move would be refused now, or null if it would not."""
    return prompts.why_not(await _game(table_id, request), parse_move(move))


@router.post("/api/tables/{table_id}/outlook")
async def outlook(table_id: str, move: MoveJson, request: Request) -> dict[str, tuple[int, int]]:
    """By flower, the least and the most that it could pay. Empty unless the move is a fist that could be closed now."""
    return prompts.outlook_if_legal(await _game(table_id, request), parse_move(move))


async def _game(table_id: str, request: Request) -> Game:
    return (await services_of(request).repository.find(table_id)).table.started()
