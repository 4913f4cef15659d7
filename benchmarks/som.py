"""The batch SOM against fastersom, MiniSom and the plain algorithm."""

from functools import partial

import numpy as np
from common import QUINTUPLETS, best_time, header, peer, row
from scipy import sparse

import ctm


def workloads():
    """Yield the papers' three jobs, and three of other sizes."""
    grimm, news = ctm.datasets.grimm(), ctm.datasets.peoples_daily()
    yield "Grimm", ctm.context_vectors(grimm).top(300), (50, 60), 200, (25, 1)
    yield "between", ctm.context_vectors(grimm).top(1_000), (40, 40), 100, (20, 1)
    yield "MCRC", ctm.context_vectors(news, max_words=2_834), (30, 50), 400, (25, 1)
    yield "between", ctm.context_vectors(news, dims=150).top(8_000), (35, 45), 100, (20, 1)
    yield "between", ctm.context_vectors(news, dims=200).top(20_000), (45, 45), 40, (15, 1)
    yield "Kohonen", ctm.context_vectors(news, **QUINTUPLETS), (40, 50), 20, (10, 1)


def plain_error(vectors, shape, epochs, radius):
    """Give the quantization error of the batch rule written plainly, in double precision."""
    inputs, models = vectors.matrix.astype(float), ctm.train_map(vectors, shape, epochs=0).models
    grid = np.argwhere(np.ones(shape))
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2)
    for r in [*np.linspace(*radius, epochs), None]:
        half = (models**2).sum(axis=1) / 2
        parts = np.array_split(inputs, 1 + len(inputs) // 4_000)
        winners = np.concatenate([(part @ models.T - half).argmax(axis=1) for part in parts])
        if r is not None:
            won, which = np.unique(winners, return_inverse=True)
            hits = sparse.csr_array((np.ones(len(inputs)), (which, np.arange(len(inputs)))))
            kernel = np.exp(apart[:, won] / (-2 * r * r))
            models = kernel @ (hits @ inputs) / (kernel @ hits.sum(axis=1))[:, None]
    return np.linalg.norm(inputs - models[winners], axis=1).mean()


def main():
    square = np.ones((3_000, 3_000), np.float32)
    rate = 2 * 3_000**3 / best_time(partial(np.matmul, square, square.copy()), 5)[0]
    header(
        f"Training (the machine multiplies matrices at {rate / 1e9:.0f} GFLOP/s)",
        *["Workload", "Words × dims, map, epochs", "Ours", "× fastersom", "× MiniSom"],
        *["Error against plain", "× the product rate", "Hexagonal", "To convergence"],
    )
    for name, vectors, shape, epochs, radius in workloads():
        (n, dims), repeats = vectors.matrix.shape, 5 if len(vectors) < 5_000 else 2
        train = partial(ctm.train_map, vectors, shape, epochs=epochs, radius=radius, progress=False)
        job = vectors.matrix, shape, epochs, radius
        ours, som = best_time(train, repeats)
        faster = peer("fastersom", *job, repeats=min(repeats, 3))
        converged, held = best_time(partial(train, converge=True), 1)
        row(
            name,
            f"{n:,} × {dims}, {shape[0]} × {shape[1]}, {epochs}",
            f"{ours:.2f} s",
            f"{faster / ours:.1f}",
            f"{peer('minisom', *job) / ours:,.0f}",
            f"{som.quantization_error / plain_error(vectors, shape, epochs, radius) - 1:+.3%}",
            f"{2 * n * dims * np.prod(shape) * epochs / rate / ours:.1f}",
            f"{best_time(partial(train, lattice='hexagonal'), repeats)[0]:.2f} s",
            f"{converged:.2f} s ({len(held.changes) - epochs} more epochs)",
        )
