"""From a form's texts to a map, and panels that check and save that very map."""

import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as ui
import pandas as pd

from ctm import plot
from ctm._util import PathLike, expect, reporting
from ctm.analysis import neighbor_stability
from ctm.classes import corrections_to
from ctm.corpus import Corpus
from ctm.formats.results import PICTURES, save_results
from ctm.recipe.inputs import check_inputs
from ctm.vectors.indexing import NO_NEIGHBORS
from ctm.widgets.board import button, quiet
from ctm.widgets.chooser import Chooser
from ctm.widgets.explorer import Explorer, explore
from ctm.widgets.panel import Panel, facts

FEWEST = 20  # Running words.
TRIALS, NEAREST = 5, 10
STEADIEST, SHAKIEST = 10, 5  # How many words of each kind the table shows.

_TOO_LITTLE = "There is too little running text to map. Add more texts."
_NO_PICTURES = "Chrome or Chromium could not draw the pictures. Press Save PNG above the map."
_TRAITS = ["corpus", "classes"]
_STUDIES: dict[Path, "Study"] = {}  # The latest for each form's folder.


def map_texts(texts: Chooser, *, home: PathLike = "results", **settings: Any) -> "Study":
    """Show the explorer on the texts of a `choose_texts` form. `settings` are those of `explore`.

    When the form changes, the map goes, and a button makes the new one. Three panels follow the map
    on the screen, and can be shown in other cells: `.threshold` draws what its threshold keeps,
    `.stability` tries other seeds, and `.results` has a button for `save_results` into `home`.
    `.explorer` is the explorer, or None while there is no map. A form has one such
    widget at a time, so that no button is left on a map that is out of sight.
    """
    expect(texts, Chooser, "a form from ctm.choose_texts")
    if earlier := _STUDIES.get(texts.store.folder):
        earlier.retire()
    _STUDIES[texts.store.folder] = study = Study(texts, Path(home), settings)
    return study


class Action(Panel):
    """A button, and the HTML that its `work` gives."""

    def __init__(self, label: str, doing: str, work: Callable[[], str]) -> None:
        super().__init__(f"The button “{label}”")
        self._doing, self._work = doing, work
        self.button, self.hint = button(label, self.press), ui.HTML()
        self.button.button_style = "primary"
        self.text = ui.HTML().add_class("ctm-text")
        top = ui.HBox([self.button, self.hint]).add_class("ctm-actions")
        self.arrange(top, self.busy, self.problem, self.text)

    def press(self) -> None:
        """Do the work, if it can be done."""
        if not self.button.disabled:
            self.text.value = ""
            with self.attempt(self._doing):
                self.text.value = self._work()

    def reset(self, hint: str, ready: bool) -> None:
        """Forget the last result, and say what the button would work on, or what it waits for."""
        self.text.value, self.hint.value, self.button.disabled = "", quiet(hint), not ready
        self.complain("")


class Threshold(Panel):
    """The figure of what each threshold keeps."""

    def __init__(self) -> None:
        super().__init__("What the threshold keeps")
        self.output = ui.Output()
        self._marked: int | None = None
        self.arrange(self.output)

    def show(self, corpus: Corpus, min_count: int | None, hint: str) -> None:
        """Mark `min_count`, unless it is marked already. With None, show only the `hint`."""
        data: dict[str, Any] = {"text/plain": hint}
        if min_count:
            if min_count == self._marked:
                return
            curve = plot.frequency_curve(corpus, min_count)
            data = {"application/vnd.plotly.v1+json": json.loads(curve.to_json())}
        self._marked = min_count
        self.output.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)


class Study(Panel):
    """The widget that `map_texts` returns. All that it shows is of one explorer, or of none."""

    def __init__(self, texts: Chooser, home: Path, settings: dict[str, Any]) -> None:
        super().__init__("Map explorer for your texts")
        self._texts, self._home, self._settings = texts, home, settings
        self.explorer: Explorer | None = None
        self.start = Action("Make the map", "Making the map…", self._make)
        self.stability = Action(f"Try {TRIALS} seeds", "Training…", self._try_seeds)
        self.results = Action("Save the results", "Saving…", self._save)
        self.threshold = Threshold()
        self._withdraw()
        if texts.corpus is not None:
            self.start.press()
        texts.observe(self._withdraw, _TRAITS)

    def retire(self) -> None:
        """Give way to a later widget on the same texts."""
        self._texts.unobserve(self._withdraw, _TRAITS)
        self._withdraw()
        hint = "Run this cell again, to follow the new map."
        for panel in (self.start, self.stability, self.results):
            panel.reset(hint, False)
        self.threshold.show(self._texts.corpus, None, hint)

    def _withdraw(self, change: object = None) -> None:
        """Take away the map of the earlier texts, but not the reader's work on its classes."""
        earlier, self.explorer = self.explorer, None
        corpus, kept = self._texts.corpus, self.start.text.value
        if earlier is not None:
            earlier.unobserve(self._follow, "shown")
            classes = earlier.classes
            if classes is not None and corrections_to(classes, classes.index.tolist()):
                earlier.naming.save()
                kept = f"<p>You changed the last map's classes. {earlier.naming.status.value}</p>"
        hint = "First choose texts above." if corpus is None else f"of {corpus.name}"
        self.start.reset(hint, corpus is not None)
        self.start.text.value = kept
        self.arrange(self.start)
        self._follow()
        if earlier is not None:
            _close(earlier.canvas)
            _close(earlier)

    def _make(self) -> str:
        texts = self._texts
        if texts.corpus.word_count < FEWEST:
            raise ValueError(_TOO_LITTLE)
        try:
            self.explorer = explore(texts.corpus, texts.classes, **self._settings)
        except ValueError as error:
            if str(error) == NO_NEIGHBORS:  # Its remedy is a slider that is not there yet.
                raise ValueError(_TOO_LITTLE) from None
            raise
        self.explorer.observe(self._follow, "shown")
        self.arrange(self.explorer)
        self._follow()
        return ""

    def _follow(self, change: object = None) -> None:
        """Bring the panels into line with the map on the screen."""
        run: Any = self.explorer and self.explorer.shown
        hint = f"for the map of {run.som.corpus} above" if run else "First make the map above."
        for panel in (self.stability, self.results):
            panel.reset(hint, bool(run))
        self.threshold.show(self._texts.corpus, run and run.recipe.method.min_count, hint)

    def _try_seeds(self) -> str:
        assert self.explorer
        maps, first = [self.explorer.som], self.explorer.controls.seed.value
        with reporting("Seeds", unit="map") as report:
            for done in range(1, TRIALS):
                maps.append(self.explorer.with_seed(first + done))
                report(done, TRIALS - 1)
        table = neighbor_stability(maps, NEAREST)
        chance = min(1, NEAREST / (len(table) - 1))
        return (
            f"<p>Over seeds {first} to {first + TRIALS - 1}, a word keeps "
            f"<b>{table['stability'].mean():.0%}</b> of its nearest words from one map to "
            f"another. Placed at random, it would keep {chance:.0%}.</p>"
            + _listed("Steadiest", table[:STEADIEST])
            + _listed("Least steady", table[STEADIEST:][-SHAKIEST:])
        )

    def _save(self) -> str:
        assert self.explorer
        explorer, texts = self.explorer, self._texts
        check_inputs(texts.inputs, texts.corpus, texts.classes)
        made = explorer.vectors, explorer.som, explorer.classes
        folder = save_results(texts.corpus, *made, home=self._home)
        files = ", ".join(sorted(path.name for path in folder.iterdir()))
        *methods, _ = (folder / "methods.txt").read_text(encoding="utf-8").split("\n\n")
        saved = f"<p>Saved in <b>{escape(folder.as_posix())}</b>: {quiet(files)}</p>"
        if not all((folder / name).exists() for name in PICTURES):
            saved += f"<p>{_NO_PICTURES}</p>"
        return saved + "".join(f"<p>{escape(paragraph)}</p>" for paragraph in methods)


def _listed(heading: str, table: pd.DataFrame) -> str:
    """Write some rows of `neighbor_stability` in HTML."""
    rows = [
        (f"{share:.0%}", f"<b>{escape(word)}</b> {quiet(steady)}")
        for word, share, steady in table.itertuples()
    ]
    return f"<p>{heading}, with any neighbors that they always have:</p>{facts(rows)}" * bool(rows)


def _close(widget: ui.Widget) -> None:
    """Close a widget and all inside it. Until then Jupyter holds on to them, and to the corpus."""
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.close()
