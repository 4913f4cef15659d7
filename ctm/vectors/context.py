"""Word vectors by the papers' method: the mean code of a word's neighbors."""

from collections.abc import Mapping
from numbers import Integral, Real

import numpy as np
import pandas as pd

from ctm._util import spread, unit_rows, whole_number, yes_or_no
from ctm.corpus import Corpus
from ctm.vectors.codes import MAX_DIMS, word_codes
from ctm.vectors.indexing import MAX_WINDOW, NeighborCounts, counts_for, pooled, with_neighbors
from ctm.vectors.origin import Context, VectorOrigin, space_of
from ctm.vectors.wordvectors import WordVectors, check_size, labeled

HANDMADE = "hand-made features"


def context_vectors(
    corpus: Corpus | NeighborCounts,
    min_count: int | None = None,
    *,
    max_words: int | None = None,
    dims: int | Mapping[int, int] = 100,
    window: int = 1,
    epsilon: float | None = None,
    codes: str | pd.DataFrame = "uniform",
    punctuation: bool = False,
    normalize: bool = True,
    seed: int = 0,
) -> WordVectors:
    """Describe each word by the mean code of its neighbors (equation 1 of both papers).

    A vector is [mean code on the left, epsilon × own code, mean code on the right].

    Parameters
    ----------
    corpus : Corpus or NeighborCounts
        Ready counts keep their punctuation.
    min_count, max_words : int, optional
        The lexicon: words with at least `min_count` occurrences, up to the commonest `max_words`.
        Other words keep their place in the text and add nothing. Left out, `min_count` is 3, or
        the threshold of ready counts if that is higher.
    dims : int or dict, default 100
        The width of a code, or a width per offset for one part each. Kohonen's quintuplets are
        ``{-2: 100, -1: 200, 0: 50, 1: 200, 2: 100}``. A code of d dimensions has length
        sqrt(d / widest).
    window : int, default 1
        How many words on each side are averaged, where `dims` is a single width.
    epsilon : float, optional
        The weight of the word's own code. Left out, it is 1 where `dims` names offset 0, and
        otherwise there is no middle part.
    codes : "uniform", "gaussian" or pandas.DataFrame
        The distribution of the codes, or hand-made features by word, which then set the width.
    punctuation : bool, default False
        Treat punctuation marks as words. Otherwise they are removed first.
    normalize : bool, default True
        Scale each vector to unit length.
    seed : int, default 0
        Chooses the random codes.

    Returns
    -------
    WordVectors
        Commonest first. Words with no counted neighbor are left out, and listed in `.dropped`.
    """
    if epsilon is not None and not (isinstance(epsilon, Real) and np.isfinite(epsilon)):
        raise ValueError(f"epsilon must be a finite number, such as 0.2, not {epsilon!r}.")
    if isinstance(codes, pd.DataFrame) and not isinstance(dims, Mapping):
        dims = codes.shape[1]
    parts = _parts(dims, window, epsilon)
    widths = set(parts.values())
    if isinstance(codes, pd.DataFrame) and widths != {codes.shape[1]}:
        raise ValueError(f"The features have {codes.shape[1]} columns. Use that width in dims.")

    reach = max(abs(offset) for offsets in parts for offset in offsets)
    counts = counts_for(corpus, min_count, max_words, window=reach, punctuation=punctuation)
    check_size(len(counts.words), sum(parts.values()))
    around = [offsets for offsets in parts if offsets != (0,)]
    code = {d: word_codes(counts.contexts, d, codes, seed) for d in {parts[o] for o in around}}
    rows = with_neighbors(counts, [offset for offsets in around for offset in offsets])
    matrix = np.empty((len(rows), sum(parts.values())), np.float32)
    columns = dict(zip(parts, np.hsplit(matrix, np.cumsum([*parts.values()])[:-1]), strict=True))
    weight = {width: np.sqrt(width / max(widths)) for width in widths}

    def average(job: tuple[tuple[int, ...], slice]) -> None:
        offsets, share = job
        neighbors = pooled(counts, dict.fromkeys(offsets, 1), rows[share])
        means = neighbors @ code[parts[offsets]]
        means *= (weight[parts[offsets]] / np.maximum(neighbors.sum(axis=1), 1))[:, None]
        columns[offsets][share] = means

    # A large table is taken a share of its rows at a time, so that it is never copied whole.
    n = 1 + max(counts[offset].nnz for offset in counts.offsets) // 2_500_000
    spread(average, [(offsets, slice(i, None, n)) for offsets in around for i in range(n)])
    if (0,) in parts:
        own = word_codes([counts.words[row] for row in rows], parts[0,], codes, seed)
        np.multiply(own, weight[parts[0,]] * (1 if epsilon is None else epsilon), columns[0,])
    if normalize := yes_or_no("normalize", normalize):
        unit_rows(matrix, out=matrix)

    by_offset = {int(o): int(d) for o, d in dims.items()} if isinstance(dims, Mapping) else None
    method = Context(
        *counts.counting.lexicon,
        dims=by_offset or max(widths),
        window=None if by_offset else int(window),
        epsilon=None if epsilon is None else float(epsilon),
        codes=codes if isinstance(codes, str) else HANDMADE,
        normalize=normalize,
        seed=int(seed),
    )
    origin = VectorOrigin.of(method, counts, _space(method, parts, codes))
    return labeled(matrix, counts.frequencies, counts.corpus, origin, rows)


def _space(method: Context, parts: dict[tuple[int, ...], int], codes: str | pd.DataFrame) -> str:
    """Name the space. Like the codes, it depends on neither the corpus nor the lexicon."""
    features = None if isinstance(codes, str) else codes.astype(float).sort_index().to_csv()
    settings = method.codes, method.seed, method.epsilon, method.normalize, bool(method.punctuation)
    return space_of(parts, settings, features)


def _parts(
    dims: int | Mapping[int, int], window: int, epsilon: float | None
) -> dict[tuple[int, ...], int]:
    """Lay out a vector from left to right: the offsets averaged in each part, and its width."""
    reach = range(1, whole_number("window", window, most=MAX_WINDOW) + 1)
    parts: dict[tuple[int, ...], int]
    if not isinstance(dims, Mapping):
        parts = {tuple(-d for d in reach): dims, tuple(reach): dims}
    elif window != 1:
        raise ValueError("dims already names the offsets. Leave window out, or give one width.")
    elif not any(dims) or not all(isinstance(offset, Integral) for offset in dims):
        raise ValueError(f"dims must name neighbors by offset, as in {{-1: 100, 1: 100}}: {dims}.")
    else:
        parts = {(int(offset),): width for offset, width in dims.items()}
    parts = {key: whole_number("dims", width, most=MAX_DIMS) for key, width in parts.items()}
    if epsilon is not None:
        parts.setdefault((0,), max(parts.values()))
    return dict(sorted(parts.items()))
