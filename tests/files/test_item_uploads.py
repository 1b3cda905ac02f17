import hashlib
import json

import pytest

from tests.support.files import coded, csv_records, download, send, upload, workbook
from tests.support.project import Project, ok, question, refused

SHEET = (
    "id,verbatim,code,confidence,rationale,region\n1,Too dear,Price.,0.9,cost,north\n2,Rude,service,40%,,\n"
)
RUN = {"run": "r1", "model": "model-1"}


def items(project):
    return ok(project.get("/items"))["items"]


def texts(project):
    return {item["id"]: item["text"] for item in items(project)}


@pytest.mark.parametrize(
    ("content", "words"),
    [("id,text\n1,café".encode("cp1252"), "name its encoding"), ("1,dear\n2,slow", "header")],
)
def test_a_doubtful_reading_is_a_warning(project, content, words):
    assert words in ok(upload(project, "items", content))["warnings"][0]


def test_one_workbook_gives_the_codeframe_and_the_items_from_their_own_sheets(project):
    data = workbook(
        Codes=[["id", "label", "definition"], [1, "Price", "Cost"]],
        Data=[["id", "text", "code"], [7, "dear", 1]],
    )
    ok(upload(project, "codeframe", data, "study.xlsx"))
    assert "'Data' was read" in ok(upload(project, "items", data, "study.xlsx", **RUN))["warnings"][0]
    assert coded(project) == {"7": ("1", "machine")}


def test_ids_and_texts_are_unchanged_in_the_api_and_the_export(project):
    content = 'id,text\n007,0\n7,10\n9007199254740993,1e3\n8,"two\nlines, ""quoted"""\n9,a\0b\n10,\\u0000\n'
    expected = {
        **{"007": "0", "7": "10", "9007199254740993": "1e3"},
        **{"8": 'two\nlines, "quoted"', "9": "a\0b", "10": "\\u0000"},
    }
    ok(upload(project, "items", content))
    assert texts(project) == expected
    assert {row["id"]: row["text"] for row in csv_records(download(project, "/exports/coded"))} == expected


def test_a_large_file_with_one_huge_cell_is_imported_sampled_and_exported(project):
    rows = [f"{number},text {number},price" for number in range(99_999)] + [f"huge,{'a' * 200_000},other"]
    report = ok(upload(project, "items", "\n".join(["id,text,code", *rows]), **RUN))
    assert (report["added"], report["labels"]["added"]) == (100_000, 100_000)
    assert project.draw(run="r1")["population"] == 100_000
    assert download(project, "/exports/coded").decode().splitlines()[1:] == [f"{row},machine" for row in rows]


def test_a_repeat_adds_nothing_and_a_changed_text_is_a_conflict(project):
    ok(upload(project, "items", SHEET, **RUN))
    again = ok(upload(project, "items", SHEET, **RUN))
    assert (again["added"], again["unchanged"], again["labels"]["unchanged"]) == (0, 2, 2)
    changed = SHEET.replace("Rude", "Slow") + "3,New,other,,,\n"
    refused(upload(project, "items", changed, **RUN), 409, "Row 3", "'2'")
    assert texts(project) == {"1": "Too dear", "2": "Rude"}


def test_made_ids_repeat_for_one_file_and_differ_for_a_second_wave(project):
    wave = "Why?,age\nfine,30\nfine,30\n ,40\n"
    report = ok(upload(project, "items", wave))
    assert (report["added"], report["blank"], report["columns"]["id"]) == (2, 1, None)
    assert ok(upload(project, "items", wave))["added"] == 0
    assert ok(upload(project, "items", wave.replace("40", "41")))["added"] == 2


def test_machine_output_is_never_meta_and_only_named_columns_are_context(project):
    report = ok(upload(project, "items", SHEET, **RUN, parameters='{"temperature": 0}'))
    assert report["columns"]["labels"] == [
        {
            **{"question": "reason", "columns": ["code"], "layout": "delimited"},
            **{"confidence": "confidence", "rationale": "rationale"},
        }
    ]
    assert [(item["context"], item["meta"]) for item in items(project)] == [
        ({}, {"region": "north"}),
        ({}, {}),
    ]
    assert coded(project) == {"1": ("price", "machine"), "2": ("service", "machine")}
    run = ok(project.get("/runs/r1"))
    assert (run["parameters"], run["has_confidence"]) == ({"temperature": 0}, True)


def test_context_that_gives_the_labels_away_is_refused(project):
    refused(upload(project, "items", SHEET, **RUN, context_columns=["rationale"]), 422, "'rationale'")
    copy = "id,text,code,hint\n1,a,price,Price\n2,b,service,Service\n"
    refused(upload(project, "items", copy, **RUN, context_columns=["hint"]), 422, "'hint' mirrors")
    assert items(project) == []
    ok(upload(project, "items", SHEET, **RUN, context_columns=["region"]))
    assert items(project)[0]["context"] == {"region": "north"}


def test_json_in_the_shape_of_the_api_keeps_its_context_and_meta(project):
    given = [{"id": "1", "text": "a", "context": {"shop": "x"}, "meta": {"wave": "2"}}]
    ok(upload(project, "items", json.dumps({"items": given}), "items.json"))
    assert items(project) == given


def test_a_dry_run_lists_every_problem_by_row_and_the_import_stores_nothing(project):
    content = (
        "id,text,code,confidence\n1,a,price,1\n,b,price,1\n1,c,price,1\n"
        '4,d,e,f,g\n5,e,price,high\n"6\t6",f,,\n'
    )
    report = ok(upload(project, "items", content, **RUN, dry_run=True))
    assert [problem["row"] for problem in report["problems"]] == [3, 4, 5, 6, 7]
    refused(upload(project, "items", content, **RUN), 422, "Row 3: The id is blank", "Nothing was stored")
    assert (items(project), ok(project.get("/runs"))["runs"]) == ([], [])


def test_a_clean_dry_run_reports_what_the_import_then_does(project):
    dry = ok(upload(project, "items", SHEET, **RUN, dry_run=True))
    assert (items(project), ok(project.get("/runs"))["runs"]) == ([], [])
    assert ok(upload(project, "items", SHEET, **RUN)) == dry | {"stored": True}


def test_a_fault_in_the_last_label_leaves_no_items(project):
    rows = [f"{number},text,price,1" for number in range(4_500)] + ["last,text,price,high"]
    refused(upload(project, "items", "\n".join(["id,text,code,confidence", *rows]), **RUN), 422, "Row 4502")
    assert ok(project.get())["item_count"] == 0


def test_ambiguous_columns_are_listed(project):
    content = "id,Likes,Dislikes\n1,the low price,the long wait\n2,the kind staff,the bad food\n"
    refused(upload(project, "items", content), 422, "'Likes', 'Dislikes'")
    assert ok(upload(project, "items", content, dry_run=True))["candidates"]["text"] == ["Likes", "Dislikes"]
    ok(upload(project, "items", content, text_column="dislikes", id_column="", sheet=""))
    assert texts(project)["1"] == "the long wait"


@pytest.mark.parametrize(
    ("content", "fields", "words"),
    [
        ("", {}, "empty"),
        ("id,code\n1,price", {}, "No column looks like the text"),
        ("id,text\n", {}, "No row has a text"),
        (SHEET, {"text_column": "nothing"}, "no column 'nothing'"),
        (SHEET, {"label_columns": ["code"]}, "Give the run an id"),
        (SHEET, {"run": "r1"}, "needs its model"),
        (SHEET, {**RUN, "parameters": "hot"}, "must be JSON"),
        (SHEET, {**RUN, "label_columns": ["tone=code"]}, "no question 'tone'"),
        ("id,text,reason,code\n1,a,price,other", RUN, "'reason', 'code'"),
        (SHEET, {"txet_column": "verbatim"}, "No such field"),
    ],
)
def test_a_refusal_names_its_cause(project, content, fields, words):
    refused(upload(project, "items", content, **fields), 422, words)


def test_blank_labels_are_failed_calls_unless_the_model_was_never_asked(project):
    content = "id,text,code\n1,a,\n2,b,cost\n"
    assert "disagreements" in ok(upload(project, "items", content, **RUN))["warnings"][0]
    assert coded(project) == {"1": ("", "failed"), "2": ("", "invalid")}
    ok(upload(project, "items", content, run="r2", model="m", blank_labels="unlabelled"))
    assert coded(project, run="r2")["1"] == ("", "")


def test_each_question_takes_the_columns_that_are_named_for_it(server):
    project = Project(server, question(), question("tone", ["-1", "1"]))
    ok(
        upload(
            project,
            "items",
            "id,text,Reason,mood\n1,a,price,-1.0",
            **RUN,
            label_columns=["Reason", "tone=mood"],
        )
    )
    assert (coded(project)["1"][0], coded(project, "tone")["1"][0]) == ("price", "-1")


@pytest.mark.parametrize(
    ("name", "text", "id", "added", "blank"),
    [
        ("qualtrics_3header_de.csv", None, "ResponseId", 1, 0),
        ("qualtrics_legacy_2header.csv", None, "V1", 1, 0),
        ("qualtrics_3header_singlequote.csv", "Q1_TEXT", "ResponseID", 6, 4),
        ("qualtrics_utf16_DERIVED.tsv", "Q2", "ResponseID", 10, 0),
        ("surveymonkey_midwest.csv", None, "RespondentID", 400, 0),
        ("googleforms_es.tsv", "¿Qué es lo que más te gusta de usar R?", None, 72, 48),
        ("coded_comments_onehot.xlsx", None, "ResponseID", 5, 0),
        ("spss_long_strings.sav", "string_500", None, 3, 2),
        ("spss_qualtrics_ids.sav", "StartDate", "ResponseId", 5, 0),
    ],
)
def test_real_exports_need_no_cleaning(project, shared, name, text, id, added, blank):
    data = (shared / "formats" / name).read_bytes()
    report = ok(upload(project, "items", data, name, text_column=text or ""))
    assert (report["columns"]["id"], report["added"], report["blank"]) == (id, added, blank)
    assert text or report["columns"]["text"].startswith(("Q2", "In your own words", "Please briefly"))


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("R1,too dear for me\nR2,cold tea\nR3,slow and rude", "looks like data"),
        ("too dear for me\ncold tea", "looks like data"),
        ("id,text\n1.23457E+17,too dear", "a spreadsheet has rounded"),
        ("id,region\n1,north\n2,south", "'region' was taken for the text"),
    ],
)
def test_a_file_that_may_have_been_misread_gets_a_warning(server, content, warning):
    report = ok(send(server.admin, "/api/previews/items", content))
    assert any(warning in each for each in report["warnings"])


def test_a_file_saved_again_keeps_its_made_ids(project):
    saved = 'text,age\n"two\nlines",30\ncafé,40\n'
    ok(upload(project, "items", saved))
    again = [
        saved.replace("\n", "\r\n"),
        ("Survey 2026\n\n" + saved.replace(",", ";").replace("café", "\ncafé")).encode("utf-16"),
        workbook(Data=[["text", "age"], ["two\nlines", 30], ["café", 40]]),
    ]
    for content in again:
        report = ok(upload(project, "items", content))
        assert (report["added"], report["unchanged"]) == (0, 2)


def test_ids_that_were_made_from_a_files_bytes_are_kept(project):
    content = b"text\ntoo dear\nslow\n"
    stem = hashlib.sha256(content).hexdigest()[:10]
    ok(upload(project, "items", f"id,text\n{stem}-2,too dear\n{stem}-3,slow"))
    assert ok(upload(project, "items", content))["unchanged"] == 2


QUALTRICS = (
    "StartDate,Status,ResponseId,Q1\nStart Date,Response Type,Response ID,Why?\n"
    """,,,"{'ImportId':'QID1_TEXT'}"\n"""
    "2026-01-01,Survey Preview,R_1,test\n2026-01-02,IP Address,R_2,too dear\n2026-01-02,IP Address,R_3,-99\n"
)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ('id,text\n="007",too dear\n\nSource: our survey, March 2026', "1 row of totals or notes"),
        ("id,text\n007,too dear\n* Some answers were shortened, with care", "1 row of totals or notes"),
        ("text,age\ntoo dear,30\n\nNote: first wave only,", "1 row of totals or notes"),
        ("StartDate,Progress,Q1\nStart Date,Progress,Why did you go?\n3/2/26,100,too dear", "ids were made"),
        (QUALTRICS, "1 row whose 'Status' is 'Survey Preview'"),
        (QUALTRICS, "1 text of just '-99'"),
    ],
)
def test_what_is_no_item_is_left_out_and_counted(project, content, warning):
    assert warning in " ".join(ok(upload(project, "items", content))["warnings"])
    assert list(texts(project).values()) == ["too dear"]
    assert "007" not in content or "007" in texts(project)


def test_a_last_item_that_only_looks_like_a_note_is_kept(project):
    assert ok(upload(project, "items", "id,text\nalpha,too dear\nkappa,Note: slow"))["added"] == 2
    assert ok(upload(project, "items", "text\ntoo dear\nNote: it was slow"))["added"] == 2


def test_a_second_wave_is_read_as_the_first_was(project):
    wave = "nr,said,other,guess,sure,shop\n{0},Too dear,no idea at all,price,0.9,north\n"
    stated = {
        "id_column": "nr",
        "text_column": "said",
        "label_columns": "guess",
        "confidence_columns": "sure",
    }
    first = ok(upload(project, "items", wave.format(1), **RUN, **stated, context_columns="shop"))
    assert ok(upload(project, "items", wave.format(2)))["columns"] == first["columns"]
    assert coded(project) == {"1": ("price", "machine"), "2": ("price", "machine")}
    assert ok(upload(project, "items", wave.format(3), run="r2", model="m"))["labels"]["added"] == 1


def test_labels_that_a_first_try_left_out_are_stored_by_a_second(project):
    ok(upload(project, "items", SHEET))
    again = ok(upload(project, "items", SHEET, **RUN))
    assert (again["added"], again["unchanged"], again["labels"]["added"]) == (0, 2, 2)


def test_a_confidence_that_is_said_to_be_none_is_not_looked_for(project):
    ok(upload(project, "items", SHEET, **RUN, confidence_columns="none"))
    assert not ok(project.get("/runs/r1"))["has_confidence"]


def test_lists_of_messages_become_chats(project):
    ok(upload(project, "items", """id,messages\n1,"[{'role': 'user', 'content': 'Hi'}]"\n"""))
    assert json.loads(texts(project)["1"]) == [{"role": "user", "content": "Hi"}]
    assert ok(project.get())["format"] == "chat"


def test_hidden_columns_are_added_from_a_file(project):
    ok(upload(project, "items", "id,text,wave\n1,a,1\n2,b,1"))
    assert ok(upload(project, "columns", "id,text,wave,user\n1,a,,u1\n2,b,1,u2"))["changed"]["changed"] == 2
    assert [item["meta"] for item in items(project)] == [{"user": "u1"}, {"wave": "1", "user": "u2"}]
    refused(upload(project, "columns", "id,user\n1,u9\n7,u9"), 422, "'7'")
