"""Word vectors by HAL: the counts of a word's neighbors themselves."""

import numpy as np
from scipy import sparse

from ctm._util import unit_rows, whole_number, yes_or_no
from ctm.corpus import Corpus
from ctm.vectors.indexing import MAX_WINDOW, NeighborCounts, counts_for, pooled, with_neighbors
from ctm.vectors.origin import Hal, VectorOrigin, space_of
from ctm.vectors.wordvectors import WordVectors, check_size, labeled


def hal_vectors(
    corpus: Corpus | NeighborCounts,
    min_count: int | None = None,
    *,
    max_words: int | None = None,
    dims: int | None = 200,
    window: int | None = None,
    punctuation: bool = False,
    normalize: bool = True,
) -> WordVectors:
    """Describe each word by its weighted neighbor counts (HAL, Burgess and Lund 1997).

    A neighbor d places away counts window - d + 1. A vector is [counts on the left, counts on the
    right], cut down to the columns that vary most. There are `dims` of them, or with None two for
    every word. A word with no count in those is left out, and listed in `.dropped`. Left out,
    `window` is 10, as in HAL, or as wide as ready counts are. The rest is as for `context_vectors`.
    """
    if window is None:
        window = max(corpus.offsets) if isinstance(corpus, NeighborCounts) else 10
    window = whole_number("window", window, most=MAX_WINDOW)
    dims = None if dims is None else whole_number("dims", dims)
    counts = counts_for(corpus, min_count, max_words, window=window, punctuation=punctuation)
    reach = range(1, window + 1)
    rows = with_neighbors(counts, [side * d for side in (-1, 1) for d in reach])
    sides = [pooled(counts, {side * d: window - d + 1 for d in reach}, rows) for side in (-1, 1)]
    weighted = sparse.hstack(sides, format="csr", dtype=np.float64)
    if dims is not None:
        variance = weighted.power(2).mean(axis=0) - weighted.mean(axis=0) ** 2
        weighted = weighted[:, np.sort(np.argsort(-variance, kind="stable")[:dims])]
    check_size(*weighted.shape)
    matrix = weighted.astype(np.float32).toarray()
    if normalize := yes_or_no("normalize", normalize):
        unit_rows(matrix, out=matrix)
    method = Hal(*counts.counting.lexicon, dims, window, normalize)
    origin = VectorOrigin.of(method, counts, space_of(counts.contexts, matrix))
    return labeled(matrix, counts.frequencies, counts.corpus, origin, rows)
