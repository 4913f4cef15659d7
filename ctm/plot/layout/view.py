"""A rectangle of the plane on the screen, and a map's nodes drawn as cells in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ctm.plot.layout.page import Page, Trace
from ctm.som import Lattice

Bounds = tuple[float, float, float, float]
"""Left, right, top and bottom."""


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
    half = _row_height(lattice) / 2
    return -0.5, float(lattice.xs[-1] + 0.5), -half, float(lattice.ys[-1] + half)


def within(bounds: Bounds, limits: Bounds) -> Bounds:
    """Move `bounds` inside `limits`, making them at least a node wide and high."""
    low, high = np.array(limits[::2]), np.array(limits[1::2])
    size = np.clip(np.subtract(bounds[1::2], bounds[::2]), np.minimum(1, high - low), high - low)
    corner = np.clip(bounds[::2], low, high - size)
    (left, top), (right, bottom) = corner.tolist(), (corner + size).tolist()
    return left, right, top, bottom


def map_axes(bounds: Bounds, suffix: str = "", **style: Any) -> dict[str, dict[str, Any]]:
    """Make a pair of axes that are only a frame. Plotly's second pair has the `suffix` "2"."""
    frame = {"showgrid": False, "showticklabels": False, "showline": True, "mirror": True}
    left, right, top, bottom = bounds
    return {
        f"xaxis{suffix}": {"range": [left, right], "ticks": "", **frame, **style},
        f"yaxis{suffix}": {"range": [bottom, top], "ticks": "", **frame, **style},
    }


def cells(lattice: Lattice, values: np.ndarray, hover: Sequence[str] | None = None) -> Trace:
    """Make a heatmap of a value per node.

    A hexagonal lattice is laid like bricks, so that each cell touches its six neighbors. The gaps
    that this leaves at the ends of the rows are zeros, or blanks among fractions.
    """
    step = 1 / lattice.row_kinds

    def laid(flat: np.ndarray, gap: Any) -> np.ndarray:
        grid = flat.reshape(lattice.rows, -1)
        if not lattice.hexagonal:
            return grid
        bricks = np.full((lattice.rows, 2 * grid.shape[1] + 1), gap, grid.dtype)
        bricks[::2, :-1] = grid[::2].repeat(2, axis=1)
        bricks[1::2, 1:] = grid[1::2].repeat(2, axis=1)
        return bricks

    trace = {
        "type": "heatmap",
        "z": laid(values, np.nan if values.dtype.kind == "f" else 0),
        "x0": step / 2 - 0.5,
        "dx": step,
        "y0": 0,
        "dy": _row_height(lattice),
        "showscale": False,
        "hoverinfo": "none" if hover is None else "text",
    }
    return trace if hover is None else trace | {"text": laid(np.array(hover, object), "")}


def painted(
    lattice: Lattice, codes: np.ndarray, palette: Sequence[str], hover: Sequence[str] | None = None
) -> Trace:
    """Make a heatmap in which code i has the color ``palette[i]``."""
    size = len(palette)
    scale = [[(i + end) / size, color] for i, color in enumerate(palette) for end in (0, 1)]
    trace = cells(lattice, codes.astype(np.min_scalar_type(size)), hover)
    return trace | {"colorscale": scale, "zmin": -0.5, "zmax": size - 0.5}


def node_at(lattice: Lattice, x: float, y: float) -> tuple[int, int]:
    """Give the row and column of the cell that a point of the figure is in."""
    row = int(np.clip(round(y / _row_height(lattice)), 0, lattice.rows - 1))
    shift = lattice.xy[row * lattice.cols, 0]
    return row, int(np.clip(round(x - shift), 0, lattice.cols - 1))


def _row_height(lattice: Lattice) -> float:
    return 0.75**0.5 if lattice.hexagonal else 1.0
