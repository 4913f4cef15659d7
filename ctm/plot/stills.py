"""Still pictures of a figure, for print. pictures.js does the same behind the buttons."""

import os
import re
import shutil
import struct
import warnings
import zlib
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ctm._util.files import SIGNATURE
from ctm.plot.layout.page import size_of
from ctm.plot.words import HIGHLIGHT

DPI, SCREEN_DPI, INCH = 300, 96, 25.4  # An inch in millimeters.
SMALLEST_PRINT = 5  # Points.
_HOVER_HINT = re.compile(r"( |<br>)\(hover( |<br>)to( |<br>)see\)")


def still(figure: go.Figure, highlight: bool = False) -> go.Figure:
    """Copy a figure without what makes sense only on a screen: hints, buttons and highlights."""
    figure = go.Figure(figure)
    unboxed = [trace for trace in figure.data if getattr(trace, "fillcolor", None) != HIGHLIGHT]
    if len(unboxed) < len(figure.data) and not highlight:
        figure.data = unboxed
        figure.update_traces(textfont_weight=None, selector={"mode": "text"})
    for note in figure.layout.annotations:
        note.text = _HOVER_HINT.sub("", note.text or "")
    figure.layout.updatemenus = ()
    return figure


def printed(figure: go.Figure, kind: str, width_mm: float | None) -> bytes:
    """Draw a signed file that knows its size on paper: by default, its size on a screen."""
    width, height = size_of(figure)
    scale = 1.0 if width_mm is None else width_mm / INCH * SCREEN_DPI / width
    if scale < 1:
        _warn_of_small_print(figure, scale)
    if kind == "png":
        content = picture(figure, kind, (round(width * scale * DPI / SCREEN_DPI) + 0.01) / width)
        per_meter = round(DPI * 1000 / INCH)
        density = _chunk(b"pHYs" + struct.pack(">IIB", per_meter, per_meter, 1))
        signature = _chunk(b"tEXtSoftware\0" + SIGNATURE)
        # The opening has 33 bytes, and the closing chunk 12.
        return content[:33] + density + content[33:-12] + signature + content[-12:]
    if kind == "pdf":  # A PDF must end in its last three lines, and no offset points to them.
        content = picture(figure, kind, scale)
        end = content.rindex(b"startxref")
        return content[:end] + b"%" + SIGNATURE + b"\n" + content[end:]
    wide, high = (pixels * scale / SCREEN_DPI * INCH for pixels in (width, height))
    size = f'width="{wide:.5g}mm" height="{high:.5g}mm"'.encode()
    return signed(re.sub(rb'width="\S+" height="\S+"', size, picture(figure, kind), count=1))


def signed(markup: bytes) -> bytes:
    """End a page or a drawing in the signature by which a corpus reader knows it for no text."""
    return markup + b"<!-- " + SIGNATURE + b" -->\n"


def browser() -> dict[str, Any]:
    """Give kaleido's options for the browser that draws the pictures. It fetches nothing."""
    return {"mathjax": False, "path": os.environ.get("BROWSER_PATH") or shutil.which("chromium")}


def picture(figure: go.Figure, kind: str, scale: float = 1) -> bytes:
    """Draw a figure as "svg", "pdf" or "png", at `scale` times its size in pixels."""
    import kaleido
    from kaleido.errors import BrowserFailedError, ChromeNotFoundError

    width, height = size_of(figure)
    options = {"format": kind, "scale": scale, "width": width, "height": height}
    try:
        return kaleido.calc_fig_sync(figure.to_dict(), opts=options, kopts=browser())
    except (BrowserFailedError, ChromeNotFoundError) as error:
        raise OSError(
            f"Saving a .{kind} file needs Chrome or Chromium, and none could be started. Save as "
            ".html, open that outside JupyterLab, and press its Save SVG or Save PNG button."
        ) from error


def _chunk(content: bytes) -> bytes:
    """Wrap a PNG chunk's name and data in its length and checksum."""
    return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))


def _warn_of_small_print(figure: go.Figure, scale: float) -> None:
    fonts = [trace.textfont for trace in figure.select_traces({"mode": "text"})]
    fonts += [figure.layout.font, *(note.font for note in figure.layout.annotations)]
    pixels = min(np.min(font.size or 12) for font in fonts)
    points = pixels * scale * 72 / SCREEN_DPI
    if points < SMALLEST_PRINT:
        fitting = int(size_of(figure)[0] * points / SMALLEST_PRINT)
        warnings.warn(
            f"At this width the smallest text is {points:.1f} points high. For {SMALLEST_PRINT} "
            f"points, save it wider, or draw the figure at most {fitting} pixels wide.",
            stacklevel=4,
        )
