"""The check that what is read as running text looks like prose."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.readers import read_text

HEADER = "These were gathered by our class, and may be used for teaching.\n" * 10
NOT_PROSE = [
    ("subtitles", "Part one\n1\n00:00:01,000 --> 00:00:03,000\nNear the river.\n\n"),
    ("time stamps", "Speaker 2  00:00:09\nNear the river.\n"),
    ("time stamps", "Ann Lee  0:09\nNear the river,\nwhere we met.\n"),
    ("time stamps", "[00:00:09] Ann: Near the river.\n[00:00:12] Bob: Oh.\n"),
    ("time stamps", "I: Near the river. #00:00:09-1#\n"),
    ("time stamps", "words\tAnn\t00:00:01.200\t1.2\tNear the river\n" * 2),
    ("time stamps", "2024-03-01 12:00:03 INFO started\n2024-03-01 12:00:04 WARN slow\n"),
    ("time stamps", '10.0.0.1 - - [01/Mar/2024:12:00:03 +0000] "GET /"\n' * 2),
    ("time stamps", "01/03/2024, 12:00 - Ann: hi there\n" * 2),
    ("time stamps", "words\t\t1200\t3400\tNear the river\n" * 2),
    ("table", "1,Ann,Near the river\n2,Bob,By the sea\n"),
    ("table", "the\t1200\nof\t800\n"),
    ("numbers", "owl 0.1 -0.2 0.3 1e-3 0\n" * 2),
    ("JSON", '{"id": 1, "text": "Near the river."}\n'),
    ("JSON", '[\n  {\n    "id": 1,\n    "text": "河边"\n  }\n]\n'),
    ("TextGrid", 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\n'),
    ("COCA", "@@4001 <p> She saw the @ @ @ @ @ boat .\n"),
    ("columns", "The DT B-NP\ndogs NNS I-NP\n"),
    ("columns", "我们 r\n去 v\n图书馆 n\n"),
    ("label", "猫\t名詞,一般,*,*,猫,ネコ\nが\t助詞,格助詞,*,*,が,ガ\n"),
    ("label", "DT\tThe\nNN\towl\n"),
    ("unknown layout", "The/DT/the dogs/NNS/dog\n"),
    ("unknown layout", "The_the_DT dogs_dog_NNS\n"),
    ("unknown layout", "我们#PN 去#VV\n"),
    ("brackets", "[S [NP [DT The] [NN owl]] [VP [VBD slept]]]\n"),
    ("brackets", "(S (NP The owl) (VP slept))\n"),
    ("time stamps", "Speaker 2  12:09\nNear the river.\n"),
    ("Toolbox", "\\tx Near the river\n\\ft Am Fluss\n"),
    ("HTML", 'Near the <a href="x">river</a>.<br>\n'),
]
PROSE = [
    "The owl\n\tsat still,\n\t\tand (softly)\nslept\t\tall day.",
    "ACT I\nSCENE II\n[Enter ANN]\nANN.\tWho goes?\n(Aside)\nBOB.\tOnly I.\n(ALL LAUGH)",
    "Ann:\tYes.\nBob:\tNo.\nAnn:\tWhy?",
    "See you at 00:30",
    "(I (for one) think so.)",
    "ANN\t\tWho goes?\nBOB\t\tOnly I.",
    "A\tyes\nB\tno\nA\twhy",
    "<ann> hi there\n<bob> hello",
    "\tIt was 10:30 when we left.\n\tAt 12:30:45 it fell.\n\tWe ran.",
    "1:1 In the first days\n1:2 And then\n10:12 And last",
    "Ruth 1:10\nAnd they said so.\nRuth 1:11\nAnd she went.",
    "Gen 1:10\tAnd it was so.\nGen 1:11\tAnd it was good.",
    "01:001:001 In the first days\n01:001:002 And then",
    "1,1 Am Anfang war es so\n1,2 Und dann",
    "[1] It was so.\n[2] It was good.",
    "cat\ndog\nNATO\nice cream",
    "cat,dog,owl\nred,green,blue",
    "@ann see you at 10:30 <3\n#owls are great https://t.co/x\nRT @bob: {hugs}",
    '# Owls\n\nSee [this](a.md).\n```\n{"a": 1}\n{"a": 2}\n{"a": 3}\n{"a": 4}\n```\n| a | b |',
    '"Yes",\n"No",\nshe said.',
    "我们去图书馆。\n他说：（好）。",
    "我们  去  图书馆  。\n他  说  好  。",
    "The/DT owl/NN\nIt/PRP slept/VBD",
    "The|DT owl|NN\n10|CD mice|NNS",
]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(("kind", "text"), NOT_PROSE)
def test_what_is_not_prose_is_refused_by_name(tmp_path, kind, text, encoding):
    for content in (text, HEADER + text * 20):
        (tmp_path / "a.txt").write_text(content, encoding=encoding, newline="\r\n")
        with pytest.raises(ValueError, match=rf"a\.txt: .*({kind}).*format='text'"):
            ctm.read_corpus(tmp_path, encoding=encoding)
    assert ctm.read_corpus(tmp_path, format="text", encoding=encoding).word_count


def test_verses_beside_their_references_are_read_as_a_table():
    corpus = read_text("Ruth\t1:10\tAnd they said so.\nRuth\t1:11\tAnd she went.")
    assert (corpus.source["format"], corpus.word_count) == ("table", 7)


def test_json_is_no_table(tmp_path):
    (tmp_path / "a.csv").write_text('{"id": 1, "text": "Near the river."}\n' * 3)
    with pytest.raises(ValueError, match="JSON"):
        ctm.read_corpus(tmp_path)


def test_headings_make_a_table_under_any_name():
    assert list(read_text("speaker,text\nAnn,the owl\nBob,it slept").speakers) == ["Ann", "Bob"]


def test_markup_in_a_tables_texts_is_no_words():
    corpus = read_text('id,text\n1,"Good film.<br /><br />Bad <i>end</i>"\n2,a <b and c> d')
    assert " ".join(corpus.tokens) == "good film . bad end a < b and c > d"
    with pytest.raises(ValueError, match="its texts look like Penn trees"):
        read_text("id,text\n1,(S (DT The) (NN owl))")


@pytest.mark.parametrize(
    ("text", "message"),
    [(r"{\rtf1\ansi caf\'e9\par}", "RTF"), (HEADER + "The/DT owl/NN slept/VBD ./.", "partly")],
)
def test_a_little_markup_is_refused_too(text, message):
    with pytest.raises(ValueError, match=message):
        read_text(text)


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_let_through(text):
    for content in (text, f"{text}\n" * 100):
        assert read_text(content).source["format"] in ("text", "segmented", "tagged")


@given(st.lists(st.sampled_from(PROSE), min_size=1, max_size=20))
def test_any_mixture_of_prose_is_let_through(texts):
    assert read_text("\n".join(texts)).source["format"] in ("text", "segmented", "tagged")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("vertical", "owls\tNNS\towl\n"),
        ("trees", "(S (NNS owls))\n"),
        ("xml", '<doc id="1">\nowls\n</doc>\n'),
    ],
)
def test_a_header_does_not_hide_the_format(format, text):
    corpus = read_text(HEADER + text * 30)
    assert (corpus.source["format"], corpus.frequencies["owls"]) == (format, 30)
