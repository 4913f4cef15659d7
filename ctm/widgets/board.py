"""What both explorers share: a column of controls beside a toolbar and a live figure.

Plotly's own FigureWidget carries 5 MB of script in every instance, and a few of them break the
reloading of a page. Here all canvases share one copy, and a figure is a plain value to replace.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import count
from typing import Any

import anywidget
import ipywidgets as ui
import plotly.graph_objects as go
import traitlets
from plotly.offline import get_plotlyjs

from ctm._util.files import package_text
from ctm.widgets.live import Live

FIRST_SIZE = {"width": 640, "height": 590}  # In pixels, until a browser reports the room it has.
NARROWEST, WIDEST, LOWEST = 320, 1100, 260
FULL = {"width": "auto"}
MOST_FAULTS = 5  # Lines of a message that names many files.


class Library(ui.Widget):
    """Carries plotly's script to the page, from the installed package."""

    script = traitlets.Unicode().tag(sync=True)
    _one: "Library | None" = None

    @classmethod
    def shared(cls) -> "Library":
        """Give the one instance."""
        if cls._one is None or cls._one.comm is None:
            cls._one = cls(script=get_plotlyjs())
        return cls._one


class Easel(anywidget.AnyWidget):
    """Puts a canvas on the page. It knows that and the library by their model ids.

    An anywidget that takes two seconds to load, as on a slow machine, never hears from the kernel
    again. So all that changes is in the canvas, which is a plain widget.
    """

    _esm = package_text(
        "plot/pictures.js", "plot/pointing.js", "widgets/lasso.js", "widgets/canvas.js"
    )
    _css = package_text("widgets/style.css")
    canvas = traitlets.Unicode().tag(sync=True)
    library = traitlets.Unicode().tag(sync=True)


class Canvas(ui.Widget):
    """Holds a figure. Each event in the browser calls the handler of its name, if there is one.

    The events are ``click(x, y, panel, word)``, ``zoom(bounds)``, ``resize(width, height)`` and,
    for an outline dragged while `selecting`, ``select(points, panel)``. Places are in the figure's
    coordinates, and panels count from 0.
    """

    figure = traitlets.Unicode("{}").tag(sync=True)
    selecting = traitlets.Bool(False).tag(sync=True)

    def __init__(self, **handlers: Callable[..., None]) -> None:
        super().__init__()
        self._handlers, self._revisions = handlers, count()
        self.on_msg(lambda _, message, buffers: self.receive(**message))

    def receive(self, event: str, **details: Any) -> None:
        """Act on an event."""
        if event in self._handlers:
            self._handlers[event](**details)

    def show(self, figure: go.Figure) -> None:
        """Replace the figure."""
        # A figure equal to the last must still be drawn: the reader may have dragged that one away.
        self.figure = figure.update_layout(datarevision=next(self._revisions)).to_json()

    def copy(self, text: str) -> None:
        """Put `text` on the reader's clipboard."""
        self.send({"copy": text})


class Problem(ui.HTML):
    """Says what is wrong, and takes no room until then."""

    def __init__(self) -> None:
        super().__init__(layout={"display": "none"})

    def show(self, reason: str) -> None:
        """Show `reason`, or with none, clear the message."""
        lines = list(map(escape, reason.splitlines()))
        text = "<br>".join(lines[:MOST_FAULTS]) + "<br>…" * (len(lines) > MOST_FAULTS)
        self.value = text and f'<div class="ctm-problem">{text}</div>'
        reveal(self, bool(text))


class Board(Live):
    """A subclass makes its controls, calls `_arrange`, and provides `_figure`."""

    def __init__(self, name: str, **handlers: Callable[..., None]) -> None:
        super().__init__(name)
        self._size: dict[str, Any] = FIRST_SIZE.copy()
        self._on_screen = False
        self._drawing = threading.RLock()
        self.canvas = Canvas(resize=self._resize, **handlers)
        self.lasso = ui.ToggleButton(
            description="Select a region", tooltip="Then drag around a part of the map", layout=FULL
        )
        traitlets.dlink((self.lasso, "value"), (self.canvas, "selecting"))
        self.problem = Problem()
        self._complain = self.problem.show
        self.details = ui.HTML().add_class("ctm-details")
        self.add_class("ctm-board")

    def _arrange(
        self, side: Sequence[ui.Widget], toolbar: Sequence[ui.Widget], *above: ui.Widget
    ) -> None:
        """Put the parts on the board, where style.css lays them out."""
        controls = ui.VBox(side).add_class("ctm-controls")
        self.children = [
            ui.HBox([*toolbar, self.lasso]).add_class("ctm-toolbar"),
            ui.VBox([controls, self.details]).add_class("ctm-side"),
            ui.VBox(above).add_class("ctm-above"),
            Easel(canvas=self.canvas.model_id, library=Library.shared().model_id),
        ]

    def _figure(self) -> go.Figure:
        """Make the figure for the controls as they stand, and update the text that goes with it."""
        raise NotImplementedError

    def _draw(self) -> None:
        with self._drawing:
            self.canvas.show(self._figure())

    def _resize(self, width: int, height: int = FIRST_SIZE["height"]) -> None:
        self._on_screen = True
        size = {"width": max(NARROWEST, min(width, WIDEST)), "height": max(LOWEST, height)}
        if size != self._size:
            self._size = size
            self._draw()


def watch(controls: Iterable[ui.Widget], action: Callable[[], None]) -> None:
    """Call `action` whenever one of the controls changes its value."""
    for control in controls:
        control.observe(lambda change: action(), "value")


def reveal(widget: ui.Widget, visible: bool) -> None:
    """Show or hide a widget."""
    widget.layout.display = None if visible else "none"


def button(description: str, action: Callable[[], None]) -> ui.Button:
    """Make a button as wide as its text."""
    made = ui.Button(description=description, layout=FULL)
    made.on_click(lambda _: action())
    return made


def quiet(text: Any) -> str:
    """Write `text` as secondary matter, in HTML."""
    return f'<span class="ctm-quiet">{escape(str(text))}</span>'


def paragraph(heading: str, text: str) -> str:
    """Write plain `text` after a quiet `heading`, in HTML; nothing if there is no text."""
    return f"<p>{quiet(heading)} {escape(text)}</p>" if text else ""
