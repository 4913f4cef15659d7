"""Word classes: made from tags, looked up by word, and corrected. No map is trained on them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from ctm._util import call, expect, first_few, one_of
from ctm.corpus import Corpus, lookup, recognize, recognize_each, tag_row, tagsets

UNCLASSED = "no class"
OWN_TABLE = "a table that we supplied"  # What a report calls classes with no known source.

Classes: TypeAlias = pd.Series | Mapping[str, Any]


class Source(NamedTuple):
    """Where a table of classes came from. Users edit such tables, so the original is kept too.

    It travels in the table's `attrs`, which pandas copies at every step, so it is all text.
    """

    description: str
    code: str | None
    original: str  # As JSON.


def tag_classes(
    source: Corpus | pd.Series,
    *,
    fine: bool = False,
    tagset: str | None = None,
    keep_unknown: bool = False,
) -> pd.Series:
    """Give each word the class of its commonest tag.

    `source` is a tagged corpus, or tags under any index. Words with no class, such as Chinese
    idioms, are left out. `fine` splits noun, verb, adjective, quantifier, classifier and closed
    into about twelve classes.

    `tagset` is "penn", "universal", "pku", "chat" or "c5"; left out, it is recognized from the
    tags. With `keep_unknown`, tags of no known set serve as the classes, and raise no error.
    """
    if isinstance(source, Corpus):
        options: dict[str, Any] = {"fine": fine, "tagset": tagset, "keep_unknown": keep_unknown}
        named = {name: value for name, value in options.items() if value}
        code = source.code and call("ctm.tag_classes", source.code, **named)
        classes = _by_own_tagset(source, **options)
        return with_source(classes, f"each word's commonest tag in {source.name}", code)
    expect(source, pd.Series, "a corpus or a Series of tags")
    tagset = one_of("tagset", tagset, tagsets()) if tagset else recognize(source)
    tags = source.dropna().unique()
    if tagset is None:
        if keep_unknown:
            return source.rename("class")
        raise ValueError(
            f"These tags ({first_few(map(str, tags), 8)}) are not of one known set: "
            f"{', '.join(tagsets())}. Name the nearest with tagset=, or use corpus.word_tags() as "
            "the classes."
        )
    other, column = tagsets()[tagset]["*"], "fine" if fine else "class"
    class_of = {tag: (tag_row(str(tag), tagset) or other)[column] or None for tag in tags}
    return source.astype(object).map(class_of).dropna().rename("class")


def _by_own_tagset(corpus: Corpus, tagset: str | None, **options: Any) -> pd.Series:
    """Class the words of a corpus whose documents may each have a tag set of their own."""
    parts = {} if tagset else _documents_by_tagset(corpus)
    if len(parts) < 2:
        return tag_classes(corpus.word_tags(), tagset=tagset or next(iter(parts), None), **options)
    counts = {name: corpus.select(documents).tag_counts() for name, documents in parts.items()}
    classed = [
        table.assign(kind=tag_classes(table["tag"], tagset=name, **options))
        for name, table in counts.items()
    ]
    commonest = pd.concat(classed).sort_values("count", ascending=False, kind="stable")
    return commonest.drop_duplicates("word").set_index("word")["kind"].dropna().rename("class")


def _documents_by_tagset(corpus: Corpus) -> dict[str, list[str]]:
    """Group the tagged documents by tag set, or give none if many tags are of no known one."""
    documents = corpus.segments["document"].astype("category").array
    if "tag" not in corpus.forms or len(documents.categories) < 2:
        return {}
    tags = corpus.forms["tag"].array
    rows, columns = np.repeat(documents.codes, corpus.segments["length"]), tags.codes[corpus.codes]
    places, shape = (
        (rows[columns >= 0], columns[columns >= 0]),
        (len(documents.categories), len(tags.categories)),
    )
    counts = sparse.csr_array((np.ones(len(places[0]), np.int32), places), shape=shape)
    found, sizes = pd.Series(recognize_each(tags.categories, counts)), counts.sum(axis=1)
    if sizes[found.isna()].sum() > 0.2 * sizes.sum():
        return {}
    found = found.fillna(pd.Series(sizes).groupby(found).sum().idxmax())[sizes > 0]
    return {name: documents.categories[rows.index].tolist() for name, rows in found.groupby(found)}


def tag_names(tagset: str) -> dict[str, str]:
    """Give a readable name for each tag of `tagset`, such as "adverb" for the "pku" tag `d`."""
    rows = tagsets()[one_of("tagset", tagset, tagsets())]
    return {row["tag"]: row["name"] for row in rows.values() if row["name"]}


def classes_of(words: Iterable[str], classes: Classes) -> pd.Series:
    """Give each word's class, missing where it has none.

    A word that is not in `classes` as it stands is compared in its standard spelling.
    """
    table, index = _as_series(classes), pd.Index(list(words), name="word")
    rows = lookup(table.index).rows(index.tolist())
    labels = np.append(table.to_numpy(dtype=object), np.array([None]))[rows]
    found = pd.Series(labels, index=index, name="class", dtype=object)
    found.attrs = table.attrs
    return found


def words_by_class(words: Iterable[str], classes: Classes) -> dict[Any, list[str]]:
    """Sort words into their classes, largest first. Those that have none come under "no class"."""
    labels = classes_of(words, classes).fillna(UNCLASSED)
    return {name: labels.index[labels == name].tolist() for name in labels.value_counts().index}


def corrected(classes: Classes, corrections: Mapping[str, Any]) -> pd.Series:
    """Copy `classes`, and give some words another class, or None for no class."""
    table = _as_series(classes).astype(object).rename("class").rename_axis("word")
    if source_of(table) is None:
        table = with_source(table, OWN_TABLE, None)
    for word, name in corrections.items():
        table.loc[word] = name
    return table


def with_source(classes: pd.Series, description: str, code: str | None) -> pd.Series:
    """Note on a new table what it is, and the code that loads it if there is any."""
    known = classes.dropna()
    original = dict(zip(map(str, known.index.tolist()), map(str, known.tolist()), strict=True))
    classes.attrs["source"] = Source(description, code, json.dumps(original, ensure_ascii=False))
    return classes


def source_of(classes: Classes) -> Source | None:
    """Tell where a table came from, if it was from this package."""
    source = getattr(classes, "attrs", {}).get("source")
    return source if isinstance(source, Source) else None


def corrections_to(classes: pd.Series, words: Iterable[str]) -> dict[str, Any]:
    """Find those of `words` whose class is not the one that the table's source gave them."""
    if (source := source_of(classes)) is None:
        return {}
    now = classes_of(words, classes)
    before = classes_of(now.index, json.loads(source.original))
    changed = now[now.fillna("").map(str) != before.fillna("")]
    return {word: None if pd.isna(name) else name for word, name in changed.to_dict().items()}


def _as_series(classes: Classes) -> pd.Series:
    if isinstance(classes, Mapping):
        classes = pd.Series(dict(classes), dtype=object)
    expect(classes, pd.Series, "classes by word, as a dict or one column, or from ctm.read_classes")
    if classes.index.has_duplicates:
        classes = classes.dropna()
        kinds = classes.groupby(level=0).nunique()
        if (kinds > 1).any():
            raise ValueError(f"{kinds.idxmax()!r} has more than one class. Keep one.")
        classes = classes[~classes.index.duplicated()]
    return classes
