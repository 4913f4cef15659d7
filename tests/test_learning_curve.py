"""Learning curves: their samples, their intervals and their figure."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ctm
from ctm.analysis.samples import Sampler, margin, reading_orders
from ctm.corpus.corpus import excerpt

WORDS = np.array([slot + letter for slot in "anv" for letter in "abcdefghijkl"])
CLASSES = {word: word[0] for word in WORDS.tolist()}
QUICK = {"samples": 4, "shape": (6, 7), "epochs": 8}


def homes(*recordings):
    """Make a corpus from (child, age, sentences, share of words that are out of place)."""
    rng, sentences, about = np.random.default_rng(0), [], []
    for child, age, n, noise in recordings:
        slots = np.where(rng.random((n, 3)) < noise, rng.integers(3, size=(n, 3)), range(3))
        sentences += WORDS[12 * slots + rng.integers(12, size=(n, 3))].tolist()
        about += [(child, age)] * n
    corpus, (child, age) = ctm.Corpus.from_sentences(sentences), zip(*about, strict=True)
    return replace(corpus, segments=corpus.segments.assign(document=pd.Categorical(child), age=age))


@pytest.fixture(scope="module")
def growing():
    return homes(*[(child, age, 200, noise) for child in "ABCD" for age, noise in [(2, 1), (4, 0)]])


@pytest.fixture(scope="module")
def by_age(growing):
    return ctm.learning_curve(growing, CLASSES, by="age", amounts=600, **QUICK)


def test_more_text_helps_unless_it_is_shuffled():
    corpus = homes(("A", 4, 2_000, 0.2))
    curve = ctm.learning_curve(corpus, CLASSES, amounts=[30, 1_500, 6_000], **QUICK)
    few, many, everything = (row for _, row in curve.table.iterrows())
    assert few["accuracy"] <= few["met"] < 0.7  # Words that were not met count as wrong.
    assert many["accuracy"] > 0.8 and many["met"] == 1
    assert curve.table["shuffled"].max() < 0.5 < many["low"]
    assert everything[["low", "high"]].isna().all() and "no interval" in repr(curve)
    assert "20 runs of text" in curve.sampling and curve.baseline == pytest.approx(1 / 3)


def test_a_change_with_age_is_found(by_age, growing):
    assert by_age.table.index.tolist() == [2, 4] and by_age.change["low"] > 0.3
    again = ctm.learning_curve(growing, CLASSES, by="age", amounts=600, **QUICK)
    other = ctm.learning_curve(growing, CLASSES, by="age", amounts=600, seed=1, **QUICK)
    assert again.scores.equals(by_age.scores) and not other.scores.equals(by_age.scores)


def test_samples_of_one_child_each_give_students_paired_interval(by_age):
    young, old = by_age.scores["accuracy"].unstack().to_numpy()
    expected = stats.ttest_rel(old, young).confidence_interval()
    assert by_age.change[["low", "high"]].tolist() == pytest.approx(list(expected))


def test_who_talks_most_does_not_pass_for_age():
    # Nobody changes, but the muddled children talk most at two, and the clear ones at four.
    muddled = [(child, age, n, 1) for child in "AB" for age, n in [(2, 900), (4, 100)]]
    clear = [(child, age, n, 0) for child in "CD" for age, n in [(2, 100), (4, 900)]]
    corpus = homes(*muddled, *clear, ("only at four", 4, 900, 0))
    curve = ctm.learning_curve(corpus, CLASSES, by="age", amounts=1_200, **QUICK)
    assert abs(curve.change["change"]) < 0.15 and "leaves out 1" in curve.sampling


def test_different_children_at_each_age_are_said_to_differ():
    corpus = homes(*[(f"{child}{age}", age, 100, 0) for child in "ABC" for age in (2, 4)])
    curve = ctm.learning_curve(corpus, CLASSES, by="age", **QUICK)
    assert "of 300 words, from 6 texts" in curve.sampling and "differ" in curve.sampling


def test_many_ages_are_cut_into_bands():
    corpus = homes(*[("A", age + 0.37, 50, 0) for age in range(20, 32)])
    quartiles = ctm.learning_curve(corpus, CLASSES, by="Age", **QUICK).table.index
    assert quartiles.tolist() == ["20 to 22", "22 to 25", "25 to 28", "28 to 32"]
    with pytest.raises(ValueError, match="only 300 words"):  # A band does not hold its end.
        ctm.learning_curve(corpus, CLASSES, by="age", bands=[20, 22, 40], amounts=301)


@pytest.mark.parametrize("amount", [1, 77, 300])
def test_a_sample_has_just_so_many_words_and_none_twice(amount):
    tokens = [token for i in range(300) for token in [f"w{i}", *"," * (i % 7 == 0)]]
    corpus, rng = ctm.Corpus.from_sentences([tokens]), np.random.default_rng(0)
    texts = Sampler.of(corpus, pd.Series(["all"], dtype="category"), None)
    for shares in texts.shares(reading_orders(len(texts.words), 5, rng), 0, amount):
        sample = texts.sample(shares, 0, rng)
        assert sample.word_count == len(sample.frequencies) == amount
        assert all(f" {' '.join(part)} " in f" {' '.join(tokens)} " for part in sample.sentences())


def test_an_excerpt_joins_nothing_that_was_apart():
    corpus = ctm.Corpus.from_sentences([list("abcd"), list("ef")])
    assert list(excerpt(corpus, np.array([0, 2, 3, 4])).sentences()) == [["a"], ["c", "d"], ["e"]]


def test_more_samples_of_the_same_children_are_no_more_children():
    means = np.array([0.4, 0.6, 0.7])
    scores = np.r_[means - 0.02, means, means + 0.02]
    expected = stats.ttest_1samp(means, 0).confidence_interval().high - means.mean()
    assert margin(scores, np.tile(np.eye(3), (3, 1))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("children", "share"), [(3, 0.2), (3, 0.5), (11, 0.05), (11, 0.5), (60, 0.3)]
)
@pytest.mark.parametrize("noise", [0, 1])
def test_intervals_cover_the_truth(children, share, noise):
    # A score is the mean of its children's own levels, which are 0 in truth, plus a map's luck.
    rng, covered, naive = np.random.default_rng(0), [], []
    for _ in range(400):
        words = rng.integers(200, 2_000, (children, 1))
        amount = int(share * words.sum())
        shares = Sampler(None, {}, words, "").shares(reading_orders(children, 12, rng), 0, amount)
        scores = shares @ rng.normal(size=children) / amount + noise * rng.normal(0, 0.5, 12)
        covered.append(abs(scores.mean()) <= margin(scores, shares))
        naive.append(abs(scores.mean()) <= 2.2 * scores.std(ddof=1) / np.sqrt(12))
    assert np.mean(covered) > 0.92
    if not noise:
        assert children == 3 or np.mean(covered) < 0.99  # Nor are they needlessly wide.
        assert share < 0.1 or np.mean(naive) < 0.8


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"by": "height"}, "no column 'height'"),
        ({"by": "speaker"}, "2 to 50 values of speaker"),
        ({"by": "age", "amounts": [100, 200]}, "one amount"),
        ({"by": "age", "bands": [4, 2, 0]}, "rising numbers"),
        ({"by": "age", "bands": [0, 3, 5, 9]}, "no words with age 5 to 9"),
        ({"by": "document", "bands": [0, 3, 5]}, "must hold numbers"),
        ({"bands": [0, 3, 5]}, "Name it"),
        ({"unit": "age"}, "3 or more values of age"),
        ({"amounts": 5_000}, "only 4,800 words"),
        ({"amounts": 4}, "Raise amounts"),
        ({"amounts": 0.5}, "whole number"),
        ({"words": ["aa", "unknown"]}, "Only 1 of the words"),
        ({"vectors": "bert"}, "'context' or 'spectral'"),
        ({"samples": 1}, "3 or more"),
    ],
)
def test_bad_settings_are_named(growing, settings, message):
    with pytest.raises(ValueError, match=message):
        ctm.learning_curve(growing, CLASSES, **settings)


def test_the_figure_shows_the_table(by_age, growing):
    figure = ctm.plot.accuracy(by_age)
    line, control = figure.data[:2]
    assert line.y + line.error_y.array == pytest.approx(by_age.table["high"].to_numpy())
    assert line.y - line.error_y.arrayminus == pytest.approx(by_age.table["low"].to_numpy())
    assert list(control.y) == by_age.table["shuffled"].tolist()
    assert figure.layout.shapes[0].y0 == by_age.baseline
    assert "one for each document" in figure.layout.annotations[0].text.replace("<br>", " ")
    fewer = ctm.learning_curve(growing, CLASSES, by="age", words=20, vectors="spectral", **QUICK)
    with pytest.raises(ValueError, match="same classes, words"):
        ctm.plot.accuracy({"all": by_age, "fewer": fewer})


def test_names_in_the_figure_stay_text():
    corpus = homes(("<i>A", 2, 100, 0), ("B", 2, 100, 0))
    curve = ctm.learning_curve(corpus, CLASSES, by="document", **QUICK)
    figure = ctm.plot.accuracy({"<i>one": curve, "two": curve})
    assert not any("<i>" in str([t.name, t.x, t.hovertext]) for t in figure.data)


@pytest.mark.parametrize("draw", [ctm.plot.bars, ctm.plot.lines])
@pytest.mark.parametrize("value", [np.inf, -np.inf])
def test_an_infinite_value_is_named(draw, value):
    with pytest.raises(ValueError, match="'ratio' is infinite where set is verbs"):
        draw(pd.DataFrame({"set": ["nouns", "verbs"], "ratio": [2, value]}), "set", "ratio")


@pytest.mark.usefixtures("samples")
def test_the_treebanks_stray_ages_are_dropped():
    segments = ctm.datasets.childes().select(child=["Abe", "Laura", "Thomas"]).segments
    dropped, length = segments["age"].isna(), segments["length"]
    assert dropped.mean() == pytest.approx(1 / 9, abs=0.01)
    assert dropped[length <= 4].mean() > 0.2 and dropped[length >= 9].mean() < 0.01
    baby_talk = segments[(segments["child"] == "Laura") & (segments["childes_toks"] == "ga ga")]
    assert baby_talk["speaker_age"].item() > 48 and baby_talk["age"].isna().all()


def test_no_interval_allows_a_change_of_over_100_points():
    corpus = homes(
        *[("A", 2, 200, 1), ("B", 2, 200, 0), ("C", 2, 200, 1)],
        *[("A", 4, 200, 0), ("B", 4, 200, 1), ("C", 4, 200, 0)],
    )
    change = ctm.learning_curve(corpus, CLASSES, by="age", amounts=600, **QUICK).change
    assert (change["low"], change["high"]) == (-1, 1)
