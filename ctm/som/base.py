"""What a map of words and a map of occurrences share, which is all that a figure or test needs."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ctm._util import Summarized, blocks
from ctm.som.lattice import Lattice
from ctm.som.search.exact import distances

A_MAP = "a map from ctm.train_map or ctm.occurrence_map"


class Map(Summarized):
    """Things laid out on a lattice: words, or their occurrences. Each has a row in `winners`."""

    UNIT: ClassVar[str]  # What one of them is called.

    codebook: np.ndarray
    lattice: Lattice
    winners: np.ndarray
    parameters: Mapping[str, Any]

    @property
    def index(self) -> pd.Index:
        """What names each row: a word, or a position in the corpus."""
        raise NotImplementedError

    def rows(self, which: Any) -> np.ndarray:
        """Find the rows of a set, or all for None."""
        raise NotImplementedError

    def labels(self, classes: Any) -> pd.Series:
        """Give each row's class, missing where it has none."""
        raise NotImplementedError

    def weights(self, tokens: bool) -> np.ndarray:
        """Say how much each row counts: once or, with `tokens`, as often as it occurs."""
        return np.ones(len(self.winners), np.int64)

    def tally(self, rows: np.ndarray) -> pd.DataFrame:
        """List each `word` of some rows with its `node` and `frequency` there, commonest first."""
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)."""
        return self.lattice.shape

    @property
    def models(self) -> np.ndarray:
        """The codebook with a row per node."""
        return self.codebook.reshape(self.lattice.size, -1)

    @property
    def positions(self) -> pd.DataFrame:
        """The `row` and `col` of each word, or of each occurrence by its position in the corpus."""
        return self._frame(self.winners, self.index)

    def umatrix(self) -> np.ndarray:
        """Give each model's mean distance to the adjacent ones, shaped (rows, cols)."""
        first, second = self.lattice.adjacent_pairs()
        models, size = self.models, self.lattice.size
        gaps = [distances(models[first[p]], models, second[p]) for p in blocks(len(first), 4096)]
        ends = np.r_[first, second]
        totals = np.bincount(ends, np.concatenate(gaps * 2), size)
        return (totals / np.maximum(1, np.bincount(ends, minlength=size))).reshape(self.shape)

    def _frame(self, nodes: np.ndarray, index: pd.Index | None) -> pd.DataFrame:
        row, col = np.divmod(nodes, self.lattice.cols)
        return pd.DataFrame({"row": row, "col": col}, index=index)
