"""Coders who work flat out, and a check of the database against what they were told."""

import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier, Event

import psutil
from sqlalchemy import NullPool, create_engine, text

from tests.support.project import ok

CODES = ("price", "service", "other")
PATIENCE_SECONDS = 120


def code_for(*words):
    """A code that differs by item and coder, so that an answer filed in the wrong place shows."""
    return CODES[zlib.crc32(repr(words).encode()) % len(CODES)]


def machine_labels(count):
    return {f"i{n}": code_for(n) for n in range(count)}


def new_items(count, prefix="new", length=20):
    return [{"id": f"{prefix}-{n}", "text": f"{n} ".ljust(length, "x")} for n in range(count)]


def query(database_url, sql, **values):
    engine = create_engine(database_url, poolclass=NullPool)
    with engine.begin() as connection:
        result = connection.execute(text(sql), values)
        return [tuple(row) for row in result] if result.returns_rows else None


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def at_once(work, arguments):
    """Call `work` on each argument in a thread of its own, all starting at the same moment."""
    arguments = list(arguments)
    start = Barrier(len(arguments))

    def when_all_are_ready(argument):
        start.wait()
        return work(argument)

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(when_all_are_ready, arguments))


@contextmanager
def meanwhile(*jobs):
    """Call each job over and over, in a thread of its own, until the block ends."""
    done = Event()

    def repeat(job):
        job()
        while not done.wait(0.02):
            job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(repeat, job) for job in jobs]
        try:
            yield
        finally:
            done.set()
        for job in running:
            job.result()


class Team:
    """A project's coders, shared out among servers, with a record of every answer acknowledged."""

    def __init__(self, project, size, servers=None):
        self.project = project
        self.coders = [project.coder(f"coder-{n}") for n in range(size)]
        for n, coder in enumerate(self.coders if servers else []):
            coder.http = servers[n % len(servers)].client(coder.token)
        self.acknowledged = {}
        self.refusals = Counter()

    def answer(self, coder, served, code, may_refuse=(), **fields):
        reply = coder.answer(served, code, **fields)
        if reply.status_code in may_refuse:
            self.refusals[reply.status_code] += 1
        else:
            ok(reply)
            self.acknowledged[served["text"], coder.id] = code
        return reply

    def work(self, coder, may_refuse=()):
        """Answer until nothing is on offer. Some answers ask for the next item as well."""
        offered = None
        while served := offered or coder.next():
            code = code_for(served["text"], coder.id)
            offered = self.answer(coder, served, code, may_refuse, next=code != CODES[0]).json().get("next")

    def finish(self, may_refuse=()):
        at_once(lambda coder: self.work(coder, may_refuse), self.coders)

    def stored(self):
        rows = self.project.stored_answers()
        answers = {(row["item"], row["coder"]): row["value"] for row in rows}
        assert len(answers) == len(rows)
        return answers

    def check_complete(self):
        """Exactly the acknowledged answers are stored, and each item has exactly the planned number."""
        stored = self.stored()
        assert stored == {key: code for key, code in self.acknowledged.items() if code is not None}
        planned = query(
            self.project.server.database_url,
            """SELECT items.id, sample_items.coders FROM projects
               JOIN samples ON samples.project_pk = projects.pk
               JOIN sample_items ON sample_items.sample_pk = samples.pk
               JOIN items ON items.project_pk = projects.pk AND items.number = sample_items.item
               WHERE projects.id = :project""",
            project=self.project.id,
        )
        assert Counter(item for item, _ in stored) == dict(planned)
        progress = ok(self.project.get("/samples/s"))["progress"]
        assert (progress["planned"], progress["answered"], progress["due"]) == (len(stored), len(stored), 0)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
