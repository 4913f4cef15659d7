"""Find the files to read, and turn their bytes into text."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, TextIO

from ctm._util import PathLike, data_table, file_key, protect
from ctm.readers.results import is_own_result

MAX_FILE_BYTES = 4_000_000_000
MAX_TOTAL_BYTES = 20_000_000_000
MAX_FILES = 1_000_000
BLOCK = 1 << 20  # Characters read at a time.

EXCEL = (".xlsx", ".xlsm")

_LITTER = re.compile(
    r"\..*|~\$.*|.*~|\#.*\#|(eh)?thumbs(_vista)?\.db|desktop\.ini|icon\r|.*zone\.identifier|.*\.lnk"
    r"|__macosx|__pycache__|\$recycle\.bin|system volume information|lost\+found",
    re.IGNORECASE | re.DOTALL,
)
_AS_TEXT = "Save its text as plain text (.txt), and read that."
_FOREIGN = data_table("other-files")


@dataclass
class Document:
    """A file, or a string in memory.

    Its `name` is its path from the folder that was read. Left out, a file's `encoding` is detected
    when first needed.
    """

    name: str
    content: Path | str
    encoding: str | None = None

    def __str__(self) -> str:
        return self.name if isinstance(self.content, str) else str(self.content)

    @property
    def suffix(self) -> str:
        """The extension, in lower case."""
        return "" if isinstance(self.content, str) else self.content.suffix.lower()

    @property
    def delimited(self) -> bool:
        """Whether a table in this document would be text, and not an Excel workbook."""
        return self.suffix not in EXCEL

    @cached_property
    def size(self) -> int:
        """The length in bytes, or for a string in characters."""
        return len(self.content) if isinstance(self.content, str) else self.content.stat().st_size

    def fault(self, problem: str, line: int | None = None) -> ValueError:
        """Make an error that names this document."""
        return ValueError(f"{self}, line {line}: {problem}" if line else f"{self}: {problem}")

    def open_bytes(self) -> IO[bytes]:
        """Open a binary stream that can seek."""
        if isinstance(self.content, str):
            return io.BytesIO(self.content.encode(errors="replace"))
        return self.content.open("rb")

    def head(self, size: int = 2048) -> bytes:
        """Give the first bytes."""
        if isinstance(self.content, str):
            return self.content[:size].encode(errors="replace")
        with self.content.open("rb") as file:
            return file.read(size)

    def check(self, trust_extension: bool = True) -> None:
        """Refuse a file that is empty, too large or no plain text, without reading it all."""
        if isinstance(self.content, str):
            return
        if not self.size:
            raise self.fault("the file is empty. Put the text in it, or leave it out.")
        if self.size > MAX_FILE_BYTES:
            limit = f"the limit is {MAX_FILE_BYTES / 1e9:g} GB"
            raise self.fault(f"the file is too large ({limit}). Split it into several.")
        if not self.delimited:
            return
        head, suffix = self.head(), self.suffix if trust_extension else ""
        named = [kind for kind, signs in _FOREIGN.items() if suffix in signs["extensions"].split()]
        starts = {kind: signs["start"] for kind, signs in _FOREIGN.items() if "start" in signs}
        for kind in named or [k for k, start in starts.items() if re.match(start.encode(), head)]:
            raise self.fault(f"this is {kind}, not plain text. {_FOREIGN[kind]['remedy']}")

    def blocks(self, report: Callable[[int], None] = lambda done: None) -> Iterator[str]:
        """Yield the text in pieces, with \\n for every line end, and `report` the size read.

        A piece ends with a line, or in a very long line with a word or a Chinese sentence.
        """
        with self._open() as stream:
            try:
                text, done = stream.read(BLOCK).removeprefix("\ufeff"), 0
                while more := stream.read(BLOCK):
                    ends = (text.rfind(end) + 1 for end in "\n \t。，")
                    cut = next(filter(None, ends), len(text))
                    yield text[:cut]
                    text, done = text[cut:] + more, done + cut
                    report(stream.buffer.tell() if isinstance(self.content, Path) else done)
                yield text
            except UnicodeError:
                raise self._undecodable() from None

    def lines(self, report: Callable[[int], None] = lambda done: None) -> Iterator[str]:
        """Yield each line, with its end."""
        unfinished: list[str] = []
        for block in self.blocks(report):
            *whole, rest = block.split("\n")
            for line in whole:
                yield "".join([*unfinished, line, "\n"]) if unfinished else line + "\n"
                unfinished = []
            if rest:
                unfinished.append(rest)
        if unfinished:
            yield "".join(unfinished)

    def _open(self) -> TextIO:
        if isinstance(self.content, str):
            return io.StringIO(self.content, newline=None)
        if self.encoding is None:
            import chardet

            data = self.content.read_bytes()
            self.encoding = chardet.detect(data, max_bytes=len(data))["encoding"]
        if self.encoding is None:
            raise self.fault(f"this does not look like text. {_AS_TEXT} If it is, give encoding=.")
        try:
            return self.content.open(encoding=self.encoding)
        except LookupError:
            raise self.fault(f"{self.encoding!r} is no known encoding. Try 'utf-8'.") from None

    def _undecodable(self) -> ValueError:
        data, encoding, line = Path(self.content).read_bytes(), str(self.encoding), None
        try:
            data.decode(encoding)
        except UnicodeDecodeError as error:
            line = len(re.findall(r"\r\n?|\n", data[: error.start].decode(encoding, "replace"))) + 1
        problem = f"this is not valid {encoding}. Name the right encoding=, or save it as UTF-8."
        return self.fault(problem, line)


def open_document(path: PathLike, encoding: str | None = None) -> Document:
    """Make a document of one file, which no result may then replace."""
    path = existing(path)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file in it.")
    document = Document(path.name, path, encoding)
    document.check()
    protect([file_key(path)])
    return document


def existing(path: PathLike) -> Path:
    """Return `path`, if there is a file or folder there."""
    if not isinstance(path, str | os.PathLike) or not str(path).strip():
        raise ValueError(f"Expected the path of a file or folder, not {path!r:.60}.")
    # A path pasted from a file manager may come in quotes.
    for found in (Path(path).expanduser(), Path(str(path).strip().strip("\"'")).expanduser()):
        if os.path.isfile(found) or os.path.isdir(found):  # noqa: PTH112, PTH113
            return found
    raise FileNotFoundError(
        f"{path!s:.300}: no such file or folder. Check the spelling, or give the whole path."
    )


def find_documents(
    paths: Iterable[PathLike], encoding: str | None = None, excluded: Iterable[PathLike] = ()
) -> tuple[list[Document], list[str]]:
    """List the files at or under `paths`, each once, and name those that are skipped."""
    roots = [existing(path) for path in paths]
    if not roots:
        raise ValueError("The list of files is empty. Name at least one file or folder.")
    whole = [os.path.abspath(root) for root in roots]  # noqa: PTH100
    if len(set(whole)) < len(whole):
        twice = max(whole, key=whole.count)
        raise ValueError(f"{twice} is named twice, and a corpus has each file once. Leave one out.")
    lone_folder = len(roots) == 1 and roots[0].is_dir()
    try:
        base = whole[0] if lone_folder else os.path.commonpath([Path(w).parent for w in whole])
    except ValueError:  # They are on different drives.
        base = ""
    documents: dict[str, Document] = {}
    total, skipped, barred = 0, [], set(map(file_key, excluded))
    for root, place in zip(roots, map(PurePath, whole), strict=True):
        prefix, empty = place.relative_to(base or place.anchor), True
        for file in _walk(root) if root.is_dir() else [root]:
            document = Document((prefix / file.relative_to(root)).as_posix(), file, encoding)
            if file != root and (is_own_result(file) or (barred and file_key(file) in barred)):
                skipped.append(document.name)
                continue
            documents[os.path.abspath(file)] = document  # noqa: PTH100
            total, empty = total + document.size, False
            if len(documents) > MAX_FILES or total > MAX_TOTAL_BYTES:
                raise ValueError(
                    f"{root} is too large: the limits are {MAX_FILES:,} files and "
                    f"{MAX_TOTAL_BYTES / 1e9:g} GB. Read a part of it."
                )
        if empty:
            raise ValueError(f"{root}: the folder has no files to read. Put the texts in it.")
    return list(documents.values()), skipped


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Yield the files under `folder`, without hidden ones, and without going round a link."""
    if (real := folder.resolve()) not in above:
        for path in sorted(folder.iterdir(), key=_natural):
            if not _LITTER.fullmatch(path.name):
                yield from _walk(path, (*above, real)) if path.is_dir() else [existing(path)]


def _natural(path: Path) -> tuple[list[str | int], str]:
    """Sort grade2 before grade10."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], path.name
