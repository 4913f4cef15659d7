"""What the benchmarks share: timing, calling a peer, and printing a table."""

import pickle
import subprocess
from pathlib import Path
from time import perf_counter

HERE = Path(__file__).resolve().parent
PEERS = HERE.parent / ".peers" / "bin" / "python"
QUINTUPLETS = {
    "min_count": 1,
    "dims": {-2: 100, -1: 200, 0: 50, 1: 200, 2: 100},
    "codes": "gaussian",
    "punctuation": True,
}
TUNED_WORD2VEC = {"sg": 0, "window": 1, "epochs": 20, "min_count": 3, "workers": 2}


def best_time(work, repeats=3):
    """Give the shortest of several runs in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        result = work()
        times.append(perf_counter() - began)
    return min(times), result


def peer(name, *arguments, python=PEERS, **options):
    """Call a function of peer.py in a process of its own."""
    call = pickle.dumps((name, arguments, options))
    return pickle.loads(subprocess.check_output([python, HERE / "peer.py"], input=call))


def header(title, *columns):
    """Begin a Markdown table."""
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    """Print a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
