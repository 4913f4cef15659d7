"""Cut running text into tokens that remember how they were written."""

import html
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from html.entities import html5
from itertools import accumulate, pairwise, zip_longest

import regex

from ctm._util import data_table
from ctm.corpus import Form, Token, normalize
from ctm.corpus.spelling import (
    ADDRESS,
    APOSTROPHE,
    INVISIBLE,
    KANA,
    NOT_EMOJI,
    SOUTHEAST_ASIAN,
    half_width,
)
from ctm.readers.unspaced import (
    CLAUSE_MARKS,
    LONGEST_RUN,
    UNSPACED,
    Segmenter,
    Words,
    script_of_chunk,
)

HYPHENS = "-‐\xad¬"
_BREAK = "\ufffe"  # No character. It stands for a line end inside a word.
_LETTERS = r"[\p{L}\p{M}]{1,50}"
_BROKEN = regex.compile(rf"[{HYPHENS}][ \t]*+\n[ \t\f]*+(?=({_LETTERS}))(?<=({_LETTERS}).\s++)")
_ENTITY = regex.compile(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")
_DISGUISED = regex.compile(rf"{_ENTITY.pattern}|[{HYPHENS}]{_BREAK}|{INVISIBLE.pattern}")
_ELIDED, _WHOLE = (
    set(" ".join(data_table("elision")[kind].values()).split()) for kind in ("elided", "whole")
)
_ELISION = regex.compile(
    r"(\p{L}{1,9})'(?=[\dhaeiouyàáâèéêëìíîïòóôùúûœæHAEIOUYÀÁÂÈÉÊËÌÍÎÏÒÓÔÙÚÛŒÆ]|(?<=\p{Ll}')\p{Lu})"
)


def _token_pattern(unspaced: str, between: str = "(?!)") -> regex.Pattern:
    """Match a token, or for a segmenter runs of the `unspaced` scripts and what is `between`."""
    letter = rf"[[\p{{L}}\p{{N}}]--[[{unspaced}{SOUTHEAST_ASIAN}]--\d]]{NOT_EMOJI}"
    run = rf"[{unspaced}] [{unspaced}\u3099\u309a]{{0,{LONGEST_RUN - 1}}}+"
    return regex.compile(
        rf"""
        (?P<run>
            {run} (?: {between} (?: {run} | (?=\d) | \Z ) )*+
            | (?=\p{{L}}) [[{SOUTHEAST_ASIAN}]&&[\p{{L}}\p{{M}}]]{{1,{LONGEST_RUN}}}
        )
        | {ADDRESS}
        | {letter} (?:
            {letter} | \p{{M}}
            | \u200d (?! \p{{Extended_Pictographic}} )               # It shapes Indic letters.
            | (?: ['’] | \u200c+ | (?<=[lL]) · (?=[lL]) ) {letter}   # don't, Persian, Catalan
            | (?<=\p{{Latin}}) ['’] (?=[«“] \p{{Latin}})             # l'«oiseau»
            | (?<=\d) [.,．٫٬] \d {NOT_EMOJI}                         # 3.14
            | (?<=\p{{Hebrew}}) (?: ׳ | (?: ["”“״] | '' ) (?=\p{{Hebrew}}) )  # Geresh, gershayim
        )*+
        | \.\.+ | --+ | —+ | …+ | \p{{Regional_Indicator}}{{2}}
        | (?! [\p{{Cc}}\p{{Cf}}\s] ) \X                              # A mark or an emoji
        """,
        regex.VERBOSE | regex.V1,
    )


_TOKEN = _token_pattern(r"\p{Han}", f"[{CLAUSE_MARKS}]++")
# Korean has Chinese characters inside its words, and Japanese has kana.
_TOKEN_IN = {"Korean": _token_pattern(KANA), "Japanese": _token_pattern(r"\p{Han}" + KANA)}


class Vocabulary:
    """The runs of letters in some texts, which are read only if one is asked for."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = texts

    @cached_property
    def _words(self) -> set[str]:
        chunks: set[str] = set()
        for text in self.texts:
            chunks.update(text.split())
        return set(map(normalize, set(regex.findall(_LETTERS, " ".join(chunks)))))

    def __contains__(self, word: object) -> bool:
        return normalize(str(word)) in self._words


def dehyphenated(text: str, vocabulary: Container[str]) -> str:
    """Rejoin words broken at a line's end: after a plain hyphen, only those in `vocabulary`."""

    def rejoined(broken: regex.Match) -> str:
        hyphen, whole = broken[0][0], broken[2] + broken[1]
        return hyphen + _BREAK if hyphen in "\xad¬" or whole in vocabulary else broken[0]

    return _BROKEN.sub(rejoined, text)


def unescaped(text: str) -> str:
    """Turn entities such as &amp; into their characters."""
    return _ENTITY.sub(_meaning, text) if "&" in text else text


def _meaning(disguised: regex.Match) -> str:
    """Give the text that an entity stands for. An invisible character stands for none."""
    if not (name := disguised[1]):
        return ""
    known = name[0] == "#" or name in html5
    return INVISIBLE.sub("", html.unescape("&" + name)) if known else disguised[0]


def has_elision(language: str | None) -> bool:
    """Tell whether `language` may be French, Italian or Catalan."""
    return not language or language[:2].lower() in ("fr", "it", "ca")


def tokenize(chunk: str, segmenter: Segmenter, script: str | None, elide: bool) -> Sequence[Token]:
    """Cut text that has no spaces in it. As they are written, the tokens join up to `chunk`."""
    # Most chunks are a plain word, perhaps between marks.
    rest = chunk.lstrip('“‘"(')
    word = rest.rstrip(',.;:!?’”")')
    if word.isalpha() and (word.isascii() or not (UNSPACED.search(word) or "ʼ" in word)):
        if word == chunk:
            return [word]
        if ".." not in rest:
            return [*chunk.removesuffix(rest), word, *rest.removeprefix(word)]
    if script == "Chinese" and (ordinary := segmenter.cut_if_ordinary(chunk)):
        return ordinary
    text, places = _undisguised(chunk)
    spans, done = list(_spans(text, segmenter, script, elide)), 0
    # What belongs to no token, such as a zero-width space, is shown with the one before it.
    stops = [*(places[start] for start, _ in spans[1:]), len(chunk)]
    tokens: list[Token] = []
    for (start, (words, tags)), stop in zip(spans, stops, strict=False):
        if not tags and chunk[done:stop] == "".join(words):
            tokens += words
        else:
            inner = (places[start + length] for length in accumulate(map(len, words[:-1])))
            for word, tag, (a, b) in zip_longest(words, tags, pairwise([done, *inner, stop])):
                written = chunk[a:b].replace(_BREAK, " ")
                tokens.append(Form(word, tag, written=None if written == word else written))
        done = stop
    return tokens


def _undisguised(chunk: str) -> tuple[str, Sequence[int]]:
    """Give the plain text of `chunk`, and where in `chunk` each of its characters starts."""
    parts, places, done = [], list[int](), 0
    for found in _DISGUISED.finditer(chunk):
        start, meaning = found.start(), _meaning(found)
        parts += [chunk[done:start], meaning]
        places += range(done, start)
        places += range(start, start + len(meaning))
        done = found.end()
    text = APOSTROPHE.sub("'", half_width("".join([*parts, chunk[done:]])))
    rest = range(done, len(chunk))
    return text, [*places, *rest] if done else rest


def _spans(
    text: str, segmenter: Segmenter, script: str | None, elide: bool
) -> Iterator[tuple[int, Words]]:
    """Yield each row of tokens that has no gap in it, and where it starts."""
    script = script_of_chunk(text, script)
    pattern, done = _TOKEN_IN.get(script or "", _TOKEN), 0
    for begin, end, kept in [*segmenter.kept_whole(text, script), (len(text), 0, None)]:
        for match in pattern.finditer(text, done, begin):
            start, token = match.start(), match[0]
            if match.lastgroup == "run":
                yield start, segmenter.cut(token, script)
            elif elide and ("'" in token or "’" in token) and token[0].isalpha():
                yield start, (list(_without_elision(token)), [])
            else:
                yield start, ([token], ["m"] if segmenter.tags and token[0].isdecimal() else [])
        if kept:
            yield begin, kept
        done = end


def _without_elision(token: str) -> Iterator[str]:
    """Part l'oiseau into l' and oiseau."""
    plain, start = token.replace("’", "'"), 0
    if plain.lower() not in _WHOLE:
        while (found := _ELISION.match(plain, start)) and found[1].lower() in _ELIDED:
            yield found[0]
            start = found.end()
    yield token[start:]
