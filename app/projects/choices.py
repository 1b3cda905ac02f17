"""What a person chose for all of an item's questions."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from app.models.projects import Project
from app.once import once
from app.projects.codeframes import known_mapping, pick_question, questions_of
from blindpair.errors import Invalid
from blindpair.kinds import kind_of
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import Question
from blindpair.wording import quoted


def check_choices(
    questions: Mapping[str, Question], choices: Mapping[str, Choice | None], field: str = "answers"
) -> dict[str, Choice | None]:
    """Check a choice or a skip for every question."""
    for question_id in choices:
        pick_question(questions, question_id, field)
    if missing := [question_id for question_id in questions if question_id not in choices]:
        raise Invalid(
            f"The question {quoted(missing)} has no answer. Give one, or null to skip.", field=field
        )
    return {
        question_id: None
        if (choice := choices[question_id]) is None
        else kind_of(question).check(choice, f"{field}.{question_id}")
        for question_id, question in questions.items()
    }


def carry_choices(
    tx: Session, project: Project, choices: Mapping[str, Choice | None], version: int
) -> dict[str, Choice]:
    """Those of the choices made under an earlier version that have a counterpart in the current one."""
    before, now = questions_of(tx, project, version), questions_of(tx, project)
    carried = {}
    for key, choice in choices.items():
        mapping = _into_current(tx, project, key, version)
        if (
            choice is not None
            and mapping is not None
            and {*kind_of(before[key]).codes_in(choice)} <= mapping.keys()
        ):
            carried[key] = kind_of(now[key]).carry(choice, mapping)
    return carried


@once
def _into_current(tx: Session, project: Project, question: str, version: int) -> dict[str, str] | None:
    before = questions_of(tx, project, version)[question]
    return known_mapping(tx, project, before, version, project.codeframe_version)
