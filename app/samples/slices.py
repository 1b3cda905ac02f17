"""A slice is what a reply says about labels by columns, described so that the audit log can hold it."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.items.columns import cell_text
from app.models import Project
from app.models.findings import Finding
from app.samples.candidates import Candidates
from app.samples.columns import whole_column
from app.samples.service import list_samples
from app.samples.unseen import sharing_a_question
from blindpair.schemas.findings import FindingIn, Subject
from blindpair.schemas.plans import PlannedFinding
from blindpair.schemas.samples import Design


@dataclass(frozen=True, kw_only=True)
class Slice:
    kind: Literal["finding", "design", "agreement"]
    questions: tuple[str, ...]
    samples: tuple[int, ...] = ()
    """The keys of those whose populations it is about. A design has `where` instead."""
    where: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """For each column, an item that has each wanted value. The log outlives an erasure, so holds no cell."""
    without: tuple[int, ...] = ()
    """The keys of the samples whose items a design leaves out."""
    sections: str | None = None
    """A column that makes a group of each value."""
    by: str | None = None
    weights: str | None = None
    predictors: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    outcome: str | None = None
    shape: int = 0
    """Its groups, or the items that a regression omits. Answers change these, and that makes a new slice."""
    after_answer: int | None = field(default=None, compare=False)
    """The key of the last answer that it rested on. None for all so far."""

    @property
    def columns(self) -> list[str]:
        names = [*dict(self.where), self.sections, self.by, self.outcome, *self.predictors, self.weights]
        return list(dict.fromkeys(filter(None, names)))

    def of_finding(self, asked: Subject | PlannedFinding | None) -> "Slice":
        fields = dict(asked or ())
        return replace(
            self,
            by=fields.get("by"),
            weights=fields.get("weights"),
            predictors=tuple(sorted(fields.get("predictors", ()))),
            categorical=tuple(sorted(fields.get("categorical", ()))),
            outcome=fields.get("outcome"),
        )


def design_slice(
    tx: Session,
    project: Project,
    design: Design,
    candidates: Candidates,
    finding: PlannedFinding | None = None,
) -> Slice:
    """A plan's strata, like a draw's, count the labels of its subset and of each section."""
    questions, where = tuple(candidates.setting.questions), []
    for name, values in sorted(design.where.items()):
        column, wanted = whole_column(tx, project, name, "where"), set(map(cell_text, values))
        places, firsts = np.unique(column.index, return_index=True)
        cells = [*column.cells, None]
        where.append((name, tuple(firsts[[cells[at] in wanted for at in places.tolist()]].tolist())))
    earlier = () if len(candidates.repeats) else sharing_a_question(tx, project, questions)
    return Slice(
        kind="design",
        questions=questions,
        where=tuple(where),
        without=tuple(each.pk for each in earlier),
        sections=design.stratify_by,
    ).of_finding(finding)


def kept_slices(tx: Session, project: Project) -> list[Slice]:
    found, samples = [], [each for each in list_samples(tx, project) if not each.withdrawn_at]
    for request in tx.scalars(select(Finding.request).filter_by(project_pk=project.pk)):
        asked = FindingIn.model_validate_json(request)
        if named := [each for each in samples if asked.sample in (None, each.id)]:
            question = asked.subject.question or named[-1].question
            keys = tuple(each.pk for each in named if question in each.questions)
            found.append(Slice(kind="finding", questions=(question,), samples=keys).of_finding(asked.subject))
    return found
