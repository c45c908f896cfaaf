"""The one way into a route."""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError, create_model
from pydantic_core import to_json

from bzzz import Move
from bzzz.api.comparison import Comparisons
from bzzz.game.errors import Refused
from bzzz.game.formats.spelling import shortened
from bzzz.locales import Phrase
from bzzz.tables.bots import Unfinished
from bzzz.tables.service import Tables

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

JSON = "application/json"


class Jobs(Protocol):
    """Runs the functions of `bzzz.api.jobs`, wherever an edition has room for them."""

    comparisons: Comparisons

    async def read_file(self, job: Callable[[bytes], T], content: bytes) -> T: ...

    async def of_ruleset(self, job: Callable[[bytes], T], ruleset: dict[str, Any]) -> T: ...

    async def review(self, record: bytes, chart_only: bool = False) -> bytes | Unfinished: ...

    async def judge(self, record: bytes, at: int, move: Move) -> bytes | Unfinished: ...


@dataclass
class Call:
    """What a route knows of its request. A server overrides the methods that admit something, with its limits."""

    tables: Tables
    jobs: Jobs
    key: str | None
    is_owner: bool

    def admit_table(self) -> None:
        pass

    def admit_history(self, entries: int) -> None:
        pass

    def admit_message(self, table_id: str, seat: int) -> None:
        pass

    def admit_long_poll(self) -> AbstractContextManager[None]:
        return nullcontext()

    async def wait(self, news: asyncio.Event, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await news.wait()

    def table_url(self, table_id: str) -> str:
        return f"t/{table_id}"


class Reply(NamedTuple):
    content: bytes
    status: int = 200
    media_type: str | None = JSON
    headers: Mapping[str, str] = {}


@dataclass
class Route:
    """A handler, whose signature says what it takes after its `Call`.

    `body` is the request's JSON, and `file` is its bytes as they came. Any other argument is from the path or the
    query. A handler returns plain values, bytes of its `media_type`, `Unfinished`, None, or a whole `Reply`.
    """

    method: str
    path: str
    handler: Callable[..., Awaitable[Any]]
    status: int = 200
    media_type: str = JSON
    answer: Any = dict[str, Any]  # as the OpenAPI describes it
    promised: bool = False
    owner_only: bool = False

    @cached_property
    def arguments(self) -> dict[str, inspect.Parameter]:
        return dict(list(inspect.signature(self.handler).parameters.items())[1:])

    @cached_property
    def body(self) -> TypeAdapter[Any] | None:
        body = self.arguments.get("body")
        return TypeAdapter(body.annotation) if body else None

    @cached_property
    def parameters(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.arguments.items()
            if name not in ("body", "file")
        }
        return create_model(self.handler.__name__, **fields)

    async def __call__(self, call: Call, parameters: Mapping[str, str], content: bytes) -> Reply:
        if self.owner_only and not call.is_owner:
            raise Refused("not_local")
        try:
            arguments = vars(self.parameters.model_validate(parameters))
            if self.body:
                arguments["body"] = self.body.validate_python(json.loads(content or b"{}"))
        except (ValueError, RecursionError) as error:
            raise malformed(error) from None
        if "file" in self.arguments:
            arguments["file"] = content
        match answer := await self.handler(call, **arguments):
            case Reply():
                return answer
            case Unfinished():
                return Reply(to_json(answer._asdict()), 202)
            case None:
                return Reply(b"", 204, None)
        return Reply(answer if isinstance(answer, bytes) else to_json(answer), self.status, self.media_type)


class Router(list[Route]):
    """A list of routes, which is also the decorator that adds one, as in `@route("GET /api/rulesets")`."""

    def __call__(self, method_and_path: str, **options: Any) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            method, path = method_and_path.split()
            self.append(Route(method, path, handler, **options))
            return handler

        return add


def malformed(error: Exception) -> Refused:
    """Returns the refusal of a request that cannot be read."""
    first = error.errors()[0] if isinstance(error, ValidationError) else None
    if first is None or not first["loc"]:
        return Refused("malformed", fault=Phrase("error.malformed.body"))
    # Pydantic's own words are in English only, so the usual ones have ours.
    kind = first["type"] if first["type"] in ("missing", "extra_forbidden") else "value"
    where = shortened(".".join(map(str, first["loc"])))
    return Refused("malformed", fault=Phrase(f"error.malformed.{kind}", key=where, detail=first["msg"]))
