"""Gather the table in docs/results.md from the notebooks' saved outputs."""

import re

import nbformat

from ctm._util import paths
from ctm.datasets.results import MIME_TYPE, published

PAGE = paths.ROOT / "docs" / "results.md"
TABLE = re.compile(r"(?<=<!-- Written by 'make notebooks'. -->\n\n)(\|.*\n)*")


def results_table() -> str:
    """Write a row for everything published, with what the notebooks found."""
    found = {}
    for path in sorted(paths.NOTEBOOKS.glob("*.ipynb")):
        link = f"[{path.name[:2]}](../notebooks/{path.name})"
        for cell in nbformat.read(path, as_version=4).cells:
            for output in cell.get("outputs", []):
                if comparison := output.get("data", {}).get(MIME_TYPE):
                    for key, ours in comparison["ours"].items():
                        found[key] = ours, comparison["corpus"], link
    rows = [
        ["Paper", "Figure or number", "Published", "On", "Ours", "On", "Notebook"],
        ["---"] * 7,
        *(
            [row.paper, row.quantity, row.as_printed, row.corpus, *found.get(key, ["not run"] * 3)]
            for key, row in published().iterrows()
        ),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def write_results_page() -> None:
    """Put the table in its place on the page."""
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(TABLE.sub(lambda _: results_table(), page), encoding="utf-8")
