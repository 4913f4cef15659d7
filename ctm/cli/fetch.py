"""Download every data set ahead of time, so that the notebooks need no network.

With a FOLDER, the files are also copied there, to pass around. Use it on another machine with:
ctm lab --data FOLDER
"""

import argparse
import shutil
from pathlib import Path

from ctm._util import replacing
from ctm.datasets.sources import SOURCES, obtain


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="where to put copies"
    )


def run(options: argparse.Namespace) -> None:
    """Get each file, or its fallback, and print its terms."""
    wanted = [name for name in SOURCES if "spare" not in SOURCES[name]]
    for name in wanted:
        path = obtain(name, retry=True)
        if path.name != name:
            print(f"{SOURCES[name]['title']}: out of reach. The next takes its place.")
            if path.name in wanted:  # It has a turn of its own.
                continue
        print(f"{SOURCES[path.name]['title']}: ready. {SOURCES[path.name]['terms']}.")
        if options.folder and not (options.folder / path.name).exists():
            with replacing(options.folder / path.name) as copy:
                shutil.copyfile(path, copy)
    print("The notebooks now run with no network.")
    if options.folder:
        print(f"On another machine: ctm lab --data {options.folder.resolve().name}")
