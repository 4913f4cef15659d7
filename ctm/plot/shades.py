"""The shades of a hit diagram: a set's count on each node, or its share of the words around it."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ctm._util import counted
from ctm.plot.colors import FAINT, tint
from ctm.plot.layout.page import Trace
from ctm.plot.layout.text import brief
from ctm.plot.layout.view import painted
from ctm.plot.words import Glosses, listings
from ctm.som import Lattice, Map

STEPS = 6  # Shades on a scale of counts.
LEVELS = 40  # And on one of shares.


class WordSet:
    """Some words of a map, or some occurrences, with their hits."""

    def __init__(
        self, som: Map, name: Hashable, which: Any, tokens: bool, glosses: Glosses | None
    ) -> None:
        self.name, self._som, self._glosses = name, som, glosses
        self.rows = union(som, [som.rows(which)])
        self.hits = hits_of(som, self.rows, tokens)
        self.unit = "occurrence" if tokens else som.UNIT

    def hover(self, most: int, heading: str = "") -> list[str]:
        """List the commonest words on each node."""
        texts = [""] * len(self.hits)
        listed = listings(self._som, self.rows, most, self._glosses)
        for node in np.flatnonzero(self.hits).tolist():
            words = f": {listed[node]}" if node in listed else ""
            texts[node] = f"{heading}{counted(self.hits[node], self.unit)}{words}"
        return texts


def union(som: Map, sets: Iterable[np.ndarray]) -> np.ndarray:
    """Give the rows that are in any of the `sets`, each once."""
    return np.flatnonzero(np.bincount(np.concatenate([*sets]), minlength=len(som.winners)))


def hits_of(som: Map, rows: np.ndarray, tokens: bool) -> np.ndarray:
    """Count the words in `rows`, or their occurrences, by node."""
    weights = som.weights(tokens)[rows]
    return np.bincount(som.winners[rows], weights, som.lattice.size).astype(np.int64)


class Counts:
    """Shades for the hits of some sets. `steps` holds the least count of each."""

    def __init__(self, lattice: Lattice, sets: list[WordSet]) -> None:
        counts = [one.hits[one.hits > 0] for one in sets]
        # The fullest 3% of the nodes share a shade, if that is even one node.
        tops = (
            np.quantile(c, 0.97 if len(c) > 33 else 1, method="lower") for c in counts if len(c)
        )
        most = max(tops, default=1)
        most = max(most, min(STEPS, max(one.hits.max() for one in sets)))
        exact = np.linspace(1, np.sqrt(most), STEPS) ** 2
        unit = np.maximum(1, 10 ** np.floor(np.log10(exact)) / 2)
        rounded = np.unique(np.rint(exact / unit) * unit).astype(int)
        self.lattice, self.steps = lattice, rounded if most > STEPS else np.arange(1, most + 1)
        # Scattered single hits need a strong shade, and a carpet of them a faint one.
        covered = max(map(len, counts)) / lattice.size
        self._palest = float(np.interp(covered, [0.05, 0.6], [0.55, 0.2]))

    def shaded(self, one: WordSet, color: str) -> tuple[list[Trace], str]:
        """Draw a set, and write its key."""
        strengths = np.linspace(self._palest**0.5, 1.14, len(self.steps)) ** 2
        shades = [tint(color, s) for s in strengths] if len(self.steps) > 1 else [color]
        levels = np.searchsorted(self.steps, one.hits, side="right")
        traces = painted(self.lattice, levels, [FAINT, *shades], one.hover(5))
        return traces, _key(shades, map(brief, self.steps))


class Shares:
    """Each set's share of `everything` around a place, with Gaussian weights of width `smooth`.

    It fades where the weight of `everything` is under `least`.
    """

    def __init__(
        self,
        lattice: Lattice,
        sets: list[WordSet],
        everything: np.ndarray,
        smooth: float,
        least: float,
    ) -> None:
        self.lattice, self.smooth, self._total = lattice, smooth, max(1, everything.sum())
        around = lattice.smoothed(everything, smooth)
        self.faded, around = around.flat[lattice.cells] < least, np.maximum(around, least)
        self.fields = {one.name: lattice.smoothed(one.hits, smooth) / around for one in sets}

    def overall(self, one: WordSet) -> float:
        """Give the share that a set would have everywhere, were it evenly mixed."""
        return float(one.hits.sum() / self._total)

    def shaded(self, one: WordSet, color: str, shared_scale: bool) -> tuple[list[Trace], str]:
        """Draw a set, and write its key."""
        shares = self.fields[one.name].flat[self.lattice.cells]
        peak = max(field.max() for field in self.fields.values()) if shared_scale else shares.max()
        decade = 10 ** np.floor(np.log10(peak or 1))
        top = min(1, next(n * decade for n in (1, 2, 4, 6, 8, 10, 20) if n * decade >= peak))
        palette = [tint(color, strength) for strength in np.linspace(0, 1.3, LEVELS + 1)]
        hover = [
            f"{percent(share)} around here<br>{words}".removesuffix("<br>") if not faded else words
            for share, words, faded in zip(shares.tolist(), one.hover(5), self.faded, strict=True)
        ]
        traces = painted(self.lattice, np.rint(shares / top * LEVELS), palette, hover)
        quarters = (percent(top * n / 4) for n in range(1, 5))
        return traces, _key(palette[LEVELS // 4 :: LEVELS // 4], quarters)

    def outlined(self, one: WordSet, color: str) -> Trace:
        """Draw a line halfway between a set's overall share and its highest."""
        field = self.fields[one.name]
        # A set that is all the words is outlined where they end.
        level = min(0.999 * field.max(), (self.overall(one) + field.max()) / 2) or 1
        xs, ys = (np.r_[a[0] - 1, a, a[-1] + 1] for a in (self.lattice.xs, self.lattice.ys))
        return {
            "type": "contour",
            "x": xs,
            "y": ys,
            "z": np.pad(field, 1, "edge").astype(np.float32),  # So that it reaches the frame.
            "contours": {"type": "constraint", "operation": "<", "value": level},
            "fillcolor": "rgba({},{},{},0.18)".format(*bytes.fromhex(color[1:])),
            "line": {"color": color, "width": 2},
            "hoverinfo": "skip",
            "showlegend": False,
        }


def percent(share: float) -> str:
    """Write a share with two digits."""
    return f"{share:.0%}" if share >= 0.1 else f"{round(100 * share, 4):.2g}%"


def _key(shades: Iterable[str], labels: Iterable[str]) -> str:
    pairs = zip(shades, labels, strict=True)
    return "  ".join(f'<span style="color:{c};font-size:140%">■</span>{n}' for c, n in pairs)
