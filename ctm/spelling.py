"""What counts as a word, its standard spelling, and finding a word as someone typed it."""

import difflib
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np
import regex

_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}


def are_words(tokens: Iterable[str]) -> np.ndarray:
    """Mark the tokens with a letter or digit in them. The others are punctuation."""
    search = _LETTER_OR_DIGIT.search
    return np.fromiter((token.isalnum() or bool(search(token)) for token in tokens), dtype=bool)


def normalize(word: str, *, lowercase: bool = True, language: str | None = None) -> str:
    """Spell `word` as the readers do: NFC, ASCII for full-width letters and digits, lower case."""
    word = word.translate(_FULL_WIDTH)
    return unicodedata.normalize("NFC", word.lower() if lowercase else word)


def spellings(word: str) -> list[str]:
    """List the forms under which to look for `word`: as typed, then as the readers spell it."""
    return [word, normalize(word, lowercase=False), normalize(word)]


def find_word(word: str, known: Collection[str], remedy: str = "") -> str:
    """Return the member of `known` that `word` spells.

    Raises
    ------
    ValueError
        If there is none. The message offers close matches, then `remedy`.
    """
    if isinstance(word, str) and word in known:
        return word
    forms = spellings(str(word).strip())
    for form in forms:
        if form in known:
            return form
    close = difflib.get_close_matches(forms[-1], list(known), n=4, cutoff=0.5)
    offer = f"Did you mean {' or '.join(map(repr, close))}?" if close else "Check its spelling."
    raise ValueError(f"{word!r} is not among these {len(known):,} words. {offer} {remedy}".strip())
