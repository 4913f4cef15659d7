"""Comparing two corpora: the arithmetic, its false alarms and its finds."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from bursty import TARGETS, corpus, dealt, made_up, planted, tales
from scipy import stats

import ctm
from ctm.analysis import shuffling
from ctm.readers import read_text


def p_values(first, second, joined=False):
    p = ctm.compare(corpus(first, joined), corpus(second, joined))["p"]
    return p[p.index.isin(TARGETS)]


def every_sum(alike, k):
    return np.array([alike[np.ix_(c, c)].sum() for c in combinations(range(len(alike)), k)])


@pytest.mark.parametrize(("n", "k"), [(4, 2), (5, 3), (9, 2), (11, 5)])
def test_moments_match_every_possible_shuffle(n, k):
    points = np.random.default_rng(n).exponential(size=(n, 3))
    alike = shuffling.centered(points @ points.T)
    sums = every_sum(alike, k)
    assert [0, *shuffling.moments(alike, k)] == pytest.approx([np.mean(sums**i) for i in (1, 2, 3)])


@pytest.mark.parametrize("sigma", [0.1, 0.9])
def test_the_curve_is_scipys_log_normal(sigma):
    curve = stats.lognorm(sigma)
    for z in (-20, -0.5, 2, 12):
        expected = curve.sf(curve.mean() + z * curve.std())
        assert shuffling.upper_tail(z, curve.stats("s")) == pytest.approx(expected, rel=1e-6)


def test_p_is_never_less_than_one_shuffle_in_all():
    chosen = np.arange(6) < 3
    alike = (chosen[:, None] == chosen) * 1.0
    assert shuffling.Shuffles(0).test(alike, chosen)[1] == pytest.approx(2 / 20, abs=0.01)


def test_one_coincidence_is_no_rarer_than_it_is():
    alike = np.zeros((30, 30))
    alike[0, 1] = alike[1, 0] = 1
    _, p = shuffling.Shuffles(0).test(alike, np.arange(30) < 4)
    assert p == pytest.approx(4 / 30 * 3 / 29, rel=0.3)  # That both are among the four.


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ({}, {}, False),
        ({"texts": 8, "habit": 0.5}, {"texts": 60, "habit": 0.5}, False),
        ({"rate": 1}, {"rate": 15}, False),
        ({"texts": 30}, {"texts": 30}, True),
    ],
    ids=["alike", "unequal sizes", "unequal frequencies", "one document each"],
)
def test_bursts_raise_no_more_alarms_than_p_allows(first, second, joined):
    rng = np.random.default_rng(1)
    p = pd.concat(p_values(made_up(rng, **first), made_up(rng, **second), joined) for _ in range(4))
    assert len(p) > 500 and np.mean(p < 0.05) > 0.01
    for level in (0.05, 0.01, 0.001):
        assert np.sum(p < level) <= stats.binom.isf(0.001, len(p), level)


def test_the_same_bursts_deceive_a_test_that_takes_each_line_for_a_text():
    rng = np.random.default_rng(1)
    lines = [rng.permutation("\n".join(made_up(rng)).splitlines()).tolist() for _ in range(2)]
    assert np.mean(p_values(*lines, joined=True) < 0.05) > 0.5


def test_single_documents_do_not_differ_from_groups_of_them():
    rng = np.random.default_rng(0)
    many = corpus(made_up(rng, 300, habit=0.5))
    tables = [ctm.compare(corpus(made_up(rng, 10, habit=0.5)), many) for _ in range(4)]
    p = pd.concat(tables)["p"]
    assert np.mean(p[p.index.isin(TARGETS)] < 0.05) < 0.06


def test_a_story_that_goes_on_into_the_next_run_counts_for_less():
    def change(runs):
        filler, books = "the cat sat\n" * 90, []
        for line in ("the saw fell", "we saw it"):
            texts = [filler + f"{line if n in runs else 'a dog ran'}\n" * 10 for n in range(12)]
            books.append(corpus(texts, joined=True))
        return ctm.compare(*books).loc["saw", "change"]

    assert change([3, 4, 5]) < 0.9 * change([1, 5, 9])


def test_a_few_tales_do_not_differ_from_the_rest():
    rng = np.random.default_rng(0)
    tables = [ctm.compare(*map(corpus, dealt(tales(), rng, 0.15))) for _ in range(6)]
    both = pd.concat(tables)
    assert 0.03 < np.mean(both["p"] < 0.05) < 0.06 and np.sum(both["q"] < 0.05) <= 1


def test_six_of_ten_planted_words_reach_the_top_twenty():
    rng, classes, found = np.random.default_rng(0), ctm.datasets.english_classes(), []
    for _ in range(4):
        first, second = dealt(tales(), rng)
        changed, nouns = planted(first, second, classes, rng, min_count=15)
        tables = [ctm.compare(corpus(first), corpus(each)) for each in (changed, second)]
        found.append([table.index[:20].isin(nouns).sum() for table in tables])
    with_them, without = np.mean(found, axis=0)
    assert with_them >= 6 and without < 2


def pair(first, second, documents=8):
    """Make two corpora in which each document has some common lines, and one of its own kind."""
    filler = "the cat sat .\na dog ran .\n" * 5
    return [corpus([filler + f"{line}\n" * 2] * documents) for line in (first, second)]


def test_a_word_with_no_neighbor_in_common_has_change_one():
    table = ctm.compare(*pair("the saw fell", "we saw it"))
    assert table.index[0] == "saw" and table.index.name == "word"
    saw = table.iloc[0]
    # Two clean groups of 8 have z = √(16 × 13 / 2), of which 2 is taken off for chance.
    assert saw["change"] == pytest.approx(1 - 2 / (16 * 13 / 2) ** 0.5, abs=0.01)
    assert saw.iloc[3:].tolist() == [16, 16, 8, 8, "the _ | _ fell", "we _ | _ it", "documents"]
    assert table["q"].to_numpy() == pytest.approx(stats.false_discovery_control(table["p"]))
    assert saw["q"] < 0.01 and table.loc["cat", ["change", "p"]].tolist() == [0, 1]


def test_editions_that_differ_in_punctuation_do_not_differ():
    story = "“The old man,” said Mr. Fox, “is here.” We saw the man; he ran. " * 3
    other = story.replace("Mr.", "Mr").replace("“", "'").replace("”", "'").replace(";", ":")
    table = ctm.compare(*(read_text([text] * 8, format="text") for text in (story, other)))
    assert {"mr", "fox", "man"} <= set(table.index) and (table["change"] == 0).all()


def test_a_name_from_one_book_is_no_change_in_the_word_beside_it():
    first, second = dealt(tales(), np.random.default_rng(0))
    books = [
        corpus([text + f" then said {hero} ." * 9 for text in texts], True)
        for texts, hero in [(first, "emma"), (second, "anne")]
    ]
    assert ctm.compare(*books).loc["said", "q"] > 0.05


def test_the_seed_never_changes_the_order():
    book = ctm.datasets.grimm()
    one, same, other = (
        ctm.compare(book.part(0, 20_000), book.part(80_000), seed=s) for s in (0, 0, 1)
    )
    assert one.equals(same) and one["change"].equals(other["change"])
    assert 0 < (one["p"] - other["p"]).abs().max() < 0.05


def test_which_corpus_is_first_makes_no_difference():
    first, second = map(corpus, dealt(tales()[:24], np.random.default_rng(0), 0.4))
    forward, backward = ctm.compare(first, second), ctm.compare(second, first)
    backward = backward.loc[forward.index]
    assert forward["change"].to_numpy() == pytest.approx(backward["change"].to_numpy())
    assert forward["first_texts"].equals(backward["second_texts"])


@pytest.mark.parametrize(
    ("first", "unit", "said"),
    [
        (lambda t: t[:8], "documents", "(8 documents)"),
        (lambda t: t[:7], "runs and documents", "(12 runs of about"),
        (lambda t: [" ".join(t[:20]), *t[20:29]], "runs and documents", "only that these very"),
        (lambda t: " ".join(t[:9]).split(" ; "), "documents", "documents in 50 groups)"),
    ],
    ids=["enough", "too few", "one is most of it", "many"],
)
def test_the_result_names_its_unit_of_chance(first, unit, said):
    table = ctm.compare(corpus(first(tales())), corpus(tales()[30:]))
    note = table.attrs["note"]
    assert set(table["unit"]) == {unit} and said in note and "Beware" not in note
    assert ("kinds of text" in note) == (unit == "documents")


def test_text_that_is_in_both_is_pointed_out():
    book = ctm.datasets.grimm()
    same = ctm.compare(book.part(0, 20_000), book.part(0, 20_000))
    assert same["q"].min() > 0.5 and "Beware: 100%" in same.attrs["note"]
    assert "Beware: 25%" in ctm.compare(book.part(0, 8000), book.part(6000, 20_000)).attrs["note"]


def test_what_cannot_be_compared_is_refused():
    book = ctm.datasets.grimm().part(0, 5000)
    for other, options, problem in [
        ("a folder", {}, "Expected a corpus"),
        (book.part(0, 1999), {}, "only 1,999 words"),
        (ctm.datasets.bnu(), {}, "one language"),
        (book, {"min_count": 5000}, "No word occurs 5,000 times"),
        (book, {"min_count": 0}, "min_count must be"),
    ]:
        with pytest.raises(ValueError, match=problem):
            ctm.compare(book, other, **options)


def test_explain_does_not_take_a_dicts_keys_for_words():
    with pytest.raises(ValueError, match="one set at a time"):
        ctm.explain(pair("a", "b")[0], {"cat": ["dog"]})


def test_finding_nothing_in_few_texts_is_not_passed_off_as_likeness():
    book = ctm.datasets.grimm()
    first, second = book.part(0, 8000), book.part(8000, 16_000)
    assert "can go unflagged" in ctm.compare(first, second).attrs["note"]
    assert "can go unflagged" not in ctm.compare(first, second.shuffled()).attrs["note"]
