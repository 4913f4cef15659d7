"""Write vectors, maps, counts and classes in the formats of other tools."""

import re
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import orjson
import pandas as pd
from scipy import sparse

from ctm._util import PathLike, blocks, expect, one_of, replacing, reporting
from ctm.corpus.spelling import FORMULA, normalize
from ctm.som import WordMap
from ctm.vectors import NeighborCounts, WordVectors

Exportable: TypeAlias = WordVectors | WordMap | NeighborCounts | pd.Series

_SOM_PAK_LINE = 10_000  # Bytes, with the line's end.
# What DISLEX is compiled for: the original, and its bilingual fork.
_DISLEX = {"words": (300, 300), "dimensions": (25, 210), "characters a line": (1000, 2000)}
_DISLEX_WORD = 30  # Bytes.


def renamed(
    words: Sequence[str], forbidden: str | None = r"[\s\x00]", longest: int = sys.maxsize
) -> list[str]:
    """Write _ for what the pattern `forbidden` finds, and number any name that is then taken.

    Names are cut to `longest` bytes. A warning says what was renamed.
    """
    pattern = re.compile(forbidden or "(?!)")
    names, reserved, used, last = [], set(words), set(), Counter[str]()
    for word in words:
        name = stem = _cut(pattern.sub("_", word), longest) or "_"
        while name in used or (name != word and name in reserved):
            last[stem] += 1
            number = f"_{last[stem] + 1}"
            name = _cut(stem, longest - len(number)) + number
        used.add(name)
        names.append(name)
    if changes := [f"{a!r} to {b!r}" for a, b in zip(words, names, strict=True) if a != b]:
        warnings.warn(
            f"Renamed {len(changes):,} of the words, as each needs a name of its own that the "
            f"format allows: {', '.join(changes[:5])}{' …' * (len(changes) > 5)}",
            stacklevel=2,
        )
    return names


def _cut(word: str, size: int) -> str:
    return word.encode()[:size].decode(errors="ignore")


def number_lines(matrix: np.ndarray, separator: str, style: str | None = None) -> Iterator[str]:
    """Yield each row. With no `style`, it has enough digits to be read back exactly."""
    with reporting("Writing", unit="row") as report:
        for part in blocks(len(matrix), 100):
            if style:
                line = separator.join([style] * matrix.shape[1])
                yield from (line % tuple(row) for row in matrix[part].tolist())
            else:  # orjson writes numbers several times as fast as Python does.
                for row in _needed_digits(matrix[part]):
                    listed = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)
                    yield listed[1:-1].decode().replace(",", separator)
            report(min(part.stop, len(matrix)), len(matrix))


def _needed_digits(matrix: np.ndarray) -> np.ndarray:
    """Round single precision to its nine significant digits."""
    if matrix.dtype != np.float32:
        return matrix
    scale = 10.0 ** (8 - np.floor(np.log10(np.abs(matrix, dtype=float) + 1e-99)))
    return np.rint(matrix * scale) / scale


def write_lines(path: Path, *groups: Iterable[str], encoding: str = "utf-8") -> None:
    """Write the lines of each group in turn, with the same line ends on every system."""
    with path.open("w", encoding=encoding, newline="") as file:
        for lines in groups:
            file.writelines(f"{line}\n" for line in lines)


def export(obj: Exportable, path: PathLike, format: str | None = None) -> list[Path]:
    """Write vectors, a map, neighbor counts or classes for another tool.

    If writing fails, a file that was already at `path` stays whole. Where a format forbids a
    character in a word, the word is renamed, with a warning. `format` is "csv", "word2vec",
    "matlab", "som_pak", "dislex", "emergent" or "projector"; left out, it follows from the
    extension. For Emergent, name the file .dat and give the format. Counts go only to CSV and
    MATLAB, and classes only to CSV. Formats that have no place for a map get its vectors. Gives the
    files written: two for "projector" (vectors, then metadata), and otherwise one.
    """
    expect(
        obj, Exportable, "vectors, a map, counts or classes to export (a corpus is for ctm.save)"
    )
    format, paths = export_plan(Path(path), format)
    if isinstance(obj, NeighborCounts) and format not in ("csv", "matlab"):
        raise ValueError(f"Counts go to csv or matlab. For {format}, make vectors of them first.")
    if isinstance(obj, pd.Series) and format != "csv":
        raise ValueError("Classes go only to CSV. End the file's name with .csv.")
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


def guarded(words: Iterable[str]) -> list[str]:
    """Keep a spreadsheet from running any word as a formula."""
    return ["'" + word if FORMULA.match(word) else word for word in words]


def _csv_cells(words: Iterable[str]) -> list[str]:
    cells = guarded(words)
    return ['"' + c.replace('"', '""') + '"' if re.search(r'[",;\s]|^$', c) else c for c in cells]


def _write_csv(obj: Exportable, path: Path) -> None:
    if isinstance(obj, pd.Series):  # Of it's and it’s, a reader would want only the standard one.
        standard = pd.Index([normalize(str(word), lowercase=False) for word in obj.index])
        obj = obj[(standard == obj.index) | ~standard.isin(obj.index)].dropna()
    words = _csv_cells(map(str, obj.index) if isinstance(obj, pd.Series) else obj.words)
    if isinstance(obj, pd.Series):
        header, lines = "word,class", _joined(",", words, _csv_cells(map(str, obj)))
    elif isinstance(obj, WordVectors):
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


def _write_word2vec(obj: WordVectors | WordMap, path: Path) -> None:
    matrix = _vectors(obj).matrix
    header = f"{len(matrix)} {matrix.shape[1]}"
    write_lines(path, [header], _joined(" ", renamed(obj.words), number_lines(matrix, " ")))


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
    write_lines(path, [header], map(_som_pak_line, number_lines(matrix, " ", "%.7g"), labels))


def _som_pak_line(numbers: str, labels: list[str]) -> str:
    line = " ".join([numbers, *labels])
    if (size := len(line.encode()) + 1) > _SOM_PAK_LINE:
        raise ValueError(
            f"SOM_PAK reads lines of at most {_SOM_PAK_LINE:,} bytes, and one here would have "
            f"{size:,}. Use fewer dimensions (700 fit), or on a map fewer words to a node."
        )
    return line


def _write_dislex(obj: WordVectors | WordMap, path: Path) -> None:
    matrix = _vectors(obj).matrix
    rows = list(number_lines(matrix, " ", "%.5f"))
    sizes = *matrix.shape, max(map(len, rows)) + 3  # Its count has a space, the end and a NUL.
    beyond = [
        f"at most {most:,} {what} ({fork:,} in its bilingual fork), and this has {size:,}"
        for size, (what, (most, fork)) in zip(sizes, _DISLEX.items(), strict=True)
        if size > most
    ]
    if beyond:
        remedy = "Export fewer words or dimensions, or raise the limits in its defs.h."
        warnings.warn(f"DISLEX is built for {'; '.join(beyond)}. {remedy}", stacklevel=3)
    header = ["instances", f"nwordrep {matrix.shape[1]}", "word-representations"]
    write_lines(path, header, _joined(" ", renamed(obj.words, longest=_DISLEX_WORD), rows))


def _write_emergent(obj: WordVectors | WordMap, path: Path) -> None:
    if path.suffix.lower() in FORMATS["emergent"][1].split():
        warnings.warn(
            f"Emergent opens this text as .dat, .tsv or .txt, not {path.suffix}. Rename the file, "
            'or export to such a name with format="emergent" (--export-format emergent).',
            stacklevel=3,
        )
    matrix = _vectors(obj).matrix
    columns = [f"%Input[1:{i}]" for i in range(matrix.shape[1])]
    columns[0] += f"<1:{len(columns)}>"
    starts = (f'_D:\t"{name}"' for name in renamed(obj.words, r'[^\S ]|["\\\x00]'))
    header = "\t".join(["_H:", "$Name", *columns])
    write_lines(path, [header], _joined("\t", starts, number_lines(matrix, "\t")))


def _write_projector(obj: WordVectors | WordMap, path: Path, metadata: Path) -> None:
    write_lines(path, number_lines(_vectors(obj).matrix, "\t"))
    # The Projector passes over blank lines, and a spreadsheet looks for a formula inside quotes.
    names = guarded(renamed(obj.words, rf'[^\S ]|^ +$|^"(?="*{FORMULA.pattern})'))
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
