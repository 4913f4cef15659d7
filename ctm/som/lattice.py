"""The grid of nodes: where they are, and which are adjacent."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from ctm._util import frozen, one_of, whole_number

MAX_SIDE = 2_000
NEAR = np.exp(-2)  # What `smoothed` gives one word at 2σ. Where there is less, no word is near.


@dataclass(frozen=True)
class Lattice:
    """Rows and columns of nodes, numbered row by row, with adjacent nodes at distance 1.

    The odd rows of a hexagonal lattice sit half a node to the right.
    """

    rows: int
    cols: int
    kind: str = "rectangular"

    def __post_init__(self) -> None:
        one_of("lattice", self.kind, ["rectangular", "hexagonal"])
        for name in ("rows", "cols"):
            vars(self)[name] = whole_number(f"The map's {name}", getattr(self, name))
        if max(self.shape) > MAX_SIDE:
            raise ValueError(
                f"A {self.rows:,} × {self.cols:,} map is too large for memory: a side can have at "
                f"most {MAX_SIDE:,} nodes. Choose a smaller shape."
            )

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)."""
        return self.rows, self.cols

    @property
    def size(self) -> int:
        """The number of nodes."""
        return self.rows * self.cols

    @property
    def hexagonal(self) -> bool:
        """Whether a node has six neighbors and not four."""
        return self.kind == "hexagonal"

    @property
    def row_kinds(self) -> int:
        """How many rows pass before the horizontal positions repeat."""
        return 2 if self.hexagonal else 1

    @property
    def row_spacing(self) -> float:
        """The distance from one row to the next."""
        return 0.75**0.5 if self.hexagonal else 1.0

    @cached_property
    def ys(self) -> np.ndarray:
        """The height of each row."""
        return frozen(np.arange(self.rows) * self.row_spacing)

    @cached_property
    def xs(self) -> np.ndarray:
        """The distinct horizontal positions: twice as many as columns, if hexagonal."""
        return frozen(np.arange(0, self.cols, 1 / self.row_kinds))

    @cached_property
    def x_index(self) -> np.ndarray:
        """Which of `xs` each node has, shaped (rows, cols)."""
        row, col = np.indices(self.shape)
        return frozen(col * self.row_kinds + row % self.row_kinds)

    @cached_property
    def cells(self) -> np.ndarray:
        """Where each node is in the full table of `ys` by `xs`, counted row by row."""
        return frozen((np.arange(self.rows)[:, None] * len(self.xs) + self.x_index).ravel())

    @cached_property
    def xy(self) -> np.ndarray:
        """The position of each node, shaped (nodes, 2)."""
        return frozen(np.c_[self.xs[self.x_index.ravel()], np.repeat(self.ys, self.cols)])

    def place(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Say which of `ys`, and which of `xs`, each of `nodes` has."""
        return np.divmod(self.cells[nodes], len(self.xs))

    def squared_distances(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Square the distances between nodes, broadcasting. They are whole on both lattices."""
        x, y = self.xy.T
        return np.rint((x[first] - x[second]) ** 2 + (y[first] - y[second]) ** 2)

    def smoothed(self, hits: np.ndarray, smooth: float) -> np.ndarray:
        """Spread a number per node over the full table of `ys` by `xs`, with a Gaussian's σ."""
        if not (isinstance(smooth, Real) and 0 <= smooth < np.inf):
            raise ValueError(f"smooth must be a number of nodes, 0 or more, not {smooth!r}.")
        table, width = np.zeros((len(self.ys), len(self.xs))), max(smooth, 1e-3)
        table.flat[self.cells] = hits
        down, across = (np.subtract.outer(axis, axis) / width for axis in (self.ys, self.xs))
        return np.asarray(np.exp(-(down**2) / 2) @ table @ np.exp(-(across**2) / 2))

    def adjacent_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """List each pair of adjacent nodes once."""
        steps = np.unique([1, max(1, self.cols - 1), self.cols, self.cols + 1])
        first = np.tile(np.arange(self.size), len(steps))
        second = first + np.repeat(steps, self.size)
        first, second = first[second < self.size], second[second < self.size]
        adjacent = self.squared_distances(first, second) == 1
        return first[adjacent], second[adjacent]
