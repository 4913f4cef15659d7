"""Retrain as the controls move: in the background, and so that the latest request wins."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from time import monotonic

import ipywidgets as ui

from ctm.corpus import Corpus
from ctm.recipe import Recipe, Run
from ctm.vectors import WordVectors
from ctm.widgets.board import FULL
from ctm.widgets.panel import in_plain_words


class _Superseded(Exception):
    """A newer request has made the running one pointless."""


class Trainer:
    """Holds the last good `run`. A new one goes to `show`, and a failure to `complain`."""

    def __init__(
        self,
        source: Corpus | WordVectors,
        first: Recipe,
        show: Callable[[Run], None],
        complain: Callable[[str], None],
    ) -> None:
        self.run = first.run(source)
        self.progress = ui.FloatProgress(max=1, layout={**FULL, "visibility": "hidden"})
        self._source, self._show, self._complain = source, show, complain
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="ctm-explorer")
        self._wanted, self._job = first, Future[None]()
        self._job.set_result(None)
        self._reported = 0.0

    def request(self, recipe: Recipe) -> None:
        """Start on `recipe`, and abandon any training that is under way."""
        self._wanted = recipe
        self._job = self._worker.submit(self._train, recipe)

    def settled(self) -> Run:
        """Wait until every request has been served, and give the last good run."""
        self._job.result()
        return self.run

    def _train(self, recipe: Recipe) -> None:
        def check() -> None:
            if self._wanted is not recipe:
                raise _Superseded

        def starting(stage: str) -> None:
            check()
            self.progress.description, self.progress.value = stage, 0.03
            self.progress.layout.visibility = "visible"

        def advance(done: int, total: int) -> None:
            check()
            if monotonic() - self._reported > 0.1:
                self._reported, self.progress.value = monotonic(), done / total

        run = None
        try:
            run = recipe.run(self._source, self.run, advance, starting)
            check()
            self._show(run)
            self.run = run
            self._complain("")
        except _Superseded:
            return
        except Exception as error:  # In a thread, nobody would see it otherwise.
            if run:  # It could be trained but not drawn.
                self._show(self.run)
            self._complain(f"{in_plain_words(error)} This is still the last good map.")
        self.progress.layout.visibility = "hidden"
