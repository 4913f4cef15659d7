"""Text in figures: keeping it literal, and knowing how much room it takes."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

import regex

from ctm._util import data_table

FONT = "Arial, 'Liberation Sans', Helvetica, Arimo, sans-serif"  # These four have the same widths.
SLACK = 1.06  # For hinting, and for a reader who has none of them.

_WIDTHS = {c: float(width) for width, group in data_table("letter-widths").items() for c in group}
_BROAD = regex.compile(r"[\p{Tamil}\p{Malayalam}\p{Myanmar}\p{Sinhala}\p{Khmer}\p{So}]")
_JOINING = regex.compile(r"[\p{Devanagari}\p{Bengali}\p{Gujarati}\p{Gurmukhi}]")
_EUROPEAN = regex.compile(r"(?![жмфшщыюљњæœ])[\p{Ll}&&[\p{Latin}\p{Greek}\p{Cyrillic}]]", regex.V1)
_TALL = regex.compile(r"[^\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Common}]")
_LITERAL = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "\n": "↵"})


def literal(text: Any) -> str:
    """Keep plotly from reading `text` as markup, mathematics or a template."""
    return str(text).translate(_LITERAL).replace("%{", "&#37;{")


def shortened(text: Any, most: int = 32) -> str:
    """Cut `text` down to `most` characters, ending in an ellipsis."""
    text = str(text)
    return text if len(text) <= most else text[: most - 1] + "…"


@cache
def _character_width(character: str) -> float:
    if unicodedata.combining(character) == 9 and _JOINING.match(character):
        return -0.2  # A virama joins two consonants into less than their room.
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if _BROAD.match(character):
        return 1.3
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    base = unicodedata.normalize("NFD", character)[0]
    if base.isascii() and base.isprintable():
        return _WIDTHS.get(base, 0.56)
    if unicodedata.category(character) == "Mc":
        return 0.3
    if _JOINING.match(character):
        return 0.75
    return 0.66 if _EUROPEAN.match(base) else 0.95


def text_width(text: str, size: float = 1) -> float:
    """Estimate the width of `text` at a font size, erring on the wide side."""
    return max(0, sum(map(_character_width, text))) * size * SLACK


def line_height(texts: Iterable[str]) -> float:
    """Give the height of a line in font sizes: more where a script stacks its marks."""
    return 1.5 if _TALL.search("".join(texts)) else 1.22


def wrapped(text: str, width: float, size: float) -> list[str]:
    """Break `text` into literal lines of at most `width` pixels, at spaces where there are any."""
    lines = []
    for paragraph in filter(None, text.split("\n")):
        line, used = "", 0.0
        for piece in regex.findall(r"\S{1,24}(?: × \d+)?\s*", paragraph):
            if line and used + text_width(piece.rstrip(), size) > width:
                lines.append(line)
                line, used = "", 0.0
            line, used = line + piece, used + text_width(piece, size)
        lines.append(line)
    return [literal(line.rstrip()) for line in lines]


def brief(number: int) -> str:
    """Write 2500 as "2.5k"."""
    return f"{number / 1000:g}k" if number >= 1000 else str(number)
