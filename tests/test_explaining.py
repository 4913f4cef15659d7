"""Frames, and selecting, explaining and naming a set of words in both explorers."""

import json
from collections import Counter, defaultdict
from math import log2
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from figures import MARKUP, grammar, random_map
from hypothesis import given
from hypothesis import strategies as st
from test_plot import caption
from test_widgets import drawn

import ctm
from ctm.analysis import frames
from ctm.widgets.naming import inside


def plain_frames(sentences, words):
    by_word = defaultdict(Counter)
    for sentence in sentences:
        for left, word, right in zip(["", *sentence], sentence, [*sentence[1:], ""], strict=False):
            around = {f"{left} _", f"_ {right}", f"{left} _ {right}"}
            for frame in {each.strip() for each in around} - {"_"} if word != "." else ():
                by_word[frame][word] += 1
    seen = Counter(word for sentence in sentences for word in sentence if word != ".")
    found = {}
    for frame, counts in by_word.items():
        shares = sorted(counts[word] / seen[word] for word in words)
        p = np.mean(shares[:-1] or shares)
        if p > counts.total() / seen.total() + 1e-9:
            score = p * log2(p * seen.total() / counts.total())
            found[frame] = [sum(counts[w] for w in words), np.count_nonzero(shares), score]
    return found


@given(st.lists(st.lists(st.sampled_from("abcde."), min_size=1)), st.integers(1, 3))
def test_frames_match_a_loop(sentences, size):
    sentences, words = [list("abcd"), *sentences], list("abc"[:size])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frames, "_BLOCK", 7)
        table = ctm.explain(ctm.Corpus.from_sentences(sentences), words, n=1000)
    expected = plain_frames(sentences, words)
    assert set(table["frame"]) == set(expected) and table["score"].is_monotonic_decreasing
    for frame, *numbers in table.itertuples(index=False):
        assert numbers == pytest.approx(expected[frame])


def test_neither_a_common_word_nor_a_rare_one_speaks_for_all():
    text = (
        "old king said\n" * 500
        + "the king ran\nthe fox ran\nthe fox sat\nthe owl sat\nan elk hid\n"
    )
    corpus = ctm.Corpus.from_sentences(map(str.split, text.splitlines()))
    table = ctm.explain(corpus, ["King", "fox", "owl", "elk"])
    assert table.iloc[0].tolist()[:3] == ["the _", 4, 3] and table["words"].min() == 2


def test_shuffled_text_has_no_frame_of_weight():
    corpus, animals = ctm.datasets.grimm(), ["fox", "wolf", "cat", "dog", "bird", "horse"]
    real, shuffled = (ctm.explain(text, animals).iloc[0] for text in (corpus, corpus.shuffled()))
    assert real["frame"] == "the _" and real["score"] > 20 * shuffled["score"]


def test_a_hollow_outline_leaves_its_hollow_out():
    horseshoe = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    points = np.array([[0.5, 2], [1.5, 2], [2.5, 1], [4, 1], [-1, 1]])
    assert inside(points, horseshoe).tolist() == [True, False, True, False, False]
    assert not inside(points, []).any()


def box(left, right, top, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return grammar([*MARKUP, "=1+1"])


@pytest.fixture(params=["map", "hits"])
def unclassed(request, text):
    """Give either explorer with no classes, and its box for typing."""
    widget = ctm.explore(text[0], shape=(8, 10), epochs=10)
    if request.param == "map":
        return widget, widget.search
    widget = ctm.explore_hits(widget.som, corpus=text[0])
    return widget, widget.typed


def test_a_typed_set_is_tested_explained_named_saved_and_loaded(unclassed):
    widget, typing = unclassed
    typing.value, words = "nouna nounb <b> =1+1", ["nouna", "nounb", "<b>", "=1+1"]
    frame = ctm.explain(grammar([*MARKUP, "=1+1"])[0], words)["frame"][0]
    card = widget.details.value + getattr(widget, "clustering", widget.details).value
    assert frame in card and "<b>&lt;b&gt;</b>" in card and "4 words" in card
    assert f"<td>{ctm.clustering(widget.som, words)['p']:.3f}</td>" in card

    widget.naming.name.value = " =Big  Things"
    widget.naming.give_name()
    named = dict.fromkeys(words, "=big things")
    assert dict(widget.classes) == named and "=big things" in widget.canvas.figure
    Path("classes.csv").write_text("someone's own file")
    widget.naming.save()
    assert Path("classes.csv").read_text() == "someone's own file"
    assert "'=1+1,\"'=big things\"" in Path("classes-2.csv").read_text(encoding="utf-8")

    typing.value, widget.naming.name.value = "verba verbb", "unsaved"
    widget.naming.give_name()
    widget.naming.load()
    assert dict(widget.classes) == named and "classes-3.csv" in widget.naming.status.value
    assert ctm.read_classes("classes-3.csv")["verba"] == "unsaved"


def test_a_missing_or_empty_class_file_gets_a_message(unclassed):
    naming = unclassed[0].naming
    naming.load()
    assert "no such file" in naming.status.value
    naming.save()
    assert "no names" in naming.status.value and not Path("classes.csv").exists()


def test_a_region_takes_the_labels_inside_it_and_is_called_circular(text):
    widget = ctm.explore(text[0], shape=(8, 10), epochs=10)
    traces = [t for t in json.loads(widget.canvas.figure)["data"] if t.get("mode") == "text"]
    rows = [row for t in traces for row, x in zip(t["customdata"], t["x"], strict=True) if x < 4.4]
    widget.canvas.receive("select", points=box(-1, 4.4, -1, 9), panel=0)
    assert "by construction" in widget.details.value and '"shapes"' in widget.canvas.figure
    widget.naming.name.value = "left"
    widget.naming.give_name()
    assert set(widget.classes.index) == {widget.som.words[row] for row in rows}
    assert "by construction" in widget.score.value
    score = ctm.knn_accuracy(widget.som, widget.classes)
    assert "circular" in ctm.methods_paragraph(widget.som, text[0], score)
    names = {"corpus": text[0]}
    exec(widget.code, names)
    assert dict(names["copied_classes"]) == dict(widget.classes)
    assert (
        "by construction" in ctm.explore_hits(widget.som, names["copied_classes"]).clustering.value
    )
    ctm.export(pd.Series(text[1]), "classes.csv")
    widget.naming.load()
    assert "by construction" not in widget.score.value


def test_a_region_of_a_hit_diagram_has_the_kept_words_on_its_nodes():
    som = random_map(list("abcdef"), (2, 3), nodes=[0, 0, 1, 2, 3, 0])
    widget = ctm.explore_hits(som, {"a": "noun", "d": "noun"})
    widget.frequency.text.value = "2-6"
    widget.canvas.receive("select", points=box(-0.5, 1.5, -0.5, 0.5), panel=0)
    assert "3 words:</b> a, b, c<" in widget.details.value and "noun 33%" in widget.details.value
    assert "words seen 2 to 6 times" in caption(go.Figure(json.loads(widget.canvas.figure)))
    assert "<td>–</td></tr></table>" in widget.clustering.value


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("10-100", (10, 100)), ("33 to 7", (7, 33)), ("1,000+", (1000, 1500)), ("x", (1, 1500))],
)
def test_a_typed_range_of_frequency_is_applied(typed, kept):
    widget = ctm.explore_hits(random_map([f"w{i}" for i in range(1500)], (4, 4)))
    widget.frequency.text.value = typed
    assert len(widget.sets["all words"]) == kept[1] - kept[0] + 1
    assert bool(widget.problem.value) == (typed == "x")
    widget.frequency.slider.value = (2, widget.frequency.slider.value[1])
    assert widget.frequency.value == (2, kept[1])


def test_a_score_says_what_it_left_out(text):
    few = {f"noun{letter}": "animal" for letter in "abcdefg"}
    widget = ctm.explore(text[0], few, shape=(8, 10), epochs=10)
    rest = dict.fromkeys(widget.som.words, "other")
    strict = ctm.knn_accuracy(widget.som, rest | few).by_class["animal"]
    assert strict < 1 and f"{len(rest) - 7} with no class" in widget.score.value
    assert f"vote too, {strict:.1%}" in widget.score.value


def test_glosses_reach_cards_rings_and_the_search(text):
    glosses = {word: f"the {word.upper()}" for word in text[1]} | {"nouna": "United States"}
    widget = ctm.explore(text[0], glosses=glosses, shape=(8, 10), epochs=10)
    widget.search.value = "united states"
    assert "<b>nouna" in widget.details.value and "‘the VERBA’" in widget.details.value
    assert "Punctuation is skipped" in widget.details.value and "than 3" in widget.details.value
    hits = ctm.explore_hits(widget.som, glosses=glosses)
    hits.typed.value = "verba United States"
    assert sorted(hits.sets["your words"]) == ["nouna", "verba"]
    assert any("United States" in label for label in drawn(hits))


def test_a_missed_word_is_found_once_it_is_mapped(text):
    widget = ctm.explore(*text, words=10, epochs=2)
    widget.search.value = "verbl"
    widget.controls.words.value = 45
    assert "<b>verbl" in widget.details.value
    widget.controls.min_count.value = 30
    assert f"keeps {(text[0].frequencies >= 30).sum()} words" in widget.controls.kept.value


def test_the_radius_is_the_maps_and_follows_its_size(text):
    widget = ctm.explore(*text, shape=(10, 12), epochs=2)
    assert widget.controls.radius.value == 5
    widget.controls.radius.value = 0.5
    widget.controls.radius.value = 3
    assert widget.som.parameters["radius"] == (3, 1)
    widget.controls.rows.value = 32
    assert widget.som.parameters["radius"] == (widget.controls.radius.value, 1) == (6, 1)


def test_a_name_joins_its_class_and_survives_a_file(text):
    classes = {"it's": "Noun", "it’s": "Noun", "nouna": "Noun", "nounb": 1}
    widget = ctm.explore(text[0], classes, epochs=2)
    for words, name in [("it's verba", "1"), ("verbb verbc", "noun"), ("nouna nounb", "N/A")]:
        widget.search.value, widget.naming.name.value = words, name
        widget.naming.give_name()
    assert Counter(widget.classes) == {"Noun": 4, 1: 3}
    widget.naming.save()
    assert ctm.read_classes("classes.csv")["it's"] == "1"


@pytest.mark.parametrize(("prefix", "message"), [("w", "70 classes"), ("z", "none of your words")])
def test_classes_that_cannot_be_shown_are_not_loaded(text, prefix, message):
    corpus = ctm.Corpus.from_sentences([[f"w{i}" for i in range(70)]] * 3)
    widget = ctm.explore(corpus, {"w1": "noun"}, epochs=2)
    ctm.export(pd.Series({f"{prefix}{i}": f"kind {i}" for i in range(70)}), "classes.csv")
    widget.naming.load()
    assert message in widget.naming.status.value and dict(widget.classes) == {"w1": "noun"}


def test_smoothing_ends_near_the_words():
    som = random_map(["a"], (1, 9), nodes=[0])
    zones = ctm.decision_zones(som, {"a": "noun"}, smooth=1.1, balanced=True)
    assert zones.iloc[0].tolist() == ["noun"] * 3 + [None] * 6
    figure = ctm.plot.hits(som, shade="share", smooth=1.1)
    assert [text[:4] for text in figure.data[0].text[0]] == ["100%"] * 3 + [""] * 6
    assert "fades" in caption(figure)
