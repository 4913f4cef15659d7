"""A trained map, with its words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ctm._util import Settings, as_typed, counted, frozen, one_of, unit_rows
from ctm.classes import Classes, classes_of
from ctm.som.base import Map
from ctm.som.batch import MAX_EXTRA_EPOCHS
from ctm.som.lattice import Lattice
from ctm.som.search.exact import distances, nearest
from ctm.vectors import VectorOrigin, WordVectors, other_space


@dataclass(frozen=True)
class Training(Settings):
    """The arguments of `train_map`, and the rule that placed the words if the map is calibrated."""

    USUAL: ClassVar = {
        "lattice": "rectangular",
        "neighborhood": "gaussian",
        "init": "linear",
        "method": "batch",
        "converge": False,
    }

    shape: tuple[int, int]
    epochs: int
    radius: tuple[float, float]
    lattice: str
    neighborhood: str
    init: str
    method: str
    converge: bool
    seed: int
    match: str | None = None

    @property
    def seeded(self) -> bool:
        """Whether the seed has any effect."""
        return self.init == "random" or self.method == "online"

    def arguments(self) -> dict[str, Any]:
        """Give the arguments that a call would have to name."""
        return {k: value for k, value in super().arguments().items() if k != "seed" or self.seeded}


@dataclass(frozen=True, eq=False, repr=False)
class WordMap(Map):
    """A self-organizing map, and the node that each word wins on it.

    Attributes
    ----------
    vectors : WordVectors
        The inputs, with their frequencies, corpus and parameters.
    codebook : numpy.ndarray, shape (rows, cols, dims)
        The model at each node.
    lattice : Lattice
        The grid: its `shape`, its `kind` and the nodes' positions `xy`.
    winners : numpy.ndarray
        Each word's node, numbered row by row.
    parameters : dict
        The arguments of `train_map`, and `match` on a calibrated map.
    changes : tuple of int
        How many winners changed in each epoch of batch training.
    """

    UNIT = "word"

    vectors: WordVectors
    codebook: np.ndarray
    lattice: Lattice
    winners: np.ndarray
    parameters: Mapping[str, Any] = field(default_factory=dict)
    changes: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        frozen(self.codebook)
        frozen(self.winners)

    @property
    def words(self) -> tuple[str, ...]:
        """The words on the map."""
        return self.vectors.words

    @property
    def frequencies(self) -> pd.Series:
        """Occurrences in the corpus, by word."""
        return self.vectors.frequencies

    @property
    def corpus(self) -> str:
        """The name of the corpus."""
        return self.vectors.corpus

    @property
    def origin(self) -> VectorOrigin:
        """How the vectors came about."""
        return self.vectors.origin

    @property
    def converged(self) -> bool:
        """Whether the last epoch changed no winner, so that more of the same would do nothing."""
        return self.changes[-1:] == (0,)

    @cached_property
    def training(self) -> Training | None:
        """The parameters as a typed record; None for a map from another tool."""
        return Training.read(self.parameters)

    @property
    def outcome(self) -> str | None:
        """How training ended, if it was asked to converge."""
        if not (self.training and self.training.converge):
            return None
        after = f"after {counted(len(self.changes), 'epoch')} in all"
        if self.converged:
            return f"converged {after}"
        moving = counted(self.changes[-1], "word")
        cycling = len(self.changes) < self.training.epochs + MAX_EXTRA_EPOCHS
        why = "when the winners began to cycle" if cycling else "the limit"
        return f"stopped without converging {after}, {why}, with {moving} still moving"

    @property
    def index(self) -> pd.Index:
        """The words, to label a table."""
        return self.frequencies.index

    def rows(self, which: Iterable[str] | None) -> np.ndarray:
        """Find the row of each of some words, or all rows for None."""
        return np.arange(len(self.words)) if which is None else self.vectors.rows(which)

    def labels(self, classes: Classes) -> pd.Series:
        """Give each word's class, missing where it has none."""
        return classes_of(self.words, classes)

    def weights(self, tokens: bool) -> np.ndarray:
        """Say how much each word counts: once or, with `tokens`, as often as it occurs."""
        return self.frequencies.to_numpy() if tokens else super().weights(tokens)

    def tally(self, rows: np.ndarray) -> pd.DataFrame:
        """List the `word`, `node` and `frequency` of some rows, commonest first."""
        found = self.frequencies.iloc[rows]
        columns = {"word": found.index, "node": self.winners[rows], "frequency": found.to_numpy()}
        return pd.DataFrame(columns, rows).sort_values("frequency", ascending=False, kind="stable")

    def words_at(self, row: int, col: int) -> list[str]:
        """List the words on one node."""
        node = np.ravel_multi_index((row, col), self.shape)
        return [self.words[i] for i in np.flatnonzero(self.winners == node)]

    def place(self, vectors: WordVectors | np.ndarray, *, match: str | None = None) -> pd.DataFrame:
        """Find the `row` and `col` of any vectors, leaving the map as it is.

        `match` is "euclidean", or "dot" for Kohonen's calibration: the highest dot product with
        the models scaled to unit length. Left out, it is the rule that placed the map's own words.
        Word vectors from another space than the map's are refused. A bare array is taken on trust.
        """
        if not isinstance(vectors, WordVectors):
            rows = np.atleast_2d(vectors)
            if rows.dtype.kind in "US":
                raise ValueError("place takes vectors. For a word on the map, see som.positions.")
            numbered = WordVectors(map(str, range(len(rows))), rows)
            return self._frame(self._match(numbered.matrix, match), None)
        return self._frame(self._match(self._comparable(vectors), match), vectors.frequencies.index)

    def calibrated(self, match: str = "dot") -> "WordMap":
        """Give the same map with its words placed by `match` (see `place`)."""
        if match == self._rule:
            return self
        winners = self._match(self.vectors.matrix, match)
        return replace(self, winners=winners, parameters={**self.parameters, "match": match})

    def hits(
        self,
        words: Iterable[str] | WordVectors | None = None,
        *,
        tokens: bool = False,
        match: str | None = None,
    ) -> np.ndarray:
        """Count the words that fall on each node, shaped (rows, cols).

        `words` are words of the map (all, if left out), or other vectors to place on it, by `match`
        as in `place`. With `tokens`, each counts as often as it occurs in the corpus.
        """
        if isinstance(words, WordVectors):
            nodes = self._match(self._comparable(words), match)
            counts = words.frequencies.to_numpy()
        else:
            rows = self.rows(words)
            same = match in (None, self._rule)
            nodes = self.winners[rows] if same else self._match(self.vectors.matrix[rows], match)
            counts = self.frequencies.to_numpy()[rows]
        hits = np.bincount(nodes, counts if tokens else None, self.lattice.size)
        return hits.astype(np.int64).reshape(self.shape)

    @cached_property
    def quantization_error(self) -> float:
        """The mean distance from an input to its nearest model."""
        return float(distances(self.vectors.matrix, self.models, self._nearest).mean())

    @cached_property
    def topographic_error(self) -> float:
        """The share of inputs whose two nearest models are not adjacent."""
        if self.lattice.size == 1:
            return 0.0
        second = nearest(self.vectors.matrix, self.models, barred=self._nearest)
        return float(np.mean(self.lattice.squared_distances(self._nearest, second) != 1))

    @property
    def _rule(self) -> str:
        return self.parameters.get("match", "euclidean")

    @cached_property
    def _nearest(self) -> np.ndarray:
        return self.calibrated("euclidean").winners

    def _comparable(self, vectors: WordVectors) -> np.ndarray:
        """Give the matrix of `vectors`, unless they lie in another space."""
        if reason := other_space(self.vectors, vectors):
            raise ValueError(f"These vectors lie in another space than the map's: {reason}")
        ours, theirs = self.origin, vectors.origin
        stranger = (ours.space and theirs.foreign) or (theirs.space and ours.foreign)
        if stranger and not self._recognizes(vectors):
            raise ValueError(
                f"The origin of {'these vectors' if ours.space else 'this map'} is unknown, and no "
                "words in common show that the two share a space. Train a map on these "
                "vectors; or, if you know that the space is the same, pass vectors.matrix to place."
            )
        return vectors.matrix

    def _recognizes(self, vectors: WordVectors) -> bool:
        """Tell whether most shared words fall on their own nodes, as after a trip to a file."""
        rows = self.vectors.lookup.rows(vectors.words)
        if (rows < 0).all():
            return False
        nodes = self._match(vectors.matrix[rows >= 0], None)
        return bool(np.mean(nodes == self.winners[rows[rows >= 0]]) > 0.5)

    def _match(self, matrix: np.ndarray, match: str | None) -> np.ndarray:
        models = self.models
        if matrix.shape[1] != models.shape[1]:
            raise ValueError(
                f"These vectors have {matrix.shape[1]} dimensions and the map has "
                f"{models.shape[1]}. Make them with the same settings as the map's own."
            )
        if one_of("match", match or self._rule, ["euclidean", "dot"]) == "euclidean":
            return nearest(matrix, models)
        # Among models of one length, the nearest has the highest dot product.
        usable = np.flatnonzero(models.any(axis=1)) if models.any() else np.array([0])
        return usable[nearest(matrix, unit_rows(models[usable]))]

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        rows, cols = self.shape
        return f"Word map: {len(self.words):,} words on {rows} × {cols} nodes", {
            "corpus": self.corpus,
            "vectors": as_typed(self.vectors.parameters),
            "training": as_typed(self.parameters),
            "outcome": self.outcome or "",
            "quantization error": f"{self.quantization_error:.3g}",
        }
