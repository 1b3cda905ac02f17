"""How a sample was drawn. A stratum is the machine's code, so nothing here may reach a coder."""

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.models.base import Base, OfSample


class Stratum(Base):
    __tablename__ = "strata"

    sample_pk: Mapped[OfSample] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str]
    codes: Mapped[list[str]]
    population: Mapped[int]
    pool: Mapped[int]
    """Strata with the same pool shared one draw of double-coded items."""
    reserve: Mapped[bytes] = mapped_column(deferred=True)
    """The undrawn items' numbers in random order, as little-endian 32-bit integers, for a top-up."""


class SampleItem(Base):
    __tablename__ = "sample_items"
    __table_args__ = (UniqueConstraint("sample_pk", "item"),)

    sample_pk: Mapped[OfSample] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    """Its place in the shuffled serving order, from 0."""
    item: Mapped[int]
    """The item's number."""
    stratum: Mapped[int]
    coders: Mapped[int]
    """How many answers it needs."""
