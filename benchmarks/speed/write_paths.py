"""Everything that changes a project, from its first file to its deletion, as a study grows."""

from functools import partial

from pydantic_core import to_json

from benchmarks.speed import scaling
from benchmarks.speed.survey import as_csv
from tests.support.files import send, upload
from tests.support.project import ok


def writes(server, _sizes):
    return scaling.grown(server, jobs)


def jobs(server, study):
    project = study.empty_project(server)
    for stage in (_imports, _samples, _corrections):
        for name, call, *arguments in stage(project, study):
            yield name, partial(_checked, call, *arguments)


def _checked(call, *arguments):
    call(*arguments).raise_for_status()


def _imports(project, study):
    send_file = partial(upload, project)
    yield "Preview items", send, project.server.admin, "/api/previews/items", study.items_file
    yield "Import items, dry run", partial(send_file, dry_run=True), "items", study.items_file
    yield "Import items", send_file, "items", study.items_file
    yield "Import them again", send_file, "items", study.items_file
    yield "Show all columns", partial(project.put, context=study.columns), "/columns"
    for run in study.runs:
        yield "Import labels", partial(send_file, model="m"), f"runs/{run}/labels", study.labels_file()
    results = b"\n".join(to_json(_batch_result(study, item)) for item in study.ids)
    yield "Import a batch's results", send_file, "runs/batch/labels", results, "results.jsonl"
    codes = ([name, code, f"About {code}"] for name in study.questions for code in study.codes)
    yield "Import a codeframe", send_file, "codeframe", as_csv([["question", "code", "definition"], *codes])
    added = as_csv([["id", "region"], *([item, study.rng.randrange(9)] for item in study.ids)])
    yield "Import a column", send_file, "columns", added


def _batch_result(study, item):
    answer = to_json(dict(zip(study.questions, study.said(item), strict=True))).decode()
    choice = {"message": {"content": answer}, "finish_reason": "stop"}
    return {"custom_id": item, "response": {"status_code": 200, "body": {"model": "m", "choices": [choice]}}}


def _samples(project, study):
    run, size = study.runs[0], study.shape.items // study.shape.waves // 10
    for wave in study.waves:
        sample = f"/samples/{wave}"
        design = {"run": run, "question": study.questions[0], "where": {"wave": [wave]}, "size": size}
        design |= {"double_coded": size, "coders_per_item": min(study.shape.coders, 20)}
        yield "Draw a tenth of a wave", partial(project.post, id=wave, **design), "/samples"
        yield "Top it up by as many", partial(project.post, size=2 * size), f"{sample}/top-up"
    coders = [project.coder(name) for name in study.coders]
    yield "100 cycles of its coders", _cycles, study, coders
    yield "List a coder's answers", coders[0].http.get, "/api/coding/answers"
    yield "Close a sample", project.post, f"{sample}/close"
    answers = study.answers_file(wave)
    yield "Import answers", partial(upload, sample="imported", run=run), project, "answers", answers
    yield "List items still to label", partial(project.get, unlabelled_by=run), "/items"
    yield "List the runs", project.get, "/runs"
    yield "Read the audit log", project.get, "/audit"


def _cycles(study, coders):
    for turn in range(100):
        coder = coders[turn % len(coders)]
        ok(reply := coder.answer(coder.next(), dict.fromkeys(study.questions, study.codes[0])))
    return reply


def _corrections(project, study):
    tenth = study.rng.sample(study.ids, len(study.ids) // 10)
    yield "Exclude a coder", partial(project.post, reason="A test."), f"/members/{study.coders[0]}/exclude"
    yield "Withdraw a tenth of the items", partial(project.post, items=tenth), "/items/withdraw"
    yield "Erase them", partial(project.post, items=tenth, erase=True), "/items/withdraw"
    yield "Discard a sample", project.request, "DELETE", f"/samples/{study.waves[-1]}"
    yield "Delete a run", project.request, "DELETE", "/runs/batch"
    yield "Delete the project", partial(project.request, params={"name": f"Study {project.id}"}), "DELETE", ""
