"""Bars and lines for scores, sweeps and word frequencies."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ctm.checks import whole_number
from ctm.corpus import Corpus
from ctm.evaluation import Accuracy, Trials
from ctm.plot.colors import INK, MUTED, class_colors, series_colors, tint
from ctm.plot.page import Page, Trace, expect, legend_name, note
from ctm.plot.text import counted, literal, shortened, text_width, wrapped

HEIGHT = 340
_AXES_ROOM: dict[str, Any] = {"left": 60, "below": 46, "right": 14, "above": 6}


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
        bar = {"type": "bar", "x": x.round(3).tolist(), "y": _rounded(mean), "width": step * 0.94}
        bar |= {"marker": {"color": fill}, "error_y": _errors(std), "showlegend": not single}
        traces.append(bar | _described(name, groups, mean, std, percent=True))
        baselines += [(x[-1] + end * step, named[str(name)].baseline) for end in (-0.56, 0.56)]
        baselines += [(None, None)]
        if len(groups) * len(named) <= 26:
            values = ["" if np.isnan(value) else f"{value:.0%}" for value in mean]
            heights = _rounded(mean * 0 + 1.055)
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
            {"type": "scatter", "mode": "markers", "y": _rounded(values_given)}
            | {"x": [groups.index(name) + 0.2 * single for name in published]}
            | {"marker": {**marker, "line": {"color": INK, "width": 1.5}}}
            | _described(
                published_label, list(published), values_given, values_given * np.nan, True
            )
        )

    corpora = "; ".join(dict.fromkeys(one.runs[0].corpus for one in named.values()))
    runs = " or ".join(map(str, sorted({len(one.runs) for one in named.values()})))
    spread = "One trial." if runs == "1" else f"Means of {runs} trials; error bars are ±1 SD."
    page = Page(title, f"{corpora}. {spread} {caption}", legend, **_AXES_ROOM)
    ticks = [literal(shortened(name, 16)) for name in groups]
    slanted = max(text_width(tick, 12) for tick in ticks) > page.plot_width / len(groups)
    if single and not slanted:
        sizes = {**first.runs[0].sizes, "overall": len(first.runs[0].votes)}
        ticks = [f"{t}<br>n = {sizes.get(g, 0):,}" for t, g in zip(ticks, groups, strict=True)]
    page = Page(title, page.caption, legend, **_AXES_ROOM | {"below": 80 if slanted else 38})
    xaxis = {"tickvals": list(range(len(groups))), "ticktext": ticks, "tickangle": -40 * slanted}
    xaxis |= {"range": [-0.55, len(groups) - 0.45], "showgrid": False}
    yaxis = _axis(f"{first.runs[0].k}-NN accuracy", percent=True) | {"range": [0, 1.1]}
    return page.figure(traces, HEIGHT, xaxis=xaxis, yaxis=yaxis, barmode="overlay")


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
            {**line, "x": across if numeric else list(map(literal, across)), "y": _rounded(mean)}
            | {"line": {"color": shade}, "error_y": _errors(std, shade)}
            | {"marker": {"symbol": len(traces) % 7, "size": 7}}
            | _described(name, across, mean, std, percent)
        )
    xaxis = _axis(x, table[x] if log_x else None) if numeric else _axis(x) | {"type": "category"}
    yaxis = _axis(y, table[y] if log_y else None, percent)
    legend = [name for name, *_ in series if color]
    page = Page(title, _with_spread(caption, table, x, color), legend, **_AXES_ROOM)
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
    for i, (name, shade, mean, std) in enumerate(series):
        down = (np.arange(len(groups)) + (i - (len(series) - 1) / 2) * step).round(3).tolist()
        bar = {"type": "bar", "orientation": "h", "x": _rounded(mean), "y": down}
        bar |= {"width": step * 0.92, "marker": {"color": tint(shade, 0.8)}}
        traces.append(
            bar | {"error_x": _errors(std)} | _described(name, groups, mean, std, percent)
        )
        for value, height in zip(mean, down, strict=True):
            text = _number(value, percent)
            values.append(note(text, 1, height, yref="y", yanchor="middle", xshift=8))
    left = min(280, max(text_width(str(group), 12) for group in groups)) + 10
    legend = [name for name, *_ in series if color]
    room: dict[str, Any] = _AXES_ROOM | {"left": left, "right": 60}
    page = Page(title, _with_spread(caption, table, x, color), legend, **room)
    yaxis = {"tickvals": list(range(len(groups))), "ticktext": ["<br>".join(t) for t in ticks]}
    yaxis |= {"range": [len(groups) - 0.5, -0.5], "showgrid": False, "ticklabelstandoff": 6}
    layout = {"xaxis": _axis(y, table[y] if log_y else None, percent), "yaxis": yaxis}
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
    xaxis = _axis("threshold: the fewest occurrences that a word must have", pd.Series(thresholds))
    yaxis = _axis("share", percent=True) | {"range": [0, 1.1]}
    page = Page(title, caption, list(shares), **_AXES_ROOM)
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
    return caption + f" Means of {runs} runs; error bars are ±1 SD." * bool(repeats.max() > 1)


def _axis(name: str, logged: pd.Series | None = None, percent: bool = False) -> dict[str, Any]:
    """Make an axis; a logarithmic one, with round ticks, for the values `logged`."""
    title = {"text": literal(name).replace("_", " "), "standoff": 8, "font": {"size": 13}}
    axis = {"title": title, "showline": True, "ticks": "outside", "tickcolor": "#d0d5db"}
    axis["tickformat"] = ".1~%" if percent else ",~g"
    if logged is None:
        return axis
    if not logged.min() > 0:
        raise ValueError(f"A logarithmic axis needs {name!r} above 0. Use a plain axis.")
    low, high = np.log10([logged.min(), logged.max()])
    digits = [1] if high - low > 4 else [1, 2, 5] if high - low > 0.8 else range(1, 10)
    powers = range(int(np.floor(low)) - 1, int(high) + 2)
    return axis | {"type": "log", "tickvals": [d * 10.0**p for p in powers for d in digits]}


def _rounded(values: pd.Series) -> list[float | None]:
    return [None if np.isnan(value) else float(f"{value:.6g}") for value in values]


def _errors(std: pd.Series, color: str = INK) -> dict[str, Any]:
    look = {"color": color, "thickness": 1.2, "width": 3}
    return {"array": _rounded(std), "visible": bool(std.notna().any()), **look}


def _number(value: float, percent: bool) -> str:
    if np.isnan(value):
        return ""
    return f"{value:.1%}" if percent else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _described(
    name: Hashable, groups: list[Any], mean: pd.Series, std: pd.Series, percent: bool
) -> Trace:
    """Name a series for the legend, and give each of its points hover text."""
    heading = f"<b>{legend_name(name)}</b><br>" if name != "" else ""
    values = (
        " ± ".join(filter(None, [_number(middle, percent), _number(spread, percent)]))
        for middle, spread in zip(mean, std, strict=True)
    )
    hover = [f"{heading}{literal(g)}: {value}" for g, value in zip(groups, values, strict=True)]
    return {"name": legend_name(name), "hovertext": hover, "hoverinfo": "text"}
