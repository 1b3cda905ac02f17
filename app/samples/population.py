"""The items that a sample speaks for, as they were frozen at its draw."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.bulk import CHUNK_BYTES, by_column
from app.items.columns import cell_text
from app.items.standing import withdrawn_numbers
from app.models import Project, Sample, SampleItem
from app.models.draw import Reserve
from app.once import once_while_small
from app.projects.codeframes import questions_of
from app.runs.service import get_run
from app.samples.columns import whole_column
from app.samples.labels import NO_LABEL, read_labels
from blindpair.stats.arrays import Floats, Ints, Mask

NO_STRATUM = -1
UNDRAWN = -1

_Columns = list[NDArray[Any]]
"""Items' numbers, strata, weights and positions."""
_NUMBER, _WEIGHT = np.dtype("<i4"), np.dtype("<f8")
_PART_ITEMS = CHUNK_BYTES // (_NUMBER.itemsize + _WEIGHT.itemsize)


@dataclass(frozen=True)
class Population:
    """Each array has an entry for every item, in order of number."""

    numbers: Ints
    stratum: Ints
    """`NO_STRATUM` for an item that an earlier sample holds, or that an imported design does not place."""
    weight: Floats
    """How many items it stands for: 0 if an earlier sample holds it, and 1 in a first sample."""
    position: Ints
    """In the serving order, or `UNDRAWN`."""
    turn: Ints
    """A top-up takes each stratum's undrawn items in this order."""

    def __len__(self) -> int:
        return len(self.numbers)


@once_while_small
def load_population(tx: Session, sample: Sample) -> Population:
    columns = SampleItem.item, SampleItem.stratum, SampleItem.weight, SampleItem.position
    query = select(*columns).where(SampleItem.sample_pk == sample.pk, SampleItem.position < sample.size)
    parts = [[np.array(column) for column in by_column(tx, query)]]
    parts += map(_unpacked, tx.scalars(select(Reserve).filter_by(sample_pk=sample.pk).order_by(Reserve.part)))
    if sample.imported:
        parts.append(_all_items_then(tx, sample))
    listed, *details = (np.concatenate(column) for column in zip(*parts, strict=True))
    # An item that a top-up took is still in its reserve, so it is the first mention that counts.
    mention = np.full(listed.max() + 1, len(listed))
    np.minimum.at(mention, listed, np.arange(len(listed)))
    numbers = np.flatnonzero(mention < len(listed))
    first = mention[numbers]
    stratum, weight, position = (column[first] for column in details)
    return Population(numbers, stratum, weight, position, first)


def _unpacked(reserve: Reserve) -> _Columns:
    numbers = np.frombuffer(reserve.items, _NUMBER).astype(np.intp)
    weights = None if reserve.weights is None else np.frombuffer(reserve.weights, _WEIGHT)
    return _undrawn(numbers, reserve.stratum, weights)


def _undrawn(numbers: Ints, stratum: int, weights: Floats | None = None) -> _Columns:
    size = len(numbers)
    return [
        numbers,
        np.full(size, stratum),
        np.ones(size) if weights is None else weights,
        np.full(size, UNDRAWN),
    ]


def _all_items_then(tx: Session, sample: Sample) -> _Columns:
    """Imported answers stand for all that the project held. A single stratum must be all of it too."""
    project = tx.get_one(Project, sample.project_pk)
    gone = withdrawn_numbers(tx, project, by_batch=sample.batch)
    numbers = np.setdiff1d(np.arange(sample.project_items), gone, assume_unique=True)
    return _undrawn(numbers, NO_STRATUM if sample.method == "stratified" else 0)


def reserves(strata: Iterable[tuple[int, Ints, Floats]]) -> Iterator[Reserve]:
    """The rows that keep each stratum's undrawn numbers and weights, small enough to write one by one."""
    pieces = (
        (stratum, numbers[start : start + _PART_ITEMS], weights[start : start + _PART_ITEMS])
        for stratum, numbers, weights in strata
        for start in range(0, len(numbers), _PART_ITEMS)
    )
    for part, (stratum, numbers, weights) in enumerate(pieces):
        stored = None if (weights == 1).all() else weights.astype(_WEIGHT).tobytes()
        yield Reserve(part=part, stratum=stratum, items=numbers.astype(_NUMBER).tobytes(), weights=stored)


def covered(tx: Session, project: Project, sample: Sample, question: str) -> Ints:
    """The items whose labels a verdict is about: those of the population labelled before the draw."""
    run = get_run(tx, project, sample.run) if sample.run else None
    if run is None or question not in set(sample.questions) & set(
        questions_of(tx, project, run.codeframe_version)
    ):
        return np.zeros(0, dtype=np.intp)
    numbers = load_population(tx, sample).numbers
    labels = read_labels(tx, project, run, question, run.codeframe_version).at_draw(sample)
    return np.extract(labels.index[numbers] != NO_LABEL, numbers)


def matching(tx: Session, project: Project, where: Mapping[str, Sequence[str]]) -> Mask:
    """By item number, whether it now has one of the wanted values in each column, and is not withdrawn."""
    matches = np.ones(project.item_count, dtype=bool)
    matches[withdrawn_numbers(tx, project)] = False
    for name, values in where.items():
        wanted, column = set(map(cell_text, values)), whole_column(tx, project, name, "where")
        matches &= np.array([cell in wanted for cell in (*column.cells, None)])[column.index]
    return matches
