import http.client
from urllib.parse import urlsplit

import pytest


def request(site, method, target, headers=(), body=None):
    connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=60)
    try:
        connection.request(method, target, body, dict(headers))
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers
    finally:
        connection.close()


@pytest.fixture
def cookie(site):
    headers = request(site, "GET", site.url.removeprefix(site.base))[2]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    return {"Cookie": headers["Set-Cookie"].partition(";")[0]}


def test_only_the_token_and_this_host_get_in(site, cookie):
    statuses = [
        request(site, "GET", target, headers)[0]
        for target, headers in (
            ("/", cookie),
            ("/", {}),
            ("/?token=guess%C3%A9", {}),
            ("/static/style.css", {}),
            ("/", {**cookie, "Host": "elsewhere.invalid"}),
            ("/", {**cookie, "Origin": "http://elsewhere.invalid"}),
        )
    ]

    assert site.base.startswith("http://127.0.0.1:")
    assert statuses == [200, 403, 403, 403, 403, 403]


def test_a_change_must_come_from_the_page_and_from_its_present_version(ledger, site, cookie):
    finding = ledger.add("finding", "Tokens never expire")

    def post(origin, version=1):
        headers = {**cookie, **({"Origin": origin} if origin else {})}
        form = f"status=dismissed&reason=No&version={version}"
        return request(site, "POST", f"/records/{finding.uid}/status", headers, form)[0]

    assert [post(None), post("null"), post("http://127.0.0.1:1")] == [403, 403, 403]
    assert post(site.base, version=7) == 409
    assert ledger.show(finding.id).status == "open"
    assert post(site.base) == 303


def test_a_bad_address_is_explained(site, cookie):
    for target, status, cause in (
        ("/records/id-9", 404, "No record has the id"),
        ("/search?page=-1", 400, "page must be a number"),
        ("/search?q=x&since=soon", 400, "is not a time"),
        ("/nowhere", 404, "Not Found"),
    ):
        answer = request(site, "GET", target, cookie)
        assert (answer[0], cause in answer[1]) == (status, True)


def test_a_port_in_use_or_a_missing_ledger_is_an_error(project, site, tmp_path, monkeypatch):
    taken = project.run("ui", "--no-browser", "--port", urlsplit(site.url).port)
    monkeypatch.setenv("LEDGER_DIR", str(tmp_path / "nothing"))
    missing = project.run("ui", "--no-browser")

    assert (taken.returncode, "Cannot listen on port" in taken.stderr) == (2, True)
    assert (missing.returncode, "ledger init" in missing.stderr) == (2, True)
