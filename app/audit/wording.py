"""An entry of the log as a sentence."""

from collections.abc import Callable
from typing import Any

from blindpair.schemas.audit import Action
from blindpair.wording import counted, quoted

Detail = dict[str, Any]


def _name(detail: Detail, key: str) -> str:
    return quoted([str(detail[key])])


def _optional(lead_in: str, detail: Detail, key: str) -> str:
    return f" {lead_in} {_name(detail, key)}" if detail.get(key) else ""


def _items(detail: Detail, key: str = "items") -> str:
    return counted(detail[key], "item")


def _reason(detail: Detail) -> str:
    return f": {detail['reason']}" if detail.get("reason") else ""


def _secret(detail: Detail) -> str:
    noun = "token" if detail["role"] == "submitter" else "link"
    return f"{noun} for the {detail['role']} {_name(detail, 'member')}"


def _corrections(detail: Detail) -> str:
    return "Corrected " + ", ".join(f"{_name(d, 'from')} to {_name(d, 'to')}" for d in detail["labels"])


def _mapping(detail: Detail) -> str:
    where = f"in the run {_name(detail, 'run')}: {counted(detail['count'], 'label')}"
    if detail["value"] is None:
        return f"Undid the mapping of {_name(detail, 'raw')} {where}"
    return f"Mapped {_name(detail, 'raw')} to {_name(detail, 'value')} {where}"


def _slice(detail: Detail) -> str:
    what = {"finding": "labels", "design": "a design's labels", "agreement": "agreement"}[
        detail["slice"]["kind"]
    ]
    items = (f"{counted(count, 'item')} of {quoted([name])}" for name, count in detail["singled_out"].items())
    singled = f", which could single out {' and '.join(items)}" if detail["singled_out"] else ""
    return f"Read {what} by {quoted(detail['columns'])} while answers were due{singled}"


_SENTENCES: dict[Action, Callable[[Detail], str]] = {
    "drawn": lambda d: f"Drew {_name(d, 'sample')}: {_items(d, 'size')}{_optional('of the run', d, 'run')}",
    "topped_up": lambda d: f"Topped up {_name(d, 'sample')} to {_items(d, 'size')}",
    "closed": lambda d: f"Closed {_name(d, 'sample')}, with {counted(d['unanswered'], 'answer')} still due",
    "reopened": lambda d: f"Reopened {_name(d, 'sample')}",
    "sample_discarded": lambda d: f"Discarded the sample {_name(d, 'sample')}{_reason(d)}",
    "revealed": lambda d: f"Revealed labels or answers: {d['what']}{_optional('of', d, 'sample')}",
    "opened_for_review": lambda d: f"Opened and froze {_items(d)} of {_name(d, 'sample')}",
    "adjudicated": lambda d: f"Adjudicated the item {_name(d, 'item')} of {_name(d, 'sample')}",
    "answers_imported": lambda d: f"Imported {counted(d['answers'], 'answer')} as {_name(d, 'sample')}",
    "codeframe_corrected": _corrections,
    "codeframe_changed": lambda d: f"Saved version {d['version']} of the codeframe",
    "instructions_changed": lambda d: f"Saved version {d['version']} of the instructions",
    "context_changed": lambda d: f"Set the columns that coders see to {quoted(d['context']) or 'none'}",
    "cluster_changed": lambda d: f"Set the cluster column to {quoted(filter(None, [d['column']])) or 'none'}",
    "format_changed": lambda d: f"Set the format of the texts to {d['format']}",
    "meta_changed": lambda d: f"Set {quoted(d['columns'])} on {_items(d)}",
    "practice_changed": lambda d: f"Set the practice round to {_items(d)}",
    "items_withdrawn": lambda d: f"Withdrew {_items(d)}{_reason(d)}",
    "items_erased": lambda d: f"Erased the texts of {_items(d)}{_reason(d)}",
    "items_listed": lambda d: f"Listed the coded items of {_name(d, 'sample')}, without their answers",
    "labels_mapped": _mapping,
    "run_corrected": lambda d: f"Corrected the {' and '.join(d['fields'])} of the run {_name(d, 'run')}",
    "run_deleted": lambda d: f"Deleted the run {_name(d, 'run')}",
    "gate_used": lambda d: (
        f"Gated {_name(d, 'run')} against {_name(d, 'against')} on {_name(d, 'sample')}: {d['outcome']}"
    ),
    "finding_kept": lambda d: f"Kept finding {d['finding']} for the annex: {d['title']}",
    "finding_dropped": lambda d: f"Dropped finding {d['finding']} from the annex",
    "labels_sliced": _slice,
    "coder_excluded": lambda d: f"Excluded the coder {_name(d, 'member')}{_reason(d)}",
    "token_issued": lambda d: f"Made a {_secret(d)}",
    "token_replaced": lambda d: f"Made a new {_secret(d)}",
    "token_revoked": lambda d: f"Revoked the access of {_name(d, 'member')}",
}


def sentence(action: Action, detail: Detail) -> str:
    return _SENTENCES[action](detail)
