"""What a reader sees: saved figures in Chromium, and the explorers in a real JupyterLab."""

import re
from pathlib import Path
from xml.etree import ElementTree

import lab
import numpy as np
import plotly.io as pio
import pytest
from figures import MARKUP, every_figure, random_map
from PIL import Image
from playwright.sync_api import expect

import ctm
from ctm import plot
from ctm._util.files import SIGNATURE

LABELS = ".textpoint text"
CAPTION = ".annotation-text >> nth=0"
SCRIPTS = [
    "WWW mmm illicit Ångström œuvre Ελλάδα щёжик ЖШЩЮ",
    "中华人民共和国 的 ひらがな 한국어 ，",
    "हिन्दी स्वतंत्रता विद्यार्थियों বাংলাদেশ தமிழ்நாடு മലയാളം",
    "المستشفيات שלום ภาษาไทย 😀",
]


@pytest.fixture(scope="module")
def browser():
    if lab.CHROMIUM is None:
        pytest.skip("chromium is not on the PATH")
    with lab.chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Open a figure as a saved page, which may fetch nothing and log no error."""
    page, fetched = lab.new_page(browser), []
    page.route(re.compile("^https?:"), lambda route: fetched.append(route.abort()))

    def show(figure):
        page.goto(plot.save(figure, tmp_path / "figure.html").as_uri())
        page.get_by_role("button", name="Save PNG").wait_for()
        return page

    yield show
    assert not fetched and not page.errors
    page.close()


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with lab.jupyterlab(folder) as server:
        yield folder, server


@pytest.fixture
def notebook(browser, server, request):
    """Run cells in JupyterLab. The console may log no error."""
    pages = []

    def run(*cells):
        setup = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import ctm, figures"
        path = server[0] / f"{request.node.name}.ipynb"
        pages.append(lab.run_notebook(browser, server[1], path, setup, *cells))
        lab.settle(pages[0])
        return pages[0]

    yield run
    for page in pages:
        assert not page.errors
        page.close()


def boxes(page, selector):
    """Measure elements in the browser: a row of left, top, right and bottom for each."""
    sides = "all => all.map(e => e.getBoundingClientRect()).map(r => [r.x, r.y, r.right, r.bottom])"
    return np.array(page.locator(selector).evaluate_all(sides)).reshape(-1, 4)


def overlaps(found):
    low = np.maximum(found[:, None, :2], found[:, :2])
    high = np.minimum(found[:, None, 2:], found[:, 2:])
    return int(np.triu((high - low > 0.5).all(axis=2), 1).sum())


def inside(found, frame):
    return bool((found[:, :2] >= frame[:2] - 1).all() and (found[:, 2:] <= frame[2:] + 1).all())


def click(page, target):
    """Click the middle of something that plotly has covered with its own layer."""
    box = target.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def drag(page, start, stop):
    """Drag over the plot, between two fractions of its diagonal."""
    frame = boxes(page, ".nsewdrag")[0]
    page.mouse.move(*(frame[:2] + start * (frame[2:] - frame[:2])))
    page.mouse.down()
    page.mouse.move(*(frame[:2] + stop * (frame[2:] - frame[:2])), steps=4)
    page.mouse.up()


def test_all_of_grimms_labels_are_legible_and_near_their_nodes(show):
    som = ctm.train_map(
        ctm.context_vectors(ctm.datasets.grimm()).top(300), (50, 60), radius=(25, 1)
    )
    figure = plot.word_map(som, ctm.datasets.english_classes(fine=True))
    page = show(figure)
    words, found = page.locator(LABELS).all_text_contents(), boxes(page, LABELS)
    frame = boxes(page, ".nsewdrag")[0]
    assert sorted(words) == sorted(som.words) and (found[:, 3] - found[:, 1]).min() >= 11
    assert overlaps(found) == 0 and inside(found, frame)
    cell = (frame[2:] - frame[:2]) / [60, 50]
    nodes = frame[:2] + (som.positions.loc[words, ["col", "row"]].to_numpy() + 0.5) * cell
    gaps = np.hypot(*((nodes - np.clip(nodes, found[:, :2], found[:, 2:])) / cell).T)
    assert gaps.max() < 4 and np.median(gaps) == 0
    page.add_style_tag(content=f"{LABELS} {{ font-size: 22px !important }}")
    assert overlaps(boxes(page, LABELS)) > 10  # The measure does notice.


@pytest.mark.parametrize("words", SCRIPTS, ids=["european", "east asian", "indic", "other"])
def test_tightly_packed_labels_of_any_script_do_not_overlap(show, words):
    som = random_map([f"{word}{i or ''}" for i in range(250) for word in words.split()], (30, 40))
    page = show(plot.word_map(som, {}, mark=som.words[:30]))
    found = boxes(page, LABELS)
    assert len(found) > 200 and "hidden" in page.locator(CAPTION).text_content()  # It is full.
    assert overlaps(found) == 0


def test_all_500_chinese_words_fit(show):
    som = ctm.train_map(ctm.context_vectors(ctm.datasets.bnu(), 6).top(500), (50, 60))
    found = boxes(show(plot.word_map(som, ctm.datasets.chinese_classes())), LABELS)
    assert len(found) == 500 and overlaps(found) == 0


def test_every_figure_keeps_markup_as_text_and_its_parts_apart(show):
    for name, figure in every_figure().items():
        page = show(figure)
        assert " ".join(MARKUP) in page.locator(CAPTION).text_content(), name
        if name in ["word_map", "pca", "dendrogram", "hits", "replay", "shifts"]:
            assert set(MARKUP) <= set(page.locator(LABELS).all_text_contents()), name
        if name in ["word_map", "zones", "overlay", "lines"]:
            assert set(MARKUP) <= set(page.locator(".legendtext").all_text_contents()), name
        parts = ".gtitle, .legendtext, .annotation-text, .xtitle, .ytitle, .ytick text"
        paper = boxes(page, ".main-svg")[0]
        assert inside(boxes(page, f"{parts}, .xtick text"), paper), name
        assert overlaps(boxes(page, parts)) == 0, name
        assert overlaps(boxes(page, ".gtitle, .legendtext, .nsewdrag, .xtitle")) == 0, name
        assert not page.locator(".legend .scrollbar[height]:not([height='0'])").count(), name


@pytest.mark.parametrize("panels", [1, 2, 5])
def test_hit_diagrams_keep_the_maps_proportions_within_a_height(show, panels):
    som = random_map(list("abcde"), (10, 12))
    sets = {word: [word] for word in som.words[:panels]}
    page = show(plot.hits(som, sets, width=900, height=400))
    found = boxes(page, ".nsewdrag")
    wide, high = (found[:, 2:] - found[:, :2]).T
    assert wide / high == pytest.approx([1.2] * panels, abs=0.02)
    assert overlaps(boxes(page, ".nsewdrag, .annotation-text")) == 0
    assert np.ptp(boxes(page, ".main-svg")[0, 1::2]) <= 400


def test_no_figure_has_a_button_to_upload_it(show):
    page = show(plot.umatrix(random_map(["a"], (3, 3))))
    share = page.locator(".modebar-btn[data-title^='Share']")
    assert share.count() == 0
    replot = """async layout => {
        const fresh = document.body.appendChild(document.createElement("div"));
        await Plotly.newPlot(fresh, figure.data, layout ?? figure.layout);
    }"""
    page.evaluate(replot, None)  # With plotly's own configuration, as in a notebook.
    assert share.count() == 0
    page.evaluate(replot, {})
    assert share.count() == 1


def test_a_saved_dense_map_reveals_words_on_zoom(show):
    som = random_map([f"w{i}" for i in range(2600)], (30, 50))
    page = show(plot.word_map(som, {}))
    before = page.locator(LABELS).all_text_contents()
    middle = som.positions.query("13 <= row <= 16 and 22 <= col <= 27").index
    assert not set(middle) <= set(before)
    drag(page, 0.39, 0.61)
    expect(page.locator(CAPTION)).not_to_contain_text("hidden")
    assert set(middle) <= set(page.locator(LABELS).all_text_contents())
    assert overlaps(boxes(page, LABELS)) == 0
    page.locator(".modebar-btn[data-title='Reset axes']").click()
    expect(page.locator(LABELS)).to_have_count(len(before))


def test_an_edited_copy_of_a_dense_map_keeps_its_edits_on_zoom(show):
    words = [f"w{i}" for i in range(2600)] + MARKUP
    nodes = np.random.default_rng(0).integers(1500, size=len(words))
    nodes[2600:] = [row * 50 + col for row in (14, 15) for col in range(23, 27)]
    som = random_map(words, (30, 50), nodes=nodes)
    figure = pio.from_json(plot.word_map(som, dict.fromkeys(words, "</script>")).to_json())
    figure.update_layout(title_text="My title", width=800, height=500)
    figure.layout.annotations[0].text = "Mine. " + figure.layout.annotations[0].text
    figure.add_annotation(text="My note", x=25, y=15)
    figure.update_traces(textfont={"color": "red", "size": 17}, selector={"mode": "text"})
    figure.add_scatter(x=[25], y=[15], mode="markers", marker_symbol="star")
    figure.data = figure.data[-1:] + figure.data[:-1]
    page = show(figure)
    assert not set(MARKUP) <= set(page.locator(LABELS).all_text_contents())
    before = page.locator(CAPTION).text_content()
    drag(page, 0.27, 0.73)
    expect(page.locator(CAPTION)).not_to_have_text(before)
    assert overlaps(boxes(page, LABELS)) == 0  # Still crowded, and laid out for the new sizes.
    drag(page, 0.37, 0.63)
    expect(page.locator(LABELS).get_by_text("</script>", exact=True)).to_be_attached(timeout=9000)
    assert set(MARKUP) <= set(page.locator(LABELS).all_text_contents())
    assert overlaps(boxes(page, LABELS)) == 0
    expect(page.locator(LABELS).first).to_have_css("fill", "rgb(255, 0, 0)")
    expect(page.locator(LABELS).first).to_have_css("font-size", "17px")
    expect(page.locator(".gtitle")).to_have_text("My title")
    expect(page.locator(".annotation-text")).to_have_text([re.compile("^Mine. "), "My note"])
    assert page.evaluate("figure.data[0].marker.symbol") == "star"
    assert np.diff(boxes(page, ".main-svg")[0].reshape(2, 2), axis=0).tolist() == [[800, 500]]


def test_a_replay_plays(show):
    maps = [random_map(["word"], (3, 3), nodes=[node]) for node in (0, 8)]
    page = show(plot.replay(maps, {}))
    at_rest = boxes(page, LABELS)[0, 0]
    page.locator(".updatemenu-button", has_text="Play").click()
    left = f"document.querySelector('{LABELS}').getBoundingClientRect().x"
    page.wait_for_function(f"{left} < {at_rest - 100}")


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")]
)
def test_pictures_are_saved(browser, tmp_path, kind, start):
    path = plot.save(plot.word_map(random_map(["$x$", "猫"], (3, 3)), {}), tmp_path / f"a.{kind}")
    assert path.read_bytes().startswith(start)
    assert kind != "svg" or ">$x$<" in path.read_text(encoding="utf-8")
    assert SIGNATURE in path.read_bytes()[-64:]
    if kind == "png":
        Image.open(path).verify()  # Checks each chunk's checksum.
        with Image.open(path) as image:
            assert image.text["Software"] == SIGNATURE.decode()
    elif kind == "svg":
        assert ElementTree.parse(path).getroot().tag.endswith("svg")
    else:
        table = re.search(rb"\n%[^\n]+\nstartxref\n(\d+)\n%%EOF\s*$", path.read_bytes())
        assert path.read_bytes()[int(table[1]) :].startswith(b"xref")


def test_the_explorer(notebook):
    page = notebook("ctm.explore(ctm.datasets.grimm(), ctm.datasets.english_classes())")
    labels, caption = page.locator(LABELS), page.locator(CAPTION)
    score, details = page.locator(".ctm-score"), page.locator(".ctm-details")
    expect(labels).to_have_count(300)
    assert overlaps(boxes(page, LABELS)) == 0
    assert inside(boxes(page, ".ctm-board"), boxes(page, ".jp-WindowedPanel-outer")[0])

    lab.set_slider(page, "Threshold", 100)
    corpus, classes = ctm.datasets.grimm(), ctm.datasets.english_classes()
    expect(labels).to_have_count(int((corpus.frequencies >= 100).sum()))
    for rows in (90, 70, 28):
        lab.set_slider(page, "Rows", rows)
    expect(caption).to_contain_text(re.compile(r"28\s*×\s*60"))
    som = ctm.train_map(ctm.context_vectors(corpus, 100), (28, 60), radius=(20, 1))
    expect(score).to_have_text(f"{ctm.knn_accuracy(som, classes).overall:.1%}")

    lab.control(page, "Search").locator("input").fill("King")
    king = labels.get_by_text("king", exact=True)
    expect(king).to_have_css("font-weight", "700")
    expect(details).to_contain_text(f"king {corpus.frequencies['king']} occurrences")
    click(page, labels.get_by_text("said", exact=True))
    expect(details).to_contain_text(f"said {corpus.frequencies['said']:,} occurrences")
    node = lab.control(page, "This node").locator("option")
    expect(node).to_have_text(som.words_at(*som.positions.loc["said"]))

    lab.control(page, "Its class").locator("select").select_option(label="noun")
    blue = king.evaluate("label => getComputedStyle(label).fill")
    expect(labels.get_by_text("said", exact=True)).to_have_css("fill", blue)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy as code").click()
    expect(page.locator(".ctm-board textarea")).to_have_value(re.compile("'said': 'noun'"))
    expect(page.locator(".ctm-board textarea")).to_be_visible()
    assert "shape=(28, 60)" in page.evaluate("navigator.clipboard.readText()")
    page.locator(".ctm-board").get_by_role("button", name="Close").click()

    lab.command(page, "docmanager:save")
    page.reload()
    expect(caption).to_contain_text(re.compile(r"28\s*×\s*60"))
    expect(labels.get_by_text("said", exact=True)).to_have_css("fill", blue)
    lab.set_slider(page, "Threshold", 3)
    lab.set_slider(page, "Words", 2000)
    expect(caption).to_contain_text("2,000 words")
    expect(caption).to_contain_text("hidden")
    lab.settle(page)
    before = set(labels.all_text_contents())
    drag(page, 0.4, 0.6)
    expect(caption).to_contain_text("This part")
    assert set(labels.all_text_contents()) - before and overlaps(boxes(page, LABELS)) == 0
    zoomed = page.locator(LABELS).first.text_content()
    page.keyboard.down("Shift")
    drag(page, 0.95, 0.05)
    page.keyboard.up("Shift")
    expect(labels.get_by_text(zoomed, exact=True)).to_have_count(0)  # Panned out of view.
    page.get_by_role("button", name="Whole map").click()
    expect(labels).to_have_count(len(before))
    page.get_by_role("button", name="U-matrix").click()
    expect(caption).to_contain_text("U-matrix")


def test_the_hit_explorer_even_after_many_runs_and_a_reload(notebook):
    page = notebook(
        "corpus, classes = figures.grammar(figures.MARKUP)\n"
        "som = ctm.train_map(ctm.context_vectors(corpus), (9, 12), epochs=10)\n"
        "for _ in range(12):\n"
        "    widget = ctm.explore_hits(som, classes)\n"
        "widget"
    )
    panels, table = page.locator(".nsewdrag"), page.locator(".ctm-board table")
    expect(panels).to_have_count(3)
    lab.control(page, "Classes").locator("select").select_option(label="verb (12)")
    expect(panels).to_have_count(1)
    expect(page.locator(".annotation-text").nth(1)).to_have_text(re.compile(r"verb\s+12 words"))
    lab.control(page, "Words").locator("input").fill("$x$ </script>")
    expect(page.locator(LABELS)).to_have_count(2)
    expect(table.locator("tr > td:first-child")).to_have_text(["verb", "your words"])
    click(page, page.locator(".scatterlayer .point").first)
    expect(page.locator(".ctm-details")).to_contain_text(
        re.compile(r"your words.*(\$x\$|</script>)")
    )

    lab.command(page, "docmanager:save")
    page.reload()
    expect(panels).to_have_count(2)
    page.get_by_role("button", name="Decision zones").click()
    expect(page.locator(".legendtext")).to_have_text(["verb", "your words"])


def test_a_click_on_a_map_of_occurrences_shows_those_very_lines(notebook):
    page = notebook(
        "text = ['the duck can swim', 'we duck and run', 'the hen can run', 'we run and swim']\n"
        "corpus = ctm.Corpus.from_sentences([line.split() for line in text * 20])\n"
        "ctm.explore_hits(ctm.occurrence_map(corpus, (6, 8)))"
    )
    words = lab.control(page, "Words").locator("input")
    words.fill("hen")
    words.press("Enter")
    expect(page.locator(".annotation-text").nth(1)).to_have_text(
        re.compile(r"hen\s+20 occurrences")
    )
    x, y = page.evaluate(
        """() => {
            const plot = document.querySelector('.js-plotly-plot');
            const {xaxis, yaxis} = plot._fullLayout;
            const row = plot._fullData[0].z.findIndex(cells => cells.some(Boolean));
            const col = plot._fullData[0].z[row].findIndex(Boolean);
            const {left, top} = plot.querySelector('.nsewdrag').getBoundingClientRect();
            return [left + xaxis.l2p(col), top + yaxis.l2p(row)];
        }"""
    )
    page.mouse.click(x, y)
    expect(page.locator(".ctm-details")).to_contain_text("Row")
    expect(page.locator(".ctm-line")).to_have_text(["the hen can run"] * 20)
