"""A ranked list of the words that two corpora use differently, with their lines side by side."""

from html import escape
from itertools import count
from pathlib import Path

import ipywidgets as ui
import numpy as np
import pandas as pd

from ctm._util import counted, expect
from ctm.analysis.comparison import BETWEEN, FALSE_DISCOVERIES, SIDES, compare
from ctm.analysis.pair import OTHER, PAUSE, Pair
from ctm.corpus import Corpus, normalize
from ctm.formats.tables import write_table
from ctm.widgets.board import FULL, button, quiet, reveal, watch
from ctm.widgets.chooser import Chooser
from ctm.widgets.panel import Panel

LINES = 100  # For each corpus.
THRESHOLDS = {f"words seen {n} times in each": n for n in (5, 10, 20, 50, 100)}
KEY = (
    f"* more than chance (q < {FALSE_DISCOVERIES}). Change runs from 0 to 1. In a frame, _ is the "
    f"word, {PAUSE} punctuation or a segment's edge, and {OTHER} any less common word."
)


def explore_comparison(first: Corpus | Chooser, second: Corpus | Chooser) -> "Comparer":
    """List the words as `compare` ranks them. Click one to read its lines in both corpora.

    Give two corpora, or two forms from `choose_texts`. The widget's `.table` is the result on
    show, or None. Saving writes it to a new CSV file beside the notebook.
    """
    for source in first, second:
        expect(source, Corpus | Chooser, "a corpus, or a form from ctm.choose_texts")
    return Comparer(first, second)


class Comparer(Panel):
    """The widget that `explore_comparison` returns."""

    def __init__(self, *sources: Corpus | Chooser) -> None:
        super().__init__("A comparison of two corpora")
        self._sources = sources
        self.table: pd.DataFrame | None = None
        self.start, self.saving = button("Compare", self.run), button("Save table", self.save)
        self.start.button_style = "primary"
        self.min_count = ui.Dropdown(options=THRESHOLDS, value=10, layout=FULL)
        self.status, self.note, self.heading = ui.HTML(), ui.HTML(), ui.HTML()
        self.search = ui.Text(placeholder="Find a word", layout=FULL)
        self.words = ui.Select(layout=FULL)
        self.sides = Lines(0), Lines(1)

        ranking = ui.VBox([self.search, self.words]).add_class("ctm-ranking")
        grid = ui.Box([ranking, self.heading, *self.sides]).add_class("ctm-compared")
        self._result = ui.VBox([self.note, grid, ui.HTML(quiet(KEY))])
        actions = ui.HBox([self.start, self.min_count, self.saving, self.status])
        self.add_class("ctm-comparer").add_class("ctm-text")

        self._clear()
        if all(corpus is not None for corpus in self._corpora()):
            self.run()
        self.arrange(actions.add_class("ctm-actions"), self.busy, self.problem, self._result)
        watch([self.min_count], self.run)
        watch([self.search], self._list)
        watch([self.words], self._read)
        for source in sources:
            if isinstance(source, Chooser):
                source.observe(lambda _: self._clear(), "corpus")

    def run(self) -> None:
        """Compare the corpora as they are now."""
        self._clear()
        corpora, self.status.value = self._corpora(), ""
        with self.attempt("Comparing…"):
            for side, corpus in zip(SIDES, corpora, strict=True):
                if corpus is None:
                    raise ValueError(f"The {side} corpus has no texts yet. Choose some above.")
            self.table = compare(*corpora, min_count=self.min_count.value)
            self._pair = Pair(*corpora)
            self.note.value = f"<p>{escape(self.table.attrs['note'])}</p>"
            self.search.value = ""
            self._list()
            for part in self._result, self.saving:
                reveal(part, True)

    def save(self) -> None:
        """Write the table to a new file, so that none is ever replaced."""
        paths = (Path(f"comparison-{number}.csv") for number in count(1))
        with self.attempt("Saving…"):
            write_table(self.table, path := next(path for path in paths if not path.exists()))
            self.status.value = quiet(f"Saved as {path}, beside this notebook.")

    def _corpora(self) -> list[Corpus]:
        return [each.corpus if isinstance(each, Chooser) else each for each in self._sources]

    def _clear(self) -> None:
        """Take away the result, which is of other texts than those now chosen."""
        self.table = None
        self.status.value = quiet("Choose the texts of both corpora, and press Compare.")
        self.complain("")
        for part in self._result, self.saving:
            reveal(part, False)

    def _list(self) -> None:
        """List the words that match the search, and read the first."""
        if self.table is None:
            return
        typed = normalize(self.search.value.strip())
        found = self.table[[typed in normalize(word) for word in self.table.index]]
        stars = np.where(found["q"] < FALSE_DISCOVERIES, " *", "")
        rows = zip(found.index, found["change"], stars, strict=True)
        self.words.options = [(f"{change:.2f}  {word}{star}", word) for word, change, star in rows]
        exact = [word for word in found.index if normalize(word) == typed]
        self.words.value = next(iter([*exact, *found.index]), None)
        self._read()

    def _read(self) -> None:
        """Show the chosen word in both corpora."""
        word = self.words.value
        for side in self.sides:
            reveal(side, word is not None)
        if self.table is None or word is None:
            self.heading.value = quiet("No such word was compared. It is rare in one corpus.")
            return
        row = self.table.loc[word]
        q = "q < 0.001" if row["q"] < 0.001 else f"q = {row['q']:.3f}"
        verdict = "more than chance" if row["q"] < FALSE_DISCOVERIES else "this may be chance"
        about = quiet(f"change {row['change']:.2f} · {q}: {verdict}")
        self.heading.value = f'<span class="ctm-score">{escape(word)}</span>&ensp;{about}'
        for side in self.sides:
            side.show(self._pair, word, row)


class Lines(ui.VBox):
    """A word's lines in corpus 0 or 1 of a pair: all of them, or those in one frame."""

    def __init__(self, side: int) -> None:
        self._side = side
        self.about, self.lines = ui.HTML(), ui.HTML().add_class("ctm-lines")
        self.frame = ui.ToggleButtons()
        super().__init__([self.about, self.frame, self.lines])
        watch([self.frame], self._quote)

    def show(self, pair: Pair, word: str, row: pd.Series) -> None:
        """Offer the frames that are typical of `word` here, by its `row` of the comparison."""
        name, corpus = SIDES[self._side], pair.corpora[self._side]
        places = corpus.occurrences(word)
        frames = pair.frames[pair.frames_at(self._side, places)]
        typical = filter(None, row[f"{name}_frames"].split(BETWEEN))
        inside = {frame: (frames == frame).any(axis=0) for frame in typical}
        self._corpus, self._places = corpus, {"All": places}
        self._places |= {f"{f} ({has.mean():.0%})": places[has] for f, has in inside.items()}

        texts = f"{row[f'{name}_texts']} of {pair.texts[self._side].count} texts"
        title = escape(corpus.name)
        spread = quiet(f"{counted(len(places), 'time')}, in {texts}")
        self.about.value = f'<div class="ctm-corpus" title="{title}">{title}</div>{spread}'
        self.frame.options = list(self._places)
        self.frame.value = "All"
        self._quote()

    def _quote(self) -> None:
        places = self._places[self.frame.value or "All"]
        few = places[np.linspace(0, len(places) - 1, min(LINES, len(places))).astype(int)]
        lines = [_line(**line) for line in self._corpus.lines(few, width=12).to_dict("records")]
        more = quiet(f"{len(few)} of {len(places):,}, evenly spread.") * (len(few) < len(places))
        self.lines.value = f"<div>{''.join(lines)}{more}</div>"  # A new box starts at its top.


def _line(left: str, word: str, right: str, document: object, speaker: object) -> str:
    """Set a line with its word in the middle. Its tooltip has the whole line, and its source."""
    source = ", ".join(str(each) for each in (document, speaker) if pd.notna(each))
    title = escape(f"{left}{word}{right}\n{source}")
    cells = f"<span>{escape(left)}</span><b>{escape(word)}</b><span>{escape(right)}</span>"
    return f'<div class="ctm-line" dir="auto" title="{title}">{cells}</div>'
