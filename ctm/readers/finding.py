"""Find the files to read in folders and archives, and put them in order."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, cast

from ctm._util import PathLike, file_key
from ctm.readers.archives import ARCHIVES, Unpacker
from ctm.readers.documents import Document, TooLarge, check_size, check_total, existing
from ctm.readers.results import is_own_result

MAX_NESTING = 3  # Archives within archives.

_LITTER = re.compile(
    r"\..*|~\$.*|.*~|\#.*\#|(eh)?thumbs(_vista)?\.db|desktop\.ini|icon\r|.*zone\.identifier|.*\.lnk"
    r"|__macosx|__pycache__|\$recycle\.bin|system volume information|lost\+found",
    re.IGNORECASE | re.DOTALL,
)
_PAPERWORK = re.compile(
    r"(?i:[0_]*(readme([-_ .].*)?|read[-_ ]me([-_ ]first)?(\.\w+)*))"
    r"|(?i:licen[cs]e(\.\w+)?|0metadata\.cdc|0types\.txt)"
    r"|(LICEN[CS]E|COPYING|CITATION|CHANGELOG|CONTRIBUTING)([-_.].*)?"
)
_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_NUMBER = re.compile(rf"(\d{{1,99}}|[{''.join(_DIGITS | _UNITS)}]+)")
_GRADES = ["first|one", "second|two", "third|three", "four", "fifth|five", "six"]


@dataclass
class Found:
    """The documents to read, the names of those skipped, and the keys of the `files` on disk."""

    documents: list[Document] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    faults: list[Exception] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


@contextmanager
def find_documents(
    paths: Iterable[Path], encoding: str | None = None, excluded: Iterable[PathLike] = ()
) -> Iterator[Found]:
    """List the files at or under `paths`, each once. Those in archives last until the exit."""
    found, barred, results = Found(), set(map(file_key, excluded)), set()
    files = _files(list(paths), encoding)

    def take(document: Document, depth: int) -> None:
        path = cast(Path, document.content)
        if document.optional and (
            not document.size
            or _PAPERWORK.fullmatch(document.name.rpartition("/")[2])
            or document.name in results
            or (barred and file_key(path) in barred)
        ):
            found.skipped.append(document.name)
        elif document.optional and is_own_result(path):
            found.skipped.append(document.name)
            name = PurePosixPath(document.name)
            results.add(str(name.with_stem(f"{name.stem}_metadata")))  # The Projector's words.
        else:
            found.files += [] if depth else [file_key(path)]
            if document.suffix not in ARCHIVES:
                found.documents.append(document)
            elif depth == MAX_NESTING:
                raise document.fault("the archives are nested too deeply. Unpack this one first.")
            else:
                alone = not (depth or document.optional or len(files) > 1)
                members = unpacker.unpack(document, _is_wanted, alone)
                take_all(sorted(members, key=lambda each: natural_order(each.name)), depth + 1)

    def take_all(documents: list[Document], depth: int) -> None:
        for document in documents:
            try:
                take(document, depth)
            except TooLarge:
                raise
            except (ValueError, OSError) as fault:
                found.faults.append(fault)

    with Unpacker(files) as unpacker:
        take_all(files, 0)
        yield found


def _files(roots: list[Path], encoding: str | None) -> list[Document]:
    """Name each file by its path from the folder that holds all the `roots`."""
    if not roots:
        raise ValueError("The list of files is empty. Name at least one file or folder.")
    whole = [os.path.abspath(root) for root in roots]  # noqa: PTH100
    if len(set(whole)) < len(whole):
        twice = Counter(whole).most_common(1)[0][0]
        raise ValueError(f"{twice} is named twice, and a corpus has each file once. Leave one out.")
    lone_folder = len(roots) == 1 and roots[0].is_dir()
    try:
        base = whole[0] if lone_folder else os.path.commonpath([Path(w).parent for w in whole])
    except ValueError:  # They are on different drives.
        base = ""
    documents: dict[str, Document] = {}
    named, total = set(whole), 0
    for root, place in zip(roots, map(PurePath, whole), strict=True):
        prefix, empty = place.relative_to(base or place.anchor), True
        for file in walk(root) if root.is_dir() else [root]:
            name = "/".join(prefix.parts + file.parts[len(root.parts) :])
            key = os.path.abspath(file)  # noqa: PTH100
            documents[key] = document = Document(name, file, encoding, optional=key not in named)
            total, empty = total + document.size, False
            check_size(document, document.size)
            check_total(root, len(documents), total)
        if empty:
            raise ValueError(f"{root}: the folder has no files to read. Put the texts in it.")
    return list(documents.values())


def walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files under `folder`, without hidden ones, and without going round a link."""
    if (real := folder.resolve()) not in above:
        for entry in sorted(os.scandir(folder), key=lambda each: natural_order(each.name)):
            if _is_wanted(entry.name):
                path = folder / entry.name
                yield from [path] if entry.is_file() else walk(existing(path), (*above, real))


def _is_wanted(name: str) -> bool:
    return not any(map(_LITTER.fullmatch, name.split("/")))


def natural_order(name: str, grades: bool = False) -> list[Any]:
    """Sort grade2 before grade10, and 二年级 before 三年级, folder by folder.

    The names of `grades` go by their numbers alone, which may be English words.
    """
    if grades:
        for number, words in enumerate(_GRADES, 1):
            name = re.sub(words, f" {number} ", name, flags=re.IGNORECASE)
        return [list(map(_value, _NUMBER.findall(name))), name]
    key = []
    for part in name.split("/"):
        pieces = _NUMBER.split(os.path.splitext(part)[0].casefold())  # noqa: PTH122
        key.append(([_value(each) if i % 2 else each for i, each in enumerate(pieces)], part))
    return key


def _value(numeral: str) -> int:
    """Read 21, 二十一 or 二一."""
    total = digits = 0
    for sign in numeral:
        if sign in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[sign], 0
        else:
            digits = 10 * digits + (_DIGITS[sign] if sign in _DIGITS else int(sign))
    return total + digits
