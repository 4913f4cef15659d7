"""Collect a corpus piece by piece, in four bytes a token."""

import pickle
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ctm._util import blocks
from ctm.corpus.numbering import Memory, Numbering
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

_ROW = np.dtype((np.void, 4 * len(Form._fields)))  # A form's codes, packed.
_GLUED = 4 * Form._fields.index("glued")  # Where among them that field is.


def categorical(codes: Any, values: Iterable[str]) -> pd.Categorical:
    """Make a column in which code i stands for the i-th of `values`, and -1 for a missing one."""
    return pd.Categorical.from_codes(codes, pd.Index(list(values), dtype=object), validate=False)


class _Column:
    """One fact about each segment, coded. Segments that were passed over lack it."""

    def __init__(self) -> None:
        self.values, self.codes = Numbering([""]), array("i")

    def skip_to(self, segment: int) -> array:
        self.codes.extend(array("i", [-1]) * (segment - len(self.codes)))
        return self.codes

    def add(self, first_segment: int, values: Iterable[str | None]) -> None:
        self.skip_to(first_segment).frombytes(self.values.packed(values))

    def finish(self, segments: int) -> pd.Categorical:
        """Give the column, in which an empty value is missing too."""
        codes = np.asarray(self.skip_to(segments))
        return categorical(np.maximum(codes - 1, -1), self.values.known()[1:])


class CorpusBuilder:
    """A growing run of coded tokens, cut into segments.

    A token's code stands for a form, and a form is a row of codes in `strings`, one for each field
    of `Form`. `facts` are given to every segment from now on, such as its `document`. To change
    them, replace the whole dictionary. Code only the tokens that will be added.
    """

    def __init__(self) -> None:
        self.codes, self.ends = array("i"), array("q", [0])
        self.strings = Numbering([False, True])  # So that `glued` is its own code.
        self._forms = Numbering()
        self.code = partial(_code, self.strings, self._forms, False)  # Gives one token's, packed.
        self.tokens = Memory(self.code)  # Does the same, and is quicker for one that recurs.
        self.glued_tokens = Memory(partial(_code, self.strings, self._forms, True))
        self.facts: dict[str, str | None] = {}
        self._columns = defaultdict(_Column, document=_Column(), speaker=_Column())
        self._rows: list[dict[str, str | None]] = []  # The last segments' facts, not yet coded.

    def extend(self, codes: bytes) -> None:
        """Lengthen the open segment."""
        self.codes.frombytes(codes)

    def end_segment(self, facts: Mapping[str, str | None] | None = None) -> None:
        """Close the open segment, unless it is empty. `facts` are its own, such as `speaker`."""
        if len(self.codes) > self.ends[-1]:
            self.ends.append(len(self.codes))
            self._rows.append({**self.facts, **facts} if facts else self.facts)
            if len(self._rows) == BATCH:
                self._code_facts()

    def add(self, tokens: Iterable[Token], facts: Mapping[str, str | None] | None = None) -> None:
        """Add a whole segment."""
        self.extend(self.tokens.packed(tokens))
        self.end_segment(facts)

    def add_segments(
        self, fields: Sequence[np.ndarray], ends: np.ndarray, facts: Mapping[str, np.ndarray]
    ) -> None:
        """Add many segments at once: their tokens field by field, coded, and their facts."""
        self._code_facts()
        for name, values in facts.items():
            self._columns[name].add(len(self.ends) - 1, values.tolist())
        self.ends.extend((ends + len(self.codes)).tolist())
        self.extend(self._forms.packed(_as_keys(np.column_stack(fields))))

    def merge(self, other: "CorpusBuilder") -> None:
        """Add the segments that another builder collected."""
        self._code_facts()
        other._code_facts()
        for name, theirs in other._columns.items():
            ours = self._columns[name]
            recode = ours.values.of([*theirs.values.known(), None])
            ours.skip_to(len(self.ends) - 1).frombytes(recode[np.asarray(theirs.codes)].tobytes())
        self.ends.frombytes((np.asarray(other.ends)[1:] + len(self.codes)).tobytes())
        rows = self.strings.of([*other.strings.known(), None])[_as_rows(other._forms.known())]
        recode, codes = self._forms.of(_as_keys(rows)), np.asarray(other.codes)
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
            for name, values in pickle.loads(packed).items()
            if values or name not in ANNOTATIONS
        }
        facts = {
            name: column.finish(len(self.ends) - 1)
            for name, column in self._columns.items()
            if any(column.values) or name in ("document", "speaker")
        }
        segments = segment_table(np.diff(self.ends).astype(np.int32), facts)
        return np.asarray(self.codes), pd.DataFrame(forms | {"glued": glued}), segments

    def _code_facts(self) -> None:
        rows, self._rows = self._rows, []
        for name in dict.fromkeys(chain.from_iterable(rows)):
            values = map(dict.get, rows, repeat(name))
            self._columns[name].add(len(self.ends) - 1 - len(rows), values)

    def _code_forms(
        self, spell: Callable[[str], str]
    ) -> tuple[dict[str, np.ndarray], bytes, np.ndarray]:
        """Give the codes of each field of the forms, its values pickled, and which are glued.

        The words lie scattered through the memory that reading used. Copied out and back, they
        lie together, and the rest returns to the system.
        """
        text, tag, role, lemma, glued, own = _as_rows(self._forms.known()).T
        for table in (self.tokens, self.glued_tokens, self._forms):
            table.clear()
        strings, given = self.strings, np.array(self.strings.known(), object)

        def respelled(codes: np.ndarray, spell: Callable, blank: Container[str]) -> np.ndarray:
            used, new = np.flatnonzero(np.bincount(codes + 1)[1:]), np.full(len(given) + 1, -1)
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
        strings.clear()
        for name, codes in fields.items():
            fields[name], used = pd.factorize(np.where(codes < 0, np.nan, codes))
            values[name] = known[used.astype(int)].tolist()
        return fields, pickle.dumps(values), glued > 0


def _code(strings: Numbering, forms: Numbering, glued: bool, token: Token) -> bytes:
    row = strings[token] if isinstance(token, str) else strings.packed(token)
    row = row.ljust(_ROW.itemsize, b"\xff")  # The fields left out get -1.
    return forms[row[:_GLUED] + strings[True] + row[_GLUED + 4 :] if glued else row]


def _as_keys(rows: np.ndarray) -> list[Any]:
    return rows.astype(np.int32).view(_ROW).ravel().tolist()


def _as_rows(keys: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(keys), np.int32).reshape(-1, len(Form._fields))
