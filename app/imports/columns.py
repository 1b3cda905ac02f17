"""Adding or changing the hidden columns of stored items, from a file with their ids."""

from collections.abc import Iterator
from typing import Any

from app.access.callers import Caller
from app.corrections.meta import change_meta
from app.db.database import Database
from app.imports.checking import Checks, Upload
from app.imports.item_columns import choose_id, id_candidates
from app.imports.item_rows import id_fault
from blindpair import limits
from blindpair.errors import Invalid
from blindpair.files import names
from blindpair.schemas.imports import ColumnsUpload
from blindpair.schemas.uploads import ColumnsReport
from blindpair.wording import quoted


def import_columns(db: Database, caller: Caller, upload: Upload, wanted: ColumnsUpload) -> ColumnsReport:
    table = upload.table
    report = ColumnsReport(file=upload.describe())
    report.candidates.id = table.names_of(id_candidates(table))
    checks = Checks(upload, report, dry_run=wanted.dry_run)
    with checks.attempt(), checks.batch(db, caller) as batch:
        if (item := choose_id(table, wanted)) is None:
            raise Invalid(
                f"The file needs the items' ids. Name the id column: one of {quoted(table.names, 30)}.",
                field="id_column",
            )
        project = batch.project
        shown = {
            *project.text_columns,
            *project.context_columns,
            *table.names_of(table.usual(names.TEXT[:2])),
        }
        others = [index for index, name in enumerate(table.names) if index != item and name not in shown]
        indexes = [table.index(name) for name in wanted.columns] or others
        if not indexes:
            raise Invalid("The file has no columns but ids and what coders see. Add one.", field="file")
        report.columns.id, report.columns.meta = table.name_of(item), table.names_of(indexes)

        def changes() -> Iterator[tuple[str, dict[str, Any]]]:
            for row, cells in table.rows(checks.problem):
                if fault := id_fault(item_id := cells[item].strip()):
                    checks.problem(row, fault)
                elif max(map(len, cells)) > limits.TEXT_CHARACTERS:
                    checks.problem(row, f"A cell has more than {limits.TEXT_CHARACTERS:,} characters.")
                else:
                    yield item_id, {table.names[index]: cells[index] or None for index in indexes}

        report.changed = change_meta(batch, changes())
        if waiting := report.changed.waiting:
            report.warnings.append(
                f"Findings, subgroups and plans by {quoted(report.changed.columns)} will be refused until "
                f"you finish or close {quoted(waiting)}, since they could give a due item's label away."
            )
    return report
