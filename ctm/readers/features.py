"""Read feature vectors from the user's spreadsheet."""

import math
import re
from typing import Any

import pandas as pd

from ctm._util import PathLike
from ctm.readers.documents import Document
from ctm.readers.rows import HEADINGS, Row, heading
from ctm.readers.wordlists import by_word, layout, number, open_table, warn_left_out

_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,]\d{3})+")


def read_features(
    path: PathLike,
    words: Any = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    lowercase: bool = True,
) -> pd.DataFrame:
    """Read feature vectors from a CSV, TSV or Excel file with a word and its numbers in each row.

    The options are those of `read_classes`. Gives numbers by word, fit for
    ``context_vectors(corpus, codes=features)``.
    """
    document, rows = open_table(path, encoding, sheet)
    header, word, columns, body = feature_layout(document, rows)

    def numbers(row: Row) -> list[float | None]:
        values = [number(row.cell(i)) for i in columns]
        if None in values and row.cell(word) and any(map(row.cell, columns)):
            cell = row.cell(columns[values.index(None)])
            raise document.fault(
                f"{row.cell(word)!r} has {repr(cell) if cell else 'a blank'} where a finite "
                "number belongs. Write a plain number there, such as 1200.5.",
                row.line,
            )
        return values

    table = by_word(document, body, word, numbers, words, lowercase, language).astype(float)
    return table.set_axis([header.cell(i) for i in columns], axis=1) if header else table


def feature_layout(
    document: Document, rows: list[Row]
) -> tuple[Row | None, int, list[int], list[Row]]:
    """Find the headings, the column of words, the columns of numbers, and the rows of data."""
    header = _feature_header(rows)
    word, others, body = layout(document, rows, header)
    # Numbers before the words may just count the rows.
    if (
        others[0] < word
        and heading((header or Row(0, [])).cell(others[0])) in HEADINGS["numbering"]
    ):
        counts = [number(row.cell(others[0])) for row in body]
        others = others[1:] if len(set(counts)) == len(counts) else others
    columns = [i for i in others if any(number(row.cell(i)) is not None for row in body)]
    if not columns:
        raise document.fault("no column has numbers. For word classes, use ctm.read_classes.")
    notes = [(header or body[0]).cell(i) for i in others if i not in columns]
    warn_left_out(document, "columns that have no numbers", notes)
    totaled = len(body) > 2 and body[-1].find(HEADINGS["total"])
    if totaled and all(_is_total(body, i) for i in columns):
        warn_left_out(document, "a last row of totals", [body.pop().cell(word)])
    _check_marks(document, body, columns)
    return header, word, columns, body


def _feature_header(rows: list[Row]) -> Row | None:
    """Find the row of headings, if any: it has no numbers, or only such as label columns."""
    widest = max(row.filled for row in rows[:10])
    header = None
    for row in (row for row in rows[:10] if row.filled >= max(2, widest - 1)):
        values = [value for value in map(number, row.cells) if value is not None]
        if values and not _are_labels(row, values):
            break
        header = row
        if values or row.find(HEADINGS["word"]):
            break
    return header


def _are_labels(row: Row, values: list[float]) -> bool:
    """Tell whether a row's numbers head the columns, as in ,0,1,2 and word,1990,2000."""
    named, texts = bool(row.find(HEADINGS["word"])), row.filled - len(values)
    if not all(map(float.is_integer, values)) or (texts and not named):
        return False
    years = min(values) >= 1000 and max(values) < 2100
    return years or texts > 1 or (len(values) > 1 and values == sorted(set(values)))


def _is_total(body: list[Row], column: int) -> bool:
    *values, last = (number(row.cell(column)) or 0 for row in body)
    return math.isclose(sum(values), last, rel_tol=1e-3)


def _check_marks(document: Document, body: list[Row], columns: list[int]) -> None:
    """Refuse 1,234 unless other numbers have a decimal comma, and if they do, refuse 1.234."""
    cells = [(row.line, row.cell(i)) for row in body for i in columns]
    decimal_comma = any("," in cell and not _THOUSANDS.fullmatch(cell) for _, cell in cells)
    mark, name = (".", "point") if decimal_comma else (",", "comma")
    for line, cell in cells:
        if mark in cell and _THOUSANDS.fullmatch(cell):
            raise document.fault(
                f"the {name} in {cell!r} may mark decimals or thousands. Write all decimals with a "
                "point, and thousands with nothing.",
                line,
            )
