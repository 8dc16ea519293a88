import json
import shlex
import sys
import time


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def titles(ledger, group="default"):
    """Takes and acknowledges all that the group has."""
    return [each.finding.title for each in ledger.findings.deliveries(group, drain=True)]


def script(project, code):
    return shlex.join([sys.executable, str(project.write("handler.py", code))])


def result(line=10, snippet="eval(text)", *, rule="no-eval", path="app.py", **more):
    region = {"startLine": line, "snippet": {"text": snippet}}
    place = {"physicalLocation": {"artifactLocation": {"uri": path}, "region": region}}
    return {"ruleId": rule, "message": {"text": f"Avoid {rule}."}, "locations": [place], **more}


def run(*results, tool="lint", rules=(), **more):
    return {"tool": {"driver": {"name": tool, "rules": rules}}, "results": results, **more}


def sarif(*runs):
    return json.dumps({"version": "2.1.0", "runs": runs})


def stored_bytes(project):
    return b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())
