"""Which run's label each item has, where runs grow or follow one another wave by wave."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from sqlalchemy.orm import Session

from app.models import Project, Run, Sample
from app.projects.codeframes import known_mapping, questions_of
from app.runs.service import list_runs
from app.samples.labels import NO_LABEL, Labels, read_labels, to_value
from app.samples.population import load_population
from blindpair.kinds import kind_of
from blindpair.schemas.fields import Choice
from blindpair.stats.arrays import Ints, Mask
from blindpair.stats.study import INVALID, Value


@dataclass(frozen=True)
class LabelsInUse:
    """The arrays are indexed by item number."""

    values: list[Value]
    index: Ints
    """Into `values`, or `NO_LABEL`."""
    runs: Sequence[Run]
    run: Ints
    """Into `runs`, where there is a label."""
    covered: Mask
    """Whether the label is one that a sample was drawn to check."""

    def runs_of(self, numbers: Ints) -> list[Run]:
        return [self.runs[at] for at in np.unique(self.run[numbers][self.index[numbers] != NO_LABEL])]


@dataclass(frozen=True)
class RunReader:
    """The runs' labels for one question, in one codeframe version. Each run is read once."""

    tx: Session
    project: Project
    question: str
    version: int
    samples: Sequence[Sample]
    """Those whose draws will be asked about, in order."""
    _labels: dict[int, Labels] = field(default_factory=dict)

    @cached_property
    def runs(self) -> list[Run]:
        """Those that were asked the question in this version or an earlier one, oldest first."""
        return [run for run in list_runs(self.tx, self.project) if self.carrier(run.codeframe_version)]

    @property
    def read(self) -> list[Run]:
        return [run for run in self.runs if run.pk in self._labels]

    def carrier(self, stored_in: int) -> Callable[[Choice], Value] | None:
        """Reads a choice of an earlier version, which is invalid if one of its codes has no counterpart."""
        tx, project = self.tx, self.project
        before = (
            questions_of(tx, project, stored_in).get(self.question) if stored_in <= self.version else None
        )
        if before is None or (mapping := known_mapping(tx, project, before, stored_in, self.version)) is None:
            return None
        kind = kind_of(questions_of(tx, project, self.version)[self.question])

        def carry(choice: Choice) -> Value:
            carried = all(code in mapping for code in kind.codes_in(choice))
            return to_value(kind.carry(choice, mapping)) if carried else INVALID

        return carry

    def labels(self, run: Run) -> Labels:
        if run.pk not in self._labels:
            labels = read_labels(self.tx, self.project, run, self.question, run.codeframe_version)
            carry = self.carrier(run.codeframe_version)
            assert carry is not None
            values = [
                v if v is INVALID else carry(sorted(v) if isinstance(v, frozenset) else v)
                for v in labels.values
            ]
            self._labels[run.pk] = replace(labels, values=values)
        return self._labels[run.pk]

    def in_use(self, among: Collection[Run]) -> LabelsInUse:
        """A label that a sample covers comes first, then a sampled run's, then any. The later wins a tie."""
        named = {run.id: run for run in self.runs if run in among}
        checked = [(named[sample.run], sample) for sample in self.samples if sample.run in named]
        size = self.project.item_count
        found = LabelsInUse(
            [],
            np.full(size, NO_LABEL),
            list(named.values()),
            np.zeros(size, np.intp),
            np.zeros(size, np.bool_),
        )
        offsets: dict[int, int] = {}

        def take(run: Run, labels: Labels, numbers: Ints) -> Ints:
            if run.pk not in offsets:
                offsets[run.pk] = len(found.values)
                found.values.extend(labels.values)
            numbers = numbers[(found.index[numbers] == NO_LABEL) & (labels.index[numbers] != NO_LABEL)]
            found.index[numbers], found.run[numbers] = (
                labels.index[numbers] + offsets[run.pk],
                found.runs.index(run),
            )
            return np.asarray(numbers)

        for run, sample in reversed(checked):
            if self.question in sample.questions and not sample.withdrawn_at:
                population = load_population(self.tx, sample).numbers
                found.covered[take(run, self.labels(run).at_draw(sample), population)] = True
        for run in dict.fromkeys([*(run for run, _ in reversed(checked)), *reversed(found.runs)]):
            if len(lacking := np.flatnonzero(found.index == NO_LABEL)):
                take(run, self.labels(run), lacking)
        return found
