"""A file or a string to be read, and turning its bytes into text."""

import codecs
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, TextIO

from ctm._util import PathLike, data_table, file_key, protect

MAX_FILE_BYTES = 4_000_000_000
MAX_TOTAL_BYTES = 20_000_000_000
MAX_FILES = 1_000_000
BLOCK = 1 << 20  # Characters read at a time.
SMALL = 1 << 14  # A file of no more bytes is opened only once, however often it is looked at.

EXCEL = (".xlsx", ".xlsm")
KINDS = data_table("other-files")
_BY_EXTENSION = {end: kind for kind, signs in KINDS.items() for end in signs["extensions"].split()}
_STARTS = {kind: re.compile(x["start"].encode()) for kind, x in KINDS.items() if "start" in x}

# The first three are parts of Windows encodings. chardet picks the rare others on little evidence.
_EXCLUDED = ["iso8859-1", "iso8859-9", "shift_jis_2004", "hp-roman8", "mac-latin2"]
_EXCLUDED += [f"iso8859-{n}" for n in (4, 10, 14, 16)]
# Garbled text scores below this, but so does a table of few words. Hence the usual encodings pass.
_UNSURE = 0.035
_USUAL = re.compile(r"cp125[^6]|iso8859-(2|15)|big5|gb|cp9[34]|euc")
_LONE_BYTE = re.compile(rb"(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])")
_MARK = "ctm.mark"  # Decodes a bad byte as a code point that no text has.
codecs.register_error(_MARK, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class TooLarge(ValueError):
    """Input is past a limit, so reading stops at once."""


def check_size(name: object, size: int, limit: int | None = None) -> None:
    """Refuse a file of more than `limit` bytes, or than any file may have."""
    if size > (limit := limit or MAX_FILE_BYTES):
        shown = f"{limit / 1e9:g} GB" if limit >= 1e9 else f"{limit / 1e6:g} MB"
        raise TooLarge(f"{name}: the file is too large (the limit is {shown}). Split it up.")


def check_total(name: object, files: int, size: int) -> None:
    """Refuse more files or bytes than one corpus may have."""
    if files > MAX_FILES or size > MAX_TOTAL_BYTES:
        raise TooLarge(
            f"{name} makes the corpus too large: the limits are {MAX_FILES:,} files and "
            f"{MAX_TOTAL_BYTES / 1e9:g} GB. Read a part of it."
        )


@dataclass
class Document:
    """A file, or a string in memory.

    Its `name` is its path from the folder that was read. Left out, a file's `encoding` is detected
    when first needed. Messages call it by its `place`, if it was unpacked or converted from there.
    It is `optional` if it was found in a folder, and its `facts` are given to its segments.
    """

    name: str
    content: Path | str
    encoding: str | None = None
    place: str | None = None
    optional: bool = False
    facts: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.place or (self.name if isinstance(self.content, str) else str(self.content))

    @cached_property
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
        return io.BytesIO(self._bytes) if self.size <= SMALL else self.content.open("rb")

    @cached_property
    def _bytes(self) -> bytes:
        with open(self.content, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()

    def head(self, size: int = 2048) -> bytes:
        """Give the first bytes."""
        if isinstance(self.content, str):
            return self.content[:size].encode(errors="replace")
        with self.open_bytes() as file:
            return file.read(size)

    def kind(self, trust_extension: bool = True) -> str | None:
        """Name the kind of a file that is no plain text, as data/other-files.toml does."""
        if isinstance(self.content, str) or not self.delimited:
            return None
        head, named = self.head(), _BY_EXTENSION.get(self.suffix)
        begun = [kind for kind, start in _STARTS.items() if start.match(head)]
        if named and "format" in KINDS[named]:  # Many a .doc is really RTF or a web page.
            return next((kind for kind in begun if "format" in KINDS[kind]), named)
        return (named or begun[0]) if begun else named if trust_extension else None

    def check(self, trust_extension: bool = True) -> None:
        """Refuse a file that is empty, too large or no plain text, without reading it all."""
        if isinstance(self.content, str):
            return
        if not self.size:
            raise self.fault("the file is empty. Put the text in it, or leave it out.")
        check_size(self, self.size)
        if kind := self.kind(trust_extension):
            remedy = KINDS[kind].get("remedy", "Save it as plain text or CSV, and read that.")
            raise self.fault(f"this is {kind}, not plain text. {remedy}")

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
        self.encoding = self.encoding or self._detect()
        try:
            return io.TextIOWrapper(self.open_bytes(), self.encoding)
        except LookupError:
            raise self.fault(f"{self.encoding!r} is no known encoding. Try 'utf-8'.") from None

    def _detect(self) -> str:
        import chardet

        guess = chardet.detect(self._sample(), exclude_encodings=_EXCLUDED, compat_names=False)
        if guess["encoding"] is None:
            raise self.fault(
                "this does not look like text. Save its text as plain text (.txt), and read that. "
                "If it is, give encoding=."
            )
        if guess["confidence"] < _UNSURE and not _USUAL.match(guess["encoding"]):
            raise self._undecodable()
        return guess["encoding"]

    def _sample(self) -> bytes:
        """Give the start, and the first parts that are more than ASCII, however late they come.

        chardet rules an encoding out for one stray byte, so it gets little text, without the first
        lone high byte. Reading then meets any stray byte, and names its line.
        """
        with self.open_bytes() as file:
            parts = iter(partial(file.read, 1024), b"")
            sample = file.read(1024) + b"".join(islice((p for p in parts if not p.isascii()), 32))
        spared = _LONE_BYTE.sub(b" ", sample, count=1)
        return sample if spared.isascii() else spared

    def _undecodable(self) -> ValueError:
        """Make an error with the line of the first byte that does not fit."""
        encoding, line = self.encoding or "UTF-8", 1
        problem = (
            f"this is not valid {encoding}. Mend it there, name the right encoding=, or save the "
            "file as UTF-8."
        )
        with (
            suppress(UnicodeError),
            Path(self.content).open(encoding=encoding, errors=_MARK) as file,
        ):
            while text := file.read(BLOCK):
                before, found, _ = text.partition("\udcff")
                line += before.count("\n")
                if found:
                    return self.fault(problem, line)
        return self.fault(problem)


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
