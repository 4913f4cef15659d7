"""Read transcripts in CHAT, the format of CHILDES and TalkBank."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ctm.corpus import Form
from ctm.corpus.spelling import is_word
from ctm.readers.documents import Document
from ctm.readers.reading import Reading

BATCH_LINES = 5_000  # pylangacq takes many times the size of what it is given.
MAX_DEPTH = 50  # On deeper brackets it takes quadratic time.

_LINE = re.compile(r"[@%\s]|\*[^\s:]+:")
_ID_FIELDS = ["language", "corpus", "speaker", "age", "sex", "group", "ses", "role", "education"]
_TIERS = {"%mor": "%gra", "%xmor": "%xgra", "%umor": "%ugra"}  # Morphology, and its relations.
# Underlining, stutters, pauses, and the marks of breath, overlap, pitch and voice.
_MANNER = re.compile(
    r"\x02[\x01-\x04]|[\x01-\x04]|↫[^↫\s]*↫|∙h*\b|[⌈⌉⌊⌋]\d?|\+?[≈≋]|\(\.{1,3}\)"
    r"|[↫∙⇗↗→↘⇘∞↑↓ˈˌ°∆∇≠⁎⁇◉▁▔☺☻♋ΫἩ∬∮§∾↻⤇⤆⁑]"
)
_INSIDE_WORD = re.compile(r"[:^]|\$.*")  # A drawl as in mi:lk, a pause, or a part of speech.
_REPLACEMENT = re.compile(r"(?<!\S)[^\s\[]++\s*+\[: ([^][]*+)\]")
_UNSPOKEN = re.compile(r"\[[^][]*+\]|\x15[^\x15]*+\x15|(?<![^\s<])(?:0|&[={}]|\+|\([\d:.]++\))\S*")
_STEM = re.compile(r"\|([^-&=+|]+)")
_PUNCTUATION = {"‡": ",", "„": ",", "+...": "...", "+..?": "...?", "+!?": "!?"}


def read_chat(document: Document, reading: Reading) -> None:
    """Read each utterance that has words as a segment, with what %mor, %gra and @ID say of it."""
    import pylangacq

    # The header names the encoding, and only such files have time marks.
    if re.search(rb"@UTF8|\x15\d+_\d+\x15", document.head(1 << 20)):
        document.encoding = document.encoding or "utf-8"
    for text, people in _batches(document, reading):
        chat = pylangacq.CHAT.from_strs(
            [text], [document.name], parallel=False, strict=False, mor_tier=None
        )
        facts = {speaker: _facts(speaker, people) for speaker in people}
        for utterance in chat.utterances():
            if (who := utterance.participant) and (forms := _forms(utterance, reading)):
                reading.builder.add(forms, facts.get(who) or _facts(who, people))


def _batches(document: Document, reading: Reading) -> Iterator[tuple[str, dict[str, dict]]]:
    """Yield runs of whole utterances, and the fields of each speaker's @ID."""
    batch: list[str] = []
    people: dict[str, dict] = {}
    for number, tier in _tiers(document, reading):
        renamed = tier.startswith(("@Begin", "@ID:"))
        if batch and (renamed or (tier[0] == "*" and len(batch) >= BATCH_LINES)):
            yield "".join(batch), people
            batch = []
        if tier.startswith("@Begin"):
            people = {}
        elif renamed:
            person = dict(zip(_ID_FIELDS, map(str.strip, tier[4:].split("|")), strict=False))
            people[person.get("speaker", "")] = person
        elif tier[0] == "*":
            if _too_deep(tier):
                problem = f"brackets are nested over {MAX_DEPTH} deep. Close or remove them."
                raise document.fault(problem, number)
            batch.append(_MANNER.sub("", tier))
        elif tier[0] == "%":
            batch.append(tier)
    yield "".join(batch), people


def _tiers(document: Document, reading: Reading) -> Iterator[tuple[int, str]]:
    """Yield each header or tier with the lines that continue it, and its first line's number."""
    start, lines = 1, list[str]()
    for number, line in enumerate(document.lines(reading.report), 1):
        if not _LINE.match(line):  # pylangacq would pass over it, or join it to the last.
            raise document.fault(
                "a line of CHAT starts with @, %, a tab or a speaker such as *CHI:. Mend it, or "
                "name another format=.",
                number,
            )
        if lines and line.lstrip(" ").startswith(("@", "%", "*")):
            yield start, " ".join(lines) + "\n"
            lines = []
        if line.strip():
            start = start if lines else number
            lines.append(line.strip())
    yield start, " ".join(lines) + "\n"


def _too_deep(tier: str) -> bool:
    for opening, closing in ("<>", "[]", "()") if len(tier) > MAX_DEPTH else ():
        depth = 0
        for character in tier if tier.count(opening) > MAX_DEPTH else "":
            depth = max(0, depth + (character == opening) - (character == closing))
            if depth > MAX_DEPTH:
                return True
    return False


def _facts(speaker: str, people: Mapping[str, dict]) -> dict[str, str | None]:
    """Give the speaker's own facts, but the age of the child who is studied."""
    own = people.get(speaker, {})
    children = (each for each in [own, *people.values()] if each.get("role") == "Target_Child")
    child = next(children, None) or people.get("CHI", {})
    return {**own, "speaker": speaker, "age": child.get("age")}


def _forms(utterance: Any, reading: Reading) -> list[Form]:
    """Give an utterance's tokens, or none if it has no word, and account for what is left out."""
    words = [_INSIDE_WORD.sub("", t.word) or t.word for t in utterance.tokens or () if t.word]
    tiers, wordlike = utterance.tiers or {}, list(map(is_word, words))
    spoken = _UNSPOKEN.sub(" ", _REPLACEMENT.sub(r"\1", tiers.get(utterance.participant, "")))
    if (omitted := sum(map(is_word, spoken.split())) - sum(wordlike)) > 0:
        reading.facts["left out", "fillers, retracings and unintelligible speech"] += omitted
    if not any(wordlike):
        return []
    analyses = _analyses(tiers)
    if len(analyses) != len(words):
        if analyses:
            reading.facts["untagged", "utterances whose %mor does not line up"] += 1
        analyses = [(None, None, None)] * len(words)
    return [
        Form(word, tag, role, lemma, False, word.replace("_", " ").replace("+", " "))
        if lettered
        else Form(word, tag, role, None, True, _PUNCTUATION.get(word, word[-1]))
        for word, lettered, (tag, role, lemma) in zip(words, wordlike, analyses, strict=True)
    ]


def _analyses(tiers: Mapping[str, str]) -> list[tuple[str | None, str | None, str | None]]:
    """Give the tag, role and lemma of each word's host, not of a clitic before ($) or after (~)."""
    name = next((name for name in _TIERS if name in tiers), "%mor")
    items = [item.partition("^")[0] for item in tiers.get(name, "").split()]
    roles = [each.rpartition("|")[2] for each in tiers.get(_TIERS[name], "").split()]
    # A clitic has a relation of its own.
    aligned = len(roles) == sum(1 + item.count("~") + item.count("$") for item in items)
    analyses, slot = [], 0
    for item in items:
        *before, host = item.partition("~")[0].split("$")
        tag, bar, _ = host.partition("|")
        role = roles[slot + len(before)].partition("-")[0] if aligned else None
        lemma = "".join(tag.split("#")[:-1]) + "+".join(_STEM.findall(host))
        analyses.append((tag if bar else None, role or None, lemma or None))
        slot += 1 + item.count("~") + item.count("$")
    return analyses
