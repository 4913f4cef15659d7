"""The online rule: each input in turn pulls the models around its winner towards itself."""

import numpy as np

from ctm._util import Report, blocks
from ctm.som.averaging import bell
from ctm.som.lattice import Lattice

BLOCK = 48  # Inputs whose pulls are applied to the models together.


def train_online(
    inputs: np.ndarray,
    models: np.ndarray,
    lattice: Lattice,
    radii: list[float],
    rate: float,
    seed: int,
    report: Report,
) -> np.ndarray:
    """Present the inputs in a new random order at each radius, with `rate` falling towards 0."""
    n, center = len(inputs), inputs.mean(axis=0, dtype=np.float64)
    rng, steps, models = np.random.default_rng(seed), len(radii) * n, models - center
    for epoch, radius in enumerate(radii):
        down, across = bell(lattice.ys, radius), bell(lattice.xs, radius)
        order, rates = rng.permutation(n), rate * (1 - (epoch * n + np.arange(n)) / steps)
        for part in blocks(n, BLOCK):
            _present(inputs[order[part]] - center, rates[part], models, down, across)
            report(epoch * n + part.stop, steps)
    return models + center


def _present(
    inputs: np.ndarray, rates: np.ndarray, models: np.ndarray, down: np.ndarray, across: np.ndarray
) -> None:
    """Apply m += pull·(x - m) for each input in turn, but rewrite the models only once.

    Meanwhile the models are ``kept · (models + gains.T @ inputs)``, so their products with the next
    input, and their squared lengths, follow from products that are already known.
    """
    on_models, on_inputs, squares = inputs @ models.T, inputs @ inputs.T, np.vecdot(models, models)
    kept, gains = np.ones(len(models)), np.empty_like(on_models)
    for i, rate in enumerate(rates):
        twice = 2 * kept * (on_models[i] + on_inputs[i, :i] @ gains[:i])
        row, col = divmod((squares - twice).argmin(), len(across))
        pull = np.outer(rate * down[row], across[col]).ravel()
        stay = 1 - pull
        squares = stay * (stay * squares + pull * twice) + pull**2 * on_inputs[i, i]
        kept *= stay
        gains[i] = pull / kept
    models += gains.T @ inputs
    models *= kept[:, None]
