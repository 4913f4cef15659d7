"""Running, segmented and tagged text: what the tokens are, and how the layout is recognized."""

import re
import textwrap
import unicodedata
from collections import Counter
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.corpus.spelling import Lookup, are_words, normalize
from ctm.readers import documents, read_text


def words(text, **options):
    tokens = list(read_text(text, **options).tokens)
    return " ".join(token for token, keep in zip(tokens, are_words(tokens), strict=True) if keep)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("बिल्ली दूध पीती है।", "बिल्ली दूध पीती है"),
        ("‘Don’t,’ she said; don't.", "don't she said don't"),
        ("re\u0301sume\u0301 résumé", "résumé résumé"),
        ("gar\u00adden red\u200bhen می\u200cروم", "garden red hen می\u200cروم"),
        ("我有１２个ＤＶＤ", "我 有 12 个 dvd"),
        ("我在café喝latte", "我 在 café 喝 latte"),
        ("小猫  喜欢 喝牛奶", "小猫 喜欢 喝牛奶"),
        ("ΟΔΟΣ οδος, ΟΔΟΣ.ΣΟΦΟΣ", "οδος οδος οδος σοφος"),
        ("Straße STRAẞE Maße Masse", "straße straße maße masse"),
        ("İstanbul istanbul", "istanbul istanbul"),
        ('ג׳ירפה צה״ל צה"ל "שָׁלוֹם" וכו׳', "ג׳ירפה צה״ל צה״ל שָׁלוֹם וכו׳"),
        ("\u200fكَتَبَ الولد، ٣٫٥\u200e", "كَتَبَ الولد ٣٫٥"),
        ("ශ්\u200dරී ലവന്\u200d தமிழ்", "ශ්\u200dරී ലവന്\u200d தமிழ்"),
        (unicodedata.normalize("NFD", "고양이가 Việt"), "고양이가 việt"),
        ("3.14 in 1,000 cases, page 3. 4 end.Next", "3.14 in 1,000 cases page 3 4 end next"),
        ("well-known _snake_case_ dogs' 'tis", "well known snake case dogs tis"),
        ("col·lecció l’home a\u00a0b", "col·lecció l' home a b"),
        ("價格是3.5元", "價格 是 3.5 元"),
        ("He said ありがとう and แมว to the waiter", "he said ありがとう and แมว to the waiter"),
        ("ខ្ញុំ\u200bចូលចិត្ត\u200bឆ្មា", "ខ្ញុំ ចូលចិត្ត ឆ្មា"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize("emoji", ["👍🏽", "👩\u200d🔬", "1️⃣", "#️⃣", "🇫🇮", "ℹ️", "❤️"])
def test_an_emoji_is_one_token_and_no_word(emoji):
    corpus = read_text(f"yes{emoji}{emoji} {emoji}no")
    assert list(corpus.tokens) == ["yes", emoji, emoji, emoji, "no"]
    assert list(corpus.frequencies.index) == ["yes", "no"]


def test_case():
    assert words("İNEK inek KIZ kız", language="tr") == "inek inek kız kız"
    assert words("I\u0307NEK KIZ", language="tr-TR") == "inek kız"
    assert words("KIZ kız") == "kiz kız"
    assert words("The ＤＶＤ", lowercase=False) == "The DVD"


@pytest.mark.parametrize(
    ("typed", "word"),
    [("KIZ", "kız"), ("İnek", "inek"), ("I", "i"), ("STRASSE", "straße"), ("Don’t", "don't")],
)
def test_look_ups_spell_as_the_readers_do(typed, word):
    assert Lookup(["kız", "inek", "i", "straße", "don't"]).find(typed) == word


def test_full_width_punctuation_stays():
    assert list(read_text("你好，‘世界’！").tokens) == ["你好", "，", "‘", "世界", "’", "！"]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("1/2/m  杯/q //w 水/n", "1/2 m|杯 q|/ w|水 n"),
        ("20200305-02-004-001/m  [南湖/ns  小学/n]nt  开学/v", "南湖 ns|小学 n|开学 v"),
        ("[/w [南湖/ns 小学/n]/nt ]/w", "[ w|南湖 ns|小学 n|] w"),
        ("His_PRP$ New_York_NNP and/or_CC ._.", "his PRP$|new_york NNP|and/or CC|. ."),
        (r"``/`` 1\/2/CD (/-LRB- ,/,", "`` ``|1/2 CD|( -LRB-|, ,"),
        ("the/det cat/noun sat/verb", "the det|cat noun|sat verb"),
    ],
)
def test_tagged(text, pairs):
    corpus = read_text(text)
    assert "|".join(map(" ".join, zip(corpus.tokens, corpus.tags, strict=True))) == pairs


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("either/or he/she his/her", "text"),
        ("call read_file with file_name and/or TCP/IP", "text"),
        ("my_file your_name old_value", "text"),
        ("N/A TCP/IP I/O", "text"),
        ("我喜欢看ドラえもん这部动画片和其他节目", "text"),
        ("The/at-tl Town/np-tl said/vbd ./.", "tagged"),
        ("1/2 3/4 10/12/2020", "text"),
        (
            "https://a.example/one https://b.example/two https://c.example/a https://d.example/b x",
            "text",
        ),
        ("kissa/subst juo/teko maitoa/subst\n" * 10, "tagged"),
        ("小猫喜欢喝牛奶 小狗喜欢啃骨头", "text"),
        ("我用 Python 写了 3 个 app", "text"),
        ("你好， 朋友。 再见， 朋友。", "text"),
        ("小猫来了\n你好\n再见\n", "text"),
        ("我 用 Python 写 了 3 个 app 。", "segmented"),
        ("小猫\u3000喜欢\u3000牛奶", "segmented"),
        ("猫 が 牛乳 を 飲み ます 。", "segmented"),
        ("แมว ชอบ กิน ปลา", "segmented"),
    ],
)
def test_layout_is_recognized(text, layout):
    assert read_text(text).source["format"] == layout


@pytest.mark.parametrize(
    "expected",
    [
        "猫 が 牛乳 を 飲む 東京 大学 の 研究者 です",
        "แมว ชอบ กิน ปลา ทุก วัน",
        "ខ្ញុំ ចូលចិត្ត ឆ្មា ណាស់",
        "ແມວ ມັກ ກິນ ປາ",
        "ကြောင် သည် ငါး",
    ],
)
def test_other_scripts_without_spaces_are_cut_by_icu(expected):
    corpus = read_text(expected.replace(" ", ""))
    assert list(corpus.tokens) == expected.split()
    assert re.fullmatch(r"ICU [\d.]+", corpus.source["segmenter"])


def test_tibetan_must_be_segmented_first():
    with pytest.raises(ValueError, match=r"Tibetan.*Segment"):
        read_text("བོད་སྐད་ཡིན།")


def test_format_overrides_the_guess():
    assert words("cat/NN sat/VBD", format="text") == "cat nn sat vbd"
    assert words("Well-known a_b", format="segmented") == "well-known a_b"
    with pytest.raises(ValueError, match="no word has a tag"):
        read_text("the cat sat", format="tagged")
    with pytest.raises(ValueError, match="'conllu'"):
        read_text("the cat sat", format="pdf")


def test_segments_are_documents_of_running_text_and_lines_of_the_rest():
    assert list(read_text(["a b.\n\nc", "d"]).sentences()) == [["a", "b", ".", "c"], ["d"]]
    assert list(read_text("a b\r\n\r\nc", format="segmented").sentences()) == [["a", "b"], ["c"]]


def test_wrapped_chinese_is_rejoined_and_a_list_is_not():
    text = "小猫喜欢喝牛奶，小朋友们在图书馆里认真学习。" * 8
    assert words(textwrap.fill(text, 17)) == words(text)
    assert words("大\n学\n生\n活\n") == "大 学 生 活"


def test_jieba_tags_and_takes_a_dictionary_in_silence(tmp_path, capfd, no_bars):
    text = "小猫喜欢咕噜牛奶和唱卡拉ＯＫ"
    (tmp_path / "words.txt").write_text("咕噜牛奶 nz\r\n卡拉OK 5 n\r\n", encoding="utf-8-sig")
    tags = read_text(text, tags=True, user_dict=tmp_path / "words.txt").word_tags()
    assert tags[["小猫", "咕噜牛奶", "卡拉ok"]].tolist() == ["n", "nz", "n"]
    assert "咕噜牛奶" not in words(text).split()
    assert capfd.readouterr() == ("", "")
    with pytest.raises(ValueError, match="raw Chinese"):
        read_text("3 cats", tags=True)


def gutenberg(book, this="THE"):
    return (
        "The Project Gutenberg eBook of A Title\n\nThis eBook is for the use of all.\nTitle: A\n"
        f"*** START OF {this} PROJECT GUTENBERG EBOOK A LONG\nTITLE ***"
        f"\n\nProduced by Someone\n\n{book}\n\nEnd of Project Gutenberg's Title\n"
        f"***END OF {this} PROJECT GUTENBERG EBOOK TITLE***\nUpdated editions will come.\n"
        + "License terms.\n" * 50
        + "Write to hear about new eBooks.\n"
    )


@pytest.mark.parametrize("this", ["THE", "THIS"])
def test_gutenberg_gives_the_book_alone(this, monkeypatch):
    assert words(gutenberg("One.", this) + gutenberg("Two.", this)) == "one two"
    assert words("I read Project Gutenberg books") == "i read project gutenberg books"
    monkeypatch.setattr(documents, "BLOCK", 200)
    assert words(gutenberg("Once more.\n" * 99, this)) == " ".join(["once more"] * 99)


@pytest.mark.parametrize("block", [200, 1 << 20])
@pytest.mark.parametrize(
    "own",
    ["My notes\n", "I read Project Gutenberg books\n", "Well\nend of Project Gutenberg\nmore\n"],
)
def test_ones_own_text_around_a_gutenberg_book_is_kept(own, block, monkeypatch):
    monkeypatch.setattr(documents, "BLOCK", block)
    mine, book = " ".join(own.lower().split()), gutenberg("One")
    assert words(own) == mine and "left out" not in read_text(own).source
    assert words(own + book + own + book + own) == f"{mine} one {mine} one {mine}"
    bare = "*** START OF THE PROJECT GUTENBERG EBOOK 1 ***\nOne\n"
    ending = "*** END OF THE PROJECT GUTENBERG EBOOK 1 ***\n"
    assert words(own + bare + ending + own) == f"{mine} one {mine}"
    count = len(re.findall(r"[\w']+", book)) - 1
    assert f"license ({count} words)" in read_text(own + book).source["left out"]


def test_two_releases_of_a_book_give_the_same_words(samples):
    one = Counter(ctm.read_corpus(samples / "gutenberg-bom-crlf-curly.txt").tokens)
    other = Counter(ctm.read_corpus(samples.parent / "corpora" / "2591.txt").tokens)
    assert sum(n for word, n in ((one - other) + (other - one)).items() if word.isalpha()) < 100
    assert one["king"] == other["king"] > 0 and one["license"] == 0


def test_raw_chinese_has_the_characters_of_its_segmented_twin(samples):
    raw = ctm.read_corpus(samples / "pku-raw-gbk.txt")
    cut = ctm.read_corpus(samples / "pku-segmented-gbk.txt")
    assert (raw.source["format"], cut.source["format"]) == ("text", "segmented")
    assert "".join(raw.tokens) == "".join(cut.tokens)

    def agreement(tokens):
        ours, theirs = (set(accumulate(map(len, each))) for each in (tokens, cut.tokens))
        return len(ours & theirs) / len(ours | theirs)

    # Cutting after every character is the control.
    assert agreement(raw.tokens) > 0.8 > agreement("".join(raw.tokens))


WORD = st.text("abcéжλ", min_size=1, max_size=6)
LINES = st.lists(st.lists(WORD, min_size=1, max_size=8), min_size=1, max_size=8)


@given(LINES, st.sampled_from(["\n", "\r\n", "\r"]), st.integers(16, 60))
def test_any_layout_gives_back_its_words_whatever_the_block_size(lines, end, block):
    def written(suffix=""):
        return end.join(" ".join(word + suffix for word in line) for line in lines)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "BLOCK", block)
        assert list(read_text(written(), format="segmented").sentences()) == lines
        assert list(read_text(written("/NN")).sentences()) == lines
        assert words(written(",")) == " ".join(word for line in lines for word in line)


@given(st.text(st.characters(max_codepoint=0xDFF), max_size=40))
def test_running_text_loses_no_letter(text):
    def letters(string):
        return [c for c in unicodedata.normalize("NFD", string) if c.isalnum()]

    corpus = read_text("a " + text, format="text", lowercase=False)
    assert letters("".join(corpus.tokens)) == letters("a" + text)


@given(st.text(max_size=12))
def test_normalizing_twice_changes_nothing(word):
    assert normalize(normalize(word)) == normalize(word)


@given(
    st.text(max_size=60),
    st.sampled_from([None, "tagged", "conllu", "vertical", "trees", "chat", "xml", "table"]),
)
def test_any_text_is_read_or_refused_by_name(text, format):
    try:
        read_text(text, format=format, name="text 1")
    except ValueError as error:
        assert "text 1" in str(error)
