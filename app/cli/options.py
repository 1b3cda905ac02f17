"""The arguments and options that several commands share. An option is named after the API's field."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, get_annotations, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Command = Callable[..., None]


def option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def column(help: str, *names: str) -> Any:
    """A column is given by its name, its wording or its position from 1."""
    return option("COLUMN", help, *names)


def remote(*groups: type) -> Callable[[Command], Command]:
    """For a command that calls a server: add each group's attributes as options, and then `Server`'s.

    The command is not passed these. They reach the server through `connected` and `fields`.
    """
    shared = {name: kind for group in (*groups, Server) for name, kind in get_annotations(group).items()}

    def extend(command: Command) -> Command:
        own = signature(command).parameters

        @wraps(command)
        def extended(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        added = (Parameter(n, Parameter.KEYWORD_ONLY, default=None, annotation=k) for n, k in shared.items())
        vars(extended)["__signature__"] = signature(command).replace(parameters=[*own.values(), *added])
        return extended

    return extend


AsJson = Annotated[bool, flag("--json", "Print JSON, for a script to read.")]
ProjectId = Annotated[str, typer.Argument(help="The project's id.")]
SampleId = Annotated[str, typer.Argument(help="The sample's id.")]
SamplesOwn = Annotated[str | None, option("ID", "By default the sample's own.")]
File = Annotated[Path, typer.Argument(help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet or SPSS .sav.")]
Question = Annotated[str | None, option("ID", "The question, if the file does not name it.")]
IdColumn = Annotated[str | None, column("The items' ids.")]
LabelColumns = Annotated[
    list[str] | None, column("The codes. Repeat it, as QUESTION=COLUMN, for several.", "--label-column")
]
Kind = Annotated[
    Literal["single", "ordinal", "multiple", "number"] | None, typer.Option(help="If the file does not say.")
]


class Server:
    url: Annotated[
        str | None,
        typer.Option(
            "--url",
            envvar="BLINDPAIR_URL",
            metavar="URL",
            help="The server. By default the link's, or this machine's.",
        ),
    ]
    token: Annotated[
        str | None,
        typer.Option(
            "--token",
            envvar="BLINDPAIR_TOKEN",
            metavar="TOKEN",
            help="A token or a sign-in link. Prefer the variable: other users can read a command line.",
        ),
    ]


class Upload:
    dry_run: Annotated[bool | None, flag("--dry-run", "Check everything and store nothing.")]
    encoding: Annotated[str | None, option("NAME", "Detected, if left out.")]
    sheet: Annotated[str | None, option("NAME", "Which of a workbook's sheets.")]


class Ids:
    id_column: IdColumn
    make_ids: Annotated[bool | None, flag("--make-ids", "Make ids from the rows.")]


class Rows:
    missing: Annotated[
        list[str] | None, option("CELL", "What else stands for a blank. Repeat it for several.")
    ]
    all_rows: Annotated[bool | None, flag("--all-rows", "Keep rows that look like totals or footnotes.")]


class Texts:
    text_columns: Annotated[list[str] | None, column("The texts. Repeat it for several.", "--text-column")]
    pair_columns: Annotated[
        list[str] | None, column("Give it twice, for two responses side by side.", "--pair-column")
    ]
    context_columns: Annotated[
        list[str] | None, column("Shown to coders. Repeat it for several.", "--context-column")
    ]


class Labels:
    question: Question
    label_columns: LabelColumns
    confidence_columns: Annotated[
        list[str] | None, column("How sure the machine was, or none.", "--confidence-column")
    ]
    rationale_columns: Annotated[list[str] | None, column("Its reasons, or none.", "--rationale-column")]
    blank_labels: Annotated[
        Literal["failed", "unlabelled"] | None,
        typer.Option(help="What a blank label means. By default a failed call."),
    ]
    model: Annotated[str | None, option("NAME", "Required for a new run.")]
    provider: Annotated[str | None, option("NAME", "Who ran the model.")]
    prompt_file: Annotated[Path | None, option("FILE", "The prompt, in UTF-8.")]
    parameters: Annotated[str | None, option("JSON", "The model's settings.")]
    date: Annotated[str | None, option("YYYY-MM-DD", "When the model was called.")]
    codeframe_version: Annotated[int | None, option("N", "The codeframe version that the model was given.")]


class Codes:
    question: Question
    kind: Kind
    code_column: Annotated[str | None, column("The codes' ids.")]
    label_column: Annotated[str | None, column("What coders see.")]
    definition_column: Annotated[str | None, column("The definitions.")]
    examples_column: Annotated[str | None, column("The examples.")]
    net_column: Annotated[str | None, column("Each code's net.")]
