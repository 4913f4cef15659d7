"""A form to choose texts and their word classes, which shows what was read."""

import io
import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as ui
import pandas as pd
import traitlets

from ctm import datasets
from ctm._util import PathLike, counted, expect, first_few
from ctm.classes import classes_of, source_of, tag_classes
from ctm.corpus import Corpus
from ctm.corpus.segments import column_key
from ctm.readers import read_classes, read_corpus
from ctm.recipe.inputs import Checksums, checksums
from ctm.widgets.board import button, quiet, reveal, watch
from ctm.widgets.browser import Browser
from ctm.widgets.choices import Choices, Store, as_kept
from ctm.widgets.narrowing import Narrowing
from ctm.widgets.options import ColumnChooser, ReadingOptions, is_word_list
from ctm.widgets.panel import Chips, Panel, facts, row

LEXICONS = {
    "English lexicon": datasets.english_classes,
    "Chinese lexicon": datasets.chinese_classes,
}
FEW_WORDS = 100  # With fewer that occur three times, the form warns of too little text.

_STRAY = "{} looks like a class file, and not a text. If it is, take it off the list of Texts."
_FORMS: dict[Path, "Chooser"] = {}  # The latest for each folder.


def choose_texts(
    title: str = "Your texts",
    *,
    key: str | None = None,
    sample: Corpus | None = None,
    sample_classes: pd.Series | None = None,
    ask_classes: bool = True,
    home: PathLike = "uploads",
) -> "Chooser":
    """Show a form to browse for texts or upload them, narrow them, and add word classes.

    The form's `.corpus` and `.classes` follow each choice, and can be observed. Until a text is
    chosen they are `sample` and `sample_classes`, and while the texts cannot be read they are None.
    With `ask_classes=False` the form has no controls for classes.

    Choices and uploads are kept in the folder `key` inside `home`, and are read again when the form
    is next made. Left out, `key` follows from the title.
    """
    expect(sample, Corpus | None, "a corpus as the sample")
    if not re.fullmatch(r"[\w-]+", key := key or column_key(title) or "texts"):
        raise ValueError(f"key names a folder, so it takes letters, digits and dashes: {key!r}.")
    folder = Path(home, key).expanduser().absolute()
    form = Chooser(title, Store(folder), sample, sample_classes, ask_classes)
    if folder in _FORMS:
        _FORMS[folder].give_way(form)
    _FORMS[folder] = form
    return form


class Chooser(Panel):
    """The widget that `choose_texts` returns. `inputs` has the checksums of what it read."""

    corpus = traitlets.Any(None, allow_none=True)
    classes = traitlets.Any(None, allow_none=True)

    def __init__(
        self,
        title: str,
        store: Store,
        sample: Corpus | None,
        sample_classes: pd.Series | None,
        ask_classes: bool,
    ) -> None:
        super().__init__(f"A form to choose texts ({title})")
        self.store, self._sample = store, (sample, sample_classes)
        try:
            choices, unopened = store.load(), ""
        except (ValueError, TypeError, OSError):
            choices, unopened = Choices(), "Your saved choices cannot be opened. Choose again."
        self._choices = choices
        self._whole: Corpus | None = None  # The texts before they are narrowed.
        self._read_with: Any = None  # The arguments that gave them.
        self._sums: Checksums = []  # Of their files, when they were read.
        self._strays: list[str] = []  # A note on each that seems to be a class file.
        self.inputs: Checksums = []

        self.browser, self.files = Browser(), Chips(self.remove)
        self.upload = self._upload_button(self.add, multiple=True)
        browse = button("Browse…", lambda: self.browser.ask(self.add))
        self._again, self._clear = button("Read again", self.reread), button("Clear", self.clear)
        self.narrowing = Narrowing(choices, self._changed)
        self.options = ReadingOptions(choices.reading, self._changed)

        lexicons = {"from the texts' tags, if any": ""} | {f"from the {n}": n for n in LEXICONS}
        self.lexicon = ui.Dropdown(options=lexicons, value=choices.lexicon)
        self.class_file = Chips(lambda _: self.use_classes(None))
        self.class_upload = self._upload_button(self.use_classes)
        self.class_column = ColumnChooser("Class column", self._use_class_column, fewest=3)
        find = button("Browse…", lambda: self.browser.ask(self.use_classes, lone_file=True))
        self._lexicon_row = row("Classes", self.lexicon)
        classing = [self._lexicon_row, row("Class file", find, self.class_upload, self.class_file)]
        self._classing = ui.VBox([*classing, self.class_column.row] * ask_classes)
        watch([self.lexicon], self._changed)

        self.summary = ui.HTML()
        self._read()
        if unopened:
            self.complain(unopened)
        texts = row("Texts", browse, self.upload, self._again, self._clear, self.files)
        asking = [texts, self.browser, self.options.column.row, self.narrowing.row]
        asking += [self._classing, self.options.more]
        halves = ui.VBox(asking), ui.VBox([self.busy, self.problem, self.summary])
        self.arrange(ui.HTML(f"<h4>{escape(title)}</h4>"), ui.Box(halves).add_class("ctm-halves"))
        self.add_class("ctm-form")

    @property
    def is_sample(self) -> bool:
        """Whether no text is chosen, so that the sample stands in."""
        return not self._choices.paths

    def beside(self, other: "Chooser") -> Panel:
        """Show this form and another side by side."""
        both = Panel("Two forms to choose texts")
        both.arrange(ui.Box([self, other]).add_class("ctm-halves"))
        return both

    def give_way(self, later: "Chooser") -> None:
        """Pass on what a `later` form reads, since the cells below may still observe this one."""

        def copy(change: object = None) -> None:
            self._choices, self.inputs = later._choices, later.inputs
            self._publish(later.corpus, later.classes)

        self._whole = None
        self.arrange(ui.HTML(quiet("A later form with the same key has replaced this one.")))
        later.observe(copy, ["corpus", "classes"])
        copy()

    def add(self, *paths: PathLike) -> None:
        """Add files or folders to the texts."""
        self._choices.paths = list(dict.fromkeys([*self._choices.paths, *map(as_kept, paths)]))
        self.reread()

    def remove(self, path: PathLike) -> None:
        """Take a file or folder off the list. It stays on disk."""
        self._choices.paths = [each for each in self._choices.paths if each != as_kept(path)]
        if self.is_sample:
            self.clear()
        else:
            self._changed()

    def clear(self) -> None:
        """Take all the texts off the list, with the choices that were made for them."""
        self._choices.paths, self._choices.values, self._choices.ranges = [], {}, {}
        self.options.reset()
        self._changed()

    def use_classes(self, path: PathLike | None) -> None:
        """Take the word classes from a file, or with None, no longer."""
        self._choices.class_file = None if path is None else as_kept(path)
        self._use_class_column(None)

    def reread(self) -> None:
        """Read the files again, as they are now."""
        self._read_with = None
        self._changed()

    def _use_class_column(self, name: str | None) -> None:
        self._choices.class_column = name
        self._changed()

    def _upload_button(self, take: Callable[..., None], multiple: bool = False) -> ui.FileUpload:
        def uploaded() -> None:
            if files := made.value:
                made.value, paths = (), []
                with self.attempt("Uploading…"):
                    paths = [self.store.keep(f["name"], bytes(f["content"])) for f in files]
                if paths:
                    take(*paths)

        made = ui.FileUpload(description="Upload…", icon="", multiple=multiple)
        watch([made], uploaded)
        return made

    def _changed(self) -> None:
        self._choices.lexicon = self.lexicon.value
        self._read()
        try:  # Only now, so that a restart escapes from a folder that takes for ever.
            self.store.save(self._choices)
        except OSError as error:
            self.complain(f"Your choices will not outlast a restart. {error}")

    def _read(self) -> None:
        """Bring the corpus, the classes and the form into line with the choices."""
        choices, notes = self._choices, list[str]()
        self.files.show(_labeled(choices.paths))
        class_files = [choices.class_file] if choices.class_file else []
        self.class_file.show(_labeled(class_files))
        self.class_column.offer(class_files, choices.class_column)
        self.summary.value = ""
        corpus, classes, self.inputs = None, None, []
        with self.attempt("Reading…"):
            corpus = self._corpus()
            if corpus is not None:
                self.inputs = self._sums
                classes = self._classes(corpus, notes)
                self.inputs = self._sums + checksums(classes)
        self.summary.value = _summary(corpus, classes, self.is_sample, self._strays + notes)
        if re.search("Format|Encoding|Tag Chinese", self.problem.value):
            self.options.more.selected_index = 0
        for part in (self._again, self._clear, self.options.more):
            reveal(part, not self.is_sample)
        reveal(self._lexicon_row, not (choices.class_file or self.is_sample))
        self._publish(corpus, classes)

    def _publish(self, corpus: Corpus | None, classes: pd.Series | None) -> None:
        with self.hold_trait_notifications():
            self.corpus, self.classes = corpus, classes

    def _corpus(self) -> Corpus | None:
        choices = self._choices
        table = Path(choices.class_file or "").absolute()
        among = table.is_file() and any(Path(p).absolute() in table.parents for p in choices.paths)
        arguments = {"path": choices.paths, "exclude": [table] * among, **choices.reading}
        if arguments != self._read_with:
            self._whole, self._read_with, tables = None, None, False
            self._strays = [_STRAY.format(Path(p).name) for p in choices.paths if is_word_list(p)]
            try:
                if choices.paths:
                    self._whole = read_corpus(**arguments)
                    tables = "column" in self._whole.source
                self._sums = checksums(self._whole if choices.paths else self._sample[0])
                self._read_with = deepcopy(arguments)
            except ValueError as error:
                tables = "column" in str(error)
                raise
            finally:
                self.options.offer_columns(choices.paths * tables)
                self.narrowing.offer(self._whole)
        return self._sample[0] if self._whole is None else self.narrowing.narrowed(self._whole)

    def _classes(self, corpus: Corpus, notes: list[str]) -> pd.Series | None:
        """Give the classes, and add to `notes` what reading a file of them had to say."""
        choices = self._choices
        if choices.class_file:
            spelling = {k: v for k, v in choices.reading.items() if k in ("language", "lowercase")}
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                classes = read_classes(
                    choices.class_file, corpus, column=choices.class_column, **spelling
                )
            notes += [str(each.message) for each in caught]
            return classes
        if self.is_sample:
            return self._sample[1]
        if self.lexicon.value:
            return LEXICONS[self.lexicon.value]()
        return None if corpus.tags is None else tag_classes(corpus, keep_unknown=True)


def _labeled(paths: list[str]) -> dict[str, str]:
    """Label paths by their names, or in full where those are not all different."""
    named = {Path(path).absolute().name + "/" * Path(path).is_dir(): path for path in paths}
    return named if len(named) == len(paths) and "" not in named else {p: p for p in paths}


def _summary(
    corpus: Corpus | None, classes: pd.Series | None, is_sample: bool, notes: list[str]
) -> str:
    """Say what was read, in HTML."""
    if corpus is None:
        return quiet("Nothing is chosen yet. Browse or upload." * is_sample) + _noted(notes)
    counts = corpus.frequencies
    found = {name: fact for name, fact in corpus._summary()[1].items() if fact and name != "size"}
    found["commonest"] = first_few(counts.index, 15)
    if classes is not None:
        source, classed = source_of(classes), classes_of(counts.index, classes).count()
        found["classes"] = f"for {classed:,} of the {len(counts):,} words"
        found["classes"] += f", from {source.description}" if source else ""
    if (steady := int((counts >= 3).sum())) < FEW_WORDS:
        little = f"This is little text, with {counted(steady, 'word')} seen three times or more."
        notes = [*notes, f"{little} Add more, or the result will be largely chance."]
    size = f"{counted(corpus.word_count, 'word')}, {len(counts):,} different"
    return "".join(
        [
            f"<p>{quiet('Until you choose, this sample stands in.')}</p>" * is_sample,
            f"<p><b>{escape(corpus.name)}</b><br>{size}</p>",
            facts((name, escape(fact)) for name, fact in found.items()),
            _noted(notes),
        ]
    )


def _noted(notes: list[str]) -> str:
    return "".join(f'<p class="ctm-note">{escape(note)}</p>' for note in notes)
