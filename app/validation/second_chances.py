"""Ways in which a verdict could have been sought more than once: other samples, gates and exclusions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from app.audit import service as audit
from app.models import Sample
from app.samples.scoring import Scoring
from app.validation.subject import main_figure
from app.validation.trend import series
from app.validation.verdicts import verdict
from app.validation.view import SampleView
from app.validation.wording import OUTCOMES, listed, one_line, quote, with_interval
from blindpair.errors import Conflict
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.notices import Notice
from blindpair.schemas.validation import BeforeExclusion, Verdict
from blindpair.wording import counted


def before_exclusions(view: SampleView, scoring: Scoring) -> list[BeforeExclusion]:
    found = []
    reviews = audit.entries(view.tx, view.project, "opened_for_review") if view.exclusions else []
    for coder_pk, entry in view.exclusions:
        then = view.before(entry)
        scoring_then, coder = replace(scoring, record=then.record), view.record.members[coder_pk].id
        current = then.record.current
        found.append(
            BeforeExclusion(
                coder=coder,
                reason=_as_named_in(view, entry.detail["reason"]),
                at=entry.at,
                answers=(current.answer(scoring.question.id) & (current.coder_pk == coder_pk)).sum(),
                reviewed=sum(
                    each.detail["items"]
                    for each in reviews
                    if each.pk < entry.pk and each.detail["sample"] == view.sample.id
                ),
                estimate=main_figure(scoring_then),
                verdict=verdict(then, scoring_then),
            )
        )
    return found


def _as_named_in(view: SampleView, text: str) -> str:
    """A lead's own words may name coders whom this view knows only by pseudonyms."""
    members = view.record.members
    names = {
        real.casefold(): members[pk].id for real, pk in view.member_pks.items() if members[pk].id != real
    }
    if not names:
        return text
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?i)(?<!\w)({any_name})(?!\w)", lambda found: names.get(found[0].casefold(), "…"), text)


def exclusion_notice(before: BeforeExclusion) -> Notice:
    verdicts = f", and {_verdicts(before.verdict)}" if before.verdict.applies else ""
    anew = ", and the sample was judged anew" if before.verdict.applies else ""
    seen = f" By then a project lead had seen {counted(before.reviewed, 'item')} of the sample in review."
    return Notice(
        kind="coder_excluded",
        coder=before.coder,
        text=f"{before.coder} was excluded on {before.at:%Y-%m-%d} (reason: "
        f"“{one_line(before.reason, 300)}”). "
        f"Their {counted(before.answers, 'answer')} no longer count{anew}. Before that, agreement was "
        f"{_figure(before.estimate)}{verdicts}.{seen if before.reviewed else ''}",
    )


def _figure(estimate: Estimate) -> str:
    return "undefined" if estimate.value is None else with_interval(estimate)


def _verdicts(given: Verdict) -> str:
    text = f"the verdict at the threshold of {given.threshold:g} was {OUTCOMES[given.outcome]}"
    human_level = given.human_level
    return (
        f"{text} (human level: {OUTCOMES[human_level.outcome]})"
        if human_level.outcome in ("pass", "fail")
        else text
    )


def other_samples(view: SampleView, question: str) -> Iterator[Notice]:
    """Every earlier try at the question, and later ones of the same run. Pilots are reported as rounds."""
    own = view.sample
    others = [each for each in view.whole.samples_of(question) if each is not own and each.run]
    earlier = [each for each in others if each.pk < own.pk]
    later = [each for each in others if each.pk > own.pk and each.run == own.run]
    for samples, subject, when in ((earlier, "The question", "earlier"), (later, "The same run", "later")):
        if samples and own.run:
            tries = "; ".join(_tries(view, samples, question))
            text = f"{subject} has {counted(len(samples), 'other sample')}, drawn {when}: {tries}."
            yield Notice(kind="other_samples", text=text)
    gates = (each for each in view.log if each.action == "gate_used" and each.detail["question"] == question)
    uses = [each for each in gates if each.pk < view.drawn.pk or each.detail["sample"] == own.id]
    if uses:
        samples_used = listed(map(quote, dict.fromkeys(entry.detail["sample"] for entry in uses)))
        yield Notice(
            kind="gate_used",
            text=f"The answers of {samples_used} were used {counted(len(uses), 'time')} to gate a "
            "change of run, "
            "which plays no part in any verdict.",
        )


def _tries(view: SampleView, samples: list[Sample], question: str) -> Iterator[str]:
    """A wave seeks no verdict, so a year of them takes one clause, with any alarm that they have raised.

    A withdrawn one has left the trend and taken its alarm along, so it gets a clause with its figure.
    """
    waves = [each for each in samples if each.goal == "drift" and not each.withdrawn_at]
    yield from (_try(view, each, question) for each in samples if each not in waves)
    if waves:
        alarms = (series(view.whole, question).alarms.get(each.id) for each in waves)
        raised = listed(dict.fromkeys(quote(alarm.sample) for alarm in alarms if alarm))
        names = listed((quote(each.id) for each in waves), 4)
        yield f"{names}, drawn to check for a fall, with {f'an alarm at {raised}' if raised else 'no alarm'}"


def _try(view: SampleView, sample: Sample, question: str) -> str:
    name = f"{quote(sample.id)} of the run {quote(sample.run or '')}"
    name += ", since withdrawn" if sample.withdrawn_at else ""
    if sample.imported:
        return f"{name}, imported, with figures only"
    other = view.whole.view(sample)
    try:
        scoring = other.scoring(question)
    except Conflict:
        return f"{name}, whose codes cannot be compared with the run's"
    if sample.goal == "drift":
        return f"{name}, drawn to check for a fall, where agreement was {_figure(main_figure(scoring))}"
    given = verdict(other, scoring)
    if not given.applies:
        return f"{name}, with a threshold of {sample.threshold:g} and figures only"
    overturned = [each.verdict for each in before_exclusions(other, scoring) if each.verdict.looks]
    earlier = "".join(f", and {OUTCOMES[each.outcome]} before a coder was excluded" for each in overturned)
    return f"{name}, where {_verdicts(given)}{earlier}"
