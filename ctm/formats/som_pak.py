"""Read the files of SOM_PAK: vectors (.dat) and maps (.cod)."""

import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ctm._util import PathLike, call
from ctm.formats.exports import renamed
from ctm.readers.documents import Document, existing, open_document
from ctm.som import Lattice, WordMap
from ctm.vectors import WordVectors

_LATTICES = {"rect": "rectangular", "hexa": "hexagonal"}
_HEADER = re.compile(
    r"([1-9]\d{0,8})(?: (rect|hexa)(?: (\d{1,9}) (\d{1,9}))?(?: (gaussian|bubble))?)?",
    re.IGNORECASE,
)
_QUALIFIERS = ("weight=", "fixed=")  # They stand among the labels, and steer training.


def read_som_pak(path: PathLike, *, encoding: str | None = None) -> WordVectors | WordMap:
    """Read a SOM_PAK file: vectors, or a map if its first line gives a lattice and a size.

    A map's file has no inputs, so each label gets the vector of its node. Labels that repeat are
    numbered, and missing ones are made up. Left out, the `encoding` is detected.
    """
    document = open_document(path, encoding)
    lines = (
        (number, line.split())
        for number, line in enumerate(document.lines(), 1)
        if line.strip() and not line.startswith("#")
    )
    number, fields = next(lines, (1, []))
    if not (header := _HEADER.fullmatch(" ".join(fields))):
        raise document.fault(
            "a SOM_PAK file starts with the number of dimensions, as in '16' or "
            "'16 hexa 12 10 bubble'. Add that line.",
            number,
        )
    dims, cols, rows = (int(header[i] or 0) for i in (1, 3, 4))
    entries = [_entry(document, number, fields, dims) for number, fields in lines]
    if not entries or len(entries) != (rows * cols or len(entries)):
        expected = f"{rows * cols:,}" if rows * cols else "some"
        raise document.fault(f"it has {len(entries):,} vectors, not {expected}. Get a whole copy.")
    matrix = np.array([vector for vector, _ in entries])
    if not rows * cols:
        names = [" ".join(labels) or f"#{i}" for i, (_, labels) in enumerate(entries, 1)]
        vectors = WordVectors(renamed(names, None), matrix, corpus=document.name)
        return read_by(vectors, "read_som_pak", existing(path), encoding=encoding)

    placed = [(node, label) for node, (_, labels) in enumerate(entries) for label in labels]
    if not placed:
        warnings.warn(f"{document.name} has no labels, so nodes are named row,col.", stacklevel=2)
        placed = [(node, f"{node // cols},{node % cols}") for node in range(rows * cols)]
    winners = np.array([node for node, _ in placed])
    names = renamed([label for _, label in placed], None)
    vectors = WordVectors(names, matrix[winners], corpus=document.name)
    lattice = Lattice(rows, cols, _LATTICES[header[2].lower()])
    neighborhood = (header[5] or "bubble").lower()
    parameters = {"shape": lattice.shape, "lattice": lattice.kind, "neighborhood": neighborhood}
    return WordMap(vectors, matrix.reshape(rows, cols, dims), lattice, winners, parameters)


def read_by(vectors: WordVectors, function: str, path: Path, **options: Any) -> WordVectors:
    """Note on new vectors the code that reads them again."""
    vars(vectors)["code"] = call(f"ctm.{function}", repr(str(path.absolute())), **options)
    return vectors


def _entry(
    document: Document, line: int, fields: list[str], dims: int
) -> tuple[np.ndarray, list[str]]:
    """Split the fields of a line into its vector and its labels."""
    labels = [label for label in fields[dims:] if not label.startswith(_QUALIFIERS)]
    try:
        vector = np.array(["nan" if value == "x" else value for value in fields[:dims]], float)
    except ValueError:
        vector = np.empty(0)
    if len(vector) < dims:
        raise document.fault(f"expected {dims:,} numbers, then any labels. Mend the line.", line)
    if not np.isfinite(vector).all():
        whose = f"the vector of {labels[0]!r}" if labels else "this vector"
        problem = f"{whose} has a missing (x) or infinite value. Fill it in, or remove the line."
        raise document.fault(problem, line)
    return vector, labels
