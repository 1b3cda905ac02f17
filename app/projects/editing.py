"""Saving an edited codeframe: a new spelling mends the versions there are, and all else makes a new one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Executable, Text, insert, type_coerce, update
from sqlalchemy.orm import Session

from app.access.callers import Caller
from app.audit import service as audit
from app.changes.turns import change_project, load_project
from app.db.database import Database
from app.db.types import now, to_json
from app.models.projects import Codeframe, Project
from app.projects import codeframes
from app.projects.stored import as_stored
from blindpair.errors import Conflict, Invalid
from blindpair.kinds import kind_of
from blindpair.schemas.projects import CodeframeIn, CodeframeSaved, Question
from blindpair.wording import quoted


class _Relabel(NamedTuple):
    question: str
    code: str
    old: str
    new: str


class _Edit(NamedTuple):
    spellings: Sequence[_Relabel] = ()
    meanings: Sequence[_Relabel] = ()
    mended: Mapping[int, str] = {}
    """The stored form of each version whose spelling changes."""
    added: Codeframe | None = None


def save_codeframe(
    db: Database, caller: Caller, wanted: CodeframeIn, *, dry_run: bool = False
) -> CodeframeSaved:
    """A large codeframe takes long to compare and to serialise, so that is done before the write."""
    with db.exclusive(f"codeframe-{caller.project_pk}"):
        with db.read() as tx:
            project = load_project(tx, caller.project_pk)
            edit = _work_out(tx, project, wanted)
            version = edit.added or codeframes.get_version(tx, project)
            mapping = version.mapping
        if (edit.added or edit.spellings) and not dry_run:
            _store(db, caller, edit)
    new_meanings: dict[str, list[str]] = {}
    for each in edit.meanings:
        new_meanings.setdefault(each.question, []).append(each.code)
    return CodeframeSaved(
        version=version.version,
        questions=wanted.questions,
        mapping=mapping,
        created_at=version.created_at,
        change="new_version" if edit.added else "corrected" if edit.spellings else "none",
        new_meanings=new_meanings,
    )


def _work_out(tx: Session, project: Project, wanted: CodeframeIn) -> _Edit:
    current = codeframes.questions_of(tx, project)
    if list(current.values()) == wanted.questions:
        return _Edit()
    _refuse_stale(tx, project, wanted)
    _refuse_columns_as_texts(project, wanted)
    spellings, meanings = _relabels(current, wanted)
    added = None
    if _respelt(list(current.values()), spellings) != wanted.questions:
        added = Codeframe(
            project_pk=project.pk,
            version=project.codeframe_version + 1,
            questions=as_stored(wanted.questions),
            mapping=_mapping(current, wanted, meanings),
            created_at=now(),
        )
    return _Edit(spellings, meanings, _mended_versions(tx, project, spellings), added)


def _store(db: Database, caller: Caller, edit: _Edit) -> None:
    changes: list[Executable] = [
        update(Codeframe).filter_by(project_pk=caller.project_pk, version=version).values(questions=questions)
        for version, questions in edit.mended.items()
    ]
    if added := edit.added:
        row = {column.name: getattr(added, column.name) for column in Codeframe.__table__.c}
        changes.append(insert(Codeframe).values(row | {"mapping": type_coerce(to_json(added.mapping), Text)}))
    labels = [dict(zip(("question", "code", "from", "to"), each, strict=True)) for each in edit.spellings]
    with db.write() as tx:
        project = change_project(tx, caller.project_pk, caller.name)
        project.edition += 1
        for change in changes:
            tx.connection().execute(change)
        if labels:
            audit.record(tx, project, "codeframe_corrected", labels=labels)
        if added:
            project.codeframe_version = added.version
            audit.record(tx, project, "codeframe_changed", version=added.version)


def _refuse_stale(tx: Session, project: Project, wanted: CodeframeIn) -> None:
    if wanted.based_on not in (None, codeframes.tag_of(tx, project)):
        raise Conflict(
            "Someone else has saved the codeframe since you opened it, so your edits were not saved. "
            "Look at theirs, and make yours again.",
            field="based_on",
        )


def _refuse_columns_as_texts(project: Project, wanted: CodeframeIn) -> None:
    """Coders would be shown nothing. A name that no item has yet may come with a later import."""
    columns = {*project.context_columns, *project.meta_columns}.difference(project.text_columns)
    for question in wanted.questions:
        if named := columns.intersection([question.text, *(question.pair or {}).values()]):
            raise Invalid(
                f"The question {quoted([question.id])} is about {quoted(sorted(named))}, which is "
                "a column of the items and not a text. Import it as one of their texts.",
                field="questions",
            )


def _relabels(current: Mapping[str, Question], wanted: CodeframeIn) -> tuple[list[_Relabel], list[_Relabel]]:
    """The changed labels: those that are only spelt anew, and those that may mean something else."""
    spellings: list[_Relabel] = []
    meanings: list[_Relabel] = []
    for question in wanted.questions:
        labels = (
            {code.id: code.label for code in current[question.id].codes} if question.id in current else {}
        )
        taken = set(labels.values())
        for code in question.codes:
            if (old := labels.get(code.id, code.label)) == code.label:
                continue
            relabel = _Relabel(question.id, code.id, old, code.label)
            same_words = old.casefold().split() == code.label.casefold().split()
            if not same_words and not wanted.respells(question.id, code.id):
                meanings.append(relabel)
            elif not same_words and code.label in taken:
                raise Invalid(
                    f"{quoted([code.label])} was another code's label, so it cannot be a spelling of "
                    f"{quoted([old])}. Save it as a new meaning, or merge the two codes.",
                    field="spelling",
                )
            else:
                spellings.append(relabel)
    return spellings, meanings


def _respelt(questions: Sequence[Question], spellings: Sequence[_Relabel]) -> list[Question]:
    new = {(each.question, each.code, each.old): each.new for each in spellings}

    def respell(question: Question) -> Question:
        codes = [
            code.model_copy(update={"label": new[key]})
            if (key := (question.id, code.id, code.label)) in new
            else code
            for code in question.codes
        ]
        return question.model_copy(update={"codes": codes})

    return list(map(respell, questions))


def _mended_versions(tx: Session, project: Project, spellings: Sequence[_Relabel]) -> dict[int, str]:
    """Every version that has a misspelling is mended, since open samples may be on an earlier one."""
    mended = {}
    for version in codeframes.list_versions(tx, project) if spellings else ():
        if (questions := _respelt(version.questions, spellings)) != version.questions:
            mended[version.version] = as_stored(questions)
    return mended


def _mapping(
    current: Mapping[str, Question], wanted: CodeframeIn, meanings: Sequence[_Relabel]
) -> dict[str, dict[str, str]]:
    """A code that stays maps to itself, unless it has a new meaning: what was coded before is not that."""
    kept = {
        new.id: new
        for new in wanted.questions
        if new.id in current and kind_of(new).accepts(kind_of(current[new.id]))
    }
    for question_id, merges in wanted.mapping.items():
        question = codeframes.pick_question(kept, question_id, field="mapping")
        for old, new in merges.items():
            if old not in current[question_id].order or new not in question.order:
                raise Invalid(
                    f"{quoted([old])} cannot be mapped to {quoted([new])}. "
                    "Map a code of the current version to a code of the new one.",
                    field=f"mapping.{question_id}",
                )
    changed = {(each.question, each.code) for each in meanings}
    return {
        question.id: {
            code: code
            for code in current[question.id].order
            if code in question.order and (question.id, code) not in changed
        }
        | wanted.mapping.get(question.id, {})
        for question in kept.values()
    }
