"""Why do some words stand together? The frames of text that they share."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from ctm._util import as_list, blocks, expect, whole_number
from ctm.corpus import Corpus

_BLOCK = 2_000_000  # Tokens at a time.


def explain(corpus: Corpus, words: Iterable[str], *, n: int = 10) -> pd.DataFrame:
    """Find the `n` frames, such as `the _`, `_ said` or `the _ of`, most typical of some words.

    Gives each `frame`, its `count` with these words, how many of the `words` have it, and its
    `score`. That is p log2(p / q), where p is the share of a word's occurrences in the frame, on
    average over the words, and q that share for all running words. Each word weighs the same, and
    the one with the largest share is left out of p, so that no word speaks for all.

    A frame is the tokens that really stand beside the word, punctuation too, within its segment.
    """
    expect(corpus, Corpus, "a corpus from ctm.read_corpus")
    if isinstance(words, Mapping):
        raise ValueError(
            "Expected a list of words, not a dict. Explain one set at a time, as in "
            "ctm.explain(corpus, sets['nouns'])."
        )
    n, lookup = whole_number("n", n), corpus.lookup
    codes = [lookup.exact[lookup.find(word)] for word in as_list(words)]
    if not codes:
        raise ValueError("There are no words to explain. Name some.")
    chosen = np.isin(np.arange(len(corpus.types)), codes)

    found = (
        pd.DataFrame({"key": keys, "word": middle}).value_counts(sort=False)
        for keys, middle in _frames(corpus, chosen)
    )
    pairs = pd.concat(found).groupby(["key", "word"]).sum().reset_index()
    pairs["share"] = pairs["count"] / corpus.type_counts[pairs["word"]]
    table = pairs.groupby("key").agg(
        count=("count", "sum"), words=("word", "size"), all=("share", "sum"), most=("share", "max")
    )
    size = chosen.sum()
    if size > 1:
        table = table[table["words"] > 1]
    p = (table["all"] - table["most"]) / (size - 1) if size > 1 else table["all"]

    anywhere, running = np.zeros(len(table)), corpus.is_word | chosen
    for keys, _ in _frames(corpus, running):
        rows = table.index.get_indexer(keys)
        anywhere += np.bincount(rows[rows >= 0], minlength=len(table))
    table = table.assign(score=p * np.log2(p * corpus.type_counts[running].sum() / anywhere))
    best = table[table["score"] > 1e-12].nlargest(n, "score")
    tokens = [*corpus.types, ""]
    sides = (divmod(key, len(tokens)) for key in best.index)
    frames = [f"{tokens[left]} _ {tokens[right]}".strip() for left, right in sides]
    return best.assign(frame=frames)[["frame", "count", "words", "score"]].reset_index(drop=True)


def _frames(corpus: Corpus, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the frames around the `wanted` types, each as one number, and the type in each."""
    blank, length = len(corpus.types), len(corpus.codes)
    for part in blocks(length, _BLOCK):
        start, stop = max(0, part.start - 1), min(length, part.stop + 1)
        tokens = corpus.type_codes(slice(start, stop)).astype(np.int64)
        left, right = np.r_[blank, tokens[:-1]], np.r_[tokens[1:], blank]
        edges = corpus.bounds[(corpus.bounds > start) & (corpus.bounds < stop)] - start
        left[edges] = right[edges - 1] = blank
        inside = np.arange(part.start, part.stop) - start
        at = inside[wanted[tokens[inside]]]
        left, middle, right = left[at], tokens[at], right[at]
        has_left, has_right = left != blank, right != blank
        for before, after, whole in [
            (left, blank, has_left),
            (blank, right, has_right),
            (left, right, has_left & has_right),
        ]:
            yield np.asarray(before * (blank + 1) + after)[whole], middle[whole]
