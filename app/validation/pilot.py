"""A pilot round: how far the coders agree with each other, on which codes, and against earlier rounds."""

from collections import Counter
from collections.abc import Iterator

from app.models import Sample
from app.samples.scoring import Scoring
from app.validation.diagnosis import code_labels
from app.validation.staleness import briefing_revisions
from app.validation.subject import scored
from app.validation.view import SampleView
from app.validation.wording import with_level
from blindpair.sampling.frame import codes_in
from blindpair.sampling.looks import ALPHA, Look
from blindpair.sampling.verdict import judge_reliability
from blindpair.schemas.ongoing import ConfusedPair, Pilot, PilotCode, Round
from blindpair.schemas.verdicts import Outcome
from blindpair.stats.conflation import confused_by_humans
from blindpair.stats.headline import Headline
from blindpair.wording import counted

_MOST_PAIRS = 20
_FINDINGS = {
    "pass": "wholly above the target of {target:g}. The codeframe is ready for a machine.",
    "fail": "wholly below the target of {target:g}. Mend the codes that are confused, and go again.",
    "inconclusive": "which could be on either side of the target of {target:g}. Top up, or go again.",
}


def pilot(view: SampleView, scoring: Scoring) -> Pilot:
    headline, labels = Headline(scoring.study), code_labels(scoring.question)
    reliability, uses = headline.human_human(), _uses(scoring)
    outcome, text = judge_round(view, headline)
    codes = [
        PilotCode(
            code=code.id,
            label=labels[code.id],
            definition=code.definition,
            uses=uses[code.id],
            agreement=figure,
        )
        for code, figure in zip(scoring.question.codes, headline.reliability_by_code(), strict=True)
    ]
    return Pilot(
        **dict(scored(scoring)),
        coefficient=headline.coefficient,
        target=view.sample.threshold,
        reliability=reliability,
        outcome=outcome,
        text=text,
        codes=sorted(codes, key=lambda each: (each.agreement.high is None, each.agreement.high)),
        pairs=[
            ConfusedPair(
                codes=pair.codes,
                labels=[labels[code] for code in pair.codes],
                items=pair.items,
                share=pair.share,
            )
            for pair in confused_by_humans(headline.sample)[:_MOST_PAIRS]
        ],
        rounds=list(rounds(view, scoring.question.id)),
    )


def _uses(scoring: Scoring) -> Counter[str]:
    """How many double-coded items have each code."""
    study = scoring.study
    doubled = study.answers.where(study.counts[study.answers.item] > 1)
    return Counter(
        code for _, code in {(item, code) for item, _, value in doubled for code in codes_in(value)}
    )


def judge_round(view: SampleView, headline: Headline) -> tuple[Outcome, str]:
    """A round is judged only when no answer is due, so watching it cannot inflate a pass."""
    figure, target = headline.human_human(), view.sample.threshold
    found = f"The coders agree with each other at {with_level(figure)} on {counted(figure.n, 'item')}"
    if due := len(view.record.due):
        so_far = f"{found} so far. " if figure.numbers else ""
        return (
            "pending",
            f"{so_far}The round is judged when it is coded or closed: {counted(due, 'answer')} to go.",
        )
    if figure.numbers is None:
        return "inconclusive", f"Agreement between the coders is undefined. {figure.reason}"
    look = Look(items=view.sample.size, level=ALPHA, can_pass=True, last=True)
    outcome = judge_reliability(headline.study, look, target).outcome
    return outcome, f"{found}, {_FINDINGS[outcome].format(target=target)}"


def rounds(view: SampleView, question: str) -> Iterator[Round]:
    """The samples of a question that have no run, up to the one in view."""
    before: Sample | None = None
    for sample in view.whole.samples_of(question):
        if sample.run or sample.pk > view.sample.pk:
            continue
        each = view.whole.view(sample)
        scoring = each.scoring(question)
        headline = Headline(scoring.study)
        by_code = zip(scoring.study.codes, headline.reliability_by_code(), strict=True)
        reliability = headline.human_human()
        yield Round(
            sample=sample.id,
            codeframe_version=sample.codeframe_version,
            reliability=reliability,
            target=sample.threshold,
            outcome=judge_round(each, headline)[0],
            codes={code: figure.value for code, figure in by_code},
            changes=list(briefing_revisions(view.whole, question, before, sample)) if before else [],
        )
        before = sample
