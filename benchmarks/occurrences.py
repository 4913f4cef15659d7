"""What spelling adds to a map of words, and a map of occurrences between Kohonen's and BERT's."""

import sys

import nbformat
import numpy as np
import pandas as pd
from common import HERE, QUINTUPLETS, best_time, header, peer, row

import ctm
from ctm._util import unit_rows

SHARED = HERE.parents[1] / "shared"  # Third-party files, where they are at hand.
CHINESE = SHARED / "samples" / "zh_gsdsimp-ud-dev.conllu"
TUNED = [SHARED / "treebanks" / f"{language}.conllu.gz" for language in ("english", "turkish")]
CHECKED = [SHARED / "samples" / "hi_pud-ud-test.conllu", CHINESE]
SHAPE, SEEDS, TOKENS = (30, 40), range(3), 30_000
LABELS = "tag", "role"
MEANS = {"Mean of the first two": slice(2), "Mean of all": slice(None)}


def word_accuracies(corpus):
    """Give the 5-NN accuracy of the papers' method, spectral vectors, and those with spelling."""
    classes = ctm.tag_classes(corpus)
    methods = [
        lambda seed: ctm.context_vectors(corpus, 3, seed=seed),
        lambda seed: ctm.spectral_vectors(corpus, 3, seed=seed),
        lambda seed: ctm.spectral_vectors(corpus, 3, spelling=True, seed=seed),
    ]

    def score(vectors):
        return ctm.knn_accuracy(ctm.train_map(vectors, SHAPE, progress=False), classes).overall

    return [np.mean([score(make(seed)) for seed in SEEDS]) for make in methods]


def sample(corpus):
    """Tabulate the tokens of every k-th sentence. Alternate ones of those name the nodes."""
    step = max(1, round(len(corpus.codes) / TOKENS))
    sentence = np.repeat(corpus.segments.index, corpus.segments["length"])
    tokens = corpus.annotations.assign(word=corpus.tokens).astype(object)
    tokens["written"] = corpus.forms["written"].to_numpy(object)[corpus.codes]
    tokens["scored"] = corpus.is_word[corpus.type_codes()] & (tokens["tag"] != "PUNCT")
    return tokens.assign(sentence=sentence // step)[sentence % step == 0]


def accuracies(tokens, nodes):
    """Score the tags and the roles. A node that got no name has the commonest of all."""
    teaches, scores = (tokens["sentence"] % 2 == 0).to_numpy(), []
    for label in LABELS:
        labels = tokens[label].to_numpy()
        table = pd.crosstab(nodes[teaches], labels[teaches])
        names = table[table.sum().sort_values(ascending=False).index].idxmax(axis=1)
        guesses = names.reindex(nodes[~teaches]).fillna(table.sum().idxmax())
        scores.append(np.mean(guesses.to_numpy() == labels[~teaches]))
    return np.array(scores)


def occurrence_accuracies(corpus):
    """Score two baselines and three maps, and give our tokens a second and BERT's."""
    tokens = sample(corpus)
    words = tokens[tokens["scored"]]
    his = ctm.train_map(ctm.context_vectors(corpus, **QUINTUPLETS), SHAPE, epochs=20)
    seconds, som = best_time(lambda: ctm.occurrence_map(corpus, SHAPE, spelling=True), 2)
    maps = [som, *(ctm.occurrence_map(corpus, SHAPE, spelling=True, seed=s) for s in SEEDS[1:])]
    ours = np.mean([accuracies(words, each.winners[each.rows(words.index)]) for each in maps], 0)

    sentences = tokens["written"].fillna(tokens["word"]).groupby(tokens["sentence"]).agg(list)
    their_seconds, layers = peer("bert", sentences.tolist())
    theirs = []
    for layer in layers[:, tokens["scored"]]:  # BERT's map is trained just as ours is.
        vectors = ctm.WordVectors(map(str, words.index), unit_rows(layer - layer.mean(axis=0)))
        nodes = ctm.train_map(vectors, **som.parameters["training"]).winners
        theirs.append(accuracies(words, nodes))
    none = accuracies(words, np.zeros(len(words), int))
    alone = accuracies(words, words["word"].to_numpy())
    his_nodes = pd.Series(his.winners, his.words).reindex(words["word"], fill_value=-1)
    his = accuracies(words, his_nodes.to_numpy())
    scores = none, alone, his, ours, np.max(theirs, axis=0)
    return np.array(scores), len(corpus.codes) / seconds, len(tokens) / their_seconds


def adjective_rule():
    """Run notebook 09's rule for the roles of adjectives on a treebank that has real ones."""
    cells = nbformat.read(HERE.parent / "notebooks" / "09_roles.ipynb", 4).cells
    names = {"ctm": ctm, "pd": pd}
    exec(next(cell.source for cell in cells if "def roles_by_rule" in cell.source), names)
    corpus = ctm.read_corpus(CHINESE)
    tokens = corpus.annotations.assign(word=corpus.tokens)
    by_rule = names["roles_by_rule"](tokens)
    relations = {
        "attribute": ["amod", "acl", "nmod"],
        "predicate": ["root", "ccomp", "xcomp", "advcl", "parataxis", "csubj"],
        "adverbial": ["advmod"],
    }
    header("Notebook 09's rule on a Chinese treebank", "Role", "Relations", "Found", "Right")
    for role, fitting in relations.items():
        real = tokens["role"][by_rule.index[by_rule == role]]
        row(role, ", ".join(fitting), len(real), real.isin(fitting).sum())


def main():
    if not all(path.exists() for path in TUNED + CHECKED):
        print("\nThe treebanks are not in ../shared, so spelling and occurrences are left out.")
        return
    corpora = {path.name.split(".")[0]: ctm.read_corpus(path) for path in TUNED + CHECKED}

    title = "Spelling: 5-NN accuracy over all words with three or more occurrences"
    header(title, "Treebank", "Papers' method", "Spectral", "With spelling", "Error cut")
    cuts = []
    for name, corpus in corpora.items():
        papers, _, spelled = scores = word_accuracies(corpus)
        cuts.append((spelled - papers) / (1 - papers))
        row(name, *map("{:.1%}".format, scores), f"{cuts[-1]:.0%}")
    for name, part in MEANS.items():
        row(name, "", "", "", f"{np.mean(cuts[part]):.0%}")

    columns = ["No clue", "The word", "Kohonen's map", "Ours", "BERT", "Gap closed"]
    header("Occurrences: labels told by the node", "Treebank", "Label", *columns, "× BERT's speed")
    closed = []
    for name, corpus in corpora.items():
        scores, our_rate, their_rate = occurrence_accuracies(corpus)
        his, ours, bert = scores[2:]
        closed.append((ours - his) / (bert - his))
        for label, each, gap in zip(LABELS, scores.T, closed[-1], strict=True):
            row(
                name,
                label,
                *map("{:.1%}".format, each),
                f"{gap:.0%}",
                f"{our_rate / their_rate:.0f}",
            )
    for name, part in MEANS.items():
        for label, gap in zip(LABELS, np.mean(closed[part], axis=0), strict=True):
            row(name, label, *[""] * 5, f"{gap:.0%}", "")
    adjective_rule()

    header("occurrence_map with spelling, on People's Daily", "Tokens", "Time", "Peak memory")
    for share in (0.25, 1, 4):
        tokens, seconds, peak = peer("our_occurrences", share, python=sys.executable)
        row(f"{tokens:,}", f"{seconds:.1f} s", f"{peak / 1e9:.2f} GB")
