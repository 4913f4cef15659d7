"""A map's labels: those that fit, and the rest for a saved page to reveal on zoom.

A figure that hides labels carries its table of words in ``layout.meta``, which every copy keeps.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.io.json import to_json_plotly

from ctm.plot.layout.page import WIDTH, Trace, scatter
from ctm.plot.layout.view import View
from ctm.plot.words import by_node, hover_texts, label_traces, listing, place

MOST_LISTED = 80  # Hidden words in one node's hover text.
ZOOMS = 2, 4, 8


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
        for node, words in by_node(hidden["node"].to_numpy(), hidden["word"].tolist()).items()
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
    columns = table.assign(label=own_labels, kind=table["kind"].map(str)).to_dict("list")
    words = b64encode(zlib.compress(json.dumps(columns).encode(), 3)).decode()
    kinds, note = list(map(str, colors)), hidden_note(hidden)
    return {"zoom": {"words": words, "kinds": kinds, "bounds": list(view.bounds), "note": note}}


def zoom_script(figure: go.Figure) -> str:
    """Give a page the labels for deeper zooms, laid out at the size and font that `figure` has."""
    layout = figure.layout
    kept = layout.meta.get("zoom") if isinstance(layout.meta, dict) else None
    if not kept:
        return ""
    table = pd.DataFrame(json.loads(zlib.decompress(b64decode(kept["words"]))))
    table["label"] = table["label"].where(table["label"] != "", table["word"])
    width = (layout.width or WIDTH) - (layout.margin.l or 0) - (layout.margin.r or 0)
    height = (layout.height or 450) - (layout.margin.t or 0) - (layout.margin.b or 0)
    ours = [trace for trace in figure.data if str(trace.meta).startswith("labels ")]
    size = max((np.max(trace.textfont.size or 0) for trace in ours), default=0)
    layers = []
    for times in ZOOMS:
        view = View(kept["bounds"], width * times, height * times)
        traces, hidden = node_labels(table, dict.fromkeys(kept["kinds"], ""), view, int(size))
        marked = {trace["meta"]: trace for trace in traces}
        layers.append({"times": times, "traces": marked, "note": hidden_note(hidden)})
        if not hidden:
            break
    script = Path(__file__).with_name("reveal.js").read_text(encoding="utf-8")
    call = f'reveal(document.getElementById("figure"), {to_json_plotly(layers)})'
    return f"<script>{script}{call}</script>"
