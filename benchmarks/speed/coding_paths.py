"""Coders at work, alone, together and under a lead's eye."""

import statistics
import time
from functools import partial

from benchmarks.speed import survey
from benchmarks.speed.timing import Measurement, meanwhile, median_seconds, seconds
from tests.support.project import Coder, ok

CONSOLE_POLL_SECONDS = 3
LIVE_VIEW = ["/checklist", *(f"/charts/{name}" for name in ("headline", "history", "confusion", "codes"))]


def cycle(coder):
    ok(coder.answer(coder.next(), survey.CODES[0]))


def cycles_apart(coder):
    while True:
        yield cycle(coder)


def cycles_joined(coder):
    """As the coder's page does it."""
    served = coder.next()
    while True:
        served = ok(coder.answer(served, survey.CODES[0], next=True))["next"]
        yield


WAYS = {"one request": cycles_joined, "two requests": cycles_apart}


def cycles(server, sizes):
    """Projects take turns, so that a change in the machine's speed falls on all of them alike."""
    coders = {}
    for size in sizes:
        project = survey.labelled_project(server, size)
        project.draw(run="run-1", size=min(size, 100_000), double_coded=size)
        coders |= {(size, way): work(project.coder(work.__name__)) for way, work in WAYS.items()}
    rounds = [{case: seconds(work.__next__) for case, work in coders.items()} for _ in range(500)]
    for size, way in coders:
        took = statistics.median(each[size, way] for each in rounds)
        yield Measurement(f"Coder cycle in {way}, {size:,} items", took, peer=f"cycle {size}")


def reopened(server, _sizes):
    project = survey.labelled_project(server, 40_000)
    project.draw(run="run-1", method="census", double_coded=12_000)
    coder = project.coder()
    yield Measurement("Coder cycle, 40,000 items", median_seconds(lambda: partial(cycle, coder), 200))
    for verb in ("close", "reopen"):
        ok(project.post(f"/samples/s/{verb}"))
    yield Measurement("… after close and reopen", median_seconds(lambda: partial(cycle, coder), 200))


def veteran(server, sizes):
    project = survey.coded_project(server, sizes[1])
    coders = {
        "who is new": project.coder(),
        f"with {sizes[1] * 13 // 20:,} answers": Coder(project, ok(project.post("/members/first/token"))),
    }
    rounds = [{who: seconds(partial(cycle, coder)) for who, coder in coders.items()} for _ in range(12)]
    for who in coders:
        yield Measurement(f"Cycle of a coder {who}", statistics.median(each[who] for each in rounds))


def teams(server, _sizes):
    for way, work in WAYS.items():
        project = survey.labelled_project(server, 10_000)
        project.draw(run="run-1", size=10_000, double_coded=10_000)
        team = [work(project.coder(f"coder-{n}")) for n in range(8)]
        with meanwhile(lambda number, team=team: next(team[number]), threads=8) as done:
            took = seconds(partial(time.sleep, 6))
            count = len(done)
        yield Measurement(f"8 coders at once, in {way}", count / took, "cycles/s", peer="8 coders")


def polls(server, _sizes):
    project = survey.coded_project(server, 400)
    leads = [_Lead(project, f"lead-{n}") for n in range(20)]
    leads[0].poll()
    yield Measurement("A poll when nothing has changed", median_seconds(lambda: leads[0].poll, 300))

    for name, look in (
        ("poll an idle sample", lambda _, number: leads[number].poll()),
        ("poll the coder's own sample", lambda watchers, number: watchers[number].poll()),
        ("have its live view open", lambda watchers, number: watchers[number].watch()),
    ):
        watched = survey.labelled_project(server, 10_000)
        watched.draw(run="run-1", size=10_000)
        watchers, coder = [_Lead(watched, f"lead-{n}") for n in range(20)], watched.coder()
        before = _rate(coder, CONSOLE_POLL_SECONDS)
        with meanwhile(partial(look, watchers), CONSOLE_POLL_SECONDS, threads=20):
            watched_rate = _rate(coder, 3 * CONSOLE_POLL_SECONDS)
        alone = (before + _rate(coder, CONSOLE_POLL_SECONDS)) / 2
        slowed = 100 * (1 - watched_rate / alone)
        yield Measurement(f"A coder with no think time slows, when 20 leads {name}", slowed, "%")


def _rate(coder, duration):
    count, end = 0, time.perf_counter() + duration
    while time.perf_counter() < end:
        cycle(coder)
        count += 1
    return count / duration


class _Lead:
    def __init__(self, project, name):
        self.http, self.sample, self.etags = project.member("lead", name), f"{project.path}/samples/s", {}

    def poll(self, route="/agreement"):
        """Whether the reply has changed."""
        reply = self.http.get(self.sample + route, headers={"If-None-Match": self.etags.get(route, "")})
        self.etags[route] = reply.headers["etag"]
        return reply.status_code == 200

    def watch(self):
        """What the console's live view asks for."""
        self.poll("")
        if self.poll():
            for route in LIVE_VIEW:
                self.http.get(self.sample + route).raise_for_status()
