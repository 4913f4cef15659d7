"""The lexicon, and sparse counts of each word's neighbors."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ctm.arrays import blocks
from ctm.checks import whole_number
from ctm.corpus import CHUNK, Corpus, frequency_series
from ctm.display import Summarized, settings
from ctm.progress import reporting
from ctm.spelling import find_word

EDGE = "\n"  # Stands for the start or end of a segment, where those are counted.
MAX_WINDOW = 50


@dataclass(frozen=True, eq=False, repr=False)
class NeighborCounts(Summarized):
    """How often each context word stands at each offset from each target word.

    ``counts[-1]`` is the sparse matrix, words by contexts, for the position just before.

    Attributes
    ----------
    frequencies, context_frequencies : pandas.Series
        Occurrences of the target words (the rows) and of the context words (the columns).
    matrices : dict
        A sparse matrix per offset; negative offsets are to the left.
    corpus : str
        The name of the corpus.
    parameters : dict
        The arguments that made the counts.
    """

    frequencies: pd.Series
    context_frequencies: pd.Series
    matrices: Mapping[int, sparse.sparray]
    corpus: str = "unnamed corpus"
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        shape = len(self.frequencies), len(self.context_frequencies)
        if not self.matrices or any(matrix.shape != shape for matrix in self.matrices.values()):
            raise ValueError(f"Each offset needs a matrix of words by contexts, shaped {shape}.")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The target words, one per row."""
        return tuple(self.frequencies.index.tolist())

    @cached_property
    def contexts(self) -> tuple[str, ...]:
        """The context words, one per column."""
        return tuple(self.context_frequencies.index.tolist())

    @property
    def offsets(self) -> tuple[int, ...]:
        """The positions counted, from left to right."""
        return tuple(sorted(self.matrices))

    def __getitem__(self, offset: int) -> sparse.sparray:
        if offset not in self.matrices:
            raise ValueError(
                f"These counts have the offsets {self.offsets}, not {offset!r}. "
                "Count again with a wider window."
            )
        return self.matrices[offset]

    def neighbors(self, word: str, n: int | None = 10) -> pd.DataFrame:
        """Tabulate the `n` commonest neighbors of `word` (all, for None), a column per offset."""
        word = find_word(word, self.frequencies.index, "For a rare word, lower min_count.")
        row = [self.frequencies.index.get_loc(word)]
        table = pd.DataFrame(
            {offset: self[offset][row].toarray()[0] for offset in self.offsets},
            index=self.context_frequencies.index.rename("neighbor"),
        ).rename_axis(columns="offset")
        totals = table.to_numpy().sum(axis=1)
        return table.iloc[np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)][:n]]

    def narrowed(self, min_count: int, max_words: int | None = None) -> "NeighborCounts":
        """Apply a higher threshold, or a smaller lexicon, to targets and contexts alike."""
        rows = lexicon(self.frequencies.to_numpy(), min_count, max_words, self.corpus)
        columns = lexicon(self.context_frequencies.to_numpy(), min_count, max_words, self.corpus)
        limits = [limit for limit in (max_words, self.parameters.get("max_words")) if limit]
        tighter = {
            "min_count": max(int(min_count), self.parameters.get("min_count", 1)),
            "max_words": int(min(limits)) if limits else None,
        }
        return replace(
            self,
            frequencies=self.frequencies.iloc[rows],
            context_frequencies=self.context_frequencies.iloc[columns],
            matrices={offset: self[offset][rows][:, columns] for offset in self.offsets},
            parameters={**self.parameters, **tighter},
        )

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        pairs = sum(matrix.nnz for matrix in self.matrices.values())
        return f"Neighbor counts: {len(self.words):,} words by {len(self.contexts):,} contexts", {
            "corpus": self.corpus,
            "offsets": ", ".join(f"{offset:+}" for offset in self.offsets),
            "nonzero counts": f"{pairs:,}",
            "parameters": settings(self.parameters),
        }


def lexicon(counts: np.ndarray, min_count: int, max_words: int | None, corpus: str) -> np.ndarray:
    """Index the words with at least `min_count` occurrences, up to the commonest `max_words`."""
    order = np.argsort(-counts, kind="stable")
    kept = order[counts[order] >= whole_number("min_count", min_count)]
    if not len(kept):
        raise ValueError(
            f"No word occurs {min_count:,} times in {corpus}: the commonest occurs "
            f"{counts.max(initial=0):,} times. Lower min_count, or add more text."
        )
    return kept if max_words is None else kept[: whole_number("max_words", max_words)]


def count_neighbors(
    corpus: Corpus,
    min_count: int = 3,
    *,
    max_words: int | None = None,
    window: int = 1,
    punctuation: bool = False,
    edges: bool = False,
) -> NeighborCounts:
    """Count the neighbors of every word in the lexicon.

    Words outside the lexicon keep their place in the text and add nothing.

    Parameters
    ----------
    corpus : Corpus
    min_count, max_words : int
        The lexicon: words with at least `min_count` occurrences, up to the commonest `max_words`.
    window : int, default 1
        How many positions to count on either side, at most 50.
    punctuation : bool, default False
        Treat punctuation marks as words. Otherwise they are removed first.
    edges : bool, default False
        Count the start and end of a segment as one more mark, written as a line break.

    Returns
    -------
    NeighborCounts
    """
    if not isinstance(corpus, Corpus):
        raise ValueError(
            f"Expected a corpus, not {type(corpus).__name__}. Make one with "
            "ctm.read_corpus(path) or ctm.Corpus.from_sentences(lists_of_tokens)."
        )
    window = whole_number("window", window, most=MAX_WINDOW)
    ranked = corpus.ranked(punctuation)
    if edges:
        ranked = ranked[corpus.types[ranked] != EDGE]
    kept = ranked[lexicon(corpus.type_counts[ranked], min_count, max_words, corpus.name)]
    words, totals = corpus.types[kept], corpus.type_counts[kept]
    if edges:
        words, totals = np.append(words, EDGE), np.append(totals, len(corpus.segments))

    size = len(words)  # Also the number that stands for noise.
    number = np.where(corpus.is_word | bool(punctuation), size, -1).astype(np.int32)
    number[kept] = np.arange(len(kept))
    after = {d: sparse.csr_array((size, size), dtype=np.int32) for d in range(1, window + 1)}
    for stream in _streams(corpus, number, window, gap=len(kept)):
        for d in after:
            after[d] += _count_pairs(stream[window - d : -d], stream[window:], size)

    frequencies = frequency_series(words, totals)
    parameters = {
        "min_count": int(min_count),
        "max_words": max_words and int(max_words),
        "window": window,
        "punctuation": bool(punctuation),
        "edges": bool(edges),
    }
    # What stands before a word is the transpose of what stands after it, in the same memory.
    before = {-d: after[d].T for d in reversed(after)}
    return NeighborCounts(frequencies, frequencies, before | after, corpus.name, parameters)


def counts_for(
    source: Corpus | NeighborCounts, min_count: int, max_words: int | None, **counting: Any
) -> NeighborCounts:
    """Count a corpus, or narrow ready counts to the same lexicon."""
    if not isinstance(source, NeighborCounts):
        return count_neighbors(source, min_count, max_words=max_words, **counting)
    if counting.get("punctuation") and not source.parameters.get("punctuation", True):
        raise ValueError("These counts have no punctuation. Count again with punctuation=True.")
    return source.narrowed(min_count, max_words)


def pooled(counts: NeighborCounts, weights: Iterable[tuple[int, float]]) -> sparse.sparray:
    """Add up the counts at several offsets, each times its weight."""
    first, *rest = (counts[offset].astype(np.float32) * weight for offset, weight in weights)
    return sum(rest, first)


def _streams(corpus: Corpus, number: np.ndarray, window: int, gap: int) -> Iterator[np.ndarray]:
    """Yield the text in pieces, as each token's `number`, leaving out the negative ones.

    A run of `window` gaps follows each segment, so that no pair crosses two, and each piece opens
    with the last `window` items of the one before.
    """
    codes, ends = corpus.tokens.codes, corpus.bounds[1:]
    stream = np.full(window, gap, np.int32)
    with reporting("Counting neighbors", unit="token") as report:
        for part in blocks(len(codes), CHUNK):
            first, last = np.searchsorted(ends, [part.start, part.stop], side="right")
            places = np.repeat(ends[first:last] - part.start, window)
            piece = np.insert(number[codes[part]], places, gap)
            stream = np.concatenate([stream[-window:], piece[piece >= 0]])
            yield stream
            report(part.stop, len(codes))


def _count_pairs(first: np.ndarray, second: np.ndarray, size: int) -> sparse.csr_array:
    """Count the pairs of numbers below `size`. One sort is much faster than scipy's own summing."""
    both = (first < size) & (second < size)
    keys, totals = np.unique(first[both].astype(np.int64) * size + second[both], return_counts=True)
    starts = np.searchsorted(keys, np.arange(size + 1) * size).astype(np.int32)
    columns = (keys % size).astype(np.int32)
    return sparse.csr_array((totals.astype(np.int32), columns, starts), shape=(size, size))
