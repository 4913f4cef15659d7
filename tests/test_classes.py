"""From tags to classes."""

import pandas as pd
import pytest

import ctm
from ctm.classes import tag_names

EXPECTED = {
    "penn": {
        "noun": "NN NNS NNP NNPS NN|JJ",
        "verb": "VB VBD VBG VBN VBP VBZ MD",
        "adjective": "JJ JJR JJS",
        "quantifier": "CD",
        "closed": "DT IN PRP$ RB UH",
    },
    "pku": {
        "noun": "n nr ns nt nz nx Ng ng t Tg s j an vn nrfg",
        "verb": "v vd Vg vvn",
        "adjective": "a ad Ag b Bg z",
        "quantifier": "m Mg",
        "classifier": "q",
        "closed": "d p r u uj c f y",
        None: "i l w ew",
    },
    "universal": {
        "noun": "NOUN PROPN",
        "verb": "VERB AUX",
        "adjective": "ADJ",
        "quantifier": "NUM",
        "closed": "ADP ADV DET PRON X",
        None: "PUNCT",
    },
    "chat": {
        "noun": "n n:prop n:pt",
        "verb": "v cop part mod un#v",
        "adjective": "adj",
        "quantifier": "qn det:num",
        "closed": "pro:per det:art co prep",
    },
    "c5": {"noun": "NN1 NP0", "verb": "VVD VBZ VM0", "adjective": "AJ0-NN1", "closed": "AT0 PRP"},
}


@pytest.mark.parametrize("tagset", EXPECTED)
def test_each_tag_set_is_recognized_and_classed(tagset):
    expected = {tag: name for name, tags in EXPECTED[tagset].items() for tag in tags.split()}
    tags = pd.Series(list(expected), index=list(expected))
    assert ctm.tag_classes(tags).to_dict() == {tag: c for tag, c in expected.items() if c}
    every = pd.Series(list(tag_names(tagset)))
    assert ctm.tag_classes(every, fine=True, tagset=tagset).nunique() <= 12


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("King", "king"),
        ("KIZ", "kız"),
        ("STRASSE", "straße"),
        ("Don’t", "don't"),
        ("ＤＶＤ", "dvd"),
    ],
)
def test_every_look_up_finds_the_same_word(typed, word, tmp_path):
    corpus = ctm.Corpus.from_sentences([["a", word, "b"]] * 3)
    som = ctm.train_map(ctm.context_vectors(corpus), epochs=1)
    assert som.vectors.select([typed]).words == (word,)
    assert set(corpus.concordance(typed)["word"]) == {word}
    assert ctm.count_neighbors(corpus, words=[typed]).words == (word,)
    (tmp_path / "classes.csv").write_text(f"{typed},noun\nb,verb\n", encoding="utf-8")
    assert ctm.read_classes(tmp_path / "classes.csv", corpus)[word] == "noun"
    assert ctm.classes_of([word], {typed: "noun"})[word] == "noun"
    assert ctm.word_codes([word], codes=pd.DataFrame([[0, 1]], [typed])).tolist() == [[0, 1]]
    explorer, hits = ctm.explore(corpus, epochs=1), ctm.explore_hits(som, {"a": "x"})
    explorer.search.value = hits.typed.value = typed
    assert explorer.node.value == word and hits.sets["your words"] == [word]


def test_different_words_are_kept_apart():
    assert ctm.classes_of(["maße"], {"masse": "noun"}).isna().all()
    table = {"Bill": "name", "bill": "noun"}
    assert ctm.classes_of(["Bill", "bill", "BILL"], table).tolist() == ["name", "noun", "noun"]


def test_any_index_is_kept():
    tags = pd.Series(["VBD", None, "NNP", "VBG"], index=["x", "y", "x", "z"])
    expected = [("x", "past form"), ("x", "name"), ("z", "-ing form")]
    assert list(ctm.tag_classes(tags, fine=True).items()) == expected


def test_unknown_tags_are_refused_unless_the_set_is_named():
    tags = pd.Series(["NN", "ART", "APPR", "ADJA", "VVFIN"])
    with pytest.raises(ValueError, match=r"ART.*tagset="):
        ctm.tag_classes(tags)
    assert ctm.tag_classes(tags, tagset="penn").tolist() == ["noun"] + ["closed"] * 4
    with pytest.raises(ValueError, match="no tags"):
        ctm.tag_classes(ctm.Corpus.from_sentences([["cat"]]))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("eve.cha", {"cookie": "noun", "is": "verb", "you": "closed"}),
        ("LCMC_A.xml", {"学校": "noun", "个": "classifier", "的": "closed"}),
        ("en_ewt-ud-dev.conllu", {"good": "adjective", "two": "quantifier", "of": "closed"}),
    ],
)
def test_samples(samples, file, expected):
    assert ctm.tag_classes(ctm.read_corpus(samples / file))[list(expected)].to_dict() == expected
