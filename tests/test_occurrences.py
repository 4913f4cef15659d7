"""A map of occurrences: its places, its sets, its test, its file, its figures and its explorer."""

import itertools
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ctm
from ctm.som import occurrences
from ctm.vectors.occurrences import OccurrenceVectors

NOUNS = ["fox", "hen", "owl", "cat", "duck", "bear"]
VERBS = ["see", "chase", "feed", "find", "duck", "bear"]  # The last two are nouns too.


def treebank(path, sentences=600, seed=0):
    """Write "the NOUN will VERB a NOUN ." in CoNLL-U, with speakers who talk just alike."""
    rng, lines = np.random.default_rng(seed), []
    for _ in range(sentences):
        first, verb, second = rng.choice(NOUNS), rng.choice(VERBS), rng.choice(NOUNS)
        words = ["the", first, "will", verb, "a", second, "."]
        tags = ["DET", "NOUN", "AUX", "VERB", "DET", "NOUN", "PUNCT"]
        roles = ["det", "nsubj", "aux", "root", "det", "obj", "punct"]
        lines.append(f"# speaker = {rng.choice(['Ann', '<b>Bo'])}")
        for n, (word, tag, role) in enumerate(zip(words, tags, roles, strict=True), 1):
            lines.append(f"{n}\t{word}\t{word}\t{tag}\t_\t_\t0\t{role}\t_\t_")
        lines.append("")
    path.write_text("\n".join(lines) + "\n")
    return ctm.read_corpus(path)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return treebank(tmp_path_factory.mktemp("occurrences") / "farm.conllu")


@pytest.fixture(scope="module")
def som(corpus):
    return ctm.occurrence_map(corpus, (8, 10))


def purity(som, word):
    """Give the share of a word's occurrences whose tag is the commonest of theirs on their node."""
    table = som.positions.assign(tag=som.labels("tag")).iloc[som.rows(word)]
    return table.value_counts().groupby(["row", "col"]).max().sum() / len(table)


def test_every_word_has_a_place_and_no_mark(som, corpus):
    words = np.flatnonzero(np.asarray(corpus.tokens) != ".")
    assert som.positions.index.tolist() == words.tolist()
    assert list(som.positions) == ["row", "col"]
    assert som.hits().sum() == corpus.word_count


def test_a_noun_and_a_verb_of_one_spelling_part_only_by_their_contexts(som, corpus):
    assert purity(som, "duck") == 1
    assert purity(ctm.occurrence_map(corpus.shuffled(), (8, 10)), "duck") < 0.8


def test_each_occurrence_is_on_its_nearest_node_whatever_the_blocks(som, corpus, monkeypatch):
    vectors = OccurrenceVectors(corpus, som.places, False, 0).at(som.places)
    distances = np.linalg.norm(vectors[:, None] - som.models, axis=2)
    won = distances[np.arange(len(vectors)), som.winners]
    np.testing.assert_allclose(won, distances.min(axis=1), atol=1e-5)
    monkeypatch.setattr(occurrences, "BLOCK", 37)
    assert ctm.occurrence_map(corpus, (8, 10)).positions.equals(som.positions)


def test_in_real_text_the_uses_of_common_words_part(samples):
    corpus = ctm.read_corpus(samples / "en_ewt-ud-dev.conllu")
    som = ctm.occurrence_map(corpus, (20, 25))
    for word in ["that", "to"]:
        commonest = som.labels("tag").iloc[som.rows(word)].value_counts(normalize=True).iloc[0]
        assert purity(som, word) > commonest + 0.2


def test_the_map_sees_no_annotation(som, corpus):
    bare = ctm.Corpus.from_sentences(corpus.sentences())
    assert ctm.occurrence_map(bare, (8, 10)).positions.equals(som.positions)


def test_context_stops_at_the_edge_of_a_segment():
    sentences = [["a", "b"], ["c", "d"], ["e", "f"], ["c", "d"], ["a", "c", "d"]]
    vectors = OccurrenceVectors(ctm.Corpus.from_sentences(sentences), np.arange(11), False, 0)
    after_b, after_f, after_a = vectors.at(np.array([2, 6, 9]))
    assert np.array_equal(after_b, after_f)
    assert not np.allclose(after_b, after_a)


def test_no_vector_is_held_for_every_token(monkeypatch):
    monkeypatch.setattr(occurrences, "EPOCHS", 1)
    sentences = np.random.default_rng(0).choice(list("abcdefghij"), (40_000, 10)).tolist()
    corpus = ctm.Corpus.from_sentences(sentences)
    tracemalloc.start()
    som = ctm.occurrence_map(corpus, (3, 4))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.3 * len(corpus.codes) * som.models.shape[1] * 4


@pytest.mark.parametrize("spelling", [False, True])
@pytest.mark.parametrize("sentences", [[["a"]], [["a", "a"]], [["a", "!"], ["b"]]])
def test_a_tiny_text_gets_a_map(sentences, spelling):
    corpus = ctm.Corpus.from_sentences(sentences)
    som = ctm.occurrence_map(corpus, spelling=spelling)
    assert len(som.positions) == corpus.word_count
    assert np.isfinite(som.codebook).all()


def test_a_set_can_be_words_positions_or_a_mask(som, corpus):
    mask = corpus.tokens == "duck"
    expected = som.positions.loc[np.flatnonzero(mask)].value_counts()
    positions = np.flatnonzero(mask)
    for which in ["Duck", ["duck"], mask, pd.Series(mask), positions, [*positions, *positions, 6]]:
        hits = som.hits(which)
        assert {node: hits[node] for node in zip(*hits.nonzero(), strict=True)} == dict(expected)
    assert som.hits([]).sum() == 0


@pytest.mark.parametrize(
    ("which", "message"),
    [
        ("dcuk", "Did you mean 'duck'"),
        (".", "is no word"),
        ("NOUN", "is a tag"),
        ("Ann", "is a speaker"),
        ([-1], "positions from 0 to 4,199"),
        ([4200], "positions from 0 to 4,199"),
        ([0.5], "positions from 0"),
        (np.ones(5, bool), "one value for each token"),
    ],
)
def test_a_wrong_set_is_refused(som, which, message):
    with pytest.raises(ValueError, match=message):
        som.hits(which)


def test_a_column_of_the_segments_is_not_taken_for_positions(som, corpus):
    speakers = corpus.segments["speaker"]
    assert som.hits(speakers == "Ann").sum() == 6 * (speakers == "Ann").sum()
    assert som.labels(speakers).equals(som.labels("speaker"))
    with pytest.raises(ValueError, match="not one for each token or segment"):
        som.labels(speakers[:50])
    with pytest.raises(ValueError, match=r"pass its \.index"):
        som.hits(corpus.frequencies[:3])


def test_a_few_nodes_are_shaded_up_to_the_fullest(som):
    crowded = replace(som, winners=np.r_[np.zeros(3_500, int), np.arange(100) % 4 + 1])
    assert ">3,500" in ctm.plot.hits(crowded).layout.annotations[-1].text.replace("3.5k", "3,500")


def test_progress_hears_of_every_stage(corpus):
    totals = set()
    ctm.occurrence_map(corpus, (3, 4), progress=lambda done, total: totals.add(total))
    assert totals == {len(corpus.types) + 1, occurrences.EPOCHS, corpus.word_count}


def test_classes_can_be_a_column_or_by_position_or_by_word(som, corpus):
    roles = corpus.annotations["role"]
    for classes in ["role", roles, roles.array, roles.iloc[::-1]]:
        assert som.labels(classes).tolist() == roles[som.places].tolist()
    speakers = np.repeat(corpus.segments["speaker"], 6)
    assert som.labels("Speaker").tolist() == speakers.tolist()
    assert som.labels({"Duck": "bird"}).dropna().index.tolist() == [*corpus.occurrences("duck")]
    with pytest.raises(ValueError, match="no column 'genre'"):
        som.labels("genre")


def test_roles_cluster_beyond_their_words_and_speakers_do_not(som, corpus):
    notes = corpus.annotations
    subjects = ctm.clustering(
        som, notes["role"] == "nsubj", among=notes["tag"] == "NOUN", same_words=True
    )
    assert subjects["p"] == 0.002
    assert subjects["ratio"] == pytest.approx(2, abs=0.1)
    ann = ctm.clustering(som, som.labels("speaker") == "Ann", same_words=True)
    assert ann["ratio"] == pytest.approx(1, abs=0.02)


def test_labels_that_only_follow_the_words_fail_the_stricter_test(som):
    rng, loose, strict = np.random.default_rng(0), [], []
    for seed in range(40):
        chosen = som.places[rng.random(len(som.places)) < rng.random(20)[som.types]]
        loose.append(ctm.clustering(som, chosen, seed=seed)["p"])
        strict.append(ctm.clustering(som, chosen, same_words=True, seed=seed)["p"])
    assert max(loose) == 0.002
    assert np.mean(np.array(strict) <= 0.05) <= 0.125
    assert 0.35 < np.mean(strict) < 0.65


def test_chance_for_the_same_words_is_the_mean_over_all_such_sets():
    corpus = ctm.Corpus.from_sentences([list("aaaabbbbbccccccc")])
    som = ctm.occurrence_map(corpus, (3, 4))
    som = replace(som, winners=np.random.default_rng(0).integers(12, size=16))
    pairs = itertools.product(itertools.combinations(range(4), 2), range(4, 9))
    every = [ctm.clustering(som, [*two, one])["observed"] for two, one in pairs]
    result = ctm.clustering(som, [0, 1, 4], same_words=True)
    assert result["chance"] == pytest.approx(np.mean(every))
    assert result["p"] == pytest.approx(np.mean(np.array(every) >= every[0] - 1e-9), abs=0.07)


def test_a_saved_map_holds_no_word_and_opens_whole_with_its_corpus(som, corpus, tmp_path):
    path = ctm.save(som, tmp_path / "map.npz")
    with zipfile.ZipFile(path) as archive:
        assert not any(b"chase" in archive.read(name) for name in archive.namelist())
    alone, whole = ctm.load(path), ctm.load(path, corpus)
    assert alone.positions.equals(som.positions)
    assert ctm.methods_paragraph(alone) == ctm.methods_paragraph(som)
    assert ctm.plot.hits(whole, "duck") == ctm.plot.hits(som, "duck")
    assert ctm.plot.hits(alone, corpus.tokens == "duck").data[0].type == "heatmap"
    assert ctm.plot.zones(alone, corpus.annotations["tag"]).data
    assert ctm.explore_hits(alone, corpus=corpus).sets == ctm.explore_hits(som).sets
    for needs_words in [ctm.plot.word_map, ctm.explore_hits, lambda som: som.hits("duck")]:
        with pytest.raises(ValueError, match=r"saved without its text.*ctm.load\(path, corpus\)"):
            needs_words(alone)
    with pytest.raises(ValueError, match="other tokens"):
        ctm.load(path, corpus.shuffled())


def test_a_stored_map_still_opens():
    corpus = ctm.Corpus.from_sentences([["a", "b", "."], ["b", "c"]])
    som = ctm.load(Path(__file__).parent / "fixtures" / "occurrences-version-2.npz", corpus)
    assert som.positions.index.tolist() == [0, 1, 3, 4]
    assert som.hits("b").sum() == 2
    assert ctm.describe(som) == "4 occurrences of words; occurrence_map((3, 4), seed=0)."


def test_the_figures_count_occurrences(som, corpus):
    ducks = corpus.frequencies["duck"]
    figure = ctm.plot.hits(som, {"duck": "duck"}, mark="duck")
    texts = " ".join(note.text for note in figure.layout.annotations)
    assert f"{ducks} occurrences" in texts
    assert "3,600 occurrences of words; occurrence_map((8, 10), seed=0)" in texts
    row, col = som.positions.loc[2]
    assert ctm.decision_zones(som, "tag").loc[row, col] == "AUX"
    labels = [t for t in ctm.plot.word_map(som, "tag").data if "duck" in (t.text or ())]
    assert sorted(trace.name for trace in labels) == ["NOUN", "VERB"]
    assert ctm.plot.word_map(som).data and ctm.plot.umatrix(som).data
    assert ctm.compactness(som, "will")["ratio"] < 0.5


def test_zoom_keeps_the_set_in_view(corpus):
    som = ctm.occurrence_map(corpus, (20, 25))
    layout = ctm.plot.hits(som, "will", zoom=True).layout
    places = som.positions.iloc[som.rows("will")]
    assert np.ptp(layout.xaxis.range) < 25
    assert places["col"].between(*layout.xaxis.range).mean() > 0.95
    assert places["row"].between(*sorted(layout.yaxis.range)).mean() > 0.95


def test_the_paragraph_says_what_was_run(som, corpus):
    paragraph = ctm.methods_paragraph(som)
    assert "All 3,600 were then placed" in paragraph and "Spelling was not used" in paragraph
    spelled = ctm.occurrence_map(corpus, (3, 4), spelling=True, seed=3)
    assert "Spelling was used" in ctm.methods_paragraph(spelled)
    assert "occurrence_map((3, 4), spelling=True, seed=3)" in ctm.describe(spelled)


def test_the_explorer_sorts_a_words_uses_and_quotes_a_cells_lines(som, corpus):
    board, notes = ctm.explore_hits(som), corpus.annotations
    assert board.by.options == ("tag", "role", "speaker", "word")
    board.typed.value, board.by.value = "duck", "role"
    wanted = notes.index[(corpus.tokens == "duck") & (notes["role"] == "obj")].tolist()
    assert set(board.sets) == {"subject [nsubj]", "object [obj]", "main predicate [root]"}
    assert board.sets["object [obj]"] == wanted

    row, col = som.positions.loc[wanted[0]]
    board.canvas.receive("click", x=col, y=row, panel=0, word=None)
    on_cell = som.positions.loc[corpus.occurrences("duck")].eq([row, col]).all(axis=1).sum()
    assert board.details.value.count("a <b>duck</b> .") == min(40, on_cell)
    assert "<b>Bo" not in board.details.value and "&lt;b&gt;Bo" in board.details.value

    board.same_words.value = True
    assert "the same words" in board.clustering.value
    board.typed.value, board.by.value = "duck fox . zebra", "word"
    assert set(board.sets) == {"duck", "fox"}
    assert "Not on this map: zebra ." in board.problem.value
    assert "the same words" not in board.clustering.value
    assert "<td>1.000</td>" not in board.clustering.value
    row, col = som.positions.loc[0]
    board.canvas.receive("click", x=col, y=row, panel=0, word=None)
    assert "Other occurrences" in board.details.value and "<b>the</b>" in board.details.value
    board.view.value = "Decision zones"
    assert "the most occurrences" in board.canvas.figure.replace("\\u003cbr\\u003e", " ")


def test_ages_are_tested_only_among_the_occurrences_that_have_one(som, corpus):
    ages = np.r_[np.linspace(20, 50, 300), np.full(300, np.nan)]
    board = ctm.explore_hits(som, corpus=replace(corpus, segments=corpus.segments.assign(age=ages)))
    board.by.value = "age"
    assert [len(each) for each in board.sets.values()] == [450] * 4
    assert "random kept occurrences" in board.clustering.value
    board.shade.value = "share"
    assert board.canvas.figure.count("450 occurrences, 25%") == 4


def test_a_transcript_with_no_relations_is_sorted_by_its_speakers_roles():
    ids = "@ID:\teng|x|MOT|||||Mother|||\n@ID:\teng|x|CHI|2;06.||||Target_Child|||\n"
    said = "*MOT:\tsee the duck .\n*CHI:\tduck swim .\n" * 5
    board = ctm.explore_hits(
        ctm.occurrence_map(ctm.readers.read_text(f"@Begin\n{ids}{said}@End\n"))
    )
    board.by.value = "role"
    assert {name: len(each) for name, each in board.sets.items()} == {
        "Mother": 15,
        "Target_Child": 10,
    }
