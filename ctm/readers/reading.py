"""What all readers share: the options, the corpus so far, and cutting running text into tokens."""

import logging
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from importlib.metadata import version
from threading import Lock

import regex

from ctm._util import counted
from ctm.corpus import HAN, CorpusBuilder, Token, normalize
from ctm.corpus.spelling import INVISIBLE, NOT_EMOJI

UserWord = tuple[str, int | None, str | None]
"""An entry of a user's dictionary: the word, and perhaps its frequency and tag."""

_LETTER = r"[[\p{L}\p{N}]--\p{Script=Han}]" + NOT_EMOJI
_TOKEN = regex.compile(
    rf"""
    \p{{Script=Han}}{{1,5000}}  # On longer runs jieba can take quadratic time.
    | {_LETTER} (?:
        {_LETTER} | \p{{M}}
        | \u200d (?! \p{{Extended_Pictographic}} )              # A joiner shapes Indic letters.
        | (?: ['’] | \u200c+ | (?<=[lL]) · (?=[lL]) ) {_LETTER}  # don't, Persian, Catalan
        | (?<=\d) [.,．٫٬] \d {NOT_EMOJI}                        # 3.14
        | (?<=\p{{Hebrew}}) (?: ׳ | ["״] (?=\p{{Hebrew}}) )      # Geresh and gershayim
    )*+
    | \.\.+ | --+ | —+ | …+
    | (?! [\p{{Cc}}\p{{Cf}}] ) \X                                # A mark or an emoji
    """,
    regex.VERBOSE | regex.V1,
)
_LEFT_OUT_WORD = regex.compile(r"\p{Han}{1,2}|[\p{L}\p{N}][\p{L}\p{N}\p{M}'’]*")
_loading = Lock()
Cut = Callable[[str], Iterable[Token]]


def tokenize(chunk: str, tags: bool = False, user_words: tuple[UserWord, ...] = ()) -> list[Token]:
    """Cut text that has no spaces in it. With `tags`, Chinese words and numbers come tagged."""
    # Most chunks are a plain word, perhaps with one mark after it. Chinese starts at U+2E80.
    word = chunk[:-1] if chunk[-1] in ",.;:!?’”" else chunk
    if word.isalpha() and (word.isascii() or max(word) < "\u2e80"):
        return [word] if word is chunk else [word, chunk[-1]]
    chunk = INVISIBLE.sub("", chunk)
    if not HAN.search(chunk):
        return [_numeral(token, tags) for token in _TOKEN.findall(chunk)]
    with _loading:
        cut = _chinese(tags, user_words)
    return list(cut(normalize(chunk, lowercase=False)))


def _numeral(token: str, tags: bool) -> Token:
    return (token, "m") if tags and token[0].isdecimal() else token


@lru_cache(maxsize=2)
def _chinese(tags: bool, user_words: tuple[UserWord, ...]) -> Callable[[str], Iterator[Token]]:
    """Make a cutter with a dictionary of its own, so that one user's words affect no other text."""
    with warnings.catch_warnings(action="ignore"):
        import jieba

        if tags:
            import jieba.posseg
    jieba.setLogLevel(logging.CRITICAL)
    cutter = jieba.Tokenizer()
    for entry in user_words:
        cutter.add_word(*entry)
    tagger = jieba.posseg.POSTokenizer(cutter) if tags else None
    # jieba sees only runs of Chinese characters, so a user's 卡拉OK must be found before them.
    mixed = {word: tag for word, _, tag in user_words if HAN.search(word) and HAN.sub("", word)}
    around_mixed = regex.compile(r"(\L<mixed>)", mixed=list(mixed))

    def cut(chunk: str) -> Iterator[Token]:
        for piece in around_mixed.split(chunk) if mixed else [chunk]:
            if piece in mixed:
                yield (piece, mixed[piece] or "x") if tags else piece
                continue
            for token in _TOKEN.findall(piece):
                if not HAN.match(token):
                    yield _numeral(token, tags)
                elif tagger:
                    yield from ((pair.word, pair.flag) for pair in tagger.cut(token))
                else:
                    yield from cutter.cut(token)

    return cut


@dataclass(frozen=True)
class Options:
    """The arguments of `read_corpus` that bear on a single document."""

    format: str | None = None
    column: str | None = None
    tags: bool = False
    user_words: tuple[UserWord, ...] = ()

    @cached_property
    def segmenter(self) -> str:
        """What cuts raw Chinese."""
        added = f" with {counted(len(self.user_words), 'added word')}" * bool(self.user_words)
        return f"jieba {version('jieba')}{added}"


def _running_text(options: Options, facts: Counter[tuple[str, str]], chunk: str) -> list[Token]:
    """Cut a chunk of running text, and note if that takes the segmenter."""
    if not chunk.isascii() and HAN.search(chunk):
        facts["segmenter", options.segmenter] += 1
    return tokenize(chunk, options.tags, options.user_words)


class _Memory(dict[str, bytes]):
    """The codes of each short chunk between spaces, so that a distinct one is cut only once."""

    def __init__(self, cut: Cut, builder: CorpusBuilder) -> None:
        self.cut, self.encode = cut, builder.encode

    def __missing__(self, chunk: str) -> bytes:
        codes = self.encode(self.cut(chunk))
        if len(self) > 500_000:
            self.clear()
        if len(chunk) < 40:
            self[chunk] = codes
        return codes


class Reading:
    """A corpus in the making, with a tally of `facts` about how it was read."""

    def __init__(self, options: Options, progress: Callable[[int], None] | None = None) -> None:
        self.options, self.builder = options, CorpusBuilder()
        self.progress, self.finished = progress, 0
        self.facts: Counter[tuple[str, str]] = Counter()
        self.running_text: Cut = partial(_running_text, options, self.facts)
        self._memories: dict[Cut, _Memory] = {}

    def leave_out(self, what: str, text: str) -> None:
        """Count the words of `text` (roughly, in Chinese) as left out, under `what`."""
        if words := len(_LEFT_OUT_WORD.findall(text)):
            self.facts["left out", what] += words

    def report(self, done: int) -> None:
        """Pass on how many bytes are read: `done` of this document, and all the `finished` ones."""
        if self.progress:
            self.progress(self.finished + done)

    def add(self, text: str, cut: Cut) -> None:
        """Lengthen the open segment by `text`, passing each chunk between spaces through `cut`."""
        if cut not in self._memories:
            self._memories[cut] = _Memory(cut, self.builder)
        self.builder.extend(b"".join(map(self._memories[cut].__getitem__, text.split())))
