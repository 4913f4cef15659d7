"""Find the words and their numbers in each kind of file that holds vectors."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from ctm.readers.documents import Document, open_document
from ctm.readers.features import feature_layout
from ctm.readers.rows import check_width, read_rows
from ctm.readers.wordlists import GUARD
from ctm.vectors.wordvectors import MAX_CELLS

SAMPLE = 200  # The rows that show a file's layout.

_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_SPACED = re.compile(rf"[^\t,;| ] +{_NUMBER.pattern}[ \t]*$")
_BINARY = re.compile(rb"\d+ \d+\n.*[\0-\x08\x0e-\x19]", re.DOTALL)
_TEXT = re.compile(rb"\d+ \d+\s+\S+ [-+.\de ]+(\r?\n|\Z)")  # Many a .bin is text.
_LONGEST_WORD = 1000  # Bytes, in a binary file.

Lines = Iterator[tuple[int, str]]


class Entry(NamedTuple):
    """A word, its numbers as text or as an array, and its line."""

    word: str
    numbers: Any
    line: int | None = None


def check_cells(document: Document, words: float, dims: int) -> None:
    """Refuse vectors that would not fit in memory."""
    if words * dims > MAX_CELLS:
        raise document.fault(
            f"its vectors are too large for memory (the limit is {MAX_CELLS:,} numbers). Read the "
            f"first of them, with max_words={MAX_CELLS // dims} or less."
        )


def read_entries(
    document: Document, most: int | None, report: Callable[[int], None]
) -> Iterator[Entry]:
    """Tell the layout from the file's start. Only the first `most` entries need fit in memory."""
    head = document.head()
    if head.startswith(b"MATLAB 5.0"):
        return _matlab(document)
    if _BINARY.match(head) or (document.suffix == ".bin" and not _TEXT.match(head)):
        return _binary(document, most, report)
    if not document.delimited:
        return _table(document, report)
    metadata = _metadata(document)
    lines: Lines = (pair for pair in enumerate(document.lines(report), 1) if pair[1].strip())
    top = list(islice(lines, SAMPLE))
    sample = [line for _, line in top]
    start = "".join(sample[:3])
    if header := re.match(r"(\d{1,12}) ([1-9]\d{0,8}) *\n", start):
        count, dims = map(int, header.groups())
        check_cells(document, min(count, most or count), dims)
        return _counted(document, _spaced(document, chain(top[1:], lines), dims), count)
    if header := re.match(r"instances.*\nnwordrep ([1-9]\d*)\nword-representations\n", start):
        return _spaced(document, chain(top[3:], lines), int(header[1]))
    if start.startswith("_H:\t$Name\t"):
        return _emergent(document, chain(top[1:], lines), sample[0].count("\t") - 1)
    if not (numbers := len(_NUMBER.findall("".join(sample)))):
        raise document.fault("it has no vectors. If it is a text, use ctm.read_corpus.")
    if not most:
        likely = len(top) * document.size / len("".join(sample).encode())
        check_cells(document, likely, max(1, numbers // len(top)))
    if metadata and all(map(_NUMBER.fullmatch, sample[0].split())):
        return _projector(document, chain(top, lines), metadata, len(sample[0].split()))
    if 2 * sum(bool(_SPACED.search(line[-99:])) for line in sample) < len(sample):
        return _table(document, report)
    widths = [len(list(takewhile(_NUMBER.fullmatch, _fields(line)[:0:-1]))) for line in sample]
    dims = mode(filter(None, widths))
    headed = not widths[0] and len(_fields(sample[0])) in (dims, dims + 1)
    entries = _spaced(document, chain(top[headed:], lines), dims)
    if all(re.match('".+" ', line) for line in sample):  # As R writes them.
        entries = (entry._replace(word=entry.word[1:-1]) for entry in entries)
    _check_words(document, (_fields(line)[0] for line in sample[headed:]))
    return entries


def _fields(line: str) -> list[str]:
    """Split at spaces and tabs. Any other blank, such as a no-break space, may be in a word."""
    return list(filter(None, line.rstrip("\n").replace("\t", " ").split(" ")))


def _ragged(document: Document, dims: int, line: int) -> ValueError:
    return document.fault(
        f"expected a word with {dims:,} numbers. Mend the line, or get a whole copy of the file. "
        "If a word ends in a space and a number, write _ for the space.",
        line,
    )


def _check_words(document: Document, words: Iterable[str]) -> None:
    """Refuse a bare matrix, whose first column would pass for the words."""
    found = [_NUMBER.fullmatch(word) for word in words]
    if all(found) and not all(match and match[0].isdigit() for match in found):
        raise document.fault(
            "it has numbers but no words. Start each row with its word, or list the words in "
            f"{Path(document.name).stem}_metadata.tsv, beside it."
        )


def _counted(document: Document, entries: Iterator[Entry], stated: int) -> Iterator[Entry]:
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if found != stated:
        raise document.fault(f"it has {found:,} vectors for {stated:,} words. Get a whole copy.")


def _spaced(document: Document, lines: Lines, dims: int) -> Iterator[Entry]:
    """Read the lines of word2vec, GloVe and DISLEX. What stands before the numbers is the word."""
    for number, line in lines:
        fields = _fields(line)
        word = fields[:-dims]
        if not word or (len(word) > 1 and _NUMBER.fullmatch(word[-1])):
            raise _ragged(document, dims, number)
        yield Entry(" ".join(word), fields[-dims:], number)


def _binary(document: Document, most: int | None, report: Callable[[int], None]) -> Iterator[Entry]:
    """Read word2vec's binary file: after the header each word, a space and 32-bit numbers."""
    with document.open_bytes() as file:
        if not (header := re.fullmatch(rb"(\d+) ([1-9]\d*)\s+", file.readline(30))):
            raise document.fault("this is not word2vec's binary format. Use the model's .vec file.")
        count, dims = map(int, header.groups())
        check_cells(document, min(count, most or count), dims)
        for done in range(count):
            letters = islice(iter(lambda: file.read(1), b" "), _LONGEST_WORD)
            word, numbers = b"".join(letters).lstrip(b"\n"), file.read(4 * dims)
            if len(numbers) < 4 * dims:
                raise document.fault(
                    f"it ends at word {done + 1:,} of {count:,}. Get a whole copy."
                )
            # word2vec cuts a long word short, even within a character.
            text = word.decode(document.encoding or "utf-8", "replace")
            yield Entry(text, np.frombuffer(numbers, "<f4"))
            report(file.tell())
        if file.read(9).strip():
            raise document.fault(f"it goes on after its {count:,} words. Get a sound copy.")


def _table(document: Document, report: Callable[[int], None]) -> Iterator[Entry]:
    rows = read_rows(document, report=report)
    top = list(islice(rows, SAMPLE))
    if not any(row.filled > 1 for row in top):
        raise document.fault("it has no vectors. If it is a text, use ctm.read_corpus.")
    if ",".join(top[0].cells) in ("word,row,col", "word,neighbor,offset,count"):
        raise document.fault("it holds places on a map or counts, not vectors. Export the vectors.")
    header, word, columns, body = feature_layout(document, top)
    _check_words(document, (row.cell(word) for row in body))
    for row in chain(body, rows):
        check_width(document, row, len((header or body[0]).cells))
        if not row.cell(word):
            raise document.fault("this row has no word. Add it, or remove the row.", row.line)
        yield Entry(GUARD.sub("", row.cell(word)), list(map(row.cell, columns)), row.line)


def _emergent(document: Document, lines: Lines, dims: int) -> Iterator[Entry]:
    for number, line in lines:
        cells = line.rstrip().split("\t")
        if len(cells) != dims + 2:
            raise _ragged(document, dims, number)
        yield Entry(cells[1].strip('"'), cells[2:], number)


def _metadata(document: Document) -> Document | None:
    """Find the Embedding Projector's list of words, beside its vectors."""
    path = Path(str(document).removesuffix(".gz"))
    path = path.with_stem(f"{path.stem}_metadata")
    return open_document(path, document.encoding) if path.is_file() else None


def _projector(document: Document, lines: Lines, metadata: Document, dims: int) -> Iterator[Entry]:
    labels = [line.rstrip("\n") for line in metadata.lines() if line.strip()]
    if labels and "\t" in labels[0]:  # Only several columns have headings.
        del labels[0]
    words = (GUARD.sub("", label.partition("\t")[0]) for label in labels)

    def entries() -> Iterator[Entry]:
        for number, line in lines:
            if len(numbers := line.split()) != dims:
                raise _ragged(document, dims, number)
            yield Entry(next(words, ""), numbers, number)

    return _counted(document, entries(), len(labels))


def _matlab(document: Document) -> Iterator[Entry]:
    from scipy.io import loadmat

    try:
        variables = loadmat(document.content, variable_names=["words", "matrix"])
        words = ["".join(word.ravel()) for word in variables["words"].ravel()]
        return iter([Entry(*pair) for pair in zip(words, variables["matrix"], strict=True)])
    except Exception as error:  # Damaged bytes raise many kinds in SciPy.
        problem = "it is damaged, or lacks the variables words and matrix. Export vectors again."
        raise document.fault(problem) from error
