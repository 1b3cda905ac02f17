"""schemathesis over every operation in the OpenAPI document. FUZZ_EXAMPLES=300 searches much deeper."""

import os
import random
from collections import defaultdict

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.faults.populated import QUESTIONS, answers_of, populate
from tests.faults.work import CODES
from tests.support.project import ok
from tests.support.server import ADMIN_TOKEN

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 10))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
FILES = [
    b"id,text,reason\n007,Too dear,price\ni3,Slow,service\n",
    b"item,coder,reason\ni3,coder-8,price\ni4,coder-8,other\ni3,coder-9,price\n",
    b"question,code,label\nreason,price,Price\nreason,service,Service\nreason,other,Other\n",
]


class Target:
    """A populated project. Generated names match nothing in it, so most are swapped for real ones."""

    def __init__(self, server):
        self.project, self.coder = populate(server)
        (task,) = ok(self.coder.http.get("/api/coding/practice"))["items"]
        runs = ["run-1", "run-2"]
        self.real = {
            "project": [self.project.id],
            "sample": ["s", "done"],
            "member": ["coder-1"],
            "assignment": [self.coder.next()["assignment"]],
            "task": [task["id"]],
            "item": ["007", "i1", "i3", "i4"],
            "question": [each["id"] for each in QUESTIONS],
            "answers": [answers_of("fuzz", text) for text in "abc"],
            "by": ["wave"],
            "file": FILES,
            **dict.fromkeys(["version", "codeframe_version"], (1,)),
            **dict.fromkeys(["run", "against", "split_by_run"], runs),
            **dict.fromkeys(["human", "machine", "value"], CODES),
        }

    def ground(self, value, rng):
        if isinstance(value, list):
            return [self.ground(each, rng) for each in value]
        if not isinstance(value, dict):
            return value
        return {
            key: rng.choice(self.real[key])
            if key in self.real and rng.random() < 0.9
            else self.ground(inner, rng)
            for key, inner in value.items()
        }

    def send(self, case, rng):
        case.path_parameters = self.ground(case.path_parameters, rng)
        case.query, case.body = self.ground(case.query, rng), self.ground(case.body, rng)
        token = self.coder.token if case.path.startswith("/api/coding") else ADMIN_TOKEN
        headers = {"Authorization": f"Bearer {token}"}
        return case.call_and_validate(headers=headers, checks=CHECKS, timeout=120)


def fuzz(operation, target):
    statuses = set()
    cases = st.one_of(operation.as_strategy(), operation.as_strategy(GenerationMode.NEGATIVE))

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def check(case):
        # The HTTP server itself refuses an address of over 64 kB.
        assume(len(repr((case.path_parameters, case.query))) < 4_000)
        statuses.add(target.send(case, rng).status_code)

    rng = random.Random(operation.label)
    check()
    return statuses


@pytest.fixture(scope="module")
def operations_by_tag(server):
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    schema.config.generation.update(with_security_parameters=False)
    grouped = defaultdict(list)
    for result in schema.get_all_operations():
        grouped[result.ok().tags[0]].append(result.ok())
    return grouped


def test_no_request_meets_a_server_error_and_every_response_fits_its_schema(
    server, operations_by_tag, subtests
):
    reached = {}
    for operations in operations_by_tag.values():
        # Each feature gets a project of its own, since one may close the sample or revoke the coder.
        target = Target(server)
        for operation in sorted(operations, key=lambda each: each.method.lower() != "get"):
            with subtests.test(operation.label):
                reached[operation.label] = min(fuzz(operation, target)) < 300
    only_refused = [label for label, succeeded in reached.items() if not succeeded]
    assert len(only_refused) < len(reached) / 4, f"These were never reached: {only_refused}"
