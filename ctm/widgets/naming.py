"""Pick out a set of words, give it a name, and keep the names in a class file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm._util import counted
from ctm.classes import corrected, with_source
from ctm.corpus import Corpus
from ctm.formats import export
from ctm.plot.colors import INK
from ctm.readers import read_classes
from ctm.readers.wordlists import class_name
from ctm.vectors import WordVectors
from ctm.widgets.board import FULL, button, quiet, reveal

Outline = Sequence[Sequence[float]]

_FAULTS = ValueError, OSError, RuntimeError  # The last is for a ~ with no such user.


def inside(points: np.ndarray, outline: Outline) -> np.ndarray:
    """Mark the points from which a ray to the right crosses `outline` an odd number of times."""
    (x, y), odd = points.T, np.zeros(len(points), bool)
    for (x1, y1), (x2, y2) in zip(outline, [*outline[1:], *outline[:1]], strict=True):
        if y1 != y2:
            odd ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return odd


def outlined(figure: go.Figure, outline: Outline) -> go.Figure:
    """Draw a selected region, if there is one, on each panel of `figure`."""
    if not outline:
        return figure
    path = "M" + "L".join(f"{x:.2f},{y:.2f}" for x, y in outline) + "Z"
    style = {"type": "path", "path": path, "line": {"color": INK, "width": 1.5, "dash": "dot"}}
    panels = [axis.plotly_name.removeprefix("xaxis") for axis in figure.select_xaxes()]
    shapes = [style | {"xref": f"x{panel}", "yref": f"y{panel}"} for panel in panels]
    return figure.update_layout(shapes=shapes)


class Naming:
    """Holds a reader's `classes`, and calls `changed` after each change to them.

    Words in a file are spelled as in `source`.
    """

    def __init__(
        self, classes: pd.Series | None, source: Corpus | WordVectors, changed: Callable[[], None]
    ) -> None:
        self.classes = classes
        self._source, self._changed, self._unsaved = source, changed, False
        self._words: list[str] = []
        self._by_mouse = False

        wide = {"flex": "1", "width": "auto", "min_width": "0"}
        self.name = ui.Text(placeholder="a name for these words", layout=wide)
        self.name.on_msg(lambda *_: self.give_name())  # The only message is that of Enter.
        self.file = ui.Text("classes.csv", tooltip="A file of words and classes", layout=wide)
        self.status = ui.HTML()
        self._naming = ui.HBox([self.name, button("Name them", self.give_name)])
        filing = ui.HBox([self.file, button("Save", self.save), button("Load", self.load)])
        self.panel = ui.VBox([self._naming, filing, self.status], layout=FULL)
        self.offer([])

    def offer(self, words: Sequence[str], by_mouse: bool = False) -> None:
        """Let the reader name `words`."""
        self._words, self._by_mouse = list(words), by_mouse
        reveal(self._naming, bool(words))
        self._say("")

    def correct(self, corrections: dict[str, object], drawn: Sequence[str] = ()) -> None:
        """Give some words another class."""
        classes = self.classes
        if classes is None:
            classes = with_source(pd.Series(dtype=object), "our own names for sets", "{}")
        self._adopt(corrected(classes, corrections, drawn))
        self._unsaved = True

    def give_name(self) -> None:
        """Put the offered words in a class: one that has this name, or else a new one."""
        words, name = self._words, class_name(self.name.value)
        if name is None or class_name(name) is None:
            self._say("Type a name first. A class file would read NA and the like as none.")
            return
        there = [] if self.classes is None else self.classes.dropna().unique().tolist()
        kind = next((each for each in there if class_name(str(each)) == name), name)
        try:
            self.correct(dict.fromkeys(words, kind), [str(kind)] * self._by_mouse)
        except ValueError as error:
            self._say(str(error))
            return
        self.name.value = ""
        self._say(f"{kind}: {counted(len(words), 'word')}. Save keeps your names.")

    def save(self) -> None:
        """Write the classes to a new file, so that none is ever replaced."""
        try:
            self._say(f"Saved as {self._write()}.")
        except _FAULTS as error:
            self._say(str(error))

    def load(self) -> None:
        """Take the classes of the named file in place of these, saving any changes first."""
        typed, kept = self.file.value, ""
        try:
            classes = read_classes(typed, self._source)
            matched = int((self._source.lookup.rows(classes.index.tolist()) >= 0).sum())
            if not matched:
                raise ValueError(f"{typed} has none of your words, and was not loaded.")
            kept = f" Your unsaved changes are in {self._write()}." if self._unsaved else ""
            self._adopt(classes)
            self._say(f"Loaded the classes of {counted(matched, 'word')} of yours.{kept}")
        except _FAULTS as error:
            self._say(f"{error}{kept}")
        self.file.value = typed

    def _adopt(self, classes: pd.Series) -> None:
        """Change to `classes`, unless they cannot be drawn."""
        before, self.classes = self.classes, classes
        try:
            self._changed()
        except ValueError:
            self.classes = before
            self._changed()
            raise

    def _write(self) -> Path:
        if self.classes is None:
            raise ValueError("There are no names to save. Select or type words, and name them.")
        path = Path(f"{self.file.value.strip().removesuffix('.csv') or 'classes'}.csv").expanduser()
        stem, _, last = path.stem.rpartition("-")
        stem, number = stem if stem and last.isdecimal() and len(last) < 3 else path.stem, 1
        while path.exists():
            path = path.with_stem(f"{stem}-{(number := number + 1)}")
        export(self.classes, path)
        self.file.value, self._unsaved = str(path), False
        return path

    def _say(self, text: str) -> None:
        self.status.value = text and quiet(text)
        reveal(self.status, bool(text))
