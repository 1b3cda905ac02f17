"""The options that go with a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from app.cli.files import read_text
from app.cli.groups import Group, given


def column(help: str, *names: str) -> Any:
    """A column is given by its name, its wording or its position from 1."""
    return typer.Option(*names, metavar="COLUMN", help=help)


File = Annotated[Path, typer.Argument(help="CSV, TSV, xlsx, JSON, JSON Lines or SPSS .sav.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check everything and store nothing.")]


@dataclass(frozen=True)
class Reading(Group):
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Detected, if left out.")] = None
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Which of a workbook's sheets.")] = None


@dataclass(frozen=True)
class CodeColumns(Group):
    question: Annotated[str | None, typer.Option(metavar="ID", help="If the file does not name it.")] = None
    kind: Annotated[
        Literal["single", "ordinal", "multiple"] | None, typer.Option(help="If the file does not say.")
    ] = None
    code_column: Annotated[str | None, column("The codes' ids.")] = None
    label_column: Annotated[str | None, column("What coders see.")] = None
    definition_column: Annotated[str | None, column("The definitions.")] = None
    examples_column: Annotated[str | None, column("The examples.")] = None
    net_column: Annotated[str | None, column("Each code's net.")] = None


@dataclass(frozen=True)
class TextColumns(Group):
    text_column: Annotated[str | None, column("The items' texts.")] = None
    context_columns: Annotated[
        list[str] | None, column("Shown to coders. Repeat it for several.", "--context-column")
    ] = None


@dataclass(frozen=True)
class AnswerColumns(Group):
    id_column: Annotated[str | None, column("The items' ids.")] = None
    make_ids: Annotated[bool, typer.Option("--make-ids", help="Make ids from the row numbers.")] = False
    question: Annotated[str | None, typer.Option(metavar="ID", help="The question that it answers.")] = None
    label_columns: Annotated[
        list[str] | None, column("The codes. Repeat it, as QUESTION=COLUMN, for several.", "--label-column")
    ] = None


@dataclass(frozen=True)
class LabelColumns(AnswerColumns):
    confidence_columns: Annotated[
        list[str] | None, column("How sure the machine was.", "--confidence-column")
    ] = None
    rationale_columns: Annotated[list[str] | None, column("Its reasons.", "--rationale-column")] = None
    blank_labels: Annotated[
        Literal["failed", "unlabelled"] | None,
        typer.Option(help="What a blank label means. By default a failed call."),
    ] = None


@dataclass(frozen=True)
class Provenance(Group):
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Required for a new run.")] = None
    provider: Annotated[str | None, typer.Option(metavar="NAME", help="Who ran the model.")] = None
    prompt_file: Annotated[Path | None, typer.Option(metavar="FILE", help="The prompt, in UTF-8.")] = None
    parameters: Annotated[str | None, typer.Option(metavar="JSON", help="The model's settings.")] = None
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Today, if left out.")] = None
    codeframe_version: Annotated[
        int | None, typer.Option(metavar="N", help="The one that the model was given.")
    ] = None

    def form(self) -> dict[str, Any]:
        return given(self, prompt_file=None, prompt=read_text(self.prompt_file) if self.prompt_file else None)
