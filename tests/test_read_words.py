"""Where words begin and end, how they are spelled, and that lines read as they were written."""

from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_read_text import words

import ctm
from ctm.readers import documents, read_text


def as_written(corpus):
    lines = corpus.lines(corpus.bounds[:-1], width=len(corpus.codes))
    return " ".join(lines["word"] + lines["right"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tea &amp; cake https://t.co/Ab3 @some_owl", "tea cake"),
        ("caf&eacute;&nbsp;don&#39;t &amp;quot;go&#x21; AT&T", "café don't go at t"),
        ("see (www.a.example/b?c=d&amp;e), t.co/x or a.b@c.example.", "see or"),
        ("看https://a.example/b图片@owl你好 @小明：好", "看 图片 你好 好"),
        ("我在家@北京天气很好。", "我 在家 北京 天气 很 好"),
        ("two @ 5 each, end.he/she #owl", "two 5 each end he she owl"),
        ("L'oiseau qu’elle aime aujourd'hui", "l' oiseau qu' elle aime aujourd'hui"),
        ("dell'isola un'altra l'FBI l’«eau»", "dell' isola un' altra l' fbi l' eau"),
        ("jusqu'à d'aujourd'hui quelqu'un", "jusqu' à d' aujourd'hui quelqu'un"),
        ("don't o'clock D'you ma'am c'mon all's", "don't o'clock d'you ma'am c'mon all's"),
        ("Gar-\nden well-\nknown garden", "garden well known garden"),
        ("gar\xad\nden gar¬ \r\n den gar-\nden", "garden garden gar den"),
        ("ﬁrst first we´re we`re weʼre we‘re", "first first we're we're we're we're"),
        ("كتـــاب ﻛﺘﺎﺏ ـــ كتاب", "كتاب كتاب كتاب"),
        ("דו\"ח דו״ח ג'ירפה", "דו״ח דו״ח ג׳ירפה"),
        ("우리 學校는 山 아래에 있다. 大韓民國 만세", "우리 學校는 山 아래에 있다 大韓民國 만세"),
        ("媽媽說我們這個禮拜會去圖書館", "媽媽 說 我們 這個 禮拜 會 去 圖書館"),
        ("妈妈说我们这个礼拜会去图书馆", "妈妈 说 我们 这个 礼拜 会 去 图书馆"),
    ],
)
def test_words_and_their_lines(text, expected):
    assert words(text) == expected
    assert as_written(read_text(text)) == " ".join(text.split())


def test_a_language_without_elision_keeps_its_words_whole():
    assert list(read_text("Dell'in", language="tr").tokens) == ["dell'in"]
    assert list(read_text("dell'isola", language="it").tokens) == ["dell'", "isola"]


def test_an_address_or_a_full_stop_is_one_token():
    tokens = read_text("hi @some_owl: https://t.co/Ab3, a@b.example.", lowercase=False).tokens
    assert list(tokens) == ["hi", "@some_owl", ":", "https://t.co/Ab3", ",", "a@b.example", "."]
    assert list(read_text("우리 學校는 山 아래에 있다.").tokens)[-2:] == ["있다", "."]


PIECES = "a É l' ’ ´ \" . - ¬ 3 １ ﬁ 猫 們 が กิน 한 ם e\u0301 x\xad x\u200b &amp; @ www.a.b/ 👍🏽"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " \n"]), max_size=30), st.booleans())
def test_the_lines_of_any_text_rejoin_to_it(pieces, segmented):
    text = "A " + "".join(pieces)
    corpus = read_text(text, format="segmented" if segmented else "text")
    assert as_written(corpus) == " ".join(text.split())


@pytest.mark.parametrize("block", range(16, 24))
def test_a_broken_word_is_whole_anywhere_in_the_document(block, monkeypatch):
    monkeypatch.setattr(documents, "BLOCK", block)
    monkeypatch.setattr("ctm.readers.gutenberg._MOST_HELD", 0)
    assert words("a gar-\nden is\n" * 9 + "garden") == "a garden is " * 9 + "garden"


def test_traditional_chinese_is_cut_much_as_people_cut_it(samples):
    gold = list(ctm.read_corpus(samples / "cityu-segmented-big5.txt").tokens)[:8000]
    corpus = read_text("".join(gold))

    def spans(tokens):
        return set(zip(accumulate(map(len, tokens)), tokens, strict=True))

    ours, theirs = spans(list(corpus.tokens)), spans(gold)
    assert 2 * len(ours & theirs) / (len(ours) + len(theirs)) > 0.8  # 0.74 without the twin.
    assert "OpenCC" in corpus.source["segmenter"]


def test_a_dictionary_holds_for_one_read_in_any_script():
    text = "他来到了网易杭研大厦"
    assert "杭 研" in words(text, user_dict=["杭研 0"])
    assert "杭研" in words(text)
    assert words("我們這個禮拜會去", user_dict=["禮拜會"]) == "我們 這個 禮拜會 去"
    assert words("東京大学のねこです", user_dict=["東京大学"]).startswith("東京大学 の")


@pytest.mark.parametrize(
    "layout", ["{}", "猫{}", "{}/NN", "*CHI:\t{} .", "<s><w>{}</w></s>", "1\t{}" + "\t_" * 8]
)
def test_long_runs_of_combining_marks_are_refused(layout):
    assert read_text(layout.format("a" + "\u0301\u0323" * 20)).word_count
    with pytest.raises(ValueError, match=r"text 1.*combining marks"):
        read_text(layout.format("a" + "\u0301\u0323" * 200_000))


PENN = """
======================================

[ Ann/NNP Lee/NNP ]
-LRB-/-LRB-
[ 61/CD ]
-RRB-/-RRB- left/VBD *T*-1/-NONE- ./.
======================================
[ She/PRP ]
sang/VBD
"""


def test_penns_brackets_rules_and_traces_are_no_words():
    assert list(read_text(PENN).sentences()) == [
        ["ann", "lee", "(", "61", ")", "left", "."],
        ["she", "sang"],
    ]


@pytest.mark.parametrize("text", ["Owls|NNS hunt|VBP", "Owls|owl|NNS hunt|VBP|hunt"])
def test_tags_after_a_bar(text):
    corpus = read_text(text)
    assert (as_written(corpus), list(corpus.tags)) == ("Owls hunt", ["NNS", "VBP"])


@pytest.mark.parametrize("mark", "/_|")
def test_a_prose_header_above_tagged_text(mark):
    header = "This file holds some sentences that were tagged for a class.\n" * 10
    line = "The/DT owl/NN slept/VBD ./.\n".replace("/", mark)
    corpus = read_text(header + line * 50)
    assert corpus.word_count == 150 and not np.any(corpus.tags.isna())
    assert "(110 words)" in corpus.source["left out"]
    with pytest.raises(ValueError, match="partly prose and partly tagged"):
        read_text(header + line * 10)
    assert read_text(header + line + header).source["format"] == "text"
