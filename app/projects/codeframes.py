"""Reading codeframe versions. A version is never changed, but for the spelling of its codes' labels."""

import hashlib
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, defer

from app.models.projects import Codeframe, Project
from app.projects.stored import StoredQuestions, parse_questions
from blindpair.errors import Conflict, Invalid, NotFound
from blindpair.kinds import kind_of
from blindpair.schemas.projects import CodeframeOut, Question
from blindpair.wording import quoted


def questions_of(tx: Session, project: Project, version: int | None = None) -> StoredQuestions:
    """The questions in one version, by default the current one."""
    return parse_questions(get_version(tx, project, version).questions)


def tag_of(tx: Session, project: Project) -> str:
    """Names the current codeframe to the letter. A correction changes it, though not the version."""
    stored = get_version(tx, project).questions
    return f"{project.codeframe_version}-{hashlib.sha256(stored.encode()).hexdigest()[:12]}"


def pick_question(questions: Mapping[str, Question], question_id: str, field: str = "question") -> Question:
    if question_id not in questions:
        raise Invalid(f"There is no question {quoted([question_id])}. Use {quoted(questions)}.", field=field)
    return questions[question_id]


def meaning(question: Question) -> dict[str, Any]:
    """Everything about a question but the spelling of its codes' labels."""
    return question.model_dump(exclude={"codes": {"__all__": {"label"}}})


def list_versions(tx: Session, project: Project) -> list[CodeframeOut]:
    versions = tx.scalars(select(Codeframe).filter_by(project_pk=project.pk).order_by(Codeframe.version))
    return [
        CodeframeOut(
            version=each.version,
            questions=list(parse_questions(each.questions).values()),
            mapping=each.mapping,
            created_at=each.created_at,
        )
        for each in versions
    ]


def mapping_between(tx: Session, project: Project, question: str, old: int, new: int) -> dict[str, str]:
    """What each of a question's codes in version `old` became in the same or a later version."""
    before = pick_question(questions_of(tx, project, old), question)
    which = f"The question {quoted([question])}"
    mend = f"so codeframes {old} and {new} cannot be compared. Use a run and a sample of one version."
    if (mapping := known_mapping(tx, project, before, old, new)) is None:
        raise Conflict(f"{which} has been removed, or takes another kind of answer, {mend}")
    if lost := [code.label for code in before.codes if code.id not in mapping]:
        raise Conflict(
            f"{which} has no mapping for {quoted(lost)}, which it no longer has in that meaning, {mend}"
        )
    return mapping


def known_mapping(
    tx: Session, project: Project, before: Question, old: int, new: int
) -> dict[str, str] | None:
    """The mapping of those codes that have a counterpart. None if the question itself has none."""
    after = questions_of(tx, project, new).get(before.id)
    if after is None or not kind_of(after).accepts(kind_of(before)):
        return None
    mapping = {code: code for code in before.order}
    for version in range(old + 1, new + 1):
        step = get_version(tx, project, version).mapping.get(before.id, {})
        mapping = {code: step[became] for code, became in mapping.items() if became in step}
    # An edit that was undone loses nothing: a code that is back under its id and label is itself.
    now = {(code.id, code.label) for code in after.codes}
    return {code.id: code.id for code in before.codes if (code.id, code.label) in now} | mapping


def get_version(tx: Session, project: Project, version: int | None = None) -> Codeframe:
    version = version or project.codeframe_version
    if not 0 < version <= project.codeframe_version:
        raise NotFound(f"There is no codeframe version {version}. The latest is {project.codeframe_version}.")
    codeframe = tx.get_one(Codeframe, (project.pk, version), options=[defer(Codeframe.mapping)])
    # A session forgets a row that nothing refers to, and would fetch it again for each caller.
    tx.info[Codeframe, project.pk, version] = codeframe
    return codeframe
