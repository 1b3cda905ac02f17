"""Asking a model about each item, and submitting what it said as it goes."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from blindpair import schemas
from blindpair.client.run import RunClient
from blindpair.errors import Unavailable
from blindpair.results import total

Ask = Callable[["schemas.items.ItemOut", "schemas.projects.Question"], Any]

MOST_FAILURES_IN_A_ROW = 10
_UNSENT_SECONDS = 1


def label(
    run: RunClient,
    items: Iterable[schemas.items.ItemOut],
    questions: Sequence[schemas.projects.Question],
    ask: Ask,
) -> schemas.runs.LabelsStored:
    replies: list[schemas.runs.LabelsStored] = []
    unsent: list[dict[str, Any]] = []
    failures, sent_at = 0, time.monotonic()
    try:
        for item in items:
            answers = {each.id: ask(item, each) for each in questions if each.is_asked(item.texts)}
            failed = any(said is None for said in answers.values())
            # A stored label cannot change, so an item that will be asked again keeps none.
            unsent.append({"item": item.id, "answers": dict.fromkeys(answers) if failed else answers})
            if failed or time.monotonic() - sent_at > _UNSENT_SECONDS:
                sending, unsent = unsent, []
                replies.append(run.add_labels(sending))
                sent_at = time.monotonic()
            # An item that failed before says nothing of the model's state, and must not block those after it.
            failures = failures + (not replies[-1].unchanged) if failed else 0
            if failures == MOST_FAILURES_IN_A_ROW:
                raise Unavailable(f"{failures} items in a row failed. Mend the cause, and run this again.")
    finally:
        replies.append(run.add_labels(unsent))
    return total(schemas.runs.LabelsStored, replies)
