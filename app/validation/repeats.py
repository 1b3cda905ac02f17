"""Agreement with each text counted once, for a corpus in which many are identical."""

import hashlib
from collections import Counter
from itertools import count
from statistics import fmean

from app.models import Item
from app.once import once
from app.samples.scoring import Scoring
from app.validation.view import SampleView
from app.validation.wording import with_interval
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.notices import Notice
from blindpair.stats.headline import Headline

_MANY = 0.1
"""The share of the items, by weight, that must repeat another's text."""
_MOST_SCREENED = 2_000


def distinct_texts(view: SampleView, scoring: Scoring, headline: Headline) -> tuple[Estimate, Notice] | None:
    """A text that is sampled several times weighs as much, in all, as one of the items that have it."""
    # Every poll asks, so a large sample is read in full only if a spread of its items shows cause.
    step = -(-view.sample.size // _MOST_SCREENED)
    if step > 1 and _repeated(view, _shares(view, scoring, step)) < _MANY:
        return None
    shares = _shares(view, scoring, 1)
    if (repeated := _repeated(view, shares)) < _MANY:
        return None
    figure = headline.subgroup([shares.get(position, 1) for position in range(view.sample.size)])
    text = (
        f"About {repeated:.0%} of the items repeat another's text. With each text counted once, "
        f"machine–human agreement is {with_interval(figure)}."
    )
    return None if figure.value is None else (figure, Notice(kind="repeated_texts", text=text))


def _shares(view: SampleView, scoring: Scoring, step: int) -> dict[int, float]:
    """By position, one over the number of items that have its text."""
    absent = view.record.unasked(scoring.question.id) | view.record.withdrawn
    every = zip(count(0, step), _digests(view, scoring.question.text, step))
    digests = {position: digest for position, digest in every if position not in absent}
    copies = Counter(digests.values())
    return {position: 1 / copies[digest] for position, digest in digests.items()}


@once
def _digests(view: SampleView, name: str | None, step: int) -> list[bytes]:
    """Of every `step`th item's text. Case and spacing make no difference."""
    rows = view.read_items(Item.text, Item.texts, step=step)
    wholes = (texts.get(name, "") if name else " ".join([text, *texts.values()]) for text, texts in rows)
    return [
        hashlib.blake2b(" ".join(each.casefold().split()).encode(), digest_size=16).digest()
        for each in wholes
    ]


def _repeated(view: SampleView, shares: dict[int, float]) -> float:
    """The share of the population that counting each text once would remove."""
    record, sizes = view.record, Counter(view.record.stratum)
    weight = {stratum: record.strata[stratum].population / size for stratum, size in sizes.items()}
    weights = [weight[record.stratum[position]] for position in shares]
    return 1 - fmean(shares.values(), weights) if shares else 0
