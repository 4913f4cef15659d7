"""No result replaces an input, and none is read as one."""

import subprocess
import sys
from pathlib import Path

import pytest

import ctm
from ctm.cli import main
from ctm.formats.exports import EXTENSIONS

TALE = "The cat sees a dog. A dog hears the bird. " * 9
CLASSES = "word\tclass\ncat\tnoun\nsees\tverb\n"


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts/tale.txt").write_text(TALE)
    Path("w_metadata.tsv").write_text(CLASSES)
    Path("link.vec").symlink_to("texts/tale.txt")
    Path("link.html").symlink_to("w_metadata.tsv")
    yield
    assert (tmp_path / "texts/tale.txt").read_text() == TALE
    assert (tmp_path / "w_metadata.tsv").read_text() == CLASSES


@pytest.mark.parametrize(
    "options",
    ["--export w.tsv", "--export texts/tale.txt", "--export link.vec", "--out link.html"],
)
def test_the_command_refuses_before_it_writes_anything(options, capsys):
    assert main(f"map texts --classes w_metadata.tsv {options}".split()) == 1
    assert "among the inputs" in capsys.readouterr().err
    assert not Path("map.html").exists() and not Path("w.tsv").exists()


def test_the_functions_refuse_too():
    som = ctm.train_map(ctm.context_vectors(ctm.read_corpus("texts")), epochs=1)
    ctm.read_classes("w_metadata.tsv")
    for write in [
        lambda: ctm.export(som, "texts/../texts/tale.txt"),
        lambda: ctm.export(som, "link.vec"),
        lambda: ctm.export(som, "w.tsv"),
        lambda: ctm.save(som, "link.html"),
        lambda: ctm.plot.save(ctm.plot.umatrix(som), "link.html"),
    ]:
        with pytest.raises(ValueError, match="among the inputs"):
            write()
    assert not Path("w.tsv").exists()


def test_a_result_that_was_read_back_can_be_written_again_until_it_is_edited():
    vectors = ctm.context_vectors(ctm.read_corpus("texts"))
    for _ in range(2):
        ctm.load(ctm.export(vectors, "v.dat")[0])
    Path("v.dat").write_text("1\n0.5 edited\n")
    with pytest.raises(ValueError, match="among the inputs"):
        ctm.export(vectors, "v.dat")
    Path("c.npz").write_bytes(ctm.save(ctm.read_corpus("texts"), "elsewhere.npz").read_bytes())
    ctm.load("c.npz")
    with pytest.raises(ValueError, match="among the inputs"):
        ctm.save(vectors, "c.npz")


def test_saved_vectors_still_spare_their_corpus_and_do_not_name_its_folder(tmp_path):
    path = ctm.save(ctm.context_vectors(ctm.read_corpus("texts")), "v.npz")
    assert tmp_path.name.encode() not in path.read_bytes()
    program = "import ctm; ctm.export(ctm.load('v.npz'), 'link.vec')"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "among the inputs" in result.stderr


@pytest.mark.parametrize("folder", ["texts", "."])
def test_a_second_run_reads_the_same_corpus(folder, monkeypatch, capsys):
    monkeypatch.chdir("texts" if folder == "." else ".")
    Path(folder, "kinds.csv").write_text("word,class\ncat,noun\n")
    exports = [f"--export={folder}/v{ending}" for ending in [*EXTENSIONS, ".npz"]]
    for _ in range(2):
        assert main(["map", folder, "--epochs=2", f"--classes={folder}/kinds.csv", *exports]) == 0
        assert "90 words of 7 types" in (printed := capsys.readouterr().out)
    assert "skipped: " in printed and "v.csv" in printed.split("Lexicon")[0]


@pytest.mark.parametrize(
    "text",
    [
        "1\n1984 was cold.",
        "2\nOn 3 May 1850 he left.\n",
        "19 2\nOn 3 May 1850.\n",
        "2 3\nTwo men, 3 dogs.",
        "word,verb\na,b",
    ],
)
def test_a_text_that_begins_like_an_export_is_read(text):
    Path("texts/more.txt").write_text(text)
    assert ctm.read_corpus("texts").documents == ("more.txt", "tale.txt")


def test_a_saved_result_is_skipped_whatever_bytes_its_zip_header_has():
    path = ctm.save(ctm.context_vectors(ctm.read_corpus("texts")), "texts/v.npz")
    content = path.read_bytes()
    path.write_bytes(content[:14] + b"\n" * 4 + content[18:])  # A checksum may hold line ends.
    assert ctm.read_corpus("texts").source["skipped"] == "v.npz"
