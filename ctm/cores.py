"""Spread array work over the processor's cores, with results that do not depend on their number."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (loads scipy's own BLAS, so that it is limited too)
from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

_usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
CORES = min(8, _usable or 1)

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """One pool per process, because a forked child inherits no threads."""
    return ThreadPoolExecutor(max(1, CORES - 1), thread_name_prefix="ctm")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep each matrix product on one thread, until the last of any overlapping callers leaves.

    BLAS's own threads gain little on small products, stall on a busy machine, and round
    differently with their number.
    """
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_blas().limit(limits=1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def spread(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Do `work` on each job, on all cores, and return the results in order."""
    results: list[Any] = [None] * len(jobs)
    waiting = iter(range(len(jobs)))

    def drain() -> None:
        try:
            for i in waiting:
                results[i] = work(jobs[i])
        finally:
            list(waiting)  # After an error or an interrupt, leave the other threads nothing.

    with serial_blas():
        others = [_pool(os.getpid()).submit(drain) for _ in range(min(CORES, len(jobs)) - 1)]
        drain()
        for other in others:
            if not other.cancel():
                other.result()
    return results
