"""A folder from `ctm fetch`, as a class with no network uses it."""
# ruff: noqa: F401, F811  (the fixture `web` is imported)

import subprocess

from test_datasets import OPTIONAL, web

import ctm
from ctm.cli import main
from ctm.datasets import sources


def test_a_teachers_own_corpus_goes_along(web, tmp_path, monkeypatch):
    stick, grade = tmp_path / "stick", web.own / "bnu" / "grade1"
    grade.mkdir(parents=True)
    (grade / "a.txt").write_text("猫/n 睡/v\n", encoding="utf-8")
    assert main(["fetch", str(stick)]) == main(["fetch", str(stick)]) == 0
    assert main(["fetch", str(web.own)]) == 0
    assert not list(tmp_path.glob("*/*.old*"))
    (grade / "a.txt").rename(grade / "b.txt")
    assert main(["fetch", str(stick)]) == 0
    assert (stick / "bnu.old1" / "grade1" / "a.txt").exists()
    monkeypatch.setenv("CTM_DATA", str(stick))
    corpus = ctm.datasets.bnu()
    assert (corpus.name, corpus.word_count) == ("BNU (your own copy)", 2)


def test_git_ignores_a_new_folder_by_any_name_and_no_other(web, tmp_path):
    (repository := tmp_path / "course").mkdir()
    subprocess.run(["git", "init", "--quiet"], cwd=repository, check=True)
    (repository / "notes.txt").touch()
    assert main(["fetch", str(repository / "week 1")]) == 0
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=repository, text=True)
    assert status == "?? notes.txt\n"
    assert main(["fetch", str(repository)]) == 0 and not (repository / ".gitignore").exists()


def test_it_promises_no_more_than_it_got(web, capsys):
    (web.root / OPTIONAL[-1]).unlink()
    assert main(["fetch"]) == 0
    assert "no network, except " in capsys.readouterr().out


def test_a_second_download_never_takes_the_file_from_its_reader(web, monkeypatch):
    path, seen = sources.obtain("2591.txt"), []
    copy = sources.shutil.copyfile
    monkeypatch.setattr("shutil.copyfile", lambda *both: (seen.append(path.exists()), copy(*both)))
    sources._download("2591.txt")  # As in a process that looked a moment too early.
    assert seen and all(seen)
