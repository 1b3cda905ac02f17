"""Measuring time and memory, and what a measurement is."""

import gc
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil


class Measurement(NamedTuple):
    path: str
    value: float
    unit: str = "s"
    peer: str | None = None
    """The name of the peer's measurement of the same job."""


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def median_seconds(prepare, repeats=5):
    """`prepare` is not timed, and returns the call that is."""
    return statistics.median(seconds(prepare()) for _ in range(repeats))


def megabytes(server):
    """Pages that processes share are counted for each of them."""
    total = 0
    for process in server.processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20


@contextmanager
def meanwhile(call, pause=0.0, threads=1):
    """Repeat a call in the background while the block runs, and yield its results. An error ends the run."""
    # This process's own collections, over a million rows, would be timed as the server's waits.
    gc.freeze()
    results, stop = [], threading.Event()

    def repeat(number):
        stop.wait(pause * number / threads)
        while not stop.is_set():
            results.append(call(number))
            stop.wait(pause)

    with ThreadPoolExecutor(threads) as pool:
        workers = [pool.submit(repeat, number) for number in range(threads)]
        try:
            yield results
        finally:
            stop.set()
    for worker in workers:
        worker.result()


@contextmanager
def added_megabytes(server):
    """Yields a call that gives the most that the server has grown by."""
    before = megabytes(server)
    with meanwhile(lambda _: megabytes(server), pause=0.02) as memory:
        yield lambda: max([*memory, before]) - before
