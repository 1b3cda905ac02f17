"""A study as arrays, and the comparisons between its machine and its humans."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from blindpair.stats.arrays import Floats, Ints, Mask, divide, members_of, sum_by
from blindpair.stats.bootstrap import REPLICATES, Bootstrap
from blindpair.stats.codebook import MISSING, Codebook
from blindpair.stats.coefficients import Comparison
from blindpair.stats.estimator import Difference
from blindpair.stats.per_code import Prevalence
from blindpair.stats.ratings import Pairs, Ratings
from blindpair.stats.say import equal_say
from blindpair.stats.study import Study, Value
from blindpair.stats.weights import Strata, Weights


class AnswerWeights(NamedTuple):
    """How many of the population's items each stands for; 0 where the figures leave it out."""

    answer: Floats
    """For each of the study's answers, in machine–human figures and in shares."""
    item: Floats
    """For each item, the sum of its answers'."""
    double_coded: Floats
    """For each item, in the human benchmark. Its pairs of answers share it evenly."""


@dataclass(frozen=True)
class CodedSample:
    codebook: Codebook
    drawn: Strata
    machine: Ints
    """For each item, the run's label, or MISSING."""
    humans: Ratings
    coders: Sequence[str]
    """Those with an answer, in order of their ids; a rating's rater is an index into them."""
    skips: Ratings
    """Whoever has only skipped is numbered after `coders`."""
    planned: Ints
    too_hard: Mask
    not_an_answer: Mask
    equal_say: bool

    @classmethod
    def of(cls, study: Study, other_values: Sequence[Value | None] = ()) -> "CodedSample":
        """`other_values` are those of another run, which the codebook must be able to number too."""
        size = len(study.stratum)
        items, coders, values = study.answers.item, study.answers.coder.tolist(), study.answers.value.tolist()
        skipped, skippers = zip(*study.skips, strict=True) if study.skips else ((), ())
        labels = [None] * size if study.machine is None else study.machine
        codebook = Codebook(study.scale, study.codes, chain(values, labels, other_values))
        names = sorted(set(coders))
        number = {coder: index for index, coder in enumerate([*names, *sorted({*skippers} - {*names})])}

        def ratings(items: Ints | Sequence[int], coders: Iterable[str], values: Ints) -> Ratings:
            rater = np.fromiter(map(number.__getitem__, coders), np.intp)
            return Ratings(size, np.array(items, dtype=np.intp), rater, values)

        humans = ratings(items, coders, codebook.encode(values))
        too_hard, not_an_answer = (
            np.isin(np.arange(size), items) & (humans.counts == 0)
            for items in (study.uncodable, study.not_an_answer)
        )
        return cls(
            codebook,
            _strata(study),
            codebook.encode(labels),
            humans,
            names,
            ratings(skipped, skippers, np.full(len(skipped), MISSING)),
            humans.counts if study.planned is None else np.array(study.planned, dtype=np.intp),
            too_hard & ~not_an_answer,
            not_an_answer,
            study.equal_say,
        )

    def netted(self, nets: Mapping[str, str]) -> "CodedSample":
        codebook, numbers = self.codebook.netted(nets)
        humans = self.humans.recoded(numbers)
        return replace(self, codebook=codebook, machine=numbers[self.machine], humans=humans)

    @property
    def coded(self) -> Mask:
        return self.humans.counts > 0

    @property
    def finished(self) -> Mask:
        return self.coded | self.too_hard | self.not_an_answer

    @cached_property
    def strata(self) -> Strata:
        """A text that is no answer is no part of the population. Such texts crowd into a few strata."""
        return replace(self.drawn, population=self.drawn.population * (1 - self._lost))

    def share_of(self, items: Mask) -> float:
        """Their weighted share among the items that coders have finished with."""
        return float(self.drawn.weights(self.finished).shares @ items)

    @cached_property
    def answers(self) -> Ratings:
        """Every answer, with its weight."""
        return self.weighed(self.humans)

    @cached_property
    def coded_weights(self) -> Weights:
        return self.strata.weights(self.answers.item_weights)

    @cached_property
    def says(self) -> Floats:
        """Each coder's share of the weight."""
        return self._says(self.answers, self.coded_weights)

    def answer_weights(self) -> AnswerWeights:
        """The weights with which other tools reproduce the figures."""
        usable = (self.machine != MISSING) | (self.machine == MISSING).all()
        kept = usable[self.humans.item]
        answers = self.weighed(self.humans.where(kept))
        item, answer = self.strata.weights(answers.item_weights).expansions, np.zeros(len(kept))
        answer[kept] = item[answers.item] * answers.parts
        return AnswerWeights(answer, item, self.human_human.weights.expansions)

    @property
    def prevalence(self) -> Prevalence:
        seen = sum_by(self.drawn.stratum, self.finished, len(self._lost))
        doubt = divide(1.0, self.strata.population) + divide(self._lost, seen * (1 - self._lost))
        return Prevalence(self.codebook, self.answers, self.coded_weights, doubt)

    @cached_property
    def machine_human(self) -> Comparison:
        return self.machine_against(self.humans)

    @cached_property
    def machine_human_at_worst(self) -> Comparison:
        """With no credit for an item that was too hard to code: it is scored as an invalid label is."""
        marks = np.where(self.too_hard, self.codebook.uncodable, MISSING)
        return self._with_machine(self._labelled(self.humans).with_column(len(self.coders), marks))

    @cached_property
    def human_human(self) -> Comparison:
        """Two coders keep their own margins. Rotating coders share one symmetric table."""
        doubled = self._doubled
        coders = np.flatnonzero(np.bincount(doubled.rater))
        if len(coders) == 2:
            return self.coder_pair(*coders)
        return self._among(replace(doubled, weight=None), doubled.item_weights)

    def gap(self, machine: Comparison) -> list[Difference]:
        """Machine–human minus human–human, and any corrections that make them compare like with like.

        The benchmark lacks the items that a coder skipped, and a fast coder is in most of its pairs. So
        the machine stands in for each coder in turn, on that coder's items and against the same partners.
        That alone would waste the other answers, so they come in as a control variate: the machine on
        all items, less the machine on those planned for double coding, which is zero on average.
        """
        doubled, humans, skips = self._doubled, self.humans, self.skips
        planned = (humans.counts > 1) | (self.coded & (self.planned > 1) & (skips.counts > 0))
        plain = Difference(machine.headline, self.human_human.headline)
        if doubled.weight is None and not (planned & (humans.counts == 1)).any():
            return [plain]
        others = doubled.item_weights[doubled.item] * (1 - doubled.parts)
        partners = replace(doubled, weight=others / (doubled.counts[doubled.item] - 1))
        on_planned = self._labelled(humans.where(planned[humans.item]))
        standing_in, control = (self._with_machine(each, pooled=True) for each in (partners, on_planned))
        terms = [plain, Difference(standing_in.headline, control.headline)]
        if doubled.weight is not None:
            terms[0] = plain._replace(other=self._among(doubled, doubled.item_weights).headline)
            # In a large team some have few double-coded items, or none. Both sides of the control must agree.
            answers = self._labelled(humans)
            lift = divide(
                self._says(on_planned, control.weights), self._says(answers, self.machine_human.weights)
            )
            alike = replace(
                answers, weight=answers.item_weights[answers.item] * answers.parts * lift[answers.rater]
            )
            terms.append(Difference(self._with_machine(alike).headline, self.machine_human.headline))
        return [plain] if np.isnan([each.value for term in terms for each in term]).any() else terms

    @cached_property
    def all_raters(self) -> Comparison:
        """The machine and the humans alike, on the items that have an answer."""
        pairs = Pairs.among(self._everyone)
        by_machine = (self.machine != MISSING).any()
        if not by_machine:
            return Comparison(self.codebook, pairs, self.human_human.weights, self.coded_weights)
        weights = self.strata.weights(pairs.paired * self.answers.item_weights)
        return Comparison(self.codebook, pairs, weights, self.coded_weights)

    def weighed(self, humans: Ratings) -> Ratings:
        return equal_say(humans, self.skips, self.planned, self.drawn.stratum) if self.equal_say else humans

    def machine_against(self, humans: Ratings) -> Comparison:
        return self._with_machine(self._labelled(humans))

    def machine_against_coders(self) -> Iterator[Comparison]:
        """For each coder in turn."""
        pairs, labelled = Pairs.against(self.machine, self.humans), self.machine[self.humans.item] != MISSING
        pairs = replace(pairs, share=np.ones(len(pairs.item)))
        return self._by_coder(pairs, self.humans.rater[labelled], self.strata.weights(pairs.paired))

    def coder_pair(self, one: int, other: int) -> Comparison:
        pairs = Pairs.between(self.humans.column(one), self.humans.column(other))
        return Comparison(self.codebook, pairs, self.strata.pooled_weights(pairs.paired))

    def coders_against_others(self) -> Iterator[Comparison]:
        """For each coder in turn."""
        pairs, whose = Pairs.with_partners(self.humans)
        pairs = replace(pairs.swapped(), share=pairs.share * self.humans.counts[pairs.item])
        return self._by_coder(pairs, whose, self.strata.pooled_weights(pairs.paired))

    def bootstrap(self, replicates: int = REPLICATES) -> Bootstrap:
        """Resamples as the items were drawn: within strata, with the double-coded ones apart."""
        group = 2 * self.strata.stratum + (self.humans.counts > 1)
        return Bootstrap(self._everyone, [*self.coders, ""], group, self.strata.cluster, replicates)

    @cached_property
    def _lost(self) -> Floats:
        """The share of each stratum that is not an answer."""
        drawn, count = self.drawn, len(self.drawn.population)
        lost, seen = (
            sum_by(drawn.stratum, drawn.relative * each, count)
            for each in (self.not_an_answer, self.finished)
        )
        return divide(lost, seen)

    @cached_property
    def _doubled(self) -> Ratings:
        """The benchmark's answers, weighted so that each coder is judged equally often."""
        doubled = self.humans.where(self.humans.counts[self.humans.item] > 1)
        if not self.equal_say:
            return doubled
        no_skips = self.skips.where(np.zeros(len(self.skips.item), dtype=np.bool_))
        return equal_say(doubled, no_skips, doubled.counts, self.drawn.stratum)

    @cached_property
    def _everyone(self) -> Ratings:
        return self.answers.with_column(len(self.coders), np.where(self.coded, self.machine, MISSING))

    def _by_coder(self, pairs: Pairs, whose: Ints, weights: Weights) -> Iterator[Comparison]:
        """Each on their own items alone, or a crowd would cost coders × items."""
        for own in map(pairs.taken, members_of(whose, len(self.coders))):
            items, item = np.unique(own.item, return_inverse=True)
            renumbered = replace(own, item=item, ratings=np.full(len(items), 2))
            yield Comparison(self.codebook, renumbered, weights.among(items))

    def _says(self, answers: Ratings, weights: Weights) -> Floats:
        return sum_by(answers.rater, weights.shares[answers.item] * answers.parts, len(self.coders))

    def _labelled(self, humans: Ratings) -> Ratings:
        return self.weighed(humans.where(self.machine[humans.item] != MISSING))

    def _with_machine(self, answers: Ratings, *, pooled: bool = False) -> Comparison:
        pairs = Pairs.against(self.machine, answers)
        weights = self.strata.pooled_weights if pooled else self.strata.weights
        return Comparison(self.codebook, pairs, weights(pairs.paired * answers.item_weights))

    def _among(self, doubled: Ratings, item_weights: Floats) -> Comparison:
        return Comparison(self.codebook, Pairs.among(doubled), self.strata.pooled_weights(item_weights))


def _strata(study: Study) -> Strata:
    ones = np.ones(len(study.stratum))
    return Strata(
        np.array(study.stratum, dtype=np.intp),
        np.array([each.population for each in study.strata], dtype=np.float64),
        np.unique([each.pool for each in study.strata], return_inverse=True)[1],
        ones if study.weight is None else np.array(study.weight, dtype=np.float64),
        ones,
        None if study.cluster is None else _numbered(study.cluster),
    )


def _numbered(clusters: Sequence[Hashable]) -> Ints:
    """Each cluster takes the place of its first item."""
    first: dict[Hashable, int] = {}
    places = (item if name is None else first.setdefault(name, item) for item, name in enumerate(clusters))
    return np.fromiter(places, np.intp)
