"""Saving and loading."""

import json
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import ctm
from ctm._util.files import replacing
from ctm.readers import read_text

FIXTURES = Path(__file__).parent / "fixtures"
TEXT = "*CHI:\tthe cat naps .\n%mor:\tdet|the n|cat v|nap .\n*MOT:\tthe 猫 naps .\n"


@pytest.fixture(scope="module")
def results():
    corpus = read_text(TEXT, name="naps")
    counts = ctm.count_neighbors(corpus, 1, window=2)
    vectors = ctm.context_vectors(corpus, 1, dims={-1: 2, 1: 3})
    narrow = replace(
        counts,
        context_frequencies=counts.context_frequencies[:2],
        matrices={offset: counts[offset][:, :2] for offset in counts.offsets},
    )
    return {
        "corpus": corpus,
        "bare corpus": ctm.Corpus.from_sentences([["nan", "a\0", "", "\ud800", "\n"]]),
        "counts": counts,
        "narrow counts": narrow,
        "lopsided counts": replace(counts, matrices={-1: counts[1], 1: counts[1]}),
        "vectors": vectors,
        "map": ctm.train_map(vectors, (2, 3), epochs=3, lattice="hexagonal"),
    }


def assert_same(a, b):
    if is_dataclass(a):
        assert type(a) is type(b) and repr(a) == repr(b)
        for field in (field for field in fields(a) if field.compare):
            assert_same(getattr(a, field.name), getattr(b, field.name))
    elif isinstance(a, dict):
        assert list(a) == list(b)
        for key in a:
            assert_same(a[key], b[key])
    elif sparse.issparse(a):
        assert_same(a.toarray(), b.toarray())
    elif isinstance(a, np.ndarray):
        np.testing.assert_array_equal(a, b, strict=True)
    elif isinstance(a, pd.DataFrame):
        assert_same(*({name: column.values for name, column in t.items()} for t in (a, b)))
    elif isinstance(a, pd.Categorical):
        assert_same(a.codes, b.codes)
        assert list(a.categories) == list(b.categories)
    else:
        assert a.equals(b) if isinstance(a, pd.Series) else a == b


def test_everything_comes_back_whole(results, tmp_path):
    for name, result in results.items():
        assert_same(result, ctm.load(ctm.save(result, tmp_path / "new" / name)))
    assert len(list((tmp_path / "new").iterdir())) == len(results)
    with np.load(tmp_path / "new" / "counts", allow_pickle=False) as arrays:
        assert "data+1" in arrays and "data-1" not in arrays


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers() | st.sampled_from(["dict", "tuple"]), inner, max_size=2)
    ),
    max_leaves=6,
)


@given(value=VALUES)
def test_any_parameters_come_back_equal(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "parameters.npz"
    ctm.save(ctm.WordVectors(["a"], [[1]], parameters={"x": value}), path)
    assert repr(ctm.load(path).parameters) == repr({"x": value})


def test_version_1_still_opens():
    corpus, counts, vectors, som = (
        ctm.load(FIXTURES / f"version-1-{kind}.npz")
        for kind in ("corpus", "counts", "vectors", "map")
    )
    assert list(corpus.sentences()) == [["the", "cat", "naps", "."], ["the", "猫", "naps", "."]]
    assert (corpus.speakers, corpus.word_tags()["cat"]) == (("CHI", "MOT"), "n")
    assert counts.neighbors("cat").to_dict() == {
        -1: {"the": 1, "naps": 0},
        1: {"the": 0, "naps": 1},
    }
    assert (vectors.words, vectors.matrix.tolist()) == (("cat", "猫"), [[0.25], [4]])
    assert (vectors.parameters, vectors.corpus) == ({"dims": {-1: 1}}, "naps")
    assert som.positions.to_numpy().tolist() == [[0, 0], [1, 1]]
    assert (som.lattice.kind, som.parameters["shape"]) == ("hexagonal", (2, 3))


def test_a_damaged_file_is_refused_or_unharmed(results, tmp_path):
    path, rng = tmp_path / "a.npz", np.random.default_rng(0)
    whole = ctm.save(results["map"], path).read_bytes()
    for broken in (b"", b"words", whole[: len(whole) // 2], whole[:-5]):
        path.write_bytes(broken)
        with pytest.raises(ValueError, match=r"a\.npz is damaged"):
            ctm.load(path)
    for place in rng.choice(len(whole), 150):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            loaded = ctm.load(path)
        except ValueError as error:
            assert "damaged" in str(error)
        else:
            assert_same(results["map"], loaded)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"header": np.frombuffer(json.dumps({"version": 3}).encode(), np.uint8)}, "newer version"),
        ({"token_codes": np.full(8, 99)}, "damaged"),
        ({"lengths": np.array([4, 5])}, "damaged"),
        ({"lengths": np.array([4, 4], dtype=object)}, "damaged"),  # It would need pickle.
    ],
)
def test_a_file_that_save_did_not_write(tmp_path, change, message):
    with np.load(FIXTURES / "version-1-corpus.npz") as arrays:
        np.savez(tmp_path / "a.npz", **{**arrays, **change})
    with pytest.raises(ValueError, match=message):
        ctm.load(tmp_path / "a.npz")


def test_a_failed_save_leaves_the_old_file(results, tmp_path, monkeypatch):
    def fail(file, **arrays):
        file.write(b"half")
        raise OSError("disk full")

    old = ctm.save(results["vectors"], tmp_path / "a.npz").read_bytes()
    monkeypatch.setattr(np, "savez", fail)
    with pytest.raises(OSError, match="disk full"):
        ctm.save(results["map"], tmp_path / "a.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_replacing_keeps_a_private_file_private(tmp_path):
    (path := tmp_path / "a.txt").touch(0o600)
    mode = path.stat().st_mode
    with replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode) == ("new", mode)


def test_what_cannot_be_saved(results, tmp_path):
    with pytest.raises(ValueError, match="not str"):
        ctm.save("a.npz", results["map"])
    with pytest.raises(ValueError, match="export"):
        ctm.save(results["map"], tmp_path / "a.csv")
    with pytest.raises(OSError, match="folder"):
        ctm.save(results["map"], tmp_path)
