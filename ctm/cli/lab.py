"""Open the notebooks in JupyterLab.

You work on copies, in a folder of their own. After an upgrade they are refreshed, except those that
you have edited. Jupyter keeps its token and listens on this machine only. Other arguments, such as
--port=9000 or --no-browser, are passed on to it.
"""

import argparse
import os
from pathlib import Path

from ctm._util import counted
from ctm.cli.handouts import COPIED, REFRESHED, WALKTHROUGH, hand_out, read_record


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    add = parser.add_argument
    add("--student", action="store_true", help="hand out copies without the solutions")
    add("--dir", type=Path, help="the working folder (default: ctm-notebooks or ctm-student, here)")
    add("--data", type=Path, help="a folder of data sets, such as one made by 'ctm fetch FOLDER'")
    add("--copy-only", action="store_true", help="make the copies, and do not start Jupyter")


def run(options: argparse.Namespace) -> None:
    """Copy the notebooks where needed, and start Jupyter on the walkthrough."""
    folder = options.dir.expanduser() if options.dir else _working_folder(options.student)
    if options.data:
        data = options.data.expanduser()
        if not data.is_dir():  # The same command may be typed again inside the working folder.
            data = folder.parent / data
        if not data.is_dir():
            raise OSError(f"{options.data} is not a folder. Make one with: ctm fetch FOLDER")
        os.environ["CTM_DATA"] = str(data.resolve())
    elif named := os.environ.get("CTM_DATA"):
        os.environ["CTM_DATA"] = str(Path(named).expanduser().resolve())  # Kernels start elsewhere.
    done = hand_out(folder, options.student)
    print(f"Your notebooks are in {folder.resolve()}")
    for action, names in done.items():
        routine = action in (COPIED, REFRESHED)
        print(f"{action}: {counted(len(names), 'file') if routine else ', '.join(names)}")
    if not options.copy_only:
        from jupyterlab.labapp import main

        main(argv=jupyter_arguments(folder, options.others))


def _working_folder(student: bool) -> Path:
    """Name the working folder that we are in, if it will do, or else one inside this folder."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (record := read_record(folder)) and (record["student"] or not student):
            return folder
    return Path("ctm-student" if student else "ctm-notebooks")


def jupyter_arguments(folder: Path, others: list[str]) -> list[str]:
    """Add our settings to the user's arguments, except those that the user has given."""
    ours = {
        ("--ip", "--ServerApp.ip"): "127.0.0.1",
        ("--notebook-dir", "--ServerApp.root_dir"): str(folder.resolve()),
        ("--LabApp.default_url",): f"/lab/tree/{WALKTHROUGH}",
        # An uploaded file travels as one message, and the usual limit is 10 MB.
        ("--ServerApp.tornado_settings",): "{'websocket_max_message_size': 524288000}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # As in a container.
        ours["--ServerApp.allow_root", "--allow-root"] = "True"
    given = {argument.partition("=")[0] for argument in others}
    return [
        f"{names[0]}={value}" for names, value in ours.items() if given.isdisjoint(names)
    ] + others
