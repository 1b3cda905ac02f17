"""A codeframe is read in parts, and comes out the same."""

import pytest

from app.projects.stored import as_sent, as_stored, parse_questions
from blindpair.schemas.projects import Question
from tests.support.project import Project, ok, question, refused

AWKWARD = ['{"id":"', '","codes":[', "]}]", "ends in {", "back\\", '"definition":""', "κ"]
QUESTIONS = [
    question(AWKWARD[0], [{"id": text, "definition": text, "examples": AWKWARD} for text in AWKWARD]),
    question("codes", ["id", "codes"]) | {"pair": {"id": "codes", "codes": "id"}, "prompt": AWKWARD[1]},
    question("topics", ["a", {"id": "none", "exclusive": True}], "multiple"),
    {"id": "score", "kind": "number", "minimum": 0, "maximum": 10},
]


def test_texts_that_look_like_the_stored_form_do_not_split_it():
    questions = [Question(**each) for each in QUESTIONS]
    parsed = parse_questions(as_stored(questions))
    assert list(parsed.items()) == [(each.id, each) for each in questions]
    assert dict(parsed.only(["score"])) == {"score": questions[-1]}


def test_only_the_questions_that_are_wanted_are_parsed():
    stored = as_stored(Question(**question(id)) for id in "ab").replace('"single"', '"broken"', 1)
    parsed = parse_questions(stored)
    assert "a" in parsed
    assert parsed["b"].kind == "single"
    with pytest.raises(ValueError, match="broken"):
        parsed["a"]


@pytest.mark.parametrize(
    ("now", "earlier"),
    [
        (',"minimum":null,"maximum":null,"text":null,"pair":null', ""),
        ('"definition":null', '"definition":""'),
    ],
)
def test_what_an_earlier_release_stored_is_sent_in_the_present_form(now, earlier):
    stored = as_stored([Question(**question())])
    assert now in stored
    assert as_sent(stored.replace(now, earlier)) == stored.encode()


def test_a_coder_gets_the_whole_codeframe_and_is_held_to_it(server):
    project = Project(server, *QUESTIONS)
    project.add_items("a", texts={"id": "one", "codes": "two"})
    project.draw(question="topics", double_coded=0)
    coder = project.coder()
    sent = ok(coder.http.get("/api/coding/codeframes/1"))
    assert sent == {"version": 1, "questions": ok(project.get())["questions"]}
    served, answers = coder.next(), {AWKWARD[0]: AWKWARD[1], "codes": "id", "topics": ["a"], "score": 7}
    assert served["questions"] == list(answers)
    refused(coder.answer(served, answers | {"topics": ["a", "none"]}), 422, "exclusive")
    refused(coder.answer(served, answers | {"score": 11}), 422, "from 0 to 10")
    ok(coder.answer(served, answers))


def test_an_answer_whose_next_item_is_of_an_unread_version_is_stored_once(project):
    project.add_items("ab")
    project.draw(size=1, double_coded=0)
    coder = project.coder()
    served = coder.next()
    ok(project.put("/codeframe", questions=[question(codes=["price", "speed"])]))
    project.draw("later", size=1, double_coded=0)
    saved = ok(coder.answer(served, "price", next=True))
    assert (saved["version"], saved["progress"]["answered"], saved["next"]["codeframe"]) == (1, 1, 2)
    assert len(project.stored_answers()) == 1
