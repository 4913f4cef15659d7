"""Reading in runs, blocks and batches gives what reading a token at a time would."""

from unittest.mock import patch

import jieba
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from test_read_markup import column, written

import ctm
from ctm.readers import documents, read_text, repeats

CLAUSES = ["他来到了网易杭研大厦", "我们", "喜欢学习", "二〇〇八年", "㐀㐁", "𠀀𠀁", *"，。“”、"]


def as_jieba_cuts(text):
    return [word for run in regex.findall(r"\p{Han}+", text) for word in jieba.lcut(run)]


def chinese_words(corpus):
    return [token for token in corpus.tokens if regex.match(r"\p{Han}", token)]


@given(st.lists(st.sampled_from(CLAUSES), max_size=12))
def test_raw_chinese_has_jiebas_words_and_each_mark_apart(pieces):
    text = "我们" + "".join(pieces)
    corpus = read_text(text, format="text")
    assert list(corpus.tokens) == jieba.lcut(text)
    assert written(corpus) == [text]


@given(
    st.text('“‘"(', max_size=2),
    st.sampled_from(["Oh", "été", "www"]),
    st.text(',.!’”")', max_size=3),
)
def test_a_word_between_marks_is_cut_as_in_a_longer_chunk(before, word, after):
    alone = read_text(f"{before}{word}{after}", format="text")
    assert [*alone.tokens, "*"] == list(read_text(f"{before}{word}{after}*", format="text").tokens)


def test_a_newspaper_has_jiebas_words(samples):
    lines = (samples / "pku-raw-gbk.txt").read_text(encoding="gbk").split()[:300]
    corpus = read_text(lines, format="text")
    assert chinese_words(corpus) == as_jieba_cuts(" ".join(lines))


def test_the_summary_names_the_library_that_cut():
    assert read_text("我们喜欢学习").source["segmenter"].startswith("rjieba ")
    assert read_text("我们喜欢学习", user_dict=["喜欢"]).source["segmenter"].startswith("jieba ")


def test_marks_between_tagged_clauses_have_no_tag():
    tags = column(read_text("我们，“学习”。", tags=True).annotations, "tag")
    assert tags == ["r", None, None, "v", None, None]


@pytest.mark.parametrize("batch", [1, 2, 3, 100])
def test_facts_stay_with_their_segments_whatever_the_batch(batch, monkeypatch):
    monkeypatch.setattr("ctm.corpus.builder.BATCH", batch)
    comments = ["", "", "# a = x\n", "# b = y\n", "", "", "# b = z\n# a = x\n", ""]
    text = "".join(each + "Hi\tUH\n\n" for each in comments)
    segments = read_text(text, format="vertical").segments
    assert column(segments, "a") == [None, None, "x", None, None, None, "x", None]
    assert column(segments, "b") == [None, None, None, "y", None, None, "z", None]


@pytest.mark.parametrize("text", ["Owls|<unknown>|NNS", '<s><w pos="NNS" lemma="_">Owls</w></s>'])
def test_a_placeholder_is_no_lemma(text):
    assert read_text(text).annotations.to_dict("list") == {"tag": ["NNS"]}


@pytest.mark.parametrize("block", [100, 1 << 20])
@pytest.mark.parametrize("line", ["oops", " *CHI hi .", "*CHI:\t" + "<" * 60])
def test_a_broken_line_of_chat_is_named_in_any_block(line, block, monkeypatch):
    monkeypatch.setattr(documents, "BLOCK", block)
    with pytest.raises(ValueError, match="line 81:"):
        read_text("*CHI:\tbig\n\tcup .\n\n%mor:\tadj|big n|cup .\n" * 20 + line + "\n@End\n")


TOKENS = ['<w pos="N">cat</w>', "<w>cat </w>", "<c>,</c>", '<w join="right">l</w>', "<w>猫</w>"]
AROUND = [" ", "\n", "oh", "</s><s>", '<lb break="no"/>', "<forename/>", "<w>a<c>b</c></w>"]
WRAPPED = ["<note>%s</note>", "<!-- %s -->", "<?x %s ?>", "<choice>%s</choice>", "<hi>%s</hi>"]


def read_whole_or_refusal(text):
    try:
        corpus = read_text(text, format="xml")
    except ValueError as error:
        return str(error)
    return corpus.forms.iloc[corpus.codes].to_csv(index=False), written(corpus), corpus.source


@pytest.mark.parametrize("end", ["", "<![CDATA[<c>,</c>]]>", "&nothing;", "</p>"])
@given(
    st.lists(st.sampled_from(TOKENS * 2 + AROUND), min_size=1, max_size=8).map("".join),
    st.sampled_from(WRAPPED),
    st.sampled_from([60, 1 << 20]),
)
def test_recurring_tokens_of_xml_are_read_as_if_each_were_parsed(end, run, wrapped, block):
    text = f"<text><s>{run * 3}{wrapped % (run * 2)}{run * 3}\n{end}</s></text>"
    with patch.object(documents, "BLOCK", block):
        remembered = read_whole_or_refusal(text)
        with patch.object(repeats, "_TOKEN", regex.compile("(?!)")):
            assert remembered == read_whole_or_refusal(text)


def test_a_word_is_rejoined_across_a_page_break_and_a_line_break():
    corpus = read_text('<text><p>a sun-\n<pb n="2"/>\n<lb break="no"/>flower</p></text>')
    assert list(corpus.tokens) == ["a", "sunflower"]


def test_a_recurring_token_in_a_cdata_section_is_text():
    corpus = read_text("<text><s>" + "<w>a</w>" * 9 + "<![CDATA[<w>a</w>]]></s></text>")
    assert "".join(corpus.tokens) == "a" * 9 + "<w>a</w>"


@pytest.mark.parametrize(
    ("declared", "token"),
    [('<!ENTITY tag "%s">', '<w pos="&tag;">a</w>'), ('<!ATTLIST w pos CDATA "%s">', "<w>a</w>")],
)
def test_each_file_of_xml_has_its_own_declarations(declared, token):
    files = [f"<!DOCTYPE text [{declared % tag}]><text><s>{token * 9}</s></text>" for tag in "NV"]
    assert list(read_text(files).tags) == ["N"] * 9 + ["V"] * 9


def test_a_recurring_token_of_xml_is_not_parsed_again():
    real = repeats.Repeats._parse
    with patch.object(repeats.Repeats, "_parse", autospec=True, side_effect=real) as parse:
        corpus = read_text("<text><s>" + "<w>cat</w>\n" * 100 + "</s></text>")
    assert (corpus.word_count, parse.call_count < 10) == (100, True)


def test_a_recurring_line_of_a_vertical_file_heeds_what_is_around_it():
    corpus = read_text("<s>\nha\tUH\nha\tUH\n<g/>\nha\tUH\nha\tUH\n</s>", format="vertical")
    assert written(corpus) == ["ha haha ha"]


@pytest.mark.parametrize("small", [0, 1000])
def test_a_small_file_is_read_as_a_large_one(tmp_path, small, monkeypatch):
    monkeypatch.setattr(documents, "SMALL", small)
    (tmp_path / "a.txt").write_bytes("Élan\r\nvital".encode("utf-16"))
    assert list(ctm.read_corpus(tmp_path, format="segmented").sentences()) == [["élan"], ["vital"]]
