"""What a reader must be told. Every warning, caveat and sign of staleness is one of these."""

from collections.abc import Iterable
from typing import Literal

from pydantic import computed_field

from blindpair.schemas.fields import Reply

Effect = Literal["stale", "unblinded", "qualifies", "informs"]

NoticeKind = Literal[
    "newer_run",
    "codeframe_changed",
    "items_added",
    "labels_added",
    "sample_withdrawn",
    "revealed",
    "reviewed_before",
    "lead_coded",
    "imported",
    "contradicted",
    "not_random",
    "unfinished",
    "small",
    "topped_up",
    "stopped_early",
    "no_benchmark",
    "weak_benchmark",
    "odd_coder",
    "left_out",
    "other_run",
    "late_labels",
    "other_samples",
    "other_labels_shown",
    "singled_out",
    "seen_items",
    "overlap",
    "coder_excluded",
    "briefing_changed",
    "respelt",
    "items_withdrawn",
    "practice_items",
    "run_corrected",
    "repeated_texts",
    "clusters",
    "bias",
    "uncodable",
    "not_an_answer",
    "invalid_labels",
    "unlabelled",
    "uneven_workload",
    "skewed_codes",
    "side_leaning",
    "versions",
    "gate_used",
    "unlisted_pairs",
    "interval",
    "design",
    "reading",
]

_KINDS: dict[Effect, dict[NoticeKind, str]] = {
    "stale": {
        "newer_run": "A later run differs",
        "codeframe_changed": "The codeframe has changed",
        "items_added": "Later items are unchecked",
        "labels_added": "Later labels are not validated",
        "sample_withdrawn": "The sample was withdrawn",
        "contradicted": "Later answers contradict the pass",
    },
    "unblinded": {
        "revealed": "Unblinded",
        "reviewed_before": "Items were seen in an earlier review",
        "lead_coded": "A coder had access to machine labels",
        "imported": "Imported, and not verified blind",
    },
    "qualifies": {
        "not_random": "Not a random sample",
        "unfinished": "Unfinished",
        "small": "A small study",
        "topped_up": "Topped up",
        "stopped_early": "Stopped early",
        "no_benchmark": "No human benchmark",
        "weak_benchmark": "A weak human benchmark",
        "odd_coder": "One coder stands out",
        "left_out": "Part of the population is left out",
        "other_run": "Not the sample's own run",
        "late_labels": "Labels were submitted after the draw",
        "other_samples": "One of several samples",
        "gate_used": "Answers were used to gate runs",
        "other_labels_shown": "Another run's labels were shown",
        "overlap": "Earlier samples hold some of its items",
        "coder_excluded": "A coder was excluded",
        "briefing_changed": "What coders saw changed during coding",
        "respelt": "A label was corrected after the draw",
        "items_withdrawn": "Items were withdrawn",
        "practice_items": "Practice items are left out",
        "run_corrected": "The run's provenance was corrected",
        "repeated_texts": "Many texts are identical",
        "clusters": "Clusters",
        "bias": "The machine's scores are off centre",
    },
    "informs": {
        "uncodable": "Items that nobody could code",
        "not_an_answer": "Items that are not an answer",
        "invalid_labels": "Invalid labels",
        "unlabelled": "Items without a label",
        "uneven_workload": "Uneven workloads",
        "skewed_codes": "One code dominates",
        "side_leaning": "Coders lean to one side",
        "singled_out": "Figures could single out items",
        "seen_items": "Drawn from unseen items",
        "versions": "Two codeframe versions",
        "unlisted_pairs": "Not every pair of raters is listed",
        "interval": "The interval",
        "design": "The draw differs from what was asked",
        "reading": "How the ratings were read",
    },
}
_EFFECTS = {kind: effect for effect, kinds in _KINDS.items() for kind in kinds}


class Notice(Reply):
    kind: NoticeKind
    text: str
    """Whole sentences, which can stand in a methods paragraph."""
    coder: str | None = None
    """The coder whom it is about, if any."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def effect(self) -> Effect:
        """`stale` and `unblinded` spoil a pass, `qualifies` limits it, and `informs` helps to read it."""
        return _EFFECTS[self.kind]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def title(self) -> str:
        return _KINDS[self.effect][self.kind]


def by_gravity(notices: Iterable[Notice]) -> list[Notice]:
    order = list(_EFFECTS)
    return sorted(notices, key=lambda notice: order.index(notice.kind))


def texts(notices: Iterable[Notice], *effects: Effect) -> list[str]:
    """The sentences of the notices that have one of these effects, or of all if none is named."""
    return [notice.text for notice in notices if not effects or notice.effect in effects]
