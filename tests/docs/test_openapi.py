from pathlib import Path

import jsonschema_rs
import pytest

from tests.support.project import ok


@pytest.fixture(scope="module")
def document(server):
    return ok(server.client().get("/openapi.json"))


@pytest.fixture(scope="module")
def operations(document):
    return {
        f"{method.upper()} {path}": operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def test_every_operation_has_a_summary_that_someone_wrote(operations):
    # Without one, FastAPI puts the function's name in title case.
    assert [route for route, each in operations.items() if each["summary"] == each["summary"].title()] == []


def test_operation_ids_are_unique_and_never_change(operations):
    """Generated clients name their methods by these. Add a new operation's line to operation_ids.txt."""
    recorded = Path(__file__).with_name("operation_ids.txt").read_text(encoding="utf-8").splitlines()
    assert {f"{each['operationId']} {route}" for route, each in operations.items()} == set(recorded)
    assert len({each["operationId"] for each in operations.values()}) == len(operations)


def test_every_json_body_has_an_example_that_fits_its_schema(document, operations):
    components = document["components"]
    bodies = {
        route: body["schema"]["$ref"]
        for route, each in operations.items()
        if (body := each.get("requestBody", {}).get("content", {}).get("application/json"))
    }
    assert "POST /api/projects" in bodies
    for route, reference in bodies.items():
        examples = components["schemas"][reference.rpartition("/")[2]].get("examples")
        assert examples, f"{route} has no example"
        for example in examples:
            jsonschema_rs.validate({"$ref": reference, "components": components}, example)
