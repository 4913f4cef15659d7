"""The files that a corpus and its classes were read from, and their checksums."""

import ast
from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path

import pandas as pd

from ctm._util import as_list, file_key, some_names
from ctm.classes import source_of
from ctm.corpus import Corpus
from ctm.readers.documents import existing
from ctm.readers.finding import walk

Checksums = list[tuple[str, str]]
"""Each file's name, from the folder that was chosen, and its SHA-256."""


def checksums(*loaded: Corpus | pd.Series | None) -> Checksums:
    """List the files behind some corpora or classes, as they are now."""
    found = []
    for each in loaded:
        for name, file in _files(each):
            with file.open("rb") as content:
                found.append((name, file_digest(content, "sha256").hexdigest()))
    return found


def check_inputs(recorded: Checksums, *loaded: Corpus | pd.Series | None) -> None:
    """Refuse inputs that are no longer those `recorded`."""
    if changed := {name for name, _ in set(recorded) ^ set(checksums(*loaded))}:
        raise ValueError(
            f"The inputs have changed since the map was made: {some_names(sorted(changed))}. "
            "Put them back as they were, or read them again and make a new map."
        )


def _files(loaded: Corpus | pd.Series | None) -> Iterator[tuple[str, Path]]:
    if isinstance(loaded, Corpus):
        roots, read = _paths(loaded.code, "ctm.read_corpus", "ctm.load"), set(loaded.origin.files)
    else:
        source = source_of(loaded)
        roots, read = _paths(source.code if source else None, "ctm.read_classes"), set()
    for root in map(existing, roots):
        files = [f for f in walk(root) if file_key(f) in read] if root.is_dir() else [root]
        yield from ((file.relative_to(root.parent).as_posix(), file) for file in files)


def _paths(code: str | None, *functions: str) -> Iterator[str]:
    """Yield the paths that `code` gives to some `functions`. A result keeps them nowhere else."""
    for node in ast.walk(ast.parse(code or "")):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in functions:
            yield from as_list(ast.literal_eval(node.args[0]))
            for option in node.keywords:
                if option.arg == "user_dict" and isinstance(option.value, ast.Constant):
                    yield str(option.value.value)
