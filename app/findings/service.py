"""Shares and regressions from a project's labels and answers."""

from collections.abc import Container

from sqlalchemy.orm import Session

from app.findings.basis import Basis, across_samples
from app.models import Project
from app.projects.service import check_columns
from app.samples.record import shared_record
from app.samples.scoring import load_scoring
from app.samples.service import get_sample
from app.samples.slices import Slice
from blindpair.findings.regression import find_regression
from blindpair.findings.shares import find_shares
from blindpair.schemas.findings import Regression, RegressionIn, Shares, SharesQuery, Subject


def load_basis(tx: Session, project: Project, sample: str | None, subject: Subject) -> Basis:
    if sample is None:
        return across_samples(tx, project, subject.question, subject.run)
    record = shared_record(tx, project, get_sample(tx, project, sample))
    return Basis.of_sample(tx, project, load_scoring(tx, project, record, subject.question, subject.run))


def slice_of(basis: Basis, asked: Subject, found: Shares | Regression) -> Slice:
    return Slice(
        kind="finding",
        questions=(basis.question.id,),
        samples=tuple(each.pk for each in basis.samples),
        shape=len(found.groups) if isinstance(found, Shares) else found.omitted,
    ).of_finding(asked)


def shares(basis: Basis, asked: SharesQuery, among: Container[str] | None = None) -> Shares:
    check_columns(basis.project, grouped := [asked.by] if asked.by else [], "by")
    corpus = basis.corpus(asked, grouped)
    by = basis.column(asked.by) if asked.by else None
    found = find_shares(corpus, by, code=asked.code, against=asked.against, among=among)
    return found.model_copy(update=basis.described(found.notes))


def regression(basis: Basis, asked: RegressionIn) -> Regression:
    check_columns(basis.project, asked.predictors, "predictors")
    check_columns(basis.project, explained := [asked.outcome] if asked.outcome else [], "outcome")
    corpus = basis.corpus(asked, [*asked.predictors, *explained])
    found = find_regression(
        corpus,
        [basis.column(name) for name in asked.predictors],
        code=asked.code,
        outcome=basis.column(asked.outcome) if asked.outcome else None,
        model=asked.model,
        categorical=asked.categorical,
    )
    return found.model_copy(update=basis.described(found.notes))
