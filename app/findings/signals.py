"""Which of the items' columns help to predict an answer."""

from collections.abc import Iterator
from itertools import islice

from sqlalchemy.orm import Session

from app.audit import service as audit
from app.items.columns import read_columns
from app.models import Project
from app.samples.scoring import Scoring
from blindpair.findings.columns import MOST_VALUES, Column
from blindpair.kinds import kind_of

_MOST_SIGNALS = 10
_ITEMS_A_SIGNAL = 40
_ITEMS_TRIED = 500
_ECHO = 0.8


def signal_columns(tx: Session, project: Project, scoring: Scoring) -> list[str]:
    """The columns that help to predict a sample's answers, whichever finding is asked for.

    With these the same for all, one corrected value for each item gives every finding.
    """
    record = scoring.record
    first_answer = int(record.responses.pk[0]) if record.responses else 0
    # A column that was written once there were answers may hold them.
    later = (
        entry for entry in audit.entries(tx, project, "meta_changed") if entry.after_answer >= first_answer
    )
    suspect = {name for entry in later for name in entry.detail["columns"]}
    names = [
        name
        for name in dict.fromkeys([*project.context_columns, *project.meta_columns])
        if name not in suspect
    ]
    most = min(_MOST_SIGNALS, len(record.items) // _ITEMS_A_SIGNAL)
    if not names or not most:
        return []

    answers = _spellings(scoring)

    def usable() -> Iterator[str]:
        for name, cells in read_columns(tx, project, names, record.items[:_ITEMS_TRIED]).items():
            column = Column.of(name, cells)
            few_values = len(column.cells) <= min(MOST_VALUES, len(cells) // 4)
            readable = few_values or column.is_numeric or column.days is not None
            echoes = sum((cells[position] or "").casefold() in spelt for position, spelt in answers)
            if len(column.cells) > 1 and readable and echoes <= _ECHO * len(answers):
                yield name

    return list(islice(usable(), most))


def _spellings(scoring: Scoring) -> list[tuple[int, tuple[str, str]]]:
    """Each imported answer's position, and how a column would write it.

    Such answers may have come in the same sheet as the items, and so be among their columns.
    """
    record, question = scoring.record, scoring.question.id
    if not record.sample.imported:
        return []
    kind = kind_of(record.questions[question])
    given = record.current.where(record.current.answer(question) & (record.current.position < _ITEMS_TRIED))
    spelt = given.values(question, lambda choice: (str(choice).casefold(), kind.wording(choice).casefold()))
    return list(zip(given.position.tolist(), spelt, strict=True))
