"""Bars of k-NN accuracy by class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm.analysis import Accuracy, Trials
from ctm.plot.colors import INK, MUTED, class_colors, series_colors, tint
from ctm.plot.layout.page import Page, expect
from ctm.plot.layout.text import literal, shortened, text_width
from ctm.plot.series import AXES_ROOM, HEIGHT, described, error_bars, rounded, value_axis


def accuracy(
    trials: Trials | Accuracy | Mapping[str, Trials | Accuracy],
    *,
    published: Mapping[str, float] | None = None,
    published_label: str = "published",
    title: str | None = None,
    caption: str = "",
) -> go.Figure:
    """Draw k-NN accuracy by class and overall, with standard deviations and the baseline.

    Parameters
    ----------
    trials : result of `ctm.knn_trials` or `ctm.knn_accuracy`, or a dict of them by name
    published : dict, optional
        Fractions by class or "overall", drawn as diamonds.
    published_label : str
        Their name in the legend. Say which corpus they come from.
    title : str, optional
    caption : str, optional
        Added to the caption, as for the parameters of the maps.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    given = trials if isinstance(trials, Mapping) and trials else {"": trials}
    named: dict[str, Any] = {
        name: Trials((one,)) if isinstance(one, Accuracy) else one for name, one in given.items()
    }
    for one in named.values():
        expect(one, Trials, "ctm.knn_trials or ctm.knn_accuracy")
    published = dict(published if published is not None else {})
    if not all(0 <= value <= 1 for value in published.values()):
        raise ValueError(f"published must be fractions, such as 0.72 for 72%, not {published}.")
    names = {name for one in named.values() for name in one.scores} | set(published)
    colors = class_colors(names - {"overall"}) | {"overall": MUTED}
    groups, single, first = list(colors), len(named) == 1, next(iter(named.values()))

    traces, baselines = [], []
    step = 0.76 / len(named)
    for i, (name, color) in enumerate(series_colors(named).items()):
        scores = named[str(name)].scores.reindex(columns=groups)
        mean, std = scores.mean(), scores.std()
        x = np.arange(len(groups)) + (i + 0.5) * step - 0.38
        fill = [tint(c, 0.8) for c in colors.values()] if single else tint(color, 0.8)
        bar = {"type": "bar", "x": x.round(3).tolist(), "y": rounded(mean), "width": step * 0.94}
        bar |= {"marker": {"color": fill}, "error_y": error_bars(std), "showlegend": not single}
        traces.append(bar | described(name, groups, mean, std, percent=True))
        baselines += [(x[-1] + end * step, named[str(name)].baseline) for end in (-0.56, 0.56)]
        baselines += [(None, None)]
        if len(groups) * len(named) <= 26:
            values = ["" if np.isnan(value) else f"{value:.0%}" for value in mean]
            heights = rounded(mean * 0 + 1.055)
            traces.append(
                {"type": "scatter", "mode": "text", "x": bar["x"], "y": heights, "text": values}
                | {"textfont": {"size": 11}, "showlegend": False, "hoverinfo": "skip"}
            )
    legend = [*([] if single else named), "baseline: always guess the largest class"]
    x_ends, y_ends = zip(*baselines, strict=True)
    line = {"type": "scatter", "mode": "lines", "x": x_ends, "y": y_ends, "name": legend[-1]}
    traces.append(line | {"line": {"color": "black", "width": 2.5, "dash": "4px,2px"}})
    traces[-1]["hovertemplate"] = "baseline %{y:.1%}<extra></extra>"
    if published:
        legend.append(published_label)
        values_given = pd.Series(published)
        marker = {"symbol": "diamond", "size": 11, "color": "white"}
        traces.append(
            {"type": "scatter", "mode": "markers", "y": rounded(values_given)}
            | {"x": [groups.index(name) + 0.2 * single for name in published]}
            | {"marker": {**marker, "line": {"color": INK, "width": 1.5}}}
            | described(published_label, list(published), values_given, values_given * np.nan, True)
        )

    corpora = "; ".join(dict.fromkeys(one.runs[0].corpus for one in named.values()))
    runs = " or ".join(map(str, sorted({len(one.runs) for one in named.values()})))
    spread = "One trial." if runs == "1" else f"Means of {runs} trials; error bars are ±1 SD."
    page = Page(title, f"{corpora}. {spread} {caption}", legend, **AXES_ROOM)
    ticks = [literal(shortened(name, 16)) for name in groups]
    slanted = max(text_width(tick, 12) for tick in ticks) > page.plot_width / len(groups)
    if single and not slanted:
        sizes = {**first.runs[0].sizes, "overall": len(first.runs[0].votes)}
        ticks = [f"{t}<br>n = {sizes.get(g, 0):,}" for t, g in zip(ticks, groups, strict=True)]
    page = Page(title, page.caption, legend, **AXES_ROOM | {"below": 80 if slanted else 38})
    xaxis = {"tickvals": list(range(len(groups))), "ticktext": ticks, "tickangle": -40 * slanted}
    xaxis |= {"range": [-0.55, len(groups) - 0.45], "showgrid": False}
    yaxis = value_axis(f"{first.runs[0].k}-NN accuracy", percent=True) | {"range": [0, 1.1]}
    return page.figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, barmode="overlay")
