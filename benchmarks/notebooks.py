"""How long each notebook takes from a fresh kernel, with the data at hand and no cached map."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from common import best_time, header, row
from nbclient import NotebookClient

from ctm._util.files import NOTEBOOKS, cache_folder

PEAK = 'print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])'


def main():
    header("Notebooks", "Notebook", "Seconds", "Peak memory")
    notebooks = sorted(NOTEBOOKS.glob("*.ipynb"))
    with TemporaryDirectory() as folder:
        cache = Path(folder, "cache")
        shutil.copytree(cache_folder(), cache, ignore=shutil.ignore_patterns("maps"))
        for path, again in [*((path, "") for path in notebooks), (notebooks[4], ", again")]:
            notebook = nbformat.read(path, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
            client = NotebookClient(notebook, store_widget_state=False)
            where = {"cwd": folder, "env": os.environ | {"CTM_CACHE": str(cache)}}
            seconds, _ = best_time(lambda client=client, where=where: client.execute(**where), 1)
            peak = int(notebook.cells[-1].outputs[0].text) * 1024
            row(path.stem + again, f"{seconds:.0f}", f"{peak / 1e9:.1f} GB")
