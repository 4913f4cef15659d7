"""A map with a place for every occurrence of a word."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_integer_dtype

from ctm._util import Report, as_list, as_typed, blocks, counted, frozen, reporting
from ctm._util.checks import expect, whole_number, yes_or_no
from ctm._util.threads import CORES, serial_blas, spread
from ctm.classes import classes_of
from ctm.corpus import Corpus
from ctm.corpus.builder import ANNOTATIONS
from ctm.corpus.segments import find_column
from ctm.som.base import Map
from ctm.som.lattice import Lattice
from ctm.som.search.exact import nearest
from ctm.som.training import shape_for, train_map
from ctm.vectors import VectorOrigin, WordVectors
from ctm.vectors.occurrences import WINDOW, OccurrenceVectors
from ctm.vectors.origin import space_of

SAMPLE = 15  # Occurrences to a node that the map is trained on.
MOST_NODES = 10_000
EPOCHS, LAST_RADIUS = 20, 0.3
BLOCK = 4_096  # Occurrences that have a vector at one time, on each core.


@dataclass(frozen=True, eq=False, repr=False)
class OccurrenceMap(Map):
    """A self-organizing map, and the node that each occurrence of a word wins on it.

    Wherever a figure or test takes a set of words, this map takes words (for all their
    occurrences), positions in the corpus, or a mask such as ``corpus.annotations.role == "obj"``.
    As classes it takes "tag", "role", "speaker" or another column's name, a Series by position or
    by segment, or classes by word.

    Attributes
    ----------
    places : numpy.ndarray
        Each occurrence's position in `corpus.tokens`. Punctuation has no place on the map.
    winners : numpy.ndarray
        Each occurrence's node, numbered row by row.
    codebook, lattice
        As in a `WordMap`.
    corpus : str
        The name of the corpus.
    parameters : dict
        The `training`, the size of its `sample`, the `window`, and the corpus's `tokens`.
    """

    UNIT = "occurrence"

    places: np.ndarray
    winners: np.ndarray
    codebook: np.ndarray
    lattice: Lattice
    corpus: str
    parameters: Mapping[str, Any]
    origin: VectorOrigin
    checksum: str  # Of the corpus's tokens.
    _text: Corpus | None = field(default=None)

    def __post_init__(self) -> None:
        for array in (self.places, self.winners, self.codebook):
            frozen(array)

    @property
    def text(self) -> Corpus:
        """The corpus itself. A saved map holds none of its words, and needs it again."""
        if self._text is None:
            raise ValueError(
                "A map of occurrences is saved without its text, so this one knows no words. "
                f"Open it together with {self.corpus}: ctm.load(path, corpus)."
            )
        return self._text

    def of(self, corpus: Corpus) -> "OccurrenceMap":
        """Give the map with `corpus` as its text, which must have the tokens that were mapped."""
        expect(corpus, Corpus, "the corpus that the map was made from")
        if corpus is not self._text and _checksum(corpus) != self.checksum:
            raise ValueError(
                f"This map was made from other tokens than those of {corpus.name}. Read "
                f"{self.corpus} with the same settings as then, or make the map again."
            )
        return replace(self, _text=corpus)

    @cached_property
    def index(self) -> pd.Index:
        """The position of each occurrence."""
        return pd.Index(self.places, name="position")

    @cached_property
    def types(self) -> np.ndarray:
        """Each occurrence's word, by its place in the corpus's `types`."""
        return frozen(self.text.type_codes(self.places))

    def rows(self, which: Any) -> np.ndarray:
        """Find the rows of some words' occurrences, of positions, or of a mask; all for None."""
        if which is None:
            return np.arange(len(self.places))
        if isinstance(which, pd.Series) and is_bool_dtype(which):
            return np.flatnonzero(self.labels(which).isin([True]))
        if isinstance(which, pd.Series) and not is_integer_dtype(which.index):
            raise ValueError("To choose the words that label this Series, pass its .index.")
        arrayed = isinstance(which, np.ndarray | pd.Index | pd.Series | range)
        given = np.asarray(which if arrayed else as_list(which))
        if given.dtype.kind in "UO" and all(isinstance(word, str) for word in given):
            return np.flatnonzero(np.isin(self.types, list(map(self._type, given.tolist()))))
        tokens = self.parameters["tokens"]
        if given.dtype == bool and given.shape == (tokens,):
            return np.flatnonzero(given[self.places])
        if given.size and not (
            given.dtype.kind in "iu" and 0 <= given.min() <= given.max() < tokens
        ):
            raise ValueError(
                f"Choose occurrences by their words, by positions from 0 to {tokens - 1:,}, or by "
                "a mask with one value for each token of the corpus."
            )
        return np.flatnonzero(np.isin(self.places, given))

    def _type(self, word: str) -> int:
        """Find a word. What only its spelling would turn into one may be meant as a label."""
        text = self.text
        if word not in text.lookup.exact:
            for name, column in [
                *text.forms.filter(["tag", "role"]).items(),
                *text.segments.items(),
            ]:
                if column.dtype == "category" and word in column.cat.categories:
                    raise ValueError(
                        f"{word!r} is a {name}. Write: som.labels({name!r}) == {word!r}"
                    )
        code = text.lookup.exact[text.lookup.find(word)]
        if not text.is_word[code]:
            raise ValueError(f"{word!r} is no word, and has no place on the map.")
        return code

    def labels(self, classes: Any) -> pd.Series:
        """Give each occurrence's class, missing where it has none."""
        if isinstance(classes, str):
            classes = self._column(classes)
        elif isinstance(classes, pd.Categorical):
            classes = pd.Series(classes)
        if isinstance(classes, pd.Series) and is_integer_dtype(classes.index):
            values = classes.reindex(self._numbers_in(classes)).to_numpy(object)
        else:
            values = classes_of(self.text.types, classes).to_numpy()[self.types]
        return pd.Series(values, self.index, object, "class")

    def _column(self, name: str) -> pd.Series:
        text, key = self.text, name.lower()
        if key in ANNOTATIONS and key in text.forms:
            return text.annotations[key]
        if key in ANNOTATIONS and key not in text.segments:  # In CHAT, a speaker has a role too.
            raise ValueError(f"{text.name} has no {key}s. Read a treebank or a tagged file.")
        return find_column(text.segments, name, text.name)

    def _numbers_in(self, values: pd.Series) -> np.ndarray:
        """Give each occurrence's position or its segment's number, whichever indexes `values`."""
        if values.index.name == "position" or len(values) == self.parameters["tokens"]:
            return self.places
        if len(values) == len(self.text.segments):
            return np.searchsorted(self.text.bounds, self.places, side="right") - 1
        raise ValueError(
            f"These {len(values):,} values are not one for each token or segment. If they are by "
            "position in the corpus, say so with .rename_axis('position')."
        )

    def tally(self, rows: np.ndarray) -> pd.DataFrame:
        """List each `word` of some rows with its `node` and `frequency` there, commonest first."""
        if self._text is None:
            return pd.DataFrame({"word": [], "node": [], "frequency": []}, dtype=int)
        keys = self.types[rows].astype(np.int64) * self.lattice.size + self.winners[rows]
        keys, first, counts = np.unique(keys, return_index=True, return_counts=True)
        types, nodes = np.divmod(keys, self.lattice.size)
        columns = {"word": self.text.types[types], "node": nodes, "frequency": counts}
        table = pd.DataFrame(columns, index=rows[first])
        return table.sort_values("frequency", ascending=False, kind="stable")

    def hits(self, which: Any = None) -> np.ndarray:
        """Count the occurrences of a set (all, if left out) by node, shaped (rows, cols)."""
        nodes = self.winners[self.rows(which)]
        return np.bincount(nodes, minlength=self.lattice.size).reshape(self.shape)

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        size = "{} on {} × {} nodes".format(counted(len(self.places), self.UNIT), *self.shape)
        assert self.origin.method
        return f"Occurrence map: {size}", {
            "corpus": self.corpus + " (opened without its text)" * (self._text is None),
            "vectors of the words": as_typed(self.origin.method.parameters()),
            "trained on": f"{self.parameters['sample']:,} of the occurrences",
        }


def occurrence_map(
    corpus: Corpus,
    shape: tuple[int, int] | None = None,
    *,
    spelling: bool = False,
    seed: int = 0,
    progress: bool | Report = True,
) -> OccurrenceMap:
    """Give every occurrence of a word its own place, so that *that* can be in several.

    An occurrence is described by its word's spectral vector, drawn toward the words that could
    stand in its place, and joined to the vectors of the two tokens on either side. The map is
    trained on a random sample, and then all are placed on it. It sees no tag, and nothing but
    this corpus.

    Left out, `shape` is 30 × 40, or less for a short text. `spelling` is as for `spectral_vectors`,
    and helps much where words are inflected. `seed` starts the vectors and draws the sample.
    `progress` is as for `train_map`.
    """
    expect(corpus, Corpus, "a corpus from ctm.read_corpus")
    spelling, seed = yes_or_no("spelling", spelling), whole_number("seed", seed, 0)
    places = np.flatnonzero(corpus.is_word[corpus.type_codes()])
    if shape is None:  # At least ten occurrences to a node.
        side = int(np.clip(np.sqrt(len(places) / 10 * 3 / 4), 3, 30))
        shape = side, side * 4 // 3
    rows, cols = shape_for(len(places), shape)
    if rows * cols > MOST_NODES:
        raise ValueError(
            f"A map of occurrences can have at most {MOST_NODES:,} nodes, not {rows} × {cols}. "
            "Choose a smaller shape."
        )

    size = min(len(places), SAMPLE * max(rows * cols, 1_200))
    sample = np.sort(np.random.default_rng(seed).choice(places, size, replace=False))
    with serial_blas():
        vectors = OccurrenceVectors(corpus, sample, spelling, seed, progress)
        inputs = WordVectors(map(str, sample.tolist()), frozen(vectors.at(sample)))
    radius = max(1, round((rows + cols) / 7)), LAST_RADIUS
    som = train_map(inputs, (rows, cols), epochs=EPOCHS, radius=radius, progress=progress)

    winners = np.empty(len(places), np.int32)
    with serial_blas(), reporting("Placing occurrences", progress, "word") as report:
        for part in blocks(len(places), CORES * BLOCK):
            pieces = [places[part][piece] for piece in blocks(len(places[part]), BLOCK)]
            winners[part] = nearest(np.vstack(spread(vectors.at, pieces)), som.models)
            report(part.stop, len(places))
    facts = {"training": som.parameters, "sample": size, "window": dict(WINDOW)}
    about = (
        corpus.name,
        facts | {"tokens": len(corpus.codes)},
        vectors.origin,
        _checksum(corpus),
        corpus,
    )
    return OccurrenceMap(places, winners, som.codebook, som.lattice, *about)


def _checksum(corpus: Corpus) -> str:
    return space_of(corpus.types.tolist(), corpus.type_codes().astype(np.int32), corpus.bounds)
