"""Follow the documents, segments and speakers that the elements of a file mark out."""

from collections.abc import Mapping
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


class Outline:
    """Keeps the builder's facts up to date as elements open and close."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.builder = reading, reading.builder
        self.file, self.documents = self.builder.facts["document"], 0
        self.outer: list[dict[str, str | None]] = []
        self.names: set[str] = set()

    def open(self, name: str, attributes: Mapping[str, str]) -> None:
        """Begin a segment or a document. Any other element is passed over."""
        if name not in SEGMENTS and name not in DOCUMENTS:
            return
        self.builder.end_segment()
        self.outer.append(self.builder.facts)
        given = {local(key): value for key, value in attributes.items() if "xmlns" not in key}
        facts = self.builder.facts = dict(self.builder.facts)
        if name in DOCUMENTS:
            for key, value in given.items():
                self.note(facts, key, value)
            if facts["document"] == self.file or "id" in given:
                self.documents += 1
                # The lone <text> of a TEI file is the file itself.
                number = self.documents if name == "doc" or self.documents > 1 else ""
                facts["document"] = f"{self.file}/{given.get('id') or number}".rstrip("/")
        if who := given.get("who") or given.get("speaker"):
            facts["speaker"] = who.lstrip("#")

    def close(self, name: str) -> None:
        """End a segment or a document."""
        if name in SEGMENTS or name in DOCUMENTS:
            self.builder.end_segment()
            if self.outer:
                self.builder.facts = self.outer.pop()

    def note(self, facts: dict[str, str | None], name: str, value: str) -> None:
        """Put a fact among `facts`, unless the file has too many kinds already."""
        if name in self.names or len(self.names) < MAX_FACTS:
            self.names.add(name)
            facts["document id" if name.lower() == "document" else name] = value
        else:
            self.reading.leave_out(f"comments and attributes beyond {MAX_FACTS} kinds", value)
