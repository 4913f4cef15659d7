"""Read the words and tags of phrase-structure trees in the brackets of the Penn Treebank."""

import re
from functools import cache

from ctm.readers.documents import Document
from ctm.readers.reading import Reading
from ctm.readers.tagged import BRACKETS

_ITEM = re.compile(r"[()]|[^\s()]+")
_ESCAPES = BRACKETS | {"\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_NO_WORDS = ("-NONE-", "ID", "CODE")  # The last two label trees in the historical corpora.
_TRACE = re.compile(r"\*(\w*\*)?-\d+|\*\w+\*")


def read_trees(document: Document, reading: Reading) -> None:
    """Read each tree as a segment, without its traces."""
    builder, depth, opened = reading.builder, 0, 0
    items: list[str] = []  # Those since the last bracket.
    labelled = False  # Whether the first of them is a label.

    @cache
    def code(word: str, tag: str | None) -> bytes:
        if tag in _NO_WORDS or _TRACE.fullmatch(word):
            return b""
        return builder.code((_ESCAPE.sub(lambda found: _ESCAPES[found[0]], word), tag))

    for number, line in enumerate(document.lines(reading.report), 1):
        if not depth and not line.lstrip().startswith(("(", ")")):
            reading.leave_out("text outside the trees", line)
            continue
        for item in _ITEM.findall(line):
            if item not in "()" and depth:
                items.append(item)
                continue
            tag = items[0] if labelled and item == ")" and len(items) == 2 else None
            for word in items[labelled:]:
                builder.extend(code(word, tag))
            if not depth:
                if item != "(":
                    raise document.fault(f"{item[:40]!r} stands outside the tree. Mend it.", number)
                opened = number
            items, labelled = [], item == "("
            depth += 1 if labelled else -1
            if not depth:
                builder.end_segment()
    if depth:
        raise document.fault("a bracket of this tree is never closed. Mend it.", opened)
