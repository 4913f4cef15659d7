"""A corpus: tokens in order, cut into segments that contexts never cross."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ctm._util import Summarized, blocks, call, first_few, frozen, some_names, whole_number
from ctm.corpus.builder import ANNOTATIONS, CHUNK, CorpusBuilder, categorical
from ctm.corpus.segments import choose, find_column
from ctm.corpus.spelling import Lookup, are_words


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
    """Running text, stored as one integer code a token.

    Attributes
    ----------
    codes : numpy.ndarray
        Each token's row in `forms`.
    forms : pandas.DataFrame
        The distinct tokens, in order of first appearance: the `word`, how it is `written` if that
        differs, whether it is `glued` to the one before, and any `tag`, `role` and `lemma`.
    segments : pandas.DataFrame
        A row per segment: its `length` in tokens, its `document`, its `speaker`, and whatever else
        the files say of it, such as the child's `age` in months.
    name : str
        What the text really is. Every result made from it shows this.
    source : dict
        How it was read, such as its format and encoding.
    code : str or None
        The Python that loads it again, unless it was built in memory.
    """

    codes: np.ndarray
    forms: pd.DataFrame
    segments: pd.DataFrame
    name: str = "unnamed corpus"
    source: Mapping[str, Any] = field(default_factory=dict)
    origin: TextOrigin = field(default_factory=TextOrigin)
    code: str | None = field(default=None, init=False, compare=False)  # A changed copy has none.

    def __post_init__(self) -> None:
        frozen(self.codes)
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
    def tokens(self) -> pd.Categorical:
        """Every token in order, punctuation too. The categories are the `types`."""
        return self._by_token("word")

    @cached_property
    def tags(self) -> pd.Categorical | None:
        """Each token's tag, missing where it has none; None if no token has one."""
        return self._by_token("tag") if "tag" in self.forms else None

    @property
    def annotations(self) -> pd.DataFrame:
        """By token, whichever of `tag`, `role` (dependency relation) and `lemma` the files have."""
        columns = {name: self._by_token(name) for name in ANNOTATIONS if name in self.forms}
        return pd.DataFrame(columns, pd.RangeIndex(len(self.codes), name="position"), copy=True)

    def _by_token(self, name: str) -> pd.Categorical:
        column = self.forms[name].array
        return column.from_codes(frozen(column.codes[self.codes]), dtype=column.dtype)

    def type_codes(self, part: slice | np.ndarray = slice(None)) -> np.ndarray:
        """Give the place in `types` of each token, or of those in a `part`."""
        return self._type_of_form[self.codes[part]]

    @cached_property
    def _type_of_form(self) -> np.ndarray:
        return self.forms["word"].array.codes

    @cached_property
    def types(self) -> np.ndarray:
        """The distinct tokens, in order of first appearance."""
        return frozen(self.forms["word"].cat.categories.to_numpy(dtype=object))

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
        totals = np.bincount(self._type_of_form, self._form_counts, len(self.types))
        return frozen(totals.astype(np.int64))

    @cached_property
    def _form_counts(self) -> np.ndarray:
        totals = np.zeros(len(self.forms), np.int64)
        for part in blocks(len(self.codes), max(len(totals), 1 << 16)):  # bincount makes a copy.
            totals += np.bincount(self.codes[part], minlength=len(totals))
        return totals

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
        for start, stop in zip(self.bounds[:-1], self.bounds[1:], strict=True):
            yield self.types[self.type_codes(slice(start, stop))].tolist()

    def tag_counts(self) -> pd.DataFrame:
        """Count how often each word has each tag: columns `word`, `tag`, `count`, commonest first.

        Equal counts stand in order of first appearance.
        """
        if "tag" not in self.forms:
            raise ValueError(
                f"{self.name} has no tags. Read a tagged file, or take classes from a table."
            )
        forms = self.forms.assign(count=self._form_counts)[self.is_word[self._type_of_form]]
        pairs = forms.groupby(["word", "tag"], sort=False, observed=True)["count"].sum()
        table = pairs.reset_index().astype({"word": str, "tag": str})
        return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)

    def word_tags(self) -> pd.Series:
        """Give each word's commonest tag; of equally common ones, the first seen."""
        return self.tag_counts().drop_duplicates("word").set_index("word")["tag"]

    def concordance(self, word: str, n: int | None = None, width: int = 7) -> pd.DataFrame:
        """Show `word` in context: a row per occurrence, with its document and speaker.

        `left` and `right` are `width` tokens each, as the author wrote them. With `n`, give at most
        that many rows, spread evenly through the corpus.
        """
        word = self.lookup.find(word)
        lines = self.lines(self.occurrences(word, n), width)
        return lines.assign(
            left=lines["left"].str.strip(), word=word, right=lines["right"].str.strip()
        )

    def occurrences(self, word: str, n: int | None = None) -> np.ndarray:
        """Give the positions of `word`; with `n`, at most that many, spread evenly."""
        code = self.lookup.exact[self.lookup.find(word)]
        places = np.flatnonzero((self._type_of_form == code)[self.codes])
        if n is not None and whole_number("n", n) < len(places):
            places = places[np.linspace(0, len(places) - 1, n).astype(int)]
        return places

    def lines(self, places: np.ndarray, width: int = 7) -> pd.DataFrame:
        """Quote the text around some positions. `left`, `word` and `right` join up as written."""
        width, spaced = whole_number("width", width), self._spaced
        segment = np.searchsorted(self.bounds, places, side="right") - 1
        starts = np.maximum(self.bounds[segment], places - width)
        stops = np.minimum(self.bounds[segment + 1], places + width + 1)

        def text(firsts: np.ndarray, lasts: np.ndarray) -> pd.Series:
            runs = zip(firsts.tolist(), lasts.tolist(), strict=True)
            return pd.Series(["".join(spaced[self.codes[a:b]]) for a, b in runs], dtype=str)

        middle = pd.Series(spaced[self.codes[places]], dtype=str)
        left = text(starts, places) + np.where(middle.str.startswith(" "), " ", "")
        lines = {
            "left": left.str.lstrip(),
            "word": middle.str.lstrip(),
            "right": text(places + 1, stops),
        }
        about = self.segments[["document", "speaker"]].iloc[segment].reset_index(drop=True)
        return pd.DataFrame(lines).join(about).set_axis(pd.Index(places, name="position"))

    @cached_property
    def _spaced(self) -> np.ndarray:
        """Each form as it is written, after a space unless it is glued."""
        written = self.forms["written"].astype(object).fillna(self.forms["word"].astype(object))
        return np.where(self.forms["glued"], written, " " + written)

    def select(
        self,
        documents: str | Iterable[str] | None = None,
        speakers: str | Iterable[str] | None = None,
        *,
        name: str | None = None,
        **columns: Any,
    ) -> "Corpus":
        """Narrow the corpus by its documents, its speakers, or any other column of `segments`.

        Give a value or a list of them, each once, as in ``select(genre="news")``. On a numeric
        column a pair in round brackets is a range, with its start and without its end:
        ``select(age=(24, 36))``. A document may lack its extension, and a folder stands for all in
        it. Left out, `name` is the corpus's name and what was selected.
        """
        keep, label, done, asked = np.ones(len(self.segments), dtype=bool), self.name, [], {}
        for key, wanted in {"documents": documents, "speakers": speakers, **columns}.items():
            if wanted is not None:
                named = key in ("documents", "speakers")
                column = find_column(self.segments, key[:-1] if named else key, self.name)
                chosen, asked[key], words = choose(column, wanted, self.name)
                keep, noun = keep & chosen, f"{column.name}{'s' * (named and len(words) > 1)}"
                label += f", {noun} {some_names(words)}"
                done.append(f"kept only the {noun} {some_names(words, 20)}")
        kept = np.repeat(keep, self.segments["length"])
        return self._keeping(kept, name or label, done, call("select", **asked, name=name))

    def part(self, start: int = 0, stop: int | None = None, *, name: str | None = None) -> "Corpus":
        """Keep the running words from number `start` up to `stop`, with the punctuation between."""
        stop = self.word_count if stop is None else whole_number("stop", stop)
        stop, start = min(stop, self.word_count), whole_number("start", start, 0)
        seen = np.maximum(1, np.cumsum(self.is_word[self.type_codes()], dtype=np.int32))
        label, step = (
            f"words {start + 1:,} to {stop:,}",
            call("part", f"{start}, {stop}", name=name),
        )
        kept, done = (seen > start) & (seen <= stop), [f"kept only {label}"]
        return self._keeping(kept, name or f"{self.name}, {label}", done, step)

    def shuffled(self, seed: int = 0) -> "Corpus":
        """Put the tokens in random order, as a control: the same frequencies and no grammar."""
        seed = whole_number("seed", seed, 0)
        order = np.random.default_rng(seed).permutation(len(self.codes))
        done = [f"put the tokens in random order (seed {seed})"]
        return self._keeping(order, f"{self.name}, shuffled", done, call("shuffled", seed=seed))

    def _keeping(self, which: np.ndarray, name: str, done: list[str], step: str) -> "Corpus":
        """Keep the tokens that a mask marks, or reorder them all. `done` and `step` say how."""
        segments = self.segments
        if which.dtype == bool:
            lengths = np.add.reduceat(which, self.bounds[:-1], dtype=np.int32)
            segments = self.segments.assign(length=lengths)[lengths > 0]
        return loaded_by(
            self._taking(which, segments, name, done), self.code and f"{self.code}.{step}"
        )

    def _taking(
        self, which: np.ndarray, segments: pd.DataFrame, name: str, done: list[str]
    ) -> "Corpus":
        """Make a corpus of some tokens, cut into `segments`."""
        codes, renumber = self.codes[which], np.empty(len(self.forms), np.int32)
        used = pd.unique(np.concatenate([pd.unique(codes[p]) for p in blocks(len(codes), CHUNK)]))
        renumber[used] = np.arange(len(used))
        origin = replace(self.origin, selections=(*self.origin.selections, *done))
        forms = _tidied(self.forms.iloc[used])
        forms = forms.drop(columns=[c for c in ANNOTATIONS if c in forms and forms[c].isna().all()])
        return Corpus(renumber[codes], forms, _tidied(segments), name, self.source, origin)

    def _summary(self) -> tuple[str, Mapping[str, str]]:
        size = (
            f"{self.word_count:,} words of {self.is_word.sum():,} types; "
            f"tokens with punctuation {len(self.codes):,}; segments {len(self.segments):,}"
        )
        facts = {name: _brief(value) for name, value in self.source.items() if value is not None}
        documents, speakers = self.documents, self.speakers
        facts["documents"] = some_names(documents) if len(documents) > 1 else ""
        facts["speakers"] = some_names(speakers, 10)
        facts["annotations"] = ", ".join(name for name in ANNOTATIONS if name in self.forms)
        facts["other columns"] = some_names(list(self.segments.columns[3:]), 10)
        begins = first_few(self.types[self.type_codes(slice(13))])
        return f"Corpus: {self.name}", {"size": size, **facts, "begins": begins}


def _brief(fact: Any) -> str:
    """Cut short a long list in the summary, such as that of the skipped files."""
    return some_names(str(fact).split(", "), 20)


def loaded_by(corpus: Corpus, code: str | None) -> Corpus:
    """Note on a new corpus the code that gives it again."""
    vars(corpus)["code"] = code
    return corpus


def excerpt(corpus: Corpus, places: np.ndarray) -> Corpus:
    """Keep the tokens at some places. A segment ends at each gap, so no false neighbors meet."""
    segment = np.searchsorted(corpus.bounds, places, side="right") - 1
    starts = np.flatnonzero(np.r_[True, (np.diff(places) != 1) | (np.diff(segment) != 0)])
    segments = corpus.segments[["length", "document", "speaker"]].iloc[segment[starts]]
    segments = segments.assign(length=np.diff(starts, append=len(places)))
    return corpus._taking(places, segments, corpus.name, [])


def frequency_series(words: Iterable[str], counts: Any) -> pd.Series:
    """Label `counts` by word."""
    return pd.Series(counts, index=pd.Index(list(words), name="word"), name="frequency")


def _tidied(table: pd.DataFrame) -> pd.DataFrame:
    """Forget the values that no row has, so that a selection holds nothing of the rest."""
    table = table.reset_index(drop=True)
    for name, column in table.select_dtypes("category").items():
        codes, values = pd.factorize(column)
        table[name] = categorical(codes, values)
    return table


def _as_token(token: Any) -> str:
    if not isinstance(token, str):
        raise ValueError(f"Tokens must be text, not {token!r}. Convert it with str().")
    return token
