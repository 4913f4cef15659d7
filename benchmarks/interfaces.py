"""Every public function and command, and the forms' buttons, on a small and a large input."""

import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from common import best_time, header, row

import ctm
from ctm import plot

SHAPE = 40, 50


def command(*arguments):
    subprocess.run([sys.executable, "-m", "ctm", *arguments], capture_output=True, check=True)


def from_text(corpus, classes, vectors):
    """Name the calls that lead from files to vectors, and those that study a corpus."""
    halves = corpus.part(0, corpus.word_count // 2), corpus.part(corpus.word_count // 2)
    for name, part in [("text", corpus), ("first", halves[0]), ("second", halves[1])]:
        Path(f"{name}.txt").write_text("\n".join(map(" ".join, part.sentences())), encoding="utf-8")
    ctm.export(classes, "classes.csv")
    vectors.top(5_000).to_frame().iloc[:, :20].to_csv("features.csv")
    return {
        "read_corpus": lambda: ctm.read_corpus("text.txt"),
        "read_classes": lambda: ctm.read_classes("classes.csv"),
        "read_features (up to 5,000 words)": lambda: ctm.read_features("features.csv"),
        "classes_of": lambda: ctm.classes_of(vectors.words, classes),
        "concordance (commonest word)": lambda: corpus.concordance(vectors.words[0]),
        "shuffled": corpus.shuffled,
        "count_neighbors": lambda: ctm.count_neighbors(corpus),
        "word_codes": lambda: ctm.word_codes(vectors.words),
        "context_vectors": lambda: ctm.context_vectors(corpus),
        "hal_vectors": lambda: ctm.hal_vectors(corpus),
        "spectral_vectors": lambda: ctm.spectral_vectors(corpus),
        "spectral_vectors (spelling)": lambda: ctm.spectral_vectors(corpus, spelling=True),
        "most_similar": lambda: vectors.most_similar(vectors.words[0]),
        "explain": lambda: ctm.explain(corpus, vectors.words[::2]),
        "compare (two halves)": lambda: ctm.compare(*halves),
        "learning_curve": lambda: ctm.learning_curve(corpus, classes),
        "ctm map (whole command)": lambda: command("map", "text.txt"),
        "ctm compare (whole command)": lambda: command("compare", "first.txt", "second.txt"),
        "ctm lab --copy-only": lambda: command("lab", "--copy-only"),
        "explore_comparison": lambda: ctm.explore_comparison(*halves),
    }


def of_words(corpus, classes, vectors):
    """Name the calls that make, measure, draw or write a map of words."""
    som, half = ctm.train_map(vectors, SHAPE, epochs=20), vectors.words[::2]
    score, few = ctm.knn_accuracy(som, classes), vectors.top(300)
    small = [ctm.train_map(few, (20, 24), epochs=epochs) for epochs in range(5)]
    shuffled = ctm.context_vectors(corpus.shuffled(), min_count=1)
    return {
        "train_map (20 epochs)": lambda: ctm.train_map(vectors, SHAPE, epochs=20),
        "train_map (online, 300 words)": lambda: ctm.train_map(few, SHAPE, method="online"),
        "place": lambda: som.place(vectors),
        "hits": lambda: som.hits(som.words),
        "umatrix": som.umatrix,
        "knn_accuracy": lambda: ctm.knn_accuracy(som, classes),
        "clustering": lambda: ctm.clustering(som, half),
        "compactness": lambda: ctm.compactness(som, half),
        "decision_zones": lambda: ctm.decision_zones(som, classes),
        "clusters": lambda: ctm.clusters(som),
        "neighbor_stability": lambda: ctm.neighbor_stability([som, som]),
        "methods_paragraph": lambda: ctm.methods_paragraph(som, corpus, score),
        "plot.word_map": lambda: plot.word_map(som, classes),
        "plot.umatrix": lambda: plot.umatrix(som),
        "plot.hits": lambda: plot.hits(som, half, shade="both"),
        "plot.zones": lambda: plot.zones(som, classes),
        "plot.accuracy": lambda: plot.accuracy(score),
        "plot.frequency_curve": lambda: plot.frequency_curve(corpus, 3),
        "plot.replay (5 maps of 300 words)": lambda: plot.replay(small, classes),
        "plot.shifts": lambda: plot.shifts(som, vectors, shuffled, vectors.words[:10]),
        "plot.pca (up to 10,000 words)": lambda: plot.pca(vectors.top(10_000), classes),
        "plot.mds (up to 1,000 words)": lambda: plot.mds(vectors.top(1_000), classes),
        "plot.dendrogram (up to 500 words)": lambda: plot.dendrogram(vectors.top(500), classes),
        "plot.save (HTML)": lambda: plot.save(plot.word_map(som, classes), "map.html"),
        "plot.save (PNG)": lambda: plot.save(plot.word_map(som, classes), "map.png"),
        "explore": lambda: ctm.explore(corpus, classes),
        "explore_hits": lambda: ctm.explore_hits(som, classes),
        "save": lambda: ctm.save(som, "map.npz"),
        "load": lambda: ctm.load("map.npz"),
        "export (CSV)": lambda: ctm.export(vectors, "vectors.csv"),
        "export (word2vec)": lambda: ctm.export(vectors, "vectors.vec"),
        "export (SOM_PAK)": lambda: ctm.export(vectors, "vectors.dat"),
        "export (MATLAB)": lambda: ctm.export(vectors, "vectors.mat"),
        "read_vectors": lambda: ctm.read_vectors("vectors.vec"),
        "read_som_pak": lambda: ctm.read_som_pak("vectors.dat"),
    }


def of_occurrences(corpus, classes, vectors):
    som = ctm.occurrence_map(corpus)
    third = som.positions.index[::3]
    return {
        "occurrence_map": lambda: ctm.occurrence_map(corpus),
        "clustering (occurrences, same words)": lambda: ctm.clustering(som, third, same_words=True),
        "plot.hits (occurrences)": lambda: plot.hits(som, third, shade="both"),
        "plot.word_map (occurrences)": lambda: plot.word_map(som, classes),
        "explore_hits (occurrences)": lambda: ctm.explore_hits(som, classes),
    }


def in_the_form(corpus, classes, vectors):
    form = ctm.choose_texts()
    form.add("text.txt")
    study = ctm.map_texts(form)
    return {
        "form: Read again": form.reread,
        "form: Make the map": study.start.press,
        "form: Try 5 seeds": study.stability.press,
        "form: Save the results": study.results.press,
    }


def main():
    data, times = ctm.datasets, {}
    for corpus, classes, top in [
        (data.grimm(), data.english_classes(), 300),
        (data.peoples_daily(), data.chinese_classes(), 60_000),
    ]:
        vectors = ctm.context_vectors(corpus, min_count=1).top(top)
        with TemporaryDirectory() as folder, chdir(folder):
            for calls in (from_text, of_words, of_occurrences, in_the_form):
                for name, call in calls(corpus, classes, vectors).items():
                    times.setdefault(name, []).append(f"{best_time(call, 2)[0]:.2f}")
    header("Seconds per call", "Call", "Grimm, 300 words", "People's Daily, every word")
    for name, (small, large) in times.items():
        row(name, small, large)
