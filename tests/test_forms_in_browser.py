"""The forms in a real JupyterLab, with the mouse alone."""

import re

import lab
import nbformat
from playwright.sync_api import expect
from test_browser import CAPTION, browser, server
from test_chooser import TALK
from test_read_documents import docx, zipped

import ctm
from ctm._util.files import NOTEBOOKS

__all__ = ["browser", "server"]  # Fixtures.

CHIP = "div.jupyter-widget-tag"


def upload(form, row, path):
    with form.page.expect_file_chooser() as dialog:
        lab.field(form, row).get_by_role("button", name="Upload…").click()
    dialog.value.set_files(path)


def cross(form, label):
    form.locator(CHIP, has_text=label).locator("i").click()


def test_notebook_07_from_a_zip_of_word_files_to_saved_results(browser, server, tmp_path):
    tale = ["The owl saw a cat.", "A dog saw the hen.", "The hen met a dog.", "A cat met the owl."]
    (tmp_path / "tales.zip").write_bytes(zipped({f"{n}.docx": docx(tale * 3) for n in "ab"}))
    cells = nbformat.read(NOTEBOOKS / "07_your_own_corpus.ipynb", 4).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    page = lab.run_notebook(browser, server[1], server[0] / "own.ipynb", *code)
    form, save = page.locator(".ctm-form"), page.get_by_role("button", name="Save the results")
    expect(save).to_be_enabled()
    expect(page.locator(".ctm-board").locator(CAPTION)).to_contain_text("Grimm")

    upload(form, "Texts", tmp_path / "tales.zip")
    expect(form).to_contain_text("120 words, 8 different")
    expect(save).to_be_disabled()
    expect(page.locator(".ctm-board")).to_have_count(0)
    page.get_by_role("button", name="Make the map").click()
    expect(page.locator(".ctm-board").locator(CAPTION)).to_contain_text("tales.zip")
    save.click()
    expect(page.get_by_text("We analyzed tales.zip (120 words")).to_be_visible()
    assert len(ctm.load(server[0] / "results/1/map.npz").words) == 8
    assert (server[0] / "results/1/map.png").read_bytes().startswith(b"\x89PNG")
    assert (server[0] / "results/1/map.pdf").read_bytes().startswith(b"%PDF")
    # On a slow machine anywidget complains after two seconds, though the map is drawn.
    assert all("Failed to initialize model" in error for error in page.errors)
    page.close()


def test_two_forms_keep_their_own_choices_over_a_restart(browser, server, tmp_path):
    folder = server[0] / "$my$ <b>texts"
    folder.mkdir()
    (folder / "talk.csv").write_text(TALK)
    (server[0] / "empty.txt").touch()
    (tmp_path / "kinds.csv").write_text("word,class\nball,toy\n")
    cell = 'import ctm\nctm.choose_texts("First").beside(ctm.choose_texts("Second"))'
    page = lab.run_notebook(browser, server[1], server[0] / "two.ipynb", cell)
    first, second = (page.locator(".ctm-form").nth(i) for i in range(2))

    lab.browse(first, folder)
    expect(first).to_contain_text("140 words")
    lab.field(first, "Keep only").locator("select").last.select_option(label="CHI (60 words)")
    upload(first, "Class file", tmp_path / "kinds.csv")
    expect(first).to_contain_text("for 1 of the 22 words")
    lab.browse(second, server[0] / "empty.txt")
    expect(second.locator(".ctm-problem")).to_have_text(re.compile("^empty.txt: the file is empty"))
    lab.browse(second, folder / "talk.csv")
    expect(second.locator(CHIP)).to_have_count(2)
    cross(second, "empty.txt")
    expect(second).to_contain_text("140 words")
    left, right = first.bounding_box(), second.bounding_box()
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    dead = page.locator(".jupyter-widgets-disconnected")
    expect(first).to_contain_class("jupyter-widgets-disconnected")
    marks = dead.evaluate_all(
        "all => all.map(each => getComputedStyle(each, '::before'))"
        ".filter(mark => mark.display !== 'none').map(mark => mark.content)"
    )
    assert len(marks) == 1 and "Run All Cells" in marks[0]
    lab.command(page, "notebook:clear-all-cell-outputs")
    expect(page.locator(".ctm-form")).to_have_count(0)
    lab.command(page, "notebook:run-all-cells")
    labels = ["$my$ <b>texts/", "speaker: CHI", "kinds.csv", "talk.csv"]
    expect(page.locator(CHIP)).to_have_text(labels)
    expect(first).to_contain_text("for 1 of the 22 words")
    cross(first, "speaker: CHI")
    expect(first).to_contain_text("140 words")
    assert not page.errors
    page.close()
