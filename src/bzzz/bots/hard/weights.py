"""The fitted numbers of the four nets, which `bzzz fit` makes."""

import json
from functools import cache
from pathlib import Path
from typing import TypeAlias

from bzzz.bots.hard.network import INPUTS, UNITS
from bzzz.bots.hard.playout import Playout

Weights: TypeAlias = dict[str, list[float]]


@cache
def bundled() -> Weights:
    weights: Weights = json.loads(Path(__file__).with_name("weights.json").read_text(encoding="utf-8"))
    return weights


def as_text(weights: Weights) -> str:
    return "{\n" + ",\n".join(f'"{name}": {json.dumps(values)}' for name, values in weights.items()) + "\n}\n"


def install(weights: Weights, playout: Playout) -> None:
    """Into the dataclass, or into its record. Stored files use these keys, so they never change."""
    evaluation = playout.evaluation
    nets = {
        "bees": playout.bees,
        "shares": playout.shares.net,
        "future": evaluation.value_net,
        "certainty": evaluation.temperature_net,
    }
    for name, net in nets.items():
        values = weights[name]
        net.weights[:], net.bias[:], net.outputs[:] = (
            values[: INPUTS * UNITS],
            values[-2 * UNITS : -UNITS],
            values[-UNITS:],
        )
