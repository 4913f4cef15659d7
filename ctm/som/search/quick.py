"""An epoch's winners from rough scores, with exact models made only for the close calls."""

from collections.abc import Callable
from functools import cache, partial
from threading import Lock

import numpy as np
from scipy import sparse

from ctm._util import blocks, spread
from ctm.som.averaging import Gaussian, Tally
from ctm.som.lattice import Lattice
from ctm.som.search.exact import (
    ROUNDING,
    Contenders,
    Frame,
    block_size,
    contenders,
    decide,
    finish,
    job_blocks,
    lengths,
    squared_gaps,
)
from ctm.som.search.patterns import Patterns
from ctm.som.search.tiles import Tiles, tile_work

Models = Gaussian | np.ndarray  # The models, or the kernel that would give them.
Shortlist = Callable[[slice], Contenders]


class QuickSearch:
    """Finds each epoch's winners on patterns, tiles or all models, whichever is least work."""

    def __init__(self, tally: Tally, lattice: Lattice) -> None:
        self.tally, self.lattice, self.inputs = tally, lattice, tally.inputs
        n, dims = self.inputs.shape
        self.frame = Frame(self.inputs, self.inputs.dtype, sample=n)
        self.few = n < lattice.size  # Then the inputs are quicker to use than their tally.
        if self.few:
            self.inputs = self.inputs.astype(np.float64)
        self.framed = self.frame.padded(self.inputs) if self.few or n * dims < 4e6 else None
        self.lengths = np.concatenate([lengths(self._block(p)[:, :-1]) for p in blocks(n, 512)])
        self.sums = np.zeros((lattice.size, dims), np.float32)
        self.tiles: Tiles | None = None

    def __call__(
        self, models: Models, last: np.ndarray, pace: float, left: int
    ) -> np.ndarray | None:
        """Find the winners, or give None if `nearest` should.

        `last` are the winners before, `pace` is the share by which the radius has changed, and
        `left` counts the epochs that may follow.
        """
        (n, dims), size = self.inputs.shape, self.lattice.size
        on_all, to_make = n * size * (dims + 12), 2 * sum(self.lattice.shape) * size * dims
        on_tiles = tile_work(self.lattice, n, dims, pace)
        if not self.tiles:  # The first epoch scores every tile, which the others must pay back.
            on_tiles += 1.5 * on_all / (1 + left)
        patterns = Patterns.if_sound(models) if isinstance(models, Gaussian) else None
        if patterns and patterns.work(n, dims) < to_make + min(on_tiles, on_all):
            shortlist, at_once = self._by_patterns(patterns), block_size(size, 0)
        elif on_tiles < on_all:
            shortlist, at_once = self._by_tiles(models, last), min(2_000, 4_000_000 // size)
        elif isinstance(models, Gaussian):
            shortlist, at_once = self._by_models(models), block_size(size, dims)
        else:
            return None

        def search(part: slice) -> Contenders | None:
            which, nodes = shortlist(part)
            too_alike = len(which) > 20 * (part.stop - part.start)
            return None if too_alike else (which + part.start, nodes)

        found = spread(search, job_blocks(n, at_once))
        if not all(found):
            return None
        which, nodes = map(np.concatenate, zip(*found, strict=True))
        return decide(which, nodes, partial(self._exact_gaps, models))

    def _by_patterns(self, patterns: Patterns) -> Shortlist:
        if 4 * len(self.inputs) < self.lattice.size:
            parts = patterns.parts_of_inputs(self._block(slice(None))[:, :-1])
        else:
            parts = patterns.parts_of_sums(self._framed_sums(patterns.kernel))
        lock, make_table = Lock(), cache(partial(patterns.table, parts))

        def shortlist(part: slice) -> Contenders:
            if not part.start:  # One thread makes the table while the others begin their blocks.
                with lock:
                    make_table()
            by_row = patterns.by_row(parts, self._block(part)[:, :-1])
            with lock:
                table, size = make_table()
            return contenders(table @ by_row, self._slack(part, patterns.error, size))

        return shortlist

    def _by_tiles(self, models: Models, last: np.ndarray) -> Shortlist:
        table, size = self._table(models)
        tiles = self.tiles = self.tiles or Tiles(self.lattice, self.lengths)
        tiles.move(table, size)
        return lambda part: tiles.contenders(
            part, self._block(part), last[part], self._slack(part, ROUNDING, size)
        )

    def _by_models(self, kernel: Gaussian) -> Shortlist:
        table, size = self._table(kernel)

        def shortlist(part: slice) -> Contenders:
            scores = (table @ self._block(part).T).reshape(*self.lattice.shape, -1)
            return contenders(scores, self._slack(part, ROUNDING, size))

        return shortlist

    def _table(self, models: Models) -> tuple[np.ndarray, float]:
        """Make the models ready for scoring, and give the size that errors are in proportion to."""
        table = np.empty((self.lattice.size, self.inputs.shape[1] + 1), np.float32)
        if isinstance(models, Gaussian):
            models.average(self._framed_sums(models), table[:, :-1])
        else:  # A model with no weight may be far enough from the inputs to overflow.
            self.frame(models, table[:, :-1]).clip(-1e12, 1e12, out=table[:, :-1])
        return table, max(finish(table), float(self.lengths.mean()) / 2)

    def _slack(self, part: slice, error: float, size: float) -> np.ndarray:
        return float(error * size) * (self.lengths[part] + size)

    def _block(self, part: slice) -> np.ndarray:
        return self.frame.padded(self.inputs[part]) if self.framed is None else self.framed[part]

    def _framed_sums(self, kernel: Gaussian) -> np.ndarray:
        if self.few:
            n = len(self.inputs)
            hits = np.ones(n, np.float32), kernel.winners, np.arange(n + 1)
            return (sparse.csc_array(hits, (self.lattice.size, n)) @ self.framed)[:, :-1]
        tally = self.tally
        tally.move(kernel.winners)
        stale = tally.stale.nonzero()[0]
        centered = tally.sums[stale] - tally.counts[stale, None] * self.frame.center
        self.sums[stale], tally.stale[:] = centered / self.frame.scale, False
        return self.sums

    def _exact_gaps(self, models: Models, which: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        if not isinstance(models, Gaussian):
            exact, rows = models, nodes
        elif self.few and len(nodes) * len(self.inputs) < 500_000:
            exact, rows = models.models_from_inputs(nodes, self.inputs), np.arange(len(nodes))
        elif len(nodes) < self.lattice.size / 4:
            exact, rows = models.models_from_sums(nodes, self.tally), np.arange(len(nodes))
        else:
            exact, rows = models.models(self.tally), nodes
        return squared_gaps(self.inputs, exact, which, rows)
