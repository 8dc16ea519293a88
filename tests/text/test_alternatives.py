import pytest

from ledger.text.exclusions import exclusions
from ledger.text.prohibitions import forbidden_by


def names(text):
    return [each["name"] for each in exclusions("Queue the mail", text)]


@pytest.mark.parametrize(
    "text",
    [
        "## Alternatives considered\n\n- **Kafka.** Rejected: too heavy.\n- **Do nothing.** Slow.",
        "## Alternatives\n\n### Option 1: Kafka\n\nToo heavy.\n\n### Option 2: A table (chosen)",
        "## Considered Options\n\n* [Kafka](https://k.example)\n* SQS\n\n"
        '## Decision Outcome\n\nChosen option: "SQS", because Kafka is too heavy.',
        "## Options\n\n1. Kafka: too heavy\n2. SQS: hosted\n\n## Decision\n\nOption 2.",
        "## Alternatives\n\n| Option | Why not |\n|---|---|\n| Kafka | too heavy |",
        "**Alternatives considered:**\n- Kafka — too heavy\n\n**Owner:** mail team",
        "- **Rejected:** Kafka: too heavy",
        "## Why not Kafka?\n\nIt is too heavy.",
    ],
)
def test_a_rejected_option_is_found_with_its_reason(text):
    [found] = exclusions("Queue the mail", text)

    assert found["name"] == "Kafka"
    assert "too heavy" in found["reason"].lower()
    assert "Kafka" in text.split("\n")[found["line"] - 1]


@pytest.mark.parametrize(
    "text",
    [
        "## Options\n\n- Kafka\n- SQS\n\n## Decision\n\nStill open.",
        "## Alternatives\n\n- **Kafka** (deferred): perhaps next year.",
        "## Non-goals\n\n- Kafka",
        "## Context\n\nWe do not use Kafka today.\n\n## Decision\n\nThe worker must not block.",
    ],
)
def test_what_was_not_turned_down_bans_nothing(text):
    assert names(text) == []


def test_a_decision_forbids_what_it_will_not_use():
    assert names("## Decision\n\nUse a table. We will not use Kafka or NATS.") == ["Kafka", "NATS"]


@pytest.mark.parametrize(
    ("sentence", "things"),
    [
        ("never use Redis, we tried it", ["Redis"]),
        ("From now on, don't add lodash or moment to this project.", ["lodash", "moment"]),
        (
            "No mocks or stubs in the API tests",
            ["mocks in the API tests", "stubs in the API tests"],
        ),
        ("Never push to main", ["push to main"]),
        ("`eval()` is banned.", ["`eval()`"]),
        ("Never deploy without a backup.", []),
        ("Don't forget to run the tests.", []),
        ("Should we never use Redis?", []),
        ("Say firing, not burn", []),
        ("Never use it.", []),
    ],
)
def test_what_a_rule_forbids(sentence, things):
    assert [name for name, _ in forbidden_by(sentence)] == things
