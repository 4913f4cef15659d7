"""Run a job again and again as requests come in, so that the latest request wins."""

import threading
from collections.abc import Callable
from contextlib import suppress


class Superseded(Exception):
    """A newer request has made the running job pointless."""


class Latest:
    """Runs `job` once more after each request, never twice at a time.

    A long job calls `check` now and then, and is abandoned there if a newer request is waiting.
    """

    def __init__(self, job: Callable[[], None]) -> None:
        self._job = job
        self._changed = threading.Condition()
        self._requested = False
        self._runner: threading.Thread | None = None

    def request(self, background: bool) -> None:
        """Have the job run: in a thread of its own, or else before this call returns."""
        with self._changed:
            self._requested = True
            if self._runner is not None:
                return
            if background:
                self._runner = threading.Thread(target=self._run, name="ctm-explorer", daemon=True)
                self._runner.start()
                return
            self._runner = threading.current_thread()
        self._run()

    def check(self) -> None:
        """Abandon the job if it is out of date."""
        if self._requested:
            raise Superseded

    def wait(self) -> None:
        """Return when every request has been served."""
        with self._changed:
            self._changed.wait_for(lambda: self._runner in (None, threading.current_thread()))

    def _run(self) -> None:
        try:
            while self._take():
                with suppress(Superseded):
                    self._job()
        except BaseException:
            self._retire()
            raise

    def _take(self) -> bool:
        """Take the waiting request, or retire if there is none."""
        with self._changed:
            requested, self._requested = self._requested, False
            if not requested:
                self._retire()
            return requested

    def _retire(self) -> None:
        with self._changed:
            self._runner = None
            self._changed.notify_all()
