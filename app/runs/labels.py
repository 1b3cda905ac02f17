"""Storing a run's labels: matched to the codeframe, repeatable, and never silently changed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app import progress
from app.changes.batches import Batch
from app.db.bulk import chunks, insert_rows, rows_with
from app.db.types import to_json
from app.items.service import numbers_of
from app.models import Label, Run
from app.projects.codeframes import pick_question, questions_of
from app.runs.leakage import refuse_leakage
from app.runs.service import fixed_through
from blindpair import limits
from blindpair.errors import Conflict, Invalid
from blindpair.files.matching import Matcher
from blindpair.schemas.runs import InvalidLabel, LabelIn, LabelsStored
from blindpair.wording import quoted

_COLUMNS = ("run_pk", "item", "question", "value", "raw", "confidence", "rationale", "batch")
_MOST_LISTED = 1_000

Key = tuple[int, str]
"""An item's number and a question."""


class NewLabel(NamedTuple):
    item: str
    question: str
    said: Any
    """What the machine said, as text or JSON. None is a failed call."""
    confidence: float | None = None
    rationale: str | None = None

    def size(self) -> int:
        return len(self.rationale or "") + len(str(self.said))


class Outcome(NamedTuple):
    """A label's stored `value` and `raw`."""

    value: str | None
    raw: str | None

    def repeats(self, stored: "Outcome") -> bool:
        if self.value is not None and self.value == stored.value:
            return True
        # The lead may have mapped the stored label since, but its raw text stays.
        return stored.raw == self.raw if self.raw is not None else stored == self


class _Stored(NamedTuple):
    outcome: Outcome
    confidence: float | None
    rationale: str | None
    batch: int

    def annotated_by(self, label: NewLabel) -> NewLabel | None:
        """The same label sent again, if it brings a new confidence or rationale."""
        confidence = self.confidence if label.confidence is None else label.confidence
        rationale = label.rationale or self.rationale
        if (confidence, rationale) == (self.confidence, self.rationale):
            return None
        return label._replace(confidence=confidence, rationale=rationale)


def flatten(labels: Iterable[LabelIn]) -> Iterator[NewLabel]:
    for row, label in enumerate(labels):
        confidence = label.confidence
        if not isinstance(confidence, dict):
            confidence = dict.fromkeys(label.answers, confidence)
        elif stray := confidence.keys() - label.answers.keys():
            raise Invalid(
                f"There is a confidence for {quoted(stray)} but no answer. Use the questions' ids for both.",
                field=f"labels[{row}].confidence",
            )
        for question, said in label.answers.items():
            yield NewLabel(label.item, question, said, confidence.get(question), label.rationale)


def add_labels(batch: Batch, run: Run, labels: Iterable[NewLabel], *, complete: bool = False) -> LabelsStored:
    """Store labels in a batch, whose own items they may refer to. `complete` says that no more follow."""
    writer = _Writer(batch, run)
    for chunk in chunks(progress.track(labels, "Reading labels"), NewLabel.size):
        writer.add(chunk)
    writer.finish(complete)
    return writer.result


class _Writer:
    def __init__(self, batch: Batch, run: Run) -> None:
        self.batch = batch
        self.run = run
        self.result = LabelsStored()
        # A replaced label is a visible one, so it changes only once the batch stands.
        self.replacements: dict[Key, tuple[Outcome, NewLabel]] = {}
        with batch.db.read() as tx:
            self.questions = questions_of(tx, batch.project, run.codeframe_version)
            self.fixed = fixed_through(tx, run)
        self.matchers = {key: Matcher(question, self.questions) for key, question in self.questions.items()}

    def add(self, chunk: Sequence[NewLabel]) -> None:
        with self.batch.db.read() as tx:
            ids = [label.item for label in chunk]
            numbers = numbers_of(tx, self.batch.project, ids, self.batch.item_count)
            stored = self._stored(tx, list(numbers.values()))
        new: dict[Key, tuple[Outcome, NewLabel]] = {}
        for label in chunk:
            key, outcome = (numbers[label.item], label.question), self._match(label)
            if sent_before := new.get(key) or self.replacements.get(key):
                before = _Stored(sent_before[0], None, None, self.batch.number)
            elif (found := stored.get(key)) is None:
                new[key] = (outcome, label)
                continue
            else:
                before = found
            if not outcome.repeats(before.outcome):
                self._check_replaceable(label, before.outcome.value is not None, before.batch)
                self.replacements[key] = (outcome, label)
            elif before.batch != self.batch.number and (annotated := before.annotated_by(label)):
                self._check_replaceable(label, was_valid=False, batch=before.batch)
                self.replacements[key] = (before.outcome, annotated)
            else:
                self.result.unchanged += 1
        self.result.added += len(new)
        self.result.replaced = len(self.replacements)
        if new:
            rows = self._rows(new)
            with self.batch.write() as tx:
                insert_rows(tx, Label, _COLUMNS, rows)

    def finish(self, complete: bool) -> None:
        batch, values = self.batch, {key: outcome.value for key, (outcome, _) in self.replacements.items()}
        with batch.db.read() as tx:
            refuse_leakage(
                tx, batch.project, self.run, item_count=batch.item_count, complete=complete, replaced=values
            )
        changes = []
        for (item, question), (outcome, label) in self.replacements.items():
            row = (self.run.pk, item, question, *outcome, label.confidence, label.rationale, batch.number)
            changes.append((dict(zip(_COLUMNS, row, strict=True)), label.size()))
        batch.amend(Label, changes)

    def _match(self, label: NewLabel) -> Outcome:
        if label.question not in self.matchers:
            pick_question(self.questions, label.question, field=f"answers of the item {quoted([label.item])}")
        said = label.said
        if said is None:
            self.result.failed += 1
            return Outcome(None, None)
        matcher = self.matchers[label.question]
        value = matcher.match(said)
        if value is not None and (value == said or matcher.is_plain(said)):
            return Outcome(to_json(value), None)
        raw = (said if isinstance(said, str) else to_json(said))[: limits.TEXT_CHARACTERS]
        if value is None:
            value = self.run.mappings.get(label.question, {}).get(raw)
        if value is not None:
            return Outcome(to_json(value), raw)
        self.result.invalid += 1
        if self.result.invalid <= _MOST_LISTED:
            self.result.invalid_labels.append(InvalidLabel(item=label.item, question=label.question, raw=raw))
        return Outcome(None, raw)

    def _stored(self, tx: Session, items: list[int]) -> dict[Key, _Stored]:
        query = select(
            Label.item, Label.question, Label.value, Label.raw, Label.confidence, Label.rationale, Label.batch
        )
        rows = rows_with(tx, query.where(Label.run_pk == self.run.pk), Label.item, items)
        return {
            (item, question): _Stored(Outcome(value, raw), confidence, rationale, batch)
            for item, question, value, raw, confidence, rationale, batch in rows
        }

    def _check_replaceable(self, label: NewLabel, was_valid: bool, batch: int) -> None:
        which = f"The item {quoted([label.item])}, question {quoted([label.question])},"
        if was_valid and batch == self.batch.number:
            raise Conflict(f"{which} is given two different labels. Keep one. Nothing was stored.")
        if was_valid or batch <= self.fixed:
            what = "label in this run" if was_valid else "label, confidence or rationale in this sampled run"
            raise Conflict(
                f"{which} already has another {what}. Submit changed labels as a new run. Nothing was stored."
            )

    def _rows(self, labels: dict[Key, tuple[Outcome, NewLabel]]) -> list[tuple[Any, ...]]:
        run, batch = self.run.pk, self.batch.number
        return [
            (run, item, question, value, _bytes(raw), label.confidence, _bytes(label.rationale), batch)
            for (item, question), ((value, raw), label) in labels.items()
        ]


def _bytes(text: str | None) -> bytes | None:
    return None if text is None else text.encode()
