"""One description of how a map is made, for the command, the explorers, captions and reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ctm._util import Report, as_typed, call, counted, one_of, whole_number, yes_or_no
from ctm.analysis import Accuracy, Trials
from ctm.corpus import Corpus, are_words
from ctm.som import Map, OccurrenceMap, Training, WordMap, train_map
from ctm.som.training import checked_radius, shape_for
from ctm.vectors import (
    Context,
    Hal,
    Method,
    NeighborCounts,
    Spectral,
    WordVectors,
    context_vectors,
    count_neighbors,
    hal_vectors,
    spectral_vectors,
)
from ctm.vectors.indexing import Counting

WORDS = 300  # On Zhao et al.'s map of Grimm.
RADIUS_SHARE = 25 / (50 + 60)  # Their first radius, by rows plus columns.

_LEXICON: dict[str, Any] = {"min_count": 3, "max_words": None, "punctuation": False}
_PAPERS = Context(
    **_LEXICON, dims=100, window=1, epsilon=None, codes="uniform", normalize=True, seed=0
)
_MARKED = _LEXICON | {"punctuation": True}
_QUINTUPLETS = {-2: 100, -1: 200, 0: 50, 1: 200, 2: 100}
KINDS: dict[str, Method] = {
    "context": _PAPERS,
    "quintuplets": replace(_PAPERS, **_MARKED, dims=_QUINTUPLETS, window=None, codes="gaussian"),
    "hal": Hal(**_LEXICON, dims=200, window=10, normalize=True),
    "spectral": Spectral(**_MARKED, dims=80, window=2, second_order=True, sharpen=True, seed=0),
}

Result = WordVectors | WordMap | Accuracy


@dataclass(frozen=True)
class Recipe:
    """How vectors are made, how many words are kept, and how their map is trained.

    A part is None where it was not done, or was done by another tool.
    """

    method: Method | None
    words: int
    training: Training | None

    @classmethod
    def of(cls, result: Result) -> "Recipe":
        """Read off the recipe that some vectors, a map or its score came from."""
        training = None if isinstance(result, WordVectors) else result.training
        return cls(result.origin.method, len(result.words), training)

    def run(
        self,
        source: Corpus | WordVectors,
        earlier: "Run | None" = None,
        progress: bool | Report = True,
        starting: Callable[[str], None] = lambda stage: None,
    ) -> "Run":
        """Make the map, repeating only what differs from an `earlier` run on the same source."""
        method, training = self.method, self.training
        assert training, "Only a whole recipe, as from plan, can be run."
        if isinstance(source, WordVectors):
            counts, vectors = None, source
        elif earlier and earlier.recipe.method == method:
            counts, vectors = earlier.counts, earlier.vectors
        else:
            assert method
            starting("Vectors")
            counts, vectors = _vectors(method, source, earlier.counts if earlier else None)
        starting("Training")
        som = train_map(vectors.top(self.words), **training.arguments(), progress=progress)
        return Run(self, counts, vectors, som)

    def describe(self, seeds: bool = True) -> str:
        """Give the settings in a line; without the `seeds`, for what several trials share."""

        def shown(settings: Method | Training, *said: str) -> dict[str, Any]:
            hidden = said if seeds else (*said, "seed")
            return {k: value for k, value in settings.arguments().items() if k not in hidden}

        text = call(self.method.FUNCTION, **shown(self.method)) if self.method else "given vectors"
        if training := self.training:
            text += "; {} × {} {} map, ".format(*training.shape, training.lattice)
            text += as_typed(shown(training, "shape", "lattice"))
        return text


@dataclass(frozen=True)
class Run:
    """What a recipe gave at each stage."""

    recipe: Recipe
    counts: NeighborCounts | None
    vectors: WordVectors
    som: WordMap


def plan(
    source: Corpus | WordVectors,
    vectors: str = "context",
    *,
    spelling: bool = False,
    min_count: int = 3,
    words: int | None = None,
    shape: tuple[int, int] | None = None,
    epochs: int = 200,
    radius: float | tuple[float, float] | None = None,
    lattice: str = "rectangular",
    seed: int = 0,
) -> Recipe:
    """Complete some settings to a recipe. On Grimm, the defaults give Zhao et al.'s map.

    Ready vectors need no method, so `vectors`, `spelling` and `min_count` do not bear on them.
    """
    min_count = whole_number("min_count", min_count)
    epochs, seed = whole_number("epochs", epochs, 0), whole_number("seed", seed, 0)
    method = None
    if isinstance(source, WordVectors):
        kept = len(source)
    else:
        method = replace(KINDS[one_of("vectors", vectors, KINDS)], min_count=min_count)
        if yes_or_no("spelling", spelling):
            if not isinstance(method, Spectral):
                raise ValueError(
                    "Only spectral vectors can use spelling. Choose those, or no spelling."
                )
            method = replace(method, spelling=True)
        marks_too = isinstance(method, Context) and bool(method.punctuation)
        kept = max(1, int((source.type_counts[source.is_word | marks_too] >= min_count).sum()))
    start, start_seed = "linear", 0
    if isinstance(method, Context | Spectral):
        method = replace(method, seed=seed)
    elif seed:  # HAL and ready vectors have nothing random in them, so the seed starts the map.
        start, start_seed = "random", seed
    words = min(WORDS, kept) if words is None else whole_number("words", words)
    shape = shape_for(min(words, kept), shape)
    if radius is None:
        radius = max(1, round(RADIUS_SHARE * sum(shape), 1)), 1
    rule = "gaussian", start, "batch", False, start_seed
    return Recipe(method, words, Training(shape, epochs, checked_radius(radius), lattice, *rule))


def describe(*results: Result | Trials | Map) -> str:
    """Say in a line how many words, and which settings, gave some vectors, maps or scores.

    Of several results or trials, each different recipe is given once, without its seeds.
    """
    runs = _runs(results)
    return " ".join(dict.fromkeys(_line(run, seeds=len(runs) == 1) for run in runs))


def _line(result: Result | OccurrenceMap, seeds: bool) -> str:
    if not isinstance(result, OccurrenceMap):
        return f"{_kept(result)}; {Recipe.of(result).describe(seeds)}."
    method = result.origin.method
    assert isinstance(method, Spectral)
    settings = {"spelling": method.spelling or None, "seed": method.seed if seeds else None}
    made = call("occurrence_map", repr(result.shape), **settings)
    return f"{counted(len(result.places), 'occurrence')} of words; {made}."


def provenance(*results: Result | Trials | Map) -> str:
    """Name the corpus of some results and describe them, for a caption."""
    corpora = dict.fromkeys(_text(run) for run in _runs(results))
    return f"{'; '.join(corpora)}. {describe(*results)}"


def tally(tokens: Sequence[str]) -> str:
    """Write "300 words", or "290 words and 10 punctuation marks"."""
    words = int(are_words(tokens).sum())
    marks = f" and {counted(len(tokens) - words, 'punctuation mark')}"
    return counted(words, "word") + marks * (words < len(tokens))


def _text(result: Result | OccurrenceMap) -> str:
    """Name the corpus, and any selection from it that its name does not spell out."""
    name, text = result.corpus, result.origin.text
    unsaid = [
        step
        for step in (text.selections if text else ())
        if step.startswith("kept only ")
        and f", {step.removeprefix('kept only ').removeprefix('the ')}" not in name
    ]
    return name + f" ({'; '.join(unsaid)})" * bool(unsaid)


def _kept(result: Result) -> str:
    """Count the words, and say how they were picked if others had a vector too."""
    words, lexicon = tally(result.words), result.origin.lexicon or 0
    if result.origin.chosen:
        return f"A selection of {words}"
    return f"Of {lexicon:,}, the commonest {words}" if len(result.words) < lexicon else words


def _runs(results: Sequence[Any]) -> list[Result | OccurrenceMap]:
    return [run for one in results for run in (one.runs if isinstance(one, Trials) else [one])]


def _vectors(
    method: Method, corpus: Corpus, counts: NeighborCounts | None
) -> tuple[NeighborCounts, WordVectors]:
    """Count, unless `counts` will do, and make vectors. Spectral ones also count for themselves."""
    window, punctuation = 1, False
    if isinstance(method, Context | Hal):
        by_offset = method.dims if isinstance(method.dims, dict) else {}
        window, punctuation = method.window or max(map(abs, by_offset)), bool(method.punctuation)
    needed = Counting(method.min_count, None, window, punctuation, edges=False)
    if counts is None or counts.counting != needed:
        counts = count_neighbors(corpus, **needed.arguments())
    if isinstance(method, Spectral):
        return counts, spectral_vectors(corpus, **method.arguments())
    make = hal_vectors if isinstance(method, Hal) else context_vectors
    return counts, make(counts, **method.arguments())
