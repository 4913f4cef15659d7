"""The table of what is known about each segment, and choosing segments by it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from numbers import Real
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import as_list, some_names
from ctm.corpus.spelling import normalize

_NAMES = ("document", "speaker")  # These stay text, whatever they look like.
_TAKEN = ("length", "name", "documents", "speakers")  # By the table, or by `select`.
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,14})")
_NUMBER = re.compile(rf"{_WHOLE.pattern}(?:[.,]\d+)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_AGE = re.compile(r"(\d+);(\d*)\.?(\d*)")  # Years;months.days, as in CHILDES.
_BLANK = {"na", "n/a", "#n/a", "nan", "none", "null", "unknown", "n.d.", "-", "?", "_"}
_DAYS_A_MONTH = 365.25 / 12


def column_key(name: str) -> str:
    """Spell a column's name so that case, spaces and dashes do not matter."""
    return re.sub(r"[\W_]+", "_", normalize(name)).strip("_")


def segment_table(lengths: np.ndarray, facts: Mapping[str, pd.Categorical]) -> pd.DataFrame:
    """Make the table. Namesakes share a column, and one that holds only numbers is numeric."""
    columns: dict[str, tuple[str, pd.Series]] = {}
    for name, values in facts.items():
        key, column = column_key(name), pd.Series(values)
        name = "age" if key == "age" else f"{key}_" if key in _TAKEN else name.strip()
        if key in columns:
            name, earlier = columns[key]
            merged = earlier.astype(object).fillna(column.astype(object))
            column = merged.astype(pd.CategoricalDtype(pd.Index(merged.dropna().unique(), object)))
        columns[key] = name, column
    typed = {name: _typed(name, column) for name, column in columns.values()}
    return pd.DataFrame({"length": lengths, **typed})


def _as_number(value: str, column: str) -> float | None:
    """Read a cell as a number, which is NaN if it is blank and None if it is text."""
    if _WHOLE.fullmatch(value):  # Such as an id, of which each segment has its own.
        return float(value)
    if column == "age" and (age := _AGE.fullmatch(value)):
        years, months, days = (int(part or 0) for part in age.groups())
        return 12 * years + months + days / _DAYS_A_MONTH
    if _NUMBER.fullmatch(value) and not _THOUSANDS.fullmatch(value):
        return float(value.replace(",", "."))
    return np.nan if value.lower() in _BLANK else None


def _typed(name: str, column: pd.Series) -> pd.Series:
    numbers: list[float] = []
    for value in [] if name in _NAMES else column.cat.categories.tolist():
        if (number := _as_number(value, name)) is None:
            return column
        numbers.append(number)
    if np.isnan(numbers).all():
        return column
    numeric = np.append(numbers, np.nan)[column.cat.codes]
    return pd.Series(numeric.astype(np.int64) if (numeric % 1 == 0).all() else numeric)


def find_column(segments: pd.DataFrame, name: str, corpus: str) -> pd.Series:
    """Give the column that `name` stands for."""
    for column in segments:
        if column_key(column) == column_key(name):
            return segments[column]
    filled = some_names([*segments.dropna(axis=1, how="all")], 30)
    raise ValueError(f"{corpus} has no column {name!r}. Choose from {filled}.")


def choose(column: pd.Series, wanted: Any, corpus: str) -> tuple[np.ndarray, Any, list[str]]:
    """Mark the segments with a `wanted` value. Also give it as a plain value, and in words."""
    pair = isinstance(wanted, tuple) and len(wanted) == 2
    if not pd.api.types.is_numeric_dtype(column):
        if pair and column.name not in _NAMES and all(isinstance(x, Real | None) for x in wanted):
            odd = [x for x in column.dropna().unique() if _as_number(x, str(column.name)) is None]
            raise ValueError(
                f"{corpus} has no range of {column.name}, as these are no numbers: "
                f"{some_names(odd, 5)}. Blank them, or list the values in square brackets."
            )
        names = [str(each) for each in as_list(wanted)]
        return column.isin(_named(names, column, corpus)).to_numpy(), names, names
    numbers = [_number(each, column) for each in as_list(wanted)]
    span = f"from {column.min():g} to {column.max():g}"
    if pair:
        start, stop = numbers
        low, high = -np.inf if start is None else start, np.inf if stop is None else stop
        ends = [f"from {start}"] * (start is not None) + [f"under {stop}"] * (stop is not None)
        words = " to ".join(ends)
        if not (keep := column.between(low, high, inclusive="left").to_numpy()).any():
            raise ValueError(f"{corpus} has no {column.name} {words}. Its values run {span}.")
        return keep, (start, stop), [words]
    if absent := [number for number in numbers or [None] if not column.eq(number).any()]:
        raise ValueError(
            f"{corpus} has no {column.name} {absent[0]}. Its values run {span}. For a range, give "
            "a pair in round brackets, as in (24, 36)."
        )
    return column.isin(numbers).to_numpy(), numbers, list(map(str, numbers))


def _number(value: Any, column: pd.Series) -> float | None:
    if value is None or value in (np.inf, -np.inf):
        return None
    if not (isinstance(value, Real) or _NUMBER.fullmatch(str(value))):
        raise ValueError(f"The column {column.name} holds numbers, and {value!r} is none.")
    number = float(str(value).replace(",", "."))
    return int(number) if number.is_integer() else number


def _named(names: list[str], column: pd.Series, corpus: str) -> list[str]:
    """Find the values in `column` that `names` stand for. A document has several names."""
    present = column.dropna().unique().tolist()
    exact, loose = defaultdict(list), defaultdict(list)
    for each in present:
        path = PurePosixPath(each)
        for whole in [path, *path.parents[:-1]] if column.name == "document" else []:
            exact[str(whole)].append(each)
            for form in (str(whole), str(whole).removesuffix(whole.suffix)):
                loose[normalize(form)].append(each)
        exact[each].append(each)
        loose[normalize(each)].append(each)
    found: set[frozenset[str]] = set()
    for name in names or [""]:
        alias = str(PurePosixPath(name.strip().replace("\\", "/")))
        if not (matches := exact.get(name) or exact.get(alias) or loose.get(normalize(alias))):
            choice = f"Choose from {some_names(present, 20)}." if present else "It has none."
            raise ValueError(f"{corpus} has no {column.name} {name!r}. {choice}")
        if frozenset(matches) in found:
            raise ValueError(
                f"The {column.name} {name!r} is named twice, and a selection holds each only once. "
                "Leave one out."
            )
        found.add(frozenset(matches))
    return [each for matches in found for each in matches]
