"""Reading a file of items and labels before there is a project to put them in."""

from collections import Counter

from app import progress
from app.db.types import to_json
from app.imports import proposal
from app.imports.checking import MOST_PROBLEMS, Checks, Upload
from app.imports.item_columns import ItemColumns, is_chat
from app.imports.item_rows import read_items, report_clashes
from app.imports.items import choose_id_and_texts, ratings_of_items, settle_columns
from app.imports.label_columns import matchers_for
from app.imports.label_rows import MachineColumns, machine_columns, read_labels
from app.imports.proposed_codes import propose_question
from app.runs.leakage import Pairs, mirror_test
from blindpair.errors import Invalid
from blindpair.files.matching import Matcher
from blindpair.files.ratings import RatingColumns, Slot
from blindpair.files.table import Table, ignore_row
from blindpair.findings.columns import Column
from blindpair.schemas.imports import ItemsPreview
from blindpair.schemas.runs import InvalidLabel, LabelsStored
from blindpair.schemas.uploads import ItemsReport, PreviewReport
from blindpair.wording import quoted


def preview_items(upload: Upload, wanted: ItemsPreview) -> PreviewReport:
    table = upload.table
    report = PreviewReport(file=upload.describe())
    checks = Checks(upload, report, dry_run=True)
    with checks.attempt():
        item, texts = choose_id_and_texts(table, wanted, {}, report)
        has_chats = any(is_chat(table, index) for index in texts.indexes)
        report.format = "chat" if has_chats else "plain"
        machine = None
        if not wanted.no_labels and (slots := proposal.find_slots(table, wanted, item, texts)):
            questions = [slot.question for slot in slots]
            machine = machine_columns(table, RatingColumns(item, slots), questions, wanted, checks)
        columns = settle_columns(table, wanted, item, texts, machine, report)
        _count_items(upload, columns, checks, report)
        if machine:
            _propose(upload, columns, machine, wanted, checks, report)
        checks.stop_at_problems()
    return report


def _count_items(upload: Upload, columns: ItemColumns, checks: Checks, report: ItemsReport) -> None:
    contents: dict[str, int] = {}
    clashes = set()
    for item in progress.track(read_items(upload, columns, checks, report), "Reading items"):
        content = hash((item.text, *item.texts.items(), *item.context.items(), *item.meta.items()))
        if item.id not in contents:
            contents[item.id] = content
        elif contents[item.id] == content:
            report.unchanged += 1
        else:
            clashes.add(item.id)
    report.added = len(contents)
    report_clashes(upload, columns, clashes, checks)


def _propose(
    upload: Upload,
    columns: ItemColumns,
    machine: MachineColumns,
    wanted: ItemsPreview,
    checks: Checks,
    report: PreviewReport,
) -> None:
    """Propose the questions, and count the labels as an import under them would."""
    table = upload.table
    every = progress.track(machine.ratings.ratings(table, ignore_row), "Reading labels")
    said = proposal.tally(each for each in every if columns.is_item(each.cells))
    questions = {}
    for place, slot in enumerate(machine.ratings.slots):
        about = proposal.what_about(table, columns.texts, wanted, slot.question, place)
        questions[slot.question], withheld = propose_question(
            table, slot, said[slot.question], wanted.kind, about
        )
        if withheld:
            report.withheld[slot.question] = withheld
            checks.warn(
                f"{quoted(withheld)} looks like the mark of a failed call, so it is not proposed as a code, "
                "and counts as invalid. If it is a code, add it to the codeframe."
            )
    report.questions = list(questions.values())
    matchers = matchers_for(questions)
    counts = {name: Counter(dict.fromkeys(matcher.question.order, 0)) for name, matcher in matchers.items()}
    report.labels = labels = LabelsStored()
    ratings = progress.track(ratings_of_items(upload, columns, machine, questions, checks), "Checking labels")
    for label in read_labels(table, ratings, machine, wanted, checks):
        labels.added += 1
        value = matchers[label.question].match(label.said)
        if value is not None:
            counts[label.question].update(matchers[label.question].kind.codes_in(value))
        elif label.said is None:
            labels.failed += 1
        else:
            labels.invalid += 1
            if labels.invalid <= MOST_PROBLEMS:
                labels.invalid_labels.append(
                    InvalidLabel(item=label.item, question=label.question, raw=str(label.said))
                )
    report.code_counts = {name: dict(count) for name, count in counts.items()}
    for slot in machine.ratings.slots:
        _refuse_mirrors(table, columns, slot, matchers[slot.question])


def _refuse_mirrors(table: Table, columns: ItemColumns, slot: Slot, matcher: Matcher) -> None:
    mirrors = mirror_test(matcher)
    matched = (matcher.match(slot.columns.read(cells)) for _, cells in table.head)
    labels = Column.of(slot.question, (None if label is None else to_json(label) for label in matched))
    for name, index in columns.context.items():
        if mirrors(Pairs(Column.of(name, (cells[index] or None for _, cells in table.head)), labels), True):
            raise Invalid(
                f"The context column {quoted([name])} mirrors the labels, so coders would not be blind. "
                "Leave it out of the context.",
                field="context_columns",
            )
