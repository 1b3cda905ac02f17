from datetime import datetime
from typing import Any, Literal

from blindpair.schemas.fields import Reply

Action = Literal[
    "drawn",
    "topped_up",
    "closed",
    "reopened",
    "revealed",
    "opened_for_review",
    "adjudicated",
    "answers_imported",
    "codeframe_corrected",
    "codeframe_changed",
    "context_changed",
    "labels_mapped",
    "token_issued",
    "token_replaced",
    "token_revoked",
    "instructions_changed",
    "cluster_changed",
    "format_changed",
    "meta_changed",
    "items_withdrawn",
    "items_erased",
    "items_listed",
    "run_deleted",
    "run_corrected",
    "sample_discarded",
    "coder_excluded",
    "practice_changed",
    "finding_kept",
    "finding_dropped",
    "gate_used",
    "labels_sliced",
]


class Entry(Reply):
    at: datetime
    actor: str
    action: Action
    text: str
    """The action and its detail as a sentence."""
    detail: dict[str, Any]


class AuditPage(Reply):
    entries: list[Entry]
    """Newest first."""
    next_cursor: str | None
