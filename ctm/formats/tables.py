"""Write a table of results for a spreadsheet."""

from pathlib import Path

import pandas as pd

from ctm._util import PathLike, check_not_input, replacing
from ctm.formats.exports import guarded


def table_path(path: PathLike) -> Path:
    """Refuse a path that a table cannot be written to."""
    if Path(path).suffix.lower() != ".csv":
        raise ValueError(f"The table is a CSV file, so let {path} end in .csv.")
    check_not_input(path)
    return Path(path)


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write `table` with its index, and its note in the first row. No word becomes a formula."""
    table = table.reset_index().assign(note=[table.attrs["note"], *[""] * (len(table) - 1)])
    texts = {name: guarded(table[name]) for name in table.select_dtypes(exclude="number")}
    style = {"index": False, "float_format": "%.4g", "lineterminator": "\n"}
    with replacing(table_path(path), result=True) as draft:
        table.assign(**texts).to_csv(draft, encoding="utf-8-sig", **style)
