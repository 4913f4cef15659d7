"""Where our own files are, and writing one whole or not at all, never over an input."""

import os
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]

IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()
ROOT = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE
DATA = ROOT / "data"
DOCS = ROOT / "docs"
NOTEBOOKS = ROOT / "notebooks"
PathLike = str | os.PathLike[str]
SIGNATURE = b"Made with contextual-som"  # Within the last 64 bytes of every saved figure.

_inputs: set[str] = set()  # The keys of the files that this process must not replace.
_results: dict[str, int] = {}  # When it last wrote each result, which it may write again.


def data_table(name: str) -> dict[str, Any]:
    """Read one of the TOML files in data/."""
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def package_text(*names: str) -> str:
    """Join some of the package's scripts or styles, named as in "plot/page.js"."""
    return "\n".join((_PACKAGE / name).read_text(encoding="utf-8") for name in names)


def cache_folder() -> Path:
    """Name the folder for downloads and trained maps: `CTM_CACHE`, else the user's cache."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("CTM_CACHE") or user_cache_path("contextual-som")).expanduser()


def file_key(path: PathLike) -> str:
    """Identify a file, through any links, without giving its path away."""
    real = os.path.realpath(Path(path).expanduser()).casefold()  # Some systems ignore case.
    return sha256(os.fsencode(real)).hexdigest()[:16]


def protect(keys: Iterable[str]) -> None:
    """Keep the files with these keys from being replaced."""
    _inputs.update(keys)


def check_not_input(path: PathLike) -> None:
    """Refuse a path that leads to a protected file."""
    key, file = file_key(path), Path(path).expanduser()
    if key in _inputs and file.exists() and _results.get(key) != file.stat().st_mtime_ns:
        raise ValueError(f"{path} is among the inputs. Write the results somewhere else.")


@contextmanager
def replacing(path: PathLike, result: bool = False) -> Iterator[Path]:
    """Yield a temporary path to write to, which takes the place of `path` if all goes well.

    The temporary file has the same extension. Missing folders are made. A `result` that is read
    back as an input can still be written again, until someone else changes it.
    """
    check_not_input(path)
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Add a name for the file.")
    draft = target.with_name(f".{token_hex(8)}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
        _results[file_key(target)] = target.stat().st_mtime_ns if result else -1
    except OSError as error:
        # The system's message would name the temporary file.
        if error.errno and str(error.filename) in map(str, (draft, target.parent)):
            raise type(error)(
                f"Cannot write {path}: {error.strerror}. Close it if another program has it open, "
                "or choose another place."
            ) from error
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
