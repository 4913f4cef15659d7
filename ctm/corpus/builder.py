"""Collect a corpus piece by piece, in four bytes a token."""

import json
import unicodedata
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ctm._util import blocks
from ctm.corpus.segments import segment_table

CHUNK = 1 << 22  # Tokens handled at a time, so that temporary arrays stay small.
ANNOTATIONS = ["tag", "role", "lemma"]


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


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = number = len(self)
        return number

    def of(self, keys: Iterable[Hashable]) -> np.ndarray:
        """Number all of `keys`. None is missing, and gets -1."""
        return np.fromiter((-1 if key is None else self[key] for key in keys), np.int32)


class _Column:
    """One fact about each segment, coded. Segments that were passed over lack it."""

    def __init__(self) -> None:
        self.values, self.codes = Numbering(), array("i")

    def skip_to(self, segment: int) -> array:
        if len(self.codes) < segment:
            self.codes.extend([-1] * (segment - len(self.codes)))
        return self.codes


class CorpusBuilder:
    """A growing run of coded tokens, cut into segments.

    `facts` are given to every segment from now on, such as its `document`.
    """

    def __init__(self) -> None:
        self.tokens, self.codes, self.ends = Numbering(), array("i"), array("q", [0])
        self.facts: dict[str, str | None] = {}
        self._columns = {"document": _Column(), "speaker": _Column()}

    def encode(self, tokens: Iterable[Token]) -> bytes:
        """Give the codes of `tokens`, packed for `extend`. Code only what will be added."""
        return array("i", map(self.tokens.__getitem__, tokens)).tobytes()

    def extend(self, codes: bytes) -> None:
        """Lengthen the open segment."""
        self.codes.frombytes(codes)

    def end_segment(self, facts: Mapping[str, str | None] | None = None) -> None:
        """Close the open segment, unless it is empty. `facts` are its own, such as `speaker`."""
        if len(self.codes) > self.ends[-1]:
            for name, value in ({**self.facts, **facts} if facts else self.facts).items():
                if value:
                    column = self._column(name)
                    column.skip_to(len(self.ends) - 1).append(column.values[value])
            self.ends.append(len(self.codes))

    def add(self, tokens: Iterable[Token], facts: Mapping[str, str | None] | None = None) -> None:
        """Add a whole segment."""
        self.extend(self.encode(tokens))
        self.end_segment(facts)

    def merge(self, other: "CorpusBuilder") -> None:
        """Add the segments that another builder collected."""
        for name, theirs in other._columns.items():
            ours = self._column(name)
            recode = np.append(ours.values.of(theirs.values), np.int32(-1))
            ours.skip_to(len(self.ends) - 1).frombytes(recode[np.asarray(theirs.codes)].tobytes())
        self.ends.frombytes((np.asarray(other.ends)[1:] + len(self.codes)).tobytes())
        recode, codes = self.tokens.of(other.tokens), np.asarray(other.codes)
        for part in blocks(len(codes), CHUNK):
            self.extend(recode[codes[part]].tobytes())

    def finish(
        self, spell: Callable[[str], str] = str
    ) -> tuple[np.ndarray, pd.DataFrame, pd.DataFrame]:
        """Give a corpus's codes, forms and segments, respelling each form once.

        This uses the builder up.
        """
        texts, tags, roles, lemmas, glued, written = map(self._field, range(len(Form._fields)))
        words = list(map(spell, texts))
        shown = (text if own is None else own for text, own in zip(texts, written, strict=True))
        fields = {
            "word": words,
            "written": (None if a == b else a for a, b in zip(shown, words, strict=True)),
            "tag": tags,
            "role": (role and role.partition(":")[0] for role in roles),
            "lemma": (lemma and unicodedata.normalize("NFC", lemma) for lemma in lemmas),
        }
        numberings = {name: Numbering() for name in fields}
        coded = {name: numberings[name].of(values) for name, values in fields.items()}
        del texts, words, written, lemmas, fields
        # The words lie scattered through the memory that reading used. Copied out and back, they
        # lie together, and the rest returns to the system.
        packed = json.dumps(list(map(list, numberings.values())), ensure_ascii=False)
        for numbering in (self.tokens, *numberings.values()):
            numbering.clear()
        forms = {
            name: categorical(coded[name], values)
            for name, values in zip(coded, json.loads(packed), strict=True)
            if values or name not in ANNOTATIONS
        }
        facts = {
            name: categorical(np.asarray(column.skip_to(len(self.ends) - 1)), column.values)
            for name, column in self._columns.items()
        }
        segments = segment_table(np.diff(self.ends).astype(np.int32), facts)
        return (
            np.asarray(self.codes),
            pd.DataFrame(forms | {"glued": np.array(glued, bool)}),
            segments,
        )

    def _field(self, number: int) -> list[Any]:
        """List one field of every form, with None where a token stops short of it."""
        if number == 0:
            return [token if isinstance(token, str) else token[0] for token in self.tokens]
        return [None if isinstance(t, str) or len(t) <= number else t[number] for t in self.tokens]

    def _column(self, name: str) -> _Column:
        return self._columns.get(name) or self._columns.setdefault(name, _Column())
