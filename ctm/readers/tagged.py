"""Recognize and read text with a tag on each word, as in cat/NN, cat_NN or cat|NN."""

import re
from functools import partial

import regex

from ctm.corpus import Form, Token, is_known_tag
from ctm.readers.documents import Document
from ctm.readers.reading import Cut
from ctm.readers.running import unescaped

ITEMS = 500  # How many items between spaces are searched for tags.
_RUN = 30  # So many tagged items in a row are no longer prose.
_LAST = 4  # Nor are so many at the very end.

_TAG = r"[A-Za-z][\w$:+*|&-]{0,24}|-[A-Z]+-|[.,:;!?$#()'\"`*-]{1,2}"
_TAGGED = {
    mark: regex.compile(pattern, regex.ASCII)
    for mark, pattern in {
        # Peking University brackets a compound, as in [南湖/ns 小学/n]nt.
        "/": rf"(?P<word>.+?)/(?P<tag>{_TAG})(?:\]/?[a-z]*)?",
        "_": rf"(?P<word>.+)_(?P<tag>{_TAG})",
        # A lemma may stand before or after a tag in capitals.
        "|": r"(?P<word>.[^|]*)\|(?:(?P<lemma>[^|]+)\|(?P<tag>[^|a-z]+)"
        rf"|(?P<tag>[^|a-z]+)\|(?P<lemma>[^|]+)|(?P<tag>{_TAG}))",
    }.items()
}
# Peking University's line ids, and the Penn Treebank's brackets around phrases and its rules.
_MARKUP = regex.compile(r"\d{8}-\d\d-\d{3}-\d{3}(/m)?|[][]|={5,}")
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# Penn gives each bracketed phrase a line, so there a segment ends with a full stop or a rule.
PHRASE_LINE = re.compile(r"^\[ [^][\n]+ \] *$", re.MULTILINE)
SENTENCE_END = re.compile(r"/\.\s*$|^={5}")


def split_tag(item: str, mark: str) -> list[Token]:
    """Read a word and its tag: no token for markup or a trace, and an untagged one if need be."""
    if _MARKUP.fullmatch(item):
        return []
    if not (match := _TAGGED[mark].fullmatch(item)):
        return [item]
    word, tag = match["word"], match["tag"]
    if tag == "-NONE-":
        return []
    if word[0] == "[" and "]" not in word:
        word = word[1:] or word
    word = BRACKETS.get(word.upper()) or unescaped(word).replace("\\/", "/") or word
    return [Form(word, tag, None, match["lemma"]) if mark == "|" else (word, tag)]


SPLITTERS: dict[str, Cut] = {mark: partial(split_tag, mark=mark) for mark in _TAGGED}


def _items(sample: str) -> list[str]:
    return [item for item in sample.split(None, ITEMS)[:ITEMS] if not _MARKUP.fullmatch(item)]


def tag_mark(sample: str) -> tuple[str, list[tuple[str, str]]]:
    """Find the mark that sets off the most tags, and list the words and tags that it gives."""
    items = [item for item in sample.split(None, ITEMS)[:ITEMS] if "://" not in item]

    def pairs(mark: str) -> list[tuple[str, str]]:
        matches = (_TAGGED[mark].fullmatch(item) for item in items if mark in item)
        return [(match["word"], match["tag"]) for match in matches if match]

    return max(((mark, pairs(mark)) for mark in _TAGGED), key=lambda found: len(found[1]))


def is_tagged(sample: str) -> bool:
    """Tell whether nearly every item at the start of `sample` has a tag."""
    pairs = tag_mark(sample)[1]
    if not pairs or len(pairs) < 0.8 * len(_items(sample)):
        return False
    # Unlike the ends of and/or or file_name, tags are well known, in capitals, or few.
    likely = sum(_is_likely(word, tag) for word, tag in pairs)
    return 2 * likely >= len(pairs) or len(pairs) >= max(20, 3 * len({tag for _, tag in pairs}))


def _is_likely(word: str, tag: str) -> bool:
    if word.isupper():  # I/PRP is tagged, but N/A and TCP/IP are not.
        return len(tag) > 1 and is_known_tag(tag)
    return tag == tag.upper() or is_known_tag(tag)


def header_length(text: str, document: Document, asked: bool) -> int:
    """Measure the prose above tagged text. Unless tags were `asked` for, refuse an even mixture."""
    runs = [" ".join(last)] if len(last := text[-1000:].split()[-_LAST:]) == _LAST else []
    if sum(map(text.count, _TAGGED)) >= _RUN / 2:
        ends = (len(text) * tenth // 10 for tenth in range(10, 0, -1))
        windows = (text[max(0, end - 1000) : end].split()[-_RUN:] for end in ends)
        runs += [" ".join(items) for items in windows if len(items) >= _RUN / 2]
    if not (run := next(filter(is_tagged, runs), None)):
        return 0
    mark, length = tag_mark(run)[0], 0
    for line in text.split("\n"):
        items = _items(line)
        if 2 * sum(mark in item and "://" not in item for item in items) > len(items):
            break
        length += len(line) + 1
    if not asked and 2 * text.count(mark, length) < len(text.split()) and not is_tagged(text):
        raise document.fault(
            f"this is partly prose and partly tagged, as in {run[-40:]!r}. Put the parts in files "
            "of their own, or choose format='tagged' or format='text'."
        )
    return length if length < len(text) else 0
