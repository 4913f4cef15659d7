"""The neighbors of words in two corpora, in terms that suit both."""

import numpy as np
import pandas as pd
from scipy import sparse

from ctm.analysis.texts import Texts, texts_of
from ctm.corpus import Corpus

PAUSE, OTHER = "#", "…"  # Neither can be a word.
NEIGHBORS = 300


class Pair:
    """Two corpora cut into `texts`, and a number for each of the `frames`, such as `the _`.

    Only the 300 words that are in most texts count as themselves, and any other neighbor is `…`: a
    name from one book tells nothing of how the word beside it is used. That choice must be blind to
    which corpus a text is from, or it would make a difference of its own.

    Punctuation and the edges of segments are all `#`, as editions and file formats differ in them.
    Where one corpus has "Mr." and the other "Mr", the stop is skipped.
    """

    def __init__(self, first: Corpus, second: Corpus) -> None:
        self.corpora = first, second
        smaller = min(first.word_count, second.word_count)
        self.texts = texts_of(first, smaller), texts_of(second, smaller)
        spread = pd.concat(map(_spread, self.corpora, self.texts)).groupby(level=0).sum()
        widest = spread.nlargest(NEIGHBORS, ["texts", "count"]).index
        self._neighbors = pd.Index([PAUSE, OTHER, *widest])
        self.frames = np.array([*(self._neighbors + " _"), *("_ " + self._neighbors)], object)
        gap = (_stopped(first) - _stopped(second)).abs()
        self._abbreviations = gap.index[gap > 0.9]

    def frames_at(self, side: int, places: np.ndarray) -> np.ndarray:
        """Give the frames at some positions of corpus 0 or 1: the left ones, and the right ones."""
        corpus = self.corpora[side]
        known, codes = self._neighbors.get_indexer(corpus.types), corpus.type_codes()
        kinds = np.where(corpus.is_word, np.maximum(known, 1), 0).astype(np.int16)
        left, right = np.roll(kinds[codes], 1), np.roll(kinds[codes], -1)
        left[corpus.bounds[:-1]] = right[corpus.bounds[1:] - 1] = 0
        stops = _stops(corpus)
        stops = stops[pd.Index(corpus.types).isin(self._abbreviations)[codes[stops - 1]]]
        right[stops - 1], left[stops + 1] = right[stops], left[stops]
        return np.stack([left[places], right[places] + len(self._neighbors)])

    def count(self, words: pd.Index) -> sparse.csr_array:
        """Count the frames of `words`. A word's row has all the frames of each text in turn."""
        parts = []
        for side, (corpus, texts) in enumerate(zip(self.corpora, self.texts, strict=True)):
            rows = words.get_indexer(corpus.types).astype(np.int32)[corpus.type_codes()]
            places = np.flatnonzero(rows >= 0)
            starts = texts.of_token[places].astype(np.int32) * len(self.frames)
            cells = np.tile(rows[places], 2), (starts + self.frames_at(side, places)).ravel()
            shape = len(words), texts.count * len(self.frames)
            parts.append(sparse.csr_array((np.ones(2 * len(places), np.int32), cells), shape))
        return sparse.hstack(parts, format="csr")


def _spread(corpus: Corpus, texts: Texts) -> pd.DataFrame:
    """Give by word the texts that have it, and its count."""
    seen = np.zeros((texts.count, len(corpus.types)), bool)
    seen[texts.of_token, corpus.type_codes()] = True
    table = pd.DataFrame({"texts": seen.sum(axis=0), "count": corpus.type_counts}, corpus.types)
    return table[corpus.is_word]


def _stops(corpus: Corpus) -> np.ndarray:
    """Give the positions of the full stops that are inside a segment."""
    stops = np.flatnonzero((corpus.types == ".")[corpus.type_codes()])
    return stops[~np.isin(stops, corpus.bounds) & ~np.isin(stops + 1, corpus.bounds)]


def _stopped(corpus: Corpus) -> pd.Series:
    """Give by word the share of its occurrences that such a stop follows, if it has a few."""
    before = np.bincount(corpus.type_codes()[_stops(corpus) - 1], minlength=len(corpus.types))
    return pd.Series(before / corpus.type_counts, corpus.types)[corpus.type_counts >= 5]
