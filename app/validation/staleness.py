"""Why a validation no longer speaks for the project as it now stands, and what has changed."""

from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import Integer, Text, cast, func, select
from sqlalchemy.orm import aliased

from app.items.standing import not_withdrawn
from app.models import Label, Run, Sample
from app.once import once
from app.projects.codeframes import questions_of
from app.runs.service import labels_of
from app.samples.population import matching
from app.validation.view import ProjectView, SampleView
from app.validation.wording import listed, quote
from blindpair.schemas.notices import Notice
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Ints, Mask
from blindpair.wording import counted

_PROVENANCE = ("provider", "model", "prompt", "parameters")
_MOST_RUNS = 2
_OLD = aliased(Label)


def stale_notices(view: SampleView, question: str) -> Iterator[Notice]:
    project, sample = view.project, view.sample
    if sample.withdrawn_at:
        yield Notice(
            kind="sample_withdrawn",
            text=f"The sample was withdrawn on {sample.withdrawn_at:%Y-%m-%d}, and validates nothing.",
        )
    if own := view.whole.runs.get(sample.run or ""):
        if rivals := list(_newer_runs(view, question, own)):
            more = (
                [f"Another {len(rivals) - _MOST_RUNS:,} later runs differ too."]
                if rivals[_MOST_RUNS + 1 :]
                else rivals[_MOST_RUNS:]
            )
            yield Notice(kind="newer_run", text=" ".join([*rivals[:_MOST_RUNS], *more]))
        yield from _labels_added(view, question, own)
    if changes := question_changes(
        view.record.questions[question], questions_of(view.tx, project).get(question)
    ):
        yield Notice(
            kind="codeframe_changed",
            text=f"The codeframe of {quote(question)} has changed ({'; '.join(changes)}): the "
            "sample was coded "
            f"in version {sample.codeframe_version}, and the project is at version "
            f"{project.codeframe_version}.",
        )
    if added := _in_scope(view, range(sample.project_items, project.item_count)):
        yield Notice(
            kind="items_added",
            text=f"Items were added after the draw ({added:,}). They are outside the sample's population, "
            "and their labels are not validated by it.",
        )


def _newer_runs(view: SampleView, question: str, own: Run) -> Iterator[str]:
    """A run that labels none of the validated items, such as an empty one or another wave's, is no rival."""
    for run in view.whole.runs.values():
        changed, unknown = provenance_changes(own, run)
        if run.pk <= own.pk or not (changed or unknown):
            continue
        shared, different = _relabelled(view, question, own, run)
        if different or (shared and (changed or any(getattr(run, name) for name in unknown))):
            what = [f"changes the {listed(changed)}"] if changed else []
            what.append(
                f"gives other labels to {different:,} of the {counted(shared, 'item')} that both label"
            )
            doubt = f" For one of the two, the {listed(unknown)} is not recorded." if unknown else ""
            yield f"The later run {quote(run.id)} {' and '.join(what)}.{doubt}"


def _relabelled(view: SampleView, question: str, own: Run, run: Run) -> tuple[int, int]:
    """How many items of the sample's population both runs label, and how many of them differently."""
    items, differs = _compared(view.whole, question, own, run)
    shared = differs[np.isin(items, view.population.numbers)] if len(items) else differs
    return len(shared), int(shared.sum())


@once
def _compared(whole: ProjectView, question: str, own: Run, run: Run) -> tuple[Ints, Mask]:
    """The items that both runs label, and whether they differ on each."""
    # A million rows fetched one by one take seconds; a list of numbers does not.
    columns = Label.item, cast(Label.value.is_distinct_from(_OLD.value), Integer)
    both = (
        select(*(func.aggregate_strings(cast(column, Text), " ") for column in columns))
        .join_from(
            Label,
            _OLD,
            (_OLD.run_pk == own.pk) & (_OLD.item == Label.item) & (_OLD.question == Label.question),
        )
        .where(
            labels_of(whole.project, run),
            Label.question == question,
            not_withdrawn(whole.project, Label.item),
        )
    )
    items, differs = (np.fromstring(each or "", np.intp, sep=" ") for each in whole.tx.execute(both).one())
    return items, differs > 0


def _labels_added(view: SampleView, question: str, run: Run) -> Iterator[Notice]:
    sample = view.sample
    if view.project.batches_done == sample.batch or sample.imported:
        return
    late = select(Label.item).where(
        labels_of(view.project, run),
        Label.question == question,
        Label.batch > sample.batch,
        Label.item < sample.project_items,
    )
    if count := _in_scope(view, view.tx.connection().scalars(late).all()):
        yield Notice(
            kind="labels_added",
            text=f"Labels were added to the run {quote(run.id)} after the draw ({count:,}), and are not "
            "validated by this sample.",
        )


def _in_scope(view: SampleView, numbers: Sequence[int]) -> int:
    """How many of these items still count, and belong to the subset that the sample was drawn from."""
    return int(matching(view.tx, view.project, view.sample.where)[numbers].sum()) if numbers else 0


def provenance_changes(old: Run, new: Run) -> tuple[list[str], list[str]]:
    """What is known to differ between two runs, and what only one of them records."""
    differing = [name for name in _PROVENANCE if (getattr(old, name) or None) != (getattr(new, name) or None)]
    changed = [name for name in differing if getattr(old, name) and getattr(new, name)]
    return changed, [name for name in differing if name not in changed]


def question_changes(old: Question, new: Question | None) -> list[str]:
    """What differs between two versions of a question, in phrases. A corrected spelling reaches both."""
    if new is None:
        return ["the question was removed"]
    if new == old:
        return []
    before, after = ({code.id: code for code in each.codes} for each in (old, new))
    kept = [(before[code], after[code]) for code in before if code in after]
    by_code = {
        "added": [quote(code.label) for code in new.codes if code.id not in before],
        "removed or merged": [quote(code.label) for code in old.codes if code.id not in after],
        "renamed": [f"{quote(a.label)} to {quote(b.label)}" for a, b in kept if a.label != b.label],
        "redefined": [quote(b.label) for a, b in kept if a.model_copy(update={"label": b.label}) != b],
    }
    changes = [f"{verb} {listed(labels, 4)}" for verb, labels in by_code.items() if labels]
    if [a.id for a, _ in kept] != [code for code in after if code in before]:
        changes.append("reordered the codes")
    rest = [name for name, value in old if name != "codes" and value != getattr(new, name)]
    return [*changes, f"changed the {listed(rest)}"] if rest else changes


def briefing_revisions(whole: ProjectView, question: str, old: Sample, new: Sample) -> Iterator[str]:
    """How the coders of one sample were briefed differently from those of an earlier one."""
    before, after = (questions_of(whole.tx, whole.project, each.codeframe_version) for each in (old, new))
    if changes := question_changes(before[question], after[question]):
        yield f"the codeframe changed ({'; '.join(changes)})"
    if old.instructions_version and old.instructions_version != new.instructions_version:
        yield "the instructions changed"
