"""Read running text, segmented text and tagged text."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from ctm.corpus.spelling import HAN
from ctm.readers.documents import Document
from ctm.readers.layout import SAMPLE, guess_layout, needs_segmenting, split_tag, tag_mark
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
_TAGGED: dict[str, Cut] = {mark: partial(split_tag, mark=mark) for mark in "/_"}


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
        return layout, _TAGGED[mark]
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
