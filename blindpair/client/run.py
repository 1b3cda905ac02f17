"""One run of a machine, and its labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from blindpair import schemas
from blindpair.client.tables import Data
from blindpair.client.transport import Address
from blindpair.results import total
from blindpair.schemas.fields import Choice


@dataclass(frozen=True)
class RunClient:
    id: str
    _at: Address = field(repr=False)

    def read(self) -> schemas.runs.RunDetail:
        return self._at.get(schemas.runs.RunDetail)

    def correct(self, **provenance: Any) -> schemas.runs.RunOut:
        """For what was recorded wrongly. Labels made with another model or prompt are a new run."""
        return self._at.send("PATCH", schemas.runs.RunOut, **provenance)

    def delete(self) -> None:
        """Refused if a sample rests on the run."""
        self._at.delete()

    def add_labels(self, labels: Iterable[Mapping[str, Any]]) -> schemas.runs.LabelsStored:
        """Each is `{item, answers: {question: code}, confidence?, rationale?}`. They go in chunks."""
        return total(
            schemas.runs.LabelsStored,
            (self._at / "labels").send_rows("POST", schemas.runs.LabelsStored, "labels", labels),
        )

    def import_labels(self, data: Data, **options: Any) -> schemas.uploads.LabelsReport:
        """From a frame, a table or a batch's results. With `model`, the run is created if need be."""
        return (self._at / "labels" / "upload").upload(schemas.uploads.LabelsReport, data, **options)

    def invalid_labels(self) -> schemas.runs.InvalidTexts:
        """What the machine said outside the codeframe, and what a lead has made of it."""
        return (self._at / "invalid").get(schemas.runs.InvalidTexts)

    def map_invalid(self, question: str, raw: str, value: Choice | None) -> schemas.runs.LabelsMapped:
        """Read `raw` as this code, or with None as invalid again."""
        body = {"question": question, "raw": raw, "value": value}
        return (self._at / "invalid").send_whole("PUT", schemas.runs.LabelsMapped, body)
