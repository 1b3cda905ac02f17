"""What every command that calls a server shares: its client, its progress and its fields."""

import csv
import io
import shlex
import sys
import threading
import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from app.cli.terminal import complain, working
from blindpair.errors import Invalid, Problem
from blindpair.files.errors import Ambiguous

if TYPE_CHECKING:
    from blindpair import Client
    from blindpair.schemas.server import Job

_OWN = ("project", "sample", "file", "as_json", "url", "token")
_PROGRESS_SECONDS = 1


@contextmanager
def connected(context: typer.Context) -> Iterator["Client"]:
    """The client for the command's --url and --token. Print its results after the block."""
    from blindpair import Client

    with ExitStack() as stack:
        warned = stack.enter_context(warnings.catch_warnings(record=True))
        client = stack.enter_context(Client(context.params["url"], context.params["token"]))
        if sys.stderr.isatty():
            stack.enter_context(_progress(client))
        try:
            yield client
        except KeyboardInterrupt:
            complain("Stopped waiting. The server may still finish what it was asked to do.")
            raise
        except Ambiguous as doubt:
            raise Invalid(doubt.worded(partial(as_options, context))) from None
        except Problem as problem:
            # The server names the API's field, and the user needs the option that sets it.
            for parameter in context.command.params:
                if parameter.name == problem.field and parameter.param_type_name == "option":
                    problem.detail += f" The option is {parameter.opts[0]}."
            raise
    for warning in warned:
        complain(f"Warning: {warning.message}")


def fields(context: typer.Context, *but: str) -> dict[str, Any]:
    """The parameters that were given, each named as the API's field. One named X_file gives X its text."""
    given = {}
    for name, value in context.params.items():
        if name not in _OWN + but and value is not None and value != ():
            field = name.removesuffix("_file")
            given[field] = value if field == name else read_text(Path(value))
    return given


def as_options(context: typer.Context, given: Mapping[str, Any]) -> str:
    """The reverse of `fields`: the API's fields as this command's options, ready to paste."""
    options, words = {each.name: each for each in context.command.params}, []
    for name, value in given.items():
        option = options[name]
        if isinstance(value, bool):
            words.append(option.opts[0] if value else option.secondary_opts[0])
        elif isinstance(value, str):
            words += [option.opts[0], value]
        elif option.multiple:
            words += [word for each in value for word in (option.opts[0], each)]
        else:
            line = io.StringIO()
            csv.writer(line, lineterminator="").writerow(value)
            words += [option.opts[0], line.getvalue()]
    return shlex.join(words)


def read_text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


def _step(job: "Job") -> str:
    count = f"{job.done:,} of {job.total:,}" if job.total else f"{job.done:,}"
    return f"{job.step}: {count}" if job.done else str(job.step)


@contextmanager
def _progress(client: "Client") -> Iterator[None]:
    done, started = threading.Event(), time.monotonic()

    def watch() -> None:
        while not done.wait(_PROGRESS_SECONDS):
            with suppress(Problem):
                jobs, seconds = client.work().jobs, time.monotonic() - started
                # A request that began before this command is another's, with the same token.
                steps = (
                    _step(job) for job in jobs if job.step and job.seconds <= seconds + _PROGRESS_SECONDS
                )
                show(next(steps, "Working"))

    with working() as show:
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            done.set()
