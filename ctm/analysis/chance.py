"""Does a set of words cluster more than random words of the same frequencies do?"""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from ctm._util import blocks, expect, whole_number, yes_or_no
from ctm.analysis.knn import nearby_nodes
from ctm.som import A_MAP, Lattice, Map, OccurrenceMap, WordMap

NEIGHBORS = 10
DRAWS = 499  # Random sets. The least p is 1 / (DRAWS + 1).
BAND_WORDS, BAND_WIDTH = 10, 1.1  # The fewest words in a band of frequency, and its least span.


def clustering(
    som: Map,
    words: Iterable[Any],
    *,
    among: Iterable[Any] | None = None,
    same_words: bool = False,
    seed: int = 0,
) -> pd.Series:
    """Test whether `words` have each other for neighbors, in one cluster or in several.

    Gives `words`, their number; `observed`, the share of a word's ten nearest words on the map that
    are in the set, on average; `chance`, the same for random sets of like frequencies; `ratio`, the
    one over the other; and `p`, from 499 such sets, so never below 0.002. They are drawn from
    `among` and the set itself, or by default from the whole map. One word alone has no score.

    On a map of occurrences, all of this is of occurrences, and the random sets are any of `among`.
    A word's occurrences lie together, so almost any tag or role beats those. With `same_words`, a
    random set has each word just as often as the real one: the test is then of what the set's
    contexts add to its words.

    `p` means nothing for words that were chosen by their place on this map.
    """
    expect(som, Map, A_MAP)
    if yes_or_no("same_words", same_words) and not isinstance(som, OccurrenceMap):
        raise ValueError(
            "same_words is for a map of occurrences. On this one a word has one place."
        )
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    chosen, pool = np.zeros((2, len(som.winners)), bool)
    chosen[som.rows(words)], pool[som.rows(among)] = True, True
    size = int(chosen.sum())
    result = pd.Series({"words": size}).reindex(["words", "observed", "chance", "ratio", "p"])
    if size < 2:
        return result
    if not pool.any():
        raise ValueError("among is empty, so there is nothing to compare with. Leave it out.")
    pool |= chosen
    crowd = np.bincount(som.winners)
    occupied, home = np.flatnonzero(crowd), (np.cumsum(crowd > 0) - 1)[som.winners]
    weights = _neighbor_weights(occupied, crowd[occupied], som.lattice)

    # A random set takes from each band as many as the real one has.
    if isinstance(som, WordMap):
        band = _bands(som.frequencies.to_numpy()[pool])
    elif same_words and isinstance(som, OccurrenceMap):
        band = som.types[pool]
    else:
        band = np.zeros(pool.sum(), int)
    wanted = np.bincount(band[chosen[pool]], minlength=int(band.max()) + 1)
    supply = sparse.csr_array(
        (np.ones(len(band), int), (band, home[pool])), (len(wanted), len(occupied))
    )
    supply, wanted = supply[np.flatnonzero(wanted)], wanted[wanted > 0]

    [observed] = _pairs(np.bincount(home[chosen], minlength=len(occupied))[None], weights)
    chance, as_high = _expected_pairs(supply, wanted, weights), 0
    for part in blocks(DRAWS, max(1, 2_000_000 // len(occupied))):
        drawn = _random_hits(supply, wanted, len(range(DRAWS)[part]), rng)
        as_high += int((_pairs(drawn, weights) >= observed * (1 - 1e-9)).sum())
    result[["observed", "chance"]] = observed / size, chance / size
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


def _pairs(hits: np.ndarray | sparse.csr_array, weights: sparse.csr_array) -> np.ndarray:
    """Sum the weights between different words, for each row of `hits` by node."""
    return np.asarray(((hits @ weights) * hits).sum(axis=1) - hits @ weights.diagonal())


def _expected_pairs(
    supply: sparse.csr_array, wanted: np.ndarray, weights: sparse.csr_array
) -> float:
    """Give the exact mean of `_pairs` over all sets with the `wanted` words from each band."""
    sizes = supply.sum(axis=1)
    one = wanted / sizes  # The chance that a word is drawn.
    both = one * (wanted - 1) / np.maximum(sizes - 1, 1)  # And that two of one band are.
    mean = one @ supply
    independent = mean @ weights @ mean - one**2 @ supply @ weights.diagonal()
    return max(0.0, round(independent + (both - one**2) @ _pairs(supply, weights), 10))


def _random_hits(
    supply: sparse.csr_array, wanted: np.ndarray, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Count by node the words of random sets, a set in each row."""
    whole = wanted == supply.sum(axis=1)  # These bands leave no choice.
    hits = np.zeros((supply.shape[1], draws)) + (whole @ supply)[:, None]
    for band in np.flatnonzero(~whole):
        part = slice(*supply.indptr[band : band + 2])
        nodes, available, number = supply.indices[part], supply.data[part], wanted[band]
        # One way takes a step for each word drawn, and the other a longer one for each node.
        way: Literal["count", "marginals"] = "count" if number < 20 * len(nodes) else "marginals"
        hits[nodes] += rng.multivariate_hypergeometric(available, number, draws, way).T
    return hits.T
