"""Cut running text into tokens: by rule where there are spaces, and by jieba in Chinese."""

import logging
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from threading import Lock

import regex

from ctm.corpus.builder import Token
from ctm.corpus.spelling import HAN, INVISIBLE, NOT_EMOJI, normalize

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
_loading = Lock()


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
