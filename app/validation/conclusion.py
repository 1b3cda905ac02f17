"""The one answer: the outcome that a sample was drawn for, with the one figure to quote beside it."""

from typing import NamedTuple

from app.samples.population import covered
from app.samples.scoring import Scoring
from app.validation.pilot import judge_round
from app.validation.subject import labelling_run
from app.validation.trend import is_mostly_coded, series
from app.validation.view import SampleView
from app.validation.wording import number, quote, subset, with_level
from blindpair.sampling.verdict import after_stop
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.validation import Conclusion, Decision, Goal, Verdict
from blindpair.schemas.verdicts import Outcome
from blindpair.stats.headline import Headline
from blindpair.wording import counted

_TITLES: dict[Goal, dict[Outcome, str]] = {
    "threshold": {
        "pass": "Pass: agreement is above {bar:g}",
        "fail": "Fail: agreement is below {bar:g}",
        "inconclusive": "Inconclusive: agreement above {bar:g} is not shown",
        "pending": "No verdict yet",
    },
    "human_level": {
        "pass": "Pass: the machine is at human level",
        "fail": "Fail: the machine is below human level",
        "inconclusive": "Inconclusive: human level is not shown",
        "pending": "No verdict yet",
    },
    "reliability": {
        "pass": "The coders reach the target of {bar:g}",
        "fail": "The coders are below the target of {bar:g}",
        "inconclusive": "The coders could be on either side of {bar:g}",
        "pending": "The round is still being coded",
    },
    "drift": {
        "pass": "No sign of a fall in agreement",
        "fail": "Alarm: agreement has fallen",
        "inconclusive": "This wave cannot be judged",
        "pending": "The wave is still being coded",
    },
}


class _Result(NamedTuple):
    goal: Goal
    outcome: Outcome | None
    text: str
    estimate: Estimate
    bar: float | None = None
    stopped_early: bool = False
    next_look: int | None = None


def conclusion(
    view: SampleView, scoring: Scoring, headline: Headline, verdict: Verdict, *, stale: bool, blind: bool
) -> Conclusion:
    result = _result(view, scoring, headline, verdict)
    stale = stale or is_contradicted(result)
    title = _TITLES[result.goal][result.outcome].format(bar=result.bar) if result.outcome else "Figures only"
    if view.sample.withdrawn_at:
        title = "Withdrawn"
    elif result.outcome == "pass" and (doubts := ["stale"] * stale + ["unblinded"] * (not blind)):
        title += f" (but {' and '.join(doubts)})"
    return Conclusion(
        **result._asdict(),
        title=title,
        coefficient=verdict.coefficient,
        stale=stale,
        unblinded=not blind,
        covers=_covers(view, scoring, judged=verdict.applies),
    )


def is_contradicted(answer: _Result | Conclusion) -> bool:
    """Whether answers given since a pass have brought its figure below the bar."""
    value, bar = answer.estimate.value, answer.bar
    return answer.outcome == "pass" and value is not None and bar is not None and value < bar


def _result(view: SampleView, scoring: Scoring, headline: Headline, verdict: Verdict) -> _Result:
    sample = view.sample
    if not sample.run and not sample.imported and not labelling_run(scoring):
        return _Result("reliability", *judge_round(view, headline), headline.main(), sample.threshold)
    if not verdict.applies:
        return _Result("none", None, verdict.reason, headline.main())
    if sample.goal == "drift":
        return _Result("drift", *_drift(view, scoring), headline.main())
    return _judged(view, headline, verdict)


def _judged(view: SampleView, headline: Headline, verdict: Verdict) -> _Result:
    """A sample that is left short because an early look decided it tends to overstate its case."""
    goal, short = view.sample.goal, set(view.unfinished)
    if goal == "human_level":
        decision, bar, figure = verdict.human_level, -verdict.margin, headline.gap()
    else:
        decision, bar, figure = verdict, verdict.threshold, headline.machine_human()
        short = {item for item in short if not view.record.reached[item]}
    stopped = decision.outcome in ("pass", "fail") and any(item >= decision.looks[-1].items for item in short)
    quoted = after_stop(figure, decision.looks[-1]) if stopped else figure
    said = f"{_in_words(headline, goal, quoted)} " if quoted.numbers else ""
    return _Result(
        goal, decision.outcome, said + _standing(decision), quoted, bar, stopped, decision.next_look
    )


def _in_words(headline: Headline, goal: Goal, figure: Estimate) -> str:
    if goal != "human_level":
        return (
            f"The machine agrees with the coders at {with_level(figure)}, where 1 is full agreement and "
            "0 is chance."
        )
    machine, humans = number(headline.machine_human().value), number(headline.human_human().value)
    return (
        f"The machine agrees with the coders at {machine}, and they agree with each other at {humans}. "
        f"On like items, the gap is {with_level(figure)}."
    )


def _standing(decision: Decision) -> str:
    """The look's reason without its own interval, which is at another level than the one quoted."""
    if not decision.looks:
        return decision.reason
    look = decision.looks[-1]
    at, what_next = (
        f"the planned look at {counted(look.items, 'item')}",
        decision.reason.removeprefix(look.reason),
    )
    if look.is_final:
        return f"The verdict came at {at}, and is final."
    if look.low is not None and look.high is not None and look.low <= look.bar <= look.high:
        return f"At {at}, it could still have been on either side of {number(look.bar)}.{what_next}"
    _, but, obstacle = look.reason.partition(", but ")
    return f"At {at}, it was above {number(look.bar)}{but}{obstacle}{what_next}" if but else decision.reason


def _drift(view: SampleView, scoring: Scoring) -> tuple[Outcome, str]:
    found, sample = series(view.whole, scoring.question.id), view.sample
    point = next((each for each in found.points if each.sample == sample.id), None)
    if point is None:
        return "inconclusive", "A withdrawn sample is no part of the trend."
    if not point.finished:
        return "pending", "A wave is judged once each of its items has been coded, or it is closed."
    if alarm := found.alarms[sample.id]:
        return "fail", alarm.reason
    if not any(each.role == "baseline" for each in found.points[: found.points.index(point)]):
        return (
            "inconclusive",
            "There is no earlier baseline to compare it with. Validate a full sample first.",
        )
    if point.evidence is None:
        return "inconclusive", f"Its agreement is undefined. {point.estimate.reason or ''}".strip()
    if not is_mostly_coded(scoring):
        return "inconclusive", "Most of its items were not coded, which could hide a fall."
    return (
        "pass",
        "The waves since the baseline, this one included, show no more of a fall than chance explains.",
    )


def _covers(view: SampleView, scoring: Scoring, *, judged: bool) -> str:
    sample, question = view.sample, scoring.question.id
    if scoring.not_representative:
        return f"The figures are about the sample's own {counted(sample.size, 'item')}, and no others."
    if not judged:
        return (
            f"The figures are about the {counted(sample.population, 'item')}{subset(sample.where)} that it "
            "was made from."
        )
    items = (
        sample.population
        if question == sample.question
        else len(covered(view.tx, view.project, sample, question))
    )
    return (
        f"The result covers the labels that the run {quote(sample.run or '')} had at the draw for "
        f"{counted(items, 'item')}{subset(sample.where)}, and no others."
    )
