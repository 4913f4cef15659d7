"""Words and numbers as other tools' text files need them."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ctm._util.progress import reporting


def renamed(words: Sequence[str], forbidden: str | None = r"[\s\x00]") -> list[str]:
    """Write _ for what the pattern `forbidden` finds, and number any name that is then taken.

    A warning says what was renamed.
    """
    pattern = re.compile(forbidden or "(?!)")
    names, reserved, used, last = [], set(words), set(), Counter[str]()
    for word in words:
        name = stem = pattern.sub("_", word) or "_"
        while name in used or (name != word and name in reserved):
            last[stem] += 1
            name = f"{stem}_{last[stem] + 1}"
        used.add(name)
        names.append(name)
    if changes := [f"{a!r} to {b!r}" for a, b in zip(words, names, strict=True) if a != b]:
        warnings.warn(
            f"Renamed {len(changes):,} of the words, as each needs a name of its own that the "
            f"format allows: {', '.join(changes[:5])}{' …' * (len(changes) > 5)}",
            stacklevel=2,
        )
    return names


def number_lines(matrix: np.ndarray, separator: str) -> Iterator[str]:
    """Yield each row, with enough digits to be read back exactly."""
    line = separator.join(["%.9g" if matrix.dtype == np.float32 else "%r"] * matrix.shape[1])
    with reporting("Writing", unit="row") as report:
        for done, row in enumerate(matrix, 1):
            yield line % tuple(row.tolist())
            report(done, len(matrix))


def write_lines(path: Path, *groups: Iterable[str], encoding: str = "utf-8") -> None:
    """Write the lines of each group in turn, with the same line ends on every system."""
    with path.open("w", encoding=encoding, newline="") as file:
        for lines in groups:
            file.writelines(f"{line}\n" for line in lines)
