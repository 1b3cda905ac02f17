"""`blindpair report` and `blindpair export`: saving what the server writes."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli import options as o
from app.cli.connection import connected, fields
from app.cli.terminal import complain, print_json, say, show

reports = typer.Typer()
commands = typer.Typer(help="Save the data, a sample's ratings or the codeframe.")

Target = Annotated[
    Path, typer.Argument(help="Its ending sets the format: .csv, .xlsx, .jsonl, .parquet or .sav.")
]
Run = Annotated[str | None, o.option("ID", "Whose labels to give. By default the run that has each item's.")]
Sample = Annotated[str | None, o.option("ID", "Use only this one's answers.")]
Question = Annotated[str | None, o.option("ID", "By default every question.")]


@reports.command()
@o.remote()
def report(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    file: Annotated[
        Path | None, typer.Argument(help="Ends in .md, .html or .json. Without it, the annex is printed.")
    ] = None,
    run: o.SamplesOwn = None,
    as_json: o.AsJson = False,
) -> None:
    """Write a sample's validation annex."""
    with connected(context) as client:
        source = client.project(project).sample(sample)
        annex = source.save_annex(file, run) if file else source.report(run) if as_json else source.annex(run)
    if isinstance(annex, Path):
        _show_saved(annex, as_json)
    elif not isinstance(annex, str):
        show(annex, as_json)
    elif sys.stdout.isatty():
        for line in annex.splitlines():
            say(line)
    else:
        sys.stdout.buffer.write(annex.encode())


@commands.command()
@o.remote()
def analysis(
    context: typer.Context,
    project: o.ProjectId,
    file: Target,
    run: Run = None,
    sample: Sample = None,
    question: Question = None,
    columns: Annotated[list[str] | None, o.column("One that you will group or model by.", "--column")] = None,
    texts: Annotated[bool, typer.Option(help="Whether to include the texts.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Every item, with a corrected value for each code. It is logged as a reveal."""
    _tell_cost(context, project, file, None, run)
    with connected(context) as client:
        client.project(project).export_analysis(file, unblind=True, sample=sample, **fields(context))
    _show_saved(file, as_json)


@commands.command()
@o.remote()
def coded(
    context: typer.Context,
    project: o.ProjectId,
    file: Target,
    run: Run = None,
    sample: Sample = None,
    layout: Annotated[
        Literal["delimited", "mentions", "indicators"], typer.Option(help="For multiple questions.")
    ] = "delimited",
    values: Annotated[Literal["ids", "labels"], typer.Option(help="How codes are written.")] = "ids",
    texts: Annotated[bool, typer.Option(help="Whether to include text, context and meta.")] = True,
    as_json: o.AsJson = False,
) -> None:
    """Every item, with its final code and that code's source. It is logged as a reveal."""
    _tell_cost(context, project, file, None, run)
    with connected(context) as client:
        client.project(project).export_coded(file, unblind=True, sample=sample, **fields(context))
    _show_saved(file, as_json)


@commands.command()
@o.remote()
def ratings(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    file: Target,
    shape: Annotated[
        Literal["long", "wide"], typer.Option(help="A row for each rating, or a column for each rater.")
    ] = "long",
    question: Question = None,
    run: o.SamplesOwn = None,
    as_json: o.AsJson = False,
) -> None:
    """Every raw rating of a sample, with its stratum and weight. It is logged as a reveal."""
    _tell_cost(context, project, file, sample, run)
    with connected(context) as client:
        client.project(project).sample(sample).export_ratings(file, unblind=True, **fields(context))
    _show_saved(file, as_json)


@commands.command()
@o.remote()
def codeframe(
    context: typer.Context,
    project: o.ProjectId,
    file: Target,
    version: Annotated[int | None, o.option("N", "By default the current one.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """The questions and their codes."""
    with connected(context) as client:
        client.project(project).export_codeframe(file, version=version)
    _show_saved(file, as_json)


def _tell_cost(context: typer.Context, project: str, file: Path, sample: str | None, run: str | None) -> None:
    """A person is asked before an export unblinds a sample. A script is told."""
    from blindpair.client.exports import TABLES, format_of

    format_of(file, TABLES)
    with connected(context) as client:
        cost = client.project(project).reveal_cost(sample=sample, run=run)
    if cost.unblinds:
        complain(f"Warning: {cost.text}")
        if sys.stdin.isatty() and sys.stderr.isatty():
            typer.confirm("Export all the same?", abort=True, err=True)


def _show_saved(file: Path, as_json: bool) -> None:
    size = file.stat().st_size
    if as_json:
        print_json({"file": str(file), "bytes": size})
    else:
        say(f"Wrote {file} ({size:,} bytes).")
