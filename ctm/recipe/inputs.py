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
from ctm.readers.finding import _walk

_READERS = "ctm.read_corpus", "ctm.read_classes", "ctm.load"

Checksums = list[tuple[str, str]]
"""Each file's name, from the folder that was chosen, and its SHA-256."""


def checksums(corpus: Corpus, classes: pd.Series | None = None) -> Checksums:
    """List the files behind `corpus` and `classes`, as they are now."""
    source, read = source_of(classes), set(corpus.origin.files)
    codes = filter(None, [corpus.code, source and source.code])
    found = []
    for root in dict.fromkeys(path for code in codes for path in _paths(code)):
        for file in _walk(root) if root.is_dir() else [existing(root)]:
            if file == root or file_key(file) in read:
                with file.open("rb") as content:
                    digest = file_digest(content, "sha256").hexdigest()
                found.append((file.relative_to(root.parent).as_posix(), digest))
    return found


def check_inputs(recorded: Checksums, corpus: Corpus, classes: pd.Series | None = None) -> None:
    """Refuse inputs that are no longer those `recorded`."""
    if changed := {name for name, _ in set(recorded) ^ set(checksums(corpus, classes))}:
        raise ValueError(
            f"The inputs have changed since the map was made: {some_names(sorted(changed))}. "
            "Put them back as they were, or read them again and make a new map."
        )


def _paths(code: str) -> Iterator[Path]:
    """Yield the paths that `code` reads. A result keeps no path but those in its code."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in _READERS:
            yield from map(Path, as_list(ast.literal_eval(node.args[0])))
            for option in node.keywords:
                if option.arg == "user_dict" and isinstance(option.value, ast.Constant):
                    yield Path(str(option.value.value))
