"""Chooses among the legal actions at random, in compiled code."""

import math
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bzzz.envs.v0.intrinsics import LANES, read_flags
from bzzz.rules import bitset, jitable
from bzzz.rules.jit.compile import compiled

_NONE: Final = -1


def sample_actions(masks: ArrayLike, rng: np.random.Generator, logits: ArrayLike | None = None) -> Any:
    """Returns a legal action for one mask, or an array of them for many.

    The legal actions are equally likely or, given `logits` of the masks' shape, as likely as their softmax says.
    """
    legal = np.asarray(masks)
    if legal.dtype.kind not in "biuf" or not legal.ndim or not legal.shape[-1]:
        raise ValueError("masks must hold a flag for each action, such as `step.action_mask`")
    if not isinstance(rng, np.random.Generator):
        raise TypeError(f"rng is one of NumPy's, such as np.random.default_rng(0), not {rng!r}")
    rows = np.ascontiguousarray(legal if legal.itemsize == 1 else legal != 0).view(np.int8).reshape(-1, legal.shape[-1])
    actions = np.empty(len(rows), np.int64)
    if logits is None:
        failed = _evenly(rows, rng.random(len(rows)), actions)
    else:
        scores = np.asarray(logits, np.float32, order="C")
        if scores.shape != legal.shape:
            raise ValueError(f"logits must have the masks' shape {legal.shape}, not {scores.shape}")
        failed = _by_logits(rows, scores.reshape(rows.shape), rng.random(len(rows)), actions)
    if failed != _NONE:
        fault = "a logit that is NaN or +inf, or none above -inf" if rows[failed].any() else "no legal action"
        raise ValueError(f"row {failed} has {fault}")
    return actions.reshape(legal.shape[:-1])[()]


@jitable
def _legal_from(mask: NDArray[np.int8], start: int) -> int:
    """Returns the set of legal actions among the next LANES, counted from `start`."""
    last = len(mask) - LANES
    if last >= 0:
        return read_flags(mask, min(start, last)) >> max(start - last, 0)
    legal = 0
    for action in range(len(mask)):
        legal |= (mask[action] != 0) << action
    return legal


@jitable
def _nth(legal: int, rank: int) -> int:
    """Does what `bitset.nth` does for LANES members, but by halving, which has no branch to mispredict."""
    found, half = 0, LANES // 2
    while half:
        found += half * (bitset.size(legal & bitset.first(found + half)) <= rank)
        half //= 2
    return found


@compiled
def _evenly(masks: NDArray[np.int8], draws: NDArray[np.float64], actions: NDArray[np.int64]) -> int:
    """Fills `actions`, and returns the first row that has no legal action, or else _NONE."""
    for row in range(len(masks)):
        mask, count = masks[row], 0
        for start in range(0, len(mask), LANES):
            count += bitset.size(_legal_from(mask, start))
        if not count:
            return row
        # Without a branch, which would be mispredicted, finds the run that holds the chosen action.
        wanted, run, rank = int(draws[row] * count), 0, 0
        for start in range(0, len(mask), LANES):
            run, rank = (start, wanted) if wanted >= 0 else (run, rank)
            wanted -= bitset.size(_legal_from(mask, start))
        actions[row] = run + _nth(_legal_from(mask, run), rank)
    return _NONE


@compiled
def _by_logits(
    masks: NDArray[np.int8], logits: NDArray[np.float32], draws: NDArray[np.float64], actions: NDArray[np.int64]
) -> int:
    listed, below = np.empty(masks.shape[1], np.int64), np.empty(masks.shape[1])
    for row in range(len(masks)):
        mask, count, top, total = masks[row], 0, -math.inf, 0.0
        for start in range(0, len(mask), LANES):
            legal = _legal_from(mask, start)
            while legal:
                listed[count] = start + bitset.nth(legal, 0)
                top = max(top, logits[row, listed[count]])
                count, legal = count + 1, legal & (legal - 1)
        for index in range(count):
            total += math.exp(logits[row, listed[index]] - top)
            below[index] = total
        if not total > 0:
            return row
        chosen = 0
        while below[chosen] <= draws[row] * total and chosen < count - 1:
            chosen += 1
        actions[row] = listed[chosen]
    return _NONE
