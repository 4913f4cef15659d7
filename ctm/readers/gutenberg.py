"""Leave out what Project Gutenberg puts around a book, and nothing else."""

import re
from collections.abc import Iterable, Iterator

from ctm.readers.reading import Reading

_REACH = 30_000  # Characters. No header or license is longer.
_MOST_HELD = 20_000_000

_MARKER = re.compile(
    r"\*{3} ?(?:(START)|END) OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*\n]*+\n?[^*\n]*+\*{3}|.*)"
    r"(?(1)(?:\s*+(?:Produced|E-?text prepared) by .*(?:\n.+){0,5}\n\n)?)",
    re.IGNORECASE,
)
_TITLE = r"(?:The )?Project Gutenberg(?: E-?(?:book|text)|['’]s(?=.{1,150},\sby\s))"
_TERMS = r"This e-?book is for the use of|Copyright laws are changing"
_HEADER = re.compile(
    rf"{_TITLE}(?:(?!{_TITLE}).){{0,300}}?(?:{_TERMS}|Title:|\Z)|{_TERMS}",
    re.IGNORECASE | re.DOTALL,
)
_LAST_LINE = re.compile(
    r"^End of (?:the |this )?Project Gutenberg.*(?:\n.+)?\s*+\Z", re.IGNORECASE | re.MULTILINE
)
_LICENSE = re.compile(
    r"This file should be named|Updated editions will|FULL LICENSE|Gutenberg(?:-tm|™| License)"
)
_LICENSE_END = re.compile(r"(?s:.*)(?:about\s+new\s+eBooks\.|END: FULL LICENSE \*+|GUTINDEX\.ALL)")
_LAST_MENTION = re.compile(r"(?s:.*)Gutenberg.*")


def without_gutenberg(blocks: Iterable[str], reading: Reading) -> Iterator[str]:
    """Yield the text without headers and licenses, around each book if there are several."""
    held = ""
    for block in blocks:
        held += block
        # A header or a license may go on in the next block.
        if len(held) > _MOST_HELD or "gutenberg" not in held[-_REACH:].lower():
            yield _stripped(held, reading)
            held = ""
    yield _stripped(held, reading)


def _stripped(text: str, reading: Reading) -> str:
    markers = list(_MARKER.finditer(text)) if "***" in text else []
    kept, done = [], 0
    for number, marker in enumerate(markers, 1):
        start, stop = marker.span()
        if marker[1]:
            opening = _HEADER.search(text, max(done, start - _REACH), start)
        else:
            opening = _LAST_LINE.search(text, max(done, start - 500), start)
            following = markers[number].start() if number < len(markers) else len(text)
            stop += _license_length(text[stop : min(following, stop + _REACH)])
        start = opening.start() if opening else start
        reading.leave_out("Project Gutenberg's header and license", text[start:stop])
        kept.append(text[done:start])
        done = stop
    return "\n".join([*kept, text[done:]])


def _license_length(text: str) -> int:
    """Measure the license at the start of `text`. One that was cut short ends with its name."""
    if not _LICENSE.search(text, 0, 600):
        return 0
    found = _LICENSE_END.match(text) or _LAST_MENTION.match(text)
    return found.end() if found else 0
