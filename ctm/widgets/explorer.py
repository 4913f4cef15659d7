"""One widget for the whole method, from a corpus to its map."""

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import traitlets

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
from ctm.widgets.cards import REGION, TYPED, clustering_card, score_card, set_card, word_card
from ctm.widgets.controls import MapControls, WordControls
from ctm.widgets.finder import search
from ctm.widgets.naming import Naming, Outline, inside, outlined
from ctm.widgets.picture import BACKGROUNDS, HITS, Picture
from ctm.widgets.trainer import Trainer

_HINT = "Click a word to read about it. Drag to zoom in, or select a region to explain it."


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
    spelling: bool = False,
    seed: int = 0,
) -> "Explorer":
    """Make a map of `corpus` with sliders, and search it, zoom it and read its words in context.

    The keywords are the controls' starting values. On Grimm, the defaults give Zhao et al.'s map.
    `min_count` starts at 3, unless the corpus is tiny or huge, and `words` at 300; `shape` follows
    from the number of words, and the first `radius` from the shape. `vectors` is "context",
    "quintuplets", "hal" or "spectral", and only the last can use `spelling`. `classes` and
    `glosses` are as for `ctm.plot.word_map`.

    Ready vectors can take the place of the corpus. Given as `vectors` beside a corpus, they are
    narrowed to its words, and it supplies the lines of text.

    The widget's `.som` is the map on the screen, `.classes` its own copy of the classes with their
    corrections and names, and `.code` the lines that rebuild the picture.
    """
    expect(corpus, Corpus | WordVectors, "a corpus from ctm.read_corpus, or vectors")
    source, text, ready = corpus, None, None
    if isinstance(corpus, WordVectors):
        ready = corpus
    elif isinstance(vectors, WordVectors):
        source, text, ready, vectors = vectors.within(corpus), corpus, vectors, "context"
    else:
        text = corpus
    if ready is not None and (min_count is not None or spelling or vectors != "context"):
        raise ValueError("Ready vectors have no threshold or method to choose. Leave those out.")
    given = {"words": words, "shape": shape, "epochs": epochs, "radius": radius, "seed": seed}
    controls = MapControls(source, str(vectors), min_count, spelling=spelling, **given)
    return Explorer(text, ready, controls, classes, glosses)


class Explorer(Board):
    """The widget that `explore` returns. It only passes events between its parts."""

    shown = traitlets.Instance(Run)  # The run on the screen, for others to observe.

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
        super().__init__(
            f"Map explorer for {name}", click=self._click, zoom=self._zoom, select=self._select
        )
        self.controls, self._corpus, self._ready, self._glosses = controls, corpus, ready, glosses
        own = None if classes is None else corrected(classes, {})
        self.naming = Naming(own, source, self._reclassed)
        self._trainer = Trainer(source, controls.recipe(), self._show, self._complain)
        self._bounds: Bounds | None = None
        self._marked: list[str] = []
        self._region: Outline = []
        self._missed = False  # Whether the search names words that this map lacks.
        self._by_mouse = False  # Whether the marked words were selected, on this map or another.

        self.score, self.progress = ui.HTML(), self._trainer.progress
        self.view = ui.ToggleButtons(options=[*BACKGROUNDS, HITS], value="Class regions")
        self.english = ui.Checkbox(description="In English", indent=False, layout=FULL)
        self.search = ui.Text(description="Search", placeholder="a word, or several", layout=FULL)
        self._word = WordControls(lambda word: self._mark([word]), self.naming.correct)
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
        side += [self.search, self.node, self.word_class, self.naming.panel]
        self._arrange(side, [self.view, self.copy, self.zoom_out, self.english], self._code_panel)
        controls.watch(self._retrain)
        watch([self.view, self.english], self._draw)
        watch([self.search], self._find)
        self.search.on_msg(lambda *_: self._find())  # The only message is that of Enter.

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
        """The classes by word, with the corrections and names given here."""
        return None if self.naming.classes is None else self.naming.classes.copy()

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
            self.shown, self._bounds = run, None
            self.score.value = score_card(run.som, self.naming.classes)
            self.controls.count(run.vectors)
            if self._missed:
                self._find()
            else:
                kept = [word for word in self._marked if word in run.som.vectors]
                self._mark(kept, by_mouse=self._by_mouse)

    def _picture(self) -> Picture:
        look = self.view.value, self.english.value, self._marked, self._bounds, self._size
        return Picture(self.shown.som, self.naming.classes, self._glosses, *look)

    def _figure(self) -> go.Figure:
        if self._code_panel.layout.display != "none":
            self.code_box.value = self._code()
        reveal(self.zoom_out, self._bounds is not None and self.view.value != HITS)
        self._last = self._picture().figure()
        return outlined(self._last, self._region)

    def _zoom(self, bounds: Bounds | None) -> None:
        with self._drawing:
            self._bounds = bounds and within(bounds, whole(self.shown.som.lattice))
            self._draw()

    def _click(self, x: float, y: float, panel: int, word: int | None) -> None:
        with self._drawing:
            som = self.shown.som
            if word is not None and word < len(som.words):
                self._mark([som.words[word]])
                return
            row, col = node_at(som.lattice, x, y)
            words = som.words_at(row, col)[:1]
            self._mark(words, f"The node in row {row}, column {col} has no words." * (not words))

    def _select(self, points: Outline, panel: int) -> None:
        """Mark the words in a region: where a label has moved off its node, by the label."""
        with self._drawing:
            som = self.shown.som
            places = som.lattice.xy[som.winners]
            for trace in self._last.select_traces({"mode": "text"}):
                if trace.customdata and self.view.value != HITS:
                    places[list(trace.customdata)] = np.c_[trace.x, trace.y]
            words = [som.words[row] for row in np.flatnonzero(inside(places, points))]
            self._mark(words, "This region has no words." * (not words), points, by_mouse=True)

    def _find(self) -> None:
        with self._drawing:
            found, misses = search(self.search.value, self.shown, self._corpus, self._glosses)
            self._bounds = None if found else self._bounds
            self._mark(found, misses)
            self._missed = bool(misses)

    def _mark(
        self, words: list[str], remark: str = "", region: Outline = (), by_mouse: bool = False
    ) -> None:
        """Highlight `words`, and show the card of the one word or of the set."""
        with self._drawing:
            self._marked, self._region, self._by_mouse = words, region, by_mouse
            run, card, self._missed = self.shown, "", False
            self._word.show(words[0] if len(words) == 1 else None, run.som, self.naming.classes)
            self.naming.offer(words if len(words) > 1 else [], by_mouse)
            if len(words) == 1:
                card = word_card(words[0], run, self._corpus, self._glosses)
            elif words:
                name = REGION if by_mouse else TYPED
                card = clustering_card(run.som, {name: words}, drawn=[REGION])
                card += set_card(run.som, words, self._corpus, self._glosses)
            remark = remark or ("" if words else _HINT)
            self.details.value = f"<p>{quiet(remark)}</p>" * bool(remark) + card
            self._draw()

    def _reclassed(self) -> None:
        with self._drawing:
            self.score.value = score_card(self.shown.som, self.naming.classes)
            one = len(self._marked) == 1  # A set's highlights would hide its new color.
            self._mark(self._marked if one else [])

    def _code(self) -> str:
        making = script(self.shown, self._corpus, self._ready, self.naming.classes)
        return "\n".join([*making, *self._picture().code()])

    def _copy(self) -> None:
        self.code_box.value = self._code()
        reveal(self._code_panel, True)
        self.canvas.copy(self.code_box.value)
