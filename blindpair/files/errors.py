"""What can go wrong with a file, in words fit for the person who chose it."""

from collections.abc import Callable, Mapping
from typing import Any

from blindpair.errors import Invalid, TooLarge


class FileError(Invalid, ValueError):
    """A file that cannot be read or written as asked. The message says what, where and what to do."""

    def __init__(self, detail: str, *, field: str | None = "file") -> None:
        super().__init__(detail, field=field)


class FileLimitError(FileError, TooLarge):
    """A file that is past a stated limit."""

    status = TooLarge.status


def needs_extra(files: str, extra: str) -> FileError:
    return FileError(
        f"{files} files need the {extra} extra. Use CSV or xlsx, or install Blindpair again with it: in the "
        f"checkout, pipx install --force '.[{extra}]', or the same with uv tool or pip."
    )


Options = Mapping[str, Any]


def as_fields(options: Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


class Ambiguous(FileError):
    """A file that can be read in more than one way. Each reading comes with the options that choose it."""

    def __init__(self, cause: str, *readings: tuple[str, Options]) -> None:
        self.cause, self.readings = cause, readings
        super().__init__(self.worded(as_fields))

    def worded(self, write: Callable[[Options], str]) -> str:
        ways = (f"{text} ({write(options)})" for text, options in self.readings)
        return f"{self.cause} Say how to read it: {'; or '.join(ways)}."
