"""Every error as the API writes it."""

import math
import re
import traceback
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from bzzz import BadFile, BzzzError
from bzzz.game.errors import Refused
from bzzz.game.formats.spelling import shortened
from bzzz.locales import LANGUAGES, Phrase

_CODES = {
    403: "not_your_seat not_host not_at_table not_local no_hints other_site unknown_host",
    404: "no_table no_seat no_ruleset not_found",
    405: "wrong_method",
    408: "too_slow",
    409: "old_prompt not_started started not_over table_full seat_moved seat_taken link_used cannot_undo not_away "
    "not_your_turn table_damaged no_network too_many_changes too_early chat_full",
    413: "too_large",
    429: "too_many_requests too_many_tables too_many_sockets too_many_messages",
    500: "server_fault",
    503: "database_away database_damaged disk_full worker_failed",
}
# Any other error is in what was sent: 422.
STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}
_LANGUAGE_RANGE = re.compile(r"([a-z]+|\*)([-_][\w-]+)?(?:\s*;\s*q\s*=\s*(0?\.[0-9]+|0\.?|1(?:\.0*)?))?")


def language_of(connection: HTTPConnection) -> str:
    """Ours of greatest weight in Accept-Language, the first among equals. Malformed entries are passed over."""
    ranks: dict[str, tuple[float, int]] = {}
    for place, entry in enumerate(",".join(connection.headers.getlist("accept-language")).lower().split(",")):
        if match := _LANGUAGE_RANGE.fullmatch(entry.strip()):
            code, region, weight = match[1], match[2], float(match[3] or 1)
            if weight or not region:  # to refuse one region's is not to refuse the language
                ranks[code] = max((weight, -place), ranks.get(code, (0, -place)))

    def preference(code: str) -> tuple[float, int, bool]:
        weight, place = ranks.get(code, ranks.get("*", (0, 0)))
        # One that is not named is better than one that is refused.
        return weight, place if weight else code not in ranks, code == "en"

    return max(LANGUAGES, key=preference)


def error_json(error: BzzzError, connection: HTTPConnection) -> dict[str, Any]:
    written = {"code": error.code, "message": error.say(language_of(connection)), "phrase": error.phrase.to_json()}
    faults = {"faults": [fault.to_json() for fault in error.faults]} if isinstance(error, BadFile) else {}
    return {"error": written | faults}


def error_response(connection: HTTPConnection, raised: Exception) -> JSONResponse:
    error = _ours(raised)
    status = STATUSES.get(error.code, 422)
    headers = dict(getattr(raised, "headers", None) or {})
    if status in (429, 503):
        headers["Retry-After"] = str(math.ceil(getattr(error, "retry_after", 1)))
    return JSONResponse(error_json(error, connection), status, headers)


async def handle(connection: HTTPConnection, raised: Exception) -> JSONResponse:
    # FastAPI's frames and its error refer to each other, and would keep the body until the next garbage collection.
    traceback.clear_frames(raised.__traceback__)
    return error_response(connection, raised)


def _ours(raised: Exception) -> BzzzError:
    if isinstance(raised, BzzzError):
        return raised
    if isinstance(raised, RequestValidationError):
        first = raised.errors()[0]
        if first["type"] == "json_invalid" or tuple(first["loc"]) == ("body",):
            return Refused("malformed", fault=Phrase("error.malformed.body"))
        # Pydantic's own words are in English only, so the usual ones have ours.
        kind = first["type"] if first["type"] in ("missing", "extra_forbidden") else "value"
        where = shortened(".".join(map(str, first["loc"][1:])))
        return Refused("malformed", fault=Phrase(f"error.malformed.{kind}", key=where, detail=first["msg"]))
    if isinstance(raised, HTTPException):
        if raised.status_code in (404, 405):
            return Refused("not_found" if raised.status_code == 404 else "wrong_method")
        return Refused("malformed", fault=Phrase("error.malformed.body"))
    return Refused("server_fault")
