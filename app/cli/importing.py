"""`blindpair import`: sending a file to one of the upload routes."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli import options as o
from app.cli.connection import connected, fields
from app.cli.exits import Exit
from app.cli.terminal import show
from blindpair.files.errors import Ambiguous

if TYPE_CHECKING:
    from blindpair.schemas.uploads import Report

commands = typer.Typer(help="Import items, labels, columns, human answers or codes.")


def show_report(report: "Report", as_json: bool) -> None:
    """A dry run that found problems ends as the real import would, so that a pipeline stops there too."""
    show(report, as_json)
    if report.problems:
        raise typer.Exit(Exit.REFUSED)


@commands.command()
@o.remote(o.Ids, o.Texts, o.Rows, o.Labels, o.Upload)
def items(
    context: typer.Context,
    project: o.ProjectId,
    file: o.File,
    run: Annotated[str | None, o.option("ID", "Store the file's labels in this run.")] = None,
    no_labels: Annotated[bool, o.flag("--no-labels", "Store the items alone.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Import items, and any labels that the file holds."""
    with connected(context) as client:
        report = client.project(project).import_items(file, **fields(context))
    show_report(report, as_json)


@commands.command()
@o.remote(o.Ids, o.Labels, o.Upload)
def labels(
    context: typer.Context,
    project: o.ProjectId,
    run: Annotated[str, typer.Argument(help="The run's id. It is created if need be.")],
    file: o.File,
    rater: Annotated[str | None, o.option("NAME", "Whose rows to take.")] = None,
    skip_unknown_items: Annotated[
        bool, o.flag("--skip-unknown-items", "Leave out rows whose item the project lacks.")
    ] = False,
    as_json: o.AsJson = False,
) -> None:
    """Import a run's labels from a table or a batch's results."""
    with connected(context) as client:
        report = client.project(project).run(run).import_labels(file, **fields(context, "run"))
    show_report(report, as_json)


@commands.command()
@o.remote(o.Ids, o.Rows, o.Upload)
def answers(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    file: o.File,
    run: Annotated[str | None, o.option("ID", "The run to score against them.")] = None,
    picked_by_labels: Annotated[
        bool, o.flag("--picked-by-labels", "The items were picked at random within the run's labels.")
    ] = False,
    question: o.Question = None,
    label_columns: o.LabelColumns = None,
    coder_column: Annotated[str | None, o.column("Who gave each row's answer.")] = None,
    coder_columns: Annotated[
        list[str] | None, o.column("One coder's answers. Repeat it for each coder.", "--answers-column")
    ] = None,
    coder: Annotated[str | None, o.option("ID", "If the file holds only one's.")] = None,
    coders: Annotated[
        list[str] | None, o.option("ID", "Take only this coder's rows. Repeat it for several.", "--coders")
    ] = None,
    question_column: Annotated[str | None, o.column("Each row's question.")] = None,
    shape: Annotated[
        Literal["wide", "long", "rows", "counts"] | None,
        typer.Option(help="How the file is laid out, where that is in doubt."),
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the first row is one.")
    ] = None,
    stratum_column: Annotated[str | None, o.column("Each item's stratum.")] = None,
    population_column: Annotated[str | None, o.column("That stratum's size in the population.")] = None,
    weight_column: Annotated[str | None, o.column("Each item's sampling weight.")] = None,
    unweighted: Annotated[bool, o.flag("--unweighted", "Ignore the file's strata and weights.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Import human answers from elsewhere, as a closed sample."""
    with connected(context) as client:
        report = client.project(project).import_answers(sample, file, **fields(context))
        if report.readings and not as_json:
            raise Ambiguous(
                report.problems[0].message, *((each.text, each.fields) for each in report.readings)
            )
    show_report(report, as_json)


@commands.command()
@o.remote(o.Upload)
def columns(
    context: typer.Context,
    project: o.ProjectId,
    file: o.File,
    id_column: o.IdColumn = None,
    columns: Annotated[
        list[str] | None, o.column("By default all that coders do not see.", "--column")
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Add or correct the hidden columns of items that are stored."""
    with connected(context) as client:
        report = client.project(project).import_columns(file, **fields(context))
    show_report(report, as_json)


@commands.command()
@o.remote(o.Codes, o.Upload)
def codeframe(
    context: typer.Context,
    project: o.ProjectId,
    file: o.File,
    spelling: Annotated[
        bool | None, o.flag("--spelling", "Changed labels only correct a spelling, and keep their meaning.")
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Replace or add the questions that a table of codes holds."""
    with connected(context) as client:
        report = client.project(project).import_codeframe(file, **fields(context))
    show_report(report, as_json)
