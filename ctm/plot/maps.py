"""The map with its words on it, and the U-matrix."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm._util import expect, one_of, whole_number
from ctm.analysis import clusters, decision_zones
from ctm.classes import UNCLASSED, Classes
from ctm.plot.colors import tint
from ctm.plot.layout.page import WIDTH, Page, Trace, swatches
from ctm.plot.layout.view import (
    CELL_HOVER,
    WHITE,
    Bounds,
    View,
    cells,
    framing,
    map_axes,
    painted,
    whole,
    within,
)
from ctm.plot.words import Glosses, classed, label_table, listings, reclassed
from ctm.plot.zoom import hidden_note, kept_for_zoom, node_labels
from ctm.recipe import provenance
from ctm.som import A_MAP, Map, OccurrenceMap, WordMap

_SHADING = {
    "classes": "Shading: the class that prevails on the nearest node with words.",
    "umatrix": "Shading: the U-matrix, darker where adjacent nodes differ more.",
    None: "",
}
_SPOTS = "A word is written once for each class with 5% of its uses, where most of those fall."
_PATCHES = "Shading: the nodes nearer to a word with a class than to any other word."


def word_map(
    som: Map,
    classes: Classes | str | None = None,
    *,
    background: str | None = "classes",
    glosses: Glosses | None = None,
    labels: str = "words",
    zoom: Iterable[str] | None = None,
    mark: Iterable[str] | None = None,
    title: str | None = None,
    bounds: Bounds | None = None,
    width: int = WIDTH,
    height: int | None = None,
) -> go.Figure:
    """Draw a map with each word at or near its node, and no two overlapping.

    Where not all fit, the commonest are shown, and hovering lists the others. Saved as a web
    page, the figure also reveals them on zoom.

    Parameters
    ----------
    som : WordMap or OccurrenceMap
        On a map of occurrences, a word is written once for each class that it is used in.
    classes : pandas.Series or dict, optional
        A class by word, to color by. Left out, the colors are the map's own `ctm.clusters`.
        If under three quarters of the words have one, those get patches of their own, and their
        labels are placed first.
    background : "classes", "umatrix" or None
    glosses : pandas.DataFrame or dict, optional
        `pinyin`, `english` and `meaning` by word, shown on hover; or just a gloss by word.
    labels : "words" or "english"
        Write the words themselves, or their glosses.
    zoom : list of str, optional
        Show only the part of the map where most of these words lie.
    mark : list of str, optional
        Words to highlight.
    title : str, optional
    bounds : (left, right, top, bottom), optional
        Show only this part of the map, measured in nodes.
    width, height : int
        The figure's size in pixels. Left out, the height follows from the map's proportions.
    """
    expect(som, Map, A_MAP)
    if background is not None:
        one_of("background", background, ["classes", "umatrix"])
    given = clusters(som) if classes is None else classes
    kinds, colors = classed(som.labels(given), given)
    spots = _spots(som, kinds)
    points, frequencies = som.lattice.xy[spots["node"]], spots.set_index("word")["frequency"]
    table = label_table(frequencies, points, spots["kind"].to_numpy(), glosses, labels)
    table["node"] = spots["node"].to_numpy()
    table["marked"] = spots.index.isin(som.rows(() if mark is None else mark))
    table["sought"] = spots.index.isin(som.rows(() if zoom is None else zoom))
    if zoom is not None:
        bounds = framing(_huddle(points[table["sought"]]), som.lattice)

    few = int(table["first"].sum())
    shading = _PATCHES if few and background == "classes" else _SHADING[background]
    about = [
        provenance(som),
        reclassed(som, classes),
        _SPOTS * isinstance(som, OccurrenceMap),
        shading,
    ]
    about += [f"Words with a class ({few:,}) are labeled first."] * bool(few)

    def page_for(in_view: int, hidden: int) -> Page:
        notes = about.copy()
        notes += [f"This part holds {in_view:,} of the words."] * (in_view < len(table))
        notes += ["Colors are clusters of the map, not word classes."] * (classes is None)
        caption = " ".join(filter(None, notes)) + "\n" + hidden_note(hidden)
        return Page(title, caption, colors, whole_number("width", width, 300))

    # The caption depends on the layout, which depends on the caption's room: allow for the longest.
    longest = page_for(len(table) - (bounds is not None), hidden=1)
    limits = whole(som.lattice)
    view = View.on(longest, within(bounds or limits, limits), height)
    inside = table[view.contains(points)]
    priority = ["marked", "sought", "first", "frequency"]
    inside = inside.sort_values(priority, ascending=False, kind="stable")
    words, hidden = node_labels(inside, colors, view)
    traces = [*_background(som, background, kinds, colors, bool(few)), *words, *swatches(colors)]
    meta = kept_for_zoom(inside, colors, view, hidden) if hidden else None
    page = page_for(len(inside), hidden)
    return page.figure(traces, view.height, meta=meta, **map_axes(view.bounds))


def umatrix(
    som: Map,
    *,
    glosses: Glosses | None = None,
    title: str | None = None,
    width: int = 700,
    height: int | None = None,
) -> go.Figure:
    """Draw how far each node's model is from the adjacent ones. Dark ridges part the clusters.

    The options are those of `word_map`.
    """
    expect(som, Map, A_MAP)
    distances = som.umatrix().astype(np.float32)
    words = listings(som, som.rows(None), 6, glosses)
    hover = [
        f"{distance:.3g}" + (f"<br>{words[node]}" if node in words else "")
        for node, distance in enumerate(distances.ravel().tolist())
    ]
    bar = {"title": {"text": "mean distance to adjacent nodes", "side": "right"}, "thickness": 12}
    bar |= {"outlinewidth": 0, "x": 1, "ypad": 0}
    scale = [[0, WHITE], [0.5, "#8fa1b8"], [1, "#141d2e"]]
    traces = cells(som.lattice, distances, scale, hover, bar)
    caption = f"{provenance(som)} Light valleys are clusters; dark ridges part them."
    page = Page(title, caption, width=width, right=90)
    view = View.on(page, whole(som.lattice), height)
    return page.figure(traces, view.height, **map_axes(view.bounds), **CELL_HOVER)


def zone_codes(som: Map, kinds: pd.Series, names: Iterable[Hashable], **rule: Any) -> np.ndarray:
    """Give each node the number, from 1, of the class in `names` that prevails on it, or 0."""
    zones = decision_zones(som, kinds.where(kinds != UNCLASSED), **rule)
    return pd.Index(list(names), dtype=object).get_indexer(zones.to_numpy().ravel()) + 1


def regions(som: Map, kinds: pd.Series, colors: Mapping[Hashable, str], few: bool) -> list[Trace]:
    """Tint each node by the class that prevails on the nearest node that has a classed word.

    Where only a `few` words have a class, a node that is nearer to any other word stays white.
    """
    from scipy.spatial import KDTree

    codes = zone_codes(som, kinds, colors)
    if codes.any():
        xy, sources = som.lattice.xy, np.unique(som.winners) if few else np.flatnonzero(codes)
        codes = codes[sources][KDTree(xy[sources]).query(xy)[1]]
    tints = [tint(color, 0.18 if few else 0.1) for color in colors.values()]
    return painted(som.lattice, codes, [WHITE, *tints])


def _spots(som: Map, kinds: pd.Series) -> pd.DataFrame:
    """Give each label's `word`, `kind`, `node` and `frequency`, under a row of the map."""
    if isinstance(som, WordMap):
        spots = som.tally(som.rows(None)).sort_index().assign(kind=kinds.to_numpy())
        return spots.assign(frequency=spots["frequency"] * som.vectors.have_frequencies)
    assert isinstance(som, OccurrenceMap) and som.text
    by_kind = kinds.reset_index(drop=True).groupby(kinds.to_numpy(), sort=False).indices
    spots = pd.concat(som.tally(rows).assign(kind=kind) for kind, rows in by_kind.items())
    totals = spots.groupby(["word", "kind"], sort=False)["frequency"].transform("sum")
    usual = totals * 20 >= spots.groupby("word", sort=False)["frequency"].transform("sum")
    return spots.assign(frequency=totals)[usual].drop_duplicates(["word", "kind"])


def _background(
    som: Map, background: str | None, kinds: pd.Series, colors: Mapping[Hashable, str], few: bool
) -> list[Trace]:
    if background == "classes":
        return regions(som, kinds, colors, few)
    if background is None:
        return painted(som.lattice, np.zeros(som.shape), [WHITE])
    return cells(som.lattice, som.umatrix(), [[0, WHITE], [0.25, "#f6f7f9"], [1, "#b4bdca"]])


def _huddle(points: np.ndarray) -> np.ndarray:
    """Keep the tightest group of 60% of the points, and those close to it."""
    from scipy.spatial import KDTree

    if not len(points):
        raise ValueError("zoom has no words. Name some words of the map, or leave it out.")
    centers = np.unique(points, axis=0)
    radii = KDTree(points).query(centers, [int(np.ceil(0.6 * len(points)))])[0][:, 0]
    return points[np.hypot(*(points - centers[radii.argmin()]).T) <= 1.5 * radii.min() + 2]
