"""Find each input's nearest model: fast in single precision, with close calls decided in double.

The nearest model has the highest score x·m - |m|²/2, so one matrix product ranks them all. Whatever
scores within rounding error of the best is a contender, and rival contenders are measured exactly.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ctm._util import CORES, blocks, spread

Contenders = tuple[np.ndarray, np.ndarray]  # Pairs of an input and a node that may be its winner.

ROUNDING = 2e-6  # A generous estimate of a score's error, relative to the vectors' lengths.
NEVER = -1e36  # The score of a node that only fills up a table.


class Frame:
    """A center and a scale that bring vectors where single precision serves them best."""

    def __init__(self, vectors: np.ndarray, dtype: np.dtype, sample: int = 64) -> None:
        some = vectors[:: max(1, len(vectors) // sample)]
        # The center has the inputs' own type, so that subtracting it is fast.
        self.center = some.mean(axis=0, dtype=np.float64).astype(dtype)
        reach = float(np.ptp(some, axis=0).max())
        if not 1e-6 < reach < 1e6:
            reach = float(max(vectors.max(), -vectors.min()))
        self.scale = 1.0 if 1e-6 < reach < 1e6 else reach or 1.0

    def __call__(self, vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """Express `vectors` in this frame, in single precision."""
        out = np.empty(vectors.shape, np.float32) if out is None else out
        if self.scale == 1:
            return np.subtract(vectors, self.center, out=out)
        return np.divide(vectors - self.center.astype(np.float64), self.scale, out=out)

    def padded(self, vectors: np.ndarray) -> np.ndarray:
        """Do the same, and add a column of ones."""
        out = np.empty((len(vectors), vectors.shape[1] + 1), np.float32)
        out[:, -1] = 1
        self(vectors, out[:, :-1])
        return out


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Measure each row."""
    return np.sqrt(np.vecdot(vectors, vectors))


def finish(table: np.ndarray) -> float:
    """Put -|m|²/2 in the last column of a table of models, and give the longest one's length."""
    length = lengths(table[:, :-1])
    table[:, -1] = length**2 / -2
    return float(length.max())


def where(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Do what `np.nonzero` does for two axes, several times as fast."""
    flat = table.ravel().nonzero()[0]
    rows = flat // table.shape[1]
    return rows, flat - rows * table.shape[1]


def job_blocks(inputs: int, size: int) -> list[slice]:
    """Cut the inputs into blocks of at most `size`, the same number for every core."""
    count = -(-inputs // max(16, size))
    if inputs >= 128:
        count += -count % min(CORES, inputs // 64)
    return blocks(inputs, -(-inputs // count))


def block_size(nodes: int, dims: int) -> int:
    """Say how many inputs to score at once: more for a long product, fewer for a large map."""
    return min(max(500, dims), 1_500_000 // nodes)


def contenders(scores: np.ndarray, slack: np.ndarray) -> Contenders:
    """List the scores, shaped (rows, cols, inputs), that are within `slack` of an input's best."""
    rows, cols, n = scores.shape
    tops = scores.max(axis=0)
    least = tops.max(axis=0) - slack
    col, which = where(~(tops < least))  # Not `>=`: after an overflow, every node contends.
    row, pair = where(~(scores.reshape(rows, -1).take(col * n + which, axis=1) < least[which]))
    return which[pair], row * cols + col[pair]


def decide(
    which: np.ndarray, nodes: np.ndarray, gaps: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> np.ndarray:
    """Give each input its only contender, or the one with the least gap; of equals, the lowest."""
    counts = np.bincount(which)
    winners = np.empty(len(counts), np.intp)
    winners[which] = nodes
    if len(which) > len(counts):
        rivals = counts[which] > 1
        which, nodes = which[rivals], nodes[rivals]
        order = np.lexsort([nodes, gaps(which, nodes), which])
        contested = (counts > 1).nonzero()[0]
        winners[contested] = nodes[order[which[order].searchsorted(contested)]]
    return winners


def squared_gaps(
    inputs: np.ndarray, models: np.ndarray, which: np.ndarray, nodes: np.ndarray
) -> np.ndarray:
    """Square the distance from inputs[which] to models[nodes], pair by pair."""
    gaps = np.empty(len(which))
    for part in blocks(len(which), 50_000 // inputs.shape[1]):
        differences = models[nodes[part]] - inputs[which[part]]
        gaps[part] = np.vecdot(differences, differences)
    return gaps


def nearest(inputs: np.ndarray, models: np.ndarray, barred: np.ndarray | None = None) -> np.ndarray:
    """Index the model nearest to each input; of equally near ones, the first.

    `barred` names, for each input, one model that it may not choose.
    """
    frame, (size, dims) = Frame(models, inputs.dtype), models.shape
    table = np.zeros((size + -size % 16, dims + 1), np.float32)
    table[size:, dims] = NEVER

    def fill(part: slice) -> float:
        frame(models[part], table[part, :dims])
        return finish(table[part])

    longest = max(spread(fill, blocks(size, 300_000 // dims)))

    def search(part: slice) -> np.ndarray:
        block = frame.padded(inputs[part])
        scores = table @ block.T
        if barred is not None:
            scores[barred[part], np.arange(len(block))] = NEVER / 2
        slack = ROUNDING * longest * (lengths(block[:, :-1]) + longest)
        which, nodes = contenders(scores.reshape(16, -1, len(block)), slack)
        return decide(which, nodes.clip(max=size - 1), partial(squared_gaps, inputs[part], models))

    return np.concatenate(spread(search, job_blocks(len(inputs), block_size(size, dims))))


def distances(inputs: np.ndarray, models: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Measure the distance from each input to the model that `nodes` names for it."""

    def measure(part: slice) -> np.ndarray:
        return squared_gaps(inputs, models, np.arange(part.start, part.stop), nodes[part])

    return np.sqrt(np.concatenate(spread(measure, blocks(len(inputs), 4_096))))
