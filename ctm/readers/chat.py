"""Read transcripts in CHAT, the format of CHILDES and TalkBank."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, compress, repeat

from ctm.corpus import Form
from ctm.corpus.spelling import is_word
from ctm.readers.documents import Document
from ctm.readers.reading import Reading

BATCH_LINES = 2_000  # Of speech. pylangacq takes many times the size of what it is given.
MAX_DEPTH = 50  # On deeper brackets it takes quadratic time.

_STRAY_LINE = re.compile(r"\n(?! *\*[^\s:]+:|[@%\s]|\Z)|\n +\*(?![^\s:]+:)")
_TIER_START = re.compile(r"\n(?= *[@%*])")
_ID_FIELDS = ["language", "corpus", "speaker", "age", "sex", "group", "ses", "role", "education"]
_TIERS = {"%mor": "%gra", "%xmor": "%xgra", "%umor": "%ugra"}  # Morphology, and its relations.
# Underlining, stutters, pauses, and the marks of breath, overlap, pitch and voice.
_MANNER = re.compile(
    r"(?![ a-z])(?:\x02[\x01-\x04]|[\x01-\x04]|↫[^↫\s]*↫|∙h*\b|[⌈⌉⌊⌋]\d?|\+?[≈≋]|\(\.{1,3}\)"
    r"|[↫∙⇗↗→↘⇘∞↑↓ˈˌ°∆∇≠⁎⁇◉▁▔☺☻♋ΫἩ∬∮§∾↻⤇⤆⁑])"
)
# Most utterances are bare words and a stop, and have nothing for pylangacq to clean.
_PLAIN = re.compile(r"(?:[ \t]++(?!xx|yy|ww)[^\W\d_][\w']*+)++ [.?!]")
_INSIDE_WORD = re.compile(r"[:^]|\$.*")  # A drawl as in mi:lk, a pause, or a part of speech.
_REPLACEMENT = re.compile(r"(?<!\S)[^\s\[]++\s*+\[: ([^][]*+)\]")
_UNSPOKEN = re.compile(r"\[[^][]*+\]|\x15[^\x15]*+\x15|(?<![^\s<])(?:0|&[={}]|\+|\([\d:.]++\))\S*")
_RELATION = re.compile(r"(?=\S)(?:[^\s|]*+\|)*+(\S*)")  # As in 2|0|ROOT.
_STEM = re.compile(r"\|([^-&=+|]+)")
_PUNCTUATION = {"‡": ",", "„": ",", "+...": "...", "+..?": "...?", "+!?": "!?"}

Utterance = tuple[str, str, dict[str, str]]
"""The speaker, what is said, and the dependent tiers by name."""

_remembered = lru_cache(maxsize=1 << 15)
_is_word, _relations = _remembered(is_word), _remembered(_RELATION.findall)


def read_chat(document: Document, reading: Reading) -> None:
    """Read each utterance that has words as a segment, with what %mor, %gra and @ID say of it."""
    import pylangacq

    # The header names the encoding, and only such files have time marks.
    if re.search(rb"@UTF8|\x15\d+_\d+\x15", document.head(1 << 20)):
        document.encoding = document.encoding or "utf-8"
    for batch, people in _batches(document, reading):
        marked = list({said for _, said, _ in batch if not _PLAIN.fullmatch(said)})
        text = "".join([f"*A:{said}\n" for said in marked])
        chat = pylangacq.CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None)
        cleaned = dict(zip(marked, chat.words(by_utterance=True), strict=True))
        facts = {speaker: _facts(speaker, people) for speaker in {each[0] for each in batch}}
        for speaker, said, tiers in batch:
            forms = _forms(cleaned[said] if said in cleaned else said.split(), tiers, reading)
            if said not in cleaned or _accounted_for(said, forms, reading):
                reading.builder.add(forms, facts[speaker])


def _batches(
    document: Document, reading: Reading
) -> Iterator[tuple[list[Utterance], dict[str, dict]]]:
    """Yield runs of utterances, and the fields of each speaker's @ID."""
    batch: list[Utterance] = []
    people: dict[str, dict] = {}
    tiers: dict[str, str] = {}
    number = 0
    for tier in _tiers(document, reading):
        start, number = number, number + 1
        if "\n" in tier:
            number += tier.count("\n")
            tier = " ".join(filter(None, map(str.strip, tier.split("\n"))))
        name, _, text = tier.strip().partition(":")
        if name[:1] == "%":
            tiers[name] = text
            continue
        renamed = name == "@ID" or name.startswith("@Begin")
        if batch and (renamed or (name[:1] == "*" and len(batch) >= BATCH_LINES)):
            yield batch, people
            batch = []
        if name[:1] == "*":
            if len(text) > MAX_DEPTH and _too_deep(text):
                problem = f"brackets are nested over {MAX_DEPTH} deep. Close or remove them."
                raise document.fault(problem, start)
            batch.append((name[1:], _MANNER.sub("", text), tiers := {}))
        elif name == "@ID":
            person = dict(zip(_ID_FIELDS, map(str.strip, text.split("|")), strict=False))
            people[person.get("speaker", "")] = person
        elif renamed:
            people = {}
    yield batch, people


def _tiers(document: Document, reading: Reading) -> Iterator[str]:
    """Yield each header or tier with the lines that continue it, after a line 0 that is empty."""
    last, lines = "\n", 0
    for block in document.blocks(reading.report):
        text = last + block
        if stray := _STRAY_LINE.search(text):  # It would be lost, or joined to the last.
            raise document.fault(
                "a line of CHAT starts with @, %, a tab or a speaker such as *CHI:. Mend it, or "
                "name another format=.",
                lines + text.count("\n", 0, stray.end()),
            )
        *whole, last = _TIER_START.split(text)
        lines += text.count("\n") - last.count("\n")
        yield from whole
    yield last


def _too_deep(tier: str) -> bool:
    for opening, closing in ("<>", "[]", "()"):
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


def _forms(words: list[str], tiers: Mapping[str, str], reading: Reading) -> list[Form]:
    """Give an utterance's tokens, with their tags and roles if the tiers line up with them."""
    name = next(filter(tiers.__contains__, _TIERS), "%mor")
    items = tiers.get(name, "").split()
    if len(items) != len(words):
        if items and any(map(_is_word, words)):
            reading.facts["untagged", "utterances whose %mor does not line up"] += 1
        return list(map(_form, words, repeat(""), repeat("")))
    relations = _relations(tiers.get(_TIERS[name], ""))
    hosts = list(chain.from_iterable(map(_hosts, items)))  # A clitic has a relation of its own.
    roles = compress(relations, hosts) if len(relations) == len(hosts) else repeat("")
    return list(map(_form, words, items, roles))


def _accounted_for(said: str, forms: list[Form], reading: Reading) -> bool:
    """Count the words that cleaning left out, and tell whether any are left."""
    kept = [form.glued for form in forms].count(False)  # Only punctuation is glued.
    spoken = _UNSPOKEN.sub(" ", _REPLACEMENT.sub(r"\1", said) if "[: " in said else said)
    if (omitted := sum(map(_is_word, spoken.split())) - kept) > 0:
        reading.facts["left out", "fillers, retracings and unintelligible speech"] += omitted
    return kept > 0


@_remembered
def _hosts(item: str) -> list[bool]:
    """Mark the host among the parts of an item of %mor: clitics stand before ($) or after (~)."""
    item = item.partition("^")[0]
    host = item.partition("~")[0].count("$")
    return [part == host for part in range(1 + item.count("~") + item.count("$"))]


@_remembered
def _form(word: str, item: str, relation: str) -> Form:
    """Give a token the tag and lemma of the host in its `item` of %mor, and its role."""
    word = _INSIDE_WORD.sub("", word) or word
    host = item.partition("^")[0].partition("~")[0].rpartition("$")[2]
    part_of_speech, bar, _ = host.partition("|")
    tag, role = part_of_speech if bar else None, relation.partition("-")[0] or None
    if not is_word(word):
        return Form(word, tag, role, None, True, _PUNCTUATION.get(word, word[-1]))
    lemma = "".join(part_of_speech.split("#")[:-1]) + "+".join(_STEM.findall(host))
    return Form(word, tag, role, lemma or None, False, word.replace("_", " ").replace("+", " "))
