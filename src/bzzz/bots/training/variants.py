"""Draws rulesets that a designer might try, so that what is learnt is the game and not one set of numbers."""

import random
from collections.abc import Sequence
from itertools import cycle
from statistics import fmean
from typing import Any

from bzzz.game.group import COLOURS
from bzzz.game.ruleset.flowers import KINDS, Flower
from bzzz.game.ruleset.model import BUNDLED, Ruleset

# The board of the standard ruleset is made of flowers that pay between two totals.
_RANGE = next(kind for kind, model in KINDS.items() if list(model.key_types()) == ["colours", "min", "max", "points"])
_ORIGINALS = (*BUNDLED, "standard", "classic", "classic", "classic")
_CHANGES = (0.0, 0.0, 0.0, 0.2, 0.3, 1.0)  # the chance that each part of an original is replaced
_OTHER_READING = 0.25  # the chance that an optional key leaves its default
_LONG_SHOTS = 0.12  # of the flowers that a large variant adds
_UNEVEN = 0.5  # the chance of each of `_make_uneven`'s changes


def variant(
    rng: random.Random, originals: Sequence[str] = _ORIGINALS, changes: Sequence[float] = _CHANGES
) -> tuple[Ruleset, int]:
    """Returns a ruleset and a number of players: an original, one with some parts changed, or one that is all new."""
    bundled = Ruleset.load(rng.choice(originals))
    change = rng.choice(changes)
    size = rng.choice((1.0, 1.0, 1.5, 2.2)) if change == 1 else 1.0
    new = {key: part for key, part in _invented(rng, size).items() if rng.random() < change}
    whole = bundled.to_json() | new
    whole["season"] = whole["season"] | {"in_play": min(whole["season"]["in_play"], len(whole["cards"]))}
    ruleset = Ruleset.from_json(whole)
    return ruleset, rng.choice(sorted(ruleset.bees))


def large_variant(rng: random.Random) -> tuple[Ruleset, int]:
    """Returns an all-new ruleset with about twice the pieces of the bundled ones, and a number of players."""
    new = _invented(rng, rng.uniform(1.7, 2.3))
    flowers = new["flowers"]
    points = fmean([flower["points"] for flower in flowers if "points" in flower] or [10])
    for number in range(len(flowers), rng.randint(14, 24)):
        draw = _long_shot if rng.random() < _LONG_SHOTS else _flower
        flowers.append({"id": f"flower-{number}", **draw(rng, new["tokens"], points)})
    _make_uneven(rng, new)
    new["season"]["in_play"] = min(new["season"]["in_play"], len(new["cards"]))
    new["game"]["max_rounds"] = min(new["game"]["max_rounds"], 12)
    return Ruleset.from_json(Ruleset.load(BUNDLED[0]).to_json() | new), rng.choice((2, 3, 3, 4, 4, 4, 5, 5))


def _make_uneven(rng: random.Random, ruleset: dict[str, Any]) -> None:
    """Gives some rulesets wild dice, a branch whose best spaces come late, and flowers of unequal worth."""
    for die in ruleset["dice"]:
        if rng.random() < _UNEVEN:
            die[:] = [min(20, round(face * rng.uniform(0, 2))) for face in die[: rng.randint(4, 6)]]
    if rng.random() < _UNEVEN:
        spaces = ruleset["branch"]["spaces"]
        best = rng.randrange(len(spaces))
        spaces[:] = [round(space * 1.5 * 0.7 ** abs(number - best)) for number, space in enumerate(spaces)]
    if rng.random() < _UNEVEN:
        for flower in ruleset["flowers"]:
            if "points" in flower:
                flower["points"] = min(99, max(1, round(flower["points"] * rng.lognormvariate(0, 0.45))))


def _invented(rng: random.Random, size: float) -> dict[str, Any]:
    def about(number: float, least: int = 1) -> int:
        return max(least, round(number * rng.uniform(0.55, 1.45)))

    tokens = {colour: about(6 * size) for colour in COLOURS}
    points = 5.5 * size * rng.uniform(0.6, 1.7)
    bees, cells = about(4 * size, 2), about(4 * size, 2)
    prize = points * cells * rng.uniform(0.15, 0.6)
    space = points * rng.uniform(0.5, 1.8)
    spaces = [about(space) for _ in range(about(6 * size))]
    fixed = _ranges(rng, tokens, points) if rng.random() < 0.75 else []
    fixed += [_flower(rng, tokens, points) for _ in range(rng.choice((0, 0, about(3 * size))) if fixed else about(8))]
    face_up = rng.choice((1, 2, 2, 2, 3, 4))

    def prizes(first: float) -> list[int]:
        return [min(99, about(first / rank)) for rank in range(1, rng.randint(2, 5))]

    def sometimes(**keys: Any) -> dict[str, Any]:
        return {key: value for key, value in keys.items() if rng.random() < _OTHER_READING}

    later = [{"cells": about(cells), "prizes": prizes(prize)} for _ in range(rng.randint(1, 4))]
    majority = sometimes(prizes=prizes(space * rng.uniform(1, 8)))
    if majority:
        majority |= sometimes(spaces=[0] * len(spaces), ties="shared")
    return {
        "bees": {players: min(10, bees + max(-1, 4 - players)) for players in range(2, 6)},
        "tokens": tokens,
        "dice": [[min(20, about(mean * size) - 1) for _ in range(6)] for mean in (about(4.5), about(6.5))],
        "share_out": sometimes(answers="until-all-pass", next="after-taker"),
        "comb": {
            "cells": cells,
            "prizes": prizes(prize),
            **sometimes(later=later, last="closes", ties="shared", unfinished="pays"),
        },
        "branch": {"spaces": sorted(spaces, reverse=True) if rng.random() < 0.7 else spaces, **majority},
        "season": {"in_play": about(4 * face_up + 1, face_up), "face_up": face_up},
        "game": {"max_rounds": rng.randint(5, 20)},
        "flowers": [{"id": f"flower-{number}", **flower} for number, flower in enumerate(fixed)],
        "cards": [{"id": f"card-{number}", **_flower(rng, tokens, 1.2 * points)} for number in range(16)],
    }


def _ranges(rng: random.Random, tokens: dict[str, int], points: float) -> list[dict[str, Any]]:
    """Returns, for each colour, flowers that divide its counts among them and pay more for more."""
    flowers, steps = [], rng.choice((2, 3, 3, 4))
    for colour, count in tokens.items():
        for step in range(steps):
            low = step * (count + 1) // steps
            high = max(low, (step + 1) * (count + 1) // steps - 1)
            pay = max(1, round(points * (0.5 + step / (steps - 1)) * rng.uniform(0.85, 1.15)))
            flowers.append({"kind": _RANGE, "colours": [colour], "min": low, "max": high, "points": pay})
    return flowers


def _flower(rng: random.Random, tokens: dict[str, int], points: float) -> dict[str, Any]:
    """Draws a flower of any kind. Each key gets a value by its type, or else keeps the kind's example."""
    kind = rng.choices(list(KINDS), [_frequency(model) for model in KINDS.values()])[0]
    model, order = KINDS[kind], rng.sample(COLOURS, len(COLOURS))
    count = rng.randint(1, len(order))
    half = sum(tokens[colour] for colour in order[:count]) // 2
    flower, totals = {"kind": kind, **model.example}, [rng.randint(0, half)]
    if model.payout != "variable":
        totals.append(totals[0] + rng.randint(0, half))
        flower["points"] = max(1, round(points * rng.uniform(0.6, 1.5) * (0.6 if model.payout == "direct" else 1.0)))
    colour, total = cycle(order), cycle(totals)
    for key, holds in model.key_types().items():
        if holds.type in ("colour", "side"):
            flower[key] = next(colour)
        elif holds.type == "colours":
            flower[key] = order[: min(max(count, holds.low), holds.high)]
        elif holds.type == "total":
            flower[key] = next(total)
        elif not model.model_fields[key].is_required() and rng.random() < _OTHER_READING:
            flower[key] = True if holds.type == "flag" else holds.low + 1
    sides = [key for key, holds in model.key_types().items() if holds.type == "side"]
    if sides and rng.random() < _OTHER_READING:
        side = rng.choice(sides)
        flower[side] = [flower[side], next(colour)]
    return flower


def _long_shot(rng: random.Random, tokens: dict[str, int], points: float) -> dict[str, Any]:
    """Draws a flower that pays much, for a total that is hard to hit.

    Without these, a high yield is learnt as a reason to hoard.
    """
    colours = rng.sample(COLOURS, rng.randint(1, len(COLOURS)))
    low = rng.randint(0, sum(tokens[colour] for colour in colours) // 2)
    pay = min(99, round(points * rng.uniform(2, 5)))
    return {"kind": _RANGE, "colours": colours, "min": low, "max": low + rng.choice((0, 0, 1)), "points": pay}


def _frequency(model: type[Flower]) -> int:
    """Returns how often to draw a kind.

    Kinds with totals come in the most varieties, and those that only name one colour in the fewest.
    """
    types = [holds.type for holds in model.key_types().values()]
    return 4 if "total" in types else 1 if "colour" in types else 3
