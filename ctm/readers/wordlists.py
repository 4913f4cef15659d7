"""Read a spreadsheet that has a word in each row, and word classes from one."""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from ctm._util import PathLike, call, first_few
from ctm.classes import with_source
from ctm.corpus import Corpus, Lookup, normalize
from ctm.corpus.spelling import FORMULA
from ctm.readers.documents import Document, open_document
from ctm.readers.rows import (
    ERROR_VALUE,
    HEADINGS,
    RANKED,
    Row,
    check_width,
    header_row,
    heading,
    read_rows,
)

_UNFILLED = "there are no words with anything beside them. Fill in the table."
GUARD = re.compile(f"^'(?={FORMULA.pattern})")
_MISSING = re.compile(f"NA|na|N/A|n/a|NaN|nan|NULL|<NA>|{ERROR_VALUE.pattern}")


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

    The classes are put in lower case, and a word whose class is blank or NA is left out. Given a
    corpus, vectors, a map or a list as `words`, the file's words are spelled like them, and a
    printed line says how many matched.

    `column` is the heading of the classes, if there are several columns; a list gives a frame.
    `sheet` is that of an Excel file, if not the first. The rest is as for `read_corpus`.
    """
    document, rows = open_table(path, encoding, sheet)
    asked = [] if column is None else column if isinstance(column, list) else [column]
    header = _class_header(rows, {heading(name) for name in asked})
    word, others, body = layout(document, rows, header)
    headings = header or Row(0, [])
    if asked:
        columns = [i for name in asked for i in headings.find({heading(name)})[:1]]
    else:
        notes = headings.find(HEADINGS["notes"] | HEADINGS["word"] if len(others) > 1 else ())
        others = [i for i in others if i not in notes]
        others = [i for i in others if i > word] or others
        named = _best(headings, "class", [word])
        columns = named or [i for i in others if not _is_numeric(body, i)] or others
    if header is None:
        _refuse_lists(document, body, word)
    if len(columns) != max(1, len(asked)):
        raise document.fault(
            "cannot tell which column has the classes. Head it 'class', or name one of "
            f"{(header or body[0]).cells!s:.300} with column=."
        )

    def classes(row: Row) -> list[str | None]:
        return [class_name(row.cell(i)) for i in columns]

    table = by_word(document, body, word, classes, words, lowercase, language)
    table.columns = asked or ["class"]
    if isinstance(column, list):
        return table
    options = {"column": column, "sheet": sheet, "encoding": encoding, "language": language}
    path = repr(str(Path(document.content).absolute()))
    corpus = getattr(words, "code", None) or ""  # It only respells, as any look-up would.
    code = call("ctm.read_classes", path, corpus, **options, lowercase=None if lowercase else False)
    found = table.iloc[:, 0].rename("class")
    return with_source(found, f"the file {document.name}", code)


def class_name(cell: str) -> str | None:
    """Spell the name of a class in one way, or give None if it stands for no class."""
    if _MISSING.fullmatch(cell.strip()):
        return None
    return " ".join(normalize(GUARD.sub("", cell)).split()).rstrip(".") or None


def open_table(
    path: PathLike, encoding: str | None, sheet: str | None
) -> tuple[Document, list[Row]]:
    """Read all the rows of a table that has at least two columns."""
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
    named = [row for row in top if row.find(asked)]
    both = header_row(rows, lambda row: row.find(HEADINGS["word"]) and row.find(HEADINGS["class"]))
    if named or both:
        return named[0] if named else both
    if not top or not top[0].find(HEADINGS["word"] | HEADINGS["class"]):
        return None
    first = top[0]
    last = max(i for i, cell in enumerate(first.cells) if cell)
    below = {heading(row.cell(last)) for row in rows if row.line > first.line}
    return None if heading(first.cell(last)) in below else first


def _refuse_lists(document: Document, body: list[Row], word: int) -> None:
    """Refuse a list of words for each class, which would read as words with words for classes."""
    first, *below = cells = [heading(row.cell(word + 1)) for row in body if row.cell(word + 1)] or [
        ""
    ]
    headed = len(body[0].find(HEADINGS["classes"])) > 1 and first not in below
    unique = len(set(cells)) > max(2, 0.9 * len(cells)) and HEADINGS["classes"].isdisjoint(cells)
    if headed or (unique and not _is_numeric(body, word + 1)):
        raise document.fault(
            f"the columns {body[0].cells!s:.300} look like a list of words for each class. Give "
            "each word a row, with its class beside it, under the headings 'word' and 'class'."
        )


def _best(header: Row, kind: str, barred: list[int]) -> list[int]:
    """List the columns that have the most telling of the headings of that `kind`."""
    ranks = ([i for i in header.find(names) if i not in barred] for names in RANKED[kind])
    return next(filter(None, ranks), [])


def layout(
    document: Document, rows: list[Row], header: Row | None
) -> tuple[int, list[int], list[Row]]:
    """Find the column of words, the other columns in use, and the rows below title and header."""
    first = header or next(row for row in rows if row.filled > 1)
    body = [
        row for row in rows if row.line >= first.line and not (header and row.cells == header.cells)
    ]
    used = [i for i in range(len(first.cells)) if any(row.cell(i) for row in body)]
    if len(used) < 2:
        raise document.fault(_UNFILLED)
    for row in body:
        check_width(document, row, len(first.cells))
    # A column of running numbers may stand before the words.
    numeric = [i for i in used if _is_numeric(body, i)] if len(used) > 2 else []
    named = _best(header, "word", numeric) or _best(header, "word", []) if header else []
    if len(named) > 1:
        raise document.fault(
            f"cannot tell which of the columns {first.cells!s:.300} has the words. Head only that "
            "one 'word'."
        )
    word = (named or [i for i in used if i not in numeric] or used)[0]
    return word, [i for i in used if i != word], body


def by_word(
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
        typed, values = GUARD.sub("", row.cell(column)), values_of(row)
        if not typed or all(value is None for value in values):
            blank.append(typed or f"(line {row.line})")
            continue
        listed = known.get(typed) if known.exact else None
        word = listed or normalize(typed, lowercase=lowercase, language=language)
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
    warn_left_out(document, "rows that lack a word or a value", blank)
    warn_left_out(document, "words that also stand in lower case", outranked)
    if words is not None:
        missed = [word for word in entries if word not in known.exact]
        print(
            f"{document.name}: {len(entries) - len(missed):,} of its {len(entries):,} words "
            f"matched, among {len(known.exact):,}."
            + (f" Not found: {first_few(missed, 5)}" * bool(missed))
        )
    index = pd.Index(list(entries), name="word")
    return pd.DataFrame([values for _, values, _ in entries.values()], index, dtype=object)


def warn_left_out(document: Document, what: str, names: list[str]) -> None:
    """Name what is left out, if anything."""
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


def number(cell: str) -> float | None:
    """Read a finite number, with a decimal point or comma, or a spreadsheet's TRUE or FALSE."""
    cell = unicodedata.normalize("NFKC", {"true": "1", "false": "0"}.get(cell.lower(), cell))
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _is_numeric(body: list[Row], column: int) -> bool:
    return all(number(cell) is not None for row in body if (cell := row.cell(column)))
