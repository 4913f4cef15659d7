"""Tell which format a document is in, and refuse what is neither that nor prose."""

import re

from ctm._util import data_table
from ctm.readers.documents import EXCEL, Document
from ctm.readers.elements import heed_declaration
from ctm.readers.rows import HEADINGS
from ctm.readers.vertical import column_format

_TABLES = (".csv", ".tsv", ".tab")
_EXTENSIONS = {
    "conllu": (".conllu", ".conllup"),
    "chat": (".cha", ".chat"),
    "trees": (".ptb", ".mrg"),
    "table": EXCEL,
}
_CHAT = re.compile(rb"\s*(@(UTF8|Begin)\s|\*[A-Z0-9]{3}:\t)")
_XML = re.compile(
    r"<(\?xml|!doctype|doc|text|tei|corpus)[\s>]|(<[^<>]+>\s*)*<w[\s>]|<[\w:]+[\s>].*</[\w:]+>$",
    re.IGNORECASE | re.DOTALL,
)
_LAYOUTS = data_table("layouts")
_SUSPECT = re.compile(r"""[\t\d=<\[\](){}\\]|^"|[^A-Z] [A-Z]+$|[ /_#][A-Z]{2}|[^ -~] [a-z]+$""")
_CODE_IN_MARKDOWN = re.compile(r"(?ms)^```.*?(^```|\Z)")
WINDOWS, WINDOW_LINES, LINE_LENGTH = 5, 30, 300


def format_of(document: Document) -> str:
    """Name the format of `document`, by its extension or else by what most of its lines are."""
    for format, extensions in _EXTENSIONS.items():
        if document.suffix in extensions:
            return format
    # Without byte order marks and zeros, the start reads the same in every Unicode encoding.
    if _CHAT.match(document.head().translate(None, b"\0\xef\xbb\xbf\xfe\xff")):
        return "chat"
    heed_declaration(document)
    start = next(filter(None, map(str.strip, document.blocks())), "")
    lines = _sample(start)
    if tokens := column_format(lines):
        return tokens
    if document.suffix == ".conll":
        return "conllu"
    tabular = document.suffix in _TABLES or _is_headed(start)
    if document.suffix in (".xml", ".tei") or (_XML.match(start) and not tabular):
        return "xml"
    kind = _layout(lines)
    if kind is None or (tabular and "in_tables" not in _LAYOUTS[kind]):
        return "table" if tabular else "text"
    if "format" in _LAYOUTS[kind]:
        return _LAYOUTS[kind]["format"]
    remedy = f"{_LAYOUTS[kind]['remedy']} To read all of it as words, give format='text'."
    raise document.fault(f"this looks like {kind}, not running text. {remedy}")


def check_cells(document: Document, texts: str) -> None:
    """Refuse a table whose `texts` are in a format of their own."""
    if (kind := _layout(_sample(texts))) and "in_cells" in _LAYOUTS[kind]:
        raise document.fault(
            f"its texts look like {kind}. Save that column as a text file, and read that. To read "
            "them as words, give format='table'."
        )


def _is_headed(text: str) -> bool:
    """Tell whether the first line is Excel's sep=, or headings with one for text among them."""
    first = text[:LINE_LENGTH].partition("\n")[0]
    if re.fullmatch(r"\w+([,;\t]\w+)+", first):
        return not HEADINGS["text"].isdisjoint(re.findall(r"\w+", first.lower()))
    return bool(re.fullmatch("sep=.", first))


def _sample(text: str) -> list[str]:
    """Take runs of lines from all through `text`, so that a header does not speak for it."""
    if "```" in text:
        text = _CODE_IN_MARKDOWN.sub("", text)
    lines = list(filter(None, map(str.strip, text.split("\n"))))
    step = max(WINDOW_LINES, -(-len(lines) // WINDOWS))
    return [line for at in range(0, len(lines), step) for line in lines[at : at + WINDOW_LINES]]


def _layout(lines: list[str]) -> str | None:
    """Name the kind of columns, time stamps, brackets or records that `lines` are, unless prose."""
    starts = (line[:LINE_LENGTH] for line in lines)
    suspects = list(filter(_SUSPECT.search, starts))
    for kind, signs in _LAYOUTS.items() if suspects else ():
        least = max(signs.get("lines", 2), int(signs.get("share", 0.5) * len(lines)) + 1)
        if len(suspects) >= least:
            fitting = list(filter(re.compile(signs["line"]).match, suspects))
            if len(fitting) >= least and re.search(signs.get("needs", ""), "\n".join(fitting)):
                return kind
    return None
