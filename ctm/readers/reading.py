"""What all readers share: the options, the corpus so far, and the facts about how it was read."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import regex

from ctm.corpus import CorpusBuilder, Memory, Token, normalize
from ctm.corpus.spelling import MAX_MARKS
from ctm.readers.documents import Document
from ctm.readers.running import Vocabulary, dehyphenated, has_elision, tokenize
from ctm.readers.unspaced import Segmenter, UserWord

Cut = Callable[[str], Sequence[Token]]
"""Turns a chunk of text, which has no spaces in it, into tokens. All but the first are glued."""

_LEFT_OUT_WORD = regex.compile(r"\p{Han}{1,2}|[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*")


@dataclass(frozen=True)
class Options:
    """The arguments of `read_corpus` that bear on a single document."""

    format: str | None = None
    column: str | None = None
    tags: bool = False
    user_words: tuple[UserWord, ...] = ()
    language: str | None = None


class Reading:
    """A corpus in the making, with a tally of `facts` about how it was read."""

    def __init__(self, options: Options, progress: Callable[[int], None] | None = None) -> None:
        self.options, self.builder = options, CorpusBuilder()
        self.progress, self.finished = progress, 0
        self.facts: Counter[tuple[str, str]] = Counter()
        self._segmenter = Segmenter(options.tags, options.user_words, self.facts)
        self._running: dict[str | None, Cut] = {}
        self._memories: dict[Callable, Memory] = {}
        self.xml_places: dict[Any, Any] = {}  # What `Repeats` keeps from file to file.
        self.encode = partial(_encode, self.builder)
        self._checked = len(self.builder.strings)

    def running_text_in(self, script: str | None) -> Cut:
        """Give the cut for running text that is mostly in `script`, as `script_of` names it."""
        elide = has_elision(self.options.language)
        cut = partial(tokenize, segmenter=self._segmenter, script=script, elide=elide)
        return self._running.setdefault(script, cut)

    def codes_by(self, form: Callable[..., Token]) -> Memory:
        """Give the codes of the tokens that `form` makes of tuples, kept from file to file."""
        code = self.builder.code
        return self._memories.setdefault(form, Memory(lambda cells: code(form(*cells))))

    def leave_out(self, what: str, text: str) -> None:
        """Count the words of `text` (roughly, in Chinese) as left out, under `what`."""
        if words := len(_LEFT_OUT_WORD.findall(text)):
            self.facts["left out", what] += words

    def report(self, done: int) -> None:
        """Pass on how many bytes are read: `done` of this document, and all the `finished` ones."""
        if self.progress:
            self.progress(self.finished + done)

    def add(self, text: str, cut: Cut, vocabulary: Container[str] | None = None) -> None:
        """Lengthen the open segment by `text`, passing each chunk between spaces through `cut`.

        `vocabulary` has the words of the whole document, if `text` is only a part of it.
        """
        if cut not in self._memories:
            self._memories[cut] = Memory(partial(self.encode, cut))
        if "\n" in text and cut in self._running.values():
            text = dehyphenated(text, vocabulary or Vocabulary([text]))
        self.builder.extend(self._memories[cut].packed(text.split()))

    def check_spelling(self, document: Document) -> None:
        """Refuse the document just read if it brought a token that cannot be spelled."""
        strings = self.builder.strings
        new, self._checked = len(strings) - self._checked, len(strings)
        for text in islice(reversed(strings), new):
            if len(text) > MAX_MARKS:
                try:
                    normalize(text)
                except ValueError as error:
                    raise document.fault(str(error)) from None


def _encode(builder: CorpusBuilder, cut: Cut, chunk: str, glued: bool = False) -> bytes:
    """Give the codes of the tokens in `chunk`, which may itself be `glued` to the last one."""
    tokens = cut(chunk)
    if glued or not tokens:
        return builder.glued_tokens.packed(tokens)
    return builder.code(tokens[0]) + builder.glued_tokens.packed(tokens[1:])
