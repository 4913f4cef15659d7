"""The tag sets that data/tags.csv knows, and recognizing which one a corpus uses."""

import csv
import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache

import pandas as pd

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
    counts = {str(tag): n for tag, n in tags.value_counts().items()}
    counts = {tag: n for tag, n in counts.items() if any(map(str.isalpha, tag))}
    fits = {name: sum(n * _fit(tag, name) for tag, n in counts.items()) for name in tagsets()}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > 0.8 * sum(counts.values()) else None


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
