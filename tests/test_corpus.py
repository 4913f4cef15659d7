"""The corpus itself: counts, concordances and selections."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.readers import read_text


@given(st.lists(st.lists(st.sampled_from(["a", "A", "b c", "7", ".", "a\0b"]))))
def test_tokens_stay_as_given_and_frequencies_agree_with_a_counter(sentences):
    sentences = [*sentences, ["a"]]
    corpus = ctm.Corpus.from_sentences(sentences)
    counts = Counter(token for sentence in sentences for token in sentence if token != ".")
    assert list(corpus.sentences()) == [sentence for sentence in sentences if sentence]
    assert list(corpus.frequencies.items()) == counts.most_common()


@pytest.mark.parametrize("sentences", [[], [["."]], ["a cat"], [["a", 1]], [["a", None]]])
def test_what_is_no_corpus(sentences):
    with pytest.raises(ValueError):
        ctm.Corpus.from_sentences(sentences)


def test_tokens_and_tags_are_read_only():
    corpus = read_text("a/DT cat/NN")
    for column in (corpus.tokens, corpus.tags, corpus.shuffled().tokens):
        with pytest.raises(ValueError, match="read-only"):
            column[0] = column[1]


def test_the_commonest_tag_wins_and_then_the_first():
    corpus = read_text("run/NN Run/VB run/VB fly/NN fly/VB ./.")
    assert corpus.word_tags().to_dict() == {"run": "VB", "fly": "NN"}


def test_a_concordance_stays_inside_its_segment():
    lines = read_text(["a big old cat sat", "cat food"]).concordance("Cat", width=2)
    assert lines.to_numpy().tolist() == [["big old", "cat", "sat"], ["", "cat", "food"]]


def test_a_part_counts_words_and_keeps_punctuation():
    part = read_text(["a b , c", "d e"]).part(1, 4)
    assert list(part.sentences()) == [["b", ",", "c"], ["d"]]


@pytest.fixture
def school(tmp_path):
    files = {"grade1/a.cha": "*CHI:\tb a .\n*MOT:\tc .", "grade1/b.txt": "d", "grade10.txt": "a b"}
    for name, text in files.items():
        (path := tmp_path / "school" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return ctm.read_corpus(tmp_path / "school")


@pytest.mark.parametrize(
    ("selection", "words"),
    [
        ({"documents": "grade1"}, "bacd"),
        ({"documents": "grade10"}, "ab"),
        ({"documents": ["grade10.txt", "grade1\\b.txt"]}, "dab"),
        ({"speakers": "chi"}, "ba"),
        ({"documents": "grade1/", "speakers": ["MOT"]}, "c"),
    ],
)
def test_select(school, selection, words):
    assert "".join(school.select(**selection).frequencies.index) == words


def test_a_selection_says_what_it_is(school):
    chosen = school.select(documents="grade1", speakers=["CHI", "MOT"])
    assert chosen.name == "school, document grade1, speakers CHI, MOT"
    assert (chosen.documents, chosen.speakers) == (("grade1/a.cha",), ("CHI", "MOT"))
    assert school.select(speakers="CHI", name="child").name == "child"


def test_selecting_what_is_not_there(school):
    with pytest.raises(ValueError, match=r"'grade'.*grade10\.txt"):
        school.select(documents="grade")
    with pytest.raises(ValueError, match="has none"):
        school.select("grade10").select(speakers="CHI")
    with pytest.raises(ValueError, match="empty"):
        school.select("grade10", "CHI")
