"""Errors as HTTP responses, in the language that a request asks for."""

import math
import re

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from bzzz import BzzzError
from bzzz.api.errors import STATUSES, error_json
from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES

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
