import random

from tests.support.project import Project, ok, question

CODES = ["price", "service", "other"]


def population(size):
    return {f"i{n}": CODES[n % 3] for n in range(size)}


def human(machine, wrong):
    """Disagrees with the machine on a steady share of the items, in the order in which they are served."""
    turn = iter(range(1_000_000))

    def choose(item):
        n = next(turn)
        return (
            CODES[CODES.index(machine[item]) - 1] if int((n + 1) * wrong) > int(n * wrong) else machine[item]
        )

    return choose


def outcome(project, **params):
    verdict = project.agreement(**params)["verdict"]
    return verdict["outcome"], [look["items"] for look in verdict["looks"]]


def test_a_good_machine_passes_at_the_first_look_and_not_an_answer_sooner(project):
    machine = population(1000)
    project.draw_from(machine, double_coded=120)
    coder = project.coder()
    coder.code(machine, most=199)
    assert outcome(project) == ("pending", [])
    coder.code(machine, most=1)
    passed = project.agreement()["verdict"]
    assert (passed["outcome"], passed["coefficient"]) == ("pass", "cohen_kappa")
    assert passed["human_level"]["outcome"] == "pending"

    project.coder("second").code(machine, most=100)
    assert project.agreement()["verdict"]["human_level"]["outcome"] == "pass"
    coder.code(lambda _: "other", most=60)
    assert project.agreement()["verdict"]["looks"] == passed["looks"]
    assert ok(project.get("/samples/s"))["closed_at"] is None


def test_a_look_is_the_same_whenever_it_is_first_polled(server):
    def verdict(poll):
        project, machine = Project(server), population(600)
        project.draw_from(machine, double_coded=0)
        coder = project.coder()
        coder.code(human(machine, 0.5), most=200)
        if poll:
            project.agreement()
        for own in ok(coder.http.get("/api/coding/answers"))["answers"]:
            ok(coder.answer(own, machine[own["text"]]))
        return project.agreement()["verdict"]

    polled = verdict(poll=True)
    assert polled["outcome"] == "fail"
    assert verdict(poll=False) == polled


def test_an_inconclusive_sample_gets_one_more_look_from_a_top_up_and_none_from_a_second(project):
    machine = population(1000)
    project.draw_from(machine, size=200, double_coded=0)
    coder, borderline = project.coder(), human(machine, 0.2)
    coder.code(borderline)
    assert outcome(project) == ("inconclusive", [200])
    ok(project.post("/samples/s/top-up", size=230))
    assert outcome(project) == ("pending", [200])
    coder.code(borderline)
    ok(project.post("/samples/s/top-up", size=450))
    coder.code(machine)
    assert project.agreement()["machine_human"]["cohen_kappa"]["low"] > 0.7
    assert outcome(project) == ("inconclusive", [200, 230])


def test_a_small_sample_can_fail_but_only_a_census_can_pass(server):
    for size, wrong, expected in ((60, 0, "inconclusive"), (60, 0.6, "fail"), (90, 0, "pass")):
        project, machine = Project(server), population(90)
        project.draw_from(machine, size=size, double_coded=0)
        project.coder().code(human(machine, wrong))
        assert outcome(project) == (expected, [size])


def test_skipping_the_hard_items_earns_no_pass(project):
    machine, rng = population(100), random.Random(1)
    project.draw_from(machine, double_coded=0)
    a, b = project.coder("a"), project.coder("b")
    a.code(lambda item: None if rng.random() < 0.25 else machine[item])
    assert outcome(project) == ("pending", [])
    b.code(lambda _: None)
    agreement = project.agreement()
    assert agreement["machine_human"]["cohen_kappa"]["value"] == 1
    assert 0.15 < agreement["uncodable_share"] < 0.35
    assert agreement["verdict"]["outcome"] == "inconclusive"


def test_a_poll_before_a_second_coder_joins_does_not_fix_the_verdict(project):
    machine = population(60)
    project.draw_from(machine, double_coded=0)
    project.coder("a").code(lambda item: None if int(item[1:]) < 12 else machine[item])
    assert outcome(project) == ("inconclusive", [60])
    project.coder("b").code(machine)
    assert outcome(project) == ("pass", [60])


def test_closing_does_not_bring_the_look_at_human_level_forward(project):
    machine = population(120)
    project.draw_from(machine, double_coded=120)
    project.coder("a").code(machine)
    second = project.coder("b")
    second.code(machine, most=100)
    ok(project.post("/samples/s/close"))
    assert project.agreement()["verdict"]["human_level"]["looks"] == []
    ok(project.post("/samples/s/reopen"))
    second.code(machine)
    assert project.agreement()["verdict"]["human_level"]["outcome"] == "pass"


def test_closing_before_a_look_is_inconclusive(project):
    machine = population(30)
    project.draw_from(machine, double_coded=0)
    project.coder().code(machine, most=29)
    ok(project.post("/samples/s/close"))
    assert outcome(project) == ("inconclusive", [])


def test_only_labels_that_were_there_at_the_draw_get_a_verdict(server):
    project, machine = Project(server, question(), question("second")), population(60)
    project.draw_from(machine, question="reason", double_coded=0)
    project.coder().code(lambda item: dict.fromkeys(("reason", "second"), machine[item]))
    project.add_run({item: {"second": code} for item, code in machine.items()})
    project.add_run(machine, id="tuned")
    assert outcome(project) == ("pass", [60])
    for params in ({"run": "tuned"}, {"question": "second"}):
        agreement = project.agreement(**params)
        assert agreement["machine_human"]["cohen_kappa"]["value"] == 1
        assert (agreement["verdict"]["applies"], agreement["verdict"]["outcome"]) == (False, "inconclusive")
        assert "fresh sample" in agreement["verdict"]["reason"]
