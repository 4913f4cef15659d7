"""The calls that make a map. The same list is run and is written out as code, so the two agree."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import ctm
from ctm._util.display import settings
from ctm._util.progress import Report

_QUINTUPLETS = {"dims": {-2: 100, -1: 200, 0: 50, 1: 200, 2: 100}, "codes": "gaussian"}

# By kind of vectors: its name, how neighbors are counted, the function, and its fixed arguments.
KINDS: dict[str, tuple[str, dict[str, Any], str, dict[str, Any]]] = {
    "context": ("context (Zhao et al.)", {}, "context_vectors", {}),
    "quintuplets": (
        "quintuplets (Kohonen)",
        {"window": 2, "punctuation": True},
        "context_vectors",
        _QUINTUPLETS,
    ),
    "hal": ("HAL", {"window": 10}, "hal_vectors", {}),
    "spectral": ("spectral", {}, "spectral_vectors", {}),
}


@dataclass(frozen=True)
class Step:
    """``result = ctm.function(source, **arguments)``, or with no function, ``source.top(n)``."""

    result: str
    function: str | None
    source: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def run(self, known: dict[str, Any], **extra: Any) -> Any:
        """Make the result, given the earlier ones by name."""
        if self.function is None:
            return known[self.source].top(**self.arguments)
        return getattr(ctm, self.function)(known[self.source], **self.arguments, **extra)

    def __str__(self) -> str:
        if self.function is None:
            return f"{self.result} = {self.source}.top({self.arguments['n']})"
        return f"{self.result} = ctm.{self.function}({self.source}, {settings(self.arguments)})"


def recipe(kind: str, min_count: int, seed: int, words: int, **training: Any) -> list[Step]:
    """List the steps from `corpus` to `som`."""
    _, counting, function, arguments = KINDS[kind]
    threshold = {"min_count": min_count}
    seeding = {} if kind == "hal" else {"seed": seed}
    if kind == "hal" and seed:  # HAL has nothing random in it, so the seed starts the map.
        training |= {"init": "random", "seed": seed}
    source = "corpus" if kind == "spectral" else "counts"  # Spectral counts in its own way.
    return [
        Step("counts", "count_neighbors", "corpus", threshold | counting),
        Step("vectors", function, source, threshold | arguments | seeding),
        Step("commonest", None, "vectors", {"n": words}),
        Step("som", "train_map", "commonest", training),
    ]


class Pipeline:
    """Runs recipes on a corpus, keeping the results of the steps that have not changed."""

    def __init__(self, corpus: ctm.Corpus) -> None:
        self._corpus = corpus
        self._done: list[tuple[Step, Any]] = []

    def run(
        self, steps: list[Step], starting: Callable[[Step], None], progress: Report | bool
    ) -> dict[str, Any]:
        """Give each step's result by name. `starting` hears of every step that has to be run."""
        known: dict[str, Any] = {"corpus": self._corpus}
        for i, step in enumerate(steps):
            if i == len(self._done) or self._done[i][0] != step:
                starting(step)
                extra = {"progress": progress} if step.result == "som" else {}
                self._done[i:] = [(step, step.run(known, **extra))]
            known[step.result] = self._done[i][1]
        return known
