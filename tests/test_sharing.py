"""Pages to send and pictures to print, as their readers get them."""

import re
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from figures import MARKUP, every_figure, grammar, random_map
from PIL import Image
from playwright.sync_api import expect
from test_browser import LABELS, boxes, browser, inside, overlaps  # noqa: F401

import ctm
from ctm import plot
from ctm.cli import main
from ctm.plot.cards import map_with_cards, neighbors_note
from ctm.plot.layout.page import without_caption
from ctm.plot.stills import still
from ctm.readers.results import is_own_result
from ctm.recipe import plan

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
YELLOW = "rgb(255, 239, 158)"


@pytest.fixture
def visit(browser):  # noqa: F811
    """Open a file, which may fetch nothing and raise no error."""
    pages, faults = [], []

    def visit(path, **device):
        pages.append(page := browser.new_page(**(device or LAPTOP)))
        page.on("pageerror", lambda error: faults.append(error))
        page.route(re.compile("^https?:"), lambda route: faults.append(route.abort()))
        page.goto(path.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="module")
def grimm(tmp_path_factory):
    path = tmp_path_factory.mktemp("grimm") / "map.html"
    assert main(["map", "--out", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def dense():
    som = random_map([f"w{i}" for i in range(2600)], (30, 50))
    return plot.word_map(som, {}, mark=["w7"], title="Dense")


def label(page, word):
    return page.locator(LABELS).get_by_text(word, exact=True)


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def touch(page, *steps):
    """Put fingers on the first list of points, move them through the others, and lift them."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"]
    for kind, points in zip(kinds, [*steps, []], strict=True):
        fingers = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def test_a_click_on_a_first_letter_gives_that_words_card(visit, grimm):
    page, corpus = visit(grimm), ctm.datasets.grimm()
    expect(page.locator("h1")).to_have_text(f"A map of the words in {corpus.name}")
    expect(page.locator("#blocked")).to_have_count(0)
    label(page, "princess").scroll_into_view_if_needed()
    box = label(page, "princess").bounding_box()
    page.mouse.click(box["x"] + 2, box["y"] + box["height"] / 2)
    card = page.locator("#card")
    expect(card.locator("h2")).to_have_text("princess")
    expect(card).to_contain_text(f"noun · {corpus.frequencies['princess']} occurrences")
    similar = ctm.context_vectors(corpus).top(300).most_similar("princess", 6).index
    expect(card).to_contain_text("Most similar: " + ", ".join(similar))
    neighbors = ctm.count_neighbors(corpus).neighbors("princess", None)
    for side, offset in [("Left", -1), ("Right", 1)]:
        word, count = neighbors[offset].idxmax(), neighbors[offset].max()
        expect(card).to_contain_text(f"{side} neighbors: {word} ({count})")
    expect(card).to_contain_text(re.compile("Punctuation is skipped.*fewer than 3 occurrences"))
    card.get_by_role("button", name=similar[0], exact=True).first.click()
    expect(card.locator("h2")).to_have_text(similar[0])


def test_a_laptop_scrolls_to_the_word_that_was_found(visit, grimm):
    page = visit(grimm)
    expect(page.get_by_role("button", name="Save PNG")).to_be_in_viewport()
    lowest = page.locator(LABELS).all_text_contents()[boxes(page, LABELS)[:, 1].argmax()]
    expect(label(page, lowest)).not_to_be_in_viewport()
    page.fill("#search", lowest)
    for part in [label(page, lowest), page.locator("#search"), page.locator("#card h2")]:
        expect(part).to_be_in_viewport()


def test_the_note_on_neighbors_says_only_what_is_so():
    corpus = grammar()[0]
    assert neighbors_note(ctm.count_neighbors(corpus, 1, punctuation=True)) == ""
    assert "fewer" not in neighbors_note(ctm.count_neighbors(corpus, 1))
    assert "skipped" not in neighbors_note(ctm.count_neighbors(corpus, 2, punctuation=True))


def test_the_search_finds_a_hidden_word(visit, dense, tmp_path):
    page = visit(plot.save(dense, tmp_path / "dense.html"))
    shown = set(page.locator(LABELS).all_text_contents())
    word = next(word for i in range(2599, 0, -1) if (word := f"w{i}") not in shown)
    page.locator("#search").press_sequentially(word.upper())
    expect(label(page, word)).to_be_attached()
    expect(page.locator("#card h2")).to_have_text(word)
    assert inside(boxes(page, ".annotation-text")[-1:], boxes(page, ".nsewdrag")[0])
    other = page.locator(LABELS).all_text_contents()[len(page.locator(LABELS).all()) // 2]
    box = label(page, other).bounding_box()
    page.mouse.click(box["x"] + 3, box["y"] + 5)
    expect(page.locator("#card h2")).to_have_text(other)  # Revealed labels know their words.
    page.fill("#search", "zebra")
    expect(page.locator("#found")).to_have_text("“zebra” is not among these 2,600 words.")
    expect(page.locator("#card")).to_be_hidden()


def test_glosses_are_searched_and_markup_stays_text(visit, tmp_path):
    corpus, classes = grammar([*MARKUP, "美国"], name="<i>x</i>")
    glosses = {"美国": "United States", "verba": "<u>go</u>"}
    figure = map_with_cards(plan(corpus).run(corpus), corpus, classes, glosses=glosses, lines=2)
    page = visit(plot.save(figure, tmp_path / "map.html"))
    page.fill("#search", "united st")
    expect(page.locator("#found button")).to_have_text(["美国 ‘United States’"])
    page.press("#search", "Enter")
    expect(page.locator("#card")).to_contain_text(re.compile("美国.*United States"))
    page.fill("#search", "nouna")
    expect(page.locator("#card")).to_contain_text("verba ‘<u>go</u>’ (22)")
    for word in MARKUP:
        page.fill("#search", word)
        expect(page.locator("#card h2")).to_have_text(word)
        expect(page.locator("#card .line b")).to_have_text([word, word])
        expect(page.locator(".annotation-text").last).to_have_text(word)
    expect(page.locator("h1")).to_contain_text("<i>x</i>")


def test_a_phone_shows_legible_words_and_zooms_by_finger(visit, grimm):
    page = visit(grimm, **PHONE)
    labels, found = page.locator(LABELS), boxes(page, LABELS)
    assert page.evaluate("[document.documentElement.scrollWidth, visualViewport.scale]") == [390, 1]
    assert len(found) > 70 and (found[:, 3] - found[:, 1]).min() >= 12 and overlaps(found) == 0
    assert inside(found, np.array([0, 0, 390, 844]))
    expect(page.locator("#caption")).to_contain_text(f"{300 - len(found)} hidden (zoom in to see)")
    expect(page.locator("#legend")).to_contain_text("noun")
    before = labels.all_text_contents()
    page.touchscreen.tap(*found[0].reshape(2, 2).mean(axis=0))
    expect(page.locator("#card h2")).to_have_text(before[0])
    expect(page.locator("#card")).to_be_in_viewport(ratio=1)

    x, y = boxes(page, ".nsewdrag")[0].reshape(2, 2).mean(axis=0)
    touch(page, *([(x - gap, y), (x + gap, y)] for gap in (30, 60, 90, 120)))
    page.wait_for_function("figure.layout.xaxis.range[1] - figure.layout.xaxis.range[0] < 15.1")
    assert set(labels.all_text_contents()) - set(before) and overlaps(boxes(page, LABELS)) == 0
    left = page.evaluate("figure.layout.xaxis.range[0]")
    touch(page, *([(x - step, y)] for step in (0, 40, 80, 120)))
    page.wait_for_function(f"figure.layout.xaxis.range[0] > {left + 4}")
    page.get_by_role("button", name="Whole map").tap()
    expect(labels).to_have_text(before)


def test_with_scripts_blocked_the_page_says_what_to_do(visit, grimm):
    page = visit(grimm, java_script_enabled=False)
    expect(page.get_by_text("Trust HTML")).to_be_visible()
    expect(page.locator("#search")).to_be_hidden()


def test_in_a_frame_that_forbids_downloads_the_page_says_so(visit, grimm, tmp_path):
    (outer := tmp_path / "viewer.html").write_text(
        '<iframe sandbox="allow-same-origin allow-scripts allow-popups"></iframe>'  # JupyterLab's.
    )
    page = visit(outer)
    page.locator("iframe").evaluate("(one, text) => one.srcdoc = text", grimm.read_text("utf-8"))
    expect(page.frame_locator("iframe").locator("#pictures")).to_contain_text("outside JupyterLab")


def test_a_page_quotes_text_only_if_asked(tmp_path, capsys):
    (tmp_path / "tale.txt").write_text("The cat sees a dog. A dog hears the bird. " * 9)
    command = ["map", str(tmp_path / "tale.txt"), "--out", str(out := tmp_path / "map.html")]
    assert main(command) == 0
    assert "sees a dog" not in out.read_text(encoding="utf-8")
    assert main([*command, "--lines", "1"]) == 0
    assert "sees a dog" in out.read_text(encoding="utf-8")
    assert capsys.readouterr().out.count("quotes your text") == 1


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_buttons_give_whole_stills(visit, dense, tmp_path, device):
    page = visit(plot.save(dense, tmp_path / "dense.html"), **device)
    page.fill("#search", "w7")
    assert YELLOW in page.locator("#figure").inner_html()
    path = download(page, "Save SVG", tmp_path)
    svg = path.read_text(encoding="utf-8")
    assert ">Dense<" in svg and "hidden." in svg and ">w7<" in svg and is_own_result(path)
    assert "hover to" not in svg and YELLOW not in svg and "font-weight: 700" not in svg
    path = download(page, "Save PNG", tmp_path)
    Image.open(path).verify()
    with Image.open(path) as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert image.width == pytest.approx(900 / 96 * 300, abs=1)


def test_a_saved_picture_has_no_hint_or_highlight(browser, dense, tmp_path):  # noqa: F811
    before = dense.to_json()
    svg = plot.save(dense, tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "hidden." in svg and ">w7<" in svg
    assert "hover to" not in svg and YELLOW not in svg and "font-weight: 700" not in svg
    assert YELLOW in plot.save(dense, tmp_path / "a.svg", highlight=True).read_text("utf-8")
    assert dense.to_json() == before


def test_no_still_says_hover_or_has_buttons():
    crowded = plot.pca(random_map([f"word{i}" for i in range(3000)], (3, 3)).vectors)
    assert "hover" in crowded.layout.annotations[0].text
    for name, figure in (every_figure() | {"crowded": crowded}).items():
        layout = still(figure).layout
        assert not any("hover" in note.text for note in layout.annotations), name
        assert not layout.updatemenus, name


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_picture_is_as_wide_as_asked(browser, tmp_path, kind):  # noqa: F811
    figure = plot.word_map(random_map(["a", "b"], (3, 5)), {})
    path = plot.save(figure, tmp_path / f"a.{kind}", width_mm=170)
    if kind == "png":
        with Image.open(path) as image:
            assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
            size = np.array(image.size) / 300 * 25.4
    elif kind == "svg":
        root = ElementTree.parse(path).getroot()
        size = [float(root.get(side).removesuffix("mm")) for side in ("width", "height")]
        assert root.get("viewBox") == f"0 0 900 {figure.layout.height}"
    else:
        size = np.array(pypdfium2.PdfDocument(path)[0].get_size()) / 72 * 25.4
    assert size == pytest.approx([170, 170 * figure.layout.height / 900], abs=0.3)


def test_the_command_prints_and_warns_of_small_print(browser, tmp_path, capsys):  # noqa: F811
    out = tmp_path / "a.svg"
    assert main(["map", "--out", str(out), "--width-mm", "85", "--no-caption", "--title=Hi"]) == 0
    assert re.search(r"smallest text is \d\.\d points.*at most \d+ pixels", capsys.readouterr().err)
    svg = out.read_text(encoding="utf-8")
    assert 'width="85mm"' in svg and ">Hi<" in svg and "Shading" not in svg


def test_without_its_caption_a_figure_is_shorter_and_otherwise_the_same():
    def kept(layout):
        return layout.height - layout.margin.b, layout.height * (1 - layout.title.y)

    for name, figure in every_figure().items():
        bare = without_caption(figure).layout
        assert bare.annotations == figure.layout.annotations[1:], name
        assert bare.height < figure.layout.height, name
        assert kept(bare) == pytest.approx(kept(figure.layout)), name
        assert '"caption"' not in without_caption(figure).to_json(), name  # Nor in a frame.
        figure.layout.title = "Mine"
        assert without_caption(figure).layout.title.text == "Mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--width-mm 80", "A web page has no width"),
        ("--out a.png --width-mm 0", "from 10 to 1,000 millimeters"),
        ("--out a.png --width-mm nan", "from 10 to 1,000 millimeters"),
        ("--out a.png --lines 2", "for a web page"),
        ("--lines -1", "0 or more"),
    ],
)
def test_options_that_cannot_work_are_refused(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    assert main(["map", *options.split()]) == 1
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
