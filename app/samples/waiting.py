"""The samples that still wait for answers, and the columns that were written since their draw."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.models import AuditEntry, Project, Sample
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
    edits: list[AuditEntry]
    """Of columns, since the draw. Whoever made them could know which items were drawn."""

    def late_columns(self, samples: Collection[int]) -> set[str]:
        """Those edited in the populations of the samples with these keys or, given none, anywhere."""
        written = {
            name
            for edit in self.edits
            if not samples or not set(samples).isdisjoint(edit.detail.get("populations", samples))
            for name in edit.detail["columns"]
        }
        # Those that it rests on can have changed only for later items.
        return written - {self.sample.cluster, self.sample.stratify_by, *self.sample.where}


def waiting_for(tx: Session, project: Project, questions: Collection[str]) -> list[Waiting]:
    return [each for each in all_waiting(tx, project) if not set(each.sample.questions).isdisjoint(questions)]


@once
def all_waiting(tx: Session, project: Project) -> list[Waiting]:
    found = []
    log = audit.entries(tx, project, "drawn", "meta_changed")
    draws = {entry.detail["sample"]: entry.pk for entry in log if entry.action == "drawn"}
    for sample in list_samples(tx, project):
        if not sample.closed_at and (record := shared_record(tx, project, sample)).due:
            drawn = draws.get(sample.id, 0)
            edits = [entry for entry in log if entry.pk > drawn and entry.action == "meta_changed"]
            found.append(Waiting(sample, np.unique(np.array(record.items)[record.due]), drawn, edits))
    return found
