"""The main job on public data, whose annotators' labels are replayed as coders' answers."""

import csv
from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.datasets import load_dataset
from tests.support.project import Project, ok


def study(server, data, runs=()):
    """Texts are replaced by ids, so that a replayed coder knows its item."""
    project = Project(server, *data.questions)
    meta = ({"id": row["id"], "text": row["id"], "meta": {**row, "text": None}} for row in data.items)
    ok(project.post("/items", items=list(meta)))
    for run in runs:
        project.add_run(data.labels[run], id=run)
    return project


def nth_rater(data, place):
    """For data with many raters: on each item and question, the answer of its first rater, or its second."""
    answers = {}
    for given in data.labels.values():
        for item, by_question in given.items():
            for name, label in by_question.items():
                answers.setdefault(item, {}).setdefault(name, []).append(label)
    names = [question["id"] for question in data.questions]
    return {
        item: {name: (given.get(name, [])[place:] or [None])[0] for name in names}
        for item, given in answers.items()
    }


def pair(agreement, *raters):
    (found,) = (each for each in agreement["pairs"] if set(each["raters"]) == set(raters))
    return found["cohen_kappa"]["value"]


def weighted_kappa(sample, strata, machine, answers, **options):
    """scikit-learn's kappa, with each item's design weight split evenly among its answers."""
    weight = {each["id"]: each["population"] / each["coded"] for each in sample["strata"]}
    per_item = Counter(row["item"] for row in answers)
    weights = [weight[strata[row["item"]]] / per_item[row["item"]] for row in answers]
    labels = [machine[row["item"]] for row in answers]
    return cohen_kappa_score([row["value"] for row in answers], labels, sample_weight=weights, **options)


def exported_kappa(project, run):
    """scikit-learn's kappa on the ratings export, whose weights give the coders their equal say."""
    rows = list(
        csv.DictReader(
            project.get("/samples/s/exports/ratings", run=run).content.decode("utf-8-sig").splitlines()
        )
    )
    labels = {row["item"]: row["value"] for row in rows if row["kind"] == "machine"}
    humans = [
        (row["value"], labels[row["item"]], float(row["answer_weight"]))
        for row in rows
        if row["kind"] == "human"
    ]
    answers, machine, weights = zip(*humans, strict=True)
    return cohen_kappa_score(answers, machine, sample_weight=weights)


def test_the_96_papers_as_a_double_coded_census(server, shared):
    data = load_dataset(shared, "code-sharing-96")
    project = study(server, data, ["LLM"])
    project.draw(run="LLM")
    for coder in ("H1", "H2"):
        project.coder(coder).code(data.labels[coder])
    agreement = project.agreement()
    assert agreement["n"] == {"planned": 96, "coded": 96, "double_coded": 96}
    assert agreement["human_human"]["cohen_kappa"]["value"] == pytest.approx(0.753, abs=5e-4)
    assert pair(agreement, "LLM", "H1") == pytest.approx(0.928, abs=5e-4)
    assert agreement["all_raters"]["fleiss_kappa"]["value"] == pytest.approx(0.839, abs=5e-4)


def test_pandalm_stratified_equals_scikit_learn_and_both_runs_fall_short_of_the_humans(server, shared):
    data = load_dataset(shared, "pandalm-pairwise")
    project = study(server, data, ["pandalm-7b"])
    assert project.add_run(data.labels["gpt-3.5-turbo"], id="gpt")["invalid"] == 25
    plan = ok(project.post("/plan", run="gpt"))
    drawn = project.draw(run="gpt", size=400, double_coded=120)
    assert [each["size"] for each in plan["strata"]] == [each["size"] for each in drawn["strata"]]
    first, second = project.coder("annotator1"), project.coder("annotator2")
    for coder, most in ((first, 150), (second, 1000), (first, 1000)):
        coder.code(data.labels[coder.id], most)

    kappas = {}
    for run in ("gpt", "pandalm-7b"):
        agreement = project.agreement(run=run)
        kappas[run] = agreement["machine_human"]["cohen_kappa"]["value"]
        assert kappas[run] == pytest.approx(exported_kappa(project, run), abs=1e-9)
        assert agreement["gap"]["high"] < -0.2
    agreement = project.agreement()
    assert agreement["n"] == {"planned": 400, "coded": 400, "double_coded": 120}
    assert (agreement["verdict"]["outcome"], agreement["verdict"]["human_level"]["outcome"]) == (
        "fail",
        "fail",
    )
    comparison = ok(project.get("/samples/s/comparison", run="pandalm-7b"))
    assert comparison["difference"]["value"] == pytest.approx(kappas["pandalm-7b"] - kappas["gpt"])
    diagnosis = ok(project.get("/samples/s/diagnosis"))
    assert [each["coder"] for each in diagnosis["coders"]] == ["annotator1", "annotator2"]
    assert not diagnosis["alt_test"]["machine"]["passed"]


def test_an_ordinal_question_is_judged_on_quadratic_kappa(server, shared):
    data = load_dataset(shared, "ecosent-headlines")
    project = study(server, data, ["cnn_run0", "svm"])
    project.draw(run="cnn_run0", double_coded=0)
    project.coder().code(data.labels["expert_consensus"])
    agreement = project.agreement()
    assert agreement["machine_human"]["quadratic_kappa"]["value"] == pytest.approx(0.5231, abs=5e-5)
    assert (agreement["verdict"]["coefficient"], agreement["verdict"]["outcome"]) == (
        "quadratic_kappa",
        "fail",
    )
    svm = project.agreement(run="svm")["machine_human"]
    assert svm["krippendorff_alpha"]["value"] == pytest.approx(0.4053, abs=5e-5)
    assert len(ok(project.get("/samples/s/subgroups", by="medium"))["groups"]) > 1


def test_a_multiple_question_is_judged_on_masi_alpha(server, shared):
    """The data has no machine, so one rater of each item stands in for it."""
    data = load_dataset(shared, "mqm-translation-errors")
    project = study(server, data)
    machine, human = nth_rater(data, 0), nth_rater(data, 1)
    project.add_run(machine)
    project.draw(run="run-1", question="errors", double_coded=0)
    project.coder().code(human)
    agreement = project.agreement()
    assert (agreement["confusion"], agreement["machine_human"]["cohen_kappa"]["value"]) == (None, None)
    assert (agreement["verdict"]["coefficient"], agreement["verdict"]["outcome"]) == (
        "krippendorff_alpha",
        "fail",
    )
    for code in agreement["codes"][:10]:
        present = ([code["code"] in rater[item]["errors"] for item in machine] for rater in (machine, human))
        assert code["cohen_kappa"]["value"] == pytest.approx(cohen_kappa_score(*present), abs=1e-9)


def test_five_questions_have_their_own_weights_and_verdicts(server, shared):
    """Not every question was put for every review, and one rater of each stands in for a machine."""
    data = load_dataset(shared, "cebab-reviews")
    project = study(server, data)
    machine, human = nth_rater(data, 0), nth_rater(data, 1)
    project.add_run(
        {item: {name: code for name, code in given.items() if code} for item, given in machine.items()}
    )
    sample = project.draw(run="run-1", question="stars", size=300, double_coded=0)
    project.coder().code(human)
    strata, answers = {item: given["stars"] for item, given in machine.items()}, project.stored_answers()
    for name in ("food", "service", "ambiance", "noise", "stars"):
        rows = [row for row in answers if row["question"] == name]
        coded = Counter(strata[row["item"]] for row in rows)
        sample["strata"] = [{**each, "coded": coded[each["id"]]} for each in sample["strata"]]
        expected = weighted_kappa(
            sample, strata, {item: given[name] for item, given in machine.items()}, rows
        )
        agreement = project.agreement(question=name)
        assert agreement["n"]["coded"] == len(rows)
        assert agreement["machine_human"]["cohen_kappa"]["value"] == pytest.approx(expected, abs=1e-9)
        assert agreement["verdict"]["looks"]
