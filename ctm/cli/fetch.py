"""Download every data set ahead of time, so that the notebooks need no network.

With a FOLDER, the files are also copied there to pass around, with your own bnu/ and mcrc/ if you
have them. Those already there are checked, and one that differs is set aside and replaced. Use the
folder on another machine with: ctm lab --data FOLDER
"""

import argparse
import shutil
from hashlib import sha256
from itertools import count, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from ctm._util import replacing
from ctm._util.files import cache_folder
from ctm.datasets.sources import SOURCES, at_hand, is_cut_short, is_pinned, obtain, own


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="where to put copies"
    )


def run(options: argparse.Namespace) -> None:
    """Get each data set, or its fallback, and print its terms."""
    folder = options.folder and options.folder.expanduser()
    if folder and not folder.exists():  # Keep a copyrighted corpus out of any repository around it.
        with replacing(folder / ".gitignore") as ignore:
            ignore.write_text("*\n")
    but = ""
    there = [name for name in SOURCES if folder and (folder / name).exists()]
    for name in there:
        if is_pinned(folder / name) and not at_hand(name):
            _copy(folder / name, cache_folder() / name)
    wanted = [name for name in SOURCES if name in there or "spare" not in SOURCES[name]]
    for title, files in groupby(wanted, _data_set):
        names = list(files)
        try:
            paths = [obtain(name, retry=True) for name in names]
        except OSError:
            if not SOURCES[names[0]].keys() & {"optional", "spare"}:
                raise
            print(f"{title}: out of reach. Try again later.")
            but = ", except those on children's speech" if "optional" in SOURCES[names[0]] else but
            continue
        if paths[0].name != names[0]:
            print(f"{title}: out of reach. The next takes its place.")
            if paths[0].name in wanted:  # It has a turn of its own.
                continue
        for path in paths if folder else []:
            _put(path, folder / path.name)
        state = "ready" if all(map(is_pinned, paths)) else "your own edition, which is not checked"
        print(f"{_data_set(paths[0].name)}: {state}. {SOURCES[paths[0].name]['terms']}.")
    for corpus in filter(None, map(own, ["bnu", "mcrc"])) if folder else []:
        _put_corpus(corpus, folder / corpus.name)
        print(f"Your own {corpus.name}/: ready. Share it only as its license allows.")
    for name in there:
        if is_cut_short(folder / name):
            print(f"{folder / name} is cut short, and will not be used. Try again later.")
    print(f"The notebooks now run with no network{but}.")
    if folder:
        print(f"On another machine: ctm lab --data {folder.resolve().name}")


def _data_set(name: str) -> str:
    return SOURCES[name].get("part_of", SOURCES[name]["title"])


def _put(source: Path, target: Path) -> None:
    """Copy a file into the folder. What differs there may be the user's own, so it is kept."""
    if target.exists():
        if is_pinned(target) or target.read_bytes() == source.read_bytes():
            return
        _set_aside(target)
    _copy(source, target)


def _put_corpus(source: Path, target: Path) -> None:
    """Copy a folder whole or not at all: a file too few or too many would change the corpus."""
    if target.exists() and _contents(source) == _contents(target):
        return
    with TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        draft = shutil.copytree(source, Path(scratch, target.name), copy_function=shutil.copyfile)
        if target.exists():
            _set_aside(target)
        draft.rename(target)


def _contents(folder: Path) -> dict[Path, bytes]:
    files = filter(Path.is_file, folder.rglob("[!.]*"))
    return {path.relative_to(folder): sha256(path.read_bytes()).digest() for path in files}


def _set_aside(target: Path) -> None:
    names = (target.with_name(f"{target.name}.old{number}") for number in count(1))
    aside = target.rename(next(name for name in names if not name.exists()))
    print(f"{target} was damaged, or another edition. It is set aside as {aside.name}.")


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        shutil.copyfile(source, draft)
