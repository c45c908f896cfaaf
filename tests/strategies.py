"""Random valid rulesets, and random games."""

import random

from hypothesis import strategies as st

from bzzz import Ruleset
from bzzz.game.group import COLOURS
from bzzz.game.ruleset.flowers import KINDS


def some_of(**keys):
    return st.fixed_dictionaries({}, optional=keys)


PRIZES, TIES = st.lists(st.integers(0, 99), max_size=5), st.sampled_from(["shared", "earlier"])
# Small combs are drawn often, so that short games finish them and run out of them.
COMBS = st.fixed_dictionaries({"cells": st.integers(1, 3) | st.integers(1, 20), "prizes": PRIZES})
SHARE_OUTS = some_of(
    answers=st.sampled_from(["until-all-pass", "once"]), next=st.sampled_from(["after-taker", "first-waiting"])
)
COMB_READINGS = some_of(
    later=st.lists(COMBS, max_size=9),
    last=st.sampled_from(["closes", "repeats"]),
    ties=TIES,
    unfinished=st.sampled_from(["pays", "nothing"]),
)
BRANCH_READINGS = some_of(prizes=PRIZES, ties=TIES)


@st.composite
def flowers(draw):
    """Its colours are all different, and its totals rise from key to key."""
    kind = draw(st.sampled_from(list(KINDS)))
    colours, total, flower = draw(st.permutations(COLOURS)), 0, {"kind": kind}
    for key, each in KINDS[kind].key_types().items():
        match each.type:
            case "colour":
                flower[key] = colours.pop()
            case "colours" | "side":
                flower[key] = [colours.pop() for _ in range(draw(st.integers(each.low, min(each.high, len(colours)))))]
            case "total":
                flower[key] = total = total + draw(st.integers(0, 8))
            case "number":
                flower[key] = draw(st.integers(each.low, each.high))
            case "flag":
                flower[key] = draw(st.booleans())
    return flower


def largest_flower(kind):
    """Its numbers and lists at their limits."""
    model = KINDS[kind]
    flower = {"kind": kind, **model.example}
    for key, each in model.key_types().items():
        if each.type == "colours":
            flower[key] = list(COLOURS[: each.high])
        elif each.type == "side":
            flower[key] = list(COLOURS[: each.high] if key == "more" else COLOURS[each.high :])
        elif each.type == "flag":
            flower[key] = True
        elif each.type != "colour":
            flower[key] = each.low if key == "min" else each.high
    return flower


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
            "share_out": draw(SHARE_OUTS),
            "comb": draw(COMBS) | draw(COMB_READINGS),
            "branch": {"spaces": draw(st.lists(st.integers(0, 99), max_size=20)), **draw(BRANCH_READINGS)},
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


def largest_with_readings():
    """And every reading the other way. Its combs grow from one cell, and the last can pay unfinished."""
    data = largest_ruleset().to_json()
    later = [{"cells": cells, "prizes": [99, 98, 97, 96, 95]} for cells in (2, 3, 4, 5, 6, 7, 8, 9, 20)]
    data["share_out"] = {"answers": "until-all-pass", "next": "after-taker"}
    data["comb"] |= {"cells": 1, "later": later, "last": "closes", "ties": "shared", "unfinished": "pays"}
    data["branch"] |= {"prizes": [99] * 5, "ties": "shared"}
    return Ruleset.from_json(data)


def largest_ruleset():
    """Every number at the limit of the format."""
    kinds = [largest_flower(kind) for kind in KINDS]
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
            "flowers": [{"id": f"flower-{n}".ljust(40, "w"), **kinds[n % len(kinds)]} for n in range(24)],
            "cards": [{"id": f"card-{n}".ljust(40, "w"), **kinds[n % len(kinds)]} for n in range(100)],
        }
    )
