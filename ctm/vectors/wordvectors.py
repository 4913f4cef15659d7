"""Words with a vector each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ctm._util.arrays import frozen
from ctm._util.checks import whole_number
from ctm._util.display import Summarized, first_few, settings
from ctm.corpus.corpus import frequency_series
from ctm.corpus.spelling import find_word

MAX_CELLS = 1_000_000_000  # Words times dimensions: 4 GB.


@dataclass(frozen=True, eq=False, repr=False, init=False)
class WordVectors(Summarized):
    """Words with a vector each.

    Parameters
    ----------
    words : iterable of str
    matrix : array, shape (words, dims)
        Finite numbers. It is copied, unless it is read-only and owns its memory.
    frequencies : array, optional
        Each word's occurrences in the corpus; 1 for all if left out.
    corpus : str, optional
        The name of the corpus.
    parameters : dict, optional
        The `method` (a function's name) and its arguments.
    dropped : iterable of str, optional
        Words of the lexicon that got no vector, because they had no counted neighbor.
    """

    words: tuple[str, ...]
    matrix: np.ndarray
    corpus: str
    parameters: Mapping[str, Any]
    dropped: tuple[str, ...]
    _counts: np.ndarray

    def __init__(
        self,
        words: Iterable[str],
        matrix: ArrayLike,
        frequencies: ArrayLike | None = None,
        corpus: str = "unnamed corpus",
        parameters: Mapping[str, Any] | None = None,
        dropped: Iterable[str] = (),
    ) -> None:
        words = tuple(map(str, words))
        counts = np.ones(len(words), np.int64) if frequencies is None else np.array(frequencies)
        if counts.shape != (len(words),):
            raise ValueError(f"{len(words):,} words need as many frequencies, not {counts.size:,}.")
        vars(self).update(
            words=words,
            matrix=_checked(words, np.asarray(matrix)),
            corpus=corpus,
            parameters=dict(parameters or {}),
            dropped=tuple(dropped),
            _counts=frozen(counts),
        )

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._row_of

    def __getitem__(self, word: str) -> np.ndarray:
        """Give the vector of `word`."""
        return self.matrix[self.rows([word])[0]]

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def _frequencies(self) -> pd.Series:
        return frequency_series(self.words, self._counts)

    @property
    def frequencies(self) -> pd.Series:
        """Occurrences in the corpus, by word."""
        return self._frequencies.copy()

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """Find the row of each word. An unknown word is an error that offers close matches."""
        remedy = "If it is rare, lower min_count or keep more words with top()."
        words = [words] if isinstance(words, str) else words
        row_of = self._row_of
        return np.array([row_of[find_word(word, row_of, remedy)] for word in words], dtype=int)

    def top(self, n: int) -> "WordVectors":
        """Keep the `n` commonest words."""
        return self._taking(np.argsort(-self._counts, kind="stable")[: whole_number("n", n)])

    def select(self, words: Iterable[str]) -> "WordVectors":
        """Keep the given words, in the given order."""
        return self._taking(pd.unique(self.rows(words)))

    def _taking(self, rows: np.ndarray) -> "WordVectors":
        words, matrix = [self.words[row] for row in rows], frozen(self.matrix[rows])
        about = self.corpus, self.parameters, self.dropped
        return WordVectors(words, matrix, self._counts[rows], *about)

    @cached_property
    def _lengths(self) -> np.ndarray:
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix, dtype=np.float64))
        return np.where(lengths > 0, lengths, 1)

    def most_similar(self, word: str, n: int = 10) -> pd.Series:
        """Rank the `n` other words whose vectors have the highest cosine with that of `word`."""
        row = self.rows([word])[0]
        direction = (self.matrix[row] / self._lengths[row]).astype(self.matrix.dtype)
        cosines = np.clip(self.matrix @ direction / self._lengths, -1, 1)
        similar = pd.Series(cosines, index=self._frequencies.index, name="similarity")
        return similar[np.arange(len(self)) != row].nlargest(whole_number("n", n))

    def to_frame(self) -> pd.DataFrame:
        """Give the vectors as a table, a row per word."""
        return pd.DataFrame(self.matrix, index=self._frequencies.index, copy=True)

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        dropped = f"{len(self.dropped):,} with no counted neighbor ({first_few(self.dropped, 5)})"
        return f"Word vectors: {len(self):,} words in {self.matrix.shape[1]:,} dimensions", {
            "corpus": self.corpus,
            "parameters": settings(self.parameters),
            "words": first_few(self.words),
            "left without a vector": dropped if self.dropped else "",
        }


def check_size(words: int, dims: int) -> None:
    """Refuse, before making them, vectors that would not fit in memory."""
    if words * dims > MAX_CELLS:
        raise ValueError(
            f"{words:,} vectors of {dims:,} dimensions are too large for memory (the limit is "
            f"{MAX_CELLS:,} numbers). Raise min_count, set max_words, or lower dims."
        )


def _checked(words: tuple[str, ...], matrix: np.ndarray) -> np.ndarray:
    """Return `matrix` as read-only floats, if it can be the vectors of `words`."""
    if not words:
        raise ValueError("There are no words. Give at least one, with its vector.")
    if matrix.ndim != 2 or len(matrix) != len(words) or not matrix.size:
        raise ValueError(
            f"{len(words):,} words need a matrix with a row each, not one shaped {matrix.shape}."
        )
    if len(set(words)) < len(words):
        raise ValueError(f"{Counter(words).most_common(1)[0][0]!r} has two vectors. Keep one.")
    dtype = np.float32 if matrix.dtype == np.float32 else np.float64
    shared = matrix.flags.writeable or not matrix.flags.owndata
    matrix = np.array(matrix, dtype, order="C", copy=shared or None)
    if not (np.abs([matrix.min(), matrix.max()]) < 1e30).all():
        word = words[(np.abs(matrix) < 1e30).all(axis=1).argmin()]
        raise ValueError(
            f"The vector of {word!r} is not finite: it has a missing, infinite or vast value. "
            "Fill it in, or leave the word out."
        )
    return frozen(matrix)
