import json
import os
import re
import subprocess
import sys
from datetime import datetime

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import ctm
from ctm._util.files import NOTEBOOKS, ROOT
from ctm.cli.handouts import hand_out
from ctm.datasets.sources import obtain

NOTEBOOKS = sorted(NOTEBOOKS.glob("*.ipynb"))
by_name = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
NO_NETWORK = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("The notebook used the network.")
sys.addaudithook(refuse)
"""


@pytest.fixture(scope="session", autouse=True)
def fetched():
    subprocess.run([sys.executable, "-m", "ctm", "fetch"], check=True)
    ctm.datasets.bnu()


def run(path, folder, edits=(), **environment):
    """Run a notebook in a fresh kernel with no network, and give all its output as text."""
    notebook = nbformat.read(path, as_version=4)
    for old, new in edits:
        [cell] = [cell for cell in notebook.cells if cell.source.startswith(old)]
        cell.source = cell.source.replace(old, new, 1)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(NO_NETWORK))
    client = NotebookClient(notebook, timeout=600, store_widget_state=False)
    client.execute(cwd=str(folder), env=os.environ | environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [o.text for o in outputs if "Warning" in o.get("text", "")]
    return json.dumps(outputs, ensure_ascii=False)


@by_name
def test_every_notebook_runs_offline(path, tmp_path):
    assert "application/vnd.plotly.v1+json" in run(path, tmp_path)


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """A data folder with a tiny BNU of three grades, and a tiny tagged MCRC."""
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    slots = {
        "r": "我你他",
        "d": "也都就",
        "v": "看要拿找",
        "m": "一两三",
        "q": "个只本",
        "n": "猫狗书鱼鸟",
    }

    def text(lines, tagged):
        columns = [
            np.char.add(rng.choice(list(words), lines), f"/{tag}" * tagged)
            for tag, words in slots.items()
        ]
        return "\n".join(map(" ".join, np.transpose(columns)))

    for name in ["bnu/grade1.txt", "bnu/grade2.txt", "bnu/grade10.txt", "mcrc/all.txt"]:
        (folder / name).parent.mkdir(exist_ok=True)
        is_mcrc = name.startswith("mcrc")
        (folder / name).write_text(text(600 if is_mcrc else 100, is_mcrc), encoding="utf-8")
    for path in [obtain("2591.txt"), obtain("cedict_1_0_ts_utf-8_mdbg.txt.gz")]:
        (folder / path.name).write_bytes(path.read_bytes())
    return folder


@pytest.mark.parametrize("number", range(6))
def test_student_copies_run_on_a_users_own_bnu_and_mcrc(number, made_up, tmp_path):
    hand_out(tmp_path, student=True)
    output = run(tmp_path / NOTEBOOKS[number].name, tmp_path, CTM_DATA=str(made_up))
    assert "stand-in" not in output
    assert ["600 generated", "Grimm", "BNU, grade1.txt", *["MCRC (your own"] * 3][number] in output


@pytest.mark.parametrize("name", ["eve.cha", "pku-raw-gbk.txt", "hi_pud-ud-test.conllu"])
def test_your_own_corpus_on_real_files(samples, name, tmp_path):
    ctm.choose_texts(home=tmp_path / "uploads").add(samples / name)
    no_pictures = {"BROWSER_PATH": "none", "PYTHONWARNINGS": "ignore:The results have no map.png"}
    run(NOTEBOOKS[7], tmp_path, [("study.results", "study.results.press()")], **no_pictures)
    assert f"We analyzed {name}" in (tmp_path / "results/1/methods.txt").read_text(encoding="utf-8")
    som = ctm.load(tmp_path / "results" / "1" / "map.npz")
    rows = (tmp_path / "results" / "1" / "vectors.csv").read_text(encoding="utf-8").splitlines()
    assert len(rows) > len(som.words) > 100


def test_uploads_never_replace_one_another(tmp_path):
    uploads = ctm.upload_button(tmp_path)
    assert uploads.folder is None
    for text in (b"first", b"second"):
        about = {"type": "text/plain", "size": len(text), "last_modified": datetime.now()}
        uploads.button.value = [{"name": "../<b>.txt", "content": memoryview(text), **about}]
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*/<b>.txt"))] == [
        b"first",
        b"second",
    ]
    assert ctm.upload_button(tmp_path).folder == tmp_path / "2"
    assert "<b>" not in uploads.status.value


@by_name
def test_saved_outputs_are_fit_to_publish(path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    for cell in (cell for cell in code if "solution" in cell.metadata.get("tags", [])):
        assert cell.metadata.jupyter == {"source_hidden": True, "outputs_hidden": True}
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        data = dict(output.get("data", {}))
        assert ("application/vnd.plotly.v1+json" in data) == bool(data.pop("image/png", None))
        text = output.get("text", "") + data.get("text/plain", "")
        assert not re.search(r"/(home|root|tmp|work|Users)/|https?://", text)
        assert not re.search(r"begins: .*[\u4e00-\u9fff]", text)  # No lines of the Chinese corpora.


def test_all_19_figures_have_a_heading_and_a_picture():
    pictured = set()
    for path in NOTEBOOKS:
        heading = None
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "markdown":
                heading = [heading, *re.findall(r"^## (.*)", cell.source, re.M)][-1]
            elif any("image/png" in output.get("data", {}) for output in cell.outputs):
                pictured.add(heading)
    figures = [f"Zhao et al., Figure {n}" for n in [1, 2, 3, "4a", "4b", 5]]
    assert pictured >= {*figures, *(f"Kohonen, Figure {n}" for n in range(1, 15))}


def test_the_generated_docs_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    from api_page import api_page
    from results_page import results_tables

    assert "not run" not in results_tables()
    assert results_tables() in (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    assert api_page() == (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
