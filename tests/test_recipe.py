"""Captions and the methods paragraph say what was run."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest
from figures import grammar

import ctm
from ctm.recipe import KINDS, Recipe, plan, provenance

CORPUS, CLASSES = grammar([","])


def map_of(vectors, **options):
    return ctm.train_map(vectors, (6, 8), **{"epochs": 5} | options)


@pytest.mark.parametrize("kind", KINDS)
def test_a_map_records_the_recipe_that_was_run(kind):
    recipe = plan(CORPUS, kind, min_count=4, words=20, epochs=3, seed=2)
    assert Recipe.of(recipe.run(CORPUS).som) == recipe


@pytest.mark.parametrize("kind", ["context", "hal", "spectral"])
def test_a_recipe_has_the_functions_own_defaults(kind):
    assert getattr(ctm, f"{kind}_vectors")(CORPUS).origin.method == KINDS[kind]
    defaults = inspect.signature(ctm.train_map).parameters
    assert all(defaults[name].default == value for name, value in ctm.som.Training.USUAL.items())


def test_a_caption_counts_the_words_that_are_there():
    def make_map(seed):
        return map_of(ctm.context_vectors(CORPUS, 50, punctuation=True, seed=seed).top(500))

    kept = (CORPUS.frequencies >= 50).sum()
    assert f"{kept} words; context_vectors(min_count=50" in provenance(make_map(3))
    assert "seed=3" in provenance(make_map(3))
    text = ctm.plot.accuracy(ctm.knn_trials(make_map, CLASSES, 2)).layout.annotations[0].text
    assert f"{kept} words" in text and "min_count=50" in text and "seed" not in text
    marked = ctm.context_vectors(CORPUS, punctuation=True)
    assert "36 words and 1 punctuation mark;" in provenance(marked)


def test_the_paragraph_follows_a_childs_speech_from_file_to_score(samples, tmp_path):
    corpus = ctm.read_corpus(samples / "eve.cha", speakers="CHI", name="Eve")
    classes = ctm.tag_classes(corpus)
    classes["cookie"] = "verb"
    som = map_of(ctm.context_vectors(corpus).top(50), radius=(4, 0.5))
    som = ctm.load(ctm.save(som, tmp_path / "map.npz"))
    score = ctm.knn_accuracy(som, classes)
    text = ctm.methods_paragraph(som, accuracy=score)
    for part in [
        "We analyzed Eve (1,071 words",
        "we kept only the speaker CHI",
        "at least 3 occurrences",
        "14 had no counted neighbor",
        "Of the 81 with a vector, the commonest 50 words",
        "6 × 8 nodes in a rectangular",
        "5 epochs",
        "from 4 to 0.5",
        "commonest tag in Eve, and we corrected or changed 1 (‘cookie’ to verb)",
        f"{score.overall:.1%} of the {len(score.votes)} words",
        f"baseline {score.baseline:.1%}",
        "Zhao, X.",
    ]:
        assert part in text
    assert "jieba" not in text and "Burgess" not in text


def test_the_paragraph_names_the_segmenter_only_where_it_cut():
    for text, named in [("我们喜欢学习。" * 9, True), ("我们 喜欢 学习 。\n" * 9, False)]:
        som = map_of(ctm.context_vectors(ctm.readers.read_text(text)))
        assert bool(re.search(r"by rjieba \d", ctm.methods_paragraph(som))) == named


def test_the_paragraph_has_the_explorers_corrections():
    explorer = ctm.explore(CORPUS, CLASSES, epochs=2)
    explorer.search.value, explorer.word_class.value = "nouna", "no class"
    score = ctm.knn_accuracy(explorer.som, explorer.classes)
    text = ctm.methods_paragraph(explorer.som, CORPUS, score)
    assert "we supplied, and we corrected or changed 1 (‘nouna’ to no class)" in text
    assert "Those with none (1) did not vote" in text


@pytest.mark.parametrize(
    ("vectors", "said", "unsaid"),
    [
        (ctm.spectral_vectors(CORPUS), "were sharpened", "commonest"),
        (ctm.spectral_vectors(CORPUS, sharpen=False), "not sharpened", "were sharpened"),
        (ctm.hal_vectors(CORPUS, dims=None), "Burgess, C.", "varied most"),
        (ctm.context_vectors(CORPUS, punctuation=True), "36 words and 1 punctuation mark", "37"),
        (ctm.context_vectors(CORPUS, dims={-1: 9, 0: 4}), "own code with weight 1", "{"),
        (ctm.context_vectors(CORPUS).select(["nouna", "verba"]), "we chose", "commonest"),
        (ctm.context_vectors(CORPUS.shuffled(7)), "random order (seed 7)", "kept only"),
        (ctm.context_vectors(CORPUS, codes=pd.DataFrame([[1]], ["nouna"])), "hand-made", "uniform"),
        (ctm.WordVectors("ab", np.eye(2)), "made by other means", "lexicon"),
    ],
)
def test_the_paragraph_tells_the_vectors_apart(vectors, said, unsaid):
    text = ctm.methods_paragraph(map_of(vectors))
    assert said in text and unsaid not in text.split("quantization")[0]


def test_the_paragraph_tells_how_training_ended():
    som = map_of(ctm.context_vectors(CORPUS), epochs=2, radius=(3, 1), converge=True)
    text = ctm.methods_paragraph(som.calibrated("dot"))
    assert "for 2 epochs" in text and f"converged after {len(som.changes)} epochs in all" in text
    assert len(som.changes) > 2 and "dot product" in text
    grimm = ctm.context_vectors(ctm.datasets.grimm()).top(300)
    cycling = ctm.train_map(grimm, (50, 60), radius=(25, 1), converge=True)
    for text in (repr(cycling), ctm.methods_paragraph(cycling)):
        assert "without converging" in text and "began to cycle, with 2 words" in text


def test_the_paragraph_reports_trials_and_refuses_a_score_of_another_map():
    def make_map(seed, min_count=3):
        return map_of(ctm.context_vectors(CORPUS.shuffled(), min_count, seed=seed))

    trials = ctm.knn_trials(make_map, CLASSES, 3)
    scores = [run.overall for run in trials.runs]
    text = ctm.methods_paragraph(make_map(0), None, trials)
    assert f"{np.mean(scores):.1%} ± {np.std(scores, ddof=1):.1%}" in text
    assert "mean ± SD of 3 trials with different seeds for the vectors; start: linear;" in text
    vectors = make_map(0).vectors
    for init, said in [("linear", "trials; start: linear"), ("random", "training; start: random")]:
        more = ctm.knn_trials(lambda seed, i=init: map_of(vectors, init=i, seed=seed), CLASSES, 2)
        assert said in ctm.methods_paragraph(make_map(0), None, more)
    for som, score in [(make_map(0, min_count=2), trials), (make_map(0), trials.runs[1])]:
        with pytest.raises(ValueError, match="another map"):
            ctm.methods_paragraph(som, None, score)
    with pytest.raises(ValueError, match="not made from"):
        ctm.methods_paragraph(make_map(0), CORPUS)


def test_the_paragraph_owns_up_to_a_circular_score_and_to_hals_cut():
    som = map_of(ctm.hal_vectors(CORPUS, dims=1, window=1))
    text = ctm.methods_paragraph(som, None, ctm.knn_accuracy(som, ctm.clusters(som, 1)))
    assert "circular" in text and "no counted neighbor in the columns that were kept" in text
