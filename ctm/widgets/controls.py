"""The explorer's controls: those that make a map, and those for the word that is picked."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd

from ctm.classes import UNCLASSED, classes_of
from ctm.corpus import Corpus
from ctm.plot import class_colors
from ctm.recipe import Recipe, plan
from ctm.som import WordMap
from ctm.vectors import WordVectors
from ctm.widgets.board import FULL, reveal, watch

LEXICON = 10_000  # The starting threshold keeps about this many words at most.
NAMES = {
    "context (Zhao et al.)": "context",
    "quintuplets (Kohonen)": "quintuplets",
    "HAL": "hal",
    "spectral": "spectral",
}


class MapControls:
    """A slider or chooser for each setting. The arguments are those of `ctm.explore`."""

    def __init__(
        self, source: Corpus | WordVectors, vectors: str, min_count: int | None, **given: Any
    ) -> None:
        if min_count is None:
            min_count = _threshold(source) if isinstance(source, Corpus) else 1
        first = plan(source, vectors, min_count=min_count, **given)
        assert first.training
        words, shape = first.words, first.training.shape
        self.source, self._first_size = source, sum(shape)
        self._radius = None if given["radius"] is None else first.training.radius

        threshold = "Words that occur fewer times than this are ignored (min_count)"
        self.min_count = _slider("Threshold", min_count, 1, max(100, 4 * min_count), threshold)
        most = min(3000, len(source.types if isinstance(source, Corpus) else source))
        self.words = _slider("Words", words, 1, most, "How many of the commonest words to map")
        self.rows = _slider("Rows", shape[0], 2, 100, "The map's height in nodes")
        self.cols = _slider("Columns", shape[1], 2, 100, "The map's width in nodes")
        self.epochs = _slider("Epochs", given["epochs"], 0, 500, "Rounds of training")
        self.seed = _slider("Seed", given["seed"], 0, 99, "Another seed, another trial")
        self.vectors = ui.Dropdown(description="Vectors", options=NAMES, value=vectors, layout=FULL)
        self.vectors.tooltip = "How a word's contexts become numbers"
        sliders = [self.min_count, self.words, self.rows, self.cols, self.epochs, self.seed]
        self.all = [*sliders, self.vectors] if first.method else sliders[1:]

    def recipe(self, seed: int | None = None) -> Recipe:
        """Give the recipe for the settings as they stand, or with another seed."""
        shape, radius = (self.rows.value, self.cols.value), self._radius
        if radius and radius[0] != radius[1] and sum(shape) != self._first_size:
            first, last = radius  # The first stays in proportion to rows plus columns.
            radius = max(last, round(first * sum(shape) / self._first_size, 1)), last
        names = ["vectors", "min_count", "words", "epochs", "seed"]
        settings = {name: getattr(self, name).value for name in names}
        settings |= {} if seed is None else {"seed": seed}
        return plan(self.source, shape=shape, radius=radius, **settings)


class WordControls:
    """Choosers for another word on a node, which calls `pick`, and for its class: `correct`."""

    def __init__(
        self,
        classes: pd.Series | None,
        pick: Callable[[str], None],
        correct: Callable[[str, Any], None],
    ) -> None:
        names = [] if classes is None else classes.dropna().unique().tolist()
        choices = [(str(name), name) for name in class_colors([*names, UNCLASSED])]
        self.node = ui.Select(description="This node", rows=2, layout=FULL)
        self.word_class = ui.Dropdown(description="Its class", options=choices, layout=FULL)
        self._pick, self._correct = pick, correct
        self._word: str | None = None  # None also while code, and not the reader, sets a chooser.
        watch([self.node], self._picked)
        watch([self.word_class], self._corrected)

    def show(self, word: str | None, som: WordMap, classes: pd.Series | None) -> None:
        """Fill the choosers for `word`, or hide them if there is none."""
        self._word = None
        mates = [] if word is None else som.words_at(*som.positions.loc[word])
        if list(self.node.options) != mates:
            self.node.options, self.node.rows = mates, min(max(len(mates), 2), 4)
        self.node.value = word
        if word is not None and classes is not None:
            self.word_class.value = classes_of([word], classes).fillna(UNCLASSED).iloc[0]
        reveal(self.node, word is not None)
        reveal(self.word_class, word is not None and classes is not None)
        self._word = word

    def _picked(self) -> None:
        if self._word is not None and self.node.value is not None:
            self._pick(self.node.value)

    def _corrected(self) -> None:
        if self._word is not None:
            name = self.word_class.value
            name = name.item() if isinstance(name, np.generic) else name
            self._correct(self._word, None if name == UNCLASSED else name)


def _threshold(corpus: Corpus) -> int:
    """Take the papers' 3, but less if that leaves very few words, and more if very many."""
    counts = corpus.frequencies.to_numpy()
    if len(counts) > LEXICON:
        return max(3, int(counts[LEXICON]))
    return 3 if (counts >= 3).sum() >= min(30, len(counts)) else 1


def _slider(description: str, value: int, least: int, most: int, tooltip: str) -> ui.IntSlider:
    ends = {"min": min(least, value), "max": max(most, value, least + 1)}
    look = {"description": description, "tooltip": tooltip, "layout": FULL}
    return ui.IntSlider(int(value), continuous_update=False, **ends, **look)
