"""What counts as a word, its standard spelling, and finding a word as someone typed it."""

import difflib
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np
import regex

# Padding, soft hyphens, word joiners, byte order marks, direction marks and variants of ideographs.
INVISIBLE = regex.compile(r"[\0\xad\u2060\ufeff\p{Bidi_Control}\U000e0100-\U000e01ef]")
HAN = regex.compile(r"\p{Script=Han}")
# A character that one of these follows is an emoji, such as a keycap.
NOT_EMOJI = r"(?![\ufe0f\u20e3])"
# A spreadsheet would run a cell that starts so. With one more apostrophe before it, it is text.
FORMULA = regex.compile(r"['\s]*[-=+@＝＋－＠]")

_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]" + NOT_EMOJI)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}
_DOTLESS = {"tr", "tur", "turkish", "az", "aze", "azerbaijani"}  # Languages in which I is ı.


def are_words(tokens: Iterable[str]) -> np.ndarray:
    """Mark the tokens with a letter or digit in them. The others are punctuation."""
    search = _LETTER_OR_DIGIT.search
    return np.fromiter((token.isalnum() or bool(search(token)) for token in tokens), dtype=bool)


def normalize(word: str, *, lowercase: bool = True, language: str | None = None) -> str:
    """Spell `word` as the readers do.

    That is NFC and lower case, with ASCII for full-width letters and digits and for a curly
    apostrophe, and without invisible characters. `language` matters for Turkish and Azerbaijani.
    """
    if not word.isascii() or "\0" in word:
        word = (INVISIBLE.sub("", word) or word).translate(_FULL_WIDTH)
        if "’" in word and _LETTER_OR_DIGIT.search(word) and not HAN.search(word):
            word = word.replace("’", "'")
        word = unicodedata.normalize("NFC", word)
    if not lowercase:
        return word
    if language and language.lower().replace("_", "-").partition("-")[0] in _DOTLESS:
        word = word.replace("I", "ı")
    # Unlike casefold, lower keeps ß and final ς. Left to itself, it would give İ a second dot.
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def spellings(word: str) -> list[str]:
    """List the forms under which to look for `word`: as typed first, the standard one last."""
    turkish = normalize(word, language="tr")
    return [word, normalize(word, lowercase=False), turkish, normalize(word)]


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
    folded = forms[-1].casefold()  # STRASSE is straße in capitals.
    if len(same := [other for other in known if other.casefold() == folded]) == 1:
        return same[0]
    close = difflib.get_close_matches(forms[-1], list(known), n=4, cutoff=0.5)
    offer = f"Did you mean {' or '.join(map(repr, close))}?" if close else "Check its spelling."
    raise ValueError(f"{word!r} is not among these {len(known):,} words. {offer} {remedy}".strip())
