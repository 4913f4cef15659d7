"""The classic rule, one input at a time, on MiniSom."""

import warnings

import numpy as np

from ctm._util.progress import Report
from ctm.som.lattice import Lattice

LEARNING_RATE = 0.5


def train_online(
    inputs: np.ndarray,
    models: np.ndarray,
    lattice: Lattice,
    radii: list[float],
    seed: int,
    report: Report,
) -> np.ndarray:
    """Present the inputs in a new random order at each radius, with a rate falling towards 0."""
    from minisom import MiniSom

    n = len(inputs)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Warning: sigma")  # Wide starting radii are intended.
        som = MiniSom(
            *lattice.shape,
            inputs.shape[1],
            learning_rate=LEARNING_RATE,
            decay_function="linear_decay_to_zero",
        )
    # MiniSom accepts only its own three schedules for the radius, and none of them is ours.
    som._sigma_decay_function = lambda sigma, step, steps: radii[step // n]
    som.get_weights()[:] = models.reshape(*lattice.shape, -1)
    rng, steps = np.random.default_rng(seed), len(radii) * n
    for epoch in range(len(radii)):
        for step, row in enumerate(rng.permutation(n), start=epoch * n):
            som.update(inputs[row], som.winner(inputs[row]), step, steps)
            report(step + 1, steps)
    return som.get_weights().reshape(models.shape)
