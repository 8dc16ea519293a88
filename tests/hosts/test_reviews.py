"""The layouts in which agents report findings."""

import json

import pytest

pytestmark = pytest.mark.parametrize("host", ["claude-code"])

SQL, TOKEN = "SQL injection in search", "Reset tokens never expire"
BOTH = [(SQL, "high", "open"), (TOKEN, "medium", "open")]

LAYOUTS = {
    "numbered with fields": f"""
# Vuln 1: {SQL}

* Severity: High
* Description: The query in `api/search.py:42` is built with an f-string.
* Exploit Scenario:
  1. Send a quote.
* Recommendation: Bind it.

# Vuln 2: {TOKEN}

* Severity: Medium
* Confidence: 9/10
""",
    "tagged headings": f"""
## Security review
### [HIGH] {SQL}
See api/search.py:42.
#### Impact
- Every row can be read
#### Fix
```python
# Low: not a finding
```
### 2. {TOKEN} (Medium)
""",
    "coded headings": f"## H-1: {SQL}\n**File:** `api/search.py`, line 42\n\n## [M-01] {TOKEN}\n",
    "grouped lists": f"""
# Audit
## Critical
None.
## 🔴 High severity issues
1. {SQL}
   - api/search.py:42
## Medium (1)
- {TOKEN}
## Already fixed
- **High**: Debug mode was on
## Recommendations
- Add a linter
""",
    "grouped headings": f"""
## High
### {SQL}
- Location: api/search.py:42
- The input is not bound
## Medium
### {TOKEN}
A review of the reset flow found no expiry.
""",
    "bold groups": f"""
Review:

**High**
- {SQL}
  at api/search.py:42

**Medium:**
- {TOKEN}

Also:
- Nice tests
""",
    "tagged bullets": f"""
Findings:
- **High** — {SQL}
  (api/search.py:42)
- MEDIUM: {TOKEN}
- Low: none
""",
    "priorities": f"Review comments:\n\n- [P1] {SQL}\n  See api/search.py:42.\n- [P2] {TOKEN}\n",
    "bold titles": f"""
**1. {SQL}**
**Severity:** High
**Location:** api/search.py:42

**2. {TOKEN}**
**Severity:** Medium
""",
    "plain fields": f"""
Title: {SQL}
Severity: High
File: api/search.py:42

Title: {TOKEN}
Severity: Medium
""",
    "severity first": f"""
Severity: High
Issue: {SQL}
File: api/search.py:42

Severity: Medium
Issue: {TOKEN}
""",
    "list with nested fields": f"""
1. **{SQL}**
   - Severity: High
   - Where: api/search.py:42
2. **{TOKEN}**
   - Severity: Medium
""",
    "table": f"""
| # | Severity | Location | Issue |
|---|---|---|---|
| 1 | **High** | `api/search.py:42` | {SQL} |
| 2 | Medium | auth | {TOKEN} |
""",
    "summary table and details": f"""
## Summary
| Severity | Finding |
|---|---|
| High | {SQL} |
| Medium | {TOKEN} |

High: 1, Medium: 1

### {SQL}
**Severity**: High, at api/search.py:42
### {TOKEN}
**Severity**: Medium
""",
    "urgency": f"Review\n## Must fix\n- {SQL}\n  api/search.py:42\n## Should fix\n- {TOKEN}",
    "indented groups": f"Audit:\n\nHIGH\n  - {SQL}\n    api/search.py:42\nMEDIUM\n  - {TOKEN}",
    "nested groups": f"Audit:\n- High\n  - {SQL}\n    - api/search.py:42\n- Medium\n  - {TOKEN}",
    "cvss": f"## {SQL}\nCVSS: 8.1 (High)\napi/search.py:42\n## {TOKEN}\n- **CVSS:** 5.0 Medium",
    "terse table": f"""
| Sev | Where | What |
|---|---|---|
| High | api/search.py:42 | {SQL} |
| Medium | auth | {TOKEN} |
""",
    "tags": f"""
<finding><title>{SQL}</title><severity>high</severity>
<file>api/search.py</file><line>42</line></finding>
<finding><title>{TOKEN}</title><severity>medium</severity></finding>
""",
    "json list": json.dumps(
        [
            {"title": SQL, "severity": "high", "location": "api/search.py:42"},
            {"title": TOKEN, "severity": "medium"},
            {"message": "Disk is filling up", "severity": "warning"},
        ]
    ),
    "json": json.dumps(
        {
            "findings": [
                {"title": SQL, "severity": "HIGH", "file": "api/search.py", "line": 42},
                {"title": f"[P2] {TOKEN}", "body": "No expiry.", "confidence_score": 0.9},
            ]
        }
    ),
}


def findings(chat, ledger, report):
    output = chat.send("SubagentStop", agent_id="a1", last_assistant_message=report)
    assert "unavailable" not in output.message
    return ledger.list("finding").records


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_findings(chat, ledger, layout):
    found = findings(chat, ledger, LAYOUTS[layout])

    assert [(each.title, each.severity, each.status) for each in found] == BOTH
    assert (found[0].fields["path"], found[0].fields["line"]) == ("api/search.py", 42)


@pytest.mark.parametrize(
    ("report", "severity"),
    [
        ("SECURITY: Signatures are not verified", "medium"),
        ("Severity: HIGH — Signatures are not verified", "high"),
        ("**Security finding (critical):** Signatures are not verified", "critical"),
    ],
)
def test_one_line_is_enough(chat, ledger, report, severity):
    [found] = findings(chat, ledger, report)

    assert (found.title, found.severity) == ("Signatures are not verified", severity)
    assert found.status == "open"


@pytest.mark.parametrize("report", ["a.py:7: [HIGH] No lockout", "- `a.py:7` - High - No lockout"])
def test_a_finding_may_open_with_its_place(chat, ledger, report):
    [found] = findings(chat, ledger, report)

    assert (found.title, found.severity) == ("No lockout (a.py:7)", "high")


@pytest.mark.parametrize(
    "report",
    [
        "I found one high-severity issue: the reset token never expires.",
        "The export doesn't check the tenant, so any logged-in user can read every invoice.",
        "## Findings\n- SQL injection in the search form\n- The cache is warm",
        "While reading I noticed that the upload handler is vulnerable to path traversal.",
        "## Security issues\n\n- The login route has no rate limit",
        "There may be an IDOR in the invoice download route.",
        "### [High] Possible race in the refund worker\nSee jobs/refund.py:9.",
        "### Race in the refund worker\n- Severity: High\n- Confidence: low",
    ],
)
def test_an_uncertain_finding_is_a_candidate_and_is_not_delivered(chat, ledger, report):
    assert [each.status for each in findings(chat, ledger, report)] == ["candidate"]
    assert ledger.findings.claim().finding is None


@pytest.mark.parametrize(
    "report",
    [
        "The security review found no vulnerabilities. It is not vulnerable to SQL injection.",
        "I fixed the bug where the route was vulnerable to XSS.",
        "Security review totals:\n- Critical: 0\n- High: 2 issues\n- Low: 14",
        "## High-level design\n- Split the audit module\n\n## Low latency\n- Cache the review page",
        "I fixed both findings of the review:\n\n1. **High**: SQL injection in api/search.py:42",
        "## Summary\nRenamed the module.\n\n**Risk:** Low - only imports change",
        "To review:\n\n| Option | Risk | Description |\n|---|---|---|\n| A | High | Rewrite it |",
        "**Blocking**\n- requests.get in a.py:3\n\n**Non-blocking**\n- httpx",
        "**Security risk:** low, since the input is an enum.",
        "The rows are scoped now, so any user can read only their own.",
        "The severity levels in the review config are now:\n- high: blocks it\n- low: only logged",
        "# Audit\n## Severity scale\n| Severity | Description |\n|-|-|\n| High | Loses data |",
        "Security review totals:\n- Low: none found",
        "Latency:\n- Low: 12 ms\n- High: 90 ms",
        "**CRITICAL**: Always migrate first.\n\n## Testing (Critical)\nDo it.",
        "Two findings are open:\n- **High**: FND-1, SQL injection in api/search.py:42",
        "| Task | Priority |\n|---|---|\n| Write the docs | High |",
        "## High priority\n- Write the docs\n\n## Low priority\n- Rename the module",
        "### [High] SQL injection in search (fixed)\napi/search.py:42 now binds it.",
        "Use this format:\n```\n### [High] SQL injection in search\nFINDING[high]: example\n```",
    ],
)
def test_what_only_looks_like_a_finding_is_left(chat, ledger, report):
    assert not findings(chat, ledger, report)


@pytest.mark.parametrize("lead", ["## Findings", "Findings by severity level:", "I found these:"])
def test_the_findings_after_a_scale_of_severities_are_kept(chat, ledger, lead):
    scale = "Review done. Severity levels:\n- High: blocks a release\n- Low: can wait"

    [found] = findings(chat, ledger, f"{scale}\n\n{lead}\n- High: Tokens never expire")

    assert found.title == "Tokens never expire"
