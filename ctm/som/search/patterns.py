"""Scores at wide radii, without making the models.

A wide bell has low rank, so a handful of smooth patterns per axis describe the whole map. An input
is multiplied with one vector per pair of patterns, not one per node, and its scores are expanded
from those products, first down the rows and then across.
"""

import math
from functools import lru_cache

import numpy as np

from ctm.som.averaging import Gaussian, bell

STEP = 1.1  # Radii within this ratio share their patterns.
ROUNDING = 1e-6  # An estimate of a score's error, relative to the terms that it is made of.
MAX_SIDE = 400  # Beyond this, finding the patterns takes longer than they save.
F32 = np.float32


@lru_cache(maxsize=256)
def _patterns(count: int, spacing: float, stage: int) -> tuple[np.ndarray, float]:
    """Find orthogonal patterns that span one axis's bells, and how much of them they leave out."""
    narrow, wide = (bell(np.arange(count) * spacing, STEP**s) for s in (stage, stage + 1))
    squares, vectors = np.linalg.eigh(narrow @ narrow + wide @ wide)
    shares = np.sqrt(np.maximum(squares, 0) / squares[-1])
    # Narrow bells leave neighboring nodes' scores far apart, so they can spare more patterns.
    kept = shares > max(1e-7, 1.5e-4 / STEP ** (2.5 * stage))
    return vectors[:, kept], shares[~kept].max(initial=0)


class Patterns:
    """The patterns of one epoch's kernel: `tall` of them down the rows, and `wide` across."""

    def __init__(self, kernel: Gaussian) -> None:
        self.kernel, self.lattice = kernel, kernel.lattice
        lattice, stage = kernel.lattice, math.floor(math.log(kernel.radius, STEP))
        down, lost_down = _patterns(lattice.rows, lattice.row_spacing, stage)
        across, lost_across = _patterns(len(lattice.xs), 1 / lattice.row_kinds, stage)
        self.tall, self.wide = down.shape[1], across.shape[1]
        self.down, self.across = down.astype(F32), across.astype(F32)
        self.smoothed = (kernel.down @ down).astype(F32), (kernel.across @ across).astype(F32)
        # The last factor is measured, with room to spare: narrow bells lose less than the bound.
        self.error = ROUNDING + (lost_down + lost_across) * min(5, kernel.radius / 4)

    @classmethod
    def if_sound(cls, kernel: Gaussian) -> "Patterns | None":
        """Give the patterns, unless they would be too slow to find or too rough."""
        side, nodes = max(kernel.lattice.shape), kernel.lattice.size
        # Patterns span the whole map, so they lose the nodes that have far less weight than most.
        even = kernel.weights.min() > 1e-3 * len(kernel.winners) / nodes
        return cls(kernel) if even and side <= MAX_SIDE and 1 < kernel.radius <= 4 * side else None

    def work(self, n: int, dims: int) -> float:
        """Estimate the multiplications that it takes to score `n` inputs."""
        rows, pairs = self.lattice.rows, self.tall * self.wide
        each = pairs * (dims + rows) + self.lattice.size * (1.3 * self.wide + 12)
        return n * each + dims * (2 * pairs * min(n, 200) + 4 * rows * self.wide**2)

    def parts_of_inputs(self, inputs: np.ndarray) -> np.ndarray:
        """Sum the inputs under each pair of smoothed patterns, shaped (pairs, dims)."""
        (down, across), (row, x) = self.smoothed, self.lattice.place(self.kernel.winners)
        pairs = down.T.take(row, axis=1)[:, None] * across.T.take(x, axis=1)
        return pairs.reshape(-1, len(row)) @ inputs

    def parts_of_sums(self, sums: np.ndarray) -> np.ndarray:
        """Do the same from each node's sum, which is quicker for many inputs."""
        down, across = self.smoothed
        by_row = across[self.lattice.x_index].mT @ sums.reshape(*self.lattice.shape, -1)
        return (down.T @ by_row.reshape(len(down), -1)).reshape(-1, sums.shape[1])

    def by_row(self, parts: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        """Give each input's `wide` products and a 1, by row: shaped (rows, wide + 1, inputs)."""
        rows, n = self.lattice.rows, len(inputs)
        out = np.empty((rows, self.wide + 1, n), F32)
        out[:, -1] = 1
        products = (parts @ inputs.T).reshape(self.tall, -1)
        np.matmul(self.down, products, out=out.reshape(rows, -1)[:, :-n])
        return out

    def table(self, parts: np.ndarray) -> tuple[np.ndarray, float]:
        """Make, for each row, the matrix that turns `by_row` into scores.

        Also returns the size of the models' terms, which errors are in proportion to.
        """
        (rows, cols), step = self.lattice.shape, self.lattice.row_kinds
        table = np.empty((rows, self.wide + 1, cols), F32)
        mix, scale = table[:, :-1], (1 / self.kernel.weights).astype(F32).reshape(rows, 1, cols)
        for kind in range(step):
            np.multiply(self.across[kind::step].T.copy(), scale[kind::step], out=mix[kind::step])
        # A row's models are mixes of `wide` vectors, whose products give the models' lengths.
        vectors = (self.down @ parts.reshape(self.tall, -1)).reshape(rows, self.wide, -1)
        products = vectors @ vectors.copy().mT  # Without the copy, numpy picks a slower routine.
        table[:, -1] = np.einsum("rwc,rwc->rc", products @ mix, mix) / -2
        size = math.sqrt(np.vdot(parts, parts) / rows / len(self.across)) * float(scale.max())
        return table.mT, size
