"""Agreement with each text counted once, for a corpus in which many are identical."""

import hashlib
from functools import lru_cache

import numpy as np

from app.models import Item
from app.samples.scoring import Scoring
from app.validation.view import SampleView
from app.validation.wording import with_interval
from blindpair.schemas.estimates import Estimate
from blindpair.schemas.notices import Notice
from blindpair.stats.arrays import Floats, Ints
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
    figure = headline.subgroup(np.nan_to_num(shares, nan=1))
    text = (
        f"About {repeated:.0%} of the items repeat another's text. With each text counted once, "
        f"machine–human agreement is {with_interval(figure)}."
    )
    return None if figure.value is None else (figure, Notice(kind="repeated_texts", text=text))


def _shares(view: SampleView, scoring: Scoring, step: int) -> Floats:
    """By position, one over the number of items that have its text. NaN for one that is not looked at."""
    absent = view.record.unasked(scoring.question.id) | view.record.withdrawn
    positions = np.arange(0, view.sample.size, step)
    present = np.isin(positions, list(absent), invert=True)
    texts = _text_numbers(view, scoring.question.text, step)[present]
    shares = np.full(view.sample.size, np.nan)
    shares[positions[present]] = 1 / np.bincount(texts)[texts]
    return shares


def _text_numbers(view: SampleView, name: str | None, step: int) -> Ints:
    """For every `step`th item, one that equal texts share. Case and spacing make no difference."""
    known = _known_at(view.tx.bind, view.sample.pk, view.project.revision)
    if (name, step) not in known:
        rows = view.read_items(Item.text, Item.texts, step=step)
        wholes = (texts.get(name, "") if name else " ".join([text, *texts.values()]) for text, texts in rows)
        plain = (" ".join(each.casefold().split()).encode() for each in wholes)
        digests = [hashlib.blake2b(each, digest_size=16).digest() for each in plain]
        known[name, step] = np.unique(np.array(digests, "S16"), return_inverse=True)[1]
    return known[name, step]


@lru_cache(maxsize=32)
def _known_at(_database: object, _sample_pk: int, _revision: int) -> dict[tuple[str | None, int], Ints]:
    """An answer changes no text, so the texts are read again only once the project has changed."""
    return {}


def _repeated(view: SampleView, shares: Floats) -> float:
    """The share of the population that counting each text once would remove."""
    stratum, seen = np.array(view.record.stratum), ~np.isnan(shares)
    weights = (
        np.array([each.population for each in view.record.strata])[stratum] / np.bincount(stratum)[stratum]
    )
    return 1 - float(np.average(shares[seen], weights=weights[seen])) if seen.any() else 0
