"""Column types that behave the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import Any

import pydantic_core
from sqlalchemy import BigInteger, DateTime, Dialect, Integer, LargeBinary, Text, TypeDecorator

# SQLite numbers rows by itself only in a column declared INTEGER, which is 64 bits wide there.
Key = BigInteger().with_variant(Integer, "sqlite")


def now() -> datetime:
    return datetime.now(UTC)


def to_json(value: Any) -> str:
    return pydantic_core.to_json(value, inf_nan_mode="null").decode()


def time_text(moment: datetime) -> str:
    """A time's stored form, which both databases read."""
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"


class Utf8(TypeDecorator[str]):
    """Users' text, stored as bytes because PostgreSQL's text type cannot hold U+0000."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.encode()

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str | None:
        return None if value is None else value.decode()


class Json(TypeDecorator[Any]):
    """JSON as plain text, which both databases can group by and which keeps the order of keys."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else to_json(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else pydantic_core.from_json(value)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.replace(tzinfo=UTC)
