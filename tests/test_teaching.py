"""The working folder of `ctm lab`, and the teacher's page as it is typed."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest

from ctm._util.files import DOCS, NOTEBOOKS, ROOT
from ctm.cli import handouts, lab, main

FIRST, WALKTHROUGH = "00_how_it_works.ipynb", "01_grimm_walkthrough.ipynb"
TEACHING = (DOCS / "teaching.md").read_text(encoding="utf-8")


def write(path, question):
    cells = [
        nbformat.v4.new_markdown_cell(f"{question} See [the data](../docs/data.md)."),
        nbformat.v4.new_code_cell("6 * 7", metadata={"tags": ["solution"]}),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def change(path, **fields):
    """Save a notebook as Jupyter does, with its last cell changed."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[-1].update(fields)
    nbformat.write(notebook, path)
    return path.read_bytes()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A small checkout, as the working directory."""
    for name in ("notebooks", "docs"):
        (tmp_path / name).mkdir()
        monkeypatch.setattr(handouts, name.upper(), tmp_path / name)
    for name in (FIRST, WALKTHROUGH):
        write(tmp_path / "notebooks" / name, "Why?")
    (tmp_path / "docs" / "data.md").write_text(f"Old. [Notebook](../notebooks/{FIRST})")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def opened(monkeypatch):
    """Run `ctm lab`, and give the folder that Jupyter would have served."""
    given = []
    monkeypatch.setattr("jupyterlab.labapp.main", lambda argv: given.append(argv))

    def opened(*arguments):
        assert main(["lab", *arguments]) == 0
        return Path(dict(each.split("=", 1) for each in given.pop())["--notebook-dir"])

    return opened


def upgrade(project):
    for name in (FIRST, WALKTHROUGH):
        write(project / "notebooks" / name, "How?")
    (project / "docs" / "data.md").write_text("New.")


def test_in_a_checkout_the_originals_are_never_opened(opened, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(lab, "hand_out", lambda *_: {})
    assert opened() == ROOT / "ctm-notebooks"


def test_a_teachers_edits_do_not_reach_the_students(project, opened, monkeypatch):
    folder = opened()
    change(folder / FIRST, source="my notes", metadata={})
    for place in (project, folder):
        monkeypatch.chdir(place)
        text = (opened("--student") / FIRST).read_text()
        assert "Your answer" in text and "my notes" not in text


@pytest.mark.parametrize("flags", [[], ["--student"]])
def test_an_upgrade_refreshes_all_but_the_edited(project, opened, capsys, flags):
    folder = opened(*flags)
    mine = change(folder / FIRST, source="my work")
    upgrade(project)
    for _ in range(2):
        capsys.readouterr()
        opened(*flags)
        [line] = [line for line in capsys.readouterr().out.splitlines() if FIRST in line]
        assert "newer" in line and WALKTHROUGH not in line
        assert (folder / FIRST).read_bytes() == mine
    assert "How?" in (folder / WALKTHROUGH).read_text()
    assert (folder / "docs" / "data.md").read_text() == "New."
    assert not (folder / "earlier").exists()


def test_running_is_no_edit_and_its_outputs_are_never_lost(project, opened, capsys):
    folder = opened()
    ran = change(folder / FIRST, outputs=[nbformat.v4.new_output("stream", text="42")])
    opened()
    assert (folder / FIRST).read_bytes() == ran and FIRST not in capsys.readouterr().out
    upgrade(project)
    opened()
    assert "How?" in (folder / FIRST).read_text()
    assert list(contents(folder / "earlier").values()) == [ran]


def test_a_folder_with_no_record_is_refreshed_if_a_release_made_it(project, opened, monkeypatch):
    folder = opened("--student")
    released = project / "released.txt"
    record = json.loads((folder / handouts.RECORD).read_text())
    released.write_text("\n".join(record["files"][WALKTHROUGH]))
    monkeypatch.setattr(handouts, "UNRECORDED", released)
    (folder / handouts.RECORD).unlink()
    upgrade(project)
    monkeypatch.chdir(folder)
    assert opened() == folder
    assert re.search(r"(?s)How\?.*Your answer", (folder / WALKTHROUGH).read_text())
    assert "Old." in (folder / "docs" / "data.md").read_text()  # Not the release's, so edited.


@pytest.mark.parametrize("flags", [[], ["--student"]])
@pytest.mark.parametrize("inside", [".", "docs"])
def test_from_inside_the_student_folder_the_work_opens(project, opened, monkeypatch, flags, inside):
    folder = opened("--student")
    change(folder / FIRST, source="my work")
    before = contents(project)
    monkeypatch.chdir(folder / inside)
    assert opened(*flags) == folder and contents(project) == before


def test_a_student_folder_never_gains_solutions(project, opened):
    folder = opened("--student")
    (folder / FIRST).unlink()
    upgrade(project)
    opened("--dir", "ctm-student")
    assert all("6 * 7" not in (folder / name).read_text() for name in (FIRST, WALKTHROUGH))


@pytest.mark.parametrize(
    ("folder", "message"),
    [("ctm-notebooks", "has solutions"), ("notebooks", "originals"), (".", "originals")],
)
def test_a_folder_that_is_unfit_for_copies_is_refused(project, opened, capsys, folder, message):
    opened()
    before = contents(project)
    assert main(["lab", "--student", "--dir", folder]) == 1
    assert message in capsys.readouterr().err and contents(project) == before


def test_nothing_is_written_through_a_link_or_over_a_damaged_file(project, opened):
    folder = opened()
    (folder / "docs").rename(project / "elsewhere")
    (folder / "docs").symlink_to(project / "elsewhere")
    (folder / FIRST).write_text("[1]")
    (folder / handouts.RECORD).write_text("{")
    upgrade(project)
    opened()
    assert "Old." in (project / "elsewhere" / "data.md").read_text()
    assert (folder / FIRST).read_text() == "[1]"


def test_every_link_in_the_working_folder_leads_to_a_file_in_it(tmp_path):
    handouts.hand_out(tmp_path, student=False)
    followed = 0
    for page in [*tmp_path.glob("*.ipynb"), *tmp_path.glob("docs/*.md")]:
        for link in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", page.read_text(encoding="utf-8")):
            target = (page.parent / link).resolve()
            assert target.is_file() and target.is_relative_to(tmp_path), (page.name, link)
            followed += 1
    assert followed > 30


def test_the_teachers_commands_are_the_same_with_make_and_without():
    pairs = re.findall(r"`(make [^`]+)` \| `(ctm [^`]+)`", TEACHING)
    assert len(pairs) == 3
    alone = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    for with_make, without in pairs:
        command = [*shlex.split(with_make), "--dry-run", "--silent"]
        last = subprocess.check_output(command, cwd=ROOT, env=alone, text=True).splitlines()[-1]
        assert last.split() == f".venv/bin/{without}".split()


def test_git_ignores_the_folders_that_the_teachers_commands_make(tmp_path):
    shutil.copy(ROOT / ".gitignore", tmp_path)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    made = ["ctm-data/199801.txt", f"ctm-student/{FIRST}", f"ctm-notebooks/{FIRST}"]
    command = ["git", "check-ignore", *made, f"notebooks/{FIRST}"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == made


def test_every_notebook_has_a_place_in_the_plan():
    for path in NOTEBOOKS.glob("*.ipynb"):
        assert re.search(rf"[Nn]otebook {path.name[:2]}", TEACHING)


def test_the_class_command_finds_its_data_from_inside_the_folder_too(project, opened, monkeypatch):
    (project / "ctm-data").mkdir()
    folder = opened("--student")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CTM_DATA", "")
    assert opened("--student", "--data", "ctm-data") == folder
    assert Path(os.environ["CTM_DATA"]) == project / "ctm-data"
