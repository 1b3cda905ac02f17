"""The items' columns, as findings read them."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.items.columns import read_columns
from app.models import Item, Project
from blindpair.findings.columns import Column
from blindpair.wording import quoted


def whole_columns(tx: Session, project: Project, names: Collection[str]) -> dict[str, Column]:
    """By item number. Each is read once in a transaction, in which every question may ask for it."""

    def name_row(number: int) -> str:
        item = tx.execute(select(Item.id).filter_by(project_pk=project.pk, number=number)).scalar_one()
        return f"the item {quoted([item])}"

    known: dict[str, Column] = tx.info.setdefault((whole_columns, project.pk), {})
    if unread := [name for name in names if name not in known]:
        for name, cells in read_columns(tx, project, unread).items():
            known[name] = Column.of(name, cells, name_row)
    return {name: known[name] for name in names}
