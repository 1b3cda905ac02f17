"""The order of the annex, with its opening summary."""

import io
import shutil
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from app.reports.annex.agreement import agreement_section, coders_section, outcome
from app.reports.annex.blocks import Blocks, Cell, Heading, Measured, Paragraph, Status, Table, measured
from app.reports.annex.codes import codeframe_section, errors_section, pilot_section
from app.reports.annex.findings import findings_section, shares_section
from app.reports.annex.record import record_section, weights_section
from app.reports.evidence import Evidence
from app.reports.service import Gathered
from app.validation.wording import UNDEFINED, moment, number, one_line, quote, share
from blindpair import limits
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.notices import Notice, by_gravity
from blindpair.schemas.reports import QuestionReport, Report
from blindpair.wording import counted

Render = Callable[[Blocks, int], Iterable[str]]
"""Writes blocks, whose first table has this number."""


class _Glance(NamedTuple):
    """What the opening says of a question."""

    row: dict[str, Cell]
    has_run: bool
    symbol: str
    name: str
    notices: list[Notice]


def title(report: Report) -> str:
    return f"Validation annex: {one_line(report.project_name, 200)}"


def annex(gathered: Gathered, render: Render, before: str = "", after: str = "") -> bytes:
    """Its opening is made last, so that each question's figures can be let go once they are written."""
    report, glances = gathered.report, []

    def rest() -> Blocks:
        for question, each in gathered.questions:
            notices = question.agreement.notices
            glances.append(_Glance(_summary_row(each), bool(each.run), each.symbol, each.name, notices))
            yield from _question(question, each)
        yield from findings_section(report)
        yield from record_section(report, gathered.own)

    # Encoded piece by piece, since one Greek letter makes the whole as text twice as large.
    with SpooledTemporaryFile(limits.MEGABYTE) as written, io.BytesIO() as whole:
        for piece in chain(render(rest(), 2), [after]):
            written.write(piece.encode())
        whole.writelines(piece.encode() for piece in chain([before], render(_opening(report, glances), 1)))
        written.seek(0)
        shutil.copyfileobj(written, whole)
        return whole.getvalue()


def _opening(report: Report, found: Sequence[_Glance]) -> Blocks:
    yield Heading(1, title(report))
    yield Paragraph(_standing(report), "standing")
    yield _summary(found)
    notices = by_gravity(each for question in found for each in question.notices)
    if titles := dict.fromkeys(each.title for each in notices if each.effect != "informs"):
        limits = "; ".join(title[0].lower() + title[1:] for title in titles)
        yield Paragraph(f"Limits, explained under Methods: {limits}.", "limits")
    for unscored in report.unscored:
        yield Paragraph(f"The question {quote(unscored.question)} is not reported. {unscored.reason}")


def _standing(report: Report) -> str:
    sample = report.sample
    parts = [f"Sample {quote(sample.id)}", f"run {quote(report.run.id)}" if report.run else "no run"]
    if sample.imported:
        parts.append(f"answers imported {moment(sample.created_at)}")
    else:
        parts.append(
            f"last answer {moment(report.last_answer_at)}" if report.last_answer_at else "no answers"
        )
        parts.append("withdrawn" if sample.withdrawn_at else "closed" if sample.closed_at else "still open")
    return " · ".join([*parts, f"Blindpair {report.blindpair_version}"])


def _summary(found: Sequence[_Glance]) -> Table:
    rows = [each.row for each in found]
    has_run = any(each.has_run for each in found)
    header = [name for name in rows[0] if has_run or name != "Machine–human"]
    meanings = dict.fromkeys(
        f"{each.symbol} stands for {each.name}" for each in found if each.symbol != each.name
    )
    return Table(
        "Agreement across questions" if len(found) > 1 else "Agreement at a glance",
        header,
        [[row[name] for name in header] for row in rows],
        note=f"{'; '.join(['Brackets hold 95% intervals', *meanings])}. All raters is Fleiss' κ, with its "
        "Landis and Koch band, which is a convention and not a test. A dash means undefined.",
        words=(0, len(header) - 1),
    )


def _summary_row(evidence: Evidence) -> dict[str, Cell]:
    fleiss, has_codes = evidence.agreement.all_raters.fleiss_kappa, evidence.kind.has_codes
    return {
        "Question": evidence.scoring.question.id,
        "n": f"{evidence.headline.n:,}",
        "Machine–human": _named(evidence.symbol, evidence.headline) if evidence.run else UNDEFINED,
        "Human–human": _named(evidence.symbol, evidence.benchmark),
        "Raw agreement": share(evidence.main.raw_agreement.value) if has_codes else UNDEFINED,
        "All raters": Measured(number(fleiss.value, 3), fleiss.bands.value)
        if fleiss.bands and has_codes
        else UNDEFINED,
        "Verdict": _answer(evidence),
    }


def _answer(evidence: Evidence) -> Cell:
    """A pass that is stale or unblinded never stands alone."""
    answer = evidence.agreement.answer
    if answer.outcome is None:
        return "Figures only"
    status = outcome(answer.outcome)
    goal = {"human_level": " for human level", "drift": " as a wave", "reliability": " as a pilot"}.get(
        answer.goal, ""
    )
    doubts = [word for word, holds in (("stale", answer.stale), ("unblinded", answer.unblinded)) if holds]
    if doubts and answer.outcome == "pass":
        return Status(f"{status.text}{goal}, but {' and '.join(doubts)}", "warning")
    return status._replace(text=status.text + goal)


def _named(symbol: str, estimate: Estimate) -> Cell:
    cell = measured(estimate)
    return cell._replace(value=f"{symbol} = {cell.value}") if isinstance(cell, Measured) else cell


def _question(question: QuestionReport, evidence: Evidence) -> Blocks:
    prompt = one_line(question.prompt, 300)
    named = f"Question {quote(question.question)}"
    yield Heading(2, named if prompt in ("", question.question) else f"{named}: {prompt}")
    yield Heading(3, "Methods")
    yield Paragraph(question.methods, "methods")
    if evidence.headline.n:
        yield from agreement_section(question, evidence)
    yield Heading(3, "Checklist")
    yield _checklist(question)
    if evidence.run and evidence.headline.n:
        yield from errors_section(question, evidence)
    yield from pilot_section(question)
    if question.agreement.n.coded:
        yield from shares_section(question, evidence)
        yield from coders_section(question, evidence)
    yield from weights_section(question, evidence)
    yield from codeframe_section(question, evidence.sample.codeframe_version)


def _checklist(question: QuestionReport) -> Table:
    met = sum(check.met for check in question.checks)
    limits = (
        f", with {counted(len(question.caveats), 'limit')} stated under Methods" if question.caveats else ""
    )
    return Table(
        f"The validation protocol: {met} of {len(question.checks)} lines met{limits}",
        ["Line", "Status", "What the record shows"],
        [
            [
                check.title,
                Status("Met", "success") if check.met else Status("Not met", "danger"),
                check.evidence,
            ]
            for check in question.checks
        ],
        words=(0, 1, 2),
    )
