"""Collect a corpus piece by piece, in four bytes a token."""

import json
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from functools import partial
from itertools import chain, count
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ctm._util import blocks
from ctm.corpus.segments import segment_table

CHUNK = 1 << 22  # Tokens handled at a time, so that temporary arrays stay small.
BATCH = 2000  # Segments whose facts are coded together.
ANNOTATIONS = ["tag", "role", "lemma"]
_UNKNOWN = {"", "_", "<unknown>", "@card@"}  # What files have in place of an annotation.


class Form(NamedTuple):
    """A token with all that its file says of it. A plain tuple of the first fields will do too."""

    text: str
    tag: str | None = None
    role: str | None = None
    lemma: str | None = None
    glued: bool = False  # No space stands before it.
    written: str | None = None  # What a line of text shows for it, if not `text`.


Token = str | tuple[Any, ...]
"""A `Form`, or just the text of one."""


def categorical(codes: Any, values: Iterable[str]) -> pd.Categorical:
    """Make a column in which code i stands for the i-th of `values`, and -1 for a missing one."""
    return pd.Categorical.from_codes(codes, pd.Index(list(values), dtype=object), validate=False)


class _Numbering(defaultdict[Any, bytes]):
    """Gives each new key the next code, packed in four bytes. None is missing, and gets -1."""

    def __init__(self, keys: Iterable[Hashable] = ()) -> None:
        super().__init__(map(Struct("i").pack, count(-1)).__next__)
        self.packed(chain([None], keys))

    def __reduce__(self) -> tuple[type, tuple[list]]:
        return _Numbering, (self.known(),)

    def known(self) -> list[Any]:
        return list(self)[1:]

    def packed(self, keys: Iterable[Hashable]) -> bytes:
        return b"".join(map(self.__getitem__, keys))

    def of(self, keys: Iterable[Hashable]) -> np.ndarray:
        return np.frombuffer(self.packed(keys), np.int32)


class _Column:
    """One fact about each segment, coded. Segments that were passed over lack it."""

    def __init__(self) -> None:
        self.values, self.codes = _Numbering(), array("i")

    def skip_to(self, segment: int) -> array:
        self.codes.extend(array("i", [-1]) * (segment - len(self.codes)))
        return self.codes


class CorpusBuilder:
    """A growing run of coded tokens, cut into segments.

    `facts` are given to every segment from now on, such as its `document`.
    """

    def __init__(self) -> None:
        self.tokens, self.codes, self.ends = _Numbering(), array("i"), array("q", [0])
        self.facts: dict[str, str | None] = {}
        self._columns = defaultdict(_Column, document=_Column(), speaker=_Column())
        self._rows: list[dict[str, str | None]] = []  # The last segments' facts, not yet coded.

    def encode(self, tokens: Iterable[Token]) -> bytes:
        """Give the codes of `tokens`, packed for `extend`. Code only what will be added."""
        return self.tokens.packed(tokens)

    def extend(self, codes: bytes) -> None:
        """Lengthen the open segment."""
        self.codes.frombytes(codes)

    def end_segment(self, facts: Mapping[str, str | None] | None = None) -> None:
        """Close the open segment, unless it is empty. `facts` are its own, such as `speaker`."""
        if len(self.codes) > self.ends[-1]:
            self.ends.append(len(self.codes))
            self._rows.append({**self.facts, **(facts or {})})
            if len(self._rows) == BATCH:
                self._code_facts()

    def add(self, tokens: Iterable[Token], facts: Mapping[str, str | None] | None = None) -> None:
        """Add a whole segment."""
        self.extend(self.encode(tokens))
        self.end_segment(facts)

    def merge(self, other: "CorpusBuilder") -> None:
        """Add the segments that another builder collected."""
        self._code_facts()
        other._code_facts()
        for name, theirs in other._columns.items():
            ours = self._columns[name]
            recode = ours.values.of([*theirs.values.known(), None])
            ours.skip_to(len(self.ends) - 1).frombytes(recode[np.asarray(theirs.codes)].tobytes())
        self.ends.frombytes((np.asarray(other.ends)[1:] + len(self.codes)).tobytes())
        recode, codes = self.tokens.of(other.tokens.known()), np.asarray(other.codes)
        for part in blocks(len(codes), CHUNK):
            self.extend(recode[codes[part]].tobytes())

    def finish(
        self, spell: Callable[[str], str] = str
    ) -> tuple[np.ndarray, pd.DataFrame, pd.DataFrame]:
        """Give a corpus's codes, forms and segments, respelling each form once.

        This uses the builder up.
        """
        self._code_facts()
        codes, packed, glued = self._code_forms(spell)
        forms = {
            name: categorical(codes[name], values)
            for name, values in json.loads(packed).items()
            if values or name not in ANNOTATIONS
        }
        facts = {
            name: categorical(np.asarray(column.skip_to(len(self.ends) - 1)), column.values.known())
            for name, column in self._columns.items()
        }
        segments = segment_table(np.diff(self.ends).astype(np.int32), facts)
        return np.asarray(self.codes), pd.DataFrame(forms | {"glued": glued}), segments

    def _code_facts(self) -> None:
        rows, self._rows = self._rows, []
        for name in {name: None for row in rows for name in row if row[name]}:
            column = self._columns[name]
            codes = column.values.packed([row.get(name) or None for row in rows])
            column.skip_to(len(self.ends) - 1 - len(rows)).frombytes(codes)

    def _code_forms(
        self, spell: Callable[[str], str]
    ) -> tuple[dict[str, np.ndarray], str, np.ndarray]:
        """Give the codes of each field of the forms, its values as JSON, and which are glued.

        The words lie scattered through the memory that reading used. Copied out and back, they
        lie together, and the rest returns to the system.
        """
        width, cells = len(Form._fields), list[Any]()
        for token in self.tokens.known():
            cells += (token,) if isinstance(token, str) else token
            cells += [None] * (-len(cells) % width)
        self.tokens.clear()
        strings = _Numbering()  # One for all the fields, so that they compare by their codes.
        text, tag, role, lemma, own = (strings.of(cells[i::width]) for i in (0, 1, 2, 3, 5))
        glued, given = np.array(cells[4::width], bool), np.array(strings.known(), object)
        del cells

        def respelled(codes: np.ndarray, spell: Callable, blank: Container[str]) -> np.ndarray:
            used, new = np.unique(codes[codes >= 0]), np.full(len(given) + 1, -1)
            new[used] = strings.of([None if x in blank else spell(x) for x in given[used]])
            return new[codes]

        word, shown = respelled(text, spell, ()), np.where(own < 0, text, own)
        fields = {
            "word": word,
            "written": np.where(shown == word, -1, shown),
            "tag": respelled(tag, str, _UNKNOWN),
            "role": respelled(role, lambda role: role.partition(":")[0], _UNKNOWN),
            "lemma": respelled(lemma, partial(unicodedata.normalize, "NFC"), _UNKNOWN),
        }
        known, values = np.array(strings.known(), object), {}
        for name, codes in fields.items():
            fields[name], used = pd.factorize(np.where(codes < 0, np.nan, codes))
            values[name] = known[used.astype(int)].tolist()
        return fields, json.dumps(values, ensure_ascii=False), glued
