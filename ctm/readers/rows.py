"""Read the rows of a CSV, TSV or Excel file as text."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from ctm._util import as_list, data_table
from ctm.corpus import normalize
from ctm.readers.documents import Document
from ctm.readers.excel import excel_rows

RANKED = data_table("headings")
HEADINGS = {kind: set(chain(*map(as_list, names))) for kind, names in RANKED.items()}
ERROR_VALUE = re.compile(r"#(N/[ABD]|NV|Н/Д|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|WERT!)")
MAX_CELL = 20_000_000  # Characters.

_ONE_COLUMN = "\x1f"  # A delimiter that no text has.
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|text|time|\S+( \S+)+")
_ORANGE_ROLE = re.compile(r"((class|ignore|meta|weight|[cimw]|\w+=\S*)( |$))*")


class Row(NamedTuple):
    """The cells of a row, stripped, and the line on which it starts."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Give one cell, which is empty if the row stops short of it."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return len(self.cells) - self.cells.count("")

    def find(self, names: Collection[str]) -> list[int]:
        """List the columns that have one of `names` in this row, spelled as by `heading`."""
        return [
            i for i, cell in enumerate(self.cells) if len(cell) < 999 and heading(cell) in names
        ]


def heading(cell: Any) -> str:
    """Spell a heading so that case, spacing and underscores do not matter."""
    return " ".join(normalize(str(cell)).replace("_", " ").split())


def read_rows(
    document: Document,
    *,
    sheet: str | None = None,
    lone_headings: Collection[str] | None = None,
    report: Callable[[int], None] = lambda done: None,
    leave_out: Callable[[str, str], None] | None = None,
) -> Iterator[Row]:
    """Yield the rows that are not empty.

    `lone_headings` allows a table of one column, and names the headings that show it to be one.
    A sheet that has one of them is preferred to the first.
    `leave_out` is told the text of a workbook's other sheets. Without it, a warning names them.
    """

    def other_sheet(name: str, rows: Iterator[tuple[int, list[str]]]) -> None:
        if leave_out is None:
            warnings.warn(f"{document.name}: the sheet {name!r} is not read.", stacklevel=2)
            return
        for _, cells in rows:
            leave_out(f"the sheet {name!r}", " ".join(cells))

    if document.delimited:
        found = _text_rows(document, lone_headings, report)
    else:
        found = excel_rows(
            document, sheet, lambda row: Row(*row).find(lone_headings or ()), other_sheet
        )
    stripped = (Row(line, [cell.strip() for cell in cells]) for line, cells in found)
    rows = (row for row in stripped if any(row.cells))
    top = list(islice(rows, 3))
    yield from [row for row in top if row.line not in (2, 3)] if _is_orange(top) else top
    yield from rows


def header_row(rows: list[Row], fits: Callable[[Row], Any]) -> Row | None:
    """Find the first row that `fits` as the headings, unless the rows above it are data.

    A title is narrower than the table, or a comment, or a few lines with an empty one below.
    """
    at = next((i for i, row in enumerate(rows[:20]) if fits(row)), None)
    if at is None:
        return None
    header, below = rows[at], rows[at + 1 :]
    wide = [row for row in rows[:at] if row.filled >= header.filled and row.cell(0)[:2] != "# "]
    if wide and (len(wide) > 3 or wide[-1].line + 1 == header.line):
        return None
    above = {
        pair for row in rows[:at] if row.filled > 1 for pair in enumerate(row.cells) if pair[1]
    }
    return header if all(above.isdisjoint(enumerate(row.cells)) for row in below) else None


def check_width(document: Document, row: Row, width: int) -> None:
    """Refuse a row that runs on beyond the last column, where a separator may be to blame."""
    if document.delimited and any(row.cells[width:]):
        raise document.fault(
            f"this row has more cells than the table's {width} columns. Put quotes around any "
            "cell with a comma or other separator in it.",
            row.line,
        )


def _is_orange(top: list[Row]) -> bool:
    """Tell whether lines 2 and 3 give each column's type and role, as Orange writes them."""
    lines = {row.line: row.cells for row in top}
    types, roles = lines.get(2, []), lines.get(3, [])
    return (
        1 in lines
        and ("string" in types or ("s" in types and len(types) > 1))
        and all(map(_ORANGE_TYPE.fullmatch, types))
        and all(map(_ORANGE_ROLE.fullmatch, roles))
        and (any(roles) or " " not in "".join(types))  # A list of values could be a text.
    )


def _text_rows(
    document: Document, lone_headings: Collection[str] | None, report: Callable[[int], None]
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    line = 1
    try:
        sample = list(islice(filter(str.strip, document.lines()), 200))
        declared = re.fullmatch(r'"?sep=(.)"?\n', sample[0]) if sample else None  # Excel's hint
        delimiter = declared[1] if declared else _delimiter(sample, lone_headings)
        dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": True, "strict": True}
        if delimiter in ("\t", _ONE_COLUMN) and not _is_quoted(document.lines(), dialect):
            dialect["quoting"] = csv.QUOTE_NONE
        reader = csv.reader(document.lines(report), **dialect)
        for cells in reader:
            if not (declared and line == 1):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise document.fault(
            f'a cell that opens with " does not close with one, or has over {MAX_CELL:,} '
            'characters. Close it, and write any " inside it twice.',
            line,
        ) from None


def _is_quoted(lines: Iterable[str], dialect: dict[str, Any]) -> bool:
    """Tell whether quotation marks enclose cells. Between tabs they are often just text."""
    shapes: list[tuple[int, bool, bool]] = []  # Of each line of the row that is being read.

    def noted(line: str) -> str:
        shapes.append((line.count("\t") + 1, line[0].isspace(), line[0].isdigit()))
        return line

    try:
        for cells in csv.reader(map(noted, lines), **dialect):
            # Two stray marks would make one cell of the whole rows between them.
            if 1 < len(cells) <= shapes[0][0] and shapes[0] in shapes[1:]:
                return False
            shapes.clear()
    except csv.Error:
        return False
    return True


def _delimiter(sample: list[str], lone_headings: Collection[str] | None) -> str:
    """Choose the delimiter that gives a known heading, or else the most rows of one width."""
    tables = {mark: list(csv.reader(sample, delimiter=mark)) for mark in "\t;,|"}
    if sum("\t" in line for line in sample) > 0.9 * len(sample):  # A stray " may hide these rows.
        tables["\t"] = list(csv.reader(sample, delimiter="\t", quoting=csv.QUOTE_NONE))
    split = {mark: [row for row in rows if len(row) > 1] for mark, rows in tables.items()}

    def is_headed(mark: str) -> bool:
        return any(Row(0, row).find(lone_headings or ()) for row in split[mark][:1])

    def regularity(mark: str) -> tuple[int, int]:
        stray_quotes = sum(cell.count('"') for row in tables[mark] for cell in row)
        return max(Counter(map(len, split[mark])).values(), default=0), -stray_quotes

    if lone_headings is None or not sample:
        return max(tables, key=regularity)
    if heading(sample[0].strip('"\n')) in lone_headings:
        return _ONE_COLUMN
    for mark in filter(is_headed, tables):
        if len(tables[mark][0]) > 1 or 2 * len(split[mark]) >= len(tables[mark]):
            return mark
    best = max(tables, key=regularity)
    if 2 * len(split[best]) < len(tables[best]):
        return _ONE_COLUMN
    if regularity(best)[0] == len(sample) and not any(row[-1] for row in split[best]):
        return best  # The last column is empty so far.
    # In a single column of prose, a comma has a space after it, or stands inside a number.
    parting = re.compile(r"^\d+[,;] |[,;](?!\s|(?<=\d,)\d)(?=.)|[\t|]")
    parted = [bool(parting.search(best.join(row))) for row in split[best]]
    return best if parted[0] or 2 * sum(parted) >= len(parted) else _ONE_COLUMN
