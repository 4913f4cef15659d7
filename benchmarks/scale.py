"""Time and memory on large inputs. Writes up to 1.3 GB of made-up text to a temporary folder."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from common import header, peer, row
from peer import peak_memory

import ctm

TYPES = 500_000


def write_text(folder, millions):
    """Write words with Zipf's frequencies in random order, the worst case for distinct pairs.

    The text goes into `one.txt`, and again into `many/`, 100,000 words to a file.
    """
    rng = np.random.default_rng(0)
    letters = str.maketrans("0123456789", "aeioutnsrl")
    words = np.array([str(rank).translate(letters) for rank in range(TYPES)], dtype=object)
    shares = np.cumsum(1 / np.arange(1, TYPES + 1))
    (folder / "many").mkdir(parents=True)
    with (folder / "one.txt").open("w") as whole:
        for number in range(millions * 10):
            lines = words[np.searchsorted(shares, rng.random((5_000, 20)) * shares[-1])].tolist()
            text = "".join(" ".join(line) + ".\n" for line in lines)
            whole.write(text)
            (folder / "many" / f"{number}.txt").write_text(text)


def files_to_vectors(path, method):
    """Measure in a new process, so that the peak is this job's alone."""
    output = subprocess.check_output([sys.executable, __file__, path, method])
    return [float(number) for number in output.split()]


def main():
    columns = ["10 million words", "100 million words", "Ratio", "Peak memory"]
    header("From files to vectors", "Input", "Function", *columns)
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(millions)) for millions in (10, 100)]
        for folder in folders:
            write_text(folder, int(folder.name))
        for name, source, method in [
            ("one file", "one.txt", "context_vectors"),
            ("many files", "many", "context_vectors"),
            ("many files", "many", "spectral_vectors"),
        ]:
            (small, _), (large, peak) = (files_to_vectors(f / source, method) for f in folders)
            times = f"{small:.1f} s", f"{large:.1f} s", f"{large / small:.1f}"
            row(name, f"`{method}`", *times, f"{peak / 1e9:.2f} GB")

        header("Memory to train 200,000 × 200 on 40 × 50", "Inputs", "Ours adds", "fastersom adds")
        matrix = np.random.default_rng(0).standard_normal((200_000, 200), np.float32)
        np.save(path := Path(scratch, "vectors.npy"), matrix)
        ours = peer("memory", "ctm", path, (40, 50), 10, python=sys.executable)
        theirs = peer("memory", "fastersom", path, (40, 50), 10)
        row(*(f"{size / 1e6:.0f} MB" for size in (matrix.nbytes, ours, theirs)))


if __name__ == "__main__":
    began = perf_counter()
    getattr(ctm, sys.argv[2])(ctm.read_corpus(sys.argv[1]))
    print(perf_counter() - began, peak_memory())
