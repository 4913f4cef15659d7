"""Write vectors, maps and counts in the formats of other tools."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ctm._util import PathLike, expect, one_of, replacing, reporting
from ctm.corpus.spelling import FORMULA
from ctm.som import WordMap
from ctm.vectors import NeighborCounts, WordVectors

Exportable = WordVectors | WordMap | NeighborCounts


def renamed(words: Sequence[str], forbidden: str | None = r"[\s\x00]") -> list[str]:
    """Write _ for what the pattern `forbidden` finds, and number any name that is then taken.

    A warning says what was renamed.
    """
    pattern = re.compile(forbidden or "(?!)")
    names, reserved, used, last = [], set(words), set(), Counter[str]()
    for word in words:
        name = stem = pattern.sub("_", word) or "_"
        while name in used or (name != word and name in reserved):
            last[stem] += 1
            name = f"{stem}_{last[stem] + 1}"
        used.add(name)
        names.append(name)
    if changes := [f"{a!r} to {b!r}" for a, b in zip(words, names, strict=True) if a != b]:
        warnings.warn(
            f"Renamed {len(changes):,} of the words, as each needs a name of its own that the "
            f"format allows: {', '.join(changes[:5])}{' …' * (len(changes) > 5)}",
            stacklevel=2,
        )
    return names


def number_lines(matrix: np.ndarray, separator: str) -> Iterator[str]:
    """Yield each row, with enough digits to be read back exactly."""
    line = separator.join(["%.9g" if matrix.dtype == np.float32 else "%r"] * matrix.shape[1])
    with reporting("Writing", unit="row") as report:
        for done, row in enumerate(matrix, 1):
            yield line % tuple(row.tolist())
            report(done, len(matrix))


def write_lines(path: Path, *groups: Iterable[str], encoding: str = "utf-8") -> None:
    """Write the lines of each group in turn, with the same line ends on every system."""
    with path.open("w", encoding=encoding, newline="") as file:
        for lines in groups:
            file.writelines(f"{line}\n" for line in lines)


def export(obj: Exportable, path: PathLike, format: str | None = None) -> list[Path]:
    """Write vectors, a map or neighbor counts for another tool.

    If writing fails, a file that was already at `path` stays whole. Where a format forbids a
    character in a word, the word is renamed, with a warning. `format` is "csv", "word2vec",
    "matlab", "som_pak", "dislex", "emergent" or "projector"; left out, it follows from the
    extension. Counts go only to CSV and MATLAB. Formats that have no place for a map get its
    vectors. Gives the files written: two for "projector" (vectors, then metadata), and otherwise
    one.
    """
    expect(obj, Exportable, "vectors, a map or counts to export (a corpus is for ctm.save)")
    format, paths = export_plan(Path(path), format)
    if isinstance(obj, NeighborCounts) and format not in ("csv", "matlab"):
        raise ValueError(f"Counts go to csv or matlab. For {format}, make vectors of them first.")
    with ExitStack() as stack:
        drafts = [stack.enter_context(replacing(each, result=True)) for each in paths]
        FORMATS[format][0](obj, *drafts)
    return paths


def export_plan(path: Path, format: str | None) -> tuple[str, list[Path]]:
    """Settle the format of an export to `path`, and list the files that it writes."""
    if not (format := format or EXTENSIONS.get(path.suffix.lower())):
        raise ValueError(
            f"{path}: cannot tell the format. The name must end in one of {' '.join(EXTENSIONS)}, "
            f"or give format= as one of {', '.join(FORMATS)}. For .npz, use ctm.save."
        )
    metadata = [path.with_stem(f"{path.stem}_metadata")] * (format == "projector")
    return one_of("format", format, FORMATS), [path, *metadata]


def _vectors(obj: WordVectors | WordMap) -> WordVectors:
    return obj.vectors if isinstance(obj, WordMap) else obj


def _joined(separator: str, *columns: Iterable[Any]) -> Iterable[str]:
    return (separator.join(map(str, cells)) for cells in zip(*columns, strict=True))


def _csv_cells(words: Iterable[str]) -> list[str]:
    """Quote the words that need it, and keep a spreadsheet from running any as a formula."""
    cells = ("'" + word if FORMULA.match(word) else word for word in words)
    return ['"' + c.replace('"', '""') + '"' if re.search(r'[",;\s]|^$', c) else c for c in cells]


def _write_csv(obj: Exportable, path: Path) -> None:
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


def _write_matlab(obj: Exportable, path: Path) -> None:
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


def _write_som_pak(obj: WordVectors | WordMap, path: Path) -> None:
    """Write a line per word, or for a map a line per node with its words as labels."""
    names = renamed(obj.words, r"[\s\x00]|(?<=^weight)=|(?<=^fixed)=")
    if isinstance(obj, WordVectors):
        header, matrix, labels = str(obj.matrix.shape[1]), obj.matrix, [[name] for name in names]
    else:
        matrix, labels = obj.models, [[] for _ in obj.models]
        for name, node in zip(names, obj.winners, strict=True):
            labels[node].append(name)
        rows, cols = obj.shape
        neighborhood = obj.parameters.get("neighborhood", "gaussian")
        header = f"{matrix.shape[1]} {obj.lattice.kind[:4]} {cols} {rows} {neighborhood}"
    lines = zip(number_lines(matrix, " "), labels, strict=True)
    write_lines(path, [header], (" ".join([numbers, *words]) for numbers, words in lines))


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


# Each format's writer, then the extensions that stand for it.
FORMATS: dict[str, tuple[Callable[..., None], str]] = {
    "csv": (_write_csv, ".csv"),
    "word2vec": (_write_word2vec, ".vec .w2v .txt"),
    "matlab": (_write_matlab, ".mat"),
    "som_pak": (_write_som_pak, ".dat .cod"),
    "dislex": (_write_dislex, ".dislex"),
    "emergent": (_write_emergent, ".dtbl .emergent"),
    "projector": (_write_projector, ".tsv"),
}
EXTENSIONS = {ending: name for name, (_, endings) in FORMATS.items() for ending in endings.split()}
