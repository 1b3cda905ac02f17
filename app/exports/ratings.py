"""Every raw rating of a sample, with the weights that its figures use."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count, islice, pairwise, repeat
from math import isnan
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic_core import from_json
from sqlalchemy import false, func, select
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.db.bulk import CHUNK_BYTES, by_column
from app.exports.items import Export, bounded
from app.models import Answer, Item, Label, Project, Sample, SampleItem
from app.once import once
from app.runs.service import labels_of
from app.samples.record import load_record
from app.samples.responses import Responses
from app.samples.scoring import Scoring, load_scoring
from blindpair.files import fields as files
from blindpair.files.fields import Chunk, Field, Part, with_distinct_names
from blindpair.files.multicode import join_codes
from blindpair.files.ratings import INVALID_CELL
from blindpair.kinds import kind_of
from blindpair.schemas.exports import RatingsQuery
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Ints, Objects, objects
from blindpair.stats.sample import AnswerWeights, CodedSample
from blindpair.stats.study import INVALID, Value

_START = [Field("item", key=True), Field("question", key=True)]
_DESIGN = [
    Field("stratum"),
    *(Field(name, numeric=True) for name in ("population", "inclusion_probability", "weight")),
    *(Field(name, numeric=True) for name in ("pool", "double_coded_weight")),
    Field("scale"),
    Field("scale_order"),
]
_REPEATED_CHARACTERS = 1_000
"""An order of codes up to this long is in every row, so that it outlasts any filter."""
_DETAIL = [
    Field("status"),
    *(Field(name, numeric=True) for name in ("answer_weight", "confidence", "seconds", "flagged")),
    Field("note"),
    Field("raw"),
]


def as_cell(value: Value | None, question: Question) -> files.Value:
    if value is INVALID:
        return INVALID_CELL if kind_of(question).has_codes else None
    return join_codes(question.in_order(value)) if isinstance(value, frozenset) else value


def export_ratings(tx: Session, project: Project, sample: Sample, wanted: RatingsQuery) -> Export:
    record = load_record(tx, project, sample)
    asked = [wanted.question] if wanted.question else sample.questions
    scorings = [load_scoring(tx, project, record, question, wanted.run) for question in asked]
    # The wide shape has no status to set an excluded coder's answers apart, and so it leaves them out.
    responses = record.responses.latest() if wanted.shape == "long" else record.current
    coders = sorted(set(record.names(responses)))
    run = next((each.run for each in scorings if each.run), None)
    machine = None if run is None else f"{run.id} (machine)" if run.id in coders else run.id
    value = _value_field(scorings, wanted)
    design = [*_DESIGN, *([Field("cluster")] if scorings[0].clusters else [])]
    if wanted.shape == "long":
        fields = [*_START, Field("rater", key=True), Field("kind"), value("value"), *design, *_DETAIL]
    else:
        raters = [value(rater) for rater in filter(None, [machine, *coders])]
        fields = [*_START, *with_distinct_names(raters, [*_START, *design]), *design]
    questions = (
        _Ratings(tx, project, each, responses, machine, coders, value("").numeric) for each in scorings
    )
    chunks = chain.from_iterable(each.chunks(wanted.shape == "long") for each in questions)
    shown = audit.showing(project, sample, runs=[run.pk] if run else [], questions=asked)
    return Export(f"{project.id}-{sample.id}-ratings-{wanted.shape}", fields, chunks, shown)


def _value_field(scorings: Sequence[Scoring], wanted: RatingsQuery) -> Callable[[str], Field]:
    """A column can carry value labels only if it holds single codes of one codeframe."""
    first, *others = scorings
    has_invalid = any(INVALID in (each.machine or ()) for each in scorings)
    numeric = not has_invalid and not any(kind_of(each.question).has_codes for each in scorings)
    codes = {}
    if wanted.format == "sav" and not others and not kind_of(first.question).several:
        codes = {code.id: code.label for code in first.question.codes}
    if codes and has_invalid:
        codes[INVALID_CELL] = INVALID_CELL
    return lambda name: Field(name, numeric, codes, key=True)


@dataclass(frozen=True)
class _Ratings:
    """One question's, in serving order."""

    tx: Session
    project: Project
    scoring: Scoring
    responses: Responses
    machine: str | None
    coders: Sequence[str]
    """In order."""
    numeric: bool

    def chunks(self, long: bool) -> Iterator[Chunk]:
        """The first row has the order of an ordinal question's codes, however long that is."""
        chunks = self._long() if long else self._wide()
        for items, ratings, (design, *designs), *details in islice(chunks, 1):
            place = _DESIGN.index(Field("scale_order"))
            yield [items, ratings, [(*design[:place], self._order, *design[place + 1 :]), *designs], *details]
        yield from chunks

    def _long(self) -> Iterator[Chunk]:
        """Each item's label, and then its answers."""
        question, labels = self.scoring.question.id, self.scoring.machine
        for (positions, ids, confidence, raw), given in self._chunks(self._note_bytes):
            texts = (None if text is None else text.decode() for text in raw)
            by_machine = [
                (
                    at,
                    (question, self.machine, "machine", self._cell(label)),
                    (_status(label, text), None, sure, None, None, None, text),
                )
                for at, sure, text in zip(positions, confidence, texts, strict=True)
                if labels and (label := labels[at]) is not None
            ]
            if found := sorted([*by_machine, *self._by_humans(given)], key=itemgetter(0)):
                at, ratings, details = (list(map(itemgetter(part), found)) for part in range(3))
                items = dict(zip(positions, zip(ids), strict=True))
                yield [[items[each] for each in at], ratings, [self._designs[each] for each in at], details]

    def _by_humans(self, given: Responses) -> Iterator[tuple[int, Part, Part]]:
        record, question = self.scoring.record, self.scoring.question.id
        cells = self._cells[given.given]
        status = objects("skipped" if cell is None else "valid" for cell in cells)
        status[[question in each for each in map(cache(from_json), given.not_an_answer)]] = "not an answer"
        status[np.isin(given.coder_pk, list(record.excluded))] = "excluded"
        keys, seconds = given.pk.tolist(), [None if isnan(each) else each for each in given.seconds.tolist()]
        weights, notes = map(self._weight_by_key.get, keys), map(self._notes(given).get, keys)
        ratings = zip(repeat(question), record.names(given), repeat("human"), cells)
        flags = given.flagged.astype(np.intp).tolist()
        details = zip(status, weights, repeat(None), seconds, flags, notes, repeat(None))
        return zip(given.position.tolist(), ratings, details, strict=True)

    def _wide(self) -> Iterator[Chunk]:
        question, labels = self.scoring.question.id, self.scoring.machine
        for (positions, ids, *_), given in self._chunks(np.zeros(self.scoring.record.sample.size, np.intp)):
            cells = np.full((len(self.coders), len(ids)), None)
            cells[self._turns(given), given.position - positions[0]] = self._cells[given.given]
            by_machine = (
                [[self._cell(labels[at] if labels else None) for at in positions]] if self.machine else []
            )
            ratings = zip([question] * len(ids), *by_machine, *cells, strict=True)
            yield [list(zip(ids)), list(ratings), [self._designs[at] for at in positions]]

    def _chunks(self, more_bytes: Ints) -> Iterator[tuple[list[list[Any]], Responses]]:
        """Some consecutive items, and their responses to the question in order of item and coder.

        `more_bytes` has, for each position, the length of what else will be read with it.
        """
        asked = self.responses.where(self.responses.asked(self.scoring.question.id))
        asked = asked.where(np.lexsort((self._turns(asked), asked.position)))
        for columns in self._items():
            cuts = np.flatnonzero(np.diff(np.cumsum(more_bytes[columns[0]]) // CHUNK_BYTES)) + 1
            for start, stop in pairwise([0, *cuts.tolist(), len(columns[0])]):
                part = [column[start:stop] for column in columns]
                ends = np.searchsorted(asked.position, [part[0][0], part[0][-1] + 1])
                yield part, asked.where(np.arange(*ends))

    def _turns(self, responses: Responses) -> Ints:
        """Each one's place in `coders`."""
        places = dict(zip(self.coders, count()))
        return np.fromiter(map(places.__getitem__, self.scoring.record.names(responses)), np.intp)

    def _items(self) -> Iterator[list[list[Any]]]:
        sample, run = self.scoring.record.sample, self.scoring.run
        of_run = labels_of(self.project, run) if run else false()
        # Not a join, which the measuring of each chunk would make too.
        its_id = select(Item.id).where(Item.project_pk == sample.project_pk, Item.number == SampleItem.item)
        query = (
            select(SampleItem.position, its_id.scalar_subquery(), Label.confidence, Label.raw)
            .select_from(SampleItem)
            .outerjoin(
                Label, of_run & (Label.item == SampleItem.item) & (Label.question == self.scoring.question.id)
            )
            .where(SampleItem.sample_pk == sample.pk)
        )
        return bounded(self.tx, query, func.length(Label.raw), sample.size, 20 + len(self.coders))

    def _notes(self, given: Responses) -> dict[int, str | None]:
        """By key."""
        if not self._note_bytes[given.position].any():
            return {}
        these = Answer.position.between(*given.position[[0, -1]].tolist())
        query = select(Answer.pk, Answer.note).filter_by(sample_pk=self.scoring.record.sample.pk)
        return dict(self.tx.connection().execute(query.where(these, Answer.note.is_not(None))).all())

    @property
    def _note_bytes(self) -> Ints:
        return _note_bytes(self.tx, self.scoring.record.sample)

    @cached_property
    def _cell(self) -> Callable[[Value | None], files.Value]:
        def write(value: Value | None) -> files.Value:
            cell = INVALID_CELL if value is INVALID else as_cell(value, self.scoring.question)
            return cell if cell is None or self.numeric else str(cell)

        return cache(write)

    @cached_property
    def _cells(self) -> Objects:
        """For each of the distinct responses."""
        choices = (each.get(self.scoring.question.id) for each in self.responses.distinct)
        return objects(
            None if choice is None else self._cell(self.scoring.read(choice)) for choice in choices
        )

    @cached_property
    def _weight_by_key(self) -> dict[int, float]:
        """Of the answers that the figures use."""
        current, weights = self.scoring.record.current, self._weights.answer
        keys = current.pk[current.answer(self.scoring.question.id)]
        return dict(zip(keys[weights > 0].tolist(), weights[weights > 0].tolist(), strict=True))

    @cached_property
    def _weights(self) -> AnswerWeights:
        return CodedSample.of(self.scoring.study).answer_weights()

    @cached_property
    def _order(self) -> str | None:
        question = self.scoring.question
        return join_codes(list(question.order)) if kind_of(question).scale == "ordinal" else None

    @cached_property
    def _designs(self) -> list[Part]:
        """For each position. A weight of 0 is left blank."""
        scoring, record, weights = self.scoring, self.scoring.record, self._weights
        scale, drawn = kind_of(scoring.question).scale, Counter(record.stratum)
        order = self._order if len(self._order or "") <= _REPEATED_CHARACTERS else None

        @cache
        def design(number: int, weight: float, double_coded: float) -> Part:
            stratum, population = record.strata[number], scoring.study.strata[number].population
            chance = drawn[number] / stratum.population
            weights = weight or None, stratum.pool, double_coded or None
            return stratum.id, population, chance, *weights, scale, order

        rounded = (each.round(10).tolist() for each in (weights.item, weights.double_coded))
        parts = list(map(design, record.stratum, *rounded))
        if not scoring.clusters:
            return parts
        return [(*part, cluster) for part, cluster in zip(parts, scoring.clusters, strict=True)]


@once
def _note_bytes(tx: Session, sample: Sample) -> Ints:
    """For each position. An empty note counts too."""
    query = select(Answer.position, func.length(Answer.note) + 1).filter_by(sample_pk=sample.pk)
    positions, sizes = by_column(tx, query.where(Answer.note.is_not(None)))
    return np.bincount(np.array(positions, np.intp), sizes, sample.size).astype(np.intp)


def _status(label: Value, raw: str | None) -> str:
    return "valid" if label is not INVALID else "failed" if raw is None else "invalid"
