import pytest

from tests.support.files import send, upload
from tests.support.project import Project, ok, question, refused

EXPECTED = {("1", "A", "price"), ("1", "B", "price"), ("2", "A", "service"), ("3", "B", "other")}
WIDE = "id,text,A,B\n1,x,price,Price.\n2,y,service,NA\n3,z,,other\n4,w,,\n"


def answers(project, content, **fields):
    return upload(project, "answers", content, **{"sample": "s", **fields})


def stored(project):
    return {(each["item"], each["coder"], each["value"]) for each in project.stored_answers()}


@pytest.fixture
def project(project):
    project.add_items("1234")
    return project


@pytest.mark.parametrize(
    "content",
    [
        WIDE,
        "id,gpt-4,A,B\n1,other,price,price\n2,other,service,\n3,other,,other",
        "item,coder,reason\n1,A,price\n1,B,price\n2,A,service\n3,B,other",
        "item,question,rater,kind,label\n1,reason,A,human,price\n1,reason,B,human,price\n"
        "1,reason,m,machine,?\n2,reason,A,human,service\n3,reason,B,human,other",
    ],
)
def test_answers_become_a_closed_sample_that_is_marked_imported(project, content):
    report = ok(answers(project, content))
    assert (report["items"], report["double_coded"], report["coders"]) == (3, 1, {"A": 2, "B": 2})
    assert stored(project) == EXPECTED
    sample = ok(project.get("/samples/s"))
    assert (sample["imported"], sample["method"], sample["population"]) == (True, "simple", 4)
    assert sample["progress"]["answered"] == sample["progress"]["planned"] == 4
    assert project.coder("new").next() is None


def test_one_coders_answers_to_several_questions(server):
    project = Project(server, question(), question("tone", ["warm", "cold"]))
    project.add_items("12")
    ok(answers(project, "id,reason,tone\n1,price,warm\n2,,cold", coder="coder-1"))
    assert stored(project) == {("1", "coder-1", "price"), ("1", "coder-1", "warm"), ("2", "coder-1", "cold")}


def test_a_repeat_changes_nothing_and_other_answers_are_a_conflict(project):
    ok(answers(project, WIDE, dry_run=True))
    assert (ok(project.get("/samples"))["samples"], ok(project.get("/members"))["members"]) == ([], [])
    ok(answers(project, WIDE))
    ok(answers(project, WIDE.replace(",", ";")))
    refused(answers(project, WIDE.replace("other", "price")), 409, "'s'")
    assert stored(project) == EXPECTED


def test_problems_come_by_row(project):
    content = "id,coder,code\n1,A,price\n1,A,other\n2,A,cost\n9,A,price\n3,,price\n"
    report = ok(answers(project, content, dry_run=True))
    assert [problem["row"] for problem in report["problems"]] == [3, 4, 5, 6]
    refused(answers(project, content), 422, "'cost' from 'A' is not a code")
    refused(answers(project, "id,A,B\n1,price,price\n2,cost,other\n3,fees,other"), 422, "'cost' from 'A'")
    refused(answers(project, "id,llm_label\n1,price"), 422, "looks like a machine's")


def test_several_codes_for_a_single_question_are_named_as_the_cause_once(project):
    reply = answers(project, "id,coder,code\n1,A,price;other\n2,A,service;other\n3,A,price")
    refused(reply, 422, "Row 2", "Row 3")
    assert reply.json()["detail"].count("the question takes one") == 1


def test_a_published_study_is_reproduced_from_its_files(server, shared):
    def read(name):
        return (shared / "data/code-sharing-96" / name).read_bytes()

    frame = ok(send(server.admin, "/api/previews/codeframe", read("codeframe.csv")))
    project = Project(server, *frame["questions"])
    ok(upload(project, "items", read("items.csv")))
    ok(upload(project, "runs/llm/labels", read("labels.csv"), model="m"))
    ok(answers(project, read("labels.csv"), run="llm"))
    figures = project.agreement()
    assert figures["human_human"]["cohen_kappa"]["value"] == pytest.approx(0.753, abs=5e-4)
    assert figures["all_raters"]["fleiss_kappa"]["value"] == pytest.approx(0.839, abs=5e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,A,B,Claude\n1,price,price,other\n2,service,,price\n3,,other,price", "a person or a machine"),
        ("id,A,B,final\n1,price,price,price\n2,service,,service\n3,,other,other", "not named like a rater"),
        (
            "id,coder,code\n1,A,price\n1,B,price\n2,A,service\n3,B,other\n3,gpt-4,price",
            "a person or a machine",
        ),
        (
            "id,coder,label,answer\n1,A,other,price\n1,B,other,price\n2,A,other,service\n2,B,other,\n3,B,other,other",
            "never varies",
        ),
        ("id,A,B,Claude 2\n1,price,price,other\n2,service,,price\n3,,other,price", "a person or a machine"),
        ("id,A,B,rater3\n1,price,price,P\n2,service,,S\n3,,other,O", "holds none of the codes"),
        (
            "id,who,said\n1,A,price\n1,B,price\n2,A,service\n2,B,\n3,A,\n3,B,other",
            "several rows each",
        ),
        (
            "id,item_id,coder,code\n1,1,A,price\n2,1,B,price\n3,2,A,service\n4,3,B,other",
            "ids could be in several columns",
        ),
        (
            "id,coder,label,verdict\n1,A,other,price\n1,B,other,price\n2,A,other,service\n2,B,other,\n3,B,other,other",
            "never varies",
        ),
        ("coder,1,2,3\nA,price,service,\nB,price,,other", "in the rows"),
        ("id,A,B,weight\n1,price,price,2\n2,service,,3\n3,,other,4", "sampling weights"),
    ],
)
def test_a_doubt_is_refused_with_the_fields_that_settle_it(project, content, cause):
    refused(answers(project, content), 422, cause)
    readings = ok(answers(project, content, dry_run=True))["readings"]
    ok(answers(project, content, **readings[-1 if "weight" in cause else 0]["fields"]))
    assert stored(project) == EXPECTED


def test_two_columns_of_codes_that_both_vary_are_asked_about(project):
    content = "id,coder,label,answer\n1,A,price,price\n1,B,other,price\n2,A,other,service\n2,B,price,other"
    refused(answers(project, content), 422, "could be in 'label', 'answer'")


def test_an_excluded_coders_answers_are_refused(project):
    ok(answers(project, WIDE))
    ok(project.post("/members/A/exclude", reason="Answered at random"))
    refused(answers(project, WIDE, sample="later"), 409, "'A' was excluded")


def test_marks_for_missing_answers_and_rejected_work_are_counted(project):
    content = (
        "HITId,WorkerId,AssignmentStatus,Answer.reason\n1,A,Approved,price\n1,B,Approved,price\n"
        "1,C,Rejected,other\n2,A,Approved,service\n2,B,Approved,N/A\n3,B,Submitted,other"
    )
    warnings = " ".join(ok(answers(project, content))["warnings"])
    assert "'N/A' were read as missing (1)" in warnings
    assert "1 row whose 'AssignmentStatus' is 'Rejected'" in warnings
    assert stored(project) == EXPECTED


def test_the_calculators_upload_is_read_as_agree_reads_it(server):
    def read(content, **fields):
        return ok(send(server.admin, "/api/agreement/upload", content, **fields))

    assert read("a\tb\nYes\tyes\nNo\tno")["results"][""]["pairs"][0]["cohen_kappa"]["value"] == 1
    doubt = read("1,2\n1,1\n2,2")
    assert read("1,2\n1,1\n2,2", **doubt["readings"][0]["fields"])["results"][""]["read"]["items"] == 3
