"""Tell which format a document is in."""

import re
from itertools import chain

from ctm.readers.documents import EXCEL, Document

_CONLLU = rb"(#.*+\s+)*+(# sent_id ?=|1(-\d)?(\t[^\t\n]+){9})"
# How each format gives itself away: by its extension, or else by how it begins.
_SIGNS = {
    "conllu": ((".conllu", ".conll", ".conllup"), _CONLLU),
    "chat": ((".cha", ".chat"), rb"@(UTF8|Begin)\s|\*[A-Z0-9]{3}:\t"),
    "xml": ((".xml", ".tei"), rb"<\?xml\s|(<[^<>]+>\s*)*<w[\s>]"),
    "table": ((".csv", ".tsv", ".tab", *EXCEL), rb"sep=.\n"),
}


def format_of(document: Document) -> str:
    """Name the format of `document`."""
    # Without byte order marks and zeros, the start reads the same in every Unicode encoding.
    head = document.head().translate(None, b"\0\xef\xbb\xbf\xfe\xff").replace(b"\r", b"\n").lstrip()
    by_name = [name for name, (extensions, _) in _SIGNS.items() if document.suffix in extensions]
    by_content = (name for name, (_, start) in _SIGNS.items() if re.match(start, head))
    return next(chain(by_name, by_content), "text")
