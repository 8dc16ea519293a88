import random

from ledger.text.markdown import outline, plain

BLOCKS = ["## A", "# B", "text", "", "- [ ] box", "  - in", "> quote", "```", "  ```", "---"]
BLOCKS += ["<!--", "-->", "<div>", "|a|b|\n|-|-|\n|1|2|", "    code"]


def shape(text):
    found = outline(text)
    return (
        [(each.title, each.line, each.end) for each in found.headings],
        [(each.text[:20], each.line, each.end, each.quoted) for each in found.paragraphs],
        [(each.line, each.depth, each.checked) for each in found.items],
        found.tables,
        found.hidden,
        found.unclosed_line,
    )


def test_a_long_file_read_in_sections_has_the_shape_of_a_short_one():
    chance = random.Random(3)
    for _ in range(300):
        body = "\n\n" + "\n".join(chance.choices(BLOCKS, k=30))
        assert shape("x" * 60_000 + body) == shape("x" * 20 + body), body


def test_plain_text_loses_its_marks_and_keeps_its_identifiers():
    text = "**Keep** `__init__.py`, _and_ [snake_case_names](docs/a.md) <!-- aside -->"
    assert plain(text) == "Keep __init__.py, and snake_case_names"
