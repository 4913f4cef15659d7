"""A progress bar that appears only when a job turns out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

Report = Callable[[int, int], None]
"""Called with the steps done and the steps in all. It may raise to abandon the job."""

PATIENCE = 1.0  # Seconds before a bar appears.


def progress_bar(label: str, unit: str, shown: bool = True) -> tqdm:
    """Make a bar of text. In a notebook, a widget would cost every short job its making."""
    in_notebook = type(sys.stdout).__module__.startswith("ipykernel")
    stream = sys.stdout if in_notebook else sys.stderr  # Jupyter paints errors red.
    look = {"desc": label, "unit": unit, "unit_scale": unit == "B", "ncols": 90, "leave": False}
    # Nested bars share one line, because JupyterLab cannot move its cursor up.
    return tqdm(total=1, position=0, file=stream, delay=PATIENCE, disable=not shown, **look)


@contextmanager
def reporting(label: str, progress: bool | Report = True, unit: str = "step") -> Iterator[Report]:
    """Yield a function to report to: `progress` itself, a delayed bar (True) or silence (False)."""
    with progress_bar(label, unit, bool(progress) and not callable(progress)) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress if callable(progress) else report
