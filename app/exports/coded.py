"""The final data set: every item with its best code, and where that came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.exports.decisions import Decided, decide, load_answers
from app.exports.items import Export, ItemColumns
from app.findings.labels import RunReader
from app.models import Label, Project, Run, Sample
from app.projects.codeframes import questions_of
from app.runs.service import get_run, labels_of, list_runs
from app.samples.service import get_sample, list_samples
from blindpair.errors import Invalid
from blindpair.files.fields import Chunk, Field, Part
from blindpair.files.multicode import layout_cells, layout_fields
from blindpair.kinds import kind_of
from blindpair.schemas.exports import CodedQuery
from blindpair.schemas.projects import Question
from blindpair.stats.study import Value
from blindpair.wording import quoted

_CACHED_PARTS = 4_096


@dataclass(frozen=True)
class _Columns:
    """How one question's columns are filled. One that would be blank throughout is left out."""

    question: Question
    decided: Decided
    wanted: CodedQuery

    @cached_property
    def _names(self) -> Mapping[str, str]:
        """How each code is written."""
        labels = {code.id: code.label for code in self.question.codes}
        # Two codes that share a label would become one, and SPSS keeps the labels beside the ids anyway.
        distinct = len(set(labels.values())) == len(labels)
        as_labels = self.wanted.values == "labels" and self.wanted.format != "sav" and distinct
        return labels if as_labels else {code: code for code in labels}

    @cached_property
    def _nets(self) -> Mapping[str, str]:
        return {code.id: code.parent for code in self.question.codes if code.parent}

    @cached_property
    def _mentions(self) -> int:
        sets = (each.value for each in self.decided.decisions if isinstance(each.value, frozenset))
        return max(1, max(map(len, sets), default=0))

    @cached_property
    def _details(self) -> list[str]:
        notes = any(each.note for each in self.decided.decisions)
        return ["source", *(["run"] if len(self.decided.runs) > 1 else []), *(["note"] if notes else [])]

    @property
    def fields(self) -> Iterator[Field]:
        name, kind = self.question.id, kind_of(self.question)
        codes = {self._names[code.id]: code.label for code in self.question.codes}
        nets = {net: net for net in self._nets.values()}
        for column, frame in [(name, codes), *([(f"{name}_net", nets)] if nets else [])]:
            if kind.several:
                yield from layout_fields(column, frame, self.wanted.layout, self._mentions)
            else:
                yield Field(column, numeric=not kind.has_codes, codes=frame)
        yield from (Field(f"{name}_{detail}") for detail in self._details)

    @cached_property
    def part(self) -> Callable[[int], Part]:
        return lru_cache(_CACHED_PARTS)(self._part)

    def _part(self, place: int) -> Part:
        decision = self.decided.decisions[place]
        nets = self._cells(decision.value, self._nets) if self._nets else ()
        details = (getattr(decision, detail) for detail in self._details)
        return *self._cells(decision.value, self._names), *nets, *details

    def _cells(self, value: Value | None, names: Mapping[str, str]) -> Part:
        if isinstance(value, int | float):
            return (value,)
        if not kind_of(self.question).several:
            return (names.get(value) if isinstance(value, str) else None,)
        chosen = None
        if isinstance(value, frozenset):
            chosen = list(
                dict.fromkeys(names[code] for code in self.question.in_order(value) if code in names)
            )
        return tuple(layout_cells(chosen, dict.fromkeys(names.values()), self.wanted.layout, self._mentions))


def export_coded(tx: Session, project: Project, wanted: CodedQuery) -> Export:
    samples = [sample for sample in list_samples(tx, project) if not sample.withdrawn_at]
    answering = [get_sample(tx, project, wanted.sample)] if wanted.sample else samples
    name = wanted.run or (answering[0].run if wanted.sample else None)
    run = get_run(tx, project, name) if name else None
    leading = [run] if run else _leading_runs(tx, project, samples)
    versions = [
        *(each.codeframe_version for each in answering),
        *(each.codeframe_version for each in leading),
    ]
    version = max(versions, default=project.codeframe_version)
    answers = [load_answers(tx, sample) for sample in answering]
    questions = [
        _Columns(
            question, decide(RunReader(tx, project, id, version, samples), question, run, answers), wanted
        )
        for id, question in questions_of(tx, project, version).items()
    ]
    items = ItemColumns(tx, project, wanted.format, wanted.texts, wanted.texts)
    fields = items.fields_before([field for columns in questions for field in columns.fields])

    def chunks() -> Iterator[Chunk]:
        for numbers, own in items.chunks(len(fields)):
            yield [own, *(list(map(each.part, each.decided.index[numbers].tolist())) for each in questions)]

    used = {each.pk: each.id for columns in questions for each in columns.decided.runs}
    file_name = "-".join([project.id, *(used.values() if len(used) == 1 else ()), "coded"])
    return Export(file_name, fields, chunks(), audit.showing(project, runs=used))


def _leading_runs(tx: Session, project: Project, samples: Sequence[Sample]) -> list[Run]:
    """The sampled runs. With none, nothing says which of two labels for an item is the one to trust."""
    runs = list_runs(tx, project)
    if sampled := [run for run in runs if any(sample.run == run.id for sample in samples)]:
        return sampled
    if len(runs) > 1:
        twice = select(Label.item).where(or_(*(labels_of(project, run) for run in runs)))
        if (
            tx.scalar(twice.group_by(Label.item, Label.question).having(func.count() > 1).limit(1))
            is not None
        ):
            raise Invalid(
                f"Name the run whose labels to use: one of {quoted(run.id for run in runs)}.", field="run"
            )
    return runs
