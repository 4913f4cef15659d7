"""What lexicons say of words: their classes, and for Chinese their pinyin and English."""

import gzip
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import pandas as pd
from dragonmapper.transcriptions import numbered_syllable_to_accented

from ctm._util import call
from ctm._util.files import DATA
from ctm.classes import tag_classes, with_source
from ctm.corpus import Corpus, main_tagset, tags_by_set
from ctm.datasets.corpora import bnu, mcrc, peoples_daily
from ctm.datasets.names import english_name, personal_names
from ctm.datasets.sources import obtain, own, unpacking

_ENTRY = re.compile(r"^(\S+) (\S+) \[(.*?)\] /(.*)/", re.M)
_POINTER = re.compile(r"(\w+ )?variant of|see |used in |surname |CL:|(also|Taiwan) pr\.|abbr\. for")
_SEE = re.compile(r"(?:(?:\w+ )?variant of|see|abbr\. for) (?:\w+\|)?([\u3400-\u9fff]+)")
_HAN = re.compile(r"[\u3400-\u9fff]")
_ASIDE = re.compile(r"\s*(\([^)]*\)|\[[^]]*\])")
_LONGEST = 8  # Characters in a piece of a word that the dictionary lacks.

Readings = list[tuple[str, str]]  # Numbered pinyin, and senses between slashes.


def english_classes(fine: bool = False) -> pd.Series:
    """Give each English word the class of its commonest tag in Eric Brill's lexicon.

    The lexicon was made from newspapers and the Brown corpus, so it takes *tailor* for a verb.
    Overrule it with ``classes["tailor"] = "noun"``. `fine` splits verbs into stems, auxiliaries and
    past forms, the closed class into pronouns, prepositions, articles and adverbs, and so on.
    """
    return _english(obtain("en-lexicon.txt"), bool(fine)).copy()


@lru_cache(maxsize=2)
def _english(path: Path, fine: bool) -> pd.Series:
    lines = path.read_text(encoding="utf-8").splitlines()
    entries = [line.split() for line in lines if " " in line and not line.startswith(";;;")]
    # The last entry wins: the lower-case one, else the capitalized one.
    entries.sort(key=lambda entry: (entry[0] == entry[0].lower(), entry[0].istitle()))
    tags = pd.Series({entry[0].lower(): entry[1] for entry in entries}).rename_axis("word")
    classes = tag_classes(tags, fine=fine, tagset="penn")
    if fine:
        classes.update(pd.read_csv(DATA / "english-words.csv", comment="#", index_col=0)["class"])
    code = call("ctm.datasets.english_classes", fine=fine or None)
    return with_source(classes, "each word's commonest tag in Eric Brill's tagger lexicon", code)


def tagged_chinese() -> Corpus:
    """Load the corpus that Chinese classes come from: your MCRC if tagged, else People's Daily."""
    corpus = mcrc()
    return corpus if _has_classes(corpus) else peoples_daily()


def chinese_classes(fine: bool = False) -> pd.Series:
    """Give each Chinese word the class of its commonest tag in `tagged_chinese`.

    Your own copy of BNU, if it is tagged, adds the words that are missing there. `fine` splits the
    six classes further: names, places, pronouns, adverbs and so on.
    """
    corpora = [tagged_chinese()]
    if own("bnu") and _has_classes(schoolbooks := bnu()):
        corpora.append(schoolbooks)
    classes = pd.concat([tag_classes(corpus, fine=fine) for corpus in corpora])
    where = ", or else in ".join(corpus.name for corpus in corpora)
    code = call("ctm.datasets.chinese_classes", fine=bool(fine) or None)
    classes = classes[~classes.index.duplicated()]
    return with_source(classes, f"each word's commonest tag in {where}", code)


def _has_classes(corpus: Corpus) -> bool:
    return "tag" in corpus.forms and main_tagset(tags_by_set(corpus)) is not None


def chinese_glosses(words: Iterable[str] | None = None, *, names: bool = True) -> pd.DataFrame:
    """Look up Chinese words in CC-CEDICT (CC BY-SA 4.0), which is downloaded once.

    By word, it gives `pinyin`, a short `english` label, the longer `meaning`, and whether the word
    is `listed` whole. One that is not is glossed piece by piece, with "+" between the pieces. The
    dictionary does not rank a word's senses, so a label can name the wrong one. With no `words`, it
    gives the whole dictionary.

    With `names`, a word that is mostly a personal name in `tagged_chinese` is labeled as one: 李
    is "Li", and not "plum". Turn it off for text such as fairy tales, where 熊 is a bear.
    """
    entries = _dictionary(obtain("cedict_1_0_ts_utf-8_mdbg.txt.gz"))
    table = pd.read_csv(DATA / "chinese-words.csv", comment="#", encoding="utf-8")
    usual = {word: (pinyin, english) for word, pinyin, english in table.to_numpy()}

    def gloss(piece: str) -> tuple[str, str, str]:
        pinyin, english, meaning = _gloss(entries[piece]) if piece in entries else [piece] * 3
        if target := _SEE.match(meaning):  # The entry only points to another.
            _, english, meaning = _gloss(entries.get(target[1], entries[piece]))
        return *usual.get(piece, (pinyin, english)), meaning

    def person(word: str) -> tuple[str, str, str]:
        pinyin, name = _name(word, entries)
        meaning = f"{name} (personal name)"
        if word in entries:
            _, other, senses = gloss(word)
            meaning += f" | {senses}"
            name += f" / {other}" * (not people[word] and other.islower())
        return pinyin, name, meaning

    people, rows = personal_names(tagged_chinese()) if names else {}, {}
    for word in {**entries, **people} if words is None else words:
        if word in people and _HAN.search(word):
            rows[word] = *person(word), word in entries
        elif (word in entries or word in usual) and not word.isascii():
            rows[word] = *gloss(word), True
        elif len(word) == 3 and word[0] in people and word[1:] in people:  # A whole name.
            pinyin, english = zip(_name(word[0], entries), _name(word[1:], entries), strict=True)
            name = " ".join(english)
            rows[word] = " ".join(pinyin), name, f"{name} (personal name)", False
        elif _HAN.search(word):
            pinyin, english, _ = zip(*map(gloss, _pieces(word, entries)), strict=True)
            rows[word] = " ".join(pinyin), "+".join(english), " + ".join(english), False
    columns = ["pinyin", "english", "meaning", "listed"]
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="word"), columns)


@lru_cache(maxsize=1)
def _dictionary(path: Path) -> dict[str, Readings]:
    entries: dict[str, Readings] = {}
    with unpacking(path):
        text = gzip.decompress(path.read_bytes()).decode()
    for traditional, simplified, pinyin, senses in _ENTRY.findall(text):
        for word in dict.fromkeys([simplified, traditional]):
            entries.setdefault(word, []).append((pinyin, senses))
    return entries


def _name(word: str, entries: dict[str, Readings]) -> tuple[str, str]:
    """Give a personal name's pinyin, and how English writes it."""
    proper = [reading for reading in entries.get(word, []) if reading[0][0].isupper()]
    if proper:
        numbered, senses = min(proper, key=lambda reading: "surname" not in reading[1])
        pinyin = _marked(numbered)
        return pinyin, english_name(pinyin, senses if len(word) > 1 else "")
    sounds = (_ranked(entries[c])[0][0] if c in entries else c for c in word)
    pinyin = _marked(" ".join(sounds).lower()).capitalize()
    return pinyin, english_name(pinyin, "")


def _ranked(readings: Readings) -> list[tuple[str, list[str], str]]:
    """Put first the reading with the most senses of its own, a common word before a name."""
    options = [
        (pinyin, [sense for sense in senses.split("/") if not _POINTER.match(sense)], senses)
        for pinyin, senses in readings
    ]
    return sorted(options, key=lambda o: (bool(o[1]), len(o[1]) + 3 * o[0].islower()), reverse=True)


def _gloss(readings: Readings) -> tuple[str, str, str]:
    """Give the pinyin and a label for the usual reading, and the meanings of the first few."""
    options = _ranked(readings)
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
