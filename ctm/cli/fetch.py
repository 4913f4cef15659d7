"""Download every data set ahead of time, so that the notebooks need no network.

With a FOLDER, the files are also copied there, to pass around. Use it on another machine with:
ctm lab --data FOLDER
"""

import argparse
import shutil
from pathlib import Path

from ctm._util.files import replacing
from ctm.datasets.sources import SOURCES, obtain

# What takes the place of a file whose one source is out of reach.
FALLBACKS = {"2591.txt": "grimm-tales.tab", "cft.zip": "199801.txt"}


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="where to put copies"
    )


def run(options: argparse.Namespace) -> None:
    """Get each file, or its fallback, and print its terms."""
    for name in SOURCES:
        if name == "grimm-tales.tab":
            continue
        try:
            path = obtain(name)
        except OSError:
            if name not in FALLBACKS:
                raise
            path = obtain(FALLBACKS[name])
            print(f"{SOURCES[name]['title']}: out of reach. The next takes its place.")
            if name == "cft.zip":  # Its fallback has a turn of its own.
                continue
        print(f"{SOURCES[path.name]['title']}: ready. {SOURCES[path.name]['terms']}.")
        if options.folder and not (options.folder / path.name).exists():
            with replacing(options.folder / path.name) as copy:
                shutil.copyfile(path, copy)
    print("The notebooks now run with no network.")
    if options.folder:
        print(f"On another machine: ctm lab --data {options.folder.resolve().name}")
