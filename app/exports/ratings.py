"""Every raw rating of a sample, with the weights that its figures use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.exports.schemas import Export, RatingsQuery
from app.models import IS_LATEST_ANSWER, Answer, Item, Label, Project, Sample, SampleItem
from app.runs.service import labels_of
from app.samples.record import Record, Response, load_record
from app.samples.scoring import Scoring, load_scoring
from app.samples.values import to_value
from app.stats import sample as figures
from app.stats import study
from app.stats.weights import Weights
from app.tabular.fields import Field, Value, with_distinct_names
from app.tabular.multicode import join_codes

INVALID_CELL = "(invalid)"

_DESIGN = [
    Field("stratum"),
    *(Field(name, numeric=True) for name in ("population", "inclusion_probability", "weight")),
    *(Field(name, numeric=True) for name in ("pool", "double_coded_weight")),
    Field("scale"),
    Field("scale_order"),
]
_DETAIL = [
    Field("status"),
    *(Field(name, numeric=True) for name in ("answer_weight", "confidence", "seconds", "flagged")),
    Field("note"),
    Field("raw"),
]


@dataclass(frozen=True)
class _Question:
    """One question's ratings, by position in the sample."""

    scoring: Scoring
    weight: Sequence[float | None]
    double_coded_weight: Sequence[float | None]
    said: Mapping[int, tuple[float | None, str | None]]
    """By item number, the run's confidence and what it said outside the codeframe."""

    def cell(self, value: study.Value | None) -> str | None:
        if isinstance(value, frozenset):
            return join_codes(self.scoring.question.in_order(value))
        return INVALID_CELL if value is study.INVALID else value

    def label(self, position: int) -> str | None:
        return self.cell(self.scoring.machine[position]) if self.scoring.machine else None

    def answer(self, response: Response) -> str | None:
        choice = response.given.get(self.scoring.question.id)
        return None if choice is None else self.cell(to_value(choice, self.scoring.human_mapping))

    def designs(self) -> Iterator[list[Value]]:
        record, scale = self.scoring.record, self.scoring.study.scale
        order = join_codes(list(self.scoring.question.order)) if scale == "ordinal" else None
        drawn = np.bincount(record.stratum).tolist()
        for number, weight, doubled in zip(
            record.stratum, self.weight, self.double_coded_weight, strict=True
        ):
            stratum = record.strata[number]
            chance = drawn[number] / stratum.population
            yield [stratum.id, stratum.population, chance, weight, stratum.pool, doubled, scale, order]


@dataclass(frozen=True)
class _Ratings:
    record: Record
    questions: Sequence[_Question]
    ids: Sequence[str]
    """For each position, the item's id."""
    responses: Mapping[int, Sequence[Response]]
    notes: Mapping[tuple[int, int], str | None]
    """By position and coder."""
    machine: str | None
    """The run's name as a rater."""

    def long_rows(self) -> Iterator[list[Value]]:
        for question in self.questions:
            for position, design in enumerate(question.designs()):
                start = [self.ids[position], question.scoring.question.id]
                for rating, detail in self._on_item(question, position):
                    yield [*start, *rating, *design, *detail]

    def _on_item(self, question: _Question, position: int) -> Iterator[tuple[list[Value], list[Value]]]:
        if (label := question.label(position)) is not None:
            confidence, raw = question.said.get(self.record.items[position], (None, None))
            status = "valid" if label != INVALID_CELL else "failed" if raw is None else "invalid"
            yield [self.machine, "machine", label], [status, None, confidence, None, None, None, raw]
        answers = [(response, question.answer(response)) for response in self.responses.get(position, ())]
        weight, count = question.weight[position], sum(answer is not None for _, answer in answers)
        for response, answer in answers:
            share = weight / count if weight and answer is not None else None
            note = self.notes.get((position, response.coder_pk))
            status = "skipped" if answer is None else "valid"
            yield (
                [self.record.members[response.coder_pk].id, "human", answer],
                [status, share, None, response.seconds, int(response.flagged), note, None],
            )

    def wide_rows(self, coders: Sequence[int]) -> Iterator[list[Value]]:
        for question in self.questions:
            for position, design in enumerate(question.designs()):
                answers = {each.coder_pk: question.answer(each) for each in self.responses.get(position, ())}
                label = [question.label(position)] if self.machine else []
                yield [
                    self.ids[position],
                    question.scoring.question.id,
                    *label,
                    *map(answers.get, coders),
                    *design,
                ]


def export_ratings(tx: Session, project: Project, sample: Sample, wanted: RatingsQuery) -> Export:
    """Everything is read here, so that the rows come from one snapshot however slowly they are sent."""
    record = load_record(tx, project, sample)
    questions = [
        _load_question(tx, project, load_scoring(tx, project, record, name, wanted.run))
        for name in ([wanted.question] if wanted.question else record.questions)
    ]
    responses = defaultdict(list)
    for response in record.current:
        responses[response.position].append(response)
    coders = sorted({response.coder_pk for response in record.current}, key=lambda pk: record.members[pk].id)
    raters = [record.members[pk].id for pk in coders]
    run = next((each.scoring.run.id for each in questions if each.scoring.run), None)
    machine = f"{run} (machine)" if run in raters else run
    ratings = _Ratings(record, questions, _ids(tx, sample), responses, _notes(tx, sample), machine)
    codes, start = _value_labels(questions), [Field("item"), Field("question")]
    name = f"{project.id}-{sample.id}-ratings-{wanted.shape}"
    if wanted.shape == "long":
        fields = [*start, Field("rater"), Field("kind"), Field("value", codes=codes), *_DESIGN, *_DETAIL]
        return Export(name, fields, ratings.long_rows())
    columns = [Field(rater, codes=codes) for rater in filter(None, [machine, *raters])]
    fields = [*start, *with_distinct_names(columns, [*start, *_DESIGN]), *_DESIGN]
    return Export(name, fields, ratings.wide_rows(coders))


def _load_question(tx: Session, project: Project, scoring: Scoring) -> _Question:
    sample = figures.Sample.of(scoring.study)
    weights = sample.machine_human.weights if scoring.run else sample.strata.weights(sample.coded)
    said = {}
    if scoring.run:
        query = select(Label.item, Label.confidence, Label.raw).where(
            labels_of(project, scoring.run),
            Label.question == scoring.question.id,
            Label.item.in_(select(SampleItem.item).filter_by(sample_pk=scoring.record.sample.pk)),
            Label.confidence.is_not(None) | Label.raw.is_not(None),
        )
        said = {item: (confidence, raw) for item, confidence, raw in tx.connection().execute(query)}
    doubled = sample.strata.pooled_weights(sample.humans.counts > 1)
    return _Question(scoring, _in_items(weights), _in_items(doubled), said)


def _in_items(weights: Weights) -> list[float | None]:
    """How many of the population's items each one stands for. None where the figure does not use it."""
    covered = weights.population[weights.group_sizes > 0].sum()
    return [weight or None for weight in np.round(weights.shares * covered, 10).tolist()]


def _value_labels(questions: Sequence[_Question]) -> dict[str, str]:
    """A column can carry value labels only if it holds single codes of one codeframe."""
    question = questions[0].scoring.question
    if len(questions) > 1 or question.kind == "multiple":
        return {}
    invalid = study.INVALID in (questions[0].scoring.machine or ())
    return {code.id: code.label for code in question.codes} | (
        {INVALID_CELL: INVALID_CELL} if invalid else {}
    )


def _ids(tx: Session, sample: Sample) -> Sequence[str]:
    query = (
        select(Item.id)
        .join_from(
            SampleItem, Item, (Item.project_pk == sample.project_pk) & (Item.number == SampleItem.item)
        )
        .where(SampleItem.sample_pk == sample.pk)
        .order_by(SampleItem.position)
    )
    return tx.connection().scalars(query).all()


def _notes(tx: Session, sample: Sample) -> dict[tuple[int, int], str | None]:
    query = select(Answer.position, Answer.coder_pk, Answer.note).where(
        Answer.sample_pk == sample.pk, Answer.note.is_not(None), IS_LATEST_ANSWER
    )
    return {(position, coder): note for position, coder, note in tx.connection().execute(query)}
