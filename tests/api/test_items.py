from tests.support.project import ok, refused


def stored(project, **params):
    items, cursor = [], ""
    while cursor is not None:
        page = ok(project.get("/items", cursor=cursor, **params))
        items, cursor = items + page["items"], page["next_cursor"]
    return items


def test_ids_and_texts_come_back_exactly_as_sent(project):
    texts = {
        "007": "0",
        "7": "1e3",
        "9007199254740993": "a\x00b",
        "a/b c": "\\u0000",
        "太": "👩🏽‍⚕️\r\n\t'; DROP TABLE items --",
    }
    items = [
        {"id": id, "text": text, "context": {"x": text}, "meta": {"wave": 1}} for id, text in texts.items()
    ]
    assert ok(project.post("/items", items=items)) == {"added": 5, "unchanged": 0}
    assert stored(project, limit=2) == items


def test_the_same_items_twice_add_nothing_and_a_changed_one_is_named(project):
    project.add_items(["a", "b"])
    assert project.add_items(["a", "b", "c", "c"]) == {"added": 1, "unchanged": 3}
    refused(project.post("/items", items=[{"id": "d", "text": "d"}, {"id": "b", "text": "new"}]), 409, "'b'")
    assert [item["id"] for item in stored(project)] == ["a", "b", "c"]


def test_a_conflict_in_the_last_chunk_leaves_nothing_of_the_first(project):
    items = [{"id": str(n), "text": "first try"} for n in range(10_000)]
    refused(project.post("/items", items=[*items, {"id": "0", "text": "other"}]), 409, "'0'")
    assert stored(project) == []
    refused(project.post("/samples", id="s"), 422, "no items")
    assert project.add_items(map(str, range(10_000)))["added"] == 10_000
    assert {item["text"] for item in stored(project, limit=5000)} == set(map(str, range(10_000)))


def test_a_bad_item_is_named_by_its_row(project):
    refused(project.post("/items", items=[{"id": "a", "text": "a"}, {"id": "b"}]), 422, "items[1].text")
    refused(project.get("/items", cursor="abc"), 422, "next_cursor")
    assert stored(project) == []


def test_coders_see_only_the_columns_that_the_lead_names(project):
    project.add_items(["i1"], context={"product": "card"}, meta={"region": "north", "age": 40})
    project.draw()
    coder = project.coder()
    assert coder.next()["context"] == {"product": "card"}
    assert ok(project.put("/columns", context=["region"])) == {
        "context": ["region"],
        "meta": ["product", "age"],
    }
    assert coder.next()["context"] == {"region": "north"}
    refused(project.put("/columns", context=["height"]), 422, "'height'", "'region'")


def test_a_column_is_read_rightly_among_long_cells(project):
    metas = [{"wave": n % 3, "notes": "x" * 900_000 * (n % 2)} for n in range(14)]
    ok(project.post("/items", items=[{"id": n, "text": "a", "meta": meta} for n, meta in enumerate(metas)]))
    subsets = ok(project.get("/subsets", column="wave"))["subsets"]
    assert {each["value"]: each["items"] for each in subsets} == {"0": 5, "1": 5, "2": 4}


def test_a_page_of_long_texts_is_cut_short_and_the_next_goes_on(project):
    items = [{"id": str(n), "text": "x" * 900_000} for n in range(12)]
    ok(project.post("/items", items=items))
    assert len(ok(project.get("/items"))["items"]) < 12
    assert [item["id"] for item in stored(project, limit=100)] == [item["id"] for item in items]
