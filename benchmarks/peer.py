"""Runs in the peers' own environment: takes a pickled call on stdin, and pickles its result."""

import pickle
import sys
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
