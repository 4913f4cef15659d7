"""What a corpus remembers of its tokens and segments, and selecting by it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.corpus import CorpusBuilder, Form


def built(*segments):
    builder = CorpusBuilder()
    for tokens, facts in segments:
        builder.add(tokens, facts)
    return ctm.Corpus(*builder.finish(str.lower), name="talk")


def talk():
    said = [Form("“"), Form("No", "INTJ", "discourse:x", "no", True), Form(",”", glued=True), "Eve"]
    return built(
        (said, {"document": "a.cha", "speaker": "CHI", "Age": "2;00.00", "Text type": "play"}),
        (["no", "Secret"], {"speaker": "MOT", "age": "35,5", "text_type": "meal", "id": "007"}),
        (["three"], {"age": "36", "year": "1990", "length": "long"}),
        (["unknown"], {"age": "NA", "year": "2000"}),
    )


def test_lines_read_as_written_with_their_document_and_speaker():
    lines = talk().concordance("no")
    assert lines.iloc[0].tolist() == ["“", "no", ",” Eve", "a.cha", "CHI"]
    assert lines.iloc[1].tolist()[:3] == ["", "no", "Secret"] and lines.index.tolist() == [1, 4]
    quoted = talk().lines(np.array([1, 3]))
    assert (quoted["left"] + quoted["word"] + quoted["right"]).tolist() == ["“No,” Eve"] * 2


def test_annotations_are_those_that_the_tokens_have():
    corpus = talk()
    assert corpus.annotations.iloc[1].to_dict() == {
        "tag": "INTJ",
        "role": "discourse",
        "lemma": "no",
    }
    assert corpus.annotations.count().tolist() == [1, 1, 1]
    assert corpus.select(speakers="MOT").annotations.shape == (2, 0)


def test_columns_of_numbers_are_numeric_and_namesakes_are_one():
    segments = talk().segments
    np.testing.assert_array_equal(segments["age"], [24, 35.5, 36, np.nan])
    assert segments["Text type"].tolist()[:2] == ["play", "meal"] and segments["id"][1] == "007"
    assert (segments["length"].tolist(), segments["length_"][2]) == ([4, 2, 1, 1], "long")


@pytest.mark.parametrize(
    ("selection", "last_words", "name"),
    [
        ({"age": (24, 36)}, ["eve", "secret"], "age from 24 to under 36"),
        ({"age": (35.5, None)}, ["secret", "three"], "age from 35.5"),
        ({"age": np.int64(36)}, ["three"], "age 36"),
        ({"year": [1990, "2000"]}, ["three", "unknown"], "year 1990, 2000"),
        ({"text_type": ("PLAY", "meal")}, ["eve", "secret"], "Text type PLAY, meal"),
        (
            {"Text type": "meal", "age": (0, 99)},
            ["secret"],
            "Text type meal, age from 0 to under 99",
        ),
    ],
)
def test_select_by_any_column(selection, last_words, name, tmp_path):
    chosen = ctm.load(ctm.save(talk(), tmp_path / "a.npz")).select(**selection)
    for corpus in (chosen, eval(chosen.code)):
        assert [sentence[-1] for sentence in corpus.sentences()] == last_words
        assert corpus.name == f"talk, {name}"


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"genre": "news"}, "no column 'genre'.*age"),
        ({"age": (40, 50)}, "run from 24 to 36"),
        ({"age": [24, 30]}, "no age 30.*round brackets"),
        ({"age": "old"}, "holds numbers"),
        ({"text_type": "bath"}, "play, meal"),
    ],
)
def test_a_selection_that_cannot_be_met_says_what_there_is(selection, message):
    with pytest.raises(ValueError, match=message):
        talk().select(**selection)


def test_a_saved_selection_holds_nothing_of_the_rest(tmp_path):
    saved = ctm.save(talk().select(speakers="CHI"), tmp_path / "a.npz").read_bytes()
    assert b"Eve" in saved and not any(word in saved for word in (b"ecret", b"MOT", b"meal"))


FORMS = st.builds(
    Form,
    st.sampled_from("aAb."),
    *[st.sampled_from([None, "x", "y"])] * 3,
    st.booleans(),
    st.none(),
)
FACTS = st.dictionaries(st.sampled_from(["speaker", "p", "q"]), st.sampled_from("uvw"))
SEGMENTS = st.lists(st.tuples(st.lists(FORMS, min_size=1, max_size=4), FACTS), max_size=4)


@given(SEGMENTS, SEGMENTS)
def test_merged_saved_and_loaded_a_corpus_keeps_every_form_and_fact(
    tmp_path_factory, first, second
):
    segments, builders = [([Form("w")], {}), *first, *second], [CorpusBuilder(), CorpusBuilder()]
    for number, segment in enumerate(segments):
        builders[number > len(first)].add(*segment)
    builders[0].merge(builders[1])
    path = tmp_path_factory.getbasetemp() / "merged.npz"
    corpus = ctm.load(ctm.save(ctm.Corpus(*builders[0].finish(str.lower)), path))
    forms = [form for tokens, _ in segments for form in tokens]
    assert list(corpus.tokens) == [form.text.lower() for form in forms]
    assert corpus.lines(np.arange(len(forms)))["word"].tolist() == [form.text for form in forms]
    for name in ("tag", "role", "lemma"):
        kept = corpus.annotations.get(name, [None] * len(forms))
        assert [None if pd.isna(x) else x for x in kept] == [getattr(form, name) for form in forms]
    rows = corpus.segments.drop(columns="length").iterrows()
    assert [row.dropna().to_dict() for _, row in rows] == [facts for _, facts in segments]


def test_version_2_still_opens():
    corpus = ctm.load(Path(__file__).parent / "fixtures" / "version-2-corpus.npz")
    assert corpus.concordance("no").equals(talk().concordance("no"))
    assert corpus.segments.equals(talk().segments) and corpus.annotations.equals(talk().annotations)
    som = ctm.load(Path(__file__).parent / "fixtures" / "version-2-map.npz")
    assert "kept only the age from 24 to under 36" in ctm.methods_paragraph(som)
    assert som.words == ("no", "eve", "secret") and som.origin.space


def test_a_range_is_never_taken_for_two_values():
    def dated(*years):
        return built(*(([year], {"year": year}) for year in years))

    corpus = dated("1990", "1995", "n.d.", "2000")
    assert list(corpus.select(year=(1990, 2000)).tokens) == ["1990", "1995"]
    corpus = dated("1990", "c. 1995", "2000")
    with pytest.raises(ValueError, match=r"no numbers: c\. 1995"):
        corpus.select(year=(1990, 2000))
    assert list(corpus.select(year=[1990, 2000]).tokens) == ["1990", "2000"]
