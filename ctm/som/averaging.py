"""The second half of an epoch: sum the inputs by winner, then average the sums around each node."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from ctm._util import blocks, spread
from ctm.som.lattice import Lattice

NO_WEIGHT = 1e-290  # Below this, double precision no longer gives a true ratio.


class Tally:
    """The sum and the number of the inputs that each node wins, kept up to date as winners move."""

    def __init__(self, inputs: np.ndarray, lattice: Lattice) -> None:
        self.inputs = inputs
        self.sums = np.zeros((lattice.size, inputs.shape[1]))
        self.counts: np.ndarray = np.zeros(lattice.size)
        self.winners = np.full(len(inputs), -1)
        self.stale = np.zeros(lattice.size, bool)  # Changed since a reader last cleared this.

    def move(self, winners: np.ndarray) -> None:
        """Take the inputs whose winner changed from their old node, and add them to the new."""
        if winners is self.winners:
            return
        moved = np.flatnonzero(winners != self.winners)
        if 2 * len(moved) > len(winners):  # Starting afresh is quicker.
            self.sums[self.counts > 0], self.stale[self.counts > 0] = 0, True
            members, nodes, signs = np.arange(len(winners)), winners, np.ones(len(winners))
        else:
            members = np.concatenate([moved, moved])
            nodes = np.concatenate([winners[moved], self.winners[moved]])
            signs = np.repeat([1.0, -1.0], len(moved))
        self.winners, self.counts = winners, np.bincount(winners, minlength=len(self.counts)) * 1.0
        # Small integer types get a quicker sort.
        order = nodes.astype(np.min_scalar_type(len(self.counts))).argsort(kind="stable")

        def add(part: slice) -> tuple[np.ndarray, np.ndarray]:
            some = order[part]
            opens = np.ones(len(some), bool)
            opens[1:] = nodes[some[1:]] != nodes[some[:-1]]
            flow = sparse.csr_array(
                (signs[some], np.arange(len(some)), np.append(opens.nonzero()[0], len(some)))
            )
            return nodes[some[opens]], flow @ self.inputs[members[some]]

        parts = blocks(len(order), 200_000 // self.sums.shape[1]) if len(order) else []
        for batch in blocks(len(parts), 64):
            for touched, change in spread(add, parts[batch]):
                self.sums[touched] += change
        self.sums[nodes[self.counts[nodes] == 0]] = 0  # Leave no rounding dust behind.
        self.stale[nodes] = True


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
        """Make every node's model."""
        tally.move(self.winners)
        return _keeping(self.average(tally.sums, np.empty_like(tally.sums)), self.weights, previous)

    def average(self, sums: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Average the sums around every node, in their own precision.

        A hexagonal lattice is two interleaved rectangular ones, each adding to both.
        """
        step, shape = self.lattice.row_kinds, (*self.lattice.shape, -1)
        sums, means = sums.reshape(shape), out.reshape(shape)
        scale = (1 / np.maximum(self.weights, NO_WEIGHT)).astype(sums.dtype).reshape(shape)
        down, across = self.down, self.across
        if sums.dtype == np.float32:  # Cut the tails before their products turn denormal.
            down, across = ((b * (b > 1e-17)).astype(np.float32) for b in (down, across))
        kinds = [slice(kind, None, step) for kind in range(min(step, len(sums)))]
        between = [[across[to, of].copy() for of in kinds] for to in kinds]

        def smooth(dims: slice) -> None:
            partial = np.empty(sums[:, :, dims].shape, sums.dtype)
            for to, bells in zip(kinds, between, strict=True):
                for of, sideways in zip(kinds, bells, strict=True):
                    np.matmul(sideways, sums[of, :, dims], out=partial[of])
                totals = down[to] @ partial.reshape(len(partial), -1)
                np.multiply(totals.reshape(-1, *partial.shape[1:]), scale[to], means[to, :, dims])

        spread(smooth, blocks(sums.shape[2], max(32, min(100, 400_000 // self.lattice.size))))
        return out

    def models_from_inputs(self, nodes: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        """Make the models of a few nodes that have weight, straight from a few inputs."""
        (row, x), (rows, xs) = self.lattice.place(nodes), self.lattice.place(self.winners)
        kernel = self.down[row].take(rows, axis=1) * self.across[x].take(xs, axis=1)
        return kernel @ inputs / self.weights[nodes, None]

    def models_from_sums(self, nodes: np.ndarray, tally: Tally) -> np.ndarray:
        """Make the models of a few nodes that have weight."""
        tally.move(self.winners)
        row, x = self.lattice.place(nodes)
        xs = np.bincount(x).nonzero()[0]
        across = self.across[:, xs][self.lattice.x_index].mT
        sums = tally.sums.reshape(*self.lattice.shape, -1)
        partial = np.empty((len(xs), len(sums), sums.shape[2]))
        np.matmul(across, sums, out=partial.swapaxes(0, 1))
        totals = [self.down[r] @ partial[i] for r, i in zip(row, xs.searchsorted(x), strict=True)]
        return np.array(totals) / self.weights[nodes, None]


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
