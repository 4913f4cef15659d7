"""Give documents the facts that a metadata.csv lists by file name."""

import os
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from ctm.corpus import normalize
from ctm.readers.documents import Document
from ctm.readers.finding import Found
from ctm.readers.rows import Row, check_width, read_rows

_METADATA = re.compile(r"(.*/)?metadata\.(csv|tsv|xlsx)", re.IGNORECASE)
_KEY_HEADING = re.compile(r"file|doc|path|id$|^name|文件", re.IGNORECASE)


def add_metadata(found: Found) -> dict[str, str]:
    """Turn the tables among `found` into facts about the files beside and below them.

    Gives lines for the summary, which name the rows and the files that found no match.
    """
    tables = [each for each in found.documents if _METADATA.fullmatch(each.name)]
    texts = [each for each in found.documents if not _METADATA.fullmatch(each.name)]
    if not (tables and texts):
        return {}
    found.documents, unused = texts, []
    below: dict[PurePosixPath, list[Document]] = {PurePosixPath(t.name).parent: [] for t in tables}
    for text in texts:
        for folder in below.keys() & PurePosixPath(text.name).parents:
            below[folder].append(text)
    for table in sorted(tables, key=lambda each: each.name.count("/")):  # The nearest wins.
        try:
            # A table in a folder of its own is about all the files.
            unused += _apply(table, below[PurePosixPath(table.name).parent] or texts)
        except ValueError as fault:
            found.faults.append(fault)
    return {
        "metadata": ", ".join(table.name for table in tables),
        "rows with no file": ", ".join(unused),
        "files with no row": ", ".join(text.name for text in texts if not text.facts),
    }


def _apply(table: Document, texts: list[Document]) -> list[str]:
    """Give each text its row, and list the names in the rows that are left over."""
    table.encoding = None  # A spreadsheet need not have saved it as the texts are.
    table.check()
    rows, names = list(read_rows(table)), [list(_names(text)) for text in texts]
    start = next((i for i, row in enumerate(rows) if row.filled > 1), 0)  # Below any title.
    head, *body = rows[start:] or [Row(1, [""])]
    known = {name for each in names for name in each}

    def matches(column: int) -> tuple[int, bool]:
        """Count the files named. If they are 1.txt and 2.txt, a column of grades does as well."""
        cells = {_key(row.cell(column)) for row in body}
        return len(known & cells), bool(_KEY_HEADING.search(head.cell(column)))

    column = max(range(len(head.cells)), key=matches)
    if not matches(column)[0] or _key(head.cell(column)) in known:
        raise table.fault(
            f"it needs a row of headings, and a column of file names such as {texts[0].name}. "
            "Add them, or leave it out with exclude=."
        )
    by_name: dict[str, Row] = {}
    for row in body:
        check_width(table, row, len(head.cells))
        first = by_name.setdefault(key := _key(row.cell(column)), row)
        if key in known and first.cells != row.cells:
            problem = f"{row.cell(column)} has a row on line {first.line} too. Keep one of them."
            raise table.fault(problem, row.line)
    used = set()
    for text, own in zip(texts, names, strict=True):
        if name := next(filter(by_name.__contains__, own), None):
            used.add(name)
            facts = enumerate(head.cells)
            text.facts |= {h: by_name[name].cell(i) for i, h in facts if h and i != column}
    return [
        row.cell(column) or f"line {row.line}" for row in body if _key(row.cell(column)) not in used
    ]


def _names(text: Document) -> Iterator[str]:
    """Yield what a row may call `text`, the most exact first."""
    whole = _key(os.path.abspath(str(text)))  # noqa: PTH100
    parts = whole.split("/")
    for start in range(len(parts)):
        name = "/".join(parts[start:])
        yield from (name, plain := name.removesuffix(".gz"), plain.removesuffix(text.suffix))


def _key(name: str) -> str:
    return normalize(name).replace("\\", "/").removeprefix("./").lstrip("/")
