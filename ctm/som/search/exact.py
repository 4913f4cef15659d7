"""Find each input's nearest model: fast in single precision, with close calls decided in double.

The nearest model has the highest score x·m - |m|²/2, so one matrix product ranks them all. Whatever
scores within rounding error of the best is a rival, and rivals are measured exactly.
"""

import numpy as np

from ctm._util import CORES, blocks, spread
from ctm.som.lattice import Lattice

ROUNDING = 2e-6  # A generous estimate of a score's error, relative to the vectors' lengths.
GROUP = 256  # Inputs that share their bounds.


class Frame:
    """A center and a scale that bring vectors where single precision serves them best."""

    def __init__(self, vectors: np.ndarray, dtype: np.dtype, sample: int = 64) -> None:
        some = vectors[:: max(1, len(vectors) // sample)]
        # The center has the inputs' own type, so that subtracting it is fast.
        self.center = some.mean(axis=0, dtype=np.float64).astype(dtype)
        reach = float(np.abs(some[:: max(1, len(some) // 64)] - self.center).max())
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


def job_blocks(inputs: int, nodes: int, dims: int) -> list[slice]:
    """Cut the inputs into blocks to score: larger for a long product, smaller for a large map."""
    size = max(16, min(max(500, dims), 1_500_000 // nodes))
    count = -(-inputs // size)
    if inputs >= 128:  # The same number of blocks for every core.
        count += -count % min(CORES, inputs // 64)
    return blocks(inputs, -(-inputs // count))


def leaders(scores: np.ndarray, slack: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Find each row's highest score, and the close calls, where another is within `slack` of it.

    Returns the best column of each row, then the rows and the columns of all the rivals.
    """
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    top = scores[rows, best]
    scores[rows, best] = -np.inf
    close = (scores[rows, scores.argmax(axis=1)] > top - slack).nonzero()[0]
    scores[rows, best] = top
    if not len(close):
        return best, close, close
    rivals = scores[close] > (top - slack)[close, None]
    which, nodes = np.divmod(rivals.ravel().nonzero()[0], scores.shape[1])
    return best, close[which], nodes


def decide(winners: np.ndarray, which: np.ndarray, nodes: np.ndarray, gaps: np.ndarray) -> None:
    """Give each contested input its rival with the least gap; of equals, the lowest node."""
    order = np.lexsort([nodes, gaps, which])
    contested, first = np.unique(which[order], return_index=True)
    winners[contested] = nodes[order[first]]


def squared_gaps(
    inputs: np.ndarray, which: np.ndarray, models: np.ndarray, nodes: np.ndarray
) -> np.ndarray:
    """Square the distance from inputs[which] to models[nodes], pair by pair."""
    gaps = np.empty(len(which))
    for part in blocks(len(which), 50_000 // inputs.shape[1]):
        differences = models[nodes[part]] - inputs[which[part]]
        gaps[part] = np.vecdot(differences, differences)
    return gaps


class Scorer:
    """Models made ready for scoring, with -|m|²/2 as one more column."""

    def __init__(self, models: np.ndarray, dtype: np.dtype) -> None:
        self.models, self.frame, (size, dims) = models, Frame(models, dtype), models.shape
        self.table = np.empty((size, dims + 1), np.float32)

        def fill(part: slice) -> float:
            length = lengths(self.frame(models[part], self.table[part, :dims]))
            self.table[part, dims] = length**2 / -2
            return length.max()

        self.longest = max(spread(fill, blocks(size, 300_000 // dims)))

    def scores(
        self, inputs: np.ndarray, nodes: np.ndarray | slice = slice(None)
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Score a block of inputs (rows) on `nodes`; give also each one's slack and length."""
        block = self.frame.padded(inputs)
        length = lengths(block[:, :-1])
        slack = ROUNDING * self.longest * (length + self.longest)
        return block @ self.table[nodes].T, slack, length

    def winners(
        self, inputs: np.ndarray, nodes: np.ndarray, scores: np.ndarray, slack: np.ndarray
    ) -> np.ndarray:
        """Pick the inputs' winners from their scores on `nodes`."""
        best, which, rivals = leaders(scores, slack)
        winners, rivals = nodes[best], nodes[rivals]
        if len(which):
            decide(winners, which, rivals, squared_gaps(inputs, which, self.models, rivals))
        return winners


def nearest(inputs: np.ndarray, models: np.ndarray, barred: np.ndarray | None = None) -> np.ndarray:
    """Index the model nearest to each input; of equally near ones, the first.

    `barred` names, for each input, one model that it may not choose.
    """
    scorer, nodes = Scorer(models, inputs.dtype), np.arange(len(models))

    def search(part: slice) -> np.ndarray:
        scores, slack, _ = scorer.scores(inputs[part])
        if barred is not None:
            scores[np.arange(len(scores)), barred[part]] = -np.inf
        return scorer.winners(inputs[part], nodes, scores, slack)

    return np.concatenate(spread(search, job_blocks(len(inputs), *models.shape)))


class BoundedSearch:
    """Finds the same winners as `nearest`, for a series of slowly changing models.

    Inputs are grouped by their part of the map. For each group and node we keep a lower bound on
    how much farther that node is than the winner, for any input of the group. A model that moves
    by δ changes any distance by at most δ, so only nodes whose bound runs out are scored again.
    """

    def __init__(self, inputs: np.ndarray, winners: np.ndarray, lattice: Lattice) -> None:
        row, col = np.divmod(winners, lattice.cols)
        band = row // max(1, round(np.sqrt(GROUP * lattice.size / len(inputs))))
        order = np.lexsort([np.where(band % 2, -col, col), band])  # A path that snakes down.
        self.groups = [np.sort(order[part]) for part in blocks(len(inputs), GROUP)]
        self.leads = np.zeros((len(self.groups), lattice.size))
        self.inputs, self.winners = inputs, winners
        self.models: np.ndarray | None = None

    def __call__(self, models: np.ndarray) -> np.ndarray:
        """Find the winners among `models`, which must not be changed afterwards."""
        drift = np.zeros(len(models)) if self.models is None else lengths(models - self.models)
        scorer, winners = Scorer(models, self.inputs.dtype), np.empty_like(self.winners)

        def search(group: int) -> None:
            members, leads = self.groups[group], self.leads[group]
            leads -= drift + drift[self.winners[members]].max()
            nodes, inputs = np.flatnonzero(leads <= 0), self.inputs[members]
            scores, slack, length = scorer.scores(inputs, nodes)
            winners[members] = scorer.winners(inputs, nodes, scores, slack)
            # A score lower by g means a squared distance larger by 2g. Errors count against us.
            best = scores.max(axis=1) - slack
            scores -= best[:, None]
            behind = -2.0 * np.minimum(0, scores.max(axis=0), dtype=np.float64)
            squared = max(0.0, float((length**2 * 1.0001 - 2 * best).max()))
            leads[nodes] = (np.sqrt(squared + behind) - np.sqrt(squared)) * scorer.frame.scale

        spread(search, range(len(self.groups)))
        self.models, self.winners = models, winners
        return winners


def distances(inputs: np.ndarray, models: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Measure the distance from each input to the model that `nodes` names for it."""

    def measure(part: slice) -> np.ndarray:
        return squared_gaps(inputs, np.arange(part.start, part.stop), models, nodes[part])

    return np.sqrt(np.concatenate(spread(measure, blocks(len(inputs), 4_096))))
