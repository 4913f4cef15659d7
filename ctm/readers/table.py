"""Read a corpus from a table that has a text in each row."""

from collections import Counter, defaultdict
from itertools import chain, islice
from statistics import fmean

import regex

from ctm.readers.converting import text_of_html
from ctm.readers.documents import Document
from ctm.readers.plain import SAMPLE, choose_cut
from ctm.readers.reading import Reading
from ctm.readers.recognizing import check_cells
from ctm.readers.rows import ERROR_VALUE, HEADINGS, Row, check_width, header_row, heading, read_rows

# A word, or in a script without spaces about a word's worth of letters.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,3}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{1,8}|\p{L}\S*"
)
_HTML = regex.compile(r"(?i)<(br|p) ?/?>|</(a|b|i|u|p|em|strong|span|div|li|font)>")
_DIGITS = regex.compile(r"\d+")
_TOP = 200  # How many rows show the layout, and how many different cells a column's kind.
_LONGEST_FACT = 1000  # Characters.
_WORDIEST_FACT = 12  # Words in a column's average cell.

Seen = defaultdict[int, Counter[str]]  # Some of the cells of each column, and their counts.


def read_table(document: Document, reading: Reading) -> None:
    """Read each row's text as a segment, and its other cells as facts about that."""
    asked = reading.options.column
    known = HEADINGS["text"] if asked is None else {heading(asked)}
    rows = read_rows(
        document, lone_headings=known, report=reading.report, leave_out=reading.leave_out
    )
    if not (top := list(islice(rows, _TOP))):
        return
    header, column = _layout(document, top, asked)
    body = [row for row in top if row.line > header.line]
    for row in top[: len(top) - len(body) - 1] if header.cells else ():
        reading.leave_out("titles of tables", " ".join(row.cells))
    if header.cells:
        reading.facts["column", header.cell(column)] += 1
    if not header.find(known):
        reading.leave_out("a row taken for headings", " ".join(header.cells))
    width = len(header.cells) or max(len(row.cells) for row in top[:10])
    names, seen = _names(header), _tally(defaultdict(Counter), *body)
    long = {i for i, cells in seen.items() if _mean_words(cells) > _WORDIEST_FACT}
    spelled: dict[str, str] = {}  # ANN is the same speaker as Ann.
    sample = "\n".join(row.cell(column)[:SAMPLE] for row in body)[:SAMPLE]
    if reading.options.format is None:
        check_cells(document, sample)
    _, cut = choose_cut(sample, None, document, reading)
    for number, row in enumerate(chain(body, rows)):
        check_width(document, row, width)
        if number >= len(body):
            _tally(seen, row)
        text, facts = row.cell(column), {}
        if not text or ERROR_VALUE.fullmatch(text) or (width > 1 and row.cells == header.cells):
            reading.leave_out("rows with no text", " ".join(row.cells))
            continue
        for i, cell in enumerate(row.cells):
            if cell and i != column:
                name = names.get(i) or f"column {i + 1}"
                if i in long or len(cell) > _LONGEST_FACT:
                    reading.leave_out(f"long texts under {name!r}", cell)
                else:
                    facts[name] = cell
        if who := facts.get("speaker"):
            facts["speaker"] = spelled.setdefault(heading(who), who)
        if part := facts.get("document"):
            facts["document"] = f"{document.name}/{part}"
        reading.add(text_of_html(text) if "<" in text and _HTML.search(text) else text, cut)
        reading.builder.end_segment(facts)
    if asked is None:  # Another text may begin far down.
        _only(document, header, sorted({column, *_text_columns(header, seen)}))


def _layout(document: Document, top: list[Row], asked: str | None) -> tuple[Row, int]:
    """Find the row of headings, which is empty if there are none, and the column of text."""
    # Above the table there may be a title, which fills only one cell.
    first = next((row for row in top[:10] if row.filled > 1), top[0])
    if asked is not None:
        for row in top[:20]:
            if columns := row.find({heading(asked)}):
                return row, columns[0]
        raise document.fault(f"no column is headed {asked!r}. Choose from {first.cells!s:.300}.")
    named = header_row(
        top, lambda row: row.find(HEADINGS["text"]) and row.filled >= min(2, first.filled)
    )
    header = named or first
    body = [row for row in top if row.line > header.line and row.cells != header.cells]
    for row in body:
        check_width(document, row, len(header.cells))
    seen = _tally(defaultdict(Counter), *body or [header])
    column = _only(document, header, _text_columns(header, seen))
    return header if _is_header(header, body, column, bool(named)) else Row(0, []), column


def _names(header: Row) -> dict[int, str]:
    """Name the columns that have headings, each differently."""
    names: dict[str, tuple[int, str]] = {}
    for i, cell in enumerate(header.cells):
        key, name = heading(cell), " ".join(cell.split())
        if key in names:
            name = f"{name} {i + 1}"
        elif key in ("speaker", "document"):
            name = key
        if key:
            names[heading(name)] = i, name
    return dict(names.values())


def _tally(seen: Seen, *rows: Row) -> Seen:
    for row in rows:
        for i, cell in enumerate(row.cells):
            if cell and len(seen[i]) < _TOP:
                seen[i][cell[:500]] += 1
    return seen


def _mean_words(cells: Counter[str] | list[str]) -> float:
    return fmean([len(_WORD.findall(cell[:500])) for cell in cells] or [0])


def _text_columns(header: Row, seen: Seen) -> list[int]:
    """List the columns headed as text or with several words to a cell, or else those with any."""
    named, lengths = header.find(HEADINGS["text"]), {i: _mean_words(seen[i]) for i in seen}
    facts = [i for i in header.find(HEADINGS["about"]) if lengths.get(i, 0) <= 4]
    if named:  # Then short cells that recur are labels, such as "science fiction".
        facts += [i for i in seen if lengths[i] < 3 and seen[i].total() >= 2 * len(seen[i])]
    wordy = [i for i in seen if lengths[i] > 1.5 and i not in facts]
    lettered = [i for i in seen if lengths[i] > 0.5 and i not in header.find({"speaker"})]
    return sorted({*wordy, *named} or lettered)


def _only(document: Document, header: Row, possible: list[int]) -> int:
    if not possible:
        raise document.fault("no column has text in it. Put a text in each row, or give column=.")
    if len(possible) > 1:
        names = [header.cell(i)[:30] or f"column {i + 1}" for i in possible[:20]]
        raise document.fault(
            f"several columns could be the text: {names}. Name one by its heading, with column=."
        )
    return possible[0]


def _is_header(first: Row, body: list[Row], column: int, named: bool) -> bool:
    """Tell headings from a first row of data, by how they differ from the cells below."""
    others = [i for i, cell in enumerate(first.cells) if cell and i != column]
    shapes = [[_DIGITS.sub("0", row.cell(i)) for row in [first, *body]] for i in others]
    alike = [shape in below for shape, *below in shapes]
    if named:
        return not (alike and all(alike))
    if any(alike) or not body:
        return False
    if any(all("0" in each for each in below) and "0" not in shape for shape, *below in shapes):
        return True
    text = first.cell(column)
    short = text[-1:].isalnum() and _mean_words([text]) <= (2 if others else 1)
    known = first.find(HEADINGS["about"] | HEADINGS["word"])
    return short and bool(known or _mean_words([row.cell(column) for row in body]) > 1.5)
