"""The steps of spectral vectors: which neighbors a word has, what they are like, and sharpening.

The weights were chosen on Grimm, the children's tales and People's Daily, with five smaller corpora
as a guard. The scores are flat around them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from ctm._util import spread, unit_rows

KINDS = 80  # Clusters of tokens, for saying what kinds of neighbor a word has.
FALLOFF = 0.4  # The weight of each position, relative to the one nearer the word.

Block = dict[int, sparse.csr_array]  # Some words' damped counts, by offset.
Describe = Callable[[Block], np.ndarray]  # Gives each a unit vector; zeros if it has no neighbor.
PEERS = 12  # The most similar anchors of a word.
PULL = 0.7  # How far a word is drawn toward its peers.
_BY_RANK = 1 / np.arange(1, PEERS + 1, dtype=np.float32)
_BY_RANK /= _BY_RANK.sum()


@dataclass(frozen=True)
class Neighbors:
    """Counts of words by contexts for each offset, and how common each context is."""

    sides: dict[int, sparse.csr_array]
    frequencies: np.ndarray

    def __len__(self) -> int:
        return self.sides[1].shape[0]

    def damped(self, rows: np.ndarray) -> Block:
        """Let which neighbors a word has matter more than how often, and common ones a bit less."""
        block = {offset: side[rows] for offset, side in self.sides.items()}
        weights = self.frequencies.astype(np.float32) ** -0.06
        for side in block.values():
            side.data = np.power(side.data, 0.22, dtype=np.float32) * weights[side.indices]
        return block


def in_blocks(describe: Describe, neighbors: Neighbors, rows: np.ndarray) -> np.ndarray:
    """Describe many rows on all cores. The blocks are fixed, so the result is too."""
    n = 1 + len(rows) // 512  # Every nth row, because the first have far more neighbors.
    found = spread(lambda i: describe(neighbors.damped(rows[i::n])), range(n))
    vectors = np.empty((len(rows), found[0].shape[1]), np.float32)
    for i, some in enumerate(found):
        vectors[i::n] = some
    return vectors


def first_order(
    neighbors: Neighbors, common: np.ndarray, dims: int, rng: np.random.Generator
) -> Describe:
    """Describe words by which neighbors they have: a truncated SVD of the damped counts."""

    def scales(block: Block) -> list[np.ndarray]:
        """Give the factors that bring each offset's rows to that offset's weight."""
        lengths = {offset: np.sqrt(side.power(2).sum(axis=1)) for offset, side in block.items()}
        return [_weight(offset) / np.maximum(lengths[offset], 1e-6) for offset in block]

    fitted = neighbors.damped(common)
    for side, scale in zip(fitted.values(), scales(fitted), strict=True):
        side.data *= np.repeat(scale, np.diff(side.indptr))
    axes = _main_directions(list(fitted.values()), dims, rng)

    def describe(block: Block) -> np.ndarray:
        terms = zip(block.values(), scales(block), axes, strict=True)
        return unit_rows(np.sum([scale[:, None] * (side @ a) for side, scale, a in terms], axis=0))

    return describe


def with_second_order(
    first: Describe,
    weight: float,
    known: Callable[[np.ndarray], np.ndarray],
    neighbors: Neighbors,
    common: np.ndarray,
    context_rows: np.ndarray,
    rng: np.random.Generator,
) -> Describe:
    """Add, for each offset, the neighbors' mean vector and how they divide among kinds of token.

    So two words can be alike though they never share a neighbor. `weight` is that of `first`.
    `known` gives the tokens in some rows their vectors so far, and `context_rows` each context's
    own row, or -1 if it has none.
    """
    typical = known(common)
    center, dims = 0.6 * typical.mean(axis=0), typical.shape[1]
    contexts = unit_rows(known(context_rows) - center)
    kinds = np.exp(13 * contexts @ _centroids(unit_rows(typical - center), rng).T)
    traits = np.hstack([contexts, kinds / kinds.sum(axis=1, keepdims=True)])
    traits[context_rows < 0] = 0
    rarity = (np.sqrt(neighbors.frequencies, dtype=np.float32) @ traits[:, dims:] + 1e-6) ** -0.25

    def features(block: Block) -> np.ndarray:
        means, shares = [], []
        for offset, side in block.items():
            total = side @ traits
            means.append(_weight(offset) * unit_rows(total[:, :dims]))
            shares.append(_weight(offset) * unit_rows(np.sqrt(total[:, dims:]) * rarity))
        parts = [
            weight * first(block),
            unit_rows(np.hstack(means)),
            0.85 * unit_rows(np.hstack(shares)),
        ]
        return np.hstack(parts)

    [axes] = _main_directions([in_blocks(features, neighbors, common)], dims, rng)
    return lambda block: unit_rows(features(block) @ axes)


def _weight(offset: int) -> float:
    return FALLOFF ** (abs(offset) - 1)


def _main_directions(
    tables: list[np.ndarray | sparse.csr_array], dims: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Find the first right singular vectors of tables set side by side; zeros beyond the rank.

    This is a randomized SVD that orthogonalizes only the short side. scikit-learn's does the long
    one too, which here would take most of the time.
    """
    basis = rng.standard_normal((tables[0].shape[0], dims + 24), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(np.sum(spread(partial(_there_and_back, basis), tables), axis=0))[0]
    small = [table.T @ basis for table in tables]
    squares, turn = np.linalg.eigh(np.sum([part.T @ part for part in small], 0, np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1][:dims]
    scaled = np.zeros((len(turn), dims), np.float32)
    scaled[:, : len(kept)] = turn[:, kept] / np.sqrt(squares[kept])
    return [part @ scaled for part in small]


def _there_and_back(basis: np.ndarray, table: np.ndarray | sparse.csr_array) -> np.ndarray:
    return table @ (table.T @ basis)


def _centroids(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cluster unit vectors by direction (spherical k-means)."""
    centers = points[rng.permutation(len(points))[:KINDS]]
    for _ in range(8):
        members = (points @ centers.T).argmax(axis=1) == np.arange(len(centers))[:, None]
        centers = unit_rows(members.astype(np.float32) @ points + 1e-3 * centers)
    return centers


def sharpened(describe: Describe, anchors: np.ndarray) -> Describe:
    """Shrink the directions in which similar words differ, then draw each word toward its peers.

    `anchors` are the vectors of the commonest tokens, among which a word finds its peers.
    """
    anchors = anchors[anchors.any(axis=1)]
    if len(anchors) < 4 * PEERS:  # So few that a word's peers would not be like it.
        return describe
    center = anchors.mean(axis=0)
    anchors = unit_rows(anchors - center)
    differences = (anchors[:, None] - anchors[_peers(anchors @ anchors.T)]).reshape(-1, len(center))
    noise, directions = np.linalg.eigh(differences.T @ differences)
    stretch = directions * (noise + noise.mean() / 2 + 1e-6) ** -0.5
    anchors = unit_rows(anchors @ stretch)

    # An anchor that is close to everything would gather all words, so it has a handicap.
    similarity = anchors @ anchors.T
    handicap = 0.6 * np.take_along_axis(similarity, _peers(similarity), 1).mean(axis=1)
    links = np.zeros_like(similarity)
    np.put_along_axis(links, _peers(similarity, handicap), _BY_RANK, 1)
    # The anchors are drawn toward one another too. This is where they come to rest.
    rest = np.linalg.solve(
        np.eye(len(links), dtype=np.float32) - PULL * links, (1 - PULL) * anchors
    )

    def drawn(block: Block) -> np.ndarray:
        plain = describe(block)
        own = unit_rows((plain - center) @ stretch)
        peers = _BY_RANK @ rest[_peers(own @ anchors.T, handicap)]
        return unit_rows((1 - PULL) * own + PULL * peers) * plain.any(axis=1, keepdims=True)

    return drawn


def _peers(similarity: np.ndarray, handicap: np.ndarray | float = 0) -> np.ndarray:
    """Index each row's most similar anchors, best first. A word is not its own peer."""
    order = handicap - similarity
    rows, closest = np.arange(len(order)), similarity.argmax(axis=1)
    itself = similarity[rows, closest] > 0.9999
    order[rows[itself], closest[itself]] = np.inf
    best = np.argpartition(order, PEERS, axis=1)[:, :PEERS]
    return np.take_along_axis(best, np.take_along_axis(order, best, 1).argsort(axis=1), 1)
