"""Read CoNLL-U and CoNLL-U Plus: a token a line, its fields between tabs, and comments above.

The lines of a block are read all at once, column by column.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice

import numpy as np

from ctm.readers.comments import facts_of_sentences
from ctm.readers.documents import Document
from ctm.readers.outline import Outline
from ctm.readers.reading import Reading
from ctm.readers.spans import Spans, runs

FIELDS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
SAMPLE_LINES = 1000
KEPT = ["form", "upos", "deprel", "lemma"]  # A token's text, tag, role and lemma.
_BROKEN = (
    "this is not a line of CoNLL-U, which has a number, a word and eight more fields between tabs. "
    "Mend it, or name another format=."
)


class Line(IntEnum):
    """What a line holds."""

    FIRST_WORD = 0
    WORD = 1
    RANGE = 2  # Such as 2-3 del, above its parts de and el.
    EMPTY_NODE = 3
    COMMENT = 4
    BLANK = 5
    BROKEN = 6


def read_conllu(document: Document, reading: Reading) -> None:
    """Read a sentence per segment, with UPOS tags, leaving out ranges (2-3) and empty nodes."""
    blocks = document.blocks(reading.report)
    text, unfinished = next(blocks), 0
    treebank = _Treebank(document, reading, _fields(text, document))
    for block in blocks:
        if len(text) > 2 * unfinished:  # A sentence of many blocks is not gone through for each.
            text = treebank.add(text, to_the_end=False)
            unfinished = len(text)
        text += block
    treebank.add(text + "\n", to_the_end=True)


def _fields(text: str, document: Document) -> list[str]:
    """Name the columns: those declared, or as many of the usual ones as the first token has."""
    lines = [line.strip() for line in text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]]
    declared = [line.partition("=")[2] for line in lines if line.startswith("# global.columns")]
    width = next((line.count("\t") + 1 for line in lines if line[:1].isdecimal()), len(FIELDS))
    fields = declared[0].lower().split() if declared else (FIELDS + [""] * width)[: max(width, 4)]
    if "form" not in fields:
        raise document.fault("its global.columns name no FORM. Add the column of words.")
    return fields


class _Treebank:
    """A file with these `fields`, to be given in pieces."""

    def __init__(self, document: Document, reading: Reading, fields: list[str]) -> None:
        self.document, self.builder, self.outline = document, reading.builder, Outline(reading)
        self.fields, self.lines_done = fields, 0

    def add(self, text: str, to_the_end: bool) -> str:
        """Add the sentences of `text`, and give back the last if it may go on."""
        lines = Spans.lines(text)
        cells, kinds = self._parsed(lines)
        words = np.flatnonzero(kinds <= Line.WORD)  # Their lines.
        parting = (kinds == Line.FIRST_WORD) | (kinds == Line.COMMENT)
        if "id" not in self.fields:
            parting |= kinds == Line.BLANK
        starts = np.flatnonzero(np.diff(parting.cumsum()[words], prepend=-1))  # Among the words.
        if len(starts) and not to_the_end:
            words, starts = words[: starts[-1]], starts[:-1]
        if not len(words):
            return text

        done = words[-1] + 1
        ranges, comments = (np.flatnonzero(kinds[:done] == k) for k in (Line.RANGE, Line.COMMENT))
        glued, written = self._spacing(cells, words, starts, ranges)
        kept = [cells[field][words].map(self.builder.strings.of) for field in KEPT]
        sentences = words[starts].searchsorted(comments)
        facts = facts_of_sentences(lines[comments], sentences, len(starts), self.outline)
        self.builder.add_segments([*kept, glued, written], np.append(starts[1:], len(words)), facts)
        self.lines_done += done
        return "\n".join([*lines[done:].strings(), text[text.rfind("\n") + 1 :]])

    def _parsed(self, lines: Spans) -> tuple[dict[str, Spans], np.ndarray]:
        """Give every line's cell in each field, and its kind. Refuse a broken line."""
        # The fields that the file lacks get the part after the last, which is empty.
        (*columns, lacking), tabs = lines.split("\t", len(self.fields) + 1)
        cells = dict.fromkeys(FIELDS, lacking) | dict(zip(self.fields, columns, strict=True))
        numbered = "id" in self.fields
        kinds = np.where(lines.lengths > 0, Line.BROKEN, Line.BLANK)
        rows = (tabs == len(self.fields) - 1) & (cells["form"].lengths > 0)
        kinds[rows] = cells["id"][rows].map(_kinds_by_id) if numbered else Line.WORD
        kinds[lines.startswith("#") & (numbered or tabs == 0)] = Line.COMMENT
        if (broken := kinds == Line.BROKEN).any():
            raise self.document.fault(_BROKEN, self.lines_done + int(broken.argmax()) + 1)
        return cells, kinds

    def _spacing(
        self, cells: dict[str, Spans], words: np.ndarray, starts: np.ndarray, ranges: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Code whether each word is glued to the one before, and how a range's part is written."""
        # A range ends with its sentence at the latest, or where the next begins.
        firsts = words.searchsorted(ranges)
        limits = np.append(starts, len(words))[starts.searchsorted(firsts, "right")]
        limits = np.minimum(limits, np.append(firsts[1:], len(words)))
        sizes = np.minimum(cells["id"][ranges].map(_range_sizes), limits - firsts).astype(int)
        ranges, firsts, sizes = ranges[sizes > 0], firsts[sizes > 0], sizes[sizes > 0]
        parts = runs(firsts, sizes)

        no_space = cells["misc"][words].map(_say_no_space)
        no_space[parts] = True
        no_space[firsts + sizes - 1] = cells["misc"][ranges].map(_say_no_space)
        glued = np.roll(no_space, 1)
        glued[starts] = False

        wholes, forms = cells["form"][ranges].strings(), cells["form"][words[parts]].strings()
        written = np.full(len(words), -1)
        written[parts] = self.builder.strings.of(_as_written(wholes, sizes.tolist(), iter(forms)))
        return glued, written


def _as_written(wholes: list[str], sizes: list[int], parts: Iterator[str]) -> Iterator[str]:
    """Share the letters of each range out among its parts: de and l, for del."""
    for whole, size in zip(wholes, sizes, strict=True):
        for number, part in enumerate(islice(parts, size), 1):
            share = part if number < size and whole.startswith(part) else whole
            whole = whole.removeprefix(share)
            yield share


def _kinds_by_id(ids: list[str]) -> list[Line]:
    def kind(index: str) -> Line:
        if index.isdecimal():
            return Line.FIRST_WORD if index == "1" else Line.WORD
        if not (span := ID.fullmatch(index)):
            return Line.BROKEN
        return Line.RANGE if span[2] == "-" else Line.EMPTY_NODE

    return list(map(kind, ids))


def _range_sizes(ids: list[str]) -> list[int]:
    ends = (index.partition("-") for index in ids)
    return [max(0, int(last) - int(first) + 1) for first, _, last in ends]


def _say_no_space(miscs: list[str]) -> list[bool]:
    return ["SpaceAfter=No" in misc for misc in miscs]
