"""Vectors from other tools' files, and from our own exports."""

import gzip
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctm
from ctm.formats import vector_files, vector_layouts
from ctm.formats.exports import EXTENSIONS

WORDS = ("nan", "null", '"', "=1+1", "'=1", "猫", "Bill", "bill", "１２", "007", ",", '""', "word")
TOLERANCE = {"som_pak": 1e-6, "dislex": 5.1e-6}
PAIR = [[0.5, 1.25], [4, -2.1]]

pytestmark = pytest.mark.filterwarnings("ignore:Renamed", "ignore:Emergent opens")


def read(tmp_path, content, name="v.txt", **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return ctm.read_vectors(tmp_path / name, **options)


def assert_same(back, vectors, format):
    # Emergent has no way to write a quotation mark.
    words = [word for word in vectors.words if format != "emergent" or '"' not in word]
    assert len(back) == len(vectors)
    assert [back.words[row] for row in vectors.rows(words)] == words
    assert np.abs(back.matrix - vectors.matrix).max() <= TOLERANCE.get(format, 0)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("ending", EXTENSIONS)
def test_every_export_comes_back(ending, kind, tmp_path):
    matrix = np.random.default_rng(0).normal(size=(len(WORDS), 3)).astype(kind)
    vectors, format = ctm.WordVectors(WORDS, matrix), EXTENSIONS[ending]
    path = ctm.export(vectors, tmp_path / f"v{ending}")[0]
    (packed := Path(f"{path}.gz")).write_bytes(gzip.compress(path.read_bytes()))
    for back in ctm.load(path), ctm.read_vectors(path), ctm.load(packed):
        assert_same(back, vectors, format)
        assert_same(eval(back.code), vectors, format)


@given(
    st.lists(st.text("a1.,;'\"=#é猫|-", min_size=1, max_size=4), min_size=1, unique=True),
    st.integers(2, 5),
    st.sampled_from(sorted(set(EXTENSIONS.values()))),
)
def test_any_words_come_back(words, dims, format):
    words = [word for word in words if format != "projector" or word[0] != '"'] or ["a"]
    vectors = ctm.WordVectors(words, np.random.default_rng(dims).normal(size=(len(words), dims)))
    with TemporaryDirectory() as folder:
        back = ctm.read_vectors(ctm.export(vectors, Path(folder, "v.txt"), format)[0])
    assert_same(back, vectors, format)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("name", ["v.bin", "v.vec", "v.bin.gz"])
def test_what_gensim_writes(binary, name, tmp_path):
    theirs = pytest.importorskip("gensim.models").KeyedVectors(20)
    theirs.add_vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 20)))
    theirs.save_word2vec_format(str(tmp_path / name), binary=binary)
    ours = ctm.read_vectors(tmp_path / name)
    assert ours.words == WORDS and (ours.matrix.astype(np.float32) == theirs.vectors).all()
    assert ctm.read_vectors(tmp_path / name, max_words=2).words == WORDS[:2]


def test_glove_keeps_odd_words(tmp_path):
    words = (". . .", *WORDS, "new york", "at\xa0home", "\x85", "in nan", "3.5")
    assert read(tmp_path, "".join(f"{word} 0.5 -1e-05\n" for word in words)).words == words


@pytest.mark.parametrize(
    "text",
    [
        "cat 0.5 1.25\nhen 4 -2.1",
        "\ufeff2 2\r\ncat 0.5 1.25 \r\n\r\nhen 4 -2.1 \r\n",
        "cat\t0.5 1.25\nhen\t4 -2.1\n",
        "word a b\ncat 0,5 1,25\nhen 4 -2,1\n",
        '"V1" "V2"\n"cat" 0.5 1.25\n"hen" 4 -2.1\n',
        "cat\t0.5\t1.25\nhen\t4\t-2.1\n",
        "cat, 0.5, 1.25\nhen, 4, -2.1\n",
        ",0,1\ncat,0.5,1.25\nhen,4,-2.1\n",
        "My vectors\n\nword;a;b\ncat;0,5;1,25\nhen;4;-2,1\n",
        "a|word|b\n0.5|cat|1.25\n4|hen|-2.1\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_layouts(text, encoding, tmp_path):
    vectors = read(
        tmp_path, (text if encoding == "utf-8" else text.strip("\ufeff")).encode(encoding)
    )
    assert vectors.words == ("cat", "hen") and vectors.matrix.tolist() == PAIR


def test_excel_and_emergents_own_extension_and_a_maps_metadata(tmp_path):
    vectors = ctm.WordVectors(["cat", "hen"], PAIR)
    pd.DataFrame(PAIR, vectors.words).to_excel(tmp_path / "v.xlsx")
    ctm.export(vectors, tmp_path / "v.dat", "emergent")
    ctm.export(ctm.train_map(vectors, (2, 2), epochs=1), tmp_path / "v.tsv")
    ctm.save(vectors, tmp_path / "v.npz")
    loaded = [ctm.load(tmp_path / name) for name in ("v.dat", "v.tsv", "v.npz")]
    for back in ctm.read_vectors(tmp_path / "v.xlsx"), *loaded:
        assert_same(eval(back.code), vectors, "")


def test_of_repeated_words_the_first_is_kept(tmp_path):
    with pytest.warns(UserWarning, match=r"v.txt: left out.*several \(1\): cat"):
        vectors = read(tmp_path, "3 2\ncat 0.5 1.25\ncat 9 9\nhen 4 -2.1\n")
    assert vectors.matrix.tolist() == PAIR


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("2 2\n", "0 vectors for 2"),
        ("3 2\na 1 2\nb 3 4\n", "2 vectors for 3"),
        ("1 2\na 1 2\nb 3 4\n", "2 vectors for 1"),
        ("a 1 2\nb 3 4\nc 5", "line 3.*2 numbers"),
        ("a 1 2 0\nb 3 4\nc 5 6\n", "line 1.*2 numbers"),
        ("a 1 2\nb 3 nan\nc 5 6\n", "line 2.*'b' has 'nan'"),
        ("word,x,y\na,1,2\nb,3\n", "line 3.*'b' has a blank"),
        ("word,x,y\n" + "a,1,2\n" * 300 + "b,3,4,5\n", "line 302.*more cells"),
        ("a;1.200;0,5\nb;1;2\n", "decimals or thousands"),
        ("0.5\t1.5\n2.5\t3.5\n", "no words.*v_metadata.tsv"),
        ("0.5 1.5\n2.5 3.5\n", "no words"),
        ("word,row,col\na,0,1\n", "places on a map"),
        ("word,neighbor,offset,count\na,b,1,2\n", "counts"),
        ("Once upon a time.\nThe end.\n", "read_corpus"),
        (b"2 1\na \0\0\0\0\nb \0\0", "word 2 of 2"),
        (b"MATLAB 5.0 MAT-file", "damaged"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_files(content, cause, tmp_path):
    with pytest.raises(ValueError, match=f"v.txt.*{cause}"):
        read(tmp_path, content)


def test_a_cut_archive_and_metadata_that_does_not_fit(tmp_path):
    with pytest.raises(ValueError, match=r"v.vec.gz.*damaged"):
        read(tmp_path, gzip.compress(b"a 1 2\nb 3 4\n")[:-9], "v.vec.gz")
    (tmp_path / "v_metadata.tsv").write_text("cat\n")
    with pytest.raises(ValueError, match="2 vectors for 1 words"):
        read(tmp_path, "0.5\t1\n2\t3\n", "v.tsv")


@pytest.mark.parametrize("header", ["", "1000 2\n"])
def test_too_much_is_refused_before_it_is_read(header, tmp_path, monkeypatch):
    monkeypatch.setattr(vector_layouts, "MAX_CELLS", 1000)
    text = header + "".join(f"{'ab'[i % 2]}{i} 1 2\n" for i in range(1000))
    with monkeypatch.context() as patch, pytest.raises(ValueError, match=r"too large.*max_words="):
        patch.setattr(vector_files, "_vector", None)
        read(tmp_path, text)
    assert len(read(tmp_path, text, max_words=500)) == 500


@pytest.mark.parametrize("separator", [" ", ","])
def test_memory_follows_the_matrix(separator, tmp_path, monkeypatch):
    monkeypatch.setattr("ctm.readers.documents.BLOCK", 1 << 14)
    row = separator.join(["", *["0.5"] * 100])
    (tmp_path / "v.txt").write_text("".join(f"w{i}{row}\n" for i in range(10_000)))
    tracemalloc.start()
    vectors = ctm.read_vectors(tmp_path / "v.txt", encoding="utf-8")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert vectors.matrix.nbytes == 4_000_000 and peak < 2.5 * vectors.matrix.nbytes


def test_the_file_is_not_written_over(tmp_path):
    vectors = read(tmp_path, "a 1 2\nb 3 4\n")
    with pytest.raises(ValueError, match="among the inputs"):
        ctm.export(vectors, tmp_path / "v.txt")
