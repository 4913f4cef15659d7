"""Stream the cells of an Excel workbook as text."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as BadCompression

from ctm.readers.documents import Document

MAX_UNPACKED_BYTES = 1_000_000_000

_CONTROL = re.compile(r"_x00[01][0-9A-F]_")  # How Excel writes a carriage return and the like.
Rows = Iterator[tuple[int, list[str]]]  # Each with its number.


def excel_rows(
    document: Document,
    sheet: str | None,
    is_header: Callable[[tuple[int, list[str]]], Any],
    other: Callable[[str, Rows], None],
) -> Rows:
    """Yield the rows of `sheet`, or else choose a sheet and give the rest to `other`."""
    import openpyxl

    with document.open_bytes() as file:
        with _parsing(document):
            if sum(member.file_size for member in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise OverflowError
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        used: dict[str, Rows] = {}
        ranks = {}  # The first of the best is chosen.
        for page in book.worksheets:
            rows = _sheet_rows(document, page)
            if top := list(islice(rows, 4)):
                used[page.title] = chain(top, rows)
                ranks[page.title] = page.sheet_state == "visible", any(map(is_header, top))
        if sheet is not None and sheet not in used:
            raise document.fault(f"there is no sheet {sheet!r} with cells. Choose from {[*used]}.")
        if used:
            yield from used.pop(sheet or max(used, key=ranks.__getitem__))
        for name in used if sheet is None else ():
            other(name, used[name])


@contextmanager
def _parsing(document: Document) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, not values.
            yield
    except OverflowError:
        limit = f"the limit is {MAX_UNPACKED_BYTES / 1e9:g} GB unpacked"
        raise document.fault(f"the workbook is too large ({limit}). Save it as CSV.") from None
    except (BadZipFile, BadCompression, LookupError, ValueError, SyntaxError):
        raise document.fault(
            "this workbook is damaged, locked or not really Excel. Save it again, or as CSV."
        ) from None


def _sheet_rows(document: Document, page: Any) -> Rows:
    page.reset_dimensions()  # Some programs record the size of a sheet wrongly.
    rows = ((line, list(map(_as_shown, row))) for line, row in enumerate(page.rows, 1))
    while True:
        with _parsing(document):
            batch = list(islice(rows, 100))
        if not batch:
            return
        yield from ((line, cells) for line, cells in batch if any(map(str.strip, cells)))


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) is int and not cell.number_format.strip("0"):
        return str(value).zfill(len(cell.number_format))  # 007
    return "" if value is None else _CONTROL.sub(" ", str(value))
