"""Each reader against a peer, and the way from files to a map against gensim and fastersom."""

import gc
import gzip
import os
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

import conllu
import jieba
import numpy as np
import pylangacq
from common import HERE, TUNED_WORD2VEC, best_time, header, peer, row
from peer import plain_sentences

import ctm
from ctm.datasets.sources import SOURCES, obtain

SHARED = HERE.parents[1] / "shared"  # Third-party files, where they are at hand.
RUNS = 3
TINY_FILES = 20_000
WORD2VEC = {  # Each of our methods, and the settings of word2vec that it is set against.
    "context_vectors": ("defaults", {"min_count": 3}),
    "spectral_vectors": ("tuned", TUNED_WORD2VEC),
}
CHAT_HEADER = """@UTF8
@Begin
@Participants:\tCHI Target_Child
@ID:\teng|CHILDES|CHI|2;06.00||||Target_Child|||
"""


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def as_vertical(sentence):
    rows = ("\t".join(escape(t[x]) for x in ("form", "upos", "lemma", "deprel")) for t in sentence)
    return "\n".join(["<s>", *rows, "</s>"])


def as_xml(sentence):
    tags = (f"<w pos={quoteattr(t['upos'])} lemma={quoteattr(t['lemma'])}>" for t in sentence)
    words = (f"{tag}{escape(t['form'])}</w>" for tag, t in zip(tags, sentence, strict=True))
    return f"<s>{' '.join(words)}</s>"


def as_chat(sentence):
    words = " ".join(t["form"] for t in sentence)
    morphology = " ".join(f"{t['upos'].lower()}|{t['lemma']}" for t in sentence)
    relations = " ".join(f"{t['id']}|{t['head']}|{t['deprel'].upper()}" for t in sentence)
    return f"*CHI:\t{words}\n%mor:\t{morphology}\n%gra:\t{relations}"


def parse_conllu(files):
    """Hold one file's sentences at a time. To keep all would slow the peer."""
    for file in files:
        yield from conllu.parse(file.read_text(encoding="utf-8"))


def count_conllu(files):
    return sum(map(len, parse_conllu(files)))


def parse_xml(file):
    sentences = ElementTree.parse(file).iter("s")
    return [[(w.text, w.get("pos"), w.get("lemma")) for w in each] for each in sentences]


def parse_chat(file):
    tokens = pylangacq.read_chat(file, strict=False).tokens()
    return [(token.word, token.pos, token.mor, token.gra) for token in tokens]


def cut_chinese(file):
    return jieba.lcut(file.read_text(encoding="utf-8"))


def readings(folder, grimm, childes, news):
    """Yield a name, the files, the peer's name and its work."""
    plain = "a regular expression"
    yield "Text: Grimm", grimm, plain, partial(plain_sentences, "text", [grimm])
    yield "CoNLL-U: CHILDES", childes, "`conllu.parse`", partial(count_conllu, childes)
    for packed in sorted(SHARED.glob("treebanks/*.conllu.gz")):
        (file := folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
        yield f"CoNLL-U: {file.name}", file, "`conllu.parse`", partial(count_conllu, [file])

    sentences = [[t for t in each if isinstance(t["id"], int)] for each in parse_conllu(childes)]
    vertical = write(folder / "a.vrt", map(as_vertical, sentences))
    xml = write(folder / "a.xml", ["<text>", *map(as_xml, sentences), "</text>"])
    chat = write(folder / "a.cha", [CHAT_HEADER, *map(as_chat, sentences), "@End"])
    (tiny := folder / "tiny").mkdir()
    files = [
        write(tiny / f"{number}.txt", [" ".join(t["form"] for t in sentence)])
        for number, sentence in enumerate(sentences[:TINY_FILES])
    ]
    del sentences  # Else the garbage collector would slow every reader.
    same = partial(count_conllu, childes)
    yield "Vertical: CHILDES", vertical, "`conllu.parse`, on the CoNLL-U", same
    yield "XML: CHILDES", xml, "ElementTree", partial(parse_xml, xml)
    for file in SHARED.glob("samples/LCMC_A.xml"):
        yield f"XML: {file.name}", file, "ElementTree", partial(parse_xml, file)
    yield "CHAT: CHILDES", chat, "pylangacq", partial(parse_chat, chat)
    for file in SHARED.glob("samples/eve.cha"):
        yield f"CHAT: {file.name}", file, "pylangacq", partial(parse_chat, file)
    yield f"{len(files):,} tiny files", tiny, plain, partial(plain_sentences, "text", files)

    tales = write(folder / "tales.txt", map("".join, ctm.datasets.bnu().sentences()))
    for name, file in [("People's Daily", news), ("the stand-in for BNU", tales)]:
        yield f"Raw Chinese: {name}", file, "`jieba.lcut`", partial(cut_chinese, file)


def seconds(work):
    gc.collect()
    return best_time(work, 1)[0]


def compare_readers(folder, *inputs):
    """Take turns with the peer in this process, with the dictionaries loaded on both sides."""
    header("Reading", "Input", "Tokens", "Ours", "Peer", "Its time", "Ratio")
    jieba.setLogLevel("ERROR")
    jieba.initialize()
    for name, files, other, work in readings(folder, *inputs):
        tokens, read = len(ctm.read_corpus(files).codes), partial(ctm.read_corpus, files)
        ours, theirs = map(
            min, zip(*((seconds(read), seconds(work)) for _ in range(RUNS)), strict=True)
        )
        row(name, f"{tokens:,}", f"{ours:.2f} s", other, f"{theirs:.2f} s", f"{theirs / ours:.2g}")


def compare_maps(grimm, childes, news):
    """Take turns, each run in a new process. word2vec gets as many dimensions as ours have."""
    header(
        "From files to a finished map, against gensim and fastersom",
        *["Input", "Words, map, epochs", "Words in common", "Ours", "Time"],
        *["word2vec", "Their time", "Ratio", "With imports"],
    )
    for kind, files, top, shape, epochs, radius in [
        ("text", [grimm], 300, (50, 60), 200, (25, 1)),
        ("CoNLL-U", childes, 1_000, (40, 40), 100, (20, 1)),
        ("raw Chinese", [news], 2_834, (30, 50), 400, (25, 1)),
    ]:
        job = files, top, shape, epochs, radius
        for name, (variant, settings) in WORD2VEC.items():
            ours, theirs = [], []
            for _ in range(RUNS):
                *times, dims, words = peer("our_map", name, *job, python=sys.executable)
                ours.append(times)
                sized = settings | {"vector_size": dims, "workers": os.cpu_count()}
                *times, their_words = peer("their_map", kind, *job, sized)
                theirs.append(times)
            (imports, ours), (their_imports, theirs) = np.min([ours, theirs], axis=1)
            row(
                kind,
                f"{top:,}, {shape[0]} × {shape[1]}, {epochs}",
                f"{len({*words} & {*their_words}) / top:.0%}",
                f"`{name}`",
                f"{ours:.2f} s",
                variant,
                f"{theirs:.2f} s",
                f"{theirs / ours:.1f}",
                f"{(their_imports + theirs) / (imports + ours):.1f}",
            )


def main():
    childes = [obtain(name) for name in SOURCES if name.endswith(".conllu")]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        grimm = obtain("2591.txt")
        news = write(folder / "news.txt", map("".join, ctm.datasets.peoples_daily().sentences()))
        compare_readers(folder, grimm, childes, news)
        compare_maps(grimm, childes, news)
