"""Finding the items that a design can draw, and what each of them stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy.orm import Session

from app.items.columns import asked_of, cell_text
from app.items.standing import practice_numbers
from app.models import Project, Run
from app.projects.codeframes import pick_question, questions_of
from app.runs.service import get_run
from app.samples.columns import whole_column
from app.samples.labels import NO_LABEL, Labels, read_labels
from app.samples.population import matching
from app.samples.unseen import holdings, sharing_a_question
from blindpair import limits
from blindpair.errors import Invalid
from blindpair.kinds import kind_of
from blindpair.sampling.frame import Frame, group
from blindpair.sampling.fresh import weigh_unseen
from blindpair.schemas.projects import Question
from blindpair.schemas.samples import Design, Setting
from blindpair.stats.arrays import Ints, Mask
from blindpair.wording import counted, quoted


@dataclass(frozen=True, kw_only=True)
class Candidates:
    setting: Setting
    numbers: Ints
    """For each entry of the frame, its item's number."""
    frame: Frame
    seen: Ints
    """The numbers of the population's items that are not in the frame, since earlier samples hold them."""
    repeats: Ints
    """The numbers of those that are in it all the same."""
    asked: Mapping[str, Mask]
    """By question and item number."""
    notes: list[str]


def find_candidates(tx: Session, project: Project, design: Design) -> Candidates:
    """The population is every item of the subset that the run has labelled, bar those used as practice."""
    version = design.codeframe_version or project.codeframe_version
    run = get_run(tx, project, design.run) if design.run else None
    questions, question = _questions(questions_of(tx, project, version), design)
    asked = {name: np.array(each, dtype=bool) for name, each in asked_of(tx, project, questions).items()}
    wanted = _subset(tx, project, design.where) & np.any(list(asked.values()), axis=0)
    eligible = wanted.copy()
    eligible[practice_numbers(tx, project)] = False
    if not eligible.any():
        raise Invalid("The project has no items to draw from. Import them first.")

    frame = _frame(tx, project, design, run, question, version, asked[question.id])
    numbers = np.flatnonzero(eligible if frame.label is None else eligible & (frame.label != NO_LABEL))
    if run and not asked[question.id][numbers].any():
        which = f"The run {quoted([run.id])} has no labels for the question {quoted([question.id])}"
        raise Invalid(f"{which}{' on these items' if design.where else ''}. Submit them first.", field="run")
    frame = frame.of(numbers)

    labelled_as = group(replace(frame, confidence=None, agrees=None)).cell
    earlier = sharing_a_question(tx, project, asked)
    unseen = weigh_unseen(len(numbers), holdings(tx, project, earlier, numbers, labelled_as))
    held, notes = unseen.weight == 0, []
    if again := held.all() or design.reuse_items:
        unseen = weigh_unseen(len(numbers), [])
        notes += [_REPEATS] if held.any() else []
    free, seen = unseen.weight > 0, numbers[(unseen.weight == 0) & ~unseen.unrepresented]
    frame = replace(frame.of(free), weight=None if free.all() else unseen.weight[free])
    setting = Setting(
        run=design.run,
        question=question.id,
        questions=list(asked),
        codeframe_version=version,
        population=frame.size + len(seen),
        unlabelled=int(eligible.sum()) - len(numbers),
        practice=int(wanted.sum() - eligible.sum()),
        seen=len(seen),
        unrepresented=int(unseen.unrepresented.sum()),
        representative=unseen.keeps_the_mix(labelled_as),
    )
    if design.stratify_by:
        frame = _with_sections(tx, project, frame, design.stratify_by, numbers[free])
    if setting.unlabelled:
        notes.append(
            f"{counted(setting.unlabelled, 'item')} with no label in this run are outside the population."
        )
    return Candidates(
        setting=setting,
        numbers=numbers[free],
        frame=frame,
        seen=seen,
        repeats=numbers[held & again],
        asked=asked,
        notes=notes,
    )


_REPEATS = (
    "The draw includes items that earlier samples hold. Nobody is asked the same thing twice, so those need "
    "new coders or a new codeframe, and a run gets a verdict only if it was made before their answers."
)


def _questions(every: Mapping[str, Question], design: Design) -> tuple[list[Question], Question]:
    """Those that coders are asked, and the one that makes the strata."""
    named = {pick_question(every, each, field="questions").id for each in design.questions or every}
    asked = {name: each for name, each in every.items() if name in named}
    if design.question is None and design.run and not design.questions and len(asked) > 1:
        raise Invalid(f"Name the question to stratify by: one of {quoted(asked)}.", field="question")
    question = pick_question(asked, design.question or next(iter(design.questions or asked)))
    if unknown := [code for code in design.priority if code not in question.order]:
        known = f"Use {quoted(question.order)}." if question.codes else "The question has none."
        raise Invalid(f"{quoted(unknown)} is not a code. {known}", field="priority")
    by_labels = design.priority or design.split_by_confidence or design.split_by_run
    if by_labels and (not design.run or design.method == "simple"):
        raise Invalid(
            "Priority codes and splits need a run and a stratified sample. Leave them out.", field="method"
        )
    if design.stratify_by and design.method == "simple":
        raise Invalid(
            "A simple random sample has no strata. Leave out the column to stratify by.", field="method"
        )
    return list(asked.values()), question


def _subset(tx: Session, project: Project, where: Mapping[str, Sequence[str]]) -> Mask:
    """A value that no item has is a slip, which would otherwise leave part of the subset out unnoticed."""
    for name in where:
        present = dict.fromkeys(whole_column(tx, project, name, "where").texts())
        if unknown := [value for value in where[name] if cell_text(value) not in present]:
            raise Invalid(
                f"No item has {quoted(unknown)} in the column {quoted([name])}. "
                f"It holds {quoted(cell for cell in present if cell)}.",
                field="where",
            )
    matches = matching(tx, project, where)
    if where and not matches.any():
        raise Invalid("No item has all of these values at once. Choose a wider subset.", field="where")
    return matches


def _frame(
    tx: Session,
    project: Project,
    design: Design,
    run: Run | None,
    question: Question,
    version: int,
    asked: Mask,
) -> Frame:
    """Of all the project's items, by number."""
    frame = Frame(
        scale=kind_of(question).scale,
        codes=list(question.order),
        bounds=None if question.codes else question.bounds,
        values=[],
        label=None,
        size=project.item_count,
    )
    if run is None:
        return frame
    labels = _labels(tx, project, run, question, version)
    frame = replace(
        frame, values=[*labels.values, None], label=np.where(asked, labels.index, len(labels.values))
    )
    has_confidence = not np.isnan(labels.confidence).all()
    if design.split_by_confidence and not has_confidence:
        raise Invalid(
            f"The run {quoted([run.id])} has no confidences to split by.", field="split_by_confidence"
        )
    by_default = (
        design.split_by_confidence is None and not design.split_by_run and design.method == "stratified"
    )
    if has_confidence and (design.split_by_confidence or by_default):
        frame = replace(frame, confidence=labels.confidence)
    if design.split_by_run:
        second = _labels(tx, project, get_run(tx, project, design.split_by_run), question, version)
        frame = replace(frame, agrees=labels.agree_with(second))
    return frame


def _labels(tx: Session, project: Project, run: Run, question: Question, version: int) -> Labels:
    if run.codeframe_version > version:
        raise Invalid(
            f"The run {quoted([run.id])} used codeframe version {run.codeframe_version}. "
            "Use that or a later one.",
            field="codeframe_version",
        )
    return read_labels(tx, project, run, question.id, version)


def _with_sections(tx: Session, project: Project, frame: Frame, column: str, numbers: Ints) -> Frame:
    every = whole_column(tx, project, column, "stratify_by").texts()
    cells = [every[number] or "(blank)" for number in numbers.tolist()]
    index = {name: place for place, name in enumerate(sorted(set(cells)))}
    if len(index) > limits.STRATIFYING_VALUES:
        raise Invalid(
            f"The column {quoted([column])} has {len(index):,} values, and strata can be made from up to "
            f"{limits.STRATIFYING_VALUES}. Choose a column of groups.",
            field="stratify_by",
        )
    # The database's text cannot hold U+0000.
    names = [name.replace("\0", "")[: limits.ID_CHARACTERS] for name in index]
    return replace(frame, sections=names, section=np.array([index[cell] for cell in cells]))
