"""The charts that set estimates side by side: the headline, each code's errors and each code's share."""

from collections.abc import Sequence

from app.reports.charts.dot_plot import Point, Row, dot_plot
from app.reports.charts.svg import Canvas, NothingToDraw, Shape, decimal_tick
from app.reports.evidence import Evidence
from app.validation.wording import number, sentence, share, share_with_interval, with_interval
from blindpair.schemas.agreement import SampleCode
from blindpair.schemas.estimates import Estimate
from blindpair.stats.headline import NO_ANSWERS

MOST_CODES = 16
_A_NUMBER = "A number question has no codes. Read the scatter plot."
_NO_CODES = "No code has been given yet, by the machine or by a coder."


def _percent_tick(value: float) -> str:
    return f"{value * 100:g}%"


def headline(evidence: Evidence, width: int) -> Canvas:
    if evidence.headline.value is None:
        raise NothingToDraw(evidence.headline.reason)
    figures: list[tuple[str, Shape, Estimate]] = [
        ("Machine–human", "dot", evidence.coefficient_in(evidence.parts.machine_human)),
        ("Human–human", "diamond", evidence.benchmark),
    ]
    rows = [
        Row(label, [Point.of(shape, with_interval(each), each)])
        for label, shape, each in figures
        if each.numbers
    ]
    name, (bar_name, bar) = sentence(evidence.name), _bar(evidence)
    said = [f"{row.label}: {row.points[0].text}." for row in rows]
    if bar is not None:
        said.append(f"{bar_name}: {bar:g}.")
    canvas = Canvas(width, " ".join([f"{name}, with 95% intervals.", *said]))
    if bar is not None:
        canvas.legend([("chart-threshold", f"{bar_name}, {bar:g}")])
    dot_plot(canvas, rows, reach=[0.5, 1, 1 if bar is None else bar], tick=decimal_tick, threshold=bar)
    canvas.note(f"{name}, with 95% intervals.")
    return canvas


def _bar(evidence: Evidence) -> tuple[str, float | None]:
    """The line that the sample was drawn to clear, if it has one."""
    sample, benchmark = evidence.sample, evidence.benchmark.value
    if sample.imported or sample.goal == "drift":
        return "", None
    if sample.goal == "human_level" and evidence.run:
        return "Human level", None if benchmark is None else round(benchmark - sample.margin, 2)
    return "Threshold" if evidence.run else "Target", sample.threshold


def codes(evidence: Evidence, width: int) -> Canvas:
    compared = evidence.parts.level.machine_human.raw_agreement
    if not evidence.kind.has_codes:
        raise NothingToDraw(_A_NUMBER)
    if not compared.n:
        raise NothingToDraw(compared.reason)
    used = [each for each in evidence.codes if (each.recall.value, each.precision.value) != (None, None)]
    if not used:
        raise NothingToDraw(_NO_CODES)
    shown = _foremost(evidence, used)
    labels = evidence.labels
    said = (
        f"{labels[each.code]}: recall {with_interval(each.recall)}, "
        f"precision {with_interval(each.precision)}."
        for each in shown
    )
    canvas = Canvas(width, " ".join(["Each code's recall and precision, with 95% intervals.", *said]))
    canvas.legend([("dot", "Recall"), ("diamond", "Precision")])
    rows = [
        Row(
            labels[each.code],
            [
                Point.of("dot", number(each.recall.value), each.recall),
                Point.of("diamond", number(each.precision.value), each.precision),
            ],
        )
        for each in shown
    ]
    dot_plot(canvas, rows, reach=[0, 1], tick=decimal_tick)
    canvas.note(f"Lines are 95% intervals. {_selection(evidence, len(shown), len(used))}")
    return canvas


def shares(evidence: Evidence, width: int) -> Canvas:
    if not evidence.scoring.study.coded:
        raise NothingToDraw(NO_ANSWERS)
    if not evidence.kind.has_codes:
        raise NothingToDraw(_A_NUMBER)
    found = {each.code: each for each in evidence.shares.codes}
    used = [each for each in evidence.codes if each.prevalence.value or found[each.code].machine]
    if not used:
        raise NothingToDraw(_NO_CODES)
    shown = _foremost(evidence, used)
    rows, said = [], []
    for each in (found[code.code] for code in shown):
        label, corrected = evidence.labels[each.code], each.corrected
        points = [Point.of("dot", share(corrected.value), corrected)]
        said.append(f"{label}: {share_with_interval(corrected)} by the human answers.")
        if evidence.run:
            points.insert(0, Point("diamond", share(each.machine), each.machine))
            said.append(f"{share(each.machine)} by the machine's labels.")
        rows.append(Row(label, points))
    canvas = Canvas(width, " ".join(["Each code's share of the population, with 95% intervals.", *said]))
    if evidence.run:
        canvas.legend([("diamond", "Machine's raw share"), ("dot", "Corrected by the human sample")])
    else:
        canvas.legend([("dot", "Share by the human answers")])
    dot_plot(canvas, rows, reach=[0], tick=_percent_tick)
    canvas.note(f"Lines are 95% intervals. {_selection(evidence, len(shown), len(used))}")
    return canvas


def _foremost(evidence: Evidence, used: Sequence[SampleCode]) -> list[SampleCode]:
    """The codes that the lead named and then the commonest, put back in codeframe order."""
    named = set(evidence.priority)
    ranked = sorted(used, key=lambda each: (each.code not in named, -(each.prevalence.value or 0)))
    kept = {each.code for each in ranked[:MOST_CODES]}
    return [each for each in used if each.code in kept]


def _selection(evidence: Evidence, shown: int, used: int) -> str:
    if shown < used:
        which = "those named at the draw, then the commonest" if evidence.priority else "the commonest"
        return f"It shows {shown} of the {used:,} codes in use: {which}."
    unused = len(evidence.labels) - used
    return f"Unused codes are left out ({unused:,})." if unused else ""
