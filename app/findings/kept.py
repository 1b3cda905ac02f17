"""Findings that a lead keeps for the annex."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.findings import service
from app.findings.basis import Basis
from app.models import Project, Sample
from app.models.findings import Finding
from app.samples import slicing
from app.samples.slices import Slice
from blindpair import limits
from blindpair.errors import Conflict, NotFound, Problem
from blindpair.schemas.findings import (
    CHANGED,
    Effect,
    FindingIn,
    KeptFinding,
    KeptRow,
    Regression,
    Shares,
    group_name,
)

_MOST_ROWS = 100
_MOST_SENTENCES = 12


def work_out(tx: Session, project: Project, asked: FindingIn) -> dict[str, Any]:
    """The fields of a `KeptFinding` that follow the answers."""
    worked_out, part = with_slice(tx, project, asked)
    slicing.check_kept(tx, project, part)
    return worked_out


def with_slice(tx: Session, project: Project, asked: FindingIn) -> tuple[dict[str, Any], Slice]:
    basis = service.load_basis(tx, project, asked.sample, asked.subject)
    found: Shares | Regression
    if asked.regression:
        found = service.regression(basis, asked.regression)
        title = f"{found.model.capitalize()} regression of {found.outcome}"
        rows = [KeptRow(name=term.term, naive=term.naive, corrected=term.corrected) for term in found.terms]
        effects: Sequence[Effect] = found.terms[1:]
    else:
        assert asked.shares is not None
        found = service.shares(basis, asked.shares)
        title, rows = _title(basis, found), list(_rows(basis, found))
        effects = found.trends or found.differences
    telling = [each for each in effects if len(effects) <= _MOST_SENTENCES or each.conclusion in CHANGED]
    reasons = dict.fromkeys(row.corrected.reason for row in rows if row.corrected.reason and not telling)
    cut = [f"The table has the first {_MOST_ROWS} of {len(rows):,} rows."] if len(rows) > _MOST_ROWS else []
    return {
        "title": title,
        "sentences": [*(each.sentence for each in telling[:_MOST_SENTENCES]), *reasons, *found.notes, *cut],
        "method": found.method,
        "samples": found.samples,
        "rows": rows[:_MOST_ROWS],
        "percent": isinstance(found, Shares) and not found.number,
    }, service.slice_of(basis, asked.subject, found)


def _label(basis: Basis, code: str) -> str:
    question = basis.question
    return question.codes[question.order[code]].label if code in question.order else code


def _title(basis: Basis, found: Shares) -> str:
    first, *others = [*found.codes, *found.nets]
    title = (
        f"Shares of the answers to {basis.question.id}"
        if others
        else f"The share of “{_label(basis, first.code)}”"
    )
    return (f"The mean of {basis.question.id}" if found.number else title) + (
        f", by {found.by}" if found.by else ""
    )


def _rows(basis: Basis, found: Shares) -> Iterator[KeptRow]:
    parts: list[tuple[str, Any]] = [(group_name(group.value), group) for group in found.groups]
    for where, part in [*parts, ("All items", found)]:
        shares = [*part.codes, *part.nets]
        for share in shares:
            label = _label(basis, share.code)
            name = where if len(shares) == 1 else f"{label}: {where}" if found.by else label
            yield KeptRow(name=name, naive=share.naive, corrected=share.corrected)


def keep(tx: Session, project: Project, asked: FindingIn, worked_out: dict[str, Any]) -> KeptFinding:
    """Keeping a finding twice keeps it once."""
    request, stored = asked.model_dump_json(exclude_defaults=True), _stored(tx, project)
    finding = next((each for each in stored if each.request == request), None)
    if finding is None:
        if len(stored) >= limits.KEPT_FINDINGS:
            raise Conflict(f"A project keeps up to {limits.KEPT_FINDINGS} findings. Remove one first.")
        tx.add(finding := Finding(project_pk=project.pk, request=request))
        tx.flush()
        audit.record(tx, project, "finding_kept", finding=finding.pk, title=worked_out["title"])
    return KeptFinding(id=finding.pk, created_at=finding.created_at, request=asked, **worked_out)


def drop(tx: Session, project: Project, finding_id: int) -> None:
    finding = next((each for each in _stored(tx, project) if each.pk == finding_id), None)
    if finding is None:
        raise NotFound(f"The project keeps no finding {finding_id}. List its findings to see their numbers.")
    tx.delete(finding)
    audit.record(tx, project, "finding_dropped", finding=finding.pk)


def kept_findings(tx: Session, project: Project, sample: Sample | None = None) -> list[KeptFinding]:
    """All of them, or those that rest on a sample's answers."""
    found = []
    for finding in _stored(tx, project):
        asked = FindingIn.model_validate_json(finding.request)
        if sample and asked.sample not in (None, sample.id):
            continue
        try:
            worked_out = work_out(tx, project, asked)
        except Problem as problem:
            worked_out = {
                "title": "A finding that cannot be given now",
                "sentences": [problem.detail],
            }
        found.append(KeptFinding(id=finding.pk, created_at=finding.created_at, request=asked, **worked_out))
    return [each for each in found if not sample or not each.samples or sample.id in each.samples]


def _stored(tx: Session, project: Project) -> Sequence[Finding]:
    return tx.scalars(select(Finding).filter_by(project_pk=project.pk).order_by(Finding.pk)).all()
