"""The items' columns, as draws and findings read them."""

import weakref
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.items.columns import read_columns
from app.models import Item, Project
from app.once import once
from app.projects.service import check_columns
from blindpair.findings.columns import Column
from blindpair.wording import quoted


def whole_columns(tx: Session, project: Project, names: Collection[str]) -> dict[str, Column]:
    """By item number. Those that the transaction has yet to read are read in one pass."""

    # The transaction keeps the columns, and if they kept it too, neither would be freed until a collection.
    weak_tx = weakref.proxy(tx)

    def name_row(number: int) -> str:
        item = weak_tx.execute(select(Item.id).filter_by(project_pk=project.pk, number=number)).scalar_one()
        return f"the item {quoted([item])}"

    known = _read_so_far(tx, project)
    if unread := [name for name in names if name not in known]:
        for name, cells in read_columns(tx, project, unread).items():
            known[name] = Column.of(name, cells, name_row)
    return {name: known[name] for name in names}


def whole_column(tx: Session, project: Project, name: str, field: str) -> Column:
    check_columns(project, [name], field)
    return whole_columns(tx, project, [name])[name]


@once
def _read_so_far(_tx: Session, _project: Project) -> dict[str, Column]:
    return {}
