"""The whole report on a sample, gathered from the services that the live pages use."""

from collections.abc import Iterator
from typing import NamedTuple

from more_itertools import first_true
from pydantic_core import to_json
from sqlalchemy import select

from app.findings.kept import kept_findings
from app.models import Answer
from app.progress import track
from app.projects.service import list_instructions
from app.reports.checklist import checklist
from app.reports.evidence import Evidence, under_pseudonyms
from app.reports.methods import methods
from app.runs import service as runs
from app.samples import progress
from app.samples.scoring import Scoring
from app.validation.comparison import compare_runs
from app.validation.diagnosis import diagnose
from app.validation.notices import corrected_labels
from app.validation.view import SampleView
from blindpair import __version__
from blindpair.errors import Conflict, Invalid
from blindpair.schemas.diagnosis import EXPERT_EPSILON
from blindpair.schemas.ongoing import ComparisonQuery, RunComparison
from blindpair.schemas.reports import Briefing, CodeAsShown, QuestionReport, Report, StratumWeight, Unscored
from blindpair.stats.headline import Headline


class Gathered(NamedTuple):
    report: Report
    """With no questions yet."""
    own: Evidence
    """On the question that the sample was drawn for."""
    questions: Iterator[tuple[QuestionReport, Evidence]]
    """Each is worked out as it is taken, so that a reader need hold the figures of only one."""

    def as_json(self) -> bytes:
        return to_json(dict(self.report) | {"questions": (question for question, _ in self.questions)})


def gather(view: SampleView, run: str | None) -> Gathered:
    view = under_pseudonyms(view)
    scorings, unscored = _score_questions(view, run)
    # The run may not fit the sample's own question, and then the first stands in for it.
    own = Evidence(view, first_true(scorings, scorings[0], lambda s: s.question.id == view.sample.question))
    found = (own if each is own.scoring else Evidence(view, each) for each in scorings)
    run_id, responses = run or view.sample.run, view.record.responses
    scored_run = runs.get_run(view.tx, view.project, run_id) if run_id else None
    report = Report(
        blindpair_version=__version__,
        project=view.project.id,
        project_name=view.project.name,
        methods=methods(own),
        sample=progress.describe(view.record),
        last_answer_at=view.tx.scalar(select(Answer.at).filter_by(pk=int(responses.pk[-1])))
        if responses
        else None,
        run=runs.describe(view.tx, view.project, scored_run) if scored_run else None,
        runs_tried=own.agreement.runs_tried,
        blindness=own.agreement.blindness,
        briefing=_briefing(view),
        questions=[],
        unscored=unscored,
        findings=kept_findings(view.tx, view.project, view.sample),
    )
    tracked = track(found, "Reporting on questions", len(scorings))
    return Gathered(report, own, ((_question_report(each), each) for each in tracked))


def _score_questions(view: SampleView, run: str | None) -> tuple[list[Scoring], list[Unscored]]:
    """A run of another codeframe version may fit only some questions. It is refused if it fits none."""
    found, refusals = [], {}
    for question in view.record.questions:
        try:
            found.append(view.scoring(question, run))
        except (Conflict, Invalid) as refusal:
            refusals[question] = refusal
    if not found:
        raise next(iter(refusals.values()))
    return found, [Unscored(question=question, reason=each.detail) for question, each in refusals.items()]


def _briefing(view: SampleView) -> Briefing | None:
    sample = view.sample
    if sample.imported:
        return None
    versions = {
        sample.instructions_version,
        *(each.detail["version"] for each in view.during_coding("instructions_changed")),
    }
    later = [name for each in view.during_coding("context_changed") for name in each.detail["context"]]
    return Briefing(
        recorded=sample.instructions_version is not None,
        instructions=[each for each in list_instructions(view.tx, view.project) if each.version in versions],
        columns=list(dict.fromkeys([*(sample.columns_shown or ()), *later])),
    )


def _question_report(evidence: Evidence) -> QuestionReport:
    question = evidence.scoring.question
    standard = Headline(evidence.scoring.study, interval="linearised")
    too_hard, not_answers = evidence.unanswerable
    return QuestionReport(
        **dict(checklist(evidence)),
        prompt=question.prompt,
        kind=question.kind,
        codes=_codes_as_shown(evidence),
        skips=len(evidence.scoring.study.skips),
        uncodable=too_hard,
        not_an_answer=not_answers,
        strata=_weights(evidence, standard),
        agreement=evidence.agreement,
        linearised=standard.machine_human() if evidence.run else standard.human_human(),
        history=evidence.history,
        shares=evidence.shares,
        diagnosis=diagnose(evidence.scoring, EXPERT_EPSILON),
        comparison=_comparison(evidence),
        pilot=evidence.pilot,
        rounds=evidence.rounds,
    )


def _codes_as_shown(evidence: Evidence) -> list[CodeAsShown]:
    """In the version that coders answered in, whichever the figures are given in."""
    question = evidence.view.record.questions[evidence.scoring.question.id]
    # The earliest correction of a code comes last, and so is the one that stays.
    at_draw = {code: old for code, old, _ in reversed(corrected_labels(evidence.view, question.id))}
    return [
        CodeAsShown(
            id=code.id, label=code.label, definition=code.definition, at_draw=at_draw.get(code.id, code.label)
        )
        for code in question.codes
    ]


def _weights(evidence: Evidence, headline: Headline) -> list[StratumWeight]:
    sample = headline.sample
    weights = sample.machine_human.weights if evidence.run else sample.coded_weights
    counts = zip(sample.strata.sampled.tolist(), weights.group_sizes.astype(int).tolist(), strict=True)
    return [
        StratumWeight(
            id=stratum.id,
            population=round(stratum.population),
            size=size,
            used=used,
            weight=stratum.population / used if used else None,
        )
        for stratum, (size, used) in zip(evidence.scoring.study.strata, counts, strict=True)
    ]


def _comparison(evidence: Evidence) -> RunComparison | None:
    if evidence.run is None or evidence.sample.run in (None, evidence.run.id):
        return None
    try:
        return compare_runs(
            evidence.view, ComparisonQuery(question=evidence.scoring.question.id, run=evidence.run.id)
        )
    except (Conflict, Invalid):
        # The sample's own run was not asked this question, or was asked it with other codes.
        return None
