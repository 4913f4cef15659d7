"""A vector for any occurrence of a word: its own, joined to those of the tokens around it."""

import numpy as np

from ctm._util import unit_rows
from ctm.corpus import Corpus, frequency_series
from ctm.vectors.indexing import EDGE
from ctm.vectors.origin import Spectral
from ctm.vectors.spectral import described

DIMS = 80
# By offset, how many main directions of that token's vector are kept, and their weight. More
# weight on the neighbors parts the roles better, and the word classes less well.
WINDOW = {-2: (12, 0.12), -1: (32, 0.4), 0: (56, 1.0), 1: (32, 0.4), 2: (12, 0.12)}


class OccurrenceVectors:
    """Holds vectors by type, and makes those of a few occurrences at a time."""

    def __init__(self, corpus: Corpus, spelling: bool, seed: int) -> None:
        self._corpus, self._edge = corpus, len(corpus.types)
        counts = np.append(corpus.type_counts, len(corpus.segments))
        order = np.argsort(-counts, kind="stable")
        tokens = frequency_series(np.append(corpus.types, EDGE)[order], counts[order])
        # Sharpening would merge the function words, which say most about their neighbors' roles.
        steps = {"second_order": True, "sharpen": False, "spelling": spelling}
        method = Spectral(1, None, True, DIMS, window=2, seed=seed, **steps)
        matrix, self.origin = described(corpus, tokens, method)

        # The main directions of the running text, with the weaker ones brought up a little.
        weights = counts[order].astype(np.float32) ** 0.75
        matrix -= weights @ matrix / weights.sum()
        spread, axes = np.linalg.eigh((matrix.T * weights) @ matrix)
        axes *= np.maximum(spread, 1e-3 * spread[-1] + 1e-9) ** -0.2
        self._by_type = (matrix @ axes[:, ::-1])[np.argsort(order)]

    def at(self, places: np.ndarray) -> np.ndarray:
        """Give the vectors of the tokens at some positions. Beyond a segment there is its edge."""
        corpus, parts = self._corpus, []
        segment = np.searchsorted(corpus.bounds, places, side="right")
        start, stop = corpus.bounds[segment - 1], corpus.bounds[segment]
        for offset, (dims, weight) in WINDOW.items():
            there = places + offset
            inside = (there >= start) & (there < stop)
            types = np.full(len(places), self._edge)
            types[inside] = corpus.type_codes(there[inside])
            parts.append(weight * unit_rows(self._by_type[types, :dims]))
        return np.hstack(parts)
