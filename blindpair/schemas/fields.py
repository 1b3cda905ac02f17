"""The field types that request bodies share."""

from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictFloat,
    StrictInt,
    StringConstraints,
    model_validator,
)

from blindpair import limits
from blindpair.results import Result

_MOST_FIELDS = 1_000
_CONTROL = r"\x00-\x1f\x7f"
ID_PATTERN = rf"^[^/{_CONTROL}]+$"
PLAIN_PATTERN = rf"^[^{_CONTROL}]+$"


class Body(BaseModel):
    """A misspelt field is refused, never ignored. A number is taken for the text that spells it."""

    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _given_fields(cls, given: Any) -> Any:
        """Null in an optional field asks for its default."""
        if not isinstance(given, dict):
            return given
        # An error for each of a million unknown fields would take minutes and gigabytes.
        if len(given) > _MOST_FIELDS:
            raise ValueError(f"this object has {len(given):,} fields; /docs lists the few that it takes")
        if None not in given.values():
            return given
        optional = _optional_fields(cls)
        return {name: value for name, value in given.items() if value is not None or name not in optional}


@cache
def _optional_fields(body: type[Body]) -> set[str]:
    return {name for name, field in body.model_fields.items() if not field.is_required()}


class Reply(Result):
    model_config = ConfigDict(
        from_attributes=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


def _fits_in_a_url(name: str) -> str:
    if not name.strip(". "):
        raise ValueError("an id needs more than dots and spaces")
    return name


def _within_limits(value: Any, depth: int = limits.JSON_DEPTH) -> Any:
    if depth == 0:
        raise ValueError(f"JSON may be nested {limits.JSON_DEPTH} levels deep; flatten it")
    if len(value) > limits.JSON_ENTRIES:
        raise ValueError(f"a list or object may have {limits.JSON_ENTRIES:,} entries; shorten it")
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            _within_limits(inner, depth - 1)
    return value


T = TypeVar("T")
FailFast = Annotated[T, Field(fail_fast=True)]
"""A list or map that reports only its first bad entry. An error for each of a million would take seconds."""

Id = Annotated[
    str,
    StringConstraints(min_length=1, max_length=limits.ID_CHARACTERS, pattern=ID_PATTERN),
    AfterValidator(_fits_in_a_url),
]
PlainId = Annotated[
    str, StringConstraints(min_length=1, max_length=limits.ITEM_ID_CHARACTERS, pattern=PLAIN_PATTERN)
]
"""The id of an item, question or code, which is never part of a path and so may hold a slash."""
Name = Annotated[str, StringConstraints(min_length=1, max_length=limits.NAME_CHARACTERS)]
Note = Annotated[str, StringConstraints(max_length=limits.NOTE_CHARACTERS)]
LongText = Annotated[str, StringConstraints(max_length=limits.TEXT_CHARACTERS)]
JsonObject = Annotated[dict[str, Any], AfterValidator(_within_limits)]
Choice = str | StrictInt | StrictFloat | FailFast[list[str]]
"""What answers one question: a code id, a list of them for a multiple question, or a number."""

Choices = Annotated[FailFast[dict[str, Choice | None]], Field(max_length=limits.QUESTIONS)]


class Alternative(Reply):
    """One of several readings that fit a file."""

    text: str
    fields: dict[str, Any]
    """Send these with the file to choose it."""
