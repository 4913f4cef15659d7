"""A progress bar that appears only when a job turns out to be long.

tqdm's own `delay` hides a notebook's bar, but still makes its widgets for every short job.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

Report = Callable[[int, int], None]
"""Called with the steps done and the steps in all. It may raise to abandon the job."""

PATIENCE = 1.0  # Seconds before a bar appears.


@contextmanager
def reporting(label: str, progress: bool | Report = True, unit: str = "step") -> Iterator[Report]:
    """Yield a function to report to: `progress` itself, a delayed bar (True) or silence (False)."""
    if callable(progress):
        yield progress
        return
    began, bar = monotonic(), None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.total = total
            bar.update(done - bar.n)
        elif progress and done < total and monotonic() - began > PATIENCE:
            from tqdm.auto import tqdm

            scaled = total >= 10_000
            bar = tqdm(
                desc=label, total=total, initial=done, unit=unit, unit_scale=scaled, leave=False
            )

    try:
        yield report
    finally:
        if bar is not None:
            bar.total = bar.n  # A notebook keeps a bar that ends early, and turns it red.
            bar.close()
