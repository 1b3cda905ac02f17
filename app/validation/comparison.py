"""Runs against each other on the answers that a sample has: a pair, a gate, or all of them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.items.service import list_items
from app.models import IS_LATEST_ANSWER, Answer, Item, Project, Run, Sample, SampleItem
from app.progress import track
from app.samples.scoring import Scoring
from app.validation.subject import coefficient_of, scored
from app.validation.view import SampleView
from app.validation.wording import quote
from blindpair.errors import Conflict, Invalid
from blindpair.sampling.verdict import no_worse
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.items import ItemPage
from blindpair.schemas.ongoing import ComparisonQuery, RunComparison, RunRow, RunTable, TableQuery
from blindpair.stats.headline import Headline
from blindpair.wording import counted


def compare_runs(view: SampleView, asked: ComparisonQuery) -> RunComparison:
    first, second = view.pair(asked.question, asked.run, asked.against)
    headline = Headline(first.study)
    figures = headline.against_run(second.machine or ())
    outcome, reason = no_worse(figures.difference, asked.margin)
    if outcome != "fail" and (lacking := _unlabelled(view, first, second)):
        # The items that a run leaves out are likely to be those that it fails on.
        outcome = "inconclusive"
        reason = (
            f"The run {quote(scored(first).run or '')} has no label for "
            f"{counted(lacking, 'coded item')} that the "
            "other labelled. Label those too, or record them as failed calls, and compare again."
        )
    return RunComparison(
        **dict(scored(first)),
        against=scored(second).run,
        coefficient=headline.coefficient,
        **figures._asdict(),
        changed_items=len(first.differs_from(second)),
        margin=asked.margin,
        outcome=outcome,
        reason=reason,
        runs_tried=view.whole.runs_tried,
        gate_uses=_gate_uses(view),
    )


def _unlabelled(view: SampleView, first: Scoring, second: Scoring) -> int:
    """A withdrawn item can take no label, so it is not held against a run."""
    labels = enumerate(zip(first.machine or (), second.machine or (), strict=True))
    lacking = (item for item, (own, other) in labels if own is None and other is not None)
    return sum(item not in view.record.withdrawn for item in lacking if first.study.counts[item])


def _gate_uses(view: SampleView) -> int:
    return len(view.since_draw("gate_used", sample=view.sample.id))


def run_table(view: SampleView, asked: TableQuery) -> RunTable:
    runs = view.whole.runs
    against = asked.against or view.sample.run or next(iter(runs), None)
    if against is None:
        raise Invalid("The project has no run to compare. Add one first.", field="against")
    base = view.scoring(asked.question, against)
    asked = asked.model_copy(update={"against": against})
    return RunTable(
        question=base.question.id,
        against=against,
        coefficient=coefficient_of(base.question),
        margin=asked.margin,
        runs=[_row(view, run, asked) for run in track(runs.values(), "Comparing runs", len(runs))],
        gate_uses=_gate_uses(view),
    )


def _row(view: SampleView, run: Run, asked: TableQuery) -> RunRow:
    named = {"run": run.id, "model": run.model, "date": run.date}
    try:
        found = compare_runs(view, ComparisonQuery(**dict(asked), run=run.id))
    except (Conflict, Invalid) as refusal:
        nothing = Estimate.undefined(refusal.detail)
        return RunRow(
            **named,
            estimate=nothing,
            difference=nothing,
            changed_items=0,
            outcome=None,
            reason=refusal.detail,
        )
    own = Headline(view.scoring(asked.question, run.id).study).machine_human()
    is_base = run.id == asked.against
    return RunRow(
        **named,
        estimate=own,
        difference=found.difference,
        changed_items=found.changed_items,
        outcome=None if is_base else found.outcome,
        reason="The others are compared against this run." if is_base else found.reason,
    )


def coded_items(tx: Session, project: Project, sample: Sample, limit: int, cursor: str | None) -> ItemPage:
    """In order of import, which tells nothing of the draw."""
    coded = (
        select(SampleItem.item)
        .join(Answer)
        .where(SampleItem.sample_pk == sample.pk, ~Answer.skipped, IS_LATEST_ANSWER)
    )
    return list_items(tx, project, limit, cursor, with_meta=False, only=[Item.number.in_(coded)])
