from pathlib import Path

import pytest

from ledger import Actor
from ledger.model.catalogue import CATALOGUE, EVENT_TYPES, Verb
from ledger.model.kinds import STATUSES
from ledger.store import Store


def test_each_verb_is_used_and_each_type_has_one_row():
    assert {each.verb for each in CATALOGUE} == set(Verb)
    assert sum(len(each.nouns) for each in CATALOGUE) == len(EVENT_TYPES)


def test_each_status_of_a_plan_is_a_verb_of_plans():
    assert all(Verb(status).of("plan") in EVENT_TYPES for status in STATUSES["plan"])


def test_the_log_takes_no_type_that_is_not_in_the_catalogue(store):
    with pytest.raises(ValueError, match="catalogue"), store.transaction(Actor()) as transaction:
        transaction.note("weather", "weather.changed")

    assert [event.type for event in store.reader.log.after(0)] == ["ledger.created"]


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path / "store", create=True)
    yield opened
    opened.close()


def test_the_reference_names_every_verb_and_every_stream():
    page = (Path(__file__).parents[2] / "docs/reference/events.md").read_text(encoding="utf-8")
    streams = {noun for each in CATALOGUE for noun in each.nouns} - set(STATUSES)

    assert [name for name in (*Verb, *streams) if f"`{name}`" not in page] == []
