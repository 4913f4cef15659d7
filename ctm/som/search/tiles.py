"""Scores on only those tiles of the map that could hold an input's winner.

For each input and tile we keep a floor under the distance to the tile's models. A model that moves
by δ changes any distance by at most δ, so each epoch lowers a tile's floors by its greatest move.
An input is scored on the tiles whose floor is then no higher than the distance to its last winner.
"""

import numpy as np

from ctm.som.lattice import Lattice
from ctm.som.search.exact import NEVER, Contenders, lengths, where

MOST_TILES = 64  # The floors take this many numbers for each input.
MARGIN = 1e-4  # On squared distances, relative to the lengths: well above a run's rounding.


def tile_size(lattice: Lattice) -> int:
    """Give the nodes in a tile: a multiple of 16, which matrix products are quickest at."""
    return 16 * max(3, -(-lattice.size // (16 * MOST_TILES)))


def tile_work(lattice: Lattice, n: int, dims: int, pace: float) -> float:
    """Estimate an epoch's multiplications from timed runs, if the radius changes by `pace`."""
    scored = max(3 * tile_size(lattice), (0.12 + 1.5 * pace) * lattice.size)
    return n * scored * (1.5 * dims + 15) + 2e7


class Tiles:
    """The floors of inputs with these `lengths`, under a series of slowly changing models."""

    def __init__(self, lattice: Lattice, lengths: np.ndarray) -> None:
        size, (row, col) = tile_size(lattice), np.divmod(np.arange(lattice.size), lattice.cols)
        band = row * max(1, round(lattice.rows / size**0.5)) // lattice.rows
        path = np.lexsort([np.where(band % 2, -col, col), band])  # It snakes down the map.
        self.nodes = np.pad(path, (0, -len(path) % size), "edge").reshape(-1, size)
        self.lengths, self.floors = lengths, np.zeros((len(self.nodes), len(lengths)), np.float32)
        self.tiles = np.zeros(0, np.float32)

    def move(self, table: np.ndarray, size: float) -> None:
        """Take up a table of new models, none longer than `size`."""
        tiles = table.take(self.nodes, axis=0)
        tiles.reshape(self.nodes.size, -1)[len(table) :, -1] = NEVER
        if len(self.tiles):
            self.tiles -= tiles
            self.floors -= lengths(self.tiles[..., :-1]).max(axis=1, keepdims=True)
        self.table, self.tiles, self.size = table, tiles, size

    def contenders(
        self, part: slice, block: np.ndarray, last: np.ndarray, slack: np.ndarray
    ) -> Contenders:
        """Shortlist nodes for a `part` of the inputs, given padded, with their `last` winners."""
        floors, length = self.floors[:, part], self.lengths[part]
        margin = MARGIN * (length + self.size) ** 2
        # A squared distance is the input's squared length, less twice the score.
        reach = length**2 + margin - 2 * np.vecdot(block, self.table.take(last, axis=0))
        tile, which = where(floors <= np.sqrt(reach))

        scores = np.empty((len(which), self.nodes.shape[1]), np.float32)
        ends = tile.searchsorted(np.arange(len(floors) + 1)).tolist()
        for models, start, end in zip(self.tiles.mT, ends, ends[1:], strict=False):
            np.dot(block.take(which[start:end], axis=0), models, out=scores[start:end])
        tops = np.maximum.reduceat(scores.ravel(), np.arange(0, scores.size, scores.shape[1]))
        floors[tile, which] = np.sqrt(np.maximum((length**2 - margin)[which] - 2 * tops, 0))

        best = np.full(len(block), NEVER, np.float32)
        np.maximum.at(best, which, tops)
        least = (best - slack)[which]
        close = (tops >= least).nonzero()[0]
        pair, member = where(scores.take(close, axis=0) >= least[close, None])
        return which[close[pair]], self.nodes[tile[close[pair]], member]
