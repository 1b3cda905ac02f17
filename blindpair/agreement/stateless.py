"""Agreement for ratings that already exist, with no project and no database."""

from collections.abc import Iterator, Mapping, Sequence

from blindpair.agreement import notices as told
from blindpair.agreement.tables import code_figures, coefficients, estimator_for, method, most_pairs
from blindpair.schemas.agreement import AllRaters, Code, PairCode, RatingsAgreement, RatingsLevel, RatingsPair
from blindpair.schemas.estimates import Options
from blindpair.schemas.notices import Notice
from blindpair.stats.coefficients import headline_coefficient
from blindpair.stats.estimator import Estimator
from blindpair.stats.panel import Panel, listed_pairs
from blindpair.wording import counted, quoted

MAX_CODE_ROWS = 20_000
"""Listed pairs × codes, which bounds the size of a response."""
MOST_BIASES = 3
"""Only the first pairs get a sentence on their bias."""


def panel_agreement(
    panel: Panel,
    options: Options,
    *,
    spelling: Mapping[str, Code],
    nets: Mapping[str, str] | None = None,
    strata: Sequence[str] = ("",),
    notices: Sequence[Notice] = (),
) -> RatingsAgreement:
    """`spelling` has each code as its source wrote it, `strata` their names, and `notices` come first."""
    scale = panel.codebook.scale
    most = min(most_pairs(panel.ratings.items, scale, options), MAX_CODE_ROWS // max(len(spelling), 1))
    pairs = listed_pairs(panel.ratings, panel.raters, most)
    estimator, invalid = estimator_for(options, panel.bootstrap), _invalid(panel)
    if not estimator.bootstrap:
        panel = panel.collapsed()
    level, of_nets = _level(panel, estimator, pairs, spelling), None
    if nets:
        netted = panel.netted(nets)
        of_nets = _level(netted, estimator, pairs, {net: net for net in netted.codebook.codes})
    overall = level.all_raters
    # Where alpha weighs distances, a low one need not come from a dominant code.
    name, corrected = (
        ("kappa", overall.fleiss_kappa) if panel.codebook.ordered else ("alpha", overall.krippendorff_alpha)
    )
    found = [
        *notices,
        *_odd_pairs(level, scale),
        *told.few_items(overall.raw_agreement.n),
        *told.few_clusters(panel.all_raters.weights),
        *told.skewed_codes(overall.raw_agreement, corrected, name, overall.gwet_ac1),
        *told.empty_strata(panel.all_raters.weights, strata),
        *told.unlisted_pairs(len(pairs), len(panel.raters), most),
        *invalid,
        *told.narrow_interval(options),
    ]
    return RatingsAgreement(
        **dict(level),
        nets=of_nets,
        coefficient=headline_coefficient(scale),
        method=method(options, panel.strata),
        confidence=options.confidence,
        notices=found,
    )


def _level(
    panel: Panel, estimator: Estimator, pairs: list[tuple[int, int]], codes: Mapping[str, Code]
) -> RatingsLevel:
    return RatingsLevel(
        all_raters=AllRaters(**coefficients(AllRaters, estimator, panel.all_raters)),
        pairs=[_pair(panel, estimator, one, other, codes) for one, other in pairs],
    )


def _pair(panel: Panel, estimator: Estimator, one: int, other: int, codes: Mapping[str, Code]) -> RatingsPair:
    two = panel.only(one, other)
    # Two raters have far fewer patterns than all of them, unless their values are many.
    few = not estimator.bootstrap and panel.codebook.size**2 < panel.ratings.items
    comparison = (two.collapsed() if few else two).pair(0, 1)
    rows = zip(codes.values(), code_figures(estimator, comparison), strict=True) if codes else ()
    return RatingsPair(
        raters=(panel.raters[one], panel.raters[other]),
        codes=[PairCode(code=code, **row) for code, row in rows],
        **coefficients(RatingsPair, estimator, comparison),
    )


def _odd_pairs(level: RatingsLevel, scale: str) -> Iterator[Notice]:
    never = [pair for pair in level.pairs if pair.raw_agreement.value == 0 and pair.raw_agreement.n >= 5]
    if never and scale == "nominal":
        text = f"The raters {quoted(never[0].raters)} never agree. Check that they spell the codes alike."
        yield Notice(kind="reading", text=text)
    for pair in level.pairs[:MOST_BIASES]:
        one, other = (quoted([rater]) for rater in pair.raters)
        yield from told.off_centre(pair.bias, pair.mean_absolute_error, one, other)


def _invalid(panel: Panel) -> list[Notice]:
    count = int((panel.ratings.value == panel.codebook.invalid).sum())
    text = f"The ratings hold {counted(count, 'invalid label')}. {told.invalid_scoring(panel.codebook)}"
    return [Notice(kind="invalid_labels", text=text)] if count else []
