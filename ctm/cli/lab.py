"""Open the notebooks in JupyterLab.

The notebooks are copied into a working folder, never over a file that is already there. Jupyter
keeps its token and listens on this machine only. Other arguments, such as --port=9000 or
--no-browser, are passed on to it.
"""

import argparse
import json
import os
import shutil
from pathlib import Path

from ctm._util import replacing
from ctm._util.files import DOCS, IN_CHECKOUT, NOTEBOOKS, ROOT

WALKTHROUGH = "01_grimm_walkthrough.ipynb"


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    add = parser.add_argument
    add("--student", action="store_true", help="hand out copies without the solutions")
    add("--dir", type=Path, help="the working folder (default: ctm-notebooks or ctm-student, here)")
    add("--data", type=Path, help="a folder of data sets, such as one made by 'ctm fetch FOLDER'")
    add("--copy-only", action="store_true", help="make the copies, and do not start Jupyter")


def run(options: argparse.Namespace) -> None:
    """Copy the notebooks where needed, and start Jupyter on the walkthrough."""
    if options.data:
        if not options.data.is_dir():
            raise OSError(f"{options.data} is not a folder. Make one with: ctm fetch FOLDER")
        os.environ["CTM_DATA"] = str(options.data.resolve())
    elif named := os.environ.get("CTM_DATA"):
        os.environ["CTM_DATA"] = str(Path(named).expanduser().resolve())  # Kernels start elsewhere.
    in_place = IN_CHECKOUT and Path.cwd().is_relative_to(ROOT)
    if in_place and not (options.student or options.dir or options.copy_only):
        folder, first = ROOT, f"notebooks/{WALKTHROUGH}"
    else:
        folder = options.dir or Path("ctm-student" if options.student else "ctm-notebooks")
        first = WALKTHROUGH
        copied, kept = copy_notebooks(folder, options.student)
        print(f"Notebooks in {folder}: {copied} copied, {kept} already there and left as they are.")
    if not options.copy_only:
        from jupyterlab.labapp import main

        main(argv=jupyter_arguments(folder, first, options.others))


def copy_notebooks(folder: Path, student: bool = False) -> tuple[int, int]:
    """Copy the notebooks that `folder` lacks. Return how many were copied, and how many kept."""
    notebooks = sorted(NOTEBOOKS.glob("*.ipynb"))
    missing = [path for path in notebooks if not os.path.lexists(folder / path.name)]
    for path in missing:
        text = path.read_text(encoding="utf-8").replace("](../docs/", "](docs/")
        with replacing(folder / path.name) as copy:
            copy.write_text(_without_solutions(text) if student else text, encoding="utf-8")
    if not (folder / "docs").exists():  # The notebooks link to the manual.
        shutil.copytree(DOCS, folder / "docs")
    return len(missing), len(notebooks) - len(missing)


def _without_solutions(text: str) -> str:
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        if "solution" in cell["metadata"].get("tags", []):
            cell.update(source=["# Your answer:\n"], outputs=[], execution_count=None, metadata={})
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def jupyter_arguments(folder: Path, first: str, others: list[str]) -> list[str]:
    """Add our settings to the user's arguments, except those that the user has given."""
    ours = {
        ("--ip", "--ServerApp.ip"): "127.0.0.1",
        ("--notebook-dir", "--ServerApp.root_dir"): str(folder.resolve()),
        ("--LabApp.default_url",): f"/lab/tree/{first}",
        # An uploaded file travels as one message, and the usual limit is 10 MB.
        ("--ServerApp.tornado_settings",): "{'websocket_max_message_size': 524288000}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # As in a container.
        ours["--ServerApp.allow_root", "--allow-root"] = "True"
    given = {argument.partition("=")[0] for argument in others}
    return [
        f"{names[0]}={value}" for names, value in ours.items() if given.isdisjoint(names)
    ] + others
