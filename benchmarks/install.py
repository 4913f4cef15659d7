"""How long a new user waits, from empty caches: for the install, and for the first start."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import best_time, header, row

from ctm._util.files import NOTEBOOKS, ROOT

WALKTHROUGH = NOTEBOOKS / "01_grimm_walkthrough.ipynb"
WAYS = {
    "pip": ["-m", "pip", "install", "--quiet", "--editable", ROOT],
    "`make lab`": [ROOT / "tools" / "install.py", "--editable", ROOT],
}


def seconds(folder, *command):
    """Time a command that has no cache of packages but that in `folder`."""
    caches = {"PIP_CACHE_DIR": f"{folder}/pip", "UV_CACHE_DIR": f"{folder}/uv"}
    variables = os.environ | caches | {"PYTHONDONTWRITEBYTECODE": ""}
    return best_time(partial(subprocess.run, command, cwd=folder, env=variables, check=True), 1)[0]


def main():
    steps = ["Install", "Times as fast", "Then loading Jupyter", "Then running notebook 01"]
    header("Install, in seconds", "With", *steps)
    installs = []
    for way, arguments in WAYS.items():
        with TemporaryDirectory() as folder:
            python = Path(folder, "venv", "bin", "python")
            timed = partial(seconds, folder)
            installs.append(timed(sys.executable, "-m", "venv", "venv") + timed(python, *arguments))
            start = timed(python, "-c", "import ctm.cli, jupyterlab.labapp")
            run = timed(python.with_name("jupyter-execute"), WALKTHROUGH)
        row(way, *(f"{n:.1f}" for n in (installs[-1], installs[0] / installs[-1], start, run)))
