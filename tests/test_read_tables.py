"""Corpora in tables: no row or text is lost or added."""

import csv
import io
import random
import tracemalloc

import openpyxl
import pytest

import ctm
from ctm.readers import excel, read_text


def table(text, **options):
    return read_text(text, format="table", **options)


def texts(corpus):
    return [" ".join(t for t in tokens if t[0].isalnum()) for tokens in corpus.sentences()]


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


FIVE = ["the cat sat", "a dog ran", "the owl slept", "we went home", "body", "it was late"]


@pytest.mark.parametrize(
    "row", ["{text}", "{n},{text}", "{text}\t{n}", "s{n};{text}", "Ann,{text}"]
)
@pytest.mark.parametrize("turn", range(6))
def test_a_text_that_looks_like_a_heading(row, turn):
    cells = FIVE[turn:] + FIVE[:turn]
    corpus = table("".join(row.format(n=n, text=t) + "\n" for n, t in enumerate(cells)))
    heads = cells[0] == "body" and row == "{text}"
    assert texts(corpus) == cells[heads:]


@pytest.mark.parametrize("head", ["", "text\n", "Story\n"])
@pytest.mark.parametrize(
    "cells",
    [
        ["it cost 1,000 pounds", "we paid 2,500 more"],
        ["1,000 owls came", "2,000 hens left, sadly"],
        ["es kostet 3,50 euro", "ja, gern"],
        ["we saw it", "it ran off", "then it fell", "head, body, legs", "all gone"],
    ],
)
def test_commas_in_a_single_column(head, cells):
    assert texts(table(head + "\n".join(cells))) == [cell.replace(", ", " ") for cell in cells]


@pytest.mark.parametrize("head", [True, False])
@pytest.mark.parametrize("row", ["{n}\t{text}\n", "{text}\t{n}\n", "{n}\t{text}\tx\n"])
@pytest.mark.parametrize("last", ["he said", 'he said"', '"he said', 'he "said" so'])
def test_stray_quotes_between_tabs(head, row, last):
    cells = ["it is, I see", '"oh no, not that', "all is well, then", last, "the end, now"]
    lines = [row.format(n=n, text=text) for n, text in enumerate(cells)]
    corpus = table(row.format(n="id", text="story").replace("x", "y") * head + "".join(lines))
    assert texts(corpus) == [cell.lower().replace('"', "").replace(",", "") for cell in cells]


@pytest.mark.parametrize("filler", ["", "NA"])
def test_a_second_text_that_starts_far_down(filler, tmp_path):
    rows = [["text", "reply"], *[["the cat sat", filler]] * 300, ["a dog ran", "so did a big hen"]]
    text = "\n".join(map(",".join, rows))
    with pytest.raises(ValueError, match=r"'text', 'reply'.*column="):
        table(text)
    assert table(text, column="text").segments["reply"].iloc[-1] == "so did a big hen"
    with pytest.raises(ValueError, match="column 2"):
        ctm.read_corpus(workbook(tmp_path / "a.xlsx", a=[*(r[:1] for r in rows[:-1]), rows[-1]]))


@pytest.mark.parametrize(
    "rows",
    [
        "d\tstring\nclass\tmeta",
        "news tale\ts\n\tm",
        "discrete\tstring\n\t",
        "d\tstring\nc\tinclude=True",
    ],
)
def test_oranges_three_rows_of_headings(rows):
    corpus = table(f"kind\tStory\n{rows}\nnews\tthe cat sat\ntale\ta dog ran\n")
    assert texts(corpus) == FIVE[:2] and corpus.segments["kind"].tolist() == ["news", "tale"]
    assert texts(table("text\nstring\nthe cat sat\n")) == ["string", "the cat sat"]


def test_other_columns_are_facts():
    long = "and so on " * 9
    corpus = table(
        "Document;Speaker;Age;genre;genre;text;translation\n"
        f"a;Ann;2,5;science fiction;x;the cat sat;{long}\n"
        f"b;ANN;30;;y;a dog ran;{long}\n",
        column="text",
    )
    assert corpus.documents == ("text 1/a", "text 1/b") and corpus.speakers == ("Ann",)
    assert list(corpus.segments.columns[3:]) == ["age", "genre", "genre 5"]
    assert texts(corpus.select(age=(2, 3), genre="science fiction")) == FIVE[:1]
    assert "'translation' (54 words)" in corpus.source["left out"]


def test_names_and_labels_are_no_second_text():
    rows = (f"Ann Lee{c},fairy tale,{text}\n" for c, text in zip("abcdef", FIVE, strict=True))
    assert texts(table("author,kind,text\n" + "".join(rows))) == FIVE


def test_what_is_not_read_is_accounted_for(tmp_path):
    rows = [["My own stories"], [], ["id", "text"], [1, "the cat_x000D_\nsat"], ["id", "text"]]
    rows += [[2, "#NAME?"], [3, "a dog ran"], ["From my notes"]]
    corpus = ctm.read_corpus(workbook(tmp_path / "a.xlsx", a=rows, More=[["four more words", 1]]))
    assert texts(corpus) == FIVE[:2]
    for part in ["titles of tables (3 words)", "no text (7 words)", "'More' (4 words)"]:
        assert part in corpus.source["left out"]


def test_a_workbook_is_streamed_within_its_limit(tmp_path, monkeypatch):
    path = workbook(tmp_path / "a.xlsx", a=[["text"], *[["the cat sat", *[1.5] * 20]] * 2000])
    tracemalloc.start()
    rows = sum(1 for _ in ctm.readers.rows.read_rows(ctm.readers.documents.open_document(path)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == 2001 and peak < 2_000_000  # All its cells would take more.
    monkeypatch.setattr(excel, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match=r"a\.xlsx.*too large.*CSV"):
        ctm.read_corpus(path)


@pytest.mark.parametrize("seed", range(200))
def test_any_table_gives_its_texts_and_facts(seed):
    rng = random.Random(seed)
    words = ["owl", "body", "text", "1,000", "ran,", "so;", '"oh', 'no"', "up\ndown"]
    cells = [" ".join(["we", *rng.choices(words, k=4), "do"]) for _ in range(rng.randint(3, 12))]
    rows = [["year", rng.choice(["text", "story"])]] * rng.randrange(2)
    rows += [[1990 + n, cell] for n, cell in enumerate(cells)]
    file, step = io.StringIO(), rng.choice([1, -1])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=rng.choice(",;\t"), quoting=quoting).writerows(
        r[::step] for r in rows
    )
    corpus = table(file.getvalue())
    assert ["".join(s) for s in corpus.sentences()] == ["".join(cell.split()) for cell in cells]
    assert corpus.segments.iloc[:, 3].tolist() == list(range(1990, 1990 + len(cells)))


def test_a_cover_sheet_or_a_comment_is_passed_over(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Cover=[["Made by me"]], Data=[["text"], ["the cat sat"]])
    assert texts(ctm.read_corpus(path)) == texts(table("# By me\ntext\nthe cat sat\n")) == FIVE[:1]


def test_a_second_text_far_down_under_no_heading():
    with pytest.raises(ValueError, match="column 2"):
        table("the cat sat,\n" * 200 + "a dog ran,so did a hen\n")


def test_headings_that_are_only_guessed_are_accounted_for():
    assert "headings (2 words)" in table("who,story\nAnn,the cat sat\n").source["left out"]
