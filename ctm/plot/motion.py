"""Words on the move: from epoch to epoch, or from one corpus to another."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm._util import expect
from ctm.analysis import clusters
from ctm.classes import Classes
from ctm.plot.colors import INK, MUTED, RULE, series_colors
from ctm.plot.layout.page import Page, Trace, entry, scatter, strokes, swatches
from ctm.plot.layout.view import View, map_axes, whole
from ctm.plot.maps import regions
from ctm.plot.words import Glosses, classes_note, label_traces, place, word_table
from ctm.recipe import provenance
from ctm.som import WordMap
from ctm.vectors import WordVectors

LANDMARKS = 120  # Words of the map written in gray behind the arrows.


def replay(
    maps: Sequence[WordMap],
    classes: Classes | None = None,
    *,
    epochs: Iterable[int] | None = None,
    title: str | None = None,
) -> go.Figure:
    """Animate a small map as it orders itself. At rest, the figure shows the last state.

    `maps` have the same words on the same lattice, at one moment of training each. `epochs` names
    those moments, if not 0, 1, 2 and so on. The rest is as for `word_map`.
    """
    maps = list(maps) if isinstance(maps, Iterable) else []
    for som in maps:
        expect(som, WordMap, "a map from ctm.train_map")
    if len({(som.words, som.lattice) for som in maps}) != 1:
        raise ValueError("A replay needs a list of maps with the same words and the same shape.")
    names = [str(epoch) for epoch in (range(len(maps)) if epochs is None else epochs)]
    if not len(set(names)) == len(names) == len(maps):
        raise ValueError(f"Give {len(maps)} different epochs, one for each map.")
    last = maps[-1]
    note = classes_note(classes, last.words)
    if classes is None:
        classes, note = clusters(last), "Colors are clusters of the last map, not word classes."
    table, colors = word_table(last.vectors, last.lattice.xy[last.winners], classes)
    kinds = table.set_index("word")["kind"]
    table = table.sort_values("first", ascending=False, kind="stable")
    moments = dict(zip(names, maps, strict=True))
    captions = {n: f"Epoch {n}: {provenance(som)} {note}" for n, som in moments.items()}
    pages = {n: Page(title, text, colors, width=760, below=76) for n, text in captions.items()}
    page = max(pages.values(), key=lambda one: one.bottom)  # Room for the longest caption.
    view = View.on(page, whole(last.lattice), None, tallest=440)

    def state(som: WordMap) -> list[Trace]:
        table[["x", "y"]] = som.lattice.xy[som.winners[table.index]]
        size = 14 if len(table) <= 60 else 11
        shown, _, _ = place(table, view, leeway=view.scale.min(), size=size)
        quiet = {"hovertext": None, "hoverinfo": "skip"}
        labels = [trace | quiet for trace in label_traces(shown, colors, size)]
        return [*regions(som, kinds, colors, table["first"].any()), *labels]

    def show(frames: list[Any], milliseconds: int) -> dict[str, Any]:
        pace = {"frame": {"duration": milliseconds, "redraw": True}, "transition": {"duration": 0}}
        return {"method": "animate", "args": [frames, {**pace, "mode": "immediate"}]}

    corner = {"y": 0, "yanchor": "top", "xanchor": "left", "bordercolor": RULE}
    buttons = [{"label": "Play", **show(names, 350)}, {"label": "Pause", **show([None], 0)}]
    menu = {"type": "buttons", "direction": "right", "buttons": buttons, "showactive": False}
    slider = {
        "steps": [{"label": name, **show([name], 0)} for name in names],
        "active": len(maps) - 1,
        "currentvalue": {"prefix": "epoch ", "font": {"size": 13, "color": INK}, "offset": 2},
    }
    figure = page.figure(
        [*state(last), *swatches(colors)],
        view.height,
        updatemenus=[{**corner, **menu, "x": 0, "pad": {"t": 22}}],
        sliders=[{**corner, **slider, "x": 0.18, "len": 0.82, "pad": {"t": 6}}],
        **map_axes(view.bounds, fixedrange=True),
    )
    frames = []
    for name, som in moments.items():
        caption = {"annotations": pages[name].figure([], view.height).layout.annotations}
        frames.append({"name": name, "data": state(som), "layout": caption})
    figure.frames = frames
    figure.layout.annotations = caption["annotations"]
    return figure


def shifts(
    som: WordMap,
    before: WordVectors,
    after: WordVectors,
    words: Iterable[str],
    *,
    glosses: Glosses | None = None,
    labels: str = "words",
    title: str | None = None,
) -> go.Figure:
    """Draw an arrow for each word, from its place by one corpus to its place by another.

    `before` and `after` are vectors from two corpora that both have the `words`, made with the same
    settings and seed as the map's own. Its commonest words appear in gray, as landmarks. The rest
    is as for `word_map`.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    for vectors in (before, after):
        expect(vectors, WordVectors, "vectors from ctm.context_vectors")
    before = before.select(words)
    after = after.select(before.words)
    starts, ends = (
        som.lattice.xy[som.place(vectors).to_numpy() @ [som.lattice.cols, 1]].round(2)
        for vectors in (before, after)
    )
    names = [f"from: {before.corpus}", f"to: {after.corpus}"]
    first, second = series_colors(names).values()
    caption = f"Map: {provenance(som)} Gray words are its commonest."
    moved = (starts != ends).any(axis=1)
    caption += "" if moved.all() else " A ring marks a word that stays on its node."
    page = Page(title, caption, names)
    view = View.on(page, whole(som.lattice), None)

    moving = word_table(before, starts, None, glosses, labels)[0].assign(kind="moving", marked=True)
    others = word_table(som.vectors, som.lattice.xy[som.winners], None, glosses, labels)[0]
    others = others[~others["word"].isin(before.words)].nlargest(LANDMARKS, "frequency")
    table = pd.concat([moving, others.assign(kind="landmark")])
    shown, _, (ties, _) = place(table, view, size=13, dots=True)
    [behind] = label_traces(shown, {"landmark": "#8b929b"}, 11)
    [front] = label_traces(shown, {"moving": INK}, 13)
    front["textfont"]["shadow"] = "auto"

    head = {"symbol": "arrow", "angleref": "previous", "color": second}
    heads = {"marker": head | {"size": [0, 13, 0] * int(moved.sum())}, "cliponaxis": False}
    ring = {"symbol": "circle-open", "size": 14, "color": second, "line": {"width": 2}}
    paths = np.stack([starts, ends], axis=1)[moved]
    keys = swatches({names[0]: first, names[1]: second})
    keys[0]["marker"]["symbol"], keys[1]["marker"]["symbol"] = "circle", "triangle-right"
    traces = [
        behind,
        ties,
        strokes(paths, line={"color": MUTED, "width": 1.2}, opacity=0.7),
        strokes(paths, "markers", **heads, **entry(names[1])),
        scatter(ends[~moved], "markers", marker=ring, **entry(names[1])),
        scatter(starts, "markers", marker={"color": first, "size": 7}),
        front,
        *keys,
    ]
    return page.figure(traces, view.height, **map_axes(view.bounds))
