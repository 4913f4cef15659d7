"""A control for each argument of `read_corpus` that a file may call for."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import ipywidgets as ui

from ctm.readers.corpora import READERS
from ctm.readers.documents import open_document
from ctm.readers.finding import find_documents
from ctm.readers.recognizing import format_of
from ctm.readers.rows import read_rows
from ctm.widgets.board import reveal, watch
from ctm.widgets.panel import row

USUAL = {"name": "", "format": "", "encoding": "", "language": "", "lowercase": True, "tags": False}
DETECT = {"detect it": ""}
ENCODINGS = {
    "Unicode": ["utf-8", "utf-16"],
    "Western European": ["cp1252", "mac-roman"],
    "Central European": ["cp1250", "iso8859-2"],
    "Baltic": ["cp1257"],
    "Cyrillic": ["cp1251", "koi8-r"],
    "Greek": ["cp1253"],
    "Turkish": ["cp1254"],
    "Hebrew": ["cp1255"],
    "Arabic": ["cp1256"],
    "Thai": ["cp874"],
    "Vietnamese": ["cp1258"],
    "Chinese": ["gb18030", "big5hkscs"],
    "Japanese": ["cp932", "euc-jp"],
    "Korean": ["cp949"],
}
LANGUAGES = {"not given": "", "Azerbaijani": "az", "Catalan": "ca", "French": "fr"}
LANGUAGES |= {"Italian": "it", "Turkish": "tr", "another": "und"}


class ColumnChooser(ui.Dropdown):
    """Offers the headings of tables that have the `fewest` or more. The reader's goes to `pick`."""

    def __init__(self, label: str, pick: Callable[[str | None], None], fewest: int) -> None:
        super().__init__()
        self._pick, self._fewest, self._filling = pick, fewest, False
        self.row = row(label, self)
        reveal(self.row, False)
        watch([self], self._picked)

    def offer(self, paths: Iterable[str], chosen: str | None, encoding: str | None = None) -> None:
        """List the headings of the tables under `paths`, or hide if there is nothing to choose."""
        names = dict.fromkeys([*_headings(paths, encoding), *filter(None, [chosen])])
        self._filling = True
        self.options = [*DETECT.items(), *((name[:80], name) for name in names)]
        self.index = [None, *names].index(chosen)
        self._filling = False
        reveal(self.row, len(names) >= self._fewest or bool(chosen))

    def _picked(self) -> None:
        if not self._filling:
            self._pick(self.value or None)


class ReadingOptions:
    """Edits the arguments in `reading`, and calls `changed` after each edit."""

    def __init__(self, reading: dict[str, Any], changed: Callable[[], None]) -> None:
        self._reading, self._changed = reading, changed
        encodings = {f"{use} ({name})": name for use, names in ENCODINGS.items() for name in names}
        self.name = ui.Text(placeholder="for captions; else the files' names")
        self.name.continuous_update = False
        self.format = ui.Dropdown(options=DETECT | {name: name for name in READERS})
        self.encoding = ui.Dropdown(options=DETECT | encodings)
        self.language = ui.Dropdown(options=LANGUAGES, tooltip="For capitals and apostrophes")
        self.lowercase = ui.Checkbox(description="Count “The” as “the”", indent=False)
        self.tags = ui.Checkbox(description="Tag Chinese", indent=False)
        self.tags.tooltip = "Give raw Chinese word classes. Reading takes longer"
        self.column = ColumnChooser("Text column", partial(self._set, "column"), fewest=2)
        for name, usual in USUAL.items():
            control = getattr(self, name)
            control.value = reading.get(name, usual)
            control.observe(lambda change, name=name: self._set(name, change["new"]), "value")
        rows = [row("Name", self.name), row("Format", self.format), row("Encoding", self.encoding)]
        rows += [row("Language", self.language), row("", self.lowercase, self.tags)]
        self.more = ui.Accordion([ui.VBox(rows)], titles=["Name, format, encoding, language"])

    def offer_columns(self, paths: Iterable[str]) -> None:
        """Offer the columns of the tables under `paths`."""
        self.column.offer(paths, self._reading.get("column"), self.encoding.value)

    def reset(self) -> None:
        """Go back to the usual arguments, without calling `changed`."""
        self._reading.clear()
        for name, usual in USUAL.items():
            getattr(self, name).value = usual

    def _set(self, name: str, value: Any) -> None:
        usual = USUAL.get(name)
        if value != self._reading.get(name, usual):
            self._reading[name] = value
            if value == usual:
                del self._reading[name]
            self._changed()


def is_word_list(path: str) -> bool:
    """Tell whether a file opens as a class file does: a new word in each row, and short labels."""
    if Path(path).suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        with suppress(ValueError, OSError):
            top = list(islice(read_rows(open_document(path, None), leave_out=lambda *_: None), 200))
            short = all(len(c.split()) <= 3 and len(c) <= 30 for each in top for c in each.cells)
            words = {each.cell(0) for each in top if each.filled > 1 and not each.cell(0).isdigit()}
            return short and len(words) > max(2, 0.9 * len(top))
    return False


def _headings(paths: Iterable[str], encoding: str | None) -> list[str]:
    """List what may be the headings of the tables under `paths`. Reading reports any fault."""
    names: list[str] = []
    with suppress(ValueError, OSError), find_documents(map(Path, paths), encoding) as found:
        for document in found.documents:
            with suppress(ValueError, OSError):
                if Path(document.name).stem != "metadata" and format_of(document) == "table":
                    top = islice(read_rows(document, leave_out=lambda *_: None), 10)
                    names += next((each.cells for each in top if each.filled > 1), [])
    return list(filter(None, names))
