"""A server: its projects, and the ways to start one."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

from blindpair import schemas
from blindpair.client.project import ProjectClient
from blindpair.client.tables import Data
from blindpair.client.transport import connect
from blindpair.errors import Invalid
from blindpair.wording import quoted


class Client:
    """All that a lead or a submitter can do on a Blindpair server.

    Use it to collect blind answers. For ratings that you already have, `agree`, `shares` and `regress` need
    no server. `token` may be a whole sign-in link; the defaults are BLINDPAIR_URL and BLINDPAIR_TOKEN.
    A refusal raises one of `blindpair.errors`, and a passing fault is tried three times.

    >>> with Client("https://coding.example.org", "bp_token") as client:
    ...     client.project("churn").sample("first")
    <Sample 'first' of the project 'churn'>
    """

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self._api = connect(
            url or os.environ.get("BLINDPAIR_URL"), token or os.environ.get("BLINDPAIR_TOKEN", "")
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._api.http.close()

    def me(self) -> schemas.members.Identity:
        return (self._api / "me").get(schemas.members.Identity)

    def work(self) -> schemas.server.Work:
        """How far this token's other requests have got."""
        return (self._api / "work").get(schemas.server.Work)

    def projects(self) -> schemas.projects.Projects:
        return (self._api / "projects").get(schemas.projects.Projects)

    def project(self, id: str) -> ProjectClient:
        """A project that exists. Nothing is sent yet."""
        return ProjectClient(id, self._api / "projects" / id)

    def create_project(
        self,
        id: str,
        questions: Sequence[schemas.projects.Question | Mapping[str, Any]],
        *,
        name: str | None = None,
        **about: Any,
    ) -> ProjectClient:
        """An empty project, which needs the admin's token. `about`: `instructions`, `format`, `cluster`."""
        created = (self._api / "projects").post(
            schemas.projects.ProjectOut, id=id, name=name or id, questions=questions, **about
        )
        return self.project(created.id)

    def create_from(
        self, id: str, data: Data, *, model: str, run: str = "run-1", dry_run: bool = False, **options: Any
    ) -> schemas.uploads.ItemsReport:
        """A project, its items and a run, from one frame or file of texts and labels.

        With no `questions`, the codeframe is made from the labels. `options` are those of `create_project`
        and of `ProjectClient.import_items`, such as `instructions`, `text_column` and `label_columns`.
        """
        about = {
            name: options.pop(name) for name in schemas.projects.ProjectIn.model_fields if name in options
        }
        origin = {
            name: options.pop(name) for name in schemas.imports.Provenance.model_fields if name in options
        }
        if not (model or dry_run):
            raise Invalid("Say which model gave the labels. The annex cites it.", field="model")
        preview = self.preview_items(data, kind=options.pop("kind", None), **options)
        if dry_run:
            return preview
        if "questions" not in about:
            about = {"questions": _proposed(preview), "format": preview.format} | about
            found = preview.columns.labels
            options["label_columns"] = [f"{each.question}={name}" for each in found for name in each.columns]
        report = self.create_project(id, **about).import_items(
            data, run=run, model=model, **origin, **options
        )
        report.warnings = list(dict.fromkeys([*preview.warnings, *report.warnings]))
        return report

    def preview_items(self, data: Data, **columns: Any) -> schemas.uploads.PreviewReport:
        """How a frame or file would be read, and the codeframe that its labels suggest. Nothing is stored."""
        return (self._api / "previews" / "items").upload(schemas.uploads.PreviewReport, data, **columns)

    def preview_codeframe(self, data: Data, **columns: Any) -> schemas.uploads.CodeframeReport:
        """Read a table with a row for each code. Its `questions` can go to `create_project`."""
        return (self._api / "previews" / "codeframe").upload(schemas.uploads.CodeframeReport, data, **columns)


def _proposed(preview: schemas.uploads.PreviewReport) -> list[schemas.projects.Question]:
    if preview.problems:
        raise Invalid(" ".join(problem.text for problem in preview.problems[:3]), field="file")
    if not preview.questions:
        candidates = quoted(preview.candidates.label or preview.columns.meta) or "none"
        raise Invalid(f"No column is plainly the labels. Name one of: {candidates}.", field="label_columns")
    return preview.questions
