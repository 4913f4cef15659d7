"""Keep only some speakers, documents or values of another column, from those that were found."""

from collections.abc import Callable
from math import floor
from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd

from ctm._util import counted
from ctm.corpus import Corpus
from ctm.widgets.board import button, reveal, watch
from ctm.widgets.choices import Choices
from ctm.widgets.panel import Chips, row

MOST_VALUES = 2000  # A column with more is not offered, unless they are numbers.
MOST_NUMBERS = 12  # A column with more gets a range.
_UNCHOSEN = object()  # A dropdown whose value is None goes blank.


class Narrowing:
    """Edits the `values` and `ranges` of `choices`, and calls `changed` after each edit."""

    def __init__(self, choices: Choices, changed: Callable[[], None]) -> None:
        self._choices, self._changed = choices, changed
        self._segments = pd.DataFrame()
        self._words = pd.Series()
        self.column, self.value = ui.Dropdown(), ui.Dropdown()
        self.range = ui.IntRangeSlider(tooltip="From the first number to under the second")
        self.keep = button("Keep", self._ranged)
        self.chips = Chips(self._drop)
        self.row = row("Keep only", self.column, self.value, self.range, self.keep, self.chips)
        watch([self.column], self._offer_values)
        watch([self.value], self._picked)

    def offer(self, corpus: Corpus | None) -> None:
        """Offer the columns of `corpus` that tell some segments from others."""
        self._segments = pd.DataFrame()
        if corpus is not None:
            self._segments = corpus.segments.drop(columns="length")
            is_word = corpus.is_word[corpus.type_codes()]
            self._words = pd.Series(np.add.reduceat(is_word, corpus.bounds[:-1], dtype=np.int32))
        useful = [
            name
            for name, column in self._segments.items()
            if (n := column.nunique()) > 1 and (n <= MOST_VALUES or _is_ranged(column))
        ]
        self.column.index = None
        self.column.options = sorted(useful, key=lambda name: name != "speaker")
        self.column.index = 0 if useful else None
        self._list()

    def narrowed(self, corpus: Corpus) -> Corpus:
        """Apply the choices to `corpus`."""
        wanted: dict[str, Any] = {name: tuple(ends) for name, ends in self._choices.ranges.items()}
        for name, values in self._choices.values.items():
            wanted[name + "s" * (name in ("speaker", "document"))] = list(values)
        try:
            return corpus.select(**wanted) if wanted else corpus
        except ValueError:
            raise ValueError(
                "These texts do not have all that is under Keep only. Remove a choice there."
            ) from None

    def _offer_values(self) -> None:
        column = self._segments.get(self.column.value)
        ranged = column is not None and _is_ranged(column)
        self.value.index = None
        if column is not None and ranged:
            ends = floor(column.min()), floor(column.max()) + 1
            with self.range.hold_trait_notifications():
                self.range.min, self.range.max = self.range.value = ends
        elif column is not None:
            sizes = self._words.groupby(column, observed=True).sum().items()
            options = [(f"{value} ({counted(n, 'word')})", value) for value, n in sizes]
            self.value.options = [("choose…", _UNCHOSEN), *options]
            self.value.index = 0
        reveal(self.column, column is not None)
        reveal(self.value, column is not None and not ranged)
        reveal(self.range, ranged)
        reveal(self.keep, ranged)

    def _picked(self) -> None:
        if (value := self.value.value) not in (None, _UNCHOSEN):
            self.value.index = 0
            kept = self._choices.values.setdefault(self.column.value, [])
            kept += [value] * (value not in kept)
            self._edited()

    def _ranged(self) -> None:
        self._choices.ranges[self.column.value] = list(self.range.value)
        self._edited()

    def _drop(self, choice: tuple[str, Any]) -> None:
        name, value = choice
        if value is None:
            del self._choices.ranges[name]
        elif len(self._choices.values[name]) > 1:
            self._choices.values[name].remove(value)
        else:
            del self._choices.values[name]
        self._edited()

    def _edited(self) -> None:
        self._list()
        self._changed()

    def _list(self) -> None:
        values, ranges = self._choices.values.items(), self._choices.ranges.items()
        chips = {f"{name}: {each}": (name, each) for name, kept in values for each in kept}
        chips |= {f"{name}: {low} to under {high}": (name, None) for name, (low, high) in ranges}
        self.chips.show(chips)
        reveal(self.row, bool(chips or self.column.options))


def _is_ranged(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and column.nunique() > MOST_NUMBERS
