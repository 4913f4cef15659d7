"""The test of whether a set of words clusters, against plain loops and data with no effect."""

from itertools import combinations

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from test_analysis import lattices, layouts, placed

import ctm


def own_share(apart, members):
    """Average, over `members`, the share of a word's ten nearest that are members too."""
    k, shares = min(10, len(apart) - 1), []
    for word in members:
        others = {j: round(apart[word, j], 6) for j in range(len(apart)) if j != word}
        last = sorted(others.values())[k - 1]
        nearer = [j in members for j, distance in others.items() if distance < last]
        tied = [j in members for j, distance in others.items() if distance == last]
        shares.append((sum(nearer) + (k - len(nearer)) * np.mean(tied)) / k)
    return np.mean(shares)


def distances(nodes, lattice="rectangular"):
    return squareform(pdist(plain.node_positions(5, 6, lattice)[nodes]))


@given(layouts, lattices, st.integers(2, 7))
def test_observed_matches_a_loop(nodes, lattice, size):
    som = placed(nodes, lattice=lattice)
    observed = ctm.clustering(som, som.words[:size])["observed"]
    assert observed == pytest.approx(own_share(distances(nodes, lattice), range(size)))


def test_chance_and_p_match_the_list_of_all_sets_of_those_frequencies():
    nodes = np.random.default_rng(1).integers(0, 30, 26)
    som, apart = placed(nodes, frequencies=[100] * 10 + [1] * 16), distances(nodes)
    every = [
        own_share(apart, (*two, one)) for two in combinations(range(10), 2) for one in range(10, 22)
    ]
    test = ctm.clustering(som, ["w0", "w1", "w10"], among=[f"w{i}" for i in range(2, 22)])
    assert test["chance"] == pytest.approx(np.mean(every))
    assert test["ratio"] == pytest.approx(every[0] / np.mean(every))
    assert test["p"] == pytest.approx(np.mean(np.array(every) >= every[0] - 1e-9), abs=0.06)


@pytest.fixture(scope="module")
def by_frequency():
    """A map on which words are sorted by frequency, and by nothing else."""
    rng, ranks = np.random.default_rng(0), np.arange(400)
    nodes = ranks // 40 * 10 + rng.integers(0, 10, 400)
    return placed(nodes, (10, 10), frequencies=4000 // (ranks + 1))


@pytest.mark.parametrize(("size", "pool"), [(10, 400), (100, 400), (20, 60)])
def test_p_is_calibrated_for_sets_that_share_only_their_frequency(by_frequency, size, pool):
    rng, words = np.random.default_rng(size), by_frequency.words[:pool]
    tests = [
        ctm.clustering(by_frequency, rng.choice(words, size, replace=False), seed=seed)
        for seed in range(200)
    ]
    p = np.array([test["p"] for test in tests])
    assert 0.01 <= np.mean(p <= 0.05) <= 0.1 and 0.38 < np.mean(p <= 0.5) < 0.62
    assert np.mean([test["ratio"] for test in tests]) == pytest.approx(1, abs=0.12)


def test_two_far_clusters_count_and_a_part_of_one_is_chance_among_it():
    nodes = np.r_[[0] * 15, [99] * 15, np.arange(1, 99).repeat(3)]
    som = placed(nodes, (10, 10))
    corners = som.words[:30]
    assert ctm.compactness(som, corners)["ratio"] > 1
    assert ctm.clustering(som, corners)[["observed", "p"]].tolist() == pytest.approx([1, 0.002])
    assert ctm.clustering(som, corners[::3])["p"] < 0.01
    assert ctm.clustering(som, corners[::3], among=corners)["p"] > 0.5


def test_one_word_has_no_score_and_all_words_are_chance():
    som = placed([0, 1, 2, 7])
    assert ctm.clustering(som, ["w0", "w0"]).isna().tolist() == [False, True, True, True, True]
    assert ctm.clustering(som, som.words).tolist() == pytest.approx([4, 1, 1, 1, 1])
