"""`blindpair shares` and `blindpair regress`: findings that the human answers have corrected."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli import options as o
from app.cli.connection import connected, fields
from app.cli.terminal import show

if TYPE_CHECKING:
    from blindpair import Client
    from blindpair.client.sample import Analysed

commands = typer.Typer()

Sample = Annotated[str | None, typer.Argument(help="Without it, the finding spans every sample.")]


class Source:
    question: Annotated[str | None, o.option("ID", "If the project has several.")]
    run: Annotated[str | None, o.option("ID", "Whose labels to correct. By default each sample's own.")]


class Finding:
    code: Annotated[str | None, o.option("ID", "A code or a net.")]
    weights: Annotated[str | None, o.column("The respondents' survey weights.")]
    target: Annotated[
        Literal["process", "corpus"] | None,
        typer.Option(help="Items like these, which is the default, or just these."),
    ]


class Groups:
    by: Annotated[str | None, o.column("Its values, ranges or dates make the groups.")]
    against: Annotated[str | None, o.option("VALUE", "The group that the others are compared with.")]


class Terms:
    predictors: Annotated[list[str] | None, o.column("Repeat it for several.", "--predictor")]
    outcome: Annotated[str | None, o.column("With it the code is a predictor; without it, the outcome.")]
    categorical: Annotated[list[str] | None, o.column("A predictor whose numbers only name categories.")]
    model: Annotated[Literal["linear", "logistic"] | None, typer.Option(help="By default linear.")]


@commands.command()
@o.remote(Groups, Finding, Source)
def shares(
    context: typer.Context,
    project: o.ProjectId,
    sample: Sample = None,
    as_json: o.AsJson = False,
) -> None:
    """Show each code's corrected share, overall and by group."""
    with connected(context) as client:
        found = _source(client, project, sample).shares(**fields(context))
    show(found, as_json)


@commands.command()
@o.remote(Terms, Finding, Source)
def regress(
    context: typer.Context,
    project: o.ProjectId,
    sample: Sample = None,
    as_json: o.AsJson = False,
) -> None:
    """Fit a regression, corrected and on the labels alone."""
    with connected(context) as client:
        found = _source(client, project, sample).regress(**{"predictors": []} | fields(context))
    show(found, as_json)


def _source(client: "Client", project: str, sample: str | None) -> "Analysed":
    return client.project(project) if sample is None else client.project(project).sample(sample)
