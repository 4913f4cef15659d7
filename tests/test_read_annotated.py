"""CoNLL-U, CHAT, XML and tables."""

import csv
import io
from xml.sax.saxutils import escape

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.readers import read_text


def shown(corpus):
    """Write a corpus as word/TAG, with | between segments."""
    tags = iter([None] * len(corpus.tokens) if corpus.tags is None else corpus.tags)

    def item(word):
        return word if pd.isna(tag := next(tags)) else f"{word}/{tag}"

    return " | ".join(" ".join(map(item, sentence)) for sentence in corpus.sentences())


def conllu(*rows):
    return "".join(f"{n}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, form, tag in rows)


def test_conllu_keeps_whole_numbered_words_whatever_their_form():
    rows = [(1, "#", "SYM"), ("2-3", "del", "_"), (2, "De", "ADP"), (3, "el", "_")]
    rows += [("3.1", "is", "AUX"), (4, "10 000", "NUM"), (5, "_", "SYM")]
    corpus = read_text(f"# sent_id = 1\n{conllu(*rows)}\n\n{conllu((1, 'nan', 'X'))}")
    assert shown(corpus) == "#/SYM de/ADP el 10 000/NUM _/SYM | nan/X"
    assert "10 000" in corpus.frequencies


@pytest.mark.parametrize("line", ["oops", "2\tcat", "two\tcat" + "\t_" * 8, "2\tNOUN" + "\t_" * 7])
def test_a_broken_line_of_conllu_is_named(line):
    with pytest.raises(ValueError, match="line 3"):
        read_text(f"# text\n{conllu((1, 'a', 'DET'))}{line}\n", format="conllu")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "*CHI:\t&-um <my red> [/] my red sock (.) falled [: fell] xxx &=laughs .",
            "my red sock fell .",
        ),
        (
            "*CHI:\tbig blue cup .\n%mor:\tn|cup .\n"
            "*MOT:\tit's tea .\n%mor:\tpro|it~cop|be\n\tn|tea .",
            "big blue cup . | it's/pro tea/n .",
        ),
        ("*CHI:\txxx .\n@Comment:\tno\n*CHI: mo:re\n\tdoggie@c ! \x151_20\x15", "more doggie !"),
    ],
)
def test_chat(tmp_path, text, expected):
    (tmp_path / "a.cha").write_text(text)
    assert shown(ctm.read_corpus(tmp_path)) == expected


def test_a_broken_line_of_chat_is_named():
    with pytest.raises(ValueError, match="line 2"):
        read_text("*CHI:\thi .\n*MOT hello .\n")


def test_eve(samples):
    corpus = ctm.read_corpus(samples / "eve.cha")
    assert (len(corpus.segments), corpus.word_count) == (1_548, 4_099)
    assert corpus.select(speakers="MOT").word_count == 2_865
    child = ctm.read_corpus(samples / "eve.cha", speakers=["CHI"])
    assert (child.word_count, child.name) == (1_071, "eve.cha, speaker CHI")
    assert child.word_tags()["cookie"] == "n"
    with pytest.raises(ValueError, match=r"'EVE'.*CHI, MOT"):
        ctm.read_corpus(samples / "eve.cha", speakers=["CHI", "EVE"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '<doc><title>No</title><s><mw><w c5="PRP" pos="PREP">Of </w><w c5="NN1">course</w></mw>'
            '<c c5="PUN">.</c></s><s/><s><w>R&amp;D</w></s></doc>',
            "of/PRP course/NN1 ./PUN | r&d",
        ),
        (
            '<t:TEI xmlns:t="urn:x"><t:s><t:w pos="N">c<t:hi>at</t:hi></t:w>'
            "<t:pc>!</t:pc></t:s></t:TEI>",
            "cat/N !",
        ),
        ('<a xmlns="urn:x"><s>Bare caf&eacute;, <w>here</w></s></a>', "bare café , here"),
        ('<!DOCTYPE a [<!ENTITY e "&#233;">]><a><w>th&e;</w></a>', "thé"),
    ],
)
def test_xml(text, expected):
    assert shown(read_text(text, format="xml")) == expected


def test_xml_names_its_encoding_and_speakers(tmp_path):
    text = '<?xml version="1.0" encoding="GB2312"?><a><u who="#A"><s><w>镕</w></s></u></a>'
    (tmp_path / "a.xml").write_bytes(text.encode("gbk"))
    corpus = ctm.read_corpus(tmp_path)
    assert (shown(corpus), corpus.speakers) == ("镕", ("A",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<a>\n<s><w>cat</s></a>", "line 2.*broken"),
        ("<a><s><w>cat</w></s>", "broken"),
        ("<a><row>cat</row></a>", "no sentences"),
        ("<a><w>&unheard;</w></a>", "not defined"),
        ('<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><a><w>&b;</w></a>', "not safe"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "other.txt">]><a><w>&b;</w></a>', "not safe"),
    ],
)
def test_bad_xml(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(text, format="xml")


@pytest.mark.parametrize(
    "text",
    [
        'id,text\n1,"The cat, sat"\n2,A dog ran\n',
        'id,story\n1,"The cat,\nsat"\n\n,\n2,A dog ran',
        "My stories;;\n;;\nid;who;story\n1;Ann;The cat, sat\n2;Bob;A dog ran\n",
        "sep=;\nid;story\n1;The cat, sat\n2;A dog ran\n",
        "id\tWhat did you see?\n1\tThe cat, sat\n2\tA dog ran\n",
        "1\tThe cat, sat\n2\tA dog ran\n",
        'id, text\n1, "The cat, sat"\n2, A dog ran\n',
        "text\nThe cat, sat\nA dog ran\n",
        'Stories\n"The cat, sat"\nA dog ran\n',
        "The cat, sat\nA dog ran\n",
    ],
)
def test_a_table_as_people_save_it(text):
    assert shown(read_text(text, format="table")) == "the cat , sat | a dog ran"


def test_a_table_with_two_texts_needs_a_column():
    text = "Title,Text,speaker\nA cat,It sat down,Ann\nA dog,It ran off,ANN\n"
    with pytest.raises(ValueError, match=r"'Title', 'Text'.*column="):
        read_text(text, format="table")
    with pytest.raises(ValueError, match=r"'body'.*'Title'"):
        read_text(text, format="table", column="body")
    corpus = read_text(text, format="table", column="title")
    assert (shown(corpus), corpus.speakers) == ("a cat | a dog", ("Ann",))


def test_cells_may_be_long_tagged_or_have_a_stray_quote():
    assert shown(read_text('id,text\n1,"a;b\nc;d\ne;f"\n', format="table")) == "a ; b c ; d e ; f"
    assert read_text(f"id,text\n1,{'word ' * 50_000}\n", format="table").word_count == 50_000
    assert shown(read_text("text\na/DT cat/NN\n", format="table")) == "a/DT cat/NN"
    assert shown(read_text('id\ttext\n1\t"Oh no\n2\tNA\n', format="table")) == '" oh no | na'


@pytest.mark.parametrize("row", ['2,"Oh no\n3,the end', "2,Oh no, a comma"])
def test_a_row_that_would_be_misread_is_named(row):
    with pytest.raises(ValueError, match="line 3"):
        read_text(f"id,text\n1,A cat\n{row}\n", format="table")


def test_a_table_in_excel(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Stories"], [], ["id", "story"], [1, "The cat sat"], [2, "A dog ran"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert shown(ctm.read_corpus(tmp_path)) == "the cat sat | a dog ran"


FORM = st.text("abé<&\"',;#", max_size=5).map("x{}".format)


@given(st.lists(st.lists(FORM, min_size=1, max_size=5), min_size=1, max_size=5))
def test_conllu_and_xml_give_back_any_sentences(sentences):
    blocks = [conllu(*((n, form, "X") for n, form in enumerate(s, 1))) for s in sentences]
    assert list(read_text("\n".join(blocks)).sentences()) == sentences
    xml = "".join(f"<s>{''.join(f'<w>{escape(form)}</w>' for form in s)}</s>" for s in sentences)
    assert list(read_text(f"<a>{xml}</a>").sentences()) == sentences


@given(
    st.lists(st.text('ab ,;"\n\t', max_size=12).map("x{}".format), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
)
def test_a_table_gives_back_any_cells(cells, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    corpus = read_text(file.getvalue(), format="table", column="text")
    assert ["".join(s) for s in corpus.sentences()] == ["".join(cell.split()) for cell in cells]
