"""A corpus: tokens in order, cut into segments that contexts never cross."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import Summarized, as_list, blocks, call, first_few, frozen, some_names, whole_number
from ctm.corpus.builder import CHUNK, CorpusBuilder, categorical
from ctm.corpus.spelling import Lookup, are_words, normalize


@dataclass(frozen=True)
class TextOrigin:
    """What a corpus passes on to all that is made from it. It holds no text and no path."""

    words: int = 0
    types: int = 0
    segmenter: str | None = None
    lowercased: bool = False
    selections: tuple[str, ...] = ()  # Each completes the sentence "We ...".
    files: tuple[str, ...] = ()  # Their keys, so that no result is ever written over one.


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Summarized):
    """Running text, stored as integer codes.

    Attributes
    ----------
    tokens : pandas.Categorical
        Every token in order, punctuation too. The categories are in order of first appearance.
    segments : pandas.DataFrame
        A row per segment: its `length` in tokens, its `document` and its `speaker`.
    tags : pandas.Categorical or None
        Each token's tag, missing where it has none.
    name : str
        What the text really is. Every result made from it shows this.
    source : dict
        How it was read, such as its format and encoding.
    code : str or None
        The Python that loads it again, unless it was built in memory.
    """

    tokens: pd.Categorical
    segments: pd.DataFrame
    tags: pd.Categorical | None = None
    name: str = "unnamed corpus"
    source: Mapping[str, Any] = field(default_factory=dict)
    origin: TextOrigin = field(default_factory=TextOrigin)
    code: str | None = field(default=None, init=False, compare=False)  # A changed copy has none.

    def __post_init__(self) -> None:
        for name in ("tokens", "tags"):
            if (column := getattr(self, name)) is not None:  # Its `codes` are a read-only view.
                vars(self)[name] = column.from_codes(column.codes, dtype=column.dtype)
        if not self.is_word.any():
            raise ValueError(f"The corpus is empty: no words in {self.name}. Give it some text.")
        types = int(self.is_word.sum())
        vars(self)["origin"] = replace(self.origin, words=self.word_count, types=types)

    @classmethod
    def from_sentences(
        cls, sentences: Iterable[Sequence[str]], *, name: str = "unnamed corpus"
    ) -> "Corpus":
        """Make a corpus of the tokens as given. Each list of tokens is a segment."""
        builder = CorpusBuilder()
        for sentence in sentences:
            if isinstance(sentence, str):
                raise ValueError(
                    f"Each sentence must be a list of tokens, not the string {sentence[:40]!r}. "
                    "Split it first, with sentence.split()."
                )
            builder.add(map(_as_token, sentence))
        return cls(*builder.finish(), name=name)

    @cached_property
    def types(self) -> np.ndarray:
        """The distinct tokens, by code."""
        return frozen(self.tokens.categories.to_numpy(dtype=object))

    @cached_property
    def is_word(self) -> np.ndarray:
        """Whether each type is a word and not punctuation."""
        return frozen(are_words(self.types))

    @cached_property
    def lookup(self) -> Lookup:
        """Finds a type, however it is typed: ``corpus.lookup.get("King")``."""
        return Lookup(self.types.tolist())

    @cached_property
    def type_counts(self) -> np.ndarray:
        """How often each type occurs."""
        codes, size = self.tokens.codes, len(self.types)
        totals = np.zeros(size, np.int64)
        for part in blocks(len(codes), max(size, 1 << 16)):  # bincount copies what it is given.
            totals += np.bincount(codes[part], minlength=size)
        return frozen(totals)

    @cached_property
    def bounds(self) -> np.ndarray:
        """Where each segment starts, and last where the corpus ends."""
        return frozen(np.r_[0, np.cumsum(self.segments["length"].to_numpy(), dtype=np.int64)])

    def ranked(self, punctuation: bool = False) -> np.ndarray:
        """Give the words' codes, commonest first, ties by first appearance."""
        order = np.argsort(-self.type_counts, kind="stable")
        return order if punctuation else order[self.is_word[order]]

    @property
    def frequencies(self) -> pd.Series:
        """Occurrences by word (no punctuation), commonest first, ties by first appearance."""
        order = self.ranked()
        return frequency_series(self.types[order], self.type_counts[order])

    @property
    def word_count(self) -> int:
        """The number of running words, without punctuation."""
        return int(self.type_counts[self.is_word].sum())

    @property
    def documents(self) -> tuple[str, ...]:
        """The names of the documents, in order: their paths from the folder that was read."""
        return tuple(self.segments["document"].dropna().unique())

    @property
    def speakers(self) -> tuple[str, ...]:
        """The speakers, in order of first appearance."""
        return tuple(self.segments["speaker"].dropna().unique())

    def sentences(self) -> Iterator[list[str]]:
        """Yield each segment as a list of tokens."""
        codes = self.tokens.codes
        for start, stop in zip(self.bounds[:-1], self.bounds[1:], strict=True):
            yield self.types[codes[start:stop]].tolist()

    def tag_counts(self) -> pd.DataFrame:
        """Count how often each word has each tag: columns `word`, `tag`, `count`, commonest first.

        Equal counts stand in order of first appearance.
        """
        if self.tags is None:
            raise ValueError(
                f"{self.name} has no tags. Read a tagged file, or take classes from a table."
            )
        words, tags, width = self.tokens.codes, self.tags.codes, len(self.tags.categories)
        tagged = (tags >= 0) & self.is_word[words]
        which, pairs = pd.factorize(words[tagged].astype(np.int64) * width + tags[tagged])
        table = pd.DataFrame(
            {
                "word": self.types[pairs // width],
                "tag": self.tags.categories.to_numpy()[pairs % width],
                "count": np.bincount(which),
            }
        )
        return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)

    def word_tags(self) -> pd.Series:
        """Give each word's commonest tag; of equally common ones, the first seen."""
        return self.tag_counts().drop_duplicates("word").set_index("word")["tag"]

    def concordance(self, word: str, n: int | None = None, width: int = 7) -> pd.DataFrame:
        """Show `word` in context: a row per occurrence, with `width` tokens on either side.

        With `n`, give at most that many rows, spread evenly through the corpus.
        """
        word = self.lookup.find(word)
        width, codes = whole_number("width", width), self.tokens.codes
        places = np.flatnonzero(codes == self.lookup.exact[word])
        if n is not None and whole_number("n", n) < len(places):
            places = places[np.linspace(0, len(places) - 1, n).astype(int)]
        segment = np.searchsorted(self.bounds, places, side="right") - 1
        starts = np.maximum(self.bounds[segment], places - width)
        stops = np.minimum(self.bounds[segment + 1], places + width + 1)

        def text(firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
            return [" ".join(self.types[codes[a:b]]) for a, b in zip(firsts, lasts, strict=True)]

        lines = {"left": text(starts, places), "word": word, "right": text(places + 1, stops)}
        return pd.DataFrame(lines, index=pd.Index(places, name="position"))

    def select(
        self,
        documents: str | Iterable[str] | None = None,
        speakers: str | Iterable[str] | None = None,
        *,
        name: str | None = None,
    ) -> "Corpus":
        """Narrow the corpus to some of its documents, some of its speakers, or both.

        Give a name or a list of them, each once. A document may lack its extension, and a folder
        stands for all in it. Left out, `name` is the corpus's name and what was selected.
        """
        keep, label, done, asked = np.ones(len(self.segments), dtype=bool), self.name, [], {}
        for kind, wanted in ("document", documents), ("speaker", speakers):
            if wanted is not None:
                names = asked[f"{kind}s"] = [str(each) for each in as_list(wanted)]
                column, noun = self.segments[kind], kind + "s" * (len(names) > 1)
                keep &= column.isin(_named(names, column, self.name)).to_numpy()
                label += f", {noun} {some_names(names)}"
                done.append(f"kept only the {noun} {some_names(names, 20)}")
        kept = np.repeat(keep, self.segments["length"])
        return self._keeping(kept, name or label, done, call("select", **asked, name=name))

    def part(self, start: int = 0, stop: int | None = None, *, name: str | None = None) -> "Corpus":
        """Keep the running words from number `start` up to `stop`, with the punctuation between."""
        stop = self.word_count if stop is None else whole_number("stop", stop)
        stop, start = min(stop, self.word_count), whole_number("start", start, 0)
        seen = np.maximum(1, np.cumsum(self.is_word[self.tokens.codes], dtype=np.int32))
        label, step = (
            f"words {start + 1:,} to {stop:,}",
            call("part", f"{start}, {stop}", name=name),
        )
        kept, done = (seen > start) & (seen <= stop), [f"kept only {label}"]
        return self._keeping(kept, name or f"{self.name}, {label}", done, step)

    def shuffled(self, seed: int = 0) -> "Corpus":
        """Put the tokens in random order, as a control: the same frequencies and no grammar."""
        seed = whole_number("seed", seed, 0)
        order = np.random.default_rng(seed).permutation(len(self.tokens))
        done = [f"put the tokens in random order (seed {seed})"]
        return self._keeping(order, f"{self.name}, shuffled", done, call("shuffled", seed=seed))

    def _keeping(self, which: np.ndarray, name: str, done: list[str], step: str) -> "Corpus":
        """Keep the tokens that a mask marks, or reorder them all. `done` and `step` say how."""
        segments = self.segments
        if which.dtype == bool:
            lengths = np.add.reduceat(which, self.bounds[:-1], dtype=np.int32)
            segments = self.segments.assign(length=lengths)[lengths > 0].reset_index(drop=True)
        codes, renumber = self.tokens.codes[which], np.empty(len(self.types), np.int32)
        used = pd.unique(np.concatenate([pd.unique(codes[p]) for p in blocks(len(codes), CHUNK)]))
        renumber[used] = np.arange(len(used))
        tokens = categorical(renumber[codes], self.types[used])
        tags = None if self.tags is None else self.tags[which]
        origin = replace(self.origin, selections=(*self.origin.selections, *done))
        kept = Corpus(tokens, segments, tags, name, self.source, origin)
        return loaded_by(kept, self.code and f"{self.code}.{step}")

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        size = (
            f"{self.word_count:,} words of {self.is_word.sum():,} types; "
            f"tokens with punctuation {len(self.tokens):,}; segments {len(self.segments):,}"
        )
        facts = {name: str(value) for name, value in self.source.items() if value is not None}
        documents, speakers = self.documents, self.speakers
        facts["documents"] = some_names(documents) if len(documents) > 1 else ""
        facts["speakers"] = some_names(speakers, 10)
        begins = first_few(self.tokens[:13])
        return f"Corpus: {self.name}", {"size": size, **facts, "begins": begins}


def loaded_by(corpus: Corpus, code: str | None) -> Corpus:
    """Note on a new corpus the code that gives it again."""
    vars(corpus)["code"] = code
    return corpus


def frequency_series(words: Iterable[str], counts: Any) -> pd.Series:
    """Label `counts` by word."""
    return pd.Series(counts, index=pd.Index(list(words), name="word"), name="frequency")


def _named(names: list[str], column: pd.Series, corpus: str) -> list[str]:
    """Find the documents or speakers in `column` that `names` stand for."""
    present = column.dropna().unique().tolist()
    exact, loose = defaultdict(list), defaultdict(list)
    for each in present:
        path = PurePosixPath(each)
        for alias in map(str, [path, *path.parents[:-1]]):
            exact[alias].append(each)
            loose[normalize(alias)].append(each)
        loose[normalize(each.removesuffix(path.suffix))].append(each)
    found: set[frozenset[str]] = set()
    for name in names or [""]:
        alias = str(PurePosixPath(name.strip().replace("\\", "/")))
        if not (matches := exact.get(name) or exact.get(alias) or loose.get(normalize(alias))):
            choice = f"Choose from {some_names(present, 20)}." if present else "It has none."
            raise ValueError(f"{corpus} has no {column.name} {name!r}. {choice}")
        if frozenset(matches) in found:
            raise ValueError(
                f"The {column.name} {name!r} is named twice, and a selection holds each only once. "
                "Leave one out."
            )
        found.add(frozenset(matches))
    return [each for matches in found for each in matches]


def _as_token(token: Any) -> str:
    if not isinstance(token, str):
        raise ValueError(f"Tokens must be text, not {token!r}. Convert it with str().")
    return token
