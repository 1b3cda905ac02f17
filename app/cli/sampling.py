"""The commands that set coders to work: invite, plan, draw, top-up, close and reopen."""

from typing import Annotated, Any, Literal

import typer

from app.cli import options as o
from app.cli.connection import connected, fields
from app.cli.findings import Finding, Groups, Terms
from app.cli.terminal import print_json, say, show

commands = typer.Typer()


class Design:
    run: Annotated[str | None, o.option("ID", "The run to validate. Without it, the sample is a pilot.")]
    question: Annotated[str | None, o.option("ID", "The question to stratify by.")]
    questions: Annotated[
        list[str] | None, o.option("ID", "Ask only this one. Repeat it for several.", "--questions")
    ]
    where: Annotated[
        list[str] | None, o.option("COLUMN=VALUE", "Draw only from these items. Repeat it for several.")
    ]
    goal: Annotated[
        Literal["threshold", "human-level", "drift"] | None,
        typer.Option(help="What to show. By default threshold."),
    ]
    threshold: Annotated[float | None, o.option("X", "What the coefficient must clear. By default 0.7.")]
    margin: Annotated[
        float | None, o.option("X", "How far below humans is still their level. By default 0.1.")
    ]
    size: Annotated[int | None, o.option("N", "How many items. For a threshold, by default 400.")]
    double_coded: Annotated[
        int | None, o.option("N", "How many get several coders. For a threshold, by default 120.")
    ]
    coders_per_item: Annotated[int | None, o.option("N", "How many coders those get. By default 2.")]
    method: Annotated[
        Literal["stratified", "simple", "census"] | None, typer.Option(help="By default stratified.")
    ]
    priority: Annotated[
        list[str] | None, o.option("CODE", "A code that gets more items. Repeat it for several.")
    ]
    stratify_by: Annotated[str | None, o.column("Give each of its groups enough items.")]
    split_by_confidence: Annotated[
        bool | None,
        typer.Option(
            "--split-by-confidence/--no-split-by-confidence",
            help="Split strata into sure and doubtful labels. By default, if they have a confidence.",
        ),
    ]
    split_by_run: Annotated[str | None, o.option("ID", "Split strata by whether this run agrees.")]
    reuse_items: Annotated[bool | None, o.flag("--reuse-items", "Draw from earlier samples' items too.")]
    codeframe_version: Annotated[int | None, o.option("N", "The codeframe version that coders answer in.")]


@commands.command()
@o.remote()
def invite(
    context: typer.Context,
    project: o.ProjectId,
    members: Annotated[list[str], typer.Argument(help="An id for each member, such as coder-1.")],
    role: Annotated[Literal["coder", "lead", "submitter"], typer.Option()] = "coder",
    is_lead: Annotated[bool, o.flag("--is-lead", "Mark a lead's own coder link.")] = False,
    replace: Annotated[
        bool, o.flag("--replace", "Give existing members new tokens, and revoke their old ones.")
    ] = False,
    as_json: o.AsJson = False,
) -> None:
    """Invite members, and print each one's link or token."""
    from blindpair.schemas.members import Invitations

    invited = Invitations(members=[])
    try:
        with connected(context) as client:
            team = client.project(project)
            for member in dict.fromkeys(members):
                invited.members += team.invite(member, role=role, is_lead=is_lead, replace=replace).members
    finally:
        # A token is shown only once, so those already issued are printed even if a later one is refused.
        if invited.members:
            show(invited, as_json)


@commands.command()
@o.remote(Design, Finding, Groups, Terms)
def plan(
    context: typer.Context,
    project: o.ProjectId,
    half_width: Annotated[
        float | None, o.option("X", "Find the size whose interval reaches this far each way.")
    ] = None,
    figure: Annotated[
        Literal["headline", "gap", "finding"] | None,
        typer.Option(help="The figure that --half-width is for."),
    ] = None,
    kappa: Annotated[
        float | None, o.option("X", "The expected machine-human agreement. By default 0.75.")
    ] = None,
    human_kappa: Annotated[float | None, o.option("X", "The same between two humans.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Show what a draw would take, and how precise it would be.

    The options of `shares` or `regress` plan for that finding: for the code if it is a predictor, and
    otherwise for the first predictor.
    """
    design = _design(context)
    names = (name for group in (Finding, Groups, Terms) for name in group.__annotations__)
    asked = {name: design.pop(name) for name in names if name in design}
    if asked or figure == "finding":
        design |= {"finding": asked | {"half_width": half_width}, "figure": None, "half_width": None}
    with connected(context) as client:
        planned = client.project(project).plan(**design)
    show(planned, as_json)


@commands.command()
@o.remote(Design)
def draw(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    seed: Annotated[int | None, o.option("N", "The same seed gives the same sample.")] = None,
    dry_run: Annotated[bool, o.flag("--dry-run", "Show the plan and draw nothing.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Draw a sample, and open it to the project's coders."""
    design = _design(context, "seed", "dry_run")
    with connected(context) as client:
        source = client.project(project)
        result = source.plan(**design) if dry_run else source.draw(sample, seed=seed, **design).read()
    show(result, as_json)


@commands.command()
@o.remote()
def top_up(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    size: Annotated[int, o.option("N", "The new total of items.")],
    double_coded: Annotated[int | None, o.option("N", "The new total. By default the same share.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Draw more items into a sample, up to a new total."""
    with connected(context) as client:
        grown = client.project(project).sample(sample).top_up(size, double_coded=double_coded)
    show(grown, as_json)


@commands.command()
@o.remote()
def close(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    as_json: o.AsJson = False,
) -> None:
    """Close a sample to coders."""
    with connected(context) as client:
        closed = client.project(project).sample(sample).close()
    if as_json:
        print_json(closed.to_dict())
    else:
        say(closed.headline)


@commands.command()
@o.remote()
def reopen(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    as_json: o.AsJson = False,
) -> None:
    """Open a closed sample again."""
    with connected(context) as client:
        opened = client.project(project).sample(sample).reopen()
    if as_json:
        print_json(opened.to_dict())
    else:
        say(opened.headline)


def _design(context: typer.Context, *but: str) -> dict[str, Any]:
    design = fields(context, *but)
    if "goal" in design:
        design["goal"] = design["goal"].replace("-", "_")
    for condition in design.pop("where", ()):
        column, equals, value = condition.partition("=")
        if not equals:
            raise typer.BadParameter("Write --where as COLUMN=VALUE, such as week=2.")
        design.setdefault("where", {}).setdefault(column, []).append(value)
    return design
