"""The explorers' board in a real JupyterLab: pointing, outlining, its size, and coming back."""

import json
import re

import lab
import numpy as np
import pytest
from playwright.sync_api import expect
from test_browser import CAPTION, LABELS, boxes, browser, drag, inside, notebook, server

__all__ = ["browser", "notebook", "server"]  # Fixtures.

GRIMM = "ctm.explore(ctm.datasets.grimm(), ctm.datasets.english_classes())"
SMALL = """corpus, classes = figures.grammar()
som = ctm.train_map(ctm.context_vectors(corpus), (9, 12), epochs=10)"""
HITS = "ctm.explore_hits(som, classes)"
# A board that writes down each event, and draws what its chooser names.
RECORDER = """import json, ipywidgets
from ctm.widgets.board import Board, watch

class Recorder(Board):
    def __init__(self):
        noting = lambda event: lambda **details: self.note(event, details)
        super().__init__("Recorder", **{name: noting(name) for name in ["click", "select", "zoom"]})
        self.events, self.view = [], ipywidgets.ToggleButtons(options=["map", "panels", "zones"])
        self._arrange([], [self.view])
        watch([self.view], self._draw)
        self._draw()

    def note(self, event, details):
        self.events.append({"event": event, **details})
        self.details.value = f"{len(self.events)} events: {json.dumps(self.events)}"

    def _figure(self):
        look = {"title": self.view.value, **self._size}
        if self.view.value == "panels":
            return ctm.plot.hits(som, ctm.classes.words_by_class(som.words, classes), **look)
        draw = ctm.plot.zones if self.view.value == "zones" else ctm.plot.word_map
        return draw(som, classes, **look)

Recorder()"""


def test_an_outline_is_reported_in_the_figures_coordinates_in_every_view(notebook):
    page = notebook(SMALL, RECORDER)
    details, toggle = (
        page.locator(".ctm-details"),
        page.get_by_role("button", name="Select a region"),
    )
    corners = np.array([[1, 1], [7, 2], [4, 6], [-3, 5]])  # The last is beyond the panel's edge.

    def latest(count):
        expect(details).to_contain_text(re.compile(rf"^\s*{count} events"))
        return json.loads(details.text_content().partition(":")[2])[-1]

    toggle.click()
    expect(page.locator(".ctm-selecting")).to_be_visible()
    for turn, (view, panel) in enumerate([("panels", 2), ("zones", 0), ("map", 0)]):
        page.get_by_role("button", name=view, exact=True).click()
        expect(page.locator(".gtitle")).to_have_text(view)
        expect(page.locator(".ctm-outline [points]")).to_have_count(0)
        frame = boxes(page, ".nsewdrag")[panel]
        pixels = frame[:2] + (corners + 0.5) / [12, 9] * (frame[2:] - frame[:2])
        page.mouse.move(*pixels[0])
        page.mouse.down()
        for pixel in pixels[1:]:
            page.mouse.move(*pixel)
        expect(page.locator(".ctm-outline polygon")).to_be_visible()
        page.mouse.up()
        found = latest(2 * turn + 1)
        assert (found["event"], found["panel"]) == ("select", panel)
        assert np.array(found["points"]) == pytest.approx(corners.clip(-0.5), abs=0.06)
        page.mouse.click(*pixels[1])
        found = latest(2 * turn + 2)
        assert (found["event"], found["panel"]) == ("click", panel)
        assert [found["x"], found["y"]] == pytest.approx(corners[1], abs=0.06)
    toggle.click()
    expect(page.locator(".ctm-selecting")).to_have_count(0)
    drag(page, 0.3, 0.7)
    assert latest(7)["event"] == "zoom"


def test_any_part_of_a_label_means_its_word(notebook):
    page = notebook(GRIMM)
    words, found = page.locator(LABELS).all_text_contents(), boxes(page, LABELS)
    middles = (found[:, :2] + found[:, 2:]) / 2
    ends = [(i, x, middles[i, 1]) for i, box in enumerate(found) for x in (box[0] + 2, box[2] - 2)]
    # These ends are nearer to another label's middle than to their own.
    hard = [(i, x, y) for i, x, y in ends if np.hypot(*(middles - [x, y]).T).argmin() != i]
    assert len(hard) >= 5
    for i, x, y in hard[:5]:
        page.mouse.move(x, y)
        expect(page.locator(".hovertext")).to_contain_text(re.compile(rf"^{words[i]}"))
    i, x, y = hard[4]
    page.mouse.click(x, y)
    expect(page.locator(".ctm-details")).to_contain_text(re.compile(rf"^\s*{words[i]} \d"))


def test_the_explorer_fits_small_screens(notebook):
    check_fit(notebook(GRIMM))


def test_the_hit_explorer_fits_small_screens_and_saves_pictures(notebook):
    page = notebook(SMALL, HITS)
    check_fit(page)
    for kind, start in [("SVG", b"<svg"), ("PNG", b"\x89PNG")]:
        with page.expect_download() as saved:
            page.get_by_role("button", name=f"Save {kind}").click()
        assert saved.value.path().read_bytes().startswith(start)


def check_fit(page):
    expect(page.locator("#filebrowser")).to_be_visible()
    for width, height in [(1366, 768), (1366, 640), (1024, 768)]:  # 640: less the browser's bars.
        page.set_viewport_size({"width": width, "height": height})
        lab.settle(page)
        window, paper = boxes(page, ".jp-WindowedPanel-outer")[0], boxes(page, ".main-svg")[0]
        parts = ".ctm-side, .ctm-details, .ctm-canvas, .ctm-board button:visible"
        assert inside(boxes(page, parts), window)
        assert inside(paper[None], boxes(page, ".ctm-canvas")[0]) and paper[2] - paper[0] > 400
        card = boxes(page, ".ctm-details")[0]
        assert card[3] - card[1] >= 150 and card[2] <= paper[0]


def test_a_board_still_draws_after_a_reload_on_a_slow_machine(notebook):
    page = notebook(SMALL, HITS)
    lab.command(page, "docmanager:save")
    # Run out anywidget's two seconds at once, however fast this machine is.
    page.add_init_script(
        """const timeout = AbortSignal.timeout.bind(AbortSignal);
        AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 0 : ms);"""
    )
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 2})
    page.reload()
    page.get_by_role("button", name="Decision zones").click()
    expect(page.locator(CAPTION)).to_contain_text("A node has the color")
    assert page.errors and all("Failed to initialize model" in error for error in page.errors)
    page.errors.clear()


def test_a_reopened_notebook_says_to_run_the_cells_of_dead_widgets(notebook):
    page = notebook(SMALL, HITS, "ctm.upload_button()")
    lines = page.get_by_text("run this cell").filter(visible=True)
    upload = page.get_by_role("button", name="Upload texts")
    expect(upload).to_be_attached()
    lab.command(page, "docmanager:save")
    page.reload()
    expect(page.locator(".nsewdrag")).to_have_count(3)
    expect(lines).to_have_count(0)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    expect(lines).to_have_text([re.compile("^Hit diagrams"), re.compile("^Upload button")])
    assert "Error displaying" not in page.locator(".jp-Notebook").inner_text()
    assert all("model not found" in error for error in page.errors)
    page.errors.clear()
    lab.command(page, "notebook:run-all-cells")
    expect(page.locator(".nsewdrag")).to_have_count(3)
    expect(lines).to_have_count(0)


def test_a_region_is_explained_and_named_and_1_000_is_a_thousand(notebook):
    page = notebook("ctm.explore(ctm.datasets.grimm(), epochs=10)")
    lab.settle(page)
    page.get_by_role("button", name="Select a region").click()
    expect(page.locator(".ctm-selecting")).to_be_visible()
    left, top, right, bottom = boxes(page, ".nsewdrag")[0]
    page.mouse.move(left + 9, top + 9)
    page.mouse.down()
    for corner in [(right - 9, top + 9), (right - 9, bottom - 9)]:
        page.mouse.move(*corner)
    page.mouse.up()
    expect(page.locator(".ctm-details")).to_contain_text("Typical frames")
    page.get_by_placeholder("a name for these words").fill("Half")
    page.keyboard.press("Enter")
    expect(page.locator(".legendtext")).to_have_text(["half", "no class"])
    lab.set_slider(page, "Words", "1,000")
    expect(page.locator(CAPTION)).to_contain_text("1,000 words")
