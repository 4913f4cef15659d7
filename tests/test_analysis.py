import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import ctm
from ctm.analysis.knn import nearest_words

layouts = st.lists(st.integers(0, 29), min_size=7, max_size=40)
lattices = st.sampled_from(["rectangular", "hexagonal"])


def placed(nodes, shape=(5, 6), lattice="rectangular", words=None, frequencies=None):
    """Make a map with each word on the given node."""
    words = words or [f"w{i}" for i in range(len(nodes))]
    vectors = ctm.WordVectors(words, np.array(nodes, float)[:, None], frequencies)
    start = np.arange(np.prod(shape)).reshape(*shape, 1)
    return ctm.train_map(vectors, shape, epochs=0, init=start, lattice=lattice)


@given(layouts, lattices, st.integers(1, 6))
def test_voters_are_the_nearest_other_words(nodes, lattice, k):
    som = placed(nodes, lattice=lattice)
    apart = squareform(pdist(plain.node_positions(5, 6, lattice)[nodes]))
    for word, voters in enumerate(nearest_words(som.words, som.winners, som.lattice, k)):
        assert len({word, *voters}) == k + 1
        np.testing.assert_allclose(apart[word, voters], np.sort(apart[word])[1 : k + 1], atol=1e-9)


@given(st.lists(st.sampled_from("abc"), min_size=8, max_size=8), st.integers(1, 6))
def test_votes_match_a_loop(labels, k):
    nodes = [2**i - 1 for i in range(8)]  # No two distances are equal.
    som, voted = placed(nodes, (1, 128)), []
    for node in nodes:
        nearest = sorted(range(8), key=lambda j: abs(nodes[j] - node))[1 : k + 1]
        voted.append(Counter(labels[j] for j in nearest).most_common(1)[0][0])  # First seen wins.
    accuracy = ctm.knn_accuracy(som, dict(zip(som.words, labels, strict=True)), k)
    assert accuracy.votes["voted"].tolist() == voted
    assert (
        accuracy.overall == np.mean(np.array(voted) == labels) == np.trace(accuracy.confusion) / 8
    )
    assert accuracy.baseline == max(Counter(labels).values()) / 8
    assert accuracy.by_class @ accuracy.sizes == pytest.approx(8 * accuracy.overall)


def test_ties_never_follow_word_order():
    words = [f"w{i:04}" for i in range(2_000)]
    classes = {word: "ab"[i // 1_000] for i, word in enumerate(words)}
    forward, backward = (
        ctm.knn_accuracy(placed([0] * 2_000, words=order), classes)
        for order in (words, words[::-1])
    )
    assert forward.by_class.tolist() == pytest.approx([0.5, 0.5], abs=0.05)
    assert forward.votes.equals(backward.votes.loc[words])


def test_words_without_a_class_neither_vote_nor_count():
    som = placed([0, 1, 2, 28, 29], (1, 30), words=["a", "x", "B", "c", "d"])
    accuracy = ctm.knn_accuracy(som, {"A": "n", "x": None, "b": "n", "c": "v", "d": "v"}, k=1)
    assert (accuracy.overall, accuracy.unscored) == (1, 1)
    assert "no class: 1" in repr(accuracy)
    with pytest.raises(ValueError, match="Only 0 of the map's 5 words"):
        ctm.knn_accuracy(som, {"other": "n"})
    with pytest.raises(ValueError, match="more than one class"):
        ctm.knn_accuracy(som, pd.Series(["n", "v"], ["a", "a"]))


@given(layouts, lattices)
def test_compactness_is_the_mean_distance(nodes, lattice):
    som, points = placed(nodes, lattice=lattice), plain.node_positions(5, 6, lattice)[nodes]
    measure = ctm.compactness(som, som.words[:4])
    assert measure["spread"] == pytest.approx(pdist(points[:4]).mean(), abs=1e-9)
    assert measure["random"] == pytest.approx(pdist(points).mean(), abs=1e-9)


def test_balanced_zones_weigh_a_class_by_its_size():
    som = placed([0, 0, 0, 1, 1, 1], (1, 3))
    classes = dict(zip(som.words, "vnnnnn", strict=True))
    assert ctm.decision_zones(som, classes).iloc[0].tolist() == ["n", "n", None]
    assert ctm.decision_zones(som, classes, balanced=True).iloc[0].tolist() == ["v", "n", None]
    alone = dict(zip(som.words, "vvnnnn", strict=True))
    assert ctm.decision_zones(som, alone, smooth=0.5).iloc[0].tolist() == ["v", "n", "n"]
    assert ctm.decision_zones(som, alone, smooth=1).iloc[0].tolist() == ["n", "n", "n"]


def test_zones_follow_the_majority_of_types_or_tokens():
    som = placed([0, 0, 0, 2], (1, 3), frequencies=[1, 1, 9, 1])
    classes = dict(zip(som.words, "nnvv", strict=True))
    assert ctm.decision_zones(som, classes).to_numpy().tolist() == [["n", None, "v"]]
    assert ctm.decision_zones(som, classes, tokens=True).iloc[0, 0] == "v"


def test_clusters_follow_the_models():
    found = ctm.clusters(placed([0, 1, 2, 28, 29]), 2)
    assert found.tolist() == ["cluster 1"] * 3 + ["cluster 2"] * 2


def test_stability_counts_the_neighbors_that_stay():
    maps = [placed([0, 1, 10, 11, 20, 21], (1, 30)), placed([29, 28, 0, 10, 1, 11], (1, 30))]
    table = ctm.neighbor_stability(maps, k=1)
    assert table["stability"].tolist() == [1, 1, 0, 0, 0, 0]
    assert table.loc["w0", "steady neighbors"] == "w1"


def make_map(corpus, seed):
    vectors = ctm.context_vectors(corpus, seed=seed).top(150)
    return ctm.train_map(vectors, (20, 24), epochs=20)


def error(corpus, seed, min_count):
    return ctm.train_map(
        ctm.spectral_vectors(corpus, min_count, seed=seed), epochs=5
    ).quantization_error


@pytest.fixture(params=["processes", "dask"])
def executor(request):
    if request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool
    else:
        from dask.distributed import Client

        with Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as client:
            yield client.get_executor()


def test_an_executor_changes_no_result(executor):
    corpus, classes = ctm.datasets.grimm().part(0, 20_000), ctm.datasets.english_classes()
    here, there = (
        ctm.knn_trials(partial(make_map, corpus), classes, 3, executor=e) for e in (None, executor)
    )
    scores = [ctm.knn_accuracy(make_map(corpus, seed), classes).overall for seed in range(3)]
    assert (here.mean, here.std) == pytest.approx((np.mean(scores), np.std(scores, ddof=1)))
    assert here.std > 0 and here.scores.equals(there.scores)
    here, there = (
        ctm.sweep(partial(error, corpus), executor=e, seed=[0, 1], min_count=[3, 9])
        for e in (None, executor)
    )
    assert here["result"].nunique() == 4 and here.equals(there)
