"""Drawing a sample. The draw is worked out from a snapshot, and only then stored."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np
from pydantic import JsonValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from app import progress
from app.audit import service as audit
from app.changes.batches import project_lock
from app.changes.turns import load_project
from app.db.bulk import insert_in_chunks
from app.db.database import Database
from app.items.context import columns_of
from app.models import Assignment, Project, Sample, SampleItem, State, Stratum
from app.runs.leakage import refuse_leakage
from app.samples import slicing, storing
from app.samples.candidates import Candidates, find_candidates
from app.samples.planning import USUAL_DOUBLE_CODED, find_baseline, request_for
from app.samples.population import NO_STRATUM, reserves
from app.samples.service import find_sample
from app.samples.storing import DrawnItem
from blindpair import limits
from blindpair.errors import Conflict, Invalid
from blindpair.sampling import looks, sampling
from blindpair.sampling.planning import USUAL_SIZE
from blindpair.schemas.samples import SampleIn
from blindpair.stats.arrays import Floats, Ints, Mask, sum_by
from blindpair.wording import quoted


def draw_sample(db: Database, project_pk: int, actor: str, wanted: SampleIn) -> None:
    """A repeat of the same request changes nothing."""
    with project_lock(db, project_pk):
        storing.remove_hidden(db, project_pk)
        progress.report("Reading the labels")
        with db.read() as tx:
            project = load_project(tx, project_pk)
            if _exists(tx, project, wanted):
                return
            candidates = find_candidates(tx, project, wanted)
            unlogged = slicing.check_design(tx, project, wanted, candidates)
            baseline = find_baseline(tx, project, candidates, wanted)
            refuse_leakage(tx, project)
            reviewed = reviewed_items(tx, project)
        request = request_for(candidates, wanted, baseline)
        check_size(min(request.size, candidates.frame.size), request.double_coded, wanted.coders_per_item)
        slicing.log(db, project_pk, actor, unlogged)
        seed = secrets.randbits(32) if wanted.seed is None else wanted.seed
        draw = sampling.draw(candidates.frame, request, np.random.default_rng(seed))
        sample = _new_sample(project, wanted, candidates, draw, seed)
        numbers, frame = candidates.numbers, candidates.frame
        weight = np.ones(frame.size) if frame.weight is None else frame.weight
        left = [
            (index, numbers[each.reserve], weight[each.reserve]) for index, each in enumerate(draw.strata)
        ]
        left.append((NO_STRATUM, candidates.seen, np.zeros(len(candidates.seen))))
        storing.add_hidden(db, sample, _strata(draw, candidates, weight), reserves(left))
        drawn = numbers[draw.items]
        items = drawn_items(
            sample, draw, drawn, weight[draw.items], {q: a[drawn] for q, a in candidates.asked.items()}
        )
        offer(db, sample, items)
        with storing.showing(db, sample, items, actor) as (tx, project, sample):
            sample.instructions_version = project.instructions_version
            sample.columns_shown, sample.cluster = columns_of(project).context, project.cluster
            detail = {"run": sample.run, "size": sample.size, "seed": seed}
            audit.record(
                tx, project, "drawn", sample=sample.id, **detail, reviewed=count_among(drawn, reviewed)
            )


def _exists(tx: Session, project: Project, wanted: SampleIn) -> bool:
    existing = find_sample(tx, project, wanted.id)
    if existing and existing.withdrawn_at:
        raise Conflict(
            f"The sample {quoted([wanted.id])} was discarded, and stays on the record. Choose another id.",
            field="id",
        )
    if existing and existing.request != _request(wanted):
        raise Conflict(
            f"The sample {quoted([wanted.id])} exists with other settings. Choose another id.", field="id"
        )
    return existing is not None


def _request(wanted: SampleIn) -> dict[str, JsonValue]:
    """Stating a default asks for the same sample as leaving it out."""
    usual = {"size": USUAL_SIZE, "double_coded": USUAL_DOUBLE_CODED} if wanted.goal == "threshold" else {}
    return {
        name: value
        for name, value in wanted.model_dump(exclude_defaults=True).items()
        if value != usual.get(name)
    }


def _new_sample(
    project: Project, wanted: SampleIn, candidates: Candidates, draw: sampling.Draw, seed: int
) -> Sample:
    size, setting = len(draw.items), candidates.setting
    is_stratified = [each.id for each in draw.strata] != ["all"]
    return Sample(
        **wanted.model_dump(
            include={"id", "where", "stratify_by", "goal", "threshold", "margin", "coders_per_item"}
        ),
        **setting.model_dump(),
        project_pk=project.pk,
        request=_request(wanted),
        method="census" if size == setting.population else "stratified" if is_stratified else "simple",
        seed=seed,
        project_items=project.item_count,
        batch=project.batches_done,
        overlap=count_among(candidates.numbers[draw.items], candidates.repeats),
        looks=[asdict(look) for look in looks.schedule(size, census=candidates.frame.is_census(size))],
        notes=[*draw.notes, *candidates.notes],
    )


def _strata(draw: sampling.Draw, candidates: Candidates, weight: Floats) -> list[Stratum]:
    stratum = np.empty(len(weight), dtype=np.intp)
    stratum[draw.items] = draw.stratum
    for number, each in enumerate(draw.strata):
        stratum[each.reserve] = number
    totals = sum_by(stratum, weight, 0)
    blank_shares = {
        question: sum_by(stratum, weight * ~asked[candidates.numbers], 0) / totals
        for question, asked in candidates.asked.items()
        if not asked.all()
    }
    return [
        Stratum(
            number=number,
            id=each.id,
            codes=list(each.codes),
            population=each.population,
            pool=each.pool,
            unasked={
                question: float(shares[number]) * each.population for question, shares in blank_shares.items()
            },
        )
        for number, each in enumerate(draw.strata)
    ]


def drawn_items(
    sample: Sample,
    draw: sampling.Draw,
    numbers: Ints,
    weights: Floats,
    asked: Mapping[str, Sequence[bool] | Mask],
) -> list[DrawnItem]:
    """Each array is in the draw's serving order."""
    coders = np.where(draw.double, sample.coders_per_item, 1)
    partly = {question: each for question, each in asked.items() if not all(each)}
    rows = zip(numbers.tolist(), draw.stratum.tolist(), coders.tolist(), weights.tolist(), strict=True)
    return [
        DrawnItem(sample.size + index, *row, [q for q, each in partly.items() if not each[index]] or None)
        for index, row in enumerate(rows)
    ]


def offer(db: Database, sample: Sample, items: Sequence[DrawnItem]) -> None:
    """Store the items, each with a place for every answer that it needs."""
    storing.add_items(db, sample, items)
    each_item = progress.track(items, "Queueing them for coders", len(items))
    alike = (sample.project_pk, sample.pk, State.FREE.value, False)
    places = (
        (secrets.token_hex(12), each.position, each.item, *alike)
        for each in each_item
        for _ in range(each.coders)
    )
    columns = ("id", "position", "item", "project_pk", "sample_pk", "state", "frozen")
    insert_in_chunks(db, Assignment, columns, places)


def reviewed_items(tx: Session, project: Project) -> Sequence[int]:
    """The items that a lead has already seen with their labels or answers."""
    frozen = select(Assignment.item).filter_by(project_pk=project.pk, frozen=True)
    imported = select(SampleItem.item).join(Sample).where(Sample.project_pk == project.pk, Sample.imported)
    return tx.scalars(frozen.union(imported)).all()


def count_among(numbers: Ints, among: Sequence[int] | Ints) -> int:
    return int(np.isin(numbers, among).sum())


def check_size(size: int, double_coded: int, coders_per_item: int) -> None:
    answers = size + min(double_coded, size) * (coders_per_item - 1)
    if size > limits.SAMPLE_ITEMS or answers > limits.ASSIGNMENTS:
        raise Invalid(
            f"A sample may have up to {limits.SAMPLE_ITEMS:,} items and {limits.ASSIGNMENTS:,} answers, and "
            f"this would have {size:,} and {answers:,}. A few hundred items are usually enough.",
            field="size",
        )
