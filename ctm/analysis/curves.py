"""How much text does a learner need? Accuracy against the amount of text, or against age."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise, product
from numbers import Real

import numpy as np
import pandas as pd

from ctm._util import Summarized, as_list, expect, one_of, reporting, whole_number
from ctm.analysis.knn import Accuracy, knn_accuracy
from ctm.analysis.samples import Sampler, margin, reading_orders
from ctm.classes import Classes, classes_of
from ctm.corpus import Corpus
from ctm.corpus.segments import find_column
from ctm.som import train_map
from ctm.som.training import shape_for
from ctm.vectors import WordVectors, context_vectors, spectral_vectors

AMOUNT = "words read"
METHODS: dict[str, Callable[..., WordVectors]] = {
    "context": context_vectors,
    "spectral": spectral_vectors,
}
MOST_POINTS = 50
MOST_VALUES = 8  # A column with more numbers than this is cut into bands.


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Summarized):
    """k-NN accuracy on the same words, at several amounts of text or values of a column.

    Attributes
    ----------
    table : pandas.DataFrame
        A row per point: the mean `accuracy`, its 95% interval from `low` to `high`, the accuracy on
        the same text `shuffled`, and the share of the scored words that were `met` in the text.
    change : pandas.Series
        The last point less the first: the `change`, and its interval from `low` to `high`.
    scores : pandas.DataFrame
        The `accuracy`, `shuffled` and `met` of each sample at each point.
    classes : pandas.Series
        The class of each scored word.
    sampling : str
        What was drawn, and so what the intervals cover.
    example : Accuracy
        The vote on one of the maps, which has the corpus's name and the settings.
    """

    table: pd.DataFrame
    change: pd.Series
    scores: pd.DataFrame
    classes: pd.Series
    sampling: str
    example: Accuracy

    @property
    def baseline(self) -> float:
        """The largest class's share: the score of always guessing it."""
        return float(self.classes.value_counts(normalize=True).iloc[0])

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        change, low, high = 100 * self.change
        interval = "no interval" if np.isnan(low) else f"95% interval {low:+.1f} to {high:+.1f}"
        headline = f"{self.example.k}-NN accuracy of the same {len(self.classes):,} words"
        return f"{headline}, by {self.table.index.name}", {
            "corpus": self.example.corpus,
            "each point": self.sampling,
            "baseline": f"{self.baseline:.1%} (always guessing {self.classes.mode()[0]})",
            "first point to last": f"{change:+.1f} points ({interval})" * (len(self.table) > 1),
        }

    def _table(self) -> pd.DataFrame:
        return self.table.map("{:.1%}".format, na_action="ignore").fillna("")


def learning_curve(
    corpus: Corpus,
    classes: Classes,
    *,
    by: str | None = None,
    bands: Iterable[float] | None = None,
    amounts: int | Iterable[int] | None = None,
    words: int | Iterable[str] = 100,
    unit: str | None = None,
    samples: int = 12,
    vectors: str = "context",
    shape: tuple[int, int] | None = None,
    epochs: int = 30,
    k: int = 5,
    seed: int = 0,
) -> LearningCurve:
    """Score maps of the same words, made from more and more text, or from text of each age.

    Each point is the mean of several samples of text, which are also shuffled as a control. Its
    interval says what other children or texts might give, not other seeds. A point that takes all
    the text has none. Draw the result with `ctm.plot.accuracy`.

    Parameters
    ----------
    corpus : Corpus
    classes : pandas.Series or dict
    by : str, optional
        A column of `corpus.segments`, such as "age", to compare at one amount of text. If most of
        the words are in texts that have every age, only those are used, and each gives the same
        number of words at every age.
    bands : list of numbers, optional
        Where to cut that column: ``[24, 36, 48]`` gives two bands, each without its end. Left out,
        a column with over eight different numbers is cut near its quartiles.
    amounts : int or list of int, optional
        Running words to a sample. Left out, they double up to half of the corpus. With `by` there
        is one amount, by default a third of what the smallest band has.
    words : int or list of str, default 100
        The words to map and score, or how many of the commonest that have a class. With `by`, a
        word is as common as in the band where it is rarest. If a sample lacks it, it is wrong.
    unit : str, optional
        The column that tells one independent text from another. Name it if a child has several
        files. Left out, it is the document, or with fewer than three a long run of text.
    samples : int, default 12
        How many to draw for each point. Each has a seed of its own for the vectors.
    vectors : "context" or "spectral"
        The method, with its usual settings and ``min_count=1``.
    shape, epochs
        As for `train_map`, but with 30 epochs by default.
    k : int, default 5
        As for `knn_accuracy`.
    seed : int, default 0
        Chooses the samples, the vectors' seeds and the shuffling.
    """
    expect(corpus, Corpus, "a corpus from ctm.read_corpus")
    samples, k = whole_number("samples", samples, 3), whole_number("k", k)
    make_vectors = METHODS[one_of("vectors", vectors, METHODS)]
    groups = _groups(corpus, by, bands)
    sampler = Sampler.of(corpus, groups, unit)
    sizes = _amounts(sampler, amounts, by)
    scored = _scored(sampler, classes, words, k)
    shape = shape_for(len(scored), shape)

    def vote(text: Corpus, seed: int) -> Accuracy:
        made = make_vectors(text, min_count=1, seed=seed)
        met = [word for word in scored.index if word in made]
        if len(met) <= k:
            raise ValueError(
                f"A sample of {text.word_count:,} words has only {len(met)} of the words to score, "
                f"and a vote of {k} needs {k + 1}. Raise amounts, or score commoner words."
                + f" If one {by} has little text, select the others."
                * bool(by)
            )
        som = train_map(made.select(met), shape, epochs=epochs, progress=False)
        return knn_accuracy(som, scored, k)

    rng = np.random.default_rng(whole_number("seed", seed, 0))
    orders, seeds = (
        reading_orders(len(sampler.words), samples, rng),
        rng.integers(2**31, size=samples),
    )
    points = list(product(range(len(groups.cat.categories)), sizes))
    shares = [sampler.shares(orders, *point) for point in points]
    rows = []
    with reporting("Learning curve", unit="sample") as report:
        for (group, _), taken in zip(points, shares, strict=True):
            for share, own_seed in zip(taken, seeds.tolist(), strict=True):
                text = sampler.sample(share, group, np.random.default_rng(own_seed))
                real, control = vote(text, own_seed), vote(text.shuffled(own_seed), own_seed)
                rows.append([real.correct.sum(), control.correct.sum(), len(real.votes)])
                report(len(rows), len(points) * samples)

    across = groups.cat.categories.rename(groups.name) if by else pd.Index(sizes, name=AMOUNT)
    index = pd.MultiIndex.from_product([across, range(samples)], names=[across.name, "sample"])
    scores = pd.DataFrame(rows, index, ["accuracy", "shuffled", "met"]) / len(scored)
    each = f" of {sizes[0]:,} words" * bool(by)
    sampling = f"{samples} samples{each}, from {sampler.description}"
    return LearningCurve(*_summed_up(scores, shares), scores, scored, sampling, real)


def _summed_up(scores: pd.DataFrame, shares: list[np.ndarray]) -> tuple[pd.DataFrame, pd.Series]:
    """Give the means with their intervals, and the change from the first point to the last."""
    table = scores.groupby(level=0, sort=False).mean()
    accuracy = scores["accuracy"].to_numpy().reshape(len(table), -1)
    margins = list(map(margin, accuracy, shares))
    table.insert(1, "low", (table["accuracy"] - margins).clip(0))
    table.insert(2, "high", (table["accuracy"] + margins).clip(upper=1))
    gains = accuracy[-1] - accuracy[0]
    wider = np.max([margin(gains, shares[0]), margin(gains, shares[-1])])
    change = pd.Series(gains.mean() + np.array([0, -wider, wider]), ["change", "low", "high"])
    return table, change.clip(-1, 1)


def _groups(corpus: Corpus, by: str | None, bands: Iterable[float] | None) -> pd.Series:
    """Give each segment the category of its point on the curve, missing if it has none."""
    if not by:
        if bands is not None:
            raise ValueError('bands cut a column of the segments. Name it, as in by="age".')
        return pd.Series("all", corpus.segments.index, "category")
    column = find_column(corpus.segments, by, corpus.name)
    numeric = pd.api.types.is_numeric_dtype(column)
    if bands is None and numeric and column.nunique() > MOST_VALUES:
        quartiles = column.quantile([0, 0.25, 0.5, 0.75, 1], "lower").to_numpy()
        scale = max(1, 10 ** np.ceil(1 - np.log10(np.ptp(quartiles))))  # Ten steps at least.
        bands = np.unique(np.floor(quartiles * scale) + np.array([0, 0, 0, 0, 1])) / scale
    if bands is None:
        groups = column.astype("category")
    else:
        edges = as_list(bands)
        numbers = numeric and len(edges) > 2 and all(isinstance(edge, Real) for edge in edges)
        if not numbers or not (np.diff(edges) > 0).all():
            raise ValueError(
                f"bands must be three or more rising numbers, such as [24, 36, 48], not {bands!r}, "
                f"and the column {column.name} must hold numbers."
            )
        labels = [f"{start:.12g} to {stop:.12g}" for start, stop in pairwise(edges)]
        groups = pd.cut(column, edges, right=False, labels=labels)
    words = np.add.reduceat(corpus.is_word[corpus.type_codes()], corpus.bounds[:-1], dtype=int)
    totals = pd.Series(words).groupby(groups, observed=False).sum()
    if not 2 <= len(totals) <= MOST_POINTS:
        raise ValueError(
            f"A curve needs 2 to {MOST_POINTS} values of {column.name}, and {corpus.name} has "
            f"{len(totals):,}. Choose another column, or select some of its values."
        )
    if not totals.all():
        raise ValueError(
            f"{corpus.name} has no words with {column.name} {totals.idxmin()}. Choose other bands, "
            "or select the rest."
        )
    return groups


def _amounts(sampler: Sampler, amounts: int | Iterable[int] | None, by: str | None) -> list[int]:
    """Check or choose the sizes of the samples, smallest first."""
    most = int(sampler.words.sum(axis=0).min())
    if amounts is None:
        halves = [most // 2**times for times in range(1, 6)]
        amounts = most // 3 if by else [size for size in halves if size >= 500] or most // 2
        amounts = np.maximum(amounts, 1).tolist()
    sizes = sorted({whole_number("amounts", size) for size in as_list(amounts)})
    if not sizes or (by and len(sizes) > 1):
        raise ValueError(f"Give {'one amount, with by=' if by else 'some amounts'}, not {sizes}.")
    if sizes[-1] > most:
        raise ValueError(
            f"{sampler.corpus.name} has only {most:,} words to draw{f' at each {by}' * bool(by)}, "
            f"not {sizes[-1]:,}. Lower amounts."
        )
    return sizes


def _scored(sampler: Sampler, classes: Classes, words: int | Iterable[str], k: int) -> pd.Series:
    """Choose the words to score, and give their classes."""
    corpus = sampler.corpus
    if isinstance(words, Iterable):
        named = dict.fromkeys(corpus.lookup.get(word) or word for word in as_list(words))
        scored = classes_of(named, classes).dropna()
    else:
        counts = np.zeros((sampler.words.shape[1], len(corpus.types)), int)
        for (_, group), places in sampler.places.items():
            np.add.at(counts[group], corpus.tokens.codes[places], 1)
        rarest = (counts / (counts @ corpus.is_word)[:, None]).min(axis=0) * corpus.is_word
        ranked = np.argsort(-rarest, kind="stable")[: np.count_nonzero(rarest)]
        scored = classes_of(corpus.types[ranked], classes).dropna()[: whole_number("words", words)]
    if len(scored) <= k:
        raise ValueError(
            f"Only {len(scored)} of the words to score have a class, and a vote of {k} needs "
            f"{k + 1}. Check that the classes are for these words, or score more."
        )
    return scored
