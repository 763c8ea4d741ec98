"""The learned network, in whole numbers, so that every machine makes the same move.

Each row of weights is packed into one long Python integer, 64 bits a unit. Adding two rows, or multiplying one by a
number, is then a single operation: about as quick as numpy at this size, and nothing for a player to install.
"""

import struct
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from operator import mul

FRACTION_BITS = 8
"""Weights and activations are counted in 256ths."""

Weights = Sequence[Sequence[Sequence[int]]]
"""By layer, a row for each input and then a row of biases."""


class _Layer:
    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        self._units = struct.Struct(f"<{len(rows[0])}q")
        self._signs = int.from_bytes(self._units.pack(*[-(2**63)] * len(rows[0])), "little")
        *self.rows, self.bias = (
            (int.from_bytes(self._units.pack(*row), "little") ^ self._signs) - self._signs for row in rows
        )

    def unpack(self, packed: int) -> tuple[int, ...]:
        # Lifting each unit by 2**63 stops a negative one from borrowing from its neighbour.
        return self._units.unpack(((packed + self._signs) ^ self._signs).to_bytes(self._units.size, "little"))


class Network:
    def __init__(self, weights: Weights) -> None:
        self._first, *self._others = map(_Layer, weights)

    def outputs(self, facts: Iterable[int]) -> Sequence[int]:
        first = self._first
        values: Sequence[int] = first.unpack(sum([first.rows[fact] for fact in facts], first.bias))
        for layer in self._others:
            total = sum(map(mul, [max(value, 0) for value in values], layer.rows), layer.bias << FRACTION_BITS)
            values = [value >> FRACTION_BITS for value in layer.unpack(total)]
        return values


def encode(weights: Weights) -> bytes:
    """16-bit numbers, compressed: for each layer its rows, its columns, then its values."""
    numbers: list[int] = []
    for rows in weights:
        numbers += [len(rows), len(rows[0]), *(value for row in rows for value in row)]
    return zlib.compress(struct.pack(f"<{len(numbers)}h", *numbers))


def decode(data: bytes) -> Weights:
    raw, at, weights = zlib.decompress(data), 0, []
    while at < len(raw):
        rows, columns = struct.unpack_from("<2h", raw, at)
        start, at = at + 4, at + 4 + 2 * rows * columns
        weights.append(list(struct.iter_unpack(f"<{columns}h", raw[start:at])))
    return weights


@cache
def trained() -> Network:
    return Network(decode(files(__package__).joinpath("weights.bin").read_bytes()))
