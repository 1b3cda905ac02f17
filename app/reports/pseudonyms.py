"""Coders are renamed before any figure is worked out, so no field or sentence can carry a real id."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, product
from string import ascii_uppercase

from app.models import Member
from app.samples.record import Record


def with_pseudonyms(record: Record) -> Record:
    """Letters go by first response, so a coder keeps theirs as the sample fills."""
    in_order = dict.fromkeys([*(response.coder_pk for response in record.history), *record.members])
    members = {pk: _renamed(record.members[pk], name) for pk, name in zip(in_order, _names(), strict=False)}
    return replace(record, members=members)


def _renamed(member: Member, name: str) -> Member:
    """A copy that belongs to no transaction."""
    return Member(id=name, role=member.role, is_lead=member.is_lead, token_hash=member.token_hash)


def _names() -> Iterator[str]:
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            yield f"Coder {''.join(letters)}"
