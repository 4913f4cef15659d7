"""Many stretches of one text, cut and compared all at once, so that few must become strings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

_EIGHT = 8  # Bytes that are compared at a time, as one integer.
# Each keeps so many bytes, and sets the others to 255, which no UTF-8 has.
_FILLERS = ~np.array([256**length - 1 for length in range(_EIGHT + 1)], np.uint64)
_LONG = 3 * _EIGHT  # Longer spans seldom recur, and are not compared.


def runs(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Count on from each start: [5, 20] and [2, 3] give [5, 6, 20, 21, 22]."""
    return np.repeat(starts - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())


@dataclass(frozen=True)
class Spans:
    """The stretches from `starts` to `stops` in `data`, a text in UTF-8. None has a line end."""

    data: np.ndarray
    starts: np.ndarray
    stops: np.ndarray

    @classmethod
    def lines(cls, text: str) -> "Spans":
        """Find the lines of `text`, without the spaces around them. Only "\\n" ends a line."""
        lines = cls._as_they_stand(text)
        filled = lines[lines.lengths > 0]
        edges = filled.data[np.array([filled.starts, filled.stops - 1])]
        suspects = filled[((edges <= ord(" ")) | (edges > ord("~"))).any(axis=0)]
        if any(line != line.strip() for line in suspects.strings()):
            return cls._as_they_stand("\n".join(map(str.strip, text.split("\n"))))
        return lines

    @classmethod
    def _as_they_stand(cls, text: str) -> "Spans":
        # The padding lets eight bytes be read from anywhere in the text.
        data = np.frombuffer(text.encode(errors="surrogatepass") + bytes(_EIGHT), np.uint8)
        stops = np.flatnonzero(data == ord("\n"))
        return cls(data, np.append(0, stops + 1)[:-1], stops)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Spans":
        return Spans(self.data, self.starts[chosen], self.stops[chosen])

    @property
    def lengths(self) -> np.ndarray:
        """Their lengths in bytes."""
        return self.stops - self.starts

    def startswith(self, mark: str) -> np.ndarray:
        """Tell which begin with an ASCII character."""
        return (self.data[self.starts] == ord(mark)) & (self.lengths > 0)

    def split(self, mark: str, count: int) -> tuple[list["Spans"], np.ndarray]:
        """Cut each at its first marks into `count` parts, any that it lacks being empty.

        Also counts the marks in each.
        """
        places = np.append(np.flatnonzero(self.data == ord(mark)), len(self.data))
        first, starts, parts = places.searchsorted(self.starts), self.starts, []
        for number in range(count - 1):
            stops = np.minimum(places.take(first + number, mode="clip"), self.stops)
            parts.append(Spans(self.data, starts, stops))
            starts = np.minimum(stops + 1, self.stops)
        parts.append(Spans(self.data, starts, self.stops))
        return parts, places.searchsorted(self.stops) - first

    def strings(self) -> list[str]:
        """Give their texts."""
        sizes = self.lengths + 1  # With a line end after each, to split them at.
        joined = self.data[runs(self.starts, sizes)]
        joined[sizes.cumsum() - 1] = ord("\n")
        return joined.tobytes().decode(errors="surrogatepass").split("\n")[:-1]

    def map(self, function: Callable[[list[str]], ArrayLike]) -> np.ndarray:
        """Give what `function` makes of each text. It gets a list of them, with few repeats."""
        kinds, examples = self._kinds()
        return np.asarray(function(self[examples].strings()))[kinds]

    def _kinds(self) -> tuple[np.ndarray, np.ndarray]:
        """Number the spans so that only equal ones share a number, and find one of each number."""
        lengths, kinds = self.lengths, self._numbered_by_eight(0)
        for done in range(_EIGHT, _LONG, _EIGHT):  # Part each kind by its next eight bytes.
            if len(longer := np.flatnonzero(lengths > done)):
                unused = kinds.max() + 1
                pairs = self[longer]._numbered_by_eight(done) * unused + kinds[longer]
                kinds[longer] = unused + pd.factorize(pairs)[0]
        longest = np.flatnonzero(lengths > _LONG)
        kinds[longest] = kinds.max(initial=0) + 1 + np.arange(len(longest))
        examples = np.full(kinds.max(initial=0) + 1, -1)
        examples[kinds] = np.arange(len(self))
        return (np.cumsum(examples >= 0) - 1)[kinds], examples[examples >= 0]

    def _numbered_by_eight(self, offset: int) -> np.ndarray:
        """Number the spans by the eight bytes that they have from `offset` on."""
        eights = np.ndarray(len(self.data) - _EIGHT + 1, "<u8", self.data, strides=1)
        filler = _FILLERS.take(self.lengths - offset, mode="clip")
        return pd.factorize(eights[self.starts + offset] | filler)[0]
