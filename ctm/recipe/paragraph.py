"""The methods paragraph of a paper, written from what a map and its score record."""

from collections.abc import Mapping
from dataclasses import replace

from ctm._util import __version__, counted, data_table, expect, some_names
from ctm.analysis import Accuracy, Trials, knn_accuracy
from ctm.classes import OWN_TABLE, UNCLASSED, corrections_to, source_of
from ctm.corpus import Corpus
from ctm.recipe.recipe import Recipe, tally
from ctm.som import A_MAP, Map, OccurrenceMap, Training, WordMap
from ctm.som.training import LEARNING_RATE
from ctm.vectors import HANDMADE, Context, Hal, Spectral, VectorOrigin


def methods_paragraph(
    som: WordMap | OccurrenceMap,
    corpus: Corpus | None = None,
    accuracy: Accuracy | Trials | None = None,
) -> str:
    """Describe how a map was made, with its parameters and references, ready to paste.

    `accuracy` is a score to report: `knn_accuracy` of this map, or `knn_trials` with its settings.
    `corpus` is needed only where the map does not know it, as with another tool's vectors.
    """
    expect(som, Map, A_MAP)
    sentences = _text(som, corpus)
    if isinstance(som, WordMap):
        sentences += [*_lexicon(som), *_vectors(som), *_training(som)]
        sentences += [] if accuracy is None else _score(som, accuracy)
    elif accuracy is None:
        sentences += _occurrences(som)
    else:
        raise ValueError("This score is of a map of words, not of occurrences. Leave it out.")
    paragraph = " ".join(sentences)
    cited = data_table("references").items()
    return "\n\n".join([paragraph, *(work for mark, work in cited if mark in paragraph)])


def _text(som: WordMap | OccurrenceMap, corpus: Corpus | None) -> list[str]:
    name, text = som.corpus, som.origin.text
    if corpus is not None:
        if text and (text.words, text.selections) != (corpus.word_count, corpus.origin.selections):
            raise ValueError(f"This map was not made from {corpus.name}. Leave the corpus out.")
        name, text = name if som.origin.method else corpus.name, text or corpus.origin
    name = name.replace("unnamed corpus", "a corpus")
    size = f" ({counted(text.words, 'word')} of {counted(text.types, 'type')})" if text else ""
    sentences = [
        f"We analyzed {name}{size} with contextual-som {__version__}, which implements the "
        "contextual self-organizing map (Zhao, Li, & Kohonen, 2010)."
    ]
    if text and text.segmenter:
        sentences.append(f"Text without spaces was cut into words by {text.segmenter}.")
    if text and text.lowercased:
        sentences.append("Letters were put in lower case.")
    if text and text.selections:
        sentences.append(f"Before counting, we {', then '.join(text.selections)}.")
    return sentences


def _lexicon(som: WordMap) -> list[str]:
    method, dropped = som.origin.method, len(som.vectors.dropped)
    if method is None:
        return []
    most = f", up to the commonest {method.max_words:,}" if method.max_words else ""
    kept = f"with at least {counted(method.min_count, 'occurrence')}{most}"
    marks = " and punctuation marks" * bool(method.punctuation and not isinstance(method, Spectral))
    sentences = ["Punctuation was removed."] * (method.punctuation is False)
    sentences.append(f"The lexicon was the words{marks} {kept}.")
    if dropped:
        sentences.append(f"Of these, {dropped:,} had {som.origin.why_dropped} and got no vector.")
    return sentences


def _vectors(som: WordMap) -> list[str]:
    method, dims = som.origin.method, f"{som.vectors.matrix.shape[1]:,} dimensions"
    if isinstance(method, Spectral):
        return _spectral(method, som.origin, dims)
    if isinstance(method, Hal):
        cut = ", cut down to the columns that varied most" * bool(method.dims)
        how = (
            f"its neighbor counts within {counted(method.window, 'position')} on either side, "
            f"weighted by nearness{cut} (HAL; Burgess & Lund, 1997)"
        )
    elif isinstance(method, Context):
        how = _averaging(method)
    else:
        return [f"The vectors, of {dims}, were made by other means."]
    unit = ", scaled to unit length" * method.normalize
    edges = ["The edge of a segment counted as a punctuation mark."] * som.origin.edges
    return [f"Each word was given a vector of {dims}{unit}: {how}.", *edges]


def _averaging(method: Context) -> str:
    codes = f"Codes were random ({method.codes.replace('gauss', 'Gauss')}, seed {method.seed})"
    if method.codes == HANDMADE:
        codes = f"Codes were hand-made features, or random (seed {method.seed}) for words with none"
    own = method.epsilon
    if isinstance(method.dims, Mapping):
        parts = [f"{offset:+} ({d} dimensions)" for offset, d in method.dims.items() if offset]
        where = f"at each of the positions {', '.join(parts)}, weighted by width (Kohonen, 2010)"
        own = 1 if own is None and 0 in method.dims else own
    else:
        where = f"within {counted(method.window or 1, 'position')} on each side"
    middle = "" if own is None else f", joined to its own code with weight {own:g}"
    return f"the mean code of its neighbors {where}{middle}. {codes}"


def _spectral(method: Spectral, origin: VectorOrigin, dims: str) -> list[str]:
    among = f", among {origin.contexts:,} contexts" if origin.contexts else ""
    extras = ["punctuation marks"] * bool(method.punctuation) + ["segment edges"] * origin.edges
    included = f" ({' and '.join(extras)} included)" * bool(extras)
    return [
        f"Each word was given a unit vector of {dims} by the package's spectral method "
        f"(seed {method.seed}): a singular value decomposition of its damped neighbor counts "
        f"within {counted(method.window, 'position')} on either side{among}{included}.",
        "Second-order features, which describe the neighbors by their own vectors, were "
        + ("added." if method.second_order else "not added."),
        "The vectors were sharpened, by drawing each toward the common tokens most like it."
        if method.sharpen
        else "The vectors were not sharpened.",
        "Spelling was used, so the vectors do not rest on context alone: each was blended, the "
        "more the rarer its word, with a ridge regression's prediction from the word's beginning, "
        "ending, length, digits and any capital, and from the affixes that relate it to other "
        "words of the corpus."
        if method.spelling
        else "Spelling was not used.",
    ]


def _training(som: WordMap) -> list[str]:
    origin, training = som.origin, som.training
    words = f"The {tally(som.words)}"
    if origin.chosen:
        words += " that we chose"
    elif origin.lexicon and len(som.words) < origin.lexicon:
        words = f"Of the {origin.lexicon:,} with a vector, the commonest {tally(som.words)}"
    grid = "{} × {}".format(*som.shape)
    laid_out = f"{words} were laid out on a self-organizing map (Kohonen, 2001) of {grid} nodes"
    laid_out += f" in a {som.lattice.kind} lattice"
    if training is None:
        return [f"{laid_out}, which was trained by other means."]
    sentences, last = [f"{laid_out}, {_trained(training)}."], training.radius[1]
    if som.outcome:
        sentences.append(f"Training then went on at radius {last:g}, and {som.outcome}.")
    if training.match == "dot":
        sentences.append("Words were placed by dot product with the unit models (Kohonen, 2010).")
    errors = f"{som.quantization_error:.3g} and the topographic error {som.topographic_error:.3f}"
    return [*sentences, f"The quantization error was {errors}."]


def _trained(training: Training) -> str:
    first, last = training.radius
    moved = training.epochs > 1 and first != last
    start = f"a {training.init}" + " start" * (training.init in ("linear", "random"))
    return (
        f"trained from {start} by the {training.method} rule"
        + f" (seed {training.seed})" * training.seeded
        + f" for {counted(training.epochs, 'epoch')}, with"
        + f" a learning rate falling from {LEARNING_RATE} and" * (training.method == "online")
        + f" a {training.neighborhood.replace('gauss', 'Gauss')} neighborhood"
        + (f" whose radius went from {first:g} to {last:g}" if moved else f" of radius {first:g}")
    )


def _occurrences(som: OccurrenceMap) -> list[str]:
    method, made = som.origin.method, som.parameters
    assert isinstance(method, Spectral)
    weights = ", ".join(f"{weight:g} at {d:+}" for d, (_, weight) in made["window"].items())
    return [
        *_spectral(method, som.origin, f"{method.dims} dimensions"),
        "Each occurrence of a word was described by its word's vector, drawn (the more, the "
        "commoner the word) toward common words that resemble it and fit the context. This was "
        "joined to the vectors of the tokens around it in its segment, punctuation included, with "
        f"weights {weights}, all on their leading principal axes.",
        "A self-organizing map (Kohonen, 2001) of {} × {} nodes was ".format(*som.shape)
        + f"{_trained(Training(**made['training']))}, on a random sample of {made['sample']:,} "
        f"occurrences. All {len(som.places):,} were then placed on their nearest nodes. No tag or "
        "role was used.",
    ]


def _score(som: WordMap, accuracy: Accuracy | Trials) -> list[str]:
    expect(accuracy, Accuracy | Trials, "a score from ctm.knn_accuracy or ctm.knn_trials")
    runs = accuracy.runs if isinstance(accuracy, Trials) else (accuracy,)
    first = runs[0]
    if isinstance(accuracy, Trials):
        fits = all(run.words == som.words and _shared(run) == _shared(som) for run in runs)
        result = f"{accuracy.mean:.1%}" + f" ± {accuracy.std:.1%}" * (len(runs) > 1)
        how = f"{'mean ± SD of ' * (len(runs) > 1)}{counted(len(runs), 'trial')}{_varied(runs)}; "
    else:
        fits = first.words == som.words and first.votes.equals(
            knn_accuracy(som, first.classes, first.k).votes
        )
        result, how = f"{accuracy.overall:.1%}", ""
    if not fits:
        raise ValueError(
            "This score is of another map. Score this one, or trials with its settings."
        )

    source = source_of(first.classes)
    classes = f"Word classes came from {source.description if source else OWN_TABLE}"
    if corrections := corrections_to(first.classes, first.words):
        changes = [f"‘{word}’ to {name or UNCLASSED}" for word, name in corrections.items()]
        classes += f", and we corrected or changed {len(changes):,} ({some_names(changes, 10)})"
    if source and source.drawn:
        classes += (
            f". We drew some on the map ({some_names(source.drawn)}), so the score is circular"
        )
    unscored = f" Those with none ({first.unscored:,}) did not vote." * bool(first.unscored)
    return [
        f"{classes}.",
        f"In a leave-one-out {first.k}-nearest-neighbor vote on the map, {result} of the "
        f"{tally(first.votes.index.tolist())} with a class were classified correctly "
        f"({how}majority baseline {accuracy.baseline:.1%}).{unscored}",
    ]


def _shared(result: WordMap | Accuracy) -> tuple[str, str]:
    """Give what trials must have in common: all but their seeds and their start."""
    recipe = Recipe.of(result)
    training = recipe.training and replace(recipe.training, init="linear")
    return result.corpus, replace(recipe, training=training).describe(seeds=False)


def _varied(runs: tuple[Accuracy, ...]) -> str:
    """Say what the seed of a trial changed, as far as the maps record it."""
    trainings = [run.training for run in runs if run.training]
    varied = ["the vectors"] * any(run.origin.method != runs[0].origin.method for run in runs)
    varied += ["the training"] * (len({each.seed for each in trainings if each.seeded}) > 1)
    starts = " or ".join(dict.fromkeys(each.init for each in trainings))
    seeds = f" with different seeds for {' and '.join(varied)}" * bool(varied)
    return seeds + f"; start: {starts}" * bool(starts)
