"""One widget for the whole method, from a corpus to its map."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm import plot
from ctm._util.progress import Report
from ctm.analysis import Classes, classes_of, clusters
from ctm.corpus import Corpus
from ctm.corpus.spelling import find_word, spellings
from ctm.plot.colors import UNCLASSED
from ctm.plot.hitmaps import MOST_SETS
from ctm.plot.layout.text import counted
from ctm.plot.layout.view import Bounds, node_at, whole, within
from ctm.plot.words import Glosses, glossary
from ctm.som import WordMap
from ctm.vectors.indexing import NeighborCounts
from ctm.vectors.wordvectors import WordVectors
from ctm.widgets.board import FULL, Board, button, quiet, reveal, typed_words, watch
from ctm.widgets.cards import score_card, word_card
from ctm.widgets.controls import MapControls
from ctm.widgets.latest import Latest, Superseded
from ctm.widgets.recipe import Pipeline, Step

_BACKGROUNDS = {"Words": None, "Class regions": "classes", "U-matrix": "umatrix"}
_STAGES = {"counts": "Counting", "vectors": "Vectors", "commonest": "Vectors", "som": "Training"}
_HINT = "Click a word to read about it. Drag over the map to zoom in."


def explore(
    corpus: Corpus,
    classes: Classes | None = None,
    *,
    glosses: Glosses | None = None,
    min_count: int | None = None,
    words: int | None = None,
    shape: tuple[int, int] | None = None,
    epochs: int = 200,
    radius: float | tuple[float, float] | None = None,
    vectors: str = "context",
    seed: int = 0,
) -> "Explorer":
    """Make a map of `corpus` with sliders, and search it, zoom it and read its words in context.

    The keywords are the controls' starting values. On Grimm, the defaults give Zhao et al.'s map.

    Parameters
    ----------
    corpus : Corpus
    classes : pandas.Series or dict, optional
        A class by word, to color and score by. Corrections go to the explorer's own copy.
    glosses : pandas.DataFrame or dict, optional
        As for `ctm.plot.word_map`.
    min_count : int, optional
        The frequency threshold: 3, unless the corpus is tiny or huge.
    words : int, optional
        How many of the commonest words to map: 300, if there are that many.
    shape : (rows, cols), optional
        Chosen from the number of words.
    epochs : int, default 200
    radius : (first, last), optional
        (25, 1) on 50 × 60. The first grows and shrinks with the map.
    vectors : "context", "quintuplets", "hal" or "spectral"
    seed : int, default 0

    Returns
    -------
    Explorer
        A widget. Its `.som` is the map on the screen, `.classes` the classes with their
        corrections, and `.code` the lines that rebuild both.
    """
    if not isinstance(corpus, Corpus):
        raise ValueError(f"Expected a corpus from ctm.read_corpus, not {type(corpus).__name__}.")
    controls = MapControls(corpus, min_count, words, shape, epochs, radius, vectors, seed)
    return Explorer(corpus, classes, glosses, controls)


@dataclass(frozen=True)
class _Made:
    """A map, with the recipe and the counts behind it."""

    steps: list[Step]
    counts: NeighborCounts
    vectors: WordVectors
    som: WordMap


class Explorer(Board):
    """The widget that `explore` returns."""

    def __init__(
        self,
        corpus: Corpus,
        classes: Classes | None,
        glosses: Glosses | None,
        controls: MapControls,
    ) -> None:
        super().__init__(f"Map explorer for {corpus.name}", click=self._click, zoom=self._zoom)
        self.controls, self._corpus, self._glosses = controls, corpus, glosses
        # Looked up once for all the corpus's words, because a large lexicon is slow to search.
        self._kinds = None if classes is None else classes_of(corpus.types, classes)
        self._classes = None if classes is None else dict(classes.items())
        self._corrections: dict[str, Any] = {}
        self._pipeline, self._worker = Pipeline(corpus), Latest(self._retrain)
        self._bounds: Bounds | None = None
        self._marked: list[str] = []
        self._filling = False  # True while code, and not the reader, sets the choosers.
        self._reported = 0.0

        self.score = ui.HTML()
        self.progress = ui.FloatProgress(max=1, layout={**FULL, "visibility": "hidden"})
        self.view = ui.ToggleButtons(options=[*_BACKGROUNDS, "Hits"], value="Class regions")
        self.english = ui.Checkbox(description="In English", indent=False, layout=FULL)
        self.search = ui.Text(description="Search", placeholder="a word, or several", layout=FULL)
        self.node = ui.Select(description="This node", rows=2, layout=FULL)
        self.word_class = ui.Dropdown(description="Its class", options=self._choices(), layout=FULL)
        self.zoom_out = button("Whole map", lambda: self._zoom(None))
        self.code_box = ui.Textarea(rows=8, layout={"flex": "1"})
        code = ui.HBox([self.code_box, button("Close", lambda: reveal(code, False))])
        self.copy = button("Copy as code", lambda: self._copy(code))
        for hidden in [code] + [self.english] * (glosses is None):
            reveal(hidden, False)

        self._adopt(self._make(lambda step: None, True))
        side = [self.score, *controls.all, self.progress, self.problem]
        side += [self.search, self.node, self.word_class]
        self._arrange(side, [self.view, self.copy, self.zoom_out, self.english], code)
        # With nobody watching, as in a script, there is no reason to work in the background.
        watch(controls.all, lambda: self._worker.request(background=self._on_screen))
        watch([self.view, self.english], self._draw)
        watch([self.search], self._find)
        watch([self.node], self._pick)
        watch([self.word_class], self._correct)

    @property
    def som(self) -> WordMap:
        """The map on the screen. If a new one is being trained, this waits for it."""
        self._worker.wait()
        return self._made.som

    @property
    def vectors(self) -> WordVectors:
        """The vectors of every word above the threshold, on the map or not."""
        self._worker.wait()
        return self._made.vectors

    def with_seed(self, seed: int) -> WordMap:
        """Make the map that the controls describe, with another seed. The screen stays as it is."""
        return Pipeline(self._corpus).run(self.controls.steps(seed), lambda step: None, True)["som"]

    @property
    def classes(self) -> pd.Series | None:
        """The classes by word, with the corrections made here."""
        if self._classes is None:
            return None
        corrected = self._classes | self._corrections
        return pd.Series(corrected, dtype=object, name="class").rename_axis("word")

    @property
    def code(self) -> str:
        """The lines that rebuild the map on the screen from `corpus` and `classes`."""
        self._worker.wait()
        return self._code()

    # Training

    def _make(self, starting: Callable[[Step], None], progress: Report | bool) -> _Made:
        steps = self.controls.steps()
        results = self._pipeline.run(steps, starting, progress)
        return _Made(steps, results["counts"], results["vectors"], results["som"])

    def _retrain(self) -> None:
        good = self._made
        try:
            made = self._make(self._starting, self._advance)
            self._worker.check()
            self._adopt(made)
            self._complain("")
        except Superseded:
            raise
        except Exception as error:  # In a thread, nobody would see it otherwise.
            if self._made is not good:  # The new map could be trained but not drawn.
                self._adopt(good)
            reason = (str(error) or repr(error)).replace("min_count", "the threshold")
            self._complain(f"{reason} This is still the last good map.")
        self.progress.layout.visibility = "hidden"

    def _starting(self, step: Step) -> None:
        self._worker.check()
        self.progress.description, self.progress.value = _STAGES[step.result], 0.03
        self.progress.layout.visibility = "visible"

    def _advance(self, done: int, total: int) -> None:
        self._worker.check()
        if monotonic() - self._reported > 0.1:
            self._reported, self.progress.value = monotonic(), done / total

    def _adopt(self, made: _Made) -> None:
        """Put a new map on the screen, keeping to the words that were marked."""
        with self._drawing:
            kinds = clusters(made.som) if self._classes is None else None
            self._made, self._clusters, self._bounds = made, kinds, None
            self._rescore()
            self._mark([word for word in self._marked if word in made.som.vectors])

    def _rescore(self) -> None:
        self.score.value = score_card(self._made.som, self._kinds)

    # Drawing

    def _figure(self, **size: Any) -> go.Figure:
        som, kinds = self._made.som, self._clusters if self._kinds is None else self._kinds
        self.code_box.value = self._code()
        reveal(self.zoom_out, self._bounds is not None and self.view.value != "Hits")
        if self.view.value == "Hits":
            labels = classes_of(som.words, kinds).fillna(UNCLASSED)
            names = plot.class_colors(labels.unique())
            sets = {name: labels.index[labels == name].tolist() for name in names}
            sets = sets if len(sets) < MOST_SETS else {"all words": list(som.words)}
            return plot.hits(som, sets, overlay=True, mark=self._marked, **size)
        marks: dict[str, Any] = {
            "glosses": self._glosses,
            "mark": self._marked,
            "bounds": self._bounds,
        }
        return plot.word_map(som, kinds, **self._look(), **marks, **size)

    def _look(self) -> dict[str, Any]:
        english = self.english.value and self._glosses is not None
        background = _BACKGROUNDS.get(self.view.value, "classes")
        return {"background": background, "labels": "english" if english else "words"}

    def _zoom(self, bounds: Bounds | None) -> None:
        with self._drawing:
            self._bounds = bounds and within(bounds, whole(self._made.som.lattice))
            self._draw()

    # Words

    def _click(self, x: float, y: float, panel: int, word: int | None) -> None:
        with self._drawing:
            som = self._made.som
            if word is not None and word < len(som.words):
                self._mark([som.words[word]])
                return
            row, col = node_at(som.lattice, x, y)
            empty = f"The node in row {row}, column {col} has no words."
            self._mark(som.words_at(row, col)[:1], empty)

    def _find(self) -> None:
        with self._drawing:
            found, misses = [], []
            for typed in typed_words(self.search.value):
                try:
                    found += self._look_up(typed)
                except ValueError as error:
                    misses.append(str(error))
            self._bounds = None if found else self._bounds
            self._mark(found, " ".join(misses) or _HINT)
            if found and misses:
                self.details.value = f"<p>{quiet(' '.join(misses))}</p>{self.details.value}"

    def _look_up(self, typed: str) -> list[str]:
        """Find a word on the map by its spelling or its gloss, or say why it is not there."""
        words = self._made.som.words
        try:
            return [find_word(typed, words)]
        except ValueError:
            english = glossary(words, self._glosses)["english"].str.lower()
            if glossed := english.index[english == typed.lower()].tolist():
                return glossed
            place = self._corpus.tokens.categories.get_indexer(spellings(typed)).max()
            if place < 0:
                raise
        raise ValueError(
            f"{typed!r} has {counted(self._corpus.type_counts[place], 'occurrence')} but is not on "
            "the map. To see it, map more words or lower the threshold."
        )

    def _pick(self) -> None:
        with self._drawing:
            if not self._filling and self.node.value is not None:
                self._mark([self.node.value])

    def _mark(self, words: list[str], otherwise: str = _HINT) -> None:
        """Highlight `words`, and show the first one's node, class and card."""
        som, self._marked = self._made.som, words
        self._filling = True
        try:
            neighbors = som.words_at(*som.positions.loc[words[0]]) if words else []
            if list(self.node.options) != neighbors:
                self.node.options, self.node.rows = neighbors, int(np.clip(len(neighbors), 2, 4))
            self.node.value = words[0] if words else None
            if words and self._kinds is not None:
                self.word_class.value = self._kinds.loc[words[:1]].fillna(UNCLASSED).iloc[0]
        finally:
            self._filling = False
        reveal(self.node, bool(words))
        reveal(self.word_class, bool(words) and self._classes is not None)
        about = som, self._made.counts, self._corpus, self._glosses
        self.details.value = word_card(words[0], *about) if words else quiet(otherwise)
        self._draw()

    # Corrections and code

    def _choices(self) -> list[tuple[str, Any]]:
        names = [] if self._classes is None else [*filter(pd.notna, set(self._classes.values()))]
        return [(str(name), name) for name in plot.class_colors([*names, UNCLASSED])]

    def _correct(self) -> None:
        with self._drawing:
            if self._filling or not self._marked or self._kinds is None:
                return
            kind = None if self.word_class.value == UNCLASSED else self.word_class.value
            kind = kind.item() if isinstance(kind, np.generic) else kind
            self._corrections[self._marked[0]] = self._kinds.loc[self._marked[0]] = kind
            self._rescore()
            self._draw()

    def _code(self) -> str:
        lines = ["import ctm", *map(str, self._made.steps)]
        if self._corrections:
            lines.append(f"classes = dict(classes.items()) | {self._corrections!r}")
        usual = {"background": "classes", "labels": "words"}
        arguments = ["som", *["classes"] * (self._classes is not None)]
        arguments += [f"{k}={v!r}" for k, v in self._look().items() if v != usual[k]]
        arguments += ["glosses=glosses"] * (self._look()["labels"] == "english")
        return "\n".join([*lines, f"ctm.plot.word_map({', '.join(arguments)})"])

    def _copy(self, box: ui.Widget) -> None:
        reveal(box, True)
        self.canvas.copy(self._code())
