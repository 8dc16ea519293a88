"""GitHub's list of issues on loopback, with its paging, ETags and ways of failing."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

REPOSITORY = "kilns/pottery"
SITE = f"https://github.com/{REPOSITORY}"
API = f"https://api.github.com/repos/{REPOSITORY}"


def issue(number, title="Fire the pots", state="open", minute=0, pull=None, **more):
    at = f"2026-03-01T{minute // 60:02}:{minute % 60:02}:00Z"
    url, page = f"{API}/issues/{number}", f"{SITE}/{'pull' if pull else 'issues'}/{number}"
    links = dict.fromkeys(("diff_url", "html_url", "patch_url", "url"), page)
    return {
        "id": 9000 + number,
        "node_id": f"I_{number}",
        "number": number,
        "title": title,
        "url": url,
        "html_url": page,
        "repository_url": API,
        **{f"{name}_url": f"{url}/{name}" for name in ("labels", "comments", "events")},
        "state": state,
        "state_reason": None,
        "locked": False,
        "body": None,
        "comments": 0,
        "user": None,
        "assignee": None,
        "milestone": None,
        "labels": [],
        "created_at": "2026-02-01T00:00:00Z",
        "updated_at": at,
        "closed_at": at if state == "closed" else None,
        **(
            {"pull_request": links | {"merged_at": at if pull == "merged" else None}}
            if pull
            else {}
        ),
        **more,
    }


class GitHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.issues = {}
        self.requests = []
        self.replies = []
        self.before = {}
        """By a request's number: a function that may answer it with (status, headers, body)."""
        self.closing = threading.Event()

    def put(self, *issues):
        self.issues |= {each["number"]: each for each in issues}

    def then(self, answer, skip=0):
        self.before[len(self.requests) + skip] = answer

    def listing(self, address, etag):
        url = urlsplit(address)
        query = dict(parse_qsl(url.query))
        if url.path not in (f"/repos/{REPOSITORY}/issues", "/repositories/7/issues"):
            return 404, {}, {"message": "Not Found"}
        found = [
            each
            for each in sorted(self.issues.values(), key=lambda each: each["updated_at"])
            if each["updated_at"] >= query.get("since", "")
            and query.get("state", "open") in ("all", each["state"])
        ]
        start, size = int(query.get("after", 0)), int(query.get("per_page", 30))
        page = found[start : start + size]
        headers = {"ETag": f'W/"{hashlib.sha256(json.dumps(page).encode()).hexdigest()}"'}
        if start + size < len(found):
            following = urlencode(query | {"after": start + size})
            headers["Link"] = f'<{self.url}/repositories/7/issues?{following}>; rel="next"'
        return (304, headers, None) if etag == headers["ETag"] else (200, headers, page)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github = self.server
        scripted = github.before.pop(len(github.requests), lambda: None)
        github.requests.append((self.path, self.headers))
        answer = scripted() or github.listing(self.path, self.headers["If-None-Match"])
        if github.closing.is_set():
            return
        status, headers, body = answer
        github.replies.append((status, body))
        content = (
            body
            if isinstance(body, bytes)
            else json.dumps(body).encode()
            if body is not None
            else b""
        )
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
