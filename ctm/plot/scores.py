"""k-NN accuracy by class, and learning curves."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from pandas.api.types import is_numeric_dtype

from ctm._util import expect
from ctm.analysis import Accuracy, Trials
from ctm.analysis.curves import AMOUNT, LearningCurve
from ctm.plot.charts import HEIGHT, ROOM, described, express, scale, spaced_bars
from ctm.plot.colors import INK, MUTED, class_colors, tint
from ctm.plot.layout.page import Page, legend_name, scatter, strokes
from ctm.plot.layout.text import literal, shortened, text_width
from ctm.plot.words import classes_note
from ctm.recipe import Recipe, provenance

BASELINE = "baseline: always guess the largest class"

Score = Trials | Accuracy | LearningCurve


def accuracy(
    trials: Score | Mapping[str, Score],
    *,
    published: Mapping[str, float] | None = None,
    published_label: str = "published",
    title: str | None = None,
    caption: str = "",
) -> go.Figure:
    """Draw k-NN accuracy by class and overall, with standard deviations and the baseline.

    `trials` is a result of `ctm.knn_trials` or `ctm.knn_accuracy`, or a dict of them by name.
    `published` gives fractions by class or "overall", drawn as diamonds; let `published_label` say
    which corpus they come from. `caption` is added to the corpus and the settings.

    A result of `ctm.learning_curve`, or a dict of them that score the same words, is drawn as a
    curve with its intervals and its shuffled control.
    """
    given = trials if isinstance(trials, Mapping) and trials else {"": trials}
    named: dict[str, Any] = {
        str(name): Trials((t,)) if isinstance(t, Accuracy) else t for name, t in given.items()
    }
    published = dict(published if published is not None else {})
    if all(isinstance(one, LearningCurve) for one in named.values()):
        if published:
            raise ValueError("published is by class, and a learning curve is not. Leave it out.")
        return _curves(named, title, caption)
    for one in named.values():
        expect(one, Trials, "a score from ctm.knn_trials or ctm.knn_accuracy")
    if not all(0 <= value <= 1 for value in published.values()):
        raise ValueError(f"published must be fractions, such as 0.72 for 72%, not {published}.")
    names = {name for one in named.values() for name in one.scores} | set(published)
    colors = class_colors(names - {"overall"}) | {"overall": MUTED}
    groups, single, first = list(colors), len(named) == 1, next(iter(named.values())).runs[0]

    step = 0.76 / len(named)
    means = {n: t.scores.reindex(columns=groups).agg(["mean", "std"]).T for n, t in named.items()}
    points = described(pd.concat(means, names=["series", "x"]).reset_index(), True, step)
    chart = spaced_bars(points, step, x="place", y="mean", error_y="std", orientation="v")
    if single:
        chart[0].update(marker_color=[tint(c, 0.8) for c in colors.values()], showlegend=False)
    if len(points) <= 26:
        scored = points.dropna(subset="mean")
        values = {"text": scored["mean"].map("{:.0%}".format).tolist(), "textfont": {"size": 11}}
        chart.append(scatter(scored.assign(y=1.055)[["place", "y"]].to_numpy(), "text", **values))
    legend = [*([] if single else named), BASELINE]
    overall = points.loc[points["x"] == "overall", "place"]
    middles = np.c_[overall, [one.baseline for one in named.values()]]
    dashes = {"color": "black", "width": 2.5, "dash": "4px,2px"}
    baseline = strokes(middles[:, None] + [[-0.56 * step, 0], [0.56 * step, 0]], line=dashes)
    baseline |= {"hoverinfo": "y+name", "name": legend[-1], "showlegend": True}
    chart.append(baseline | {"hovertemplate": "baseline %{y:.1%}<extra></extra>"})
    if published:
        legend.append(published_label)
        marks = pd.DataFrame({"x": list(published), "mean": list(published.values())})
        marks = described(marks.assign(series=published_label, std=np.nan), True)
        marks["place"] = [groups.index(name) + 0.2 * single for name in published]
        [diamonds] = express("scatter", marks, x="place", y="mean", symbol_sequence=["diamond"])
        outline = {"color": INK, "width": 1.5}
        chart.append(diamonds.update(marker={"size": 11, "color": "white", "line": outline}))

    runs = " or ".join(map(str, sorted({len(one.runs) for one in named.values()})))
    spread = "One trial." if runs == "1" else f"Means of {runs} trials; error bars are ±1 SD."
    reclassed = dict.fromkeys(classes_note(one.runs[0].classes) for one in named.values())
    notes = filter(None, [provenance(*named.values()), spread, *reclassed, caption])
    page = Page(title, " ".join(notes), legend, **ROOM)
    ticks = [literal(shortened(name, 16)) for name in groups]
    slanted = max(text_width(tick, 12) for tick in ticks) > page.plot_width / len(groups)
    if single and not slanted:
        sizes = {**first.sizes, "overall": len(first.votes)}
        ticks = [f"{t}<br>n = {sizes.get(g, 0):,}" for t, g in zip(ticks, groups, strict=True)]
    page = replace(page, below=80 if slanted else 38)
    xaxis = {"tickvals": list(range(len(groups))), "ticktext": ticks, "tickangle": -40 * slanted}
    xaxis |= {"range": [-0.55, len(groups) - 0.45], "showgrid": False}
    yaxis = scale(f"{first.k}-NN accuracy", percent=True) | {"range": [0, 1.1]}
    return page.figure(chart, HEIGHT, xaxis=xaxis, yaxis=yaxis)


def _curves(curves: Mapping[str, LearningCurve], title: str | None, caption: str) -> go.Figure:
    """Draw learning curves, each over a dotted line for its shuffled text."""
    first = next(iter(curves.values()))
    x, single = str(first.table.index.name), len(curves) == 1
    if (
        len(
            {
                (c.table.index.name, c.example.k, frozenset(c.classes.items()))
                for c in curves.values()
            }
        )
        > 1
    ):
        raise ValueError(
            "Curves in one figure need the same classes, words, by and k. Give the others the "
            "first one's words, as in words=first.classes.index."
        )
    tables = {name or "real text": curve.table for name, curve in curves.items()}
    points = pd.concat(tables, names=["series", "x"]).reset_index()
    xaxis = scale(x, points["x"] if x == AMOUNT else None)
    if is_numeric_dtype(points["x"]):
        xaxis |= {"tickmode": "array", "tickvals": points["x"].unique().tolist()}
    else:
        points["x"], xaxis["type"] = points["x"].map(literal), "category"
    points["hover"] = [
        f"<b>{legend_name(p.series)}</b><br>{p.x}: {p.accuracy:.1%}"
        + f" ({p.low:.1%} to {p.high:.1%})" * pd.notna(p.low)
        + f"<br>shuffled {p.shuffled:.1%}; words met {p.met:.0%}"
        for p in points.itertuples()
    ]
    points = points.eval("above = high - accuracy").eval("below = accuracy - low")
    errors = {"error_y": "above", "error_y_minus": "below"}
    chart = express("line", points, x="x", y="accuracy", symbol="series", **errors)
    controls = express("line", points, x="x", y="shuffled", markers=True)
    for line, control in zip(chart, controls, strict=True):
        line.update(marker_size=7, offsetgroup=line.name)
        control.update(line={"dash": "dot", "width": 1.5}, marker_size=4, offsetgroup=line.name)
        control.update(name="shuffled text", showlegend=single)
    nowhere = np.full((1, 2), np.nan)
    dots, dashes = {"color": MUTED, "dash": "dot"}, {"color": INK, "width": 1, "dash": "dash"}
    keys = {BASELINE: dashes} if single else {"shuffled text": dots, BASELINE: dashes}
    chart += controls + [
        scatter(nowhere, "lines", name=name, line=line, showlegend=True)
        for name, line in keys.items()
    ]

    def each(said: Iterable[str], joint: str = "; ") -> str:
        return joint.join(dict.fromkeys(said))

    runs = [curve.example for curve in curves.values()]
    notes = [
        f"{each(run.corpus for run in runs)}. The same {len(first.classes):,} words throughout;",
        "one that a sample lacks counts as wrong.",
        f"Means of {each((curve.sampling for curve in curves.values()), ', or ')}.",
        "Bars are 95% intervals over those texts.",
        "A point that takes all the text has none." * bool(points["low"].isna().any()),
        each((f"{Recipe.of(run).describe(seeds=False)}." for run in runs), " "),
        classes_note(first.classes),
        caption,
    ]
    page = Page(title, " ".join(filter(None, notes)), [*tables, "shuffled text", BASELINE], **ROOM)
    yaxis = scale(f"{first.example.k}-NN accuracy", percent=True) | {"range": [0, 1.02]}
    beside = {"scattermode": "group", "scattergap": 0.85} if xaxis.get("type") == "category" else {}
    figure = page.figure(chart, HEIGHT, xaxis=xaxis, yaxis=yaxis, **beside)
    figure.update_layout(legend_itemsizing="trace")  # Thickened dashes would look solid.
    return figure.add_hline(first.baseline, line=dashes, layer="below")
