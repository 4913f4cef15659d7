"""Read transcripts in CHAT, the format of CHILDES and TalkBank."""

import re

from ctm.corpus import Token, are_words
from ctm.readers.documents import Document
from ctm.readers.reading import Reading

_CHAT_LINE = re.compile(r"[@%\s]|\*[^\s:]+:")
_PROSODY = re.compile(r"[:^↑↓ˈˌ°∆∇≠⌈⌉⌊⌋‡„]")  # Such as the drawl in mi:lk.


def read_chat(document: Document, reading: Reading) -> None:
    """Read each utterance that has words as a segment, tagged where its %mor tier lines up."""
    import pylangacq

    # The header names the encoding, and only such files have time marks.
    if re.search(rb"@UTF8|\x15\d+_\d+\x15", document.head(document.size)):
        document.encoding = document.encoding or "utf-8"
    lines = list(document.lines(reading.report))
    for number, line in enumerate(lines, 1):
        if not _CHAT_LINE.match(line):  # pylangacq would pass over it, or join it to the last.
            raise document.fault(
                "a line of CHAT starts with @, %, a tab or a speaker such as *CHI:. Mend it, or "
                "name another format=.",
                number,
            )
    chat = pylangacq.CHAT.from_strs(
        ["".join(lines)], [document.name], parallel=False, strict=False, mor_tier=None
    )
    for utterance in chat.utterances():
        words = [_PROSODY.sub("", t.word) or t.word for t in utterance.tokens or () if t.word]
        if not are_words(words).any():
            continue
        tiers = utterance.tiers or {}
        analyses = (tiers.get("%mor") or tiers.get("%xmor") or "").split()
        tokens: list[Token] = list(words)
        if len(analyses) == len(words):
            tokens = list(map(_with_mor_tag, words, analyses))
        elif analyses:
            reading.facts["untagged", "utterances whose %mor does not line up"] += 1
        reading.builder.add(tokens, {"speaker": utterance.participant})


def _with_mor_tag(word: str, analysis: str) -> Token:
    """Tag `word` as its host, not as a clitic before ($) or after (~) it."""
    tag, bar, _ = analysis.partition("~")[0].rpartition("$")[2].partition("|")
    return (word, tag) if bar else word
