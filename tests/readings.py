"""A ruleset that takes every other reading of the rules, for the tests of what people see."""

from tests.rules.scenes import ruleset

RICHER = [
    {"kind": "comparison", "more": ["white", "yellow"], "than": "lilac", "points": 5},
    {"kind": "comparison", "more": "white", "than": ["yellow", "lilac"], "points": 12, "ties": True},
    {"kind": "variable", "colours": ["white"], "each": 3},
    {"kind": "variable", "colours": ["white", "lilac"], "each": 2},
    {"kind": "equal", "colours": ["white", "lilac"], "points": 7},
    {"kind": "equal", "colours": ["white", "yellow", "lilac"], "points": 15},
]
TWINS = [
    {"kind": "most", "colour": "yellow", "points": 6, "ties": True},
    {"kind": "least", "colour": "lilac", "points": 4},
]


def other_readings(combs=3, **changes):
    """The twins are listed apart, with the other fixed flowers between them."""
    later = [{"cells": 1 + number % 3, "prizes": [20 + number, 4]} for number in range(combs - 1)]
    readings = {
        "share_out": {"answers": "until-all-pass", "next": "after-taker"},
        "comb": {"cells": 2, "prizes": [9, 5, 1], "later": later}
        | {"last": "closes", "ties": "shared", "unfinished": "pays"},
        "branch": {"spaces": [0] * 6, "prizes": [15, 8, 3], "ties": "shared"},
        "flowers": [{"id": f"fixed-{number}", **terms} for number, terms in enumerate([*TWINS, *RICHER, *TWINS])],
    }
    return ruleset(**readings | changes)
