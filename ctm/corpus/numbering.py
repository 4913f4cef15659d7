"""Dictionaries that give codes, packed in bytes so that a run of them joins at once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import chain, count
from struct import Struct
from typing import Any

import numpy as np


class _Codes(dict[Any, bytes]):
    def packed(self, keys: Iterable[Hashable]) -> bytes:
        """Give the codes of `keys`, end to end."""
        return b"".join(map(self.__getitem__, keys))


class Numbering(defaultdict[Any, bytes], _Codes):
    """Gives each new key the next code, packed in four bytes. None is missing, and gets -1."""

    def __init__(self, keys: Iterable[Hashable] = ()) -> None:
        super().__init__(map(Struct("i").pack, count(-1)).__next__)
        self.packed(chain([None], keys))

    def __reduce__(self) -> tuple[type, tuple[list]]:
        return Numbering, (self.known(),)

    def known(self) -> list[Any]:
        """List the keys in the order of their codes."""
        return list(self)[1:]

    def of(self, keys: Iterable[Hashable]) -> np.ndarray:
        """Give the codes of `keys`."""
        return np.frombuffer(self.packed(keys), np.int32)


class Memory(_Codes):
    """The codes of each short piece of a file, so that a distinct one is coded only once."""

    def __init__(self, code: Callable[[Any], bytes]) -> None:
        self.code = code

    def __reduce__(self) -> tuple[type, tuple]:
        return Memory, (self.code,)  # It goes to another process empty.

    def __missing__(self, piece: Any) -> bytes:
        codes = self.code(piece)
        if len(self) > 1_000_000:
            self.clear()
        if len(piece) < 40:
            self[piece] = codes
        return codes
