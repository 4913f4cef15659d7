"""Feed XML to its parser, but for the tokens that it has parsed before in the same surroundings."""

import re
from collections.abc import Hashable
from typing import Any, Protocol
from xml.parsers.expat import XMLParserType

from ctm.readers.outline import MARKUP
from ctm.readers.reading import Reading

_ELEMENTS = (f"<{name}(?: [^<>]*+)?>[^<]*+</{name}>" for name in MARKUP["tokens"].split())
_TOKEN = re.compile(rf"((?:{'|'.join(_ELEMENTS)})[ \t\n]*+)")
# After one of these, the same markup may mean something else.
_REDEFINING = "<![CDATA[", "<!ENTITY", "<!ATTLIST"
MOST_KNOWN = 300_000


class Handler(Protocol):
    """Its `state` is all that bears on how the next token is read, or None if that is much."""

    @property
    def state(self) -> Hashable: ...

    def restore(self, state: Any) -> None:
        """Go on from a `state` that it had before."""


class _Place(dict[str, tuple[bytes, "_Place", int]]):
    """The tokens met in one `state`: by its markup, each one's codes, next place and line ends."""

    def __init__(self, state: Hashable) -> None:
        self.state = state


_NOWHERE = _Place(None)  # Stays empty.


class Repeats:
    """Stands before a `parser`, whose `handler` adds to the `reading`."""

    def __init__(self, parser: XMLParserType, handler: Handler, reading: Reading) -> None:
        self.parser, self.handler, self.builder = parser, handler, reading.builder
        self.places: dict[Hashable, _Place] = reading.xml_places
        self.bytes_fed = self.lines_skipped = 0
        self.redefined = False

    @property
    def line(self) -> int:
        """The line of the file that the parser is at."""
        return self.parser.CurrentLineNumber + self.lines_skipped

    def feed(self, text: str) -> None:
        """Read on through `text`."""
        self.redefined |= any(mark in text for mark in _REDEFINING)
        pieces = [text] if self.redefined else _TOKEN.split(text)
        between, tokens = pieces[::2], pieces[1::2]
        if 3 * len(set(tokens)) >= 2 * len(tokens):  # As where each has an id of its own.
            self._parse(text, _NOWHERE)
            return
        if sum(map(len, self.places.values())) > MOST_KNOWN:
            for place in self.places.values():
                place.clear()
        codes, place = self.builder.codes, _NOWHERE
        for other, token in zip(between, tokens, strict=False):
            if other:
                place = self._parse(other, place)
            if known := place.get(token):
                packed, place, lines = known
                codes.frombytes(packed)
                self.lines_skipped += lines
            else:
                before, start = place, len(codes)
                place = self._parse(token, place)
                if before.state and place.state:
                    before[token] = codes[start:].tobytes(), place, token.count("\n")
        self._parse(between[-1], place)

    def _parse(self, text: str, place: _Place) -> _Place:
        """Parse `text` from a `place`, and give the next. Inside a tag or comment is nowhere."""
        if place.state:
            self.handler.restore(place.state)
        self.parser.Parse(data := text.encode(errors="surrogatepass"))
        self.bytes_fed += len(data)
        if self.parser.CurrentByteIndex != self.bytes_fed or not (state := self.handler.state):
            return _NOWHERE
        if state not in self.places:
            self.places[state] = _Place(state)
        return self.places[state]
