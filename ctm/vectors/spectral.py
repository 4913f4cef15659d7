"""Count, fit the steps to the common tokens, then apply them to all words a block at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ctm._util import Report, expect, reporting, serial_blas, whole_number, yes_or_no
from ctm.corpus import Corpus, are_words
from ctm.vectors.indexing import (
    MAX_WINDOW,
    NeighborCounts,
    count_neighbors,
    lexicon,
    taking,
    threshold_for,
    tightened,
)
from ctm.vectors.lookalikes import Lookalikes, capitalized_words
from ctm.vectors.origin import Spectral, VectorOrigin, space_of
from ctm.vectors.spectral_steps import (
    Describe,
    Neighbors,
    first_order,
    in_blocks,
    sharpened,
    with_second_order,
)
from ctm.vectors.wordvectors import WordVectors, check_size, labeled

CONTEXTS = 20_000  # The commonest tokens, which serve as contexts.
SPELLED_CONTEXTS = 50_000  # With spelling, a rare neighbor tells something too.
ROUNDS = 2  # Of describing words by their neighbors, and the neighbors by their spelling.
COMMON = 2_000  # The commonest tokens, which the steps are fitted to.
ANCHORS = 1_500  # The commonest tokens, which the others are drawn toward.
SLAB = 5_000_000  # Occurrences of rarer words that are counted at a time.


def spectral_vectors(
    corpus: Corpus | NeighborCounts,
    min_count: int | None = None,
    *,
    max_words: int | None = None,
    dims: int = 80,
    window: int | None = None,
    second_order: bool = True,
    sharpen: bool = True,
    spelling: bool = False,
    seed: int = 0,
) -> WordVectors:
    """Describe each word by the main directions of its neighbor counts.

    Word classes separate much better on a map of these than of the papers' vectors. Unlike those,
    vectors from two corpora do not share one space. The vectors have unit length, and punctuation
    gets none.

    In a corpus, the 20,000 commonest tokens are contexts, with punctuation and segment edges; ready
    counts are used with the contexts that they have. `min_count` and `max_words` choose the words
    that get vectors, as in `context_vectors`. Left out, `window` is 2, or less if ready counts are
    narrower.

    `second_order` also uses what a word's neighbors are like, besides which they are. `sharpen`
    draws each word toward the common words most like it, which opens gaps between classes.
    `spelling` also draws on words that are spelled alike, most of all for rare words; the map then
    no longer shows what context alone can do. `seed` starts the SVD and the clustering.
    """
    expect(corpus, Corpus | NeighborCounts, "a corpus from ctm.read_corpus, or its counts")
    dims, seed = whole_number("dims", dims, most=1_000), whole_number("seed", seed, 0)
    if window is None:
        window = min(2, max(corpus.offsets)) if isinstance(corpus, NeighborCounts) else 2
    window = whole_number("window", window, most=MAX_WINDOW)
    min_count = threshold_for(corpus, min_count)
    name = corpus.corpus if isinstance(corpus, NeighborCounts) else corpus.name
    words = corpus.frequencies[are_words(corpus.frequencies.index.tolist())]
    words = words.iloc[lexicon(words.to_numpy(), min_count, max_words, name)]
    kept: tuple[int, int | None, bool | None] = min_count, max_words and int(max_words), True
    if isinstance(corpus, NeighborCounts):
        kept = tightened(corpus, min_count, max_words).lexicon
    steps = yes_or_no("second_order", second_order), yes_or_no("sharpen", sharpen)
    method = Spectral(*kept, dims, window, *steps, seed, yes_or_no("spelling", spelling))
    matrix, origin = described(corpus, words, method)
    return labeled(matrix, words, name, origin)


def described(
    corpus: Corpus | NeighborCounts,
    tokens: pd.Series,
    method: Spectral,
    progress: bool | Report = True,
) -> tuple[np.ndarray, VectorOrigin]:
    """Give a row to each of `tokens`, which are frequencies by token, commonest first."""
    check_size(len(tokens), method.dims)
    counts = corpus if isinstance(corpus, NeighborCounts) else _count(corpus, method)
    origin, frequencies, name = VectorOrigin.of(method, counts), counts.frequencies, counts.corpus
    contexts = lexicon(counts.context_frequencies.to_numpy(), 1, _most_contexts(method) + 1, name)
    common = lexicon(frequencies.to_numpy(), 1, np.clip(sum(frequencies >= 5), 300, COMMON), name)
    rows, counted = frequencies.index.get_indexer(tokens.index), len(frequencies)
    matrix = np.zeros((len(tokens), method.dims), np.float32)
    with serial_blas(), reporting("Making vectors", progress, "word") as report:
        report(0, len(tokens))
        own_rows = frequencies.index.get_indexer(counts.context_frequencies.index[contexts])
        neighbors = _neighbors(counts, method.window, contexts)
        del counts
        alike = _lookalikes(corpus, frequencies, tokens[rows < 0]) if method.spelling else None
        at_work = partial(report, 0, len(tokens))
        describe = _fitted(neighbors, common, own_rows, method, alike, at_work)
        # Two fits that describe the commonest tokens alike, to the last digit, are the same fit.
        sample = in_blocks(describe, neighbors, common[:50])
        space = space_of(frequencies.index[:50].tolist(), sample, *["spelling"] * method.spelling)

        # Spelling is learned from all counted tokens, whichever get a vector.
        found = in_blocks(describe, neighbors, np.arange(counted) if alike else rows[rows >= 0])
        del neighbors
        for slab in _slabs(tokens, np.flatnonzero(rows < 0)):
            report(slab[0], len(tokens))
            assert isinstance(corpus, Corpus)  # Ready counts have a row for each of their words.
            rarer = _neighbors(
                _count(corpus, method, tokens.index[slab].tolist()), method.window, contexts
            )
            matrix[slab] = in_blocks(describe, rarer, np.arange(len(slab)))
            del rarer
        if alike:
            blend = alike.blended(np.vstack([found, matrix[rows < 0]]))
            found, matrix[rows < 0] = blend[rows[rows >= 0]], blend[counted:]
        matrix[rows >= 0] = found
    return matrix, replace(origin, space=space, contexts=len(contexts))


def _fitted(
    neighbors: Neighbors,
    common: np.ndarray,
    context_rows: np.ndarray,
    method: Spectral,
    alike: Lookalikes | None,
    at_work: Callable[[], None],
) -> Describe:
    """Fit the steps. `context_rows` gives each context's own row, or -1 if it has none."""
    rng = np.random.default_rng(method.seed)
    describe = first = first_order(neighbors, common, method.dims, rng)
    fitting = neighbors, common, context_rows, rng
    if method.second_order and alike:
        for _ in range(ROUNDS):
            at_work()
            tokens = alike.blended(in_blocks(describe, neighbors, np.arange(len(neighbors))))
            describe = with_second_order(first, 0.4, tokens.__getitem__, *fitting)
    elif method.second_order:
        describe = with_second_order(first, 0.8, partial(in_blocks, first, neighbors), *fitting)
    if method.sharpen:
        describe = sharpened(describe, in_blocks(describe, neighbors, common[:ANCHORS]))
    return describe


def _lookalikes(
    corpus: Corpus | NeighborCounts, counted: pd.Series, rarer: pd.Series
) -> Lookalikes:
    capitalized = capitalized_words(corpus) if isinstance(corpus, Corpus) else set()
    vocabulary = corpus.frequencies.index.tolist()
    return Lookalikes(pd.concat([counted, rarer]), len(counted), vocabulary, capitalized)


def _most_contexts(method: Spectral) -> int:
    return SPELLED_CONTEXTS if method.spelling else CONTEXTS


def _count(corpus: Corpus, method: Spectral, words: list[str] | None = None) -> NeighborCounts:
    most, window = _most_contexts(method), method.window
    return count_neighbors(
        corpus, 1, max_words=most, window=window, punctuation=True, edges=True, words=words
    )


def _slabs(words: pd.Series, places: np.ndarray) -> Iterator[np.ndarray]:
    """Cut `places` into runs whose words have about `SLAB` occurrences together."""
    slab = np.cumsum(words.to_numpy()[places]) // SLAB
    return (places[slab == number] for number in np.unique(slab))


def _neighbors(counts: NeighborCounts, window: int, contexts: np.ndarray) -> Neighbors:
    """Arrange the counts for taking rows, with the given contexts as columns."""
    offsets = [side * d for d in range(1, window + 1) for side in (-1, 1)]
    sides = {offset: taking(counts[offset].T, contexts).T.tocsr() for offset in offsets}
    return Neighbors(sides, counts.context_frequencies.to_numpy()[contexts])
