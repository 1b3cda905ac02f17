"""Errors meant for users. Each message says what was wrong, where, and what to do next."""

from collections.abc import Iterable


class Problem(Exception):
    status = 500

    def __init__(self, detail: str, *, field: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field


class Unauthenticated(Problem):
    status = 401


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem):
    status = 422


class Unavailable(Problem):
    status = 503


def quoted(names: Iterable[str], most: int = 10) -> str:
    """List users' names for a message: 'a', 'b' and 3 more."""
    listed = list(names)
    shown = ", ".join(f"'{name[:100]}'" for name in listed[:most])
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
