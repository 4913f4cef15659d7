"""Pick out a set of words, give it a name, and keep the names in a class file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm._util import counted
from ctm.classes import corrected, source_of, with_source
from ctm.corpus import Corpus, normalize
from ctm.formats import export
from ctm.plot.colors import INK
from ctm.readers import read_classes
from ctm.vectors import WordVectors
from ctm.widgets.board import FULL, button, quiet, reveal

Outline = Sequence[Sequence[float]]

_CIRCULAR = ", with regions that we drew on the map, which makes its score circular"


def inside(points: np.ndarray, outline: Outline) -> np.ndarray:
    """Mark the points from which a ray to the right crosses `outline` an odd number of times."""
    (x, y), odd = points.T, np.zeros(len(points), bool)
    for (x1, y1), (x2, y2) in zip(outline, [*outline[1:], *outline[:1]], strict=True):
        if y1 != y2:
            odd ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return odd


def outlined(figure: go.Figure, outline: Outline) -> go.Figure:
    """Draw a selected region, if there is one, on each panel of `figure`."""
    path = "M" + "L".join(f"{x:.2f},{y:.2f}" for x, y in outline) + "Z"
    style = {"type": "path", "path": path, "line": {"color": INK, "width": 1.5, "dash": "dot"}}
    panels = [axis.plotly_name.removeprefix("xaxis") for axis in figure.select_xaxes()]
    shapes = [style | {"xref": f"x{panel}", "yref": f"y{panel}"} for panel in panels]
    return figure.update_layout(shapes=shapes) if outline else figure


class Naming:
    """Holds a reader's `classes`, and calls `changed` after each change to them.

    `drawn` has the names that were given to regions. Words in a file are spelled as in `source`.
    """

    def __init__(
        self, classes: pd.Series | None, source: Corpus | WordVectors, changed: Callable[[], None]
    ) -> None:
        self.classes, self.drawn = classes, set[str]()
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

    def correct(self, corrections: dict[str, object], circular: bool = False) -> None:
        """Give some words another class."""
        if self.classes is None:
            self.classes = with_source(pd.Series(dtype=object), "our own names for sets", "{}")
        self.classes, self._unsaved = corrected(self.classes, corrections), True
        if circular and (source := source_of(self.classes)):
            description = source.description.removesuffix(_CIRCULAR) + _CIRCULAR
            self.classes.attrs["source"] = source._replace(description=description)
        self._changed()

    def give_name(self) -> None:
        """Make the offered words a class, spelled as a class file would give it back."""
        if not (name := " ".join(normalize(self.name.value).split()).rstrip(".")):
            self._say("Type a name first.")
            return
        words, self.name.value = self._words, ""
        self.drawn |= {name} if self._by_mouse else set()
        self.correct(dict.fromkeys(words, name), self._by_mouse)
        self._say(f"{name}: {counted(len(words), 'word')}. Save keeps your names.")

    def save(self) -> None:
        """Write the classes to a new file, so that none is ever replaced."""
        try:
            self._say(f"Saved as {self._write()}.")
        except (ValueError, OSError) as error:
            self._say(str(error))

    def load(self) -> None:
        """Take the classes of the named file in place of these, saving any changes first."""
        try:
            classes = read_classes(typed := self.file.value, self._source)
            kept = f" Your unsaved changes are in {self._write()}." if self._unsaved else ""
        except (ValueError, OSError) as error:
            self._say(str(error))
            return
        self.classes, self.file.value = classes, typed
        self._changed()
        self._say(f"Loaded the classes of {counted(len(classes), 'word')}.{kept}")

    def _write(self) -> Path:
        if self.classes is None:
            raise ValueError("There are no names to save. Select or type words, and name them.")
        path = Path(self.file.value.strip() or "classes").expanduser().with_suffix(".csv")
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
