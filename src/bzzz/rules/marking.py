"""Marks the functions that compiled code may call, without loading Numba."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

unregistered: list[Callable[..., Any]] = []


def jitable(function: F) -> F:
    """Leaves a function as plain Python, and lets any `compiled` function defined later call it too."""
    unregistered.append(function)
    return function
