"""Creating, finding and editing projects."""

import hashlib
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.db.database import Database
from app.models.projects import DELETED, Codeframe, Instructions, Project
from app.projects import codeframes
from app.projects.stored import as_stored
from blindpair.errors import Conflict, Invalid
from blindpair.schemas.projects import ProjectChange, ProjectIn, ProjectOut, ProjectSummary
from blindpair.wording import quoted


def create_project(db: Database, wanted: ProjectIn) -> Project:
    """A large codeframe takes long to put in its stored form, so that is done before the write."""
    digest = hashlib.sha256(wanted.model_dump_json(exclude_defaults=True).encode()).hexdigest()
    questions = as_stored(wanted.questions)
    with db.exclusive("projects"), db.write() as tx:
        return _store(tx, wanted, digest, questions)


def _store(tx: Session, wanted: ProjectIn, digest: str, questions: str) -> Project:
    if project := tx.scalar(select(Project).filter_by(id=wanted.id)):
        if project.request_digest != digest:
            raise Conflict(
                f"The project {quoted([wanted.id])} exists with other content. "
                "Choose another id, or edit that project's codeframe.",
                field="id",
            )
        return project
    project = Project(**wanted.model_dump(exclude={"questions"}), request_digest=digest)
    tx.add(project)
    tx.flush()
    tx.add(Codeframe(project_pk=project.pk, version=1, questions=questions, mapping={}))
    tx.add(Instructions(project_pk=project.pk, version=1, text=project.instructions))
    return project


def list_projects(tx: Session, only: str | None) -> list[Project]:
    query = select(Project).where(~Project.id.startswith(DELETED)).order_by(Project.pk)
    return list(tx.scalars(query if only is None else query.filter_by(id=only)))


def edit_project(tx: Session, project: Project, change: ProjectChange) -> None:
    project.edition += 1
    project.name = change.name or project.name
    if change.instructions is not None and change.instructions != project.instructions:
        _add_instructions(tx, project, change.instructions, change.based_on)
    if change.format and change.format != project.format:
        project.format = change.format
        audit.record(tx, project, "format_changed", format=project.format)
    if change.cluster is not None and (change.cluster or None) != project.cluster:
        if change.cluster and project.live_items:
            check_columns(project, [change.cluster], "cluster")
        project.cluster = change.cluster or None
        audit.record(tx, project, "cluster_changed", column=project.cluster)


def _add_instructions(tx: Session, project: Project, text: str, based_on: int | None) -> None:
    if based_on not in (None, project.instructions_version):
        raise Conflict(
            "Someone else has saved the instructions since you opened them, so yours were not saved. "
            "Look at theirs, and make your edits again.",
            field="based_on",
        )
    project.instructions = text
    project.instructions_version += 1
    tx.add(Instructions(project_pk=project.pk, version=project.instructions_version, text=text))
    audit.record(tx, project, "instructions_changed", version=project.instructions_version)


def list_instructions(tx: Session, project: Project) -> list[Instructions]:
    query = select(Instructions).filter_by(project_pk=project.pk).order_by(Instructions.version)
    return list(tx.scalars(query))


def cluster_column(project: Project, name: str | None) -> str | None:
    """A project may name its cluster column before any item has it."""
    return name if name in (*project.context_columns, *project.meta_columns) else None


def check_columns(project: Project, names: Collection[str], field: str | None = None) -> None:
    known = dict.fromkeys([*project.context_columns, *project.meta_columns])
    if unknown := [name for name in names if name not in known]:
        have = f"They have: {quoted(known)}." if known else "They have no columns yet."
        raise Invalid(f"No item has the column {quoted(unknown)}. {have}", field=field)


def describe(tx: Session, project: Project) -> ProjectOut:
    return ProjectOut(
        **dict(ProjectSummary.model_validate(project)),
        instructions=project.instructions,
        instructions_version=project.instructions_version,
        format=project.format,
        cluster=project.cluster,
        texts=project.text_columns,
        codeframe_tag=codeframes.tag_of(tx, project),
        questions=list(codeframes.questions_of(tx, project).values()),
    )
