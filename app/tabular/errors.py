"""What can go wrong with a file, in words fit for the person who chose it."""

from collections.abc import Iterable


class FileError(ValueError):
    """A file that cannot be read or written as asked. The message says what, where and what to do."""


class FileLimitError(FileError):
    """A file that is past a stated limit."""


def listing(names: Iterable[str], most: int = 12) -> str:
    """Quote names for a message, cutting long names and long lists short."""
    quoted = [f"'{name}'" if len(name) <= 80 else f"'{name[:80]}…'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
