"""Asks the search in its WebAssembly form, which reads a question from a block of bytes and writes its answer there.

The block holds these structs in a row. Every field takes eight bytes, so NumPy is not needed to lay them out.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from bzzz.bots.hard.query import Query
from bzzz.bots.levels import Level
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.state import zeros


@dataclass(slots=True)
class Head:
    move: list[int] = zeros(len(Move._fields))
    seat: int = 0
    budget: int = 0
    temperature: float = 0.0


PARTS = (Head, Query, Rng, State, RuleConfig)


def _numbers(part: Any) -> list[float]:
    numbers: list[float] = []
    for field in fields(part):
        value = getattr(part, field.name)
        numbers += value if isinstance(value, list | tuple) else [value]
    return numbers


@cache
def layout_of(kind: type) -> struct.Struct:
    return struct.Struct("<" + "".join("d" if isinstance(each, float) else "q" for each in _numbers(kind())))


def question(level: Level, config: RuleConfig, state: State, seat: int, seed: int, query: Query | None = None) -> bytes:
    head = Head(seat=seat, budget=level.budget, temperature=level.temperature)
    parts = (head, query or Query(), Rng(seed), state, config)
    return b"".join(layout_of(kind).pack(*_numbers(part)) for kind, part in zip(PARTS, parts, strict=True))


def read_answer(block: bytes, query: Query | None = None) -> Move:
    """Returns the move, and writes any other answers into `query`."""
    if query:
        numbers, start = layout_of(Query).unpack_from(block, layout_of(Head).size), 0
        for name in query.__slots__:
            length = len(value) if type(value := getattr(query, name)) is list else 0
            setattr(query, name, list(numbers[start : start + length]) if length else numbers[start])
            start += length or 1
    return Move(*layout_of(Head).unpack_from(block)[: len(Move._fields)])


def through(search: Callable[[bytes], bytes]) -> Callable[..., Move]:
    """Returns a function that takes the place of `bzzz.bots.searching.run`."""

    def run(level: Level, config: RuleConfig, state: State, seat: int, seed: int, query: Query | None = None) -> Move:
        return read_answer(search(question(level, config, state, seat, seed, query)), query)

    return run
