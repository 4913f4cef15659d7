"""Write a figure to a file: a web page that needs no network, or a picture."""

from html import escape, unescape
from numbers import Real
from pathlib import Path
from string import Template

import plotly.graph_objects as go
import plotly.io as pio
from plotly.io.json import to_json_plotly

from ctm._util import PathLike, expect, replacing
from ctm._util.checks import yes_or_no
from ctm._util.files import package_text
from ctm.plot.layout.page import size_of, without_caption
from ctm.plot.stills import printed, signed, still
from ctm.plot.zoom import for_page, kept

CONFIG = {"displaylogo": False, "showSendToCloud": False, "showTips": False, "responsive": False}
SCRIPTS = "pictures.js", "pointing.js", "reveal.js", "touch.js", "cards.js", "page.js"


def save(
    figure: go.Figure,
    path: PathLike,
    *,
    width_mm: float | None = None,
    caption: bool = True,
    highlight: bool = False,
) -> Path:
    """Save a figure in the format that the file's extension names.

    That is .html for an interactive page that works offline, or .svg, .pdf or .png (300 dpi) for a
    still picture. Pictures need Chrome or Chromium. Without one, use the buttons on the page.

    Parameters
    ----------
    figure : plotly.graph_objects.Figure
    path : str or Path
    width_mm : float, optional
        A picture's width on paper, from 10 to 1,000 millimeters. Its text shrinks with it, and
        under 5 points there is a warning. Left out, 96 of the figure's pixels make an inch.
    caption : bool, default True
        False leaves the caption out, for a journal's own.
    highlight : bool, default False
        Keep the highlight on marked words in a picture. A page always keeps it.
    """
    expect(figure, go.Figure, "a figure from a ctm.plot function")
    path = Path(path).expanduser()
    kind = checked_format(path, width_mm)
    figure = figure if yes_or_no("caption", caption) else without_caption(figure)
    if kind == "html":
        content = signed(_page(figure).encode())
    else:
        content = printed(still(figure, yes_or_no("highlight", highlight)), kind, width_mm)
    with replacing(path) as temporary:
        temporary.write_bytes(content)
    return path


def checked_format(path: Path, width_mm: float | None) -> str:
    """Name the format of `path`, if a figure can be saved in it at that width."""
    kind = path.suffix.lower().lstrip(".")
    kind = "html" if kind == "htm" else kind
    if kind not in ("html", "svg", "pdf", "png"):
        raise ValueError(f"Cannot tell a format from {path.name!r}. Use .html, .svg, .pdf or .png.")
    if width_mm is not None and kind == "html":
        raise ValueError("A web page has no width in millimeters. Save as .svg, .pdf or .png.")
    if width_mm is not None and not (isinstance(width_mm, Real) and 10 <= width_mm <= 1000):
        raise ValueError(f"The width must be from 10 to 1,000 millimeters, not {width_mm!r}.")
    return kind


def _page(figure: go.Figure) -> str:
    config = CONFIG | {"modeBarButtonsToRemove": ["toImage"]}  # The page has buttons of its own.
    own_title = unescape((figure.layout.title.text or "").replace("<br>", " "))
    title = own_title or kept(figure, "title") or ""
    return Template(package_text("plot/page.html")).substitute(
        tab=escape(title or "Contextual map"),
        title=escape(title),
        width=size_of(figure)[0],
        figure=pio.to_html(figure, config, auto_play=False, full_html=False, div_id="figure"),
        scripts=package_text(*(f"plot/{name}" for name in SCRIPTS)),
        words=to_json_plotly(for_page(figure)),
    )
