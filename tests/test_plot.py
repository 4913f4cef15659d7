"""What the figures say, checked against the maps and tables that they were drawn from."""

import copy
import itertools
import pickle
from html import unescape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import plotly.io as pio
import pytest
from figures import SLOTS, color_at, every_figure, grammar, random_map

import ctm
from ctm import plot
from ctm._util.files import SIGNATURE
from ctm.plot.colors import tint
from ctm.plot.layout.view import node_at

MAIN = ["noun", "verb", "adjective", "quantifier", "classifier", "closed"]


@pytest.fixture(scope="module")
def small():
    corpus, classes = grammar()
    return ctm.train_map(ctm.context_vectors(corpus), (10, 12), epochs=20), classes


def labels(figure):
    return {
        unescape(text): (x, y, trace.textfont.color)
        for trace in figure.data
        if trace.type == "scatter" and trace.mode == "text"
        for text, x, y in zip(trace.text, trace.x, trace.y, strict=True)
    }


def caption(figure):
    return unescape(figure.layout.annotations[0].text.replace("<br>", " "))


def linear(color):
    channels = np.array(list(bytes.fromhex(color[1:]))) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def luminance(color):
    return linear(color) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("lattice", ["rectangular", "hexagonal"])
def test_each_word_stands_at_its_node_in_its_class_color(lattice):
    corpus, classes = grammar()
    som = ctm.train_map(ctm.context_vectors(corpus), (10, 12), epochs=20, lattice=lattice)
    figure = plot.word_map(som, classes)
    drawn, hexagonal = labels(figure), lattice == "hexagonal"
    assert sorted(drawn) == sorted(som.words)
    for word, (row, col) in som.positions.iterrows():
        x, y = col + hexagonal * (row % 2) / 2, row * (0.75**0.5 if hexagonal else 1)
        assert np.hypot(drawn[word][0] - x, drawn[word][1] - y) < 1
        assert drawn[word][2] == plot.class_colors(SLOTS)[classes[word]]
        assert node_at(som.lattice, x + 0.45, y - (0.3 if hexagonal else 0.45)) == (row, col)
    assert figure.layout.yaxis.range[0] > figure.layout.yaxis.range[1]  # Row 0 is at the top.
    assert "made-up sentences" in caption(figure) and "epochs=20" in caption(figure)
    assert "hidden" not in caption(figure)


def test_a_dense_map_keeps_the_commonest_and_accounts_for_the_rest():
    som = random_map([f"word{i}" for i in range(2600)], (30, 50))
    figure = plot.word_map(som, {})
    drawn = labels(figure)
    assert len(drawn) > 300 and f"{2600 - len(drawn):,} hidden" in caption(figure)
    assert len(drawn.keys() & set(som.words[:50])) > 40 > len(drawn.keys() & set(som.words[-200:]))
    hover = " ".join(text for trace in figure.data[1:] for text in trace.hovertext or ())
    assert set(som.words) <= set(hover.replace("<", " ").replace(">", " ").replace(",", "").split())
    rare = next(word for word in reversed(som.words) if word not in drawn)
    assert rare in labels(plot.word_map(som, {}, mark=[rare]))


def test_every_copy_of_a_dense_map_saves_the_same_deeper_labels(tmp_path):
    som = random_map([f"{i:04}" for i in range(2600)], (30, 50))
    figure = plot.word_map(som, {"0001": 1, "0002": "noun"})
    hidden = next(word for word in reversed(som.words) if word not in labels(figure))

    def script(one):
        page = plot.save(one, tmp_path / "map.html").read_text(encoding="utf-8")
        return page[page.index("function reveal(") :]

    original = script(figure)
    assert f'"{hidden}"' in original  # With its leading zeros.
    copies = [go.Figure(figure), copy.deepcopy(figure), pickle.loads(pickle.dumps(figure))]
    assert all(script(one) == original for one in [*copies, pio.from_json(figure.to_json())])


def test_only_a_map_that_hides_labels_carries_its_words(small):
    assert plot.word_map(*small).layout.meta is None
    figure = plot.word_map(random_map([f"word{i}" for i in range(2600)], (30, 50)), {})
    assert len(str(figure.layout.meta)) < 15 * 2600


def test_a_saved_page_is_signed(small, tmp_path):
    page = plot.save(plot.umatrix(small[0]), tmp_path / "map.html").read_bytes()
    assert page.endswith(b"</html>\n<!-- " + SIGNATURE + b" -->\n")


def test_zoom_frames_the_group_and_not_the_strays():
    som = random_map([f"word{i}" for i in range(2600)], (30, 50))
    places = som.positions
    group = places.query("20 <= row <= 24 and 5 <= col <= 10").index.tolist()
    strays = places.query("row < 3 and col > 45").index.tolist()[:8]
    figure = plot.word_map(som, {}, zoom=group + strays)
    assert set(group) <= labels(figure).keys() and not labels(figure).keys() & strays
    assert np.ptp(figure.layout.xaxis.range) < 15


def test_glosses_show_on_hover_and_as_labels():
    som = random_map(["猫", "狗"], (3, 3))
    glosses = pd.DataFrame({"pinyin": ["māo"], "english": ["cat"]}, index=["猫"])
    figure = plot.word_map(som, {"猫": "noun"}, glosses=glosses, labels="english")
    assert labels(figure).keys() == {"cat", "狗"}
    hover = next(trace for trace in figure.data if trace.name == "noun").hovertext[0]
    assert all(part in hover for part in ["猫", "māo", "cat", "noun", "2 occurrences"])


def test_the_umatrix_is_the_maps_own(small):
    assert np.allclose(plot.umatrix(small[0]).data[0].z, small[0].umatrix())


@pytest.mark.parametrize("lattice", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("tokens", [False, True])
def test_more_hits_are_never_paler(lattice, tokens):
    som = random_map([f"w{i}" for i in range(900)], (12, 15), lattice)
    words = som.words[::3]
    counts = np.zeros(som.lattice.size)
    for word in words:
        counts[som.winners[som.words.index(word)]] += som.frequencies[word] if tokens else 1
    traces = plot.hits(som, words, tokens=tokens).data
    light = np.array([luminance(color_at(traces, x + 0.1, y)) for x, y in som.lattice.xy])
    assert (np.diff(light[np.argsort(counts, kind="stable")]) <= 0).all()
    assert light[counts == 0].min() > light[counts > 0].max() and len(set(light)) > 4


def test_one_crowded_node_does_not_wash_out_the_others():
    nodes = np.r_[np.zeros(5000, int), np.repeat(np.arange(1, 101), np.arange(100) % 5 + 1)]
    som = random_map([f"w{i}" for i in range(len(nodes))], (12, 15), nodes=nodes)
    traces = plot.hits(som).data
    assert len({color_at(traces, x, 0) for x in range(1, 6)}) == 5


def test_a_shared_scale_gives_panels_one_key():
    som = random_map([f"w{i}" for i in range(3000)], (8, 8))
    sets = {"many": som.words[:2900], "few": som.words[2900:]}

    def keys(**options):
        notes = [note.text for note in plot.hits(som, sets, **options).layout.annotations]
        return {tuple(p.split()[0] for p in t.split("■</span>")[1:]) for t in notes if "■" in t}

    assert len(keys(shared_scale=True)) == 1 and len(keys()) == 2


def shares_shown(figure):
    """Read each node's percentage from the hover text."""
    cells = figure.data[0]
    texts = np.ravel(cells.text if cells.type == "heatmap" else cells.hovertext)
    return [float(text.partition("%")[0]) for text in texts]


@pytest.mark.parametrize("lattice", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("tokens", [False, True])
def test_shares_match_a_weighted_mean_over_words(lattice, tokens):
    som = random_map([f"w{i}" for i in range(90)], (4, 5), lattice=lattice)
    xy, pool = som.lattice.xy, slice(60)
    weights = np.exp(-((xy[:, None] - xy[som.winners[pool]]) ** 2).sum(axis=2) / (2 * 1.5**2))
    weights *= som.frequencies.to_numpy()[pool] if tokens else 1
    options = {"among": som.words[pool], "tokens": tokens, "smooth": 1.5}
    figure = plot.hits(som, som.words[:20], shade="share", **options)
    expected = 100 * weights[:, :20].sum(axis=1) / weights.sum(axis=1)
    assert shares_shown(figure) == pytest.approx(expected, abs=0.51)


def test_a_crowded_node_raises_the_count_and_not_the_share():
    som = random_map([f"w{i}" for i in range(24)], (1, 3), nodes=[0] * 20 + [1, 1, 2, 2])
    count, share = plot.hits(som, som.words[::2], shade="both", smooth=0).data
    assert color_at([count], 0, 0) != color_at([count], 1, 0)
    assert len({color_at([share], x, 0) for x in range(3)}) == 1
    with pytest.raises(ValueError, match="smooth"):
        plot.hits(som, shade="share", smooth=-1)


def test_overlaid_sets_are_outlined_where_they_prevail():
    som = random_map(list("abcd"), (1, 4), nodes=[0, 1, 2, 3])
    figure = plot.hits(som, {"noun": ["a", "b"], "verb": ["c", "d"]}, overlay=True, smooth=0.5)
    noun, verb = plot.class_colors(["noun", "verb"]).values()
    outlines = [trace for trace in figure.data if trace.type == "contour"]
    inside = {t.line.color: t.x[1:-1][t.z[1, 1:-1] > t.contours.value].tolist() for t in outlines}
    assert inside == {noun: [0, 1], verb: [2, 3]}
    assert labels(figure).keys() == set("abcd")  # So few words are named.


def test_zones_take_the_legends_color_of_the_majority():
    som = random_map(list("abcde"), (1, 3), nodes=[0, 0, 0, 1, 2])
    figure = plot.zones(som, {"a": "noun", "b": "verb", "c": "verb", "d": "noun"})
    legend = {trace.marker.color: trace.name for trace in figure.data[1:]}
    assert [legend.get(color_at(figure.data, x, 0)) for x in range(3)] == ["verb", "noun", None]


def test_accuracy_bars_are_means_with_sample_deviations():
    words = [f"w{i}" for i in range(60)]
    classes = dict(zip(words, itertools.cycle(["verb", "noun", "noun"])))
    trials = ctm.knn_trials(lambda seed: random_map(words, (6, 6), seed=seed), classes, 3)
    figure = plot.accuracy(trials, published={"overall": 0.72}, published_label="paper")
    scores = [[run.by_class["noun"], run.by_class["verb"], run.overall] for run in trials.runs]
    assert figure.data[0].y == pytest.approx(np.mean(scores, axis=0), abs=1e-5)
    assert figure.data[0].error_y.array == pytest.approx(np.std(scores, axis=0, ddof=1), abs=1e-5)
    assert figure.data[-2].y[0] == pytest.approx(2 / 3)
    assert (figure.data[-1].name, figure.data[-1].y, round(figure.data[-1].x[0])) == (
        "paper",
        (0.72,),
        2,
    )


def test_lines_and_bars_average_repeated_rows():
    table = pd.DataFrame({"size": [9, 9, 2, 2], "kind": list("zzaa"), "score": [1, 3, 5, 5]})
    line, bars = plot.lines(table, "size", "score").data[0], plot.bars(table, "kind", "score")
    assert (tuple(line.x), tuple(line.y)) == ((2, 9), (5, 2))
    assert line.error_y.array == pytest.approx([0, 2**0.5], abs=1e-5)
    assert (bars.layout.yaxis.ticktext, tuple(bars.data[0].x)) == (("z", "a"), (2, 5))


def test_series_keep_their_order_and_each_bar_has_its_value_beside_it():
    rows = [("z", 8, 1.0), ("a", 8, np.nan), ("m", 8, 3.0), ("m", 2, 4.0), ("a", 2, 5.0)]
    table = pd.DataFrame(rows, [0] * 5, ["series", "x", "mean"])
    figure = plot.bars(table, "series", "mean", color="x")
    assert [bar.name for bar in figure.data] == ["x = 8", "x = 2"]
    drawn = {y: f"{x:g}" for bar in figure.data for x, y in zip(bar.x, bar.y, strict=True)}
    assert drawn == {note.y: note.text for note in figure.layout.annotations[1:]}
    rows_of = {value: figure.layout.yaxis.ticktext[round(y)] for y, value in drawn.items()}
    assert rows_of == {"1": "z", "3": "m", "4": "m", "5": "a"}
    lines = plot.lines(table, "series", "mean", color="x").data
    assert [list(line.x) for line in lines] == [["z", "m"], ["a", "m"]]
    assert [tint(line.line.color, 0.8) for line in lines] == [b.marker.color for b in figure.data]


def test_the_frequency_curve_counts_words_and_text():
    figure = plot.frequency_curve(ctm.Corpus.from_sentences([list("aaaaabbbcd")]), 3)
    covered, kept = (dict(zip(trace.x, trace.y, strict=True)) for trace in figure.data[:2])
    assert (covered[1], covered[3], covered[4], kept[3]) == (1, 0.8, 0.5, 0.5)
    assert "keeps 2 words, 80.0%" in figure.layout.annotations[1].text


@pytest.mark.parametrize("draw", [plot.pca, plot.mds])
def test_points_of_a_plane_keep_their_distances(draw):
    from scipy.spatial.distance import pdist

    flat = np.random.default_rng(0).normal(size=(20, 2))
    vectors = ctm.WordVectors(map(str, range(20)), flat @ np.linalg.qr(np.vander(range(5), 2))[0].T)
    dots = next(trace for trace in draw(vectors).data if trace.mode == "markers")
    assert pdist(np.c_[dots.x, dots.y]) == pytest.approx(pdist(flat), abs=0.01)


def test_the_dendrogram_keeps_classes_together(small):
    som, classes = small
    drawn = labels(plot.dendrogram(som.vectors, classes))
    order = [classes[word] for word in sorted(drawn, key=drawn.get)]
    assert len(order) == len(som.words) and len(list(itertools.groupby(order))) == len(SLOTS)


def test_a_replay_has_a_frame_per_map_and_rests_on_the_last(small):
    som, classes = small
    maps = [ctm.train_map(som.vectors, (6, 8), epochs=n, init="random") for n in (0, 1, 9)]
    figure = plot.replay(maps, classes, epochs=[0, 1, 9])
    assert [step.label for step in figure.layout.sliders[0].steps] == ["0", "1", "9"]
    assert labels(figure) == labels(figure.frames[-1]) != labels(figure.frames[0])


def test_an_arrow_runs_from_the_old_place_to_the_new(small):
    som, _ = small
    about = {"corpus": "later text", "parameters": som.vectors.parameters}
    after = ctm.WordVectors(["nouna"], [som.vectors["verba"]], **about)
    figure = plot.shifts(som, som.vectors, after, ["nouna"])
    arrow = figure.data[2]
    ends = som.positions.loc[["nouna", "verba"], ["col", "row"]].to_numpy()
    assert np.c_[arrow.x[:2], arrow.y[:2]].tolist() == ends.tolist()
    assert [t.name for t in figure.data[-2:]] == ["from: made-up sentences", "to: later text"]


def test_colors_are_distinct_readable_and_independent_of_order():
    names = [*MAIN, "name", "pronoun", *(f"my class {i}" for i in range(40))]
    colors = plot.class_colors(names)
    assert colors == plot.class_colors(names[::-1]) and len(set(colors.values())) == len(names)
    assert all(colors[name] == plot.class_colors([name])[name] for name in MAIN)
    assert all(1.05 / (luminance(color) + 0.05) >= 4.5 for color in colors.values())


@pytest.mark.parametrize(
    "sight",  # Protanopia and deuteranopia in linear RGB (Machado, Oliveira and Fernandes 2009).
    [
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ],
)
def test_the_main_classes_differ_to_color_blind_readers(sight):
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])

    def cielab(color):
        x, y, z = np.cbrt(to_xyz @ np.clip(sight @ linear(color), 0, 1))
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    def least_difference(colors):
        return min(np.linalg.norm(a - b) for a, b in itertools.combinations(map(cielab, colors), 2))

    assert least_difference(plot.class_colors(MAIN).values()) > 15
    assert least_difference(["#c94300", "#5f7500"]) < 15  # A red and a green that they confuse.


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (2, 2)])
@pytest.mark.parametrize("lattice", ["rectangular", "hexagonal"])
def test_odd_maps_still_draw(shape, lattice):
    som = random_map(["a", "b" * 300], shape, lattice)
    assert len(labels(plot.word_map(som, zoom=["a"], background="umatrix"))) >= 1
    assert len(labels(plot.word_map(som, {"a": 1}))) == 2
    assert plot.hits(som, {"none": [], "one": ["a"]}).data and plot.zones(som, {}).data


def test_figures_are_small_and_never_offer_an_upload():
    for name, figure in every_figure().items():
        assert "sendChartToCloud" in figure.layout.modebar.remove, name
        assert len(figure.to_json()) < 40_000, name


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda som: plot.word_map(som.vectors), "ctm.train_map"),
        (lambda som: plot.word_map(som, background="red"), "'classes' or 'umatrix'"),
        (lambda som: plot.word_map(som, labels="english"), "need glosses"),
        (lambda som: plot.word_map(som, glosses=["cat"]), "glosses must"),
        (lambda som: plot.word_map(som, mark=["nounaa"]), "Did you mean"),
        (lambda som: plot.word_map(som, zoom=[]), "no words"),
        (lambda som: plot.hits(som, {}), "sets of words"),
        (lambda som: plot.pca(som.vectors.top(1)), "two different"),
        (lambda som: plot.accuracy(0.7), "knn_trials"),
        (lambda som: plot.lines(som.positions, "row", "x"), "no column 'x'"),
        (lambda som: plot.lines(som.positions, "row", "col", log_x=True), "above 0"),
        (lambda som: plot.replay([]), "list of maps"),
        (lambda som: plot.save(plot.umatrix(som), "map.doc"), "Use .html"),
    ],
)
def test_bad_input_names_the_remedy(small, draw, message):
    with pytest.raises(ValueError, match=message):
        draw(small[0])


def test_with_no_browser_saving_a_picture_points_to_the_buttons(small, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "no-chrome"))
    with pytest.raises(OSError, match=r"needs Chrome or Chromium.*\.html.*Save SVG or Save PNG"):
        plot.save(plot.umatrix(small[0]), tmp_path / "map.png")
    assert not list(tmp_path.iterdir())
