import io
import random
import tempfile
from itertools import product
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import cohen_kappa_score
from sqlalchemy import select

from app.db.address import open_database
from app.db.bulk import CHUNK_ROWS
from app.exports.ratings import export_ratings
from app.models import Project as StoredProject
from app.samples.service import get_sample
from blindpair.ratings.agree import agree
from blindpair.schemas.exports import RatingsQuery
from tests.support.files import coded, csv_records, download, records, upload
from tests.support.project import Project, ok, question, refused

FORMATS = ["csv", "xlsx", "jsonl", "parquet", "sav"]
LAYOUTS = ["delimited", "mentions", "indicators"]
RATINGS = "/samples/s/exports/ratings"
CODES = ["price", "service", "other"]


def lines(header, codes):
    return "\n".join([header, *map(",".join, codes.items())])


def part_coded(server, kind):
    """A skewed run, a stratified sample of it, and three simulated coders who have not finished."""
    rng = random.Random(1)
    project = Project(server, question(codes=[{"id": c, "label": f"About {c}"} for c in CODES], kind=kind))
    labels = {f"{number:03}": rng.choices(CODES, [90, 7, 3])[0] for number in range(600)}
    invalid = dict.fromkeys(list(labels)[:40], "no idea")
    project.draw_from(labels | invalid, size=60, double_coded=30)

    def choose(item):
        code = labels[item] if rng.random() < 0.75 else rng.choice(CODES)
        return sorted({code, rng.choice([code, *CODES])}) if kind == "multiple" else code

    for name, most in (("coder-1", 35), ("coder-2", 25), ("coder-3", 15)):
        project.coder(name).code(choose, most)
    # A file of ratings gives the textbook figures, in which a coder's say goes by their workload.
    ok(upload(project, "answers", download(project, RATINGS), sample="textbook", run="run-1"))
    return project


@pytest.fixture(scope="module")
def study(server):
    return part_coded(server, "single")


def test_the_long_ratings_reproduce_the_weighted_kappa_in_another_package(study):
    rows = csv_records(download(study, RATINGS))
    machine = {row["item"]: row["value"] for row in rows if row["kind"] == "machine"}
    humans = [row for row in rows if row["answer_weight"]]
    pairs = [machine[row["item"]] for row in humans], [row["value"] for row in humans]
    kappa = cohen_kappa_score(*pairs, sample_weight=[float(row["answer_weight"]) for row in humans])
    assert kappa == pytest.approx(study.agreement()["machine_human"]["cohen_kappa"]["value"])
    assert kappa != pytest.approx(cohen_kappa_score(*pairs), abs=0.01)
    assert (len(machine), len(humans)) == (60, 75)
    chances = {
        each["id"]: each["size"] / each["population"] for each in ok(study.get("/samples/s"))["strata"]
    }
    assert {row["stratum"]: float(row["inclusion_probability"]) for row in rows} == chances


def test_the_double_coded_weights_reproduce_the_humans_agreement(study):
    rows = [row for row in csv_records(download(study, RATINGS, shape="wide")) if row["double_coded_weight"]]
    agreed = [len({row[f"coder-{n}"] for n in (1, 2, 3)} - {""}) == 1 for row in rows]
    share = np.average(agreed, weights=[float(row["double_coded_weight"]) for row in rows])
    assert share == pytest.approx(study.agreement()["human_human"]["raw_agreement"]["value"])
    assert share != pytest.approx(np.mean(agreed), abs=0.01)


def check_agree_reproduces(project, format, shape):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"ratings.{format}")
        path.write_bytes(download(project, RATINGS, format=format, shape=shape))
        found = agree(path)
    ours, theirs = found.all_raters, project.agreement("textbook")["all_raters"]
    assert sorted(found.read.raters) == ["coder-1", "coder-2", "coder-3", "run-1"]
    for name in ("fleiss_kappa", "krippendorff_alpha"):
        assert getattr(ours, name).value == pytest.approx(theirs[name]["value"])


@pytest.mark.parametrize("shape", ["long", "wide"])
@pytest.mark.parametrize("format", FORMATS)
def test_agree_reproduces_the_textbook_figures_from_any_export(study, format, shape):
    check_agree_reproduces(study, format, shape)


@pytest.mark.parametrize("kind", ["ordinal", "multiple"])
def test_agree_takes_the_scale_and_the_invalid_labels_from_an_export(server, kind):
    project = part_coded(server, kind)
    for format, shape in (("csv", "long"), ("csv", "wide"), ("sav", "wide")):
        check_agree_reproduces(project, format, shape)


@pytest.mark.parametrize("shape", ["long", "wide"])
def test_a_long_ordinal_scale_is_stated_once_and_is_found_in_any_row(server, tmp_path, shape):
    codes = [f"step {n}" for n in range(160, 0, -1)]
    project = Project(server, question(codes=codes, kind="ordinal"), question("tone", "zxy", "ordinal"))
    labels = {str(n): {"reason": codes[n * 5], "tone": "x"} for n in range(10)}
    project.draw_from(labels, question="reason", size=10, double_coded=10)
    project.coder("a").code(labels)
    project.coder("b").code(lambda n: {"reason": codes[int(n) * 6], "tone": "y"})
    rows = pd.read_csv(io.BytesIO(download(project, RATINGS, shape=shape)), dtype=str)
    assert rows[rows.question == "reason"].scale_order.dropna().tolist() == ["|".join(codes)]
    assert set(rows[rows.question == "tone"].scale_order) == {"z|x|y"}
    rows[::-1].to_csv(tmp_path / "turned.csv", index=False)
    found = agree(tmp_path / "turned.csv", question="reason", raters=["a", "b"])
    expected = project.agreement()["human_human"]["krippendorff_alpha"]["value"]
    assert found.all_raters.krippendorff_alpha.value == pytest.approx(expected)


def test_exported_ratings_import_as_a_sample_with_the_same_strata(study):
    ok(upload(study, "answers", download(study, RATINGS, shape="wide"), sample="wide", run="run-1"))
    rows = pd.read_csv(io.BytesIO(download(study, RATINGS)), dtype={"item": str})
    machine, humans = rows[rows.kind == "machine"].set_index("item").value, rows[rows.answer_weight > 0]
    items, answers = (
        humans.groupby("stratum").item.transform("nunique"),
        humans.groupby("item").item.transform("size"),
    )
    kappa = cohen_kappa_score(
        machine[humans.item], humans.value, sample_weight=humans.population / items / answers
    )
    for sample in ("textbook", "wide"):
        assert study.agreement(sample)["machine_human"]["cohen_kappa"]["value"] == pytest.approx(kappa)


def test_skips_notes_and_invalid_labels_are_in_the_long_ratings(project):
    project.draw_from({"a": "no idea"}, double_coded=0)
    coder = project.coder()
    ok(coder.answer(coder.next(), None, note="=unclear"))
    rows = records(download(project, RATINGS))
    assert [(row["value"], row["status"], row["raw"], row["note"], row["weight"]) for row in rows] == [
        ("(invalid)", "invalid", "no idea", "", ""),
        ("", "skipped", "", "=unclear", ""),
    ]


def test_the_final_code_is_the_adjudicated_then_the_humans_then_the_machines(project):
    project.add_items("abcdef")
    project.add_run(dict.fromkeys("abcde", "other"))
    content = "id,A,B,C\na,price,price,\nb,service,price,price\nc,service,price,\nd,service,price,"
    ok(upload(project, "answers", content, sample="s", run="run-1"))
    ok(project.put("/samples/s/adjudications", item="d", value="price"))
    assert list(coded(project).values()) == [
        *[("price", "human"), ("price", "majority"), ("service", "disputed")],
        *[("price", "adjudicated"), ("other", "machine"), ("", "")],
    ]


def test_only_a_coders_latest_answer_is_exported(project):
    project.draw_from({"a": "other"}, double_coded=0)
    coder = project.coder()
    served = coder.next()
    ok(coder.answer(served, "price", note="first"))
    ok(coder.answer(served, "service"))
    rows = records(download(project, RATINGS))
    assert [(row["value"], row["note"]) for row in rows] == [("other", ""), ("service", "")]
    assert coded(project) == {"a": ("service", "human")}


def test_long_notes_shorten_a_chunk_of_ratings_and_stay_with_their_answers(server):
    project = Project(server)
    project.draw_from({f"i{n}": "price" for n in range(40)}, double_coded=0)
    coder = project.coder()
    while served := coder.next():
        ok(coder.answer(served, "price", note=served["text"].ljust(20_000, "語")))
    rows = records(download(project, RATINGS, format="jsonl"), "jsonl")
    assert [row["kind"] for row in rows] == ["machine", "human"] * 40
    assert all(row["note"] == row["item"].ljust(20_000, "語") for row in rows[1::2])

    db = open_database(server.database_url)
    with db.read() as tx:
        stored = tx.scalars(select(StoredProject).filter_by(id=project.id)).one()
        export = export_ratings(tx, stored, get_sample(tx, stored, "s"), RatingsQuery())
        assert len(list(export.chunks)) == 2
    db.engine.dispose()


def test_answers_stay_with_their_items_across_chunks_and_samples(project):
    rng = random.Random(2)
    labels = {f"i{number}": rng.choice(CODES) for number in range(2 * CHUNK_ROWS + 50)}
    ok(upload(project, "items", lines("id,code", labels), text_column="id", run="run-1", model="m"))
    expected = {item: (code, "machine") for item, code in labels.items()}
    for sample, size in (("s", CHUNK_ROWS + 50), ("later", 30)):
        answers = {item: rng.choice(CODES) for item in rng.sample(list(labels), size)}
        ok(upload(project, "answers", lines("id,A", answers), sample=sample, run="run-1"))
        rows = csv_records(download(project, f"/samples/{sample}/exports/ratings", shape="wide"))
        assert [(row["item"], row["run-1"], row["A"]) for row in rows] == [
            (item, labels[item], code) for item, code in answers.items()
        ]
        expected |= {item: (code, "human") for item, code in answers.items()}
    assert coded(project) == expected


def test_exports_of_labels_are_logged_as_reveals(project):
    project.draw_from({"a": "price"})
    for path in (RATINGS, "/exports/coded", "/exports/codeframe"):
        download(project, path)
    entries = ok(project.get("/audit"))["entries"]
    assert [each["detail"]["what"] for each in entries if each["action"] == "revealed"] == [
        "coded export",
        "ratings export",
    ]


def test_texts_stay_text_in_a_spreadsheet(server):
    texts = ["cheap, fast", "=1+1", "- too slow", "太贵了"]
    project = Project(server, question(codes=[{"id": "-9", "label": "Refused"}, "1"]), id="服务 1")
    ok(project.post("/items", items=[{"id": f"00{n}", "text": text} for n, text in enumerate(texts)]))
    project.add_run({f"00{n}": "-9" for n in range(4)})
    response = project.get("/exports/coded", format="xlsx")
    assert response.headers["content-disposition"].endswith("%E6%9C%8D%E5%8A%A1%201-run-1-coded.xlsx")
    rows = list(openpyxl.load_workbook(io.BytesIO(response.content)).active.iter_rows(min_row=2))
    assert [[cell.value for cell in row[:3]] for row in rows] == [
        [f"00{n}", t, "-9"] for n, t in enumerate(texts)
    ]
    assert {cell.data_type for row in rows for cell in row} == {"s"}
    rows = csv_records(download(project, "/exports/coded"))
    assert [(row["text"], row["reason"]) for row in rows[1:3]] == [("'=1+1", "-9"), ("'- too slow", "-9")]
    frame, about = pyreadstat.read_sav(io.BytesIO(download(project, "/exports/coded", format="sav")))
    assert (list(frame["text"]), about.variable_value_labels["reason"][-9]) == (texts, "Refused")


@pytest.mark.parametrize(
    ("format", "layout", "values"),
    [
        *product(["csv"], LAYOUTS, ["ids", "labels"]),
        *product(["sav"], LAYOUTS, ["ids"]),
        ("xlsx", "indicators", "labels"),
        ("xlsx", "mentions", "ids"),
        ("jsonl", "delimited", "labels"),
        ("parquet", "indicators", "ids"),
    ],
)
def test_the_coded_data_set_imports_again_unchanged(server, format, layout, values):
    rng = random.Random(f"{format} {layout} {values}")
    ids = ["C#", "cost; fees", "服务", "C", "a|b", "-9"]
    frame = [{"id": code, "label": f'{code}, "said"'} for code in ids]
    questions = question(codes=frame, kind="multiple"), question("tone", ["-1", "0", "1"], "ordinal")
    first, second = Project(server, *questions), Project(server, *questions)
    texts = ["cheap, fast", "=1+1", "- too slow", "太贵了", 'two\n"lines"', "'@x", "007"]
    items = [
        {"id": f"{n:03}", "text": rng.choice(texts), "meta": {"shop": rng.choice(texts)}} for n in range(12)
    ]
    ok(first.post("/items", items=items))
    answers = {item["id"]: {"reason": rng.sample(ids, rng.randint(1, 3)), "tone": "-1"} for item in items}
    answers["000"] = {"reason": ids[:3], "tone": "0"}
    answers["001"] = {"reason": None, "tone": "1"}
    if (format, layout) != ("sav", "mentions"):
        answers["002"]["reason"] = []
    first.add_run(answers)
    data = download(first, "/exports/coded", format=format, layout=layout, values=values)
    ok(upload(second, "items", data, f"coded.{format}", run="again", model="m"))
    assert download(second, "/exports/coded") == download(first, "/exports/coded")


def test_a_text_too_long_for_excel_is_refused_and_can_be_left_out(project):
    ok(project.post("/items", items=[{"id": "long", "text": "a" * 40_000}]))
    refused(project.get("/exports/coded", format="xlsx"), 422, "'long'", "CSV")
    assert records(download(project, "/exports/coded", format="xlsx", texts=False), "xlsx")[0]["id"] == "long"


def test_codes_are_carried_into_the_latest_codeframe_in_use(project):
    project.add_items("ab")
    project.add_run({"a": "other", "b": "other"})
    ok(
        project.put(
            "/codeframe", questions=[question(codes=CODES[:2])], mapping={"reason": {"other": "service"}}
        )
    )
    ok(upload(project, "answers", "id,A\na,price", sample="s"))
    assert coded(project) == {"a": ("price", "human"), "b": ("service", "machine")}


def test_each_item_has_the_label_of_the_run_that_has_it_and_later_labels_are_unvalidated(project):
    for week, label in (("1", "price"), ("2", "service")):
        project.add_items([f"{week}a", f"{week}b"], meta={"week": week})
        project.add_run({f"{week}a": label, f"{week}b": label}, f"run-{week}")
        project.draw(f"s{week}", run=f"run-{week}", where={"week": [week]})
    project.add_items(["3a"])
    ok(
        project.post(
            "/runs/run-2/labels", labels=[{"item": i, "answers": {"reason": "other"}} for i in ("1a", "3a")]
        )
    )
    rows = csv_records(download(project, "/exports/coded"))
    assert [(row["reason"], row["reason_source"], row["reason_run"]) for row in rows] == [
        *[("price", "machine", "run-1")] * 2,
        *[("service", "machine", "run-2")] * 2,
        ("other", "unvalidated", "run-2"),
    ]


def test_unsampled_runs_are_joined_unless_they_label_the_same_item(project):
    project.add_items("ab")
    project.add_run({"a": "price"})
    project.add_run({"b": "other"}, "run-2")
    assert coded(project) == {"a": ("price", "machine"), "b": ("other", "machine")}
    project.add_run({"b": "price"}, "run-3")
    refused(project.get("/exports/coded"), 422, "Name the run")


def test_coders_who_disagree_across_samples_are_a_dispute_and_its_note_is_exported(project):
    project.add_items("ab")
    ok(upload(project, "answers", "id,A\na,price\nb,price", sample="s"))
    ok(upload(project, "answers", "id,B\na,service\nb,other", sample="later"))
    ok(project.put("/samples/later/adjudications", item="b", value="other", note="Not about money"))
    rows = csv_records(download(project, "/exports/coded"))
    assert [(row["reason"], row["reason_source"], row["reason_note"]) for row in rows] == [
        ("price", "disputed", ""),
        ("other", "adjudicated", "Not about money"),
    ]


def test_a_respondent_has_one_row_with_every_text_net_and_number(server):
    codes = [{"id": "price", "parent": "Cost"}, {"id": "fees", "parent": "Cost"}, {"id": "other"}]
    score = {"id": "score", "kind": "number", "minimum": 0, "maximum": 10, "text": "liked"}
    project = Project(server, question(codes=codes, kind="multiple") | {"text": "why"}, score)
    texts = [{"why": "Dear", "liked": "Staff"}, {"why": "", "liked": "All"}, {"why": "", "liked": ""}]
    ok(project.post("/items", items=[{"id": f"r{n}", "texts": each} for n, each in enumerate(texts)]))
    project.add_run({"r0": {"reason": ["price", "fees"], "score": 4}, "r1": {"score": 9.5}})
    project.draw(run="run-1", question="reason", questions=["reason", "score"], double_coded=2)
    for coder, number in (("a", 5), ("b", 6)):
        coder = project.coder(coder)
        while served := coder.next():
            why = {"reason": ["fees"]} if "Dear" in str(served) else {}
            ok(coder.answer(served, {**why, "score": number}))
    frame = pd.read_parquet(io.BytesIO(download(project, "/exports/coded", format="parquet")))
    assert frame.astype(object).fillna("").to_dict("list") == {
        "id": ["r0", "r1", "r2"],
        "why": ["Dear", "", ""],
        "liked": ["Staff", "All", ""],
        "reason": ["fees", "", ""],
        "reason_net": ["Cost", "", ""],
        "reason_source": ["human", "not asked", "not asked"],
        "score": [5.5, 5.5, ""],
        "score_source": ["mean", "mean", "not asked"],
    }
    ratings = csv_records(download(project, RATINGS, question="score"))
    assert sorted(float(row["value"]) for row in ratings) == [4, 5, 5, 6, 6, 9.5]


def test_columns_of_numbers_are_numbers_unless_that_would_lose_something(project):
    metas = [
        {"weight": "1.25", "zip": "01234", "panel": "1" * 18, "version": "3.1", "paid": "1.50"},
        {"weight": 2, "zip": "90210", "panel": "7", "version": "3.10", "paid": "2.25"},
    ]
    ok(project.post("/items", items=[{"id": str(n), "text": "t", "meta": m} for n, m in enumerate(metas)]))
    spss, _ = pyreadstat.read_sav(io.BytesIO(download(project, "/exports/coded", format="sav")))
    parquet = pd.read_parquet(io.BytesIO(download(project, "/exports/coded", format="parquet")))
    for frame in (spss, parquet):
        assert frame[["id", "weight", "zip", "panel"]].iloc[0].tolist() == ["0", 1.25, "01234", "1" * 18]
        assert frame[["version", "paid"]].to_dict("list") == {"version": ["3.1", "3.10"], "paid": [1.5, 2.25]}


def test_a_csv_that_had_to_alter_an_id_says_so(project):
    ok(project.post("/items", items=[{"id": "ann", "text": "=1+1"}]))
    assert "blindpair-notice" not in project.get("/exports/coded").headers
    project.add_items(["@bob"])
    assert "'id' begin with" in unquote(project.get("/exports/coded").headers["blindpair-notice"])
    exact = project.get("/exports/coded", format="parquet")
    assert "blindpair-notice" not in exact.headers
    assert list(pd.read_parquet(io.BytesIO(exact.content)).id) == ["ann", "@bob"]


def test_long_texts_come_whole_and_in_order_through_chunks_of_bounded_size(project):
    texts = {f"i{n}": "é" * (900_000 if n in (3, 4, 5, 30) else 5) for n in range(40)}
    ok(project.post("/items", items=[{"id": id, "text": text} for id, text in texts.items()]))
    frame = pd.read_json(io.BytesIO(download(project, "/exports/coded", format="jsonl")), lines=True)
    assert list(zip(frame.id, frame.text, strict=True)) == list(texts.items())


def test_a_code_that_was_given_a_new_meaning_is_not_exported_under_it(project):
    project.add_items("abc")
    project.add_run({"a": "price", "b": "other"})
    ok(upload(project, "answers", "id,A\nc,price", sample="s", run="run-1"))
    ok(
        project.put(
            "/codeframe", questions=[question(codes=[{"id": "price", "label": "Hate"}, "service", "other"])]
        )
    )
    project.add_run({"c": "service"}, "run-2")
    project.draw("later", run="run-2")
    assert coded(project) == {"a": ("", "invalid"), "b": ("other", "machine"), "c": ("service", "machine")}


def test_excluded_coders_and_withdrawn_items_are_left_out(project):
    project.draw_from({"a": "price", "b": "price"})
    project.coder("good").code(lambda _: "price")
    project.coder("careless").code(lambda _: "other")
    ok(project.post("/members/careless/exclude", reason="Answered at random"))
    ok(project.post("/items/withdraw", items=["b"]))
    assert coded(project) == {"a": ("price", "human")}
    rows = [row for row in csv_records(download(project, RATINGS)) if row["rater"] == "careless"]
    assert {(row["value"], row["status"], row["answer_weight"]) for row in rows} == {
        ("other", "excluded", "")
    }
