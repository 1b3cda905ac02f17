"""The sections on how the study was made: weights, the draw, the run and blindness."""

import hashlib
from collections.abc import Iterable

from app.agreement.warnings import counted, percent
from app.db.types import to_json
from app.reports.annex.blocks import Blocks, Bullets, Heading, Paragraph, Table, Verbatim
from app.reports.findings import Findings
from app.reports.schemas import QuestionReport, Report
from app.reports.wording import UNDEFINED, listed, moment, one_line, quote
from app.runs.schemas import RunDetail

_MOST_VERBATIM = 4_000
_NOT_RECORDED = "Not recorded"


def weights_section(question: QuestionReport, findings: Findings) -> Blocks:
    agreement, strata = question.agreement, question.strata
    yield Heading(3, "Strata and weights")
    counts = [(each.population, each.size, each.used) for each in strata]
    rows = [
        [each.id, *_counts(row), UNDEFINED if each.weight is None else f"{each.weight:,.2f}"]
        for each, row in zip(strata, counts, strict=True)
    ]
    total = ["Total", *_counts(map(sum, zip(*counts, strict=True))), ""]
    yield Table(
        "Strata, with the weight of an item in each",
        ["Stratum", "Population", "Sampled", "Compared" if findings.run else "Coded", "Weight"],
        [*rows, total] if len(rows) > 1 else rows,
        "A weight is the stratum's population over the items in the column before it. "
        "The double-coded items are weighted back on their own for the human benchmark.",
    )
    facts = [
        f"Skips by a coder: {question.skips:,}",
        f"Items that no coder could code: {question.uncodable:,} "
        f"({percent(agreement.uncodable_share)} by weight)",
    ]
    if findings.run:
        facts += [
            f"Invalid labels or failed calls in the sample: {agreement.invalid_labels:,}",
            f"Sampled items without a label: {agreement.unlabelled_items:,}",
        ]
    yield Paragraph(". ".join(facts) + ".")


def _counts(numbers: Iterable[int]) -> list[str]:
    return [f"{number:,}" for number in numbers]


def record_section(report: Report, findings: Findings) -> Blocks:
    yield Heading(2, "Design and provenance")
    yield _facts("The sample", {**_extent(report, findings), **_draw(report, findings)})
    if report.sample.notes:
        yield Bullets(report.sample.notes)
    if report.run:
        yield _facts("The run", _run(report.run, report.runs_tried))
        for caption, text in (("Parameters", report.run.parameters), ("Prompt", report.run.prompt)):
            if text:
                yield _verbatim(caption, text if isinstance(text, str) else to_json(text))


def _facts(caption: str, facts: dict[str, str]) -> Table:
    return Table(caption, ["Field", "Record"], list(facts.items()), words=(0, 1))


def _extent(report: Report, findings: Findings) -> dict[str, str]:
    sample, progress = report.sample, report.sample.progress
    method = "Census" if findings.is_census else "Stratified" if findings.is_stratified else "Simple random"
    if sample.imported:
        method = f"Imported, and treated as: {method.lower()}"
    elif findings.is_stratified:
        method += f" by the run {quote(sample.run or '')} on the question {quote(sample.question)}"
    return {
        "Project and sample": f"{report.project} / {sample.id}",
        "Design": method,
        "Items": f"{sample.size:,} sampled from {sample.population:,}; {progress.coded:,} coded, "
        f"{progress.double_coded:,} double-coded, {progress.uncodable:,} that no coder could code",
        "Answers": f"{progress.answered:,} given of {progress.planned:,} planned; "
        "adjudication changes none of the figures here",
        "Codeframe version": str(sample.codeframe_version),
        "Overlap with earlier samples": counted(sample.overlap, "item"),
    }


def _draw(report: Report, findings: Findings) -> dict[str, str]:
    sample, blindness = report.sample, report.blindness
    if sample.imported:
        return {"Imported": moment(sample.created_at), "Blindness": "Not verified"}
    looks = listed(f"{look['items']:,}" for look in findings.sample.looks)
    facts = {"Seed": str(sample.seed), "Drawn": moment(sample.created_at)}
    if sample.top_ups:
        facts["Topped up"] = listed(f"to {each.size:,} items on {moment(each.at)}" for each in sample.top_ups)
    facts["Closed"] = moment(sample.closed_at) if sample.closed_at else "No"
    if sample.run:
        facts["Criteria"] = (
            f"Threshold {sample.threshold:g}; margin {sample.margin:g}; looks at {looks} items"
        )
    if findings.priority:
        facts["Codes named as mattering"] = listed(quote(findings.labels[code]) for code in findings.priority)
    return facts | {
        "Reveals before coding ended": f"{blindness.reveals:,}",
        "Coders marked as leads": listed(blindness.lead_coders, 100) or "None",
    }


def _run(run: RunDetail, tried: int) -> dict[str, str]:
    valid, invalid, failed = (
        sum(getattr(each, name) for each in run.labels) for name in ("valid", "invalid", "failed")
    )
    return {
        "Run": run.id,
        "Model": one_line(run.model),
        "Provider": run.provider or _NOT_RECORDED,
        "Date": str(run.date),
        "Codeframe version": str(run.codeframe_version),
        "Labels": f"{valid:,} valid, {invalid:,} outside the codeframe, {counted(failed, 'failed call')}",
        "SHA-256 of the prompt": hashlib.sha256(run.prompt.encode()).hexdigest()
        if run.prompt
        else _NOT_RECORDED,
        "Runs tried in the project": f"{tried:,}",
    }


def _verbatim(caption: str, text: str) -> Verbatim:
    if len(text) > _MOST_VERBATIM:
        caption += (
            f" (the first {_MOST_VERBATIM:,} of {len(text):,} characters; the JSON report has them all)"
        )
    return Verbatim(caption, text[:_MOST_VERBATIM])
