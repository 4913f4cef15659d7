"""Read XML: its tokens where it marks them up, and the rest of its body as running text."""

import re
from functools import cached_property
from html.entities import html5
from typing import Any
from xml.parsers import expat

from ctm.corpus import HAN, Form
from ctm.readers.documents import Document
from ctm.readers.outline import DOCUMENTS, MARKUP, SEGMENTS, Outline, local
from ctm.readers.plain import SAMPLE, choose_cut
from ctm.readers.reading import Cut, Reading
from ctm.readers.running import HYPHENS, Vocabulary

_TOKENS, _BODIES, _RECORDS, _BREAKS, _INLINE, _LABELS = (
    set(MARKUP[kind].split())
    for kind in ("tokens", "bodies", "records", "breaks", "inline", "labels")
)
_PARTING = set(MARKUP["parting"].split())
_TAGS = MARKUP["tags"].split()
_LEFT_OUT = {name: what for what, names in MARKUP["left-out"].items() for name in names.split()}
_OUTSIDE = "text outside the body"
_JOINED = "\0"  # Follows a token with join="right".
_DECLARED = re.compile(rb"\s*<\?xml[^>]*encoding=[\"'](?!(?i:utf-?(?:16|32)))([\w-]+)")
_STRAY = re.compile(r"&(?!#?\w+;)|<(?![^\W\d]|[/!?])|<(?=[\w.+-]{1,64}@|https?:)")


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
                block = _STRAY.sub(lambda mark: f"&#{ord(mark[0])};", block)
                block = re.sub(r"<br>(?!</br>)", "<br/>", block)
            handler.parser.Parse(block)
        handler.parser.Parse("</_>" * wrapped, True)
    except expat.ExpatError as error:
        raise document.fault(
            f"the XML is broken ({expat.ErrorString(error.code)}). Mend it there. If it is a web "
            "page, give it the extension .html, and if it is plain text, give format='text'.",
            error.lineno,
        ) from None
    handler.running_text()
    reading.builder.end_segment()
    if len(reading.builder.codes) == before:
        raise document.fault(
            "this XML has no sentences (<s>), paragraphs (<p>) or other text in a <body>, <text> "
            "or <doc>. Save its text as plain text."
        )


class _XmlHandler:
    """Follows the elements as they open and close, so that no tree is kept in memory."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self.document, self.reading, self.outline = document, reading, Outline(reading)
        # For each open element: its name, what it is part of, and why its text is left out.
        self.open: list[tuple[str, str, str | None]] = [("", "file", None)]
        self.text: list[str] = []
        self.token: dict[str, str] = {}  # The attributes of the open one.
        self.last = " "  # The character before `text`.
        self.joining = False  # Whether a break inside a word has just been passed.
        self.parting = False  # Whether the edge of a name's part has.
        self.vocabulary = Vocabulary(document.blocks())
        self.has_spaces = False  # Whether the file has put a space between any tokens.
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # Sends names such as &eacute; to `entity`. No DTD is fetched.
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.characters
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self.declare, self.entity

    def start(self, name: str, attributes: dict[str, str]) -> None:
        name, (parent, within, why) = local(name), self.open[-1]
        if why in (None, _OUTSIDE):
            why = _LEFT_OUT.get(name) or _LEFT_OUT.get(f"{parent}/{name}")
        if why or within == "token":
            pass
        elif name in _TOKENS:
            self.running_text()
            within, self.token = "token", {local(k): v for k, v in attributes.items()}
        elif name in SEGMENTS or name in DOCUMENTS:
            self.end_segment()
            self.outline.open(name, attributes)
            within = "segment" if name in SEGMENTS else "document"
        elif name in _BODIES and within != "segment":
            within = "body"
        elif within == "file" and name in _RECORDS:
            within = "document"
        elif within == "file" and name != "_":
            why = self.open[-1][2] if name in _INLINE else _OUTSIDE
        elif within == "document" and name in _LABELS:
            why = "headers"
        self.open.append((name, within, why))
        if attributes.get("break") == "no" and not why:
            unfinished = self.text.pop() if self.text else ""
            self.text.append(unfinished.rstrip().removesuffix("-").removesuffix("¬"))
            self.joining = True
        elif name == "lb" and not why and within != "token" and self.ends_with_hyphen():
            self.text.append(self.text.pop().rstrip() + "\n")
            self.joining = True
        else:
            self.edge(name, within)

    def end(self, _: str) -> None:
        name, within, why = self.open.pop()
        if why or self.open[-1][1] == "token":
            pass
        elif name in _TOKENS:
            self.end_token()
        elif name in SEGMENTS or name in DOCUMENTS:
            self.end_segment()
            self.outline.close(name)
        self.edge(name, within)

    def ends_with_hyphen(self) -> bool:
        return bool(self.text) and self.text[-1].rstrip().endswith(tuple(HYPHENS))

    def edge(self, name: str, within: str) -> None:
        """Part the words around the start or end of an element, unless it may stand in a word."""
        if within != "token" and (name in _BREAKS or (within != "segment" and name not in _INLINE)):
            self.characters(" ")
        self.parting |= name in _PARTING and within != "token"

    def characters(self, text: str) -> None:
        parent, _, why = self.open[-1]
        if why:
            self.reading.leave_out(why, text)
        elif text := text.lstrip() if self.joining or parent in ("choice", "subst") else text:
            space = self.parting and text[0].isalnum() and not self.joining
            self.text.append(" " * space + text)
            self.joining = self.parting = False

    def end_segment(self) -> None:
        self.running_text()
        self.last = " "

    def end_token(self) -> None:
        text, self.text, builder, given = "".join(self.text), [], self.reading.builder, self.token
        self.has_spaces |= text.endswith(" ")
        if word := " ".join(text.split()):
            tag = next(filter(None, map(given.get, _TAGS)), "").lstrip("#")
            glued = self.is_glued(text) or given.get("join") in ("left", "both")
            lemma = given.get("lemma") or given.get("hw")
            builder.extend(builder.encode([(word, tag or None, None, lemma, glued)]))
        self.last = _JOINED if given.get("join") in ("right", "both") else text[-1:] or self.last

    def running_text(self) -> None:
        """Cut what stands outside the tokens."""
        if not self.text:
            return
        text, self.text, builder = "".join(self.text), [], self.reading.builder
        rest = text.strip()
        self.has_spaces |= " " in (text if self.last != " " else rest)
        if rest and self.is_glued(text):
            chunk = rest.split(maxsplit=1)[0]
            forms = [Form(t) if isinstance(t, str) else Form(*t) for t in self.cut(chunk)]
            builder.extend(builder.encode([f._replace(glued=True) for f in forms[:1]] + forms[1:]))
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
                self.parser.CurrentLineNumber,
            )

    def entity(self, name: str, is_parameter: bool) -> None:
        if not is_parameter and f"{name};" not in html5:
            problem = f"the entity &{name:.40}; is not defined. Write its text in its place."
            raise self.document.fault(problem, self.parser.CurrentLineNumber)
        self.characters(html5.get(f"{name};", ""))
