"""A bot's scratch memory is a dataclass in Python and a struct when compiled, like the rules' `State`."""

from collections import defaultdict
from dataclasses import field
from typing import TypeVar, cast

T = TypeVar("T")


def floats(length: int) -> list[float]:
    """Returns a field that is a list of floats, of fixed length."""
    return field(default_factory=lambda: [0.0] * length)


def nested(kind: type[T]) -> T:
    """Returns a field that is another such dataclass."""
    return field(default_factory=kind)


def structs(kind: type[T], length: int) -> list[T]:
    """Returns a field that is a long list of such dataclasses. Python makes each one when it is first used."""
    return cast(list[T], field(default_factory=lambda: defaultdict(kind), metadata={"length": length}))


def copy_into(target: T, source: T) -> None:
    """Makes one flat dataclass equal another. `intrinsics` has the compiled form."""
    for name in source.__slots__:  # type: ignore[attr-defined]
        value = getattr(source, name)
        setattr(target, name, value.copy() if type(value) is list else value)
