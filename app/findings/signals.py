"""Which of the items' columns help to predict an answer."""

from collections.abc import Sequence
from itertools import islice

from sqlalchemy.orm import Session

from app.audit import service as audit
from app.items.columns import read_columns
from app.models import Project
from app.once import once
from app.samples.scoring import Scoring
from app.samples.waiting import waiting_for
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
    # One that was written since the draw may be aimed at the prediction for an item that is still due.
    for each in waiting_for(tx, project, [scoring.question.id]):
        suspect |= each.late_columns([record.sample.pk])
    names = [
        name
        for name in dict.fromkeys([*project.context_columns, *project.meta_columns])
        if name not in suspect
    ]
    most = min(_MOST_SIGNALS, len(record.items) // _ITEMS_A_SIGNAL)
    if not names or not most:
        return []

    answers = _spellings(scoring)
    spellings = {text for _, spelt in answers for text in spelt}

    def is_echo(column: Column) -> bool:
        cells, place = [*(str(cell).casefold() for cell in column.cells), ""], column.index.tolist()
        if spellings.isdisjoint(cells):
            return False
        return sum(cells[place[position]] in spelt for position, spelt in answers) > _ECHO * len(answers)

    readable = _readable(tx, project, tuple(names), tuple(record.items[:_ITEMS_TRIED]))
    return list(islice((column.name for column in readable if not is_echo(column)), most))


@once
def _readable(tx: Session, project: Project, names: Sequence[str], items: Sequence[int]) -> list[Column]:
    """Those that vary among these items, as numbers, dates or a few values."""
    most_values = min(MOST_VALUES, len(items) // 4)
    columns = (Column.of(*each) for each in read_columns(tx, project, names, items).items())
    return [
        column
        for column in columns
        if len(column.cells) > 1
        and (len(column.cells) <= most_values or column.is_numeric or column.days is not None)
    ]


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
