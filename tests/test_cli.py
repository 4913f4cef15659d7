import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zipfile

import pandas as pd
import pytest

import ctm
from ctm._util.files import NOTEBOOKS, ROOT
from ctm.cli import main

WALKTHROUGH = "01_grimm_walkthrough.ipynb"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tale.txt").write_text("The cat sees a dog. A dog hears the bird. " * 9)


def test_map_of_grimm(tmp_path, capsys):
    assert main(["map"]) == 0
    assert re.search(r"(?s)Grimm.*300 on 50 × 60.*accuracy: [78]\d", capsys.readouterr().out)
    page = (tmp_path / "map.html").read_text(encoding="utf-8")
    assert '"princess"' in page and not re.search(r"<script[^>]* src=", page)


def test_map_follows_its_options(tmp_path, capsys):
    (tmp_path / "kinds.csv").write_text(
        "word,class\n" + "cat,n\ndog,n\nbird,n\nsees,v\nhears,v\na,d\n"
    )
    options = "--shape 4x5 --epochs 7 --radius 2 1 --words 6 --seed 3 --classes kinds.csv"
    assert main(f"map tale.txt {options} --export v.csv --export m.npz".split()) == 0
    vectors = ctm.context_vectors(ctm.read_corpus("tale.txt"), seed=3)
    expected = ctm.train_map(vectors.top(6), (4, 5), epochs=7, radius=(2, 1))
    assert ctm.load("m.npz").positions.equals(expected.positions)
    assert pd.read_csv("v.csv", index_col=0).to_numpy() == pytest.approx(vectors.matrix, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("eve.cha", "--speakers CHI"),
        ("pku-raw-gbk.txt", "--vectors spectral"),
        ("hi_pud-ud-test.conllu", "--vectors hal"),
    ],
)
def test_real_files_become_maps_and_vectors(samples, name, options):
    assert main(["map", str(samples / name), *options.split(), "--export", "out.dat"]) == 0
    assert len(ctm.load("out.dat").words) > 50


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("map missing.txt", "missing.txt"),
        ("map tale.txt --min-count 99", "occurs 99 times"),
        ("map tale.txt --shape 9000x9000", "too large"),
        ("map tale.txt --out map.doc", "Use .html, .svg, .pdf or .png"),
        ("map tale.txt --export vectors", "must end in"),
        ("map tale.txt --export tale.txt", "among the inputs"),
        ("map --speakers CHI tale.txt", "--speakers is for your own files"),
        ("map --keep-case", "--keep-case is for your own files"),
        ("lab --data nowhere", "not a folder"),
    ],
)
def test_bad_input_gives_one_line(tmp_path, capsys, arguments, message):
    assert main(arguments.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in tmp_path.iterdir()] == ["tale.txt"]


@pytest.mark.parametrize("kind", ["context", "quintuplets", "hal", "spectral"])
@pytest.mark.parametrize("shape", [None, (30, 50)])
def test_the_command_and_the_explorer_make_one_map(samples, kind, shape):
    path, options = samples / "eve.cha", f"--vectors {kind} --epochs 9 --speakers CHI".split()
    options += ["--shape", "30x50"] * bool(shape)
    maps = []
    for seed in (0, 4):
        assert main(["map", str(path), *options, "--seed", str(seed), "--export", "m.npz"]) == 0
        corpus = ctm.read_corpus(path, speakers="CHI")
        explored = ctm.explore(corpus, vectors=kind, shape=shape, epochs=9, seed=seed).som
        maps.append(ctm.load("m.npz"))
        assert maps[-1].parameters == explored.parameters
        assert (maps[-1].codebook == explored.codebook).all()
    assert not maps[0].positions.equals(maps[1].positions)


def test_words_with_no_neighbor_are_accounted_for(samples, capsys):
    assert main(["map", str(samples / "eve.cha"), "--speakers", "CHI"]) == 0
    printed = capsys.readouterr().out
    assert "95 words with 3 or more" in printed and "no counted neighbor: 14 words" in printed
    explorer = ctm.explore(ctm.read_corpus(samples / "eve.cha", speakers="CHI"), epochs=1)
    explorer.search.value = explorer.vectors.dropped[0]
    assert "no counted neighbor" in explorer.details.value
    assert "threshold" not in explorer.details.value


def test_a_bad_option_gives_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["map", "--shape", "big"])
    [line] = capsys.readouterr().err.splitlines()
    assert "50x60" in line


def test_lab_never_overwrites_edits(tmp_path):
    main(["lab", "--copy-only"])
    folder = tmp_path / "ctm-notebooks"
    (folder / WALKTHROUGH).write_text("my edits")
    (folder / "00_how_it_works.ipynb").unlink()
    main(["lab", "--copy-only"])
    assert (folder / WALKTHROUGH).read_text() == "my edits"
    assert len(list(folder.glob("*.ipynb"))) == len(list(NOTEBOOKS.glob("*.ipynb")))
    for notebook in folder.glob("*.ipynb"):
        for link in re.findall(r"\]\(([\w./]+)\)", notebook.read_text(encoding="utf-8")):
            assert (folder / link).exists()


def test_student_copies_have_no_solutions(tmp_path):
    main(["lab", "--student", "--copy-only"])
    for original in sorted(NOTEBOOKS.glob("*.ipynb"))[:5]:
        assert 2 <= original.read_text(encoding="utf-8").count("# Solution") <= 3
        copy = (tmp_path / "ctm-student" / original.name).read_text(encoding="utf-8")
        answers = [c for c in json.loads(copy)["cells"] if c["source"] == ["# Your answer:\n"]]
        assert "# Solution" not in copy and len(answers) >= 2
        assert not any(cell["outputs"] for cell in answers)


def test_the_wheel_opens_its_notebooks_behind_a_token_on_loopback(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "ctm/data/sources.toml" in wheel.namelist()
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site" / "ctm" / "notebooks" / "99_only_in_the_wheel.ipynb").write_text("{}")
    (tmp_path / "jupyter_server_config.py").write_text("c.ServerApp.ip = '127.0.0.2'")
    folders = {"PYTHONPATH": "site", "JUPYTER_CONFIG_DIR": ".", "JUPYTER_RUNTIME_DIR": "run"}
    with subprocess.Popen(
        [sys.executable, "-m", "ctm", "lab", "--no-browser", "--port=0"],
        env=os.environ | {name: str(tmp_path / folder) for name, folder in folders.items()},
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            announced = next(line for line in server.stderr if "token=" in line)
            port = int(re.search(rf"127.0.0.1:(\d+)/lab/tree/{WALKTHROUGH}\?token=", announced)[1])
            address = f"http://127.0.0.1:{port}/api/contents"
            token = announced.split("token=")[1].strip()
            for _ in range(300):  # Jupyter announces its address just before it listens.
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            listing = json.load(urllib.request.urlopen(f"{address}?token={token}", timeout=30))
            assert "99_only_in_the_wheel.ipynb" in [item["name"] for item in listing["content"]]
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(address, timeout=30)
        finally:
            server.terminate()
