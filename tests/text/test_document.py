import pytest

from ledger.text.document import Document
from ledger.text.sentences import clauses, sentences

PLAN = """\
---
depends_on:
  - T-0
---
# Kiln log

**Issue:** T-1
**Status:** draft

Steps:

1. [ ] Add the table. Then fill it
   from the old sheet.
   - with T-2

| Work | Owner |
|---|---|
| Seed | T-3 |

<!-- T-4 -->

```sh
run T-5
```

```markdown
## Next
- T-6
```
"""


@pytest.mark.parametrize("text", [PLAN, "\ufeff" + PLAN, PLAN.replace("\n", "\r\n")])
def test_each_place_has_its_block_and_labels(text):
    document = Document(text)

    def block(word):
        return document.sentence_at(text.index(word)).block

    assert all(text[each.start : each.end] == each.text for each in document)
    assert block("T-0").labels == ("depends_on",)
    assert (block("T-1").field, block("draft").field) == ("Issue", "Status")
    assert block("old sheet") is block("Add the table")
    assert (block("Add the").ticked, block("Add the").is_numbered) == (False, True)
    assert block("T-2").labels == ("Add the table. Then fill it", "Steps:", "Kiln log")
    assert (block("T-3").column, block("T-3").row) == ("Owner", ("Seed",))
    assert document.sentence_at(text.index("T-4")).text == ""
    assert block("T-5").is_code
    assert (block("T-6").kind, block("T-6").labels) == ("item", ("Next", "Kiln log"))


def test_sentences_end_at_a_stop_before_something_new():
    text = "Use a lock, e.g. Flock. It is\nfast. then.py has it. ok then"

    assert sentences(text) == ["Use a lock, e.g. Flock.", "It is fast.", "then.py has it. ok then"]
    assert sentences("no. use tabs\nthanks", typed=True) == ["no.", "use tabs", "thanks"]
    assert clauses("It runs; it is slow, but it runs") == ["It runs", "it is slow", "it runs"]
