from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, StringConstraints, model_validator

from blindpair.schemas.fields import Body, Id, Name, Reply

MemberRole = Literal["lead", "submitter", "coder"]


class MemberIn(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"id": "coder-1", "role": "coder"}]})

    id: Id
    role: MemberRole
    is_lead: bool = False
    """Marks a lead's own coder link. It can undo only its last answer, and the annex mentions it."""

    @model_validator(mode="after")
    def _only_coders_are_marked(self) -> Self:
        if self.is_lead and self.role != "coder":
            raise ValueError("is_lead marks a lead's own coder link; use it with the role coder")
        return self


class Exclusion(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"reason": "Answered at random."}]})

    reason: Annotated[Name, StringConstraints(strip_whitespace=True)]
    """The annex quotes it."""


class MemberOut(Reply):
    id: str
    role: MemberRole
    is_lead: bool
    active: bool
    """Whether the member has a working token."""
    excluded: str | None
    """Why this coder's answers no longer count, if they do not."""
    created_at: datetime


class Invitation(MemberOut):
    token: str | None
    """Shown once: a repeat of the request gives null."""
    link: str | None


class Invitations(Reply):
    members: list[Invitation]

    def outline(self) -> Iterator[str]:
        for member in self.members:
            secret = member.token if member.role == "submitter" else member.link
            yield f"{member.id}: {secret or 'already a member. For a new token, invite them with replace.'}"


class Members(Reply):
    members: list[MemberOut]


class Identity(Reply):
    role: Literal["admin", "lead", "submitter"]
    name: str
    project: str | None
