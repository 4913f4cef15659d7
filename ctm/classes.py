"""Word classes: made from tags, looked up by word, and corrected. No map is trained on them."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ctm._util import call, expect, first_few, one_of
from ctm.corpus import Corpus, lookup, main_tagset, recognize, tag_row, tags_by_set, tagsets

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
    drawn: tuple[str, ...] = ()  # The classes that were given to regions of a map.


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

    `tagset` is "penn", "treetagger", "brown", "c5", "c7", "universal", "pku" or "chat"; left out,
    it is recognized for each document. A tag that the set lacks gives no class. With
    `keep_unknown`, tags of no known set serve as the classes, and raise no error.
    """
    if isinstance(source, Corpus):
        options: dict[str, Any] = {"fine": fine, "tagset": tagset, "keep_unknown": keep_unknown}
        named = {name: value for name, value in options.items() if value}
        code = source.code and call("ctm.tag_classes", source.code, **named)
        if tagset or "tag" not in source.forms:
            classes = tag_classes(source.word_tags(), **options)
        else:
            classes = _by_own_tagset(tags_by_set(source), fine, keep_unknown)
        return with_source(classes, f"each word's commonest tag in {source.name}", code)
    expect(source, pd.Series, "a corpus or a Series of tags")
    tagset = one_of("tagset", tagset, tagsets()) if tagset else recognize(source)
    if tagset is None:
        return _of_no_set(source, keep_unknown)
    rows = {tag: tag_row(str(tag), tagset) for tag in source.dropna().unique()}
    class_of = {tag: row["fine" if fine else "class"] or None for tag, row in rows.items() if row}
    return source.astype(object).map(class_of).dropna().rename("class")


def _by_own_tagset(table: pd.DataFrame, fine: bool, keep_unknown: bool) -> pd.Series:
    """Class words by the table of `tags_by_set`. Documents of no known set only fill the gaps."""
    main, strange = main_tagset(table), table["tagset"].isna()
    if main is None:
        table = table if keep_unknown else table[strange]
        totals = table.groupby(["word", "tag"], sort=False)["count"].sum()
        commonest = totals.sort_values(ascending=False, kind="stable").reset_index("tag")["tag"]
        return _of_no_set(commonest[~commonest.index.duplicated()], keep_unknown)
    table = pd.concat([table[~strange], table[strange]]).drop_duplicates("word")
    by_set = table["tag"].groupby(table["tagset"].fillna(main))
    classes = pd.concat(tag_classes(tags, fine=fine, tagset=name) for name, tags in by_set)
    table = table.assign(kind=classes.astype(object))
    if keep_unknown:
        table["kind"] = table["kind"].fillna(table["tag"][table["tagset"].isna()])
    return table.set_index("word")["kind"].dropna().infer_objects().rename("class")


def _of_no_set(tags: pd.Series, keep: bool) -> pd.Series:
    if keep:
        return tags.rename("class")
    raise ValueError(
        f"These tags ({first_few(map(str, tags.dropna().unique()), 8)}) are not of one known set: "
        f"{', '.join(tagsets())}. Name the nearest with tagset=, or use corpus.word_tags() as "
        "the classes."
    )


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


def corrected(
    classes: Classes, corrections: Mapping[str, Any], drawn: Iterable[str] = ()
) -> pd.Series:
    """Copy `classes`, and give some words another class, or None for no class.

    `drawn` names the classes whose words were picked by their place on a map.
    """
    table = _as_series(classes).astype(object).rename("class").rename_axis("word")
    if source_of(table) is None:
        table = with_source(table, OWN_TABLE, None)
    words = pd.Index(list(corrections), name="word", dtype=object)
    table = table.reindex(table.index.union(words, sort=False))
    table.loc[words] = list(corrections.values())
    source = table.attrs["source"]
    table.attrs["source"] = source._replace(drawn=tuple(sorted({*source.drawn, *drawn})))
    return table


def with_source(classes: pd.Series, description: str, code: str | None) -> pd.Series:
    """Note on a new table what it is, and the code that loads it if there is any."""
    known = classes.dropna()
    original = dict(zip(map(str, known.index.tolist()), map(str, known.tolist()), strict=True))
    classes.attrs["source"] = Source(description, code, json.dumps(original, ensure_ascii=False))
    return classes


def source_of(classes: Classes | None) -> Source | None:
    """Tell where a table came from, if it was from this package."""
    source = getattr(classes, "attrs", {}).get("source")
    return source if isinstance(source, Source) else None


def drawn_classes(classes: Classes | None) -> tuple[str, ...]:
    """Name the classes that were drawn on a map, and so cluster on it by construction."""
    source = source_of(classes)
    return source.drawn if source else ()


def corrections_to(classes: pd.Series, words: Iterable[str]) -> dict[str, Any]:
    """Find those of `words` whose class is not the one that the table's source gave them."""
    if (source := source_of(classes)) is None:
        return {}
    now = classes_of(words, classes)
    before = classes_of(now.index, _original(source.original))
    changed = now[now.fillna("").map(str) != before.fillna("")]
    return {word: None if pd.isna(name) else name for word, name in changed.to_dict().items()}


@lru_cache(maxsize=2)
def _original(text: str) -> pd.Series:
    """Read a source's table once, as every caption asks what has changed since."""
    return _as_series(json.loads(text))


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
