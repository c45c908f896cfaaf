"""The public surface, a line for each thing. `python -m tests.promises.surface` pins what has been added to it."""

import dataclasses
import importlib
import inspect
from pathlib import Path

import typer

from bzzz.cli import application
from bzzz.rules import Reason

PINNED = Path(__file__).with_name("surface.txt")
MODULES = ("bzzz", "bzzz.events", "bzzz.bots", "bzzz.envs.bzzz_v0", "bzzz.envs.openspiel")
# Made by our own functions, never by a caller.
NOT_CONSTRUCTED = ("Game", "View", "Position", "Ruleset", "Bot")


def parameters(name, function):
    """One line each, with its position where it has one, so that adding a parameter removes no line."""
    for at, each in enumerate(each for each in inspect.signature(function).parameters.values() if each.name != "self"):
        place = at if each.kind == each.POSITIONAL_OR_KEYWORD else each.kind.description
        yield f"{name}({each.name}) {place}{' required' if each.default is each.empty else ''}"


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("bzzz")]
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    names = {*fields, *getattr(cls, "model_fields", ()), *(member for base in ours for member in vars(base))}
    for member in names:
        if not member.startswith(("_", "model_")):
            yield f"{name}.{member}"
            if inspect.isfunction(value := getattr(cls, member, None)) or inspect.ismethod(value):
                yield from parameters(f"{name}.{member}", value)
    if cls.__name__ not in NOT_CONSTRUCTED and not issubclass(cls, Exception) and cls.__module__ != "bzzz.events":
        yield from parameters(name, cls)


def python_names():
    for module in map(importlib.import_module, MODULES):
        for attribute in module.__all__:
            name, value = f"{module.__name__}.{attribute}", getattr(module, attribute)
            yield name
            if inspect.isclass(value):
                yield from members(name, value)
            elif inspect.isfunction(value):
                yield from parameters(name, value)
    yield from (f"refusal {reason.name.lower()}" for reason in Reason if reason)


def flags(name, command):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts)
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {subname}", subcommand)


def routes(openapi):
    for path, methods in openapi["paths"].items():
        yield from (f"{method.upper()} {path}" for method, route in methods.items() if "promised" in route["tags"])


def surface(openapi):
    return {*python_names(), *flags("$ bzzz", typer.main.get_command(application())), *routes(openapi)}


if __name__ == "__main__":
    import tempfile

    from tests.servers import Server

    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        lines = surface(server.http.get("/openapi.json").json()) | set(PINNED.read_text().splitlines())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
