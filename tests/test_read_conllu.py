"""CoNLL-U read column by column gives what reading it line by line would."""

from unittest.mock import patch

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_read_markup import ROW, column, written

from ctm.readers import documents, read_text
from ctm.readers.spans import Spans

# Alike in their first 8, 16 or 24 bytes, or but for a zero or a lone surrogate.
CELLS = [*("x" * n + end for n in (0, 7, 8, 15, 16, 23, 24) for end in ("a", "b", "a\0", "ğ")), ""]
WORDS = st.sampled_from(["de", "el", "başlıyorlarmış", "başlıyorlardı", "#", "_", "a b", "猫"])
COMMENTS = st.dictionaries(st.sampled_from(["who", "kind"]), st.sampled_from(["x", "a = b", "é"]))
SENTENCES = st.tuples(COMMENTS, st.lists(st.tuples(WORDS, st.booleans()), min_size=1, max_size=6))


def row(index, form, misc="_"):
    return f"{index}\t{form}\t{form}s\tX\t_\t_\t0\tdep\t_\t{misc}\n"


@given(st.lists(st.lists(st.sampled_from([*CELLS, "\udc80"]), min_size=1, max_size=4), max_size=30))
def test_spans_split_as_strings_do(rows):
    texts = ["\t".join(cells) for cells in rows]
    parts, tabs = Spans.lines("".join(f"{text}\n" for text in texts)).split("\t", 3)
    expected = [[*text.strip().split("\t", 2), "", ""] for text in texts]
    assert tabs.tolist() == [text.strip().count("\t") for text in texts]
    for number, part in enumerate(parts):
        cells = [each[number] for each in expected]
        assert part.strings() == cells
        assert part.map(lambda texts: list(map(ascii, texts))).tolist() == list(map(ascii, cells))


def test_a_recurring_span_becomes_a_string_once():
    seen = []
    Spans.lines("the\nunderstanding\n" * 50).map(lambda texts: seen.extend(texts) or texts)
    assert seen == ["the", "understanding"]


@given(st.lists(SENTENCES, max_size=8), st.sampled_from([70, 200, 1 << 20]))
def test_any_block_agrees_with_the_conllu_package(sentences, block):
    text = ROW
    for comments, words in sentences:
        text += "".join(f"# {name} = {value}\n" for name, value in comments.items())
        for index, (form, joined) in enumerate(words, 1):
            text += row(index, form, "SpaceAfter=No" if joined else "_")
        text += row(f"{len(words)}.1", "ghost") + "\n"
    with patch.object(documents, "BLOCK", block):
        corpus = read_text(text, format="conllu", lowercase=False)
    parsed = conllu.parse(text)
    words = [[token for token in each if isinstance(token["id"], int)] for each in parsed]
    assert list(corpus.sentences()) == [[token["form"] for token in each] for each in words]
    assert corpus.annotations["lemma"].tolist() == [t["lemma"] for each in words for t in each]
    assert written(corpus) == [
        "".join(token["form"] + " " * (not token["misc"]) for token in each).strip()
        for each in words
    ]
    for name in ("who", "kind"):
        found = column(corpus.segments, name) if name in corpus.segments else [None] * len(parsed)
        assert found == [each.metadata.get(name) for each in parsed]


@pytest.mark.parametrize("block", [50, 130, 1 << 20])
def test_documents_ranges_and_faults_cross_blocks(block, monkeypatch):
    monkeypatch.setattr(documents, "BLOCK", block)
    sentence = row("1-2", "del") + row(1, "de") + row(2, "el") + row(3, "mar") + "\n"
    text = "".join(f"# newdoc\n# meta::genre = {genre}\n" + sentence * 5 for genre in "ab")
    corpus = read_text(text, format="conllu")
    assert written(corpus) == ["del mar"] * 10
    assert corpus.segments["genre"].tolist() == [*"aaaaabbbbb"]
    with pytest.raises(ValueError, match="line 55:"):
        read_text(text + "oops\n" + sentence, format="conllu")


@pytest.mark.parametrize("index", ["1-999999999", "1-2"])
def test_a_range_ends_with_its_sentence(index):
    text = row(index, "del") + row(1, "de") + row(2, "el") + "\n" + ROW
    assert written(read_text(text, format="conllu")) == ["del", "Hi"]


def test_columns_stand_in_the_order_of_their_comments():
    names = ["a_long_name_of_a_fact", "id", "speaker_sex", "type"]
    text = "".join(f"# {name} = x\n" for name in names) + ROW
    assert list(read_text(text * 2, format="conllu").segments.columns[3:]) == names


@pytest.mark.parametrize("space", [" ", "\xa0", "\u3000"])
def test_any_space_at_the_end_of_a_line_is_no_part_of_its_last_cell(space):
    assert list(read_text(f"1\tHi\thi\tINTJ{space}\n", format="conllu").tags) == ["INTJ"]
