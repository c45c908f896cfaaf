"""Every error as the API writes it."""

import math
import re
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from bzzz import BadFile, BzzzError
from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES

_CODES = {
    403: "not_your_seat not_host not_at_table not_local no_hints other_site unknown_host",
    404: "no_table no_seat no_ruleset not_found",
    405: "wrong_method",
    408: "too_slow",
    409: "old_prompt not_started started not_over table_full seat_moved seat_taken link_used cannot_undo not_away "
    "not_your_turn table_damaged no_network too_many_changes too_early chat_full already_seated "
    "needs_agreement",
    413: "too_large",
    429: "too_many_requests too_many_tables too_many_sockets too_many_messages",
    500: "server_fault",
    503: "database_away database_damaged disk_full worker_failed",
}
# Any other error is in what was sent: 422.
STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}
_LANGUAGE_RANGE = re.compile(r"([a-z]+|\*)([-_][\w-]+)?(?:\s*;\s*q\s*=\s*(0?\.[0-9]+|0\.?|1(?:\.0*)?))?")


def language_of(connection: HTTPConnection) -> str:
    """Returns our language of greatest weight in Accept-Language, or the first among equals."""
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


def error_json(error: BzzzError, language: str) -> dict[str, Any]:
    written = {"code": error.code, "message": error.say(language), "phrase": error.phrase.to_json()}
    faults = {"faults": [fault.to_json() for fault in error.faults]} if isinstance(error, BadFile) else {}
    return {"error": written | faults}


def error_response(connection: HTTPConnection, raised: Exception) -> JSONResponse:
    error = _ours(raised)
    status = STATUSES.get(error.code, 422)
    headers = dict(getattr(raised, "headers", None) or {})
    if status in (429, 503):
        headers["Retry-After"] = str(math.ceil(getattr(error, "retry_after", 1)))
    return JSONResponse(error_json(error, language_of(connection)), status, headers)


async def handle(connection: HTTPConnection, raised: Exception) -> JSONResponse:
    return error_response(connection, raised)


def _ours(raised: Exception) -> BzzzError:
    if isinstance(raised, HTTPException):
        return Refused("wrong_method" if raised.status_code == 405 else "not_found")
    return raised if isinstance(raised, BzzzError) else Refused("server_fault")
