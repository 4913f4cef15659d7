"""The models before training."""

import numpy as np
from scipy.linalg import eigh

from ctm._util import CORES, blocks, spread
from ctm.som.lattice import Lattice


def linear_start(inputs: np.ndarray, lattice: Lattice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Lay the models on the plane of the first two principal axes, the first along the longer side.

    Returns the inputs' mean, the axes (2, dims), and each node's coordinates along them, which
    reach one standard deviation either way. The models are ``mean + coordinates @ axes``.
    """
    mean = inputs.mean(axis=0, dtype=np.float64)
    found, deviations = _principal_axes(inputs, mean)
    axes, reach = np.zeros((2, len(mean))), np.zeros(2)
    reach[: len(found)] = deviations
    # An axis has no direction of its own: choose one that is the same on every machine.
    axes[: len(found)] = [axis * np.sign(axis[np.abs(axis).argmax()]) for axis in found]
    down, across = (np.linspace(-1, 1, n) if n > 1 else np.zeros(1) for n in lattice.shape)
    grid = np.c_[np.tile(across, lattice.rows), np.repeat(down, lattice.cols)]
    return mean, axes, (grid if lattice.cols >= lattice.rows else grid[:, ::-1]) * reach


def random_start(inputs: np.ndarray, lattice: Lattice, seed: int) -> np.ndarray:
    """Draw each number of each model uniformly from the range that the inputs have there."""
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    return np.random.default_rng(seed).uniform(low, high, (lattice.size, inputs.shape[1]))


def _principal_axes(inputs: np.ndarray, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find up to two axes of greatest variance, and the standard deviation along each."""
    n, dims = inputs.shape
    if dims > 2_000:  # The covariance matrix would cost more than the training.
        from sklearn.utils.extmath import randomized_svd

        _, lengths, axes = randomized_svd(inputs - mean, min(2, n), n_iter=20, random_state=0)
        return axes, lengths / np.sqrt(n)

    def scatter(part: slice) -> np.ndarray:
        centered = inputs[part] - mean
        return centered.T @ centered

    parts, total = blocks(n, 2_048), np.zeros((dims, dims))
    for batch in blocks(len(parts), 2 * CORES):
        total = sum(spread(scatter, parts[batch]), total)
    variances, axes = eigh(total / n, subset_by_index=[max(0, dims - 2), dims - 1])
    return axes.T[::-1], np.sqrt(np.maximum(variances[::-1], 0))
