"""One widget for the whole method, from a corpus to its map."""

from typing import Any

import ipywidgets as ui
import pandas as pd
import plotly.graph_objects as go

from ctm._util import expect
from ctm.classes import Classes, corrected
from ctm.corpus import Corpus
from ctm.plot.layout.view import Bounds, node_at, whole, within
from ctm.plot.words import Glosses
from ctm.recipe import Run
from ctm.recipe.code import script
from ctm.som import WordMap
from ctm.vectors import WordVectors
from ctm.widgets.board import FULL, Board, button, quiet, reveal, watch
from ctm.widgets.cards import score_card, word_card
from ctm.widgets.controls import MapControls, WordControls
from ctm.widgets.finder import search
from ctm.widgets.picture import BACKGROUNDS, HITS, Picture
from ctm.widgets.trainer import Trainer

_HINT = "Click a word to read about it. Drag over the map to zoom in."


def explore(
    corpus: Corpus | WordVectors,
    classes: Classes | None = None,
    *,
    glosses: Glosses | None = None,
    min_count: int | None = None,
    words: int | None = None,
    shape: tuple[int, int] | None = None,
    epochs: int = 200,
    radius: float | tuple[float, float] | None = None,
    vectors: str | WordVectors = "context",
    seed: int = 0,
) -> "Explorer":
    """Make a map of `corpus` with sliders, and search it, zoom it and read its words in context.

    The keywords are the controls' starting values. On Grimm, the defaults give Zhao et al.'s map.
    `min_count` starts at 3, unless the corpus is tiny or huge, and `words` at 300; `shape` follows
    from the number of words, and the first `radius` from the shape. `vectors` is "context",
    "quintuplets", "hal" or "spectral". `classes` and `glosses` are as for `ctm.plot.word_map`.

    Ready vectors can take the place of the corpus. Given as `vectors` beside a corpus, they are
    narrowed to its words, and it supplies the lines of text.

    The widget's `.som` is the map on the screen, `.classes` its own copy of the classes with their
    corrections, and `.code` the lines that rebuild the picture.
    """
    expect(corpus, Corpus | WordVectors, "a corpus from ctm.read_corpus, or vectors")
    source, text, ready = corpus, None, None
    if isinstance(corpus, WordVectors):
        ready = corpus
    elif isinstance(vectors, WordVectors):
        source, text, ready, vectors = vectors.within(corpus), corpus, vectors, "context"
    else:
        text = corpus
    if ready is not None and (min_count is not None or vectors != "context"):
        raise ValueError("Ready vectors have no threshold or method to choose. Leave those out.")
    given = {"words": words, "shape": shape, "epochs": epochs, "radius": radius, "seed": seed}
    controls = MapControls(source, str(vectors), min_count, **given)
    return Explorer(text, ready, controls, classes, glosses)


class Explorer(Board):
    """The widget that `explore` returns. It only passes events between its parts."""

    def __init__(
        self,
        corpus: Corpus | None,
        ready: WordVectors | None,
        controls: MapControls,
        classes: Classes | None,
        glosses: Glosses | None,
    ) -> None:
        source = controls.source
        name = source.name if isinstance(source, Corpus) else source.corpus
        super().__init__(f"Map explorer for {name}", click=self._click, zoom=self._zoom)
        self.controls, self._corpus, self._ready, self._glosses = controls, corpus, ready, glosses
        self._classes = None if classes is None else corrected(classes, {})
        self._trainer = Trainer(source, controls.recipe(), self._show, self._complain)
        self._bounds: Bounds | None = None
        self._marked: list[str] = []

        self.score, self.progress = ui.HTML(), self._trainer.progress
        self.view = ui.ToggleButtons(options=[*BACKGROUNDS, HITS], value="Class regions")
        self.english = ui.Checkbox(description="In English", indent=False, layout=FULL)
        self.search = ui.Text(description="Search", placeholder="a word, or several", layout=FULL)
        self._word = WordControls(self._classes, lambda word: self._mark([word]), self._correct)
        self.node, self.word_class = self._word.node, self._word.word_class
        self.zoom_out = button("Whole map", lambda: self._zoom(None))
        self.code_box = ui.Textarea(rows=8, layout={"flex": "1"})
        close = button("Close", lambda: reveal(self._code_panel, False))
        self._code_panel: ui.HBox = ui.HBox([self.code_box, close])
        self.copy = button("Copy as code", self._copy)
        reveal(self._code_panel, False)
        reveal(self.english, glosses is not None)

        self._show(self._trainer.run)
        side = [self.score, *controls.all, self.progress, self.problem]
        side += [self.search, self.node, self.word_class]
        self._arrange(side, [self.view, self.copy, self.zoom_out, self.english], self._code_panel)
        watch(controls.all, self._retrain)
        watch([self.view, self.english], self._draw)
        watch([self.search], self._find)

    @property
    def som(self) -> WordMap:
        """The map on the screen. If a new one is being trained, this waits for it."""
        return self._trainer.settled().som

    @property
    def vectors(self) -> WordVectors:
        """The vectors of every word above the threshold, on the map or not."""
        return self._trainer.settled().vectors

    @property
    def classes(self) -> pd.Series | None:
        """The classes by word, with the corrections made here."""
        return None if self._classes is None else self._classes.copy()

    @property
    def code(self) -> str:
        """The lines that load the corpus and classes, and rebuild the picture and its score."""
        self._trainer.settled()
        return self._code()

    def with_seed(self, seed: int) -> WordMap:
        """Make the map that the controls describe, with another seed. The screen stays as it is."""
        return self.controls.recipe(seed).run(self.controls.source, self._trainer.settled()).som

    def _retrain(self) -> None:
        self._trainer.request(self.controls.recipe())
        if not self._on_screen:  # As in a script, where the next line expects the new map.
            self._trainer.settled()

    def _show(self, run: Run) -> None:
        """Put a map on the screen, keeping to the words that were marked."""
        with self._drawing:
            self._run, self._bounds = run, None
            self.score.value = score_card(run.som, self._classes)
            self._mark([word for word in self._marked if word in run.som.vectors])

    def _picture(self) -> Picture:
        look = self.view.value, self.english.value, self._marked, self._bounds, self._size
        return Picture(self._run.som, self._classes, self._glosses, *look)

    def _figure(self) -> go.Figure:
        if self._code_panel.layout.display != "none":
            self.code_box.value = self._code()
        reveal(self.zoom_out, self._bounds is not None and self.view.value != HITS)
        return self._picture().figure()

    def _zoom(self, bounds: Bounds | None) -> None:
        with self._drawing:
            self._bounds = bounds and within(bounds, whole(self._run.som.lattice))
            self._draw()

    def _click(self, x: float, y: float, panel: int, word: int | None) -> None:
        with self._drawing:
            som = self._run.som
            if word is not None and word < len(som.words):
                self._mark([som.words[word]])
                return
            row, col = node_at(som.lattice, x, y)
            words = som.words_at(row, col)[:1]
            self._mark(words, f"The node in row {row}, column {col} has no words." * (not words))

    def _find(self) -> None:
        with self._drawing:
            found, misses = search(self.search.value, self._run, self._corpus, self._glosses)
            self._bounds = None if found else self._bounds
            self._mark(found, misses)

    def _mark(self, words: list[str], remark: str = "") -> None:
        """Highlight `words`, and show the first one's node, class and card."""
        with self._drawing:
            self._marked, run = words, self._run
            self._word.show(words[0] if words else None, run.som, self._classes)
            card = word_card(words[0], run, self._corpus, self._glosses) if words else ""
            remark = remark or ("" if words else _HINT)
            self.details.value = f"<p>{quiet(remark)}</p>" * bool(remark) + card
            self._draw()

    def _correct(self, word: str, name: Any) -> None:
        with self._drawing:
            assert self._classes is not None
            self._classes = corrected(self._classes, {word: name})
            self.score.value = score_card(self._run.som, self._classes)
            self._draw()

    def _code(self) -> str:
        making = script(self._run, self._corpus, self._ready, self._classes)
        return "\n".join([*making, *self._picture().code()])

    def _copy(self) -> None:
        self.code_box.value = self._code()
        reveal(self._code_panel, True)
        self.canvas.copy(self.code_box.value)
