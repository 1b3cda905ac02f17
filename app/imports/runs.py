"""The run that an upload's labels go to."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from app.access.callers import Caller
from app.changes.batches import Batch
from app.imports.label_columns import Matchers, matchers_for
from app.models import Run
from app.projects.codeframes import questions_of
from app.runs.service import create_run, list_runs
from blindpair.errors import Invalid
from blindpair.files import batches
from blindpair.files.table import Table
from blindpair.schemas.imports import Provenance
from blindpair.schemas.runs import RunIn
from blindpair.wording import quoted


def open_run(
    batch: Batch, caller: Caller, run_id: str, given: Provenance, table: Table
) -> tuple[Run, Matchers]:
    """Create the run, or check that what is said of it fits the one that exists."""
    provenance = given.model_dump(include=set(Provenance.model_fields), exclude_none=True)
    if given.parameters:
        provenance["parameters"] = _json_object(given.parameters)
    with batch.db.read() as tx:
        existing = next((run for run in list_runs(tx, batch.project) if run.id == run_id), None)
    if existing:
        defaults = {name: getattr(existing, name) for name in Provenance.model_fields}
    else:
        defaults = _stated_by_batch(table)
    try:
        wanted = RunIn(id=run_id, **defaults | provenance)
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0])
        mend = "Give it with the file" if fault["type"] == "missing" else fault["msg"]
        raise Invalid(f"The new run {quoted([run_id])} needs its {field}. {mend}.", field=field) from None
    with batch.write() as tx:
        run = create_run(tx, batch.project, wanted, submitter_pk=caller.submitter_pk)
    with batch.db.read() as tx:
        return run, matchers_for(questions_of(tx, batch.project, run.codeframe_version))


def _stated_by_batch(table: Table) -> dict[str, Any]:
    if table.format not in batches.PROVIDERS:
        return {}
    models = sorted(set(table.filled(table.index(batches.MODEL))))
    stated = {"provider": batches.PROVIDERS[table.format], "model": ", ".join(models)}
    return {name: value for name, value in stated.items() if value}


def _json_object(text: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError:
        raise Invalid(
            'The parameters must be JSON, such as {"temperature": 0}.', field="parameters"
        ) from None
