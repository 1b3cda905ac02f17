import pytest

from tests.support.project import Project, ok, question, refused


def value(estimate):
    assert estimate["low"] <= estimate["value"] <= estimate["high"]
    return estimate["value"]


def test_with_no_answers_every_figure_is_null_with_a_reason(project):
    project.draw_from({"a": "price", "b": "service"})
    agreement = project.agreement()
    assert agreement["n"] == {"planned": 2, "coded": 0, "double_coded": 0}
    groups = (agreement[group].values() for group in ("machine_human", "human_human", "all_raters"))
    for estimate in [agreement["gap"], *(estimate for group in groups for estimate in group)]:
        assert estimate["value"] is None
        assert estimate["reason"]
    assert [code["code"] for code in agreement["codes"]] == ["price", "service", "other"]
    assert agreement["verdict"]["outcome"] == "pending"
    for route in ("history", "diagnosis", "shares", "comparison"):
        ok(project.get(f"/samples/s/{route}"))


def test_the_diagnosis_names_conflated_codes_by_their_labels(server):
    labels = {"1": "Too dear", "2": "Slow", "3": "Other", "4": "Other"}
    project = Project(server, question(codes=[{"id": id, "label": label} for id, label in labels.items()]))
    machine = {f"i{n}": "1234"[n % 4] for n in range(60)}
    project.draw_from(machine, double_coded=0)
    project.coder().code(lambda item: machine[item].replace("1", "3"))
    conflation = ok(project.get("/samples/s/diagnosis"))["conflation"]
    assert [pair["codes"] for pair in conflation["pairs"]] == [["1", "3"]]
    assert "'Too dear' and 'Other (3)'" in conflation["summary"]


def test_corrected_shares_leave_nothing_out_for_a_run_that_lacks_a_stratum(project):
    machine = {f"i{n}": ("price", "service")[n % 2] for n in range(8)}
    project.draw_from(machine, double_coded=0)
    project.coder().code(machine)
    project.add_run({item: code for item, code in machine.items() if code == "price"}, id="partial")
    assert project.agreement(run="partial")["left_out_share"] == 0.5
    shares = ok(project.get("/samples/s/shares", run="partial"))
    assert shares["left_out_share"] == 0
    assert [value(each["corrected"]) for each in shares["codes"]] == [0.5, 0.5, 0]


def test_two_coders_who_give_one_code_throughout_have_no_kappa(project):
    project.add_items("abcd")
    project.draw()
    for coder in "ab":
        project.coder(coder).code(lambda _: "price")
    humans = project.agreement()["human_human"]
    assert value(humans["raw_agreement"]) == 1
    assert humans["cohen_kappa"]["value"] is None
    assert humans["cohen_kappa"]["reason"]


def test_invalid_labels_count_as_disagreements_and_are_reported(server):
    project = Project(server, question(codes="xy"))
    project.draw_from(dict(zip("abcdef", ["x", "y", "x", "y", "?", None], strict=True)), double_coded=0)
    project.coder().code(dict(zip("abcdef", "xyxyxy", strict=True)))
    agreement = project.agreement()
    assert value(agreement["machine_human"]["cohen_kappa"]) == pytest.approx(0.5)
    assert agreement["invalid_labels"] == 2
    assert any("invalid" in warning for warning in agreement["warnings"])


def test_an_over_sampled_rare_code_is_weighted_back(server):
    """The human agrees with 90% of 950 common labels and 80% of 50 rare ones."""
    project = Project(server, question(codes=["common", "rare"]))
    machine = {f"i{n}": "common" if n < 950 else "rare" for n in range(1000)}
    project.add_items(machine)
    project.add_run(machine)
    plans = (ok(project.post("/plan", run="run-1", size=size)) for size in range(40, 200))
    size = next(
        p["size"]
        for p in plans
        if [each["size"] % 5 for each in p["strata"]] == [0, 0] and p["strata"][0]["size"] % 10 == 0
    )
    project.draw(run="run-1", size=size, double_coded=0)
    pattern = {
        "common": iter((["common"] * 9 + ["rare"]) * 20),
        "rare": iter((["rare"] * 4 + ["common"]) * 20),
    }
    project.coder().code(lambda item: next(pattern[machine[item]]))
    agreement = project.agreement()
    assert value(agreement["machine_human"]["cohen_kappa"]) == pytest.approx(0.388, abs=5e-4)
    assert value(agreement["codes"][1]["recall"]) == pytest.approx(0.296, abs=5e-4)
    assert agreement["confusion"]["shares"] == [pytest.approx([0.855, 0.01]), pytest.approx([0.095, 0.04])]
    rare = ok(project.get("/samples/s/shares"))["codes"][1]
    assert (rare["machine"], value(rare["corrected"])) == pytest.approx((0.05, 0.135))


def test_the_stateless_route_weights_by_stratum_and_names_a_bad_row(server):
    rows = (
        [("common", "common")] * 18
        + [("common", "rare")] * 2
        + [("rare", "rare")] * 16
        + [("rare", "common")] * 4
    )
    body = {"raters": ["machine", "human"], "ratings": rows, "codes": ["common", "rare"]}
    design = {"strata": [row[0] for row in rows], "population": {"common": 950, "rare": 50}}
    for extra, kappa, recall in ((design, 0.388, 0.296), ({}, 0.7, 0.889)):
        (pair,) = ok(server.admin.post("/api/agreement", json=body | extra))["pairs"]
        assert value(pair["cohen_kappa"]) == pytest.approx(kappa, abs=5e-4)
        assert value(pair["codes"][1]["recall"]) == pytest.approx(recall, abs=5e-4)
    refused(server.admin.post("/api/agreement", json=body | {"ratings": [*rows, ["common"]]}), 422, "40")


def test_options_change_the_interval_and_never_the_value(project):
    machine = {f"i{n}": ["price", "service"][n % 2] for n in range(40)}
    project.draw_from(machine, double_coded=0)
    project.coder().code(lambda item: "other" if item.endswith("7") else machine[item])
    usual, wider, percentile = (
        project.agreement(**options) for options in ({}, {"confidence": 0.99}, {"interval": "percentile"})
    )
    kappas = [each["machine_human"]["cohen_kappa"] for each in (usual, wider, percentile)]
    assert len({value(kappa) for kappa in kappas}) == 1
    assert kappas[1]["low"] < kappas[0]["low"] != kappas[2]["low"]
    assert percentile["method"] != usual["method"]
    refused(project.get("/samples/s/agreement", question="tone"), 422, "'tone'", "'reason'")
    refused(project.get("/samples/s/agreement", run="ghost"), 404, "'ghost'")
    points = ok(project.get("/samples/s/history"))["points"]
    assert [point["n"] for point in points] == [10, 20, 30, 40]
    assert points[-1]["value"] == pytest.approx(kappas[0]["value"])


def test_a_new_run_codeframe_or_wave_makes_the_validation_stale_and_leaves_its_figures(project):
    machine = {"a": "price", "b": "service", "c": "other", "d": "price"}
    project.draw_from(machine, double_coded=0)
    project.coder().code({**machine, "c": "service"})
    before = project.agreement()
    project.add_run(machine, id="same-again")
    respelt = question(codes=[{"id": "price", "label": "Price"}, "service", "other"])
    ok(project.put("/codeframe", questions=[respelt]))
    assert project.agreement()["stale"] == before["stale"] == []

    merged = {
        "questions": [question(codes=["price", "service"])],
        "mapping": {"reason": {"other": "service"}},
    }
    ok(project.put("/codeframe", **merged))
    project.add_run({**machine, "c": "service"}, id="run-2", prompt="New")
    project.add_items("e")
    after = project.agreement()
    assert after["machine_human"] == before["machine_human"]
    for word, reason in zip(("prompt", "codeframe", "added"), after["stale"], strict=True):
        assert word in reason

    later = project.agreement(run="run-2")
    assert (later["codeframe_version"], value(later["machine_human"]["cohen_kappa"])) == (2, 1)
    comparison = ok(project.get("/samples/s/comparison", run="run-2"))
    assert (comparison["changed_items"], comparison["difference"]["value"]) == (0, 0)
    assert [stratum["id"] for stratum in project.draw("fresh", run="run-1")["strata"]] == ["price", "service"]


def test_versions_without_a_recorded_mapping_are_not_compared(project):
    project.draw_from({"a": "price", "b": "other"})
    ok(project.put("/codeframe", questions=[question(codes=["price", "service"])]))
    project.add_run({"a": "price"}, id="run-2")
    refused(project.get("/samples/s/agreement", run="run-2"), 409, "'other'", "mapping")
    refused(project.post("/samples", id="t", run="run-1"), 409, "'other'")
    assert project.draw("t", run="run-1", codeframe_version=1)["codeframe_version"] == 1


def test_a_subgroup_too_small_to_hide_an_item_gets_no_figure(project):
    machine = {f"i{n}": ["price", "service"][n % 2] for n in range(43)}
    waves = {item: 1 + n // 20 for n, item in enumerate(machine)}
    ok(project.post("/items", items=[{"id": id, "text": id, "meta": {"wave": waves[id]}} for id in machine]))
    project.add_run(machine)
    project.draw(run="run-1", double_coded=0)
    project.coder().code(lambda item: machine[item] if waves[item] == 1 else "price")
    groups = ok(project.get("/samples/s/subgroups", by="wave"))["groups"]
    assert [(each["value"], each["machine_human"]["value"]) for each in groups] == [(1, 1), (2, 0), (3, None)]
    refused(project.get("/samples/s/subgroups", by="age"), 422, "'age'", "'wave'")


def test_a_subgroup_goes_by_an_items_context_before_its_meta(project):
    machine = {f"i{n}": ["price", "service"][n % 2] for n in range(40)}
    project.add_items(list(machine)[:25], context={"shop": "shown"}, meta={"shop": "hidden"})
    project.add_items(list(machine)[25:], meta={"shop": "hidden"})
    project.add_run(machine)
    project.draw(run="run-1", double_coded=0)
    project.coder().code(machine)
    groups = ok(project.get("/samples/s/subgroups", by="shop"))["groups"]
    assert {each["value"]: each["machine_human"]["n"] for each in groups} == {"shown": 25, "hidden": 15}


def test_null_and_empty_values_ask_for_the_defaults(project):
    project.add_items("ab", context="Asked in May", meta=None)
    assert project.draw(size=None, threshold=None, question=None)["threshold"] == 0.7
    assert project.agreement(question="", run="") == project.agreement()
    assert ok(project.get("/items", limit="", cursor=""))["items"][0]["context"] == {
        "context": "Asked in May"
    }


def test_another_runs_raw_shares_are_of_the_samples_population(project):
    sampled = {"a": "price", "b": "service"}
    project.add_items("cd")
    project.draw_from(sampled)
    project.add_run({**sampled, "c": "price", "d": "price"}, id="wider")
    assert [code["machine"] for code in ok(project.get("/samples/s/shares", run="wider"))["codes"]] == [
        0.5,
        0.5,
        0,
    ]
