"""Kohonen's hit diagrams and decision zones."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ctm._util import counted, expect, one_of
from ctm.classes import UNCLASSED, Classes
from ctm.plot.colors import FAINT, INK, class_colors, tint
from ctm.plot.layout.page import WIDTH, Page, Trace, scatter, strokes, swatches
from ctm.plot.layout.page import note as annotation
from ctm.plot.layout.placement import box_outlines, place_labels
from ctm.plot.layout.text import literal, shortened, text_width
from ctm.plot.layout.view import CELL_HOVER, WHITE, Bounds, View, framing, map_axes, painted, whole
from ctm.plot.maps import zone_codes
from ctm.plot.shades import Counts, Shares, WordSet, hits_of, percent, union
from ctm.plot.words import Glosses, classed, in_english, listings, reclassed
from ctm.recipe import provenance
from ctm.som import A_MAP, Map, OccurrenceMap
from ctm.som.lattice import NEAR

MOST_SETS = 24
MOST_RINGED = 20  # In an explorer.
FEW = 5  # Sets of up to this many words are ringed and labeled.
HEADING, KEY, GUTTER = 22, 26, 14  # Pixels above, below and between panels.
_STILL_LEGEND = {"legend": {"itemclick": False, "itemdoubleclick": False}}  # No traces to switch.

WordSets = Iterable[Any] | Mapping[Any, Iterable[Any]]


def hits(
    som: Map,
    words: WordSets | None = None,
    *,
    shade: str = "count",
    smooth: float | None = None,
    among: Iterable[Any] | None = None,
    tokens: bool = False,
    shared_scale: bool = False,
    overlay: bool = False,
    zoom: bool = False,
    mark: Iterable[str] | None = None,
    glosses: Glosses | None = None,
    title: str | None = None,
    note: str = "",
    width: int | None = None,
    height: int | None = None,
) -> go.Figure:
    """Draw how many words of a set fall on each node, or their share of the words around it.

    The most crowded 3% of the nodes have the darkest count, so they do not wash out the rest.

    Parameters
    ----------
    som : WordMap or OccurrenceMap
        On a map of occurrences, sets and classes are of those: see `OccurrenceMap`.
    words : list of str, or dict of such lists by name, optional
        One set of words, or several for a panel each. Left out, all the words.
    shade : "count", "share" or "both"
        Counts are Kohonen's, and are high wherever a node is crowded. Shares show where a set
        prevails, and fade out where no words are near. "both" gives each set two panels.
    smooth : float, optional
        How far around a node a share looks: the σ of Gaussian weights, in nodes. Left out, it is
        1, or more on a map with fewer words than nodes.
    among : list of str, optional
        The words that a share is of, together with the sets. Left out, all the words.
    tokens : bool, default False
        Count each word as often as it occurs.
    shared_scale : bool, default False
        Give a shade the same meaning in all panels.
    overlay : bool, default False
        Draw all sets on one map, each as an outline around its highest shares.
    zoom : bool, default False
        Show only the part of the map where nearly all of each set falls.
    mark : list of str, optional
        Words to ring and name. Left out, those of any set of five words or fewer.
    glosses : pandas.DataFrame or dict, optional
        As for `word_map`. Rings and hover text then give the English too.
    title, note : str, optional
        The note is added to the caption, as to say how the words were chosen.
    width, height : int, optional
        The figure's width, and the most that its height may be, in pixels.
    """
    expect(som, Map, A_MAP)
    one_of("shade", shade, ["count", "share", "both"])
    named = words if isinstance(words, Mapping) else {"": words}
    if isinstance(som, OccurrenceMap) and isinstance(words, str):  # Nothing else would name it.
        named = {f"‘{words}’": words}
    if not 1 <= len(named) <= MOST_SETS:
        raise ValueError(f"Give 1 to {MOST_SETS} sets of words, not {len(named)}.")
    sets = [WordSet(som, name, members, tokens, glosses) for name, members in named.items()]
    colors = class_colors(named) if "" not in named else dict.fromkeys(named, "#27406b")
    marked = None if mark is None else som.rows(mark)
    kinds = ["outline"] if overlay else ["count", "share"] if shade == "both" else [shade]
    groups = [sets] if overlay else [[one] for one in sets]
    panels = [(group, kind) for group in groups for kind in kinds]
    shares = _shares(som, sets, among, tokens, smooth)
    width = width or (WIDTH if len(panels) > 1 else 760 if overlay else 560)
    meaning = _meaning(kinds, sets[0].unit, shares.smooth, among is None)
    near = "few are" if isinstance(som, OccurrenceMap) else "no word is"
    meaning += f" It fades where {near} near." * (kinds != ["count"] and any(shares.faded))
    bounds = _holding(som, sets) if zoom else whole(som.lattice)
    meaning += " This is only a part of the map." * (bounds != whole(som.lattice))
    caption = f"{provenance(som)} {meaning} {note}".strip()
    legend = {one.name: colors[one.name] for one in sets if overlay}
    page = Page(title, caption, legend, width, above=HEADING, below=KEY)

    room = height - page.top - page.bottom + HEADING + KEY if height else None
    across, view = _arrange(bounds, len(panels), page.plot_width, room, len(kinds))
    down, gaps = -(-len(panels) // across), np.array([GUTTER, HEADING + KEY])
    pitch = view.size + gaps
    wide, high = pitch * [across, down] - gaps
    grid = {"rows": down, "columns": across, "pattern": "independent"}
    grid |= {"xgap": gaps[0] / pitch[0], "ygap": gaps[1] / pitch[1]}
    span = [0, min(1, wide / page.plot_width)]
    layout: dict[str, Any] = {"grid": grid | {"domain": {"x": span}}}
    traces, notes = [], []
    for number, (panel, kind) in enumerate(panels, 1):
        suffix = "" if number == 1 else str(number)
        layout |= map_axes(view.bounds, suffix, fixedrange=True)
        one, heading = (
            panel[0],
            _heading(som, panel, view.width, shares if kind == "share" else None),
        )
        if kind == "outline":
            drawn, key = _overlaid(som, sets, shares, colors), ""
        elif kind == "share":
            drawn, key = shares.shaded(one, colors[one.name], shared_scale)
        else:
            scale = Counts(som.lattice, sets if shared_scale else panel)
            drawn, key = scale.shaded(one, colors[one.name])
        few = [row for one in panel if len(one.rows) <= FEW for row in one.rows]
        ringed = np.array(few, int) if marked is None else marked
        drawn += _ringed(som, ringed, view, glosses)
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in drawn]
        frame = {"xref": f"x{suffix} domain", "yref": f"y{suffix} domain"}
        notes += [annotation(heading, 0, 1, 13, yanchor="bottom", yshift=2, **frame)]
        key = f"{kind} {key}" if shade == "both" and key else key
        notes += [annotation(key, 0, 0, 11 if view.width > 240 else 9, yshift=-2, **frame)]
    if len(panels) == 1:  # Plotly ignores a grid of one cell.
        layout["xaxis"]["domain"] = span
    figure = page.figure([*traces, *swatches(legend)], high, annotations=notes, **layout)
    return figure.update_layout(_STILL_LEGEND | CELL_HOVER)


def zones(
    som: Map,
    classes: Classes | str,
    *,
    tokens: bool = False,
    balanced: bool = False,
    smooth: float = 0,
    mark: Iterable[str] = (),
    glosses: Glosses | None = None,
    title: str | None = None,
    note: str = "",
    width: int = 760,
    height: int | None = None,
) -> go.Figure:
    """Color each node by the class with the most hits on it, as in Kohonen's Figure 14.

    `tokens`, `balanced` and `smooth` are as for `ctm.decision_zones`, and the rest as for `hits`.
    """
    expect(som, Map, A_MAP)
    kinds, colors = classed(som.labels(classes), classes)
    colors = {name: tint(color, 0.8) for name, color in colors.items() if name != UNCLASSED}
    codes = zone_codes(som, kinds, colors, tokens=tokens, balanced=balanced, smooth=smooth)
    names = [None, *colors]
    won = kinds.to_numpy() == np.array(names, object)[codes[som.winners]]
    hover = [""] * som.lattice.size
    for node, words in listings(som, np.flatnonzero(won), 5, glosses).items():
        hover[node] = f"{literal(names[codes[node]])}: {words}"
    unit = "occurrences" if tokens else f"{som.UNIT}s"
    rule = f"the largest part of its {unit}" if balanced else f"the most {unit}"
    rule += f" around it (Gaussian weights, σ = {smooth:g})" if smooth else " on it"
    caption = f"{provenance(som)} A node has the color of the class with {rule}."
    caption += " Pale nodes have none." * (not codes.all())
    caption = " ".join(filter(None, [caption, reclassed(som, classes), note]))
    page = Page(title, caption, colors, width)
    view = View.on(page, whole(som.lattice), height)
    traces = [*painted(som.lattice, codes, [FAINT, *colors.values()], hover), *swatches(colors)]
    traces += _ringed(som, som.rows(mark), view, glosses)
    figure = page.figure(traces, view.height, **map_axes(view.bounds))
    return figure.update_layout(_STILL_LEGEND | CELL_HOVER)


def _holding(som: Map, sets: list[WordSet]) -> Bounds:
    """Frame each set but for its outermost fiftieth on every side."""
    points = [som.lattice.xy[som.winners[one.rows]] for one in sets if len(one.rows)]
    if not points:
        return whole(som.lattice)
    ends = np.vstack([np.quantile(each, [0.02, 0.98], axis=0, method="nearest") for each in points])
    return framing(ends, som.lattice)


def _arrange(
    bounds: Bounds, panels: int, width: float, height: float | None, together: int
) -> tuple[int, View]:
    """Choose how many panels stand side by side, in runs of `together`, and their size."""
    left, right, top, bottom = bounds
    aspect = float(np.clip((bottom - top) / (right - left), 0.2, 1.3))

    def panel_width(across: int) -> float:
        tallest = np.inf if height is None else height / -(-panels // across) - HEADING - KEY
        return max(40, min((width + GUTTER) / across - GUTTER, tallest / aspect))

    usual = 2 if panels == 4 or together == 2 else min(panels, 3)
    choices = range(together, panels + 1, together)
    across = usual if height is None else max(choices, key=panel_width)
    return across, View(bounds, panel_width(across), panel_width(across) * aspect)


def _overlaid(
    som: Map, sets: list[WordSet], shares: Shares, colors: Mapping[Hashable, str]
) -> list[Trace]:
    """Outline each set, over blank cells that list their words."""
    parts = zip(*(one.hover(3, f"{literal(one.name)}, ") for one in sets), strict=True)
    hover = ["<br>".join(filter(None, texts)) for texts in parts]
    outlines = [shares.outlined(one, colors[one.name]) for one in sets]
    return [*painted(som.lattice, np.zeros(som.shape), [WHITE], hover), *outlines]


def _shares(
    som: Map,
    sets: list[WordSet],
    among: Iterable[Any] | None,
    tokens: bool,
    smooth: float | None,
) -> Shares:
    pool = union(som, [som.rows(among), *(one.rows for one in sets)])
    if smooth is None:  # About the distance from a word to the next.
        smooth = round(max(1, np.sqrt(som.lattice.size / max(1, len(pool)))), 1)
    everything, least = hits_of(som, pool, tokens), NEAR
    if isinstance(som, OccurrenceMap):  # A stray few must not look like a region.
        usual_crowd = len(pool) / max(1, int(np.count_nonzero(everything)))
        least = max(NEAR, usual_crowd * min(1, smooth))
    return Shares(som.lattice, sets, everything, smooth, least)


def _meaning(kinds: list[str], unit: str, smooth: float, whole_map: bool) -> str:
    """Say how to read the panels."""
    share = f"share of the {'' if whole_map else 'chosen '}{unit}s around a node"
    share += f" (Gaussian weights, σ = {smooth:g})"
    meanings = {
        "count": f"A count's shade stands for at least so many {unit}s on a node.",
        "share": f"A percentage is the set's {share}; the heading has its overall share.",
        "outline": f"Outlined is where a set's {share} is nearer its peak than its overall share.",
    }
    return " ".join(meanings[kind] for kind in kinds)


def _ringed(som: Map, rows: np.ndarray, view: View, glosses: Glosses | None) -> list[Trace]:
    """Ring and name some words, whose cells would be easy to miss, each where it is commonest."""
    table = som.tally(rows).drop_duplicates("word")
    if table.empty:
        return []
    rows, points = table.index.to_numpy(), som.lattice.xy[table["node"]]
    texts = list(map(shortened, in_english(table["word"].tolist(), glosses)))
    ring = max(18, 1.7 * view.scale.max())
    pixels = view.to_pixels(points)
    pixels[:, 1] += np.where(pixels[:, 1] > view.height / 2, -1, 1) * (ring / 2 + 11)
    placed = place_labels(texts, pixels, view.size, size=13)
    marker = {"symbol": "circle-open", "size": ring, "color": INK, "line": {"width": 1.5}}
    halo = marker | {"color": "white", "line": {"width": 4}}  # Both show on any shade.
    cards = view.from_pixels(box_outlines(placed))
    names = {"text": [literal(texts[i]) for i in placed.shown], "textfont": {"size": 13}}
    names["customdata"] = rows[placed.shown].tolist()  # Tells a widget which word was clicked.
    return [
        *(scatter(points.round(2), "markers", marker=m, cliponaxis=False) for m in (halo, marker)),
        strokes(cards, fill="toself", fillcolor="rgba(255,255,255,0.85)", line={"width": 0}),
        scatter(view.from_pixels(placed.centers), "text", **names),
    ]


def _heading(som: Map, sets: list[WordSet], width: float, shares: Shares | None) -> str:
    """Name a panel and count its words, as far as its width allows."""
    size = counted(len(union(som, (one.rows for one in sets))), som.UNIT)
    size += f", {percent(shares.overall(sets[0]))}" if shares else ""
    name = str(sets[0].name) if len(sets) == 1 else ""
    if text_width(f"{name}  {size}", 14) > width and name:
        size = percent(shares.overall(sets[0])) if shares else ""
    while len(name) > 2 and text_width(f"{name} {size}", 14) > width:
        name = shortened(name, len(name) - 1)
    return f'<b><span style="color:{INK}">{literal(name)}</span></b>  {size}' if name else size
