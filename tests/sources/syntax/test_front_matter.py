from ledger_sources.syntax.front_matter import peek_front_matter, split_front_matter


def test_front_matter_values_stay_as_typed():
    matter = split_front_matter("\n---\nId: 010\ncreatedAt: no\n---\nBody")
    assert (matter.values.text("id"), matter.values.text("created_at")) == ("010", "no")
    assert (matter.body, matter.body_line) == ("Body", 6)


def test_a_rule_at_the_top_is_no_front_matter():
    text = "---\n# Notes\n\nPlain words.\n---\n"
    assert split_front_matter(text).body == text


def test_a_block_that_a_sync_tool_put_above_the_files_own_is_merged_with_it():
    text = "---\npermalink: kiln/cones\n---\n\n---\nname: cones\n---\nBody"
    matter = split_front_matter(text)
    assert matter.values.raw == {"permalink": "kiln/cones", "name": "cones"}
    assert (matter.body, matter.body_line) == ("Body", 8)
    assert peek_front_matter(text).text("name") == "cones"
