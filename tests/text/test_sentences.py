from ledger.text.sentences import fenced_code, without_fenced_code


def test_a_fence_ends_at_its_own_kind_or_with_the_text():
    text = "One\n  ```json\n  {}\n  ```\nTwo\n~~~\n```\n~~~\nThree\n```\ncut off"

    assert fenced_code(text) == ["{}", "```", "cut off"]
    assert without_fenced_code(text).split() == ["One", "Two", "Three"]
