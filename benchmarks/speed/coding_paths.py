"""Coders at work, alone, together and under a lead's eye."""

import statistics
import time
from functools import partial

from benchmarks.speed import survey
from benchmarks.speed.timing import Measurement, meanwhile, median_seconds, seconds
from tests.support.project import ok

CONSOLE_POLL_SECONDS = 3


def cycle(coder):
    ok(coder.answer(coder.next(), survey.CODES[0]))


def cycles(server, sizes):
    """Projects take turns, so that a change in the machine's speed falls on all of them alike."""
    coders = {}
    for size in sizes:
        project = survey.labelled_project(server, size)
        project.draw(run="run-1", size=min(size, 100_000), double_coded=size)
        coders[size] = project.coder()
    rounds = [{size: seconds(partial(cycle, coder)) for size, coder in coders.items()} for _ in range(500)]
    for size in sizes:
        took = statistics.median(each[size] for each in rounds)
        yield Measurement(f"Coder cycle (next + answer), {size:,} items", took, peer=f"cycle {size}")


def teams(server, _sizes):
    project = survey.labelled_project(server, 10_000)
    project.draw(run="run-1", size=10_000, double_coded=10_000)
    team = [project.coder(f"coder-{n}") for n in range(8)]
    with meanwhile(lambda number: cycle(team[number]), threads=8) as done:
        took = seconds(partial(time.sleep, 6))
        count = len(done)
    yield Measurement("8 coders at once", count / took, "cycles/s", peer="8 coders")


def polls(server, _sizes):
    project = survey.coded_project(server, 400)
    leads = [_Lead(project, f"lead-{n}") for n in range(20)]
    leads[0].poll()
    yield Measurement("A poll when nothing has changed", median_seconds(lambda: leads[0].poll, 300))

    watched = survey.labelled_project(server, 10_000)
    watched.draw(run="run-1", size=10_000)
    watchers, coder = [_Lead(watched, f"lead-{n}") for n in range(20)], watched.coder()
    for name, pollers in (("an idle sample", leads), ("the coder's own sample", watchers)):
        alone = _rate(coder)
        with meanwhile(
            lambda number, pollers=pollers: pollers[number].poll(), CONSOLE_POLL_SECONDS, threads=20
        ):
            slowed = 100 * (1 - _rate(coder) / alone)
        yield Measurement(f"A coder with no think time slows, when 20 leads poll {name}", slowed, "%")


def _rate(coder, duration=CONSOLE_POLL_SECONDS):
    count, end = 0, time.perf_counter() + duration
    while time.perf_counter() < end:
        cycle(coder)
        count += 1
    return count / duration


class _Lead:
    def __init__(self, project, name):
        self.http, self.path, self.etag = (
            project.member("lead", name),
            f"{project.path}/samples/s/agreement",
            "",
        )

    def poll(self):
        self.etag = self.http.get(self.path, headers={"If-None-Match": self.etag}).headers["etag"]
