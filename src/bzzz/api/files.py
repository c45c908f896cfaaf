"""Rulesets and records, and the words and drawings that follow from them. What is uploaded is read by a worker."""

from typing import Any

from bzzz import Ruleset
from bzzz.api import jobs
from bzzz.api.routing import Call, Reply, Router
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import BUNDLED
from bzzz.kit import for_browser

route = Router()

_SVG = "image/svg+xml"


@route("GET /api/rulesets")
async def rulesets(call: Call) -> dict[str, Any]:
    """Lists the bundled rulesets, with the numbers of players that they allow."""
    return {"rulesets": [{"name": name, "players": sorted(Ruleset.load(name).bees)} for name in BUNDLED]}


@route("POST /api/rulesets/check")
async def check_ruleset(call: Call, file: bytes) -> dict[str, Any]:
    """Reads a ruleset's file, TOML or JSON."""
    return await call.jobs.read_file(jobs.check_ruleset, file)


@route("GET /api/rulesets/{name}")
async def bundled_ruleset(call: Call, name: str) -> dict[str, Any]:
    if name not in BUNDLED:
        raise Refused("no_ruleset")
    return Ruleset.load(name).to_json()


@route("POST /api/replay")
async def replay(call: Call, file: bytes) -> Reply:
    """Gives a record's game, entry by entry. Its closed fists and its face-down cards are left out."""
    return Reply(await call.jobs.read_file(jobs.replay, file), headers={"Content-Encoding": "gzip"})


@route("POST /api/rulebook", answer=list[dict[str, Any]])
async def rulebook(call: Call, file: bytes) -> bytes:
    """Gives a ruleset's rulebook, block by block."""
    return await call.jobs.read_file(for_browser.rulebook_json, file)


@route("POST /api/guide/conditions")
async def conditions(call: Call, body: dict[str, Any]) -> dict[str, Any]:
    """Says, by the id of each of a ruleset's flowers and cards, what it pays and when."""
    return await call.jobs.of_ruleset(jobs.conditions, body)


@route("POST /api/guide/board")
async def board(call: Call, body: dict[str, Any]) -> dict[str, Any]:
    """Gives a ruleset's beds of flowers, and its combs, its branch and its share-out in phrases."""
    return await call.jobs.of_ruleset(jobs.guide, body)


@route("POST /api/art/sprite", media_type=_SVG)
async def sprite(call: Call, body: dict[str, Any]) -> bytes:
    """Draws a ruleset's flowers, cards, comb and branch."""
    return (await call.jobs.of_ruleset(jobs.sprite, body)).encode()
