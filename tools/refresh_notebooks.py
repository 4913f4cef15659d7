"""Run the notebooks and save their outputs, with a picture of each figure for GitHub to show.

Also writes the tables in docs/results.md, the README's map and docs/api.md.
Name some notebooks by number to run only those: make notebooks ARGS="01 04"
"""

import base64
import re
import sys
import warnings
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import findings
import kaleido
import nbformat
import plotly.graph_objects as go
from api_page import write_api_page
from nbclient import NotebookClient
from PIL import Image
from results_page import write_results_page

from ctm._util.files import NOTEBOOKS, ROOT
from ctm.datasets.results import MIME_TYPE
from ctm.plot.stills import browser, picture, still

PLOTLY = "application/vnd.plotly.v1+json"
WIDGET = "application/vnd.jupyter.widget-view+json"
LIVE_NOTE = "*This part is interactive. Run the notebook to use it.*"


def refresh(path: Path) -> None:
    """Run one notebook in an empty folder, and save it with tidy outputs."""
    notebook = nbformat.read(path, as_version=4)
    worded = hasattr(findings, function := f"notebook_{path.name[:2]}")
    last = f"__import__('runpy').run_path({findings.__file__!r})[{function!r}](**globals())"
    notebook.cells.append(nbformat.v4.new_code_cell(last if worded else ""))
    with TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            timeout=900,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        ).execute()
    for output in notebook.cells.pop().outputs:
        notebook.metadata["findings"] = output.data[MIME_TYPE]
    notebook.metadata.pop("widgets", None)
    outputs = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _is_kept(output)]
            outputs += [output.data for output in cell.outputs if "data" in output]
        if "solution" in cell.metadata.get("tags", []):
            hidden = {"source_hidden": True, "outputs_hidden": True}
            cell.metadata.update(collapsed=True, jupyter=hidden)
    for data in outputs:
        if WIDGET in data:  # A widget lives only as long as its kernel.
            data.clear()
            data.update({"text/markdown": LIVE_NOTE, "text/plain": LIVE_NOTE.strip("*")})
        if PLOTLY in data:
            data.pop("text/html", None)
            data["image/png"] = base64.b64encode(_png(data)).decode()
    nbformat.write(notebook, path)


def _is_kept(output: nbformat.NotebookNode) -> bool:
    """Drop a widget's placeholder, and a stream that is empty without what progress bars wrote."""
    if output.output_type != "stream":
        return "ctm-placeholder" not in output.get("data", {}).get("text/html", "")
    output.text = re.sub(r"(?m)^.*\r|\x1b\[A", "", output.text).strip(" ")
    return bool(output.text.strip())


def _png(output: dict, scale: int = 1) -> bytes:
    """Draw a figure. JupyterLab shows it at its size in pixels, so keep the scale at 1."""
    figure = go.Figure(data=output[PLOTLY]["data"], layout=output[PLOTLY]["layout"])
    figure = still(figure, highlight=True)  # A notebook's text points to the words that it marks.
    image, file = Image.open(BytesIO(picture(figure, "png", scale))).convert("RGB"), BytesIO()
    # A palette of 256 colors looks the same, at a third of the size.
    image.quantize(256, dither=Image.Dither.NONE).save(file, "png", optimize=True)
    return file.getvalue()


def keep_browser_open() -> None:
    """Let one browser draw all the pictures. Kaleido closes it when Python exits."""
    picture(go.Figure(), "png")  # Without a browser this says so, where the server would hang.
    warnings.filterwarnings("ignore", "The kopts argument is ignored")
    kaleido.start_sync_server(**browser())


def copy_first_map() -> None:
    """Give the README the walkthrough's Figure 1."""
    cells = nbformat.read(NOTEBOOKS / "01_grimm_walkthrough.ipynb", as_version=4).cells
    outputs = next(cell.outputs for cell in cells if "readme" in cell.metadata.get("tags", []))
    (ROOT / "docs" / "images" / "grimm-map.png").write_bytes(_png(outputs[-1].data, scale=2))


if __name__ == "__main__":
    keep_browser_open()
    for notebook_path in sorted(NOTEBOOKS.glob("*.ipynb")):
        if notebook_path.name.startswith(tuple(sys.argv[1:]) or ""):
            print(notebook_path.name, flush=True)
            refresh(notebook_path)
    copy_first_map()
    write_results_page()
    write_api_page()
