"""Our vectors against word2vec: how well they map, and how fast they are made."""

import numpy as np
from common import HERE, TUNED_WORD2VEC, best_time, header, peer, row

import ctm

SEEDS = range(5)
SAMPLES = HERE.parents[1] / "shared" / "samples"  # Third-party files, where they are at hand.


def tasks():
    """Yield each corpus with its classes, threshold, number of words, map and epochs."""
    data = ctm.datasets
    yield data.grimm(), data.english_classes(), 3, 300, (50, 60), 200
    yield data.bnu(), data.chinese_classes(), 6, 500, (50, 60), 200
    yield data.peoples_daily(), data.chinese_classes(), 50, 10_000, (30, 50), 400


def accuracies(corpus, classes, min_count, top, shape, epochs):
    """Give the mean 5-NN accuracy of the papers' method, word2vec and ours."""
    words, sentences = ctm.context_vectors(corpus, min_count).top(top).words, [*corpus.sentences()]

    def word2vec(seed):
        return ctm.WordVectors(
            words, peer("word2vec", sentences, words, seed=seed, **TUNED_WORD2VEC)[1]
        )

    def score(vectors):
        som = ctm.train_map(vectors.top(top), shape, epochs=epochs, radius=(25, 1), progress=False)
        return ctm.knn_accuracy(som, classes).overall

    methods = [
        lambda seed: ctm.context_vectors(corpus, min_count, seed=seed),
        word2vec,
        lambda seed: ctm.spectral_vectors(corpus, min_count, seed=seed),
    ]
    return np.array([np.mean([score(make(seed)) for seed in SEEDS]) for make in methods])


def main():
    columns = ["Papers' method", "word2vec, tuned", "Spectral", "Error cut", "Points over word2vec"]
    header("5-NN accuracy on the map, mean of five seeds", "Corpus", *columns)

    def report(name, scores):
        papers, tuned, ours = scores
        cut, lead = 1 - (1 - ours) / (1 - papers), 100 * (ours - tuned)
        row(name, *(f"{score:.1%}" for score in scores), f"{cut:.0%}", f"{lead:.1f}")
        return scores

    report("Mean", np.mean([report(task[0].name, accuracies(*task)) for task in tasks()], axis=0))

    if SAMPLES.is_dir():
        header("The same on smaller corpora, by their own tags (top 300)", "Corpus", *columns)
        for path in [
            *sorted(SAMPLES.glob("*.conllu")),
            SAMPLES / "LCMC_A.xml",
            SAMPLES / "eve.cha",
        ]:
            corpus = ctm.read_corpus(path)
            report(corpus.name, accuracies(corpus, ctm.tag_classes(corpus), 3, 300, (50, 60), 200))

    header(
        "From a loaded People's Daily to vectors", "Function", "Time", "Peer", "Its time", "Ratio"
    )
    news = ctm.datasets.peoples_daily()
    for make, name, settings in [
        (ctm.context_vectors, "word2vec, defaults", {}),
        (ctm.spectral_vectors, "word2vec, tuned", TUNED_WORD2VEC),
    ]:
        ours = best_time(lambda make=make: make(news))[0]
        theirs = min(peer("word2vec", [*news.sentences()], **settings)[0] for _ in range(2))
        row(f"`{make.__name__}`", f"{ours:.2f} s", name, f"{theirs:.2f} s", f"{theirs / ours:.1f}")
