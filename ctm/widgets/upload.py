"""A button that brings files from the user's computer to the notebook's folder."""

from html import escape
from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets as widgets

from ctm._util import PathLike, replacing
from ctm.widgets.live import Live


class Uploads(Live):
    """An upload button. Each upload goes to a new numbered folder, so none replaces another."""

    def __init__(self, home: PathLike = "uploads") -> None:
        self.home = Path(home)
        self.button = widgets.FileUpload(description="Upload texts", multiple=True)
        self.status = widgets.HTML()
        self.button.observe(self._keep, "value")
        super().__init__("Upload button", children=[self.button, self.status])
        self._describe()

    @property
    def folder(self) -> Path | None:
        """The folder of the latest upload, also from an earlier sitting; None if there is none."""
        numbered = (path for path in self.home.glob("*") if path.name.isdecimal())
        return max(numbered, key=lambda path: int(path.name), default=None)

    @property
    def files(self) -> list[Path]:
        """The files of the latest upload."""
        return sorted(self.folder.glob("[!.]*")) if self.folder else []

    def _keep(self, change: dict[str, Any]) -> None:
        folder = self.home / str(int(self.folder.name) + 1 if self.folder else 1)
        try:
            for file in change["new"]:
                with replacing(folder / PureWindowsPath(file["name"]).name) as draft:
                    draft.write_bytes(file["content"])
            self._describe()
        except OSError as error:
            self.status.value = escape(str(error))

    def _describe(self) -> None:
        if self.folder is None:
            self.status.value = "Nothing uploaded yet. Files stay on the machine that runs Jupyter."
        else:
            names = ", ".join(path.name for path in self.files)
            self.status.value = escape(f"In {self.folder}: {names[:300]}. Now run the cells below.")
            self.status.add_class("mathjax_ignore")
