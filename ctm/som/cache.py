"""Keep trained maps on disk, under a key that changes whenever the map would."""

import hashlib
from ast import literal_eval
from contextlib import suppress
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ctm._util import __version__, paths
from ctm._util.files import replacing
from ctm.som import Lattice, WordMap, train_map
from ctm.vectors.wordvectors import WordVectors

KEEP = 40  # The maps used most lately.


def cached_map(vectors: WordVectors, *args: Any, **options: Any) -> WordMap:
    """Do what `train_map` does, but open the result from the cache if it has been made before.

    The key covers every number of the vectors (and so the corpus and the settings behind them),
    every training option, and the version and source of the training code. A map is never stale.
    The cache holds no words or text.
    """
    call = signature(train_map).bind(vectors, *args, **options)
    call.apply_defaults()
    key = hashlib.sha256(_training_code())
    for name, value in call.arguments.items():
        value = value.matrix if isinstance(value, WordVectors) else value
        if name != "progress":
            array = np.ascontiguousarray("None" if value is None else value)
            key.update(f"{name} {array.dtype} {array.shape}".encode())
            key.update(repr(value).encode() if array.dtype == object else array.data)
    path = paths.cache_folder() / "maps" / f"{key.hexdigest()[:32]}.npz"

    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), path.open("rb") as file:
        saved = np.load(file)
        parameters = literal_eval(saved["parameters"].item())
        (rows, cols), kind = parameters["shape"], parameters["lattice"]
        lattice = Lattice(rows, cols, kind)
        changes = tuple(saved["changes"].tolist())
        som = WordMap(vectors, saved["codebook"], lattice, saved["winners"], parameters, changes)
        path.touch()
        return som

    som = train_map(vectors, *args, **options)
    with suppress(OSError):  # A full or read-only disk only makes the next run slower.
        with replacing(path) as draft:
            arrays = {name: getattr(som, name) for name in ("codebook", "winners", "changes")}
            np.savez(draft, parameters=repr(som.parameters), **arrays)
        for old in sorted(path.parent.glob("[!.]*.npz"), key=lambda p: -p.stat().st_mtime)[KEEP:]:
            old.unlink()
    return som


@cache
def _training_code() -> bytes:
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return b"".join([__version__.encode(), *map(Path.read_bytes, files)])
