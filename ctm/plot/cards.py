"""What a saved page tells of each word: its most similar words, its neighbors and its lines."""

import json
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ctm._util import blocks, unit_rows
from ctm.analysis import clusters
from ctm.classes import Classes
from ctm.corpus import Corpus
from ctm.plot.layout.view import View, whole
from ctm.plot.maps import word_map
from ctm.plot.words import Glosses, glossary, word_table
from ctm.plot.zoom import kept, kept_for_zoom
from ctm.recipe import Run
from ctm.vectors import NeighborCounts, WordVectors

SIMILAR, NEIGHBORS = 6, 5


def map_with_cards(
    run: Run,
    corpus: Corpus,
    classes: Classes | None,
    *,
    glosses: Glosses | None = None,
    title: str | None = None,
    lines: int = 0,
) -> go.Figure:
    """Draw a word map that carries a card for each word, with up to `lines` lines of `corpus`."""
    som, counts = run.som, run.counts
    assert counts, "Only a run from a corpus has neighbors."
    figure = word_map(som, classes, glosses=glosses, title=title)
    if not kept(figure, "zoom"):  # All labels fit here, but not on a phone.
        classed = clusters(som) if classes is None else classes
        table, colors = word_table(som.vectors, som.lattice.xy[som.winners], classed, glosses)
        table["node"] = som.winners
        table = table.sort_values("first", ascending=False, kind="stable")
        figure.layout.meta = kept_for_zoom(table, colors, View(whole(som.lattice), 0, 0), hidden=0)
    left, right = (_neighbors(counts, som.words, offset) for offset in (-1, 1))
    named = {word for pairs in left + right for word, _ in pairs} | set(som.words)
    english = glossary(sorted(named), glosses)["english"]
    cards = {
        "similar": _most_similar(som.vectors),
        "left": left,
        "right": right,
        "note": neighbors_note(counts),
        "english": list(english[english != ""].items()),
        "lines": [_lines(corpus, word, lines) for word in som.words] if lines else [],
    }
    # As one string, the cards cost little to copy.
    more = {"title": f"A map of the words in {som.corpus}", "cards": json.dumps(cards)}
    figure.layout.meta = figure.layout.meta | more
    return figure


def neighbors_note(counts: NeighborCounts) -> str:
    """Say why the counts of neighbors may differ from a search of the text."""
    counting, notes = counts.counting, []
    if counting.punctuation is False:
        notes.append("Punctuation is skipped, so a neighbor may stand beyond a mark.")
    if counting.min_count > 1:
        notes.append(f"Neighbors with fewer than {counting.min_count:,} occurrences are left out.")
    return " ".join(notes)


def _most_similar(vectors: WordVectors) -> list[list[int]]:
    """Give the rows of `WordVectors.most_similar` for all the words at once."""
    unit, n = unit_rows(vectors.matrix), min(SIMILAR, len(vectors) - 1)
    found = []
    for part in blocks(len(unit), 256):
        distances = -unit[part] @ unit.T
        np.fill_diagonal(distances[:, part], np.inf)
        best = np.sort(np.argpartition(distances, n)[:, :n])
        order = np.take_along_axis(distances, best, axis=1).argsort(kind="stable")
        found += np.take_along_axis(best, order, axis=1).tolist()
    return found


def _neighbors(
    counts: NeighborCounts, words: tuple[str, ...], offset: int
) -> list[list[tuple[str, int]]]:
    """List each word's commonest neighbors at an `offset`, with their counts."""
    matrix = counts[offset].tocsr()[counts.frequencies.index.get_indexer(words)]
    found = []
    for columns, times in zip(
        *(np.split(flat, matrix.indptr[1:-1]) for flat in (matrix.indices, matrix.data)),
        strict=True,
    ):
        best = np.lexsort((columns, -times))[:NEIGHBORS]
        found.append([(counts.contexts[columns[i]], int(times[i])) for i in best])
    return found


def _lines(corpus: Corpus, word: str, n: int) -> Any:
    lines = corpus.lines(corpus.occurrences(word, n), width=6)
    return lines[["left", "word", "right"]].to_numpy().tolist()
