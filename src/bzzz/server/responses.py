"""Answers whose bytes are ready."""

import gzip
import hashlib
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from bzzz.server.workers.service import Unfinished

JSON = "application/json"


def raw_json(content: bytes) -> Response:
    return Response(content, media_type=JSON)


def ask_again(unfinished: Unfinished) -> Response:
    return JSONResponse(unfinished._asdict(), 202)


def takes_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


class Asset(NamedTuple):
    """Compressed once. A browser asks each time whether it has changed, so an upgrade never mixes old and new."""

    content: bytes
    packed: bytes
    tag: str
    media_type: str

    @classmethod
    def of(cls, content: bytes, media_type: str) -> "Asset":
        return cls(content, gzip.compress(content, mtime=0), hashlib.sha256(content).hexdigest()[:20], media_type)

    def response(self, request: Request) -> Response:
        headers = {"ETag": f'W/"{self.tag}"', "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if self.tag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if takes_gzip(request):
            return Response(self.packed, headers=headers | {"Content-Encoding": "gzip"}, media_type=self.media_type)
        return Response(self.content, headers=headers, media_type=self.media_type)
