"""A network that learns: a sum of one row for each true fact, then dense layers, with rectifiers between."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from training.compiled import Array, compiled, tight


class Learner:
    def __init__(self, sizes: Sequence[int], rows: int, rng: "np.random.Generator") -> None:
        spreads = [0.06, *((2 / size) ** 0.5 for size in sizes[1:-2]), 0.005]
        self.weights = [_zeros(shape) for shape in pairwise(sizes)]
        for weights, spread in zip(self.weights, spreads, strict=True):
            weights[:] = rng.normal(0, spread, weights.shape)
        self.biases: list[Array] = [np.zeros(size, np.float32) for size in sizes[1:]]
        self.layers: list[Array] = [_zeros((rows, size)) for size in sizes[1:]]
        self._errors: list[Array] = [_zeros(layer.shape) for layer in self.layers[:-1]]
        self._moments: list[Array] = [np.zeros((2, each.size), np.float32) for each in self.weights + self.biases]
        self._steps = 0

    def forward(self, facts: Array, counts: Array, start: int, end: int) -> Array:
        """The outputs for these rows. The hidden layers are kept for `learn`."""
        layers = [layer[start:end] for layer in self.layers]
        _sum_rows(self.weights[0], facts[start:end], counts[start:end], layers[0])
        for depth in range(1, len(layers)):
            _rectify(layers[depth - 1], self.biases[depth - 1])
            np.matmul(layers[depth - 1], self.weights[depth], out=layers[depth])
        layers[-1] += self.biases[-1]
        return layers[-1]

    def learn(self, facts: Array, counts: Array, error: Array, rate: float) -> None:
        """One step of Adam, given the loss's gradient at the outputs of the first rows."""
        rows = len(error)
        weights, biases = [], [error.sum(axis=0)]
        for depth in range(len(self.layers) - 1, 0, -1):
            below = self.layers[depth - 1][:rows]
            weights.append(below.T @ error)
            error = np.matmul(error, self.weights[depth].T, out=self._errors[depth - 1][:rows])
            biases.append(_gate(error, below))
        weights.append(_zeros(self.weights[0].shape))
        _spread_rows(weights[-1], facts, counts, error)
        self._steps += 1
        rate *= (1 - 0.995**self._steps) ** 0.5
        gradients = weights[::-1] + biases[::-1]
        for values, gradient, moments in zip(self.weights + self.biases, gradients, self._moments, strict=True):
            _adam(values.ravel(), gradient.ravel(), moments[0], moments[1], np.float32(rate))


def _zeros(shape: tuple[int, ...]) -> Array:
    """Aligned to the cache line, which numpy's own arrays are not: the loops below run much faster for it."""
    size = int(np.prod(shape))
    spare = np.zeros(size + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + size].reshape(shape)


@tight
def _sum_rows(weights: Array, facts: Array, counts: Array, out: Array) -> None:
    for row in range(len(out)):
        total, count, true = out[row], counts[row], facts[row]
        for unit in range(len(total)):
            total[unit] = 0
        # Four at a time, which quarters the writes to memory.
        for at in range(0, count - 3, 4):
            a, b, c, d = weights[true[at]], weights[true[at + 1]], weights[true[at + 2]], weights[true[at + 3]]
            for unit in range(len(total)):
                total[unit] += a[unit] + b[unit] + c[unit] + d[unit]
        for at in range(count - count % 4, count):
            a = weights[true[at]]
            for unit in range(len(total)):
                total[unit] += a[unit]


@tight
def _spread_rows(gradient: Array, facts: Array, counts: Array, error: Array) -> None:
    for row in range(len(error)):
        source = error[row]
        for at in range(counts[row]):
            target = gradient[facts[row, at]]
            for unit in range(len(source)):
                target[unit] += source[unit]


@compiled
def _rectify(layer: Array, bias: Array) -> None:
    for row in range(len(layer)):
        for unit in range(len(bias)):
            layer[row, unit] = max(layer[row, unit] + bias[unit], np.float32(0))


@compiled
def _gate(error: Array, layer: Array) -> Array:
    total = np.zeros(error.shape[1], np.float32)
    for row in range(len(error)):
        for unit in range(len(total)):
            error[row, unit] *= np.float32(layer[row, unit] > 0)
            total[unit] += error[row, unit]
    return total


@compiled
def _adam(values: Array, gradient: Array, mean: Array, square: Array, rate: Array) -> None:
    # The tiny terms keep the moments of rare facts from decaying into denormal numbers, which are slow.
    for at in range(len(values)):
        mean[at] += np.float32(0.1) * (gradient[at] - mean[at]) + np.float32(1e-20)
        square[at] += np.float32(0.005) * (gradient[at] * gradient[at] - square[at]) + np.float32(1e-20)
        values[at] -= rate * (mean[at] / (np.sqrt(square[at]) + np.float32(1e-6)) + np.float32(0.01) * values[at])
