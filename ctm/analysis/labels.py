"""Look up the class of each word in any word-to-class mapping."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ctm.corpus.spelling import spellings

Classes: TypeAlias = pd.Series | Mapping[str, Any]


def classes_of(words: Iterable[str], classes: Classes) -> pd.Series:
    """Give each word's class, missing where it has none.

    A word that is not in `classes` as it stands is compared in its standard spelling.
    """
    table, index = _as_series(classes), pd.Index(list(words), name="word")
    rows = table.index.get_indexer(index)
    if (rows < 0).any():
        row_of = _standard_rows(tuple(table.index.tolist()))
        rows[rows < 0] = [row_of.get(_standard(word), -1) for word in index[rows < 0].tolist()]
    labels = np.append(table.to_numpy(dtype=object), np.array([None]))[rows]
    return pd.Series(labels, index=index, name="class", dtype=object)


@lru_cache(maxsize=4)
def _standard_rows(words: tuple[Any, ...]) -> dict[str, int]:
    """Find each standard spelling's row. A word that is already spelled so has the first claim."""
    rows = {_standard(word): row for row, word in enumerate(words)}
    return rows | {word: row for row, word in enumerate(words)}


def _standard(word: Any) -> str:
    word = str(word)
    return word.lower() if word.isascii() else spellings(word)[-1]


def _as_series(classes: Classes) -> pd.Series:
    if isinstance(classes, Mapping):
        classes = pd.Series(dict(classes), dtype=object)
    if not isinstance(classes, pd.Series):
        raise ValueError(
            "classes must map words to classes, as a Series or a dict, not "
            f"{type(classes).__name__}. From a table, pick one column; "
            "for a file, use ctm.read_classes."
        )
    if classes.index.has_duplicates:
        classes = classes.dropna()
        kinds = classes.groupby(level=0).nunique()
        if (kinds > 1).any():
            raise ValueError(f"{kinds.idxmax()!r} has more than one class. Keep one.")
        classes = classes[~classes.index.duplicated()]
    return classes
