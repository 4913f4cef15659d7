"""What every figure has around its plot: a title, a legend and a caption, each given its room."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ctm.plot.colors import INK, MUTED, RULE
from ctm.plot.layout.text import FONT, literal, shortened, text_width, wrapped

WIDTH = 900
EDGE = 10  # Pixels between the paper's edge and anything on it.
TITLE_SIZE, LEGEND_SIZE, CAPTION_SIZE = 16, 12, 11
LEADING = 1.3  # Plotly's distance between lines, in font sizes.

Trace = dict[str, Any]

_AXIS = {"gridcolor": "#eceef1", "linecolor": RULE, "zeroline": False, "automargin": False}
_TITLE = {"font": {"size": TITLE_SIZE, "weight": 600}, "xanchor": "left", "yanchor": "bottom"}
_LEGEND = {"orientation": "h", "x": 0, "yanchor": "top", "bgcolor": "rgba(0,0,0,0)"}
_LEGEND |= {"traceorder": "normal", "itemsizing": "constant"}
_HOVER = {"bgcolor": "white", "bordercolor": MUTED, "align": "left"}
_STYLE: dict[str, Any] = {  # What all figures share, where it is not plotly's own default.
    "template": go.layout.Template(layout={"xaxis": _AXIS, "yaxis": _AXIS}),
    "autosize": False,
    "font": {"family": FONT, "size": 12, "color": INK},
    "hoverdistance": 26,
    "hoverlabel": _HOVER | {"font": {"family": FONT, "size": 13, "color": INK}},
    # Corpora can be private, so no figure offers to upload itself.
    "modebar": {"remove": ["sendChartToCloud", "select2d", "lasso2d", "autoScale2d"]},
}


@dataclass(frozen=True)
class Page:
    """The room around a plot. Sizes are fixed in pixels, so that labels can be laid out ahead.

    `left`, `right`, `above` and `below` are extra room beside the plot, as for its axes. A class
    or series with an empty name has no entry in the `legend`.
    """

    title: str | None
    caption: str
    legend: Iterable[Hashable] = ()
    width: int = WIDTH
    left: float = 0
    right: float = 0
    above: float = 0
    below: float = 0

    @cached_property
    def _title(self) -> list[str]:
        return wrapped(self.title or "", self.width - 2 * EDGE, TITLE_SIZE * 1.1)

    @cached_property
    def _caption(self) -> list[str]:
        return wrapped(self.caption, self.width - 2 * EDGE, CAPTION_SIZE)

    @cached_property
    def _legend_height(self) -> float:
        """Plotly puts the entries on one line if they fit, and otherwise in equal columns."""
        names = [legend_name(name) for name in self.legend if name != ""]
        widths = [text_width(name, LEGEND_SIZE) + 45 for name in names]
        if not widths:
            return 0
        across = len(widths) if sum(widths) < self.plot_width else self.plot_width // max(widths)
        return -(-len(widths) // max(1, across)) * 19 + 10

    @property
    def plot_width(self) -> float:
        """The width left for the plot."""
        return self.width - 2 * EDGE - self.left - self.right

    @property
    def top(self) -> int:
        """The height of all that is above the plot."""
        title = len(self._title) * TITLE_SIZE * LEADING + 6 * bool(self._title)
        return round(EDGE / 2 + (EDGE / 2 + title) * bool(title) + self._legend_height + self.above)

    @property
    def bottom(self) -> int:
        """The height of all that is below the plot."""
        return round(self.below + len(self._caption) * CAPTION_SIZE * LEADING + 1.5 * EDGE)

    def figure(self, traces: list[Trace], plot_height: float, **layout: Any) -> go.Figure:
        """Put `traces` on the page."""
        plot_height = round(plot_height)
        height = self.top + plot_height + self.bottom
        caption = note("<br>".join(self._caption), 0, 0, CAPTION_SIZE, name="caption")
        caption |= {"xshift": -self.left, "yshift": -self.below - EDGE / 2}
        margin = {"l": EDGE + self.left, "r": EDGE + self.right, "t": self.top, "b": self.bottom}
        title = {"text": "<br>".join(self._title), "y": 1 - (EDGE + TITLE_SIZE) / height}
        legend = {"y": 1 + (self.above + self._legend_height) / plot_height}
        page = _STYLE | {
            "width": self.width,
            "height": height,
            "margin": {**margin, "autoexpand": False},
            "title": _TITLE | title | {"x": EDGE / self.width},
            "showlegend": bool(self._legend_height),
            "legend": _LEGEND | legend | {"maxheight": max(2, self._legend_height + 20)},
        }
        layout["annotations"] = [caption, *layout.get("annotations", [])]
        return go.Figure(traces, page | layout)


def size_of(figure: go.Figure) -> tuple[int, int]:
    """Give a figure's width and height in pixels, also for one that was made elsewhere."""
    return figure.layout.width or WIDTH, figure.layout.height or 600


def without_caption(figure: go.Figure) -> go.Figure:
    """Copy a figure without its caption and the room for it. All else stays where it was."""
    figure = go.Figure(figure)
    layout, height = figure.layout, size_of(figure)[1]
    lines = [one.text.count("<br>") + 1 for one in layout.annotations if _is_caption(one)]
    for state in [layout, *(frame.layout for frame in figure.frames)]:
        state.annotations = [one for one in state.annotations if not _is_caption(one)]
    if room := min(round(sum(lines) * CAPTION_SIZE * LEADING), layout.margin.b or 0):
        layout.update(height=height - room, margin_b=layout.margin.b - room)
        if layout.title.y is not None:  # A title of the user's own has no set place.
            layout.title.y = 1 - (1 - layout.title.y) * height / layout.height
    return figure


def _is_caption(annotation: go.layout.Annotation) -> bool:
    return annotation.name == "caption" and bool(annotation.text)


def note(text: str, x: float, y: float, size: int = 12, **style: Any) -> dict[str, Any]:
    """Make an annotation, by default with its top left corner at a fraction of the plot."""
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top"}
    look = {"showarrow": False, "align": "left", "borderpad": 0}
    return {"text": text, "font": {"size": size, "color": MUTED}, **place, **look, **style}


def axis(title: str, **style: Any) -> dict[str, Any]:
    """Make an axis with a title, a line and ticks."""
    heading = {"text": title, "standoff": 7, "font": {"size": 13}}
    return {"title": heading, "showline": True, "ticks": "outside", "tickcolor": RULE, **style}


def scatter(xy: np.ndarray, mode: str, **style: Any) -> Trace:
    """Make a trace of points, by default with no hover text and no legend entry."""
    x, y = np.where(np.isnan(xy), np.array(None), xy).T.tolist()
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "x": x, "y": y, "mode": mode, **quiet, **style}


def strokes(paths: np.ndarray, mode: str = "lines", **style: Any) -> Trace:
    """Make one trace of many separate paths, shaped (paths, points, 2)."""
    breaks = np.full((len(paths), 1, 2), np.nan)
    return scatter(np.concatenate([paths, breaks], axis=1).reshape(-1, 2), mode, **style)


def legend_name(name: Hashable) -> str:
    """Write the name of a class or a series for the legend."""
    return literal(shortened(name, 90))


def entry(name: Hashable) -> Trace:
    """Tie a trace to the legend's entry for a class, which switches it on and off."""
    return {"name": legend_name(name), "legendgroup": legend_name(name)}


def swatches(colors: Mapping[Hashable, str]) -> list[Trace]:
    """Make a legend entry for each class."""
    nowhere = scatter(np.full((1, 2), np.nan), "markers", showlegend=True)
    return [
        nowhere | entry(name) | {"marker": {"color": color, "symbol": "square"}}
        for name, color in colors.items()
        if name != ""
    ]
