"""From a slice to the sums of labels that it gives."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sqlalchemy.orm import Session

from app.items.columns import asked_of
from app.items.standing import withdrawn_numbers
from app.models import Project, Sample
from app.once import once
from app.samples.columns import whole_columns
from app.samples.population import load_population
from app.samples.record import Record, shared_record
from app.samples.slices import Slice
from app.samples.unseen import sharing_a_question
from app.samples.waiting import waiting_for
from blindpair.errors import Problem
from blindpair.findings import disclosure
from blindpair.findings.columns import Column
from blindpair.findings.corpus import FEWEST_ITEMS, Corpus, Phase
from blindpair.findings.disclosure import Sums
from blindpair.sampling.planning import USUAL_SIZE
from blindpair.stats.arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class LabelSums:
    """For some questions, in one transaction."""

    tx: Session
    project: Project
    questions: tuple[str, ...]

    @cached_property
    def info(self) -> dict[object, object]:
        return {}

    @cached_property
    def samples(self) -> dict[int, Sample]:
        return {each.pk: each for each in sharing_a_question(self.tx, self.project, self.questions)}

    @cached_property
    def due(self) -> Ints:
        waiting = waiting_for(self.tx, self.project, self.questions)
        return np.unique(np.concatenate([each.due for each in waiting]))

    @cached_property
    def unknown(self) -> Mask:
        """By item number, whether a sample stands for it. A lead is free to look up any other's label."""
        found = self._mask(load_population(self.tx, each).numbers for each in self.samples.values())
        found[withdrawn_numbers(self.tx, self.project)] = False
        asked = {
            name: question
            for record in self._records(self.samples)
            for name, question in record.questions.items()
            if name in self.questions
        }
        found &= np.any(list(asked_of(self.tx, self.project, asked.values()).values()), axis=0)
        return found

    def by_groups(self, known: list[Slice], added: list[Slice]) -> Ints:
        """The due items that the groups of `added`, which share a population, single out.

        Slices of other populations are left aside, since a new wave often adds just one item to a group.
        """
        population = self._population(added[0].samples)
        alike = [each for each in known if np.array_equal(self._population(each.samples), population)]
        return self._singled_out(self._groups, alike, added)

    def exactly(self, known: list[Slice], added: Slice) -> Ints:
        """The due items that the sums which are really given single out."""
        drawn = [Sums.of(np.sort(record.items)) for record in self._records(self.samples)]
        return self._singled_out(self._exact, known, [added], *drawn)

    @once
    def items(self, part: Slice) -> Ints:
        found = self._population(part.samples)
        for name, examples in part.where:
            index = whole_columns(self.tx, self.project, [name])[name].index
            found = found & np.isin(index, index[list(examples)])
        return np.flatnonzero(found)

    def _singled_out(
        self, read: Callable[[Slice], Iterable[Sums]], known: list[Slice], added: list[Slice], *more: Sums
    ) -> Ints:
        strata = [
            Slice(kind="design", questions=self.questions, samples=(pk,), sections=each.stratify_by)
            for pk, each in self.samples.items()
        ]
        whole_columns(self.tx, self.project, {n for each in (*strata, *known, *added) for n in each.columns})
        before, after = (
            [sums for each in some if len(self.items(each)) for sums in read(each)]
            for some in (strata + known, added)
        )
        return disclosure.singled_out([*more, *before], after, np.flatnonzero(self.unknown), self.due)

    @once
    def _population(self, samples: tuple[int, ...]) -> Mask:
        """That of a design, or of a sample that has since been discarded, is taken to be all the others'."""
        if not samples or not self.samples.keys() >= set(samples):
            return self.unknown
        return self.unknown & self._mask(load_population(self.tx, self.samples[pk]).numbers for pk in samples)

    def _groups(self, part: Slice) -> Iterator[Sums]:
        """As if each column that makes groups had been given as `by`, with no weights."""
        items = self.items(part)
        yield Sums.of(items)
        # One blank cell would single out an item beside the subgroups, so those are only counted.
        if part.kind == "design":
            yield from self._sections(part, items, every=not part.without)
        for name in filter(None, [part.by, part.outcome, *part.predictors]):
            column = self._column(name, items)
            is_named = name == part.by or name in part.categorical or len(column.cells) <= 2
            if is_named or not (column.has_numbers or column.days is not None):
                with suppress(Problem):
                    corpus = self._corpus(replace(part, weights=None), items)
                    yield disclosure.of_groups(items, corpus, column, self._answers(part, corpus))

    def _exact(self, part: Slice) -> Iterator[Sums]:
        items = self.items(part)
        yield Sums.of(items)
        if part.kind == "agreement" or part.without:
            held = self._mask(np.array(record.items) for record in self._records(part.without))
            items = items[(self._answered(part) if part.kind == "agreement" else ~held)[items]]
            if not len(items):
                return
            yield Sums.of(items)
        yield from self._sections(part, items, every=part.kind == "design")
        corpus = self._corpus(part, items)
        # Items that have been withdrawn since may leave too few for the finding.
        with suppress(Problem):
            if part.predictors or part.outcome:
                columns = [self._column(name, items) for name in part.predictors]
                outcome = self._column(part.outcome, items) if part.outcome else None
                yield from disclosure.of_terms(items, corpus, columns, part.categorical, outcome)
            elif part.weights:
                yield Sums.of(items, amount=corpus.weight)
            if part.by:
                by = self._column(part.by, items)
                yield disclosure.of_groups(items, corpus, by, self._answers(part, corpus))

    def _sections(self, part: Slice, items: Ints, *, every: bool) -> Iterator[Sums]:
        if part.sections:
            index = self._column(part.sections, items).index
            large = np.bincount(index + 1)[index + 1] >= (0 if every else FEWEST_ITEMS)
            yield Sums.of(items[large], np.unique(index[large], return_inverse=True)[1])

    def _corpus(self, part: Slice, items: Ints) -> Corpus:
        """Which groups and terms a finding has depends on which items have answers, and on no value."""
        every = np.arange(len(items))
        answered = every if part.kind == "design" else every[self._answered(part)[items]]
        ones, rates = np.ones(len(answered)), np.ones(len(items))
        return Corpus(
            size=len(items),
            machine=np.zeros(len(items)),
            phases=[Phase(members=every, item=answered, answers=ones, weight=ones, probability=rates)],
            weights=self._column(part.weights, items) if part.weights else None,
            awaits_any=lambda some: bool(np.isin(items[some], self.due).any()),
        )

    def _answers(self, part: Slice, corpus: Corpus) -> int:
        return USUAL_SIZE if part.kind == "design" else len(corpus.answered)

    def _answered(self, part: Slice) -> Mask:
        last, found = np.inf if part.after_answer is None else part.after_answer, []
        for record in self._records(part.samples):
            given = record.history
            found.append(np.array(record.items)[given.position[~given.skipped & (given.pk <= last)]])
        return self._mask(found)

    def _column(self, name: str, items: Ints) -> Column:
        return self._taken(name, items.tobytes())

    @once
    def _taken(self, name: str, items: bytes) -> Column:
        """Most slices are about the same items, and a column is read as numbers or dates only once."""
        return whole_columns(self.tx, self.project, [name])[name].take(np.frombuffer(items, np.intp))

    def _records(self, keys: Iterable[int]) -> list[Record]:
        return [shared_record(self.tx, self.project, self.samples[pk]) for pk in keys if pk in self.samples]

    def _mask(self, parts: Iterable[Ints]) -> Mask:
        found = np.zeros(self.project.item_count, dtype=np.bool_)
        for numbers in parts:
            found[numbers] = True
        return found
