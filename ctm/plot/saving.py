"""Write a figure to a file: a web page that needs no network, or a picture."""

import os
import shutil
import struct
import zlib
from html import escape, unescape
from pathlib import Path
from string import Template
from typing import Any

import plotly.graph_objects as go
import plotly.io as pio

from ctm._util import PathLike, expect, replacing
from ctm._util.files import SIGNATURE
from ctm.plot.zoom import zoom_script

CONFIG = {"displaylogo": False, "showSendToCloud": False, "showTips": False, "responsive": False}


def save(figure: go.Figure, path: PathLike) -> Path:
    """Save a figure in the format that the file's extension names.

    That is .html for an interactive page that works offline, or .svg, .pdf or .png. The pictures
    need the kaleido package and Chrome or Chromium.
    """
    expect(figure, go.Figure, "a figure from a ctm.plot function")
    path = Path(path).expanduser()
    kind = path.suffix.lower().lstrip(".")
    if kind not in ("html", "htm", "svg", "pdf", "png"):
        raise ValueError(f"Cannot tell a format from {path.name!r}. Use .html, .svg, .pdf or .png.")
    content = _page(figure).encode() if kind.startswith("htm") else picture(figure, kind)
    with replacing(path) as temporary:
        temporary.write_bytes(_signed(content, kind))
    return path


def _page(figure: go.Figure) -> str:
    body = pio.to_html(figure, CONFIG, auto_play=False, full_html=False, div_id="figure")
    body += zoom_script(figure)
    title = unescape((figure.layout.title.text or "Contextual map").replace("<br>", " "))
    frame = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return frame.substitute(title=escape(title), width=figure.layout.width or 900, figure=body)


def _signed(content: bytes, kind: str) -> bytes:
    """Put the signature near the file's end, by which a corpus reader knows it for no text."""
    if kind == "png":
        chunk = b"tEXtSoftware\0" + SIGNATURE
        chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return content[:-12] + chunk + content[-12:]  # The closing IEND chunk has 12 bytes.
    if kind == "pdf":  # A PDF must end in its last three lines, and no offset points to them.
        end = content.rindex(b"startxref")
        return content[:end] + b"%" + SIGNATURE + b"\n" + content[end:]
    return content + b"<!-- " + SIGNATURE + b" -->\n"


def browser() -> dict[str, Any]:
    """Give kaleido's options for the browser that draws the pictures. It fetches nothing."""
    return {"mathjax": False, "path": os.environ.get("BROWSER_PATH") or shutil.which("chromium")}


def picture(figure: go.Figure, kind: str, scale: int = 2) -> bytes:
    """Draw a figure as "svg", "pdf" or "png". A PNG has `scale` times its size in pixels."""
    try:
        import kaleido
        from kaleido.errors import ChromeNotFoundError
    except ImportError:
        raise OSError(
            f"Saving a .{kind} file needs kaleido. Run `%pip install kaleido` in a notebook cell, "
            "or save as .html."
        ) from None
    size = {"width": figure.layout.width or 900, "height": figure.layout.height or 600}
    options = {"format": kind, "scale": scale if kind == "png" else 1, **size}
    try:
        return kaleido.calc_fig_sync(figure.to_dict(), opts=options, kopts=browser())
    except ChromeNotFoundError:
        raise OSError(
            f"Saving a .{kind} file needs Chrome or Chromium. Install one, or run "
            "`plotly_get_chrome`, or save as .html."
        ) from None
