"""Drawing more items into a sample."""

from dataclasses import asdict, dataclass
from typing import cast

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.changes.batches import project_lock
from app.changes.turns import load_project
from app.db.database import Database
from app.db.types import now
from app.items.columns import asked_of
from app.items.standing import practice_numbers, withdrawn_numbers
from app.models import Project, Sample, SampleItem, Stratum
from app.models.samples import PlannedLook, StoredTopUp
from app.projects.codeframes import questions_of
from app.samples import storing
from app.samples.drawing import check_size, count_among, drawn_items, offer, reviewed_items
from app.samples.population import NO_STRATUM, UNDRAWN, load_population
from app.samples.service import check_reopening, get_sample, reopen
from app.samples.storing import DrawnItem
from app.samples.unseen import count_overlap, holdings, sharing_a_question
from blindpair.errors import Conflict, Invalid
from blindpair.sampling import looks, sampling
from blindpair.sampling.fresh import weigh_unseen
from blindpair.schemas.samples import TopUpIn
from blindpair.stats.arrays import divide, members_of, sum_by


@dataclass(frozen=True)
class _TopUp:
    items: list[DrawnItem]
    notes: list[str]
    reviewed: int
    overlap: int
    passed_over: dict[str, int]
    """How many undrawn items it could not take, as `practice` and as `withdrawn`."""


def top_up(db: Database, project_pk: int, actor: str, sample_id: str, wanted: TopUpIn) -> None:
    """Draw more items from the population as it stood at the first draw."""
    with project_lock(db, project_pk):
        storing.remove_hidden(db, project_pk)
        with db.read() as tx:
            project = load_project(tx, project_pk)
            sample = get_sample(tx, project, sample_id)
            more = _continue(tx, project, sample, wanted)
        if more is None:
            return
        offer(db, sample, more.items)
        with storing.showing(db, sample, more.items, actor) as (tx, project, sample):
            reopen(tx, project, sample)
            if not sample.top_ups:
                look = looks.top_up_look(sample.size, census=sample.exhausted and sample.seen <= sample.size)
                sample.looks = [*sample.looks, cast(PlannedLook, asdict(look))]
            grown = StoredTopUp(size=sample.size, double_coded=sample.double_coded, at=now().isoformat())
            sample.top_ups, sample.notes = [*sample.top_ups, grown], [*sample.notes, *more.notes]
            sample.overlap += more.overlap
            detail = {"size": sample.size, "reviewed": more.reviewed, **more.passed_over}
            audit.record(tx, project, "topped_up", sample=sample.id, **detail)


def _continue(tx: Session, project: Project, sample: Sample, wanted: TopUpIn) -> _TopUp | None:
    if sample.imported:
        raise Conflict("An imported sample has no draw to continue. Draw a fresh sample.")
    population = load_population(tx, sample)
    undrawn = (population.position == UNDRAWN) & (population.stratum != NO_STRATUM)
    withdrawn = undrawn & np.isin(population.numbers, withdrawn_numbers(tx, project))
    practice = undrawn & ~withdrawn & np.isin(population.numbers, practice_numbers(tx, project))
    left = np.flatnonzero(undrawn & ~withdrawn & ~practice)
    left = left[np.argsort(population.turn[left])]
    numbers, stratum, weight = population.numbers[left], population.stratum[left], population.weight[left]
    # Another sample may hold some of what was left, at other rates in other strata. Only a sample that
    # already repeats earlier ones may take more of theirs, since only its verdict is guarded against that.
    others = [
        each
        for each in sharing_a_question(tx, project, sample.questions)
        if each.pk > sample.pk or (each.pk < sample.pk and not sample.overlap)
    ]
    shifted = weight * weigh_unseen(len(left), holdings(tx, project, others, numbers, stratum)).weight
    before, after = (divide(sum_by(stratum, w, 0), sum_by(stratum, w > 0, 0)) for w in (weight, shifted))
    weight = shifted * divide(before, after)[stratum]
    growth = _growth(sample, wanted, left=int(np.count_nonzero(weight)))
    if growth is None:
        return None
    check_reopening(tx, sample)

    strata = tx.scalars(select(Stratum).filter_by(sample_pk=sample.pk).order_by(Stratum.number)).all()
    doubled = tx.scalars(
        select(SampleItem.stratum).filter_by(sample_pk=sample.pk).where(SampleItem.coders > 1)
    )
    draw = sampling.top_up(
        [
            sampling.DrawnStratum(
                each.id, tuple(each.codes), each.pool, each.population, own[weight[own] > 0]
            )
            for each, own in zip(strata, members_of(stratum, len(strata)), strict=True)
        ],
        np.bincount(population.stratum[population.position != UNDRAWN]).tolist(),
        np.bincount(doubled.all(), minlength=len(strata)).tolist(),
        *growth,
        np.random.default_rng([sample.seed, len(sample.top_ups) + 1]),
    )
    drawn, every = numbers[draw.items], questions_of(tx, project, sample.codeframe_version)
    asked = asked_of(tx, project, [every[question] for question in sample.questions], drawn.tolist())
    items = drawn_items(sample, draw, drawn, weight[draw.items], asked)
    return _TopUp(
        items,
        draw.notes,
        reviewed=count_among(drawn, reviewed_items(tx, project)),
        overlap=count_overlap(tx, project, sample.questions, drawn.tolist()) if sample.overlap else 0,
        passed_over={"practice": int(practice.sum()), "withdrawn": int(withdrawn.sum())},
    )


def _growth(sample: Sample, wanted: TopUpIn, left: int) -> tuple[int, int] | None:
    """How many more items, and double-coded ones, are asked for. None for a repeat."""
    if wanted.size < sample.size and all(wanted.size != each["size"] for each in sample.top_ups):
        raise Invalid(f"The size is the new total. Give more than the present {sample.size:,}.", field="size")
    if wanted.size > sample.size and not (left or sample.exhausted or sample.top_ups):
        raise Conflict(
            "Every item that this sample could still draw is in an earlier or later sample, was withdrawn or "
            "became practice. Discard the later sample, or import more items and draw afresh."
        )
    more = max(min(wanted.size - sample.size, left), 0)
    most_doubled = sample.double_coded + (more if sample.coders_per_item > 1 else 0)
    doubled = wanted.double_coded
    if doubled is None:
        doubled = round(sample.double_coded * (sample.size + more) / sample.size)
    elif doubled > most_doubled:
        raise Invalid(
            f"Only new items can be double-coded, so this size allows a total of {most_doubled:,}. "
            "Double-code fewer, or raise the size.",
            field="double_coded",
        )
    check_size(sample.size + more, doubled, sample.coders_per_item)
    return (wanted.size - sample.size, max(doubled - sample.double_coded, 0)) if more else None
