"""Chinese personal names: which words they are, and how English writes them."""

import re
import unicodedata
from functools import lru_cache

from ctm.corpus import Corpus

NEARLY_ALWAYS = 0.9
UNSEEN = 3  # Other uses to allow for, as a rare word may have senses that a corpus lacks.

_ASIDE = re.compile(r"\s*\([^)]*\)\s*")
_PROPER = r"[A-Z][\w']+(?: [A-Z][\w'-]+){0,2}"
_WRITTEN = re.compile(rf"(?:^|/)({_PROPER})(?=[,/]|$)|known as ({_PROPER})")
_TONES = dict.fromkeys(map(ord, "\u0304\u0301\u030c\u0300"))


@lru_cache(maxsize=1)
def personal_names(corpus: Corpus) -> dict[str, bool]:
    """Find the words that are mostly tagged as personal names, and if they are surely no more."""
    counts = corpus.tag_counts()
    named = counts[counts["tag"].str.startswith("nr")].groupby("word")["count"].sum()
    uses = counts.groupby("word")["count"].sum()[named.index]
    surely = named >= NEARLY_ALWAYS * (uses + UNSEEN)
    return {str(word): sure for word, sure in surely[named > uses / 2].items()}


def english_name(pinyin: str, senses: str) -> str:
    """Take a name such as "Clinton" from a dictionary's `senses`, or else drop the tone marks."""
    if written := _WRITTEN.search(_ASIDE.sub("", senses)):
        return written[1] or written[2]
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", pinyin).translate(_TONES))
