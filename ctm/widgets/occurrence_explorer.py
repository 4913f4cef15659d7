"""Where the occurrences of a word, a tag, a role or a speaker fall, and their lines of text."""

from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd

from ctm._util import data_table, some_names
from ctm.classes import Classes
from ctm.plot.words import Glosses, glossary
from ctm.som import OccurrenceMap
from ctm.widgets.board import FULL, reveal, watch
from ctm.widgets.cards import REGION, occurrences_card
from ctm.widgets.finder import find_words
from ctm.widgets.hit_board import MOST_CHOSEN, HitBoard, Sets, members

MOST_VALUES = 200  # Of a column that is offered as a classification.
EACH_WORD = "word"
_HINT = (
    "Type a word to see its own uses. Ctrl-click (⌘-click on a Mac) to choose several classes. "
    "Click a cell, or select a region, to read its lines."
)


class OccurrenceExplorer(HitBoard):
    """The widget that `explore_hits` returns for a map of occurrences."""

    som: OccurrenceMap

    def __init__(
        self,
        som: OccurrenceMap,
        classes: Classes | pd.DataFrame | None,
        glosses: Glosses | None,
    ) -> None:
        text = som.text
        glosses = None if glosses is None else glossary(text.types.tolist(), glosses)
        # A share would color cells that have no line to read.
        super().__init__(som, text.type_counts[som.types], glosses, shade="count")
        self._classifications = _classifications(som, classes)
        self._by: dict[str, Sets] = {}
        self._words: list[str] = []
        self._offering = False

        options = [*self._classifications, EACH_WORD]
        self.by = ui.Dropdown(description="Sort by", options=options, layout=FULL)
        self.typed.placeholder, self.typed.continuous_update = "all; or type some, and Enter", False
        self.same_words = ui.Checkbox(
            description="Test against the same words", indent=False, layout=FULL
        )
        self.zoom = ui.Checkbox(True, description="Zoom in", indent=False, layout=FULL)
        choosers = [self.typed, self.by, self.chosen, self.shade, self.frequency.row]
        self._arrange(
            [*choosers, self.problem, self.same_words, self.clustering], [*self._tools, self.zoom]
        )
        watch([self.typed, self.by], self._relist)
        watch([self.chosen, self.same_words], self._choose)
        watch([self.zoom], self._draw)
        self._relist()

    def _relist(self) -> None:
        """List the classes that the typed words have, and choose the largest."""
        text, by = self.som.text, self.by.value
        found, self._unknown = find_words(self.typed.value, text.lookup, self._glosses)
        self._words = [word for word in found if text.is_word[text.lookup.exact[word]]]
        self._unknown += [word for word in found if word not in self._words]
        self._within = np.zeros(len(self._kept), bool)
        self._within[self.som.rows(self._words or None)] = True
        if by == EACH_WORD:
            words = self._words or text.frequencies.index[:50].tolist()
            classes = {word: self.som.rows(word) for word in words}
        else:
            classes = {name: rows[self._within[rows]] for name, rows in self._sorted_by(by).items()}
            if by in text.segments:  # Those with no age, say, are from other texts altogether.
                self._within &= self.som.labels(by).notna().to_numpy()
        ranked = sorted(classes.items(), key=lambda pair: -len(pair[1]))
        self._members = {name: rows for name, rows in ranked if len(rows)}
        reveal(self.same_words, by != EACH_WORD)
        self._offering = True
        try:
            self._offer([*self._members][:4])
        finally:
            self._offering = False
        self._choose()

    def _sorted_by(self, by: str) -> Sets:
        if by not in self._by:
            labels = self.som.labels(self._classifications[by])
            if labels.nunique() > MOST_VALUES:
                raise ValueError(f"There are over {MOST_VALUES} classes by {by}. Merge some.")
            self._by[by] = members(labels, data_table("roles") if by == "role" else None)
        return self._by[by]

    def _choose(self) -> None:
        if self._offering:
            return
        chosen = {name: self._members[name] for name in self.chosen.value}
        rows = np.flatnonzero(self._within)
        chosen = chosen or {some_names(self._words) or "all words": rows}
        among = self._within | (self.by.value == EACH_WORD)  # Words are set against all others.
        self._show(chosen, among, rows if self._words else rows[:0], self._unknown, _HINT)

    def _about(self, rows: np.ndarray, region: bool) -> str:
        return occurrences_card(self.som, {"": rows}, self._glosses) if len(rows) else ""

    def _cell_card(self, place: str, sets: Sets, here: np.ndarray) -> str:
        sets = sets if any(map(len, sets.values())) else {"Other occurrences": here}
        return occurrences_card(self.som, sets, self._glosses, place)

    def _testing(self) -> dict[str, Any]:
        same_words = self.same_words.value and self.by.value != EACH_WORD
        return {"drawn": {REGION}, "same_words": same_words}

    def _style(self) -> dict[str, Any]:
        only = f"Only occurrences of {some_names([f'‘{word}’' for word in self._words], 8)}."
        only *= bool(self._words) and self.by.value != EACH_WORD
        column = self.som.text.segments.get(self.by.value)
        if column is not None and column.isna().any():
            only += f" Those with no {column.name} are left out."
        zoomable = bool(self._words) and self.view.value != "Decision zones"
        reveal(self.zoom, zoomable)
        return {"note": only.strip()} | ({"zoom": self.zoom.value} if zoomable else {})


def _classifications(som: OccurrenceMap, classes: Classes | pd.DataFrame | None) -> dict[str, Any]:
    """Name the ways to sort: the reader's own, then the corpus's tags, roles and other columns."""
    found: dict[str, Any] = {}
    if isinstance(classes, pd.DataFrame):
        found = dict(classes.items())
    elif classes is not None:
        found = {classes if isinstance(classes, str) else "your classes": classes}
    if found and not any(som.labels(each).count() for each in found.values()):
        raise ValueError("No occurrence has a class. Check that the classes are for this corpus.")
    for name in som.text.forms.filter(["tag", "role"]):
        found.setdefault(name, name)
    for name, column in som.text.segments.drop(columns="length").items():
        if pd.api.types.is_float_dtype(column) and column.nunique() > MOST_CHOSEN:
            quarters = pd.qcut(column, 4, precision=1, duplicates="drop").cat
            found.setdefault(
                name, quarters.rename_categories(lambda q: f"{q.left:g} to {q.right:g}")
            )
        elif 1 < column.nunique() <= MOST_VALUES:
            found.setdefault(name, name)
    return found
