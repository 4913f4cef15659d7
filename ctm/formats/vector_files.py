"""Read word vectors that another tool made, or that `export` wrote."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ctm._util import PathLike, file_key, frozen, protect, reporting, whole_number
from ctm.formats.som_pak import read_by, read_som_pak
from ctm.formats.vector_layouts import SAMPLE, Entry, check_cells, read_entries
from ctm.readers.archives import Unpacker
from ctm.readers.documents import MAX_FILE_BYTES, Document, existing
from ctm.readers.wordlists import number, warn_left_out
from ctm.som import WordMap
from ctm.vectors import WordVectors

_SOM_PAK = re.compile(rb"(\xef\xbb\xbf)?(#.*\n)*\d+( +(rect|hexa).*|\s*?)\r?\n", re.IGNORECASE)
_LARGE = 50_000_000  # Bytes. The numbers of a larger file are kept in single precision.


def read_vectors(
    path: PathLike, *, max_words: int | None = None, encoding: str | None = None
) -> WordVectors:
    """Read vectors from a word2vec or GloVe file, a table, or any export that holds them.

    The file may be gzipped. Words keep the file's spelling and order, and `max_words` keeps only
    the first so many. Of a word's several vectors the first is kept, with a warning. Left out, the
    `encoding` is detected.
    """
    path = existing(path)
    most = None if max_words is None else whole_number("max_words", max_words)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file in it.")
    protect([file_key(path)])
    document = Document(path.name, path, encoding)
    with Unpacker([document]) as unpacker, reporting(f"Reading {path.name}", unit="B") as report:
        if document.suffix == ".gz":
            [document] = unpacker.unpack(document, bool, alone=True)
        if not most or document.size <= MAX_FILE_BYTES:  # The start of any file can be read.
            document.check()
        if _SOM_PAK.match(document.head()):
            found = read_som_pak(Path(document.content), encoding=encoding)
            vectors = found.vectors if isinstance(found, WordMap) else found
            entries: Iterator[Entry] = map(Entry, vectors.words, vectors.matrix)
        else:
            entries = read_entries(document, most, lambda done: report(done, document.size))
        vectors = _gathered(document, islice(entries, most))
    return read_by(vectors, "read_vectors", path, max_words=most, encoding=encoding)


def _gathered(document: Document, entries: Iterator[Entry]) -> WordVectors:
    """Fill one matrix, a row at a time."""
    sample = list(islice(entries, SAMPLE))
    if not sample:
        raise document.fault("it has no vectors. Get a whole copy.")
    words: dict[str, None] = {}
    repeated, dims = [], len(sample[0].numbers)

    def rows() -> Iterator[np.ndarray]:
        for entry in chain(sample, entries):
            if entry.word in words:
                repeated.append(entry.word)
                continue
            words[entry.word] = None
            check_cells(document, len(words), dims)
            yield _vector(document, entry)

    kind = np.float32 if document.size > _LARGE or _is_single(document, sample) else np.float64
    matrix = np.fromiter(rows(), np.dtype((kind, (dims,))))
    warn_left_out(document, "the later vectors of words that have several", repeated)
    return WordVectors(words, frozen(matrix), corpus=document.name)


def _is_single(document: Document, sample: list[Entry]) -> bool:
    """Tell whether these are numbers of single precision, as they are or written in 9 digits."""
    values = np.concatenate([_vector(document, entry) for entry in sample]).tolist()
    pairs = zip(values, np.array(values, np.float32).tolist(), strict=True)
    return all(value in (single, float(f"{single:.9g}")) for value, single in pairs)


def _vector(document: Document, entry: Entry) -> np.ndarray:
    try:
        vector = np.array(entry.numbers, float)
    except ValueError:
        vector = np.array([number(cell) for cell in entry.numbers], float)
    if not (sound := np.abs(vector) < 1e30).all():
        cell = str(entry.numbers[sound.argmin()])
        raise document.fault(
            f"{entry.word!r:.60} has {repr(cell[:60]) if cell else 'a blank'} where a finite "
            "number belongs. Mend it, or get a whole copy of the file.",
            entry.line,
        )
    return vector
