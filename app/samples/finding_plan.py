"""The finding that a plan is asked about, on the items that its draw could take."""

import numpy as np
from sqlalchemy.orm import Session

from app.models import Project
from app.projects.codeframes import questions_of
from app.projects.service import check_columns
from app.samples.candidates import Candidates
from app.samples.columns import whole_columns
from blindpair.errors import Invalid
from blindpair.findings.corpus import Codes, Corpus, Phase, Ratings
from blindpair.findings.precision import Outlook, WidthAt
from blindpair.kinds import kind_of
from blindpair.sampling.frame import as_numbers, codes_in
from blindpair.schemas.plans import PlanIn


def finding_width(tx: Session, project: Project, candidates: Candidates, wanted: PlanIn) -> WidthAt | None:
    finding, frame, setting = wanted.finding, candidates.frame, candidates.setting
    if finding is None:
        return None
    if frame.label is None:
        raise Invalid("A finding corrects a run's labels. Name the run.", field="run")
    named = list(filter(None, [finding.by, finding.outcome, finding.weights, *finding.predictors]))
    check_columns(project, named, "finding")
    # A project may name its cluster column before any item has it.
    clusters = [name for name in (*project.context_columns, *project.meta_columns) if name == project.cluster]
    columns = {
        name: column.take(candidates.numbers)
        for name, column in whole_columns(tx, project, {*named, *clusters}).items()
    }
    question = questions_of(tx, project, setting.codeframe_version)[setting.question]
    labels: Ratings
    if frame.codes:
        labels = Codes([frozenset(codes_in(value)) for value in frame.values], frame.label)
    else:
        labels = as_numbers(frame.values)[frame.label]
        labels[np.isnan(labels)] = np.nanmean(labels)
    corpus = Corpus(
        size=frame.size,
        machine=labels,
        phases=[Phase.census(labels, frame.size)],
        codes=list(question.order),
        nets=question.nets,
        labels={code.id: code.label for code in question.codes},
        bounds=(0, 1) if kind_of(question).has_codes else question.bounds,
        weights=columns.get(finding.weights or ""),
        cluster=columns.get(project.cluster or ""),
        target=finding.target,
    )
    outlook = Outlook(corpus, finding.code, wanted.kappa)
    if not finding.is_regression:
        return outlook.of_shares(columns.get(finding.by or ""), finding.against)
    predictors = [columns[name] for name in finding.predictors]
    return outlook.of_regression(
        predictors, finding.categorical, columns.get(finding.outcome or ""), finding.model
    )
