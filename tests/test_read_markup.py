"""Tokens between tabs, trees, XML as running text, and the CHILDES treebank."""

from collections import Counter
from xml.sax.saxutils import escape, quoteattr

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_read_annotated import shown

import ctm
from ctm.readers import read_text

DOGS = "The\tDT\tthe\ndogs\tNNS\tdog\nbarked\tVVD\tbark\n.\tSENT\t.\n"
ROW = "1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n\n"


def written(corpus):
    """Give each segment as its author wrote it."""
    lines = corpus.lines(corpus.bounds[:-1], width=1000)
    return (lines["word"] + lines["right"]).tolist()


def column(table, name):
    return table[name].astype(object).where(table[name].notna(), None).tolist()


@pytest.mark.parametrize("name", ["en_ewt-ud-dev", "hi_pud-ud-test", "GUM_bio_dvorak"])
def test_conllu_agrees_with_the_conllu_package(samples, name):
    path = samples / f"{name}.conllu"
    sentences = conllu.parse(path.read_text(encoding="utf-8"))
    tokens = [token for each in sentences for token in each if isinstance(token["id"], int)]
    corpus = ctm.read_corpus(path)
    assert corpus.annotations["tag"].tolist() == [token["upos"] for token in tokens]
    assert corpus.annotations["role"].tolist() == [t["deprel"].split(":")[0] for t in tokens]
    lemmas = [None if token["lemma"] == "_" else token["lemma"] for token in tokens]
    assert column(corpus.annotations, "lemma") == lemmas
    assert corpus.segments["sent_id"].tolist() == [each.metadata["sent_id"] for each in sentences]
    assert [line.split() for line in written(corpus)] == [
        each.metadata["text"].split() for each in sentences
    ]
    assert corpus.documents == (path.name,)


def test_a_range_is_shown_as_written():
    rows = [("1-2", "Au", "SpaceAfter=No"), (1, "À", "_"), (2, "le", "_"), (3, "!", "_")]
    corpus = read_text(
        "".join(f"{n}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for n, form, misc in rows)
    )
    assert (shown(corpus), written(corpus)) == ("à le !", ["Au!"])


def test_comments_hold_for_a_sentence_or_until_the_next_newdoc():
    corpus = read_text(
        f"# newdoc id = a\n# meta::genre = news\n# speaker = Ann\n# speaker_role = Mother\n{ROW}"
        f"# speaker_role = Father\n# speaker_age = 24.5\n# text = Hi\n{ROW}"
        f"# newdoc\n# document = other\n{ROW}"
    )
    assert column(corpus.segments, "genre") == ["news", "news", None]
    assert column(corpus.segments, "newdoc") == ["a", "a", None]
    assert column(corpus.segments, "speaker") == ["Ann", "Father", None]
    assert column(corpus.segments, "age") == [None, 24.5, None]
    assert "text" not in corpus.segments
    assert corpus.documents == ("text 1",)


def test_a_newdoc_keeps_the_facts_about_its_file(tmp_path):
    (tmp_path / "a.conllu").write_text(f"# newdoc id = x\n{ROW}")
    (tmp_path / "metadata.csv").write_text("file,genre\na.conllu,news\n")
    assert ctm.read_corpus(tmp_path).segments["genre"].tolist() == ["news"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cha", "@Begin\n@ID:\teng|x|CHI|||||Target_Child|||\n*CHI:\thi there .\n"),
        ("a.xml", '<doc age="" sex=""><p>Hi there.</p></doc>'),
        ("a.vrt", f'<doc age="" sex="">\n{DOGS}</doc>'),
        ("a.conllu", f"# age = \n# meta::sex =\n{ROW}"),
        ("a.csv", "text,age,sex\nHi there my friend.,,\n"),
    ],
)
def test_a_blank_in_a_file_does_not_erase_what_the_metadata_says(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "metadata.csv").write_text(f"file,age,sex\n{name},30,f\n")
    assert ctm.read_corpus(tmp_path).segments[["age", "sex"]].to_numpy().tolist() == [[30, "f"]]


def test_endless_kinds_of_comments_do_not_make_endless_columns():
    corpus = read_text("".join(f"# note {n} = word\n{ROW}" for n in range(300)))
    assert len(corpus.segments.columns) == 203
    assert "100 words" in corpus.source["left out"]


@pytest.mark.parametrize("columns", ["ID UPOS FORM", "FORM UPOS"])
def test_conllu_plus_without_its_extension(columns):
    cats = {"ID": "1", "FORM": "Cats", "UPOS": "NOUN"}
    row = "\t".join(cats[name] for name in columns.split())
    corpus = read_text(f"# global.columns = {columns}\n{row}\n\n{row}\n")
    assert (shown(corpus), corpus.source["format"]) == ("cats/NOUN | cats/NOUN", "conllu")


@pytest.mark.parametrize("suffix", [".txt", ".vrt", ".xml", ".tsv", ".csv", ".conll", ""])
@pytest.mark.parametrize(
    "text", [DOGS, f'<text id="a">\n<s>\n{DOGS}</s>\n</text>', f"word\tpos\tlemma\n{DOGS}"]
)
def test_vertical_with_any_extension(tmp_path, suffix, text):
    (tmp_path / f"a{suffix}").write_text(text, encoding="utf-16")
    corpus = ctm.read_corpus(tmp_path)
    assert shown(corpus) == "the/DT dogs/NNS barked/VVD ./SENT"
    assert corpus.annotations["lemma"].tolist() == ["the", "dog", "bark", "."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The\tDT\ndogs\tNNS\n\n#\tSYM\n<\tSYM", "the/DT dogs/NNS | #/SYM </SYM"),
        ('"<s n=""1"">"\t\n"Oh"\t"UH"\n""""\tSYM\n no \tDT', 'oh/UH "/SYM no/DT'),
        ("dogs\tdog\tnn2", "dogs/nn2"),
        ("Der\tART\nHund\tNN\nbellt\tVVFIN", "der/ART hund/NN bellt/VVFIN"),
        ("Psi\tpes\tk1gMnPc1\nběží\tběžet\tk5eAaImIp3nP", "psi/k1gMnPc1 běží/k5eAaImIp3nP"),
        ("狗\tn\n叫\tv", "狗/n 叫/v"),
        ("7\t1\tDogs\tdog\tnn2\n7\t2\tbark\tbark\tvv0", "dogs/nn2 bark/vv0"),
        ("Tagged by me, in May.\nR&amp;D\tNN\nis\tVBZ\nfun\tJJ", "r&d/NN is/VBZ fun/JJ"),
        (
            "@@41\t\t\nShe\tshe\tpphs1\nsaw\tsee\tvvd\n" + "@\t@\tii\n" * 3 + "it\tit\tpph1",
            "she/pphs1 saw/vvd | it/pph1",
        ),
    ],
)
def test_the_columns_of_vertical_files(text, expected):
    assert shown(read_text(text)) == expected


def test_vertical_has_documents_facts_and_spacing():
    glued = DOGS.replace(".\tS", "<g/>\n.\tS")
    corpus = read_text(
        f'<doc id="a" year="1999" title="A > B">\n<s>\n{glued}</s>\n</doc>\n<doc>\n{DOGS}</doc>'
    )
    assert written(corpus) == ["The dogs barked.", "The dogs barked ."]
    assert corpus.documents == ("text 1/a", "text 1/2")
    assert column(corpus.segments, "title") == ["A > B", None]
    assert corpus.select(year=1999).word_count == 3


def test_a_broken_vertical_line_is_named():
    with pytest.raises(ValueError, match=r"line 5.*vertical"):
        read_text(f"{DOGS}and then some prose\n{DOGS}")


def test_one_text_in_three_formats(samples):
    names = [f"GUM_bio_dvorak{end}" for end in (".conllu", "-vertical.xml", ".ptb")]
    first, vertical, trees = (ctm.read_corpus(samples / name) for name in names)
    assert first.word_count == 592
    assert list(first.sentences()) == list(vertical.sentences()) == list(trees.sentences())
    assert vertical.annotations["role"].tolist() == first.annotations["role"].tolist()
    assert (vertical.word_tags()["composer"], trees.word_tags()["composer"]) == ("NN", "NN")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(S (NP (DT The) (NN owl)) (VP (VBD slept)))", "the/DT owl/NN slept/VBD"),
        (
            "( (S (NP (-NONE- 0) (NP *T*-1))\n (-LRB- -LRB-) (NN a-LRB-b-RRB-)))\n((X (CD 1\\/2)))",
            "(/-LRB- a(b)/NN | 1/2/CD",
        ),
        ("(S (NP the old owl) (VP (V slept)))", "the old owl slept/V"),
    ],
)
def test_trees(text, expected):
    assert shown(read_text(text)) == expected


@pytest.mark.parametrize("tree", ["(S (NP (NN owl))", "(S (NN owl)))"])
def test_an_unbalanced_tree_is_named(tree):
    with pytest.raises(ValueError, match="line 2"):
        read_text(f"(S (NN cat))\n{tree}\n")


def tei(body):
    header = "<teiHeader><title>My title</title><p>By me</p></teiHeader>"
    return f"<TEI>{header}<text><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>It sat<note>Editor</note>.</p>", ["It sat ."]),
        ("<p>A <choice>\n <sic>kat</sic>\n <corr>cat</corr>\n</choice>s</p>", ["A cats"]),
        ("<p>A <sic>kat</sic> <del>ran</del> <add>sat</add></p>", ["A kat sat"]),
        ('<p>the<lb/>mat gar-\n<lb break="no"/> den <hi>O</hi>wl</p>', ["the mat garden Owl"]),
        ("<p>One</p><p>a <w>b</w> c</p><p><s>Two</s> more</p>", ["One", "a b c", "Two", "more"]),
        ("<head>Ode</head><lg><l>Up</l><l>down</l></lg>", ["Ode", "Up down"]),
        ("<table><row><cell>a</cell><cell>b</cell></row></table>", ["a b"]),
    ],
)
def test_tei_gives_the_text_of_its_body(body, expected):
    corpus = read_text(tei(body), lowercase=False)
    assert [" ".join(sentence) for sentence in corpus.sentences()] == expected
    assert corpus.documents == ("text 1",)
    assert "headers (4 words)" in corpus.source["left out"]


def test_xml_tokens_keep_their_spacing_and_lemmas():
    corpus = read_text(
        '<a><s><w lemma="I">I </w><w hw="do">do</w><w>n\'t</w><c>.</c></s>'
        "<s>So (<w>yes</w>) then</s></a>"
    )
    assert written(corpus) == ["I don't.", "So (yes) then"]
    assert column(corpus.annotations, "lemma")[:3] == ["I", "do", None]
    assert written(read_text("<s><w>a</w><w>cat</w><c>!</c></s>")) == ["a cat!"]


def test_docs_without_a_root():
    corpus = read_text(
        '<doc id="1" title="Owl">\nOwls hunt.\n</doc>\n<doc id="2" title="A & B">\n1 < 2\n</doc>'
    )
    assert shown(corpus) == "owls hunt . | 1 < 2"
    assert corpus.documents == ("text 1/1", "text 1/2")
    assert corpus.segments["title"].tolist() == ["Owl", "A & B"]


def test_the_fields_of_a_record_are_no_words():
    corpus = read_text("<all><size>1</size><post><date>May</date><says>Hi</says></post></all>")
    assert shown(corpus) == "hi"
    assert corpus.source["left out"] == "text outside the body (1 word); headers (1 word)"


def test_a_novel_in_tei_has_the_words_of_its_plain_text(samples):
    marked = ctm.read_corpus(samples / "eltec-untagged-tei.xml")
    plain = ctm.read_corpus(samples / "eltec-plain.txt")
    ours, theirs = (Counter(corpus.frequencies.to_dict()) for corpus in (marked, plain))
    assert (ours - theirs).total() + (theirs - ours).total() < 0.002 * theirs.total()


WORD = st.text("abé<&\"'(", max_size=4).map("x{}".format)
SENTENCES = st.lists(st.lists(WORD, min_size=1, max_size=5), min_size=1, max_size=5)


@given(SENTENCES, WORD)
def test_vertical_gives_back_any_sentences(sentences, title):
    rows = ["".join(f"{escape(word)}\tNN\t{escape(word)}\n" for word in s) for s in sentences]
    body = "".join(f"<s>\n{each}</s>\n" for each in rows)
    corpus = read_text(f"<text title={quoteattr(title)}>\n{body}</text>")
    assert list(corpus.sentences()) == sentences
    assert set(corpus.segments["title"]) == {title}


@given(SENTENCES, st.sampled_from([" ", "\n  "]))
def test_trees_give_back_any_sentences(sentences, space):
    def tree(words):
        leaf = f"(NN {words[0].replace('(', '-LRB-')})"
        return f"(NP{space}{leaf}{space}{tree(words[1:])})" if words[1:] else f"(NP {leaf})"

    assert list(read_text("\n".join(map(tree, sentences))).sentences()) == sentences


@given(st.text("ab ,", max_size=30).map("x{}".format), st.integers(0, 30), st.integers(0, 30))
def test_markup_inside_a_paragraph_changes_no_word(text, start, length):
    before, inside, after = text[:start], text[start : start + length], text[start + length :]
    corpus = read_text(tei(f"<p>{before}<hi>{inside}</hi><note>no</note>{after}</p>"))
    assert written(corpus) == written(read_text(text))


@pytest.mark.usefixtures("samples")
def test_childes():
    corpus = ctm.datasets.childes()
    assert (corpus.name, corpus.code) == ("UD English-CHILDES", "ctm.datasets.childes()")
    assert (len(corpus.codes), len(corpus.documents)) == (226_470, 11)
    assert len(corpus.select(speakers="Target_Child").codes) == 106_531
    assert corpus.select(child="Eve").documents == ("Eve",)
    assert corpus.select(age=(24, 36)).documents == ("Abe", "Laura", "Thomas")
    eve = corpus.select(documents="Eve").segments
    assert eve["age"].isna().all()
    assert (eve["speaker_age"] > 28).mean() == pytest.approx(1 / 6, abs=0.01)


@pytest.mark.parametrize("before", ["", "\n"])
@pytest.mark.parametrize("after", ["", "\n"])
def test_elements_may_share_a_line_in_a_vertical_file(before, after):
    sentence = f"<s>{before}{DOGS.strip()}{after}</s>"
    corpus = read_text(f'<text id="a">{sentence * 2}</text>')
    assert written(corpus) == ["The dogs barked ."] * 2
    assert column(corpus.annotations, "lemma") == ["the", "dog", "bark", "."] * 2


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("<forename>Ann</forename><surname>Lee</surname>'s", "ann lee's"),
        ("gar-<lb/>den</p><p>garden well-<lb/>known", "garden garden well known"),
        ("gar¬\n<lb/>den gar\xad<lb/>\nden", "garden garden"),
        ("one<br>two <ann@b.example>", "one two"),
    ],
)
def test_elements_neither_glue_nor_split_words(markup, words):
    tokens = read_text(f"<doc><p>{markup}</p></doc>").tokens
    assert [token for token in tokens if token[0].isalpha() and "@" not in token] == words.split()
