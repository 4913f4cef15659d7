"""Rank the words that two corpora use most differently, as a table for a spreadsheet.

examples:
  ctm compare austen/ dickens/             two folders of texts, in one language
  ctm compare age2/ age4/ --speakers CHI --out child.csv
"""

import argparse
import textwrap
from pathlib import Path

from ctm._util import first_few
from ctm.analysis.comparison import FALSE_DISCOVERIES, compare
from ctm.cli.mapping import add_reading_options, reading
from ctm.formats.tables import table_path, write_table
from ctm.readers import read_corpus


def add_options(parser: argparse.ArgumentParser) -> None:
    """Describe the command's options."""
    parser.usage = "%(prog)s FIRST SECOND [options]"
    add = parser.add_argument
    add("first", type=Path, metavar="FIRST", help="a file or folder")
    add("second", type=Path, metavar="SECOND", help="another, which is read with the same options")
    add("--out", default="comparison.csv", metavar="FILE", help="the table (%(default)s)")
    rare = "leave out words that are rarer in either corpus (default: 10)"
    add("--min-count", type=int, default=10, metavar="N", help=rare)
    add("--seed", type=int, default=0, metavar="N", help="for the shuffles behind p (default: 0)")
    add_reading_options(parser)


def run(options: argparse.Namespace) -> None:
    """Read, compare, write the table, and say what it shows."""
    corpora = [read_corpus(path, **reading(options)) for path in (options.first, options.second)]
    out = table_path(options.out)  # Now that the inputs are known, and before the long work.
    print(*corpora, sep="\n")
    table = compare(*corpora, min_count=options.min_count, seed=options.seed)
    write_table(table, out)
    print(textwrap.fill(table.attrs["note"], 100))
    if changed := first_few(table.index[table["q"] < FALSE_DISCOVERIES]):
        print(f"Most changed: {changed}")
    print(f"Wrote {out}")
