"""Unpack .zip and .gz files into a private folder, within the limits on size."""

import errno
import gzip
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ctm.readers.documents import BLOCK, Document, check_size, check_total

ARCHIVES = (".zip", ".gz")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # Flags of a zip's member.
_NAME_ENCODINGS = ["utf-8", "gb18030", "big5", "cp932", "cp949", "cp866", "cp850", "cp852"]


class Unpacker(ExitStack):
    """Counts what it unpacks on top of the `files` on disk, and removes it all at the exit."""

    def __init__(self, files: list[Document]) -> None:
        super().__init__()
        self.count, self.total, self.written = len(files), sum(file.size for file in files), 0

    @cached_property
    def _folder(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="ctm-")))

    def unpack(
        self, archive: Document, wanted: Callable[[str], bool], alone: bool
    ) -> list[Document]:
        """Give the files with `wanted` names. A zip that is not read `alone` is their folder."""
        self.count, self.total = self.count - 1, self.total - archive.size
        if archive.suffix == ".gz":
            with _undamaged(archive), gzip.open(archive.content) as stream:
                while stream.read(BLOCK):  # The size that a .gz states is not to be trusted.
                    check_size(f"{archive}, unpacked", stream.tell())
                    check_total(archive, self.count, self.total + stream.tell())
                self._admit(archive, [stream.tell()])
                stream.seek(0)
                name = archive.name[: -len(".gz")]
                file = self._write(stream, name)
            return [Document(name, file, archive.encoding, str(archive), archive.optional)]
        with open_zip(archive) as zipped:
            members = [(name, info) for name, info in _named(zipped.infolist()) if wanted(name)]
            self._admit(archive, [info.file_size for _, info in members])
            documents = []
            for name, info in members:
                with zipped.open(info) as member:  # This gives no more than the stated size.
                    file, place = self._write(member, name), f"{archive}/{name}"
                name = name if alone else f"{archive.name}/{name}"
                documents.append(Document(name, file, archive.encoding, place, optional=True))
        return documents

    def _admit(self, archive: Document, sizes: list[int]) -> None:
        check_size(f"{archive}, unpacked", max(sizes, default=0))
        self.count, self.total = self.count + len(sizes), self.total + sum(sizes)
        check_total(archive, self.count, self.total)

    def _write(self, stream: IO[bytes] | gzip.GzipFile, name: str) -> Path:
        """Copy to a numbered file, so that no name in an archive decides where anything lands."""
        self.written += 1
        suffix = re.search(r"\.[A-Za-z0-9]{1,20}\Z|\Z", name)
        path = self._folder / f"{self.written}{suffix[0] if suffix else ''}"
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file, BLOCK)
        return path


@contextmanager
def open_zip(archive: Document) -> Iterator[ZipFile]:
    """Open a zip whose members can all be unpacked, a little at a time."""
    with _undamaged(archive), ZipFile(archive.content) as zipped:
        for member in zipped.infolist():
            if member.flag_bits & _ENCRYPTED:
                raise archive.fault("this is locked with a password. Unpack it first.")
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise archive.fault("this is packed by an unusual method. Unpack it first.")
        yield zipped


@contextmanager
def _undamaged(archive: Document) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, OSError, EOFError, zlib.error, UnicodeError, NotImplementedError) as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise OSError(f"{archive}: {error}. Unpack it yourself, and read that.") from None
        raise archive.fault(
            f"this is damaged, or not really a {archive.suffix} file. Fetch or save it again."
        ) from None


def _named(members: list[ZipInfo]) -> Iterator[tuple[str, ZipInfo]]:
    """Yield each file with its path. Old zips have names in their maker's own encoding."""
    import chardet

    raw = {m: m.orig_filename.encode("cp437") for m in members if not m.flag_bits & _UTF8_NAME}
    words = {word for name in raw.values() for word in re.split(rb"[\0-?]", name)}
    sample = b" ".join(sorted(word for word in words if not word.isascii())) + b" "
    guess = chardet.detect(sample, include_encodings=_NAME_ENCODINGS, no_match_encoding="cp850")
    for member in members:
        name = member.filename
        if member in raw:
            name = raw[member].decode(guess["encoding"] or "cp850", "replace")
        *folders, file = re.split(r"[/\\]", name)
        if file:
            yield "/".join([*(each for each in folders if each.strip(".")), file]), member
