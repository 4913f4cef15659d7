"""Find each input's nearest model: fast in single precision, with close calls decided in double."""

import numpy as np

from ctm.arrays import blocks
from ctm.cores import spread


def nearest(inputs: np.ndarray, models: np.ndarray, barred: np.ndarray | None = None) -> np.ndarray:
    """Index the model nearest to each input; of equally near ones, the first.

    `barred` names, for each input, one model that it may not choose.
    """
    center = models.mean(axis=0)
    scale = max(np.abs(models - center).max(), 1e-300)
    shifted = (models - center) / scale
    squares = np.einsum("ij,ij->i", shifted, shifted)
    table = np.c_[shifted, -squares / 2].astype(np.float32)
    longest = np.sqrt(squares.max())

    def search(part: slice) -> np.ndarray:
        block = np.ones((part.stop - part.start, table.shape[1]), np.float32)
        block[:, :-1] = (inputs[part] - center) / scale
        scores = block @ table.T
        if barred is not None:
            scores[np.arange(len(block)), barred[part]] = -np.inf
        best = scores.argmax(axis=1)
        slack = 2e-6 * longest * (np.linalg.norm(block[:, :-1], axis=1) + longest)
        close = scores > (scores[np.arange(len(block)), best] - slack)[:, None]
        for i in np.flatnonzero(np.count_nonzero(close, axis=1) > 1):
            nodes = np.flatnonzero(close[i])
            best[i] = nodes[((models[nodes] - inputs[part][i]) ** 2).sum(axis=1).argmin()]
        return best

    return np.concatenate(spread(search, blocks(len(inputs), 256)))


def distances(inputs: np.ndarray, models: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Measure the distance from each input to the model that `nodes` names for it."""

    def measure(part: slice) -> np.ndarray:
        gaps = models[nodes[part]] - inputs[part]
        return np.sqrt(np.einsum("ij,ij->i", gaps, gaps))

    return np.concatenate(spread(measure, blocks(len(inputs), 100_000 // inputs.shape[1])))
