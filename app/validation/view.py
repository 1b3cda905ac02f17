"""One consistent view of a project and its samples, from which every figure in a response is worked out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args

import numpy as np
from sqlalchemy import func, inspect, literal
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.audit import service as audit
from app.changes.turns import load_project
from app.db.database import Database
from app.items.columns import few_at_a_time, item_rows
from app.models import AuditEntry, Look, Project, Run, Sample
from app.once import once
from app.runs.service import list_runs, note_scored
from app.samples.population import Population, load_population
from app.samples.record import Record, shared_record
from app.samples.scoring import Scoring, load_pair, load_scoring
from app.samples.service import get_sample, list_samples
from blindpair.schemas.audit import Action

_BEARING = set(get_args(Action)) - {"adjudicated", "opened_for_review"}
"""Review writes an entry for every item, and changes no figure."""


class ProjectView:
    """Each part is read when it is first wanted. What the reading brings about is stored afterwards."""

    def __init__(self, tx: Session, project: Project) -> None:
        self.tx, self.project = tx, project
        self.fired: list[Look] = []
        self.scored: set[Run] = set()
        self.info: dict[object, object] = {}

    @cached_property
    def runs(self) -> dict[str, Run]:
        return {run.id: run for run in list_runs(self.tx, self.project)}

    @cached_property
    def samples(self) -> list[Sample]:
        return list_samples(self.tx, self.project)

    def samples_of(self, question: str) -> list[Sample]:
        return [sample for sample in self.samples if question in sample.questions]

    @cached_property
    def log(self) -> Sequence[AuditEntry]:
        return audit.entries(self.tx, self.project, *_BEARING)

    @cached_property
    def runs_tried(self) -> int:
        deleted = (entry for entry in self.log if entry.action == "run_deleted")
        return len(self.runs) + sum(entry.detail["scored"] for entry in deleted)

    @once
    def view(self, sample: Sample) -> "SampleView":
        return SampleView(self, shared_record(self.tx, self.project, sample), self.log)


@dataclass(frozen=True, eq=False)
class SampleView:
    whole: ProjectView
    record: Record
    log: Sequence[AuditEntry] = field(repr=False)
    info: dict[object, object] = field(default_factory=dict, init=False, repr=False)

    @property
    def tx(self) -> Session:
        return self.whole.tx

    @property
    def project(self) -> Project:
        return self.whole.project

    @property
    def sample(self) -> Sample:
        return self.record.sample

    def scoring(self, question: str | None = None, run: str | None = None) -> Scoring:
        if run in (None, self.sample.run):
            return self._of_own_run(question or self.sample.question)
        return self._noted(load_scoring(self.tx, self.project, self.record, question, run))

    @once
    def _of_own_run(self, question: str) -> Scoring:
        return self._noted(load_scoring(self.tx, self.project, self.record, question))

    def pair(self, question: str | None, run: str | None, against: str | None) -> tuple[Scoring, Scoring]:
        first, second = load_pair(self.tx, self.project, self.record, question, run, against)
        return self._noted(first), self._noted(second)

    def _noted(self, scoring: Scoring) -> Scoring:
        if scoring.run and self.record.responses and any(each is not None for each in scoring.machine or ()):
            self.whole.scored.add(scoring.run)
        return scoring

    def read_items(self, *columns: InstrumentedAttribute[Any], step: int = 1) -> Iterable[Sequence[Any]]:
        """These columns of every `step`th item, in serving order, and so many bytes at a time."""
        size = sum(map(func.length, columns), literal(0))
        for few in few_at_a_time(self.tx, self.project, self.record.items[::step], size):
            yield from item_rows(self.tx, self.project, few, *columns)

    @cached_property
    def population(self) -> Population:
        return load_population(self.tx, self.sample)

    @cached_property
    def unfinished(self) -> dict[int, int]:
        """By position, the planned answers not given, but for items that coders skipped and are done with."""
        record, skipped = self.record, self.record.current.skipped
        lacking = np.maximum(np.array(record.needed) - record.count(~skipped), 0)
        lacking[[*record.finished(record.current.position[skipped]), *record.withdrawn]] = 0
        return dict(zip(np.flatnonzero(lacking).tolist(), lacking[lacking > 0].tolist(), strict=True))

    @cached_property
    def drawn(self) -> AuditEntry:
        """The entry of its draw or import. An earlier sample may have had its id, and been discarded."""
        made = (entry for entry in reversed(self.log) if entry.action in ("drawn", "answers_imported"))
        return next(entry for entry in made if entry.detail["sample"] == self.sample.id)

    def since_draw(self, *actions: Action, **detail: object) -> list[AuditEntry]:
        """The entries of these actions that have this detail."""
        later = (entry for entry in self.log if entry.pk > self.drawn.pk and entry.action in actions)
        return [entry for entry in later if all(entry.detail.get(k) == v for k, v in detail.items())]

    def during_coding(self, *actions: Action) -> list[AuditEntry]:
        """Those since the draw that an answer has followed, or is still to follow."""
        last = self.record.responses.pk.max(initial=0)
        return [entry for entry in self.since_draw(*actions) if self.record.due or entry.after_answer < last]

    @cached_property
    def member_pks(self) -> dict[str, int]:
        """By real id, as the log has it. The record's own members may be under pseudonyms."""
        return {member.id: pk for pk, member in self.whole.view(self.sample).record.members.items()}

    @cached_property
    def exclusions(self) -> list[tuple[int, AuditEntry]]:
        """The key of each excluded coder who had responded in this sample, in order of exclusion."""
        responded = self.record.responses.coder_pk
        entries = self.since_draw("coder_excluded")
        return [
            (pk, entry) for entry in entries if (pk := self.member_pks[entry.detail["member"]]) in responded
        ]

    def before(self, moment: AuditEntry) -> "SampleView":
        """The answers, the exclusions and the log as they stood just before an entry."""
        later = {pk for pk, entry in self.exclusions if entry.pk >= moment.pk}
        record = replace(
            self.record,
            responses=self.record.responses.where(self.record.responses.pk <= moment.after_answer),
            excluded=self.record.excluded - later,
        )
        return SampleView(self.whole, record, [entry for entry in self.log if entry.pk < moment.pk])


@contextmanager
def view_project(db: Database, project_pk: int) -> Iterator[ProjectView]:
    with db.read() as tx:
        whole = ProjectView(tx, load_project(tx, project_pk))
        yield whole
        # Its samples' views refer back to it, so they would otherwise wait for a collection.
        whole.info.clear()
    for run in whole.scored:
        note_scored(db, run)
    if whole.fired:
        with db.write() as tx:
            _store(tx, whole.fired)


@contextmanager
def view_sample(db: Database, project_pk: int, sample_id: str) -> Iterator[SampleView]:
    with view_project(db, project_pk) as whole:
        yield whole.view(get_sample(whole.tx, whole.project, sample_id))


def _store(tx: Session, fired: list[Look]) -> None:
    """Two readers may reach the same look, with the same result. The first one's stays."""
    # Samples are locked in order of key, as everywhere, so that two writers cannot wait for each other.
    for look in sorted(fired, key=lambda look: look.sample_pk):
        key = inspect(Look).primary_key_from_instance(look)
        if tx.get(Sample, look.sample_pk, with_for_update={"key_share": True}) and not tx.get(Look, key):
            tx.add(look)
            tx.flush()
