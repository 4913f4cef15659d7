"""Words with a vector each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ctm._util import Summarized, as_list, as_typed, first_few, frozen, whole_number
from ctm.corpus import Corpus, Lookup, frequency_series
from ctm.vectors.indexing import NO_NEIGHBORS
from ctm.vectors.origin import VectorOrigin, read_method

MAX_CELLS = 1_000_000_000  # Words times dimensions: 4 GB.


@dataclass(frozen=True, eq=False, repr=False, init=False)
class WordVectors(Summarized):
    """Words with a vector each.

    `matrix` has a row of finite numbers for each word. It is copied, unless it is read-only and
    owns its memory. Left out, all `frequencies` are 1. `corpus` is a name, `parameters` holds the
    `method` (a function's name) and its arguments, and `dropped` lists the words of the lexicon
    that had no counted neighbor.

    This package's methods set `origin`. To a map of their vectors, any without it are another
    tool's.
    """

    words: tuple[str, ...]
    matrix: np.ndarray
    corpus: str
    parameters: Mapping[str, Any]
    dropped: tuple[str, ...]
    origin: VectorOrigin
    _counts: np.ndarray
    code: str | None = field(default=None, compare=False)  # What reads them again from a file.

    def __init__(
        self,
        words: Iterable[str],
        matrix: ArrayLike,
        frequencies: ArrayLike | None = None,
        corpus: str = "unnamed corpus",
        parameters: Mapping[str, Any] | None = None,
        dropped: Iterable[str] = (),
        origin: VectorOrigin | None = None,
    ) -> None:
        words, parameters = tuple(map(str, words)), dict(parameters or {})
        counts = np.ones(len(words), np.int64) if frequencies is None else np.array(frequencies)
        if counts.shape != (len(words),):
            raise ValueError(f"{len(words):,} words need as many frequencies, not {counts.size:,}.")
        vars(self).update(
            words=words,
            matrix=_checked(words, np.asarray(matrix)),
            corpus=corpus,
            parameters=parameters,
            dropped=tuple(dropped),
            origin=replace(origin or VectorOrigin(), method=read_method(parameters)),
            _counts=frozen(counts),
        )

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.lookup.exact

    def __getitem__(self, word: str) -> np.ndarray:
        """Give the vector of `word`."""
        return self.matrix[self.rows([word])[0]]

    @cached_property
    def lookup(self) -> Lookup:
        """Finds a word, however it is typed: ``vectors.lookup.get("King")``."""
        return Lookup(self.words)

    @cached_property
    def _frequencies(self) -> pd.Series:
        return frequency_series(self.words, self._counts)

    @property
    def frequencies(self) -> pd.Series:
        """Occurrences in the corpus, by word."""
        return self._frequencies.copy()

    @property
    def have_frequencies(self) -> bool:
        """Whether the frequencies are real, and not the 1 that vectors from elsewhere get."""
        return self.origin.method is not None or bool((self._counts != 1).any())

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """Find the row of each word. An unknown word is an error that offers close matches."""
        words = as_list(words)
        rows = self.lookup.rows(words)
        if (rows < 0).any():
            missing = words[rows.argmin()]
            if Lookup(self.dropped).get(missing):
                raise ValueError(f"{missing!r} has no vector, as it has {self.origin.why_dropped}.")
            self.lookup.find(missing, "If it is rare, lower min_count or keep more with top().")
        return rows

    def top(self, n: int) -> "WordVectors":
        """Keep the `n` commonest words."""
        rows = np.argsort(-self._counts, kind="stable")[: whole_number("n", n)]
        return self._taking(rows, self.origin)

    def select(self, words: Iterable[str]) -> "WordVectors":
        """Keep the given words, in the given order."""
        return self._taking(pd.unique(self.rows(words)), replace(self.origin, chosen=True))

    def within(self, corpus: Corpus) -> "WordVectors":
        """Keep the words that `corpus` has, with its spelling and frequencies, commonest first."""
        frequencies = corpus.frequencies
        rows = self.lookup.rows(frequencies.index.tolist())
        if (rows < 0).all():
            raise ValueError(
                f"No word of {corpus.name} has a vector. Check that the two belong together."
            )
        found, about = frequencies[rows >= 0], (self.corpus, self.parameters, self.dropped)
        origin = replace(self.origin, chosen=True)
        return WordVectors(
            found.index.tolist(), self.matrix[rows[rows >= 0]], found, *about, origin
        )

    def _taking(self, rows: np.ndarray, origin: VectorOrigin) -> "WordVectors":
        words, matrix = [self.words[row] for row in rows], frozen(self.matrix[rows])
        about = self.corpus, self.parameters, self.dropped, origin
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
        dropped = (
            f"{len(self.dropped):,} with {self.origin.why_dropped} ({first_few(self.dropped, 5)})"
        )
        return f"Word vectors: {len(self):,} words in {self.matrix.shape[1]:,} dimensions", {
            "corpus": self.corpus,
            "parameters": as_typed(self.parameters),
            "words": first_few(self.words),
            "left without a vector": dropped if self.dropped else "",
        }


def labeled(
    matrix: np.ndarray,
    lexicon: pd.Series,
    corpus: str,
    origin: VectorOrigin,
    rows: np.ndarray | slice = slice(None),
) -> WordVectors:
    """Make vectors for some `rows` of `lexicon`. A word with no row, or zeros, is dropped."""
    counted = matrix.any(axis=1)
    if not counted.any():
        raise ValueError(NO_NEIGHBORS)
    kept = lexicon.iloc[rows][counted]
    dropped = lexicon.index[~lexicon.index.isin(kept.index)] if len(kept) < len(lexicon) else []
    matrix = frozen(matrix if counted.all() else matrix[counted])
    parameters = origin.method.parameters() if origin.method else None
    origin = replace(origin, lexicon=len(kept))
    return WordVectors(kept.index.tolist(), matrix, kept, corpus, parameters, dropped, origin)


def other_space(ours: WordVectors, theirs: WordVectors) -> str | None:
    """Say why two sets of vectors cannot be compared, if what they record shows it."""
    first, second = ({**v.parameters, "corpus": v.corpus} for v in (ours, theirs))
    if "method" not in first or "method" not in second:
        return None
    fitted = first["method"] != "context_vectors"  # Only codes mean the same in any corpus.
    telling = ["method", "seed", "codes", "dims"] + ["corpus"] * fitted
    differing = [name for name in telling if first.get(name) != second.get(name)]
    if ours.origin.space and theirs.origin.space:
        if ours.origin.space == theirs.origin.space:
            return None
        settings = ["window", "epsilon", "punctuation", "normalize"]
        settings += ["second_order", "sharpen", "spelling"]
        differing += [name for name in settings if first.get(name) != second.get(name)]
    elif not differing:
        return None
    reason = "they are from another fit" if fitted else "their features differ"
    for name in differing[:1]:
        reason = f"their {name} is {second.get(name)!r}, not {first.get(name)!r}"
    return f"{reason}. Use context_vectors for both, with the same settings and seed."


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
