"""Fitting a net to samples, by Adam."""

from collections import deque
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from bzzz.bots.hard.network import INPUTS, UNITS
from bzzz.bots.training.self_play import Floats, Samples

# From what the net says of each option, what is known and how it turned out: the loss, and its slope for each.
Loss: TypeAlias = Callable[[Floats, Floats, Floats], tuple[float, Floats]]

_BATCH = 96
_GENERATIONS = 4  # whose samples are kept
_OUTLIER = 2.0  # trips


def centred_squared_error(predicted: Floats, known: Floats, value: Floats) -> tuple[float, Floats]:
    """Only how the options compare matters, so luck that they share drops out."""
    present = ~np.isnan(value)
    error = np.where(present, predicted + known - value, 0)
    mean = error.sum(1, keepdims=True) / present.sum(1, keepdims=True, dtype=np.float32)
    error = ((error - mean) * present).clip(-_OUTLIER, _OUTLIER)
    slope = (error - error.sum(1, keepdims=True) / present.sum(1, keepdims=True, dtype=np.float32)) * present
    return float((error**2).sum() / present.sum()), slope


def cross_entropy(inverse_temperature: Floats, leads: Floats, won: Floats) -> tuple[float, Floats]:
    """The cross-entropy of the chances that an inverse temperature makes of the leads."""
    odds = np.where(np.isnan(won), -np.inf, inverse_temperature * leads)
    chances = np.exp(odds - odds.max(1, keepdims=True))
    chances /= chances.sum(1, keepdims=True)
    shares = np.nan_to_num(won)
    slope = ((chances - shares) * leads).sum(1, keepdims=True).clip(-4 * _OUTLIER, 4 * _OUTLIER)
    return float(-(shares * np.log(chances + 1e-9)).sum(1).mean()), slope


class Adam:
    def __init__(self, loss: Loss, rng: np.random.Generator) -> None:
        self._loss, self._rng, self._steps = loss, rng, 0
        self._replay_buffer: deque[Samples] = deque(maxlen=_GENERATIONS)
        scales = np.repeat([0.2, 0.1, 0.01], [INPUTS * UNITS, UNITS, UNITS])
        self.values = (rng.standard_normal(len(scales)) * scales).astype(np.float32)
        self._mean, self._square = np.zeros_like(self.values), np.zeros_like(self.values)

    def learn(self, samples: Samples, rate: float) -> float:
        """One pass over these and the samples before them, ever more slowly. Gives the mean loss."""
        self._replay_buffer.append(samples)
        batches = [
            (samples, chosen)
            for samples in self._replay_buffer
            for chosen in np.array_split(self._rng.permutation(samples.filled[0]), 1 + samples.filled[0] // _BATCH)
            if len(chosen)
        ]
        losses = []
        for done, batch in enumerate(self._rng.permutation(len(batches))):
            samples, chosen = batches[batch]
            slowed = rate * (1 - 0.95 * done / len(batches))
            losses.append(self._step(samples.rows[chosen], samples.known[chosen], samples.value[chosen], slowed))
        return sum(losses) / max(1, len(losses))

    def _step(self, rows: Floats, known: Floats, value: Floats, rate: float) -> float:
        weights, bias, outputs = np.split(self.values, [INPUTS * UNITS, (INPUTS + 1) * UNITS])
        inputs = rows.reshape(-1, INPUTS)
        hidden = np.maximum(inputs @ weights.reshape(INPUTS, UNITS) + bias, 0)
        present = inputs[:, 0] != 0  # every net's first input is never 0
        loss, slope = self._loss((hidden @ outputs * present).reshape(rows.shape[:3]).sum(2), known, value)
        by_row = (np.repeat(slope.ravel(), rows.shape[2]) * present / len(rows)).astype(np.float32)
        by_unit = by_row[:, None] * outputs * (hidden > 0)
        gradient = np.concatenate([(inputs.T @ by_unit).ravel(), by_unit.sum(0), by_row @ hidden])
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += max(0.002, 1 / self._steps) * (gradient**2 - self._square)
        self.values -= rate * (self._mean / (np.sqrt(self._square) + 1e-7) + 0.003 * self.values)
        return loss
