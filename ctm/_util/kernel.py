"""Two habits of a notebook's kernel: a mistake reads as a sentence, and closed solutions wait."""

import dis
import sys
from functools import partial
from traceback import walk_tb
from types import TracebackType
from typing import Any


def adapt_kernel() -> None:
    """Give the habits to the Jupyter kernel that this runs in, if any."""
    shell: Any = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if not hasattr(shell, "kernel"):
        return
    shell.input_transformers_cleanup.append(partial(_pass_over_closed_solution, shell))
    if not shell.custom_exceptions:  # There is room for one handler, and the user's comes first.
        shell.set_custom_exc((ValueError, OSError), _show_error)


def _pass_over_closed_solution(shell: Any, lines: list[str]) -> list[str]:
    """Run nothing for a collapsed solution: JupyterLab uncovers the output of any cell it runs."""
    cell = shell.kernel.get_parent().get("metadata", {})
    closed = "solution" in cell.get("tags", []) and cell.get("jupyter", {}).get("source_hidden")
    return [] if closed else lines


def _show_error(shell: Any, kind: type, error: Any, trace: Any, tb_offset: Any = None) -> None:
    """Show a mistake as its message alone, and anything else as usual. The cell still fails."""
    if message := _mistake(error, trace):
        error._render_traceback_ = lambda: [message]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
    vars(error).pop("_render_traceback_", None)  # So that %tb shows it all.


def _mistake(error: Exception, trace: TracebackType) -> str | None:
    """Word an error that we raised on purpose, or a file that the system denied us. No other."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(trace)]
    packages = [module.partition(".")[0] for module in modules]
    while trace.tb_next:
        trace = trace.tb_next
    instruction = dis.opname[trace.tb_frame.f_code.co_code[trace.tb_lasti]]
    if packages[-1] == "ctm" and instruction == "RAISE_VARARGS":  # Not a line that merely failed.
        return str(error)
    callers = [package for package in packages if package not in sys.stdlib_module_names]
    if isinstance(error, OSError) and error.filename and callers[-1] == "ctm":
        remedy = "Check the path, and close the file if another program has it open."
        return f"Cannot open {error.filename}: {error.strerror}. {remedy}"
    return None
