"""Implements SOAP (Vyas and others, 2024): Adam, in the eigenbasis of each layer's gradients."""

import numpy as np

from bzzz.bots.hard.weights import Layers

_MOMENTUM = 0.93
_MEMORY = 0.99
_NEW_BASIS_EVERY = 40  # steps
_DECAY = 0.01
_AVERAGED = 300  # steps
_PARTS = ("weights", "average", "mean", "square", "rows", "columns", "left", "right")


class Optimizer:
    """Keeps all its state in `arrays`.

    It plays with an average of its recent weights, which is steadier than the last.
    """

    def __init__(self, arrays: Layers) -> None:
        self.arrays = arrays

    @classmethod
    def of(cls, weights: Layers) -> "Optimizer":
        arrays = {"steps": np.zeros((), np.float32)}
        for name, layer in weights.items():
            left, right = (np.eye(size, dtype=np.float32) for size in layer.shape)
            parts = (layer.copy(), layer.copy(), 0 * layer, 0 * layer, 0 * left, 0 * right, left, right)
            arrays |= {f"{part}.{name}": array for part, array in zip(_PARTS, parts, strict=True)}
        return cls(arrays)

    def layers(self, part: str) -> Layers:
        """Returns the layers of one part of the state, such as `weights` or `average`."""
        return {key.partition(".")[2]: array for key, array in self.arrays.items() if key.startswith(f"{part}.")}

    def step(self, gradients: Layers, rate: float) -> None:
        self.arrays["steps"] += 1
        steps = int(self.arrays["steps"])
        forgetting, rate = max(1 - _MEMORY, 1 / steps), rate * min(1, steps / _NEW_BASIS_EVERY)
        for name, gradient in gradients.items():
            weights, average, mean, square, rows, columns, left, right = (self.arrays[f"{p}.{name}"] for p in _PARTS)
            mean += (1 - _MOMENTUM) * (gradient - mean)
            rows += forgetting * (gradient @ gradient.T - rows)
            columns += forgetting * (gradient.T @ gradient - columns)
            if steps % _NEW_BASIS_EVERY == 1:
                left[:], right[:] = np.linalg.eigh(rows)[1], np.linalg.eigh(columns)[1]
            square += forgetting * ((left.T @ gradient @ right) ** 2 - square)
            change = (left.T @ mean @ right / (np.sqrt(square) + 1e-7)).clip(-1, 1)
            weights -= rate * (left @ change @ right.T + _DECAY * weights)
            average += max(1 / _AVERAGED, 8 / (steps + 7)) * (weights - average)
