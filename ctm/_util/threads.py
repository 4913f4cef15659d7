"""Spread array work over the processor's cores, with results that do not depend on their number."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads scipy's own BLAS, so that it is limited too)
from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

_usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
CORES = min(8, _usable or 1)

_lock = threading.Lock()
_limit = ExitStack()
_holders = 0
_thread = threading.local()

# On Linux, malloc asks the system anew for each array larger than the largest that it has freed
# (see M_MMAP_THRESHOLD in mallopt(3)), which slows the first job. This one is never touched.
np.empty(16_000_000, np.uint8)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(process_id: int, name: str, threads: int) -> ThreadPoolExecutor:
    """Keep pools by process, because a forked child inherits no threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix=f"ctm-{name}")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep each matrix product on one thread, until the last of any overlapping callers leaves.

    BLAS's own threads gain little on small products, stall on a busy machine, and round
    differently with their number. Some builds have one limit for the process, which only the thread
    that set it may lift, so a keeper holds it. Others have a limit for each thread.
    """
    global _holders
    if getattr(_thread, "serial", False):
        yield
        return
    keeper = _pool(os.getpid(), "keeper", 1)
    try:
        with _lock:
            _holders += 1
            if _holders == 1:
                keeper.submit(lambda: _limit.enter_context(_blas().limit(limits=1))).result()
        _thread.serial = True
        with _blas().limit(limits=1):
            yield
    finally:
        _thread.serial = False
        with _lock:
            _holders -= 1
            if not _holders:
                keeper.submit(_limit.close).result()


def spread(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Do `work` on each job, on all cores, and return the results in order."""
    if len(jobs) == 1 and getattr(_thread, "serial", False):
        return [work(jobs[0])]
    results: list[Any] = [None] * len(jobs)
    waiting = iter(range(len(jobs)))

    def drain() -> None:
        if not getattr(_thread, "serial", False):  # A new thread of the pool, limited for good.
            _thread.serial = True
            _blas().limit(limits=1)
        try:
            for i in waiting:
                results[i] = work(jobs[i])
        finally:
            list(waiting)  # After an error or an interrupt, leave the other threads nothing.

    with serial_blas():
        pool = _pool(os.getpid(), "worker", max(1, CORES - 1))
        others = [pool.submit(drain) for _ in range(min(CORES, len(jobs)) - 1)]
        try:
            drain()
        finally:
            errors = [other.exception() for other in others if not other.cancel()]
    for error in filter(None, errors):
        raise error
    return results
