"""What both explorers share: a column of controls beside a toolbar and a live figure.

Plotly's own FigureWidget carries 5 MB of script in every instance, and a few of them break the
reloading of a page. Here all canvases share one copy, and a figure is a plain value to replace.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as ui
import plotly.graph_objects as go
import traitlets
from plotly.offline import get_plotlyjs

_ANNOUNCE = """;
globalThis.ctmPlotly = window.Plotly;
dispatchEvent(new Event("ctm-plotly"));
export default { render() {} };
"""
SIDE = 270  # The column of controls, in pixels.
HEIGHT = 590  # The figure. With its toolbar it fits JupyterLab on a screen 768 pixels high.
NARROWEST = 420
FULL = {"width": "auto"}


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Library(anywidget.AnyWidget):
    """An unseen widget that brings plotly's script to the page, from the installed package."""

    _esm = get_plotlyjs() + _ANNOUNCE
    _css = _source("style.css")
    _one: "Library | None" = None

    @classmethod
    def shared(cls) -> "Library":
        """Give the one instance."""
        if cls._one is None or cls._one.comm is None:
            cls._one = cls(layout={"display": "none"})
        return cls._one


class Canvas(anywidget.AnyWidget):
    """Shows a figure. Each event in the browser calls the handler of its name, if there is one.

    The events are ``click(x, y, panel, word)``, ``zoom(bounds)`` and ``resize(width)``.
    """

    _esm = _source("canvas.js")
    figure = traitlets.Unicode("{}").tag(sync=True)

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


class Board(ui.VBox):
    """A subclass makes its controls, calls `_arrange`, and provides `_figure`."""

    def __init__(self, name: str, **handlers: Callable[..., None]) -> None:
        super().__init__()
        self._name = name
        self._size: dict[str, Any] = {"width": 640, "height": HEIGHT}
        self._on_screen = False
        self._drawing = threading.RLock()
        self.canvas = Canvas(resize=self._resize, **handlers)
        self.problem = ui.HTML(layout={"display": "none"})
        self.details = ui.HTML().add_class("ctm-details")
        self.add_class("ctm-board")

    def __repr__(self) -> str:
        # This is what a saved notebook shows in place of the widget.
        return f"{self._name}. To use it, run this cell in JupyterLab."

    def _arrange(
        self, side: Sequence[ui.Widget], toolbar: Sequence[ui.Widget], *above: ui.Widget
    ) -> None:
        column = {"flex": f"0 0 {SIDE}px", "height": f"{HEIGHT + 30}px", "overflow": "hidden auto"}
        left = ui.VBox([*side, self.details], layout=column | {"margin": "0 8px 0 0"})
        tools = ui.HBox(toolbar, layout={"flex_flow": "row wrap", "margin": "0 0 2px 0"})
        rest = {"flex": f"1 1 {NARROWEST}px", "min_width": "0"}
        right = ui.VBox([tools, *above, self.canvas], layout=rest)
        both = ui.HBox([left.add_class("ctm-side"), right], layout={"flex_flow": "row wrap"})
        self.children = [Library.shared(), both]

    def _figure(self) -> go.Figure:
        """Make the figure for the controls as they stand, and update the text that goes with it."""
        raise NotImplementedError

    def _draw(self) -> None:
        with self._drawing:
            self.canvas.show(self._figure())

    def _resize(self, width: int) -> None:
        self._on_screen = True
        width = max(NARROWEST, min(int(width), 1100))
        if width != self._size["width"]:
            self._size = {"width": width, "height": HEIGHT}
            self._draw()

    def _complain(self, reason: str) -> None:
        """Show why a setting cannot work, or with no `reason`, clear the message."""
        self.problem.value = reason and f'<div class="ctm-problem">{escape(reason)}</div>'
        reveal(self.problem, bool(reason))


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
