"""Read a corpus from files or strings, in any format."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from ctm._util import (
    PathLike,
    as_list,
    call,
    counted,
    one_of,
    protect,
    reporting,
    some_names,
)
from ctm.corpus import Corpus, CorpusBuilder, TextOrigin, loaded_by, normalize
from ctm.readers.chat import read_chat
from ctm.readers.conllu import read_conllu
from ctm.readers.converting import as_text
from ctm.readers.documents import Document, TooLarge, existing, open_document
from ctm.readers.elements import read_xml
from ctm.readers.finding import Found, find_documents
from ctm.readers.metadata import add_metadata
from ctm.readers.plain import read_plain
from ctm.readers.reading import Options, Reading
from ctm.readers.recognizing import format_of
from ctm.readers.table import read_table
from ctm.readers.trees import read_trees
from ctm.readers.unspaced import UserWord
from ctm.readers.vertical import read_vertical

READERS: dict[str, Callable[[Document, Reading], str | None]] = {
    "text": read_plain,
    "segmented": read_plain,
    "tagged": read_plain,
    "conllu": read_conllu,
    "vertical": read_vertical,
    "trees": read_trees,
    "chat": read_chat,
    "xml": read_xml,
    "table": read_table,
}
BATCH_BYTES = 4_000_000  # An executor gets files in batches of at most about this size.

UserDict = PathLike | Iterable[str] | None


def read_corpus(
    path: PathLike | Iterable[PathLike],
    *,
    format: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    speakers: str | Iterable[str] | None = None,
    lowercase: bool = True,
    column: str | None = None,
    tags: bool = False,
    user_dict: UserDict = None,
    name: str | None = None,
    exclude: PathLike | Iterable[PathLike] = (),
    executor: Executor | None = None,
) -> Corpus:
    """Read a corpus from a file, a folder or a list of them.

    Parameters
    ----------
    path : path or list of paths
        Folders, .zip and .gz files are read with their sub-folders, in natural order, without
        hidden and empty files, README, LICENSE and this package's own results. A metadata.csv
        among them gives its columns to the files that it names.
    format : str, optional
        "text", "segmented", "tagged", "conllu", "vertical", "trees", "chat", "xml" or "table".
        Left out, it follows from each file's extension or content.
    encoding : str, optional
        Such as "utf-8" or "gb18030". Left out, it is detected for each file.
    language : str, optional
        "tr" (Turkish) and "az" (Azerbaijani) have their own rule for lower case. Any language but
        "fr", "it" and "ca" keeps a word such as d'Artagnan whole.
    speakers : list of str, optional
        Keep only these speakers of CHAT files, such as ["CHI"].
    lowercase : bool, default True
        Count "The" and "the" as one word.
    column : str, optional
        The heading of the text in a table. Needed if several columns could be it.
    tags : bool, default False
        Have jieba tag raw Chinese. Tags that a file has are always kept.
    user_dict : path or list of str, optional
        Words that jieba should keep whole: a line each, perhaps with a frequency and a tag.
    name : str, optional
        What results will call the corpus. Left out, it is the name of the file or folder.
    exclude : path or list of paths, optional
        Files in those folders that are not texts, such as a table of classes.
    executor : concurrent.futures.Executor, optional
        Reads several files at once, with the same result. Its workers must see the same files.

    Returns
    -------
    Corpus
        Its repr shows the format, the encoding and the first words: check them.
    """
    paths = [existing(each) for each in as_list(path)]
    options = Options(format, column, bool(tags), _user_words(user_dict), language)
    dictionary = _whole(existing(user_dict)) if isinstance(user_dict, str | os.PathLike) else None
    excluded = [_whole(existing(each)) for each in as_list(exclude)]
    label = name or some_names([Path(_whole(each)).name for each in paths])
    with find_documents(paths, encoding, [*excluded, *filter(None, [dictionary])]) as found:
        corpus = _read(found, options, label, lowercase, executor)

    entries = [" ".join(str(x) for x in entry if x is not None) for entry in options.user_words]
    given: dict[str, Any] = {"format": format, "encoding": encoding, "language": language}
    given |= {"column": column, "tags": bool(tags), "user_dict": dictionary or entries}
    given |= {"name": name, "exclude": excluded}
    named = {key: value for key, value in given.items() if value}
    named |= {} if lowercase else {"lowercase": False}
    where = _whole(paths[0]) if len(paths) == 1 else list(map(_whole, paths))
    loaded_by(corpus, call("ctm.read_corpus", repr(where), **named))
    return corpus if speakers is None else corpus.select(speakers=speakers, name=name)


def read_text(
    text: str | Iterable[str],
    *,
    format: str | None = None,
    name: str = "unnamed corpus",
    language: str | None = None,
    lowercase: bool = True,
    column: str | None = None,
    tags: bool = False,
    user_dict: UserDict = None,
) -> Corpus:
    """Read a corpus from a string, or from a list with a string per document.

    The documents are named "text 1", "text 2" and so on. The options are those of `read_corpus`.
    """
    texts = as_list(text)
    if not all(isinstance(each, str) for each in texts):
        raise ValueError("Expected a string or a list of strings. For files, use read_corpus.")
    documents = [Document(f"text {number}", each) for number, each in enumerate(texts, 1)]
    options = Options(format, column, bool(tags), _user_words(user_dict), language)
    return _read(Found(documents), options, name, lowercase)


def _read(
    found: Found,
    options: Options,
    name: str,
    lowercase: bool,
    executor: Executor | None = None,
) -> Corpus:
    if options.format is not None:
        one_of("format", options.format, READERS)
    if not isinstance(language := options.language, str | None):
        raise ValueError(f"language must be a code such as 'tr', not {language!r}.")
    unmatched = add_metadata(found)
    documents, total = found.documents, sum(document.size for document in found.documents)
    with reporting("Reading", unit="B") as report:
        if executor is None:
            builder, facts, faults = _read_batch(
                documents, options, lambda done: report(min(done, total), total)
            )
        else:
            builder, facts, faults, done = CorpusBuilder(), Counter(), [], 0
            batches = list(_batches(documents, min(BATCH_BYTES, total // 16)))
            parts = executor.map(partial(_read_batch, options=options), batches)
            for batch, (part, more, failed) in zip(batches, parts, strict=True):
                builder.merge(part)
                facts.update(more)
                faults += failed
                report(done := done + sum(document.size for document in batch), total)
    if faults := found.faults + faults:
        listed = "\n".join([f"{len(faults):,} files cannot be read.", *map(str, faults)])
        raise faults[0] if len(faults) == 1 else ValueError(listed)
    skipped = found.skipped + [fact for kind, fact in facts if kind == "skipped"]
    if not builder.codes and (skipped or found.files):
        only = f", only {some_names(skipped, 10)}" * bool(skipped)
        raise ValueError(f"{name}: the folder has no texts to read{only}. Put the texts in it.")
    kinds = ["format", "encoding", *(kind for kind, _ in facts)]
    source = {kind: ", ".join(fact for k, fact in facts if k == kind) or None for kind in kinds}
    omitted = [
        f"{what} ({counted(n, 'word')})" for (k, what), n in facts.items() if k == "left out"
    ]
    source["left out"] = "; ".join(omitted)
    source |= {"language": language, "case": None if lowercase else "kept"}
    source |= {"skipped": ", ".join(skipped), **unmatched}
    files = tuple(found.files)
    protect(files)
    origin = TextOrigin(segmenter=source.get("segmenter"), lowercased=bool(lowercase), files=files)
    spell = partial(normalize, lowercase=lowercase, language=language)
    corpus = Corpus(*builder.finish(spell), name, {k: v for k, v in source.items() if v}, origin)
    if options.tags and (corpus.tags is None or list(corpus.tags.categories) == ["m"]):
        raise ValueError(f"tags=True tags raw Chinese, and {name} has none. Leave tags out.")
    return corpus


def _read_batch(
    documents: list[Document], options: Options, progress: Callable[[int], None] | None = None
) -> tuple[CorpusBuilder, Counter[tuple[str, str]], list[Exception]]:
    """Read documents in turn. Tally the facts about how they were read, and collect the faults."""
    reading = Reading(options, progress)
    faults: list[Exception] = []
    for document in documents:
        try:
            _read_document(copy(document), reading)  # What the copy holds of the file goes with it.
        except TooLarge:
            raise
        except (ValueError, OSError) as fault:
            faults.append(fault.with_traceback(None))
        reading.finished += document.size
        reading.report(0)
    return reading.builder, reading.facts, faults


def _read_document(document: Document, reading: Reading) -> None:
    before = len(reading.builder.codes)
    reading.builder.facts = {**document.facts, "document": document.name}
    text, kind = as_text(document, reading)
    format = reading.options.format or format_of(text)
    layout = READERS[format](text, reading) or format
    reading.check_spelling(document)
    if len(reading.builder.codes) > before or isinstance(document.content, str):
        reading.facts["format", kind if kind and layout == "text" else layout] += 1
        if document.encoding:
            reading.facts["encoding", document.encoding] += 1
    elif document.optional:
        reading.facts["skipped", document.name] += 1
    else:
        raise document.fault("the file is empty of words. Put the text in it, or leave it out.")


def _whole(path: Path) -> str:
    """Give the whole path, under the name that the user knows even if that is a link's."""
    return os.path.abspath(path)  # noqa: PTH100


def _batches(documents: list[Document], size: int) -> Iterator[list[Document]]:
    batch, filled = [], 0
    for document in documents:
        batch.append(document)
        filled += document.size
        if filled >= size or document is documents[-1]:
            yield batch
            batch, filled = [], 0


def _user_words(user_dict: UserDict) -> tuple[UserWord, ...]:
    """Read jieba's dictionary format: a word, then perhaps a frequency, then perhaps a tag."""
    if isinstance(user_dict, str | os.PathLike):
        user_dict = open_document(user_dict).lines()
    entries = (re.match(r"\s*(\S+)\s*(\d+)?\s*([A-Za-z]+)?", line) for line in user_dict or ())
    return tuple(
        (normalize(entry[1], lowercase=False), int(entry[2]) if entry[2] else None, entry[3])
        for entry in entries
        if entry
    )
