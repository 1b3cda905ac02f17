"""Agreement over time: the interval narrowing as answers accumulate, and the trend over waves."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from app.reports.charts.svg import Canvas, NothingToDraw, Scale, Shape, text_width
from app.reports.evidence import Evidence
from app.validation.wording import figure_name, listed, number, one_line, sentence, with_interval
from blindpair.schemas.ongoing import Trend
from blindpair.stats.headline import NO_LABELLED_ANSWERS, NO_RUN

_HEIGHT = 180
_LEFT, _RIGHT = 36, 18
_MOST_CHANGES = 6


class _Step(NamedTuple):
    n: int
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"At {self.n:,} items: {number(self.value)} ({number(self.low)} to {number(self.high)})."


def history(evidence: Evidence, width: int) -> Canvas:
    steps = _steps(evidence)
    sample, name = evidence.sample, sentence(evidence.name)
    looks = [look["items"] for look in sample.looks] if evidence.parts.verdict.applies else []
    planned = f"Planned looks: {listed(f'{items:,}' for items in looks)} items." if looks else ""
    said = " ".join(map(str, dict.fromkeys([steps[0], steps[len(steps) // 2], steps[-1]])))
    canvas = Canvas(width, f"{name} as answers accumulate, with its 95% interval. {said} {planned}")
    keys = [("chart-trace", "Machine–human"), ("chart-threshold", f"Threshold, {sample.threshold:g}")]
    canvas.legend([*keys, ("chart-look", "Planned look")] if looks else keys)

    top = canvas.bottom + 6
    x = Scale.covering([0, max(sample.size, 10)], _LEFT, width - _RIGHT, tick_room=max(56, width // 10))
    ends = [end for step in steps for end in (step.low, step.high)]
    y = Scale.covering([*ends, sample.threshold, 1], top + _HEIGHT, top, tick_room=28)
    canvas.axes(x, y, "Items compared")
    edge = [*((step.n, step.high) for step in steps), *((step.n, step.low) for step in reversed(steps))]
    canvas.add("polygon", "chart-band", points=_points(edge, x, y))
    canvas.line("chart-threshold", x.start, y(sample.threshold), x.end, y(sample.threshold))
    for items in looks:
        canvas.line("chart-look", x(items), y.start, x(items), y.end)
    canvas.add("polyline", "chart-trace", points=_points((step[:2] for step in steps), x, y))
    last = steps[-1]
    canvas.line("chart-interval chart-of-dot", x(last.n), y(last.low), x(last.n), y(last.high))
    canvas.mark("dot", x(last.n), y(last.value))
    canvas.note(f"{name}. The band is its 95% interval. {planned}")
    return canvas


def _steps(evidence: Evidence) -> Sequence[_Step]:
    points = evidence.history.points
    steps = [_Step(point.n, *point.numbers) for point in points if point.numbers]
    if steps:
        return steps
    if evidence.run is None:
        raise NothingToDraw(NO_RUN)
    raise NothingToDraw(points[-1].reason if points else NO_LABELLED_ANSWERS)


def trend(found: Trend, width: int) -> Canvas:
    points = [(point, numbers) for point in found.points if (numbers := point.estimate.numbers)]
    if not points:
        raise NothingToDraw(found.text)
    name = figure_name(found.coefficient)
    said = " ".join(f"{point.sample}: {with_interval(point.estimate)}." for point, _ in points[-12:])
    canvas = Canvas(width, f"{name} by sample, with 95% intervals. {said} {found.text}")
    changed = [point for point, _ in points if point.changes]
    keys = [("diamond", "Baseline"), ("dot", "Wave"), *[("chart-look", "Something changed")] * bool(changed)]
    canvas.legend([*keys, ("chart-alarm", "Alarm")] if found.alarm else keys)
    top = canvas.bottom + 6
    x = Scale(-0.5, len(points) - 0.5, 1, _LEFT, width - _RIGHT)
    y = Scale.covering(
        [1, *(end for _, numbers in points for end in numbers)], top + _HEIGHT, top, tick_room=28
    )
    canvas.axes(x, y, "Samples, in order", number_x=False)
    room = min(max(text_width(point.sample) for point, _ in points), 90) + 8
    every = int(room // (x(1) - x(0))) + 1
    starts = [place for place, (point, _) in enumerate(points) if point.role == "baseline"]
    for start, end in pairwise([*starts, len(points)]):
        level = y(points[start][1][0])
        canvas.line("chart-threshold", x(start), level, x(end - 0.5), level)
    for place, (point, (value, low, high)) in enumerate(points):
        if point.changes:
            canvas.line("chart-look", x(place - 0.5), y.start, x(place - 0.5), y.end)
        shape: Shape = "diamond" if point.role == "baseline" else "dot"
        kind = f"chart-interval chart-of-{shape}" + ("" if point.finished else " chart-unfinished")
        alarmed = found.alarm and point.sample == found.alarm.sample
        canvas.line("chart-alarm" if alarmed else kind, x(place), y(low), x(place), y(high))
        if alarmed:
            canvas.add("circle", "chart-alarm", cx=x(place), cy=y(value), r=4)
        else:
            canvas.mark(shape, x(place), y(value))
        if place % every == 0:
            canvas.label(one_line(point.sample), x(place), y.start + 12, room - 8, "middle")
    canvas.note(f"{name}, with 95% intervals." + " The dashed line is the baseline's level." * bool(starts))
    if not all(point.finished for point, _ in points):
        canvas.note("A pale interval is still being coded.")
    for point in changed[-_MOST_CHANGES:]:
        canvas.note(one_line(f"Before {point.sample}: {'; '.join(point.changes)}.", 200))
    return canvas


def _points(pairs: Iterable[tuple[float, float]], x: Scale, y: Scale) -> str:
    return " ".join(f"{x(across):.1f},{y(up):.1f}" for across, up in pairs)
