"""A rectangle of the plane on the screen, and a map's nodes drawn as cells in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from ctm.plot.layout.page import Page, Trace, scatter
from ctm.som import Lattice

Bounds = tuple[float, float, float, float]
"""Left, right, top and bottom."""

WHITE = "#ffffff"
GRADES = 40  # Shades that stand for a continuous scale, where each needs a trace.
CELL_HOVER = {"hoverdistance": 1000}
"""The layout for cells with hover text. The pointer finds a hexagon's center however far it is."""

_TIP = 3**-0.5  # From a hexagon's center to a corner.
_CORNERS = np.array([[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]]) * [0.5, _TIP / 2]


@dataclass(frozen=True)
class View:
    """The part of the plane within `bounds`, shown `width` by `height` pixels large."""

    bounds: Bounds
    width: float
    height: float

    @classmethod
    def on(cls, page: Page, bounds: Bounds, height: int | None, tallest: float = 760) -> "View":
        """Fill a page of a given `height`, or else keep the proportions of `bounds`."""
        if height is not None:
            return cls(bounds, page.plot_width, max(100, height - page.top - page.bottom))
        left, right, top, bottom = bounds
        natural = page.plot_width * abs((bottom - top) / (right - left))
        return cls(bounds, page.plot_width, round(np.clip(natural, 120, tallest)))

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height."""
        return self.width, self.height

    @property
    def scale(self) -> np.ndarray:
        """Pixels to a unit, across and down."""
        left, right, top, bottom = self.bounds
        return np.array([self.width / (right - left), self.height / (bottom - top)])

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        """Measure points from the top left corner."""
        return (points - self.bounds[::2]) * self.scale

    def from_pixels(self, pixels: np.ndarray) -> np.ndarray:
        """Undo `to_pixels`, keeping no more decimals than a tenth of a pixel needs."""
        decimals = int(np.ceil(np.log10(np.abs(self.scale).max()))) + 1
        return np.round(pixels / self.scale + self.bounds[::2], decimals)

    def contains(self, points: np.ndarray) -> np.ndarray:
        """Mark the points in view."""
        pixels = self.to_pixels(points)
        return np.asarray(((pixels >= 0) & (pixels <= self.size)).all(axis=1))


def whole(lattice: Lattice) -> Bounds:
    """Bound all the cells of a map. Row 0 is at the top."""
    half = _TIP if lattice.hexagonal else 0.5
    return -0.5, float(lattice.xs[-1] + 0.5), -half, float(lattice.ys[-1] + half)


def within(bounds: Bounds, limits: Bounds) -> Bounds:
    """Move `bounds` inside `limits`, making them at least a node wide and high."""
    low, high = np.array(limits[::2]), np.array(limits[1::2])
    size = np.clip(np.subtract(bounds[1::2], bounds[::2]), np.minimum(1, high - low), high - low)
    corner = np.clip(bounds[::2], low, high - size)
    (left, top), (right, bottom) = corner.tolist(), (corner + size).tolist()
    return left, right, top, bottom


def framing(points: np.ndarray, lattice: Lattice) -> Bounds:
    """Frame some nodes with a little room, in whole cells and about a page's proportions."""
    size = np.maximum(np.ptp(points, axis=0) + 3, 7)
    wide, high = np.ceil(np.maximum(size, size[::-1] * [1.25, 0.5]))
    left, top = np.floor((points.min(axis=0) + points.max(axis=0) - [wide, high]) / 2) + 0.5
    return within((left, left + wide, top, top + high), whole(lattice))


def map_axes(bounds: Bounds, suffix: str = "", **style: Any) -> dict[str, dict[str, Any]]:
    """Make a pair of axes that are only a frame. Plotly's second pair has the `suffix` "2"."""
    frame = {"showgrid": False, "showticklabels": False, "showline": True, "mirror": True}
    left, right, top, bottom = bounds
    return {
        f"xaxis{suffix}": {"range": [left, right], "ticks": "", **frame, **style},
        f"yaxis{suffix}": {"range": [bottom, top], "ticks": "", **frame, **style},
    }


def cells(
    lattice: Lattice,
    values: np.ndarray,
    scale: list[list[Any]],
    hover: Sequence[str] | None = None,
    bar: dict[str, Any] | None = None,
) -> list[Trace]:
    """Shade each node by its value, on a plotly color `scale` that a color `bar` may explain."""
    key = {"colorscale": scale, "showscale": bar is not None, "colorbar": bar}
    if not lattice.hexagonal:
        return [_squares(lattice, values.astype(np.float32), hover) | key]
    low, high = float(values.min()), float(values.max())
    grades = np.rint((values - low) / (high - low or 1) * (GRADES - 1))
    marker = key | {"color": [low], "cmin": low, "cmax": high}
    nowhere = scatter(np.full((1, 2), np.nan), "markers", marker=marker)
    return [*_hexagons(lattice, grades, sample_colorscale(scale, GRADES), hover), nowhere]


def painted(
    lattice: Lattice, codes: np.ndarray, palette: Sequence[str], hover: Sequence[str] | None = None
) -> list[Trace]:
    """Give a node with code i the color ``palette[i]``. The first trace takes hovers and clicks."""
    if lattice.hexagonal:
        return _hexagons(lattice, codes, palette, hover)
    size = len(palette)
    scale = [[(i + end) / size, color] for i, color in enumerate(palette) for end in (0, 1)]
    trace = _squares(lattice, codes.astype(np.min_scalar_type(size)), hover)
    return [trace | {"colorscale": scale, "zmin": -0.5, "zmax": size - 0.5}]


def node_at(lattice: Lattice, x: float, y: float) -> tuple[int, int]:
    """Give the row and column of the cell that a point of the figure is in."""
    return divmod(int(np.hypot(*(lattice.xy - [x, y]).T).argmin()), lattice.cols)


def _squares(lattice: Lattice, values: np.ndarray, hover: Sequence[str] | None) -> Trace:
    trace = {"type": "heatmap", "z": values.reshape(lattice.shape), "showscale": False}
    trace |= {"x0": 0, "dx": 1, "y0": 0, "dy": 1, "hoverinfo": "none" if hover is None else "text"}
    if hover is not None:
        trace["text"] = np.array(hover, object).reshape(lattice.shape)
    return trace


def _hexagons(
    lattice: Lattice, codes: np.ndarray, palette: Sequence[str], hover: Sequence[str] | None
) -> list[Trace]:
    """Draw a filled trace per color, even an unused one, so that the frames of a replay match.

    The first color fills the whole frame, which takes far fewer points than its hexagons would.
    """
    outlines = (lattice.xy[:, None] + np.r_[_CORNERS, [[np.nan, np.nan]]]).astype(np.float32)
    unmarked = {"type": "scatter", "mode": "none", "showlegend": False}
    if hover is None:  # An unseen sheet takes the clicks. Points would draw them away from labels.
        halves = np.zeros((lattice.rows, 2 * lattice.cols + 1), np.uint8)
        sheet = {"type": "heatmap", "z": halves, "x0": -0.25, "dx": 0.5, "dy": lattice.row_spacing}
        traces = [sheet | {"opacity": 0, "showscale": False, "hoverinfo": "none"}]
    else:  # A hexagon is all that is nearest to its center.
        x, y = lattice.xy.T.astype(np.float32)
        texts = np.array(hover, object)
        traces = [unmarked | {"x": x, "y": y, "hovertext": texts, "hoverinfo": "text"}]
    left, right, top, bottom = whole(lattice)
    ground = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    for code, color in enumerate(palette):
        if color != WHITE:  # The paper is white, and a fill would cover any contours.
            x, y = (outlines[codes.ravel() == code].reshape(-1, 2) if code else ground).T
            fill = {"fill": "toself", "fillcolor": color, "hoverinfo": "skip"}
            traces.append(unmarked | fill | {"x": x, "y": y})
    return traces
