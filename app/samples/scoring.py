"""Joining a run's labels to a sample's answers, for one question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from app.db.bulk import by_column
from app.items.columns import read_columns
from app.models import Label, Project, Run, Sample, SampleItem
from app.projects.codeframes import mapping_between, pick_question, questions_of
from app.projects.service import cluster_column
from app.runs.service import get_run, labels_of
from app.samples.labels import choice_reader, label_reader
from app.samples.record import Record
from app.samples.representing import why_not_for_question
from app.samples.responses import Responses
from blindpair.errors import Invalid
from blindpair.kinds import kind_of
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import Question
from blindpair.stats.study import Answers, Skip, StratumSize, Study, Value
from blindpair.wording import quoted


@dataclass(frozen=True)
class Terms:
    """What is compared, in one codeframe version: the later of the run's and the sample's."""

    run: Run | None
    question: Question
    version: int
    human_mapping: Mapping[str, str]
    """What each of the sample's codes is in that version."""
    read: Callable[[Choice], Value]
    """Gives a coder's choice as a value of that version."""


@dataclass(frozen=True)
class Scoring(Terms):
    record: Record
    machine: Sequence[Value | None] | None
    """For each position, the run's label."""
    cluster: str | None
    """The column named at the draw or, if none was, since. So intervals can be widened but never narrowed."""
    clusters: Sequence[str | None] | None
    """For each position, its cell in that column."""
    not_representative: str | None
    """Why there can be no verdict and no figure for the population, if so."""

    @cached_property
    def study(self) -> Study:
        return self.study_of(self.record.current, len(self.record.items))

    def differs_from(self, other: "Scoring") -> list[int]:
        """The positions that both runs labelled, and labelled differently."""
        pairs = enumerate(zip(self.machine or (), other.machine or (), strict=True))
        return [position for position, labels in pairs if None not in labels and labels[0] != labels[1]]

    def study_of(self, responses: Responses, size: int) -> Study:
        """The study that these responses make on the first `size` items."""
        record, question, imported = self.record, self.question, self.record.sample.imported
        responses = responses.where(responses.position < size)
        answers, skips = (responses.where(each(question.id)) for each in (responses.answer, responses.skip))
        too_hard, not_an_answer = record.unanswerable(question.id, responses)
        return Study(
            scale=kind_of(question).scale,
            codes=list(question.order),
            strata=[
                StratumSize(each.id, each.population - each.unasked.get(question.id, 0), each.pool)
                for each in record.strata
            ],
            stratum=record.stratum[:size],
            machine=None if self.machine is None else self.machine[:size],
            answers=Answers(answers.position, record.names(answers), answers.values(question.id, self.read)),
            skips=list(map(Skip, skips.position.tolist(), record.names(skips))),
            uncodable=too_hard,
            not_an_answer=not_an_answer,
            planned=None if imported else record.needed[:size],
            equal_say=not imported,
            weight=record.weight[:size],
            cluster=None if self.clusters is None else self.clusters[:size],
            nets={code.id: code.parent for code in question.codes if code.parent},
        )


def scoring_terms(
    tx: Session,
    project: Project,
    sample: Sample,
    question_id: str | None = None,
    run_id: str | None = None,
    *,
    at_least_version: int = 1,
) -> Terms:
    """The question and the run default to the sample's own."""
    question_id = pick_question(
        questions_of(tx, project, sample.codeframe_version), question_id or sample.question
    ).id
    if question_id not in sample.questions:
        raise Invalid(
            f"The sample {quoted([sample.id])} does not ask the question {quoted([question_id])}. "
            f"Use {quoted(sample.questions)}.",
            field="question",
        )
    run = get_run(tx, project, wanted) if (wanted := run_id or sample.run) else None
    if run and question_id not in questions_of(tx, project, run.codeframe_version):
        if run_id not in (None, sample.run):
            raise Invalid(
                f"The run {quoted([run.id])} was not asked the question {quoted([question_id])}.", field="run"
            )
        run = None
    version = max(sample.codeframe_version, run.codeframe_version if run else 1, at_least_version)
    human_mapping = mapping_between(tx, project, question_id, sample.codeframe_version, version)
    read = choice_reader(tx, project, question_id, sample.codeframe_version, version)
    return Terms(run, questions_of(tx, project, version)[question_id], version, human_mapping, read)


def load_scoring(
    tx: Session,
    project: Project,
    record: Record,
    question_id: str | None = None,
    run_id: str | None = None,
    *,
    at_least_version: int = 1,
) -> Scoring:
    terms = scoring_terms(tx, project, record.sample, question_id, run_id, at_least_version=at_least_version)
    machine = _labels(tx, project, record, terms.run, terms.question.id, terms.version) if terms.run else None
    cluster = cluster_column(project, record.sample.cluster or project.cluster)
    return Scoring(
        **vars(terms),
        record=record,
        machine=machine,
        cluster=cluster,
        clusters=read_columns(tx, project, [cluster], record.items)[cluster] if cluster else None,
        not_representative=why_not_for_question(tx, project, record, terms.question.id, terms.run),
    )


def load_pair(
    tx: Session,
    project: Project,
    record: Record,
    question_id: str | None,
    run_id: str | None,
    against: str | None,
) -> tuple[Scoring, Scoring]:
    """Two runs on the same answers, in one codeframe version. Each defaults to the sample's own."""
    first = load_scoring(tx, project, record, question_id, run_id)
    second = load_scoring(tx, project, record, question_id, against, at_least_version=first.version)
    if first.run is None or second.run is None:
        raise Invalid("A comparison needs two runs. Name them as run and against.", field="run")
    if second.version > first.version:
        first = load_scoring(tx, project, record, question_id, run_id, at_least_version=second.version)
    return first, second


def as_at_draw(tx: Session, scoring: Scoring) -> Scoring:
    """Without the labels that arrived after the draw, which could have been tuned to the answers."""
    record, run = scoring.record, scoring.run
    if run is None or scoring.machine is None:
        return scoring
    query = select(Label.item).where(_sampled(record, scoring.question.id), Label.run_pk == run.pk)
    late = set(tx.scalars(query.where(Label.batch > record.sample.batch)))
    pairs = zip(record.items, scoring.machine, strict=True)
    return replace(scoring, machine=[None if item in late else label for item, label in pairs])


def _labels(
    tx: Session, project: Project, record: Record, run: Run, question: str, version: int
) -> list[Value | None]:
    read = label_reader(tx, project, run, question, version)
    query = select(Label.item, Label.value).where(labels_of(project, run), _sampled(record, question))
    items, stored = by_column(tx, query)
    return list(map(dict(zip(items, map(read, stored), strict=True)).get, record.items))


def _sampled(record: Record, question: str) -> ColumnElement[bool]:
    items = select(SampleItem.item).filter_by(sample_pk=record.sample.pk)
    return (Label.question == question) & Label.item.in_(items)
