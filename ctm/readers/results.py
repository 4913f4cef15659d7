"""Tell this package's own results from texts, so that a folder can hold both."""

import os
import re
from pathlib import Path

from ctm._util.files import SIGNATURE

_STARTS = re.compile(
    rb"""PK\x03\x04.{26}header\.npy
    | \xef\xbb\xbfword,(v1[,\n]|change,p,q,|row,col\n|class\n|neighbor,offset,count\n)
    | MATLAB\ 5\.0\ MAT-file
    | instances\nnwordrep
    | _H:\t\$Name\t
    | [-+.\de]+(\t[-+.\de]+)+\n  # The Embedding Projector's rows.
    """,
    re.DOTALL | re.VERBOSE,
)
_DIMS = re.compile(
    rb"\d+ (\d{1,5})\n|(\d{1,5})( (rect|hexa) .*)?\n"
)  # word2vec's and SOM_PAK's headers.
_LONGEST_LINE = 500_000


def is_own_result(path: Path) -> bool:
    """Tell whether a file is of a kind that `save`, `export` or `plot.save` writes."""
    with path.open("rb") as file:
        first, second = file.readline(_LONGEST_LINE), file.readline(_LONGEST_LINE)
        start = first + second + file.read(64)  # A zip's header may have line ends in it.
        file.seek(max(0, file.seek(0, os.SEEK_END) - 64))
        if _STARTS.match(start) or SIGNATURE in file.read():
            return True
    if header := _DIMS.fullmatch(first):
        dims, number = int(header[1] or header[2]), rb"-?\d[-+.\de]*"
        row = rb"\S+( %s){%d}\n" if header[1] else rb"(%s[ \n]){%d}"
        return dims > 1 and bool(re.match(row % (number, dims), second))
    return False
