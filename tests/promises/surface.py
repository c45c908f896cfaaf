"""Lists what the user docs show of the product's names, flags and routes, a line for each.

`python -m tests.promises.surface` pins that list in surface.txt.
"""

import dataclasses
import importlib
import inspect
import random
import re
from pathlib import Path

import pyspiel
import pytest
import typer

from bzzz import BzzzError, Game, Ruleset
from bzzz.cli import application
from bzzz.envs import bzzz_v0
from bzzz.events import Event
from bzzz.rules import Reason
from tests.data import SPRAWL, STANDARD

PINNED = Path(__file__).with_name("surface.txt")
ROOT = Path(__file__).parents[2]
FOR_DEVELOPERS = ("architecture.md", "performance.md")
MODULES = ("bzzz", "bzzz.events", "bzzz.bots", "bzzz.envs.bzzz_v0", "bzzz.envs.openspiel")
# Made by our own functions, never by a caller.
NOT_CONSTRUCTED = ("Game", "View", "Position", "Ruleset", "Bot", "Pool", "Step")


# The manual documents these too, though no `__all__` or class lists them. Each is looked up on a real object.
DOCUMENTED = {
    "flower": "id kind yield_for",
    "fault": "where line say",
    "bad file": "code faults move",
    "illegal move": "code",
    "malformed move": "code",
    "tokens": "white yellow lilac",
    "comb": "cells prizes",
    "branch": "spaces",
    "season": "in_play face_up",
    "game": "max_rounds",
    "comparison": "more than points",
    "range": "colours min max points",
    "variable": "colours",
    "direct": "points",
    "most": "colour points",
    "least": "colour points",
    "player": "score hive puddle white yellow lilac honey workers",
    "proposal": "seat group",
    "encoding": "actions fields high",
    "env": "encoding state_space",
    "gym_env": "encoding",
    "batch_env": "encoding",
    "openspiel state": "record resample_from_infostate information_state_string observation_tensor",
}


def code_on(*pages):
    """Returns the text of these pages' code blocks and code spans."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    return "\n".join(block or span for block, span in re.findall(r"```(.*?)```|`([^`]+)`", text, re.DOTALL))


def shows(code, word):
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", code) is not None


COMMAND_LINES = code_on(
    *ROOT.glob("README*.md"), *(page for page in (ROOT / "docs").rglob("*.md") if page.name not in FOR_DEVELOPERS)
)
PYTHON = code_on(*(ROOT / "docs" / f"{page}.md" for page in ("python", "research", "own-bots")))
# The keys of a ruleset and a position are attributes too.
ATTRIBUTES = PYTHON + code_on(ROOT / "docs" / "formats.md")


def raised(act):
    with pytest.raises(BzzzError) as error:
        act()
    return error.value


def documented_objects():
    ruleset, game = Ruleset.load(SPRAWL), Game.new(3, STANDARD, seed=1).roll()
    game = game.play(game.sample_move(random.Random(1)))
    game = game.play(game.sample_move(random.Random(1)))
    bad_file = raised(lambda: Ruleset.from_bytes(b"name = 1"))
    return {
        "flower": ruleset.cards[0],
        "fault": bad_file.faults[0],
        "bad file": bad_file,
        "illegal move": raised(game.roll),
        "malformed move": raised(lambda: game.play({})),
        **{part: getattr(ruleset, part) for part in ("tokens", "comb", "branch", "season", "game")},
        **{flower.kind: flower for flower in (*ruleset.flowers, *ruleset.cards)},
        "player": game.position.players[0],
        "proposal": game.position.proposal,
        "encoding": bzzz_v0.Encoding(),
        "env": bzzz_v0.env(),
        "gym_env": bzzz_v0.gym_env(),
        "batch_env": bzzz_v0.batch_env(1),
        "openspiel state": pyspiel.load_game("python_bzzz").new_initial_state(),
    }


def documented_names():
    objects = documented_objects()
    for name, attributes in DOCUMENTED.items():
        yield from (
            f"<{name}>.{each}"
            for each in attributes.split()
            if hasattr(objects[name], each) and shows(ATTRIBUTES, each)
        )
    yield from parameters("<flower>.yield_for", objects["flower"].yield_for)
    yield from parameters("<fault>.say", objects["fault"].say)
    yield from (f"<encoding>.fields[{field}]" for field in objects["encoding"].fields if shows(PYTHON, field))


def parameters(name, function):
    """Yields each parameter that the docs name in a call of this function, or as a keyword of any."""
    calls = " ".join(re.findall(rf"\b{name.rpartition('.')[2]}\((.*?)\)", PYTHON))
    for at, each in enumerate(each for each in inspect.signature(function).parameters.values() if each.name != "self"):
        if shows(calls, each.name) or re.search(rf"\b{each.name}=", PYTHON):
            place = at if each.kind == each.POSITIONAL_OR_KEYWORD else each.kind.description
            yield f"{name}({each.name}) {place}{' required' if each.default is each.empty else ''}"


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("bzzz")]
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    names = {*fields, *getattr(cls, "model_fields", ()), *(member for base in ours for member in vars(base))}
    for member in names:
        if not member.startswith("_") and shows(ATTRIBUTES, member):
            yield f"{name}.{member}"
            if inspect.isfunction(value := getattr(cls, member, None)) or inspect.ismethod(value):
                yield from parameters(f"{name}.{member}", value)
    if cls.__name__ not in NOT_CONSTRUCTED and not issubclass(cls, Exception) and not issubclass(cls, Event):
        yield from parameters(name, cls)


def python_names():
    for module in map(importlib.import_module, MODULES):
        for attribute in (each for each in module.__all__ if shows(PYTHON, each)):
            name, value = f"{module.__name__}.{attribute}", getattr(module, attribute)
            yield name
            if inspect.isclass(value):
                yield from members(name, value)
            elif inspect.isfunction(value):
                yield from parameters(name, value)
    yield from (f"refusal {reason.name.lower()}" for reason in Reason if reason and shows(PYTHON, reason.name.lower()))


def flags(name, command):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-") and shows(COMMAND_LINES, flag))
    for subname, subcommand in getattr(command, "commands", {}).items():
        if shows(COMMAND_LINES, subname):
            yield from flags(f"{name} {subname}", subcommand)


def routes(openapi):
    """Yields the server's routes that api.md shows, where a word in capitals stands for a parameter."""
    code = code_on(ROOT / "docs" / "api.md")
    for path, methods in openapi["paths"].items():
        for method in methods:
            if shown := re.search(rf"{method.upper()} {re.sub(r'{.*?}', '[A-Z]+', path)}(?![\w/-])", code):
                yield shown[0]


def surface(openapi):
    return {
        *python_names(),
        *documented_names(),
        *flags("$ bzzz", typer.main.get_command(application())),
        *routes(openapi),
    }


if __name__ == "__main__":
    import tempfile

    from tests.servers import Server

    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        lines = surface(server.http.get("/openapi.json").json())
    for line in sorted(set(PINNED.read_text().splitlines()) - lines):
        print("no longer promised:", line)
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
