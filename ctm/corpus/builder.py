"""Collect a corpus piece by piece, in four bytes a token."""

import json
from array import array
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import blocks

CHUNK = 1 << 22  # Tokens handled at a time, so that temporary arrays stay small.

Token = str | tuple[str, str]
"""A token as it is written, alone or with its tag."""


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


class CorpusBuilder:
    """A growing run of coded tokens, cut into segments."""

    def __init__(self) -> None:
        self.tokens, self.labels = Numbering(), Numbering()  # A label is (document, speaker).
        self.codes, self.segment_labels, self.ends = array("i"), array("i"), array("q", [0])
        self.document: str | None = None

    def encode(self, tokens: Iterable[Token]) -> bytes:
        """Give the codes of `tokens`, packed for `extend`."""
        return array("i", map(self.tokens.__getitem__, tokens)).tobytes()

    def extend(self, codes: bytes) -> None:
        """Lengthen the open segment."""
        self.codes.frombytes(codes)

    def end_segment(self, speaker: str | None = None) -> None:
        """Close the open segment, unless it is empty."""
        if len(self.codes) > self.ends[-1]:
            self.ends.append(len(self.codes))
            self.segment_labels.append(self.labels[self.document, speaker])

    def add(self, tokens: Iterable[Token], speaker: str | None = None) -> None:
        """Add a whole segment."""
        self.extend(self.encode(tokens))
        self.end_segment(speaker)

    def merge(self, other: "CorpusBuilder") -> None:
        """Add the segments that another builder collected."""
        self.ends.frombytes((np.asarray(other.ends)[1:] + len(self.codes)).tobytes())
        labels = self.labels.of(other.labels)[np.asarray(other.segment_labels)]
        self.segment_labels.frombytes(labels.tobytes())
        recode, codes = self.tokens.of(other.tokens), np.asarray(other.codes)
        for part in blocks(len(codes), CHUNK):
            self.extend(recode[codes[part]].tobytes())

    def finish(
        self, spell: Callable[[str], str] = str
    ) -> tuple[pd.Categorical, pd.DataFrame, pd.Categorical | None]:
        """Give a corpus's tokens, segments and tags, respelling each distinct token once.

        This uses the builder up.
        """
        words, tags, documents, speakers = Numbering(), Numbering(), Numbering(), Numbering()
        word_of = words.of(spell(t if isinstance(t, str) else t[0]) for t in self.tokens)
        tag_of = tags.of(None if isinstance(t, str) else t[1] for t in self.tokens)
        # The words lie scattered through the memory that reading used. Copied out and back, they
        # lie together, and the rest returns to the system.
        packed = json.dumps(list(words), ensure_ascii=False)
        for numbering in (self.tokens, words):
            numbering.clear()

        codes, labels = np.asarray(self.codes), np.asarray(self.segment_labels)
        tag_codes = np.empty(len(codes) if tags else 0, np.min_scalar_type(-len(tags) - 2))
        for part in blocks(len(codes), CHUNK):
            if tags:
                tag_codes[part] = tag_of[codes[part]]
            codes[part] = word_of[codes[part]]
        segments = {
            "length": np.diff(self.ends).astype(np.int32),
            "document": categorical(documents.of(d for d, _ in self.labels)[labels], documents),
            "speaker": categorical(speakers.of(s for _, s in self.labels)[labels], speakers),
        }
        tag_column = categorical(tag_codes, tags) if tags else None
        return categorical(codes, json.loads(packed)), pd.DataFrame(segments), tag_column
