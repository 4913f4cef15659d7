"""The second half of an epoch: sum the inputs by winner, then average the sums around each node."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from ctm.arrays import blocks
from ctm.cores import spread
from ctm.som.lattice import Lattice

NO_WEIGHT = 1e-290  # Below this, double precision no longer gives a true ratio.


class Tally:
    """The sum and the number of the inputs that each node wins, kept up to date as winners move."""

    def __init__(self, inputs: np.ndarray, lattice: Lattice) -> None:
        self.inputs = inputs
        self.sums = np.zeros((lattice.size, inputs.shape[1]))
        self.counts = np.zeros(lattice.size)
        self.winners: np.ndarray | None = None
        self.stale = np.zeros(lattice.size, bool)  # Changed since a reader last cleared this.

    def move(self, winners: np.ndarray) -> None:
        """Take the inputs whose winner changed from their old node, and add them to the new."""
        if winners is self.winners:
            return
        if self.winners is None:
            moved, ends, signs = np.arange(len(winners)), winners[:, None], [1.0]
        else:
            moved, signs = np.flatnonzero(winners != self.winners), [1.0, -1.0]
            ends = np.stack([winners[moved], self.winners[moved]], axis=1)
        self.winners, self.counts = winners, np.bincount(winners, minlength=len(self.counts)) * 1.0
        touched, rows = np.unique(ends, return_inverse=True)
        if len(moved) < 100:  # Making a sparse matrix would take longer than using a dense one.
            flow = np.zeros((len(touched), len(moved)))
            flow[rows, np.arange(len(moved))[:, None]] = signs
        else:
            starts = np.arange(len(moved) + 1) * len(signs)
            flow = sparse.csc_array((np.tile(signs, len(moved)), rows.ravel(), starts))

        def add(columns: slice) -> None:
            self.sums[touched, columns] += flow @ self.inputs[moved, columns]

        spread(add, blocks(self.sums.shape[1], max(16, 1_000_000 // max(1, len(moved)))))
        self.sums[touched[self.counts[touched] == 0]] = 0  # Leave no rounding dust behind.
        self.stale[touched] = True


def bell(positions: np.ndarray, radius: float) -> np.ndarray:
    """Tabulate the Gaussian between equally spaced positions on one axis."""
    curve = np.exp(-0.5 * np.minimum(positions / radius, 100) ** 2)
    curve[curve < 1e-300] = 0  # Denormal numbers are slow.
    return curve.take(_steps_apart(len(positions)))


@lru_cache(maxsize=4)
def _steps_apart(count: int) -> np.ndarray:
    return np.abs(np.arange(count)[:, None] - np.arange(count))


class Gaussian:
    """exp(-d²/2r²) around the `winners`: a bell down the rows times a bell across them."""

    def __init__(self, lattice: Lattice, radius: float, winners: np.ndarray) -> None:
        self.lattice, self.radius, self.winners = lattice, radius, winners
        self.down, self.across = bell(lattice.ys, radius), bell(lattice.xs, radius)
        width = len(lattice.xs)
        hits = np.bincount(lattice.cells[winners], minlength=lattice.rows * width)
        self.weights = (self.down @ hits.reshape(-1, width) @ self.across).take(lattice.cells)

    def models(self, tally: Tally, previous: np.ndarray | None = None) -> np.ndarray:
        """Average the inputs around every node.

        A hexagonal lattice is two interleaved rectangular ones, each adding to both.
        """
        tally.move(self.winners)
        step, shape = self.lattice.row_kinds, (*self.lattice.shape, -1)
        sums, models = tally.sums.reshape(shape), np.empty_like(tally.sums).reshape(shape)
        scale = 1 / np.maximum(self.weights, NO_WEIGHT).reshape(shape)
        kinds = [slice(kind, None, step) for kind in range(min(step, len(sums)))]
        across = [[self.across[to, of].copy() for of in kinds] for to in kinds]

        def average(dims: slice) -> None:
            partial = np.empty(sums[:, :, dims].shape)
            for to, bells in zip(kinds, across, strict=True):
                for of, between in zip(kinds, bells, strict=True):
                    np.matmul(between, sums[of, :, dims], out=partial[of])
                np.multiply(np.tensordot(self.down[to], partial, 1), scale[to], models[to, :, dims])

        spread(average, blocks(sums.shape[2], max(32, 100_000 // self.lattice.size)))
        return _keeping(models.reshape(tally.sums.shape), self.weights, previous)

    def models_at(self, nodes: np.ndarray, sources: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """Average, around a few nodes that have weight, the `sums` that stand on `sources`."""
        row, x = np.divmod(self.lattice.cells[nodes], len(self.across))
        kernel = (self.down[row, :, None] * self.across[x, None, :]).reshape(len(nodes), -1)
        return kernel.take(self.lattice.cells[sources], axis=1) @ sums / self.weights[nodes, None]


def bubble_models(
    lattice: Lattice, radius: float, tally: Tally, previous: np.ndarray
) -> np.ndarray:
    """Average the inputs within `radius` of every node."""
    won, nodes = np.flatnonzero(tally.counts), np.arange(lattice.size)
    models, weights = np.empty_like(tally.sums), np.empty(lattice.size)
    sums, counts, heights = tally.sums[won], tally.counts[won], lattice.xy[:, 1]

    def average(part: slice) -> None:
        reach = heights[part.start] - radius - 0.1, heights[part.stop - 1] + radius + 0.1
        band = slice(*np.searchsorted(heights[won], reach))
        disc = 1.0 * (np.sqrt(lattice.squared_distances(nodes[part, None], won[band])) <= radius)
        weights[part] = disc @ counts[band]
        models[part] = disc @ sums[band] / np.maximum(weights[part, None], 1)

    spread(average, blocks(lattice.size, 128))
    return _keeping(models, weights, previous)


def _keeping(models: np.ndarray, weights: np.ndarray, previous: np.ndarray | None) -> np.ndarray:
    """Let each model with no weight keep its previous vector."""
    if previous is not None:
        models[weights < NO_WEIGHT] = previous[weights < NO_WEIGHT]
    return models
