"""Keep trained maps on disk, under a key that changes whenever the map would."""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from functools import cache
from inspect import signature
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from ctm._util import __version__, replacing
from ctm._util.files import cache_folder
from ctm.som.lattice import Lattice
from ctm.som.training import train_map
from ctm.som.wordmap import WordMap
from ctm.vectors import WordVectors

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
    path = cache_folder() / "maps" / f"{key.hexdigest()[:32]}.npz"

    def sealed(content: bytes) -> bytes:
        """Append a checksum, which no damaged file and no other map's entry can match."""
        return content + hashlib.sha256(key.digest() + content).digest()

    entry = b""
    with suppress(OSError):
        entry = path.read_bytes()
        os.utime(path)  # Marks it as used lately, unless it is read-only.
    if entry == sealed(content := entry[:-32]):
        saved = np.load(BytesIO(content))
        listed = json.loads(saved["parameters"].item())
        parameters: dict = {k: tuple(v) if isinstance(v, list) else v for k, v in listed.items()}
        codebook, changes = saved["codebook"], tuple(saved["changes"].tolist())
        lattice = Lattice(codebook.shape[0], codebook.shape[1], parameters["lattice"])
        return WordMap(vectors, codebook, lattice, saved["winners"], parameters, changes)

    som, packed = train_map(vectors, *args, **options), BytesIO()
    arrays = {name: getattr(som, name) for name in ("codebook", "winners", "changes")}
    np.savez(packed, parameters=json.dumps(som.parameters), **arrays)
    with suppress(OSError):  # A full or read-only disk only makes the next run slower.
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(sealed(packed.getvalue()))
        for old in sorted(path.parent.glob("[!.]*.npz"), key=lambda p: -p.stat().st_mtime)[KEEP:]:
            old.unlink()
    return som


@cache
def _training_code() -> bytes:
    files = sorted(Path(__file__).parent.rglob("*.py"))
    return b"".join([__version__.encode(), *map(Path.read_bytes, files)])
