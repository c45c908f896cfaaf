"""Marks the functions that compiled code may call, without loading Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_waiting: list[Callable[..., Any]] = []
_register: Callable[[Callable[..., Any]], object] = _waiting.append


def jitable(function: F) -> F:
    """Leaves a function as plain Python, and lets any `compiled` function call it too."""
    _register(function)
    return function


def register_with(register: Callable[[Callable[..., Any]], object]) -> None:
    """Hands over the functions marked so far, and each later one as it is marked."""
    global _register
    _register = register
    while _waiting:
        register(_waiting.pop())
