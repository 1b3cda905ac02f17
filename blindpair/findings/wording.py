"""What a finding says, in sentences that need no statistics, and how it was reached."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from blindpair.findings.corpus import FEWEST_ANSWERS, FEWEST_ITEMS, MOST_LEFT_OUT, Corpus, given
from blindpair.findings.glm import NoSolution
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.findings import Conclusion, Corrected, show
from blindpair.wording import counted, quoted

FEWEST_CLUSTERS = 2.5
LEAST_FILLED_IN = 0.3

NO_LABELS = "There are no machine labels here."
TOO_SMALL = f"There are fewer than {FEWEST_ITEMS} items here, so a figure could give their labels away."
BESIDE_SMALL = (
    "With this figure, the total would give away the labels of a few other items that are still to be coded. "
    "It will show once they are, or their sample is closed."
)
MOSTLY_VOID = "Coders found most of these items to be no answer at all, so the rest are too few for a figure."
FEW_CLUSTERS = (
    "These items come from too few clusters to say anything about others like them. "
    "Ask about just these items instead."
)
FEW_VALUES = (
    "This term rests on a few items with unusual values, and too few of them have a human answer. "
    "Code more, or check the column for stray values."
)


def unsolved(problem: NoSolution, names: list[str]) -> str:
    terms = [names[at] for at in problem.terms if at] or names[:1]
    if not problem.collinear:
        return separated(terms)
    if len(terms) == 1:
        return f"{quoted(terms)} does not vary among these items (collinearity). Leave it out."
    return f"The terms {quoted(terms)} carry the same information (collinearity). Leave one of them out."


def separated(terms: list[str]) -> str:
    return (
        f"{quoted(terms)} settles the outcome, or nearly (separation), so the log odds have no usable value. "
        "Use a linear model, or leave it out."
    )


def omitted(items: int) -> str:
    return (
        f"Both results leave out {counted(items, 'item')} with a missing value, a weight of 0, or a category "
        "that has too few answers."
    )


def why_uncorrected(answers: int, left_out: float) -> str | None:
    if not answers:
        return "No item here has a human answer yet."
    if answers < FEWEST_ANSWERS:
        return (
            f"Only {counted(answers, 'item')} here had a human answer, and a correction needs "
            f"{FEWEST_ANSWERS}. Code more, or draw a sample that is stratified by this column."
        )
    if left_out > MOST_LEFT_OUT:
        return f"{left_out:.0%} of the items here are in strata with no human answer yet. Code more."
    return None


def _claim(estimate: Estimate, points: bool) -> str:
    """Such as "8.2 points higher (95% interval 4.0 to 12.4)", or "… 1.0 lower to 17.4 higher)"."""
    value, low, high = estimate.value or 0.0, estimate.low, estimate.high
    size = f"{_size(abs(value), points)}{' points' if points else ''} {'lower' if value < 0 else 'higher'}"
    if low is None or high is None or low == high:
        return size
    if low < 0 < high:
        return f"{size} (95% interval {_size(-low, points)} lower to {_size(high, points)} higher)"
    near, far = sorted([abs(low), abs(high)])
    return f"{size} (95% interval {_size(near, points)} to {_size(far, points)})"


def _size(value: float, points: bool) -> str:
    if not points:
        return show(value)
    return f"{100 * value:.1f}" if value >= 0.001 else f"{100 * value:.2g}"


def judge(naive: Estimate, corrected: Corrected, subject: str, *, points: bool) -> dict[str, Any]:
    """The fields of an `Effect`. `subject` ends with its verb: "With each month, the share of X is"."""
    conclusion = _conclusion(naive, corrected)
    if conclusion == "unknown":
        return _effect(naive, corrected, conclusion, f"{subject} not known. {corrected.reason}")
    found = _claim(corrected, points)
    if not _direction(corrected):
        found = f"not clearly different: the best guess is {found}"
    alone = _claim(naive.model_copy(update={"low": None}), points)
    sequel = {
        "holds": "The labels alone agree." if naive.value is not None else "",
        "absent": "",
        "resized": f"The labels alone get the direction right but not the size, and say {alone}.",
        "uncertain": f"The labels alone say {alone}, and the human answers are too few to confirm it.",
        "revealed": "The labels alone miss this, so the correction changes the conclusion.",
        "overturned": f"The labels alone say {alone}, so the correction changes the conclusion.",
    }[conclusion]
    return _effect(naive, corrected, conclusion, f"{subject} {found}. {sequel}".strip())


def _effect(naive: Estimate, corrected: Corrected, conclusion: Conclusion, sentence: str) -> dict[str, Any]:
    return {"naive": naive, "corrected": corrected, "conclusion": conclusion, "sentence": sentence}


def _direction(estimate: Estimate) -> int:
    """1 or −1 if the whole interval is on that side of zero."""
    if estimate.low is None or estimate.high is None:
        return 0
    return (estimate.low > 0) - (estimate.high < 0)


def _conclusion(naive: Estimate, corrected: Estimate) -> Conclusion:
    if corrected.low is None or corrected.high is None:
        return "unknown"
    before, after = _direction(naive), _direction(corrected)
    if naive.value is None or before == after == 0:
        return "holds" if after else "absent"
    compatible = corrected.low <= naive.value <= corrected.high
    if before == after:
        return "holds" if compatible else "resized"
    if before == 0:
        return "revealed"
    return "uncertain" if compatible else "overturned"


def common_fields(corpus: Corpus, estimated: str, *notes: str) -> dict[str, Any]:
    """The fields of a `Finding`. `estimated` is the subject of its methods sentence."""
    return {
        "target": corpus.target,
        "population": corpus.size,
        "coded": len(corpus.answered),
        "left_out_share": round(float(corpus.unreached.mean()), 12),
        "signals": _signals(corpus),
        "method": _method(corpus, estimated),
        "notes": [*_who_counts(corpus), *notes],
    }


def _who_counts(corpus: Corpus) -> Iterator[str]:
    if unreached := float(corpus.unreached.mean()):
        yield f"No answer stands for {show(unreached, True)} of the items yet."
    if 0 < (labelled := np.count_nonzero(given(corpus.machine))) < corpus.size:
        yield (
            f"Only {labelled:,} of the {corpus.size:,} items have a label, "
            "and the uncorrected result is theirs."
        )
    if void := float(corpus.expansion @ corpus.void / corpus.size):
        yield f"About {show(void, True)} of the items are not an answer. The correction leaves them out."


def _signals(corpus: Corpus) -> list[str]:
    return list(dict.fromkeys(column.name for phase in corpus.phases for column in phase.signals))


def _method(corpus: Corpus, estimated: str) -> str:
    drawn = "a probability sample"
    if len(corpus.phases) > 1:
        drawn = f"{len(corpus.phases):,} probability samples, each with its own weights,"
    signals = _signals(corpus)
    runs = max(len(phase.labels) for phase in corpus.phases)
    sources = [
        *(["the machine's label" if runs == 1 else f"the labels of {runs} runs"] if runs else []),
        *([quoted(signals, most=20)] if signals else []),
    ]
    predicted = (
        f"each item's answer was predicted from {' and '.join(sources)} by ridge regression, "
        "leaving out its own answer, and the sample's errors were added back with inverse-probability weights"
        if sources
        else "the answers were given inverse-probability weights"
    )
    weighted = f" Items were weighted by {quoted([corpus.weights.name])}." if corpus.weights else ""
    about = "are about this corpus alone"
    if corpus.target == "process":
        about = "are about items like these, which are taken to be independent"
        if corpus.cluster:
            about = f"are about items like these, and allow for clusters of {quoted([corpus.cluster.name])}"
    return (
        f"{estimated} among {corpus.size:,} items, with human answers to {drawn} of "
        f"{len(corpus.answered):,} as the reference, by design-based estimating equations (Egami et al. "
        f"2023; Angelopoulos et al. 2023): {predicted}.{weighted} The 95% intervals {about}."
    )
