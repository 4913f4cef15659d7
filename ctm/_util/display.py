"""How results show themselves: a headline and a few facts, as text or in a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import islice

import pandas as pd


class Summarized:
    """Gives a result its repr from `_summary`, and below it the frame from `_table`, if any."""

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        raise NotImplementedError

    def _table(self) -> pd.DataFrame | None:
        return None

    def __repr__(self) -> str:
        headline, facts = self._summary()
        lines = [headline, *(f"  {name}: {fact}" for name, fact in facts.items() if fact)]
        table = self._table()
        return "\n".join(lines if table is None else [*lines, table.to_string()])

    def _repr_html_(self) -> str:
        headline, facts = self._summary()
        items = "".join(
            f'<br><span style="opacity:.7">{escape(name)}:</span> {escape(fact)}'
            for name, fact in facts.items()
            if fact
        )
        table = self._table()
        below = "" if table is None else table.to_html(border=0)
        # The classes keep Jupyter from typesetting a user's "$" as mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.6">'
            f"<strong>{escape(headline)}</strong>{items}{below}</div>"
        )


def first_few(words: Iterable[str], n: int = 12) -> str:
    """Join the first `n` words, with an ellipsis if there are more."""
    few = [word[:40] for word in islice(words, n + 1)]
    return " ".join(few[:n]) + (" …" if len(few) > n else "")


def some_names(names: Sequence[str], n: int = 3) -> str:
    """Join the first `n` names, and say how many more there are."""
    return ", ".join(names[:n]) + (f" and {len(names) - n:,} more" if len(names) > n else "")


def counted(number: float, noun: str) -> str:
    """Write "1 word" or "1,200 words"."""
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
