"""Writing to the terminal. Users' text is shown as it is, never obeyed as markup or escape codes."""

import re
import sys

# Control characters, and those that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(line: str = "") -> None:
    """One line, never wrapped, so that a link in it can be copied."""
    print(safe(line), flush=True)


def complain(line: str) -> None:
    print(safe(line), file=sys.stderr, flush=True)
