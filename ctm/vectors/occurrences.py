"""A vector for any occurrence of a word: its own, joined to those of the tokens around it.

A common word's own vector is an average over its uses, and far from every other. Left so, all its
occurrences would share a few nodes. So each is first drawn toward the words that could stand in
its place: *that* toward *the* before a noun, and toward *it* before a verb.
"""

import numpy as np

from ctm._util import Report, unit_rows
from ctm.corpus import Corpus, frequency_series
from ctm.vectors.indexing import EDGE
from ctm.vectors.origin import Spectral
from ctm.vectors.spectral import described

DIMS, OWN_DIMS = 80, 56
# By offset, how many main directions of that token's vector are kept, and their weight. More
# weight parts the roles better, and the word classes less well.
WINDOW = {-2: (12, 0.1), -1: (32, 0.4), 1: (32, 0.4), 2: (12, 0.1)}
SUBSTITUTES = 400  # The commonest words.
LIKENESS, FIT = 4, 7  # How much it counts that a substitute is like the word, and fits its context.
COMMON = 1 / 500  # A word with this share of the text is drawn half as far as any.


class OccurrenceVectors:
    """Holds vectors by type, and makes those of a few occurrences at a time.

    What a context predicts of its word is learned from the positions in `sample`.
    """

    def __init__(
        self,
        corpus: Corpus,
        sample: np.ndarray,
        spelling: bool,
        seed: int,
        progress: bool | Report = True,
    ) -> None:
        counts = np.append(corpus.type_counts, len(corpus.segments))  # The last is the edge's.
        order = np.argsort(-counts, kind="stable")
        tokens = frequency_series(np.append(corpus.types, EDGE)[order], counts[order])
        # Sharpening would merge the function words, which say most about their neighbors' roles.
        steps = {"second_order": True, "sharpen": False, "spelling": spelling}
        method = Spectral(1, None, True, DIMS, window=2, seed=seed, **steps)
        matrix, self.origin = described(corpus, tokens, method, progress)
        by_type = _on_main_directions(matrix[np.argsort(order)], counts)

        self._corpus, self._own = corpus, unit_rows(by_type[:, :OWN_DIMS])
        self._around = {d: weight * unit_rows(by_type[:, :n]) for d, (n, weight) in WINDOW.items()}
        self._substitutes = self._own[corpus.ranked()[:SUBSTITUTES]]
        self._pull = (0.9 * counts / (counts + COMMON * counts.sum())).astype(np.float32)
        contexts, words = self._contexts(sample), self._own[corpus.type_codes(sample)]
        ridge = contexts.T @ contexts + np.eye(contexts.shape[1], dtype=np.float32)
        self._prediction = np.linalg.solve(ridge, contexts.T @ words)

    def at(self, places: np.ndarray) -> np.ndarray:
        """Give the vectors of the tokens at some positions."""
        types, contexts = self._corpus.type_codes(places), self._contexts(places)
        own, predicted = self._own[types], unit_rows(contexts @ self._prediction)
        odds = np.exp((LIKENESS * own + FIT * predicted) @ self._substitutes.T)
        drawn = own + self._pull[types, None] * unit_rows(odds @ self._substitutes)
        # Rounded, as a product's last digit varies by row, and could part identical phrases.
        return np.hstack([unit_rows(drawn).round(3), contexts])

    def _contexts(self, places: np.ndarray) -> np.ndarray:
        """Join the vectors of the tokens around each place. Beyond a segment there is its edge."""
        corpus, parts = self._corpus, []
        segment = np.searchsorted(corpus.bounds, places, side="right")
        start, stop = corpus.bounds[segment - 1], corpus.bounds[segment]
        for offset, vectors in self._around.items():
            there = places + offset
            inside = (there >= start) & (there < stop)
            types = np.full(len(places), len(corpus.types))
            types[inside] = corpus.type_codes(there[inside])
            parts.append(vectors[types])
        return np.hstack(parts)


def _on_main_directions(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Turn to the principal axes of the running text, and bring the weaker ones up a little."""
    weights = counts.astype(np.float32) ** 0.75
    centered = vectors - weights @ vectors / weights.sum()
    variances, axes = np.linalg.eigh((centered.T * weights) @ centered)
    axes *= np.maximum(variances, 1e-3 * variances[-1] + 1e-9) ** -0.2
    return centered @ axes[:, ::-1]
