"""The batch SOM against fastersom, MiniSom and the plain algorithm."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from unittest.mock import patch

import numpy as np
from common import QUINTUPLETS, best_time, header, peer, row
from scipy import sparse

import ctm

AVX2 = {
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",  # On AMD processors, MKL multiplies at that speed anyway.
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
PAPERS = ["Grimm", "MCRC", "Kohonen"]


def workloads():
    """Give the papers' jobs, others that the search was tuned on, and some that it was not."""
    grimm, news = ctm.datasets.grimm(), ctm.datasets.peoples_daily()
    tales, words = ctm.context_vectors(grimm), ctm.context_vectors(news, min_count=1)
    spectral = ctm.spectral_vectors(news)
    return [
        ("Grimm", tales.top(300), (50, 60), 200, (25, 1)),
        ("MCRC", ctm.context_vectors(news, max_words=2_834), (30, 50), 400, (25, 1)),
        ("Kohonen", ctm.context_vectors(news, **QUINTUPLETS), (40, 50), 20, (10, 1)),
        ("tuned", tales.top(1_000), (40, 40), 100, (20, 1)),
        ("tuned", ctm.context_vectors(news).top(3_500), (36, 42), 200, (19.5, 1)),
        ("tuned", words.top(40_000), (30, 40), 20, (17.5, 1)),
        ("tuned, spectral", spectral.top(5_000), (40, 48), 100, (22, 1)),
        ("not tuned", tales.top(120), (25, 30), 200, (14, 1)),
        ("not tuned", tales.top(1_900), (33, 47), 150, (20, 1)),
        ("not tuned", ctm.context_vectors(news, dims=150).top(11_000), (38, 44), 60, (20, 1)),
        ("not tuned, spectral", spectral.top(750), (44, 52), 200, (24, 1)),
        ("not tuned, spectral", spectral.top(13_000), (32, 39), 70, (18, 1)),
    ]


def plain_winners(vectors, shape, epochs, radius):
    """Give the last winners of the batch rule written plainly, in double precision."""
    inputs, models = vectors.matrix.astype(float), ctm.train_map(vectors, shape, epochs=0).models
    grid = np.argwhere(np.ones(shape))
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2)
    for r in [*np.linspace(*radius, epochs), None]:
        half = (models**2).sum(axis=1) / 2
        parts = np.array_split(inputs, 1 + len(inputs) // 1_000)
        winners = np.concatenate([(part @ models.T - half).argmax(axis=1) for part in parts])
        if r is None:
            return winners
        won, which = np.unique(winners, return_inverse=True)
        hits = sparse.csr_array((np.ones(len(inputs)), (which, np.arange(len(inputs)))))
        kernel = np.exp(np.arange(apart.max() + 1) / (-2 * r * r))[apart[won]].T
        models = kernel @ (hits @ inputs) / (kernel @ hits.sum(axis=1))[:, None]


def train(vectors, shape, epochs, radius, **options):
    return ctm.train_map(vectors, shape, epochs=epochs, radius=radius, progress=False, **options)


def race(vectors, *settings):
    """Give our seconds, fastersom's seconds, and our winners."""
    repeats = 3 if len(vectors) < 2_000 else 1
    ours, som = best_time(partial(train, vectors, *settings), repeats + 1)
    return ours, peer("fastersom", vectors.matrix, *settings, repeats=repeats), som.winners


def races(jobs, environment):
    """Run the races in a new process, because libraries choose their routines as they load."""
    with patch.dict(os.environ, environment), ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return list(pool.map(race, *zip(*jobs, strict=True)))


def main():
    names, jobs = zip(*((name, job) for name, *job in workloads()), strict=True)
    native, held = races(jobs, {}), races(jobs, AVX2)
    header(
        "Training",
        *["Workload", "Words × dims, map, epochs", "Ours", "× fastersom"],
        *["Ours on AVX2", "× fastersom on AVX2", "Winners unlike plain"],
    )
    for name, job, *results in zip(names, jobs, native, held, strict=True):
        vectors, (rows, cols), epochs, _ = job
        cells = [name, f"{len(vectors):,} × {vectors.matrix.shape[1]}, {rows} × {cols}, {epochs}"]
        for ours, theirs, _ in results:
            cells += [f"{ours:.2f} s", f"{theirs / ours:.1f}"]
        plain = plain_winners(*job)
        row(*cells, max(np.count_nonzero(winners != plain) for *_, winners in results))

    header("The papers' jobs", "Workload", "× MiniSom", "Hexagonal", "To convergence")
    for name, job, (ours, *_) in zip(names, jobs, native, strict=True):
        if name in PAPERS:
            vectors, _, epochs, _ = job
            seconds, som = best_time(partial(train, *job, converge=True), 1)
            row(
                name,
                f"{peer('minisom', vectors.matrix, *job[1:]) / ours:,.0f}",
                f"{best_time(partial(train, *job, lattice='hexagonal'), 1)[0]:.2f} s",
                f"{seconds:.2f} s ({len(som.changes) - epochs} more epochs)",
            )
