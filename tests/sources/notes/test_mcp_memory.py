import json

from tests.sources.tracker_support import drafts, links, warnings

PATH = ".aim/memory.jsonl"


def entity(name, *observations):
    return {"type": "entity", "name": name, "entityType": "service", "observations": observations}


def relation(start, verb, end):
    return {"type": "relation", "from": start, "to": end, "relationType": verb}


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def test_an_entity_is_a_fact_with_its_observations_and_relations():
    rows = [relation("Uploader", "writes_to", "Queue"), entity("Uploader", "Runs nightly")]
    [fact] = drafts(PATH, lines({"type": "_aim"}, *rows))
    assert (fact.kind, fact.id, fact.tags, fact.line) == ("fact", "Uploader", ["service"], 3)
    assert fact.text == "- Runs nightly\n- Uploader writes to Queue"
    assert links(fact) == ["writes-to Queue"]


def test_a_relation_without_its_entity_is_not_lost_and_withdraws_nothing():
    [fact] = drafts(PATH, lines(relation("Queue", "supersedes", "Batch")))
    assert (fact.text, links(fact)) == ("- Queue supersedes Batch", ["related Batch"])


def test_a_name_that_looks_like_a_tracker_id_is_only_a_title():
    [fact] = drafts(PATH, lines(entity("Phase 1", "Done in May")))
    assert (fact.id, fact.title) == (None, "Phase 1")


def test_a_bad_line_costs_only_itself():
    text = lines(entity("", "x"), entity("Queue", "Durable")) + '\n{"type": "ent'
    assert [fact.id for fact in drafts(PATH, text)] == ["Queue"]
    assert [(each.line, each.lost_record) for each in warnings(PATH, text)] == [
        (1, True),
        (3, True),
    ]


def test_a_graph_saved_as_one_document_is_read_too():
    text = json.dumps({"entities": [entity("Queue", "Durable")], "relations": []}, indent=2)
    assert [fact.text for fact in drafts("memory.json", text)] == ["- Durable"]
