"""Exports, read back by other readers than ours where there are any."""

import csv

import numpy as np
import pytest
from scipy.io import loadmat

import ctm
from ctm.formats.exports import FORMATS

WORDS = ["猫", "10 000", "10_000", "=1+1", "nan", 'a,"b', "#", "x", "weight=2", "a\nb"]
PAIR = ctm.WordVectors(["cat", "hen"], [[0.5, 1], [4, -2]])

pytestmark = pytest.mark.filterwarnings("ignore:Renamed", "ignore:Emergent opens")


@pytest.fixture(params=[np.float32, np.float64])
def vectors(request):
    return ctm.WordVectors(
        WORDS, np.random.default_rng(0).normal(size=(10, 3)).astype(request.param)
    )


@pytest.fixture
def som():
    codebook = np.arange(6.0).reshape(2, 3, 1)
    words = ctm.WordVectors(["a", "b", "c"], [[0.1], [4.1], [3.9]])
    return ctm.train_map(words, (2, 3), epochs=0, init=codebook, lattice="hexagonal")


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_is_exact_and_runs_no_formula(vectors, tmp_path):
    (path,) = ctm.export(vectors, tmp_path / "a.CSV")
    header, *rows = csv_rows(path)
    assert header == ["word", "v1", "v2", "v3"]
    assert [row[0] for row in rows] == [word.replace("=1", "'=1") for word in WORDS]
    assert (np.array([row[1:] for row in rows], vectors.matrix.dtype) == vectors.matrix).all()
    assert list(ctm.read_features(path).index) == WORDS


@pytest.mark.parametrize("word", ["+1", "-x", "@a", "\t=1", "'=1"])
def test_every_kind_of_formula_is_guarded(word, tmp_path):
    (path,) = ctm.export(ctm.WordVectors([word, "'tis"], [[1], [2]]), tmp_path / "a.csv")
    assert [row[0] for row in csv_rows(path)[1:]] == ["'" + word, "'tis"]


def test_word2vec_renames_without_a_collision(vectors, tmp_path):
    models = pytest.importorskip("gensim.models")
    with pytest.warns(UserWarning, match="'10 000' to '10_000_2'"):
        (path,) = ctm.export(vectors, tmp_path / "a.txt")
    read = models.KeyedVectors.load_word2vec_format(path, datatype=vectors.matrix.dtype.type)
    assert read.index_to_key == ["猫", "10_000_2", *WORDS[2:-1], "a_b"]
    assert (read.vectors == vectors.matrix).all()


def test_matlab(vectors, som, tmp_path):
    read = loadmat(*ctm.export(vectors, tmp_path / "a.mat"), simplify_cells=True)
    assert list(read["words"]) == WORDS and (read["matrix"] == vectors.matrix).all()
    read = loadmat(*ctm.export(som, tmp_path / "a.mat"))
    assert read["codebook"].shape == (2, 3, 1)
    assert np.c_[read["row"], read["col"]].tolist() == [[1, 1], [2, 2], [2, 2]]


def test_counts(tmp_path):
    counts = ctm.count_neighbors(ctm.Corpus.from_sentences([["a", "=b"], ["a", "=b"]]), 1)
    assert csv_rows(*ctm.export(counts, tmp_path / "a.csv")) == [
        ["word", "neighbor", "offset", "count"],
        ["'=b", "a", "-1", "2"],
        ["a", "'=b", "1", "2"],
    ]
    read = loadmat(*ctm.export(counts, tmp_path / "a.mat"), simplify_cells=True)
    assert list(read["contexts"]) == ["a", "=b"]
    assert (
        read["right1"].toarray().tolist() == read["left1"].T.toarray().tolist() == [[0, 2], [0, 0]]
    )
    with pytest.raises(ValueError, match="csv or matlab"):
        ctm.export(counts, tmp_path / "a.vec")


@pytest.mark.parametrize(
    ("format", "texts"),
    [
        ("som_pak", ["2\n0.5 1 cat\n4 -2 hen\n"]),
        (
            "dislex",
            [
                "instances\nnwordrep 2\nword-representations\n"
                "cat 0.50000 1.00000\nhen 4.00000 -2.00000\n"
            ],
        ),
        (
            "emergent",
            [
                '_H:\t$Name\t%Input[1:0]<1:2>\t%Input[1:1]\n_D:\t"cat"\t0.5\t1.0\n_D:\t"hen"\t4.0\t-2.0\n'
            ],
        ),
        ("projector", ["0.5\t1.0\n4.0\t-2.0\n", "cat\nhen\n"]),
    ],
)
def test_layouts(format, texts, tmp_path):
    assert [path.read_text() for path in ctm.export(PAIR, tmp_path / "a", format)] == texts


def test_layouts_of_a_map(som, tmp_path):
    def text(name):
        return ctm.export(som, tmp_path / name)[-1].read_text(encoding="utf-8-sig")

    assert text("a.csv") == "word,row,col\na,0,0\nb,1,1\nc,1,1\n"
    assert text("a.tsv") == text("a.csv").replace(",", "\t")
    assert text("a.cod") == "1 hexa 3 2 gaussian\n0 a\n1\n2\n3\n4 b c\n5\n"
    back = ctm.load(tmp_path / "a.cod")
    assert back.positions.equals(som.positions) and back.lattice == som.lattice


@pytest.mark.parametrize("format", ["som_pak", "dislex", "emergent", "projector"])
def test_no_word_breaks_a_line(vectors, format, tmp_path):
    lines = ctm.export(vectors, tmp_path / "a", format)[-1].read_text("utf-8").splitlines()
    assert len(lines) == len(WORDS) + {"dislex": 3, "projector": 0}.get(format, 1)


def filled(words, dims, value):
    return ctm.WordVectors(map(str, range(words)), np.full((words, dims), value))


@pytest.mark.parametrize(
    ("size", "limit"),
    [
        ((301, 2, 0.5), "at most 300 words.*has 301"),
        ((1, 26, 0.5), r"at most 25 dimensions \(210 in.*has 26\. "),
        ((1, 200, -0.123456789), r"1,000 characters a line \(2,000 in.*has 1,802"),
    ],
)
def test_dislex_warns_beyond_its_limits(size, limit, tmp_path):
    with pytest.warns(UserWarning, match=limit):
        ctm.export(filled(*size), tmp_path / "a.dislex")


@pytest.mark.filterwarnings("error")
def test_no_warning_for_what_the_programs_take(tmp_path):
    ctm.export(filled(300, 25, -0.5), tmp_path / "a.dislex")
    ctm.export(PAIR, tmp_path / "a.dat", format="emergent")


def test_dislex_words_are_cut_to_30_bytes(tmp_path):
    words = ["a" + "猫" * 10, "b" * 31, "b" * 30]
    with pytest.warns(UserWarning, match="Renamed 2"):
        (path,) = ctm.export(ctm.WordVectors(words, np.ones((3, 1))), tmp_path / "a.dislex")
    names = [line.split()[0] for line in path.read_text("utf-8").splitlines()[3:]]
    assert names == ["a" + "猫" * 9, "b" * 28 + "_2", "b" * 30]


def test_som_pak_lines_fit_or_are_refused(tmp_path):
    (path,) = ctm.export(filled(1, 700, -1.23456789e-5), tmp_path / "a.dat")
    assert len(path.read_text().splitlines()[1]) == 700 * len("-1.234568e-05 ") + 1
    ctm.export(ctm.WordVectors(["猫" * 3332 + "a"], [[1]]), path)
    before = path.read_bytes()
    for vectors in filled(1, 715, -1.23456789e-5), ctm.WordVectors(["猫" * 3332 + "ab"], [[1]]):
        with pytest.raises(ValueError, match=r"10,000 bytes.*fewer dimensions"):
            ctm.export(vectors, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("ending", [".dtbl", ".emergent"])
def test_emergent_recommends_an_extension_that_it_opens(ending, tmp_path):
    with pytest.warns(UserWarning, match=r'\.dat.*format="emergent"'):
        (path,) = ctm.export(PAIR, tmp_path / f"a{ending}")
    assert path.read_text().startswith("_H:")


def test_the_projectors_metadata_runs_no_formula(tmp_path):
    vectors = ctm.WordVectors(["=1+1", "@a", "'tis", '"', '"=1"'], np.eye(5))
    expected = ["'=1+1", "'@a", "'tis", '"', '_=1"']
    assert ctm.export(vectors, tmp_path / "a.tsv")[1].read_text().split() == expected
    som = ctm.train_map(vectors, (2, 2), epochs=1)
    assert ctm.export(som, tmp_path / "a.tsv")[1].read_text().split()[3::3] == expected


@pytest.mark.parametrize("format", FORMATS)
def test_a_failed_export_leaves_the_old_files(format, tmp_path, monkeypatch):
    def fail(obj, *paths):
        paths[0].write_text("half")
        raise OSError("disk full")

    ending = FORMATS[format][1].split()[0]
    old = {path: path.read_bytes() for path in ctm.export(PAIR, tmp_path / f"a{ending}")}
    monkeypatch.setitem(FORMATS, format, (fail, FORMATS[format][1]))
    with pytest.raises(OSError, match="disk full"):
        ctm.export(PAIR, next(iter(old)))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == old


def test_an_unknown_format_lists_the_known(tmp_path):
    for name, format in [("a.xyz", None), ("a.csv", "excel")]:
        with pytest.raises(ValueError, match="word2vec"):
            ctm.export(PAIR, tmp_path / name, format)
    assert not list(tmp_path.iterdir())


def test_som_pak_samples(samples):
    som, vectors = ctm.load(samples / "animal2v.cod"), ctm.read_som_pak(samples / "animal.dat")
    assert (som.codebook.shape, som.lattice.kind) == ((10, 12, 16), "hexagonal")
    assert som.positions.loc[["zebra", "duck"]].to_numpy().tolist() == [[0, 0], [0, 11]]
    assert vectors.matrix.shape == (16, 16) and vectors["duck"][10] == 0.3
    assert som.place(vectors).loc["duck"].tolist() == [0, 11]


def test_som_pak_vectors_come_back(vectors, tmp_path):
    back = ctm.load(*ctm.export(vectors, tmp_path / "a.dat"))
    assert back.matrix.tolist() == [[float(f"{x:.6e}") for x in row] for row in vectors.matrix]
    assert back.words[5:9] == ('a,"b', "#", "x", "weight_2")


def test_som_pak_comments_and_odd_labels(tmp_path):
    (path := tmp_path / "a.dat").write_text("# note\n1\n#n size\n1 iris\n\n2 iris weight=3\n3\n")
    assert ctm.load(path).words == ("iris", "iris_2", "#3")
    path.write_text("1 rect 2 1 bubble\n1\n2\n")
    with pytest.warns(UserWarning, match="no labels"):
        assert ctm.load(path).words == ("0,0", "0,1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 cat\n", "line 1.*dimensions"),
        ("2\n1 2 cat\n1 x hen\n", "line 3.*'hen'.*missing"),
        ("2\n1 cat\n", "line 2.*2 numbers"),
        ("1 hexa 2 2 bubble\n1\n2\n", "2 vectors, not 4"),
    ],
)
def test_bad_som_pak(text, cause, tmp_path):
    (tmp_path / "a.cod").write_text(text)
    with pytest.raises(ValueError, match=cause):
        ctm.load(tmp_path / "a.cod")


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_numbers_of_any_size_read_back_exactly(tmp_path, dtype):
    rng = np.random.default_rng(0)
    matrix = (rng.standard_normal((2, 500)) * 10.0 ** rng.integers(-40, 28, 500)).astype(dtype)
    [path] = ctm.export(ctm.WordVectors(["a", "b"], matrix), tmp_path / "a.vec")
    assert (np.loadtxt(path, dtype, skiprows=1, usecols=range(1, 501)) == matrix).all()
