"""What the papers report, and our results set beside it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ctm._util import Summarized
from ctm._util.files import DATA
from ctm.corpus import Corpus

MIME_TYPE = "application/vnd.ctm.comparison+json"  # docs/results.md is gathered from these.


def published() -> pd.DataFrame:
    """List every figure and number that the two papers report, by key.

    `value` is the number, where there is one, and `as_printed` is the finding in words or digits.
    """
    return pd.read_csv(DATA / "published.csv", index_col="key", encoding="utf-8")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Summarized):
    """Our results beside the published ones, with both corpora named."""

    table: pd.DataFrame
    corpus: str
    settings: str

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        theirs = "; ".join(self.table["corpus"].unique())
        return "Published and ours", {
            "published on": theirs,
            "ours on": self.corpus,
            "with": self.settings,
        }

    def _table(self) -> pd.DataFrame:
        table = self.table.set_index("quantity")[["as_printed", "ours"]]
        return table.rename(columns={"as_printed": "published"}).rename_axis(None)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {MIME_TYPE: {"corpus": self.corpus, "ours": self.table["ours"].to_dict()}}


def beside_published(corpus: Corpus | str, settings: str = "", **ours: Any) -> Comparison:
    """Set results on `corpus` beside the published ones, by their keys in `published`.

    A result is a count, a fraction, a (mean, SD) pair of fractions, a Series of these, or text.
    `settings` says what was run, as from `ctm.describe`.
    """
    table = published()
    if unknown := [key for key in ours if key not in table.index]:
        raise ValueError(f"Nothing is published as {unknown[0]!r}. See ctm.datasets.published().")
    table = table.loc[list(ours)].assign(ours=[_written(value) for value in ours.values()])
    return Comparison(table, corpus if isinstance(corpus, str) else corpus.name, settings)


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        return " ± ".join(map(_written, value))
    if isinstance(value, pd.Series):
        return ", ".join(f"{_written(item)} {name}" for name, item in value.items())
    if isinstance(value, float):
        return "no words" if pd.isna(value) else f"{value:.1%}"
    return value if isinstance(value, str) else f"{value:,}"
