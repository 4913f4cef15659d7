"""Write vectors, maps and counts in the formats of other tools."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ctm._util.checks import one_of
from ctm._util.files import PathLike, replacing
from ctm.corpus.spelling import FORMULA
from ctm.formats.som_pak import write_som_pak
from ctm.formats.text import number_lines, renamed, write_lines
from ctm.som import WordMap
from ctm.vectors import NeighborCounts, WordVectors

FORMATS = {
    "csv": (".csv",),
    "word2vec": (".vec", ".w2v", ".txt"),
    "matlab": (".mat",),
    "som_pak": (".dat", ".cod"),
    "dislex": (".dislex",),
    "emergent": (".dtbl", ".emergent"),
    "projector": (".tsv",),
}
"""The formats of `export`, each with the extensions that stand for it, the usual one first."""

EXTENSIONS = {extension: name for name, known in FORMATS.items() for extension in known}


def export(
    obj: WordVectors | WordMap | NeighborCounts, path: PathLike, format: str | None = None
) -> list[Path]:
    """Write vectors, a map or neighbor counts for another tool.

    If writing fails, a file that was already at `path` stays whole. Where a format forbids a
    character in a word, the word is renamed, with a warning.

    Parameters
    ----------
    obj : WordVectors, WordMap or NeighborCounts
        Counts go only to CSV and MATLAB. Formats that have no place for a map get its vectors.
    path : path
    format : str, optional
        "csv", "word2vec", "matlab", "som_pak", "dislex", "emergent" or "projector". Left out, it
        follows from the extension.

    Returns
    -------
    list of pathlib.Path
        The files written: two for "projector" (vectors, then metadata), and otherwise one.
    """
    if not isinstance(obj, WordVectors | WordMap | NeighborCounts):
        raise ValueError(
            f"export takes vectors, a map or counts and then a path, not {type(obj).__name__}. "
            "To keep a corpus, use ctm.save."
        )
    path = Path(path)
    if format is None and path.suffix.lower() not in EXTENSIONS:
        raise ValueError(
            f"{path}: cannot tell the format. End the name in one of {' '.join(EXTENSIONS)}, or "
            f"give format= as one of {', '.join(FORMATS)}. For .npz, use ctm.save."
        )
    format = one_of("format", format or EXTENSIONS[path.suffix.lower()], FORMATS)
    if isinstance(obj, NeighborCounts) and format not in ("csv", "matlab"):
        raise ValueError(f"Counts go to csv or matlab. For {format}, make vectors of them first.")
    paths = export_paths(path, format)
    with ExitStack() as stack:
        _WRITERS[format](obj, *(stack.enter_context(replacing(each)) for each in paths))
    return paths


def export_paths(path: Path, format: str | None) -> list[Path]:
    """List the files that an export to `path` writes."""
    two = (format or EXTENSIONS.get(path.suffix.lower())) == "projector"
    return [path, path.with_stem(f"{path.stem}_metadata")] if two else [path]


def _vectors(obj: WordVectors | WordMap) -> WordVectors:
    return obj.vectors if isinstance(obj, WordMap) else obj


def _joined(separator: str, *columns: Iterable[Any]) -> Iterable[str]:
    return (separator.join(map(str, cells)) for cells in zip(*columns, strict=True))


def _csv_cells(words: Iterable[str]) -> list[str]:
    """Quote the words that need it, and keep a spreadsheet from running any as a formula."""
    cells = ("'" + word if FORMULA.match(word) else word for word in words)
    return ['"' + c.replace('"', '""') + '"' if re.search(r'[",;\s]|^$', c) else c for c in cells]


def _write_csv(obj: WordVectors | WordMap | NeighborCounts, path: Path) -> None:
    words = _csv_cells(obj.words)
    if isinstance(obj, WordVectors):
        header = ",".join(["word", *(f"v{i + 1}" for i in range(obj.matrix.shape[1]))])
        lines = _joined(",", words, number_lines(obj.matrix, ","))
    elif isinstance(obj, WordMap):
        header, lines = "word,row,col", _joined(",", words, *obj.positions.to_numpy().T)
    else:
        header, contexts = "word,neighbor,offset,count", _csv_cells(obj.contexts)
        pairs = ((offset, sparse.csr_array(obj[offset]).tocoo()) for offset in obj.offsets)
        lines = (
            f"{words[row]},{contexts[column]},{offset},{count}"
            for offset, each in pairs
            for row, column, count in zip(each.row, each.col, each.data, strict=True)
        )
    write_lines(path, [header], lines, encoding="utf-8-sig")  # Excel needs the byte order mark.


def _write_matlab(obj: WordVectors | WordMap | NeighborCounts, path: Path) -> None:
    from scipy.io import savemat
    from scipy.io.matlab import MatWriteError

    variables: dict[str, Any] = {
        "words": np.array(obj.words, dtype=object),
        "frequencies": obj.frequencies.to_numpy(float),
        "corpus": obj.corpus,
    }
    if isinstance(obj, NeighborCounts):
        variables["contexts"] = np.array(obj.contexts, dtype=object)
        for offset in obj.offsets:
            name = f"{'left' if offset < 0 else 'right'}{abs(offset)}"
            variables[name] = sparse.csc_array(obj[offset], dtype=float)
    else:
        variables["matrix"] = _vectors(obj).matrix
    if isinstance(obj, WordMap):
        row, col = obj.positions.to_numpy(float).T + 1
        variables |= {"codebook": obj.codebook, "lattice": obj.lattice.kind, "row": row, "col": col}
    try:
        with path.open("wb") as file:
            savemat(file, variables, oned_as="column")
    except (MatWriteError, OverflowError):
        raise ValueError("This is too large for a .mat file. Export fewer words.") from None


def _word_lines(vectors: WordVectors) -> Iterable[str]:
    return _joined(" ", renamed(vectors.words), number_lines(vectors.matrix, " "))


def _write_word2vec(obj: WordVectors | WordMap, path: Path) -> None:
    count, dims = _vectors(obj).matrix.shape
    write_lines(path, [f"{count} {dims}"], _word_lines(_vectors(obj)))


def _write_dislex(obj: WordVectors | WordMap, path: Path) -> None:
    count, dims = _vectors(obj).matrix.shape
    if count > 300 or dims > 210:
        warnings.warn(
            f"DISLEX is built for at most 300 words of 210 dimensions, and these are {count:,} of "
            f"{dims:,}. Export vectors.top(300) with fewer dims, or build it with higher limits.",
            stacklevel=3,
        )
    header = ["instances", f"nwordrep {dims}", "word-representations"]
    write_lines(path, header, _word_lines(_vectors(obj)))


def _write_emergent(obj: WordVectors | WordMap, path: Path) -> None:
    matrix = _vectors(obj).matrix
    columns = [f"%Input[1:{i}]" for i in range(matrix.shape[1])]
    columns[0] += f"<1:{len(columns)}>"
    starts = (f'_D:\t"{name}"' for name in renamed(obj.words, r'[^\S ]|["\\\x00]'))
    header = "\t".join(["_H:", "$Name", *columns])
    write_lines(path, [header], _joined("\t", starts, number_lines(matrix, "\t")))


def _write_projector(obj: WordVectors | WordMap, path: Path, metadata: Path) -> None:
    write_lines(path, number_lines(_vectors(obj).matrix, "\t"))
    names = renamed(obj.words, r"[^\S ]|^ +$")  # The Projector passes over blank lines.
    if isinstance(obj, WordMap):
        write_lines(metadata, ["word\trow\tcol"], _joined("\t", names, *obj.positions.to_numpy().T))
    else:
        write_lines(metadata, names)


_WRITERS: dict[str, Callable[..., None]] = {
    "csv": _write_csv,
    "word2vec": _write_word2vec,
    "matlab": _write_matlab,
    "som_pak": write_som_pak,
    "dislex": _write_dislex,
    "emergent": _write_emergent,
    "projector": _write_projector,
}
