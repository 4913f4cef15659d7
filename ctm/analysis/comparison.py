"""Which words keep different company in two corpora, beyond what differs from text to text?"""

from typing import Any

import numpy as np
import pandas as pd

from ctm._util import Report, counted, expect, reporting, serial_blas, whole_number
from ctm.analysis.pair import Pair
from ctm.analysis.shuffling import Shuffles
from ctm.analysis.texts import FEWEST
from ctm.corpus import Corpus

SIDES = ("first", "second")
COLUMNS = ["change", "p", "q", *(f"{s}_{c}" for c in ("count", "texts", "frames") for s in SIDES)]
FALSE_DISCOVERIES = 0.05
AMPLE = 15  # Texts a side. With fewer, a lone changed word often misses that mark.
MARGIN = 2  # Standard deviations of chance, taken off each change.
FRAMES, BETWEEN = 3, " | "  # How many are named for each corpus, and what parts them.
LEAST_IN_COMMON = 0.1  # Of the running words. Unrelated languages have far less.
PASSAGE = 20  # Words in a row. Two texts seldom share so many, unless one copies the other.


def compare(
    first: Corpus,
    second: Corpus,
    *,
    min_count: int = 10,
    seed: int = 0,
    progress: bool | Report = True,
) -> pd.DataFrame:
    """Rank the words of two corpora in one language by how much their neighbors differ.

    Chance is measured by shuffling whole texts between the corpora: the documents of a corpus that
    has eight or more, or else long runs of its text. A word is compared if it occurs `min_count`
    times, and in two texts, in each corpus. Being commoner in one is no change.

    Returns
    -------
    pandas.DataFrame
        By word, most changed first. `change` runs from 0, for no more than chance, to 1, for no
        neighbor in common. `q` is `p` corrected for the false discovery rate; `seed` moves these
        two a little, and never the order. `first_count`, `first_texts` and `first_frames` are the
        word's occurrences in the first corpus, the texts that have it, and the frames that are most
        typical of it there; likewise for `second`. In a frame, `#` is punctuation or a segment's
        edge, and `…` any word but the 300 that are in most texts. `unit` says what the texts were,
        and ``.attrs["note"]`` what the result does and does not show.
    """
    from scipy.stats import false_discovery_control

    for corpus in first, second:
        expect(corpus, Corpus, "a corpus from ctm.read_corpus")
    shuffles = Shuffles(whole_number("seed", seed, 0))
    pair, shared = Pair(first, second), _shared_words(first, second)
    words = shared.index[shared.min(axis=1) >= whole_number("min_count", min_count)]
    counts = pair.count(words)

    rows = {}
    with serial_blas(), reporting("Comparing", progress, "word") as report:
        for done, word in enumerate(words):
            row = slice(*counts.indptr[done : done + 2])
            if found := _compare_word(counts.indices[row], counts.data[row], pair, shuffles):
                rows[word] = found
            report(done + 1, len(words))
    if not rows:
        raise ValueError(
            f"No word occurs {counted(min_count, 'time')}, and in two texts, in both {first.name} "
            f"and {second.name}. Add texts, or compare rarer words."
        )
    table = pd.DataFrame.from_dict(rows, "index").join(shared)
    table["q"] = false_discovery_control(table["p"])
    table = table.sort_values(["change", "z"], ascending=False)[COLUMNS].rename_axis("word")
    table["unit"] = " and ".join(dict.fromkeys(texts.unit for texts in pair.texts))
    table.attrs["note"] = _note(table, pair, min_count)
    return table


def _shared_words(first: Corpus, second: Corpus) -> pd.DataFrame:
    """Count the words that both corpora have, and refuse two languages."""
    both = {"first_count": first.frequencies, "second_count": second.frequencies}
    shared = pd.concat(both, axis=1, join="inner").sort_index()
    if (shared / [first.word_count, second.word_count]).min(axis=1).sum() < LEAST_IN_COMMON:
        raise ValueError(
            f"{first.name} and {second.name} have hardly any words in common. Choose texts in one "
            "language and one script."
        )
    return shared


def _compare_word(
    columns: np.ndarray, values: np.ndarray, pair: Pair, shuffles: Shuffles
) -> dict[str, Any] | None:
    """Measure and test one word from its row of counts, unless too few texts have it."""
    texts = pair.texts
    text, row = np.unique(columns // len(pair.frames), return_inverse=True)
    frame, column = np.unique(columns % len(pair.frames), return_inverse=True)
    in_first = text < texts[0].count
    if min(in_first.sum(), (~in_first).sum()) < 2:
        return None
    counts = np.zeros((len(text), len(frame)))
    counts[row, column] = values
    shares, weights = _shares(counts, np.r_[texts[0].pooled, texts[1].pooled][text])

    alike = _likeness(shares, weights)
    # A story may go on from one run into the next, so their likeness is no evidence.
    is_run = np.where(in_first, texts[0].unit == "runs", texts[1].unit == "runs")
    [at] = np.nonzero((np.diff(text) == 1) & (in_first[:-1] == in_first[1:]) & is_run[1:])
    alike[at, at + 1] = alike[at + 1, at] = (alike.sum() - alike.trace()) / (alike.size - len(text))
    z, p = shuffles.test(alike, in_first)

    gaps, more_in_first = _gaps(shares, weights, in_first)
    change = max(0, gaps.sum()) * (1 - MARGIN / max(z, MARGIN))
    result: dict[str, Any] = {"change": change, "z": z, "p": p}
    widest = np.argsort(-gaps, kind="stable")[: np.sum(gaps > 1e-9)]
    for side, is_first in zip(SIDES, (True, False), strict=True):
        typical = widest[more_in_first[widest] == is_first][:FRAMES]
        result[f"{side}_frames"] = BETWEEN.join(pair.frames[frame[typical]])
        result[f"{side}_texts"] = np.sum(in_first == is_first)
    return result


def _shares(counts: np.ndarray, pooled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each frame's share of a word's occurrences in each text, and what each text is worth.

    A text is worth its occurrences if texts differ only by sampling, and just one if each has
    habits of its own, or as many as are `pooled` in it. Pearson's chi-square between the texts
    tells how far it is either.
    """
    (texts, frames), sizes = counts.shape, counts.sum(axis=1) / 2  # A left frame and a right one.
    shares, total = counts / sizes[:, None], sizes.sum()
    mean = counts.sum(axis=0) / total
    excess = (sizes @ (shares - mean) ** 2 / mean).sum() / max(1, frames - 2) - (texts - 1)
    company = (sizes - 1) / pooled  # The other occurrences that share the habits of each.
    burstiness = np.clip(excess / max(1, company @ (1 - sizes / total)), 0, 1)
    return shares, sizes / (1 + burstiness * company)


def _likeness(shares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Say how far each pair of texts depart from the mean in the same way.

    The weights give every text the same spread. Without that, shuffling would take a word that is
    merely rarer in one corpus for a changed one.
    """
    mean = weights @ shares / weights.sum()
    departures = np.sqrt(weights)[:, None] * (shares - mean) / mean**0.25  # Rare frames count too.
    return departures @ departures.T


def _gaps(
    shares: np.ndarray, weights: np.ndarray, in_first: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each frame's part of the distance, and whether its share is larger in the first corpus.

    That is (a - b)² / (a + b) / 4 for shares a and b. A square is taken as the mean product of two
    different texts, so that neither sampling nor a burst in one text adds to it.
    """
    means, squares = [], []
    for side in in_first, ~in_first:
        part = weights[side] / weights[side].sum()
        means.append(part @ shares[side])
        squares.append((means[-1] ** 2 - part**2 @ shares[side] ** 2) / (1 - part @ part))
    a, b = means
    return (sum(squares) - 2 * a * b) / (a + b) / 4, a > b


def _copied_share(first: Corpus, second: Corpus) -> float:
    """Give the share of the smaller corpus that stands word for word in the other too."""
    passages = []
    factors = np.random.default_rng(0).integers(2**63, size=PASSAGE, dtype=np.uint64)
    for corpus in first, second:
        codes = corpus.type_codes()
        words = pd.util.hash_array(corpus.types)[codes[corpus.is_word[codes]]]
        passages.append(np.convolve(words, factors, "valid"))  # A number for each passage.
    smaller, larger = sorted(passages, key=len)
    return pd.Index(smaller).isin(larger).mean()


def _note(table: pd.DataFrame, pair: Pair, min_count: int) -> str:
    """Say what was found, what the unit of chance was, and so what the result shows."""
    corpora, texts = pair.corpora, pair.texts
    first, second = (f"{c.name} ({t.description})" for c, t in zip(corpora, texts, strict=True))
    flagged = np.sum(table["q"] < FALSE_DISCOVERIES)
    sentences = [
        f"The change is more than chance (q < {FALSE_DISCOVERIES}) for "
        f"{flagged:,} of the {counted(len(table), 'word')} found "
        f"{min_count} or more times, and in two or more texts, in each corpus.",
        f"Chance was measured by shuffling texts between the first corpus, {first}, and the "
        f"second, {second}.",
    ]
    if all(each.unit == "documents" for each in texts):
        sentences.append(
            "So a small q shows a difference between these two kinds of text, if the documents are "
            "independent samples of them. It does not show the cause, which may be the topic."
        )
    else:
        sentences.append(
            "So a small q shows only that these very texts differ, as any two books do. To speak "
            f"of authors, genres or ages, give each corpus {FEWEST} or more documents, with none "
            "over half of it."
        )
    if not flagged and min(each.count for each in texts) < AMPLE:
        sentences.append(
            "With so few texts, even a sharp change in one word can go unflagged, so read the top "
            "of the list."
        )
    if (copied := _copied_share(*corpora)) >= 0.05:
        sentences.append(
            f"Beware: {copied:.0%} of the smaller corpus is in the other too, which hides changes."
        )
    return " ".join(sentences)
