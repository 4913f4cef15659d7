"""One folder with all the results of one map, and a script that makes them again."""

import platform
import re
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import metadata
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from ctm._util import PathLike, __version__, call, expect
from ctm._util.files import SIGNATURE
from ctm.analysis import clusters, knn_accuracy
from ctm.analysis.knn import can_vote
from ctm.classes import classes_of
from ctm.corpus import Corpus
from ctm.formats.archive import save
from ctm.formats.exports import export, write_lines
from ctm.recipe import Recipe, Run, methods_paragraph
from ctm.recipe.code import CLASSES, CORPUS, MAP, VECTORS, script
from ctm.recipe.inputs import checksums
from ctm.som import WordMap
from ctm.vectors import WordVectors

PICTURES = "map.png", "map.pdf"
_OPENING = '''"""Make these results again, in a new folder inside "again": python remake.py

requirements.txt has the versions that made them. If the inputs have moved, change their paths.
"""

from pathlib import Path
'''


def save_results(
    corpus: Corpus,
    vectors: WordVectors,
    som: WordMap,
    classes: pd.Series | None = None,
    *,
    home: PathLike = "results",
) -> Path:
    """Save all that a paper needs of one map, in a new numbered folder inside `home`.

    `vectors` are from `corpus`, and `som` is of their commonest words. The folder gets the figures,
    vectors, positions, classes and methods paragraph, and `remake.py`, which checks the inputs'
    checksums and makes them all again. It holds no line of the corpus. Gives the folder.

    The figures are web pages. With Chrome or Chromium installed, the map is also a PNG and a PDF.
    """
    expect(som, WordMap, "a map from ctm.train_map")
    recipe = Recipe.of(som)
    same = np.array_equal(vectors.top(recipe.words).matrix, som.vectors.matrix)
    if not (recipe.method and recipe.training and same):
        raise ValueError(
            "This map was not trained here on the commonest words of these vectors, so no script "
            "could make it again. Save its parts with ctm.save and ctm.export."
        )
    folder = _new_folder(Path(home).expanduser())
    try:
        _fill(folder, corpus, Run(recipe, None, vectors, som), classes)
    except BaseException:
        shutil.rmtree(folder)  # Half of the results would pass for the whole.
        raise
    return folder


def _new_folder(home: Path) -> Path:
    home.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    while True:
        with suppress(FileExistsError):
            (folder := home / str(next(numbers))).mkdir()
            return folder


def _fill(folder: Path, corpus: Corpus, run: Run, classes: pd.Series | None) -> None:
    from ctm import plot

    som, method = run.som, run.recipe.method
    assert method
    score = knn_accuracy(som, classes) if can_vote(som, classes) else None
    texts = {
        "methods.txt": [methods_paragraph(som, corpus, score)],
        "remake.py": _script(corpus, run, classes),
        "requirements.txt": _versions(),
    }
    for name, lines in texts.items():  # The last line tells a corpus reader that this is no text.
        write_lines(folder / name, lines, ["", f"# {SIGNATURE.decode()}"])
    figures = {
        "map": plot.word_map(som, classes),
        "u-matrix": plot.umatrix(som),
        "threshold": plot.frequency_curve(corpus, method.min_count),
    }
    for name, figure in (figures | ({"accuracy": plot.accuracy(score)} if score else {})).items():
        plot.save(figure, folder / f"{name}.html")
    export(run.vectors, folder / "vectors.csv")
    export(som, folder / "positions.csv")
    if classes is None:
        export(clusters(som), folder / "clusters.csv")
    else:
        export(classes_of(run.vectors.words, classes), folder / "classes.csv")
    save(som, folder / "map.npz")
    with ThreadPoolExecutor() as pool:  # Each takes seconds, so other figures have only buttons.
        jobs = {name: pool.submit(plot.save, figures["map"], folder / name) for name in PICTURES}
    # No fault of a browser's is worth the rest of the results.
    if errors := {name: job.exception() for name, job in jobs.items() if job.exception()}:
        missing, cause = " or ".join(errors), next(iter(errors.values()))
        warnings.warn(f"The results have no {missing}. {cause}", stacklevel=3)


def _script(corpus: Corpus, run: Run, classes: pd.Series | None) -> list[str]:
    importing, _, *making = script(run, corpus, None, classes)
    named = CLASSES * (classes is not None)
    return [
        _OPENING,
        importing,
        "from ctm.recipe.inputs import check_inputs",
        "",
        "INPUTS = [  # Each file that was read, and its SHA-256 checksum.",
        *(f"    {each!r}," for each in checksums(corpus, classes)),
        "]",
        "",
        *making,
        call("check_inputs", "INPUTS", CORPUS, named),
        'home = Path(__file__).parent / "again"',
        f"print({call('ctm.save_results', CORPUS, VECTORS, MAP, named, 'home=home')})",
    ]


def _versions() -> list[str]:
    """Pin the packages that this one needs, as pip reads them."""
    needs = (each for each in metadata.requires("contextual-som") or () if "extra ==" not in each)
    names = (re.split(r"[^\w.-]", each)[0] for each in needs)
    return [
        f"# Python {platform.python_version()} on {platform.system()} {platform.machine()}",
        f"# contextual-som {__version__}: install it from the project, and not by name.",
        *(f"{name}=={metadata.version(name)}" for name in names),
    ]
