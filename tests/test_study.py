"""From the form to a map and a folder of results, without a browser."""

import gc
import hashlib
import json
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from figures import grammar
from test_chooser import in_a_folder, said, written

import ctm
from ctm.widgets import choose_texts, map_texts

__all__ = ["in_a_folder"]  # A fixture.

SMALL = {"shape": (6, 8), "epochs": 8}
SECRET = "quokka eats seven purple lanterns"


pytestmark = pytest.mark.filterwarnings("ignore:The results have no map.png")


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    """Pictures take seconds, so only the test in JupyterLab draws them."""
    monkeypatch.setenv("BROWSER_PATH", "no-such-browser")
    monkeypatch.setenv("PYTHONWARNINGS", "ignore:The results have no map.png")


@pytest.fixture
def form():
    corpus, classes = grammar()
    lines = [" ".join(sentence) + "." for sentence in corpus.sentences()]
    for number in range(3):
        written(f'it\'s "mine"/{number}.txt', "\n\n".join([*lines[number::3], SECRET]))
    ctm.export(pd.Series(classes), "kinds.csv")
    form = choose_texts()
    form.add('it\'s "mine"')
    form.use_classes("kinds.csv")
    return form


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def remake(folder):
    script = Path(folder, "remake.py").absolute()
    return subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)


def test_the_script_makes_the_same_results_in_a_new_process_from_the_same_inputs_only(form):
    for document in ["0.txt", "2.txt"]:
        form.narrowing.value.value = document
    study = map_texts(form, vectors="spectral", **SMALL)
    study.explorer.controls.seed.value, study.explorer.controls.words.value = 3, 20
    study.explorer.naming.correct({study.explorer.som.words[0]: "odd"})
    study.results.button.click()
    saved, som = contents("results/1"), study.explorer.som
    assert "We analyzed" in study.results.text.value and b",odd\n" in saved["classes.csv"]
    positions = pd.read_csv("results/1/positions.csv", index_col=0)
    assert positions.to_dict() == som.positions.to_dict()
    for path in [Path("kinds.csv"), *Path().glob("it*/*.txt")]:
        assert hashlib.sha256(path.read_bytes()).hexdigest().encode() in saved["remake.py"]
    assert f"numpy=={np.__version__}".encode() in saved["requirements.txt"]
    assert not any(b"eats seven" in content for content in saved.values())

    assert not remake("results/1").stderr
    assert contents("results/1/again/1") | {"map.npz": b""} == saved | {"map.npz": b""}
    assert np.array_equal(ctm.load("results/1/again/1/map.npz").codebook, som.codebook)
    written('it\'s "mine"/3.txt', "one more text")
    assert "inputs have changed" in remake("results/1").stderr
    assert not Path("results/1/again/2").exists()


def test_saving_replaces_nothing_and_its_files_are_never_read_as_texts(form):
    study = map_texts(form, home='it\'s "mine"', **SMALL)
    study.results.press()
    first, size = contents('it\'s "mine"/1'), form.corpus.word_count
    study.explorer.controls.rows.value = 4
    assert not study.results.text.value
    study.results.press()
    assert contents('it\'s "mine"/1') == first
    assert ctm.load('it\'s "mine"/2/map.npz').shape == (4, 8)
    form.reread()
    assert form.corpus.word_count == size


def test_new_texts_take_the_old_map_away_but_not_its_corrections(form):
    study = map_texts(form, **SMALL)
    study.explorer.naming.correct({"quokka": "pet"})
    study.stability.press()
    old = weakref.ref(form.corpus)
    form.clear()
    form.use_classes(None)
    form.add(written("b.txt", "the owl saw the cat and the cat saw the owl " * 5))
    study.results.press()
    gc.collect()
    assert study.explorer is None and old() is None and not Path("results").exists()
    assert not study.stability.text.value and "mine" not in json.dumps(
        study.threshold.output.outputs
    )
    assert "classes.csv" in study.start.text.value
    assert ctm.read_classes("classes.csv")["quokka"] == "pet"
    study.start.button.click()
    study.explorer.controls.min_count.value = 7
    assert "A threshold of 7 keeps" in json.dumps(study.threshold.output.outputs[0]["data"])
    study.results.press()
    assert set(ctm.load("results/1/map.npz").words) == {"the", "owl", "saw", "cat"}
    assert {"clusters.csv", "map.html"} <= set(contents("results/1"))


@pytest.mark.parametrize("name", ["kinds.csv", 'it\'s "mine"/1.txt'])
def test_a_file_edited_since_it_was_read_gets_no_false_checksum(form, name):
    study = map_texts(form, **SMALL)
    written(name, "word,class\nowl,bird\n")
    if name != "kinds.csv":  # Narrowing does not read the texts again.
        form.narrowing.value.value = "1.txt"
        study.start.press()
    study.results.press()
    assert f"have changed since the map was made: {name}." in said(study.results.problem)
    assert not Path("results").exists()


def test_parts_of_two_models_are_refused_and_leave_no_folder(form):
    vectors = ctm.context_vectors(form.corpus)
    som = ctm.train_map(vectors.top(20), **SMALL)
    with pytest.raises(ValueError, match="not trained here"):
        ctm.save_results(form.corpus, ctm.context_vectors(form.corpus, seed=1), som)
    with pytest.raises(ValueError, match="not made from"):
        ctm.save_results(form.corpus.part(0, 100), vectors, som)
    assert not list(Path("results").iterdir())


def test_the_seeds_are_those_named_and_chance_is_given(form):
    study = map_texts(form, seed=2, words=21, **SMALL)
    study.stability.press()
    vectors = (ctm.context_vectors(form.corpus, seed=seed).top(21) for seed in range(2, 7))
    table = ctm.neighbor_stability(ctm.train_map(v, radius=(3.2, 1), **SMALL) for v in vectors)
    text = " ".join(said(study.stability.text).split())
    assert f"seeds 2 to 6, a word keeps {table['stability'].mean():.0%}" in text
    assert "Placed at random, it would keep 50%" in text


@pytest.mark.parametrize(
    ("vectors", "text"), [("spectral", "owl cat"), ("context", "owl\n" * 30)], ids=["few", "lone"]
)
def test_too_little_text_is_one_sentence(vectors, text):
    form = choose_texts()
    study = map_texts(form, vectors=vectors)
    assert study.start.button.disabled
    form.add(written("a.csv", "text\n" + text))
    study.start.press()
    assert said(study.start.problem) == "There is too little running text to map. Add more texts."


def test_the_spelling_box_is_for_spectral_vectors_alone(form):
    explorer = ctm.explore(form.corpus, **SMALL)
    controls = explorer.controls
    assert controls.spelling.disabled and not controls.spelling.value
    controls.vectors.value = "spectral"
    plain = explorer.vectors.matrix
    assert not controls.spelling.disabled
    controls.spelling.value = True
    spelled = ctm.spectral_vectors(form.corpus, 3, spelling=True).matrix
    assert np.array_equal(explorer.vectors.matrix, spelled) and not np.array_equal(plain, spelled)
    assert "spelling=True" in explorer.code
    controls.vectors.value = "hal"
    assert controls.spelling.disabled and not controls.spelling.value
    assert "hal_vectors" in explorer.code and not explorer.problem.value


def test_cells_that_are_run_again_leave_no_button_on_a_hidden_map(form):
    first = map_texts(form, **SMALL)
    choose_texts()
    again = choose_texts()
    again.clear()
    again.add(written("b.txt", "the owl saw the cat and the cat saw the owl " * 5))
    first.start.press()
    first.results.press()
    assert ctm.load("results/1/map.npz").corpus == "b.txt"
    second = map_texts(again, **SMALL)
    again.reread()
    assert first.results.button.disabled and "Run this cell again" in first.results.hint.value
    assert first.start.button.disabled and not second.start.button.disabled


def test_with_no_browser_all_but_the_pictures_is_saved_and_that_is_said(form):
    study = map_texts(form, **SMALL)
    with pytest.warns(UserWarning, match="no map.png or map.pdf. .* Chrome or Chromium"):
        study.results.press()
    assert "could not draw the pictures" in study.results.text.value
    assert {"map.html", "map.npz"} <= set(contents("results/1"))
