"""What the readers of all formats share: the user's options, and the corpus so far."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version

from ctm._util.display import counted
from ctm.corpus.builder import CorpusBuilder, Token
from ctm.corpus.spelling import HAN
from ctm.readers.tokenizer import UserWord, tokenize

Cut = Callable[[str], Iterable[Token]]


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

    def report(self, done: int) -> None:
        """Pass on how many bytes are read: `done` of this document, and all the `finished` ones."""
        if self.progress:
            self.progress(self.finished + done)

    def add(self, text: str, cut: Cut) -> None:
        """Lengthen the open segment by `text`, passing each chunk between spaces through `cut`."""
        if cut not in self._memories:
            self._memories[cut] = _Memory(cut, self.builder)
        self.builder.extend(b"".join(map(self._memories[cut].__getitem__, text.split())))
