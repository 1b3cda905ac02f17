"""Writing to the terminal. Users' text is shown as it is, never obeyed as markup or escape codes."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from blindpair.display import Block, as_text, safe

if TYPE_CHECKING:
    from blindpair.results import Result


def say(line: str = "") -> None:
    """One line, never wrapped, so that a link in it can be copied."""
    print(safe(line), flush=True)


def complain(line: str) -> None:
    print(safe(line), file=sys.stderr, flush=True)


def show(result: "Result", as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        show_blocks(result.outline())


def show_blocks(blocks: Iterable[Block]) -> None:
    print(as_text(blocks, shutil.get_terminal_size().columns if sys.stdout.isatty() else None))


def print_json(result: dict[str, Any]) -> None:
    print(json.dumps(result, indent=2 if sys.stdout.isatty() else None))


@contextmanager
def working(words: str = "Working") -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal, with whatever words the caller last gave it and the seconds so far."""
    if not sys.stderr.isatty():
        yield lambda _words: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner, started = Spinner("dots"), time.monotonic()

    def show(latest: str) -> None:
        nonlocal words
        words = latest

    def line() -> Spinner:
        spinner.update(text=Text(f"{safe(words)} ({time.monotonic() - started:.0f} s)"))
        return spinner

    with Live(get_renderable=line, console=Console(stderr=True), refresh_per_second=10, transient=True):
        yield show
