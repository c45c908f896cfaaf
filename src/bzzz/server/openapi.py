"""Describes routes as OpenAPI, from the types that their handlers declare."""

import inspect
from collections.abc import Sequence
from typing import Any, get_args

from pydantic import TypeAdapter

import bzzz
from bzzz.api import schemas
from bzzz.api.routing import JSON, Route
from bzzz.tables.bots import Unfinished

_ERRORS = {
    403: "Not yours to do.",
    404: "No such table.",
    409: "Not now: an old prompt, a full table, a game that is not over.",
    413: "The body is too large.",
    422: "Malformed or illegal.",
    429: "Past a limit. See Retry-After.",
    503: "The database is away. Repeating the request is safe.",
}
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


def describe(routes: Sequence[Route], root_path: str) -> dict[str, Any]:
    models: dict[str, Any] = {}

    def schema_of(kind: Any) -> dict[str, Any]:
        # Inside a list, a model goes among the components, and only a reference to it stays.
        schema = TypeAdapter(list[kind]).json_schema(ref_template="#/components/schemas/{model}")
        models.update(schema.get("$defs", {}))
        return dict(schema["items"])

    def as_json(kind: Any) -> dict[str, Any]:
        return {JSON: {"schema": schema_of(kind)}}

    errors = {str(status): {"description": text, "content": as_json(schemas.Error)} for status, text in _ERRORS.items()}
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        returned = inspect.signature(route.handler).return_annotation
        content = as_json(route.answer) if route.media_type == JSON else {route.media_type: {}}
        done = {"204": {}} if returned is None or route.status == 204 else {str(route.status): {"content": content}}
        responses = {status: {"description": "Done."} | rest for status, rest in done.items()}
        if Unfinished in get_args(returned):
            responses["202"] = {"description": "Ask again in a second.", "content": as_json(schemas.Waiting)}
        operation = paths.setdefault(route.path, {})[route.method.lower()] = {
            "operationId": route.handler.__name__,
            "description": inspect.getdoc(route.handler) or "",
            "tags": ["promised" if route.promised else "unstable"],
            "parameters": _parameters(route),
            "responses": responses | errors,
        }
        if route.body or "file" in route.arguments:
            body = as_json(route.arguments["body"].annotation) if route.body else _FILE
            operation["requestBody"] = {"required": True, "content": body}
    return {
        "openapi": "3.1.0",
        "info": {"title": "BZZZ", "summary": "The table API. See docs/api.md.", "version": bzzz.__version__},
        "servers": [{"url": root_path or "/"}],
        "tags": [
            {"name": "promised", "description": "These stay as they are."},
            {"name": "unstable", "description": "These serve our own client, and may change with any release."},
        ],
        "security": [{}, {"key": []}],
        "paths": paths,
        "components": {"schemas": models, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _parameters(route: Route) -> list[dict[str, Any]]:
    schema = route.parameters.model_json_schema()
    required = schema.get("required", ())
    return [
        {"name": name, "in": "path" if f"{{{name}}}" in route.path else "query", "required": name in required}
        | {"schema": each}
        for name, each in schema["properties"].items()
    ]
