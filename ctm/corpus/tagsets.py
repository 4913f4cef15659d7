"""The tag sets that data/tags.csv knows, and recognizing which one a corpus uses."""

import csv
import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from ctm._util import blocks
from ctm._util.files import DATA
from ctm.corpus.corpus import Corpus

Row = dict[str, str]  # A tag's `tag`, `class`, `fine` and `name`.

_PATTERN = re.compile(r"[*?[]")
_JOINT = re.compile(r"[|~+_@%-]")  # As in NN|VB, AJ0-NN1, NP-TL and COCA's jj@_nn1.
_ENDING = re.compile(r"(?:\$\$?|\*|[2-9][1-9])$")  # Brown's NP$ and BEDZ*; the ditto tag II21.
_BLOCK = 1 << 18  # Tokens counted at a time.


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


@lru_cache(maxsize=16384)
def tag_row(tag: str, tagset: str) -> Row | None:
    """Find the row for `tag`, or else for the first pattern that fits it."""
    rows, tag = tagsets()[tagset], tag.lower()
    # Of a joined tag the first part counts, and of prefixed un#v the last.
    part = _JOINT.split(tag.rpartition("#")[2])[0] or tag
    fitting = (row for key, row in _patterns(tagset) if fnmatchcase(part, key))
    listed = rows.get(tag) or rows.get(part) or rows.get(_ENDING.sub("", part))
    return listed or next(fitting, None)


@cache
def _patterns(tagset: str) -> list[tuple[str, Row]]:
    return [(key, row) for key, row in tagsets()[tagset].items() if _PATTERN.search(key)]


def recognize(tags: pd.Series) -> str | None:
    """Name the tag set that accounts for the most of `tags`, if any accounts for nearly all."""
    counts = tags.value_counts()
    return _recognize_each(counts.index, sparse.csr_array([counts.to_numpy()]))[0]


def tags_by_set(corpus: Corpus) -> pd.DataFrame:
    """Count words and tags as `tag_counts` does, apart for the `tagset` of each document.

    That is missing for a document whose tags are of no known set.
    """
    tags, documents = corpus.forms["tag"].array, pd.factorize(corpus.segments["document"])[0] + 1
    of_words = np.where(corpus.is_word[corpus.forms["word"].array.codes], tags.codes, -1)
    counts = _cross(corpus, documents, of_words + np.int32(1), len(tags.categories) + 1)[:, 1:]
    sets, names = pd.factorize(_recognize_each(tags.categories, counts), use_na_sentinel=False)
    found = _cross(corpus, sets[documents], np.arange(len(tags)), len(tags)).T.tocsr().tocoo()
    forms = corpus.forms[["word", "tag"]].iloc[found.row].assign(tagset=found.col, count=found.data)
    groups = forms[of_words[found.row] >= 0].groupby(
        ["word", "tag", "tagset"], sort=False, observed=True
    )
    table = groups["count"].sum().reset_index().astype({"word": str, "tag": str})
    table["tagset"] = names[table["tagset"]]
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def main_tagset(table: pd.DataFrame) -> str | None:
    """Name the commonest set in such a table, if known sets have at least half of its words."""
    sizes = table.groupby("tagset")["count"].sum()
    return sizes.idxmax() if len(sizes) and 2 * sizes.sum() >= table["count"].sum() else None


def _cross(corpus: Corpus, rows: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
    """Count the tokens, in the row that their segment has and the column that their form has."""
    total = sparse.csr_array((rows.max() + 1, width), dtype=np.int64)
    for part in blocks(len(corpus.codes), max(_BLOCK, len(corpus.codes) // 100)):
        codes = corpus.codes[part]
        segments = np.searchsorted(corpus.bounds, part.start + np.arange(len(codes)), "right") - 1
        places = rows[segments], columns[codes]
        total += sparse.csr_array((np.ones(len(codes), np.int64), places), shape=total.shape)
    return total


def _recognize_each(tags: pd.Index, counts: sparse.csr_array) -> np.ndarray:
    """Recognize the set of each row of `counts`. In a near tie, that of all the rows wins."""
    tags = tags.map(str)
    telling = np.array([any(map(str.isalpha, tag)) for tag in tags], float)
    table = np.array([[_fit(tag, name) for tag in tags] for name in tagsets()]) * telling
    fits, totals = counts @ table.T, counts @ telling
    overall = fits.sum(axis=0) / max(1, totals.sum())
    best = (fits + 0.1 * np.outer(totals, overall)).argmax(axis=1)
    return np.array([*tagsets(), None])[np.where(fits.max(axis=1) > 0.8 * totals, best, -1)]


def _fit(tag: str, tagset: str) -> float:
    """Count a tag fully if the set has it as written, and a little less if only in another form."""
    row = tag_row(tag, tagset)
    if row is None:
        return 0
    if row["tag"] == tag:
        return 1
    if not _PATTERN.search(row["tag"]):
        return 0.95
    return 0.9 if row["tag"].isupper() == tag.isupper() else 0
