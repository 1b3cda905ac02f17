"""Importing a file of items, with any labels that it holds."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy.orm import Session

from app.access.callers import Caller
from app.db.database import Database
from app.imports import proposal, waves
from app.imports.checking import Checks, Upload
from app.imports.item_columns import (
    ItemColumns,
    Texts,
    choose_id,
    choose_texts,
    cluster_candidates,
    column_doubts,
    id_candidates,
    item_columns,
    text_candidates,
)
from app.imports.item_rows import read_items, real_clashes, report_clashes
from app.imports.label_columns import by_question, find_slots, named_like_labels
from app.imports.label_rows import MachineColumns, machine_columns, read_labels
from app.imports.runs import open_run
from app.items.service import add_items
from app.models.projects import Project
from app.projects.codeframes import questions_of
from app.projects.service import edit_project
from app.runs.labels import add_labels
from blindpair.errors import Invalid
from blindpair.files.ratings import Rating, RatingColumns
from blindpair.files.table import Table
from blindpair.schemas.imports import ItemsFile, ItemsUpload
from blindpair.schemas.projects import ProjectChange, Question
from blindpair.schemas.uploads import ItemsReport
from blindpair.wording import counted, quoted


def import_items(db: Database, caller: Caller, upload: Upload, wanted: ItemsUpload) -> ItemsReport:
    """Items and their labels appear together, or not at all."""
    table = upload.table
    report = ItemsReport(file=upload.describe())
    checks = Checks(upload, report, dry_run=wanted.dry_run)
    with checks.attempt(), checks.batch(db, caller) as batch:
        with db.read() as tx:
            questions = questions_of(tx, batch.project)
            wanted = waves.with_defaults(tx, batch.project, table, wanted, checks)
            upload.keep_earlier_ids(tx, batch.project)
        item, texts = choose_id_and_texts(table, wanted, questions, report)
        machine = None
        if wanted.run and not wanted.no_labels:
            report.run = wanted.run
            run, matchers = open_run(batch, caller, wanted.run, wanted, table)
            ratings = RatingColumns(item, find_slots(table, matchers, wanted, [item, *texts.indexes]))
            machine = machine_columns(table, ratings, matchers, wanted, checks)
        else:
            _note_unused_labels(table, wanted, questions, texts, checks)
        columns = settle_columns(table, wanted, item, texts, machine, report)
        clashes: set[str] = set()
        items = read_items(upload, columns, checks, report)
        added = add_items(batch, items, on_clash=clashes.update, source=upload.name)
        report.added, report.unchanged = added.added, added.unchanged
        if back := added.were_erased:
            checks.warn(
                f"This file brings back {counted(len(back), 'erased item')}: {quoted(back)}. If that is not "
                "meant, remove those rows from it, and erase any that have been stored."
            )
        report_clashes(upload, columns, real_clashes(batch, upload, columns, clashes, report), checks)
        if machine:
            asked = {name: matcher.question for name, matcher in matchers.items()}
            given = ratings_of_items(upload, columns, machine, asked, checks)
            labels = read_labels(table, given, machine, wanted, checks)
            report.labels = add_labels(batch, run, labels, complete=True)
        shows_chats = bool(columns.chats) and batch.project.format == "plain" and not batch.project.item_count
        if shows_chats:
            checks.warn("The texts are lists of messages, so coders will see them as chats.")

        def finish(tx: Session, project: Project) -> None:
            waves.remember(tx, project, wanted, report.columns)
            if shows_chats:
                edit_project(tx, project, ProjectChange(format="chat"))

        batch.last_steps.append(finish)
    return report


def choose_id_and_texts(
    table: Table, wanted: ItemsFile, questions: Mapping[str, Question], report: ItemsReport
) -> tuple[int | None, Texts]:
    """The candidates are noted first, so that a report has them even where no choice can be made."""
    ids = id_candidates(table)
    given = [index for indexes in by_question(table, wanted.label_columns).values() for index in indexes]
    taken = [*given, *([table.index(wanted.id_column)] if wanted.id_column else ids)]
    candidates = text_candidates(table, taken, named_like_labels(table, questions))
    report.candidates.id, report.candidates.text = table.names_of(ids), table.names_of(candidates)
    report.candidates.label = table.names_of(proposal.label_candidates(table, ids + candidates))
    item = choose_id(table, wanted)
    report.columns.id = table.name_of(item)
    texts = choose_texts(table, wanted, questions.values(), candidates)
    report.columns.text, report.columns.texts = (
        table.name_of(texts.main),
        table.names_of(texts.named.values()),
    )
    return item, texts


def settle_columns(
    table: Table,
    wanted: ItemsFile,
    item: int | None,
    texts: Texts,
    machine: MachineColumns | None,
    report: ItemsReport,
) -> ItemColumns:
    columns = item_columns(table, wanted, item, texts, machine.indexes if machine else ())
    report.columns.context, report.columns.meta = list(columns.context), list(columns.meta)
    report.columns.labels = machine.describe(table) if machine else []
    report.candidates.cluster = cluster_candidates(table, columns)
    report.warnings += column_doubts(table, wanted, columns)
    return columns


def _note_unused_labels(
    table: Table, wanted: ItemsUpload, questions: Collection[str], texts: Texts, checks: Checks
) -> None:
    if wanted.no_labels:
        return
    if wanted.label_columns or wanted.confidence_columns or wanted.rationale_columns or wanted.model:
        raise Invalid("Labels belong to a run. Give the run an id.", field="run")
    if labels := set(named_like_labels(table, questions)) - set(texts.indexes):
        checks.warn(
            f"{table.quote(sorted(labels))} may hold a machine's output, but no run was named, so it is kept "
            "as a hidden column. To store labels, upload the file again to a run."
        )


def ratings_of_items(
    upload: Upload,
    columns: ItemColumns,
    machine: MachineColumns,
    questions: Mapping[str, Question],
    checks: Checks,
) -> Iterator[Rating]:
    """The labels of the rows that became items, for the questions that are asked of them."""
    left_out = set(checks.bad_rows)

    def on_problem(row: int, message: str) -> None:
        if row not in left_out:
            checks.problem(row, message)

    for rating in machine.ratings.ratings(upload.table, on_problem):
        cells = rating.cells
        if (
            rating.row not in left_out
            and columns.is_item(cells)
            and columns.is_asked(questions[rating.question], cells)
        ):
            yield rating if columns.id is not None else rating._replace(item=upload.made_id(rating.row))
