"""Comparing two folders of texts, with the command and with the mouse."""

import re

import lab
import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from test_browser import browser  # noqa: F401

import ctm
from ctm._util.files import NOTEBOOKS
from ctm.cli import main
from ctm.widgets import choose_texts, explore_comparison

MARKUP = "<i>x</i>"


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    """In tools/ a saw is a thing, and in sights/ someone saw."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    shared = ["The cat sat.", "A dog ran.", "The dog sat.", "We fell.", "A cat ran."]
    for name, own in {"tools": "The saw fell.", "sights": "We saw it."}.items():
        (tmp_path / name).mkdir()
        for number in range(8):
            lines = [*rng.choice(shared, 40), own, own, f"{own[:-1]} <3 & more."]
            (tmp_path / name / f"{number}.txt").write_text(" ".join(rng.permutation(lines)))


def both():
    return ctm.read_corpus("tools"), ctm.read_corpus("sights")


def test_the_command_writes_the_table_and_says_what_it_shows(capsys):
    assert main(["compare", "tools", "sights", "--min-count", "20", "--keep-case"]) == 0
    corpora = (ctm.read_corpus(name, lowercase=False) for name in ("tools", "sights"))
    expected, table = (
        ctm.compare(*corpora, min_count=20),
        pd.read_csv("comparison.csv", index_col=0),
    )
    assert table.index.tolist() == expected.index.tolist() and "The" in table.index
    assert table["q"].to_numpy() == pytest.approx(expected["q"].to_numpy(), rel=1e-3)
    assert table["note"].dropna().tolist() == [expected.attrs["note"]]
    printed = " ".join(capsys.readouterr().out.split())
    assert "tools (8 documents)" in printed and "Most changed: saw" in printed


def test_a_table_among_the_texts_is_not_read_as_one():
    words = ctm.read_corpus("tools").word_count
    for _ in range(2):
        assert main(["compare", "tools", "sights", "--out", "tools/table.csv"]) == 0
    assert ctm.read_corpus("tools").word_count == words


def test_words_and_frames_stay_text_in_a_spreadsheet(tmp_path):
    for name, line in {"a.txt": "=1+1 saw -x", "b.txt": "-x saw =1+1"}.items():
        (tmp_path / name).write_text(f"{line}\n" * 700)
    assert main(["compare", "a.txt", "b.txt", "--format", "segmented"]) == 0
    table = pd.read_csv("comparison.csv", index_col=0)
    assert set(table.index) == {"'=1+1", "'-x", "saw"}
    assert table.loc["saw", "first_frames"] in ("'=1+1 _ | _ -x", "_ -x | =1+1 _")
    assert not table.filter(like="frames").stack().str.match("[-=]").any()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("tools nowhere", "nowhere"),
        ("tools/1.txt sights", "too few to compare"),
        ("tools sights --out table.xlsx", "end in .csv"),
        ("tools texts.csv --out texts.csv", "among the inputs"),
    ],
)
def test_the_command_refuses_in_one_line(arguments, problem, tmp_path, capsys):
    (tmp_path / "texts.csv").write_text(mine := "text\n" + "The cat sat on a dog.\n" * 500)
    assert main(["compare", *arguments.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert problem in line and (tmp_path / "texts.csv").read_text() == mine


def test_a_result_never_outlives_its_texts():
    first, second = choose_texts(key="first"), choose_texts(key="second")
    shown = explore_comparison(first, second)
    first.add("tools")
    shown.start.click()
    assert "second corpus has no texts" in shown.problem.value
    second.add("sights")
    shown.start.click()
    assert shown.table.equals(ctm.compare(*both())) and not shown.problem.value
    second.remove("sights")
    second.add("sights/1.txt")
    assert shown.table is None and shown.saving.layout.display == "none"
    shown.start.click()
    assert "too few to compare" in shown.problem.value


def test_the_search_and_the_threshold_narrow_the_list():
    shown = explore_comparison(*both())
    shown.search.value = "A"
    assert shown.words.value == "a" and len(shown.words.options) == 5  # a, cat, ran, sat, saw
    shown.search.value = "zebra"
    assert shown.words.value is None and "No such word" in shown.heading.value
    shown.min_count.value = 50
    assert "saw" not in shown.table.index and shown.words.value == shown.table.index[0]


def test_saving_never_replaces_a_table(tmp_path):
    (tmp_path / "comparison-1.csv").write_text("mine")
    explore_comparison(*both()).saving.click()
    assert (tmp_path / "comparison-1.csv").read_text() == "mine"
    assert pd.read_csv("comparison-2.csv")["word"][0] == "saw"


def test_words_and_names_stay_text_on_the_page():
    corpus = ctm.Corpus.from_sentences([[MARKUP] * 3] * 700, name=MARKUP)
    shown = explore_comparison(corpus, corpus)
    for part in shown.note, shown.heading, shown.sides[0].about, shown.sides[1].lines:
        assert "&lt;i&gt;x" in part.value and "<i>" not in part.value


def test_from_two_folders_to_a_ranked_list_by_mouse(browser, tmp_path):  # noqa: F811
    cells = nbformat.read(NOTEBOOKS / "08_comparing_corpora.ipynb", as_version=4).cells
    first_cells = [cell.source for cell in cells if cell.cell_type == "code"][:3]
    with lab.jupyterlab(tmp_path) as server:
        page = lab.run_notebook(browser, server, tmp_path / "compare.ipynb", *first_cells)
        for form, name in enumerate(["tools", "sights"]):
            lab.browse(page.locator(".ctm-form").nth(form), tmp_path / name)
        page.get_by_role("button", name="Compare").click()
        expect(page.locator(".ctm-ranking option").first).to_have_text(re.compile(r"saw\s\*"))

        left, right = (page.locator(".ctm-lines").nth(side) for side in (0, 1))
        expect(left.locator(".ctm-line").first).to_contain_text("The saw fell")
        expect(right.locator(".ctm-line").first).to_contain_text("We saw it")
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        page.get_by_role("option", name=re.compile("fell")).click()
        expect(left.locator("b").first).to_have_text("fell")
        page.get_by_role("button", name="saw _").click()
        expect(left.locator(".ctm-line")).to_have_count(24)

        page.get_by_role("button", name="Save table").click()
        page.get_by_text("Saved as comparison-1.csv").wait_for()
        assert pd.read_csv("comparison-1.csv")["word"][0] == "saw" and not page.errors
