"""The batch rule: find every input's winner, then average the inputs around each node."""

import numpy as np
from scipy import sparse

from ctm.arrays import blocks
from ctm.progress import Report
from ctm.som.lattice import Lattice
from ctm.som.search import nearest

MAX_EXTRA_EPOCHS = 500


def train_batch(
    inputs: np.ndarray,
    models: np.ndarray,
    winners: np.ndarray,
    lattice: Lattice,
    radii: list[float],
    neighborhood: str,
    extra_radius: float | None,
    report: Report,
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """Run an epoch per radius; return the models, the winners, and the changes in each epoch."""
    changes: list[int] = []
    extra = [] if extra_radius is None else [extra_radius] * MAX_EXTRA_EPOCHS
    padded = np.c_[inputs, np.ones(len(inputs))]
    for epoch, radius in enumerate(radii + extra):
        if epoch >= len(radii) and changes and not changes[-1]:
            break
        n = len(inputs)
        hits = sparse.csc_array((np.ones(n), winners, np.arange(n + 1)), (lattice.size, n))
        sums = hits @ padded
        if neighborhood == "gaussian":
            down, across = (
                np.exp(-((a[:, None] - a) ** 2) / (2 * radius**2)) for a in (lattice.ys, lattice.xs)
            )
            sums = across[lattice.x_index].mT @ sums.reshape(*lattice.shape, -1)
            sums = np.tensordot(down, sums, 1)[np.arange(lattice.rows)[:, None], lattice.x_index]
            sums = sums.reshape(lattice.size, -1)
        else:
            won, nodes = np.unique(winners), np.arange(lattice.size)[:, None]
            discs = (
                np.sqrt(lattice.squared_distances(nodes[p], won)) <= radius
                for p in blocks(lattice.size, 256)
            )
            sums = np.vstack([disc @ sums[won] for disc in discs])
        models = np.divide(sums[:, :-1], sums[:, -1:], out=models, where=sums[:, -1:] > 1e-290)
        previous, winners = winners, nearest(inputs, models)
        changes.append(int(np.count_nonzero(winners != previous)))
        report(epoch + 1, max(len(radii), epoch + 2))
    return models, winners, changes
