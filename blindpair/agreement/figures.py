"""All the figures of one question of a sample."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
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


@dataclass(frozen=True, eq=False)
class Level:
    """The figures of the codes, or of their nets. Each part is worked out when it is first wanted."""

    sample: CodedSample
    estimator: Estimator
    has_machine: bool

    @classmethod
    def of(cls, coded: Headline, options: Options) -> "Level":
        estimator = estimator_for(_affordable(coded, options), coded.sample.bootstrap)
        return cls(coded.sample, estimator, coded.study.machine is not None)

    @property
    def lacking(self) -> str:
        return NO_LABELLED_ANSWERS if self.has_machine else NO_RUN

    @cached_property
    def machine_human(self) -> Agreement:
        return Agreement(**coefficients(Agreement, self.estimator, self.sample.machine_human, self.lacking))

    @cached_property
    def human_human(self) -> Agreement:
        figures = coefficients(Agreement, self.estimator, self.sample.human_human, NO_BENCHMARK)
        # Among coders neither side comes first, so a bias would have no direction.
        return Agreement(**figures | {"bias": None})

    @cached_property
    def codes(self) -> list[SampleCode]:
        codes = zip(
            self.sample.codebook.codes,
            code_figures(self.estimator, self.sample.machine_human, self.lacking),
            self.estimator.prevalence(self.sample.prevalence, lacking=NO_ANSWERS),
            strict=True,
        )
        return [SampleCode(code=code, prevalence=share, **row) for code, row, share in codes]

    @property
    def confusion_reason(self) -> str | None:
        return NO_CONFUSION.get(self.sample.codebook.scale)

    @cached_property
    def confusion(self) -> Confusion | None:
        return None if self.confusion_reason else _confusion(self.sample.machine_human)


def sample_figures(
    coded: Headline, options: Options, *, run: str | None, level: Level | None = None
) -> SampleFigures:
    """`run` is the name that the machine has among the pairs. A caller who has their `level` passes it."""
    study, sample, level = coded.study, coded.sample, level or Level.of(coded, options)
    if (affordable := _affordable(coded, options)) is not options:
        figures = sample_figures(coded, affordable, run=run, level=level)
        figures.notices.insert(0, Notice(kind="interval", text=TOO_LARGE_FOR_PERCENTILE))
        return figures
    machine = None if study.machine is None else run or "machine"
    estimator, headline = level.estimator, headline_coefficient(study.scale)
    most = most_pairs(len(study.stratum), study.scale, options)
    answers = np.bincount(sample.humans.rater)
    busiest = set(np.argsort(-answers, kind="stable")[: most if machine else 0].tolist())
    among_coders = max(most - len(busiest), FEWEST_PAIRS)
    pairs = _Listed(busiest, listed_pairs(sample.humans, sample.coders, among_coders))
    compared = sample.machine_human.weights if machine else sample.coded_weights
    invalid = np.count_nonzero(sample.machine == sample.codebook.invalid)
    says = zip(sample.coders, answers, sample.says.round(DECIMALS), strict=True)
    figures = SampleFigures(
        **dict(_whole(level, machine, pairs)),
        method=method(options, sample.strata, equal_say=study.equal_say),
        confidence=options.confidence,
        notices=[],
        coefficient=headline,
        valid_labels=estimator.figure(sample.machine_human.valid, headline) if invalid else None,
        nets=_whole(replace(level, sample=sample.netted(study.nets)), machine, pairs) if study.nets else None,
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


def _affordable(coded: Headline, options: Options) -> Options:
    if options.interval == "percentile" and len(coded.study.stratum) > MAX_PERCENTILE_ITEMS:
        return Options(confidence=options.confidence)
    return options


def _whole(level: Level, machine: str | None, pairs: _Listed) -> SampleLevel:
    sample, estimator = level.sample, level.estimator
    return SampleLevel(
        machine_human=level.machine_human,
        human_human=level.human_human,
        gap=gap(estimator, sample, sample.machine_human, level.lacking),
        all_raters=AllRaters(**coefficients(AllRaters, estimator, sample.all_raters)),
        pairs=[
            Pair(raters=raters, **coefficients(Pair, estimator, comparison))
            for raters, comparison in _pairs(sample, machine, pairs)
        ],
        codes=level.codes,
        confusion=level.confusion,
        confusion_reason=level.confusion_reason,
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
