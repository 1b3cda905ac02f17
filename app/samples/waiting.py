"""The samples that still wait for answers, and the columns that were written since their draw."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.models import Project, Sample
from app.once import once
from app.samples.record import shared_record
from app.samples.service import list_samples
from blindpair.stats.arrays import Ints


class Waiting(NamedTuple):
    sample: Sample
    due: Ints
    """The numbers of the items that it waits for."""
    drawn: int
    """The key of its draw in the audit log."""
    late_columns: Collection[str]
    """Whoever wrote these could know which items were drawn."""


def waiting_for(tx: Session, project: Project, questions: Collection[str]) -> list[Waiting]:
    return [each for each in _waiting(tx, project) if not set(each.sample.questions).isdisjoint(questions)]


@once
def _waiting(tx: Session, project: Project) -> list[Waiting]:
    found = []
    log = audit.entries(tx, project, "drawn", "meta_changed")
    draws = {entry.detail["sample"]: entry.pk for entry in log if entry.action == "drawn"}
    for sample in list_samples(tx, project):
        if not sample.closed_at and (record := shared_record(tx, project, sample)).due:
            drawn = draws.get(sample.id, 0)
            written = {name for entry in log if entry.pk > drawn for name in entry.detail.get("columns", ())}
            # Those that it rests on can have changed only for later items.
            late = written - {sample.cluster, sample.stratify_by, *sample.where}
            found.append(Waiting(sample, np.unique(np.array(record.items)[record.due]), drawn, late))
    return found
