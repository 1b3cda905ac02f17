"""Regression with a code or a number as the outcome, or as a predictor."""

from collections.abc import Collection, Sequence

from blindpair.findings import wording
from blindpair.findings.columns import Column
from blindpair.findings.corpus import Corpus, measure
from blindpair.findings.correction import corrector
from blindpair.findings.equations import Equations
from blindpair.findings.terms import Predictor, read_terms
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.findings import Corrected, Model, Regression, Term
from blindpair.wording import quoted


def find_regression(
    corpus: Corpus,
    columns: Sequence[Column],
    *,
    code: str | None = None,
    outcome: Column | None = None,
    model: Model = "linear",
    categorical: Collection[str] = (),
    term: str | None = None,
) -> Regression:
    """`term` names the code as a predictor, where the code itself is only a 1."""
    name = corpus.pick(code)
    terms, label = read_terms(corpus, columns, categorical, outcome, model), corpus.label(name)
    own = (
        Predictor(label, f"With each unit of {label}")
        if corpus.is_number
        else Predictor(term or name, f"Where an item has “{label}”")
    )
    listed = [Predictor("intercept", ""), *([own] if outcome else []), *terms.predictors]
    equations = Equations(
        corrector(corpus)(name), terms, model, [each.name for each in listed if not each.reason]
    )
    naive, start = equations.naive(measure(corpus.machine, corpus.codes_of(name)))
    corrected = equations.corrected(corpus.withheld.get(name), start)
    if corpus.would_betray(~terms.usable):
        # With the slopes, the intercept gives the mean of the items that the model kept.
        naive[0], corrected[0] = (
            Estimate.undefined(wording.BESIDE_SMALL),
            Corrected.undefined(wording.BESIDE_SMALL),
        )
    fitted = zip(naive, corrected, strict=True)

    modelled = outcome.name if outcome else label
    in_points = model == "linear" and not outcome and not corpus.is_number
    figure = f"the {'share' if in_points else 'mean'} of “{modelled}” is"
    if model == "logistic":
        figure = f"the log odds of “{modelled}” are"
    if len(listed) > 2:
        figure = f"other things being equal, {figure}"

    def judged(predictor: Predictor) -> Term:
        reason = predictor.reason
        pair = (Estimate.undefined(reason), Corrected.undefined(reason)) if reason else next(fitted)
        effect = wording.judge(*pair, f"{predictor.change}, {figure}", points=in_points)
        # Whether a baseline is above zero is no finding.
        return Term(term=predictor.name, **effect | ({} if predictor.change else {"sentence": ""}))

    omitted = corpus.size - int(terms.usable.sum())
    on = quoted([*([label] if outcome else []), *(column.name for column in columns)], most=20)
    estimated = f"A {model} regression of {quoted([modelled])}{f' on {on}' if on else ''} was estimated"
    return Regression(
        **wording.common_fields(corpus, estimated, *([wording.omitted(omitted)] if omitted else [])),
        model=model,
        outcome=modelled,
        terms=list(map(judged, listed)),
        references=terms.references,
        omitted=omitted,
    )
