"""Tighten the groups of similar words, so that a flat map can keep them in one piece."""

import numpy as np

from ctm._util.arrays import unit_rows
from ctm.vectors.describing import Block, Describe

PEERS = 12  # The most similar anchors of a word.
PULL = 0.7  # How far a word is drawn toward its peers.
_BY_RANK = 1 / np.arange(1, PEERS + 1, dtype=np.float32)
_BY_RANK /= _BY_RANK.sum()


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
