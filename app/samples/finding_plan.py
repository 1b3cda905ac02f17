"""The finding that a plan is asked about, on the items that its draw could take."""

import numpy as np
from sqlalchemy.orm import Session

from app.models import Project
from app.projects.codeframes import questions_of
from app.projects.service import check_columns, cluster_column
from app.samples.candidates import Candidates
from app.samples.columns import whole_columns
from app.samples.corpus import as_ratings, corpus_of
from app.samples.unseen import sharing_a_question
from blindpair.errors import Invalid
from blindpair.findings.corpus import Codes, Phase
from blindpair.findings.precision import Outlook, WidthAt
from blindpair.schemas.plans import PlanIn


def finding_width(tx: Session, project: Project, candidates: Candidates, wanted: PlanIn) -> WidthAt | None:
    finding, frame, setting = wanted.finding, candidates.frame, candidates.setting
    if finding is None:
        return None
    if frame.label is None:
        raise Invalid("A finding corrects a run's labels. Name the run.", field="run")
    named = list(filter(None, [finding.by, finding.outcome, finding.weights, *finding.predictors]))
    check_columns(project, named, "finding")
    cluster = cluster_column(project, project.cluster)
    # Where earlier samples hold some items, the rest stand in for them, each as often as its weight says.
    weight = np.ones(frame.size) if frame.weight is None else frame.weight
    rows = np.searchsorted(np.cumsum(weight), np.arange(0.5, weight.sum()))
    columns = {
        name: column.take(candidates.numbers[rows])
        for name, column in whole_columns(tx, project, {*named, *filter(None, [cluster])}).items()
    }
    question = questions_of(tx, project, setting.codeframe_version)[setting.question]
    labels = as_ratings(question, frame.values, frame.label[rows])
    if not isinstance(labels, Codes):
        if (invalid := np.isnan(labels)).all():
            raise Invalid(
                "None of the run's labels is a number on the scale. Correct them first.", field="run"
            )
        labels[invalid] = labels[~invalid].mean()
    corpus = corpus_of(
        question,
        size=len(rows),
        machine=labels,
        phases=[Phase.census(labels, len(rows))],
        weights=columns.get(finding.weights or ""),
        cluster=columns.get(cluster or ""),
        target=finding.target,
    )
    outlook = Outlook(corpus, finding.code, wanted.kappa)
    if finding.is_regression:
        predictors = [columns[name] for name in finding.predictors]
        outcome = columns.get(finding.outcome or "")
        width_at = outlook.of_regression(predictors, finding.categorical, outcome, finding.model)
    else:
        width_at = outlook.of_shares(columns.get(finding.by or ""), finding.against)
    # A finding uses earlier samples' answers too, if they were to just this question.
    earlier = sharing_a_question(tx, project, [question.id])
    reused = all(
        questions_of(tx, project, each.codeframe_version)[question.id] == question for each in earlier
    )
    return lambda rate: width_at(((rate + (weight - 1) * reused) / weight)[rows])
