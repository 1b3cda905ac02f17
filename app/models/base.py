from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import Double, ForeignKey, ForeignKeyConstraint, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from app.db.types import Json, Key, UtcTime, Utf8, now


class Base(DeclarativeBase):
    """`pk` is the database's own key. `id` is the name that a user chose."""

    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {
        int: Key,
        float: Double,
        str: Text,
        datetime: UtcTime,
        list[int]: Json,
        list[str]: Json,
        dict[str, Any]: Json,
        list[dict[str, Any]]: Json,
    }


Pk = Annotated[int, mapped_column(primary_key=True)]
UserText = Annotated[str, mapped_column(Utf8)]
Created = Annotated[datetime, mapped_column(default=now)]
OfProject = Annotated[int, mapped_column(ForeignKey("projects.pk", ondelete="CASCADE"))]
OfMember = Annotated[int, mapped_column(ForeignKey("members.pk", ondelete="CASCADE"))]
OfSample = Annotated[int, mapped_column(ForeignKey("samples.pk", ondelete="CASCADE"))]

# A deleted row's key is never given out again, so nothing that remembers it can reach another project.
NEVER_REUSE_KEYS = {"sqlite_autoincrement": True}


def of_sample_item() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["sample_pk", "position"], ["sample_items.sample_pk", "sample_items.position"], ondelete="CASCADE"
    )
