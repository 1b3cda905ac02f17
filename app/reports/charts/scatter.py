"""The machine's numbers against the coders', counted on a grid so that a large sample draws no more."""

from collections import Counter

from app.reports.charts.svg import Canvas, NothingToDraw, Scale
from app.reports.evidence import Evidence
from app.validation.wording import with_interval

_STEPS = 40
_LEFT, _RIGHT, _LARGEST_SIDE = 44, 18, 380
_SMALLEST, _LARGEST = 2.5, 9


def scatter(evidence: Evidence, width: int) -> Canvas:
    bias = evidence.parts.level.machine_human.bias
    if bias is None:
        raise NothingToDraw("A scatter plot is for a number question. Read the confusion matrix.")
    if bias.value is None:
        raise NothingToDraw(bias.reason)
    low, high = evidence.scoring.question.bounds
    study, step = evidence.scoring.study, (high - low) / _STEPS
    pairs = ((answer.value, study.machine[answer.item]) for answer in study.answers if study.machine)
    counts = Counter(
        (round((human - low) / step), round((label - low) / step))
        for human, label in pairs
        if isinstance(human, int | float) and isinstance(label, int | float)
    )
    said = f"Bias, the machine's score minus the coders': {with_interval(bias)}."
    canvas = Canvas(
        width, f"The machine's scores against the coders', for {counts.total():,} answers. {said}"
    )
    canvas.legend([("chart-threshold", "Equal scores")])
    canvas.text("Machine's score", 0, canvas.bottom + 6, "chart-note")
    top, side = canvas.bottom + 26, min(width - _LEFT - _RIGHT, _LARGEST_SIDE)
    x = Scale.covering([low, high], _LEFT, _LEFT + side)
    y = Scale.covering([low, high], top + side, top)
    canvas.axes(x, y, "Coder's score")
    canvas.line("chart-threshold", x(low), y(low), x(high), y(high))
    # Area stands for the count, unless the fullest cell would then cover its neighbours.
    unit = min(_SMALLEST, _LARGEST / max(counts.values()) ** 0.5)
    for (across, up), count in sorted(counts.items()):
        radius = max(unit * count**0.5, 1.5)
        canvas.add("circle", "chart-bubble", cx=x(low + across * step), cy=y(low + up * step), r=radius)
    canvas.note(f"A larger dot holds more answers. Above the line, the machine scores higher. {said}")
    return canvas
