"""Let words that are spelled alike inform one another.

A regression learns from the corpus itself what each trait of spelling says of a word's vector, so
it needs no language: endings get the weight in Turkish, and last characters in Chinese.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

import numpy as np
import pandas as pd
import regex
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from ctm._util import unit_rows
from ctm.corpus import Corpus

LONGEST = 5  # Letters in a beginning or an ending.
SHORTEST_STEM = 2
EVEN = 10  # At this frequency, a word's own neighbors count as much as its spelling.
PENALTY = 20  # Of the ridge regression. A trait needs about so many words to be half believed.
STEPS = 10  # Of conjugate gradients. More change nothing on the map.

_LETTERS, _DIGITS = regex.compile(r"[\p{L}\p{M}]+"), regex.compile(r"\d+")


class Lookalikes:
    """The spelling of some tokens, given with their `frequencies`. The first `taught` teach."""

    def __init__(
        self,
        frequencies: pd.Series,
        taught: int,
        vocabulary: Iterable[str],
        capitalized: Collection[str],
    ) -> None:
        relatives = _relatives(set(vocabulary))
        traits = [
            _traits(word) + sorted(relatives.get(word, ())) + ["capital"] * (word in capitalized)
            for word in frequencies.index.tolist()
        ]
        columns = pd.factorize(np.fromiter(chain.from_iterable(traits), object))[0]
        starts = np.cumsum([0, *map(len, traits)])
        table = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts))
        shared = np.flatnonzero(table[:taught].sum(axis=0) > 1)
        self._traits, self._taught = table[:, shared], taught
        self._frequencies = frequencies.to_numpy(np.float32)

    def blended(self, vectors: np.ndarray) -> np.ndarray:
        """Move the first tokens' `vectors` toward what their spelling predicts, the rare most."""
        taught, seen = slice(self._taught), self._frequencies[: len(vectors)]
        trust = seen[taught] / (seen[taught] + 2)
        center = 0.7 * np.average(vectors[taught], axis=0, weights=trust)
        effects = _ridge(self._traits[taught], vectors[taught] - center, trust)
        blend = unit_rows(self._traits[: len(vectors)] @ effects)
        blend *= EVEN / seen[:, None]
        blend += unit_rows(vectors - center) * vectors.any(axis=1, keepdims=True)
        return unit_rows(blend, out=blend)


def capitalized_words(corpus: Corpus) -> set[str]:
    """Find the words that mostly have a capital where they follow another word."""
    written = corpus.forms["written"].astype(object).fillna(corpus.forms["word"].astype(object))
    votes = np.array([1 if form[:1].isupper() else -1 for form in written], np.int8)[corpus.codes]
    types = corpus.type_codes()
    follows = np.r_[False, corpus.is_word[types[:-1]]]
    follows[corpus.bounds[:-1]] = False
    balance = np.zeros(len(corpus.types), np.int64)
    np.add.at(balance, types[follows], votes[follows])
    return set(corpus.types[balance > 0])


def _traits(word: str) -> list[str]:
    """List a word's beginnings and endings, its length, and its pattern: a-0 for covid-19."""
    lengths = range(1, min(LONGEST, len(word)) + 1)
    pattern = "a" if word.isalpha() else _DIGITS.sub("0", _LETTERS.sub("a", word))
    return [
        *(f"begins {word[:n]}" for n in lengths),
        *(f"ends {word[-n:]}" for n in lengths),
        f"length {min(len(word), 10)}",
        f"pattern {pattern}",
    ]


def _relatives(vocabulary: set[str]) -> dict[str, list[str]]:
    """Note where one word is another with an affix: *quick* takes -ly, and *quickly* adds it."""
    traits = defaultdict(list)
    for word in vocabulary:
        for n in range(1, min(LONGEST, len(word) - SHORTEST_STEM) + 1):
            for stem, affix in [(word[:-n], f"-{word[-n:]}"), (word[n:], f"{word[:n]}-")]:
                if stem in vocabulary:
                    traits[stem].append(f"takes {affix}")
                    traits[word].append(f"adds {affix}")
    return traits


def _ridge(traits: sparse.csr_array, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Regress all columns at once. scikit-learn would solve for each, at many times the cost."""
    weighted = (traits * weights[:, None]).T.tocsr()
    shape, diagonal = (traits.shape[1], targets.shape[1]), weighted.sum(axis=1)[:, None] + PENALTY

    def normal(effects: np.ndarray) -> np.ndarray:
        return weighted @ (traits @ effects.reshape(shape)) + PENALTY * effects.reshape(shape)

    size = (shape[0] * shape[1],) * 2
    system = LinearOperator(size, normal, dtype=np.float32)
    scaling = LinearOperator(size, lambda rest: rest.reshape(shape) / diagonal, dtype=np.float32)
    return cg(system, (weighted @ targets).ravel(), M=scaling, maxiter=STEPS)[0].reshape(shape)
