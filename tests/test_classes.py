"""From tags to classes."""

import random
import sys

import pandas as pd
import pytest

import ctm
from ctm.classes import tag_names
from ctm.readers import read_text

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
    "treetagger": {
        "noun": "NN NP NPS NNSZ",
        "verb": "VVD VV VHZ VBD MD",
        "closed": "DT PP PP$ IN/that",
        None: "SENT",
    },
    "brown": {
        "noun": "NN NP NP$ NP-TL NR NNS$-HL",
        "verb": "BEDZ BEDZ* HVD DOZ VBN MD*",
        "adjective": "JJT OD",
        "quantifier": "CD",
        "closed": "AT PPS+BEZ PP$$ QL CS * *-HL FW-NN",
        None: "NIL",
    },
    "c7": {
        "noun": "NN1 NN2 NP1 NNT1 NN121",
        "verb": "VV0 VBDZ VM",
        "adjective": "JJ MD JJ@_NN1",
        "quantifier": "MC MC1",
        "closed": "AT II II31 RR22 RR% PPHS1 APPGE XX",
        None: "FU",
    },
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
    assert ctm.tag_classes(tags, tagset="penn").tolist() == ["noun"]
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


@pytest.mark.parametrize("tagset", ["brown", "c7"])
def test_tags_in_lower_case(tagset):
    expected = {t.lower(): name for name, tags in EXPECTED[tagset].items() for t in tags.split()}
    classes = ctm.tag_classes(pd.Series(list(expected), index=list(expected)))
    assert classes.to_dict() == {tag: name for tag, name in expected.items() if name}


@pytest.mark.parametrize("tagset", EXPECTED)
def test_an_unknown_tag_gives_no_class(tagset):
    assert ctm.tag_classes(pd.Series(["QQQ", "unk", "???", "_"]), tagset=tagset).empty


def test_a_tag_set_belongs_to_a_file(samples):
    files = [samples / "eve.cha", samples / "en_ewt-ud-dev.conllu"]
    both = ctm.tag_classes(ctm.read_corpus(files))
    assert both[["mommy", "pencil", "the"]].tolist() == ["noun", "noun", "closed"]
    eve, web = (ctm.tag_classes(ctm.read_corpus(file)) for file in files)
    alone = pd.concat([eve.drop(web.index, errors="ignore"), web.drop(eve.index, errors="ignore")])
    assert both[alone.index].to_dict() == alone.to_dict()


def test_one_tag_may_mean_two_things():
    texts = ["she/PRP can/MD swim/VB", "the/AT first/MD owls/NN2"]
    classes = ctm.tag_classes(read_text(texts, format="tagged"))
    assert classes[["can", "first"]].tolist() == ["verb", "adjective"]


def test_small_documents_follow_the_rest():
    texts = ["the/at owl/nn was/bedz here/rb"] * 5 + ["home/nr", "odd/qqq hen/nn"]
    classes = ctm.tag_classes(read_text(texts, format="tagged"), fine=True)
    assert classes[["home", "hen"]].tolist() == ["noun", "noun"] and "odd" not in classes


def test_a_file_of_unknown_tags_among_known_ones():
    known, strange = "the/DET owl/NOUN in/ADP", "in/APPR in/APPR der/ART"
    corpus = read_text([known, known.replace("in/ADP", "flew/VERB"), strange], format="tagged")
    expected = {"the": "closed", "owl": "noun", "in": "closed", "flew": "verb"}
    assert ctm.tag_classes(corpus).to_dict() == expected
    assert ctm.tag_classes(corpus, keep_unknown=True).to_dict() == expected | {"der": "ART"}
    mostly_strange = read_text([known, strange, strange], format="tagged")
    with pytest.raises(ValueError, match=r"\(APPR,? ART\)"):
        ctm.tag_classes(mostly_strange)
    kept = ctm.tag_classes(mostly_strange, keep_unknown=True)
    assert kept.to_dict() == mostly_strange.word_tags().to_dict()


def test_many_documents_of_mixed_sets_give_each_word_its_class(monkeypatch):
    monkeypatch.setattr(sys.modules["ctm.corpus.tagsets"], "_BLOCK", 100)
    rng, texts, expected = random.Random(0), [], {}
    for tagset in rng.choices(["penn", "universal", "pku", "c7"], k=300):
        pairs = [(t, name) for name, tags in EXPECTED[tagset].items() for t in tags.split()]
        pairs = [(f"{name}{rng.randrange(99)}", t, name) for t, name in pairs if t.isalnum()]
        texts.append(" ".join(f"{word}/{tag}" for word, tag, _ in pairs))
        expected |= {word: name for word, _, name in pairs if name}
    assert ctm.tag_classes(read_text(texts, format="tagged")).to_dict() == expected
