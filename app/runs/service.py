"""Runs and their provenance."""

from typing import Any

from sqlalchemy import ColumnElement, Select, exists, func, or_, select, update
from sqlalchemy.orm import Session

from app.db.database import Database
from app.items.columns import has_text
from app.items.standing import items_of, not_withdrawn
from app.models import Item, Label, Project, Run, Sample
from app.once import once
from app.projects.codeframes import questions_of
from blindpair.errors import Conflict, Forbidden, NotFound
from blindpair.schemas.runs import LabelCounts, RunDetail, RunIn, RunOut
from blindpair.wording import quoted


def create_run(tx: Session, project: Project, wanted: RunIn, *, submitter_pk: int | None = None) -> Run:
    """Call this under the project's lock. A run made inside a batch appears with that batch."""
    given = wanted.model_dump(exclude_none=True)
    if run := tx.scalar(select(Run).filter_by(project_pk=project.pk, id=wanted.id)):
        check_owner(run, submitter_pk)
        if changed := [name for name, value in given.items() if getattr(run, name) != value]:
            raise Conflict(
                f"The run {quoted([run.id])} exists with another {' and '.join(changed)}. "
                "A changed model or prompt is a new run: give it a new id.",
                field="id",
            )
        return run
    questions_of(tx, project, wanted.codeframe_version)
    defaults: dict[str, Any] = {"parameters": {}, "codeframe_version": project.codeframe_version}
    run = Run(
        project_pk=project.pk, submitter_pk=submitter_pk, batch=project.batches_started, **defaults | given
    )
    tx.add(run)
    tx.flush()
    return run


def check_owner(run: Run, submitter_pk: int | None) -> None:
    """A submitter writes its own runs, and those that a lead made for it to fill."""
    if submitter_pk and run.submitter_pk not in (None, submitter_pk):
        raise Forbidden(f"The run {quoted([run.id])} belongs to another submitter. Use a new run id.")


def list_runs(tx: Session, project: Project) -> list[Run]:
    return list(tx.scalars(_runs(project).order_by(Run.pk)))


def get_run(tx: Session, project: Project, run_id: str) -> Run:
    if run := tx.scalar(_runs(project).filter_by(id=run_id)):
        return run
    known = quoted(run.id for run in list_runs(tx, project)) or "none yet"
    raise NotFound(f"The project has no run {quoted([run_id])}. Create it first. Its runs: {known}.")


def note_scored(db: Database, run: Run) -> None:
    """Call this before showing how a run agrees with human answers."""
    if not run.scored:
        with db.write() as tx:
            tx.execute(update(Run).filter_by(pk=run.pk).values(scored=True))


def labels_of(project: Project, run: Run) -> ColumnElement[bool]:
    """The condition for a run's labels, without any that are mid-import."""
    return (Label.run_pk == run.pk) & (Label.batch <= project.batches_done)


def samples_on(tx: Session, run: Run) -> list[Sample]:
    """The samples that were drawn from a run, or whose strata it split."""
    samples = tx.scalars(select(Sample).where(Sample.project_pk == run.project_pk, Sample.size > 0))
    return [sample for sample in samples if run.id in (sample.run, sample.request.get("split_by_run"))]


def fixed_through(tx: Session, run: Run) -> int:
    """The last batch whose labels a sample rests on, or 0. Changing one would falsify its strata."""
    drawn = select(func.max(Sample.batch)).filter_by(project_pk=run.project_pk, run=run.id)
    return tx.scalar(drawn.where(Sample.size > 0)) or 0


def still_to_label(tx: Session, project: Project, run: Run) -> ColumnElement[bool]:
    """The condition for items on which a script could usefully call its model again."""
    final = Label.value.is_not(None) | Label.raw.is_not(None) | (Label.batch <= fixed_through(tx, run))
    done = exists().where(labels_of(project, run), Label.item == Item.number, final)
    questions = questions_of(tx, project, run.codeframe_version).values()
    return or_(*(has_text(each.text) & ~done.where(Label.question == each.id) for each in questions))


def describe(tx: Session, project: Project, run: Run) -> RunDetail:
    counts = tx.execute(
        select(
            Label.question,
            func.count(Label.value).label("valid"),
            func.count(Label.raw).filter(Label.value.is_(None)).label("invalid"),
            func.count().filter(Label.value.is_(None), Label.raw.is_(None)).label("failed"),
            func.count().label("labels"),
            func.count(Label.confidence).label("confident"),
        )
        .where(labels_of(project, run), not_withdrawn(project, Label.item))
        .group_by(Label.question)
        .order_by(Label.question)
    ).all()
    questions = questions_of(tx, project, run.codeframe_version)
    return RunDetail(
        **dict(RunOut.model_validate(run)),
        labels=[
            LabelCounts(
                **row._asdict(),
                unlabelled=max(_having(tx, project, questions[row.question].text) - row.labels, 0),
            )
            for row in counts
        ],
        has_confidence=any(row.confident for row in counts),
        mappings=sum(map(len, run.mappings.values())),
    )


@once
def _having(tx: Session, project: Project, text: str | None) -> int:
    """Of how many items a question about this text is asked."""
    if text is None:
        return project.live_items
    return tx.execute(select(func.count()).where(items_of(project), has_text(text))).scalar_one()


def _runs(project: Project) -> Select[Run]:
    return select(Run).where(Run.project_pk == project.pk, Run.batch <= project.batches_done)
