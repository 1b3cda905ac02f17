"""Whether a sample may be read as being about its whole population, and if not, why."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.items.columns import asked_of
from app.models import Label, Project, Run, Sample
from app.once import once
from app.projects.codeframes import questions_of
from app.runs.service import get_run, list_runs
from app.samples.labels import NO_LABEL, read_labels
from app.samples.population import UNDRAWN, load_population
from app.samples.record import Record
from blindpair.kinds import kind_of
from blindpair.sampling.frame import Frame, group
from blindpair.sampling.randomness import could_be_random
from blindpair.stats.arrays import Ints, Mask
from blindpair.wording import counted, quoted


@once
def why_not_representative(
    tx: Session, project: Project, sample: Sample, run: Run | None = None
) -> str | None:
    """Imported items are also checked against the run in hand, which may have come after the import."""
    if not sample.imported and not sample.representative:
        return (
            f"Earlier samples hold all of some kinds of item ({counted(sample.unrepresented, 'item')}), "
            "so the unseen ones cannot stand for the whole. Add new items, and draw again."
        )
    if not sample.imported or sample.method != "simple":
        return None
    population = load_population(tx, sample)
    runs, picked = _witnesses(tx, project, sample, run), population.position != UNDRAWN
    return why_not_random(tx, project, runs, sample.questions, population.numbers, picked)


def why_not_for_question(
    tx: Session, project: Project, record: Record, question: str, run: Run | None
) -> str | None:
    """The same for one question, which an imported file may answer for a chosen part of its items only."""
    sample = record.sample
    reason = why_not_representative(tx, project, sample, run)
    if (
        reason
        or not sample.imported
        or sample.method == "stratified"
        or not (blank := record.unasked(question))
    ):
        return reason
    numbers = load_population(tx, sample).numbers
    numbers = numbers[asked_of(tx, project, [record.questions[question]], numbers.tolist())[question]]
    picked = np.isin(numbers, np.delete(record.items, list(blank)))
    return why_not_random(tx, project, _witnesses(tx, project, sample, run), [question], numbers, picked)


def _witnesses(tx: Session, project: Project, sample: Sample, run: Run | None) -> list[Run]:
    """The latest run with labels at the import stays one, since a later run may label too little to tell."""
    if sample.run:
        own = [get_run(tx, project, sample.run)]
    else:
        runs = list_runs(tx, project)
        early = select(Label.item).where(Label.batch <= sample.batch).limit(1)
        labelled = (each for each in reversed(runs) if tx.execute(early.filter_by(run_pk=each.pk)).first())
        own = [*islice(labelled, 1), *runs[-1:]]
    return list(dict.fromkeys([*own, run] if run else own))


def why_not_random(
    tx: Session, project: Project, runs: Sequence[Run], questions: Sequence[str], numbers: Ints, picked: Mask
) -> str | None:
    """`picked` marks the answered items among `numbers`. Picking by one question tilts the others."""
    checks = [
        (run, q) for run in runs for q in questions if q in questions_of(tx, project, run.codeframe_version)
    ]
    for run, question in checks:
        names, groups = grouped(tx, project, run, question, numbers)
        labelled = groups != NO_LABEL
        whole, own = (
            np.bincount(groups[each], minlength=len(names)) for each in (labelled, labelled & picked)
        )
        if not could_be_random(whole, own, tests=len(checks)):
            expected = whole * own.sum() / whole.sum()
            most = int(np.argmax(np.abs(own - expected) / np.sqrt(expected + 1)))
            return (
                f"The imported items are not a random sample: the run {quoted([run.id])} gives "
                f"{quoted([names[most]])} to {own[most] / own.sum():.1%} of them, and to "
                f"{whole[most] / whole.sum():.1%} of all items. So the figures describe these items alone. "
                "If they were picked at random within each label, import them again and say so."
            )
    return None


def grouped(tx: Session, project: Project, run: Run, question: str, numbers: Ints) -> tuple[list[str], Ints]:
    """The names of the run's groups of labels, as a draw makes them, and each item's group or `NO_LABEL`."""
    asked = questions_of(tx, project, run.codeframe_version)[question]
    labels = read_labels(tx, project, run, question, run.codeframe_version)
    label = labels.index[numbers]
    known = label != NO_LABEL
    if not known.any():
        return [], label
    scale, size = kind_of(asked).scale, int(known.sum())
    groups = group(
        Frame(scale=scale, codes=list(asked.order), values=labels.values, label=label[known], size=size)
    )
    label[known] = groups.cell // 2
    return groups.names, label
