"""How far each request has got. It is kept in memory, since nothing but a progress bar depends on it."""

import time
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    caller: Hashable
    method: str
    path: str
    started: float = field(default_factory=time.monotonic)
    step: str | None = None
    done: int = 0
    total: int | None = None


_current: ContextVar[Job | None] = ContextVar("job", default=None)
_under_way: set[Job] = set()


@contextmanager
def under_way(job: Job) -> Iterator[None]:
    token = _current.set(job)
    _under_way.add(job)
    try:
        yield
    finally:
        _under_way.discard(job)
        _current.reset(token)


def any_under_way() -> bool:
    return bool(_under_way)


def jobs_of(caller: Hashable) -> list[Job]:
    """A caller's other requests, oldest first."""
    others = (job for job in _under_way.copy() if job.caller == caller and job is not _current.get())
    return sorted(others, key=lambda job: job.started)


def report(step: str, done: int = 0, total: int | None = None) -> None:
    """Say what this request is doing, in a lead's words, such as "Reading items"."""
    if job := _current.get():
        job.step, job.done, job.total = step, done, total


def track(things: Iterable[T], step: str, total: int | None = None) -> Iterator[T]:
    """Pass things through, reporting how many have gone by."""
    for done, thing in enumerate(things):
        report(step, done, total)
        yield thing
