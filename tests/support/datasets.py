"""The real labelled data in the outside folder."""

import csv
from collections import defaultdict
from dataclasses import dataclass

_KINDS = {"tone": "ordinal", "stars": "ordinal", "worst_severity": "ordinal", "errors": "multiple"}


@dataclass
class Dataset:
    questions: list
    items: list
    """Rows with `id`, `text` and other columns."""
    labels: dict
    """By rater, then item, then question."""

    def of(self, rater, question):
        return {item: given[question] for item, given in self.labels[rater].items() if question in given}


def load_dataset(shared, name):
    def rows(file):
        with (shared / "data" / name / file).open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    codes = defaultdict(list)
    for row in rows("codeframe.csv"):
        codes[row["question"]].append(
            {"id": row["code"], "label": row["code"], "definition": row["definition"]}
        )
    labels = defaultdict(lambda: defaultdict(dict))
    for row in rows("labels.csv"):
        label = row["label"].split("|") if _KINDS.get(row["question"]) == "multiple" else row["label"]
        labels[row["rater"]][row["item"]][row["question"]] = label
    questions = [
        {"id": id, "prompt": id, "kind": _KINDS.get(id, "single"), "codes": frame}
        for id, frame in codes.items()
    ]
    return Dataset(questions, rows("items.csv"), {rater: dict(given) for rater, given in labels.items()})
