"""Read a token a line, its fields between tabs: CoNLL-U, CoNLL-U Plus and the vertical format."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import regex

from ctm.corpus import is_known_tag
from ctm.readers.documents import Document
from ctm.readers.outline import MARKUP, Outline, local
from ctm.readers.reading import Memory, Reading
from ctm.readers.running import unescaped

_CONLLU = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_KEPT = ["form", "upos", "deprel", "lemma"]  # A token's text, tag, role and lemma.
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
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
_BROKEN = (
    "this is not a line of CoNLL-U, which has a number, a word and eight more fields between tabs. "
    "Mend it, or name another format=.",
    "this is not a line of the vertical format, which has a word and its tag or lemma between "
    "tabs. Mend it, or name another format=.",
)
SAMPLE_LINES = 1000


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
    if len(rows[0]) == len(_CONLLU) and all(_ID.fullmatch(row[0]) for row in rows):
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


def _lines(document: Document, reading: Reading) -> tuple[list[str], Iterator[str]]:
    """Give the first lines and the rest, stripped."""
    blocks = (block.removesuffix("\n").split("\n") for block in document.blocks(reading.report))
    lines = map(str.strip, chain.from_iterable(blocks))
    return list(islice(lines, SAMPLE_LINES)), lines


def read_conllu(document: Document, reading: Reading) -> None:
    """Read a sentence per segment, with UPOS tags, leaving out ranges (2-3) and empty nodes."""
    lines, rest = _lines(document, reading)
    declared = [line.partition("=")[2] for line in lines if line.startswith("# global.columns")]
    width = next((line.count("\t") + 1 for line in lines if line[:1].isdecimal()), 0)
    fields = declared[0].lower().split() if declared else (_CONLLU + [""] * width)[: max(width, 4)]
    if "form" not in fields:
        raise document.fault("its global.columns name no FORM. Add the column of words.")
    _TokenLines(document, reading, fields, vertical=False).read(enumerate(chain(lines, rest), 1))


def read_vertical(document: Document, reading: Reading) -> None:
    """Read the format of TreeTagger, CWB and Sketch Engine, whose columns have no set order."""
    lines, rest = _lines(document, reading)
    start = next(
        (i for i, line in enumerate(lines) if "\t" in line or line[:1] in ("<", "#", "@")), 0
    )
    start += bool(lines and _HEADINGS.match(lines[start][:300]))
    reading.leave_out("headers", "\n".join(lines[:start]))
    rows = _rows(part for _, part in _parted(enumerate(lines[start:])))
    fields = _vertical_fields(rows) or ["form"]
    numbered = enumerate(chain(lines[start:], rest), start + 1)
    _TokenLines(document, reading, fields, vertical=True).read(_parted(numbered))


class _TokenLines:
    """The one path for tokens between tabs. The formats differ in the lines around them."""

    def __init__(self, document: Document, reading: Reading, fields: list[str], vertical: bool):
        self.document, self.reading, self.builder = document, reading, reading.builder
        self.fields, self.vertical, self.outline = fields, vertical, Outline(reading)
        self.of_file = dict(self.builder.facts)
        self.comments: dict[str, str | None] = {}  # On the sentence at hand.
        self.glued = self.coca = False

    def read(self, lines: Iterable[tuple[int, str]]) -> None:
        width, add = len(self.fields), self.builder.codes.frombytes
        codes = Memory(self.encode) if self.vertical else self.builder.tokens
        place = {field: i for i, field in enumerate(self.fields)}
        # A token's cells get three more: whether it is glued, how it is written, and a blank.
        form, index, misc = place["form"], place.get("id"), place.get("misc", -1)
        kept = itemgetter(*(place.get(field, -1) for field in _KEPT), -3, -2)
        parts, whole, no_space = 0, "", False  # Of a range, such as 2-3 del for de and el.
        for number, line in lines:
            if not line:
                if index is None:
                    self.end_sentence()
                continue
            if line[0] == "#" and (index is not None or (" " in line and "\t" not in line)):
                self.comment(line)
                continue
            if self.vertical and line[0] in '<"' and self.element(line):
                continue
            cells: list[Any] = line.split("\t")
            if len(cells) != width or not cells[form]:
                # In vertical files some tokens lack their last fields.
                fits = len(cells) == width or (self.vertical and " " not in cells[-1])
                if not (fits and form < len(cells) and cells[form]):
                    raise self.document.fault(_BROKEN[self.vertical], number)
                cells += [""] * (width - len(cells))
            if index is None:
                if cells[form][0] in "@#<" and self.coca_mark(cells[form]):
                    continue
            elif cells[index] == "1":
                self.end_sentence()
            elif not cells[index].isdecimal():
                if not (span := _ID.fullmatch(cells[index])):
                    raise self.document.fault(_BROKEN[False], number)
                if span[2] == "-":
                    parts, whole = int(span[3]) - int(span[1]) + 1, cells[form]
                    no_space = "SpaceAfter=No" in [*cells, ""][misc]
                continue
            cells += self.glued, None, ""
            if parts > 0:
                parts -= 1
                cells[-2] = cells[form] if parts and whole.startswith(cells[form]) else whole
                whole, self.glued = whole[len(cells[-2]) :], parts > 0 or no_space
            else:
                self.glued = "SpaceAfter=No" in cells[misc]
            add(codes[kept(cells)])
        self.end_sentence()

    def encode(self, cells: tuple) -> bytes:
        """Code the form of a vertical file's token, whose cells may be quoted or escaped."""
        text, tag, role, lemma = map(_unquoted, cells[:4])
        lemma = unescaped(_LEMMA_CLASS.sub("", lemma))
        return self.builder.tokens[unescaped(text), tag, role, lemma, *cells[4:]]

    def end_sentence(self) -> None:
        if len(self.builder.codes) > self.builder.ends[-1]:
            self.builder.end_segment(self.comments)
            self.comments, self.glued = {}, False

    def element(self, line: str) -> bool:
        """Act on an element, and tell whether `line` is one."""
        if not (element := _ELEMENT.fullmatch(_unquoted(line))):
            return False
        name = local(element[2])
        self.glued |= name == "g"
        if element[1]:
            self.outline.close(name)
        elif not line.endswith("/>"):
            pairs = _ATTRIBUTE.findall(element[3])
            self.outline.open(name, {key: unescaped("".join(value)) for key, *value in pairs})
        return True

    def comment(self, line: str) -> None:
        self.end_sentence()
        name, _, value = line[1:].partition("=")
        name, value, facts = name.strip(), value.strip(), self.comments
        if name in ("newdoc", "newdoc id", "newdoc_id"):
            self.builder.facts = {**self.of_file, "newdoc": value}
        elif value and name != "text" and len(name) <= 40 and not name.startswith("global."):
            if name.startswith("meta::"):
                name, facts = name.removeprefix("meta::"), self.builder.facts
            self.outline.note(facts, name, value)
            if name == "speaker_age":
                facts.setdefault("age", value)
            elif name == "speaker_role":
                facts.setdefault("speaker", self.builder.facts.get("speaker") or value)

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


def _unquoted(cell: str) -> str:
    """Take off the spaces and quotes that a spreadsheet puts around a cell."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell
