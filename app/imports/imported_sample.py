"""Storing answers from elsewhere as a closed sample, which figures and reports treat like any other."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from more_itertools import chunked
from sqlalchemy.orm import Session

from app import progress
from app.access.callers import Caller
from app.audit import service as audit
from app.db.bulk import insert_in_chunks
from app.db.database import Database
from app.db.types import now, time_text, to_json
from app.items.standing import withdrawn_numbers
from app.members.service import list_members
from app.models import Answer, Member, Project, Role, Sample, Stratum
from app.models.draw import Reserve
from app.projects.codeframes import pick_question, questions_of
from app.runs.service import get_run, list_runs
from app.samples import storing
from app.samples.labels import NO_LABEL
from app.samples.population import reserves
from app.samples.representing import grouped, why_not_random
from app.samples.service import find_sample
from app.samples.unseen import count_overlap
from blindpair.errors import Conflict, Invalid
from blindpair.files.strata import Strata
from blindpair.schemas.fields import Choice
from blindpair.schemas.imports import AnswersUpload
from blindpair.schemas.samples import Method
from blindpair.stats.arrays import Ints, members_of
from blindpair.wording import quoted

Answers = Mapping[int, Mapping[str, Mapping[str, Choice]]]
"""By item number, coder and question."""

_ANSWER_COLUMNS = ("position", "coder_pk", "given", "sample_pk", "assignment", "skipped", "flagged", "at")
_AS_STATED = "The strata and their weights are as the imported file stated them."
_TAKEN_AS_RANDOM = (
    "The file stated no strata, so its items are taken to be a simple random sample of the project's. "
    "If they were chosen in any other way, the figures describe these items alone."
)


@dataclass(frozen=True)
class Collected:
    answers: Answers
    strata: Strata | None
    """As the file states them."""

    @property
    def digest(self) -> str:
        """Tells a repeat from a clash, however the file was saved."""
        stratum = self.strata.stratum if self.strata else ["all"] * len(self.answers)
        by_item = dict(zip(self.answers, zip(self.answers.values(), stratum, strict=True), strict=True))
        whole = json.dumps([by_item, self.strata and self.strata.population], sort_keys=True)
        return hashlib.sha256(whole.encode()).hexdigest()


@dataclass(frozen=True)
class _Design:
    """How the answered items are taken to have been picked."""

    method: Method
    strata: list[Stratum]
    stratum: Sequence[int]
    """For each answered item."""
    notes: list[str]
    reserves: list[Reserve] = field(default_factory=list)
    representative: bool = True


@dataclass(frozen=True)
class Prepared:
    sample: Sample
    """It has a key if this very import was made before."""
    answers: Answers
    design: _Design


def prepare_import(tx: Session, project: Project, wanted: AnswersUpload, collected: Collected) -> Prepared:
    """Check everything, and store nothing. Hold the project's lock from here until the import is stored."""
    answers = collected.answers
    request = wanted.model_dump(include={"run", "question", "threshold", "margin"}) | {
        "answers": collected.digest
    }
    request |= {"picked_by_labels": True} if wanted.picked_by_labels else {}
    answered = {q for by_coder in answers.values() for given in by_coder.values() for q in given}
    questions = [name for name in questions_of(tx, project) if name in answered or name == wanted.question]
    question = wanted.question or questions[0]
    design = _design(tx, project, wanted, collected, [question, *(q for q in questions if q != question)])
    if existing := find_sample(tx, project, wanted.sample):
        if existing.request != request or existing.withdrawn_at:
            raise Conflict(
                f"The sample {quoted([existing.id])} exists with other content. Choose another id.",
                field="sample",
            )
        return Prepared(existing, answers, design)
    _coders(tx, project.pk, answers)
    sample = Sample(
        project_pk=project.pk,
        id=wanted.sample,
        request=request,
        run=get_run(tx, project, wanted.run).id if wanted.run else None,
        method=design.method,
        question=question,
        questions=questions,
        codeframe_version=project.codeframe_version,
        cluster=project.cluster,
        seed=0,
        threshold=wanted.threshold,
        margin=wanted.margin,
        coders_per_item=max(map(len, answers.values())),
        population=sum(each.population for each in design.strata),
        project_items=project.item_count,
        batch=project.batches_done,
        overlap=count_overlap(tx, project, questions, list(answers)),
        representative=design.representative,
        notes=design.notes,
        imported=True,
        closed_at=now(),
    )
    return Prepared(sample, answers, design)


def _design(
    tx: Session, project: Project, wanted: AnswersUpload, collected: Collected, questions: Sequence[str]
) -> _Design:
    if collected.strata and wanted.picked_by_labels:
        raise Invalid(
            "The file states its own strata. Do not also weight it by the labels.", field="picked_by_labels"
        )
    if collected.strata:
        return _as_stated(collected.strata)
    numbers = np.setdiff1d(np.arange(project.item_count), withdrawn_numbers(tx, project))
    picked = np.searchsorted(numbers, list(collected.answers))
    runs = [get_run(tx, project, wanted.run)] if wanted.run else list_runs(tx, project)
    if wanted.picked_by_labels:
        if len(runs) != 1:
            raise Invalid("Name the run by whose labels the items were picked.", field="run")
        pick_question(questions_of(tx, project, runs[0].codeframe_version), questions[0])
        return _by_labels(runs[0].id, *grouped(tx, project, runs[0], questions[0], numbers), numbers, picked)
    whole, stratum = [_stratum(0, "all", len(numbers), 0)], [0] * len(picked)
    if len(picked) == len(numbers):
        return _Design("census", whole, stratum, [])
    reason = why_not_random(tx, project, runs[-1:], questions, numbers, np.isin(numbers, numbers[picked]))
    return _Design("simple", whole, stratum, [reason or _TAKEN_AS_RANDOM], representative=reason is None)


def _as_stated(stated: Strata) -> _Design:
    """Design weights sum to near whole numbers. Relative ones are scaled up to keep their ratios."""
    exact = all(abs(size - round(size)) < 0.001 * size for size in stated.population.values())
    numbers = {name: number for number, name in enumerate(stated.population)}
    pools = {pool: number for number, pool in enumerate(dict.fromkeys(stated.pool.values()))}
    strata = [
        _stratum(numbers[name], name, round(size * (1 if exact else 1000)), pools[stated.pool[name]])
        for name, size in stated.population.items()
    ]
    return _Design("stratified", strata, [numbers[name] for name in stated.stratum], [_AS_STATED])


def _by_labels(run: str, names: Sequence[str], group: Ints, numbers: Ints, picked: Ints) -> _Design:
    if unlabelled := int(np.sum(group[picked] == NO_LABEL)):
        raise Invalid(
            f"The run {quoted([run])} has no label for {unlabelled:,} of the file's items, so they "
            "cannot have been picked by its labels. Name the run that was used.",
            field="run",
        )
    used, stratum = np.unique(group, return_inverse=True)
    members = members_of(stratum)
    strata = [
        _stratum(number, "(no label)" if each == NO_LABEL else names[each], len(members[number]), number)
        for number, each in enumerate(used.tolist())
    ]
    left = reserves((number, numbers[each], np.ones(len(each))) for number, each in enumerate(members))
    note = (
        f"The lead confirmed that the items were picked at random within each label of the run "
        f"{quoted([run])}, and they are weighted by those labels."
    )
    return _Design("stratified", strata, stratum[picked].tolist(), [note], list(left))


def _stratum(number: int, name: str, population: int, pool: int) -> Stratum:
    return Stratum(number=number, id=name.replace("\0", ""), codes=[], population=population, pool=pool)


def store_import(db: Database, caller: Caller, prepared: Prepared) -> None:
    sample, answers, design = prepared.sample, prepared.answers, prepared.design
    if sample.pk:
        return
    storing.remove_hidden(db, sample.project_pk)
    items = [
        storing.DrawnItem(position, item, design.stratum[position], len(by_coder))
        for position, (item, by_coder) in enumerate(answers.items())
    ]
    storing.add_hidden(db, sample, design.strata, design.reserves)
    storing.add_items(db, sample, items)
    with db.read() as tx:
        coders = _coders(tx, sample.project_pk, answers)
    for chunk in chunked((each for each in coders.values() if not each.pk), storing.CHUNK_OBJECTS):
        with db.write() as tx:
            tx.add_all(chunk)
    _add_answers(db, sample, answers, {name: member.pk for name, member in coders.items()})
    with storing.showing(db, sample, items, caller.name) as (tx, project, sample):
        audit.record(
            tx,
            project,
            "answers_imported",
            sample=sample.id,
            size=sample.size,
            answers=sample.planned_answers,
        )


def _coders(tx: Session, project_pk: int, answers: Answers) -> dict[str, Member]:
    """One who is new to the project is to become a member with no token."""
    members = {member.id: member for member in list_members(tx, tx.get_one(Project, project_pk))}
    named = dict.fromkeys(coder for by_coder in answers.values() for coder in by_coder)
    if others := [name for name in named if name in members and members[name].role != Role.CODER]:
        raise Conflict(
            f"{quoted(others)} is a member who is not a coder. Give the coder another id in the file.",
            field="file",
        )
    if excluded := [name for name in named if name in members and members[name].excluded is not None]:
        raise Conflict(
            f"{quoted(excluded)} was excluded, so their answers would not count. Leave them out of the file.",
            field="file",
        )
    return {
        name: members.get(name) or Member(project_pk=project_pk, id=name, role=Role.CODER) for name in named
    }


def _add_answers(db: Database, sample: Sample, answers: Answers, coders: Mapping[str, int]) -> None:
    """They fill no places, since nobody is ever offered these items."""
    questions, alike = sample.questions, (sample.pk, "", False, False, time_text(now()))
    rows = (
        (position, coders[coder], to_json({q: given[q] for q in questions if q in given}), *alike)
        for position, by_coder in enumerate(answers.values())
        for coder, given in by_coder.items()
    )
    total = sum(map(len, answers.values()))
    insert_in_chunks(db, Answer, _ANSWER_COLUMNS, progress.track(rows, "Storing answers", total))
