"""Read the vertical format: a token a line, its fields between tabs, and elements around them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter

import regex

from ctm.corpus import Form, is_known_tag
from ctm.readers.conllu import FIELDS, ID, KEPT, SAMPLE_LINES
from ctm.readers.documents import Document
from ctm.readers.outline import MARKUP, Outline, local
from ctm.readers.reading import Reading
from ctm.readers.running import unescaped

_ELEMENT = re.compile(r"<(/?)([^\s<>/]++)((?: [^\t]*|/)?)>")
# Where elements that share a line with each other, or with a token, are parted.
_SEAM = regex.compile(
    r"(?<=>) *(?=</?\w+[ />])"
    r"|(?<=<\w{1,20}(?: [^<>\t]{0,500})?>) *(?=[^\t<>]{1,99}\t)"
    r"|(?<=[^\t>])(?=</\w+>(?!\t))"
)
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w:.-]+)=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_LEMMA_CLASS = re.compile(r"(?<=\w\w)-[nvjadcipmx]$")  # Sketch Engine writes dog-n.
_TAG = re.compile(r"[A-Z]([A-Z\d$:+-][!-~]*)?|[a-z]+\d[!-~]*")
_HEADINGS = re.compile(r"(?i)(.*\t)?(word|token|form)\t(.*\t)?(lemma|u?pos|tag|class)\b")
_ROLES = set(MARKUP["roles"].split())
_MOST_KNOWN = 100_000
_BROKEN = (
    "this is not a line of the vertical format, which has a word and its tag or lemma between "
    "tabs. Mend it, or name another format=."
)


def column_format(lines: list[str]) -> str | None:
    """Tell whether stripped `lines` are "conllu", "vertical" or neither."""
    if any(line.startswith(("# global.columns", "# sent_id =", "# sent_id=")) for line in lines):
        return "conllu"
    if not any("\t" in line for line in lines):
        return None
    lines = [part for _, part in _parted(enumerate(lines))]
    rows = _rows(lines)
    if 2 * len(rows) <= sum(_unquoted(line)[0] not in "<#" for line in lines):
        return None
    if len(rows[0]) == len(FIELDS) and all(ID.fullmatch(row[0]) for row in rows):
        return "conllu"
    return "vertical" if _vertical_fields(rows) and rows[0][0].lower() != "text" else None


def _parted(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Give each element a line of its own, under the same number."""
    for number, line in lines:
        if "<" in line and ("\t" in line or line.rindex("<")):
            for part in _SEAM.split(line if "\t" in line else _unquoted(line)):
                yield number, part
        else:
            yield number, line


def _rows(lines: Iterable[str]) -> list[list[str]]:
    """Split the lines that have the commonest number of tabs."""
    rows = [list(map(_unquoted, line.split("\t"))) for line in lines if "\t" in line]
    width = Counter(map(len, rows)).most_common(1)
    return [row for row in rows if len(row) == width[0][0]]


def _vertical_fields(rows: list[list[str]]) -> list[str]:
    """Name the columns by what they hold, as CoNLL-U would. Give none unless they are tokens."""
    columns = list(zip(*rows, strict=True))
    fields = [""] * len(columns)

    def claim(field: str, fits: Callable[[str, str], object], share: float = 0.5) -> bool:
        """Give the name to the first free column after the words in which most cells fit."""
        first = fields.index("form") if "form" in fields else 0
        for i in range(first, len(columns)):
            fitting = sum(map(bool, map(fits, columns[i], columns[first])))
            if not fields[i] and fitting > share * len(rows):
                fields[i] = field
                return True
        return False

    claim("form", lambda cell, _: not re.search(r"\d", cell), 0.3)
    if "form" not in fields or 5 * sum(" " in w for w in columns[fields.index("form")]) > len(rows):
        return []
    if any(2 * sum(cell.count(" ") > 1 for cell in column) > len(rows) for column in columns):
        return []
    claim("deprel", lambda cell, _: cell.partition(":")[0] in _ROLES or cell == "ROOT", 0.7)
    claim("lemma", lambda cell, word: cell == word or cell[:2] == word[:2].lower())
    claim("upos", lambda cell, word: _TAG.fullmatch(cell) or is_known_tag(cell) or cell == word)
    if "lemma" in fields and "upos" not in fields:  # Beside a lemma, a tag may look like anything.
        claim("upos", lambda cell, _: cell.isascii() and cell[:1].isalpha())
    return fields if {"lemma", "upos"} & {*fields} else []


def read_vertical(document: Document, reading: Reading) -> None:
    """Read the format of TreeTagger, CWB and Sketch Engine, whose columns have no set order."""
    blocks = (block.removesuffix("\n").split("\n") for block in document.blocks(reading.report))
    rest = map(str.strip, chain.from_iterable(blocks))
    lines = list(islice(rest, SAMPLE_LINES))
    start = next(
        (i for i, line in enumerate(lines) if "\t" in line or line[:1] in ("<", "#", "@")), 0
    )
    start += bool(lines and _HEADINGS.match(lines[start][:300]))
    reading.leave_out("headers", "\n".join(lines[:start]))
    rows = _rows(part for _, part in _parted(enumerate(lines[start:])))
    fields = _vertical_fields(rows) or ["form"]
    numbered = enumerate(chain(lines[start:], rest), start + 1)
    _Lines(document, reading).read(_parted(numbered), fields)


class _Lines:
    """Follows the tokens of a vertical file, and the elements, comments and marks between them."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self.document, self.builder, self.outline = document, reading.builder, Outline(reading)
        self.codes = reading.codes_by(_form)
        self.facts: dict[str, str | None] = {}  # From the comments on the sentence at hand.
        self.glued = self.coca = False

    def read(self, lines: Iterable[tuple[int, str]], fields: list[str]) -> None:
        width, form = len(fields), fields.index("form")
        add, codes = self.builder.codes.frombytes, self.codes
        kept = itemgetter(*(fields.index(field) if field in fields else -1 for field in KEPT))
        known: dict[str, bytes] = {}  # Whole lines, which recur unless they are numbered.
        for number, line in lines:
            if (code := known.get(line)) and not self.glued:
                add(code)
                continue
            if not line:
                self.end_sentence()
                continue
            if line[0] in '#<"' and (self.element(line) or self.comment(line)):
                continue
            cells = line.split("\t")
            if len(cells) != width or not cells[form]:
                # Some tokens lack their last fields.
                if " " in cells[-1] or form >= len(cells) or not cells[form]:
                    raise self.document.fault(_BROKEN, number)
                cells += [""] * (width - len(cells))
            if cells[form][0] not in "@#<" or not self.coca_mark(cells[form]):
                cells.append("")  # For the fields that the file lacks.
                add(code := codes[kept(cells), self.glued])
                if not self.glued and len(known) < _MOST_KNOWN and cells[form] != "@":
                    known[line] = code
                self.glued = False
        self.end_sentence()

    def end_sentence(self) -> None:
        if len(self.builder.codes) > self.builder.ends[-1]:
            self.builder.end_segment(self.facts)
            self.facts, self.glued = {}, False

    def element(self, line: str) -> bool:
        """Act on an element, and tell whether `line` is one."""
        if not (element := _element(line)):
            return False
        closes, name, attributes = element
        self.glued |= name == "g"
        if closes:
            self.outline.close(name)
        elif not line.endswith("/>"):
            self.outline.open(name, attributes)
        return True

    def comment(self, line: str) -> bool:
        """Act on a comment, and tell whether `line` is one."""
        if line[0] != "#" or " " not in line or "\t" in line:
            return False
        self.end_sentence()
        name, _, value = line[1:].partition("=")
        self.outline.comment(name.strip(), value.strip(), self.facts)
        return True

    def coca_mark(self, word: str) -> bool:
        """Act on COCA's marks for a new text (@@4001), a paragraph or words blanked out (@)."""
        if re.fullmatch(r"(@@|##)\d+", word):
            self.coca = True
            self.outline.close("text")
            self.outline.open("text", {"id": word[2:]})
        elif word in ("<p>", "<h>") or (word == "@" and self.coca):
            self.end_sentence()
        else:
            return False
        return True


def _form(cells: tuple[str, ...], glued: bool) -> Form:
    """Make a token of its cells, which may be quoted or escaped."""
    text, tag, role, lemma = map(_unquoted, cells)
    return Form(unescaped(text), tag, role, unescaped(_LEMMA_CLASS.sub("", lemma)), glued)


@lru_cache(maxsize=256)
def _element(line: str) -> tuple[bool, str, dict[str, str]] | None:
    """Say whether the element on `line` closes, its name and its attributes, if there is one."""
    if not (element := _ELEMENT.fullmatch(_unquoted(line))):
        return None
    pairs = _ATTRIBUTE.findall(element[3])
    attributes = {key: unescaped("".join(value)) for key, *value in pairs}
    return bool(element[1]), local(element[2]), attributes


def _unquoted(cell: str) -> str:
    """Take off the spaces and quotes that a spreadsheet puts around a cell."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell
