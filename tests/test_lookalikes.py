"""Spectral vectors with `spelling=True`."""

from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

import ctm
from ctm.cli import main
from ctm.recipe import plan
from ctm.vectors import lookalikes, spectral

SLOTS = ["adjective", "noun", "verb"]


def language(spell, seed=0):
    """Make three classes of 400 words, most of them rare, in an order that is mostly noise."""
    rng = np.random.default_rng(seed)
    stems = ["".join(rng.choice(list(ascii_lowercase), 6)) for _ in range(1200)]
    words = np.array([spell(stem, n // 400, rng) for n, stem in enumerate(stems)]).reshape(3, 400)
    odds = 1 / np.arange(1, 401)
    orders = [range(3)] * 600 + rng.integers(3, size=(900, 3)).tolist()
    sentences = [
        [rng.choice(words[slot], p=odds / odds.sum()) for slot in order] for order in orders
    ]
    classes = {word: name for name, some in zip(SLOTS, words, strict=True) for word in some}
    return ctm.Corpus.from_sentences(sentences), classes


def accuracy(corpus, classes, **options):
    vectors = ctm.spectral_vectors(corpus, 1, dims=20, **options)
    return ctm.knn_accuracy(ctm.train_map(vectors, (12, 15), epochs=20), classes).overall


@pytest.mark.parametrize(
    "spell",
    [
        lambda stem, kind, rng: stem + ["li", "ler", "di"][kind],
        lambda stem, kind, rng: ["ki", "wa", "mu"][kind] + stem,
        lambda stem, kind, rng: stem + "的子了"[kind],
    ],
    ids=["endings", "beginnings", "characters"],
)
def test_spelling_helps_where_it_marks_the_class(spell):
    corpus, classes = language(spell)
    assert accuracy(corpus, classes) < 0.7
    assert accuracy(corpus, classes, spelling=True) > 0.9


def test_spelling_that_marks_nothing_adds_nothing():
    corpus, classes = language(lambda stem, kind, rng: stem + rng.choice(["li", "ler", "di"]))
    assert accuracy(corpus, classes, spelling=True) < accuracy(corpus, classes) + 0.05


def test_words_too_rare_to_be_contexts_get_their_spelling_too(monkeypatch):
    monkeypatch.setattr(spectral, "SPELLED_CONTEXTS", 300)
    corpus, classes = language(lambda stem, kind, rng: stem + ["li", "ler", "di"][kind])
    rare = corpus.frequencies.index[300:]
    assert accuracy(corpus, {word: classes[word] for word in rare}, spelling=True) > 0.9


def test_a_words_vector_does_not_depend_on_the_threshold():
    corpus, _ = language(lambda stem, kind, rng: stem + "aei"[kind])
    every, common = (ctm.spectral_vectors(corpus, least, spelling=True) for least in (1, 5))
    np.testing.assert_allclose(every.select(common.words).matrix, common.matrix, atol=1e-6)
    som = ctm.train_map(common, (4, 5), epochs=2)
    assert len(som.place(every)) == len(every)
    with pytest.raises(ValueError, match="their spelling is False"):
        som.place(ctm.spectral_vectors(corpus, 5))


def test_the_regression_is_ridge_regression(monkeypatch):
    monkeypatch.setattr(lookalikes, "STEPS", 100)
    rng = np.random.default_rng(0)
    traits, targets = rng.random((200, 30)) < 0.2, rng.normal(size=(200, 4)).astype(np.float32)
    weights = rng.random(200).astype(np.float32)
    theirs = Ridge(lookalikes.PENALTY, fit_intercept=False).fit(traits, targets, weights).coef_.T
    ours = lookalikes._ridge(sparse.csr_array(traits, dtype=np.float32), targets, weights)
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_a_capital_counts_only_after_a_word(tmp_path):
    (tmp_path / "a.txt").write_text('The cat saw Hans. "The dog," said Hans, "Ran." Hans ran.')
    assert lookalikes.capitalized_words(ctm.read_corpus(tmp_path / "a.txt")) == {"hans"}


@pytest.mark.parametrize("sentences", [[["a"]], [["a", "b"]], [["x" * 5000, "y"], ["y", "1"]]])
def test_a_tiny_corpus_gets_finite_vectors(sentences):
    corpus = ctm.Corpus.from_sentences(sentences)
    vectors = ctm.spectral_vectors(corpus, 1, spelling=True)
    assert set(vectors.words) == set(corpus.frequencies.index)


def test_captions_and_the_paragraph_say_when_spelling_is_on(tmp_path):
    corpus, _ = language(lambda stem, kind, rng: stem + "aei"[kind])
    for spelling in (False, True):
        som = plan(corpus, "spectral", spelling=spelling, words=30, epochs=2).run(corpus).som
        som = ctm.load(ctm.save(som, tmp_path / "map.npz"))
        assert ("spelling=True" in ctm.describe(som)) == spelling
        assert ("Spelling was used" in ctm.methods_paragraph(som)) == spelling


def test_the_command_has_a_flag(tmp_path, capsys):
    corpus, _ = language(lambda stem, kind, rng: stem + "aei"[kind])
    text, saved = tmp_path / "text.txt", tmp_path / "map.npz"
    text.write_text("\n".join(" ".join(sentence) + "." for sentence in corpus.sentences()))
    command = ["map", text, "--spelling", "--words", 30, "--out", tmp_path / "map.html"]
    assert main([*map(str, command), "--export", str(saved)]) == 0
    parameters = pd.Series(ctm.load(saved).vectors.parameters)
    assert parameters[["method", "spelling"]].tolist() == ["spectral_vectors", True]
    assert main([*map(str, command), "--vectors", "hal"]) == 1
    assert "Only spectral vectors can use spelling" in capsys.readouterr().err
