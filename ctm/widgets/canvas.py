"""A live figure: it shows any plotly figure, and tells Python of clicks, zooming and its width.

Plotly's own FigureWidget carries 5 MB of script in every instance, and a few of them break the
reloading of a page. Here all canvases share one copy, and a figure is a plain value to replace.
"""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import plotly.graph_objects as go
import traitlets
from plotly.offline import get_plotlyjs

_ANNOUNCE = """;
globalThis.ctmPlotly = window.Plotly;
dispatchEvent(new Event("ctm-plotly"));
export default { render() {} };
"""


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
