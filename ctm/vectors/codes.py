"""The random or hand-made code that stands for each word."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import pandas as pd

from ctm._util import blocks, one_of, spread, unit_rows, whole_number
from ctm.corpus import lookup

MAX_DIMS = 10_000


def spelling_keys(words: Sequence[str], seed: int = 0) -> np.ndarray:
    """Hash each word, with the seed, to 64 bits that are the same in every process."""
    prefix = b"%d:" % whole_number("seed", seed, 0)
    spelled = (prefix + word.encode(errors="surrogatepass") for word in words)
    return np.frombuffer(b"".join([blake2b(s, digest_size=8).digest() for s in spelled]), "<u8")


def word_codes(
    words: Sequence[str], dims: int = 100, codes: str | pd.DataFrame = "uniform", seed: int = 0
) -> np.ndarray:
    """Give each word its code, of unit length.

    A random code depends only on the seed and the word's spelling, so a word has the same one in
    every lexicon and corpus. `codes` is "uniform" or "gaussian", for `dims` random numbers, or a
    table of hand-made features indexed by word. Words without a row there get uniform codes of the
    same width.
    """
    if isinstance(codes, pd.DataFrame):
        return _feature_codes(words, codes, seed)
    gaussian = one_of("codes", codes, ["uniform", "gaussian"]) == "gaussian"
    keys, dims = spelling_keys(words, seed), whole_number("dims", dims, most=MAX_DIMS)
    matrix = np.empty((len(keys), dims), np.float32)

    def fill(part: slice) -> None:
        draws = _uniform(keys[part], dims)
        if gaussian:
            from scipy.special import ndtri

            draws = ndtri((draws + 1) / 2)
        matrix[part] = unit_rows(draws)

    spread(fill, blocks(len(keys), 50_000 // dims))
    return matrix


def _uniform(keys: np.ndarray, dims: int) -> np.ndarray:
    """Run one SplitMix64 generator per key, all at once, for `dims` draws in (-1, 1)."""
    state = keys[:, None] + np.arange(1, dims + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        state ^= state >> shift
        state *= np.uint64(multiplier)
    state ^= state >> 31
    return ((state.view(np.int64) >> 32) + 0.5) / 2**31


def _feature_codes(words: Sequence[str], features: pd.DataFrame, seed: int) -> np.ndarray:
    if features.index.has_duplicates:
        twice = features.index[features.index.duplicated()][0]
        raise ValueError(f"The features have more than one row for {twice!r}. Keep one.")
    values = features.apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        raise ValueError(
            f"The feature {features.columns[column]!r} of {features.index[row]!r} is not a finite "
            "number. Fill every cell of the table with one."
        )
    rows = lookup(features.index).rows(words)
    if (rows < 0).all():
        raise ValueError(
            "No word has a row in the table of features. Its index must be the words: "
            "try features.set_index('word')."
        )
    matrix = word_codes(words, features.shape[1], seed=seed)
    matrix[rows >= 0] = unit_rows(values)[rows[rows >= 0]]
    return matrix
