"""The explorers' controls: those that make a map, those for a word, and a range of frequency."""

import re
from collections.abc import Callable
from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd

from ctm._util import counted
from ctm.classes import UNCLASSED, classes_of
from ctm.corpus import Corpus
from ctm.plot import class_colors
from ctm.recipe import Recipe, plan
from ctm.som import WordMap
from ctm.vectors import WordVectors
from ctm.widgets.board import FULL, quiet, reveal, watch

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
        self.spelling = ui.Checkbox(given["spelling"], description="Spelling", layout=FULL)
        self.spelling.tooltip = "With spectral vectors, words spelled alike inform one another"
        self.spelling.disabled = vectors != "spectral"
        start = first.training.radius[0]
        ends = {"min": min(0.5, start), "max": max(50, start), "step": 0.1, "readout_format": ".1f"}
        self.radius = ui.FloatSlider(start, description="Radius", continuous_update=False, **ends)
        self.radius.tooltip, self.radius.layout = "The neighborhood's first radius, in nodes", FULL
        self._shown_radius, self._last_radius = first.training.radius
        self.kept = ui.HTML()
        always = [self.words, self.rows, self.cols, self.epochs, self.radius, self.seed]
        with_method = [self.min_count, self.kept, *always, self.vectors, self.spelling]
        self.all = with_method if first.method else always

    def watch(self, action: Callable[[], None]) -> None:
        """Call `action` once for each change that the reader makes."""

        def resized() -> None:
            training = self.recipe().training
            assert training
            self._shown_radius = training.radius[0]
            self.radius.max = max(self.radius.max, self._shown_radius)
            self.radius.value = self._shown_radius

        def moved() -> None:
            if (first := self.radius.value) != self._shown_radius:
                self._radius = first, min(first, self._last_radius)
                self._shown_radius, self._first_size = first, self.rows.value + self.cols.value
                action()

        def switched() -> None:
            self.spelling.disabled = self.vectors.value != "spectral"
            if self.spelling.value:
                self.spelling.value = False  # This calls the action.
            else:
                action()

        watch([self.radius], moved)
        watch([self.vectors], switched)
        plain = set(self.all) - {self.radius, self.vectors, self.kept}
        watch(plain, action)
        watch([self.rows, self.cols], resized)

    def count(self, vectors: WordVectors) -> None:
        """Say how many words the threshold keeps."""
        self.kept.value = quiet(f"It keeps {counted(len(vectors), 'word')}.")

    def recipe(self, seed: int | None = None) -> Recipe:
        """Give the recipe for the settings as they stand, or with another seed."""
        shape, radius = (self.rows.value, self.cols.value), self._radius
        if radius and radius[0] != radius[1] and sum(shape) != self._first_size:
            first, last = radius  # The first stays in proportion to rows plus columns.
            radius = max(last, round(first * sum(shape) / self._first_size, 1)), last
        names = ["vectors", "spelling", "min_count", "words", "epochs", "seed"]
        settings = {name: getattr(self, name).value for name in names}
        settings |= {} if seed is None else {"seed": seed}
        return plan(self.source, shape=shape, radius=radius, **settings)


class WordControls:
    """Choosers for another word on a node, which calls `pick`, and for its class: `correct`."""

    def __init__(
        self, pick: Callable[[str], None], correct: Callable[[dict[str, Any]], None]
    ) -> None:
        self._names: dict[str, Any] = {}  # A class stays on offer after its last word has left it.
        self.node = ui.Select(description="This node", rows=2, layout=FULL)
        self.word_class = ui.Dropdown(description="Its class", layout=FULL)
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
            self._names |= {str(name): name for name in classes.dropna().unique().tolist()}
            names = class_colors([*self._names.values(), UNCLASSED])
            self.word_class.options = [(str(name), name) for name in names]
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
            self._correct({self._word: None if name == UNCLASSED else name})


class FrequencyRange:
    """A `slider` over round frequencies, and a box of `text` for any others. Both ends count."""

    def __init__(
        self, counts: np.ndarray, changed: Callable[[], None], complain: Callable[[str], None]
    ) -> None:
        least, most = int(np.floor(counts.min())), int(np.ceil(counts.max()))
        rounded = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
        stops = [least, *(n for n in rounded if least < n < most), max(most, least + 1)]
        self.value = self._ends = least, stops[-1]
        self._stops, self._changed, self._complain = np.array(stops), changed, complain
        self.slider = ui.SelectionRangeSlider(
            options=stops,
            value=self.value,
            description="Frequency",
            tooltip="Keep the words that occur this many times",
            readout=False,
            continuous_update=False,
            layout={"flex": "1", "width": "auto"},
        )
        self.text = ui.Text(self._written(self.value), continuous_update=False)
        self.text.layout.width = "84px"
        self.row = ui.HBox([self.slider, self.text])
        watch([self.slider], self._slid)
        watch([self.text], self._typed)

    def _written(self, value: tuple[int, int]) -> str:
        return f"{value[0]}–{'max' if value[1] >= self._ends[1] else value[1]}"

    def _nearest_stops(self) -> tuple[int, ...]:
        return tuple(int(self._stops[np.abs(self._stops - end).argmin()]) for end in self.value)

    def _slid(self) -> None:
        moved = zip(self.slider.value, self._nearest_stops(), self.value, strict=True)
        least, most = sorted(old if new == stop else new for new, stop, old in moved)
        self.text.value = self._written((least, most))

    def _typed(self) -> None:
        plain = re.sub(r"(?<=\d)[,.' ](?=\d{3}\b)", "", self.text.value.lower())
        typed = re.fullmatch(r"\s*(\d{0,12})\s*(?:(?:[-–—+]|to)\s*(?:(\d{1,12})|max)?)?\s*", plain)
        if not typed:
            self._complain("Type a range of frequency, such as 10-100, or 10 for ten and more.")
            return
        least = int(typed[1] or self._ends[0])
        most = int(typed[2] or max(least, self._ends[1]))
        before, self.value = self.value, (min(least, most), max(least, most))
        self.slider.value, self.text.value = self._nearest_stops(), self._written(self.value)
        if self.value != before:
            self._changed()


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
