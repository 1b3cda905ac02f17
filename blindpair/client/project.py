"""One project: its set-up, its members, and what spans its samples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from blindpair import schemas
from blindpair.client.exports import File, export, refuse_unblinding
from blindpair.client.labelling import Ask, label
from blindpair.client.run import RunClient
from blindpair.client.sample import Analysed, SampleClient
from blindpair.client.tables import Data, as_rows
from blindpair.results import total

Row = Mapping[str, Any]


class ProjectClient(Analysed):
    """Keyword options are the fields of the matching route, which /docs on the server lists."""

    def __repr__(self) -> str:
        return f"<Project {self.id!r}>"

    def read(self) -> schemas.projects.ProjectOut:
        return self._at.get(schemas.projects.ProjectOut)

    def edit(self, **changes: Any) -> schemas.projects.ProjectOut:
        """Change `name`, `instructions`, `format` or `cluster`."""
        return self._at.send("PATCH", schemas.projects.ProjectOut, **changes)

    def delete(self, name: str) -> None:
        """Delete the project with all its answers. `name` must be its name."""
        self._at.delete(name=name)

    def instructions(self) -> schemas.projects.InstructionsHistory:
        return (self._at / "instructions").get(schemas.projects.InstructionsHistory)

    def audit_log(self) -> Iterator[schemas.audit.Entry]:
        """Newest first."""
        return (
            entry for page in (self._at / "audit").pages(schemas.audit.AuditPage) for entry in page.entries
        )

    # The codeframe

    def codeframes(self) -> schemas.projects.Codeframes:
        return (self._at / "codeframes").get(schemas.projects.Codeframes)

    def save_codeframe(self, questions: Sequence[Any], **options: Any) -> schemas.projects.CodeframeSaved:
        """A changed label is a new meaning, unless `spelling` is true. `mapping` merges codes."""
        return (self._at / "codeframe").send(
            "PUT", schemas.projects.CodeframeSaved, questions=questions, **options
        )

    def import_codeframe(self, data: Data, **options: Any) -> schemas.uploads.CodeframeReport:
        return (self._at / "codeframe" / "upload").upload(schemas.uploads.CodeframeReport, data, **options)

    def practice(self) -> schemas.practice.PracticeOut:
        return (self._at / "practice").get(schemas.practice.PracticeOut)

    def set_practice(self, items: Sequence[Row]) -> schemas.practice.PracticeOut:
        """Each is `{item, answers, feedback}`."""
        return (self._at / "practice").send("PUT", schemas.practice.PracticeOut, items=items)

    # Items

    def import_items(self, data: Data, **options: Any) -> schemas.uploads.ItemsReport:
        """From a frame or a file, all or nothing. With `run` and `model`, its labels are stored too."""
        return (self._at / "items" / "upload").upload(schemas.uploads.ItemsReport, data, **options)

    def add_items(self, items: Iterable[Row]) -> schemas.items.ItemsAdded:
        """Each is `{id, text, context?, meta?}`. Any number may be given, and they go in chunks."""
        return total(
            schemas.items.ItemsAdded,
            (self._at / "items").send_rows("POST", schemas.items.ItemsAdded, "items", items),
        )

    def items(self, *, unlabelled_by: str | None = None) -> schemas.items.ItemPage:
        """Every item, or those on which a run has a missing or failed label."""
        pages = (self._at / "items").pages(schemas.items.ItemPage, unlabelled_by=unlabelled_by)
        return schemas.items.ItemPage(items=[item for page in pages for item in page.items], next_cursor=None)

    def update_meta(self, items: Iterable[Row]) -> schemas.items.MetaChanged:
        """Add or correct hidden columns. Each row is an `id` and the cells to set."""
        rows = (
            {"id": row["id"], "meta": {name: row[name] for name in row if name != "id"}}
            for row in as_rows(items)
        )
        kind = schemas.items.MetaChanged
        found = total(kind, (self._at / "items").send_rows("PATCH", kind, "items", rows))
        found.columns, found.waiting = list(dict.fromkeys(found.columns)), list(dict.fromkeys(found.waiting))
        return found

    def import_columns(self, data: Data, **options: Any) -> schemas.uploads.ColumnsReport:
        """The same from a frame or a file that has the items' ids."""
        return (self._at / "columns" / "upload").upload(schemas.uploads.ColumnsReport, data, **options)

    def imports(self) -> schemas.items.Imports:
        return (self._at / "items" / "imports").get(schemas.items.Imports)

    def withdraw(self, *items: str, **options: Any) -> schemas.items.ItemsWithdrawn:
        """Take back these items, or with `import_id` a whole import. `erase` destroys their texts too."""
        return (self._at / "items" / "withdraw").post(
            schemas.items.ItemsWithdrawn, items=items or None, **options
        )

    def columns(self) -> schemas.items.Columns:
        return (self._at / "columns").get(schemas.items.Columns)

    def show_columns(self, context: Sequence[str]) -> schemas.items.Columns:
        """Choose the columns that coders see."""
        return (self._at / "columns").send("PUT", schemas.items.Columns, context=context)

    def subsets(self, column: str) -> schemas.plans.Subsets:
        """A column's values, for a draw's `where`."""
        return (self._at / "subsets").get(schemas.plans.Subsets, column=column)

    # Runs

    def runs(self) -> schemas.runs.Runs:
        return (self._at / "runs").get(schemas.runs.Runs)

    def run(self, id: str) -> RunClient:
        return RunClient(id, self._at / "runs" / id)

    def create_run(self, id: str, *, model: str, **provenance: Any) -> RunClient:
        """Safe to repeat. It is refused if the run exists with another model or prompt."""
        return self.run((self._at / "runs").post(schemas.runs.RunOut, id=id, model=model, **provenance).id)

    def label(
        self,
        run: str,
        ask: Ask,
        *,
        only: Iterable[schemas.items.ItemOut] | None = None,
        model: str | None = None,
        **provenance: Any,
    ) -> schemas.runs.LabelsStored:
        """Fill a run with `ask(item, question)`, which gives what the model said, or None for a failed call.

        With `model`, the run is created first. Call it again to go on after a stop, and to retry failures.
        `only` limits it to some items, such as `sample.items().items`.
        """
        filled = self.run(run) if model is None else self.create_run(run, model=model, **provenance)
        questions = self.codeframes().codeframes[filled.read().codeframe_version - 1].questions
        pages = (self._at / "items").pages(schemas.items.ItemPage, unlabelled_by=run)
        lacking = (item for page in pages for item in page.items)
        wanted = None if only is None else {item.id for item in only}
        return label(
            filled, (item for item in lacking if wanted is None or item.id in wanted), questions, ask
        )

    # Members

    def members(self) -> schemas.members.Members:
        return (self._at / "members").get(schemas.members.Members)

    def invite(
        self,
        *ids: str,
        role: schemas.members.MemberRole = "coder",
        is_lead: bool = False,
        replace: bool = False,
    ) -> schemas.members.Invitations:
        """Each link is shown once. With `replace`, an existing member gets a new one and the old one ends."""
        invited = [
            (self._at / "members").post(schemas.members.Invitation, id=id, role=role, is_lead=is_lead)
            for id in ids
        ]
        return schemas.members.Invitations(
            members=[self.replace_token(each.id) if replace and not each.token else each for each in invited]
        )

    def replace_token(self, member: str) -> schemas.members.Invitation:
        return (self._at / "members" / member / "token").post(schemas.members.Invitation)

    def revoke_token(self, member: str) -> schemas.members.MemberOut:
        return (self._at / "members" / member / "token").send("DELETE", schemas.members.MemberOut)

    def exclude(self, coder: str, reason: str) -> schemas.members.MemberOut:
        """Their answers stop counting, and their places are offered again. The annex says so."""
        return (self._at / "members" / coder / "exclude").post(schemas.members.MemberOut, reason=reason)

    # Samples

    def plan(self, **design: Any) -> schemas.plans.PlanOut:
        """What `draw` would take and how precise it would be, or the size that `half_width` needs."""
        return (self._at / "plan").post(schemas.plans.PlanOut, **design)

    def draw(self, id: str, *, run: str | None = None, **design: Any) -> SampleClient:
        """Draw a sample, and open it to coders. With no `run`, it is a pilot among people."""
        return self.sample(
            (self._at / "samples").post(schemas.samples.SampleOut, id=id, run=run, **design).id
        )

    def import_answers(self, sample: str, data: Data, **options: Any) -> schemas.uploads.AnswersReport:
        """Human answers that were collected elsewhere become a closed sample."""
        return (self._at / "answers" / "upload").upload(
            schemas.uploads.AnswersReport, data, sample=sample, **options
        )

    def samples(self) -> schemas.samples.Samples:
        return (self._at / "samples").get(schemas.samples.Samples)

    def sample(self, id: str) -> SampleClient:
        return SampleClient(id, self._at / "samples" / id, self.id, self.reveal_cost)

    def standing(self) -> schemas.ongoing.Standing:
        """Each sample's result, and the items that none covers."""
        return (self._at / "standing").get(schemas.ongoing.Standing)

    def trend(self, question: str | None = None) -> schemas.ongoing.Trend:
        """Agreement wave by wave. Its `alarm` is None unless agreement has fallen."""
        return (self._at / "trend").get(schemas.ongoing.Trend, question=question)

    # Findings and exports

    def kept_findings(self) -> schemas.findings.KeptFindings:
        return (self._at / "findings").get(schemas.findings.KeptFindings)

    def keep_finding(self, **finding: Any) -> schemas.findings.KeptFinding:
        """Keep `shares={…}` or `regression={…}` for the annex."""
        return (self._at / "findings").post(schemas.findings.KeptFinding, **finding)

    def drop_finding(self, id: int | str) -> None:
        (self._at / "findings" / id).delete()

    def reveal_cost(
        self, *, sample: str | None = None, run: str | None = None
    ) -> schemas.validation.RevealCost:
        """Which samples an export would unblind, because answers are still due on its items."""
        return (self._at / "reveal-cost").get(schemas.validation.RevealCost, sample=sample, run=run)

    def export_analysis(self, file: File | None = None, *, unblind: bool = False, **options: Any) -> Any:
        """A row for every item, with a corrected value for each code. With no file, a data frame."""
        return self._export_items("analysis", file, unblind, options)

    def export_coded(self, file: File | None = None, *, unblind: bool = False, **options: Any) -> Any:
        """Every item with its final code and that code's source. With no file, a data frame."""
        return self._export_items("coded", file, unblind, options)

    def export_codeframe(self, file: File | None = None, **options: Any) -> Any:
        return export(self._at / "exports" / "codeframe", file, **options)

    def _export_items(self, name: str, file: File | None, unblind: bool, options: dict[str, Any]) -> Any:
        if not unblind:
            refuse_unblinding(self.reveal_cost(run=options.get("run")))
        return export(self._at / "exports" / name, file, **options)
