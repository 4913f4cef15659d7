"""Every public function and command, on a small and a large input."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from common import best_time, header, row

import ctm


def calls(corpus, classes, top, folder):
    """Name the calls to time. Each result is made ready for the calls that need it."""
    text, saved = folder / "text.txt", folder / "saved.npz"
    text.write_text("\n".join(map(" ".join, corpus.sentences())), encoding="utf-8")
    vectors = ctm.context_vectors(corpus, min_count=1).top(top)
    som = ctm.train_map(vectors, (40, 50), epochs=20, progress=False)
    word, plot, command = vectors.words[0], ctm.plot, [sys.executable, "-m", "ctm", "map"]
    return {
        "read_corpus": lambda: ctm.read_corpus(text),
        "concordance (commonest word)": lambda: corpus.concordance(word),
        "count_neighbors": lambda: ctm.count_neighbors(corpus),
        "context_vectors": lambda: ctm.context_vectors(corpus),
        "hal_vectors": lambda: ctm.hal_vectors(corpus),
        "spectral_vectors": lambda: ctm.spectral_vectors(corpus),
        "most_similar": lambda: vectors.most_similar(word),
        "train_map (20 epochs)": lambda: ctm.train_map(
            vectors, (40, 50), epochs=20, progress=False
        ),
        "place": lambda: som.place(vectors),
        "hits": lambda: som.hits(som.words),
        "umatrix": som.umatrix,
        "knn_accuracy": lambda: ctm.knn_accuracy(som, classes),
        "clustering": lambda: ctm.clustering(som, som.words[::2]),
        "explain": lambda: ctm.explain(corpus, som.words[::2]),
        "compactness": lambda: ctm.compactness(som, som.words[::2]),
        "decision_zones": lambda: ctm.decision_zones(som, classes),
        "clusters": lambda: ctm.clusters(som),
        "neighbor_stability": lambda: ctm.neighbor_stability([som, som]),
        "plot.word_map": lambda: plot.word_map(som, classes),
        "plot.hits": lambda: plot.hits(som),
        "plot.hits (shares)": lambda: plot.hits(som, som.words[::2], shade="share"),
        "plot.zones": lambda: plot.zones(som, classes),
        "plot.pca (up to 10,000 words)": lambda: plot.pca(vectors.top(10_000), classes),
        "plot.mds (up to 1,000 words)": lambda: plot.mds(vectors.top(1_000), classes),
        "plot.dendrogram (up to 500 words)": lambda: plot.dendrogram(vectors.top(500), classes),
        "plot.save (HTML)": lambda: plot.save(plot.word_map(som, classes), folder / "map.html"),
        "explore": lambda: ctm.explore(corpus, classes),
        "explore_hits": lambda: ctm.explore_hits(som, classes),
        "save": lambda: ctm.save(som, saved),
        "load": lambda: ctm.load(saved),
        "export (CSV)": lambda: ctm.export(vectors, folder / "vectors.csv"),
        "export (word2vec)": lambda: ctm.export(vectors, folder / "vectors.vec"),
        "export (MATLAB)": lambda: ctm.export(vectors, folder / "vectors.mat"),
        "ctm map (whole command)": lambda: subprocess.run(
            [*command, text, "--out", folder / "map.html"], capture_output=True, check=True
        ),
    }


def main():
    data, times = ctm.datasets, {}
    for corpus, classes, top in [
        (data.grimm(), data.english_classes(), 300),
        (data.peoples_daily(), data.chinese_classes(), 60_000),
    ]:
        with TemporaryDirectory() as folder:
            for name, call in calls(corpus, classes, top, Path(folder)).items():
                times.setdefault(name, []).append(f"{best_time(call, 2)[0]:.3f}")
    header("Seconds per call", "Call", "Grimm, 300 words", "People's Daily, every word")
    for name, (small, large) in times.items():
        row(name, small, large)
