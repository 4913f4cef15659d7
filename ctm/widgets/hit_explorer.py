"""Kohonen's hit diagrams, for any classes or words that the reader chooses."""

from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm import plot
from ctm._util import expect, first_few
from ctm.classes import Classes, classes_of, drawn_classes, tag_names
from ctm.corpus import Corpus, recognize
from ctm.plot.hitmaps import MOST_RINGED
from ctm.plot.layout.view import node_at
from ctm.plot.shades import percent
from ctm.plot.words import Glosses, classes_note, glossary
from ctm.som import WordMap
from ctm.widgets.board import FULL, Board, paragraph, quiet, reveal, watch
from ctm.widgets.cards import REGION, TYPED, cell_card, clustering_card, set_card
from ctm.widgets.controls import FrequencyRange
from ctm.widgets.finder import find_words
from ctm.widgets.naming import Naming, Outline, inside, outlined

MOST_CHOSEN = 12  # More panels than this would be too small to read.
_HINT = (
    "Ctrl-click (⌘-click on a Mac) to choose several classes. Click a cell to see its words, or "
    "select a region to explain it."
)


def explore_hits(
    som: WordMap,
    classes: Classes | pd.DataFrame | None = None,
    *,
    corpus: Corpus | None = None,
    glosses: Glosses | None = None,
) -> "HitExplorer":
    """Choose classes, words or a region, and see where they fall, whether they cluster, and why.

    `classes` is a class or tag by word, or a table with a column for each classification. With the
    `corpus`, a set of your own gets its frames and lines of text. `glosses` is as for
    `ctm.plot.word_map`. For Kohonen's way of placing the words, pass ``som.calibrated("dot")``.

    The widget's `.som` is the map, `.sets` the words on the screen by class, and `.classes` the
    names that you have given or loaded, by word.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    expect(corpus, Corpus | None, "the corpus that the map was made from")
    return HitExplorer(som, classes, corpus, glosses)


class HitExplorer(Board):
    """The widget that `explore_hits` returns."""

    def __init__(
        self,
        som: WordMap,
        classes: Classes | pd.DataFrame | None,
        corpus: Corpus | None,
        glosses: Glosses | None,
    ) -> None:
        super().__init__(f"Hit diagrams for {som.corpus}", click=self._click, select=self._select)
        self.som, self._corpus = som, corpus
        self._glosses = None if glosses is None else glossary(som.words, glosses)
        self._words, self._counts = np.array(som.words, object), som.frequencies.to_numpy()
        self._members = self._given = {} if classes is None else _members(som, classes)
        if classes is not None and not self._given:
            raise ValueError(
                "None of the map's words has a class. Check that the classes are for these words."
            )
        self._drawn = drawn_classes(classes)
        self._shown: dict[str, np.ndarray] = {}
        self._kept = np.ones(len(self._words), bool)
        self._region: Outline = []

        self.chosen = ui.SelectMultiple(description="Classes", rows=5, layout=FULL)
        self._offer([*self._members][:4])
        self.typed = ui.Text(description="Words", placeholder="or type some words", layout=FULL)
        shades = [("share of the words nearby", "share"), ("count on the node", "count")]
        self.shade = ui.Dropdown(description="Shade", options=shades, layout=FULL)
        counts = [("types: each word once", "types"), ("tokens: every use", "tokens")]
        self.count = ui.Dropdown(description="Count", options=counts, layout=FULL)
        self.frequency = FrequencyRange(self._counts, self._choose, self._complain)
        self.view = ui.ToggleButtons(options=["Side by side", "Overlaid", "Decision zones"])
        self.shared_scale = ui.Checkbox(description="Shared scale", indent=False, layout=FULL)
        self.balanced = ui.Checkbox(description="As if equally large", indent=False, layout=FULL)
        self.clustering = ui.HTML()
        self.naming = Naming(None, som.vectors, self._renamed)
        for counting in (self.count, self.frequency.row):
            reveal(counting, som.vectors.have_frequencies)
        self.chosen.add_class("ctm-list")
        choosers = [self.chosen, self.typed, self.shade, self.count]
        tools = [self.view, self.shared_scale, self.balanced]
        side = [*choosers, self.frequency.row, self.problem, self.naming.panel, self.clustering]
        self._arrange(side, tools)
        watch([self.chosen, self.typed], self._choose)
        watch([self.shade, self.count, *tools], self._draw)
        self._choose()

    @property
    def sets(self) -> dict[str, list[str]]:
        """The words on the screen, by class."""
        return {name: self._words[rows].tolist() for name, rows in self._shown.items()}

    @property
    def classes(self) -> pd.Series | None:
        """The names that were given or loaded here, by word."""
        return None if self.naming.classes is None else self.naming.classes.copy()

    @property
    def _among(self) -> list[str] | None:
        """The words that the filter keeps, unless it keeps all."""
        return None if self._kept.all() else self._words[self._kept].tolist()

    def _offer(self, chosen: list[str]) -> None:
        sizes = [(f"{name} ({len(rows):,})", name) for name, rows in self._members.items()]
        self.chosen.options, self.chosen.value = sizes, chosen
        reveal(self.chosen, bool(sizes))

    def _renamed(self) -> None:
        """List the reader's names first, and show those that are new or have changed."""
        before, named = self._members, _members(self.som, self.naming.classes)
        given = {n + " · given" * (n in named): rows for n, rows in self._given.items()}
        self._members = named | given
        new = [
            name for name, rows in named.items() if not np.array_equal(before.get(name, []), rows)
        ]
        still = [name for name in self.chosen.value if name in self._members and name not in new]
        self._offer([*new, *still][:MOST_CHOSEN])
        self.typed.value = ""
        self._choose()

    def _choose(self) -> None:
        found, unknown = find_words(self.typed.value, self.som.vectors, self._glosses)
        typed = np.unique(self.som.vectors.rows(found))
        chosen = {name: self._members[name] for name in self.chosen.value}
        chosen |= {TYPED: typed} if found else {}
        if len(chosen) > MOST_CHOSEN:
            self._complain(f"At most {MOST_CHOSEN} classes fit. Choose fewer to see them.")
            return
        least, most = self.frequency.value
        self._kept = kept = (self._counts >= least) & (self._counts <= most)
        chosen = chosen or {"all words": np.arange(len(kept))}
        self._shown = {name: rows[kept[rows]] for name, rows in chosen.items()}
        filtered = self._words[typed[~kept[typed]]].tolist()
        absent = {"Not on this map": unknown, "Outside the frequencies": filtered}
        self._complain(". ".join(f"{why}: {first_few(w)}" for why, w in absent.items() if w))
        self._explain(self.sets.get(TYPED, []), [], quiet(_HINT))

    def _select(self, points: Outline, panel: int) -> None:
        here = inside(self.som.lattice.xy, points)[self.som.winners] & self._kept
        parts = (
            f"{n} {percent(here[r].sum() / max(1, here.sum()))}" for n, r in self._shown.items()
        )
        makeup = paragraph("In this region:", ", ".join(parts))
        words = self._words[here].tolist()
        self._explain(words, points, quiet("This region has no words."), makeup)

    def _explain(self, words: list[str], region: Outline, otherwise: str, first: str = "") -> None:
        """Draw and test the sets, and tell about the `words` that were typed or selected."""
        self._region = region
        sets = self.sets | ({REGION: words} if region and words else {})
        drawn = {REGION, *self._drawn, *drawn_classes(self.naming.classes)}
        self.clustering.value = clustering_card(self.som, sets, self._among, drawn)
        self._draw()  # After the tests, so that no picture stands beside another's numbers.
        card = words and set_card(self.som, words, self._corpus, self._glosses)
        self.details.value = first + card if card else otherwise
        self.naming.offer(words, bool(region))

    def _figure(self) -> go.Figure:
        view, typed, (least, most) = self.view.value, self.sets.get(TYPED, []), self.frequency.value
        self.shade.disabled = view == "Overlaid"
        reveal(self.shared_scale, view == "Side by side")
        reveal(self.balanced, view == "Decision zones")
        style = {"tokens": self.count.value == "tokens", "glosses": self._glosses, **self._size}
        only = f"Only words seen {least:,} to {most:,} times are counted. " * (not self._kept.all())
        style["note"] = only + classes_note(self.naming.classes)
        if typed and view != "Side by side":
            style["mark"] = typed[:MOST_RINGED]
        if view == "Decision zones":
            style |= {"balanced": self.balanced.value, "smooth": int(self.shade.value == "share")}
            zones = plot.zones(self.som, self._kinds(), **style)
            return outlined(zones.update_layout(dragmode=False), self._region)
        style |= {"overlay": view == "Overlaid", "shared_scale": self.shared_scale.value}
        hits = plot.hits(self.som, self.sets, shade=self.shade.value, among=self._among, **style)
        return outlined(hits, self._region)

    def _kinds(self) -> pd.Series:
        """Class each word by its smallest set. One that is left with none still keeps its color."""
        kinds = np.full(len(self._words), None, object)
        for name in sorted(self._shown, key=lambda name: -len(self._shown[name])):
            kinds[self._shown[name]] = name
        return pd.Series(pd.Categorical(kinds, [*self._shown]), self.som.frequencies.index)

    def _click(self, x: float, y: float, panel: int, word: int | None) -> None:
        row, col = node_at(self.som.lattice, x, y)
        if word is not None:
            row, col = self.som.positions.iloc[word]
        here = self.som.winners == row * self.som.lattice.cols + col
        names = list(self._shown)
        names = names[panel : panel + 1] + names[:panel] + names[panel + 1 :]
        found = {n: self.som.frequencies.iloc[self._shown[n][here[self._shown[n]]]] for n in names}
        counts = self.som.vectors.have_frequencies
        heading = f"Row {row}, column {col}: words" + " and their frequencies" * counts
        self.details.value = cell_card(heading, found, self._glosses, counts)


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
    return members


def _readable(labels: pd.Series) -> dict[Any, str]:
    """Name part-of-speech tags in words. A few short labels may only look like tags."""
    tags = labels.dropna().unique()
    tagset = recognize(labels) if len(tags) >= 5 else None
    names = tag_names(tagset) if tagset else {}
    return {tag: f"{names[tag]} [{tag}]" if tag in names else str(tag) for tag in tags}
