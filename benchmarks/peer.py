"""Runs in the peers' own environment: takes a pickled call on stdin, and pickles its result."""

import pickle
import re
import sys
from io import StringIO
from pathlib import Path
from time import perf_counter

import numpy as np


def fastersom(matrix, shape, epochs, radius, repeats):
    """Time training, after one short run to warm up."""
    from fastersom import SOM

    times = []
    for length in [1] + [epochs] * repeats:
        began = perf_counter()
        SOM(*shape, length, *radius, random_state=0, device="cpu").fit(matrix)
        times.append(perf_counter() - began)
    return min(times[1:])


def minisom(matrix, shape, epochs, radius):
    """Time one epoch on at most 1,000 words, and scale up: its cost is linear in both."""
    from minisom import MiniSom

    some, som = matrix[:1_000], MiniSom(*shape, matrix.shape[1], sigma=radius[0], random_seed=0)
    began = perf_counter()
    som.train_batch_offline(some, 1)
    return (perf_counter() - began) * epochs * len(matrix) / len(some)


def word2vec(sentences, words=(), **settings):
    """Time gensim from lists of tokens to vectors, and give those of `words`."""
    from gensim.models import Word2Vec

    # gensim ignores whatever follows the first 10,000 tokens of a sentence.
    pieces = [s[i : i + 1_000] for s in sentences for i in range(0, len(s), 1_000)]
    began = perf_counter()
    model = Word2Vec(pieces, **settings)
    return perf_counter() - began, np.array([model.wv.get_vector(w, norm=True) for w in words])


def plain_sentences(kind, files):
    """Read lists of tokens as a user of gensim would."""
    texts = [Path(file).read_text(encoding="utf-8") for file in files]
    if kind == "CoNLL-U":
        import conllu

        rows = (sentence for text in texts for sentence in conllu.parse_incr(StringIO(text)))
        return [[t["form"].lower() for t in row if isinstance(t["id"], int)] for row in rows]
    if kind == "raw Chinese":
        import jieba

        jieba.setLogLevel("ERROR")
        return [jieba.lcut(line) for text in texts for line in text.lower().split()]
    paragraphs = (paragraph for text in texts for paragraph in text.lower().split("\n\n"))
    return [re.findall(r"\w+(?:'\w+)*|\S", paragraph) for paragraph in paragraphs]


def their_map(kind, files, top, shape, epochs, radius, settings):
    """Give the seconds to import, those from files to a map, and the words on the map."""
    began = perf_counter()
    from fastersom import SOM
    from gensim.models import Word2Vec

    imported = perf_counter()
    vectors = Word2Vec(plain_sentences(kind, files), **settings).wv
    words = [word for word in vectors.index_to_key if any(map(str.isalnum, word))][:top]
    matrix = np.array([vectors.get_vector(word, norm=True) for word in words])
    SOM(*shape, epochs, *radius, random_state=0, device="cpu").fit(matrix)
    return imported - began, perf_counter() - imported, words


def our_map(method, files, top, shape, epochs, radius):
    """Give the seconds to import, those from files to a map, and the vectors' size and words."""
    began = perf_counter()
    import ctm

    imported = perf_counter()
    vectors = getattr(ctm, method)(ctm.read_corpus(files), min_count=3).top(top)
    ctm.train_map(vectors, shape, epochs=epochs, radius=radius, progress=False)
    return imported - began, perf_counter() - imported, vectors.matrix.shape[1], vectors.words


def bert(sentences):
    """Time multilingual BERT, and give its vectors."""
    from bert import vectors

    return vectors(sentences)


def our_occurrences(share):
    """Give the tokens, seconds and whole peak memory of a map of People's Daily times `share`."""
    import ctm

    corpus = ctm.datasets.peoples_daily()
    if share < 1:
        corpus = corpus.part(0, int(share * corpus.word_count))
    elif share > 1:
        segments = corpus.segments.iloc[np.tile(corpus.segments.index, share)]
        corpus = ctm.Corpus(np.tile(corpus.codes, share), corpus.forms, segments)
    began = perf_counter()
    ctm.occurrence_map(corpus, spelling=True)
    return len(corpus.codes), perf_counter() - began, peak_memory()


def memory(library, path, shape, epochs):
    """Give how much a process's peak memory grows in training, in bytes."""
    module, matrix = __import__(library), np.load(path)
    if library == "ctm":
        matrix = matrix if matrix.flags.owndata else matrix.copy()
        matrix.flags.writeable = False
        vectors = module.WordVectors(map(str, range(len(matrix))), matrix)
    before = reset_peak_memory()
    if library == "ctm":
        module.train_map(vectors, shape, epochs=epochs, radius=(10, 1), progress=False)
    else:
        module.SOM(*shape, epochs, 10, 1, device="cpu").fit(matrix)
    return peak_memory() - before


def peak_memory():
    """Give this process's peak resident memory in bytes (Linux)."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def reset_peak_memory():
    """Start the peak afresh from the present level, and give that."""
    Path("/proc/self/clear_refs").write_text("5")
    return peak_memory()


if __name__ == "__main__":
    name, arguments, options = pickle.load(sys.stdin.buffer)
    pickle.dump(globals()[name](*arguments, **options), sys.stdout.buffer)
