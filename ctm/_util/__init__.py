"""Plumbing that knows nothing of words or maps."""

from ctm._util.arrays import blocks, frozen, unit_rows
from ctm._util.checks import as_list, expect, one_of, whole_number, yes_or_no
from ctm._util.display import Summarized, counted, first_few, some_names
from ctm._util.files import PathLike, check_not_input, data_table, file_key, protect, replacing
from ctm._util.kernel import adapt_kernel
from ctm._util.progress import Report, progress_bar, reporting
from ctm._util.settings import Settings, as_typed, call
from ctm._util.threads import CORES, serial_blas, spread

__version__ = "0.1.0"

adapt_kernel()
