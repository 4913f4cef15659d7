import os
import subprocess
import sys
from string import ascii_lowercase

import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import sparse, stats

import ctm

texts = st.lists(st.lists(st.sampled_from([*"abcdefg", ",", "."]), max_size=12), max_size=8).filter(
    lambda text: any(token.isalpha() for sentence in text for token in sentence)
)
QUINTUPLETS = {-2: 10, -1: 20, 0: 5, 1: 20, 2: 10}
METHODS = [ctm.context_vectors, ctm.hal_vectors, ctm.spectral_vectors]


def corpus_of(text):
    return ctm.Corpus.from_sentences([line.split() for line in text.split("|")])


def without_marks(text):
    return [[token for token in sentence if token.isalpha()] for sentence in text]


def slot_language():
    """Sentences of three slots, the same words shuffled, and each word's slot."""
    rng, slots = np.random.default_rng(1), ["det", "noun", "verb"]
    ordered = np.char.add(slots, rng.choice(list(ascii_lowercase), (1500, 3)))
    corpus = ctm.Corpus.from_sentences(ordered.tolist())
    return corpus, corpus.shuffled(), {word: word[:-1] for word in corpus.frequencies.index}


@given(texts, st.integers(1, 3), st.integers(1, 3), st.booleans(), st.integers(1, 9), st.booleans())
def test_counts_match_a_loop(text, min_count, window, punctuation, chunk, some):
    seen = text if punctuation else without_marks(text)
    known = plain.lexicon(seen, min_count)
    assume(known)
    words = plain.lexicon(seen, 1)[::-2] if some else None
    with pytest.MonkeyPatch.context() as patch:
        # Pairs must survive the cuts between pieces.
        patch.setattr(ctm.vectors.indexing, "CHUNK", chunk)
        corpus = ctm.Corpus.from_sentences(text)
        counts = ctm.count_neighbors(
            corpus, min_count, window=window, punctuation=punctuation, words=words
        )
    assert (list(counts.words), list(counts.contexts)) == (words or known, known)
    for offset in counts.offsets:
        rows = [plain.neighbors(seen, word, [offset], known) for word in counts.words]
        assert counts[offset].toarray().tolist() == [[r.count(c) for c in known] for r in rows]


@given(texts, st.integers(1, 3), st.integers(1, 3), st.booleans(), st.sampled_from([None, 3]))
def test_context_vectors_match_equation_1(text, min_count, window, normalize, max_words):
    seen = without_marks(text)
    known = plain.lexicon(seen, min_count, max_words)
    code = dict(zip(known, ctm.word_codes(known, 6), strict=True)) if known else {}
    expected = {}
    for word in known:
        reach = range(1, window + 1)
        sides = [plain.neighbors(seen, word, [s * d for d in reach], known) for s in (-1, 1)]
        if any(sides):
            x = np.hstack([np.mean([code[w] for w in s], 0) if s else np.zeros(6) for s in sides])
            expected[word] = x / np.linalg.norm(x) if normalize else x
    assume(expected)
    options = {"max_words": max_words, "dims": 6, "window": window, "normalize": normalize}
    vectors = ctm.context_vectors(ctm.Corpus.from_sentences(text), min_count, **options)
    assert list(vectors.words) == list(expected)
    assert set(vectors.dropped) == set(known) - set(expected)
    np.testing.assert_allclose(vectors.matrix, list(expected.values()), atol=1e-5)


@pytest.mark.parametrize("epsilon", [None, 0, 0.3])
def test_quintuplets_match_a_loop(epsilon):
    text = [list("the,cat.sat,on.the,mat"), list("a,cat")]
    known = plain.lexicon(text, 1)
    vectors = ctm.context_vectors(
        ctm.Corpus.from_sentences(text),
        1,
        dims=QUINTUPLETS,
        codes="gaussian",
        punctuation=True,
        epsilon=epsilon,
    )
    assert "," in vectors
    for word in known:
        parts = []
        for offset, d in QUINTUPLETS.items():
            around = plain.neighbors(text, word, [offset], known)
            mean = ctm.word_codes(around, d, "gaussian").mean(0) if around else np.zeros(d)
            parts.append(mean * np.sqrt(d / 20) * (1 if offset or epsilon is None else epsilon))
        x = np.hstack(parts)
        np.testing.assert_allclose(vectors[word], x / np.linalg.norm(x), atol=1e-6)


def test_handmade_features_are_scaled_and_others_are_random():
    features = pd.DataFrame([[3, 4], [0, 2]], index=["A", "c"])
    options = {"codes": features, "normalize": False, "epsilon": 0.5}
    vectors = ctm.context_vectors(corpus_of("a b c"), 1, **options)
    own = ctm.word_codes(["b"], 2)[0]
    np.testing.assert_allclose(vectors["b"], [0.6, 0.8, *own / 2, 0, 1], atol=1e-6)


def test_codes_depend_only_on_seed_and_spelling():
    codes = ctm.word_codes(["cat", "猫", "dog"])
    np.testing.assert_array_equal(codes[:0:-1], ctm.word_codes(["dog", "猫"]))
    assert abs(codes[0] @ ctm.word_codes(["cat"], seed=1)[0]) < 0.4


def test_codes_have_the_named_distribution_and_are_unrelated():
    words = [f"w{i}" for i in range(40)]
    uniform, gaussian = (ctm.word_codes(words, 2_500, kind) for kind in ("uniform", "gaussian"))
    assert stats.kstest(gaussian.ravel() * 50, stats.norm.cdf).pvalue > 0.01
    assert stats.kstest(uniform.ravel() * 50, stats.norm.cdf).pvalue < 1e-9
    assert stats.kurtosis(uniform.ravel()) == pytest.approx(-1.2, abs=0.02)
    assert np.abs(uniform @ uniform.T - np.eye(40)).max() < 0.1


def test_results_do_not_depend_on_the_process():
    program = (
        "import ctm, hashlib; c = ctm.Corpus.from_sentences([list('the rain in spain ' * 9)]);"
        "m = ctm.train_map(ctm.context_vectors(c), epochs=9);"
        "print(m.words, hashlib.sha256(m.codebook).hexdigest());"
        "print(ctm.spectral_vectors(c).matrix.sum())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program],
            env=os.environ | {"PYTHONHASHSEED": n, "OPENBLAS_NUM_THREADS": n},
        )
        for n in "12"
    )
    assert first == second


def test_hal_weights_fall_with_distance():
    vectors = ctm.hal_vectors(corpus_of("a b c d"), 1, window=2, dims=None, normalize=False)
    assert vectors["c"].tolist() == [1, 2, 0, 0, 0, 0, 0, 2]
    most_varied = ctm.hal_vectors(corpus_of("a b a b a b c"), 1, window=1, dims=2, normalize=False)
    assert (most_varied.matrix.tolist(), most_varied.dropped) == ([[0, 3], [3, 0]], ("c",))


def test_ready_counts_give_the_same_vectors():
    corpus = corpus_of("a b c a , b d e a | c a b d a f")
    counts = ctm.count_neighbors(corpus, 1, window=2)
    for make in (ctm.context_vectors, ctm.hal_vectors):
        direct, ready = (make(source, 2, window=2) for source in (corpus, counts))
        assert (direct.words, direct.parameters) == (ready.words, ready.parameters)
        np.testing.assert_allclose(direct.matrix, ready.matrix, atol=1e-6)
    everything = ctm.count_neighbors(corpus, 1, window=2, punctuation=True, edges=True)
    direct, ready = (ctm.spectral_vectors(source, 2) for source in (corpus, everything))
    np.testing.assert_array_equal(direct.matrix, ready.matrix)


@pytest.mark.parametrize("make", METHODS)
def test_targets_and_contexts_may_differ(make):
    sides = {d: sparse.csr_array([[2, 0], [2, 0], [0, 2], [0, 0]]) for d in (-1, 1)}
    targets, contexts = pd.Series(3, ["ab", "cd", "ef", "gh"]), pd.Series(5, ["x", "y"])
    vectors = make(ctm.NeighborCounts(targets, contexts, sides))
    assert vectors.dropped == ("gh",)
    assert (
        vectors.most_similar("ab").round(3).to_dict()["cd"] == 1 > vectors.most_similar("ab")["ef"]
    )


@pytest.mark.parametrize("make", METHODS)
def test_classes_come_from_word_order_alone(make):
    ordered, shuffled, classes = slot_language()

    def accuracy(corpus):
        return ctm.knn_accuracy(ctm.train_map(make(corpus), (10, 12), epochs=30), classes).overall

    assert accuracy(ordered) > 0.9
    assert accuracy(shuffled) < 0.6


def test_spectral_vectors_ignore_spelling():
    corpus = slot_language()[0]
    alias = {word: f"w{i * 37 % 101}" for i, word in enumerate(corpus.frequencies.index)}
    renamed = ctm.Corpus.from_sentences([alias[w] for w in s] for s in corpus.sentences())
    np.testing.assert_array_equal(*(ctm.spectral_vectors(c).matrix for c in (corpus, renamed)))


def test_spectral_vectors_reach_words_too_rare_to_be_contexts(monkeypatch):
    corpus, _, classes = slot_language()
    monkeypatch.setattr(ctm.vectors.spectral, "CONTEXTS", 55)
    whole = ctm.spectral_vectors(corpus)
    monkeypatch.setattr(ctm.vectors.spectral, "SLAB", 200)
    np.testing.assert_allclose(ctm.spectral_vectors(corpus).matrix, whole.matrix, atol=1e-5)
    assert len(whole) == 78
    assert all(classes[whole.most_similar(w, 1).index[0]] == classes[w] for w in whole.words[55:])


@given(texts)
def test_spectral_vectors_have_unit_length_on_any_text(text):
    vectors = ctm.spectral_vectors(ctm.Corpus.from_sentences(text), 1)
    assert list(vectors.words) == plain.lexicon(without_marks(text), 1)
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=1), 1, atol=1e-5)


def test_hal_leaves_no_word_with_zeros(samples):
    corpus = ctm.read_corpus(samples / "en_ewt-ud-dev.conllu")
    vectors, whole = ctm.hal_vectors(corpus), ctm.hal_vectors(corpus, dims=None)
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=1), 1, atol=1e-5)
    narrowed_away = {"alt.animals.cat", "phillip", "sean", "servers"}
    assert set(vectors.dropped) - set(whole.dropped) == narrowed_away
    assert {*vectors.words, *vectors.dropped} == set(corpus.frequencies.loc[lambda n: n >= 3].index)


@pytest.mark.parametrize("make", METHODS)
def test_ready_counts_cannot_give_words_that_they_never_counted(make):
    corpus = corpus_of("a b a b a b a b a b c d c d c d c a e e")
    counts = {n: ctm.count_neighbors(corpus, n) for n in (1, 3, 5)}
    assert [make(each).words for each in counts.values()] == [(*"abcd",), (*"abcd",), (*"ab",)]
    assert [make(each).parameters["min_count"] for each in counts.values()] == [3, 3, 5]
    with pytest.raises(ValueError, match=r"min_count=3.*never counted.*min_count=1"):
        make(counts[3], min_count=1)
    with pytest.raises(ValueError, match=r"max_words=2.*never counted"):
        make(ctm.count_neighbors(corpus, max_words=2), max_words=3)


def test_a_rare_word_that_was_counted_by_name_gets_its_vector():
    counts = ctm.count_neighbors(corpus_of("a b a b a b wug a"), 3, words=["wug"])
    assert ctm.context_vectors(counts, min_count=1).words == ("wug",)


def test_a_dropped_word_is_not_blamed_on_the_threshold():
    with pytest.raises(ValueError, match="no counted neighbor"):
        ctm.context_vectors(corpus_of("a b|yes"), 1).most_similar("Yes")


def test_word_vectors_look_up_select_and_stay_unchanged():
    matrix = np.array([[10.0, 0], [1, 1], [0, 3]])
    vectors = ctm.WordVectors(["king", "queen", "café"], matrix, [1, 5, 3])
    matrix[:] = 0
    assert vectors.most_similar("KING").round(3).to_dict() == {"queen": 0.707, "café": 0}
    assert vectors.top(2).words == ("queen", "café")
    assert vectors.select(["cafe\u0301", "king"]).frequencies.tolist() == [3, 1]
    with pytest.raises(ValueError, match="read-only"):
        vectors.matrix[0] = 1
    with pytest.raises(AttributeError):
        vectors.words = ()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: ctm.Corpus.from_sentences([[]]), "empty"),
        (lambda c: ctm.context_vectors(c, 99), "Lower min_count"),
        (lambda c: ctm.spectral_vectors(c, 99), "Lower min_count"),
        (lambda c: ctm.context_vectors(corpus_of("a|a|b"), 1), "No word has a neighbor"),
        (lambda c: ctm.context_vectors(c, 1).most_similar("kign"), "Did you mean 'king'"),
        (lambda c: ctm.context_vectors(c, 1, dims=0), "dims"),
        (lambda c: ctm.context_vectors(c, 1, dims={0: 5}), "name neighbors"),
        (lambda c: ctm.context_vectors(c, 1, window=1.5), "window"),
        (lambda c: ctm.context_vectors(c, 1, codes="normal"), "'gaussian'"),
        (lambda c: ctm.context_vectors(c, 1, epsilon=np.nan), "epsilon"),
        (lambda c: ctm.context_vectors("some text"), "read_corpus"),
        (lambda c: ctm.context_vectors(c, 1, punctuation="False"), "without quotes"),
        (lambda c: ctm.spectral_vectors("some text"), "read_corpus"),
        (lambda c: ctm.context_vectors(ctm.count_neighbors(c, 1), 1, window=2), "wider window"),
        (lambda c: ctm.context_vectors(ctm.count_neighbors(c, 1), punctuation=True), "Count again"),
        (lambda c: ctm.context_vectors(c, 1, codes=pd.DataFrame([[np.nan]], ["king"])), "'king'"),
        (lambda c: ctm.context_vectors(c, 1, codes=pd.DataFrame([[1]])), "index must be the words"),
        (lambda c: ctm.WordVectors(["a", "b"], [[1], [np.inf]]), "'b' is not finite"),
        (lambda c: ctm.WordVectors(["a", "a"], [[1], [2]]), "two vectors"),
        (lambda c: ctm.WordVectors(["a"], [[1], [2]]), "a row each"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call(corpus_of("the king saw the queen"))
