"""What the forms share: their look, their rows, and saying that they are busy or what is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import ipywidgets as ui

from ctm._util import data_table
from ctm._util.files import package_text
from ctm.widgets.board import Problem, quiet, reveal, watch
from ctm.widgets.live import Live

_STYLE = package_text("widgets/style.css", "widgets/form.css", "widgets/comparer.css")
_REMEDIES = data_table("remedies")


def in_plain_words(error: BaseException) -> str:
    """Word an error for someone who has controls, and no arguments to pass."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Choose another place."
    text = str(error) or repr(error)
    for pattern, wording in _REMEDIES.items():
        text = re.sub(pattern, wording, text)
    return text


class Panel(Live):
    """A form. A subclass passes its parts to `arrange`, with `busy` and `problem` among them."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._style = ui.HTML(f"<style>{_STYLE}</style>", layout={"display": "none"})
        self.problem = Problem()
        self.complain = self.problem.show
        self._status, self._bars = ui.HTML(), ui.Output()
        self.busy = ui.VBox([self._status, self._bars], layout={"display": "none"})
        self.add_class("ctm-panel")

    def arrange(self, *parts: ui.Widget) -> None:
        """Put the parts on the panel, one below the other."""
        self.children = [self._style, *parts]

    @contextmanager
    def attempt(self, doing: str) -> Iterator[None]:
        """Say what is being done, with any progress bar, and then why it failed if it did."""
        self.complain("")
        self._status.value, self._bars.outputs = quiet(doing), ()
        reveal(self.busy, True)
        with self._bars if self.children else nullcontext():  # Until then, the cell shows bars.
            try:
                yield
            except Exception as error:  # After a click, nobody would see it otherwise.
                self.complain(in_plain_words(error))
            except KeyboardInterrupt:
                self.complain("You stopped this before it was done.")
        reveal(self.busy, False)


class Chips(ui.TagsInput):
    """Labels, each with a cross that calls `remove` on the item that it stands for."""

    def __init__(self, remove: Callable[[Any], None]) -> None:
        super().__init__(layout={"display": "none"})
        self._items: Mapping[str, Any] = {}
        self._remove = remove
        watch([self], self._crossed)

    def show(self, items: Mapping[str, Any]) -> None:
        """Replace the items, which are given by label."""
        self._items = items
        self.value = list(items)
        reveal(self, bool(items))

    def _crossed(self) -> None:
        for item in [item for label, item in self._items.items() if label not in self.value]:
            self._remove(item)


def row(label: str, *controls: ui.Widget) -> ui.HBox:
    """Set controls beside their label."""
    beside = ui.HBox(controls).add_class("ctm-fields")
    return ui.HBox([ui.Label(label), beside]).add_class("ctm-row")


def facts(pairs: Iterable[tuple[str, str]]) -> str:
    """Write a quiet label beside each piece of HTML."""
    rows = "".join(f"{quiet(label)}<span>{html}</span>" for label, html in pairs)
    return f'<div class="ctm-facts">{rows}</div>'
