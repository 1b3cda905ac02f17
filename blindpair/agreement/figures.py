"""All the figures of one question of a sample."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blindpair.agreement import notices
from blindpair.agreement.tables import (
    FEWEST_PAIRS,
    code_figures,
    coefficients,
    estimator_for,
    method,
    most_pairs,
)
from blindpair.schemas.agreement import (
    MAX_MATRIX_CODES,
    Agreement,
    AllRaters,
    CoderSay,
    Confusion,
    ConfusionCell,
    Pair,
    SampleCode,
    SampleFigures,
    SampleLevel,
)
from blindpair.schemas.estimates import MAX_PERCENTILE_ITEMS, Options
from blindpair.schemas.notices import Notice
from blindpair.stats.arrays import sum_by
from blindpair.stats.codebook import MISSING
from blindpair.stats.coefficients import Comparison, headline_coefficient
from blindpair.stats.estimator import DECIMALS, Estimator
from blindpair.stats.headline import NO_ANSWERS, NO_BENCHMARK, NO_LABELLED_ANSWERS, NO_RUN, Headline, gap
from blindpair.stats.panel import listed_pairs
from blindpair.stats.sample import CodedSample

NO_CONFUSION = {
    "multiple": "An item can have several codes, so there is no confusion matrix. Read each code's figures.",
    "interval": "The answers are numbers, so there is no confusion matrix. Read the scatter plot.",
}
TOO_LARGE_FOR_PERCENTILE = (
    f"Percentile intervals are for samples of up to {MAX_PERCENTILE_ITEMS:,} items, "
    "so these are the default ones."
)


class _Listed(NamedTuple):
    """The pairs of raters that get figures of their own."""

    with_machine: set[int]
    among_coders: list[tuple[int, int]]


def sample_figures(coded: Headline, options: Options, *, run: str | None) -> SampleFigures:
    """`run` is the name that the machine has among the pairs."""
    study, sample = coded.study, coded.sample
    if options.interval == "percentile" and len(study.stratum) > MAX_PERCENTILE_ITEMS:
        figures = sample_figures(coded, Options(confidence=options.confidence), run=run)
        figures.notices.insert(0, Notice(kind="interval", text=TOO_LARGE_FOR_PERCENTILE))
        return figures
    machine = None if study.machine is None else run or "machine"
    estimator, headline = estimator_for(options, sample.bootstrap), headline_coefficient(study.scale)
    most = most_pairs(len(study.stratum), study.scale, options)
    answers = np.bincount(sample.humans.rater)
    busiest = set(np.argsort(-answers, kind="stable")[: most if machine else 0].tolist())
    among_coders = max(most - len(busiest), FEWEST_PAIRS)
    pairs = _Listed(busiest, listed_pairs(sample.humans, sample.coders, among_coders))
    compared = sample.machine_human.weights if machine else sample.coded_weights
    invalid = np.count_nonzero(sample.machine == sample.codebook.invalid)
    says = zip(sample.coders, answers, sample.says.round(DECIMALS), strict=True)
    figures = SampleFigures(
        **dict(_level(sample, estimator, machine, pairs)),
        method=method(options, sample.strata, equal_say=study.equal_say),
        confidence=options.confidence,
        notices=[],
        coefficient=headline,
        valid_labels=estimator.figure(sample.machine_human.valid, headline) if invalid else None,
        nets=_level(sample.netted(study.nets), estimator, machine, pairs) if study.nets else None,
        coders=[CoderSay(coder=coder, answers=count, say=say) for coder, count, say in says],
        invalid_labels=invalid,
        unlabelled_items=np.count_nonzero(sample.machine == MISSING) if machine else 0,
        uncodable_share=round(sample.share_of(sample.too_hard), DECIMALS),
        not_an_answer_share=round(sample.share_of(sample.not_an_answer), DECIMALS),
        left_out_share=round(compared.left_out, DECIMALS),
    )
    main = figures.machine_human if machine else figures.human_human
    name, corrected = (
        ("kappa", main.cohen_kappa)
        if study.scale in ("nominal", "ordinal")
        else ("alpha", main.krippendorff_alpha)
    )
    bias, error = figures.machine_human.bias, main.mean_absolute_error
    figures.notices = [
        *notices.few_items(corrected.n),
        *notices.few_clusters(compared),
        *notices.about_coders(sample, getattr(figures.human_human, headline)),
        *notices.off_centre(bias, error, "the machine", "the coders"),
        *notices.skewed_codes(main.raw_agreement, corrected, name, main.gwet_ac1),
        *notices.empty_strata(compared, [stratum.id for stratum in study.strata]),
        *notices.about_items(figures, sample.codebook),
        *notices.unlisted_pairs(len(pairs.among_coders), len(sample.coders), among_coders),
        *notices.narrow_interval(options),
    ]
    return figures


def _level(sample: CodedSample, estimator: Estimator, machine: str | None, pairs: _Listed) -> SampleLevel:
    lacking = NO_LABELLED_ANSWERS if machine else NO_RUN
    no_confusion = NO_CONFUSION.get(sample.codebook.scale)
    machine_human, human_human = sample.machine_human, sample.human_human
    codes = zip(
        sample.codebook.codes,
        code_figures(estimator, machine_human, lacking),
        estimator.prevalence(sample.prevalence, lacking=NO_ANSWERS),
        strict=True,
    )
    return SampleLevel(
        machine_human=Agreement(**coefficients(Agreement, estimator, machine_human, lacking)),
        # Among coders neither side comes first, so a bias would have no direction.
        human_human=Agreement(
            **coefficients(Agreement, estimator, human_human, NO_BENCHMARK) | {"bias": None}
        ),
        gap=gap(estimator, sample, machine_human, lacking),
        all_raters=AllRaters(**coefficients(AllRaters, estimator, sample.all_raters)),
        pairs=[
            Pair(raters=raters, **coefficients(Pair, estimator, comparison))
            for raters, comparison in _pairs(sample, machine, pairs)
        ],
        codes=[SampleCode(code=code, prevalence=share, **row) for code, row, share in codes],
        confusion=None if no_confusion else _confusion(machine_human),
        confusion_reason=no_confusion,
    )


def _pairs(
    sample: CodedSample, machine: str | None, pairs: _Listed
) -> Iterator[tuple[tuple[str, str], Comparison]]:
    if machine:
        for coder, comparison in enumerate(sample.machine_against_coders()):
            if coder in pairs.with_machine:
                yield (machine, sample.coders[coder]), comparison
    for one, other in pairs.among_coders:
        yield (sample.coders[one], sample.coders[other]), sample.coder_pair(one, other)


def _confusion(comparison: Comparison) -> Confusion:
    codebook, pairs = comparison.codebook, comparison.pairs
    invalid_column = bool((pairs.first == codebook.invalid).any())
    codes = list(codebook.codes)
    if invalid_column:
        codes.append("(invalid)")
    size = len(codes)
    keys, cell, counts = np.unique(pairs.second * size + pairs.first, return_inverse=True, return_counts=True)
    shares = sum_by(cell, comparison.weights.shares[pairs.item] * pairs.share, 0).round(DECIMALS)
    matrices = np.zeros((2, size, size) if len(codebook.codes) <= MAX_MATRIX_CODES else (2, 0, 0))
    if matrices.size:
        matrices[:, keys // size, keys % size] = counts, shares
    return Confusion(
        codes=codes,
        cells=[
            ConfusionCell(human=key // size, machine=key % size, count=count, share=share)
            for key, count, share in zip(keys.tolist(), counts.tolist(), shares.tolist(), strict=True)
        ],
        counts=matrices[0].astype(np.intp).tolist(),
        shares=matrices[1].tolist(),
        invalid_column=invalid_column,
    )
