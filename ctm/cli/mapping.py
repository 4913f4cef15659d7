"""Map the words of your texts, as a web page that needs no server or network.

examples:
  ctm map                                  Grimms' tales, as in Zhao et al.'s Figure 1
  ctm map my_texts/ --vectors spectral     a folder of texts, by the most accurate method
  ctm map eve.cha --speakers CHI --out child.html --export child.csv
  ctm map my_texts/ --out figure.pdf --width-mm 170 --no-caption
"""

import argparse
import re
from pathlib import Path
from typing import Any

import pandas as pd

from ctm import datasets, formats
from ctm._util import check_not_input, counted, first_few, whole_number
from ctm.analysis.knn import can_vote, knn_accuracy
from ctm.classes import tag_classes
from ctm.corpus import Corpus
from ctm.formats.exports import FORMATS, export_plan
from ctm.readers import read_classes, read_corpus
from ctm.recipe import KINDS, Run, plan
from ctm.recipe.recipe import tally

LEXICONS = {"english": datasets.english_classes, "chinese": datasets.chinese_classes}
READING = ["format", "encoding", "language", "speakers", "column", "tags", "user_dict"]


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.usage = "%(prog)s [PATH ...] [options]"
    paths = "files or folders (default: Grimm)"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=paths)
    add = parser.add_argument_group("results").add_argument
    add("--out", type=Path, default="map.html", help=".html, .svg, .pdf or .png (%(default)s)")
    add("--title", metavar="TEXT", help="a title for the map (a page's default names the corpus)")
    quoting = "quote up to N lines of your text for each word on the page (default: none)"
    add("--lines", type=int, default=0, metavar="N", help=quoting)
    add("--glosses", action="store_true", help="give Chinese words pinyin and English on the page")
    add("--width-mm", type=float, metavar="MM", help="a picture's width on paper")
    add("--no-caption", action="store_true", help="leave the caption out")
    add(
        "--export",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the vectors of the whole lexicon too: .csv, .vec (word2vec), .mat (MATLAB), "
        ".dat (SOM_PAK; or Emergent, with --export-format emergent), .dislex or .tsv (Embedding "
        "Projector); or the map: "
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
    add("--vectors", choices=KINDS, help="the method (default: context, the papers')")
    spelling = "let words that are spelled alike inform one another (implies --vectors spectral)"
    add("--spelling", action="store_true", help=spelling)
    add("--min-count", type=int, default=3, metavar="N", help="leave out rarer words (default: 3)")
    add("--words", type=int, metavar="N", help="map the N commonest (default: 300)")
    add("--shape", type=_shape, metavar="ROWSxCOLS", help="such as 50x60 (default: to suit)")
    add("--epochs", type=int, default=200, metavar="N", help="rounds of training (default: 200)")
    radius = "(default: 25 and 1 on 50x60, and the first in proportion on other shapes)"
    add("--radius", type=float, nargs=2, metavar=("FIRST", "LAST"), help=radius)
    add("--lattice", choices=["rectangular", "hexagonal"], default="rectangular")
    add("--seed", type=int, default=0, metavar="N", help="another seed, another trial (default: 0)")
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Describe the options of `read_corpus`."""
    add = parser.add_argument_group("reading (the format and encoding are detected)").add_argument
    add("--format", help="text, segmented, tagged, conllu, vertical, trees, chat, xml or table")
    add("--encoding", help="such as utf-8 or gb18030")
    add("--language", help="tr or az, which have their own rule for lower case")
    add("--speakers", nargs="+", metavar="NAME", help="the speakers to keep in CHAT files")
    add("--column", help="the column of a table that holds the text")
    add("--keep-case", action="store_true", help="count 'The' and 'the' as two words")
    add("--tags", action="store_true", help="give raw Chinese jieba's tags")
    add("--user-dict", type=Path, metavar="FILE", help="your own words, for cutting raw Chinese")


def reading(options: argparse.Namespace) -> dict[str, Any]:
    """Give the arguments that those options stand for."""
    return {name: getattr(options, name) for name in READING} | {"lowercase": not options.keep_case}


def _shape(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d+)\s*[x×,*]\s*(\d+)\s*", text, re.I)):
        raise argparse.ArgumentTypeError(f"give rows and columns, such as 50x60, not {text!r}")
    return int(match[1]), int(match[2])


def run(options: argparse.Namespace) -> None:
    """Read, train, write the results, and print a summary."""
    from ctm.plot import save, word_map
    from ctm.plot.cards import map_with_cards
    from ctm.plot.saving import checked_format

    is_page = checked_format(options.out, options.width_mm) == "html"
    if (whole_number("--lines", options.lines, 0) or options.glosses) and not is_page:
        raise ValueError("--lines and --glosses are for a web page. Let --out end in .html.")
    outputs = [options.out]
    for path in options.export:
        saved = path.suffix.lower() == ".npz"
        outputs += [path] if saved else export_plan(path, options.export_format)[1]
    corpus = _corpus(options)
    classes = _classes(options, corpus)
    for path in outputs:  # Now that the inputs are known, and before the long work.
        check_not_input(path)
    names = ["spelling", "min_count", "words", "shape", "epochs", "radius", "lattice", "seed"]
    settings = {name: getattr(options, name) for name in names}
    kind = options.vectors or ("spectral" if options.spelling else "context")
    made = plan(corpus, kind, **settings).run(corpus)

    print(corpus, *_summary(made, classes), sep="\n")
    if is_page:
        glosses = datasets.chinese_glosses(made.vectors.words) if options.glosses else None
        about = {"glosses": glosses, "title": options.title, "lines": options.lines}
        figure = map_with_cards(made, corpus, classes, **about)
    else:
        figure = word_map(made.som, classes, title=options.title)
    written = save(figure, options.out, width_mm=options.width_mm, caption=not options.no_caption)
    print(f"Wrote {_from_here(written)}" + ", which quotes your text" * bool(options.lines))
    for path in options.export:
        if path.suffix.lower() == ".npz":
            files = [formats.save(made.som, path)]
        else:
            result = made.som if path.suffix.lower() == ".cod" else made.vectors
            files = formats.export(result, path, options.export_format)
        print("Wrote", " and ".join(map(_from_here, files)))


def _summary(made: Run, classes: pd.Series | None) -> list[str]:
    vectors, som, dropped = made.vectors, made.som, made.vectors.dropped
    lexicon = tally([*vectors.words, *dropped])
    lines = [f"Lexicon: {lexicon} with {vectors.parameters['min_count']} or more occurrences"]
    if dropped:
        lines.append(
            f"Vectors: {len(vectors):,}. Left out, with {vectors.origin.why_dropped}: "
            f"{counted(len(dropped), 'word')} ({first_few(dropped, 5)})"
        )
    lines.append("Map: the commonest {:,} on {} × {} nodes".format(len(som.words), *som.shape))
    if can_vote(som, classes):
        score = knn_accuracy(som, classes)
        lines.append(
            f"5-NN accuracy: {score.overall:.1%} (baseline {score.baseline:.1%}; "
            f"words with no class: {score.unscored:,})"
        )
    return lines


def _from_here(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _corpus(options: argparse.Namespace) -> Corpus:
    if options.paths:
        table = [] if options.classes in (None, *LEXICONS) else options.classes
        return read_corpus(options.paths, exclude=table, **reading(options))
    if given := [name for name in [*READING, "keep_case"] if getattr(options, name)]:
        option = "--" + given[0].replace("_", "-")
        raise ValueError(
            f"{option} is for your own files, and none is named. Put them first, as in: "
            "ctm map eve.cha --speakers CHI"
        )
    return datasets.grimm()


def _classes(options: argparse.Namespace, corpus: Corpus) -> pd.Series | None:
    choice = options.classes or (None if options.paths else "english")
    if choice in LEXICONS:
        return LEXICONS[choice]()
    if choice:
        return read_classes(choice, corpus, language=options.language)
    return None if corpus.tags is None else tag_classes(corpus, keep_unknown=True)
