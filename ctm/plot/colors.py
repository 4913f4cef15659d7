"""One color for each class, dark enough to read as text."""

import colorsys
from collections.abc import Hashable, Iterable
from itertools import count
from zlib import crc32

from ctm._util import data_table
from ctm.classes import UNCLASSED

INK, MUTED, FAINT, RULE = "#1f2328", "#57606a", "#f4f5f7", "#d0d5db"

CLASS_COLORS: dict[str, str] = data_table("colors")
_RANK = {name: rank for rank, name in enumerate(CLASS_COLORS)}
_MAIN = [CLASS_COLORS[name] for name in ("noun", "verb", "adjective", "quantifier", "closed")]
_MAIN += [CLASS_COLORS["classifier"]]
_MORE = [CLASS_COLORS[name] for name in ("past form", "preposition", "name", "place")]
_SPARE = list(dict.fromkeys([*_MAIN, *_MORE, *CLASS_COLORS.values()]))[:-1]


def class_colors(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """Give each class a color of its own, in the order of a legend.

    The usual word classes always have the same colors. Any other name chooses one by its spelling,
    and takes the next free one if another class has it. Gives a color such as "#1560d4" by name.
    """
    ordered = sorted(set(names), key=_order)
    colors: dict[Hashable, str] = {}
    for name in ordered:
        if (usual := CLASS_COLORS.get(_usual(name))) and usual not in colors.values():
            colors[name] = usual
    taken, invented = set(colors.values()), map(_invented, count())
    for name in ordered:
        if name not in colors:
            number = str(name).removeprefix("cluster ")
            first = (int(number) - 1 if number.isdecimal() else crc32(number.encode())) % len(_MAIN)
            choices = _MAIN[first:] + _SPARE
            colors[name] = next((c for c in choices if c not in taken), None) or next(invented)
            taken.add(colors[name])
    return {name: colors[name] for name in ordered}


def series_colors(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """Color the series of a chart in the order given, unless they are word classes."""
    names = list(names)
    if len(names) <= len(_SPARE) and not all(_usual(name) in _RANK for name in names):
        return dict(zip(names, _SPARE, strict=False))
    colors = class_colors(names)
    return {name: colors[name] for name in names}


def tint(color: str, strength: float) -> str:
    """Mix `color` with white, from none of it at 0 to all at 1; above 1, darken it."""
    channels = bytes.fromhex(color[1:])
    mixed = (255 + (c - 255) * strength if strength <= 1 else c / strength for c in channels)
    return "#" + bytes(map(round, mixed)).hex()


def _usual(name: Hashable) -> str:
    """Read "Nouns", "noun [n]" and "noun · fine" as "noun"."""
    plain = str(name).lower().split(" [")[0].split(" · ")[0]
    return plain if plain in _RANK else plain.removesuffix("s")


def _order(name: Hashable) -> tuple[bool, int, str]:
    return name == UNCLASSED, _RANK.get(_usual(name), len(_RANK)), str(name)


def _invented(number: int) -> str:
    """Step round the color wheel by the golden angle."""
    rgb = colorsys.hsv_to_rgb(number * 0.382 % 1, 0.9, 0.45 - 0.08 * (number % 3))
    return "#" + bytes(round(255 * channel) for channel in rgb).hex()
