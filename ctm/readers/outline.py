"""Follow the documents, segments and speakers that a file's elements and comments mark out."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from ctm._util import data_table
from ctm.readers.reading import Reading

MARKUP = data_table("markup")
SEGMENTS, DOCUMENTS = set(MARKUP["segments"].split()), set(MARKUP["documents"].split())
MAX_FACTS = 200  # Kinds in a file. Each takes four bytes for every segment of the corpus.


@lru_cache(maxsize=4096)
def local(name: str) -> str:
    """Spell the name of an element or attribute in lower case, without its namespace."""
    return name.rpartition(":")[2].lower()


def is_on_document(name: str) -> bool:
    """Tell whether a comment of this name holds until the next document."""
    return name in ("newdoc", "newdoc id", "newdoc_id") or name.startswith("meta::")


def is_fact(name: str) -> bool:
    """Tell whether a comment of this name is to be kept: not the text, and not free prose."""
    return name != "text" and len(name) <= 40 and not name.startswith("global.")


class Outline:
    """Keeps the builder's facts up to date as elements open and close, and comments pass."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.builder = reading, reading.builder
        self.of_file, self.documents = self.builder.facts, 0
        self.outer: list[dict[str, str | None]] = []
        self.names: set[str] = set()

    def open(self, name: str, attributes: Mapping[str, str]) -> None:
        """Begin a segment or a document. Any other element is passed over."""
        if name not in SEGMENTS and name not in DOCUMENTS:
            return
        self.builder.end_segment()
        self.outer.append(self.builder.facts)
        if not attributes and name in SEGMENTS:
            return
        given = {local(key): value for key, value in attributes.items() if "xmlns" not in key}
        facts = self.builder.facts = dict(self.builder.facts)
        if name in DOCUMENTS:
            for key, value in given.items():
                self._note(facts, key, value)
            file = self.of_file["document"]
            if facts["document"] == file or "id" in given:
                self.documents += 1
                # The lone <text> of a TEI file is the file itself.
                number = self.documents if name == "doc" or self.documents > 1 else ""
                facts["document"] = f"{file}/{given.get('id') or number}".rstrip("/")
        if who := given.get("who") or given.get("speaker"):
            facts["speaker"] = who.lstrip("#")

    def close(self, name: str) -> None:
        """End a segment or a document."""
        if name in SEGMENTS or name in DOCUMENTS:
            self.builder.end_segment()
            if self.outer:
                self.builder.facts = self.outer.pop()

    def comment(self, name: str, value: str, facts: dict[str, str | None]) -> None:
        """Take "# name = value" among the document's facts, or else among a sentence's `facts`."""
        if name.startswith("meta::"):
            facts = self.builder.facts = dict(self.builder.facts)
        elif is_on_document(name):
            self.builder.facts = {**self.of_file, "newdoc": value}
            return
        if is_fact(name):
            self._note(facts, name.removeprefix("meta::"), value)

    def column(self, name: str, values: Iterable[str]) -> str | None:
        """Name the column for `values`, or leave them out if the file has too many kinds."""
        if name not in self.names and len(self.names) >= MAX_FACTS:
            what = f"comments and attributes beyond {MAX_FACTS} kinds"
            self.reading.leave_out(what, " ".join(values))
            return None
        self.names.add(name)
        return "document id" if name.lower() == "document" else name

    def _note(self, facts: dict[str, str | None], name: str, value: str) -> None:
        if value and (column := self.column(name, [value])):
            facts[column] = value
