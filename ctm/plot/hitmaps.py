"""Kohonen's hit diagrams and decision zones."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ctm._util import counted, expect
from ctm.classes import UNCLASSED, Classes
from ctm.plot.colors import FAINT, INK, MUTED, class_colors, tint
from ctm.plot.layout.page import WIDTH, Page, Trace, note, scatter, swatches
from ctm.plot.layout.placement import place_labels
from ctm.plot.layout.text import brief, literal, shortened, text_width
from ctm.plot.layout.view import View, map_axes, painted, whole
from ctm.plot.maps import zone_codes
from ctm.plot.words import by_node, classed, listing
from ctm.recipe import provenance
from ctm.som import WordMap

MOST_SETS = 24
FEW = 5  # Sets of up to this many words are ringed and labeled.
STEPS = 6  # Shades on a scale.
HEADING, KEY, GUTTER = 22, 26, 14  # Pixels above, below and between panels.
_STILL_LEGEND = {"legend": {"itemclick": False, "itemdoubleclick": False}}  # No traces to switch.
_CLEAR = "rgba(0,0,0,0)"

WordSets = Iterable[str] | Mapping[Any, Iterable[str]]


class _Set:
    """Some words of a map, commonest first, with their hits."""

    def __init__(self, som: WordMap, name: Hashable, words: Iterable[str], tokens: bool) -> None:
        rows = np.unique(som.vectors.rows(words))
        frequencies = som.frequencies.to_numpy()[rows]
        rows = rows[np.argsort(-frequencies, kind="stable")]
        self.name, self.nodes = name, som.winners[rows]
        self.words = [som.words[row] for row in rows.tolist()]
        self.hits = som.hits(self.words, tokens=tokens).ravel()
        self.unit = "occurrence" if tokens else "word"

    def hover(self, most: int, heading: str = "") -> list[str]:
        texts = [""] * len(self.hits)
        for node, words in by_node(self.nodes, self.words).items():
            size = counted(self.hits[node], self.unit)
            texts[node] = f"{heading}{size}: {listing(words, most)}"
        return texts


class _Scale:
    """Shades for the hits of some sets. `steps` holds the least count of each."""

    def __init__(self, sets: list[_Set]) -> None:
        counts = [one.hits[one.hits > 0] for one in sets]
        most = max((np.quantile(c, 0.97, method="lower") for c in counts if len(c)), default=1)
        most = max(most, min(STEPS, max(one.hits.max() for one in sets)))
        exact = np.linspace(1, np.sqrt(most), STEPS) ** 2
        unit = np.maximum(1, 10 ** np.floor(np.log10(exact)) / 2)
        rounded = np.unique(np.rint(exact / unit) * unit).astype(int)
        self.steps = rounded if most > STEPS else np.arange(1, most + 1)
        # Scattered single hits need a strong shade, and a carpet of them a faint one.
        covered = max(map(len, counts)) / len(sets[0].hits)
        self._palest = float(np.interp(covered, [0.05, 0.6], [0.55, 0.2]))

    def shades(self, color: str) -> list[str]:
        strengths = np.linspace(self._palest**0.5, 1.14, len(self.steps)) ** 2
        return [tint(color, s) for s in strengths] if len(self.steps) > 1 else [color]

    def key(self, color: str) -> str:
        pairs = zip(self.shades(color), map(brief, self.steps), strict=True)
        return "  ".join(f'<span style="color:{c};font-size:140%">■</span>{n}' for c, n in pairs)


def hits(
    som: WordMap,
    words: WordSets | None = None,
    *,
    tokens: bool = False,
    shared_scale: bool = False,
    overlay: bool = False,
    mark: Iterable[str] | None = None,
    title: str | None = None,
    width: int | None = None,
    height: int | None = None,
) -> go.Figure:
    """Draw how many words of a set fall on each node.

    The most crowded 3% of the nodes share the darkest shade, so they do not wash out the rest.

    Parameters
    ----------
    som : WordMap
    words : list of str, or dict of such lists by name, optional
        One set of words, or several for a panel each. Left out, all the words.
    tokens : bool, default False
        Count each word as often as it occurs.
    shared_scale : bool, default False
        Give a shade the same meaning in all panels.
    overlay : bool, default False
        Draw all sets on one map, each in its color. Sets that share a node split its cell.
    mark : list of str, optional
        Words to ring and name. Left out, those of any set of five words or fewer.
    title : str, optional
    width, height : int, optional
        The figure's width, and the most that its height may be, in pixels.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    named = words if isinstance(words, Mapping) else {"": som.words if words is None else words}
    if not 1 <= len(named) <= MOST_SETS:
        raise ValueError(f"Give 1 to {MOST_SETS} sets of words, not {len(named)}.")
    sets = [_Set(som, name, members, tokens) for name, members in named.items()]
    colors = class_colors(named) if "" not in named else dict.fromkeys(named, "#27406b")
    marked = None if mark is None else som.vectors.rows(mark)
    panels = [sets] if overlay else [[one] for one in sets]
    width = width or (WIDTH if len(panels) > 1 else 760 if overlay else 560)
    caption = f"{provenance(som)} A shade stands for at least so many {sets[0].unit}s on a node."
    legend = {one.name: colors[one.name] for one in sets if overlay}
    page = Page(title, caption, legend, width, above=HEADING, below=KEY)

    room = height - page.top - page.bottom + HEADING + KEY if height else None
    across, view = _arrange(som, len(panels), page.plot_width, room)
    down, gaps = -(-len(panels) // across), np.array([GUTTER, HEADING + KEY])
    pitch = view.size + gaps
    wide, high = pitch * [across, down] - gaps
    grid = {"rows": down, "columns": across, "pattern": "independent"}
    grid |= {"xgap": gaps[0] / pitch[0], "ygap": gaps[1] / pitch[1]}
    span = [0, min(1, wide / page.plot_width)]
    layout: dict[str, Any] = {"grid": grid | {"domain": {"x": span}}}
    traces, notes = [], []
    for number, panel in enumerate(panels, 1):
        suffix = "" if number == 1 else str(number)
        layout |= map_axes(view.bounds, suffix, fixedrange=True)
        scale = _Scale(sets if shared_scale else panel)
        few = [word for one in panel if len(one.words) <= FEW for word in one.words]
        ringed = som.vectors.rows(few) if marked is None else marked
        drawn = [*_shaded(som, panel, scale, colors), *_ringed(som, ringed, view)]
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in drawn]
        key = scale.key(MUTED if len(panel) > 1 else colors[panel[0].name])
        frame = {"xref": f"x{suffix} domain", "yref": f"y{suffix} domain"}
        notes += [note(_heading(panel, view.width), 0, 1, 13, yanchor="bottom", yshift=2, **frame)]
        notes += [note(key, 0, 0, 11 if view.width > 240 else 9, yshift=-2, **frame)]
    if len(panels) == 1:  # Plotly ignores a grid of one cell.
        layout["xaxis"]["domain"] = span
    figure = page.figure([*traces, *swatches(legend)], high, annotations=notes, **layout)
    return figure.update_layout(_STILL_LEGEND)


def zones(
    som: WordMap,
    classes: Classes,
    *,
    tokens: bool = False,
    title: str | None = None,
    width: int = 760,
    height: int | None = None,
) -> go.Figure:
    """Color each node by the class with the most hits on it, as in Kohonen's Figure 14.

    With `tokens`, each word counts as often as it occurs. The rest is as for `word_map`.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    kinds, colors = classed(som.words, classes)
    colors = {name: tint(color, 0.8) for name, color in colors.items() if name != UNCLASSED}
    codes, names = zone_codes(som, kinds, colors, tokens), [None, *colors]
    won = kinds.to_numpy() == np.array(names, object)[codes[som.winners]]
    hover = [""] * som.lattice.size
    for node, words in by_node(som.winners[won], kinds.index[won].tolist()).items():
        hover[node] = f"{literal(names[codes[node]])}: {listing(words, 5)}"
    unit = "occurrences" if tokens else "words"
    caption = f"{provenance(som)} A node has the color of the class with the most {unit} on it."
    page = Page(title, caption + " Pale nodes have none.", colors, width)
    view = View.on(page, whole(som.lattice), height)
    traces = [painted(som.lattice, codes, [FAINT, *colors.values()], hover), *swatches(colors)]
    return page.figure(traces, view.height, **map_axes(view.bounds)).update_layout(_STILL_LEGEND)


def _arrange(som: WordMap, panels: int, width: float, height: float | None) -> tuple[int, View]:
    """Choose how many panels stand side by side, and their size."""
    left, right, top, bottom = bounds = whole(som.lattice)
    aspect = float(np.clip((bottom - top) / (right - left), 0.2, 1.3))

    def panel_width(across: int) -> float:
        tallest = np.inf if height is None else height / -(-panels // across) - HEADING - KEY
        return max(40, min((width + GUTTER) / across - GUTTER, tallest / aspect))

    usual = 2 if panels == 4 else min(panels, 3)
    across = usual if height is None else max(range(1, panels + 1), key=panel_width)
    return across, View(bounds, panel_width(across), panel_width(across) * aspect)


def _shaded(
    som: WordMap, sets: list[_Set], scale: _Scale, colors: Mapping[Hashable, str]
) -> list[Trace]:
    """Draw one set's hits, or stripe each cell with the shades of the sets that hit it."""
    levels = np.stack(
        [np.searchsorted(scale.steps, one.hits, side="right") for one in sets], axis=1
    )
    palette = [FAINT, *(shade for one in sets for shade in scale.shades(colors[one.name]))]
    if len(sets) == 1:
        return [painted(som.lattice, levels, palette, sets[0].hover(5))]
    codes = np.where(levels > 0, levels + len(scale.steps) * np.arange(len(sets)), 0)
    present = (levels > 0).sum(axis=1, keepdims=True)
    stripes = 2 if len(sets) == 2 else max(6, present.max())
    hitting_first = np.take_along_axis(codes, np.argsort(levels == 0, axis=1, kind="stable"), 1)
    striped = np.take_along_axis(hitting_first, np.arange(stripes) * present // stripes, 1)
    parts = zip(*(one.hover(3, f"{literal(one.name)}, ") for one in sets), strict=True)
    hover = ["<br>".join(filter(None, texts)) for texts in parts]
    unseen = painted(som.lattice, np.zeros(som.shape), [_CLEAR], hover)
    return [painted(som.lattice, striped, palette) | {"hoverinfo": "skip"}, unseen]


def _ringed(som: WordMap, rows: np.ndarray, view: View) -> list[Trace]:
    """Ring and name some words, whose cells would be easy to miss."""
    if not len(rows):
        return []
    points = som.lattice.xy[som.winners[rows]]
    texts = [shortened(som.words[row]) for row in rows]
    ring = max(18, 1.7 * view.scale.max())
    pixels = view.to_pixels(points)
    pixels[:, 1] += np.where(pixels[:, 1] > view.height / 2, -1, 1) * (ring / 2 + 11)
    placed = place_labels(texts, pixels, view.size, size=14)
    marker = {"symbol": "circle-open", "size": ring, "color": INK, "line": {"width": 1.5}}
    font = {"size": 14, "shadow": "0 0 2px white, 0 0 3px white, 0 0 4px white"}
    names = {"text": [literal(texts[i]) for i in placed.shown]}
    return [
        scatter(points.round(2), "markers", marker=marker, cliponaxis=False),
        scatter(view.from_pixels(placed.centers), "text", textfont=font, **names),
    ]


def _heading(sets: list[_Set], width: float) -> str:
    """Name a panel and count its words, as far as its width allows."""
    size = counted(len({word for one in sets for word in one.words}), "word")
    name = str(sets[0].name) if len(sets) == 1 else ""
    if text_width(f"{name}  {size}", 14) > width and name:
        size = ""
    while len(name) > 2 and text_width(name, 14) > width:
        name = shortened(name, len(name) - 1)
    return f'<b><span style="color:{INK}">{literal(name)}</span></b>  {size}' if name else size
