"""Keep a working folder's copies of the notebooks and the manual fresh, and lose no one's work."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import strftime
from typing import Any, NamedTuple

from ctm._util import replacing
from ctm._util.files import DATA, DOCS, NOTEBOOKS

WALKTHROUGH = "01_grimm_walkthrough.ipynb"
BLANK = "# Your answer:"
RECORD = ".handed-out.json"  # In a working folder: whom it is for, and what it was given.
UNRECORDED = DATA / "handed-out-0.1.0.txt"  # That version left no record in the folder.

COPIED = "Copied"
REFRESHED = "Refreshed"
SET_ASIDE = "Refreshed, with your run of it moved into 'earlier'"
EDITED = "Kept, with your edits"
OUTDATED = "Kept, with your edits (rename yours to get the newer version too)"


class Checksums(NamedTuple):
    """Of a file. Running a notebook changes the first, and only editing it changes the second."""

    whole: str
    text: str

    @classmethod
    def of(cls, content: bytes) -> "Checksums":
        """Sum up a notebook, or any other file, which is then all text."""
        text = content
        with suppress(ValueError, LookupError, TypeError):
            cells = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
            text = json.dumps(list(filter(None, cells))).encode()  # Shift + Enter adds empty cells.
        return cls(*(sha256(each).hexdigest()[:16] for each in (content, text)))


def read_record(folder: Path) -> dict[str, Any] | None:
    """Give the record of a working folder, or None for any other folder."""
    with suppress(OSError, ValueError):
        return json.loads((folder / RECORD).read_bytes())
    if (folder / WALKTHROUGH).is_file() and (folder / "docs").is_dir():
        notebooks = folder.glob("[0-9][0-9]_*.ipynb")
        return {"student": any(BLANK.encode() in path.read_bytes() for path in notebooks)}
    return None


def hand_out(folder: Path, student: bool) -> dict[str, list[str]]:
    """Copy what `folder` lacks, and refresh what is unedited. Give the files by what was done."""
    folder = folder.resolve()
    if folder in (NOTEBOOKS, DOCS, DOCS.parent):
        raise ValueError(f"{folder} holds the originals. Name another folder for the copies.")
    record = read_record(folder) or {"student": student}
    if student and not record["student"]:
        raise ValueError(f"{folder} has solutions in it. Name another folder for student copies.")
    given, done = record.setdefault("files", {}), defaultdict(list)
    unrecorded = UNRECORDED.read_text(encoding="utf-8").split()
    for name, content in _originals(record["student"]):
        path, new = folder / name, Checksums.of(content)
        known = given.get(name, unrecorded)
        if path.resolve() != path:  # The user's own link, to a file that is not ours to replace.
            continue
        action = COPIED
        if path.exists():
            found = Checksums.of(path.read_bytes())
            if found.text != new.text and found.text not in known:
                done[EDITED if new.text in known else OUTDATED].append(name)
                continue
            if new.whole in (found.whole, *known):
                given[name] = list(new)
                continue
            action = REFRESHED if found.whole in known else SET_ASIDE
        if action == SET_ASIDE:
            _write(folder / "earlier" / strftime(f"%Y-%m-%d_%H%M%S_{name}"), path.read_bytes())
        _write(path, content)
        given[name] = list(new)
        done[action].append(name)
    if record != read_record(folder):
        _write(folder / RECORD, json.dumps(record).encode())
    return done


def _originals(student: bool) -> Iterator[tuple[str, bytes]]:
    """Give each file with its links mended: in a working folder, the notebooks are at the top."""
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        content = path.read_bytes().replace(b"](../docs/", b"](docs/")
        yield path.name, _without_solutions(content) if student else content
    for path in sorted(filter(Path.is_file, DOCS.rglob("*"))):
        name = path.relative_to(DOCS.parent).as_posix()
        if "/." not in name:
            yield name, path.read_bytes().replace(b"](../notebooks/", b"](../")


def _without_solutions(content: bytes) -> bytes:
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if "solution" in cell["metadata"].get("tags", []):
            cell.update(source=[f"{BLANK}\n"], outputs=[], execution_count=None, metadata={})
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
