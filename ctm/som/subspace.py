"""Winners at wide radii, without making the models.

A wide bell has low rank, so a handful of smooth patterns per axis describe the whole map. An input
is multiplied with one vector per pair of patterns, not one per node, and its scores are expanded
from those products, first down the rows and then across. Close calls go to the exact models, so the
winners are those of the plain algorithm.
"""

import math
from functools import lru_cache

import numpy as np

from ctm.arrays import blocks
from ctm.cores import spread
from ctm.som.averaging import Gaussian, Tally, bell
from ctm.som.lattice import Lattice
from ctm.som.search import Frame, decide, job_blocks, leaders, lengths, squared_gaps

import os

TOL = float(os.environ.get("TOL", 1e-4))
POW = float(os.environ.get("POW", 2))
SLACK = float(os.environ.get("SLACK", 1))
B = int(os.environ.get("B", 360))
PAR = int(os.environ.get("PAR", 0))
STEP = 1.1  # Radii within this ratio share their patterns.
DEBUG = None
F32 = np.float32


@lru_cache(maxsize=256)
def _patterns(count: int, spacing: float, stage: int) -> tuple[np.ndarray, float]:
    """Find orthogonal patterns that span one axis's bells, and how much of them they leave out."""
    narrow, wide = (bell(np.arange(count) * spacing, STEP**s) for s in (stage, stage + 1))
    squares, vectors = np.linalg.eigh(narrow @ narrow + wide @ wide)
    shares = np.sqrt(np.maximum(squares, 0) / squares[-1])
    kept = shares > max(1e-7, TOL / (STEP**stage) ** POW)
    return vectors[:, kept], shares[~kept].max(initial=0)


class SubspaceSearch:
    """Finds the winners among the models that a wide Gaussian would give."""

    def __init__(self, tally: Tally, lattice: Lattice) -> None:
        self.tally, self.lattice, self.inputs = tally, lattice, tally.inputs
        self.frame, (n, dims) = Frame(self.inputs, self.inputs.dtype), self.inputs.shape
        self.frame.center = self.inputs.mean(axis=0, dtype=np.float64).astype(self.inputs.dtype)
        self.lengths = np.concatenate([lengths(self.frame(self.inputs[p])) for p in blocks(n, 512)])
        self.few = 4 * n < lattice.size  # Then the inputs are quicker to use than their sums.
        self.framed = self.frame(self.inputs) if self.few or n * dims < 4_000_000 else None
        self.sums = np.zeros((0 if self.few else lattice.size, dims), F32)

    def __call__(self, kernel: Gaussian) -> np.ndarray | None:
        """Find the winners, or give None where making the models is quicker."""
        lattice, (n, dims) = self.lattice, self.inputs.shape
        stage = math.floor(math.log(kernel.radius, STEP))
        down, lost_down = _patterns(lattice.rows, lattice.row_spacing, stage)
        across, lost_across = _patterns(len(lattice.xs), 1 / lattice.row_kinds, stage)
        tall, wide = down.shape[1], across.shape[1]
        work = tall * wide * (dims * (1 + self.few) + lattice.rows) + lattice.size * wide
        if n * work > (n + 200) * lattice.size * dims * 0.8:
            return None

        parts = self._parts(
            kernel, (kernel.down @ down).astype(F32), (kernel.across @ across).astype(F32)
        )
        down, across = down.astype(F32), across.astype(F32)
        table, size = self._table(kernel, parts, down, across)
        slack = F32(SLACK * (1.2e-6 + lost_down + lost_across) * size) * (self.lengths + F32(size))

        def search(part: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            block = self.frame(self.inputs[part]) if self.framed is None else self.framed[part]
            m = len(block)
            by_row = np.empty((lattice.rows, wide + 1, m), F32)
            by_row[:, wide] = 1
            products = (parts @ block.T).reshape(tall, -1)
            np.matmul(down, products, out=by_row.reshape(lattice.rows, -1)[:, :-m])
            scores = np.empty((m, *lattice.shape), F32)
            np.matmul(by_row.mT, table, out=scores.swapaxes(0, 1))
            if DEBUG:
                DEBUG(self, kernel, part, scores.reshape(m, -1).T, slack[part], tall, wide)
            best, which, rivals = leaders(scores.reshape(m, -1), slack[part])
            return best, which + part.start, rivals

        found = spread(search, blocks(n, B) if PAR else job_blocks(n, B))
        winners, which, rivals = map(np.concatenate, zip(*found, strict=True))
        if len(which):
            decide(winners, which, rivals, self._exact_gaps(kernel, which, rivals))
        return winners

    def _parts(self, kernel: Gaussian, down: np.ndarray, across: np.ndarray) -> np.ndarray:
        """Sum the inputs under each pair of smoothed patterns, shaped (pairs, dims)."""
        lattice, tally = self.lattice, self.tally
        if self.few:
            row, x = np.divmod(lattice.cells[kernel.winners], len(across))
            pairs = down.T.take(row, axis=1)[:, None] * across.T.take(x, axis=1)
            return pairs.reshape(-1, len(row)) @ self.framed
        tally.move(kernel.winners)
        stale = tally.stale.nonzero()[0]
        centered = tally.sums[stale] - tally.counts[stale, None] * self.frame.center
        self.sums[stale], tally.stale[:] = centered / self.frame.scale, False
        by_row = across[lattice.x_index].mT @ self.sums.reshape(*lattice.shape, -1)
        return (down.T @ by_row.reshape(lattice.rows, -1)).reshape(-1, self.sums.shape[1])

    def _table(
        self, kernel: Gaussian, parts: np.ndarray, down: np.ndarray, across: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """Make, for each row, the matrix that turns its `wide` products and a 1 into scores.

        Also returns the size of the models' terms, which errors are in proportion to.
        """
        lattice, wide = self.lattice, across.shape[1]
        by_row = (down @ parts.reshape(down.shape[1], -1)).reshape(lattice.rows, wide, -1)
        table = np.empty((lattice.rows, wide + 1, lattice.cols), F32)
        scale = (1 / kernel.weights).astype(F32).reshape(lattice.rows, 1, -1)
        mix, step = table[:, :wide], lattice.row_kinds
        for kind in range(step):
            np.multiply(across[kind::step].T.copy(), scale[kind::step], out=mix[kind::step])
        products = by_row @ by_row.copy().mT  # Without the copy, numpy picks a slower routine.
        table[:, wide] = np.einsum("rwc,rwc->rc", products @ mix, mix) / -2
        return table, math.sqrt(np.vdot(parts, parts) / lattice.rows / len(across)) * scale.max()

    def _exact_gaps(self, kernel: Gaussian, which: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        if len(nodes) > sum(self.lattice.shape):
            return squared_gaps(self.inputs, which, kernel.models(self.tally), nodes)
        if self.few:
            models = kernel.models_at(nodes, kernel.winners, self.inputs)
        else:
            models = kernel.models_at(nodes, np.arange(self.lattice.size), self.tally.sums)
        return squared_gaps(self.inputs, which, models, np.arange(len(nodes)))
