"""Hit diagrams of the sets that a reader chooses, with their tests: the same for either map."""

from collections.abc import Collection
from typing import Any

import ipywidgets as ui
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm import plot
from ctm._util import first_few
from ctm.classes import tag_names
from ctm.corpus import recognize
from ctm.plot.layout.view import node_at
from ctm.plot.shades import percent
from ctm.plot.words import Glosses
from ctm.som import OccurrenceMap, WordMap
from ctm.widgets.board import FULL, Board, paragraph, quiet, reveal, watch
from ctm.widgets.cards import REGION, clustering_card
from ctm.widgets.controls import FrequencyRange
from ctm.widgets.naming import Outline, inside, outlined

MOST_CHOSEN = 12  # More panels than this would be too small to read.

Sets = dict[str, np.ndarray]  # Rows of the map, by name.


class HitBoard(Board):
    """A subclass lists classes in `_members`, says what typing does, and writes the cards.

    `frequencies` has that of each row's word.
    """

    def __init__(
        self,
        som: WordMap | OccurrenceMap,
        frequencies: np.ndarray,
        glosses: Glosses | None,
        shade: str = "share",
    ) -> None:
        super().__init__(f"Hit diagrams for {som.corpus}", click=self._click, select=self._select)
        self.som, self._counts, self._glosses = som, frequencies, glosses
        self._members: Sets = {}
        self._shown: Sets = {}
        self._kept = np.ones(len(frequencies), bool)
        self._region: Outline = []

        self.chosen = ui.SelectMultiple(description="Classes", rows=5, layout=FULL)
        self.chosen.add_class("ctm-list")
        self.typed = ui.Text(description="Words", placeholder="or type some words", layout=FULL)
        shades = [(f"share of the {som.UNIT}s nearby", "share"), ("count on the node", "count")]
        self.shade = ui.Dropdown(description="Shade", options=shades, value=shade, layout=FULL)
        self.frequency = FrequencyRange(frequencies, self._choose, self._complain)
        self.view = ui.ToggleButtons(options=["Side by side", "Overlaid", "Decision zones"])
        self.shared_scale = ui.Checkbox(description="Shared scale", indent=False, layout=FULL)
        self.balanced = ui.Checkbox(description="As if equally large", indent=False, layout=FULL)
        self.clustering = ui.HTML()
        self._tools = [self.view, self.shared_scale, self.balanced]
        watch([self.shade, *self._tools], self._draw)

    @property
    def sets(self) -> dict[str, list[Any]]:
        """The words on the screen by class or, for occurrences, their positions."""
        return {name: self.som.index[rows].tolist() for name, rows in self._shown.items()}

    def _choose(self) -> None:
        """Read the controls, and pass the sets to `_show`."""
        raise NotImplementedError

    def _about(self, rows: np.ndarray, region: bool) -> str:
        """Write the card of some rows that were typed, or lie in a `region`."""
        raise NotImplementedError

    def _cell_card(self, place: str, sets: Sets, here: np.ndarray) -> str:
        """Write the card of the rows of `sets` on one node, among all that are `here`."""
        raise NotImplementedError

    def _testing(self) -> dict[str, Any]:
        """Give the further arguments of `clustering_card`."""
        raise NotImplementedError

    def _style(self) -> dict[str, Any]:
        """Give the further arguments of the figure, with a `note` for its caption."""
        raise NotImplementedError

    def _offer(self, chosen: Collection[str]) -> None:
        sizes = [(f"{name} ({len(rows):,})", name) for name, rows in self._members.items()]
        self.chosen.index = ()  # Else the browser would select past the end of a shorter list.
        self.chosen.options, self.chosen.value = sizes, tuple(chosen)
        reveal(self.chosen, bool(sizes))

    def _show(
        self, sets: Sets, kept: np.ndarray, typed: np.ndarray, unknown: list[str], hint: str
    ) -> None:
        """Draw what the frequencies leave of `sets`, and tell about the `typed` rows."""
        least, most = self.frequency.value
        self._kept = kept = kept & (self._counts >= least) & (self._counts <= most)
        self._shown = {name: rows[kept[rows]] for name, rows in [*sets.items()][:MOST_CHOSEN]}
        filtered = self.som.tally(typed[~kept[typed]])["word"].unique().tolist()
        absent = {"Not on this map": unknown, "Outside the frequencies": filtered}
        problems = [f"{why}: {first_few(words)}" for why, words in absent.items() if words]
        if len(sets) > MOST_CHOSEN:
            problems.append(f"At most {MOST_CHOSEN} classes fit, so the rest are left out.")
        self._complain(". ".join(problems))
        self._explain(typed[kept[typed]], [], quiet(hint))

    def _select(self, points: Outline, panel: int) -> None:
        here = inside(self.som.lattice.xy, points)[self.som.winners] & self._kept
        parts = (
            f"{n} {percent(here[r].sum() / max(1, here.sum()))}" for n, r in self._shown.items()
        )
        makeup = paragraph("In this region:", ", ".join(parts))
        self._explain(np.flatnonzero(here), points, quiet("This region has no words."), makeup)

    def _explain(self, rows: np.ndarray, region: Outline, otherwise: str, first: str = "") -> None:
        """Draw and test the sets, and tell about the `rows` that were typed or selected."""
        self._region = region
        sets = self._named(self._shown | ({REGION: rows} if region and len(rows) else {}))
        self.clustering.value = clustering_card(self.som, sets, self._among, **self._testing())
        self._draw()  # After the tests, so that no picture stands beside another's numbers.
        card = self._about(rows, bool(region))
        self.details.value = first + card if card else otherwise

    def _named(self, sets: Sets) -> dict[str, pd.Index]:
        return {name: self.som.index[rows] for name, rows in sets.items()}

    @property
    def _among(self) -> pd.Index | None:
        """What the filters keep, unless they keep all."""
        return None if self._kept.all() else self.som.index[self._kept]

    def _figure(self) -> go.Figure:
        view, (least, most) = self.view.value, self.frequency.value
        self.shade.disabled = view == "Overlaid"
        reveal(self.shared_scale, view == "Side by side")
        reveal(self.balanced, view == "Decision zones")
        style = {"glosses": self._glosses, **self._size, **self._style()}
        if least > self._counts.min() or most < self._counts.max():
            style["note"] = (
                f"Only words seen {least:,} to {most:,} times are counted. {style['note']}"
            )
        if view == "Decision zones":
            style |= {"balanced": self.balanced.value, "smooth": int(self.shade.value == "share")}
            zones = plot.zones(self.som, self._kinds(), **style)
            return outlined(zones.update_layout(dragmode=False), self._region)
        style |= {"overlay": view == "Overlaid", "shared_scale": self.shared_scale.value}
        sets, shade = self._named(self._shown), self.shade.value
        hits = plot.hits(self.som, sets, shade=shade, among=self._among, **style)
        return outlined(hits, self._region)

    def _kinds(self) -> pd.Series:
        """Class each row by its smallest set. One that is left with none still keeps its color."""
        names, kinds = [*self._shown], np.full(len(self._kept), -1)
        for name in sorted(names, key=lambda name: -len(self._shown[name])):
            kinds[self._shown[name]] = names.index(name)
        return pd.Series(pd.Categorical.from_codes(kinds, names), self.som.index)

    def _click(self, x: float, y: float, panel: int, word: int | None) -> None:
        lattice = self.som.lattice
        row, col = (
            node_at(lattice, x, y) if word is None else divmod(self.som.winners[word], lattice.cols)
        )
        here = self.som.winners == row * lattice.cols + col
        names = list(self._shown)
        names = names[panel : panel + 1] + names[:panel] + names[panel + 1 :]
        found = {name: self._shown[name][here[self._shown[name]]] for name in names}
        self.details.value = self._cell_card(
            f"Row {row}, column {col}", found, np.flatnonzero(here)
        )


def members(labels: pd.Series, names: dict[str, str] | None = None) -> Sets:
    """Find the rows of each class, largest first, and write its tag or its entry in `names` out."""
    codes, present = pd.factorize(labels)
    if names is None:  # A few short labels may only look like tags.
        tagset = recognize(labels) if len(present) >= 5 else None
        names = tag_names(tagset) if tagset else {}
    found = {
        f"{names[label]} [{label}]" if label in names else str(label): np.flatnonzero(codes == code)
        for code, label in enumerate(present)
    }
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))
