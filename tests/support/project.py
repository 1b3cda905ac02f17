"""A project on a running server, driven through the public API."""

import uuid


def ok(response):
    assert response.is_success, f"{response.request.method} {response.url.path}: {response.text}"
    return response.json() if response.content else None


def refused(response, status, *words):
    """Check that a response is problem details with this status, and that it names each of the words."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    for word in words:
        assert word in response.json()["detail"]


def question(id="reason", codes=("price", "service", "other"), kind="single"):
    return {
        "id": id,
        "prompt": f"Which {id}?",
        "kind": kind,
        "codes": [code if isinstance(code, dict) else {"id": code, "label": code} for code in codes],
    }


class Project:
    """Calls go out with the admin's token, and paths are relative to the project."""

    def __init__(self, server, *questions, **fields):
        self.server = server
        self.id = fields.pop("id", None) or f"p-{uuid.uuid4().hex[:10]}"
        self.questions = list(questions) or [question()]
        self.path = f"/api/projects/{self.id}"
        body = {"id": self.id, "name": f"Study {self.id}", "questions": self.questions, **fields}
        ok(server.admin.post("/api/projects", json=body))

    def request(self, method, path, **options):
        return self.server.admin.request(method, self.path + path, **options)

    def get(self, path="", **params):
        return self.request("GET", path, params=params)

    def post(self, path, **body):
        return self.request("POST", path, json=body)

    def put(self, path, **body):
        return self.request("PUT", path, json=body)

    def add_items(self, ids, **fields):
        """Each item's text is its id, so that a coder in a test knows which one it was given."""
        return ok(self.post("/items", items=[{"id": id, "text": id, **fields} for id in ids]))

    def add_run(self, labels, id="run-1", **provenance):
        """`labels` gives each item's code for the first question, or a dict of its answers."""
        ok(self.post("/runs", id=id, **{"model": "model-1", **provenance}))
        rows = [{"item": item, "answers": self.answers(label)} for item, label in labels.items()]
        return ok(self.post(f"/runs/{id}/labels", labels=rows))

    def answers(self, choice):
        return choice if isinstance(choice, dict) else {self.questions[0]["id"]: choice}

    def draw(self, id="s", **design):
        return ok(self.post("/samples", id=id, **{"seed": 1, **design}))

    def draw_from(self, labels, **design):
        """Add the items, a run that gives them these labels, and a sample of it."""
        self.add_items(labels)
        self.add_run(labels)
        return self.draw(run="run-1", **design)

    def invite(self, id, role, **fields):
        return ok(self.post("/members", id=id, role=role, **fields))

    def member(self, role, id=None):
        return self.server.client(self.invite(id or role, role)["token"])

    def coder(self, id="coder-1", **fields):
        return Coder(self, self.invite(id, "coder", **fields))

    def agreement(self, sample="s", **params):
        return ok(self.get(f"/samples/{sample}/agreement", **params))

    def stored_answers(self, sample="s"):
        page = ok(self.get(f"/samples/{sample}/answers", limit=10_000))
        assert page["next_cursor"] is None
        return page["answers"]


class Coder:
    def __init__(self, project, invitation):
        self.project = project
        self.id, self.token, self.link = invitation["id"], invitation["token"], invitation["link"]
        self.http = project.server.client(self.token)

    def next(self):
        """The next item, or None."""
        return ok(self.http.post("/api/coding/next"))

    def answer(self, served, choice, **fields):
        body = {"answers": self.project.answers(choice), **fields}
        return self.http.put(f"/api/coding/assignments/{served['assignment']}", json=body)

    def code(self, choose, most=1_000_000):
        """Answer with `choose(text)` or `choose[text]` until no item is left. Returns the texts."""
        texts = []
        while len(texts) < most and (served := self.next()):
            text = served["text"]
            ok(self.answer(served, choose(text) if callable(choose) else choose[text]))
            texts.append(text)
        return texts
