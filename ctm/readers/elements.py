"""Read XML: its tokens where it marks them up, and the rest of its body as running text."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html.entities import html5
from typing import Any
from xml.parsers import expat

from ctm.corpus import HAN
from ctm.readers.documents import Document
from ctm.readers.outline import DOCUMENTS, MARKUP, SEGMENTS, Outline, local
from ctm.readers.plain import SAMPLE, choose_cut
from ctm.readers.reading import Cut, Reading
from ctm.readers.repeats import Repeats
from ctm.readers.running import HYPHENS, Vocabulary

_TOKENS, _BODIES, _RECORDS, _BREAKS, _INLINE, _LABELS = (
    set(MARKUP[kind].split())
    for kind in ("tokens", "bodies", "records", "breaks", "inline", "labels")
)
_PARTING = set(MARKUP["parting"].split())
_TAGS = MARKUP["tags"].split()
_LEFT_OUT = {name: what for what, names in MARKUP["left-out"].items() for name in names.split()}
_CHOICES = {"choice", "subst"}  # The white space in these only lays out the alternatives.
_OUTSIDE = "text outside the body"
_JOINED = "\0"  # Follows a token with join="right".
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding=[\"'](?!(?i:utf-?(?:16|32)))([\w-]+)")
_MENDING = {  # What careless files have, and the XML for it.
    re.compile(r"&(?!#?\w+;)"): "&amp;",
    re.compile(r"<(?![/!?]|[^\W\d](?![\w.+-]{0,63}+@|(?<=h)ttps?:))"): "&lt;",
    re.compile(r"<br>(?!</br>)"): "<br/>",
}


def heed_declaration(document: Document) -> None:
    """Take the encoding from an XML declaration, unless the user named one."""
    if not document.encoding and (declared := _DECLARED.match(document.head())):
        # Files that say GB2312 often have characters that only its successor has.
        document.encoding = re.sub(r"(?i)^gb(2312|k)$", "gb18030", declared[1].decode())


def read_xml(document: Document, reading: Reading) -> None:
    """Read each sentence or paragraph as a segment, and each <doc> or <text> as a document."""
    heed_declaration(document)
    handler, before = _XmlHandler(document, reading), len(reading.builder.codes)
    wrapped = careless = False
    try:
        for number, block in enumerate(document.blocks(reading.report)):
            if number == 0:
                # Many corpora are a row of <doc> with no root, and with a bare & here and there.
                wrapped, careless = "<!DOCTYPE" not in block, "<?xml" not in block
                block = re.sub(r"^\s*(<\?xml\s[^>]*>)?", r"\1" + "<_>" * wrapped, block)
            if careless and "<![CDATA[" not in block:
                for fault, mended in _MENDING.items():
                    block = fault.sub(mended, block)
            handler.repeats.feed(block)
        handler.parser.Parse("</_>" * wrapped, True)
    except expat.ExpatError as error:
        raise document.fault(
            f"the XML is broken ({expat.ErrorString(error.code)}). Mend it there. If it is a web "
            "page, give it the extension .html, and if it is plain text, give format='text'.",
            handler.repeats.line,
        ) from None
    handler.running_text()
    reading.builder.end_segment()
    if len(reading.builder.codes) == before:
        raise document.fault(
            "this XML has no sentences (<s>), paragraphs (<p>) or other text in a <body>, <text> "
            "or <doc>. Save its text as plain text."
        )


@dataclass(frozen=True, eq=False, slots=True)
class _Element:
    """What an element means where it stands."""

    name: str = ""
    within: str = "file"  # What it is part of: a token, segment, body, document or just the file.
    why: str | None = None  # Why its text is left out.
    token: bool = False  # Whether it is a token itself.
    outline: bool = False  # Whether it is a segment or a document.
    spaced: bool = False  # Whether it stands between words.


_ROOT = _Element()
_State = tuple[_Element, str, str, bool]


@lru_cache(maxsize=4096)
def _child(parent: _Element, name: str) -> _Element:
    name, within, why = local(name), parent.within, parent.why
    token = outline = False
    if why in (None, _OUTSIDE):
        why = _LEFT_OUT.get(name) or _LEFT_OUT.get(f"{parent.name}/{name}")
    if why or within == "token":
        pass
    elif token := name in _TOKENS:
        within = "token"
    elif outline := name in SEGMENTS or name in DOCUMENTS:
        within = "segment" if name in SEGMENTS else "document"
    elif name in _BODIES and within != "segment":
        within = "body"
    elif within == "file" and name in _RECORDS:
        within = "document"
    elif within == "file" and name != "_":
        why = parent.why if name in _INLINE else _OUTSIDE
    elif within == "document" and name in _LABELS:
        why = "headers"
    spaced = within != "token" and (
        name in _BREAKS or (within != "segment" and name not in _INLINE)
    )
    return _Element(name, within, why, token, outline, spaced)


@lru_cache(maxsize=256)
def _names(*attributes: str) -> list[list[str]]:
    """Pick the attributes that may hold a token's tag, its lemma and its join, the best first."""
    given = {local(name): name for name in attributes}
    return [[given[x] for x in kind if x in given] for kind in (_TAGS, ["lemma", "hw"], ["join"])]


def _first(attributes: dict[str, str], names: list[str]) -> str:
    for name in names:
        if value := attributes[name]:
            return value
    return ""


class _XmlHandler:
    """Follows the elements as they open and close, so that no tree is kept in memory."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self.document, self.reading, self.outline = document, reading, Outline(reading)
        self.open = [_ROOT]
        self.text: list[str] = []
        self.token: dict[str, str] = {}  # The attributes of the open one.
        self.last = " "  # The character before `text`.
        self.joining = False  # Whether a break inside a word has just been passed.
        self.parting = False  # Whether the edge of a name's part has.
        self.vocabulary = Vocabulary(document.blocks())
        self.has_spaces = False  # Whether the file has put a space between any tokens.
        self.parser = parser = expat.ParserCreate("utf-8")  # Whatever the file was in.
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # Sends names such as &eacute; to `entity`. No DTD is fetched.
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.characters
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self.declare, self.entity
        self.repeats = Repeats(parser, self, reading)

    @property
    def state(self) -> _State | None:
        """All that bears on the next token, if no more than a little white space is unread."""
        parent = self.open[-1]
        if parent.why or parent.within == "token" or self.joining or self.parting:
            return None
        if len(self.text) > 2 or (space := "".join(self.text)).strip():
            return None
        last = self.last if self.last.isspace() or self.last == _JOINED else "x"
        return parent, space, last, self.has_spaces

    def restore(self, state: _State) -> None:
        _, space, self.last, self.has_spaces = state
        self.text = [space] if space else []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        element = _child(self.open[-1], name)
        if element.token:
            if self.text:
                self.running_text()
            self.token = attributes
        elif element.outline:
            self.end_segment()
            self.outline.open(element.name, attributes)
        self.open.append(element)
        if attributes.get("break") == "no" and not element.why:
            unfinished = ""
            while self.text and not unfinished.strip():  # The text comes in pieces of any size.
                unfinished = self.text.pop()
            self.text.append(unfinished.rstrip().removesuffix("-").removesuffix("¬"))
            self.joining = True
        elif element.within == "token":
            pass
        elif element.name == "lb" and not element.why and self.ends_with_hyphen():
            self.text.append(self.text.pop().rstrip() + "\n")
            self.joining = True
        else:
            self.edge(element)

    def end(self, _: str) -> None:
        element = self.open.pop()
        if element.token:
            self.end_token()
        elif element.within != "token":
            if element.outline:
                self.end_segment()
                self.outline.close(element.name)
            self.edge(element)

    def ends_with_hyphen(self) -> bool:
        return bool(self.text) and self.text[-1].rstrip().endswith(tuple(HYPHENS))

    def edge(self, element: _Element) -> None:
        """Part the words around the start or end of an element, unless it may stand in a word."""
        if element.spaced:
            self.characters(" ")
        self.parting |= element.name in _PARTING

    def characters(self, text: str) -> None:
        parent = self.open[-1]
        if parent.why:
            self.reading.leave_out(parent.why, text)
        elif text := text.lstrip() if self.joining or parent.name in _CHOICES else text:
            space = self.parting and text[0].isalnum() and not self.joining
            self.text.append(" " + text if space else text)
            self.joining = self.parting = False

    def end_segment(self) -> None:
        self.running_text()
        self.last = " "

    def end_token(self) -> None:
        text, self.text, attributes = "".join(self.text), [], self.token
        tags, lemmas, joins = _names(*attributes)
        join = _first(attributes, joins)
        self.has_spaces |= text[-1:] == " "
        if word := " ".join(text.split()):
            tag, lemma = _first(attributes, tags).lstrip("#"), _first(attributes, lemmas)
            glued = self.is_glued(text) or join in ("left", "both")
            builder = self.reading.builder
            builder.codes.frombytes(builder.tokens[word, tag, None, lemma, glued])
        self.last = _JOINED if join in ("right", "both") else text[-1:] or self.last

    def running_text(self) -> None:
        """Cut what stands outside the tokens."""
        if not self.text:
            return
        text, self.text, builder = "".join(self.text), [], self.reading.builder
        rest = text.strip()
        self.has_spaces |= " " in (text if self.last != " " else rest)
        if rest and self.is_glued(text):
            chunk = rest.split(maxsplit=1)[0]
            builder.extend(self.reading.encode(self.cut, chunk, glued=True))
            rest = rest[len(chunk) :]
        if rest:
            self.reading.add(rest, self.cut, self.vocabulary)
        self.last = text[-1:] or self.last

    def is_glued(self, text: str) -> bool:
        if self.last.isspace() or text[0].isspace():
            return False
        # Some files leave it to the tags to part their words.
        needs_space = text[0].isalnum() and not HAN.match(text)
        return self.has_spaces or self.last == _JOINED or not needs_space

    @cached_property
    def cut(self) -> Cut:
        sample = re.sub(r"<[^<>]*>", "", next(self.document.blocks())[: 10 * SAMPLE])
        return choose_cut(sample.strip()[-SAMPLE:], None, self.document, self.reading)[1]

    def declare(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if not is_parameter and (value is None or len(value) > 200 or re.search(r"&\w", value)):
            raise self.document.fault(
                f"the entity &{name:.40}; stands for a file, a long text or other entities, which "
                "is not safe to expand. Write its text in its place.",
                self.repeats.line,
            )

    def entity(self, name: str, is_parameter: bool) -> None:
        if not is_parameter and f"{name};" not in html5:
            problem = f"the entity &{name:.40}; is not defined. Write its text in its place."
            raise self.document.fault(problem, self.repeats.line)
        self.characters(html5.get(f"{name};", ""))
