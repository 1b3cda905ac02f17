"""`blindpair import`: sending a file to one of the upload routes."""

from typing import Annotated

import typer

from app.cli import upload_reports
from app.cli.connection import Connection, project_path
from app.cli.groups import AsJson, ProjectId, SampleId, given, with_groups
from app.cli.upload_options import (
    AnswerColumns,
    CodeColumns,
    DryRun,
    File,
    LabelColumns,
    Provenance,
    Reading,
    TextColumns,
    column,
)

commands = typer.Typer(help="Import items, labels, human answers or codes from a file.")


@commands.command()
@with_groups
def items(
    project: ProjectId,
    file: File,
    *,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    texts: TextColumns,
    run: Annotated[
        str | None, typer.Option(metavar="ID", help="Store the file's labels in this run.")
    ] = None,
    columns: LabelColumns,
    provenance: Provenance,
    reading: Reading,
    server: Connection,
) -> None:
    """Import items, and any labels that the file holds."""
    form = given(texts, columns, reading, run=run, dry_run=dry_run) | provenance.form()
    report = server.open().upload(project_path(project, "items", "upload"), file, form)
    upload_reports.show_report(report, upload_reports.items, as_json)


@commands.command()
@with_groups
def labels(
    project: ProjectId,
    run: Annotated[str, typer.Argument(help="The run's id. It is created if need be.")],
    file: File,
    *,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    provenance: Provenance,
    columns: LabelColumns,
    rater: Annotated[str | None, typer.Option(metavar="NAME", help="Whose rows to take.")] = None,
    skip_unknown_items: Annotated[
        bool, typer.Option("--skip-unknown-items", help="Leave out rows whose item the project lacks.")
    ] = False,
    reading: Reading,
    server: Connection,
) -> None:
    """Import a run's labels from a table, or from a batch's result file."""
    form = given(columns, reading, rater=rater, skip_unknown_items=skip_unknown_items, dry_run=dry_run)
    path = project_path(project, "runs", run, "labels", "upload")
    report = server.open().upload(path, file, form | provenance.form())
    upload_reports.show_report(report, upload_reports.labels, as_json)


@commands.command()
@with_groups
def answers(
    project: ProjectId,
    sample: SampleId,
    file: File,
    *,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    run: Annotated[str | None, typer.Option(metavar="ID", help="The run to score against them.")] = None,
    coder_column: Annotated[str | None, column("Who gave each row's answer.")] = None,
    coder_columns: Annotated[
        list[str] | None, column("One coder's answers. Repeat it for each coder.", "--answers-column")
    ] = None,
    coder: Annotated[str | None, typer.Option(metavar="ID", help="If the file holds only one's.")] = None,
    columns: AnswerColumns,
    reading: Reading,
    server: Connection,
) -> None:
    """Import human answers that were collected elsewhere, as a closed sample."""
    coders = given(coder=coder, coder_column=coder_column, coder_columns=coder_columns)
    form = given(columns, reading, sample=sample, run=run, dry_run=dry_run) | coders
    report = server.open().upload(project_path(project, "answers", "upload"), file, form)
    upload_reports.show_report(report, upload_reports.answers, as_json)


@commands.command()
@with_groups
def codeframe(
    project: ProjectId,
    file: File,
    *,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    columns: CodeColumns,
    reading: Reading,
    server: Connection,
) -> None:
    """Replace or add the questions that a table of codes holds."""
    form = given(columns, reading, dry_run=dry_run)
    report = server.open().upload(project_path(project, "codeframe", "upload"), file, form)
    upload_reports.show_report(report, upload_reports.codeframe, as_json)
