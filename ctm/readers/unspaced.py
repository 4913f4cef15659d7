"""Recognize the scripts that have no spaces between words, and have libraries cut them."""

import logging
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import accumulate, pairwise
from threading import Lock

import regex

from ctm._util import counted
from ctm.corpus import HAN
from ctm.corpus.spelling import KANA, SOUTHEAST_ASIAN

UserWord = tuple[str, int | None, str | None]
"""An entry of a user's dictionary: the word, and perhaps its frequency and tag."""
Words = tuple[Sequence[str], Sequence[str | None]]
"""Some words in a row, and their tags. If there are no tags, the second list is empty."""
Cutter = Callable[[str], Words]

CLAUSE_MARKS = "，。！？；：、“”《》（）"  # Between Chinese characters, each of these is a token.
LONGEST_RUN = 5000  # On longer runs a segmenter can take quadratic time.
UNSPACED = regex.compile(rf"[\p{{Han}}{KANA}{SOUTHEAST_ASIAN}\p{{Tibetan}}]")
_LETTER = regex.compile(r"\p{L}")
_NOT_HAN = regex.compile(r"\P{Han}+")
_RARE = re.compile(rf"[^\u4e00-\u9fd5{CLAUSE_MARKS}]")  # Beyond what jieba takes for Chinese.
_USUAL_KANA = re.compile("[\u3041-\u30ff]")
_CHINESE_MARK = regex.compile(r"[，。！？；：、]")
_LETTERS_OF = {
    name: regex.compile(rf"[[{scripts}]&&\p{{L}}]", regex.V1)
    for name, scripts in {
        "Japanese": KANA,
        "Korean": r"\p{Hangul}",
        "Southeast Asian": SOUTHEAST_ASIAN,
        "Tibetan": r"\p{Tibetan}",
    }.items()
}
_LONGEST_HANJA = 8  # In Korean, more Chinese characters than this with no Hangul are Chinese.
_loading = Lock()


def script_of(sample: str) -> str | None:
    """Name the script that most of `sample` is in, if it may take a segmenter."""
    if sample.isascii() or not UNSPACED.search(sample):
        return None
    han = len(characters := _NOT_HAN.sub("", sample))
    counts = {name: len(letter.findall(sample)) for name, letter in _LETTERS_OF.items()}
    # Japanese and Korean have Chinese characters too, and one of these is worth several letters.
    mixed = max(["Japanese", "Korean"], key=counts.__getitem__)
    chinese = "traditional Chinese" if _lead_of_traditional(characters) > 0 else "Chinese"
    counts[mixed if 2.5 * counts[mixed] > han else chinese] = counts[mixed] + 3 * han
    script = max(counts, key=counts.__getitem__)
    return script if 2 * counts[script] > len(_LETTER.findall(sample)) + 2 * han else None


def script_of_chunk(chunk: str, around: str | None) -> str | None:
    """Settle by whose rules `chunk` is cut, in a document whose script is `around`."""
    if around in ("Japanese", "traditional Chinese") or not UNSPACED.search(chunk):
        return around
    if around == "Chinese" and _is_simplified(chunk):
        return around
    han = len(characters := _NOT_HAN.sub("", chunk))
    kana = len(_LETTERS_OF["Japanese"].findall(chunk))
    if 2.5 * kana > han and (around != "Chinese" or kana > _LONGEST_HANJA):
        return "Japanese"
    hanja = around == "Korean" and han <= _LONGEST_HANJA
    if around != "Chinese" and (hanja or _LETTERS_OF["Korean"].search(chunk)):
        return "Korean"
    return "traditional Chinese" if _lead_of_traditional(characters) > 1 else "Chinese"


def _is_simplified(text: str) -> bool:
    """Tell whether `text` has no kana, and no Chinese character beyond the simplified set."""
    beyond = text.encode("gb2312", "replace").count(b"?") - text.count("?")
    return not beyond and not _USUAL_KANA.search(text)


def _lead_of_traditional(han: str) -> int:
    """Count how many more of these Chinese characters are in Big5 than in the simplified set."""
    return (len(han.encode("big5", "ignore")) - len(han.encode("gb2312", "ignore"))) // 2


def is_segmented(sample: str, script: str | None) -> bool:
    """Tell whether spaces were put between the words of `sample`, and not just its phrases."""
    if script in (None, "Korean"):
        return False
    lines = [line.split() for line in sample.split("\n")]
    words = [item for line in lines for item in line if UNSPACED.search(item)]
    lengths = [len(_LETTER.findall(word)) for word in words]
    longest_mean = 6 if script in ("Southeast Asian", "Tibetan") else 3.5
    # In raw Chinese the spaces are around numbers and foreign words, or after punctuation.
    spaces = sum(
        bool(_LETTER.match(b) and not (a[-1].isascii() or b[0].isascii()))
        for line in lines
        for a, b in pairwise(line)
    )
    stuck = sum(bool(_CHINESE_MARK.search(word)) for word in words)
    return (
        sum(lengths) <= longest_mean * len(words)
        and 4 * spaces >= len(words)
        and 3 * stuck < len(words)
    )


class Segmenter:
    """Cuts Chinese with jieba and other scripts with ICU, and notes in `facts` which it used."""

    def __init__(
        self, tags: bool, user_words: tuple[UserWord, ...], facts: Counter[tuple[str, str]]
    ) -> None:
        self.tags, self.user_words, self.facts = tags, user_words, facts
        self._tags = {word: tag for word, frequency, tag in user_words if frequency != 0}
        self._kept: dict[bool, regex.Pattern] = {}
        self._cutters: dict[bool, Cutter] = {}
        self._added = f" with {counted(len(user_words), 'added word')}" * bool(user_words)

    def kept_whole(self, text: str, script: str | None) -> Iterator[tuple[int, int, Words]]:
        """Find the user's words that no segmenter can be told of: 卡拉OK, and all of ICU's."""
        if not self._tags or not UNSPACED.search(text):
            return
        if (japanese := script == "Japanese") not in self._kept:
            words = [w for w in self._tags if UNSPACED.search(w) and (japanese or HAN.sub("", w))]
            self._kept[japanese] = regex.compile(
                r"\L<words>" if words else "(?!)", words=words, ignore_unused=True
            )
        for found in self._kept[japanese].finditer(text):
            tag = (self._tags[found[0]] or "x") if self.tags else None
            yield found.start(), found.end(), ([found[0]], [tag])

    def cut_if_ordinary(self, chunk: str) -> Sequence[str] | None:
        """Cut a chunk of Chinese in one step, if it is only simplified clauses and their marks."""
        if self.tags or self.user_words or len(chunk) > LONGEST_RUN:
            return None
        if _RARE.search(chunk) or not _is_simplified(chunk):
            return None
        return self._cutter(traditional=False)(chunk)[0]

    def cut(self, run: str, script: str | None) -> Words:
        """Cut a run of letters, or of Chinese clauses, into words that join up to it."""
        if script == "Japanese" or not HAN.match(run):
            from icu4py import icu_version
            from icu4py.breakers import WordBreaker

            self.facts["segmenter", f"ICU {icu_version}{self._added}"] += 1
            return list(WordBreaker(run, "ja")), []
        twin, traditional = unicodedata.normalize("NFC", run), script == "traditional Chinese"
        if traditional:
            twin = _simplified(twin)
        twin = _RARE.sub("·", twin)  # jieba parts rare characters, and rjieba would join them.
        words, tags = self._cutter(traditional)(twin)
        if twin != run:
            words = [run[a:b] for a, b in pairwise(accumulate(map(len, words), initial=0))]
        return words, tags

    def _cutter(self, traditional: bool) -> Cutter:
        """Choose a library. rjieba cuts as jieba does, unless there are tags or added words."""
        if traditional in self._cutters:
            return self._cutters[traditional]
        spell = _simplified if traditional else str
        if self.tags or self.user_words:
            entries = tuple((spell(word), count, tag) for word, count, tag in self.user_words)
            with _loading:
                name, cutter = _named("jieba") + self._added, _jieba(self.tags, entries)
        else:
            import rjieba

            name, cutter = _named("rjieba") + " (jieba in Rust)", lambda run: (rjieba.cut(run), [])
        self.facts["segmenter", name] += 1
        if traditional:
            self.facts["segmenter", f"aided by {_named('OpenCC')}"] += 1
        return self._cutters.setdefault(traditional, cutter)


@cache
def _named(library: str) -> str:
    return f"{library} {version(library)}"


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("tw2s").convert


def _simplified(text: str) -> str:
    """Give the twin in simplified characters, which jieba knows better, if it is as long."""
    twin = _converter()(text)
    return twin if len(twin) == len(text) else text


@lru_cache(maxsize=2)
def _jieba(tags: bool, user_words: tuple[UserWord, ...]) -> Cutter:
    """Make a cutter with a dictionary of its own, so that one user's words affect no other text."""
    with warnings.catch_warnings(action="ignore"):
        import jieba

        if tags:
            import jieba.posseg
    jieba.setLogLevel(logging.CRITICAL)
    cutter = jieba.Tokenizer()
    cutter.initialize()
    # jieba would note a frequency of 0 in a list that all its cutters share.
    banned = {word for word, frequency, _ in user_words if frequency == 0}
    for entry in user_words:
        if entry[0] not in banned:
            cutter.add_word(*entry)
    cutter.FREQ.update(dict.fromkeys(banned, 0))
    tagger = jieba.posseg.POSTokenizer(cutter) if tags else None

    def cut(run: str) -> Words:
        pairs = tagger.cut(run) if tagger else ((word, None) for word in cutter.cut(run))
        parts = [
            (part, tag) for word, tag in pairs for part in (word if word in banned else [word])
        ]
        return [part for part, _ in parts], [None if p in CLAUSE_MARKS else t for p, t in parts]

    return cut
