from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.audit.wording import sentence
from app.db.pages import LAST, cursor_key, page
from app.models.audit import AuditEntry, Shown
from app.models.coding import LAST_ANSWER
from app.models.projects import Project
from app.models.samples import Sample
from blindpair.schemas.audit import Action as Action
from blindpair.schemas.audit import AuditPage, Entry


def record(tx: Session, project: Project, action: Action, **detail: Any) -> AuditEntry:
    """Log an action in the transaction that performs it, under the name given to `change_project`."""
    entry = AuditEntry(project_pk=project.pk, actor=tx.info["actor"], action=action, detail=detail)
    entry.after_answer = last_answer(tx, project)
    tx.add(entry)
    return entry


def last_answer(tx: Session, project: Project) -> int:
    """The key of the project's last answer, or 0."""
    return tx.scalar(select(func.max(LAST_ANSWER)).select_from(Sample).filter_by(project_pk=project.pk)) or 0


def showing(
    project: Project,
    sample: Sample | None = None,
    *,
    runs: Iterable[int] = (),
    questions: Iterable[str] | None = None,
    answers: bool = True,
) -> Shown:
    """What a reply shows item by item: a sample's items or all, with the labels of the runs of these keys.

    Call it in the transaction that reads them, so that it leaves out whatever is stored afterwards.
    """
    return Shown(
        sample=sample.pk if sample else None,
        items=sample.size if sample else project.item_count,
        runs=list(runs),
        batch=project.batches_done,
        questions=None if questions is None else list(questions),
        answers=answers,
    )


def record_reveal(tx: Session, project: Project, what: str, shown: Shown) -> None:
    """Log that labels or answers were handed out item by item. Commit this before sending them."""
    sample = tx.scalar(select(Sample.id).filter_by(pk=shown["sample"]))
    record(tx, project, "revealed", what=what, sample=sample, items=shown["items"]).shown = shown


def entries(tx: Session, project: Project, *actions: Action) -> Sequence[AuditEntry]:
    """In the order in which they happened."""
    query = select(AuditEntry).filter_by(project_pk=project.pk).where(AuditEntry.action.in_(actions))
    return tx.scalars(query.order_by(AuditEntry.pk)).all()


def count(tx: Session, project: Project, action: Action) -> int:
    query = select(func.count()).select_from(AuditEntry).filter_by(project_pk=project.pk, action=action)
    return tx.execute(query).scalar_one()


def list_entries(tx: Session, project: Project, limit: int, cursor: str | None) -> AuditPage:
    query = select(AuditEntry).where(
        AuditEntry.project_pk == project.pk, AuditEntry.pk < cursor_key(cursor, LAST)
    )
    found = tx.scalars(query.order_by(AuditEntry.pk.desc()).limit(limit + 1)).all()
    shown, next_cursor = page(found, limit, lambda entry: entry.pk)
    return AuditPage(entries=[_describe(entry) for entry in shown], next_cursor=next_cursor)


def _describe(entry: AuditEntry) -> Entry:
    text = sentence(entry.action, entry.detail)
    return Entry(at=entry.at, actor=entry.actor, action=entry.action, text=text, detail=entry.detail)
