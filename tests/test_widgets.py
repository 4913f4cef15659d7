"""The explorers without a browser: set a control's value, and look at what the widget holds."""

import json
import re
import subprocess
import sys
import threading
from collections import Counter
from html import escape, unescape
from itertools import product

import numpy as np
import pandas as pd
import pytest
from figures import MARKUP, grammar, random_map
from test_analysis import placed

import ctm
from ctm.plot.colors import tint
from ctm.widgets.finder import typed_words


@pytest.fixture(scope="module")
def text():
    return grammar(MARKUP)


@pytest.fixture
def explorer(text):
    return ctm.explore(*text, shape=(8, 10), epochs=10)


@pytest.fixture
def calls(monkeypatch):
    """Count the calls of each stage."""
    made = Counter()

    def counting(name, function):
        return lambda *args, **options: made.update([name]) or function(*args, **options)

    for name in ["count_neighbors", "context_vectors", "train_map"]:
        monkeypatch.setattr(ctm.recipe.recipe, name, counting(name, getattr(ctm, name)))
    return made


def drawn(widget):
    traces = json.loads(widget.canvas.figure)["data"]
    return [unescape(text) for t in traces if t.get("mode") == "text" for text in t["text"]]


def test_importing_the_package_loads_no_figures_or_widgets():
    check = "import sys, ctm; assert not {'plotly', 'ipywidgets'} & set(sys.modules); "
    subprocess.run([sys.executable, "-c", check + "ctm.plot.hits, ctm.explore"], check=True)


def test_the_defaults_give_the_papers_map_of_grimm():
    corpus = ctm.datasets.grimm()
    paper = ctm.train_map(ctm.context_vectors(corpus, 3).top(300), (50, 60), radius=(25, 1))
    widget = ctm.explore(corpus, ctm.datasets.english_classes())
    assert np.array_equal(widget.som.codebook, paper.codebook)
    assert sorted(drawn(widget)) == sorted(paper.words)


def test_a_tiny_corpus_with_no_classes_works():
    widget = ctm.explore(ctm.Corpus.from_sentences([["the", "cat", "sat", "down"]]))
    widget.search.value = "cat"
    for view in widget.view.options:
        widget.view.value = view
        assert "cat" in drawn(widget) and "cluster 1" in widget.canvas.figure
    assert widget.classes is None and "no 5-NN score" in widget.score.value


def test_controls_give_the_map_of_the_plain_calls(text, explorer):
    controls = explorer.controls
    controls.min_count.value, controls.seed.value, controls.words.value = 20, 4, 15
    controls.rows.value, controls.cols.value, controls.epochs.value = 5, 6, 7
    vectors = ctm.context_vectors(text[0], 20, seed=4).top(15)
    expected = ctm.train_map(vectors, (5, 6), epochs=7, radius=(2.5, 1))
    assert np.allclose(explorer.som.codebook, expected.codebook, atol=1e-6)
    assert sorted(drawn(explorer)) == sorted(expected.words)
    score = ctm.knn_accuracy(expected, text[1])
    assert f"{score.overall:.1%}" in explorer.score.value
    assert f"baseline {score.baseline:.1%}" in explorer.score.value


def test_a_change_repeats_only_the_later_stages(explorer, calls):
    explorer.view.value, explorer.search.value = "U-matrix", "nouna"
    assert not calls
    explorer.controls.rows.value = 7
    assert calls == {"train_map": 1}
    explorer.controls.seed.value = 1
    assert calls == {"train_map": 2, "context_vectors": 1}
    explorer.controls.min_count.value = 9
    assert calls == {"train_map": 3, "context_vectors": 2, "count_neighbors": 1}


def test_the_latest_change_wins_and_abandons_the_running_one(explorer, monkeypatch):
    started, go_on, finished, train = threading.Event(), threading.Event(), [], ctm.train_map

    def held(*args, **options):
        started.set()
        assert go_on.wait(60)
        finished.append(train(*args, **options))
        return finished[-1]

    monkeypatch.setattr(ctm.recipe.recipe, "train_map", held)
    explorer.canvas.receive("resize", width=700)  # As a browser does.
    explorer.controls.rows.value = 3
    assert started.wait(60) and explorer.progress.layout.visibility == "visible"
    explorer.controls.rows.value = 4
    explorer.controls.rows.value = 5
    go_on.set()
    assert explorer.som.shape == (5, 10) and finished == [explorer.som]
    assert explorer.progress.layout.visibility == "hidden"


def test_an_impossible_setting_keeps_the_last_good_map():
    widget = ctm.explore(ctm.Corpus.from_sentences([list("abcabcabc")]))
    good, picture, code = widget.som, widget.canvas.figure, widget.code
    widget.controls.min_count.value = 50
    assert "No word occurs 50 times" in widget.problem.value
    assert (widget.som, widget.canvas.figure, widget.code) == (good, picture, code)
    widget.controls.min_count.value = 2
    assert not widget.problem.value and widget.som.vectors.parameters["min_count"] == 2


def test_a_map_that_cannot_be_drawn_is_not_kept():
    words = [f"w{i}" for i in range(80)]
    corpus = ctm.Corpus.from_sentences([words] * 3)
    widget = ctm.explore(corpus, {word: word for word in words}, words=10, epochs=2)
    widget.controls.words.value = 80
    assert (
        "80 classes" in widget.problem.value and len(widget.som.words) == len(drawn(widget)) == 10
    )


@pytest.mark.parametrize("kind", ["context", "quintuplets", "hal", "spectral"])
@pytest.mark.parametrize("container", [dict, pd.Series])
def test_the_code_rebuilds_the_map_and_the_corrections(text, kind, container):
    corpus, classes = text[0], container(text[1])
    widget = ctm.explore(corpus, classes, shape=(6, 8), epochs=5, radius=(4, 0.5))
    widget.controls.vectors.value, widget.controls.seed.value = kind, 3
    widget.controls.rows.value = 9
    for word, name in [('"q"\\', "verb"), ("it's", "no class")]:
        widget.search.value = word
        widget.word_class.value = name
    assert not widget.problem.value and dict(classes) == text[1]
    expected = {word: name for word, name in text[1].items() if word != "it's"} | {'"q"\\': "verb"}
    assert dict(widget.classes.dropna()) == expected
    names = {"corpus": corpus, "classes": classes}
    exec(widget.code, names)
    assert np.array_equal(names["copied_map"].codebook, widget.som.codebook)
    assert dict(names["copied_classes"].dropna()) == expected
    assert names["classes"] is classes and dict(classes) == text[1]
    assert all(f"make `{name}`" in widget.code for name in ("corpus", "classes"))
    assert f"{ctm.knn_accuracy(widget.som, expected).overall:.1%}" in widget.score.value


def pasted(explorer, capsys):
    """Run the copied code among no names at all, and compare its picture with the screen's."""
    *lines, last = explorer.code.split("\n")
    names = {}
    exec("\n".join(lines), names)
    figure, shown = json.loads(eval(last, names).to_json()), json.loads(explorer.canvas.figure)
    del shown["layout"]["datarevision"]
    assert figure == shown
    assert all(name.startswith(("copied_", "__")) or name == "ctm" for name in names)
    return capsys.readouterr().out


@pytest.mark.parametrize("view", ["Words", "Class regions", "U-matrix", "Hits"])
def test_copied_code_needs_nothing_and_gives_the_same_picture_and_score(view, capsys):
    classes = ctm.datasets.english_classes()
    classes["tailor"] = "noun"
    widget = ctm.explore(ctm.datasets.grimm().part(0, 50_000), classes, epochs=9)
    widget.search.value, widget.word_class.value, widget.view.value = "said", "noun", view
    widget.canvas.receive("resize", width=700)
    widget.canvas.receive("zoom", bounds=[3.21, 40, 5, 30])
    score = re.search(r"[\d.]+%", widget.score.value)[0]
    assert f"accuracy: {score}" in pasted(widget, capsys)
    assert "'tailor': 'noun'" in widget.code and "#" not in widget.code


@pytest.mark.parametrize("view", ["Class regions", "Hits"])
@pytest.mark.parametrize("source", ["tags", "file", None])
def test_copied_code_reads_your_own_files_again(samples, tmp_path, source, view, capsys):
    corpus = ctm.read_corpus(samples / "zh_gsdsimp-ud-dev.conllu")
    classes = ctm.tag_classes(corpus, fine=True) if source else None
    if source == "file":
        classes.to_csv(tmp_path / "it's.csv")
        classes = ctm.read_classes(tmp_path / "it's.csv", corpus)
    glosses = ctm.datasets.chinese_glosses(corpus.frequencies.index[:250])
    widget = ctm.explore(corpus, classes, glosses=glosses, epochs=5)
    widget.english.value, widget.view.value = True, view
    assert ("5-NN" in pasted(widget, capsys)) == bool(source)


@pytest.mark.parametrize("with_corpus", [False, True])
def test_ready_vectors_are_mapped_as_they_are(text, tmp_path, with_corpus):
    corpus, classes = text
    words = ["NOUNA", "verba", "zebra", *(f"noun{letter}" for letter in "bcdefg")]
    ready = ctm.WordVectors(words, np.random.default_rng(0).normal(size=(9, 4)))
    sources = {"corpus": corpus, "vectors": ready} if with_corpus else {"corpus": ready}
    widget = ctm.explore(classes=classes, epochs=4, **sources)
    widget.controls.seed.value = 2
    widget.search.value = "nouna"
    assert ("zebra" in drawn(widget)) != with_corpus and len(drawn(widget)) == 9 - with_corpus
    assert np.array_equal(widget.som.vectors["nouna"], ready["NOUNA"])
    for place in (widget.details.value, widget.canvas.figure):
        assert ("occurrence" in place) == with_corpus
    assert ("ctm-line" in widget.details.value) == with_corpus
    assert widget.controls.min_count not in widget.controls.all
    names = {"corpus": corpus, "vectors": ready, "classes": classes}
    exec(widget.code, names)
    assert np.array_equal(names["copied_map"].codebook, widget.som.codebook)
    with pytest.raises(ValueError, match="no threshold"):
        ctm.explore(min_count=5, **sources)


def test_a_click_lists_the_node_and_describes_a_word(text, explorer):
    row, col = explorer.som.positions.loc["<b>"]
    explorer.canvas.receive("click", x=col + 0.3, y=row - 0.3, panel=0, word=None)
    assert list(explorer.node.options) == explorer.som.words_at(row, col)
    explorer.node.value = "<b>"
    uses = [sentence for sentence in text[0].sentences() if "<b>" in sentence]
    left, times = Counter(sentence[0] for sentence in uses).most_common(1)[0]
    card = explorer.details.value
    assert f"{len(uses)} occurrences" in card and f"{left}\xa0({times})" in card
    assert f"{uses[0][0]} <b>{escape('<b>')}</b> {uses[0][2]}" in card
    assert dict(explorer.classes) == text[1]  # Looking at words corrects none.


def test_a_search_explains_a_miss(text):
    widget = ctm.explore(*text, glosses={"verba": "Run"}, words=10, epochs=2)
    for typed, answer in [("NOUNA", "<b>nouna"), ("run", "<b>verba"), ("nounaa", "Did you mean")]:
        widget.search.value = typed
        assert answer in widget.details.value
    widget.search.value = "verbl"
    assert "map more words" in widget.details.value


@pytest.mark.parametrize(
    "bad", [{"min_count": 10**6}, {"shape": 5}, {"vectors": "x"}, {"radius": "x"}, {"words": 0}]
)
def test_bad_starting_values_are_refused(text, bad):
    with pytest.raises(ValueError):
        ctm.explore(*text, **bad)


def test_typed_words_split_at_commas_but_keep_numbers_and_lone_commas():
    assert typed_words("a, b 猫，狗、a , 1,000") == ["a", "b", "猫", "狗", ",", "1,000"]


@pytest.fixture
def hits():
    som = random_map(list("abcdefgh"), (4, 5), nodes=[0, 0, 1, 19, 4, 15, 7, 7])
    table = {"class": ["noun"] * 3 + ["verb"] * 5, "fine": ["name", "noun", "noun", *[None] * 5]}
    return ctm.explore_hits(som, pd.DataFrame(table, index=list(som.words)))


def test_classes_of_every_column_are_offered_with_their_sizes(hits):
    offered = [label for label, _ in hits.chosen.options]
    assert offered == ["verb (5)", "noun (3)", "noun · fine (2)", "name (1)"]


def test_tags_are_offered_by_name():
    som = random_map(list("abcde"), (2, 2))
    widget = ctm.explore_hits(som, dict(zip("abcde", ["d", "p", "m", "nr", "v"], strict=True)))
    assert "adverb [d] (1)" in dict(widget.chosen.options)


def test_chosen_and_typed_words_are_narrowed_and_measured(hits):
    hits.chosen.value, hits.typed.value = ["noun"], "H, d <zzz>"
    assert hits.sets == {"noun": list("abc"), "your words": list("dh")}
    assert "&lt;zzz&gt;" in hits.problem.value
    assert "<td>29%</td>" in hits.clustering.value  # Two of a noun's seven neighbors are nouns.
    hits.frequency.slider.value = (2, 5)
    assert hits.sets == {"noun": [], "your words": ["d"]}
    assert "Outside the frequencies: h" in hits.problem.value
    for view, count in product(hits.view.options, ["tokens", "types"]):
        hits.view.value, hits.count.value = view, count
        caption = json.loads(hits.canvas.figure)["layout"]["annotations"][0]["text"]
        assert ("occurrences" in caption) == (count == "tokens")


def test_under_a_filter_chance_and_shares_are_of_the_kept_words():
    words = [f"w{i}" for i in range(40)]
    som = placed([0] * 5 + [1, 2, 3, 4, 5] * 7, frequencies=[2] * 5 + [1] * 35)
    hits = ctm.explore_hits(som, dict.fromkeys(words[:5], "noun"))
    assert "5 words, 12%" in hits.canvas.figure and "<b>1.00</b>" not in hits.clustering.value
    hits.frequency.text.value = "2-2"
    assert "5 words, 100%" in hits.canvas.figure and "<b>1.00</b>" in hits.clustering.value


def test_zones_keep_the_tables_colors_and_ring_typed_words():
    som = random_map(list("abcdef"), (2, 3), nodes=range(6))
    hits = ctm.explore_hits(som, {word: f"set {word}" for word in "abcdef"})
    hits.chosen.value, hits.view.value, hits.typed.value = (
        [f"set {w}" for w in "abcdef"],
        "Decision zones",
        "f",
    )
    colors = ctm.plot.class_colors(hits.sets)
    for frequencies in ["1-6", "1-2"]:
        hits.frequency.text.value = frequencies
        traces = json.loads(hits.canvas.figure)["data"]
        legend = {t["name"]: t["marker"]["color"] for t in traces if t.get("showlegend")}
        assert legend and legend == {name: tint(colors[name], 0.8) for name in legend}
        assert ["f"] in [t["text"] for t in traces if t.get("mode") == "text"]


def test_a_click_lists_the_words_behind_a_cell(hits):
    hits.chosen.value = ["verb", "noun"]
    hits.canvas.receive("click", x=2, y=1, panel=0, word=None)
    assert "g\xa0(2), h\xa0(1)" in hits.details.value and "noun" not in hits.details.value


def test_classes_for_other_words_are_refused(hits):
    with pytest.raises(ValueError, match="None of the map's words"):
        ctm.explore_hits(hits.som, {"zebra": "noun"})
