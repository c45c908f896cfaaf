"""Holds the network's numbers, which `bzzz fit` makes, and their file."""

import json
import math
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from bzzz.bots.hard.network import Network, Weights
from bzzz.bots.runtime.layers import Floats
from bzzz.game.errors import BadFile, Fault
from bzzz.game.formats.decoding import decode, read_bytes
from bzzz.game.formats.parsing import parse_json
from bzzz.locales import Phrase

Layers: TypeAlias = dict[str, Floats]

BUNDLED = Path(__file__).with_name("weights.json")
SHAPES = {layer.name: getattr(Weights(), layer.name).shape for layer in fields(Weights)}
_LARGE = "large."
_DECIMALS = 4
_LARGEST = 1000


def as_text(usual: Layers, large: Layers | None = None) -> str:
    layers = usual | {_LARGE + name: layer for name, layer in (large or {}).items()}
    lines = (
        f'"{name}": {json.dumps(layer.astype(float).round(_DECIMALS).ravel().tolist(), separators=(",", ":"))}'
        for name, layer in layers.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def install(usual: Layers, large: Layers, net: Network) -> None:
    """Copies the weights into a network, which is a dataclass or its struct."""
    net.largeness = 0.0
    for weights, layers in ((net.weights, usual), (net.usual, usual), (net.large, large)):
        for name, layer in layers.items():
            getattr(weights, name)[:] = layer


def read_weights(path: Path) -> tuple[Layers, Layers]:
    """Reads the weights for usual games and for large ones. A file with no second set has its first serve for both."""
    content = read_bytes(path)
    try:
        stored = parse_json(decode(content))
    except BadFile as error:
        raise BadFile(error.faults, str(path)) from None
    usual = _layers(stored, "", path)
    return usual, _layers(stored, _LARGE, path) if any(key.startswith(_LARGE) for key in stored) else usual


def _layers(stored: Any, prefix: str, path: Path) -> Layers:
    if not isinstance(stored, dict) or not all(_fits(stored.get(prefix + name), SHAPES[name]) for name in SHAPES):
        raise BadFile([Fault(Phrase("pool.bad_weights"))], str(path))
    return {name: np.array(stored[prefix + name], np.float32).reshape(shape) for name, shape in SHAPES.items()}


def _fits(values: Any, shape: tuple[int, ...]) -> bool:
    whole = isinstance(values, list) and len(values) == math.prod(shape)
    return whole and all(type(value) in (int, float) and abs(value) < _LARGEST for value in values)
