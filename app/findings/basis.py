"""What a finding rests on in a project: one sample, or all that can be used together."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from app.findings.labels import LabelsInUse, RunReader
from app.findings.phases import Drawn
from app.findings.signals import signal_columns
from app.models import Project, Run, Sample
from app.projects.codeframes import pick_question, questions_of
from app.projects.service import check_columns
from app.review.opening import items_due
from app.runs.service import get_run, list_runs
from app.samples.columns import whole_columns
from app.samples.corpus import as_ratings, corpus_of
from app.samples.labels import NO_LABEL
from app.samples.record import shared_record
from app.samples.scoring import Scoring, load_scoring
from app.samples.service import list_samples
from blindpair.errors import Conflict
from blindpair.findings.columns import Column
from blindpair.findings.corpus import FEWEST_ANSWERS, MOST_LEFT_OUT, Corpus
from blindpair.schemas.findings import MEAN, Subject
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Ints
from blindpair.stats.study import INVALID
from blindpair.wording import counted, quoted


@dataclass(frozen=True)
class Basis:
    tx: Session
    project: Project
    drawn: Sequence[Drawn]
    """In order, and all scored in one codeframe version."""
    runs: Sequence[Run]
    """Whose labels give the uncorrected result. Of several, each item takes the one that fits it best."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_sample(cls, tx: Session, project: Project, scoring: Scoring) -> "Basis":
        return cls(tx, project, [Drawn(tx, project, scoring)], [scoring.run] if scoring.run else [])

    @property
    def question(self) -> Question:
        return self.drawn[-1].scoring.question

    @property
    def samples(self) -> list[Sample]:
        return [each.scoring.record.sample for each in self.drawn]

    @cached_property
    def numbers(self) -> Ints:
        """The corpus's items."""
        held = np.zeros(self.project.item_count, dtype=np.bool_)
        for each in self.drawn:
            held[each.numbers] = True
        return np.flatnonzero(held)

    @cached_property
    def reader(self) -> RunReader:
        return RunReader(
            self.tx, self.project, self.question.id, self.drawn[-1].scoring.version, self.samples
        )

    @cached_property
    def labels(self) -> LabelsInUse:
        return self.reader.in_use(self.runs)

    def column(self, name: str) -> Column:
        """For the corpus's items. Call `corpus` first, which reads all the columns in one pass."""
        return whole_columns(self.tx, self.project, [name])[name].take(self.numbers)

    def corpus(self, subject: Subject, modelled: Collection[str] = ()) -> Corpus:
        """`modelled` names the finding's own columns, which always help to predict the answers."""
        tx, project, question = self.tx, self.project, self.question
        signals = [
            dict.fromkeys([*signal_columns(tx, project, each.scoring), *modelled]) for each in self.drawn
        ]
        cluster = next((each.scoring.cluster for each in reversed(self.drawn) if each.scoring.clusters), None)
        check_columns(project, [subject.weights] if subject.weights else [], "weights")
        wanted = {name for names in signals for name in names} | {*filter(None, [cluster, subject.weights])}
        columns = {name: each.take(self.numbers) for name, each in whole_columns(tx, project, wanted).items()}
        index = self.labels.index[self.numbers]
        is_invalid = np.array([value is INVALID for value in self.labels.values], dtype=np.bool_)
        invalid = is_invalid[index[index != NO_LABEL]]
        first = self.drawn[0]
        return corpus_of(
            question,
            size=len(self.numbers),
            machine=as_ratings(question, self.labels.values, index),
            invalid=float(invalid.mean()) if len(invalid) else None,
            phases=[
                each.phase(self.numbers, self.reader, [columns[name] for name in names])
                for each, names in zip(self.drawn, signals, strict=True)
            ],
            withheld=dict(self._withheld()),
            stands_for=first.stands_for if first.only_sampled else None,
            weights=columns[subject.weights] if subject.weights else None,
            cluster=columns[cluster] if cluster else None,
            target=subject.target,
            awaits_any=lambda items: not items_due(tx, project).isdisjoint(self.numbers[items].tolist()),
        )

    def described(self, notes: Sequence[str]) -> dict[str, Any]:
        """The fields of a `Finding` that only the project knows."""
        runs = self.runs if len(self.runs) == 1 else self.labels.runs_of(self.numbers)
        return {
            "question": self.question.id,
            "run": runs[0].id if len(runs) == 1 else None,
            "codeframe_version": self.drawn[-1].scoring.version,
            "samples": [sample.id for sample in self.samples],
            "notes": [*self.notes, *self._notes(runs), *notes],
        } | ({"population": self.samples[0].population} if self.drawn[0].only_sampled else {})

    def _withheld(self) -> Iterator[tuple[str, str]]:
        names = {**self.question.nets, **{code: [code] for code in self.question.order}} or {MEAN: []}
        for each in self.drawn:
            offered = set(each.scoring.human_mapping.values())
            for name, codes in names.items():
                if each.scoring.not_representative:
                    yield name, each.scoring.not_representative
                elif codes and offered.isdisjoint(codes):
                    sample = quoted([each.scoring.record.sample.id])
                    yield name, f"It was added after the sample {sample} was drawn, so no coder saw it."

    def _notes(self, runs: Sequence[Run]) -> Iterator[str]:
        late = {
            run.id: self.reader.labels(run).came_after(self.samples[-1])
            for run in runs
            if run in self.reader.runs
        }
        if later := [run for run, items in late.items() if items[self.numbers].any()]:
            yield (
                f"Labels of {quoted(later)} came after the draw, and could have been tuned to the answers. "
                "They give the uncorrected result, and the correction uses only labels from before."
            )
        first, *others = (each.scoring.record.questions[self.question.id] for each in self.drawn)
        if any(other != first for other in others):
            yield "The codeframe changed between the samples, which can itself move a share."
        if self.drawn[0].only_sampled:
            yield "The project does not hold the sample's population, so the weighted sample stands in."


def across_samples(tx: Session, project: Project, question: str | None, run: str | None) -> Basis:
    """Every sample that can stand for its population by now. If none can, the latest, which will say why."""
    samples = [sample for sample in list_samples(tx, project) if not sample.withdrawn_at]
    asked = question or (samples[-1].question if samples else "")
    samples = [sample for sample in samples if asked in sample.questions]
    if not samples:
        if question:
            pick_question(questions_of(tx, project), question)
        raise Conflict("A finding needs human answers to this question. Draw a sample, and have it coded.")
    # A pilot's answers were given to settle the codeframe.
    samples = [sample for sample in samples if sample.run] or samples
    named = get_run(tx, project, run) if run else None
    records = [shared_record(tx, project, sample) for sample in samples]
    version = max(named.codeframe_version if named else 1, *(sample.codeframe_version for sample in samples))
    used: list[Drawn] = []
    unused = {}
    for record in reversed(records):
        try:
            scoring = load_scoring(tx, project, record, asked, run, at_least_version=version)
        except Conflict:
            if record is records[-1]:
                raise
            unused[record.sample.id] = "its codes cannot be carried into the later codeframe"
            continue
        if reason := _why_unused(drawn := Drawn(tx, project, scoring), used):
            unused[record.sample.id] = reason
        else:
            used.insert(0, drawn)
    if not used:
        used, unused = [Drawn(tx, project, load_scoring(tx, project, records[-1], asked, run))], {}
    basis = Basis(tx, project, used, [named] if named else list_runs(tx, project))
    basis.notes.extend(
        f"The sample {quoted([name])} is not used: {why}." for name, why in reversed(unused.items())
    )
    outside = project.live_items - len(basis.numbers) - used[-1].scoring.record.sample.practice
    if outside > 0 and basis.question.text is None and not used[0].only_sampled:
        basis.notes.append(f"No coded sample stands for {counted(outside, 'item')}, and they are left out.")
    return basis


def _why_unused(drawn: Drawn, later: Sequence[Drawn]) -> str | None:
    record, question = drawn.scoring.record, drawn.scoring.question.id
    if drawn.scoring.not_representative or (later and (drawn.only_sampled or later[0].only_sampled)):
        return "it cannot stand for the project's items"
    if len(drawn.answered) < FEWEST_ANSWERS or drawn.left_out > MOST_LEFT_OUT:
        return "too little of it has been coded"
    revised = [
        each.numbers
        for each in later
        if each.scoring.record.questions[question] != record.questions[question]
    ]
    if revised and np.isin(drawn.numbers, np.concatenate(revised)).mean() > 0.5:
        return "a later sample of its items has a revised codeframe"
    return None
