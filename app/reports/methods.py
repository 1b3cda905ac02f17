"""The methods paragraph, in which every claim is read from the record."""

from collections.abc import Iterator

from app.reports.evidence import Evidence
from app.validation.wording import (
    OUTCOMES,
    bounds,
    listed,
    number,
    one_line,
    quote,
    sentence,
    share,
    subset,
    with_interval,
)
from blindpair import __version__
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.reports import Caveat
from blindpair.schemas.validation import Decision
from blindpair.schemas.verdicts import Outcome
from blindpair.wording import counted


def methods(evidence: Evidence) -> str:
    sentences = [
        _subject(evidence),
        *_rounds(evidence),
        *_coding(evidence),
        *_result(evidence),
        *_unusable(evidence),
        *_verdict(evidence),
        *_computation(evidence),
        *(caveat.text for caveat in caveats(evidence)),
    ]
    return one_line(" ".join(sentences))


def caveats(evidence: Evidence) -> list[Caveat]:
    """The notices that limit the study, with those that make it stale as one."""
    agreement = evidence.agreement
    limits = (each for each in agreement.notices if each.effect in ("unblinded", "qualifies"))
    # With no answers there are no figures to be small, or to lack a benchmark.
    moot = () if agreement.n.coded else ("small", "no_benchmark")
    found = [Caveat(id=notice.kind, text=notice.text) for notice in limits if notice.kind not in moot]
    if agreement.stale:
        subject = "The sample's own validation" if evidence.is_other_run else "The validation"
        found.append(Caveat(id="stale", text=" ".join([f"{subject} is stale.", *agreement.stale])))
    return found


def design(evidence: Evidence) -> str:
    """The sample, as a noun phrase."""
    sample = evidence.sample
    size, where = counted(sample.size, "item"), subset(sample.where)
    if evidence.is_census:
        return f"a census of {size}{where}"
    if sample.imported:
        if evidence.scoring.not_representative:
            return f"{size}, which are not a random sample"
        if evidence.is_stratified:
            return f"a sample of {size}, weighted by the strata that were stated at its import"
        return f"{sample.size:,} of the {sample.population:,} items, treated as a simple random sample"
    drawn = f"random sample of {sample.size:,} of the {sample.population:,} items{where}"
    if not evidence.is_stratified:
        return f"a simple {drawn}"
    return (
        f"a stratified {drawn}, with strata from {listed(_strata(evidence))} and results weighted back to "
        "the population"
    )


def _strata(evidence: Evidence) -> Iterator[str]:
    sample = evidence.sample
    if sample.run and sample.method == "stratified":
        own = evidence.run and not evidence.is_other_run
        labels = "the machine's labels" if own else f"the labels of the run {quote(sample.run)}"
        yield labels if evidence.is_own_question else f"{labels} for the question {quote(sample.question)}"
    if sample.stratify_by:
        yield f"the column {quote(sample.stratify_by)}"


def _subject(evidence: Evidence) -> str:
    question, run = evidence.scoring.question, evidence.run
    asked = f"the question {quote(question.prompt or question.id)}"
    asked += f", answered with {evidence.kind.describe()} (codeframe version {evidence.scoring.version})"
    if run is None:
        return f"This study of human coding, with no machine labels, concerns {asked}."
    source = "; ".join(filter(None, [one_line(run.provider or "", 100), evidence.when(run)]))
    return f"Items were coded by the model {one_line(run.model, 200)} ({source}) for {asked}."


def _rounds(evidence: Evidence) -> Iterator[str]:
    if rounds := evidence.rounds:
        results = "; ".join(
            f"{quote(each.sample)} reached {with_interval(each.reliability)} against a target of "
            f"{each.target:g}"
            if each.reliability.value is not None
            else f"{quote(each.sample)} gave no figure"
            for each in rounds
        )
        yield f"Before it came {counted(len(rounds), 'round')} of coding with no machine: {results}."


def _coding(evidence: Evidence) -> Iterator[str]:
    n, blind = evidence.agreement.n, evidence.agreement.blindness.verified
    if not n.coded:
        yield f"The study uses {design(evidence)}. It has no human answers, and so no agreement figures."
        return
    count = len(evidence.agreement.coders)
    coders = counted(count, "human coder")
    if evidence.run:
        manner = ", working blind to them," if blind else ""
        yield f"The labels were checked against {coders}{manner} on {design(evidence)}."
    else:
        manner = ", working blind to each other's answers," if blind and count > 1 else ""
        yield f"Answers came from {coders}{manner} on {design(evidence)}."
    yield from evidence.told("seen_items")
    if n.planned < evidence.sample.size:
        yield f"This question was asked of {n.planned:,} of them."
    coded = "Every such item" if n.planned < evidence.sample.size else "Every sampled item"
    if n.coded < n.planned:
        coded = f"Of the sampled items, {n.coded:,}"
    verb = "was" if n.coded in (1, n.planned) else "were"
    if n.double_coded:
        doubled = "each" if n.double_coded == n.coded else f"{n.double_coded:,}"
        yield f"{coded} {verb} coded, {doubled} by at least two coders."
    elif n.coded < n.planned:
        yield f"{coded} {verb} coded."


def _result(evidence: Evidence) -> Iterator[str]:
    agreement, headline, main = evidence.agreement, evidence.headline, evidence.main
    if not agreement.n.coded:
        return
    between = "Machine–human agreement" if evidence.run else "Agreement between coders"
    if main.mean_absolute_error:
        beside = f"mean absolute error {number(main.mean_absolute_error.value)}"
    else:
        beside = f"raw agreement {share(main.raw_agreement.value)}"
        beside += " on the whole set of codes" if evidence.kind.several else ""
    if not headline.n:
        cause = "no item has both a label and an answer" if evidence.run else "no item has two answers"
        yield f"{between} cannot be measured, because {cause}."
    elif headline.value is None:
        yield f"{between} is undefined as {evidence.name} ({beside}; n = {headline.n:,}). {headline.reason}"
    else:
        yield f"{between} was {_figure(evidence.name, headline, beside)}."
    if main.bias and main.bias.value is not None:
        yield (
            f"The machine's bias, its score minus the coders', was {number(main.bias.value)} (95% CI "
            f"{bounds(main.bias)})."
        )
    if evidence.run and evidence.benchmark.value is not None:
        text = f"The human–human benchmark was {_figure(evidence.symbol, evidence.benchmark)}"
        if (gap := agreement.gap).value is not None:
            text += f", and the machine's gap to it {number(gap.value)} (95% CI {bounds(gap)})"
        yield f"{text}."


def _figure(name: str, estimate: Estimate, *beside: str) -> str:
    details = "; ".join([f"95% CI {bounds(estimate)}", *beside, f"n = {estimate.n:,}"])
    return f"{name} = {number(estimate.value)} ({details})"


def _unusable(evidence: Evidence) -> Iterator[str]:
    agreement, left_out = evidence.agreement, []
    if not agreement.n.coded:
        return
    if agreement.invalid_labels:
        valid = agreement.valid_labels
        alone = (
            f"; on valid labels alone, {evidence.symbol} = {with_interval(valid)}"
            if valid and valid.numbers
            else ""
        )
        yield (
            f"Invalid labels ({agreement.invalid_labels:,} in the sample) were "
            f"{invalid_treatment(evidence)}{alone}."
        )
    too_hard, not_answers = evidence.unanswerable
    if too_hard:
        left_out.append(
            f"{counted(too_hard, 'item')} that no coder could code "
            f"({share(agreement.uncodable_share)} by weight)"
        )
    if not_answers:
        left_out.append(
            f"{counted(not_answers, 'item')} that coders found not to be an answer "
            f"({share(agreement.not_an_answer_share)} by weight)"
        )
    if evidence.run and agreement.unlabelled_items:
        left_out.append(f"{counted(agreement.unlabelled_items, 'sampled item')} without a label")
    if left_out:
        yield f"The figures exclude {listed(left_out)}."
    if evidence.sample.unlabelled:
        outside = counted(evidence.sample.unlabelled, "item")
        yield f"The population excludes {outside} that had no label at the draw."


def invalid_treatment(evidence: Evidence) -> str:
    ordered = evidence.kind.scale in ("ordinal", "interval")
    return "scored as random labels" if ordered else "scored as disagreements"


def _verdict(evidence: Evidence) -> Iterator[str]:
    answer = evidence.agreement.answer
    if not evidence.agreement.n.coded or answer.outcome is None:
        return
    if answer.goal == "reliability":
        yield f"Against the target of {answer.bar:g}, set at the draw, the round {_is(answer.outcome)}."
        return
    if answer.goal == "drift":
        yield f"The sample was drawn to check for a fall in agreement. {answer.title}. {answer.text}"
    else:
        yield from _criteria(evidence)
    yield answer.covers


def _criteria(evidence: Evidence) -> Iterator[str]:
    """The verdict that the sample was designed for leads. The other is given so that none is hidden."""
    verdict, sample = evidence.agreement.verdict, evidence.sample
    margin = f"no more than {verdict.margin:g} below the benchmark"
    first = f"against the threshold of {verdict.threshold:g} the verdict {_outcome(verdict)}"
    second = f"for human level ({margin}) the verdict {_outcome(verdict.human_level)}"
    if sample.goal == "human_level":
        first, second = second, first
    tries = evidence.view.whole.samples_of(evidence.scoring.question.id)
    if any(each.run and each.pk < sample.pk for each in tries):
        yield f"This was not the question's first sample, and its criteria were set at its own draw: {first}."
    else:
        yield f"The pass criteria were fixed before coding: {first}."
    if evidence.benchmark.n or sample.goal == "human_level":
        yield f"{sentence(second)}, though the sample was not designed for that."


def _is(outcome: Outcome) -> str:
    return "is pending" if outcome == "pending" else f"was {OUTCOMES[outcome]}"


def _outcome(decision: Decision) -> str:
    final = decision.outcome in ("pass", "fail")
    when = f", at the planned look at {counted(decision.looks[-1].items, 'item')}" if final else ""
    return _is(decision.outcome) + when


def _computation(evidence: Evidence) -> Iterator[str]:
    if evidence.headline.value is None:
        return
    column = evidence.scoring.cluster if evidence.scoring.clusters else None
    units = f"allow for clusters by {quote(column)}" if column else "take items to be independent"
    say = (
        ""
        if evidence.sample.imported or len(evidence.agreement.coders) < 2
        else ", with the coders weighted towards an equal say"
    )
    yield (
        f"Figures were computed by Blindpair {__version__}{say}. Its intervals are beta intervals "
        "on effective "
        f"counts, from the linearised variance, and {units}."
    )
