"""The code that people settled on for each item that they saw."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.models import Adjudication, Project
from app.projects.codeframes import mapping_between
from app.samples.record import Record
from app.samples.values import to_value
from app.stats.study import Value

Decision = tuple[Value, str]
"""A value and its source."""


def human_decisions(
    tx: Session, project: Project, records: Sequence[Record], question: str, version: int
) -> dict[int, Decision]:
    """By item number. A later sample overrules an earlier one, and an adjudication overrules any answer."""
    answered: dict[int, Decision] = {}
    adjudicated: dict[int, Decision] = {}
    for record in records:
        if question not in record.questions:
            continue
        mapping = mapping_between(tx, project, question, record.sample.codeframe_version, version)
        given = defaultdict(list)
        for response in record.current:
            if (choice := response.given.get(question)) is not None:
                given[record.items[response.position]].append(to_value(choice, mapping))
        answered |= {item: _settle(values) for item, values in given.items()}
        query = select(Adjudication).filter_by(sample_pk=record.sample.pk, question=question)
        for each in tx.scalars(query):
            adjudicated[record.items[each.position]] = (to_value(each.value, mapping), "adjudicated")
    return answered | adjudicated


def _settle(values: list[Value]) -> Decision:
    """Where coders disagree with no majority, the earliest of the commonest answers stands, and is marked."""
    if len(set(values)) == 1:
        return values[0], "human"
    [(value, votes)] = Counter(values).most_common(1)
    return value, "majority" if 2 * votes > len(values) else "disputed"
