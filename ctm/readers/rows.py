"""Read the rows of a CSV, TSV or Excel file as text."""

import csv
import re
import warnings
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from ctm._util import data_table
from ctm.corpus import normalize
from ctm.readers.documents import MAX_FILE_BYTES, Document

HEADINGS = {kind: set(names) for kind, names in data_table("headings").items()}
_ONE_COLUMN = "\x1f"  # A delimiter that no text has.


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
) -> Iterator[Row]:
    """Yield the rows that are not empty.

    `lone_headings` allows a table of one column, and names the headings that show it to be one.
    """
    if not document.delimited:
        rows = _excel_rows(document, sheet)
    else:
        rows = _text_rows(document, lone_headings, report)
    for line, cells in rows:
        if any(stripped := [cell.strip() for cell in cells]):
            yield Row(line, stripped)


def check_width(document: Document, row: Row, width: int) -> None:
    """Refuse a row that runs on beyond the last column."""
    if any(row.cells[width:]):
        raise document.fault(
            f"this row has more cells than the table's {width} columns. Put quotes around any "
            "cell with a comma or other separator in it.",
            row.line,
        )


def _text_rows(
    document: Document, lone_headings: Collection[str] | None, report: Callable[[int], None]
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(2**31 - 1)
    sample = list(islice(filter(str.strip, document.lines()), 200))
    declared = re.fullmatch(r'"?sep=(.)"?\n', sample[0]) if sample else None  # Excel's own hint
    delimiter = declared[1] if declared else _delimiter(sample, lone_headings)
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": True, "strict": True}
    if delimiter in ("\t", _ONE_COLUMN):
        # Such files are often written with no quoting, and then a quotation mark is just text.
        try:
            deque(csv.reader(document.lines(), **dialect), maxlen=0)
        except csv.Error:
            dialect["quoting"] = csv.QUOTE_NONE
    reader, line = csv.reader(document.lines(report), **dialect), 1
    try:
        for cells in reader:
            if not (declared and line == 1):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise document.fault(
            'a cell that opens with " does not close with one. Close it, and write any " inside '
            "it twice.",
            line,
        ) from None


def _delimiter(sample: list[str], lone_headings: Collection[str] | None) -> str:
    """Choose the delimiter that gives the most rows of one width."""
    tables = {mark: list(csv.reader(sample, delimiter=mark)) for mark in "\t;,|"}

    def regularity(mark: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in tables[mark] if len(row) > 1)
        stray_quotes = sum(cell.count('"') for row in tables[mark] for cell in row)
        return max(widths.values(), default=0), -stray_quotes

    if lone_headings is None or not sample:
        return max(tables, key=regularity)
    if heading(sample[0].strip('"\n')) in lone_headings:
        return _ONE_COLUMN
    for mark, rows in tables.items():
        if any(len(row) > 1 and Row(0, row).find(lone_headings) for row in rows[:4]):
            return mark
    best = max(tables, key=regularity)
    rows = tables[best]
    # In a single column of prose, commas come at random and have a space after them.
    prose = best in ",;" and all(cell[:1] == " " for row in rows for cell in row[1:])
    return _ONE_COLUMN if prose or 2 * regularity(best)[0] < len(rows) else best


def _excel_rows(document: Document, sheet: str | None) -> Iterable[tuple[int, list[str]]]:
    import openpyxl

    try:
        with ZipFile(document.content) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES / 4:
                raise OverflowError
        with warnings.catch_warnings(action="ignore"):  # They are about styles, not values.
            book = openpyxl.load_workbook(document.content, read_only=True, data_only=True)
            try:
                sheets = {page.title: _sheet_rows(page) for page in book.worksheets}
            finally:
                book.close()
    except OverflowError:
        raise document.fault("the workbook is too large. Save the table as CSV.") from None
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise document.fault(
            "this workbook is damaged, locked or not really Excel. Save it again, or as CSV."
        ) from None
    used = [name for name, rows in sheets.items() if rows]
    if sheet is not None and sheet not in used:
        raise document.fault(f"there is no sheet {sheet!r} with cells. Choose from {used}.")
    if sheet is None and len(used) > 1:
        warnings.warn(
            f"{document.name}: only the first of the sheets {used} is read.", stacklevel=2
        )
    return sheets[sheet or used[0]] if used else []


def _sheet_rows(page: Any) -> list[tuple[int, list[str]]]:
    page.reset_dimensions()  # Some programs record the size of a sheet wrongly.
    rows = ((line, list(map(_as_shown, row))) for line, row in enumerate(page.rows, 1))
    return [(line, cells) for line, cells in rows if any(cells)]


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) is int and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # 007
    return "" if value is None else str(value)
