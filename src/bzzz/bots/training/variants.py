"""Rulesets that a designer might try, so that what is learnt is the game and not one set of numbers."""

import random
from typing import Any

from bzzz.game.group import COLOURS
from bzzz.game.ruleset.model import BUNDLED, Ruleset

_KINDS = ("comparison", "range", "variable", "direct", "most", "least")


def variant(rng: random.Random) -> tuple[Ruleset, int]:
    """A ruleset and a number of players: a bundled one, one with some parts changed, or one that is all new."""
    bundled = Ruleset.load(rng.choice([BUNDLED[0], *BUNDLED]))
    change = rng.choice((0.0, 0.3, 0.3, 1.0, 1.0))
    size = rng.choice((1.0, 1.0, 1.5, 2.2)) if change == 1 else 1.0
    new = {key: part for key, part in _invented(rng, size).items() if rng.random() < change}
    ruleset = Ruleset.from_json(bundled.to_json() | new)
    return ruleset, rng.choice(sorted(ruleset.bees))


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
    return {
        "bees": {players: min(10, bees + max(-1, 4 - players)) for players in range(2, 6)},
        "tokens": tokens,
        "dice": [[min(20, about(mean * size) - 1) for _ in range(6)] for mean in (about(4.5), about(6.5))],
        "comb": {"cells": cells, "prizes": [min(99, about(prize / rank)) for rank in range(1, rng.randint(2, 5))]},
        "branch": {"spaces": sorted(spaces, reverse=True) if rng.random() < 0.7 else spaces},
        "season": {"in_play": min(16, about(4 * face_up + 1, face_up)), "face_up": face_up},
        "game": {"max_rounds": rng.randint(5, 20)},
        "flowers": [{"id": f"flower-{number}", **flower} for number, flower in enumerate(fixed)],
        "cards": [{"id": f"card-{number}", **_flower(rng, tokens, 1.2 * points)} for number in range(16)],
    }


def _ranges(rng: random.Random, tokens: dict[str, int], points: float) -> list[dict[str, Any]]:
    """For each colour, flowers that part its counts among them and pay more for more."""
    flowers, steps = [], rng.choice((2, 3, 3, 4))
    for colour, count in tokens.items():
        for step in range(steps):
            low = step * (count + 1) // steps
            high = max(low, (step + 1) * (count + 1) // steps - 1)
            pay = max(1, round(points * (0.5 + step / (steps - 1)) * rng.uniform(0.85, 1.15)))
            flowers.append({"kind": "range", "colours": [colour], "min": low, "max": high, "points": pay})
    return flowers


def _flower(rng: random.Random, tokens: dict[str, int], points: float) -> dict[str, Any]:
    kind, order = rng.choices(_KINDS, (3, 4, 3, 3, 1, 1))[0], rng.sample(COLOURS, len(COLOURS))
    colours = order[: rng.randint(1, len(order))]
    total = sum(tokens[colour] for colour in colours)
    low = rng.randint(0, total // 2)
    if kind == "variable":
        return {"kind": kind, "colours": colours}
    keys: dict[str, dict[str, Any]] = {
        "comparison": {"more": order[0], "than": order[1]},
        "range": {"colours": colours, "min": low, "max": low + rng.randint(0, total // 2)},
        "direct": {},
    }
    pay = points * rng.uniform(0.6, 1.5) * (0.6 if kind == "direct" else 1.0)
    return {"kind": kind, **keys.get(kind, {"colour": order[0]}), "points": max(1, round(pay))}
