"""Generates the same random numbers compiled or not. It is SplitMix, cut to 62 bits so that no sum overflows."""

from dataclasses import dataclass
from typing import Final

from bzzz.rules import token_group
from bzzz.rules.constants import TOKENS
from bzzz.rules.jit.jitable import jitable

SEED_MASK: Final = (1 << 62) - 1
_STRIDE: Final = 0x9E3779B97F4A7C15 >> 2
_FIRST: Final = 0xBF58476D1CE4E5B9 & SEED_MASK
_SECOND: Final = 0x94D049BB133111EB & SEED_MASK
_FRACTION: Final = 56


@dataclass(slots=True)
class Rng:
    seed: int = 0  # any value up to SEED_MASK


@jitable
def _mix(value: int) -> int:
    value = ((value ^ (value >> 29)) * _FIRST) & SEED_MASK
    value = ((value ^ (value >> 26)) * _SECOND) & SEED_MASK
    return value ^ (value >> 30)


@jitable
def derive(seed: int, index: int) -> int:
    """Returns a seed of its own for each game, seat or purpose."""
    return _mix((_mix(((seed & SEED_MASK) + _STRIDE) & SEED_MASK) + (index * _STRIDE & SEED_MASK)) & SEED_MASK)


@jitable
def bits(rng: Rng) -> int:
    rng.seed = (rng.seed + _STRIDE) & SEED_MASK
    return _mix(rng.seed)


@jitable
def scaled(random_bits: int, count: int) -> int:
    """Turns 62 random bits into a number from 0 to `count - 1`. `count` is under 2**24."""
    return ((random_bits >> 23) * count) >> 39


@jitable
def below(rng: Rng, count: int) -> int:
    return scaled(bits(rng), count)


@jitable
def uniform(rng: Rng) -> float:
    return (bits(rng) >> 9) / (1 << 53)


@jitable
def random_part(rng: Rng, whole: int) -> int:
    """Draws any group within `whole`, each as likely as another.

    One draw serves all the kinds, and nothing is divided.
    """
    fraction = bits(rng) >> 62 - _FRACTION
    part = 0
    for token in range(TOKENS):
        fraction *= token_group.count(whole, token) + 1
        part += token_group.of(token, fraction >> _FRACTION)
        fraction &= (1 << _FRACTION) - 1
    return part
