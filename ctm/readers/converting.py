"""Take the text out of office documents, e-books, PDFs, web pages and subtitles."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from threading import Lock
from typing import Any

from ctm._util import some_names
from ctm.readers.archives import open_zip
from ctm.readers.documents import KINDS, Document, check_size
from ctm.readers.reading import Reading

_SAVE = "Save its text as plain text (.txt), and read that."
_UNSEEN = "head, script, style, noscript, noframes, iframe, svg, math, select, rt, rp"
_PARTED = "ol, ul, menu, li, table, caption, thead, tbody, tfoot, tr, td, th, blockquote, button"
_STAMP = 60  # A scanned page has at most this many characters, which the scanner put there.
_pdfium = Lock()  # PDFium is not safe in threads.


def as_text(document: Document, reading: Reading) -> tuple[Document, str | None]:
    """Give a document that readers can read, and the format that it was converted from, if any."""
    trust_extension = reading.options.format is None
    kind = KINDS.get(document.kind(trust_extension) or "", {})
    if not (document.size and "format" in kind):
        document.check(trust_extension)
        return document, None
    by_content = document.suffix not in kind["extensions"].split()
    if by_content and reading.options.format == "text" and kind["format"] in ("HTML", "subtitles"):
        return document, None
    limit = kind["megabytes"] * 1_000_000
    check_size(document, document.size, limit)
    if document.head(2) == b"PK":
        with open_zip(document) as zipped:
            check_size(f"{document}, unpacked", sum(m.file_size for m in zipped.infolist()), limit)
            if zipped.testzip():
                raise document.fault("this is damaged. Fetch or save it again.")
    text = "".join(_CONVERTERS.get(kind["format"], _office)(document, reading))
    return Document(document.name, text, place=str(document)), kind["format"]


def _office(document: Document, reading: Reading) -> Iterator[str]:
    """Yield the body, and then the footnotes and endnotes."""
    import anydoc

    try:
        parsed = anydoc.to_document(Path(document.content).read_bytes())
    except anydoc.EncryptedError:
        raise document.fault("this is locked. Save a copy with no password or DRM.") from None
    except anydoc.ResourceLimitError:
        raise document.fault(f"this is too large or intricate to convert. {_SAVE}") from None
    except anydoc.ConvertError:
        raise document.fault(f"this is damaged, or not what its name says. {_SAVE}") from None
    blocks = parsed.blocks
    if document.suffix == ".epub" and blocks and blocks[0].kind == "heading":
        # anydoc puts the title from the book's catalog entry before its text.
        reading.leave_out("titles of e-books", "".join(_blocks([blocks.pop(0)])))
    text = "".join(_blocks([*blocks, *(block for note in parsed.notes for block in note.blocks)]))
    if parsed.assets and not text.strip():
        raise document.fault("this has pictures but no text. Run it through an OCR program first.")
    yield text


def _blocks(blocks: Iterable[Any]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "list":
            yield from _blocks(inner for item in block.list.items for inner in item.blocks)
        elif block.kind == "table":
            cells = (slot.cell for row in block.table.grid for slot in row if slot.cell)
            yield from _blocks(inner for cell in cells for inner in cell.blocks)
        elif block.kind == "block_quote":
            yield from _blocks(block.blocks)
        elif block.kind != "math":
            yield (block.text or _inlines(block.content or [])) + "\n"


def _inlines(inlines: Iterable[Any]) -> str:
    pieces = []
    for inline in inlines:
        if inline.kind == "link":
            text = _inlines(inline.content)
            is_note_mark = inline.target.kind == "anchor" and _is_note_mark(text)
            pieces.append(" " if is_note_mark else text)
        else:
            gaps = {"line_break": "\n", "math": " ", "image": " "}
            pieces.append(inline.text if inline.kind == "text" else gaps.get(inline.kind, ""))
    return "".join(pieces)


def _is_note_mark(text: str) -> bool:
    return bool(re.fullmatch(r"\[?\d{1,3}\]?", text))


def _web_page(document: Document, reading: Reading) -> Iterator[str]:
    yield text_of_html("".join(document.blocks()))


def text_of_html(markup: str) -> str:
    """Give the text that a browser would show."""
    import turbohtml

    page = turbohtml.parse(markup, positions=False)
    for element in page.select(_UNSEEN):
        element.extract()
    for link in page.select('a[href^="#"]'):
        if _is_note_mark(link.text):
            link.set_text(" ")
    for element in page.select(_PARTED):
        element.tag = "div"  # Else lists would get numbers, and tables would be drawn as grids.
    return page.to_text()


def _pdf(document: Document, reading: Reading) -> Iterator[str]:
    import pypdfium2

    pages, scans = [], []
    try:
        with _pdfium, pypdfium2.PdfDocument(document.content) as pdf:
            for page in pdf:
                pages.append(text := page.get_textpage().get_text_range())
                pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                if len(text.strip()) <= _STAMP and any(pictures):
                    scans.append(str(len(pages)))
                page.close()
    except pypdfium2.PdfiumError:
        raise document.fault(f"this PDF is damaged, or locked with a password. {_SAVE}") from None
    if 2 * len(scans) > len(pages) or not any(map(str.strip, pages)):
        raise document.fault(
            "this PDF is a scan: its pages are pictures, not text. Run it through an OCR program."
        )
    if scans:
        reading.facts["pictures", f"{document.name} (page {some_names(scans, 10)})"] += 1
    # PDFium writes U+FFFE for a hyphen at the end of a line.
    yield "\n".join(pages).replace("\ufffe", "-\n")


def _subtitles(document: Document, reading: Reading) -> Iterator[str]:
    import pysubs2

    text = re.sub(r"\n\s*\n", "\n\n", "".join(document.blocks()).lstrip())
    if re.search(r"(?m)^.{20000}", text):  # On these pysubs2 can take quadratic time.
        raise document.fault(f"a line is too long (the limit is 20,000 characters). {_SAVE}")
    if text.startswith("WEBVTT"):
        # pysubs2 would take notes, styles, the names of cues and times within them for speech.
        cues = re.findall(r"^.*-->.*(?:\n.+)*", re.sub(r"<[\d:.]+>", "", text), re.MULTILINE)
        text = "\n\n".join(["WEBVTT", *cues])
    try:
        events = pysubs2.SSAFile.from_string(text).events
    except (pysubs2.exceptions.Pysubs2Error, ValueError, LookupError):
        raise document.fault(f"these are not subtitles with times. {_SAVE}") from None
    for event in events:
        if "-->" in event.text:
            raise document.fault(f"the times in {event.plaintext!r:.80} are broken. Mend them.")
        if event.is_comment:
            reading.leave_out("comments in subtitles", event.plaintext)
        elif not event.is_drawing:
            for comment in re.findall(r"\{[^\\{}]+\}", event.text):
                reading.leave_out("comments in subtitles", comment)
            yield html.unescape(event.plaintext) + "\n"


_CONVERTERS: dict[str, Callable[[Document, Reading], Iterator[str]]] = {
    "HTML": _web_page,
    "PDF": _pdf,
    "subtitles": _subtitles,
}
