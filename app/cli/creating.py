"""`blindpair create`: three ways to start a project."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli import options as o
from app.cli.connection import connected, fields, read_text
from app.cli.importing import show_report
from app.cli.terminal import complain, print_json, show
from blindpair.errors import Invalid

commands = typer.Typer(help="Create a project. This needs the admin's token.")


_ABOUT = ("name", "instructions", "format", "cluster")


class About:
    name: Annotated[str | None, o.option("NAME", "The id, if left out.", "--name")]
    instructions_file: Annotated[Path | None, o.option("FILE", "What coders read first, in UTF-8.")]
    format: Annotated[
        Literal["plain", "markdown", "chat"] | None, typer.Option("--format", help="How texts are shown.")
    ]
    cluster: Annotated[
        str | None, o.column("The one, such as user, whose items are alike. Intervals allow for it.")
    ]


@commands.command()
@o.remote()
def from_json(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="The body of POST /api/projects.")],
    as_json: o.AsJson = False,
) -> None:
    """From a project's id, name and questions, as JSON."""
    try:
        body = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise Invalid(f"{file} is not JSON: {error}. For a table, use create from-codeframe.") from None
    if not isinstance(body, dict) or not body.keys() >= {"id", "questions"}:
        raise Invalid(f"{file} must hold one object, with the project's id and questions.")
    with connected(context) as client:
        created = client.create_project(**body).read()
    show(created, as_json)


@commands.command()
@o.remote(About, o.Codes, o.Upload)
def from_codeframe(
    context: typer.Context,
    project: o.ProjectId,
    file: o.File,
    as_json: o.AsJson = False,
) -> None:
    """From a table with a row for each code."""
    columns = fields(context)
    dry_run = columns.pop("dry_run", False)
    about = {name: columns.pop(name) for name in _ABOUT if name in columns}
    with connected(context) as client:
        preview = client.preview_codeframe(file, **columns)
        wanted = not (dry_run or preview.problems)
        created = client.create_project(project, preview.questions, **about).read() if wanted else None
    if created is None:
        show_report(preview, as_json)
    elif as_json:
        print_json(created.to_dict() | {"warnings": preview.warnings})
    else:
        show(created, as_json)
        for warning in preview.warnings:
            complain(f"Warning: {warning}")


@commands.command()
@o.remote(About, o.Ids, o.Texts, o.Rows, o.Labels, o.Upload)
def from_sheet(
    context: typer.Context,
    project: o.ProjectId,
    file: o.File,
    run: Annotated[str, o.option("ID", "The run that the labels go to.")] = "run-1",
    kind: o.Kind = None,
    as_json: o.AsJson = False,
) -> None:
    """From one sheet, with a codeframe made from its labels."""
    with connected(context) as client:
        report = client.create_from(
            project, file, model=context.params["model"] or "", **fields(context, "model")
        )
        created = client.project(project).read() if report.stored else None
    if created and as_json:
        print_json({"project": created.to_dict(), "import": report.to_dict()})
        return
    if created:
        show(created, as_json)
    show_report(report, as_json)
