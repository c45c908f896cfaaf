"""Random valid rulesets, and random games."""

import random

from hypothesis import strategies as st

from bzzz import Ruleset

COLOURS = ["white", "yellow", "lilac"]


@st.composite
def flowers(draw):
    kind = draw(st.sampled_from(["comparison", "range", "variable", "direct", "most", "least"]))
    order = draw(st.permutations(COLOURS))
    colours = order[: draw(st.integers(1, 3))]
    low = draw(st.integers(0, 8))
    keys = {
        "comparison": {"more": order[0], "than": order[1]},
        "range": {"colours": colours, "min": low, "max": low + draw(st.integers(0, 8))},
        "variable": {"colours": colours},
        "direct": {},
    }.get(kind, {"colour": order[0]})
    return {"kind": kind, **keys, **({} if kind == "variable" else {"points": draw(st.integers(1, 99))})}


@st.composite
def rulesets(draw, most=20, max_rounds=6):
    """`most` bounds tokens and faces; keep it small to list every move."""
    fixed, cards = draw(st.lists(flowers(), max_size=24)), draw(st.lists(flowers(), min_size=1, max_size=12))
    in_play = draw(st.integers(1, len(cards)))
    die = st.lists(st.integers(0, most), min_size=1, max_size=20)
    return Ruleset.from_json(
        {
            "format": 1,
            "name": "random",
            "bees": draw(st.dictionaries(st.integers(2, 5), st.integers(1, 10), min_size=1)),
            "tokens": {colour: draw(st.integers(0, most)) for colour in COLOURS},
            "dice": [draw(die), draw(die)],
            "comb": {"cells": draw(st.integers(1, 20)), "prizes": draw(st.lists(st.integers(0, 99), max_size=5))},
            "branch": {"spaces": draw(st.lists(st.integers(0, 99), max_size=20))},
            "season": {"in_play": in_play, "face_up": draw(st.integers(1, min(4, in_play)))},
            "game": {"max_rounds": draw(st.integers(1, max_rounds))},
            "flowers": [{"id": f"flower-{n}", **flower} for n, flower in enumerate(fixed)],
            "cards": [{"id": f"card-{n}", **flower} for n, flower in enumerate(cards)],
        }
    )


def random_play(game, seed=0):
    """Every moment of a game played at random from this one, to the end."""
    rng = random.Random(seed)
    yield game
    while not game.over:
        game = game.roll() if game.step == "roll" else game.play(game.sample_move(rng))
        yield game


def largest_ruleset():
    """Every number at the limit of the format."""
    kinds = [
        {"kind": "comparison", "more": "white", "than": "lilac", "points": 99},
        {"kind": "range", "colours": COLOURS, "min": 0, "max": 60, "points": 99},
        {"kind": "variable", "colours": COLOURS},
        {"kind": "direct", "points": 99},
        {"kind": "most", "colour": "yellow", "points": 99},
        {"kind": "least", "colour": "yellow", "points": 99},
    ]
    return Ruleset.from_json(
        {
            "format": 1,
            "name": "W" * 60,
            "bees": dict.fromkeys(range(2, 6), 10),
            "tokens": dict.fromkeys(COLOURS, 20),
            "dice": [[20] * 20, list(range(1, 21))],
            "comb": {"cells": 20, "prizes": [99] * 5},
            "branch": {"spaces": [99] * 20},
            "season": {"in_play": 100, "face_up": 4},
            "game": {"max_rounds": 100},
            "flowers": [{"id": f"flower-{n}".ljust(40, "w"), **kinds[n % 6]} for n in range(24)],
            "cards": [{"id": f"card-{n}".ljust(40, "w"), **kinds[n % 6]} for n in range(100)],
        }
    )
