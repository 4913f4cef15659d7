"""The lexicon, and sparse counts of each word's neighbors."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ctm._util import Settings, Summarized, as_typed, blocks, reporting
from ctm._util.checks import as_list, expect, whole_number, yes_or_no
from ctm.corpus import CHUNK, Corpus, TextOrigin, frequency_series, lookup

EDGE = "\n"  # Stands for the start or end of a segment, where those are counted.
MAX_WINDOW = 50
THRESHOLD = 3
NO_NEIGHBORS = (
    "No word has a neighbor in the lexicon, so there are no vectors. Lower min_count, and check "
    "that the text has more than one word to a segment."
)


@dataclass(frozen=True)
class Counting(Settings):
    """The arguments of `count_neighbors`."""

    min_count: int
    max_words: int | None
    window: int
    punctuation: bool | None  # Counts made by hand do not say.
    edges: bool

    @property
    def lexicon(self) -> tuple[int, int | None, bool | None]:
        """The settings that decide which tokens were counted."""
        return self.min_count, self.max_words, self.punctuation


@dataclass(frozen=True, eq=False, repr=False)
class NeighborCounts(Summarized):
    """How often each context word stands at each offset from each target word.

    ``counts[-1]`` is the sparse matrix, words by contexts, for the position just before. Its rows
    are the words of `frequencies`, and its columns those of `context_frequencies`. `matrices` has
    one for each offset, `corpus` is the name of the corpus, and `parameters` are the arguments that
    made the counts.
    """

    frequencies: pd.Series
    context_frequencies: pd.Series
    matrices: Mapping[int, sparse.sparray]
    corpus: str = "unnamed corpus"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    text: TextOrigin | None = None

    def __post_init__(self) -> None:
        shape = len(self.frequencies), len(self.context_frequencies)
        if not self.matrices or any(matrix.shape != shape for matrix in self.matrices.values()):
            raise ValueError(f"Each offset needs a matrix of words by contexts, shaped {shape}.")

    @cached_property
    def counting(self) -> Counting:
        """The parameters as a typed record."""
        return Counting.read(self.parameters) or Counting(1, None, max(self.offsets), None, False)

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
        word = lookup(self.frequencies.index).find(word, "For a rare word, lower min_count.")
        row = [self.frequencies.index.get_loc(word)]
        table = pd.DataFrame(
            {offset: self[offset][row].toarray()[0] for offset in self.offsets},
            index=self.context_frequencies.index.rename("neighbor"),
        ).rename_axis(columns="offset")
        totals = table.to_numpy().sum(axis=1)
        return table.iloc[np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)][:n]]

    def narrowed(self, min_count: int, max_words: int | None = None) -> "NeighborCounts":
        """Apply a higher threshold, or a smaller lexicon, to targets and contexts alike."""
        tighter = tightened(self, min_count, max_words)
        rows = lexicon(self.frequencies.to_numpy(), min_count, max_words, self.corpus)
        columns = lexicon(self.context_frequencies.to_numpy(), min_count, max_words, self.corpus)
        matrices = {d: taking(taking(self[d], rows).T, columns).T for d in self.offsets}
        frequencies = self.frequencies.iloc[rows], self.context_frequencies.iloc[columns]
        return NeighborCounts(*frequencies, matrices, self.corpus, asdict(tighter), self.text)

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        pairs = sum(matrix.nnz for matrix in self.matrices.values())
        return f"Neighbor counts: {len(self.words):,} words by {len(self.contexts):,} contexts", {
            "corpus": self.corpus,
            "offsets": ", ".join(f"{offset:+}" for offset in self.offsets),
            "nonzero counts": f"{pairs:,}",
            "parameters": as_typed(self.parameters),
        }


def with_neighbors(counts: NeighborCounts, offsets: list[int]) -> np.ndarray:
    """Index the words with a counted neighbor at any of the `offsets`."""
    ones = np.ones(len(counts.contexts), np.int32)
    rows = np.flatnonzero(np.any([counts[offset] @ ones for offset in offsets], axis=0))
    if not len(rows):
        raise ValueError(NO_NEIGHBORS)
    return rows


def pooled(counts: NeighborCounts, weights: dict[int, int], rows: np.ndarray) -> sparse.sparray:
    """Add up some rows of the counts at several offsets, each times its weight."""
    first, *rest = (taking(counts[o], rows).astype(np.float32) * w for o, w in weights.items())
    return sum(rest, first)


def taking(matrix: sparse.sparray, rows: np.ndarray) -> sparse.sparray:
    """Take some rows of a sparse matrix, without a copy if that is all of them."""
    return matrix if np.array_equal(rows, np.arange(matrix.shape[0])) else matrix[rows]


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
    min_count: int = THRESHOLD,
    *,
    max_words: int | None = None,
    window: int = 1,
    punctuation: bool = False,
    edges: bool = False,
    words: Iterable[str] | None = None,
) -> NeighborCounts:
    """Count the neighbors of every word in the lexicon.

    Words outside the lexicon keep their place in the text and add nothing. The lexicon is the words
    with at least `min_count` occurrences, up to the commonest `max_words`. `window` positions are
    counted on either side, at most 50.

    `punctuation` treats marks as words; otherwise they are removed first. `edges` counts the start
    and end of a segment as one more mark, written as a line break. Given target `words`, the
    lexicon supplies only the contexts.
    """
    expect(corpus, Corpus, "a corpus from ctm.read_corpus or ctm.Corpus.from_sentences")
    window = whole_number("window", window, most=MAX_WINDOW)
    punctuation, edges = yes_or_no("punctuation", punctuation), yes_or_no("edges", edges)
    ranked = corpus.ranked(punctuation)
    if edges:
        ranked = ranked[corpus.types[ranked] != EDGE]
    kept = ranked[lexicon(corpus.type_counts[ranked], min_count, max_words, corpus.name)]
    # The edge has the code after the last type's.
    spelled = np.append(corpus.types, EDGE)
    totals = np.append(corpus.type_counts, len(corpus.segments))
    columns = rows = np.append(kept, len(corpus.types)) if edges else kept
    if words is not None:
        rows = pd.unique(corpus.lookup.rows(map(corpus.lookup.find, as_list(words))))

    row_of, column_of = np.full((2, len(spelled)), -1, np.int32)
    row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))
    shape = len(rows), len(columns)
    offsets = [d for d in range(1 if words is None else -window, window + 1) if d]
    matrices = {d: sparse.csr_array(shape, dtype=np.int32) for d in offsets}
    for stream in _streams(corpus, window, punctuation):
        targets, contexts = row_of[stream], column_of[stream]
        for d in offsets:
            earlier, later = slice(window - abs(d), -abs(d)), slice(window, None)
            here, there = (earlier, later) if d > 0 else (later, earlier)
            matrices[d] += _count_pairs(targets[here], contexts[there], shape)
    if words is None:  # What stands before a word is the transpose of what stands after it.
        matrices = {-d: matrices[d].T for d in reversed(offsets)} | matrices

    frequencies = context_frequencies = frequency_series(spelled[columns], totals[columns])
    if words is not None:
        frequencies = frequency_series(spelled[rows], totals[rows])
    counting = Counting(int(min_count), max_words and int(max_words), window, punctuation, edges)
    about = corpus.name, asdict(counting), corpus.origin
    return NeighborCounts(frequencies, context_frequencies, matrices, *about)


def threshold_for(source: Corpus | NeighborCounts, min_count: int | None) -> int:
    """Settle a threshold that was left out: 3, or that of ready counts if it is higher."""
    counted_at = source.counting.min_count if isinstance(source, NeighborCounts) else 1
    return whole_number("min_count", max(THRESHOLD, counted_at) if min_count is None else min_count)


def tightened(counts: NeighborCounts, min_count: int, max_words: int | None) -> Counting:
    """Describe `counts` under a smaller lexicon. A larger one is refused."""
    made, min_count = counts.counting, whole_number("min_count", min_count)
    most = made.max_words if max_words is None else whole_number("max_words", max_words)
    lower, larger = min_count < made.min_count, (most or 0) > (made.max_words or np.inf)
    if (lower or larger) and counts.words == counts.contexts:  # Chosen targets may be any words.
        name = "min_count" if lower else "max_words"
        raise ValueError(
            f"These counts were made with {name}={getattr(made, name)}, so rarer words were never "
            f"counted. Count again with {name}={min_count if lower else most}, or leave it out."
        )
    most = made.max_words if larger else most
    return replace(made, min_count=max(min_count, made.min_count), max_words=most)


def counts_for(
    source: Corpus | NeighborCounts, min_count: int | None, max_words: int | None, **counting: Any
) -> NeighborCounts:
    """Count a corpus, or narrow ready counts to the same lexicon."""
    min_count = threshold_for(source, min_count)
    if not isinstance(source, NeighborCounts):
        return count_neighbors(source, min_count, max_words=max_words, **counting)
    if counting.get("punctuation") and source.counting.punctuation is False:
        raise ValueError("These counts have no punctuation. Count again with punctuation=True.")
    return source.narrowed(min_count, max_words)


def _streams(corpus: Corpus, window: int, punctuation: bool) -> Iterator[np.ndarray]:
    """Yield the tokens' codes in pieces.

    A run of `window` edges follows each segment, so that no pair crosses two, and each piece opens
    with the last `window` items of the one before.
    """
    size, ends, edge = len(corpus.codes), corpus.bounds[1:], len(corpus.types)
    stream, stays = np.full(window, edge, np.int32), np.append(corpus.is_word, True)
    with reporting("Counting neighbors", unit="token") as report:
        for part in blocks(size, CHUNK):
            first, last = np.searchsorted(ends, [part.start, part.stop], side="right")
            places = np.repeat(ends[first:last] - part.start, window)
            piece = np.insert(corpus.type_codes(part).astype(np.int32), places, edge)
            stream = np.concatenate(
                [stream[-window:], piece if punctuation else piece[stays[piece]]]
            )
            yield stream
            report(part.stop, size)


def _count_pairs(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Count the pairs with no negative number. One sort is much faster than scipy's own summing."""
    both, width = (rows >= 0) & (columns >= 0), shape[1]
    keys, totals = np.unique(
        rows[both].astype(np.int64) * width + columns[both], return_counts=True
    )
    starts = np.searchsorted(keys, np.arange(shape[0] + 1) * width).astype(np.int32)
    indices = (keys % width).astype(np.int32)
    return sparse.csr_array((totals.astype(np.int32), indices, starts), shape=shape)
