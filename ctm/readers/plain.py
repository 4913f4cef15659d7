"""Tell whether plain text is running, segmented or tagged, and read it so."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise

import regex

from ctm.corpus import HAN, Token, is_known_tag
from ctm.readers.documents import Document
from ctm.readers.reading import Cut, Reading

_START = re.compile(
    r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*\n]*\n?[^*\n]*\*{3}|.*)"
    r"(?:\s*(?:Produced|E-?text prepared) by .*(?:\n.+){0,5}\n\n)?",
    re.IGNORECASE,
)
_END = re.compile(
    r"\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG|^End of (?:the |this )?Project Gutenberg",
    re.IGNORECASE | re.MULTILINE,
)
SAMPLE = 20_000  # Characters.
ITEMS = 500  # How many items between spaces are searched for tags.

_TAG = r"[A-Za-z][\w$:+*|&-]{0,24}|-[A-Z]+-|[.,:;!?$#()'\"`*-]{1,2}"
_TAGGED = {
    # Peking University brackets a compound, as in [南湖/ns 小学/n]nt.
    "/": regex.compile(rf"(.+?)/({_TAG})(?:\]/?[a-z]*)?", regex.ASCII),
    "_": regex.compile(rf"(.+)_({_TAG})", regex.ASCII),
}
_LINE_ID = regex.compile(r"\d{8}-\d\d-\d{3}-\d{3}(/m)?")

_LETTER = regex.compile(r"\p{L}")
_ASIAN = regex.compile(r"[\u0e00-\u109f\u1780-\u17ff\u2e80-\U0003ffff]")  # A quick first test.
_CHINESE_MARK = regex.compile(r"[，。！？；：、]")
_UNSPACED = {
    name: regex.compile(rf"[[{scripts}]&&\p{{L}}]", regex.V1)
    for name, scripts in {
        "Japanese": r"\p{Script=Hiragana}\p{Script=Katakana}ー",
        "Thai": r"\p{Script=Thai}",
        "Lao": r"\p{Script=Lao}",
        "Khmer": r"\p{Script=Khmer}",
        "Burmese": r"\p{Script=Myanmar}",
        "Tibetan": r"\p{Script=Tibetan}",
    }.items()
}


def read_plain(document: Document, reading: Reading) -> str:
    """Read a text file in the layout that was asked for, or else that it seems to have; name it."""
    blocks = _book_alone(document.blocks(reading.report), reading)
    first = next((block for block in blocks if block.strip()), "")
    layout, cut = choose_cut(first.lstrip()[:SAMPLE], reading.options.format, document, reading)
    for block in chain([first], blocks):
        if layout == "text":
            reading.add(unwrapped(block), cut)
            continue
        *lines, unfinished = block.split("\n")
        for line in lines:
            reading.add(line, cut)
            reading.builder.end_segment()
        reading.add(unfinished, cut)
    reading.builder.end_segment()
    return layout


def choose_cut(
    sample: str, layout: str | None, document: Document, reading: Reading
) -> tuple[str, Cut]:
    """Settle the layout of text like `sample`, and how to cut what stands between its spaces."""
    layout = layout or guess_layout(sample)
    if layout == "segmented":
        return layout, str.split
    if layout == "tagged":
        mark, tags = tag_mark(sample)
        if sample and not tags:
            raise document.fault("no word has a tag, as in cat/NN or cat_NN. Try format='text'.")
        return layout, _SPLITTERS[mark]
    if language := needs_segmenting(sample):
        raise document.fault(
            f"this looks like {language}, which is written without spaces between words. Segment "
            "it first, with a space after each word, and read that with format='segmented'."
        )
    return layout, reading.running_text


def unwrapped(text: str) -> str:
    """Rejoin Chinese that was wrapped at a fixed width, which breaks lines inside words."""
    if text.isascii() or not HAN.search(text):
        return text
    lines = text.split("\n")
    widths = sorted(len(line) for line in lines[:-1] if line)
    full = 0.85 * widths[len(widths) * 9 // 10] if widths else 0
    if full < 6 or 2 * sum(width >= full for width in widths) < len(widths):
        return text
    return "".join(
        line if len(line) >= full and HAN.match(line[-1]) and HAN.match(following) else line + "\n"
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )


def _book_alone(blocks: Iterable[str], reading: Reading) -> Iterator[str]:
    """Leave out Project Gutenberg's header and license, around each book if there are several."""
    inside, first = True, True
    for block in blocks:
        marked = "GUTENBERG" in block or "Gutenberg" in block
        books = _START.split(block) if marked else [block]
        for number, book in enumerate(books):
            header = first and number == 0 and len(books) > 1
            end = _END.search(book) if marked else None
            if (inside or number) and (end or not header):
                yield book[: end.start()] if end else book
            inside = (inside or number > 0) and not end
            if header or end:
                reading.facts["left out", "Project Gutenberg's header and license"] += 1
        first = False


def split_tag(item: str, mark: str) -> list[Token]:
    """Read `word/TAG` or `word_TAG`: no token for a line's id, and an untagged one if need be."""
    if _LINE_ID.fullmatch(item):
        return []
    if not (match := _TAGGED[mark].fullmatch(item)):
        return [item]
    word, tag = match.groups()
    if word[0] == "[" and "]" not in word:
        word = word[1:] or word
    return [(word.replace("\\/", "/"), tag)]


_SPLITTERS: dict[str, Cut] = {mark: partial(split_tag, mark=mark) for mark in _TAGGED}


def tag_mark(sample: str) -> tuple[str, list[tuple[str, str]]]:
    """Find the mark that sets off the most tags, and list the words and tags that it gives."""
    items = sample.split()[:ITEMS]

    def pairs(mark: str) -> list[tuple[str, str]]:
        matches = (_TAGGED[mark].fullmatch(item) for item in items if mark in item)
        return [(match[1], match[2]) for match in matches if match]

    return max(((mark, pairs(mark)) for mark in _TAGGED), key=lambda found: len(found[1]))


def guess_layout(sample: str) -> str:
    """Tell whether `sample` is "tagged", "segmented" or "text"."""
    pairs = tag_mark(sample)[1]
    if pairs and len(pairs) >= 0.8 * len(sample.split()[:ITEMS]):
        # Unlike the ends of and/or or file_name, tags are well known, in capitals, or few.
        likely = sum(_is_likely(word, tag) for word, tag in pairs)
        if 2 * likely >= len(pairs) or len(pairs) >= max(20, 3 * len({tag for _, tag in pairs})):
            return "tagged"
    script = _script(sample)
    return "segmented" if script and _is_cut(sample, script) else "text"


def needs_segmenting(sample: str) -> str | None:
    """Name the language of `sample`, if its words run together and jieba cannot cut them."""
    script = _script(sample)
    uncut = script and script != "Chinese" and not _is_cut(sample.replace("\u200b", " "), script)
    return script if uncut else None


def _is_likely(word: str, tag: str) -> bool:
    if word.isupper():  # I/PRP is tagged, but N/A and TCP/IP are not.
        return len(tag) > 1 and is_known_tag(tag)
    return tag == tag.upper() or is_known_tag(tag)


def _script(sample: str) -> str | None:
    """Name the script without spaces that most of `sample` is in, if any."""
    if not _ASIAN.search(sample):
        return None
    han = len(HAN.findall(sample))
    counts = {name: len(letter.findall(sample)) for name, letter in _UNSPACED.items()}
    # Japanese has Chinese characters too, and one of these is worth several letters.
    counts["Japanese" if 2.5 * counts["Japanese"] > han else "Chinese"] = (
        counts["Japanese"] + 3 * han
    )
    script = max(counts, key=counts.__getitem__)
    return script if 2 * counts[script] > len(_LETTER.findall(sample)) + 2 * han else None


def _is_cut(sample: str, script: str) -> bool:
    """Tell whether spaces part the words of `sample`, and not just its phrases."""
    lines = [line.split() for line in sample.split("\n")]
    letter = _UNSPACED.get(script, HAN)
    words = [item for line in lines for item in line if letter.search(item) or HAN.search(item)]
    lengths = [len(_LETTER.findall(word)) for word in words]
    longest_mean = 3.5 if script in ("Chinese", "Japanese") else 6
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
