"""`blindpair report` and `blindpair export`: saving what the server writes."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Literal

import typer

from app.cli.connection import Connection, project_path
from app.cli.groups import AsJson, ProjectId, SampleId, SamplesOwn, given, with_groups
from app.cli.terminal import Json, say, show

reports = typer.Typer()
commands = typer.Typer(help="Save the coded data, a sample's ratings or the codeframe.")

_REPORTS = {".md": "markdown", ".html": "html", ".json": "json"}
_TABLES = {".csv": "csv", ".xlsx": "xlsx", ".jsonl": "jsonl", ".sav": "sav"}

Target = Annotated[Path, typer.Argument(help=f"Its ending sets the format: {', '.join(_TABLES)}.")]


@reports.command()
@with_groups
def report(
    project: ProjectId,
    sample: SampleId,
    file: Annotated[
        Path | None, typer.Argument(help=f"Ends in {', '.join(_REPORTS)}. Without it, the annex is printed.")
    ] = None,
    *,
    run: SamplesOwn = None,
    as_json: AsJson = False,
    server: Connection,
) -> None:
    """Write a sample's validation annex."""
    path, query = project_path(project, "samples", sample, "report"), given(run=run)
    if file:
        _save(server, path, query, file, _REPORTS, as_json)
        return
    with _fetched(server, path, query | {"format": "json" if as_json else "markdown"}) as annex:
        if sys.stdout.isatty():
            for line in annex.read().decode().splitlines():
                say(line)
        else:
            shutil.copyfileobj(annex, sys.stdout.buffer)


@commands.command()
@with_groups
def coded(
    project: ProjectId,
    file: Target,
    *,
    run: Annotated[str | None, typer.Option(metavar="ID", help="Whose labels fill in for humans.")] = None,
    sample: Annotated[str | None, typer.Option(metavar="ID", help="Use only this one's answers.")] = None,
    layout: Annotated[
        Literal["delimited", "mentions", "indicators"], typer.Option(help="For multiple questions.")
    ] = "delimited",
    values: Annotated[Literal["ids", "labels"], typer.Option(help="How codes are written.")] = "ids",
    texts: Annotated[bool, typer.Option(help="Whether to include text, context and meta.")] = True,
    as_json: AsJson = False,
    server: Connection,
) -> None:
    """Every item, with its final code and that code's source. It is logged as a reveal."""
    query = given(run=run, sample=sample, layout=layout, values=values, texts=texts)
    _save(server, project_path(project, "exports", "coded"), query, file, _TABLES, as_json)


@commands.command()
@with_groups
def ratings(
    project: ProjectId,
    sample: SampleId,
    file: Target,
    *,
    shape: Annotated[
        Literal["long", "wide"], typer.Option(help="A row for each rating, or a column for each rater.")
    ] = "long",
    question: Annotated[str | None, typer.Option(metavar="ID", help="By default all of them.")] = None,
    run: SamplesOwn = None,
    as_json: AsJson = False,
    server: Connection,
) -> None:
    """A sample's raw ratings, with strata and weights. It is logged as a reveal."""
    path = project_path(project, "samples", sample, "exports", "ratings")
    _save(server, path, given(shape=shape, question=question, run=run), file, _TABLES, as_json)


@commands.command()
@with_groups
def codeframe(
    project: ProjectId,
    file: Target,
    *,
    version: Annotated[int | None, typer.Option(metavar="N", help="By default the current one.")] = None,
    as_json: AsJson = False,
    server: Connection,
) -> None:
    """The questions and their codes."""
    path = project_path(project, "exports", "codeframe")
    _save(server, path, given(version=version), file, _TABLES, as_json)


@contextmanager
def _fetched(server: Connection, path: str, query: Json) -> Iterator[IO[bytes]]:
    """The whole download, so that one that breaks off never replaces a file or passes for complete."""
    with tempfile.TemporaryFile() as whole:
        server.open().download(path, query, whole)
        whole.seek(0)
        yield whole


def _save(
    server: Connection, path: str, query: Json, file: Path, formats: Mapping[str, str], as_json: bool
) -> None:
    # An export is logged as a reveal, so what is plainly wrong is refused before asking for one.
    if file.suffix.lower() not in formats:
        raise typer.BadParameter(f"The file's name must end in one of {', '.join(formats)}.")
    if not file.parent.is_dir():
        raise typer.BadParameter("The file's folder does not exist. Create it first.")
    with (
        _fetched(server, path, query | {"format": formats[file.suffix.lower()]}) as whole,
        file.open("wb") as out,
    ):
        shutil.copyfileobj(whole, out)
        saved = {"file": str(file), "bytes": out.tell()}
    show(saved, lambda saved: say(f"Wrote {saved['file']} ({saved['bytes']:,} bytes)."), as_json)
