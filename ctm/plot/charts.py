"""Plain charts on plotly.express: measurements and word frequencies."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from pandas.api.types import is_numeric_dtype

from ctm._util import counted, expect, whole_number
from ctm.corpus import Corpus
from ctm.plot.colors import INK, MUTED, series_colors, tint
from ctm.plot.layout.page import Page, axis, legend_name, note
from ctm.plot.layout.text import literal, shortened, text_width, wrapped

HEIGHT = 340
ROOM: dict[str, Any] = {"left": 60, "below": 46, "right": 14, "above": 6}


def lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    *,
    color: str | None = None,
    title: str | None = None,
    caption: str = "",
    log_x: bool = False,
    log_y: bool = False,
    percent: bool = False,
) -> go.Figure:
    """Draw one column of a table against another. Repeated rows give a mean and its SD.

    `table` has a row per measurement, as from `ctm.sweep`. The columns `x` and `y` run across and
    up, and give the axes their titles. There is a line for each value of the column `color`.
    `percent` shows the fractions in `y` as percentages. Name the corpus and the settings in
    `caption`.
    """
    points, spread = _means(table, x, y, color)
    points = described(points, percent)
    if is_numeric_dtype(table[x]):
        xaxis = scale(x, table[x] if log_x else None)
    else:
        points["x"] = points["x"].map(literal)
        xaxis = scale(x) | {"type": "category", "categoryarray": points["x"].unique().tolist()}
        points["x"] = pd.Categorical(points["x"], xaxis["categoryarray"])
    points = points.dropna(subset="mean").sort_values(["rank", "x"])
    chart = express("line", points, x="x", y="mean", error_y="std", symbol="series")
    for line in chart:
        line.update(mode="lines+markers" if len(line.x) <= 40 else "lines", marker_size=7)
    page = Page(title, caption + spread, points["series"].unique(), **ROOM)
    yaxis = scale(y, table[y] if log_y else None, percent)
    return page.figure(chart, HEIGHT, xaxis=xaxis, yaxis=yaxis)


def bars(
    table: pd.DataFrame,
    x: str,
    y: str,
    *,
    color: str | None = None,
    title: str | None = None,
    caption: str = "",
    log_y: bool = False,
    percent: bool = False,
) -> go.Figure:
    """Draw a horizontal bar for each category, in the order given, with its mean and SD.

    `x` is the column of categories, and `y` the column of values. The rest is as for `lines`.
    """
    points, spread = _means(table, x, y, color)
    groups, series = points["x"].unique(), points["series"].unique()
    ticks = [wrapped(shortened(group, 90), 280, 12) for group in groups]
    pitch = max(20 * len(series) + 12, 16 * max(map(len, ticks)) + 4)
    points = described(points, percent, step=20 / pitch).dropna(subset="mean")
    chart = spaced_bars(points, 20 / pitch, x="mean", y="place", error_x="std", orientation="h")
    digits = 2 - int(np.log10(table[y].abs().max() or 1))  # What the longest bar would show.
    shown = points["mean"] if percent or log_y else points["mean"].round(digits) + 0.0
    values = [
        note(_written(value, percent), 1, place, yref="y", yanchor="middle", xshift=8)
        for value, place in zip(shown, points["place"], strict=True)
    ]
    left = min(280, max(text_width(str(group), 12) for group in groups)) + 10
    room: dict[str, Any] = ROOM | {"left": left, "right": 60}
    page = Page(title, caption + spread, series, **room)
    xaxis = scale(y, table[y] if log_y else None, percent)
    yaxis = {"tickvals": list(range(len(groups))), "ticktext": ["<br>".join(t) for t in ticks]}
    yaxis |= {"range": [len(groups) - 0.5, -0.5], "showgrid": False, "ticklabelstandoff": 6}
    return page.figure(chart, pitch * len(groups), annotations=values, xaxis=xaxis, yaxis=yaxis)


def frequency_curve(
    corpus: Corpus, min_count: int | None = None, *, title: str | None = None
) -> go.Figure:
    """Draw what each frequency threshold keeps: its share of the vocabulary, and of the text.

    `min_count` is a threshold to mark.
    """
    expect(corpus, Corpus, "a corpus from ctm.read_corpus")
    counts = corpus.frequencies.to_numpy()
    chosen = [] if min_count is None else [whole_number("min_count", min_count)]
    thresholds = np.unique([*np.geomspace(1, counts[0], 90).round().astype(int), *chosen])
    kept = np.searchsorted(-counts, -thresholds, side="right")
    covered = np.r_[0, np.cumsum(counts)][kept] / counts.sum()
    hover = [
        f"A threshold of {threshold:,} keeps {counted(words, 'word')}, {share:.1%} of the text"
        for threshold, words, share in zip(thresholds, kept, covered, strict=True)
    ]
    shares = {"running text covered": covered, "different words kept": kept / len(counts)}
    wide = pd.DataFrame({"x": thresholds, "hover": hover, **shares})
    chart = express("line", wide.melt(["x", "hover"], var_name="series"), x="x", y="value")
    caption = f"{corpus.name}. {counts.sum():,} running words, {len(counts):,} different ones."
    xaxis = scale("threshold: the fewest occurrences that a word must have", wide["x"])
    yaxis = scale("share", percent=True) | {"range": [0, 1.1]}
    figure = Page(title, caption, shares, **ROOM).figure(chart, HEIGHT, xaxis=xaxis, yaxis=yaxis)
    for threshold in chosen:
        text, early = hover[np.searchsorted(thresholds, threshold)], threshold**2 <= counts[0]
        side = {"xanchor": "left" if early else "right", "xshift": 6 if early else -6}
        figure.add_vline(threshold, line={"color": MUTED, "dash": "dot", "width": 1.5})
        figure.add_annotation(note(text, float(np.log10(threshold)), 1, 12, xref="x", **side))
    return figure


def _means(table: pd.DataFrame, x: str, y: str, color: str | None) -> tuple[pd.DataFrame, str]:
    """Give the `mean` and `std` of each `series` at each `x`, and a sentence for the caption."""
    expect(table, pd.DataFrame, "a table, as from ctm.sweep")
    for column in (x, y, color or x):
        if column not in table:
            raise ValueError(f"The table has no column {column!r}. Choose from {list(table)}.")
    if not is_numeric_dtype(table[y]) or table[[x, y]].dropna().empty:
        raise ValueError(f"The column {y!r} must hold numbers. Choose another, or add rows.")
    if (infinite := np.isinf(table[y].astype(float))).any():
        raise ValueError(
            f"The column {y!r} is infinite where {x} is {table[x][infinite].iloc[0]}, and that "
            "cannot be drawn. Leave that row out."
        )
    prefix = f"{color} = " if color and is_numeric_dtype(table[color]) else ""
    series = [f"{prefix}{name}" for name in table[color]] if color else ""
    across = table[x] if is_numeric_dtype(table[x]) else list(map(str, table[x]))
    rows = pd.DataFrame({"y": table[y].astype(float), "x": across, "series": series})
    points = rows.groupby(["series", "x"], sort=False)["y"].agg(["mean", "std", "count"])
    most = points["count"].max()
    runs = most if (points["count"] == most).all() else f"up to {most}"
    return points.reset_index(), f" Means of {runs} values; error bars are ±1 SD." * int(most > 1)


def described(points: pd.DataFrame, percent: bool, step: float = 0) -> pd.DataFrame:
    """Add each point's `hover` text, its series' `rank`, and a `place` among bars `step` apart."""
    hover = [
        f"<b>{legend_name(point.series)}</b><br>" * bool(point.series)
        + f"{literal(point.x)}: {_written(point.mean, percent)}"
        + f" ± {_written(point.std, percent)}" * pd.notna(point.std)
        for point in points.itertuples()
    ]
    group, rank = pd.factorize(points["x"])[0], pd.factorize(points["series"])[0]
    return points.assign(hover=hover, rank=rank, place=group + (rank - rank.max() / 2) * step)


def express(kind: str, points: pd.DataFrame, **columns: Any) -> list[Any]:
    """Draw a trace for each `series` of `points`, with the plotly.express function `kind`."""
    import plotly.express as px

    columns |= {"color": "series", "color_discrete_map": series_colors(points["series"].unique())}
    columns |= {} if kind == "bar" else {"render_mode": "svg"}  # WebGL has no vector pictures.
    chart = getattr(px, kind)(points, hover_name="hover", template="none", **columns)
    chart.update_traces(hovertemplate=None, hoverinfo="text")
    for error in columns.keys() & {"error_x", "error_y"}:
        chart.update_traces({error: {"thickness": 1.2, "width": 3}})
    return [trace.update(name=legend_name(trace.name)) for trace in chart.data]


def spaced_bars(points: pd.DataFrame, step: float, **columns: Any) -> list[Any]:
    """Draw bars `step` apart, a little paler than their series' colors."""
    chart = express("bar", points, **columns)
    for bar in chart:
        bar.update(width=0.93 * step, marker_color=tint(bar.marker.color, 0.8))
        bar.error_x.color = bar.error_y.color = INK
    return chart


def scale(name: str, logged: pd.Series | None = None, percent: bool = False) -> dict[str, Any]:
    """Make an axis of numbers; a logarithmic one, with round ticks, for the values `logged`."""
    plain = axis(literal(name).replace("_", " "), tickformat=".1~%" if percent else ",~g")
    if logged is None:
        return plain
    if not logged.min() > 0:
        raise ValueError(f"A logarithmic axis needs {name!r} above 0. Use a plain axis.")
    decades = np.log10(logged.max() / logged.min())
    ticks = 1 if decades > 4 else "D2" if decades > 0.8 else "D1"  # At 1; 1, 2, 5; or 1 to 9.
    return plain | {"type": "log", "dtick": ticks, "minorloglabels": "complete"}


def _written(value: float, percent: bool) -> str:
    """Write a value to about three digits."""
    return f"{value:.1%}" if percent else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
