"""Pick files or a folder on the machine that runs Jupyter."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets as ui

from ctm._util import PathLike, counted
from ctm.readers.documents import existing
from ctm.readers.finding import natural_order
from ctm.widgets.board import Problem, button, quiet, reveal, watch
from ctm.widgets.panel import in_plain_words


class Browser(ui.VBox):
    """Folders on the left, and files on the right. It is hidden until `ask` opens it."""

    def __init__(self) -> None:
        self.problem, self._folder = Problem(), Path.cwd()
        self._take: Callable[..., None] = print
        self._lone_file = False
        self.place = ui.Text(continuous_update=False, tooltip="Or paste a path, and press Enter")
        self.folders, self.files = ui.Select(rows=7), ui.SelectMultiple(rows=7)
        self.confirm = button("", self._confirmed)
        self.confirm.button_style = "primary"
        up = button("Up", lambda: self.go(self._folder.parent))
        home = button("Home", lambda: self.go(Path.home()))
        lists = [
            ui.VBox([ui.HTML(quiet(heading)), entries])
            for heading, entries in [("Folders", self.folders), ("Files", self.files)]
        ]
        cancel = button("Cancel", lambda: reveal(self, False))
        top, bottom = ui.HBox([up, home, self.place]), ui.HBox([self.confirm, cancel])
        super().__init__([top, self.problem, ui.HBox(lists), bottom], layout={"display": "none"})
        self.add_class("ctm-browser")
        watch([self.place], self._typed)
        watch([self.folders], self._opened)
        watch([self.files], self._offer)

    def ask(self, take: Callable[..., None], lone_file: bool = False) -> None:
        """Open where the reader last was, and call `take` with the paths that are picked."""
        self._take, self._lone_file = take, lone_file
        self.go(self._folder)
        reveal(self, True)

    def go(self, place: PathLike) -> None:
        """List a folder, or the folder of a file with that file selected."""
        try:
            path = existing(place).absolute()
            folder = path if path.is_dir() else path.parent
            names = [each.name for each in folder.iterdir() if not each.name.startswith(".")]
            entries = [folder / name for name in sorted(names, key=natural_order)]
            folders = {f"{each.name}/": each for each in entries if each.is_dir()}
            files = {each.name: each for each in entries if each.is_file()}
        except (ValueError, OSError, RuntimeError) as error:  # The last is for ~nobody.
            self.problem.show(in_plain_words(error))
            self.confirm.disabled = True  # It would add the last folder, and not the one typed.
            return
        self._folder = folder
        self.folders.index = None  # Or new options would select their first.
        self.folders.options, self.files.options = folders, files
        self.files.value = [path] * (path.name in files and path != folder)
        self._offer()

    def _typed(self) -> None:
        if self.place.value != str(self._folder) or self.problem.value:
            self.go(self.place.value.strip(' "') or self._folder)  # Windows copies it in quotes.

    def _opened(self) -> None:
        if self.folders.value:
            self.go(self.folders.value)

    def _offer(self) -> None:
        self.problem.show("")
        self.place.value, picked = str(self._folder), len(self.files.value)
        several = f"Add {counted(picked, 'file')}" if picked else "Add this whole folder"
        self.confirm.description = "Use this file" if self._lone_file else several
        self.confirm.disabled = self._lone_file and picked != 1

    def _confirmed(self) -> None:
        if not self.confirm.disabled:  # The click may be what sent a wrong path.
            reveal(self, False)
            self._take(*self.files.value or [self._folder])
