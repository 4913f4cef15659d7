"""Count, fit the steps to the common tokens, then apply them to all words a block at a time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ctm._util import reporting, serial_blas, whole_number, yes_or_no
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
from ctm.vectors.origin import Spectral, VectorOrigin, space_of
from ctm.vectors.spectral_steps import (
    Neighbors,
    first_order,
    in_blocks,
    sharpened,
    with_second_order,
)
from ctm.vectors.wordvectors import WordVectors, check_size, labeled

CONTEXTS = 20_000  # The commonest tokens, which serve as contexts.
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
    draws each word toward the common words most like it, which opens gaps between classes. `seed`
    starts the SVD and the clustering.
    """
    dims, seed = whole_number("dims", dims, most=1_000), whole_number("seed", seed, 0)
    if window is None:
        window = min(2, max(corpus.offsets)) if isinstance(corpus, NeighborCounts) else 2
    window = whole_number("window", window, most=MAX_WINDOW)
    counts = corpus if isinstance(corpus, NeighborCounts) else _count(corpus, window)
    min_count = threshold_for(corpus, min_count)
    words = corpus.frequencies[are_words(corpus.frequencies.index.tolist())]
    words = words.iloc[lexicon(words.to_numpy(), min_count, max_words, counts.corpus)]
    check_size(len(words), dims)
    counting = replace(counts.counting, min_count=min_count, max_words=max_words and int(max_words))
    if counts is corpus:
        counting = tightened(counts, min_count, max_words)
    steps = yes_or_no("second_order", second_order), yes_or_no("sharpen", sharpen)
    origin = VectorOrigin.of(Spectral(*counting.lexicon, dims, window, *steps, seed), counts)

    rng, matrix = np.random.default_rng(seed), np.zeros((len(words), dims), np.float32)
    frequencies, name = counts.frequencies, counts.corpus
    contexts = lexicon(counts.context_frequencies.to_numpy(), 1, CONTEXTS + 1, name)
    common = lexicon(frequencies.to_numpy(), 1, np.clip(sum(frequencies >= 5), 300, COMMON), name)
    with serial_blas(), reporting("Making vectors", unit="word") as report:
        report(0, len(words))
        own_rows = frequencies.index.get_indexer(counts.context_frequencies.index[contexts])
        neighbors = _neighbors(counts, window, contexts)
        del counts
        describe = first_order(neighbors, common, dims, rng)
        if second_order:
            describe = with_second_order(describe, neighbors, common, own_rows, rng)
        if sharpen:
            describe = sharpened(describe, in_blocks(describe, neighbors, common[:ANCHORS]))
        # Two fits that describe the commonest tokens alike, to the last digit, are the same fit.
        sample = in_blocks(describe, neighbors, common[:50])
        space = space_of(frequencies.index[:50].tolist(), sample)

        rows = frequencies.index.get_indexer(words.index)
        matrix[rows >= 0] = in_blocks(describe, neighbors, rows[rows >= 0])
        del neighbors
        for slab in _slabs(words, np.flatnonzero(rows < 0)):
            report(slab[0], len(words))
            assert isinstance(corpus, Corpus)  # Ready counts have a row for each of their words.
            rarer = _neighbors(_count(corpus, window, words.index[slab].tolist()), window, contexts)
            matrix[slab] = in_blocks(describe, rarer, np.arange(len(slab)))
            del rarer

    return labeled(matrix, words, name, replace(origin, space=space, contexts=len(contexts)))


def _count(corpus: Corpus, window: int, words: list[str] | None = None) -> NeighborCounts:
    return count_neighbors(
        corpus, 1, max_words=CONTEXTS, window=window, punctuation=True, edges=True, words=words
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
