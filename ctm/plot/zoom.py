"""A map's labels: those that fit, and the rest for a saved page to reveal on zoom.

A figure that hides labels carries its table of words in ``layout.meta``, which every copy keeps.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm.plot.layout.page import Trace, scatter, size_of
from ctm.plot.layout.view import View
from ctm.plot.words import by_node, glossed, hover_texts, label_traces, listing, place

MOST_LISTED = 80  # Hidden words in one node's hover text.
ZOOMS = 2, 4, 8
NARROW, NARROW_FONT = (280, 350, 560), 12  # Plots on phones and tablets, in pixels.


def node_labels(
    table: pd.DataFrame, colors: Mapping[Hashable, str], view: View, size: int | None = None
) -> tuple[list[Trace], int]:
    """Draw the words of `table` that fit, and count the hidden ones.

    Hovering lists those under their node's first label, or on an unseen point if it has none.
    """
    shown, size, behind = place(table, view, leeway=min(0.7 * view.scale.min(), 300), size=size)
    hidden = table.drop(shown.index)
    lists = {
        node: f"<i>Hidden on this node:</i><br>{listing(words, MOST_LISTED)}"
        for node, words in by_node(hidden["node"].to_numpy(), glossed(hidden)).items()
    }
    shown["hover"] = [
        f"{text}<br>{lists.pop(node)}" if node in lists else text
        for text, node in zip(hover_texts(shown), shown["node"].tolist(), strict=True)
    ]
    points = hidden.groupby("node")[["x", "y"]].first().loc[list(lists)].to_numpy().round(2)
    unlabeled = scatter(points, "markers", marker={"opacity": 0}, hoverinfo="text")
    unlabeled["hovertext"] = list(lists.values())
    traces = [*behind, unlabeled, *label_traces(shown, colors, size)]
    # A saved page knows each trace by this mark, even if others were added or removed.
    return [trace | {"meta": f"labels {i}"} for i, trace in enumerate(traces)], len(hidden)


def hidden_note(hidden: int) -> str:
    """Count the hidden words, in one line of the narrowest caption."""
    return f"Commonest shown; {hidden:,} hidden (hover to see)." if hidden else ""


def kept_for_zoom(
    table: pd.DataFrame, colors: Mapping[Hashable, str], view: View, hidden: int
) -> dict[str, Any]:
    """Make a figure's ``layout.meta``. As one short string, the words cost little to copy."""
    own_labels = table["label"].where(table["label"] != table["word"], "")
    steps = np.diff(table.index, prepend=0)  # From row to row. Mostly ones, they pack well.
    table = table.assign(label=own_labels, kind=table["kind"].map(str), row=steps)
    words = b64encode(zlib.compress(json.dumps(table.to_dict("list")).encode(), 3)).decode()
    kinds, note = list(map(str, colors)), hidden_note(hidden)
    return {"zoom": {"words": words, "kinds": kinds, "bounds": list(view.bounds), "note": note}}


def kept(figure: go.Figure, name: str) -> Any:
    """Give what a figure carries under `name`, or None."""
    return figure.layout.meta.get(name) if isinstance(figure.layout.meta, dict) else None


def for_page(figure: go.Figure) -> dict[str, Any] | None:
    """Give a page the words of `figure`, and their labels for narrow screens and deeper zooms.

    Each layer of labels is laid out for a plot so many `times` the size of the figure's own.
    """
    if not (zoom := kept(figure, "zoom")):
        return None
    table = pd.DataFrame(json.loads(zlib.decompress(b64decode(zoom["words"]))))
    table = table.assign(row=table["row"].cumsum()).set_index("row", drop=False)
    table["label"] = table["label"].where(table["label"] != "", table["word"])
    (width, height), margin = size_of(figure), figure.layout.margin
    width -= (margin.l or 0) + (margin.r or 0)
    height -= (margin.t or 0) + (margin.b or 0)
    ours = [trace for trace in figure.data if str(trace.meta).startswith("labels ")]
    own_size = int(max((np.max(trace.textfont.size or 0) for trace in ours), default=0))
    layers = []
    for times in [*(narrow / width for narrow in NARROW if narrow < width), *ZOOMS]:
        view = View(zoom["bounds"], width * times, height * times)
        size = own_size if times > 1 else NARROW_FONT
        traces, hidden = node_labels(table, dict.fromkeys(zoom["kinds"], ""), view, size)
        marked = {trace["meta"]: trace for trace in traces}
        layers.append({"times": times, "traces": marked, "note": hidden_note(hidden)})
        if times > 1 and not hidden:
            break
    return {"layers": layers, "columns": table.to_dict("list")}
