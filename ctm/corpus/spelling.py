"""What counts as a word, its standard spelling, and finding a word as someone typed it."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import regex

# Padding, soft hyphens, word joiners, byte order marks, direction marks and variants of ideographs.
INVISIBLE = regex.compile(r"[\0\xad\u2060\ufeff\p{Bidi_Control}\U000e0100-\U000e01ef]")
HAN = regex.compile(r"\p{Script=Han}")
# A character that one of these follows is an emoji, such as a keycap.
NOT_EMOJI = r"(?![\ufe0f\u20e3])"
# A spreadsheet would run a cell that starts so. With one more apostrophe before it, it is text.
FORMULA = regex.compile(r"['\s]*[-=+@＝＋－＠]")

# The scripts that have no spaces between words, as the inside of a character class.
KANA = r"\p{Hiragana}\p{Katakana}ーｰﾞﾟ"
SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_SPACED = rf"[\w--[\p{{Han}}{KANA}{SOUTHEAST_ASIAN}]]"
_PATH = rf"(?: {_SPACED} | [-+=&%\#@~/] | [.,:;?!*'()]{{1,3}} (?= {_SPACED} | [/?\#%] ) )"
_HOST = r"(?: [a-zA-Z\d-]{1,63}+ \. ){1,5}"
# A link, an e-mail address or a mention, as a verbose pattern.
ADDRESS = rf"""
    (?: (?i: (?:https?|ftp):// | www\. (?=\w) | mailto: (?=\w) ) {_PATH}++
    | {_SPACED} [{_SPACED}.+-]{{0,63}}+ @ {_HOST} [a-zA-Z]{{2,}}
    | (?=\w) {_HOST} (?: com | org | net | edu | gov | (?: co|ly|be|me|gl|io|cn|uk|de ) (?=/\w) )
      (?: \.[a-z]{{2}} )? (?!{_SPACED}) (?: / {_PATH}*+ )?
    | (?<!{_SPACED}) @ (?! \d++ \b )
      (?: {_SPACED}++ (?: [.@-] [a-z] {_SPACED}*+ )*+ | \w{{1,15}}+ (?![^\s:：]) )
    )"""
# What people type for an apostrophe.
APOSTROPHE = regex.compile(
    rf"[’‘ʼ´`′＇](?<=[{_SPACED}&&[\p{{L}}\p{{M}}]].)(?=[{_SPACED}&&\p{{L}}])", regex.V1
)
MAX_MARKS = 200  # Putting a run of combining marks in order takes quadratic time.

_ADDRESS = regex.compile(ADDRESS, regex.VERBOSE | regex.V1)
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ]+")
_TATWEEL = "\u0640"  # It stretches an Arabic word, and Unicode counts it as a letter.
_LETTER_OR_DIGIT = regex.compile(rf"(?!{_TATWEEL})[\p{{L}}\p{{N}}]{NOT_EMOJI}")
# Ligatures, presentation forms (short of whole phrases) and half-width kana.
_SHAPED = regex.compile(r"[Ĳĳ\ufb00-\ufdf9\ufe70-\ufefc\uff66-\uff9f]")
_GERESH = regex.compile(r"""(?<=\p{Hebrew})(?:(["”“]|'')|')(?=\p{Hebrew})""")
_TYPOGRAPHIC = re.compile("[Ĳĳʼ\u0640\ufb00-\uffff]")  # Among letters. A quick first test.
_MANY_MARKS = regex.compile(rf"(?<!\p{{M}})\p{{M}}{{{MAX_MARKS + 1}}}")
_DOTLESS = {"tr", "tur", "turkish", "az", "aze", "azerbaijani"}  # Languages in which I is ı.


def are_words(tokens: Iterable[str]) -> np.ndarray:
    """Mark the tokens with a letter or digit in them, other than links, addresses and mentions."""
    return np.fromiter(map(is_word, tokens), dtype=bool)


def is_word(token: str) -> bool:
    """Tell the same of one token."""
    if token.isalnum() and token[0] != _TATWEEL:
        return True
    return bool(_LETTER_OR_DIGIT.search(token)) and not _ADDRESS.match(token)


def half_width(text: str) -> str:
    """Write full-width letters and digits as plain ones."""
    return _FULL_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)


def _plain_letters(word: str) -> str:
    """Spell alike what differs only in typography."""
    if word.isalpha() and not _TYPOGRAPHIC.search(word):
        return unicodedata.normalize("NFC", word)
    word = _SHAPED.sub(lambda shape: unicodedata.normalize("NFKC", shape[0]).strip(), word)
    word = half_width(INVISIBLE.sub("", word.replace(_TATWEEL, "")) or word)
    if len(word) > MAX_MARKS and _MANY_MARKS.search(word):
        raise ValueError(
            f"{word[:3]!r} starts a word with over {MAX_MARKS} combining marks (such as accents) "
            "in a row. Remove them."
        )
    word = APOSTROPHE.sub("'", unicodedata.normalize("NFC", word))
    if "’" in word and _LETTER_OR_DIGIT.search(word) and not HAN.search(word):
        word = word.replace("’", "'")
    return _GERESH.sub(lambda mark: "״" if mark[1] else "׳", word)


def normalize(word: str, *, lowercase: bool = True, language: str | None = None) -> str:
    """Spell `word` as the readers do.

    That is NFC and lower case, with plain letters for full-width ones and ligatures, one kind of
    apostrophe, and no invisible characters. `language` matters for Turkish and Azerbaijani.
    """
    if not word.isascii() or "\0" in word or "`" in word:
        word = _plain_letters(word)
    if not lowercase or word.lower() == word:
        return word
    if language and language.lower().replace("_", "-").partition("-")[0] in _DOTLESS:
        word = word.replace("I", "ı")
    # Unlike casefold, lower keeps ß and final ς. Left to itself, it would give İ a second dot.
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


class Lookup:
    """Finds words in a list, however either side has typed them. Of equals, the first wins."""

    def __init__(self, known: Sequence[str]) -> None:
        self.known = known
        self.exact = {known[row]: row for row in reversed(range(len(known)))}

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """Give each word's place in the list, or -1."""
        return np.array([self.exact[w] if w in self.exact else self._row(w) for w in words], int)

    def get(self, word: str) -> str | None:
        """Give the word as the list spells it, or None."""
        [row] = self.rows([word])
        return self.known[row] if row >= 0 else None

    def find(self, word: str, remedy: str = "") -> str:
        """Give the word as the list spells it, or an error with close matches and `remedy`."""
        if (found := self.get(word)) is not None:
            return found
        close = difflib.get_close_matches(normalize(str(word)), self.known, n=4, cutoff=0.5)
        offer = f"Did you mean {' or '.join(map(repr, close))}?" if close else "Check its spelling."
        problem = f"{word!r} is not among these {len(self.known):,} words."
        raise ValueError(f"{problem} {offer} {remedy}".strip())

    def _row(self, word: str) -> int:
        forms = _spellings(word)
        for form in [*forms, str(word).upper()]:  # STRASSE is straße in capitals.
            if form in self.exact:
                return self.exact[form]
        return next((self._respelled[form] for form in forms if form in self._respelled), -1)

    @cached_property
    def _respelled(self) -> dict[str, int]:
        forms = ((row, [*_spellings(word), str(word).upper()]) for word, row in self.exact.items())
        return {form: row for row, some in forms for form in some}


def lookup(known: pd.Index) -> Lookup:
    """Give the look-up for a table's index. It is kept, because a large one is slow to build."""
    return _lookup(tuple(known.tolist()))


_lookup = lru_cache(maxsize=4)(Lookup)


def _spellings(word: str) -> list[str]:
    """List the forms that `word` may stand for: as typed first, the standard one last."""
    word = str(word).strip()
    if (standard := normalize(word)) == word:
        return [word]
    return [word, normalize(word, lowercase=False), normalize(word, language="tr"), standard]
