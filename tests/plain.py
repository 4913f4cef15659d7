"""Slow, plain versions of the papers' formulas, written without the package, as oracles."""

import math
from collections import Counter

import numpy as np
from scipy.spatial.distance import cdist


def lexicon(sentences, min_count, max_words=None):
    counts = Counter(word for sentence in sentences for word in sentence)
    return [word for word, n in counts.most_common(max_words) if n >= min_count]


def neighbors(sentences, word, offsets, known):
    """Every lexicon word that stands at one of the offsets from an occurrence of `word`."""
    return [
        sentence[i + offset]
        for sentence in sentences
        for i, here in enumerate(sentence)
        for offset in offsets
        if here == word and 0 <= i + offset < len(sentence) and sentence[i + offset] in known
    ]


def node_positions(rows, cols, lattice):
    if lattice == "hexagonal":
        points = [(c + r % 2 / 2, r * math.sqrt(3) / 2) for r in range(rows) for c in range(cols)]
    else:
        points = [(c, r) for r in range(rows) for c in range(cols)]
    return np.array(points, float)


def winners(inputs, models):
    return np.array([((models - x) ** 2).sum(axis=1).argmin() for x in inputs])


def epoch(inputs, codebook, radius, lattice="rectangular", neighborhood="gaussian"):
    rows, cols, dims = codebook.shape
    inputs, models = inputs.astype(float), codebook.reshape(-1, dims).astype(float)
    points = node_positions(rows, cols, lattice)
    won = points[winners(inputs, models)]
    for node, point in enumerate(points):
        d = np.hypot(*(won - point).T)
        h = np.exp(-(d**2) / (2 * radius**2)) if neighborhood == "gaussian" else d <= radius + 1e-9
        if h.sum() > 0:
            models[node] = h @ inputs / h.sum()
    return models.reshape(codebook.shape)


def run(inputs, codebook, radii, lattice="rectangular"):
    """A Gaussian run in whole matrices, for large maps: the winners at the start and each epoch."""
    rows, cols, dims = codebook.shape
    inputs, models = inputs.astype(float), codebook.reshape(-1, dims)
    points = node_positions(rows, cols, lattice)
    history = [cdist(inputs, models, "sqeuclidean").argmin(axis=1)]
    for radius in radii:
        h = np.exp(cdist(points, points[history[-1]], "sqeuclidean") / (-2 * radius**2))
        models = h @ inputs / h.sum(axis=1, keepdims=True)
        history.append(((models**2).sum(axis=1) - 2 * inputs @ models.T).argmin(axis=1))
    return np.array(history), models
