"""Lines and bars for tables of measurements, and a curve of word frequencies."""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm._util.checks import whole_number
from ctm.corpus import Corpus
from ctm.plot.colors import MUTED, series_colors, tint
from ctm.plot.layout.page import Page, Trace, expect, note
from ctm.plot.layout.text import counted, literal, shortened, text_width, wrapped
from ctm.plot.series import AXES_ROOM, HEIGHT, described, error_bars, rounded, value_axis, written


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

    Parameters
    ----------
    table : pandas.DataFrame
        A row per measurement, as from `ctm.sweep`.
    x, y : str
        The columns across and up. Their names are the axes' titles.
    color : str, optional
        A column with a line for each of its values.
    title : str, optional
    caption : str, optional
        Name the corpus and the parameters here.
    log_x, log_y : bool, default False
    percent : bool, default False
        Show the fractions in `y` as percentages.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    traces: list[Trace] = []
    series = list(_series(table, x, y, color))
    numeric = pd.api.types.is_numeric_dtype(table[x])
    for name, shade, mean, std in series:
        mean = (mean.sort_index() if numeric else mean).dropna()
        std, across = std[mean.index], mean.index.tolist()
        line = {"type": "scatter", "mode": "lines+markers" if len(mean) <= 40 else "lines"}
        traces.append(
            {**line, "x": across if numeric else list(map(literal, across)), "y": rounded(mean)}
            | {"line": {"color": shade}, "error_y": error_bars(std, shade)}
            | {"marker": {"symbol": len(traces) % 7, "size": 7}}
            | described(name, across, mean, std, percent)
        )
    xaxis = (
        value_axis(x, table[x] if log_x else None)
        if numeric
        else value_axis(x) | {"type": "category"}
    )
    yaxis = value_axis(y, table[y] if log_y else None, percent)
    legend = [name for name, *_ in series if color]
    page = Page(title, _with_spread(caption, table, x, color), legend, **AXES_ROOM)
    return page.figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis)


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

    Parameters
    ----------
    table, color, title, caption, log_y, percent
        As for `lines`.
    x, y : str
        The column of categories, and the column of values.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    series = list(_series(table, x, y, color))
    groups = series[0][2].index.tolist()
    ticks = [wrapped(shortened(group, 90), 280, 12) for group in groups]
    pitch = max(20 * len(series) + 12, 16 * max(map(len, ticks)) + 4)
    step, traces, values = 20 / pitch, [], []
    digits = 2 - int(np.log10(table[y].abs().max() or 1))  # What the longest bar would show.
    for i, (name, shade, mean, std) in enumerate(series):
        down = (np.arange(len(groups)) + (i - (len(series) - 1) / 2) * step).round(3).tolist()
        bar = {"type": "bar", "orientation": "h", "x": rounded(mean), "y": down}
        bar |= {"width": step * 0.92, "marker": {"color": tint(shade, 0.8)}}
        traces.append(
            bar | {"error_x": error_bars(std)} | described(name, groups, mean, std, percent)
        )
        for value, height in zip(mean, down, strict=True):
            text = written(value if percent or log_y else round(value, digits) + 0.0, percent)
            values.append(note(text, 1, height, yref="y", yanchor="middle", xshift=8))
    left = min(280, max(text_width(str(group), 12) for group in groups)) + 10
    legend = [name for name, *_ in series if color]
    room: dict[str, Any] = AXES_ROOM | {"left": left, "right": 60}
    page = Page(title, _with_spread(caption, table, x, color), legend, **room)
    yaxis = {"tickvals": list(range(len(groups))), "ticktext": ["<br>".join(t) for t in ticks]}
    yaxis |= {"range": [len(groups) - 0.5, -0.5], "showgrid": False, "ticklabelstandoff": 6}
    layout = {"xaxis": value_axis(y, table[y] if log_y else None, percent), "yaxis": yaxis}
    return page.figure(traces, pitch * len(groups), annotations=values, barmode="overlay", **layout)


def frequency_curve(
    corpus: Corpus, min_count: int | None = None, *, title: str | None = None
) -> go.Figure:
    """Draw what each frequency threshold keeps: its share of the vocabulary, and of the text.

    Parameters
    ----------
    corpus : Corpus
    min_count : int, optional
        A threshold to mark.
    title : str, optional

    Returns
    -------
    plotly.graph_objects.Figure
    """
    expect(corpus, Corpus, "ctm.read_corpus")
    counts = corpus.frequencies.to_numpy()
    chosen = [] if min_count is None else [whole_number("min_count", min_count)]
    thresholds = np.unique([*np.geomspace(1, counts[0], 90).round().astype(int), *chosen])
    kept = np.searchsorted(-counts, -thresholds, side="right")
    covered = np.r_[0, np.cumsum(counts)][kept] / counts.sum()
    hover = [
        f"min_count={threshold:,} keeps {counted(words, 'word')}, {share:.1%} of the text"
        for threshold, words, share in zip(thresholds, kept, covered, strict=True)
    ]
    shares = {"running text covered": covered, "different words kept": kept / len(counts)}
    traces: list[Trace] = [
        {"type": "scatter", "mode": "lines", "name": name, "line": {"color": color}}
        | {"x": thresholds.tolist(), "y": shares[str(name)].round(4).tolist()}
        | {"hovertext": hover, "hoverinfo": "text"}
        for name, color in series_colors(shares).items()
    ]
    notes = []
    for threshold in chosen:
        line = {"color": MUTED, "dash": "dot", "width": 1.5}
        rule = {"type": "scatter", "mode": "lines", "x": [threshold] * 2, "y": [0, 1.1]}
        traces.append(rule | {"line": line, "showlegend": False, "hoverinfo": "skip"})
        text, early = hover[np.searchsorted(thresholds, threshold)], threshold**2 <= counts[0]
        side = {"xanchor": "left" if early else "right", "xshift": 6 if early else -6}
        notes.append(note(text, float(np.log10(threshold)), 1, 12, xref="x", **side))
    caption = f"{corpus.name}. {counts.sum():,} running words, {len(counts):,} different ones."
    xaxis = value_axis(
        "threshold: the fewest occurrences that a word must have", pd.Series(thresholds)
    )
    yaxis = value_axis("share", percent=True) | {"range": [0, 1.1]}
    page = Page(title, caption, list(shares), **AXES_ROOM)
    return page.figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, annotations=notes)


def _series(
    table: pd.DataFrame, x: str, y: str, color: str | None
) -> Iterator[tuple[Hashable, str, pd.Series, pd.Series]]:
    """Yield each series' name and color, and the mean and SD of `y` at every `x` of the table."""
    expect(table, pd.DataFrame, "ctm.sweep, or any table")
    for column in (x, y, color or x):
        if column not in table:
            raise ValueError(f"The table has no column {column!r}. Choose from {list(table)}.")
    if table.empty or not pd.api.types.is_numeric_dtype(table[y]):
        raise ValueError(f"The column {y!r} must hold numbers. Choose another, or add rows.")
    across = table[x] if pd.api.types.is_numeric_dtype(table[x]) else table[x].map(str)
    names = table[color].map(str) if color else pd.Series("", table.index)
    for name, shade in series_colors(names.unique()).items():
        own = (names == name).to_numpy()
        values = table[y][own].astype(float).groupby(across[own].to_numpy())
        summary = values.agg(["mean", "std"]).reindex(across.dropna().unique())
        numbered = color and pd.api.types.is_numeric_dtype(table[color])
        yield f"{color} = {name}" if numbered else name, shade, summary["mean"], summary["std"]


def _with_spread(caption: str, table: pd.DataFrame, x: str, color: str | None) -> str:
    repeats = table[list({x, color or x})].map(str).value_counts()
    runs = f"{repeats.max()}" if repeats.nunique() == 1 else f"up to {repeats.max()}"
    return caption + f" Means of {runs} values; error bars are ±1 SD." * bool(repeats.max() > 1)
