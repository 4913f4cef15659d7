"""Gather the tables in docs/results.md from the saved notebooks."""

import re
from collections.abc import Iterator

import nbformat
import pandas as pd

from ctm._util.files import NOTEBOOKS, ROOT
from ctm.datasets.results import MIME_TYPE, published

PAGE = ROOT / "docs" / "results.md"
TABLES = re.compile(
    r"(?<=<!-- Written by 'make notebooks'. -->\n\n).*?(?=^## Where we depart)", re.M | re.S
)


def findings() -> Iterator[tuple[str, str, str, str]]:
    """Yield each result's key and value, with its corpus and a link to its notebook."""
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        shown = (
            o.get("data", {}).get(MIME_TYPE) for c in notebook.cells for o in c.get("outputs", [])
        )
        for comparison in filter(None, [*shown, notebook.metadata.get("findings")]):
            link = f"[notebook {path.name[:2]}](../notebooks/{path.name})"
            for key, ours in comparison["ours"].items():
                yield key, ours, comparison["corpus"], link


def results_tables() -> str:
    """Write everything published beside what the notebooks found, by paper and corpus."""
    found = pd.DataFrame(findings(), columns=["key", "ours", "our_corpus", "link"])
    table = published().drop(columns="value").join(found.set_index("key")).fillna("not run")
    lines = []
    for paper, of_paper in table.groupby("paper", sort=False):
        lines += [f"## {paper}", ""]
        for (corpus, ours), rows in of_paper.groupby(["corpus", "our_corpus"], sort=False):
            links = " and ".join(sorted(set(rows["link"])))
            lines += [f"### {corpus}", "", f"Ours is on {ours}, in {links}.", ""]
            lines += ["| | Published | Ours |", "| --- | --- | --- |"]
            lines += [
                f"| {row.quantity} | {row.as_printed} | {row.ours} |" for row in rows.itertuples()
            ]
            lines.append("")
    return "\n".join([*lines, ""])


def write_results_page() -> None:
    """Put the tables in their place on the page."""
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(TABLES.sub(lambda _: results_tables(), page), encoding="utf-8")
