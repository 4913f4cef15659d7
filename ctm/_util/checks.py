"""Checks of arguments, with errors that name the value and the remedy."""

from collections.abc import Collection, Iterable
from numbers import Integral
from types import UnionType
from typing import Any


def whole_number(name: str, value: Any, least: int = 1, most: int | None = None) -> int:
    """Return `value` as an int, or say why it cannot be `name`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    if most is not None and int(value) > most:
        raise ValueError(f"{name} can be at most {most:,}, not {value:,}. Choose a smaller one.")
    return int(value)


def yes_or_no(name: str, value: Any) -> bool:
    """Return `value` as a bool. Text is refused, because "False" would count as true."""
    if isinstance(value, str):
        raise ValueError(f"{name} must be True or False, without quotes, not {value!r}.")
    return bool(value)


def expect(value: Any, kind: type | UnionType, what: str) -> None:
    """Refuse `value` unless it is of that `kind`. `what` says how to get one."""
    if not isinstance(value, kind):
        raise ValueError(f"Expected {what}, not {type(value).__name__}.")


def as_list(given: Any) -> list[Any]:
    """List the items of `given`, or `given` itself if it is a string or a single thing."""
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    return list(given) if several else [given]


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """Return `value` if it is among `choices`, or list them."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return value
