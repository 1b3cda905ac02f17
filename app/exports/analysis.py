"""The data set for analysis: every item with its label, its answer, and a corrected value for each code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from app import progress
from app.audit import service as audit
from app.exports.decisions import by_humans, load_answers
from app.exports.items import Export, ItemColumns
from app.exports.ratings import as_cell
from app.findings.basis import Basis
from app.findings.service import load_basis
from app.models import Project
from app.projects.service import check_columns
from app.samples.population import NO_STRATUM
from app.samples.service import get_sample, list_samples
from blindpair.errors import Conflict, TooLarge
from blindpair.files.fields import Chunk, Field, Part, Value
from blindpair.findings.corpus import NOT_AN_ANSWER
from blindpair.findings.correction import corrector
from blindpair.findings.groups import WholeTable
from blindpair.findings.wording import why_uncorrected
from blindpair.kinds import kind_of
from blindpair.schemas.exports import AnalysisQuery
from blindpair.schemas.findings import MEAN, Subject
from blindpair.stats.arrays import Floats, Ints, sum_by

_MOST_VALUES = 50_000_000


class _Columns(NamedTuple):
    """One question's."""

    fields: list[Field]
    parts: list[Part]
    """The label, the answer and the stratum."""
    part_of: Ints
    """By item number, its place in `parts`."""
    numbers: Floats
    """Item numbers × the remaining fields. NaN outside the population."""

    def blocks(self, items: list[int]) -> Chunk:
        numbers = self.numbers[items]
        cells = np.where(np.isnan(numbers), None, numbers).tolist()  # type: ignore[call-overload]
        return [[self.parts[place] for place in self.part_of[items].tolist()], list(map(tuple, cells))]


def export_analysis(tx: Session, project: Project, wanted: AnalysisQuery) -> Export:
    check_columns(project, wanted.columns, "columns")
    samples = [get_sample(tx, project, wanted.sample)] if wanted.sample else list_samples(tx, project)
    asked = dict.fromkeys(q for s in samples if wanted.sample or not s.withdrawn_at for q in s.questions)
    subjects = [
        Subject(question=q, run=wanted.run) for q in ([wanted.question] if wanted.question else asked)
    ]
    bases = [load_basis(tx, project, wanted.sample, subject) for subject in subjects or [Subject()]]
    width = sum(len(basis.question.codes) or 1 for basis in bases)
    if width * project.item_count > _MOST_VALUES:
        raise TooLarge(
            f"{width:,} codes for {project.item_count:,} items is over the limit of "
            f"{_MOST_VALUES:,} corrected values. Export one question at a time.",
            field="question",
        )
    questions = [_columns(basis, wanted.columns, only=len(bases) == 1) for basis in bases]
    items = ItemColumns(tx, project, wanted.format, wanted.texts, with_columns=True)
    fields = items.fields_before([field for columns in questions for field in columns.fields])

    def chunks() -> Iterator[Chunk]:
        for numbers, own in items.chunks(len(fields)):
            yield [own, *(block for columns in questions for block in columns.blocks(numbers))]

    # A corrected value gives away much of each label that went into it.
    runs = {run.pk for basis in bases for run in basis.reader.read}
    shown = audit.showing(project, runs=sorted(runs), questions=[basis.question.id for basis in bases])
    return Export(f"{project.id}-analysis", fields, chunks(), shown)


def _columns(basis: Basis, modelled: Sequence[str], only: bool) -> _Columns:
    """A question that cannot be corrected yet has blanks, unless it is the only one."""
    question, corpus = basis.question, basis.corpus(Subject(), modelled)
    prefix, is_number = question.id, not kind_of(question).has_codes
    names = {code: f"{prefix}_corrected_{code}" for code in corpus.outcomes} or {MEAN: f"{prefix}_corrected"}
    names |= {net: f"{prefix}_corrected_net_{net}" for net in corpus.nets if net not in names}
    if corpus.void.any():
        names[NOT_AN_ANSWER] = f"{prefix}_corrected_{NOT_AN_ANSWER}"
    reason = why_uncorrected(len(corpus.answered), float(corpus.unreached.mean()))
    reason = basis.drawn[0].scoring.not_representative or reason
    if basis.drawn[0].only_sampled:
        reason = "The project does not hold the sample's population. Export the ratings, for their weights."
    if reason and only:
        raise Conflict(f"There are no corrected values to export. {reason}")

    numbers = np.full((basis.project.item_count, 1 + len(names)), np.nan)
    numbers[:, 0] = _probability(basis)
    correct, whole = corrector(corpus), WholeTable(corpus).everyone

    def corrected(name: str) -> Floats:
        if is_number and name == NOT_AN_ANSWER:
            return sum_by(corpus.coded, corpus.expansion * corpus.void, corpus.size)
        return whole.without_voids(correct(name)).values

    for at, name in enumerate(progress.track(names, "Correcting", len(names)), 1):
        if not reason and name not in corpus.withheld:
            numbers[basis.numbers, at] = corrected(name).round(10)
    fields = [
        *(Field(f"{prefix}_{side}", numeric=is_number, key=True) for side in ("machine", "human")),
        Field(f"{prefix}_stratum"),
        *(Field(name, numeric=True) for name in (f"{prefix}_inclusion_probability", *names.values())),
    ]
    return _Columns(fields, *_ratings(basis), numbers)


def _probability(basis: Basis) -> Floats:
    """By item number, its chance of an answer in any of the samples."""
    missed = np.full(basis.project.item_count, np.nan)
    missed[basis.numbers] = 1
    for drawn in basis.drawn:
        rate = np.append(drawn.rates, np.nan)[drawn.stratum]
        if drawn.scoring.record.sample.seen:
            # Had the earlier sample not drawn it, it would have had about the usual chance in this one.
            rate[np.isnan(rate)] = np.nanmean(rate)
        missed[drawn.numbers] *= 1 - rate
    return np.asarray((1 - missed).round(12))


def _ratings(basis: Basis) -> tuple[list[Part], Ints]:
    question, size, labels = basis.question, basis.project.item_count, basis.labels
    records = [drawn.scoring.record for drawn in basis.drawn]
    answers: list[Value] = [None] * size
    for item, decision in by_humans(
        basis.reader, [load_answers(basis.tx, each) for each in basis.samples]
    ).items():
        answers[item] = as_cell(decision.value, question)
    names: list[Value] = []
    stratum = np.full(size, NO_STRATUM)
    for drawn, record in reversed(list(zip(basis.drawn, records, strict=True))):
        stratum[drawn.numbers] = np.where(drawn.stratum == NO_STRATUM, NO_STRATUM, drawn.stratum + len(names))
        names += [f"{record.sample.id}: {each.id}" if len(records) > 1 else each.id for each in record.strata]
    cells = [*(as_cell(value, question) for value in labels.values), None]
    machine, strata = (
        map(cells.__getitem__, labels.index.tolist()),
        map([*names, None].__getitem__, stratum.tolist()),
    )
    places: dict[Part, int] = {}
    index = [places.setdefault(part, len(places)) for part in zip(machine, answers, strata, strict=True)]
    return list(places), np.array(index, dtype=np.intp)
