"""Which vectors a map will place."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from figures import grammar

import ctm

FIRST = ctm.Corpus.from_sentences(grammar()[0].sentences())
SECOND = ctm.Corpus.from_sentences(FIRST.shuffled().sentences())  # As unnamed as the first.
FEATURES = pd.DataFrame([[1, 0], [0, 1]], index=["nouna", "verba"])
context, hal, spectral = ctm.context_vectors, ctm.hal_vectors, ctm.spectral_vectors


def map_of(vectors):
    return ctm.train_map(vectors, (6, 8), epochs=10)


def foreign(like):
    return ctm.WordVectors(like.words, np.random.default_rng(0).normal(size=like.matrix.shape))


@pytest.mark.parametrize(
    ("ours", "theirs", "reason"),
    [
        (spectral(FIRST), spectral(SECOND), "another fit"),
        (spectral(FIRST), spectral(FIRST, window=1), "window is 1, not 2"),
        (spectral(FIRST), spectral(FIRST, second_order=False), "second_order"),
        (hal(FIRST, dims=9), hal(SECOND, dims=9), "another fit"),
        (hal(FIRST, dims=9), hal(FIRST, dims=9, window=1), "window"),
        (hal(FIRST, dims=9), hal(FIRST, 40, dims=9), "another fit"),
        (context(FIRST), context(FIRST, seed=1), "their seed is 1, not 0"),
        (context(FIRST), context(FIRST, window=2), "window"),
        (context(FIRST), context(FIRST, normalize=False), "normalize"),
        (context(FIRST, epsilon=1), context(FIRST, epsilon=0.2), "epsilon"),
        (context(FIRST, codes=FEATURES), context(FIRST, codes=1 - FEATURES), "features differ"),
        (context(FIRST, dims=40), spectral(FIRST), "method"),
        (context(FIRST), foreign(context(FIRST)), "origin of these vectors is unknown"),
        (foreign(context(FIRST)), context(FIRST), "origin of this map is unknown"),
    ],
)
def test_vectors_of_another_space_are_refused_also_after_saving(ours, theirs, reason, tmp_path):
    som = map_of(ours)
    loaded = [ctm.load(ctm.save(each, tmp_path / "a.npz")) for each in (som, theirs)]
    for each, vectors in [(som, theirs), loaded]:
        for use in (each.place, each.hits):
            with pytest.raises(ValueError, match=reason):
                use(vectors)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (context(FIRST), context(SECOND, 30)),
        (context(FIRST, codes=FEATURES), context(SECOND, codes=FEATURES[::-1])),
        (spectral(FIRST, 40), spectral(FIRST, 1)),
        (hal(FIRST).top(9), hal(FIRST)),
        (foreign(context(FIRST)), foreign(context(FIRST).top(9))),
    ],
)
def test_vectors_of_one_space_are_placed(ours, theirs):
    som = map_of(ours)
    assert som.place(theirs).to_numpy().tolist() == som.place(theirs.matrix).to_numpy().tolist()


def test_a_trip_through_som_pak_keeps_the_space_and_gives_it_to_no_stranger(tmp_path):
    vectors = context(FIRST)
    som = map_of(vectors)
    [cod], [dat] = ctm.export(som, tmp_path / "a.cod"), ctm.export(vectors, tmp_path / "a.dat")
    for each, given in [(ctm.load(cod), vectors), (som, ctm.load(dat))]:
        assert each.place(given).equals(som.positions)
    with pytest.raises(ValueError, match="share a space"):
        ctm.load(cod).place(context(FIRST, seed=1))


def test_a_file_that_records_no_space_is_checked_by_its_parameters(tmp_path):
    path = ctm.save(map_of(spectral(FIRST)), tmp_path / "a.npz")
    with np.load(path) as file:
        arrays = dict(file)
    header = json.loads(arrays["header"].tobytes())
    del header["origin"], header["text"]
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    som = ctm.load(path)
    assert som.place(spectral(FIRST)).equals(som.positions)
    assert len(som.place(foreign(som.vectors))) == len(som.words)
    with pytest.raises(ValueError, match="their seed"):
        som.place(spectral(FIRST, seed=1))
    old = ctm.load(Path(__file__).parent / "fixtures" / "version-1-vectors.npz")
    assert len(map_of(context(FIRST, dims={-1: 1})).place(old)) == 2
