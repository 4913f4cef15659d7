"""Small corpora, maps and figures for the tests of figures and widgets."""

import numpy as np
import pandas as pd

import ctm
from ctm import plot
from ctm.som import Lattice

SLOTS = ["adjective", "noun", "verb"]
MARKUP = ["<b>", "$x$", "%{x}", "</script>", "&amp;", "<i>a</i>", "it's", '"q"\\']


def grammar(extra=(), name="made-up sentences"):
    """Make sentences of an adjective, a noun and a verb. The `extra` words are more nouns."""
    rng = np.random.default_rng(0)
    words = {slot: [slot + letter for letter in "abcdefghijkl"] for slot in SLOTS}
    words["noun"] += extra
    columns = []
    for choices in words.values():
        weights = 1 / np.arange(2, len(choices) + 2)
        columns.append(rng.choice(choices, 600, p=weights / weights.sum()))
    classes = {word: slot for slot, choices in words.items() for word in choices}
    return ctm.Corpus.from_sentences(np.transpose(columns).tolist(), name=name), classes


def random_map(words, shape, lattice="rectangular", nodes=None, seed=0):
    """Put words, commonest first, on the given nodes or on random ones, with no training."""
    rng, grid = np.random.default_rng(seed), Lattice(*shape, lattice)
    nodes = rng.integers(grid.size, size=len(words)) if nodes is None else np.array(nodes)
    codebook = rng.normal(size=(*shape, 3))
    vectors = ctm.WordVectors(words, codebook.reshape(-1, 3)[nodes], np.arange(len(words), 0, -1))
    return ctm.WordMap(vectors, codebook, grid, nodes)


def color_at(traces, x, y):
    """Read the color of a map's cell at a point, from the geometry of what is drawn."""
    first = traces[0]
    if first.type == "heatmap" and first.opacity != 0:
        value = first.z[round((y - first.y0) / first.dy), round((x - first.x0) / first.dx)]
        level = (value - first.zmin) / (first.zmax - first.zmin)
        return next(color for stop, color in first.colorscale if stop >= level)
    fills = [t for t in traces if t.type == "scatter" and t.mode == "none" and t.fill]
    for trace in reversed(fills):
        points = trace.x - x + 1j * (trace.y - y)
        corners = points[~np.isnan(points)].reshape(-1, 4 if len(points) == 4 else 6)
        turns = (corners.conj() * np.roll(corners, 1, axis=1)).imag
        if ((turns > 0).all(axis=1) | (turns < 0).all(axis=1)).any():  # On one side of every edge.
            return trace.fillcolor
    return "#ffffff"


def every_figure():
    """Draw one figure of each kind, with markup for words, class names and the corpus's name."""
    name = " ".join(MARKUP)
    corpus, classes = grammar(MARKUP, name=name + " and a long tail" * 9)
    classes |= {word: word for word in MARKUP}
    vectors = ctm.context_vectors(corpus)
    som = ctm.train_map(vectors, (10, 12), epochs=10)
    table = pd.DataFrame({name: MARKUP * 2, "$y$": range(1, 17)})
    title = {"title": f"{name} and more " * 3}
    return {
        "word_map": plot.word_map(som, classes, mark=["<b>"], **title),
        "umatrix": plot.umatrix(som, **title),
        "pca": plot.pca(vectors, classes),
        "mds": plot.mds(vectors, classes),
        "dendrogram": plot.dendrogram(vectors, classes),
        "hits": plot.hits(som, {word: [word] for word in MARKUP}),
        "overlay": plot.hits(som, {word: [word] for word in MARKUP}, overlay=True),
        "zones": plot.zones(som, classes),
        "accuracy": plot.accuracy({name: ctm.knn_accuracy(som, classes)}, published={"<b>": 0.5}),
        "lines": plot.lines(table, name, "$y$", color=name, caption=name, **title),
        "bars": plot.bars(table, name, "$y$", caption=name, log_y=True),
        "frequency_curve": plot.frequency_curve(corpus, 5),
        "replay": plot.replay([som, som], classes),
        "shifts": plot.shifts(som, vectors, ctm.context_vectors(corpus.shuffled()), MARKUP),
    }
