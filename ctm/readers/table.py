"""Read a corpus from a table that has a text in each row."""

from itertools import chain, islice
from statistics import fmean

import regex

from ctm.readers.documents import Document
from ctm.readers.plain import SAMPLE, choose_cut
from ctm.readers.reading import Reading
from ctm.readers.rows import HEADINGS, Row, check_width, heading, read_rows

# A word, or in a script without spaces about a word's worth of letters.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,3}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{1,8}|\p{L}\S*"
)


def read_table(document: Document, reading: Reading) -> None:
    """Read each row's text as a segment, with its speaker if a column is headed so."""
    asked = reading.options.column
    names = HEADINGS["text"] if asked is None else {heading(asked)}
    rows = read_rows(document, lone_headings=names, report=reading.report)
    if not (top := list(islice(rows, 200))):
        return
    # Above the table there may be a title, which fills only one cell.
    named = [i for i, row in enumerate(top[:10]) if row.find(names)]
    full = [i for i, row in enumerate(top[:10]) if row.filled > 1]
    start = (named or full or [0])[0]
    first, body = top[start], top[start + 1 :]
    if asked is not None and not named:
        raise document.fault(f"no column is headed {asked!r}. Choose from {first.cells!s:.300}.")
    column = first.find(names)[0] if asked is not None else _text_column(document, first, body)
    if named or _is_header(first, body, column):
        reading.facts["column", first.cell(column)] += 1
    else:
        body = top
    speaker = first.find({"speaker"})
    spelled: dict[str, str] = {}  # ANN is the same speaker as Ann.
    sample = "\n".join(row.cell(column)[:SAMPLE] for row in body)[:SAMPLE]
    _, cut = choose_cut(sample, None, document, reading)
    for row in chain(body, rows):
        if document.delimited:
            check_width(document, row, len(first.cells))
        reading.add(row.cell(column), cut)
        who = row.cell(speaker[0]) if speaker else ""
        reading.builder.end_segment({"speaker": spelled.setdefault(heading(who), who)})


def _words(cell: str) -> int:
    return len(_WORD.findall(cell[:500]))


def _text_column(document: Document, first: Row, body: list[Row]) -> int:
    """Find the only column with several words to a cell, or else the only one with any."""
    lengths = [
        fmean([_words(cell) for row in body or [first] if (cell := row.cell(column))] or [0])
        for column in range(len(first.cells))
    ]
    wordy = [i for i, length in enumerate(lengths) if length > 1.5]
    lettered = [i for i, length in enumerate(lengths) if length > 0.5]
    named = first.find(HEADINGS["text"])
    possible = sorted({*wordy, *named}) or lettered
    possible = [i for i in possible if i not in first.find({"speaker"})]
    if not possible:
        raise document.fault("no column has text in it. Put a text in each row.")
    if len(possible) > 1:
        raise document.fault(
            f"several columns could be the text: {[first.cell(i)[:30] for i in possible[:20]]}. "
            "Name one by its heading, with column=."
        )
    return possible[0]


def _is_header(first: Row, body: list[Row], column: int) -> bool:
    """Tell headings from a first row of data, by how they differ from the cells below."""
    if not body:
        return False
    for i, cell in enumerate(first.cells):
        if i != column and cell:
            below = [row.cell(i) for row in body]
            if cell in below:
                return False
            if all(regex.search(r"\d", each) for each in below):
                return not regex.search(r"\d", cell)
    text = first.cell(column)
    return text[-1:].isalnum() and _words(text) <= (2 if first.filled > 1 else 1)
