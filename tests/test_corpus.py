"""The corpus itself: counts, concordances and selections."""

from collections import Counter
from dataclasses import replace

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
    assert lines.iloc[:, :3].to_numpy().tolist() == [["big old", "cat", "sat"], ["", "cat", "food"]]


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


@pytest.mark.parametrize(
    "twice",
    [
        {"documents": ["grade10.txt", "grade10.txt"]},
        {"documents": ["grade10", "grade10.txt"]},
        {"speakers": ["CHI", "chi"]},
    ],
)
def test_naming_something_twice_is_refused(school, twice):
    with pytest.raises(ValueError, match="named twice"):
        school.select(**twice)


def test_reading_a_file_twice_is_refused(school, tmp_path):
    with pytest.raises(ValueError, match="named twice"):
        ctm.read_corpus([tmp_path / "school" / "grade10.txt"] * 2)


def test_a_corpus_knows_the_code_that_gives_it_again(school, tmp_path):
    options = {"lowercase": False, "name": "it's", "user_dict": iter(["猫狗 5"])}
    read = ctm.read_corpus(tmp_path / "school", **options)
    saved = ctm.load(ctm.save(school, tmp_path / "school.npz"))
    for corpus in [read, saved, school.select("grade1", "CHI"), school.part(1, 5).shuffled(2)]:
        again = eval(corpus.code)
        assert (list(again.sentences()), again.name) == (list(corpus.sentences()), corpus.name)
    assert read_text("a b").part(1).code is None and replace(school, name="other").code is None


def test_selecting_what_is_not_there(school):
    with pytest.raises(ValueError, match=r"'grade'.*grade10\.txt"):
        school.select(documents="grade")
    with pytest.raises(ValueError, match="has none"):
        school.select("grade10").select(speakers="CHI")
    with pytest.raises(ValueError, match="empty"):
        school.select("grade10", "CHI")
