"""The methods paragraph of a paper, written from the parameters that a map carries."""

from collections.abc import Mapping
from typing import Any

from ctm._util import __version__
from ctm.analysis import Accuracy
from ctm.corpus import Corpus
from ctm.som import WordMap

ZHAO = (
    "Zhao, X., Li, P., & Kohonen, T. (2010). Contextual self-organizing map: Software for "
    "constructing semantic representations. Behavior Research Methods. "
    "doi:10.3758/s13428-010-0042-z"
)
KOHONEN = "Kohonen, T. (2001). Self-organizing maps (3rd ed.). Berlin: Springer."
REPORT = (
    "Kohonen, T. (2010). Contextually self-organized maps of Chinese words (Technical report). "
    "Espoo: Aalto University School of Science and Technology."
)
HAL = (
    "Burgess, C., & Lund, K. (1997). Modeling parsing constraints with high-dimensional context "
    "space. Language and Cognitive Processes, 12, 177–210."
)


def methods_paragraph(
    som: WordMap, corpus: Corpus | None = None, accuracy: Accuracy | None = None
) -> str:
    """Describe how a map was made, with its parameters and references, ready to paste.

    Parameters
    ----------
    som : WordMap
    corpus : Corpus, optional
        The map's corpus, to report its size.
    accuracy : result of `knn_accuracy`, optional
        A score to report.
    """
    vectors, training = som.vectors.parameters, som.parameters
    size = f" ({corpus.word_count:,} words, {len(corpus.frequencies):,} types)" if corpus else ""
    sentences = [
        f"We analyzed {som.corpus}{size} with contextual-som {__version__}, which implements "
        "the contextual self-organizing map (Zhao, Li, & Kohonen, 2010).",
        *_vector_sentences(vectors, som.vectors.matrix.shape[1]),
    ]
    if "epochs" in training:
        start = training["init"] + (f", seed {training['seed']}" * (training["init"] == "random"))
        sentences.append(
            f"The vectors of {len(som.words):,} words were laid out on a {som.shape[0]} × "
            f"{som.shape[1]} {som.lattice.kind} self-organizing map (Kohonen, 2001), trained by "
            f"the {training['method']} rule for {len(som.changes) or training['epochs']} epochs "
            f"(start: {start}) with a {training['neighborhood'].replace('gauss', 'Gauss')} "
            "neighborhood whose radius went from {:g} to {:g}.".format(*training["radius"])
        )
    sentences.append(
        f"The quantization error was {som.quantization_error:.3g} and the topographic error "
        f"{som.topographic_error:.3f}."
    )
    if accuracy:
        sentences.append(
            f"In a leave-one-out vote of the {accuracy.k} nearest words on the map, "
            f"{accuracy.overall:.1%} of the {len(accuracy.votes):,} words with a class were "
            f"classified correctly (majority baseline {accuracy.baseline:.1%})."
        )
    paragraph = " ".join(sentences)
    cited = {"Lund, 1997": HAL, "(Kohonen, 2001": KOHONEN, "(Kohonen, 2010": REPORT, "Zhao": ZHAO}
    return "\n\n".join([paragraph, *(work for mark, work in cited.items() if mark in paragraph)])


def _vector_sentences(p: Mapping[str, Any], dims: int) -> list[str]:
    if "method" not in p:
        return [f"Each word had a vector of {dims} dimensions."]
    most = f", up to the commonest {p['max_words']:,}" if p.get("max_words") else ""
    marks = "counted as contexts" if p.get("punctuation") else "removed"
    if p["method"] == "spectral_vectors":
        how = (
            f"the package's spectral method (seed {p['seed']}), which reduces the weighted counts "
            f"of its neighbors within {p['window']} positions by singular value decomposition"
        )
    elif p["method"] == "hal_vectors":
        how = f"distance-weighted counts in a window of {p['window']} (HAL; Burgess & Lund, 1997)"
    else:
        codes = p["codes"] if " " in p["codes"] else f"random {p['codes']} codes"
        where = f"within {p['window']} on either side"
        if isinstance(p["dims"], Mapping):
            where = f"with these widths by position: {p['dims']} (Kohonen, 2010)"
        own = "" if p["epsilon"] is None else f"; its own code had weight {p['epsilon']:g}"
        how = f"averaging the {codes} (seed {p['seed']}) of its neighbors {where}{own}"
    return [
        f"The lexicon was the words with at least {p['min_count']} occurrences{most}; "
        f"punctuation marks were {marks}.",
        f"Each word was given a vector of {dims} dimensions by {how}.",
    ]
