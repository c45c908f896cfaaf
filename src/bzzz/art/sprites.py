"""Writes drawings as whole files: sprites of symbols for the browser, and pictures that stand alone."""

import re
from functools import cache

from bzzz.art import bees, flowers, numerals, places, scenery, tokens
from bzzz.art.svg import Drawing, Value, pairs, tag
from bzzz.game.ruleset.layout import beds
from bzzz.game.ruleset.model import Ruleset

_NAMESPACE = "http://www.w3.org/2000/svg"
_STATES: dict[str, flowers.FlowerState] = {"": "waiting", "-bloom": "bloom", "-droop": "droop"}


@cache
def pieces() -> dict[str, Drawing]:
    """Returns every drawing that is the same in all rulesets, by name."""
    modules = (numerals, tokens, bees, scenery, flowers, places)
    return {name: drawing for module in modules for name, drawing in module.pieces().items()}


@cache
def pieces_sprite() -> str:
    return _sprite(*_definitions().values())


def ruleset_sprite(ruleset: Ruleset) -> str:
    """Returns a ruleset's own drawings, which use `pieces_sprite`. Flowers go by index, as an id is a user's text."""
    drawings = {f"comb-{stage}" if stage else "comb": each for stage, each in enumerate(places.combs(ruleset))}
    drawings["branch"] = places.branch_of(ruleset, 4)
    for name, draw, listed in (
        ("flower", flowers.fixed_flower, enumerate(ruleset.flowers)),
        ("twins", flowers.twins, [(ruleset.flowers.index(first), first) for first, *twin in beds(ruleset) if twin]),
        ("card", flowers.card, enumerate(ruleset.cards)),
    ):
        for index, flower in listed:
            for suffix, state in _STATES.items():
                drawings[f"{name}-{index}{suffix}"] = draw(flower, state)
    return _sprite(*(_symbol(name, drawing) for name, drawing in drawings.items()))


def picture(drawing: Drawing) -> str:
    """Returns an SVG file of one drawing, with the pieces that it uses and no others."""
    needed: dict[str, str] = {}
    unread = [drawing.body]
    while unread:
        for name in re.findall(r'href="#art-([^"]+)"', unread.pop()):
            if name not in needed:
                needed[name] = _definitions()[name]
                unread.append(needed[name])
    return tag(
        "svg",
        tag("defs", *needed.values()),
        drawing.body,
        xmlns=_NAMESPACE,
        viewBox=drawing.view_box,
        width=drawing.width,
        height=drawing.height,
        preserveAspectRatio=drawing.fit,
    )


@cache
def _definitions() -> dict[str, str]:
    return numerals.glyphs() | {name: _symbol(name, drawing) for name, drawing in pieces().items()}


def _symbol(name: str, drawing: Drawing) -> str:
    more: dict[str, Value] = {"data_anchors": pairs(drawing.anchors), "data_bee": drawing.bee} if drawing.bee else {}
    if drawing.fit.endswith("meet"):
        more["overflow"] = "visible"
    else:
        more["preserveAspectRatio"] = drawing.fit
    return tag("symbol", drawing.body, id=f"art-{name}", viewBox=drawing.view_box, **more)


def _sprite(*symbols: str) -> str:
    hidden: dict[str, Value] = {"width": 0, "height": 0, "aria-hidden": "true", "class": "sprite"}
    return tag("svg", tag("defs", *symbols), xmlns=_NAMESPACE, **hidden)
