"""Turn part-of-speech tags into word classes, by the table in data/tags.csv."""

import csv
import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache

import pandas as pd

from ctm._util.checks import one_of
from ctm._util.display import first_few
from ctm._util.paths import DATA
from ctm.corpus import Corpus

_PATTERN = re.compile(r"[*?[]")


def tag_classes(
    source: Corpus | pd.Series,
    *,
    fine: bool = False,
    tagset: str | None = None,
    keep_unknown: bool = False,
) -> pd.Series:
    """Give each word the class of its commonest tag.

    Parameters
    ----------
    source : Corpus or pandas.Series
        A tagged corpus, or tags under any index.
    fine : bool, default False
        Split noun, verb, adjective, quantifier, classifier and closed into about twelve classes.
    tagset : "penn", "universal", "pku", "chat" or "c5", optional
        Left out, it is recognized from the tags.
    keep_unknown : bool, default False
        If the tags are of no known set, use them as the classes and raise no error.

    Returns
    -------
    pandas.Series
        Classes by word. Those with no class, such as Chinese idioms, are left out.
    """
    tags = source.word_tags() if isinstance(source, Corpus) else source
    if not isinstance(tags, pd.Series):
        raise ValueError(f"Expected a corpus or a Series of tags, not {type(source).__name__}.")
    counts = {str(tag): n for tag, n in tags.value_counts().items() if n}
    try:
        tagset = one_of("tagset", tagset, _tagsets()) if tagset else _recognize(counts)
    except ValueError:
        if tagset or not keep_unknown:
            raise
        return tags.rename("class")
    other, column = _tagsets()[tagset]["*"], "fine" if fine else "class"
    class_of = {tag: (_row(tag, tagset) or other)[column] or None for tag in counts}
    return tags.astype(object).map(class_of).dropna().rename("class")


def tag_names(tagset: str) -> dict[str, str]:
    """Give a readable name for each tag of `tagset`, such as "adverb" for the "pku" tag `d`."""
    rows = _tagsets()[one_of("tagset", tagset, _tagsets())]
    return {row["tag"]: row["name"] for row in rows.values() if row["name"]}


def is_known_tag(tag: str) -> bool:
    """Tell whether some tag set lists `tag` by name."""
    return any(tag.lower() in rows for rows in _tagsets().values())


@cache
def _tagsets() -> dict[str, dict[str, dict[str, str]]]:
    """Read the table: its rows by tag set, then by tag or pattern in lower case."""
    tagsets: dict[str, dict[str, dict[str, str]]] = {}
    with (DATA / "tags.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            tagsets.setdefault(row["tagset"], {})[row["tag"].lower()] = row
    return tagsets


@lru_cache(maxsize=4096)
def _row(tag: str, tagset: str) -> dict[str, str] | None:
    """Find the row for `tag`, or else for the first pattern that fits it, short of "*"."""
    rows, tag = _tagsets()[tagset], tag.lower()
    # Of an ambiguous tag (NN|VB, AJ0-NN1) the first part counts, and of prefixed un#v the last.
    tag = re.split(r"[|~+-]", tag.rpartition("#")[2])[0] or tag
    fitting = (row for key, row in rows.items() if key != "*" and fnmatchcase(tag, key))
    return rows.get(tag) or next(fitting, None)


def _recognize(counts: dict[str, int]) -> str:
    """Choose the tag set that accounts for the most tags, given how often each occurs."""
    counts = {tag: n for tag, n in counts.items() if any(map(str.isalpha, tag))}

    def fit(tag: str, tagset: str) -> float:
        row = _row(tag, tagset)
        if row is None:
            return 0
        if row["tag"] == tag:
            return 1
        if not _PATTERN.search(row["tag"]):
            return 0.9
        return 0.9 if row["tag"].isupper() == tag.isupper() else 0

    fits = {name: sum(n * fit(tag, name) for tag, n in counts.items()) for name in _tagsets()}
    best = max(fits, key=fits.__getitem__)
    if fits[best] <= 0.8 * sum(counts.values()):
        raise ValueError(
            f"These tags ({first_few(counts, 8)}) are not of one known set: {', '.join(fits)}. "
            "Name the nearest with tagset=, or use corpus.word_tags() as the classes."
        )
    return best
