"""Our best word vectors from the same neighbor counts: no tags, no spelling, nothing pretrained.

1. Damp the counts at each offset, and keep their main directions (a truncated SVD).
2. Describe each word again, by what its neighbors are like, so that rare neighbors help too.
3. Stretch the directions in which similar words agree, and draw each word toward those most like it.

Each step is fitted to the common words, then applied to all words a block at a time.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ctm.arrays import blocks, unit_rows
from ctm.checks import whole_number
from ctm.context import counted_vectors
from ctm.cores import serial_blas, spread
from ctm.corpus import Corpus
from ctm.indexing import MAX_WINDOW, NeighborCounts, count_neighbors, lexicon
from ctm.progress import reporting
from ctm.spelling import are_words
from ctm.vectors import WordVectors, check_size

CONTEXTS = 50_000  # The commonest tokens, which serve as contexts.
COMMON = 2_000  # The commonest tokens, which the directions are fitted to.
ANCHORS = 800  # The commonest tokens, which the others are drawn toward.
KINDS = 40  # Clusters of tokens, for saying what kind of neighbors a word has.
PEERS = 10  # The most similar anchors of a word.
PULL = 0.7  # How far a word is drawn toward its peers.
Q = dict(pw=0.25, col=-0.08, w2=0.33, ww=0.11, cen=0.6, temp=10.7, second=1.35, cls=0.9, wh=0.33, hub=0.6, sym=0.55, ctr=0.3, rk=1.15)

Describe = Callable[[np.ndarray], np.ndarray]  # From row numbers to a vector for each.


def spectral_vectors(
    corpus: Corpus | NeighborCounts,
    min_count: int = 3,
    *,
    max_words: int | None = None,
    dims: int = 56,
    window: int | None = None,
    second_order: bool = True,
    sharpen: bool = True,
    seed: int = 0,
) -> WordVectors:
    """Describe each word by the main directions of its neighbor counts.

    Word classes separate much better on a map of these than of the papers' vectors. Unlike those,
    vectors from two corpora do not share one space.

    Parameters
    ----------
    corpus : Corpus or NeighborCounts
        In a corpus every token is a context: rare words, punctuation and segment edges too. Ready
        counts are used with the contexts that they have.
    min_count, max_words : int
        The words that get vectors: at least `min_count` occurrences, the commonest `max_words`.
    dims : int, default 56
    window : int, optional
        Positions on each side: 2, or fewer if ready counts have fewer.
    second_order : bool, default True
        Also use what a word's neighbors are like, besides which they are.
    sharpen : bool, default True
        Draw each word toward the common words most like it, which opens gaps between classes.
    seed : int, default 0
        Starts the SVD and the clustering.

    Returns
    -------
    WordVectors
        Of unit length, commonest first. Punctuation gets none.
    """
    dims, seed = whole_number("dims", dims, most=1_000), whole_number("seed", seed, 0)
    if window is None:
        window = min(2, max(corpus.offsets)) if isinstance(corpus, NeighborCounts) else 2
    window = whole_number("window", window, most=MAX_WINDOW)
    counts = _counts(corpus, min_count, max_words, window)
    frequencies, words = counts.frequencies.to_numpy(), np.flatnonzero(are_words(counts.words))
    targets = words[lexicon(frequencies[words], min_count, max_words, counts.corpus)]
    check_size(len(targets), dims)
    common = np.argsort(-frequencies, kind="stable")[: np.clip(sum(frequencies >= 5), 300, COMMON)]
    rng, matrix = np.random.default_rng(seed), np.empty((len(targets), dims), np.float32)

    with serial_blas(), reporting("Making vectors", unit="word") as report:
        contexts = np.argsort(-counts.context_frequencies.to_numpy(), kind="stable")[:CONTEXTS]
        offsets = [side * d for d in range(1, window + 1) for side in (-1, 1)]
        damped = {offset: _damped(counts[offset], contexts) for offset in offsets}
        describe = _first_order(damped, common, frequencies[common], dims, rng)
        if second_order:
            rows = counts.frequencies.index.get_indexer(counts.context_frequencies.index[contexts])
            describe = _second_order(describe, damped, common, rows, rng)
        if sharpen and len(common) > 4 * PEERS:
            describe = _sharpened(describe, common[:ANCHORS])
        for part in blocks(len(targets), 16_384):
            matrix[part] = _in_blocks(describe, targets[part])
            report(part.stop, len(targets))

    counted = sum(np.diff(side.indptr)[targets] for side in damped.values()) > 0
    parameters = {
        "method": "spectral_vectors",
        "min_count": max(int(min_count), counts.parameters.get("min_count", 1)),
        "max_words": max_words and int(max_words),
        "punctuation": counts.parameters.get("punctuation"),
        "dims": dims,
        "window": window,
        "second_order": bool(second_order),
        "sharpen": bool(sharpen),
        "seed": seed,
    }
    kept = counts.frequencies.iloc[targets]
    return counted_vectors(kept, matrix, np.asarray(counted), counts.corpus, parameters)


def _counts(
    corpus: Corpus | NeighborCounts, min_count: int, max_words: int | None, window: int
) -> NeighborCounts:
    """Count every token that is a target or a context."""
    if isinstance(corpus, NeighborCounts):
        return corpus
    needed = None
    if isinstance(corpus, Corpus):
        targets = lexicon(corpus.type_counts[corpus.is_word], min_count, max_words, corpus.name)
        needed = max(CONTEXTS, len(targets) + int((~corpus.is_word).sum()))
    return count_neighbors(corpus, 1, max_words=needed, window=window, punctuation=True, edges=True)


def _damped(counts: sparse.sparray, contexts: np.ndarray) -> sparse.csr_array:
    """Make which neighbors a word has matter more than how often, and common ones a little less."""
    matrix = counts[:, contexts].tocsr()
    totals = np.maximum(1, matrix.sum(axis=0)).astype(np.float32)
    matrix.data = np.power(matrix.data, Q["pw"], dtype=np.float32)
    matrix.data *= (totals ** Q["col"])[matrix.indices]
    return matrix


def _weight(offset: int) -> float:
    return Q["w2"] ** (abs(offset) - 1)


def _first_order(
    damped: dict[int, sparse.csr_array],
    common: np.ndarray,
    frequencies: np.ndarray,
    dims: int,
    rng: np.random.Generator,
) -> Describe:
    """Describe words by which neighbors they have."""

    def features(rows: np.ndarray) -> sparse.csr_array:
        sides = [side[rows] for side in damped.values()]
        for offset, side in zip(damped, sides, strict=True):
            lengths = np.sqrt(side.power(2).sum(axis=1))
            side.data *= _weight(offset) / np.repeat(lengths, np.diff(side.indptr))
        return sparse.hstack(sides, format="csr")

    trust = sparse.diags_array(frequencies.astype(np.float32) ** Q["ww"])
    axes = _main_directions(trust @ features(common), dims, rng)
    return lambda rows: unit_rows(features(rows) @ axes)


def _second_order(
    first: Describe,
    damped: dict[int, sparse.csr_array],
    common: np.ndarray,
    context_rows: np.ndarray,
    rng: np.random.Generator,
) -> Describe:
    """Add, for each offset, the neighbors' mean vector and how they divide among kinds of token."""
    typical = first(common)
    center, dims = Q["cen"] * typical.mean(axis=0), typical.shape[1]
    neighbors = unit_rows(_in_blocks(first, context_rows) - center)
    kinds = np.exp(Q["temp"] * neighbors @ _centroids(unit_rows(typical - center), rng).T)
    traits = np.hstack([neighbors, kinds / kinds.sum(axis=1, keepdims=True)])
    traits[context_rows < 0] = 0  # A context that is not among the words has no vector.
    rarity = {o: (side.sum(axis=0) @ traits[:, dims:] + 1e-6) ** -0.25 for o, side in damped.items()}

    def features(rows: np.ndarray) -> np.ndarray:
        means, shares = [], []
        for offset, side in damped.items():
            total = side[rows] @ traits
            means.append(_weight(offset) * unit_rows(total[:, :dims]))
            shares.append(_weight(offset) * unit_rows(np.sqrt(total[:, dims:]) * rarity[offset]))
        return np.hstack(
            [first(rows), Q["second"] * unit_rows(np.hstack(means)), Q["cls"] * unit_rows(np.hstack(shares))]
        )

    axes = _main_directions(_in_blocks(features, common), dims, rng)
    return lambda rows: unit_rows(features(rows) @ axes)


def _sharpened(describe: Describe, anchor_rows: np.ndarray) -> Describe:
    """Shrink the directions in which similar words differ, then draw each toward its peers."""
    anchors = _in_blocks(describe, anchor_rows)
    center, number = Q["ctr"] * anchors.mean(axis=0), np.arange(len(anchors))
    anchors = unit_rows(anchors - center)
    peers = _peers(anchors @ anchors.T, number)
    differences = (anchors[:, None] - anchors[peers]).reshape(-1, anchors.shape[1])
    noise, directions = np.linalg.eigh(differences.T @ differences)
    stretch = directions * (noise + noise.mean() / 2 + 1e-6) ** -Q["wh"]
    anchors = unit_rows(anchors @ stretch)

    # An anchor that is close to everything would gather all words, so it is handicapped.
    similarity = anchors @ anchors.T
    handicap = Q["hub"] * np.take_along_axis(similarity, _peers(similarity, number), 1).mean(axis=1)
    by_rank = np.arange(1, PEERS + 1, dtype=np.float32) ** -Q["rk"]
    by_rank /= by_rank.sum()
    links = np.zeros_like(similarity)
    np.put_along_axis(links, _peers(similarity - handicap, number), by_rank, 1)
    links += Q["sym"] * links.T
    links /= links.sum(axis=1, keepdims=True)
    # Each anchor is itself drawn toward its peers, where they come to rest.
    drawn = np.linalg.solve(np.eye(len(links)) - PULL * links, (1 - PULL) * anchors)
    anchor_of = dict(zip(anchor_rows.tolist(), number, strict=True))

    def sharpened(rows: np.ndarray) -> np.ndarray:
        own = unit_rows((describe(rows) - center) @ stretch)
        peers = _peers(own @ anchors.T - handicap)
        vectors = (1 - PULL) * own + PULL * (by_rank @ drawn[peers])
        for i in np.flatnonzero(np.isin(rows, anchor_rows)):
            vectors[i] = drawn[anchor_of[rows[i]]]
        return unit_rows(vectors - Q["ctr"] * drawn.mean(axis=0))

    return sharpened


def _peers(similarity: np.ndarray, barred: np.ndarray | None = None) -> np.ndarray:
    """Index the highest `PEERS` columns of each row, highest first, leaving out `barred`."""
    order = -similarity
    if barred is not None:
        order[np.arange(len(order)), barred] = np.inf
    best = np.argpartition(order, PEERS, axis=1)[:, :PEERS]
    return np.take_along_axis(best, np.take_along_axis(order, best, 1).argsort(axis=1), 1)


def _main_directions(
    features: np.ndarray | sparse.csr_array, dims: int, rng: np.random.Generator
) -> np.ndarray:
    """Find the first right singular vectors, shaped (features, dims); zeros beyond the rank.

    This is a randomized SVD that orthogonalizes only the short side. scikit-learn's does the long
    one too, which here would take most of the time.
    """
    basis = rng.standard_normal((features.shape[0], dims + 24), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(features @ (features.T @ basis))[0]
    small = features.T @ basis
    squares, turn = np.linalg.eigh((small.T @ small).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1][:dims]
    scaled = np.zeros((len(turn), dims), np.float32)
    scaled[:, : len(kept)] = turn[:, kept] / np.sqrt(squares[kept])
    return small @ scaled


def _centroids(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cluster unit vectors by direction (spherical k-means)."""
    centers = points[rng.permutation(len(points))[:KINDS]]
    for _ in range(8):
        members = (points @ centers.T).argmax(axis=1) == np.arange(len(centers))[:, None]
        centers = unit_rows(members @ points + 1e-3 * centers)
    return centers


def _in_blocks(describe: Describe, rows: np.ndarray) -> np.ndarray:
    """Describe many rows on all cores. The blocks are fixed, so the result is too."""
    return np.vstack(spread(describe, [rows[i : i + 1_024] for i in range(0, len(rows), 1_024)]))
