"""Timing jobs on a simulated study of the usual size, and on ten times that along each dimension."""

import random
from collections import defaultdict
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from benchmarks.speed.survey import WORDS, as_csv
from benchmarks.speed.timing import Measurement, seconds
from benchmarks.tables import print_head, print_row
from tests.support.files import upload
from tests.support.project import Project, ok, question

SAMPLED = 400


class Shape(NamedTuple):
    items: int = 5_000
    questions: int = 2
    codes: int = 20
    coders: int = 3
    runs: int = 2
    waves: int = 2
    words: int = 30
    columns: int = 8


class Study:
    """Its files. The first column is `wave`, and each wave has a sample of that name."""

    def __init__(self, shape, seed=0):
        self.shape, self.rng = shape, random.Random(seed)
        self.ids = [f"{self.rng.getrandbits(64):x}" for _ in range(shape.items)]
        self.questions, self.codes, self.coders, self.runs, self.waves, self.columns = (
            [f"{name}-{n}" for n in range(getattr(shape, f"{name}s"))]
            for name in ("question", "code", "coder", "run", "wave", "column")
        )
        skewed = list(accumulate(1 / rank for rank in range(1, shape.codes + 1)))
        self.truth = {
            item: self.rng.choices(self.codes, cum_weights=skewed, k=shape.questions) for item in self.ids
        }

    def said(self, item):
        """A code for each question."""
        rng = self.rng
        return [code if rng.random() < 0.88 else rng.choice(self.codes) for code in self.truth[item]]

    def of_wave(self, wave):
        return self.ids[self.waves.index(wave) :: self.shape.waves]

    @cached_property
    def items_file(self):
        shape, rng = self.shape, self.rng
        rows = (
            [
                item,
                " ".join(rng.choices(WORDS, k=shape.words)),
                self.waves[n % shape.waves],
                *rng.choices("abcde", k=shape.columns),
            ]
            for n, item in enumerate(self.ids)
        )
        return as_csv([["id", "text", "wave", *self.columns], *rows])

    def labels_file(self):
        return as_csv([["id", *self.questions], *([item, *self.said(item)] for item in self.ids)])

    def answers_file(self, wave):
        """Every coder's answers to a random part of one wave."""
        items = self.of_wave(wave)
        items = self.rng.sample(items, min(SAMPLED, len(items) // 2))
        rows = ([item, coder, *self.said(item)] for item in items for coder in self.coders)
        return as_csv([["id", "coder", *self.questions], *rows])

    def empty_project(self, server):
        return Project(server, *(question(name, self.codes) for name in self.questions))

    def project(self, server):
        """With its items, its runs, and each wave's answers imported."""
        project = self.empty_project(server)
        ok(upload(project, "items", self.items_file))
        for run in self.runs:
            ok(upload(project, f"runs/{run}/labels", self.labels_file(), model="simulated"))
        for wave in self.waves:
            ok(upload(project, "answers", self.answers_file(wave), sample=wave, run=self.runs[0]))
        return project


def grown(server, jobs):
    """Each job's usual time, and its worst at ten times. `jobs(server, study)` yields names and calls."""
    usual, times = Shape(), defaultdict(dict)
    # The first round also warms the server up, so the usual shape comes twice.
    for dimension in (None, *Shape._fields, None):
        shape = usual._replace(**{dimension: 10 * getattr(usual, dimension)}) if dimension else usual
        for name, call in jobs(server, Study(shape)):
            times[name][dimension] = seconds(call)
    print_head("Job, in ms", "Usual", *(f"10 × {dimension}" for dimension in Shape._fields))
    for name, took in times.items():
        print_row(name, *(f"{1000 * each:,.0f}" for each in took.values()))
    for name, took in times.items():
        yield Measurement(name, took.pop(None))
        yield Measurement("… at worst, with ten times of one dimension", max(took.values()))
