"""Read the formats that mark up words and sentences themselves: CoNLL-U and XML."""

import re
from html.entities import html5
from typing import Any
from xml.parsers import expat

from ctm.corpus import Token
from ctm.readers.documents import Document
from ctm.readers.reading import Reading

_XML_TOKENS = {"w", "c", "pc"}
_XML_SEGMENTS = {"s", "u", "p"}
_XML_TAGS = ["c5", "upos", "pos", "tag", "type", "ana"]  # Attributes, the most telling first.


def read_conllu(document: Document, reading: Reading) -> None:
    """Read a sentence per segment, with UPOS tags, leaving out ranges (2-3) and empty nodes."""
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS, parse_line

    fields, width = list(DEFAULT_FIELDS[:4]), 0
    sentence: list[Token] = []
    for number, line in enumerate(map(str.strip, document.lines(reading.report)), 1):
        if line.startswith("# global.columns"):
            fields = line.partition("=")[2].lower().split()
        if not line or line.startswith("#"):
            continue
        width = width or line.count("\t")
        try:
            token = parse_line(line, fields)
            whole = token["id"] and token["form"] and len(token) == len(fields)
        except (ParseException, KeyError):
            whole = False
        if not whole or line.count("\t") != width:
            raise document.fault(
                "this is not a line of CoNLL-U, which has a number, a word and eight more fields "
                "between tabs. Mend it, or name another format=.",
                number,
            )
        if token["id"] == 1:
            reading.builder.add(sentence)
            sentence = []
        if isinstance(token["id"], int):
            tag = token.get("upos") or "_"
            sentence.append(token["form"] if tag == "_" else (token["form"], tag))
    reading.builder.add(sentence)


def read_xml(document: Document, reading: Reading) -> None:
    """Read each <s> as a segment of its <w> and <c>, in any namespace."""
    declared = re.match(
        rb"\s*<\?xml[^>]*encoding=[\"'](?!(?i:utf-?(?:16|32)))([\w-]+)", document.head()
    )
    if declared and not document.encoding:
        # Files that say GB2312 often have characters that only its successor has.
        document.encoding = re.sub(r"(?i)^gb(2312|k)$", "gb18030", declared[1].decode())
    handler = _XmlHandler(document, reading)
    try:
        for number, block in enumerate(document.blocks(reading.report)):
            handler.parser.Parse(block if number else block.lstrip())
        handler.parser.Parse("", True)
    except expat.ExpatError as error:
        problem = f"the XML is broken ({expat.ErrorString(error.code)}). Mend it there."
        raise document.fault(problem, error.lineno) from None
    if not handler.found:
        raise document.fault(
            "this XML has no sentences (<s>) or words (<w>). Save its text as plain text."
        )
    reading.builder.end_segment()


class _XmlHandler:
    """Follows the elements as they open and close, so that no tree is kept in memory."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self.document, self.reading = document, reading
        self.found, self.open_tokens, self.open_sentences = False, 0, 0
        self.text: list[str] = []
        self.tag: str | None = None
        self.speakers: list[str | None] = [None]
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # Sends names such as &eacute; to `entity`. No DTD is fetched.
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text.append
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self.declare, self.entity

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2].lower()
        if not self.open_tokens and (name in _XML_TOKENS or name in _XML_SEGMENTS):
            self.loose_text()
            given = {key.rpartition(":")[2].lower(): value for key, value in attributes.items()}
            self.tag = next(filter(None, map(given.get, _XML_TAGS)), None)
            if name in _XML_SEGMENTS:
                self.reading.builder.end_segment({"speaker": self.speakers[-1]})
                self.speakers.append(given.get("who", "").lstrip("#") or self.speakers[-1])
                self.open_sentences += name == "s"
        self.open_tokens += name in _XML_TOKENS
        self.found |= name in ("s", "w")

    def end(self, name: str) -> None:
        name, builder = name.rpartition(":")[2].lower(), self.reading.builder
        self.open_tokens -= name in _XML_TOKENS
        if self.open_tokens:
            return
        if name in _XML_TOKENS:
            if word := " ".join("".join(self.text).split()):
                builder.extend(builder.encode([(word, self.tag.lstrip("#")) if self.tag else word]))
            self.text.clear()
        elif name in _XML_SEGMENTS:
            self.loose_text()
            builder.end_segment({"speaker": self.speakers.pop()})
            self.open_sentences -= name == "s"

    def loose_text(self) -> None:
        """Cut what a sentence has outside its tokens as running text."""
        if self.open_sentences and (text := "".join(self.text).strip()):
            self.reading.add(text, self.reading.running_text)
        self.text.clear()

    def declare(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if not is_parameter and (value is None or len(value) > 200 or re.search(r"&\w", value)):
            raise self.document.fault(
                f"the entity &{name:.40}; stands for a file, a long text or other entities, which "
                "is not safe to expand. Write its text in its place.",
                self.parser.CurrentLineNumber,
            )

    def entity(self, name: str, is_parameter: bool) -> None:
        if not is_parameter and f"{name};" not in html5:
            problem = f"the entity &{name:.40}; is not defined. Write its text in its place."
            raise self.document.fault(problem, self.parser.CurrentLineNumber)
        self.text.append(html5.get(f"{name};", ""))
