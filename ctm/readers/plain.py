"""Tell whether plain text is running, segmented or tagged, and read it so."""

from collections.abc import Iterable, Iterator
from itertools import chain

import regex

from ctm.corpus import Form, Token
from ctm.corpus.spelling import KANA
from ctm.readers import tagged
from ctm.readers.documents import Document
from ctm.readers.gutenberg import without_gutenberg
from ctm.readers.reading import Cut, Reading
from ctm.readers.running import HYPHENS, Vocabulary, unescaped
from ctm.readers.unspaced import is_segmented, script_of

SAMPLE = 20_000  # Characters.

_WRAPPED_ANYWHERE = regex.compile(rf"[\p{{Han}}{KANA}]")
_BROKEN_END = regex.compile(rf"(?<!\S)\S{{1,100}}[{HYPHENS}][ \t]*\n\Z")


def read_plain(document: Document, reading: Reading) -> str:
    """Read a text file in the layout that was asked for, or else that it seems to have; name it."""
    blocks = without_gutenberg(document.blocks(reading.report), reading)
    first, asked = next((block for block in blocks if block.strip()), ""), reading.options.format
    if asked in (None, "tagged") and (header := tagged.header_length(first, document, bool(asked))):
        reading.leave_out("the header above tagged text", first[:header])
        first, asked = first[header:], "tagged"
    sample = first.lstrip()[:SAMPLE]
    layout, cut = choose_cut(sample, asked, document, reading)
    if layout == "text":
        vocabulary = Vocabulary(document.blocks())
        for block in _ending_with_words(chain([first], blocks)):
            reading.add(unwrapped(block), cut, vocabulary)
    else:
        phrases = layout == "tagged" and tagged.PHRASE_LINE.search(sample)
        for block in chain([first], blocks):
            *lines, unfinished = block.split("\n")
            for line in lines:
                reading.add(line, cut)
                if not phrases or tagged.SENTENCE_END.search(line):
                    reading.builder.end_segment()
            reading.add(unfinished, cut)
    reading.builder.end_segment()
    return layout


def choose_cut(
    sample: str, layout: str | None, document: Document, reading: Reading
) -> tuple[str, Cut]:
    """Settle the layout of text like `sample`, and how to cut what stands between its spaces."""
    if not layout and tagged.is_tagged(sample):
        layout = "tagged"
    script = None if layout in ("tagged", "segmented") else script_of(sample)
    layout = layout or ("segmented" if is_segmented(sample, script) else "text")
    if layout == "segmented":
        return layout, _as_segmented
    if layout == "tagged":
        mark, tags = tagged.tag_mark(sample)
        if sample and not tags:
            raise document.fault("no word has a tag, as in cat/NN or cat_NN. Try format='text'.")
        return layout, tagged.SPLITTERS[mark]
    if script == "Tibetan" and not is_segmented(sample.replace("\u200b", " "), script):
        raise document.fault(
            "this looks like Tibetan, which marks syllables and not words. Segment it first, with "
            "a space after each word, and read that with format='segmented'."
        )
    return layout, reading.running_text_in(script)


def _as_segmented(item: str) -> list[Token]:
    word = unescaped(item) or item
    return [item if word == item else Form(word, written=item)]


def _ending_with_words(blocks: Iterable[str]) -> Iterator[str]:
    """Move the first half of a hyphenated word from the end of a block to the next."""
    half = ""
    for block in blocks:
        text = half + block
        half = found[0] if (found := _BROKEN_END.search(text[-200:])) else ""
        yield text.removesuffix(half)
    yield half


def unwrapped(text: str) -> str:
    """Rejoin Chinese or Japanese that was wrapped at a fixed width, inside words too."""
    if text.isascii() or not _WRAPPED_ANYWHERE.search(text):
        return text
    lines, letter = text.split("\n"), _WRAPPED_ANYWHERE.match
    widths = sorted(len(line) for line in lines[:-1] if line)
    full = 0.85 * widths[len(widths) * 9 // 10] if widths else 0
    if full < 6 or 2 * sum(width >= full for width in widths) < len(widths):
        return text
    return "".join(
        line if len(line) >= full and letter(line[-1]) and letter(following) else line + "\n"
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )
