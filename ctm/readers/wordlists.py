"""Read word classes and feature vectors from the user's spreadsheet."""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import PathLike, call, first_few
from ctm.classes import with_source
from ctm.corpus import Corpus, Lookup, normalize
from ctm.corpus.spelling import FORMULA
from ctm.readers.documents import Document, open_document
from ctm.readers.rows import HEADINGS, Row, check_width, heading, read_rows

_UNFILLED = "there are no words with anything beside them. Fill in the table."
_GUARD = re.compile(f"^'(?={FORMULA.pattern})")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


def read_classes(
    path: PathLike,
    words: Any = None,
    *,
    column: str | list[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    lowercase: bool = True,
) -> pd.Series | pd.DataFrame:
    """Read word classes from a CSV, TSV or Excel file with a word and its class in each row.

    The classes are put in lower case, and a word whose class is blank is left out. Given a corpus,
    vectors, a map or a list as `words`, the file's words are spelled like them, and a printed line
    says how many matched.

    `column` is the heading of the classes, if there are several columns; a list gives a frame.
    `sheet` is that of an Excel file, if not the first. The rest is as for `read_corpus`.
    """
    document, rows = _open(path, encoding, sheet)
    asked = [] if column is None else column if isinstance(column, list) else [column]
    header = _class_header(rows, {heading(name) for name in asked})
    word, others, body = _layout(document, rows, header)
    headings = header or Row(0, [])
    if asked:
        columns = [i for name in asked for i in headings.find({heading(name)})[:1]]
    else:
        named = [i for i in headings.find(HEADINGS["class"]) if i != word]
        columns = named or [i for i in others if not _is_numeric(body, i)] or others
    if len(columns) != max(1, len(asked)):
        raise document.fault(
            "cannot tell which column has the classes. Head it 'class', or name one of "
            f"{(header or body[0]).cells!s:.300} with column=."
        )

    def classes(row: Row) -> list[str | None]:
        return [" ".join(normalize(row.cell(i)).split()).rstrip(".") or None for i in columns]

    table = _by_word(document, body, word, classes, words, lowercase, language)
    table.columns = asked or ["class"]
    if isinstance(column, list):
        return table
    options = {"column": column, "sheet": sheet, "encoding": encoding, "language": language}
    path = repr(str(Path(document.content).absolute()))
    corpus = getattr(words, "code", None) or ""  # It only respells, as any look-up would.
    code = call("ctm.read_classes", path, corpus, **options, lowercase=None if lowercase else False)
    found = table.iloc[:, 0].rename("class")
    return with_source(found, f"the file {document.name}", code)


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
    document, rows = _open(path, encoding, sheet)
    header = _feature_header(rows)
    word, others, body = _layout(document, rows, header)
    columns = [i for i in others if any(_number(row.cell(i)) is not None for row in body)]
    if not columns:
        raise document.fault("no column has numbers. For word classes, use ctm.read_classes.")
    notes = [(header or body[0]).cell(i) for i in others if i not in columns]
    _left_out(document, "columns that have no numbers", notes)
    totaled = len(body) > 2 and body[-1].find(HEADINGS["total"])
    if totaled and all(_is_total(body, i) for i in columns):
        _left_out(document, "a last row of totals", [body.pop().cell(word)])
    _check_commas(document, body, columns)

    def numbers(row: Row) -> list[float | None]:
        values = [_number(row.cell(i)) for i in columns]
        if None in values and row.cell(word) and any(map(row.cell, columns)):
            cell = row.cell(columns[values.index(None)])
            raise document.fault(
                f"{row.cell(word)!r} has {repr(cell) if cell else 'a blank'} where a finite "
                "number belongs. Write a plain number there, such as 1200.5.",
                row.line,
            )
        return values

    table = _by_word(document, body, word, numbers, words, lowercase, language).astype(float)
    return table.set_axis([header.cell(i) for i in columns], axis=1) if header else table


def _open(path: PathLike, encoding: str | None, sheet: str | None) -> tuple[Document, list[Row]]:
    document = open_document(path, encoding)
    rows = list(read_rows(document, sheet=sheet))
    if not any(row.filled > 1 for row in rows):
        raise document.fault(
            "expected a table of two or more columns, with the words first. Set the columns apart "
            "with commas or tabs."
        )
    return document, rows


def _class_header(rows: list[Row], asked: set[str]) -> Row | None:
    """Find the row of headings, if any. Unlike a class, a heading does not recur below."""
    top = [row for row in rows[:20] if row.filled > 1]
    for row in top:
        if row.find(asked) or (row.find(HEADINGS["word"]) and row.find(HEADINGS["class"])):
            return row
    if not top or not top[0].find(HEADINGS["word"] | HEADINGS["class"]):
        return None
    first = top[0]
    last = max(i for i, cell in enumerate(first.cells) if cell)
    below = {heading(row.cell(last)) for row in rows if row.line > first.line}
    return None if heading(first.cell(last)) in below else first


def _feature_header(rows: list[Row]) -> Row | None:
    """Find the row of headings, if any: it has no numbers, or it numbers the columns in order."""
    widest = max(row.filled for row in rows[:10])
    header = None
    for row in (row for row in rows[:10] if row.filled >= max(2, widest - 1)):
        values = [value for value in map(_number, row.cells) if value is not None]
        counting = len(values) > 1 and values[0] in (0, 1) and set(np.diff(values)) == {1}
        if values and not (counting and (row.find(HEADINGS["word"]) or row.filled == len(values))):
            break
        header = row
        if row.find(HEADINGS["word"]):
            break
    return header


def _layout(
    document: Document, rows: list[Row], header: Row | None
) -> tuple[int, list[int], list[Row]]:
    """Find the column of words, the other columns in use, and the rows below title and header."""
    first = header or next(row for row in rows if row.filled > 1)
    body = [row for row in rows if row.line >= first.line and row is not header]
    used = [i for i in range(len(first.cells)) if any(row.cell(i) for row in body)]
    if len(used) < 2:
        raise document.fault(_UNFILLED)
    for row in body if document.delimited else ():
        check_width(document, row, len(first.cells))
    named = header.find(HEADINGS["word"]) if header else []
    # A column of running numbers may stand before the words.
    lettered = [i for i in used if not _is_numeric(body, i)] if len(used) > 2 else []
    word = (named or lettered or used)[0]
    return word, [i for i in used if i > word] or [i for i in used if i != word], body


def _by_word(
    document: Document,
    body: list[Row],
    column: int,
    values_of: Callable[[Row], list[Any]],
    words: Any,
    lowercase: bool,
    language: str | None,
) -> pd.DataFrame:
    """Gather each word's values under its standard spelling, and say what was left out."""
    known = _known(words)
    entries: dict[str, tuple[str, list[Any], int]] = {}
    blank, outranked = [], []
    for row in body:
        typed, values = _GUARD.sub("", row.cell(column)), values_of(row)
        if not typed or all(value is None for value in values):
            blank.append(typed or f"(line {row.line})")
            continue
        word = known.get(typed) or normalize(typed, lowercase=lowercase, language=language)
        before, earlier, line = entries.setdefault(word, (typed, values, row.line))
        if earlier == values:
            continue
        if typed.islower() == before.islower():
            problem = f"{typed!r} is also on line {line}, with another value. Keep one of the two."
            raise document.fault(problem, row.line)
        outranked.append(before if typed.islower() else typed)  # Of Bill and bill, the latter.
        if typed.islower():
            entries[word] = typed, values, row.line
    if not entries:
        raise document.fault(_UNFILLED)
    _left_out(document, "rows that are half empty", blank)
    _left_out(document, "words that also stand in lower case", outranked)
    if words is not None:
        missed = [word for word in entries if word not in known.exact]
        print(
            f"{document.name}: {len(entries) - len(missed):,} of its {len(entries):,} words "
            f"matched, among {len(known.exact):,}."
            + (f" Not found: {first_few(missed, 5)}" * bool(missed))
        )
    index = pd.Index(list(entries), name="word")
    return pd.DataFrame([values for _, values, _ in entries.values()], index, dtype=object)


def _left_out(document: Document, what: str, names: list[str]) -> None:
    if names:
        message = f"{document.name}: left out {what} ({len(names):,}): {first_few(names, 5)}"
        warnings.warn(message, stacklevel=3)


def _known(words: Any) -> Lookup:
    if isinstance(words, Corpus):
        return Lookup(words.frequencies.index.tolist())
    words = () if words is None else getattr(words, "words", words)
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise ValueError(f"words must be a corpus, vectors, a map or a list, not {words!r:.60}.")
    return Lookup(list(words))


def _number(cell: str) -> float | None:
    """Read a finite number, with a decimal point or comma, or a spreadsheet's TRUE or FALSE."""
    cell = unicodedata.normalize("NFKC", {"true": "1", "false": "0"}.get(cell.lower(), cell))
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _is_numeric(body: list[Row], column: int) -> bool:
    return all(_number(cell) is not None for row in body if (cell := row.cell(column)))


def _is_total(body: list[Row], column: int) -> bool:
    *values, last = (_number(row.cell(column)) or 0 for row in body)
    return math.isclose(sum(values), last, rel_tol=1e-3)


def _check_commas(document: Document, body: list[Row], columns: list[int]) -> None:
    """Refuse numbers such as 1,234, unless others show that the comma is a decimal one."""
    cells = [(row.line, cell) for row in body for i in columns if "," in (cell := row.cell(i))]
    if cells and all(_THOUSANDS.fullmatch(cell) for _, cell in cells):
        line, cell = cells[0]
        problem = (
            f"the comma in {cell!r} may mark decimals or thousands. Write a point, or nothing."
        )
        raise document.fault(problem, line)
