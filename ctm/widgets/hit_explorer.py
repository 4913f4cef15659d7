"""Kohonen's hit diagrams, for any classes or words that the reader chooses."""

from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm import plot
from ctm._util import expect, first_few
from ctm.classes import Classes, classes_of, tag_names
from ctm.corpus import recognize
from ctm.plot.layout.text import brief
from ctm.plot.layout.view import node_at
from ctm.plot.words import Glosses, glossary
from ctm.som import WordMap
from ctm.widgets.board import FULL, Board, quiet, reveal, watch
from ctm.widgets.cards import cell_card, clustering_card
from ctm.widgets.finder import typed_words

MOST_CHOSEN = 12  # More panels than this would be too small to read.
MOST_RINGED = 12
TYPED = "your words"
_HINT = "Ctrl-click (⌘-click on a Mac) to choose several classes. Click a cell to see its words."


def explore_hits(
    som: WordMap, classes: Classes | pd.DataFrame, *, glosses: Glosses | None = None
) -> "HitExplorer":
    """Choose classes or words, and see where they fall on a map and whether they cluster.

    `classes` is a class or tag by word, or a table with a column for each classification. `glosses`
    is as for `ctm.plot.word_map`. For Kohonen's way of placing the words, pass
    ``som.calibrated("dot")``. The widget's `.som` is the map, and `.sets` the words on the screen
    by class.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    return HitExplorer(som, classes, glosses)


class HitExplorer(Board):
    """The widget that `explore_hits` returns."""

    def __init__(
        self, som: WordMap, classes: Classes | pd.DataFrame, glosses: Glosses | None
    ) -> None:
        super().__init__(f"Hit diagrams for {som.corpus}", click=self._click)
        glossary([], glosses)  # Refuses bad glosses now, and not at the first click.
        self.som, self._glosses = som, glosses
        self._words, self._counts = np.array(som.words, object), som.frequencies.to_numpy()
        self._members = _members(som, classes)
        self._shown: dict[str, np.ndarray] = {}
        self._among: list[str] | None = None  # The words that the filter keeps, unless all.

        options = [(f"{name} ({len(rows):,})", name) for name, rows in self._members.items()]
        self.chosen = ui.SelectMultiple(
            description="Classes", options=options, value=[*self._members][:4], rows=6, layout=FULL
        )
        self.typed = ui.Text(description="Words", placeholder="or type some words", layout=FULL)
        self.shade = ui.Dropdown(
            description="Shade",
            options=[("share of the words nearby", "share"), ("count on the node", "count")],
            layout=FULL,
        )
        self.count = ui.Dropdown(
            description="Count",
            options=[("types: each word once", "types"), ("tokens: every use", "tokens")],
            layout=FULL,
        )
        stops = _frequency_stops(self._counts)
        self.frequency = ui.SelectionRangeSlider(
            description="Frequency",
            options=[*((brief(stop), stop) for stop in stops[:-1]), ("max", stops[-1])],
            value=(stops[0], stops[-1]),
            continuous_update=False,
            tooltip="Keep the words that occur this many times",
            layout=FULL,
        )
        self.view = ui.ToggleButtons(options=["Side by side", "Overlaid", "Decision zones"])
        self.shared_scale = ui.Checkbox(description="Shared scale", indent=False, layout=FULL)
        self.balanced = ui.Checkbox(description="As if equally large", indent=False, layout=FULL)
        self.clustering = ui.HTML()
        self.chosen.add_class("ctm-list")
        self.frequency.add_class("ctm-range")
        choosers = [self.chosen, self.typed, self.shade, self.count, self.frequency]
        tools = [self.view, self.shared_scale, self.balanced]
        self._arrange([*choosers, self.problem, self.clustering], tools)
        watch([*choosers, *tools], self._choose)
        self._choose()

    @property
    def sets(self) -> dict[str, list[str]]:
        """The words on the screen, by class."""
        return {name: self._words[rows].tolist() for name, rows in self._shown.items()}

    def _choose(self) -> None:
        rows, unknown = self._typed_rows()
        chosen = {name: self._members[name] for name in self.chosen.value}
        chosen |= {TYPED: rows} if len(rows) else {}
        if len(chosen) > MOST_CHOSEN:
            self._complain(f"At most {MOST_CHOSEN} classes fit. Choose fewer to see them.")
            return
        least, most = self.frequency.value
        kept = (self._counts >= least) & (self._counts <= most)
        chosen = chosen or {"all words": np.arange(len(kept))}
        with self._drawing:
            self._shown = {name: rows[kept[rows]] for name, rows in chosen.items()}
            self._among = None if kept.all() else self._words[kept].tolist()
            self._draw()
        filtered = self._words[rows[~kept[rows]]].tolist()
        absent = {"Not on this map": unknown, "Outside the frequencies": filtered}
        self._complain(". ".join(f"{why}: {first_few(w)}" for why, w in absent.items() if w))
        self.shade.disabled = self.view.value != "Side by side"
        reveal(self.balanced, self.view.value == "Decision zones")
        reveal(self.shared_scale, self.view.value == "Side by side")
        self.clustering.value = clustering_card(self.som, self.sets, self._among)
        self.details.value = quiet(_HINT)

    def _typed_rows(self) -> tuple[np.ndarray, list[str]]:
        """Find the typed words on the map, and list those that are not there."""
        typed = typed_words(self.typed.value)
        rows = self.som.vectors.lookup.rows(typed)
        return np.unique(rows[rows >= 0]), [typed[i] for i in np.flatnonzero(rows < 0)]

    def _figure(self) -> go.Figure:
        tokens = self.count.value == "tokens"
        typed = self.sets.get(TYPED, [])
        ringed = typed if len(typed) <= MOST_RINGED else []
        if self.view.value == "Decision zones":
            # A word in two of the chosen classes counts for the smaller.
            kinds = np.full(len(self._words), None, object)
            for name in sorted(self._shown, key=lambda name: -len(self._shown[name])):
                kinds[self._shown[name]] = name
            # Every chosen set is a category, so that one with no words left shifts no color.
            classes = pd.Series(pd.Categorical(kinds, [*self._shown]), self.som.frequencies.index)
            rule = {"tokens": tokens, "balanced": self.balanced.value}
            zones = plot.zones(self.som, classes, mark=ringed, **rule, **self._size)
            return zones.update_layout(dragmode=False)
        style = {"overlay": self.view.value == "Overlaid", "shared_scale": self.shared_scale.value}
        style |= {"shade": self.shade.value, "among": self._among}
        if ringed and style["overlay"]:
            style["mark"] = ringed
        return plot.hits(self.som, self.sets, tokens=tokens, **style, **self._size)

    def _click(self, x: float, y: float, panel: int, word: int | None) -> None:
        row, col = node_at(self.som.lattice, x, y)
        here = self.som.winners == row * self.som.lattice.cols + col
        names = list(self._shown)
        names = names[panel : panel + 1] + names[:panel] + names[panel + 1 :]
        found = {n: self.som.frequencies.iloc[self._shown[n][here[self._shown[n]]]] for n in names}
        heading = f"Row {row}, column {col}: words and their frequencies"
        self.details.value = cell_card(heading, found, self._glosses)


def _members(som: WordMap, classes: Classes | pd.DataFrame) -> dict[str, np.ndarray]:
    """Find the rows of each class's words, by a readable name, largest first in each column."""
    columns = classes.items() if isinstance(classes, pd.DataFrame) else [("", classes)]
    members: dict[str, np.ndarray] = {}
    for column, mapping in columns:
        labels = classes_of(som.words, mapping)
        present = labels.value_counts().index
        codes, readable = present.get_indexer(labels), _readable(labels)
        for code, label in enumerate(present):
            name, rows = readable[label], np.flatnonzero(codes == code)
            if name in members and not np.array_equal(members[name], rows):
                name = f"{name} · {column}"
            members[name] = rows
    if not members:
        raise ValueError(
            "None of the map's words has a class. Check that the classes are for these words."
        )
    return members


def _readable(labels: pd.Series) -> dict[Any, str]:
    """Name part-of-speech tags in words. A few short labels may only look like tags."""
    tags = labels.dropna().unique()
    tagset = recognize(labels) if len(tags) >= 5 else None
    names = tag_names(tagset) if tagset else {}
    return {tag: f"{names[tag]} [{tag}]" if tag in names else str(tag) for tag in tags}


def _frequency_stops(counts: np.ndarray) -> list[int]:
    """List round numbers from the lowest frequency to the highest."""
    least, most = int(np.floor(counts.min())), int(np.ceil(counts.max()))
    round_numbers = (digit * 10**power for power in range(10) for digit in (1, 2, 5))
    stops = [least, *(n for n in round_numbers if least < n < most)]
    return [*stops, max(most, least + 1)]
