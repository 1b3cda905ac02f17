"""`blindpair status` and `blindpair compare`: where things stand, and the gates that pipelines exit by."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli import options as o
from app.cli.connection import connected
from app.cli.exits import Exit
from app.cli.terminal import print_json, show, show_blocks

if TYPE_CHECKING:
    from blindpair.schemas.ongoing import Trend
    from blindpair.schemas.validation import SampleAgreement

commands = typer.Typer()

_EXITS = {"pass": Exit.DONE, "fail": Exit.FAIL, "inconclusive": Exit.INCONCLUSIVE, "pending": Exit.PENDING}


@commands.command()
@o.remote()
def status(
    context: typer.Context,
    project: Annotated[str | None, typer.Argument(help="Without it, the projects are listed.")] = None,
    sample: Annotated[str | None, typer.Argument(help="Without it, the runs and samples are listed.")] = None,
    gate: Annotated[
        Literal["threshold", "human-level", "drift"] | None,
        typer.Option(
            help="Exit by this verdict: 0 pass, 10 fail, 11 inconclusive, 12 pending, 13 stale, "
            "14 unblinded. drift needs no sample."
        ),
    ] = None,
    question: o.SamplesOwn = None,
    run: o.SamplesOwn = None,
    everything: Annotated[bool, o.flag("--all", "List every code and coefficient.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Show a project, or a sample's figures and verdict."""
    if (project is None or (sample is None and gate != "drift")) and (gate or question or run):
        raise typer.BadParameter("--gate, --question and --run need a project and a sample.")
    code = Exit.DONE
    with connected(context) as client:
        if project is None:
            projects = client.projects()
            found, blocks = projects.to_dict(), list(projects.outline())
        elif gate == "drift":
            trend = client.project(project).trend(question)
            found, blocks, code = trend.to_dict(), list(trend.outline()), _drift_exit(trend)
        elif sample is None:
            whole = client.project(project)
            about, runs, samples = whole.read(), whole.runs(), whole.samples()
            found = {"project": about.to_dict()} | runs.to_dict() | samples.to_dict()
            blocks = [*about.outline(), *runs.outline(), *samples.outline()]
        else:
            one = client.project(project).sample(sample)
            agreement, progress = one.agreement(question, run), one.read(question)
            found = {"sample": progress.to_dict(), "agreement": agreement.to_dict()}
            blocks = [progress.headline, *agreement.outline(everything)]
            code = _verdict_exit(agreement, gate) if gate else code
    if as_json:
        print_json(found)
    else:
        show_blocks(blocks)
    raise typer.Exit(code)


@commands.command()
@o.remote()
def compare(
    context: typer.Context,
    project: o.ProjectId,
    sample: o.SampleId,
    run: Annotated[str | None, typer.Argument(help="Without it, every run is listed.")] = None,
    against: Annotated[str | None, o.option("RUN", "By default the sample's own.")] = None,
    gate: Annotated[
        bool, o.flag("--gate", "Exit 0 if the run is no worse, 10 if worse, 11 if the answers cannot tell.")
    ] = False,
    margin: Annotated[
        float | None, o.option("X", "How far below still counts as no worse. By default 0.05.")
    ] = None,
    question: o.SamplesOwn = None,
    as_json: o.AsJson = False,
) -> None:
    """Compare runs on the answers that a sample has."""
    if gate and run is None:
        raise typer.BadParameter("--gate needs the run to judge.")
    with connected(context) as client:
        answers = client.project(project).sample(sample)
        if run is None:
            table = answers.runs(against, question=question, margin=margin)
        else:
            compared = (answers.gate if gate else answers.compare)(
                run, against, question=question, margin=margin
            )
    show(table if run is None else compared, as_json)
    if gate:
        raise typer.Exit(_EXITS[compared.outcome])


def _verdict_exit(agreement: "SampleAgreement", gate: str) -> Exit:
    outcome = (agreement.verdict if gate == "threshold" else agreement.verdict.human_level).outcome
    if outcome == "pass" and agreement.answer.unblinded:
        return Exit.UNBLINDED
    return Exit.STALE if outcome == "pass" and agreement.answer.stale else _EXITS[outcome]


def _drift_exit(trend: "Trend") -> Exit:
    if trend.alarm:
        return Exit.FAIL
    if trend.points and (trend.unchecked.items or not trend.points[-1].finished):
        return Exit.PENDING
    return Exit.DONE if any(point.role == "baseline" for point in trend.points) else Exit.INCONCLUSIVE
