"""A lead must not get a due item's label, unrecorded, by subtracting one reply from another.

Each pair of columns differs only on the item i0.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.support.files import download, upload
from tests.support.project import ok, refused

LABELS = {f"i{n}": "other" if n % 3 else "price" for n in range(80)}
GIVES_AWAY = 409, "would give away", "'s'", "Finish or close"


def cells(n):
    odd, age, first = n % 2, 20 + n * 7 % 50, int(n == 0)
    return {
        "key": f"k{n}",
        "side": ["left", "right"][odd],
        "side2": ["left", "right"][odd + first],
        "dummy": odd,
        "dummy2": odd + first,
        "age": age,
        "age2": age + first,
        "weight": 1,
        "weight2": 1 + first,
        "partial": age,
        "partial2": "NA" if first else age,
    }


def add(project, labels=LABELS, meta=cells, run="run-1"):
    ok(project.post("/items", items=[{"id": id, "text": id, "meta": meta(int(id[1:]))} for id in labels]))
    project.add_run(labels, run)


def draw(project):
    project.draw(run="run-1", method="census", double_coded=len(LABELS))


def set_cells(project, column, by_item):
    items = [{"id": id, "meta": {column: cell}} for id, cell in by_item.items()]
    ok(project.request("PATCH", "/items", json={"items": items}))


def logged(project):
    return [each for each in ok(project.get("/audit"))["entries"][::-1] if each["action"] == "labels_sliced"]


@pytest.fixture
def waiting(project):
    """Every item has one answer, and waits for a second."""
    add(project)
    draw(project)
    project.coder().code(LABELS)
    return project


def regress(project, **model):
    return project.post("/regression", code="price", **model)


def plan(project, **design):
    return project.post("/plan", run="run-1", size=40, **design)


BY_GROUPS = {
    "shares": lambda p, column: p.get("/samples/s/shares", by=column),
    "project's shares": lambda p, column: p.get("/shares", by=column),
    "kept": lambda p, column: p.post("/findings", shares={"by": column}),
    "category": lambda p, column: regress(p, predictors=[column]),
    "plan's strata": lambda p, column: plan(p, stratify_by=column),
    "plan's subset": lambda p, column: plan(p, where={column: ["left"]}),
    "plan's finding": lambda p, column: plan(p, finding={"code": "price", "by": column}),
    "draw": lambda p, column: p.post("/samples", id=column, run="run-1", size=20, stratify_by=column),
}
BY_NUMBERS = {
    "weight": lambda p, column: p.get("/shares", weights=column),
    "age": lambda p, column: regress(p, predictors=[column]),
    "partial": lambda p, column: regress(p, predictors=[column]),
    "outcome": lambda p, column: regress(p, outcome=column),
}


@pytest.mark.parametrize("ask", BY_GROUPS.values(), ids=BY_GROUPS)
def test_groups_that_nearly_coincide_are_refused_until_no_answer_is_due(waiting, ask):
    ok(waiting.get("/shares", by="side"))
    refused(ask(waiting, "side2"), *GIVES_AWAY, "'side2'")
    assert waiting.agreement()["blindness"]["verified"]
    ok(waiting.post("/samples/s/close"))
    ok(ask(waiting, "side2"))
    assert [each["detail"]["columns"] for each in logged(waiting)] == [["side"]]


@pytest.mark.parametrize("ask", BY_GROUPS.values(), ids=BY_GROUPS)
def test_each_slice_is_logged_once_without_cells_and_counts_against_later_ones(waiting, ask):
    for _ in range(2):
        ok(ask(waiting, "side"))
    [entry] = logged(waiting)
    assert "left" not in str(entry)
    refused(waiting.get("/shares", by="side2"), *GIVES_AWAY)


def test_closing_a_sample_to_subtract_and_then_reopening_it_shows_in_the_annex(waiting):
    ok(waiting.post("/samples/s/close"))
    for column in ("side", "side2"):
        ok(waiting.get("/shares", by=column))
    assert not waiting.agreement()["blindness"]["resumed"]
    ok(waiting.post("/samples/s/reopen"))
    assert waiting.agreement()["blindness"]["resumed"]
    assert "closed with answers due, and then reopened" in download(waiting, "/samples/s/report").decode()


def test_topping_up_a_sample_that_was_closed_when_finished_is_no_resumption(project):
    add(project)
    project.draw(run="run-1", size=30, double_coded=0)
    project.coder().code(LABELS)
    ok(project.post("/samples/s/close"))
    ok(project.post("/samples/s/top-up", size=60))
    assert not project.agreement()["blindness"]["resumed"]


def test_a_dummy_makes_groups(waiting):
    ok(regress(waiting, predictors=["dummy"]))
    refused(regress(waiting, predictors=["dummy2"]), *GIVES_AWAY)


@pytest.mark.parametrize("route", BY_NUMBERS)
def test_numbers_that_single_out_an_item_are_given_and_the_record_says_so(waiting, route):
    ask, column = BY_NUMBERS[route], route.replace("outcome", "age")
    ok(ask(waiting, column))
    assert waiting.agreement()["blindness"]["singled_out"] == 0
    ok(ask(waiting, f"{column}2"))
    assert logged(waiting)[-1]["text"].endswith("could single out 1 item of 's'")
    ok(ask(waiting, "dummy" if route != "weight" else "age"))
    blindness = waiting.agreement()["blindness"]
    assert (blindness["singled_out"], blindness["verified"]) == (1, True)
    assert "the labels of 1 sampled item" in download(waiting, "/samples/s/report").decode()


def test_subgroups_that_single_out_an_item_are_given_and_counted(waiting):
    for column, count in (("side", 0), ("side2", 1)):
        ok(waiting.get("/samples/s/subgroups", by=column))
        assert waiting.agreement()["blindness"]["singled_out"] == count
    set_cells(waiting, "side", {"i0": "right"})
    refused(waiting.get("/samples/s/subgroups", by="side"), 409, "was set after the draw")


def test_a_plan_whose_items_have_all_been_drawn_since_stops_no_later_finding(project):
    add(project)
    project.draw(run="run-1", size=40, double_coded=0)
    project.coder().code(LABELS, most=30)
    ok(plan(project, finding={"code": "price", "predictors": ["age"]}))
    ok(project.post("/samples/s/top-up", size=len(LABELS)))
    ok(project.get("/shares", by="side"))


def test_a_pilot_with_no_run_has_no_label_to_give_away(project):
    project.add_items(LABELS)
    project.draw(size=10)
    set_cells(project, "batch", {id: int(id[1:]) % 2 for id in LABELS})
    project.draw("second", size=10, where={"batch": ["1"]})
    assert logged(project) == []


def test_a_column_written_after_the_draw_slices_nothing_until_the_sample_is_finished(waiting):
    ok(waiting.post("/findings", shares={"by": "side"}))
    ok(waiting.get("/samples/s/shares", by="side"))
    set_cells(waiting, "side", {"i0": "right"})
    set_cells(waiting, "age", {"i0": 99})
    for asks, column in ((BY_GROUPS, "side"), (BY_NUMBERS, "age")):
        for ask in asks.values():
            refused(ask(waiting, column), 409, f"'{column}' was set after the draw", "'s'", "Finish or close")
    assert ok(waiting.get("/findings"))["findings"][0]["rows"] == []
    assert "was set after the draw" in download(waiting, "/samples/s/report").decode()
    waiting.coder("second").code(LABELS)
    assert ok(waiting.get("/findings"))["findings"][0]["rows"]
    ok(regress(waiting, predictors=["age"]))


def test_an_edit_holds_back_only_figures_about_the_edited_items_and_the_import_says_so(project):
    def edit(item):
        return ok(upload(project, "columns", f"id,side\n{item},middle\n".encode()))["warnings"]

    add(project, meta=lambda n: cells(n) | {"wave": n // 40})
    project.draw("first", run="run-1", size=30, double_coded=0, where={"wave": ["0"]})
    project.coder().code(LABELS)
    project.draw(run="run-1", size=30, double_coded=30, where={"wave": ["1"]})
    project.coder("second").code(LABELS)
    ok(project.post("/items", items=[{"id": "new", "text": "new"}]))

    assert edit("new") == []
    assert ok(project.get("/shares", by="side"))["samples"] == ["first", "s"]
    # A finished item's label can be looked up, so such items could pad out a due item's group.
    assert edit("i0") == []
    refused(project.get("/shares", by="side"), 409, "was set after the draw", "another column or sample")
    for sample in ("first", "s"):
        ok(project.get(f"/samples/{sample}/shares", by="side"))
    [warning] = edit("i40")
    assert "by 'side' will be refused until you finish or close 's'" in warning
    refused(project.get("/samples/s/shares", by="side"), 409, "was set after the draw")


def test_rewriting_a_logged_column_does_not_pass_an_item_off_as_already_known(waiting):
    for column in ("side", "dummy"):
        ok(waiting.get("/shares", by=column))
    set_cells(waiting, "dummy", {"i0": 1})
    refused(waiting.get("/shares", by="side2"), *GIVES_AWAY)


def test_a_column_written_after_the_draw_is_no_signal_while_answers_are_due(project):
    add(project, meta=lambda _: {})
    project.draw(run="run-1", method="census", double_coded=0)
    set_cells(project, "side", {id: cells(int(id[1:]))["side"] for id in LABELS})
    coder = project.coder()
    coder.code(LABELS, most=60)
    assert ok(project.get("/shares"))["signals"] == []
    coder.code(LABELS)
    assert ok(project.get("/shares"))["signals"] == ["side"]


def test_a_plan_does_not_count_the_labels_of_a_few_due_items(waiting):
    for few in (1, 9):
        refused(plan(waiting, where={"key": [f"k{n}" for n in range(few)]}), *GIVES_AWAY)
    ok(plan(waiting, where={"key": [f"k{n}" for n in range(10)]}))
    waiting.add_run(dict.fromkeys(LABELS, "service") | {"i0": "price"}, "probe")
    refused(plan(waiting, split_by_run="probe"), 409, "second run", "'s'")


def test_a_samples_own_strata_count(project):
    add(project)
    project.draw(run="run-1", size=80, stratify_by="side")
    refused(project.get("/shares", by="side2"), *GIVES_AWAY)


def test_findings_kept_before_the_draw_count_and_are_withheld_if_they_clash(project):
    add(project)
    project.draw("first", run="run-1", size=10)
    ok(project.post("/samples/first/close"))
    first, second = (ok(project.post("/findings", shares={"by": column})) for column in ("side", "side2"))
    project.draw(run="run-1", method="census", reuse_items=True)
    assert [each["rows"] for each in ok(project.get("/findings"))["findings"]] == [[], []]
    ok(project.request("DELETE", f"/findings/{second['id']}"))
    assert len(ok(project.get("/findings"))["findings"][0]["rows"]) == len(first["rows"])
    refused(project.get("/shares", by="side2"), *GIVES_AWAY)


def test_of_two_requests_at_once_only_one_passes(waiting):
    with ThreadPoolExecutor() as pool:
        replies = pool.map(lambda column: waiting.get("/shares", by=column), ["side", "side2"] * 2)
    assert sorted(reply.status_code for reply in replies) == [200, 200, 409, 409]
    assert len(logged(waiting)) == 1


def test_a_wave_that_adds_one_item_to_a_group_is_counted_and_refuses_nothing(project):
    coder, second = project.coder(), {f"i{n}": "price" for n in range(80, 120)}
    add(project, meta=lambda n: cells(n) | {"wave": 1})
    project.draw("w1", run="run-1", size=30, double_coded=0, where={"wave": ["1"]})
    coder.code(LABELS)
    add(project, second, lambda n: {"wave": 2, "side": "left" if n == 80 else "right"}, "run-2")
    project.draw(run="run-2", method="census", where={"wave": ["2"]})
    add(
        project,
        {f"i{n}": LABELS[f"i{n - 120}"] for n in range(120, 200)},
        lambda n: cells(n) | {"wave": 3},
        "run-3",
    )
    ok(project.post("/plan", run="run-3", where={"wave": ["3"]}, finding={"code": "price", "by": "side"}))
    coder.code(second)
    set_cells(project, "later", dict.fromkeys(LABELS, "x"))
    for column in ("side", "later"):
        ok(project.get("/samples/w1/shares", by=column))
    assert ok(project.get("/shares", by="side"))["samples"] == ["w1", "s"]
    assert logged(project)[-1]["detail"]["singled_out"] == {"s": 1}


def test_ordinary_findings_on_a_small_part_coded_project_are_never_refused(project):
    rng = np.random.default_rng(0)
    labels = {f"i{n}": "other" if n % 3 else "price" for n in range(300)}

    def respondent(_):
        return {
            "region": str(rng.choice(list("abcdef"), p=[0.35, 0.25, 0.2, 0.12, 0.06, 0.02])),
            "country": f"c{min(rng.zipf(1.6), 25)}",
            "income": "NA" if rng.random() < 0.05 else round(rng.lognormal(10, 1)),
            "date": str(np.datetime64("2025-01-01") + rng.integers(300)),
            "weight": rng.lognormal(0, 0.5),
        }

    add(project, labels, respondent)
    project.draw(run="run-1", size=200, double_coded=0)
    project.coder().code(labels, most=100)
    for column in ("region", "country", "income", "date"):
        ok(project.get("/shares", by=column))
        ok(project.get("/shares", by=column, weights="weight"))
        ok(regress(project, predictors=list({column, "income"})))
        ok(project.get("/samples/s/subgroups", by=column))
    ok(plan(project, stratify_by="country"))
    assert project.agreement()["blindness"]["singled_out"] > 0
