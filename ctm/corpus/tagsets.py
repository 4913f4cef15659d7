"""The tag sets that data/tags.csv knows, and recognizing which one a corpus uses."""

import csv
import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from ctm._util.files import DATA

Row = dict[str, str]  # A tag's `tag`, `class`, `fine` and `name`.

_PATTERN = re.compile(r"[*?[]")


@cache
def tagsets() -> dict[str, dict[str, Row]]:
    """Read the table: its rows by tag set, then by tag or pattern in lower case."""
    table: dict[str, dict[str, Row]] = {}
    with (DATA / "tags.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            table.setdefault(row["tagset"], {})[row["tag"].lower()] = row
    return table


def is_known_tag(tag: str) -> bool:
    """Tell whether some tag set lists `tag` by name."""
    return any(tag.lower() in rows for rows in tagsets().values())


@lru_cache(maxsize=4096)
def tag_row(tag: str, tagset: str) -> Row | None:
    """Find the row for `tag`, or else for the first pattern that fits it, short of "*"."""
    rows, tag = tagsets()[tagset], tag.lower()
    # Of an ambiguous tag (NN|VB, AJ0-NN1) the first part counts, and of prefixed un#v the last.
    tag = re.split(r"[|~+-]", tag.rpartition("#")[2])[0] or tag
    fitting = (row for key, row in rows.items() if key != "*" and fnmatchcase(tag, key))
    return rows.get(tag) or next(fitting, None)


def recognize(tags: pd.Series) -> str | None:
    """Name the tag set that accounts for the most of `tags`, if any accounts for nearly all."""
    counts = tags.value_counts()
    return recognize_each(counts.index, sparse.csr_array([counts.to_numpy()]))[0]


def recognize_each(tags: pd.Index, counts: sparse.csr_array) -> np.ndarray:
    """Do the same for each row of `counts`, such as the files of a corpus. All settle a tie."""
    tags = tags.map(str)
    telling = np.array([any(map(str.isalpha, tag)) for tag in tags], float)
    table = np.array([[_fit(tag, name) for tag in tags] for name in tagsets()]) * telling
    fits, totals = counts @ table.T, counts @ telling
    best = (fits + 1e-3 * fits.sum(axis=0) / max(1, totals.sum())).argmax(axis=1)
    return np.array([*tagsets(), None])[np.where(fits.max(axis=1) > 0.8 * totals, best, -1)]


def _fit(tag: str, tagset: str) -> float:
    """Count a tag fully if the set has it as written, and a little less if only by its pattern."""
    row = tag_row(tag, tagset)
    if row is None:
        return 0
    if row["tag"] == tag:
        return 1
    if not _PATTERN.search(row["tag"]):
        return 0.9
    return 0.9 if row["tag"].isupper() == tag.isupper() else 0
