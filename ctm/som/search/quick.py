"""An epoch's winners from rough scores, with exact models made only for the close calls."""

from collections.abc import Callable
from functools import cache, partial
from threading import Lock

import numpy as np

from ctm._util import blocks, spread
from ctm.som.averaging import Gaussian, Tally
from ctm.som.lattice import Lattice
from ctm.som.search.exact import ROUNDING, Frame, decide, job_blocks, leaders, lengths, squared_gaps
from ctm.som.search.patterns import Patterns

Score = Callable[[slice], tuple[np.ndarray, np.ndarray]]  # Some inputs' scores, and their slack.


class _TooClose(Exception):
    """The models are so alike that rough scores cannot rank them."""


class QuickSearch:
    """Finds the winners among the models that a Gaussian would give, mostly in single precision."""

    def __init__(self, tally: Tally, lattice: Lattice) -> None:
        self.tally, self.lattice, self.inputs = tally, lattice, tally.inputs
        n, dims = self.inputs.shape
        self.frame = Frame(self.inputs, self.inputs.dtype, sample=n)
        self.few = 4 * n < lattice.size  # Then the inputs are quicker to use than their sums.
        self.framed = self.frame.padded(self.inputs) if self.few or n * dims < 4e6 else None
        self.lengths = np.concatenate([lengths(self._block(p)[:, :-1]) for p in blocks(n, 512)])
        self.sums = np.zeros((lattice.size, dims), np.float32)

    def __call__(self, kernel: Gaussian) -> np.ndarray | None:
        """Find the winners, or give None if only the exact models can."""
        n, dims = self.inputs.shape
        least = kernel.weights.min()
        if least < 1e-9 or kernel.radius > 4 * max(self.lattice.shape):
            return None
        # Patterns span the whole map, so they lose the nodes that have far less weight than most.
        even = least > 1e-3 * n / self.lattice.size
        patterns = Patterns.if_quicker(kernel, n, dims) if even else None
        score = self._by_patterns(patterns) if patterns else self._by_models(kernel)

        def search(part: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            best, which, rivals = leaders(*score(part))
            if len(which) > 20 * len(best):
                raise _TooClose
            return best, which + part.start, rivals

        try:
            found = spread(search, job_blocks(n, self.lattice.size, 0 if patterns else dims))
        except _TooClose:
            return None
        winners, which, rivals = map(np.concatenate, zip(*found, strict=True))
        if len(which):
            decide(winners, which, rivals, self._exact_gaps(kernel, which, rivals))
        return winners

    def _by_patterns(self, patterns: Patterns) -> Score:
        if self.few:
            parts = patterns.parts_of_inputs(self._block(slice(None))[:, :-1])
        else:
            parts = patterns.parts_of_sums(self._framed_sums(patterns.kernel))
        lock, make_table = Lock(), cache(partial(patterns.table, parts))

        def score(part: slice) -> tuple[np.ndarray, np.ndarray]:
            if not part.start:  # One thread makes the table while the others begin their blocks.
                with lock:
                    make_table()
            by_row = patterns.by_row(parts, self._block(part)[:, :-1])
            with lock:
                table, size = make_table()
            scores = np.empty((by_row.shape[1], *self.lattice.shape), np.float32)
            np.matmul(by_row, table, out=scores.swapaxes(0, 1))
            return scores.reshape(len(scores), -1), self._slack(part, patterns.error, size)

        return score

    def _by_models(self, kernel: Gaussian) -> Score:
        table = np.empty((self.lattice.size, self.inputs.shape[1] + 1), np.float32)
        length = lengths(kernel.average(self._framed_sums(kernel), table[:, :-1]))
        table[:, -1] = length**2 / -2
        size = max(length.max(), self.lengths.mean() / 2)
        return lambda part: (self._block(part) @ table.T, self._slack(part, ROUNDING, size))

    def _slack(self, part: slice, error: float, size: float) -> np.ndarray:
        return float(error * size) * (self.lengths[part] + float(size))

    def _block(self, part: slice) -> np.ndarray:
        return self.frame.padded(self.inputs[part]) if self.framed is None else self.framed[part]

    def _framed_sums(self, kernel: Gaussian) -> np.ndarray:
        tally = self.tally
        tally.move(kernel.winners)
        stale = tally.stale.nonzero()[0]
        centered = tally.sums[stale] - tally.counts[stale, None] * self.frame.center
        self.sums[stale], tally.stale[:] = centered / self.frame.scale, False
        return self.sums

    def _exact_gaps(self, kernel: Gaussian, which: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        if self.few and len(nodes) * len(self.inputs) < 500_000:
            models, where = kernel.models_from_inputs(nodes, self.inputs), np.arange(len(nodes))
        elif len(nodes) < 2 * self.lattice.cols:
            models, where = kernel.models_from_sums(nodes, self.tally), np.arange(len(nodes))
        else:
            models, where = kernel.models(self.tally), nodes
        return squared_gaps(self.inputs, which, models, where)
