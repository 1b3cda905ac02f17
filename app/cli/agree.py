"""`blindpair agree`: agreement for ratings that already exist."""

import csv
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

import blindpair
from app.cli import options as o
from app.cli.connection import as_options
from app.cli.terminal import print_json, show_blocks, working
from blindpair.errors import Invalid
from blindpair.files.errors import Ambiguous

commands = typer.Typer()

# Spelled out here, since `--help` would take a second to load the library's.
Scale = Literal["nominal", "ordinal", "interval", "ratio", "multiple"]
Shape = Literal["wide", "long", "rows", "counts"]
Interval = Literal["default", "linearised", "percentile"]

_LISTS = ("raters", "codes", "missing", "keep")


@commands.command()
def agree(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A column for each rater, or a row for each rating.")],
    *,
    as_json: o.AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="Show every pair in full, code by code.")] = False,
    scale: Annotated[
        Scale | None, o.option("SCALE", "nominal, ordinal, interval, ratio or multiple.")
    ] = None,
    codes: Annotated[str, o.option("A,B,C", "Every code, from lowest to highest.")] = "",
    missing: Annotated[str, o.option("A,B", "What else stands for no rating.")] = "",
    keep: Annotated[str, o.option("A,B", "What is a rating, though it looks missing.")] = "",
    raters: Annotated[str, o.option("A,B", "The only raters to read.")] = "",
    question: Annotated[str | None, o.option("ID", "The only question to read.")] = None,
    confidence: Annotated[
        float, typer.Option(min=0.5, max=0.9999, metavar="LEVEL", help="Of the intervals.")
    ] = 0.95,
    interval: Annotated[Interval, typer.Option(help="percentile is the usual bootstrap.")] = "default",
    shape: Annotated[Shape | None, o.option("SHAPE", "wide, long, rows (one a rater) or counts.")] = None,
    header: Annotated[bool | None, typer.Option(help="Whether the first row names the columns.")] = None,
    id_column: o.IdColumn = None,
    make_ids: Annotated[bool, o.flag("--make-ids", "Each row is an item.")] = False,
    rater_column: Annotated[str | None, o.column("Who gave each row's rating.")] = None,
    label_columns: Annotated[
        list[str] | None, o.column("Each row's rating. Repeat it for several codes.", "--label-column")
    ] = None,
    question_column: Annotated[str | None, o.column("Each row's question.")] = None,
    count_column: Annotated[str | None, o.column("How many items had each row's ratings.")] = None,
    separator: Annotated[str | None, o.option("MARK", "What divides the codes in a cell.")] = None,
    all_rows: Annotated[bool, o.flag("--all-rows", "Keep rejected work and totals.")] = False,
    stratum_column: Annotated[str | None, o.column("Each item's stratum.")] = None,
    population_column: Annotated[str | None, o.column("Its size in the population.")] = None,
    weight_column: Annotated[str | None, o.column("How many items each stands for.")] = None,
    cluster_column: Annotated[str | None, o.column("What items have in common, such as a user.")] = None,
    unweighted: Annotated[bool, o.flag("--unweighted", "Ignore strata and weights.")] = False,
    encoding: Annotated[str | None, o.option("NAME", "Detected, if left out.")] = None,
    sheet: Annotated[str | None, o.option("NAME", "Which of a workbook's sheets.")] = None,
) -> None:
    """Work out agreement for a file of ratings, with no server."""
    # Every other option is the library's keyword of the same name.
    options = {name: v for name, v in context.params.items() if name not in ("file", "as_json", "everything")}
    options |= {name: _listed(options[name]) for name in _LISTS}
    try:
        with working("Working out the agreement"):
            result = blindpair.agree(file, **options)
    except Ambiguous as doubt:
        raise Invalid(f"{file}: {doubt.worded(partial(as_options, context))}") from None
    except Invalid as error:
        raise Invalid(f"{file}: {error} The options: blindpair agree --help") from None
    if as_json:
        print_json(result.to_dict())
    else:
        show_blocks(result.outline(everything))


def _listed(text: str) -> list[str]:
    """Names between commas, with double quotes around one that holds a comma."""
    return [name.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row]
