"""Importing human answers that were collected elsewhere, through the reader that `agree` uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from sqlalchemy.orm import Session

from app import progress
from app.access.callers import Caller
from app.changes.batches import project_lock
from app.changes.turns import load_project
from app.db.database import Database
from app.imports.checking import Checks, Upload
from app.imports.coder_columns import ProjectCodeframe
from app.imports.imported_sample import Collected, prepare_import, store_import
from app.imports.item_columns import choose_id
from app.imports.label_columns import is_code_of, matchers_for
from app.imports.label_rows import MachineColumns
from app.items.service import known_numbers
from app.models import Project
from app.projects.codeframes import pick_question, questions_of
from app.runs.service import list_runs
from blindpair import limits
from blindpair.errors import Invalid, TooLarge
from blindpair.files.cells import is_missing
from blindpair.files.errors import Ambiguous
from blindpair.files.matching import Matcher, fold
from blindpair.files.multicode import split_known_codes
from blindpair.files.sheet import Sheet, sheet_of
from blindpair.files.strata import read_strata
from blindpair.ratings.layout import Layout, Said, missing_marks, read_by
from blindpair.ratings.proposal import check_ids, propose
from blindpair.ratings.rated import MAX_VALUE_PAIRS
from blindpair.schemas.fields import ID_PATTERN, Choice
from blindpair.schemas.imports import AnswersUpload
from blindpair.schemas.ratings import LayoutOptions, RatingsOptions
from blindpair.schemas.uploads import AnswersReport
from blindpair.wording import quoted

_OWN_FIELDS = {"rater_column": "coder_column", "raters": "coder_columns"}


def import_answers(db: Database, caller: Caller, upload: Upload, wanted: AnswersUpload) -> AnswersReport:
    report = AnswersReport(file=upload.describe(), sample=wanted.sample)
    checks = Checks(upload, report, dry_run=wanted.dry_run)
    with checks.attempt(), project_lock(db, caller.project_pk):
        with db.read() as tx:
            project = load_project(tx, caller.project_pk)
            collected = _collect(tx, project, upload, wanted, checks, report)
            prepared = prepare_import(tx, project, wanted, collected)
        report.items, report.strata = len(collected.answers), len(prepared.design.strata)
        report.double_coded = sum(len(by_coder) > 1 for by_coder in collected.answers.values())
        report.coders = Counter(coder for by_coder in collected.answers.values() for coder in by_coder)
        report.not_random = not prepared.sample.representative
        report.warnings += prepared.sample.notes
        if not wanted.dry_run:
            store_import(db, caller, prepared)
    return report


def _collect(
    tx: Session,
    project: Project,
    upload: Upload,
    wanted: AnswersUpload,
    checks: Checks,
    report: AnswersReport,
) -> Collected:
    progress.report("Reading answers")
    questions = questions_of(tx, project)
    if wanted.question:
        pick_question(questions, wanted.question)
    upload.keep_earlier_ids(tx, project)
    runs = {name for run in list_runs(tx, project) for name in (run.id, run.model)}
    known = ProjectCodeframe(matchers_for(questions), wanted, runs, checks.warn)
    layout = _layout(sheet_of(upload.table, checks.problem), upload, known)
    table, columns = layout.sheet.table, layout.columns
    report.layout = layout.describe()
    report.columns.id = table.name_of(columns.item)
    report.columns.labels = MachineColumns(columns, {}, {}, ()).describe(table)
    report.warnings += layout.left_out

    answers: dict[str, dict[str, dict[str, Choice]]] = defaultdict(lambda: defaultdict(dict))
    rows: dict[str, int] = {}
    for said in known.by_humans(layout, read_by(layout, checks.problem)):
        for row, coder, choice in _choices(layout, said, known, checks):
            number = int(layout.sheet.rows[row])
            item = upload.made_id(number) if columns.item is None else layout.sheet[columns.item][row]
            rows.setdefault(item, row)
            if answers[item][coder].setdefault(said.question, choice) != choice:
                who, which = quoted([coder]), quoted([item])
                checks.problem(number, f"{who} has already given the item {which} another answer. Keep one.")
    _check_size(answers.values(), len(answers))
    numbers = known_numbers(tx, project, list(answers), project.item_count)
    if answers and not numbers and columns.item is None:
        raise Invalid(
            f"No column has the items' ids. Name the id column: one of {quoted(table.names)}.",
            field="id_column",
        )
    for item in [item for item in answers if item not in numbers]:
        checks.problem(
            int(layout.sheet.rows[rows[item]]),
            f"The project has no item {quoted([item])}. Import it first, or correct the id.",
        )
    checks.stop_at_problems()
    if not answers:
        raise Invalid("The file has no human answers. Check its columns.", field="file")
    strata = read_strata(layout.sheet, layout.design, np.array(list(rows.values())))
    return Collected({numbers[item]: by_coder for item, by_coder in answers.items()}, strata)


def _layout(sheet: Sheet, upload: Upload, known: ProjectCodeframe) -> Layout:
    """The reader's doubts come back with this route's names for their options."""
    try:
        layout = propose(sheet, _options(upload, known.wanted), known)
    except Ambiguous as doubt:
        readings = (
            (text, {_OWN_FIELDS.get(name, name): value for name, value in fields.items()})
            for text, fields in doubt.readings
        )
        raise Ambiguous(doubt.cause, *readings) from None
    if not known.wanted.id_column:
        check_ids(layout)
    return layout


def _options(upload: Upload, wanted: AnswersUpload) -> RatingsOptions:
    """The ids must be the project's, so their column is chosen as in an import of items."""
    if wanted.shape == "counts":
        raise Invalid("Counts do not say who gave each answer. Give each coder a column.", field="shape")
    item = None if wanted.shape == "rows" else upload.table.name_of(choose_id(upload.table, wanted))
    stated = wanted.model_dump(include=set(LayoutOptions.model_fields))
    shape = wanted.shape or ("wide" if wanted.coder_columns else None)
    return RatingsOptions(
        **stated | {"id_column": item, "make_ids": item is None, "shape": shape},
        rater_column=wanted.coder_column,
    )


def _choices(
    layout: Layout, said: Said, known: ProjectCodeframe, checks: Checks
) -> Iterator[tuple[int, str, Choice]]:
    """Each answer's place in the sheet, its coder and its stored form."""
    matcher = known.matchers.get(said.question)
    absent = set(map(fold, known.wanted.missing))
    values = [matcher.match(text) if matcher and text else None for text in said.cell.texts]
    missing = [
        fold(text) in absent or (value is None and (is_missing(text) or text == "[]"))
        for text, value in zip(said.cell.texts, values, strict=True)
    ]
    for sentence in missing_marks(said.cell, missing):
        checks.warn(f"{sentence} If that is an answer, add it to the codeframe.")

    @cache
    def checked(place: int, coder: str) -> Choice:
        if matcher is None:
            raise Invalid(f"There is no question {quoted([said.question])}. Use {quoted(known.matchers)}.")
        if (value := values[place]) is None:
            # Unlike a machine's label, an answer outside the codeframe cannot be kept.
            text, mend = said.cell.texts[place], _mend(matcher, said.cell.texts[place])
            cause = f"{quoted([text])} from {quoted([coder])} is not a code of {quoted([said.question])}."
            told = any(each.message.endswith(mend) for each in checks.report.problems)
            raise Invalid(cause if told else f"{cause} {mend}")
        if len(coder) > limits.ID_CHARACTERS or not re.fullmatch(ID_PATTERN, coder):
            raise Invalid(f"{quoted([coder])} cannot be a coder's id. Give a short one, with no slash.")
        return matcher.kind.check(value, "file")

    for row, place, rater in zip(
        said.row.tolist(), said.cell.at.tolist(), said.rater.at.tolist(), strict=True
    ):
        if not missing[place]:
            try:
                yield row, said.rater.texts[rater], checked(place, said.rater.texts[rater])
            except Invalid as error:
                checks.problem(int(layout.sheet.rows[row]), error.detail)


def _mend(matcher: Matcher, text: str) -> str:
    if matcher.kind.has_codes and not matcher.kind.several and split_known_codes(text, is_code_of(matcher)):
        return "It holds several, and the question takes one. Make it a multiple question, or keep one code."
    use = quoted(matcher.question.order) if matcher.kind.has_codes else matcher.kind.describe()
    return f"Use {use}, leave it blank, or name it as missing."


def _check_size(by_item: Iterable[dict[str, dict[str, Choice]]], items: int) -> None:
    answers = pairs = 0
    for by_coder in by_item:
        answers += len(by_coder)
        different = len(set(map(str, by_coder.values())))
        pairs += different * (different - 1) // 2
    if items > limits.SAMPLE_ITEMS or answers > limits.ASSIGNMENTS or pairs > MAX_VALUE_PAIRS:
        raise TooLarge(
            f"A sample may have {limits.SAMPLE_ITEMS:,} items, {limits.ASSIGNMENTS:,} answers and "
            f"{MAX_VALUE_PAIRS:,} pairs of different answers to one item. Split the file."
        )
