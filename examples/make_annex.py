"""Write the example annex: `python examples/make_annex.py [FOLDER]`, by default into docs/.

It validates a simulated run of the demo's invented survey against simulated coders, through the HTTP API.
"""

import secrets
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi.testclient import TestClient

from app.demo.survey import PROJECT, QUESTION, Rater, Survey
from app.main import create_app
from app.settings import Settings

P = f"/api/projects/{PROJECT}"
MACHINE = Rater(slips=0.03, takes_second_reason=0.15, takes_fees_for_price=0.5, invalid=0.006)
CODER = Rater(slips=0.04, takes_second_reason=0.15)


def post(client: TestClient, path: str, body: dict[str, Any]) -> Any:
    return client.post(path, json=body).raise_for_status().json()


def set_up(client: TestClient, survey: Survey) -> None:
    project = survey.project().model_dump()
    project["name"] = (
        "Why broadband customers left (an example: survey, machine and coders are all simulated)"
    )
    post(client, "/api/projects", project)
    responses = survey.responses.values()
    post(client, f"{P}/items", {"items": [{"id": each.id, "text": each.text} for each in responses]})
    run = {
        "id": "simulated",
        "model": "simulated-rater",
        "provider": "a simulation, as are the coders",
        "prompt": "Simulated labels: each answer's true reason, with seeded mistakes at the rates above.",
        "parameters": asdict(MACHINE),
    }
    post(client, f"{P}/runs", run)
    labels = [
        {"item": item, "answers": {question: said}}
        for item, question, said, *_ in survey.labels(MACHINE, with_confidence=False)
    ]
    post(client, f"{P}/runs/simulated/labels", {"labels": labels})
    post(client, f"{P}/samples", {"id": "validation", "run": "simulated", "seed": 1, "priority": ["fees"]})


def code(client: TestClient, survey: Survey) -> None:
    """Two coders take turns until neither has an item left."""
    tokens = [post(client, f"{P}/members", {"id": id, "role": "coder"})["token"] for id in ("sim-1", "sim-2")]
    while tokens:
        token = tokens.pop(0)
        headers = {"Authorization": f"Bearer {token}"}
        served = client.post("/api/coding/next", headers=headers).raise_for_status()
        if served.content:
            item = served.json()
            answer = {"answers": {QUESTION: survey.rate(CODER, survey.responses[item["text"]])}}
            address = f"/api/coding/assignments/{item['assignment']}"
            client.put(address, json=answer, headers=headers).raise_for_status()
            tokens.append(token)


def main(folder: Path) -> None:
    token, survey = secrets.token_urlsafe(), Survey(seed=1)
    with tempfile.TemporaryDirectory() as scratch:
        app = create_app(Settings(database_url=f"sqlite:///{scratch}/example.db", admin_token=token))
        with TestClient(app, headers={"Authorization": f"Bearer {token}"}) as client:
            set_up(client, survey)
            code(client, survey)
            client.post(f"{P}/samples/validation/close").raise_for_status()
            for format, suffix in (("markdown", "md"), ("html", "html")):
                annex = client.get(f"{P}/samples/validation/report", params={"format": format})
                (folder / f"example-annex.{suffix}").write_bytes(annex.raise_for_status().content)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs")
