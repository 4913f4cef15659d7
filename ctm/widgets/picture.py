"""What the explorer shows of a map. The same settings draw the figure and write its code."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ctm import plot
from ctm._util import call
from ctm.analysis import clusters
from ctm.classes import words_by_class
from ctm.plot.hitmaps import MOST_RINGED, MOST_SETS
from ctm.plot.layout.view import Bounds
from ctm.plot.words import Glosses, classes_note
from ctm.recipe.code import CLASSES, GLOSSES, MAP, loading_glosses
from ctm.som import WordMap

BACKGROUNDS = {"Words": None, "Class regions": "classes", "U-matrix": "umatrix"}
HITS = "Hits"


@dataclass(frozen=True)
class Picture:
    """A map with its classes and glosses, seen in one `view`, with some words marked."""

    som: WordMap
    classes: pd.Series | None
    glosses: Glosses | None
    view: str
    english: bool
    marked: list[str]
    bounds: Bounds | None
    size: dict[str, int]

    def figure(self) -> go.Figure:
        """Draw the picture."""
        if self.view == HITS:
            return plot.hits(self.som, self._sets(), glosses=self.glosses, **self._options())
        return plot.word_map(self.som, self.classes, glosses=self.glosses, **self._options())

    def code(self) -> list[str]:
        """List the lines that draw it, after those that make the map and the classes."""
        lines, arguments = [], [MAP]
        if self.view != HITS:
            arguments += [CLASSES] * (self.classes is not None)
            arguments += ["background=None"] * (BACKGROUNDS[self.view] is None)
        elif self._sets():
            classes = f"ctm.clusters({MAP})" if self.classes is None else CLASSES
            arguments.append(f"ctm.classes.words_by_class({MAP}.words, {classes})")
        if self.glosses is not None:
            lines += loading_glosses(self.som.words, self.glosses)
            arguments.append(f"glosses={GLOSSES}")
        function = "ctm.plot.hits" if self.view == HITS else "ctm.plot.word_map"
        return [*lines, call(function, *arguments, **self._options())]

    def _sets(self) -> dict[Any, list[str]] | None:
        """Sort the words by class, unless there are too many classes to tell apart."""
        classes = clusters(self.som) if self.classes is None else self.classes
        sets = words_by_class(self.som.words, classes)
        return sets if len(sets) < MOST_SETS else None

    def _options(self) -> dict[str, Any]:
        if self.view == HITS:
            note = classes_note(self.classes, self.som.words)
            return {"overlay": True, "mark": self.marked[:MOST_RINGED], "note": note, **self.size}
        options = {"background": BACKGROUNDS[self.view], "mark": self.marked or None}
        english = {"labels": "english"} if self.english and self.glosses is not None else {}
        return {**options, **english, "bounds": self.bounds, **self.size}
