"""Regions of a map: where each class prevails, how compact a set of words is, and clusters."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import serial_blas, whole_number
from ctm.classes import Classes, with_source
from ctm.som import Map, WordMap
from ctm.som.lattice import NEAR


def decision_zones(
    som: Map,
    classes: Classes | str,
    *,
    tokens: bool = False,
    balanced: bool = False,
    smooth: float = 0,
) -> pd.DataFrame:
    """Label each node with the class that has the most hits on it (Kohonen, section 2.2.5).

    Returns a frame shaped like the map, with None where no classed word falls. A tie goes to the
    class that is smaller on the whole map. With `tokens`, words count as often as they occur.
    With `balanced`, hits are divided by their class's total, as if the classes were equally large.
    With `smooth`, the hits around a node count too, by Gaussian weights with that σ in nodes, up to
    about 2σ from a classed word.
    """
    labels = som.labels(classes)
    names = labels.value_counts(ascending=True).index
    numbers, size = names.get_indexer(labels), som.lattice.size
    known = numbers >= 0
    weights = som.weights(tokens)[known]
    # Row 0 stays empty, and so wins just where every class is.
    cells = (numbers[known] + 1) * size + som.winners[known]
    hits = np.bincount(cells, weights, (len(names) + 1) * size).reshape(-1, *som.shape)
    totals = np.maximum(hits.sum(axis=(1, 2), keepdims=True), 1)
    if smooth:
        spread = [som.lattice.smoothed(each, smooth).flat[som.lattice.cells] for each in hits]
        hits = np.reshape(spread, hits.shape)
        hits[:, hits.sum(axis=0) < NEAR] = 0
    winners = (hits / totals if balanced else hits).argmax(axis=0)
    zones = np.array([None, *names], dtype=object)[winners]
    return pd.DataFrame(zones, dtype=object).rename_axis(index="row", columns="col")


def compactness(som: Map, words: Iterable[Any]) -> pd.Series:
    """Measure how closely `words` stand together, beside a random set of the same size.

    Gives `words`, their number; `spread`, the mean distance in nodes between two of them; `random`,
    what that comes to on average for as many words drawn from the map at random; and `ratio`, the
    one over the other: near 0 for a tight cluster, near 1 for chance. A single word has no spread.
    It is no test, and it misses a set that has several clusters: for both, use `clustering`.
    """
    nodes = som.winners[np.unique(som.rows(words))]
    spread, random = _mean_distance(som, nodes), _mean_distance(som, som.winners)
    ratio = spread / random if random else np.nan
    return pd.Series({"words": len(nodes), "spread": spread, "random": random, "ratio": ratio})


def _mean_distance(som: Map, nodes: np.ndarray) -> float:
    """Average over all pairs, whose number at each displacement is the hits' autocorrelation."""
    if len(nodes) < 2:
        return np.nan
    lattice = som.lattice
    hits = np.zeros((2 * len(lattice.ys), 2 * len(lattice.xs)))  # Padded, so nothing wraps round.
    np.add.at(hits, (nodes // lattice.cols, lattice.x_index.ravel()[nodes]), 1)
    pairs = np.rint(np.fft.irfft2(np.abs(np.fft.rfft2(hits)) ** 2, hits.shape))
    down, across = (np.r_[axis, 0, axis[:0:-1]] for axis in (lattice.ys, lattice.xs))
    return float((pairs * np.hypot(down[:, None], across)).sum() / (len(nodes) * (len(nodes) - 1)))


def clusters(som: Map, n: int = 8) -> pd.Series:
    """Group the words into at most `n` clusters, by k-means on the models of their nodes.

    Returns "cluster 1" (the largest), "cluster 2" and so on by word, to use in place of classes.
    """
    from sklearn.cluster import KMeans

    nodes, home, crowd = np.unique(som.winners, return_inverse=True, return_counts=True)
    kmeans = KMeans(min(whole_number("n", n), len(nodes)), n_init=3, random_state=0)
    with serial_blas():
        found = kmeans.fit_predict(som.models[nodes], sample_weight=crowd)[home]
    rank = np.argsort(np.argsort(-np.bincount(found), kind="stable"))
    names = np.array([f"cluster {number + 1}" for number in rank], object)
    classes = pd.Series(names[found], index=som.index, name="class")
    if not isinstance(som, WordMap):
        return classes
    return with_source(classes, "a map's own clusters, which makes its score circular", None)
