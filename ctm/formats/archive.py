"""Save and load results whole: one .npz file of arrays and a JSON header, with no pickle."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import sparse

from ctm._util import PathLike, expect, file_key, frozen, protect, replacing
from ctm.corpus import Corpus, TextOrigin, categorical, frequency_series, loaded_by
from ctm.formats.exports import EXTENSIONS
from ctm.formats.som_pak import read_by, read_som_pak
from ctm.formats.vector_files import read_vectors
from ctm.readers.documents import Document, existing
from ctm.som import Lattice, OccurrenceMap, WordMap
from ctm.vectors import NeighborCounts, VectorOrigin, WordVectors
from ctm.vectors.origin import read_method

VERSION = 2

Result = Corpus | NeighborCounts | WordVectors | WordMap | OccurrenceMap
Parts = dict[str, Any]
"""A result taken apart. Its arrays go into the file as they are, and the rest into the header."""


def save(obj: Result, path: PathLike) -> Path:
    """Keep a corpus, counts, vectors or a map in one file, with the parameters that made it.

    By custom `path` ends in ".npz". If saving fails, a file that was already there stays whole.
    A map of occurrences is saved without its words, since in their order they are the text.
    """
    expect(obj, Result, "a corpus, counts, vectors or a map to save")
    kind = next(name for name, (cls, _, _) in _KINDS.items() if isinstance(obj, cls))
    if Path(path).suffix.lower() in EXTENSIONS:
        raise ValueError(f"{path}: save writes .npz files. For other formats, use ctm.export.")
    parts = _KINDS[kind][1](obj)
    arrays: Parts = {key: part for key, part in parts.items() if isinstance(part, np.ndarray)}
    facts = {key: part for key, part in parts.items() if key not in arrays}
    header = json.dumps({"version": VERSION, "kind": kind, **facts}).encode()
    with replacing(path, result=True) as draft, draft.open("wb") as file:
        np.savez(file, header=np.frombuffer(header, np.uint8), **arrays)
    return Path(path)


def load(path: PathLike, corpus: Corpus | None = None) -> Any:
    """Open what `save` wrote, a SOM_PAK file (.dat or .cod), or any export of vectors.

    Gives a corpus, counts, vectors or a map. A damaged file, or a newer version's, is refused.
    A map of occurrences needs its `corpus` to know words, tags and lines of text again.
    """
    result = _read(existing(path))
    if corpus is None:
        return result
    expect(result, OccurrenceMap, "a map of occurrences, as nothing else is opened with a corpus")
    return result.of(corpus)


def _read(path: Path) -> Any:
    start, suffix = Document(path.name, path).head(3), path.suffix.lower()
    if EXTENSIONS.get(suffix) == "som_pak" and start != b"_H:":  # Emergent's tables are .dat too.
        return read_som_pak(path)
    if suffix in (*EXTENSIONS, ".bin", ".gz") and start != b"PK\x03":
        return read_vectors(path)
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                header = json.loads(archive["header"].tobytes())
                if header["version"] <= VERSION:
                    arrays = {key: frozen(archive[key]) for key in archive.files}
                    result = _KINDS[header["kind"]][2](header | arrays)
                    if isinstance(result, Corpus):
                        protect([file_key(path)])
                        loaded_by(result, f"ctm.load({str(path.absolute())!r})")
                    elif isinstance(result, WordVectors):
                        read_by(result, "load", path)
                    return result
        except Exception as error:  # Damaged bytes raise a dozen kinds in zipfile, numpy and json.
            raise ValueError(
                f"{path} is damaged, or was not written by ctm.save. Save it again; or, if it is "
                "text, use ctm.read_corpus."
            ) from error
    raise ValueError(
        f"{path} is from a newer version (its format is {header['version']}, and this one reads up "
        f"to {VERSION}). Upgrade contextual-som."
    )


def _to_json(value: Any) -> Any:
    """Mark the tuples and dicts in `value`, which JSON would turn into lists and text keys."""
    value = asdict(value) if isinstance(value, TextOrigin) else value
    if isinstance(value, Mapping):
        return {"dict": [[_to_json(key), _to_json(item)] for key, item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": [_to_json(item) for item in value]}
    if isinstance(value, list):
        return [_to_json(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, str | int | float | None):
        raise ValueError(f"The parameter {value!r:.60} cannot be saved. Use text or numbers.")
    return value


def _from_json(value: Any) -> Any:
    match value:
        case {"dict": pairs}:
            return {_from_json(key): _from_json(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(_from_json, items))
        case list():
            return [_from_json(item) for item in value]
    return value


def _require(sound: Any) -> None:
    if not sound:
        raise ValueError("The parts of the file do not fit together.")


def _text(parts: Parts) -> TextOrigin | None:
    if not parts.get("text"):
        return None
    text = TextOrigin(**_from_json(parts["text"]))
    protect(text.files)
    return text


def _table_parts(name: str, table: pd.DataFrame) -> Parts:
    """Keep each column as an array. The header lists their names, and what the codes mean."""
    parts: Parts = {name: []}
    for number, (heading, column) in enumerate(table.items()):
        coded = not is_numeric_dtype(column)
        column = column.astype("category") if coded else column
        parts[name].append([heading, list(map(str, column.cat.categories)) if coded else None])
        parts[f"{name}_{number}"] = (column.cat.codes if coded else column).to_numpy()
    return parts


def _table(name: str, parts: Parts) -> pd.DataFrame:
    arrays = (parts[f"{name}_{number}"] for number in count())
    columns = zip(parts[name], arrays, strict=False)
    return pd.DataFrame({key: _column(array, values) for (key, values), array in columns})


def _column(array: np.ndarray, values: list[str] | None) -> np.ndarray | pd.Categorical:
    _require(values is None or -1 <= array.min() <= array.max() < len(values))
    return array if values is None else categorical(array, values)


def _corpus_parts(corpus: Corpus) -> Parts:
    parts = {"name": corpus.name, "source": _to_json(corpus.source), "codes": corpus.codes}
    parts |= _table_parts("forms", corpus.forms) | _table_parts("segments", corpus.segments)
    return parts | {"text": _to_json(corpus.origin)}


def _corpus(parts: Parts) -> Corpus:
    if parts["version"] == 1:
        codes, forms, segments = _corpus_of_version_1(parts)
    else:
        codes, forms, segments = parts["codes"], _table("forms", parts), _table("segments", parts)
    _require(0 <= codes.min() <= codes.max() < len(forms) and forms["word"].notna().all())
    _require(segments["length"].min() > 0 and codes.shape == (segments["length"].sum(),))
    about = parts["name"], _from_json(parts["source"]), _text(parts) or TextOrigin()
    return Corpus(codes, forms, segments, *about)


def _corpus_of_version_1(parts: Parts) -> tuple[np.ndarray, pd.DataFrame, pd.DataFrame]:
    """Version 1 has a word and perhaps a tag for each token. Their distinct pairs are the forms."""
    names = [name for name in ("token", "tag", "document", "speaker") if f"{name}_codes" in parts]
    stored = {name: _column(parts[f"{name}_codes"], parts[f"{name}_values"]) for name in names}
    segments = {name: stored.pop(name) for name in ("document", "speaker")}
    tokens = pd.DataFrame(stored).rename(columns={"token": "word"})
    pairs = tokens.groupby([*tokens], sort=False, observed=True, dropna=False)
    forms = pairs.head(1).reset_index(drop=True)
    forms = forms.assign(written=categorical(np.full(len(forms), -1), []), glued=False)
    codes = pairs.ngroup().to_numpy(np.int32)
    return codes, forms, pd.DataFrame({"length": parts["lengths"], **segments})


def _counts_parts(counts: NeighborCounts) -> Parts:
    parts = {
        "words": counts.words,
        "contexts": counts.contexts,
        "frequencies": counts.frequencies.to_numpy(),
        "context_frequencies": counts.context_frequencies.to_numpy(),
        "offsets": [int(offset) for offset in counts.matrices],
        "corpus": counts.corpus,
        "parameters": _to_json(counts.parameters),
        "text": _to_json(counts.text),
    }
    square = len(counts.words) == len(counts.contexts)
    for offset, matrix in counts.matrices.items():
        mirrored = square and offset < 0 and -offset in counts.matrices
        if not mirrored or (matrix != counts[-offset].T).nnz:
            rows = sparse.csr_array(matrix)
            parts |= {f"{key}{offset:+}": getattr(rows, key) for key in _CSR}
    return parts


def _counts(parts: Parts) -> NeighborCounts:
    rows = frequency_series(parts["words"], parts["frequencies"])
    columns = frequency_series(parts["contexts"], parts["context_frequencies"])
    stored = {}
    for offset in parts["offsets"]:
        if f"data{offset:+}" in parts:
            arrays = tuple(parts[f"{key}{offset:+}"].copy() for key in _CSR)
            stored[offset] = sparse.csr_array(arrays, shape=(len(rows), len(columns)))
            stored[offset].check_format(full_check=True)
    matrices = {d: stored[d] if d in stored else stored[-d].T for d in parts["offsets"]}
    about = parts["corpus"], _from_json(parts["parameters"]), _text(parts)
    return NeighborCounts(rows, columns, matrices, *about)


def _vectors_parts(vectors: WordVectors) -> Parts:
    return {
        "words": vectors.words,
        "matrix": vectors.matrix,
        "frequencies": vectors.frequencies.to_numpy(),
        "corpus": vectors.corpus,
        "parameters": _to_json(vectors.parameters),
        "dropped": vectors.dropped,
        **_origin_parts(vectors.origin),
    }


def _origin_parts(origin: VectorOrigin) -> Parts:
    apart = {"method": None, "text": None}  # The method is read from the parameters.
    return {"origin": vars(origin) | apart, "text": _to_json(origin.text)}


def _origin(parts: Parts) -> VectorOrigin:
    known = {"method": read_method(_from_json(parts["parameters"])), "text": _text(parts)}
    return VectorOrigin(**parts.get("origin", {"space": ""}) | known)


def _vectors(parts: Parts) -> WordVectors:
    about = parts["corpus"], _from_json(parts["parameters"]), parts["dropped"], _origin(parts)
    return WordVectors(parts["words"], parts["matrix"], parts["frequencies"], *about)


def _map_parts(som: WordMap) -> Parts:
    return _vectors_parts(som.vectors) | {
        "codebook": som.codebook,
        "lattice": som.lattice.kind,
        "winners": som.winners,
        "training": _to_json(som.parameters),
        "changes": _to_json(som.changes),
    }


def _map(parts: Parts) -> WordMap:
    vectors, codebook, winners = _vectors(parts), parts["codebook"], parts["winners"]
    rows, cols, dims = codebook.shape
    _require((len(winners), dims) == vectors.matrix.shape and np.isfinite(codebook).all())
    _require(winners.min() >= 0 and winners.max() < rows * cols)
    history = _from_json(parts["training"]), _from_json(parts["changes"])
    return WordMap(vectors, codebook, Lattice(rows, cols, parts["lattice"]), winners, *history)


def _occurrences_parts(som: OccurrenceMap) -> Parts:
    assert som.origin.method
    plain = ["places", "winners", "codebook", "corpus", "checksum"]
    return {name: getattr(som, name) for name in plain} | {
        "parameters": _to_json(som.origin.method.parameters()),
        "making": _to_json(som.parameters),
        **_origin_parts(som.origin),
    }


def _occurrences(parts: Parts) -> OccurrenceMap:
    places, winners, codebook = parts["places"], parts["winners"], parts["codebook"]
    lattice, making = Lattice(*codebook.shape[:2]), _from_json(parts["making"])
    _require(places.shape == winners.shape and 0 <= winners.min() <= winners.max() < lattice.size)
    _require(places[0] >= 0 and (np.diff(places, append=making["tokens"]) > 0).all())
    about = parts["corpus"], making, _origin(parts), parts["checksum"]
    return OccurrenceMap(places, winners, codebook, lattice, *about)


_CSR = ("data", "indices", "indptr")
_KINDS: dict[str, tuple[type, Callable[[Any], Parts], Callable[[Parts], Result]]] = {
    "corpus": (Corpus, _corpus_parts, _corpus),
    "counts": (NeighborCounts, _counts_parts, _counts),
    "vectors": (WordVectors, _vectors_parts, _vectors),
    "map": (WordMap, _map_parts, _map),
    "occurrences": (OccurrenceMap, _occurrences_parts, _occurrences),
}
