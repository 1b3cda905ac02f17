"""The gate for every reply that slices labels by a column, while answers are due.

Groups that would single out a due item are refused. Missing cells, weights and far-out numbers single items
out in ordinary use too, so such a reply is given, and the log counts the items.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.changes.turns import change_project, load_project
from app.db.database import Database
from app.models import Project
from app.once import once
from app.projects.service import check_columns
from app.runs.service import list_runs
from app.samples.candidates import Candidates
from app.samples.label_sums import LabelSums
from app.samples.population import load_population
from app.samples.slices import Slice, design_slice, kept_slices
from app.samples.waiting import Waiting, waiting_for
from blindpair.errors import Conflict
from blindpair.findings.corpus import FEWEST_ITEMS
from blindpair.schemas.plans import PlannedFinding
from blindpair.schemas.samples import Design
from blindpair.stats.arrays import Ints
from blindpair.wording import quoted

_SLICE = TypeAdapter(Slice)


@dataclass(frozen=True)
class Unlogged:
    """A new slice that may be given once `log` has stored it."""

    part: Slice
    earlier: int
    """How many slices the log held when it was checked."""
    detail: dict[str, Any]


def check(tx: Session, project: Project, part: Slice) -> Unlogged | None:
    if not _is_new(tx, project, part):
        return None
    sums, waiting = LabelSums(tx, project, part.questions), waiting_for(tx, project, part.questions)
    if part.where and len(subset := sums.items(part)) < FEWEST_ITEMS:
        _refuse_singling_out(waiting, part, subset)
    known = _logged(tx, project, part.questions)
    # Kept findings that would give a label away are not shown.
    if not len(_singled_out_by_kept(tx, project, part.questions, part.samples)):
        known = known + _kept(tx, project, part.questions)
    _refuse_singling_out(waiting, part, sums.by_groups(known, [part]))
    items = sums.exactly(known, part)
    counts = {each.sample.id: count for each in waiting if (count := int(np.isin(items, each.due).sum()))}
    detail = {"columns": part.columns, "singled_out": counts}
    detail["slice"] = _SLICE.dump_python(part, mode="json", exclude_defaults=True)
    return Unlogged(part, audit.count(tx, project, "labels_sliced"), detail)


def check_design(
    tx: Session,
    project: Project,
    design: Design,
    candidates: Candidates,
    finding: PlannedFinding | None = None,
) -> Unlogged | None:
    check_columns(
        project, (part := design_slice(tx, project, design, candidates, finding)).columns, "finding"
    )
    for each in waiting_for(tx, project, part.questions) if design.split_by_run else ():
        # A run can be made to disagree on one chosen item, whose label then names its stratum.
        if np.isin(candidates.repeats, each.due).any():
            raise _refusal(
                each, "A split by a second run could give away the labels of items", "leave it out"
            )
    return check(tx, project, part)


def check_kept(tx: Session, project: Project, part: Slice) -> None:
    """For a reader that cannot write. A finding that was kept before the draw has not been logged."""
    if _is_new(tx, project, part):
        waiting = waiting_for(tx, project, part.questions)
        _refuse_singling_out(waiting, part, _singled_out_by_kept(tx, project, part.questions, part.samples))


def log(db: Database, project_pk: int, actor: str, new: Unlogged | None) -> None:
    """Call this before sending the reply. If another slice was logged meanwhile, it is checked again."""
    while new:
        with db.write() as tx:
            project = change_project(tx, project_pk, actor)
            if audit.count(tx, project, "labels_sliced") == new.earlier:
                audit.record(tx, project, "labels_sliced", **new.detail)
                return
        with db.read() as tx:
            new = check(tx, load_project(tx, project_pk), new.part)


def _is_new(tx: Session, project: Project, part: Slice) -> bool:
    """A column that was written since the draw is refused here, whether or not the slice was given before."""
    waiting = waiting_for(tx, project, part.questions) if part.columns and list_runs(tx, project) else []
    for each in waiting:
        if late := [name for name in part.columns if name in each.late_columns(part.samples)]:
            items = LabelSums(tx, project, part.questions).items(part)
            if np.isin(items, load_population(tx, each.sample).numbers).any():
                why = f"The column {quoted(late)} was set after the draw, and could pick out an item"
                raise _refusal(each, why, "use another column or sample")
    return bool(waiting) and part not in _logged(tx, project, part.questions, late_too=True)


@once
def _logged(
    tx: Session, project: Project, questions: tuple[str, ...], *, late_too: bool = False
) -> list[Slice]:
    since = min(each.drawn for each in waiting_for(tx, project, questions))
    found = [
        replace(_SLICE.validate_python(entry.detail["slice"]), after_answer=entry.after_answer)
        for entry in audit.entries(tx, project, "labels_sliced")
        if entry.pk > since
    ]
    return found if late_too else _bearing(tx, project, questions, found)


def _kept(tx: Session, project: Project, questions: tuple[str, ...]) -> list[Slice]:
    """Those that were kept before the draw. Any other has been logged."""
    logged = {replace(each, shape=0) for each in _logged(tx, project, questions)}
    return [each for each in _bearing(tx, project, questions, kept_slices(tx, project)) if each not in logged]


@once
def _singled_out_by_kept(
    tx: Session, project: Project, questions: tuple[str, ...], samples: tuple[int, ...]
) -> Ints:
    if not (kept := [replace(each, samples=samples) for each in _kept(tx, project, questions)]):
        return np.zeros(0, dtype=np.intp)
    return LabelSums(tx, project, questions).by_groups(_logged(tx, project, questions), kept)


def _bearing(tx: Session, project: Project, questions: Collection[str], parts: list[Slice]) -> list[Slice]:
    """Without those whose columns have been rewritten, since what they gave can no longer be worked out."""
    waiting = waiting_for(tx, project, questions)
    return [
        part
        for part in parts
        if part.columns
        and not set(part.questions).isdisjoint(questions)
        and all(each.late_columns(part.samples).isdisjoint(part.columns) for each in waiting)
    ]


def _refuse_singling_out(waiting: list[Waiting], part: Slice, items: Ints) -> None:
    for each in waiting:
        if np.isin(items, each.due).any():
            why = f"Figures by {quoted(part.columns)}, alone or with earlier ones, would give away"
            raise _refusal(each, f"{why} the label of an item", "ask for other or larger groups")


def _refusal(waiting: Waiting, why: str, otherwise: str) -> Conflict:
    return Conflict(
        f"{why} that the sample {quoted([waiting.sample.id])} still waits for. "
        f"Finish or close the sample first, or {otherwise}."
    )
