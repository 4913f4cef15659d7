"""Read transcripts in CHAT, the format of CHILDES and TalkBank."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, compress, repeat

from ctm.corpus import Form
from ctm.corpus.spelling import is_word
from ctm.readers.documents import Document
from ctm.readers.reading import Reading

BATCH_LINES = 2_000  # Of speech. pylangacq takes many times the size of what it is given.
MAX_DEPTH = 50  # On deeper brackets it takes quadratic time.

_STRAY_LINE = re.compile(r"\n(?! *\*[^\s:]+:|[@%\s]|\Z)|\n +\*(?![^\s:]+:)")
_INDENT = re.compile(r"\n +(?=[@%*])")
_ENTRY_START = re.compile(r"\n(?=[@*])")
_ID_FIELDS = ["language", "corpus", "speaker", "age", "sex", "group", "ses", "role", "education"]
# How the tiers of morphology start, and those of their relations.
_TIERS = [(f"\n%{kind}mor:", f"\n%{kind}gra:") for kind in ("", "x", "u")]
# Underlining, stutters, pauses, and the marks of breath, overlap, pitch and voice.
_MANNER = re.compile(
    r"(?![ a-z])(?:\x02[\x01-\x04]|[\x01-\x04]|↫[^↫\s]*↫|∙h*\b|[⌈⌉⌊⌋]\d?|\+?[≈≋]|\(\.{1,3}\)"
    r"|[↫∙⇗↗→↘⇘∞↑↓ˈˌ°∆∇≠⁎⁇◉▁▔☺☻♋ΫἩ∬∮§∾↻⤇⤆⁑])"
)
_MAYBE_MANNER = re.compile(r"[^\t -')-~]")  # A quick first test.
# Most utterances are bare words and a stop, then perhaps codes and a time. They need no cleaning.
_WORD = r"(?!xx|yy|ww)'?[^\W\d_][\w']*+"
_PLAIN = re.compile(
    rf"(?P<words>[ \t]++{_WORD}(?: ++(?:{_WORD}|[,‡„]))*+ [.?!])"
    r"(?: \[\+ \w++\])*+(?: \x15\d++_\d++\x15)?"
)
_INSIDE_WORD = re.compile(r"[:^]|\$.*")  # A drawl as in mi:lk, a pause, or a part of speech.
_REPLACEMENT = re.compile(r"(?<!\S)[^\s\[]++\s*+\[: ([^][]*+)\]")
_UNSPOKEN = re.compile(r"\[[^][]*+\]|\x15[^\x15]*+\x15|(?<![^\s<])(?:0|&[={}]|\+|\([\d:.]++\))\S*")
_RELATION = re.compile(r"(?=\S)(?:[^\s|]*+\|)*+(\S*)")  # As in 2|0|ROOT.
_STEM = re.compile(r"\|([^-&=+|]+)")
_PUNCTUATION = {"‡": ",", "„": ",", "+...": "...", "+..?": "...?", "+!?": "!?"}

Utterance = tuple[str, str, str]
"""The speaker, what is said, and the lines of the dependent tiers."""

_remembered = lru_cache(maxsize=1 << 15)
_is_word, _relations = _remembered(is_word), _remembered(_RELATION.findall)


def read_chat(document: Document, reading: Reading) -> None:
    """Read each utterance that has words as a segment, with what %mor, %gra and @ID say of it."""
    import pylangacq

    # The header names the encoding, and only such files have time marks.
    if re.search(rb"@UTF8|\x15\d+_\d+\x15", document.head(1 << 20)):
        document.encoding = document.encoding or "utf-8"
    builder, of_file = reading.builder, reading.builder.facts
    codes = reading.codes_by(_form)
    for batch, people in _batches(document, reading):
        plain = [_PLAIN.fullmatch(said) for _, said, _ in batch]
        marked = list({said for (_, said, _), bare in zip(batch, plain, strict=True) if not bare})
        text = "".join([f"*A:{said}\n" for said in marked])
        chat = pylangacq.CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None)
        cleaned = dict(zip(marked, chat.words(by_utterance=True), strict=True))
        # Merged once for each speaker: `end_segment` would do it for each utterance.
        facts = {who: of_file | _facts(who, people) for who in {each[0] for each in batch}}
        for (speaker, said, tiers), bare in zip(batch, plain, strict=True):
            words = bare["words"].split() if bare else cleaned[said]
            if bare or _accounted_for(said, words, reading):
                builder.extend(codes.packed(_lined_up(words, tiers, reading)))
                builder.facts = facts[speaker]
                builder.end_segment()


def _batches(
    document: Document, reading: Reading
) -> Iterator[tuple[list[Utterance], dict[str, dict]]]:
    """Yield runs of utterances, and the fields of each speaker's @ID."""
    batch: list[Utterance] = []
    people: dict[str, dict] = {}
    number = 0
    for entry in _entries(document, reading):
        start, number = number, number + 1 + entry.count("\n")
        line = entry.partition("\n%")[0]
        tiers = entry[len(line) :]
        if "\n" in line:
            line = " ".join(filter(None, map(str.strip, line.split("\n"))))
        name, _, text = line.rstrip().partition(":")
        if name[:1] != "*" and tiers and batch:  # A header stands before the tiers.
            batch[-1] = *batch[-1][:2], batch[-1][2] + tiers
        renamed = name == "@ID" or name.startswith("@Begin")
        if batch and (renamed or (name[:1] == "*" and len(batch) >= BATCH_LINES)):
            yield batch, people
            batch = []
        if name[:1] == "*":
            if len(text) > MAX_DEPTH and _too_deep(text):
                problem = f"brackets are nested over {MAX_DEPTH} deep. Close or remove them."
                raise document.fault(problem, start)
            said = _MANNER.sub("", text) if _MAYBE_MANNER.search(text) else text
            batch.append((name[1:], said, tiers))
        elif name == "@ID":
            person = dict(zip(_ID_FIELDS, map(str.strip, text.split("|")), strict=False))
            people[person.get("speaker", "")] = person
        elif renamed:
            people = {}
    yield batch, people


def _entries(document: Document, reading: Reading) -> Iterator[str]:
    """Yield each header, and each utterance with its tiers, after a line 0 that is empty."""
    last, lines = "\n", 0
    for block in document.blocks(reading.report):
        text = last + block
        if stray := _STRAY_LINE.search(text):  # It would be lost, or joined to the last.
            raise document.fault(
                "a line of CHAT starts with @, %, a tab or a speaker such as *CHI:. Mend it, or "
                "name another format=.",
                lines + text.count("\n", 0, stray.end()),
            )
        *whole, last = _ENTRY_START.split(_INDENT.sub("\n", text))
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
    given = {**own, "speaker": speaker, "age": child.get("age")}
    return {name: value for name, value in given.items() if value}


def _lined_up(words: list[str], tiers: str, reading: Reading) -> Iterable[tuple[str, str, str]]:
    """Give each word its item of %mor and its relation, if the tiers line up with the words."""
    morphology = relations = ""
    for mor, gra in _TIERS:
        if mor in tiers:
            morphology = tiers.partition(mor)[2].partition("\n%")[0]
            relations = tiers.partition(gra)[2].partition("\n%")[0]
            break
    if len(items := morphology.split()) != len(words):
        if items and any(map(_is_word, words)):
            reading.facts["untagged", "utterances whose %mor does not line up"] += 1
        return zip(words, repeat(""), repeat(""))
    roles = _relations(relations)
    if "~" in morphology or "$" in morphology:  # A clitic has a relation of its own.
        hosts = list(chain.from_iterable(map(_hosts, items)))
        roles = list(compress(roles, hosts)) if len(roles) == len(hosts) else []
    return zip(words, items, roles if len(roles) == len(words) else repeat(""), strict=False)


def _accounted_for(said: str, words: list[str], reading: Reading) -> bool:
    """Count the words that cleaning left out, and tell whether any are left."""
    kept = sum(map(_is_word, words))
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
