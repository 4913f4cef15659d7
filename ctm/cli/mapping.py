"""Map the words of your texts, as a web page that needs no server or network.

examples:
  ctm map                                  Grimms' tales, as in Zhao et al.'s Figure 1
  ctm map my_texts/ --vectors spectral     a folder of texts, by the most accurate method
  ctm map eve.cha --speakers CHI --out child.html --export child.csv
"""

import argparse
import re
from pathlib import Path

import pandas as pd

import ctm
from ctm.formats import FORMATS
from ctm.som import default_shape

METHODS = ["context", "spectral", "hal"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.usage = "%(prog)s [PATH ...] [options]"
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: Grimm)"
    )
    add = parser.add_argument_group("results").add_argument
    add(
        "--out", type=Path, default="map.html", help=".html, .svg, .pdf or .png (default: map.html)"
    )
    add(
        "--export",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the vectors of the whole lexicon too: .csv, .vec (word2vec), .mat (MATLAB), "
        ".dat (SOM_PAK), .dislex, .dtbl (Emergent) or .tsv (Embedding Projector); or the map: "
        ".cod (SOM_PAK) or .npz (for ctm.load). May be repeated",
    )
    add("--export-format", choices=FORMATS, help="the format, where the extension does not tell")
    add(
        "--classes",
        metavar="FILE",
        help="a CSV or Excel file of words and classes to color and score by, or 'english' or "
        "'chinese' (default: the corpus's tags, or else the map's own clusters)",
    )

    add = parser.add_argument_group("vectors and map").add_argument
    add("--vectors", choices=METHODS, default="context", help="the method (default: the papers')")
    add("--min-count", type=int, default=3, metavar="N", help="leave out rarer words (default: 3)")
    add("--words", type=int, default=300, metavar="N", help="map the N commonest (default: 300)")
    add(
        "--shape",
        type=_shape,
        metavar="ROWSxCOLS",
        help="such as 50x60 (default: to suit the words)",
    )
    add("--epochs", type=int, default=200, metavar="N", help="rounds of training (default: 200)")
    add(
        "--radius",
        type=float,
        nargs=2,
        metavar=("FIRST", "LAST"),
        help="(default: half the rows, 1)",
    )
    add("--lattice", choices=["rectangular", "hexagonal"], default="rectangular")
    add("--seed", type=int, default=0, metavar="N", help="another seed, another trial (default: 0)")

    add = parser.add_argument_group("reading (the format and encoding are detected)").add_argument
    add("--format", help="text, segmented, tagged, conllu, chat, xml or table")
    add("--encoding", help="such as utf-8 or gb18030")
    add("--language", help="tr or az, which have their own rule for lower case")
    add("--speakers", nargs="+", metavar="NAME", help="the speakers to keep in CHAT files")
    add("--column", help="the column of a table that holds the text")
    add("--keep-case", action="store_true", help="count 'The' and 'the' as two words")
    add("--tags", action="store_true", help="tag raw Chinese with jieba, and color by the tags")
    add("--user-dict", type=Path, metavar="FILE", help="your own words, for cutting raw Chinese")


def _shape(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d+)\s*[x×,*]\s*(\d+)\s*", text, re.I)):
        raise argparse.ArgumentTypeError(f"give rows and columns, such as 50x60, not {text!r}")
    return int(match[1]), int(match[2])


def run(options: argparse.Namespace) -> None:
    """Read, train, write the results, and print a summary."""
    _check_outputs(options)
    corpus = _corpus(options)
    classes = _classes(options, corpus)
    seed = {} if options.vectors == "hal" else {"seed": options.seed}
    vectors = getattr(ctm, f"{options.vectors}_vectors")(corpus, options.min_count, **seed)
    top = vectors.top(options.words)
    shape = options.shape or default_shape(len(top))
    radius = options.radius or (max(1, min(shape) / 2), 1)
    som = ctm.train_map(top, shape, epochs=options.epochs, radius=radius, lattice=options.lattice)

    print(corpus)
    print(f"Vectors: {len(vectors):,} words with {options.min_count} or more occurrences")
    print(f"Map: the commonest {len(top):,} on {shape[0]} × {shape[1]} nodes")
    if classes is not None and ctm.classes_of(som.words, classes).count() > 5:
        score = ctm.knn_accuracy(som, classes)
        print(
            f"5-NN accuracy: {score.overall:.1%} (baseline {score.baseline:.1%}; "
            f"words with no class: {score.unscored:,})"
        )
    print(f"Wrote {_from_here(ctm.plot.save(ctm.plot.word_map(som, classes), options.out))}")
    for path in options.export:
        if path.suffix.lower() == ".npz":
            ctm.save(som, path)
            written = [path]
        else:
            result = som if path.suffix.lower() == ".cod" else vectors
            written = ctm.export(result, path, options.export_format)
        print("Wrote", " and ".join(map(_from_here, written)))


def _from_here(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _check_outputs(options: argparse.Namespace) -> None:
    """Refuse, before any long work, a result that has no format or would replace an input."""
    if options.out.suffix.lower() not in (".html", ".htm", ".svg", ".pdf", ".png"):
        raise ValueError(f"--out must end in .html, .svg, .pdf or .png, not {options.out.name!r}.")
    endings = [ending for some in FORMATS.values() for ending in some] + [".npz"]
    for path in options.export:
        if not options.export_format and path.suffix.lower() not in endings:
            raise ValueError(f"--export {path} must end in {', '.join(endings)}.")
    named = [*options.paths, options.classes, options.user_dict]
    inputs = [Path(path).resolve() for path in named if path]
    for path in [options.out, *options.export]:
        if path.exists() and any(path.resolve().is_relative_to(source) for source in inputs):
            raise ValueError(f"{path} is among the inputs. Write the results somewhere else.")


def _corpus(options: argparse.Namespace) -> ctm.Corpus:
    if not options.paths:
        return ctm.datasets.grimm()
    names = ["format", "encoding", "language", "speakers", "column", "tags", "user_dict"]
    reading = {name: getattr(options, name) for name in names}
    return ctm.read_corpus(options.paths, lowercase=not options.keep_case, **reading)


def _classes(options: argparse.Namespace, corpus: ctm.Corpus) -> pd.Series | None:
    choice = options.classes or (None if options.paths else "english")
    if choice in ("english", "chinese"):
        return getattr(ctm.datasets, f"{choice}_classes")()
    if choice:
        return ctm.read_classes(choice, corpus, language=options.language)
    return None if corpus.tags is None else ctm.tag_classes(corpus, keep_unknown=True)
