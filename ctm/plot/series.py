"""What the charts have in common: axes, error bars and hover text."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ctm.plot.colors import INK, RULE
from ctm.plot.layout.page import Trace, legend_name
from ctm.plot.layout.text import literal

HEIGHT = 340
AXES_ROOM: dict[str, Any] = {"left": 60, "below": 46, "right": 14, "above": 6}


def value_axis(name: str, logged: pd.Series | None = None, percent: bool = False) -> dict[str, Any]:
    """Make an axis; a logarithmic one, with round ticks, for the values `logged`."""
    title = {"text": literal(name).replace("_", " "), "standoff": 8, "font": {"size": 13}}
    axis = {"title": title, "showline": True, "ticks": "outside", "tickcolor": RULE}
    axis["tickformat"] = ".1~%" if percent else ",~g"
    if logged is None:
        return axis
    if not logged.min() > 0:
        raise ValueError(f"A logarithmic axis needs {name!r} above 0. Use a plain axis.")
    low, high = np.log10([logged.min(), logged.max()])
    digits = [1] if high - low > 4 else [1, 2, 5] if high - low > 0.8 else range(1, 10)
    powers = range(int(np.floor(low)) - 1, int(high) + 2)
    return axis | {"type": "log", "tickvals": [d * 10.0**p for p in powers for d in digits]}


def rounded(values: pd.Series) -> list[float | None]:
    """Keep six digits, and make gaps of missing values."""
    return [None if np.isnan(value) else float(f"{value:.6g}") for value in values]


def error_bars(std: pd.Series, color: str = INK) -> dict[str, Any]:
    """Make error bars, where there is a deviation to show."""
    look = {"color": color, "thickness": 1.2, "width": 3}
    return {"array": rounded(std), "visible": bool(std.notna().any()), **look}


def written(value: float, percent: bool) -> str:
    """Write a value to about three digits."""
    if np.isnan(value):
        return ""
    return f"{value:.1%}" if percent else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def described(
    name: Hashable, groups: list[Any], mean: pd.Series, std: pd.Series, percent: bool
) -> Trace:
    """Name a series for the legend, and give each of its points hover text."""
    heading = f"<b>{legend_name(name)}</b><br>" if name != "" else ""
    values = (
        " ± ".join(filter(None, [written(middle, percent), written(spread, percent)]))
        for middle, spread in zip(mean, std, strict=True)
    )
    hover = [f"{heading}{literal(g)}: {value}" for g, value in zip(groups, values, strict=True)]
    return {"name": legend_name(name), "hovertext": hover, "hoverinfo": "text"}
