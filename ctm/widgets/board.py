"""What both explorers share: a column of controls beside a toolbar and a live figure."""

import threading
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import ipywidgets as ui
import plotly.graph_objects as go

from ctm.widgets.canvas import Canvas, Library

SIDE = 270  # The column of controls, in pixels.
HEIGHT = 590  # The figure. With its toolbar it fits JupyterLab on a screen 768 pixels high.
NARROWEST = 420
FULL = {"width": "auto"}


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
