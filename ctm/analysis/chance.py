"""Does a set of words cluster more than random words of the same frequencies do?"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from ctm._util import blocks, expect, whole_number
from ctm.analysis.knn import nearby_nodes
from ctm.som import Lattice, WordMap

NEIGHBORS = 10
DRAWS = 499  # Random sets. The least p is 1 / (DRAWS + 1).
BAND_WORDS, BAND_WIDTH = 10, 1.1  # The fewest words in a band of frequency, and its least span.


def clustering(
    som: WordMap, words: Iterable[str], *, among: Iterable[str] | None = None, seed: int = 0
) -> pd.Series:
    """Test whether `words` have each other for neighbors, in one cluster or in several.

    Gives `words`, their number; `observed`, the share of a word's ten nearest words on the map that
    are in the set, on average; `chance`, the same for random sets of like frequencies; `ratio`, the
    one over the other; and `p`, from 499 such sets, so never below 0.002. They are drawn from
    `among` and the set itself, or by default from the whole map. One word alone has no score.

    `p` means nothing for words that were chosen by their place on this map.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    rows = np.unique(som.vectors.rows(words))
    result = pd.Series({"words": len(rows)}).reindex(["words", "observed", "chance", "ratio", "p"])
    if len(rows) < 2:
        return result
    pool = np.arange(len(som.words)) if among is None else np.union1d(som.vectors.rows(among), rows)
    occupied, home, crowd = np.unique(som.winners, return_inverse=True, return_counts=True)
    weights = _neighbor_weights(occupied, crowd, som.lattice)

    band = _bands(som.frequencies.to_numpy()[pool])
    wanted = np.bincount(band[np.searchsorted(pool, rows)], minlength=band.max() + 1)
    # The words that can be drawn, by band and node, in the bands that the set has words in.
    supply = sparse.coo_array((np.ones_like(band), (band, home[pool])), (len(wanted), len(crowd)))
    supply, wanted = supply.toarray()[wanted > 0], wanted[wanted > 0]

    [observed] = _pairs(np.bincount(home[rows], minlength=len(crowd))[None], weights)
    chance, as_high = _expected_pairs(supply, wanted, weights), 0
    for part in blocks(DRAWS, max(1, 2_000_000 // len(crowd))):
        drawn = _random_hits(supply, wanted, len(range(DRAWS)[part]), rng)
        as_high += int((_pairs(drawn, weights) >= observed * (1 - 1e-9)).sum())
    result[["observed", "chance"]] = observed / len(rows), chance / len(rows)
    result[["ratio", "p"]] = observed / chance if chance else np.nan, (as_high + 1) / (DRAWS + 1)
    return result


def _neighbor_weights(
    occupied: np.ndarray, crowd: np.ndarray, lattice: Lattice
) -> sparse.csr_array:
    """Say what share of a word's neighbors (by its node, in rows) each word on another node is.

    Words that tie for the last places share them equally.
    """
    k = min(NEIGHBORS, crowd.sum() - 1)
    center, other, squared = nearby_nodes(occupied, lattice, k)
    starts_ring = np.r_[True, (np.diff(center) != 0) | (np.diff(squared) != 0)]
    ring = np.cumsum(starts_ring) - 1
    sizes = pd.Series(np.bincount(ring, crowd[other] - (other == center)))
    nearer = sizes.groupby(center[starts_ring]).cumsum() - sizes
    taken = ((k - nearer) / sizes.clip(lower=1)).clip(0, 1).to_numpy()
    return sparse.csr_array((taken[ring] / k, (center, other)), (len(crowd), len(crowd)))


def _bands(frequencies: np.ndarray) -> np.ndarray:
    """Number narrow bands of frequency. Equally common words always share one."""
    values, kind, counts = np.unique(frequencies, return_inverse=True, return_counts=True)
    numbers, band, lowest, size, left = [], 0, values[0], 0, len(frequencies)
    for value, count in zip(values, counts, strict=True):
        if min(size, left) >= BAND_WORDS and value > BAND_WIDTH * lowest:
            band, lowest, size = band + 1, value, 0
        numbers.append(band)
        size, left = size + count, left - count
    return np.array(numbers)[kind]


def _pairs(hits: np.ndarray, weights: sparse.csr_array) -> np.ndarray:
    """Sum the weights between different words, for each row of `hits` by node."""
    return np.asarray(((hits @ weights - weights.diagonal()) * hits).sum(axis=1))


def _expected_pairs(supply: np.ndarray, wanted: np.ndarray, weights: sparse.csr_array) -> float:
    """Give the exact mean of `_pairs` over all sets with the `wanted` words from each band."""
    sizes = supply.sum(axis=1)
    one = wanted / sizes  # The chance that a word is drawn.
    both = one * (wanted - 1) / np.maximum(sizes - 1, 1)  # And that two of one band are.
    mean = one[:, None] * supply
    across_bands = ((mean @ weights) * (mean.sum(axis=0) - mean)).sum()
    return float(across_bands + both @ _pairs(supply, weights))


def _random_hits(
    supply: np.ndarray, wanted: np.ndarray, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Count by node the words of random sets, a set in each row."""
    hits = np.zeros((supply.shape[1], draws))
    for available, number in zip(supply, wanted, strict=True):
        nodes = np.flatnonzero(available)
        hits[nodes] += rng.multivariate_hypergeometric(available[nodes], number, draws, "count").T
    return hits.T
