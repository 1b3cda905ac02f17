"""From a sample's record to the phase of a corpus that the estimator takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sqlalchemy.orm import Session

from app.findings.labels import RunReader
from app.items.columns import asked_of
from app.items.standing import withdrawn_numbers
from app.models import Project
from app.samples.corpus import as_ratings
from app.samples.labels import NO_LABEL, Labels
from app.samples.population import NO_STRATUM, Population, load_population
from app.samples.record import shared_record
from app.samples.scoring import Scoring
from app.samples.service import list_samples
from blindpair.findings.columns import Column
from blindpair.findings.corpus import NOT_AN_ANSWER, Phase
from blindpair.stats.arrays import Floats, Ints, Mask, divide, sum_by
from blindpair.stats.sample import CodedSample
from blindpair.stats.study import Value

_MOST_RUNS = 3


@dataclass(frozen=True)
class Drawn:
    """One question of one sample, with its population as it stands: no withdrawn item, and none unasked."""

    tx: Session
    project: Project
    scoring: Scoring

    @property
    def _population(self) -> Population:
        """Not kept here, since a finding may rest on a hundred samples."""
        return load_population(self.tx, self.scoring.record.sample)

    @cached_property
    def _live(self) -> Mask:
        """By item number, whether it is of the population, not withdrawn, and asked the question."""
        tx, project, question = self.tx, self.project, self.scoring.question
        live = np.zeros(project.item_count, dtype=np.bool_)
        live[self._population.numbers] = True
        live[withdrawn_numbers(tx, project)] = False
        return live & np.array(asked_of(tx, project, [question])[question.id], dtype=np.bool_)

    @cached_property
    def only_sampled(self) -> bool:
        """Whether its answered items must stand in for a population that the project does not hold.

        That is so once all of it is withdrawn, or if imported strata state other sizes than the project's.
        """
        sample = self.scoring.record.sample
        # Sizes that come from rounded weights can be a little out.
        elsewhere = sample.imported and abs(sample.population / len(self._population.numbers) - 1) > 0.01
        return bool(self.scoring.study.answers) and (elsewhere or not self._live.any())

    @cached_property
    def _kept(self) -> Mask:
        if not self.only_sampled:
            return self._live if self._live.any() else np.ones_like(self._live)
        answered = np.array(self.scoring.record.items)[self.scoring.study.answers.item]
        return np.isin(np.arange(self.project.item_count), answered)

    @cached_property
    def numbers(self) -> Ints:
        return np.asarray(self._population.numbers[self._kept[self._population.numbers]])

    @cached_property
    def stratum(self) -> Ints:
        """For each of `numbers`."""
        return np.asarray(self._population.stratum[self._kept[self._population.numbers]])

    @cached_property
    def _unseen(self) -> Floats:
        """For each of `numbers`, how many it stood for at the draw: none if an earlier sample holds it."""
        return np.asarray(self._population.weight[self._kept[self._population.numbers]])

    @cached_property
    def _answers(self) -> tuple[Ints, list[Value], Floats]:
        """Each answer's place in `numbers`, its value, and its weight in the sample's own figures."""
        study, record = self.scoring.study, self.scoring.record
        position = study.answers.item
        weight = CodedSample.of(replace(study, machine=None)).answer_weights().answer
        _, voids = record.unanswerable(self.scoring.question.id, record.current)
        # The answers' weights leave room in each stratum for what is not an answer.
        stratum, sizes = np.array(record.stratum), np.array([each.population for each in study.strata])
        room = divide(
            sizes - sum_by(stratum[position], weight, len(sizes)),
            np.bincount(stratum[voids], minlength=len(sizes)),
        )
        position, values = (
            np.append(position, np.array(voids, np.intp)),
            [*study.answers.value, *[NOT_AN_ANSWER] * len(voids)],
        )
        weight = np.append(weight, room[stratum[voids]])
        item = np.array(record.items)[position]
        kept = np.flatnonzero(self._kept[item] & (weight > 0))
        return np.searchsorted(self.numbers, item[kept]), [values[at] for at in kept.tolist()], weight[kept]

    @cached_property
    def answered(self) -> Ints:
        """Places in `numbers`."""
        return np.unique(self._answers[0])

    @cached_property
    def stratum_sizes(self) -> Floats:
        """The items that could have been drawn. A file's strata are known only by their stated sizes."""
        record = self.scoring.record
        unplaced = self.only_sampled or (record.sample.imported and (self.stratum == NO_STRATUM).any())
        if not unplaced:
            placed = self.stratum[self.stratum != NO_STRATUM]
            return sum_by(placed, np.ones(len(placed)), len(record.strata))
        stated = np.array([stratum.population for stratum in record.strata], dtype=np.float64)
        return stated if self.only_sampled else np.asarray(stated * len(self.numbers) / stated.sum())

    @cached_property
    def rates(self) -> Floats:
        """For each stratum, the share of its items that have an answer."""
        answered = np.bincount(self.stratum[self.answered], minlength=len(self.stratum_sizes))
        return np.minimum(divide(answered, self.stratum_sizes), 1)

    @property
    def left_out(self) -> float:
        return float(divide(self.stratum_sizes[self.rates == 0].sum(), self.stratum_sizes.sum()))

    @cached_property
    def stands_for(self) -> Floats:
        """For each of `numbers`, the weight of its own answers."""
        item, _, weight = self._answers
        return sum_by(item, weight, len(self.numbers))

    def phase(self, corpus_numbers: Ints, reader: RunReader, columns: Sequence[Column]) -> Phase:
        """A fresh sample speaks for the unseen items. The rest have their earlier answers, if they serve."""
        item, values, _ = self._answers
        earlier_item, earlier_values, earlier_weight = self._earlier_answers()
        probability = np.append(self.rates, np.nan)[self.stratum]
        probability[earlier_item] = 1
        places = {value: place for place, value in enumerate(dict.fromkeys([*values, *earlier_values]))}
        index = np.array([places[value] for value in [*values, *earlier_values]], dtype=np.intp)
        question, runs = self.scoring.question, self._untuned_runs(reader)
        confidence = [
            Column("confidence", run.confidence[corpus_numbers], np.arange(len(corpus_numbers)))
            for run in runs[:1]
            if not np.isnan(run.confidence[self.numbers]).all()
        ]
        return Phase(
            members=np.searchsorted(corpus_numbers, self.numbers),
            stratum=None if (self.stratum == NO_STRATUM).any() else self.stratum,
            item=np.append(item, earlier_item),
            answers=as_ratings(question, list(places), index),
            weight=np.append(self._weights(len(np.unique(earlier_item))), earlier_weight),
            probability=probability,
            labels=[as_ratings(question, run.values, run.index[self.numbers]) for run in runs],
            signals=[*confidence, *columns],
        )

    def _weights(self, settled: int) -> Floats:
        """Coders keep the say that they have in the sample's figures, and each stratum gets its own size."""
        item, _, weight = self._answers
        if self.only_sampled:
            return np.asarray(weight / self.stands_for[item])
        unseen, stratum = self._unseen, self.stratum[item]
        # Part of a fresh item's weight is for earlier samples' items, which need none if they have answers.
        for_others, seen = unseen[item] - 1, np.count_nonzero(unseen == 0)
        own = weight / unseen[item]
        own *= divide(self.stratum_sizes, sum_by(stratum, own, len(self.stratum_sizes)))[stratum]
        return np.asarray(own * (1 + for_others * (1 - settled / seen if seen else 0)))

    def _earlier_answers(self) -> tuple[Ints, list[Value], Floats]:
        """For the items that earlier samples hold, if the question was then just what it is here."""
        tx, project, record, question = self.tx, self.project, self.scoring.record, self.scoring.question.id
        seen = self.numbers[self._unseen == 0]
        items, values = [seen[:0]], []
        for sample in list_samples(tx, project) if len(seen) else ():
            if sample.pk < record.sample.pk and not sample.withdrawn_at and question in sample.questions:
                earlier = shared_record(tx, project, sample)
                if earlier.questions[question] == record.questions[question]:
                    item = np.array(earlier.items)[earlier.current.position]
                    kept = earlier.current.answer(question) & np.isin(item, seen)
                    items.append(item[kept])
                    values += list(earlier.current.where(kept).values(question, self.scoring.read))
        places = np.searchsorted(self.numbers, np.concatenate(items))
        return places, values, 1 / np.bincount(places)[places]

    def _untuned_runs(self, reader: RunReader) -> list[Labels]:
        """The sample's own run and the latest others, as they were at its draw."""
        sample = self.scoring.record.sample
        before = [run for run in reversed(reader.runs) if run.batch <= sample.batch]
        found: list[Labels] = []
        for run in sorted(before, key=lambda run: run.id != sample.run):
            labels = reader.labels(run).at_draw(sample)
            if (labels.index[self.numbers] != NO_LABEL).any():
                found.append(labels)
            if len(found) == _MOST_RUNS:
                break
        return found
