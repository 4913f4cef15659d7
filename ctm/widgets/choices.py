"""What a reader has chosen in a form, and the folder that keeps it and the uploads."""

import json
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from ctm._util import PathLike, replacing

_FILE = ".choices.json"  # Hidden, so that it is never read as a text.


@dataclass
class Choices:
    """The `paths` of the texts, the arguments for `reading` them, and the rest of the form."""

    paths: list[str] = field(default_factory=list)
    reading: dict[str, Any] = field(default_factory=dict)
    values: dict[str, list[Any]] = field(default_factory=dict)  # Those to keep, by column.
    ranges: dict[str, list[int]] = field(default_factory=dict)
    lexicon: str = ""
    class_file: str | None = None
    class_column: str | None = None


class Store:
    """One form's folder. It is made when there is first something to keep."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self) -> Choices:
        """Give the choices of the last sitting."""
        try:
            return Choices(**json.loads((self.folder / _FILE).read_bytes()))
        except FileNotFoundError:
            return Choices()

    def save(self, choices: Choices) -> None:
        """Keep `choices` for the next sitting."""
        self._write(self.folder / _FILE, json.dumps(asdict(choices), indent=1).encode())

    def keep(self, name: str, content: bytes) -> Path:
        """Keep an upload under its own name: in a numbered folder, if another file has that."""
        path = self.folder / PureWindowsPath(name).name
        numbers = count(2)
        while path.exists():
            if path.is_file() and path.read_bytes() == content:
                return path
            path = self.folder / str(next(numbers)) / path.name
        self._write(path, content)
        return path

    def _write(self, path: Path, content: bytes) -> None:
        # The folder keeps itself out of any git repository that it lies in.
        for file, filling in [(self.folder / ".gitignore", b"*\n"), (path, content)]:
            with replacing(file) as draft:
                draft.write_bytes(filling)


def as_kept(path: PathLike) -> str:
    """Write a path from the notebook's folder if it lies there, so that the two can move."""
    whole = Path(path).expanduser().absolute()
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)
