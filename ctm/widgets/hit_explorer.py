"""Kohonen's hit diagrams, for any classes or words that the reader chooses."""

from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd

from ctm._util import expect
from ctm.classes import Classes, drawn_classes
from ctm.corpus import Corpus
from ctm.plot.hitmaps import MOST_RINGED
from ctm.plot.words import Glosses, classes_note, glossary
from ctm.som import A_MAP, Map, OccurrenceMap, WordMap
from ctm.widgets.board import FULL, reveal, watch
from ctm.widgets.cards import REGION, TYPED, cell_card, set_card
from ctm.widgets.finder import find_words
from ctm.widgets.hit_board import MOST_CHOSEN, HitBoard, Sets, members
from ctm.widgets.naming import Naming
from ctm.widgets.occurrence_explorer import OccurrenceExplorer

_HINT = (
    "Ctrl-click (⌘-click on a Mac) to choose several classes. Click a cell to see its words, or "
    "select a region to explain it."
)


def explore_hits(
    som: WordMap | OccurrenceMap,
    classes: Classes | pd.DataFrame | None = None,
    *,
    corpus: Corpus | None = None,
    glosses: Glosses | None = None,
) -> HitBoard:
    """Choose classes, words or a region, and see where they fall, whether they cluster, and why.

    `classes` is a class or tag by word, or a table with a column for each classification. With the
    `corpus`, a set of your own gets its frames and lines of text. `glosses` is as for
    `ctm.plot.word_map`. For Kohonen's way of placing the words, pass ``som.calibrated("dot")``.

    The widget's `.som` is the map, `.sets` the words on the screen by class, and `.classes` the
    names that you have given or loaded, by word.

    A map of occurrences brings its own corpus, with its tags, roles and speakers. A click then
    shows the lines that fell on a cell, `.sets` holds positions, and there is no `.classes`.
    """
    expect(som, Map, A_MAP)
    expect(corpus, Corpus | None, "the corpus that the map was made from")
    if isinstance(som, OccurrenceMap):
        return OccurrenceExplorer(som.of(corpus) if corpus else som, classes, glosses)
    return HitExplorer(som, classes, corpus, glosses)


class HitExplorer(HitBoard):
    """The widget that `explore_hits` returns for a map of words."""

    som: WordMap

    def __init__(
        self,
        som: WordMap,
        classes: Classes | pd.DataFrame | None,
        corpus: Corpus | None,
        glosses: Glosses | None,
    ) -> None:
        glosses = None if glosses is None else glossary(som.words, glosses)
        super().__init__(som, som.frequencies.to_numpy(), glosses)
        self._corpus = corpus
        self._members = self._given = {} if classes is None else _members(som, classes)
        if classes is not None and not self._given:
            raise ValueError(
                "None of the map's words has a class. Check that the classes are for these words."
            )
        self._drawn = drawn_classes(classes)
        self._offer([*self._members][:4])
        counts = [("types: each word once", "types"), ("tokens: every use", "tokens")]
        self.count = ui.Dropdown(description="Count", options=counts, layout=FULL)
        self.naming = Naming(None, som.vectors, self._renamed)
        for counting in (self.count, self.frequency.row):
            reveal(counting, som.vectors.have_frequencies)
        choosers = [self.chosen, self.typed, self.shade, self.count, self.frequency.row]
        self._arrange([*choosers, self.problem, self.naming.panel, self.clustering], self._tools)
        watch([self.chosen, self.typed], self._choose)
        watch([self.count], self._draw)
        self._choose()

    @property
    def classes(self) -> pd.Series | None:
        """The names that were given or loaded here, by word."""
        return None if self.naming.classes is None else self.naming.classes.copy()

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
        found, unknown = find_words(self.typed.value, self.som.vectors.lookup, self._glosses)
        typed, everything = np.unique(self.som.rows(found)), self.som.rows(None)
        chosen = {name: self._members[name] for name in self.chosen.value}
        chosen |= {TYPED: typed} if found else {}
        self._show(chosen or {"all words": everything}, everything >= 0, typed, unknown, _HINT)

    def _about(self, rows: np.ndarray, region: bool) -> str:
        words = self.som.index[rows].tolist()
        self.naming.offer(words, region)
        return set_card(self.som, words, self._corpus, self._glosses) if words else ""

    def _cell_card(self, place: str, sets: Sets, here: np.ndarray) -> str:
        counts = self.som.vectors.have_frequencies
        found = {name: self.som.frequencies.iloc[rows] for name, rows in sets.items()}
        heading = f"{place}: words" + " and their frequencies" * counts
        return cell_card(heading, found, self._glosses, counts)

    def _testing(self) -> dict[str, Any]:
        return {"drawn": {REGION, *self._drawn, *drawn_classes(self.naming.classes)}}

    def _style(self) -> dict[str, Any]:
        style = {"tokens": self.count.value == "tokens", "note": classes_note(self.naming.classes)}
        if TYPED in self._shown and self.view.value != "Side by side":
            style["mark"] = self.som.index[self._shown[TYPED][:MOST_RINGED]]
        return style


def _members(som: WordMap, classes: Classes | pd.DataFrame) -> Sets:
    """Find the rows of each class's words, by a readable name, largest first in each column."""
    columns = classes.items() if isinstance(classes, pd.DataFrame) else [("", classes)]
    found: Sets = {}
    for column, mapping in columns:
        for name, rows in members(som.labels(mapping)).items():
            taken = name in found and not np.array_equal(found[name], rows)
            found[f"{name} · {column}" if taken else name] = rows
    return found
