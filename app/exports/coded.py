"""The final data set: every item with its best code, and where that came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.bulk import CHUNK_ROWS
from app.db.database import Database
from app.db.types import to_json
from app.errors import Invalid
from app.exports.decisions import Decision, human_decisions
from app.exports.schemas import CodedQuery, Export
from app.models import Item, Label, Project, Run, Sample
from app.projects.codeframes import mapping_between, questions_of
from app.projects.schemas import Question
from app.projects.service import load_project
from app.runs.service import get_run, labels_of, list_runs
from app.samples.record import load_record
from app.samples.service import get_sample, list_samples
from app.samples.values import label_reader
from app.stats import study
from app.tabular.fields import Field, Value, with_distinct_names
from app.tabular.multicode import Layout, layout_cells, layout_fields
from app.wording import quoted


@dataclass(frozen=True)
class _Coding:
    """How one question's columns are filled."""

    question: Question
    decisions: Mapping[int, Decision]
    read_label: Callable[[str | None], study.Value]
    names: Mapping[str, str]
    """How each code is written."""
    layout: Layout
    mentions: int

    @property
    def fields(self) -> list[Field]:
        name = self.question.id
        codes = {self.names[code.id]: code.label for code in self.question.codes}
        if self.question.kind == "multiple":
            return [*layout_fields(name, codes, self.layout, self.mentions), Field(f"{name}_source")]
        return [Field(name, codes=codes), Field(f"{name}_source")]

    @cached_property
    def cells(self) -> Callable[[study.Value | None, str | None], list[Value]]:
        """A data set repeats a few values many times, so each is laid out once."""
        return lru_cache(maxsize=4096)(self._cells)

    def _cells(self, value: study.Value | None, source: str | None) -> list[Value]:
        if self.question.kind != "multiple":
            return [self.names[value] if isinstance(value, str) else None, source]
        chosen = (
            [self.names[code] for code in self.question.in_order(value)]
            if isinstance(value, frozenset)
            else None
        )
        return [*layout_cells(chosen, self.names.values(), self.layout, self.mentions), source]


def export_coded(db: Database, tx: Session, project: Project, wanted: CodedQuery) -> Export:
    """The human answers are read now. Items and labels are read a chunk at a time, as they are sent."""
    samples = [get_sample(tx, project, wanted.sample)] if wanted.sample else list_samples(tx, project)
    run = _choose_run(tx, project, samples, wanted.run)
    versions = [sample.codeframe_version for sample in samples] + ([run.codeframe_version] if run else [])
    version = max(versions, default=project.codeframe_version)
    records = [load_record(tx, project, sample) for sample in samples]
    codings = [
        _coding(
            tx, project, run, question, version, human_decisions(tx, project, records, name, version), wanted
        )
        for name, question in questions_of(tx, project, version).items()
    ]
    own = [Field("id"), *([Field("text")] if wanted.texts else [])]
    coded = with_distinct_names([field for coding in codings for field in coding.fields], own)
    extras = list(dict.fromkeys([*project.context_columns, *project.meta_columns])) if wanted.texts else []
    fields = [*own, *with_distinct_names(list(map(Field, extras)), [*own, *coded]), *coded]
    name = "-".join([project.id, *([run.id] if run else []), "coded"])
    return Export(name, fields, _rows(db, project, run, codings, extras if wanted.texts else None))


def _choose_run(tx: Session, project: Project, samples: Sequence[Sample], name: str | None) -> Run | None:
    if name := name or next((sample.run for sample in reversed(samples) if sample.run), None):
        return get_run(tx, project, name)
    runs = list_runs(tx, project)
    if len(runs) > 1:
        raise Invalid(
            f"Name the run whose labels to use: one of {quoted(run.id for run in runs)}.", field="run"
        )
    return runs[0] if runs else None


def _coding(
    tx: Session,
    project: Project,
    run: Run | None,
    question: Question,
    version: int,
    decisions: Mapping[int, Decision],
    wanted: CodedQuery,
) -> _Coding:
    values = {value for value, _ in decisions.values()}
    read = label_reader({})
    if run and question.id in questions_of(tx, project, run.codeframe_version):
        read = label_reader(mapping_between(tx, project, question.id, run.codeframe_version, version))
        if question.kind == "multiple" and wanted.layout == "mentions":
            used = (
                select(Label.value).where(labels_of(project, run), Label.question == question.id).distinct()
            )
            values.update(map(read, tx.scalars(used)))
    mentions = max([1, *(len(value) for value in values if isinstance(value, frozenset))])
    labels = {code.id: code.label for code in question.codes}
    # Two codes that share a label would become one, and SPSS keeps the labels beside the ids anyway.
    by_label = (
        wanted.values == "labels" and wanted.format != "sav" and len(set(labels.values())) == len(labels)
    )
    return _Coding(
        question, decisions, read, labels if by_label else {c: c for c in labels}, wanted.layout, mentions
    )


def _rows(
    db: Database, project: Project, run: Run | None, codings: Sequence[_Coding], extras: Sequence[str] | None
) -> Iterator[list[Value]]:
    """`extras` are the context and meta columns, or None for a data set of ids and codes alone."""
    columns = (
        [Item.id] if extras is None else [Item.id, Item.text, *([Item.context, Item.meta] if extras else [])]
    )
    for start in range(0, project.item_count, CHUNK_ROWS):
        end = min(start + CHUNK_ROWS, project.item_count) - 1
        query = select(*columns).where(Item.project_pk == project.pk, Item.number.between(start, end))
        # No transaction stays open while a slow client reads.
        with db.read() as tx:
            items = tx.connection().execute(query.order_by(Item.number)).all()
            labels = _labels(tx, project, run, start, end) if run else {}
            # A project that is deleted meanwhile must break the download, not shorten it.
            load_project(tx, project.pk)
        for number, item in enumerate(items, start):
            row: list[Value] = list(item[:2])
            if extras:
                row += [_plain(item[2].get(name, item[3].get(name))) for name in extras]
            for coding in codings:
                if decision := coding.decisions.get(number):
                    row += coding.cells(*decision)
                elif label := labels.get((number, coding.question.id)):
                    row += coding.cells(coding.read_label(label[0]), label[1])
                else:
                    row += coding.cells(None, None)
            yield row


def _labels(
    tx: Session, project: Project, run: Run, start: int, end: int
) -> dict[tuple[int, str], tuple[str | None, str]]:
    """By item and question, the stored value and its source."""
    query = select(Label.item, Label.question, Label.value, Label.raw.is_(None)).where(
        labels_of(project, run), Label.item.between(start, end)
    )
    return {
        (item, question): (value, "machine" if value else "failed" if said_nothing else "invalid")
        for item, question, value, said_nothing in tx.connection().execute(query).all()
    }


def _plain(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value)
