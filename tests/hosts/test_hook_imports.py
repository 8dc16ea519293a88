"""A hook is a new process about ninety times a session, so it loads only what its occasion needs.

`python -m benchmarks hooks` has the times.
"""

import json
import os
import re

import pytest

from tests.hosts.chat import STALE

pytestmark = pytest.mark.parametrize("host", ["claude-code"])

NEVER = {"sqlalchemy", "sqlmodel", "typer", "rich", "tomlkit", "importlib.metadata", "watchfiles"}
NOT_FOR_FREQUENT_HOOKS = {"markdown_it", "yaml", "charset_normalizer", "pathspec"}
NOT_WHEN_IDLE = {"tantivy", "hashlib", "subprocess", "shutil", "tomllib"}
OURS_NOT_WHEN_IDLE = (
    r"ledger\.(search|upkeep|queue|web|mirror\.(diff|sync))\.|ledger\.store\.transaction"
    r"|ledger_checks\.(ruled_out|grounding)|ledger\.text\.document|ledger_hosts\.(codex|gemini|install|mcp)"
)
MOST_OF_OURS_WHEN_IDLE = {"UserPromptSubmit": 100, "Stop": 115}


@pytest.fixture
def loaded_by(chat, project):
    chat.start()

    def run(event, **fields):
        given = json.dumps(chat.payload(event, **fields))
        done = project.run("hook", chat.host, stdin=given, env=os.environ | {"PYTHONVERBOSE": "1"})
        modules = set(re.findall(r"(?m)^import '([\w.]+)'", done.stderr))
        assert "ledger.gate" in modules
        assert not modules & NEVER
        return modules

    return run


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("UserPromptSubmit", {"prompt": "thanks, go on"}),
        ("Stop", {"last_assistant_message": "The function returns a list, and the tests pass."}),
    ],
)
def test_with_nothing_to_say(loaded_by, event, fields):
    modules = loaded_by(event, **fields)

    ours = sorted(each for each in modules if each.startswith("ledger"))
    assert not modules & (NOT_FOR_FREQUENT_HOOKS | NOT_WHEN_IDLE)
    assert not [each for each in ours if re.match(OURS_NOT_WHEN_IDLE, each)]
    assert len(ours) <= MOST_OF_OURS_WHEN_IDLE[event], ours


def test_the_other_frequent_hooks_load_no_parser_and_write_no_event(loaded_by, ledger):
    events = ledger.log().total

    modules = {
        *loaded_by("UserPromptSubmit", prompt="Debug the trigger of id-131"),
        *loaded_by("PreToolUse", tool_name="Edit", tool_input={"file_path": "a.py"}),
        *loaded_by("PostToolUseFailure", error="KeyError: 'x'"),
    }

    assert not modules & NOT_FOR_FREQUENT_HOOKS
    assert ledger.log().total == events


def test_a_prompt_that_looks_back_at_nothing_in_particular_opens_no_quotes(loaded_by):
    modules = loaded_by("UserPromptSubmit", prompt="Didn't we try this before? Caching the index")

    assert "ledger.search.index" in modules
    assert not modules & {"ledger.api.quotes", "hashlib"}


def test_a_plan_is_logged_without_sqlmodel(loaded_by, ledger):
    events = ledger.log().total

    modules = loaded_by("PreToolUse", tool_name="ExitPlanMode", tool_input={"plan": STALE})

    assert "ledger.store.transaction" in modules
    assert ledger.log().total == events + 1
