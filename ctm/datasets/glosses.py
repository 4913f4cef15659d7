"""Pinyin and English for Chinese words, from CC-CEDICT."""

import gzip
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import pandas as pd
from dragonmapper.transcriptions import numbered_syllable_to_accented

from ctm._util import paths
from ctm.datasets.sources import obtain

_ENTRY = re.compile(r"^(\S+) (\S+) \[(.*?)\] /(.*)/", re.M)
_POINTER = re.compile(r"(\w+ )?variant of|see |used in |surname |CL:|(also|Taiwan) pr\.|abbr\. for")
_SEE = re.compile(r"(?:(?:\w+ )?variant of|see|abbr\. for) (?:\w+\|)?([\u3400-\u9fff]+)")
_ASIDE = re.compile(r"\s*(\([^)]*\)|\[[^]]*\])")
_LONGEST = 8  # Characters in a piece of a word that the dictionary lacks.

Readings = list[tuple[str, str]]  # Numbered pinyin, and senses between slashes.


def chinese_glosses(words: Iterable[str] | None = None) -> pd.DataFrame:
    """Look up Chinese words in CC-CEDICT (CC BY-SA 4.0), which is downloaded once.

    Parameters
    ----------
    words : iterable of str, optional
        Left out, the whole dictionary. A word that it lacks is glossed piece by piece, with "+"
        between the pieces.

    Returns
    -------
    pandas.DataFrame
        By word: `pinyin`, a short `english` label, the longer `meaning`, and whether the word is
        `listed` whole. The dictionary does not rank a word's senses, so a label can name the wrong
        one.
    """
    entries = _dictionary(obtain("cedict_1_0_ts_utf-8_mdbg.txt.gz"))
    table = pd.read_csv(paths.DATA / "chinese-words.csv", comment="#", encoding="utf-8")
    usual = {word: (pinyin, english) for word, pinyin, english in table.to_numpy()}

    def gloss(piece: str) -> tuple[str, str, str]:
        pinyin, english, meaning = _gloss(entries[piece]) if piece in entries else [piece] * 3
        if target := _SEE.match(meaning):  # The entry only points to another.
            _, english, meaning = _gloss(entries.get(target[1], entries[piece]))
        return *usual.get(piece, (pinyin, english)), meaning

    rows = {}
    for word in entries if words is None else words:
        if (word in entries or word in usual) and not word.isascii():
            rows[word] = *gloss(word), True
        elif re.search(r"[\u3400-\u9fff]", word):
            pinyin, english, _ = zip(*map(gloss, _pieces(word, entries)), strict=True)
            rows[word] = " ".join(pinyin), "+".join(english), " + ".join(english), False
    columns = ["pinyin", "english", "meaning", "listed"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="word"), columns)


@lru_cache(maxsize=1)
def _dictionary(path: Path) -> dict[str, Readings]:
    entries: dict[str, Readings] = {}
    for traditional, simplified, pinyin, senses in _ENTRY.findall(
        gzip.decompress(path.read_bytes()).decode()
    ):
        for word in dict.fromkeys([simplified, traditional]):
            entries.setdefault(word, []).append((pinyin, senses))
    return entries


def _gloss(readings: Readings) -> tuple[str, str, str]:
    """Choose the reading with the most senses, a common word before a name."""
    options = [
        (pinyin, [sense for sense in senses.split("/") if not _POINTER.match(sense)], senses)
        for pinyin, senses in readings
    ]
    options.sort(key=lambda o: (bool(o[1]), len(o[1]) + 3 * o[0].islower()), reverse=True)
    pinyin, senses, everything = options[0]
    first = (senses or everything.split("/"))[0]
    label = re.split(r"[;,]", _ASIDE.sub("", first).strip() or first)[0].removeprefix("to ")
    label = re.sub(r"classifier (used )?for", "cl.", label)
    if len(label) > 20 and (name := re.match(r"(?:[A-Z][\w'-]+ )+(?![A-Z])", label)):
        label = name[0].strip()  # "Hunan province in south central China".
    if len(label) > 20:
        label = label[:20].rsplit(" ", 1)[0] + "…"
    meanings = [
        (f"{_marked(reading)}: " if len(options) > 1 else "") + "; ".join(found[:3])[:70]
        for reading, found, _ in options[:3]
        if found
    ]
    return _marked(pinyin), label, " | ".join(meanings) or first


def _marked(pinyin: str) -> str:
    """Turn numbered syllables, such as "lu:4 se4", into "lǜsè"."""
    return "".join(map(_syllable, pinyin.replace("u:", "ü").split())).lstrip("' ")


@lru_cache(maxsize=4096)
def _syllable(numbered: str) -> str:
    """Mark the tone. An apostrophe sets off an opening vowel, and a space a new name."""
    gap = "'" if numbered[0] in "aeo" else " " if numbered[0].isupper() else ""
    toned = numbered[-1] in "1234"
    return gap + (numbered_syllable_to_accented(numbered) if toned else numbered.removesuffix("5"))


def _pieces(word: str, entries: dict[str, Readings]) -> Iterable[str]:
    """Cut a word into the longest pieces that the dictionary has, keeping numbers whole."""
    while word:
        known = (word[:n] for n in range(_LONGEST, 0, -1) if word[:n] in entries)
        number = re.match(r"[ -~]+", word)
        piece = number[0] if number else next(known, word[0])
        yield piece
        word = word[len(piece) :]
