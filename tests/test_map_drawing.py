"""Cells, patches, ties and captions of the map figures."""

from html import unescape

import lab
import numpy as np
import pandas as pd
import pytest
from figures import color_at, grammar, random_map
from playwright.sync_api import expect

import ctm
from ctm import plot
from ctm.classes import corrected
from ctm.plot.layout.placement import Placement, clear_of
from ctm.plot.layout.text import text_width
from ctm.plot.layout.view import node_at
from ctm.plot.words import classes_note, listing
from ctm.recipe import provenance

WHITE = "#ffffff"


def caption(figure):
    return unescape(figure.layout.annotations[0].text.replace("<br>", " "))


def places(figure):
    texts = [trace for trace in figure.data if trace.type == "scatter" and trace.mode == "text"]
    return {word: (x, y) for t in texts for word, x, y in zip(t.text, t.x, t.y, strict=True)}


def test_a_few_classed_words_get_their_own_patches():
    som = random_map(list("abcde"), (1, 13), nodes=[0, 3, 6, 9, 12])

    def shaded(words):
        figure = plot.word_map(som, dict.fromkeys(words, "animal"))
        return [x for x in range(13) if color_at(figure.data, x, 0) != WHITE], caption(figure)

    nodes, text = shaded("b")
    assert nodes == [2, 3, 4] and "nearer to a word with a class" in text
    nodes, text = shaded("abcd")  # Nearly all, so the shading has no holes.
    assert nodes == list(range(13)) and "labeled first" not in text


def test_a_few_classed_words_are_labeled_first():
    dense = random_map([f"word{i}" for i in range(2600)], (30, 50))
    rare = dict.fromkeys(dense.words[-17:], "animal")
    assert not rare.keys() <= places(plot.word_map(dense, {})).keys()
    assert rare.keys() <= places(plot.word_map(dense, rare)).keys()
    heap = random_map([f"word{i}" for i in range(12)], (30, 50), nodes=[775] * 12)
    assert places(plot.word_map(heap, {"word11": "animal"}))["word11"] == pytest.approx(
        (25, 15), abs=0.15
    )


def test_a_click_is_in_the_hexagon_that_is_seen():
    som = random_map(list("abcdefghijkl"), (3, 4), "hexagonal", nodes=range(12))
    figure = plot.zones(som, {word: word for word in som.words})
    legend = {t.marker.color: t.name for t in figure.data if t.showlegend}
    for x, y in np.random.default_rng(0).uniform([0, -0.25], [3, 2], (300, 2)):
        assert [legend[color_at(figure.data, x, y)]] == som.words_at(*node_at(som.lattice, x, y))
    assert node_at(som.lattice, 1, 0.55) == (0, 1)  # The tip, where a brick would have ended.


def test_hovering_gives_the_hexagon_that_is_seen(tmp_path):
    som = random_map(list("abcdefghijkl"), (3, 4), "hexagonal", nodes=range(12))
    figure = plot.zones(som, dict.fromkeys(som.words, "noun"))
    (left, right), (bottom, top) = figure.layout.xaxis.range, figure.layout.yaxis.range
    with lab.chromium() as browser:
        page = lab.new_page(browser)
        page.goto(plot.save(figure, tmp_path / "zones.html").as_uri())
        box = page.locator(".nsewdrag").bounding_box()
        for x, y, word in [(1, 0.54, "b"), (1.45, 0.36, "f"), (2, 1.2, "k")]:  # In their tips.
            across, down = (x - left) / (right - left), (y - top) / (bottom - top)
            page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
            expect(page.locator(".hovertext")).to_have_text(f"noun: {word}")


def test_a_hexagonal_umatrix_is_darker_where_nodes_differ_more():
    som = random_map(["a"], (5, 6), "hexagonal")
    figure = plot.umatrix(som)
    fills = [trace.fillcolor for trace in figure.data[1:-1]]
    grades = np.array([fills.index(color_at(figure.data, x, y)) for x, y in som.lattice.xy])
    assert np.corrcoef(grades, som.umatrix().ravel())[0, 1] > 0.99
    bar = figure.data[-1].marker
    assert (bar.cmin, bar.cmax) == pytest.approx((som.umatrix().min(), som.umatrix().max()))


def test_a_line_is_cut_where_it_crosses_labels():
    centers = np.array([[60.0, 0], [20, 0], [40, 50]])
    placed = Placement(np.arange(3), centers, np.full((3, 2), 10.0), 11)
    lines = np.array([[[0.0, 0], [67, 0]], [[0, 9], [0, 30]]])
    expected = [[[0, 0], [15, 0]], [[25, 0], [55, 0]], [[0, 9], [0, 30]]]
    assert np.allclose(clear_of(lines, placed), expected)


def test_no_tie_crosses_a_label():
    points = np.random.default_rng(0).normal(size=(200, 2))
    figure = plot.pca(ctm.WordVectors([f"word{i}" for i in range(200)], points))
    scale = [820, 700] / np.ptp([figure.layout.xaxis.range, figure.layout.yaxis.range], axis=1)
    ties = np.array([figure.data[0].x, figure.data[0].y], float).T.reshape(-1, 3, 2)
    along = np.linspace(ties[:, 0], ties[:, 1], 30).reshape(-1, 2)
    size = next(trace.textfont.size for trace in figure.data[1:] if trace.mode == "text")
    assert len(ties) > 10
    for word, center in places(figure).items():
        half = np.array([text_width(word, size), size]) / 2 / scale
        assert not (np.abs(along - center) < half).all(axis=1).any()


@pytest.mark.parametrize("lattice", ["rectangular", "hexagonal"])
def test_a_replays_caption_follows_its_frames(lattice):
    corpus, classes = grammar()
    vectors = ctm.context_vectors(corpus)
    maps = [ctm.train_map(vectors, (6, 8), epochs=n, lattice=lattice) for n in (0, 9)]
    figure = plot.replay(maps, classes, epochs=[0, 9])
    for n, frame in zip((0, 9), figure.frames, strict=True):
        assert caption(frame).startswith(f"Epoch {n}:") and f"epochs={n}" in caption(frame)
    assert caption(figure) == caption(figure.frames[-1])
    assert len({len(frame.data) for frame in figure.frames}) == 1


def test_captions_record_classes_given_by_hand():
    corpus, classes = grammar()
    som = ctm.train_map(ctm.context_vectors(corpus), (6, 8), epochs=2)
    changed = corrected(classes, {"nouna": "animal", "verba": None, "absent": "noun"})
    note = "Reclassed: 2 words (nouna as ‘animal’; verba as ‘no class’)."
    for draw, what in [
        (plot.word_map, som),
        (plot.replay, [som]),
        (plot.pca, som.vectors),
        (plot.dendrogram, som.vectors),
    ]:
        text = caption(draw(what, changed))
        assert all(part in text for part in ["Reclassed: 2 words", "nouna as ‘animal’"])
        assert "Reclassed" not in caption(draw(what, corrected(classes, {})))
    assert classes_note(changed, ["nouna", "verba", "nounb"]) == note
    assert "3 words" in classes_note(changed) and classes_note(classes) == ""


def test_captions_record_filters():
    corpus = grammar()[0]
    vectors = ctm.context_vectors(corpus)
    assert provenance(vectors).startswith("made-up sentences. 36 words;")
    assert "Of 36, the commonest 9 words;" in provenance(vectors.top(9))
    assert "A selection of 2 words;" in provenance(vectors.select(["nouna", "verba"]))
    talk = ctm.readers.read_text("@Begin\n*CHI:\ta b a b .\n*MOT:\tb a c a .\n@End", format="chat")
    named, unnamed = (
        provenance(ctm.context_vectors(talk.select(speakers="CHI", name=name), 1))
        for name in ("Early talk", None)
    )
    assert named.startswith("Early talk (kept only the speaker CHI).")
    assert unnamed.count("CHI") == 1


def test_lists_of_words_give_their_english_in_short_lines():
    som = random_map(["猫", "狗"], (1, 2), nodes=[0, 0])
    glosses = pd.DataFrame({"english": ["<cat>"]}, index=["猫"])
    assert plot.umatrix(som, glosses=glosses).data[0].text[0][0].endswith("猫 ‘&lt;cat&gt;’, 狗")
    lines = listing(["中华人民共和国 (People's Republic…)"] * 8, 8).split("<br>")
    assert len(lines) > 3


def test_personal_names_are_written_as_names():
    names = {"李": "Li", "刘": "Liu", "王": "Wang", "吕": "Lü", "泽民": "Zemin", "鹏": "Peng"}
    names |= {
        "克林顿": "Clinton",
        "江泽民": "Jiang Zemin",
        "刘泽民": "Liu Zemin",
        "建华": "Jianhua",
    }
    assert ctm.datasets.chinese_glosses(names)["english"].to_dict() == names
    assert ctm.datasets.chinese_glosses().at["泽民", "english"] == "Zemin"
    both = ctm.datasets.chinese_glosses(["马", "金鱼"])["english"]
    assert both.tolist() == ["Ma / horse", "Jinyu / goldfish"]
    ordinary = ["高", "和", "曾", "白", "文化"]
    plain = ctm.datasets.chinese_glosses([*ordinary, "李"], names=False)
    assert ctm.datasets.chinese_glosses(ordinary).equals(plain.loc[ordinary])
    assert plain.at["李", "english"] == "plum"
