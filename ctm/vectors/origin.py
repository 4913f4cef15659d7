"""What vectors know of their making: the method, the text, and the space that they lie in."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any, ClassVar

import numpy as np

from ctm._util import Settings
from ctm.corpus import TextOrigin
from ctm.vectors.indexing import NeighborCounts


@dataclass(frozen=True)
class Method(Settings):
    """The arguments that every way of making vectors has."""

    FUNCTION: ClassVar[str]
    USUAL: ClassVar = {"punctuation": False, "normalize": True}

    min_count: int
    max_words: int | None
    punctuation: bool | None  # Counts made by hand do not say.

    def parameters(self) -> dict[str, Any]:
        """Give the function's name and all its arguments."""
        return {"method": self.FUNCTION, **asdict(self)}


@dataclass(frozen=True)
class Context(Method):
    """The arguments of `context_vectors`."""

    FUNCTION = "context_vectors"

    dims: int | Mapping[int, int]
    window: int | None
    epsilon: float | None
    codes: str
    normalize: bool
    seed: int


@dataclass(frozen=True)
class Hal(Method):
    """The arguments of `hal_vectors`."""

    FUNCTION = "hal_vectors"

    dims: int | None
    window: int
    normalize: bool


@dataclass(frozen=True)
class Spectral(Method):
    """The arguments of `spectral_vectors`."""

    FUNCTION = "spectral_vectors"
    USUAL: ClassVar = {"punctuation": True, "spelling": False}

    dims: int
    window: int
    second_order: bool
    sharpen: bool
    seed: int
    spelling: bool = False


@dataclass(frozen=True)
class VectorOrigin:
    """How some vectors came about. Those of another tool have only the defaults."""

    method: Method | None = None
    text: TextOrigin | None = None
    space: str | None = None  # Equal just where vectors can be compared; "" if a file has none.
    lexicon: int | None = None  # How many vectors were made, before any were picked from them.
    chosen: bool = False  # Whether words were picked by name, and not by frequency.
    contexts: int | None = None  # How many different neighbors were counted.
    edges: bool = False  # Whether the edge of a segment was one of them.

    @property
    def foreign(self) -> bool:
        """Whether the vectors are known to be from another tool."""
        return self.method is None and self.space is None

    @property
    def why_dropped(self) -> str:
        """What a word that got no vector lacks."""
        cut = isinstance(self.method, Hal) and self.method.dims is not None
        return "no counted neighbor" + " in the columns that were kept" * cut

    @classmethod
    def of(cls, method: Method, counts: NeighborCounts, space: str | None = None) -> "VectorOrigin":
        """Describe the vectors that `method` makes from `counts`."""
        chosen, contexts = counts.words != counts.contexts, len(counts.contexts)
        return cls(method, counts.text, space, None, chosen, contexts, counts.counting.edges)


def read_method(parameters: Mapping[str, Any]) -> Method | None:
    """Recognize the parameters of one of our methods."""
    arguments = dict(parameters)
    name = arguments.pop("method", None)
    return next((m.read(arguments) for m in (Context, Hal, Spectral) if name == m.FUNCTION), None)


def space_of(*makings: Any) -> str:
    """Name a space by all that decides what its dimensions mean: settings, and arrays."""
    digest = sha256()
    for part in makings:
        is_array = isinstance(part, np.ndarray)
        digest.update(np.ascontiguousarray(part).data if is_array else repr(part).encode())
    return digest.hexdigest()[:16]
